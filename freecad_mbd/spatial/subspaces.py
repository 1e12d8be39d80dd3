"""Spans and orthogonal complements of columns whose entries are of order 1."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from . import Array
from .vectors import WORLD_AXES, cross, norm, norms, unit

# A smaller share is round-off, or the misfit of a drawing. The engine finds redundancy by the same figure.
NOISE = 1e-6


def _basis_and_rank(matrix: Array) -> tuple[Array, int]:
    """An orthonormal basis of the whole space, and how many of its first columns span the matrix."""
    if not matrix.size:
        return np.eye(len(matrix)), 0
    left, values, _ = np.linalg.svd(matrix)
    return left, int((values > NOISE).sum())


def span(columns: Array) -> Array:
    """Orthonormal columns that span the given ones."""
    basis, rank = _basis_and_rank(columns)
    return basis[:, :rank]


def complement(columns: Array) -> Array:
    """Orthonormal columns that are at right angles to all the given ones."""
    basis, rank = _basis_and_rank(columns)
    return basis[:, rank:]


def independent(columns: Iterable[Array], least: float = NOISE) -> list[int]:
    """The indices of the columns that add to the span of those before them, by Gram-Schmidt."""
    kept: list[int] = []
    basis = np.empty(0)
    for index, column in enumerate(columns):
        rest = column - (basis @ column) @ basis if kept else column
        if (length := norm(rest)) > least:
            basis = np.vstack([basis, rest / length]) if kept else rest[None] / length
            kept.append(index)
        if len(kept) == len(column):
            break
    return kept


def preferred_rows(columns: Array, share: float = 0.05) -> list[int]:
    """As many rows as there are independent columns, which fix every mix of those.

    Each is the first that adds at least this share of what the best would.
    """
    rest, chosen = np.linalg.qr(columns)[0] if columns.size else columns, []
    for _ in range(columns.shape[1]):
        lengths = np.linalg.norm(rest, axis=1)
        chosen.append(row := int(np.argmax(lengths >= share * lengths.max())))
        rest = rest - np.outer(rest @ rest[row], rest[row]) / lengths[row] ** 2
    return chosen


def aligned_basis(space: Array, axes: Array) -> list[Array]:
    """An orthonormal basis of the span of orthonormal columns, as near to rows of `axes` as it can be."""
    projector, found = space @ space.T, []
    for _ in range(space.shape[1]):
        projections = axes @ projector
        found.append(unit(projections[norms(projections).round(6).argmax()]))  # noise breaks no tie
        projector = projector - np.outer(found[-1], found[-1])
    return found


def plane_axes(normal: Array) -> Array:
    """Rows x, y and the normal, right-handed, of which x is as near to a world axis as it can be."""
    x = aligned_basis(complement(normal[:, None]), WORLD_AXES)[0]
    return np.array([x, cross(normal, x), normal])
