"""The points at which solids bear on each other when they are let go, with any play taken up."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial

import numpy as np

from ...engine.failures import Failure
from ...engine.jacobians import body_transforms
from ...engine.mesh_play import topology_for
from ...engine.release import standing_still
from ...engine.solid_points import SolidPoints
from ...engine.solid_statics import Slots, with_room
from ...engine.system import System
from ...model import Model
from ...model.parameters import GROUND
from ..linkage.posed_model import carried
from ..statics.equilibrium_path import EquilibriumPath
from ..statics.resting_model import at_rest

PLAY = 0.02  # as a share of the smallest solid that moves: a gap up to this is play
FURTHEST = 0.1  # rad, or that share of the mechanism's size: a part that goes further has not just settled
# For a tight fit, in contact tolerances. With less, round-off in a pose would turn the normals noticeably.
FIT_PLAY = 10.0
ROUGHER = 2.0  # a coefficient with which parts that would slip come to bear all the same


def greatest_play(solids: SolidPoints) -> float:
    """In m."""
    return PLAY * float(
        min(solids.sizes[[solid.body != GROUND for solid in solids.model.solids]], default=0.0)
    )


def with_play_taken_up(model: Model, tick: Callable[[], None]) -> Model | None:
    """The model where its parts come to bear. None if they do not stop within their play."""
    for least in (0.0, ROUGHER):
        with suppress(Failure):
            return with_room(standing_still(model), partial(_settled, model, least, tick), play=FIT_PLAY)
    return None


def _settled(
    given: Model, least_coefficient: float, tick: Callable[[], None], model: Model, slots: Slots | None
) -> Model:
    contacts = [
        c.replace(friction=c.friction.replace(static=max(c.friction.static, least_coefficient)))
        if c.friction and c.friction.static
        else c
        for c in model.contacts
    ]
    rested = at_rest(model.replace(contacts=contacts))
    system = System(rested, topology=topology_for(rested, "static"), is_static=True)
    path = EquilibriumPath(model, system, model.end_time, slots, keeps_unstable=True)
    path.start(FURTHEST, tick)
    path.statics.place()
    position = np.array(path.statics.position)
    values = {
        (name, freedom): float(position[k])
        for name, link in system.topology.joint_links.items()
        for freedom, k in link.freedoms.items()
    }
    return carried(given, dict(zip(system.topology.bodies, body_transforms(system), strict=True)), values)
