"""The cables that are taut as drawn, and the freedoms that they take away."""

from __future__ import annotations

from collections.abc import Collection

from ...engine.cable_constraints import motions_on_taut_cables
from ...engine.layout.cable_arrays import find_segments
from ...engine.system import System
from ...model import Cable, Model
from ...model.path_motors import with_path_motors
from ...spatial.subspaces import independent
from .mobility_entries import Freedom

TAUT = 1e-9  # the slack that is none, as a share of the length


def taut_cables(model: Model) -> list[Cable]:
    """As inextensible ones that are told their wraps and grips, so that they serve in a simplified model."""
    segments, cables = find_segments(model), []
    for first in (segment for segment in segments if segment.legs.start == 0):
        cable, gripping = (
            first.route.with_given_wraps(),
            {s.legs.start for s in segments if s.route is first.route},
        )
        if first.slack <= TAUT * first.route.length and not (cable.switch and cable.switch.on):
            route = [waypoint.replace(grips=index in gripping) for index, waypoint in enumerate(cable.route)]
            cables.append(Cable(cable.name, route=tuple(route)))
    return cables


def left_by_cables(model: Model, held: Collection[str], free: list[Freedom]) -> list[Freedom]:
    """Those of the freedoms that the drives named in `held` leave free, which the model's cables do too."""
    system = System(with_path_motors(model), compiled=False)
    for drive in system.drives:
        if drive.name in held:
            system.hold(drive.freedom)
    motions, taken = motions_on_taut_cables(system)
    links, named = system.topology.joint_links, [freedom for freedom in free if freedom.coordinate]
    rows = [motions[links[str(f.joint)].freedoms[str(f.coordinate)]] for f in named] if motions.size else []
    left = [named[index] for index in independent(rows)]
    return (left + [freedom for freedom in free if not freedom.coordinate])[: max(len(free) - taken, 0)]
