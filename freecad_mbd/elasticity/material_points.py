"""Interpolating from the nodes of a mesh's surface to any point of the part."""

from __future__ import annotations

import numpy as np

from ..model.volume_mesh import COLUMNS, ROWS, VolumeMesh
from ..spatial import Array

LEAST_NEIGHBOURS = 60
NEIGHBOURHOOD = 1.6  # times the distance to the nearest node: all of a bore's ring lies within that
STRAIGHTENING = 1e-6  # the weight that settles the terms of which flat surfaces tell nothing


def value_at(mesh: VolumeMesh, values: Array, point: Array) -> Array:
    """Of values by surface node, by moving least squares. The point may be inside the part, or in a bore."""
    arms = mesh.nodes[mesh.surface_nodes] - point
    distances = np.linalg.norm(arms, axis=1)
    reach = max(np.sort(distances)[:LEAST_NEIGHBOURS][-1], NEIGHBOURHOOD * distances.min())
    near = distances <= reach
    arms, distances = arms[near] / reach, distances[near] / reach
    weights = ((distances.min() + 1e-3) / (distances + 1e-3)) ** 2
    terms = np.column_stack([np.ones(len(arms)), arms, arms[:, ROWS] * arms[:, COLUMNS]]) * weights[:, None]
    penalty = STRAIGHTENING * np.median(weights) ** 2 * np.diag([0.0] + [1e-3] * 3 + [1.0] * 6)
    shares = np.linalg.solve(terms.T @ terms + penalty, terms.T)[0] * weights
    return np.tensordot(shares, values[near], 1)
