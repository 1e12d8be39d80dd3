"""The test of planarity, for motions and loads alike.

Something keeps to a plane if its `angular` vectors (spins, couples, axes of rotation) lie along the normal,
and its `linear` vectors (velocities, forces, offsets) lie in the plane. Both are stacks of vectors of
order 1, and either may be empty.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from . import Array
from .vectors import WORLD_AXES, cross

IN_PLANE = 1e-5  # the share that may leave the plane: a drawing's axes are parallel to about this


def out_of_plane(normal: Array, angular: ArrayLike = (), linear: ArrayLike = ()) -> Array:
    """The components that leave the plane, as one flat array. They are linear in the normal."""
    tilts = cross(np.reshape(angular, (-1, 3)), normal)
    return np.concatenate([tilts.ravel(), np.reshape(linear, (-1, 3)) @ normal])


def is_planar(
    normal: Array, angular: ArrayLike = (), linear: ArrayLike = (), tolerance: float = IN_PLANE
) -> bool:
    return bool(np.abs(out_of_plane(normal, angular, linear)).max(initial=0.0) <= tolerance)


def _misfits(angular: ArrayLike, linear: ArrayLike, candidates: Array) -> tuple[Array, Array]:
    """Orthonormal normals in the span of `candidates`, the best last, and the misfit of each."""
    columns = [np.append(out_of_plane(normal, angular, linear), np.zeros(3)) for normal in candidates.T]
    _, misfits, directions = np.linalg.svd(np.transpose(columns), full_matrices=False)
    return candidates @ directions.T, misfits


def plane_normals(angular: ArrayLike = (), linear: ArrayLike = (), candidates: Array = WORLD_AXES) -> Array:
    """Columns that span the normals of all planes that fit, within the span of the columns `candidates`."""
    normals, misfits = _misfits(angular, linear, candidates)
    return normals[:, misfits <= IN_PLANE]


def best_normal(angular: ArrayLike = (), linear: ArrayLike = ()) -> Array:
    """The normal of the plane that fits best, by least squares."""
    return _misfits(angular, linear, WORLD_AXES)[0][:, -1]
