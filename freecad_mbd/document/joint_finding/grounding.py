"""Which part of a mechanism stands still."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ...spatial.vectors import norms
from ..geometry.brep import bounds
from ..measuring.bearings import PLAY
from .connection import LIKELY, PLAUSIBLE, SURE, Connection
from .fastening import is_balanced
from .part_names import is_named_frame
from .part_surfaces import PartSurfaces
from .rigid_groups import RigidGroups

_FOOT, _WHEEL = 6.0, 0.1  # by which a body's mass counts more if it has a foot, and less if it is a wheel
_LEAST_FOOT = 0.1  # of the size of the mechanism


class Ground(NamedTuple):
    part: PartSurfaces
    reason: str
    confidence: float

    @classmethod
    def chosen(cls, part: PartSurfaces) -> Ground:
        return cls(part, "It was chosen.", SURE)


def likeliest_ground(parts: list[PartSurfaces], groups: RigidGroups, joints: list[Connection]) -> Ground:
    """Of a mechanism's bodies, one that is named as a frame; else by mass, joints, and what it stands on."""
    lowest, highest = bounds(np.array([part.box for part in parts]))
    size = norms(highest - lowest)

    def has_foot(part: PartSurfaces) -> bool:
        """Designs are drawn with Z or with Y up."""
        planes = part.planes
        is_wide = norms(planes.boxes[:, 1] - planes.boxes[:, 0]) > _LEAST_FOOT * size
        return bool(((planes.axes < -0.999) & (planes.centres < lowest + PLAY))[is_wide, 1:].any())

    def main(body: list[PartSurfaces]) -> PartSurfaces:
        return max(body, key=lambda part: part.body.mass)

    def rank(body: list[PartSurfaces]) -> tuple[bool, float]:
        own = [joint for joint in joints if groups.root(body[0]) in groups.pair_of(joint.parts)]
        is_wheel = any(j.fit.kind in ("pin", "holes") and is_balanced(main(body), j.fit) for j in own)
        is_end = len(own) == 1 and not is_wheel
        # A linkage's frame has many joints, but an open chain hangs by an end.
        weight = sum(part.body.mass for part in body) * (1 + len(own) if has_loops else 1 + 2 * is_end)
        weight *= (_FOOT if any(map(has_foot, body)) else 1) * (_WHEEL if is_wheel else 1)
        return any(is_named_frame(part.name) for part in body), weight

    bodies = [groups.parts_with(root) for root in dict.fromkeys(map(groups.root, parts))]
    has_loops = sum(joint.parts[0] in parts for joint in joints) >= len(bodies)
    named = [body for body in bodies if rank(body)[0]]
    # A pin is only left a body of its own if it is the pivot that the rest hangs on.
    pivots = [body for body in named if _is_pivot(body, joints)]
    body = max(pivots or bodies, key=rank)
    if frames := [part for part in body if is_named_frame(part.name)]:
        return Ground(main(frames), "Its name is that of a frame.", LIKELY)
    if any(map(has_foot, body)):
        return Ground(main(body), "Its body is heavy, and the mechanism stands on it.", PLAUSIBLE)
    return Ground(main(body), "Its body is heavy, and the others hang on it.", PLAUSIBLE)


def _is_pivot(body: list[PartSurfaces], joints: list[Connection]) -> bool:
    own = [joint.fit for joint in joints if not set(body).isdisjoint(joint.parts)]
    return (
        len(own) == len(body) == 1
        and own[0].parts[0] is body[0]
        and own[0].kind == "pin"
        and is_balanced(body[0], own[0])
    )
