"""Solids of revolution, such as pins and bushes, which fill the same space however they turn."""

from __future__ import annotations

import numpy as np

from ..spatial import Vec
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


def lies_on(point: Vec, axis: Vec, other_point: Vec, other_axis: Vec) -> bool:
    """Whether two lines are the same."""
    directions = np.array([other_axis, np.subtract(other_point, point)])
    tilt, offset = np.linalg.norm(np.cross(directions, np.array(axis)), axis=1)
    return bool(tilt < ALIGNED and offset < ON_AXIS)
