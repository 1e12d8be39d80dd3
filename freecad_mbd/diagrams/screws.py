"""Wrenches, twists and the spaces that they span.

A wrench is (force, moment) and a twist is (velocity, spin), both taken at one point, so that their
dot product is a power. In a scaled one, the moment is divided by a length and the spin multiplied by it.
"""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..analysis.mobility.motion_space import cross_matrix
from ..model.parameters import Vec

Array = NDArray[np.float64]
# A smaller share is round-off, or the misfit of a drawing. The engine finds redundancy by the same figure.
NOISE = 1e-6
WORLD = np.eye(3)


def size(vector: ArrayLike) -> float:
    return float(np.linalg.norm(vector))


def unit(vector: Array) -> Array:
    return vector / (size(vector) or 1.0)


def cross(a: ArrayLike, b: ArrayLike) -> Array:
    return cross_matrix(np.asarray(a).tolist()) @ np.asarray(b, dtype=float)


def as_vec(vector: ArrayLike) -> Vec:
    x, y, z = (np.asarray(vector) + 0.0).tolist()
    return x, y, z


def forwards(direction: Array) -> Array:
    """Of a direction and its opposite, the one whose largest component is positive."""
    return direction * np.sign(direction[np.abs(direction).round(9).argmax()])


def shift(arm: Array) -> Array:
    """The matrix that takes a wrench at the tip of `arm` to its foot. Its transpose takes a twist back."""
    matrix = np.eye(6)
    matrix[3:, :3] = cross_matrix(arm)
    return matrix


def _decompose(matrix: Array) -> tuple[Array, int]:
    """Orthonormal columns, of which so many span the columns of a matrix whose entries are of order 1."""
    if not matrix.size:
        return np.eye(len(matrix)), 0
    left, values, _ = np.linalg.svd(matrix)
    return left, int((values > NOISE).sum())


def span(columns: Array) -> Array:
    left, count = _decompose(columns)
    return left[:, :count]


def complement(columns: Array) -> Array:
    """Orthonormal columns that are at right angles to all the given ones."""
    left, count = _decompose(columns)
    return left[:, count:]


def independent(columns: Iterable[Array], least: float = NOISE) -> list[int]:
    """The indices of the columns that add to the span of those before them."""
    kept: list[int] = []
    basis = np.empty(0)
    for index, column in enumerate(columns):
        rest = column - (basis @ column) @ basis if kept else column
        if size(rest) > least:
            basis = np.vstack([basis, unit(rest)]) if kept else unit(rest)[None]
            kept.append(index)
        if len(kept) == len(column):
            break
    return kept


def plain_directions(space: Array, axes: Array) -> list[Array]:
    """Directions at right angles that span a space of vectors: some of the rows of `axes`, if they can."""
    rest, found = space @ space.T, []
    for _ in range(space.shape[1]):
        shadows = axes @ rest
        found.append(unit(shadows[np.linalg.norm(shadows, axis=1).round(6).argmax()]))
        rest = rest - np.outer(found[-1], found[-1])
    return found


def plane_axes(normal: Array) -> Array:
    """Rows x, y and the normal, right-handed, of which x is as near to the world's X as it can be."""
    x = plain_directions(complement(normal[:, None]), WORLD)[0]
    return np.array([x, cross(normal, x), normal])


def in_plane(normal: Array) -> Array:
    """The matrix that keeps the part of a wrench or twist that an analysis in a plane sees."""
    matrix = np.zeros((6, 6))
    matrix[3:, 3:] = np.outer(normal, normal)
    matrix[:3, :3] = WORLD - matrix[3:, 3:]
    return matrix
