"""Rigid transforms as 4x4 arrays. Unless it says otherwise, each function also takes stacks of them."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from . import Array, Transform
from .vec3 import normals
from .vectors import LAST_AXIS, NEXT_AXIS, as_vec, cross, norm, norms, unit

_PARALLEL = 1e-14  # a smaller cross product of unit vectors is round-off, and has no direction


def identities(count: int) -> Transform:
    return np.tile(np.eye(4), (count, 1, 1))


def rotate(transforms: Transform, vectors: ArrayLike) -> Array:
    """R v: the transform applied to directions."""
    return (transforms[..., :3, :3] @ np.asarray(vectors)[..., None])[..., 0]


def transform_points(transforms: Transform, points: ArrayLike) -> Array:
    """R p + t. R may also scale or mirror."""
    return rotate(transforms, points) + transforms[..., :3, 3]


def inverse(transforms: Transform) -> Transform:
    result = np.zeros_like(transforms)
    result[..., :3, :3] = np.swapaxes(transforms[..., :3, :3], -1, -2)
    result[..., :3, 3] = -np.einsum("...ji,...j->...i", transforms[..., :3, :3], transforms[..., :3, 3])
    result[..., 3, 3] = 1.0
    return result


def displacement(
    rotation: ArrayLike, about: ArrayLike = (0, 0, 0), shift: ArrayLike = (0, 0, 0)
) -> Transform:
    """A rotation (axis times angle) about a point, and then a translation, by Rodrigues' formula."""
    vector, point = np.asarray(rotation, dtype=float), np.asarray(about, dtype=float)
    skew = np.zeros((*vector.shape[:-1], 4, 4))
    skew[..., LAST_AXIS, NEXT_AXIS] = vector
    skew[..., NEXT_AXIS, LAST_AXIS] = -vector
    half = np.maximum(norms(vector) / 2, 1e-100)[..., None, None]  # the floor only avoids 0 / 0
    ratio = np.sin(half) / half
    change = ratio * np.cos(half) * skew + ratio**2 / 2 * (skew @ skew)
    change[..., :3, 3] = np.asarray(shift, dtype=float) - rotate(change, point)
    return np.eye(4) + change


def rotation_vector(transforms: Array) -> Array:
    """The axis times the angle of a transform or of a 3x3 rotation. The angle is at most pi."""
    rotation = transforms[..., :3, :3]
    sine = (rotation[..., LAST_AXIS, NEXT_AXIS] - rotation[..., NEXT_AXIS, LAST_AXIS]) / 2
    cosine = (np.trace(rotation, axis1=-2, axis2=-1)[..., None] - 1) / 2
    # Near a half turn the sine vanishes, but the rows of the symmetric part still lie along the axis.
    rows = (rotation + np.swapaxes(rotation, -1, -2)) / 2 - cosine[..., None] * np.eye(3)
    row = np.take_along_axis(rows, norms(rows).argmax(axis=-1)[..., None, None], axis=-2)[..., 0, :]
    axis = np.where(cosine > 0, sine, row * np.copysign(1, (row * sine).sum(axis=-1, keepdims=True)))
    return unit(axis) * np.arctan2(norms(sine)[..., None], cosine)


def rotation_between(start: Array, end: Array) -> Array:
    """The 3x3 rotation that takes one unit vector to another by the shortest way."""
    normal = cross(start, end)
    sine = norm(normal)
    if sine < _PARALLEL and start @ end > 0:
        return np.eye(3)
    axis = normal / sine if sine > _PARALLEL else np.array(normals(as_vec(start))[0])
    return displacement(axis * np.arctan2(sine, start @ end))[:3, :3]


def orthonormalised(frames: Transform) -> Transform:
    """Right-handed orthonormal frames with the same origin, z axis and x-z plane."""
    result = frames.copy()
    z = unit(frames[..., :3, 2])
    y = unit(cross(z, frames[..., :3, 0]))
    result[..., :3, :3] = np.stack([cross(y, z), y, z], axis=-1)
    return result
