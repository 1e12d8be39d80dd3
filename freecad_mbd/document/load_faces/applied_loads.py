"""A load on a part, in the part's own axes and SI units."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ...model import Model
from ...model.joints import Joint
from ...spatial import Array
from ...spatial.transforms import transform_points
from ...spatial.twists import wrench_of
from .mesh_faces import PitchPoint, Wrap


class AppliedLoad(NamedTuple):
    """A force through a point, and a couple."""

    name: str
    point: Array
    force: Array
    moment: Array
    source: str  # the body at the other end, if any
    joint: Joint | None
    axis: Array | None  # of a joint that turns about one
    determined: bool
    seat: PitchPoint | Wrap | None = None  # of a transmission's load
    touches: Array | None = (
        None  # of a solid's: for each of its points, the place and the normal into the part
    )
    neighbours: tuple[Array, ...] = ()  # the points of the other joints to the same body

    def wrench(self, about: Array) -> Array:
        return wrench_of(self.force, self.point - about, self.moment)


def joint_load(model: Model, joint: Joint, body: str, to_part: Array) -> AppliedLoad:
    """Where a joint acts on a body, with no force yet. `to_part` takes that body from time zero."""
    turns = joint.type in ("revolute", "cylindrical", "screw")
    axis = to_part[:3, :3] @ joint.axis if turns else None  # type: ignore[attr-defined]
    others = (j for j in model.joints if j is not joint and {*j.bodies} == {*joint.bodies} and j.dof <= 4)
    return AppliedLoad(
        joint.name,
        transform_points(to_part, joint.point),
        np.zeros(3),
        np.zeros(3),
        joint.bodies[joint.bodies[0] == body],
        joint,
        axis,
        True,
        neighbours=tuple(transform_points(to_part, other.point) for other in others),
    )
