"""Solids of revolution, such as pins and bushes, which fill the same space however they turn."""

from __future__ import annotations

import numpy as np

from ..spatial import Indices, Transform, Vec
from ..spatial.transforms import transform_points
from .solids import Solid
from .surfaces import PLANE, REVOLVED_CIRCLE, SPLINE

ALIGNED, ON_AXIS = 1e-7, 1e-7  # rad, m


def is_round_about(solid: Solid, point: Vec, axis: Vec) -> bool:
    """Whether each of its faces is turned about this line of the world."""
    kinds, geometry, frame = solid.shape.face_kind, solid.shape.face_geometry, solid.placement.transform
    own_point, own_axis = np.array([point - frame[:3, 3], axis]) @ frame[:3, :3]
    tilts, offsets = (
        np.linalg.norm(np.cross(vectors, own_axis), axis=1)
        for vectors in (geometry[:, 3:6], geometry[:, :3] - own_point)
    )
    is_sphere = (kinds == REVOLVED_CIRCLE) & (geometry[:, 6] == 0)
    is_centred = (offsets < ON_AXIS) | (kinds == PLANE)
    return bool((((tilts < ALIGNED) | is_sphere) & is_centred & (kinds != SPLINE)).all())


def slide_in_themselves(solid: Solid, faces: Indices, moves: Transform, slack: float) -> bool:
    """Whether these displacements of the world take each face's surface into itself, to `slack` m."""
    kinds, geometry, frame = (
        solid.shape.face_kind[faces],
        solid.shape.face_geometry[faces],
        solid.placement.transform,
    )
    origins, axes = transform_points(frame, geometry[:, :3]).T, frame[:3, :3] @ geometry[:, 3:6].T
    shifts = moves[:, :3, :3] @ origins + moves[:, :3, 3:] - origins
    shifts = np.where(kinds == PLANE, abs((shifts * axes).sum(axis=1)), np.linalg.norm(shifts, axis=1))
    tilts = np.linalg.norm(moves[:, :3, :3] @ axes - axes, axis=1) * solid.shape.size
    is_sphere = (kinds == REVOLVED_CIRCLE) & (geometry[:, 6] == 0)
    return bool(((shifts < slack) & ((tilts < slack) | is_sphere) & (kinds != SPLINE)).all())


def lies_on(point: Vec, axis: Vec, other_point: Vec, other_axis: Vec) -> bool:
    """Whether two lines are the same."""
    directions = np.array([other_axis, np.subtract(other_point, point)])
    tilt, offset = np.linalg.norm(np.cross(directions, np.array(axis)), axis=1)
    return bool(tilt < ALIGNED and offset < ON_AXIS)
