"""Contact points at one pose, and what follows from those at two poses: their slip, and which is which."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..spatial import Array, Mask

Indices = NDArray[np.intp]
LEAST_TURN = 1e-7  # rad: over a smaller turn of the normal, an arc is as long as its chord


class PointSet(NamedTuple):
    """A row for each pair of a System, in the kernels' frame W. See kernels/collision/contact_points.py."""

    exists: Mask
    bodies: Indices  # A and B
    sign: Array  # -1 if A is the contact's `other`
    position: Array
    frame: Array  # rows: the normal from B to A, and two tangents
    gap: Array
    R_WB: Array  # of all bodies
    p_WB: Array

    @property
    def normal(self) -> Array:
        """Towards the contact's `body`."""
        return self.sign[:, None] * self.frame[:, 0]

    def in_body(self, end: int) -> tuple[Array, Array]:
        """The positions and normals in the frames of the bodies A (end 0) or B (end 1)."""
        R_WB, p_WB = self.R_WB[self.bodies[:, end]], self.p_WB[self.bodies[:, end]]
        return (
            np.einsum("pji,pj->pi", R_WB, self.position - p_WB),
            np.einsum("pji,pj->pi", R_WB, self.frame[:, 0]),
        )


def slips_between(start: PointSet, end: PointSet) -> Array:
    """How far A has slid over B at each point, along the two tangents at the end.

    That is the point's way over B less its way over A. Each is taken as a circular arc, so there is no error
    for a point that sticks, pivots, or rolls straight between round or flat surfaces.
    """
    slips = np.zeros((len(end.gap), 3))
    for side, sign in ((0, -1.0), (1, 1.0)):
        (before, old_normal), (after, normal) = start.in_body(side), end.in_body(side)
        chord, cosine = after - before, (old_normal * normal).sum(axis=1, keepdims=True)
        bend = old_normal - cosine * normal
        sine = np.maximum(np.linalg.norm(bend, axis=1, keepdims=True), LEAST_TURN)
        lengthening = np.arctan2(sine, abs(cosine)) / sine - 1
        way = chord + lengthening * bend * (bend * chord).sum(axis=1, keepdims=True) / sine**2
        slips += sign * np.einsum("pij,pj->pi", end.R_WB[end.bodies[:, side]], way)
    return np.einsum("pij,pj->pi", end.frame[:, 1:], slips)


def heirs(old: PointSet, givers: Indices, new: PointSet, takers: Indices, length: float) -> Indices:
    """For each of the old points `givers`, the most alike among the new points `takers`."""
    distances = np.linalg.norm(old.position[givers, None] - new.position[takers], axis=2)
    turns = np.linalg.norm(old.normal[givers, None] - new.normal[takers], axis=2)
    return takers[(distances + length * turns).argmin(axis=1)]
