"""A rigid pin in a bore, without play or friction: the pressures that it may exert, and those it does."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..model.volume_mesh import BORE_PRESSURES, Reduction, VolumeMesh
from ..spatial import Array
from .surface_patches import rigid_fit, surface_of

OUT_OF_ROUND = 0.05  # as a share of the radius, which lets a clamp have its slit
FACING_THE_AXIS = 0.98  # the least cosine
# By the bore's mean compliance: that of a film in it, which settles the pressures that a coarse mesh cannot
# tell apart, and the weight of their balance with the pin's force.
FILM, BALANCE = 1e-3, 1e6


class Bore(NamedTuple):
    across: Array  # (2, 3): two directions at right angles to its axis
    pressures: Array  # (triangles that bear, points, BORE_PRESSURES), each of about a unit force


def bore_of(mesh: VolumeMesh, areas: Array) -> Bore | None:
    """None unless these areas go round a hollow cylinder.

    Each pressure peaks at its own angle, and falls to nothing at those of its neighbours.
    """
    surface, bears, rows = surface_of(mesh), areas > 0, areas.any(axis=1)
    normals, weights = surface.normals[bears], areas[bears]
    across = np.linalg.eigh((normals.T * weights) @ normals)[1][:, 1:].T
    places = (surface.positions[rows] - rigid_fit(mesh, areas)[0]) @ across.T
    radii = np.linalg.norm(places[bears[rows]], axis=1)
    if abs(radii - radii.mean()).max() > OUT_OF_ROUND * radii.mean():
        return None
    outward = places[bears[rows]] / radii[:, None] @ across
    if (outward * normals).sum(axis=1).max() > -FACING_THE_AXIS:
        return None
    count = BORE_PRESSURES
    steps = np.arctan2(places[..., 1:], places[..., :1]) * count / (2 * np.pi) - np.arange(count)
    peaked = (1 - abs((steps + count / 2) % count - count / 2)).clip(0.0)
    shares = areas[rows] / np.maximum(surface.areas[rows], 1e-300)
    return Bore(across, peaked * shares[..., None] * count / weights.sum())


def contact_problem(compliance: Array, gaps: Array, resultants: Array, forces: Array) -> Array:
    """[A B], where the amounts p of the pressures are those, none negative, that make |A p - B y| least.

    The gaps round the pin are `compliance` p + `gaps` y, less its shift, and `resultants` p = `forces` y.
    """
    mean = np.trace(compliance) / len(compliance)
    root = np.linalg.cholesky((compliance + compliance.T) / (2 * mean) + FILM * np.eye(len(compliance)))
    closing = np.hstack([root.T, -np.linalg.solve(root, gaps / mean)])
    return np.vstack([closing, BALANCE**0.5 * np.hstack([resultants, forces])])


def pin_pressures(reduction: Reduction, y: Array) -> Array:
    """For each row of y, the amounts of the pressures in all bores."""
    amounts = np.zeros((len(y), len(reduction.bore_contacts), BORE_PRESSURES))
    for bore, problem in enumerate(reduction.bore_contacts):
        from scipy.optimize import nnls  # here, since it is slow to load

        matrix, targets = problem[:, :BORE_PRESSURES].copy(), y @ problem[:, BORE_PRESSURES:].T
        sizes = abs(targets).max(axis=1)
        for row in np.flatnonzero(np.isfinite(sizes) & (sizes > 0)):
            found = nnls(matrix, targets[row] / sizes[row], maxiter=30 * BORE_PRESSURES)[0]
            amounts[row, bore] = sizes[row] * found
    return amounts.reshape(len(y), len(reduction.bore_contacts) * BORE_PRESSURES)
