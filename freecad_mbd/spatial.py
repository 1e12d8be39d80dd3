"""Rigid transforms as 4x4 arrays. Every function also takes a stack of them."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]
Indices = NDArray[np.intp]

_NEXT, _LAST = np.array([1, 2, 0]), np.array([2, 0, 1])


def cross(a: Array, b: Array) -> Array:
    """np.cross, without the overhead that dominates on small arrays."""
    return a[..., _NEXT] * b[..., _LAST] - a[..., _LAST] * b[..., _NEXT]


def length(vectors: Array) -> Array:
    return np.sqrt((vectors * vectors).sum(axis=-1))


def identities(count: int) -> Array:
    return np.tile(np.eye(4), (count, 1, 1))


def rotate(transforms: Array, vectors: Array) -> Array:
    return (transforms[..., :3, :3] @ vectors[..., None])[..., 0]


def carry(transforms: Array, points: Array) -> Array:
    return rotate(transforms, points) + transforms[..., :3, 3]


def inverse(transforms: Array) -> Array:
    result = np.zeros_like(transforms)
    result[..., :3, :3] = np.swapaxes(transforms[..., :3, :3], -1, -2)
    result[..., :3, 3] = -rotate(result, transforms[..., :3, 3])
    result[..., 3, 3] = 1.0
    return result


def displacement(turn: ArrayLike, about: ArrayLike = (0, 0, 0), shift: ArrayLike = (0, 0, 0)) -> Array:
    """A turn by a rotation vector about a point, and then a shift."""
    vector, point = np.asarray(turn, dtype=float), np.asarray(about, dtype=float)
    skew = np.zeros((*vector.shape[:-1], 4, 4))
    skew[..., _LAST, _NEXT] = vector
    skew[..., _NEXT, _LAST] = -vector
    half = np.maximum(length(vector) / 2, 1e-100)[..., None, None]
    ratio = np.sin(half) / half
    change = ratio * np.cos(half) * skew + ratio**2 / 2 * (skew @ skew)
    change[..., :3, 3] = np.asarray(shift, dtype=float) - rotate(change, point)
    return np.eye(4) + change


def rotation_vector(transforms: Array) -> Array:
    """The axis times the angle of the rotation."""
    rotation = transforms[..., :3, :3]
    sine = (rotation[..., _LAST, _NEXT] - rotation[..., _NEXT, _LAST]) / 2
    cosine = (np.trace(rotation, axis1=-2, axis2=-1)[..., None] - 1) / 2
    # Near a half turn the sine vanishes, but the rows of the symmetric part still lie along the axis.
    rows = (rotation + np.swapaxes(rotation, -1, -2)) / 2 - cosine[..., None] * np.eye(3)
    row = np.take_along_axis(rows, length(rows).argmax(axis=-1)[..., None, None], axis=-2)[..., 0, :]
    axis = np.where(cosine > 0, sine, row * np.copysign(1, (row * sine).sum(axis=-1, keepdims=True)))
    angle = np.arctan2(length(sine)[..., None], cosine)
    return axis * angle / np.maximum(length(axis), 1e-300)[..., None]


def squared_up(frames: Array) -> Array:
    """Frames made right-handed and orthonormal to round-off, keeping the direction of z."""
    result = frames.copy()
    z = frames[..., :3, 2] / length(frames[..., :3, 2])[..., None]
    y = cross(z, frames[..., :3, 0])
    y /= length(y)[..., None]
    result[..., :3, :3] = np.stack([cross(y, z), y, z], axis=-1)
    return result
