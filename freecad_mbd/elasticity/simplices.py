"""Quadratic triangles and tetrahedra: their shape functions, and rules that integrate over them."""

from __future__ import annotations

import math
from functools import cache
from typing import NamedTuple

import numpy as np

from ..model.volume_mesh import TETRAHEDRON_EDGES
from ..spatial import Array


class Samples(NamedTuple):
    """The shape functions at some points of the unit simplex."""

    values: Array  # (points, nodes)
    slopes: Array  # (points, nodes, dimensions)
    weights: Array  # (points,)


def _edges(corners: int) -> tuple[tuple[int, int], ...]:
    return TETRAHEDRON_EDGES[: math.comb(corners, 2)]


def samples_at(barycentric: Array, weights: Array | None = None) -> Samples:
    corners = barycentric.shape[1]
    edges = _edges(corners)
    # Each function is a quadratic form of the barycentric coordinates, which add up to 1.
    forms = np.zeros((corners + len(edges), corners, corners))
    for corner in range(corners):
        forms[corner, corner, :] = forms[corner, :, corner] = -0.5
        forms[corner, corner, corner] = 1.0
    for node, (a, b) in enumerate(edges, corners):
        forms[node, a, b] = forms[node, b, a] = 2.0
    halves = np.einsum("nab,pb->pna", forms, barycentric)
    values = np.einsum("pna,pa->pn", halves, barycentric)
    return Samples(
        values, 2 * (halves[..., 1:] - halves[..., :1]), np.ones(len(values)) if weights is None else weights
    )


@cache
def conical_rule(dimensions: int, order: int) -> Samples:
    """Stroud's product of Gauss-Jacobi rules, exact to the degree 2 order - 1."""
    from scipy.special import roots_sh_jacobi  # here, so that runs without flexible bodies start sooner

    barycentric, weights = np.ones((1, 1)), np.ones(1)
    for dimension in range(1, dimensions + 1):
        heights, own = roots_sh_jacobi(order, dimension, 1)
        base = np.multiply.outer(1 - heights, barycentric).reshape(-1, dimension)
        barycentric = np.column_stack([base, np.repeat(heights, len(weights))])
        weights = np.outer(own, weights).ravel()
    return samples_at(barycentric, weights)


def stiffness_rule() -> Samples:
    """The four points that are exact for the stiffness of a straight tetrahedron."""
    return samples_at((1 - 5**-0.5) / 4 + np.eye(4) * 5**-0.5, np.full(4, 1 / math.factorial(4)))


def node_samples(dimensions: int) -> Samples:
    corners = np.eye(dimensions + 1)
    return samples_at(np.vstack([corners, corners[np.array(_edges(len(corners)))].mean(axis=1)]))


def tangents(corners: Array, samples: Samples) -> Array:
    """For elements (elements, nodes, 3): d position / d parameter, as (elements, points, 3, dimensions)."""
    return corners.transpose(0, 2, 1)[:, None] @ samples.slopes
