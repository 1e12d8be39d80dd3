"""The joint that guides a follower, which gives its direction of travel even while it dwells."""

from __future__ import annotations

from ...model.motions import Motion
from ...model.parameters import GROUND
from ...spatial import Vec
from ...spatial.vec3 import cross, minus, norm
from ..topology import Topology

ON_AXIS = 1e-7  # m


def _moves(motion: Motion, point: Vec | None) -> bool:
    if point is None or motion.kind == "slide":
        return True
    return any(norm(cross(axis, minus(point, motion.point))) > ON_AXIS for axis in motion.axes)


def guide_freedom(topology: Topology, body: str, point: Vec | None) -> int:
    """The freedom that moves a point of a body, passing over a roller's own pin; -1 unless there is just one.

    With no point, every freedom counts.
    """
    while body != GROUND:
        link = topology.inward[body]
        if getattr(link.element, "type", "") == "cylindrical":
            return link.freedoms["slide"]
        if moving := {motion.freedom for motion in link.motions if _moves(motion, point)}:
            return link.freedoms.get(moving.pop(), -1) if len(moving) == 1 else -1
        body = link.near
    return -1
