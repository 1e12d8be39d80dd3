"""Vectors as arrays. Unless it says otherwise, each function takes stacks: components on the last axis."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from . import Array, Vec

# For each of x, y and z, the axis that follows it and the one after that.
NEXT_AXIS, LAST_AXIS = np.array([1, 2, 0]), np.array([2, 0, 1])
WORLD_AXES = np.eye(3)


def as_vec(vector: ArrayLike) -> Vec:
    """One vector as a tuple of Python floats, with no negative zeros."""
    x, y, z = (np.asarray(vector) + 0.0).tolist()
    return x, y, z


def dot(a: ArrayLike, b: ArrayLike) -> Array:
    return np.einsum("...i,...i->...", np.asarray(a), np.asarray(b))


def cross(a: ArrayLike, b: ArrayLike) -> Array:
    """np.cross, without the overhead that dominates on small arrays."""
    u, v = np.asarray(a, dtype=float), np.asarray(b, dtype=float)
    return u[..., NEXT_AXIS] * v[..., LAST_AXIS] - u[..., LAST_AXIS] * v[..., NEXT_AXIS]


def cross_matrix(vector: ArrayLike) -> Array:
    """The skew-symmetric matrix of one vector: `cross_matrix(a) @ b` is a x b."""
    x, y, z = np.asarray(vector).tolist()
    return np.array([[0.0, -z, y], [z, 0.0, -x], [-y, x, 0.0]])


def norm(vector: ArrayLike) -> float:
    """The Euclidean norm of one vector."""
    return float(np.linalg.norm(vector))


def norms(vectors: Array) -> Array:
    return np.sqrt((vectors * vectors).sum(axis=-1))


def unit(vectors: Array, floor: float = 0.0) -> Array:
    """At unit length. A vector no longer than `floor` has no direction, and becomes zero."""
    lengths = norms(vectors)[..., None]
    return vectors / np.where(lengths > floor, lengths, np.inf)


def across(vectors: Array, axes: Array) -> Array:
    """The parts of vectors at right angles to unit axes."""
    return vectors - dot(vectors, axes)[..., None] * axes


def positive_direction(direction: Array) -> Array:
    """Of one direction and its opposite, that whose largest component is positive."""
    return direction * np.sign(direction[np.abs(direction).round(9).argmax()])  # round-off breaks no tie
