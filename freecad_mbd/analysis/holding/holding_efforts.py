"""The least and the most effort with which each drive keeps a pose that holds."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from ...engine.failures import Failure
from ...engine.mesh_play import topology_for
from ...engine.release import BALANCED, standing_still
from ...engine.solid_statics import Slots, with_room
from ...engine.system import System
from ...errors import InputError, SolveError
from ...model import Model
from ..statics.equilibrium_path import EquilibriumPath
from ..statics.resting_model import at_rest
from .hold_result import HoldingEffort
from .solid_supports import FURTHEST


def holding_efforts(model: Model, tick: Callable[[], None]) -> list[HoldingEffort]:
    """They are those of statics that start the drive moving each way. Empty if statics finds none."""
    if not any(joint.drives for joint in model.joints):
        return []
    try:
        return with_room(standing_still(model), partial(_efforts, tick))
    except (Failure, InputError, SolveError):
        return []


def _efforts(tick: Callable[[], None], model: Model, slots: Slots | None) -> list[HoldingEffort]:
    rested = at_rest(model)
    system = System(rested, topology=topology_for(rested, "static"), is_static=True)
    path = EquilibriumPath(model, system, model.end_time, slots, keeps_unstable=True)
    if not path.two_way_drives:
        return []
    path.start(FURTHEST, tick)
    units, statics, efforts = dict(system.channels.columns.values()), path.statics, []
    ends = path.row_at(0.0)[system.columns.count :].reshape(-1, 2).tolist()
    for drive, both in zip(path.two_way_drives, ends, strict=True):
        noise = BALANCED * statics.usual_work / statics.scale[drive.freedom]
        least, most = sorted(end if abs(end) > noise else 0.0 for end in both)
        if most > least + noise:
            efforts.append(
                HoldingEffort(drive.name, least, most, units[statics.effort_columns[drive.freedom]])
            )
    return efforts
