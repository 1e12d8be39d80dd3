"""Triangles of one colour."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...errors import InputError
from ...model.mesh_topology import area_vectors
from ...model.surfaces import Indices
from ...spatial import Array
from ...spatial.transforms import transform_points

MOST_BYTES, MOST_TRIANGLES = 200_000_000, 4_000_000  # of one file
TOO_MANY = f"it has over {MOST_TRIANGLES:,} triangles, which is the limit. Simplify it."


class Surface(NamedTuple):
    vertices: Array  # (n, 3)
    triangles: Indices  # (m, 3), anticlockwise from outside
    colour: tuple[float, ...] | None = None  # red, green, blue and opacity

    def moved(self, transform: Array) -> Surface:
        """The transform may scale and mirror."""
        triangles = self.triangles[:, ::-1] if np.linalg.det(transform[:3, :3]) < 0 else self.triangles
        return Surface(transform_points(transform, self.vertices), triangles, self.colour)

    def welded(self) -> Surface:
        """With equal vertices made one, and without those that no triangle uses."""
        used, corners = np.unique(self.triangles, return_inverse=True)
        points = np.ascontiguousarray(self.vertices[used] + 0.0)
        _, first, places = np.unique(points.view("V24").ravel(), return_index=True, return_inverse=True)
        return Surface(points[first], places[corners].reshape(-1, 3), self.colour)

    def hull(self) -> Surface:
        from scipy.spatial import ConvexHull, QhullError

        try:
            hull = ConvexHull(self.vertices)
        except QhullError:
            raise InputError("it is flat, so it has no inside. Give it a thickness.") from None
        triangles = hull.simplices.astype(np.int64)
        is_inward = (area_vectors(self.vertices[triangles]) * hull.equations[:, :3]).sum(axis=1) < 0
        return Surface(self.vertices, np.where(is_inward[:, None], triangles[:, ::-1], triangles)).welded()


def joined(surfaces: Sequence[Surface]) -> Surface:
    """With the first one's colour."""
    starts = np.cumsum([0, *(len(surface.vertices) for surface in surfaces)])
    triangles = np.concatenate([s.triangles + start for s, start in zip(surfaces, starts, strict=False)])
    return Surface(np.concatenate([s.vertices for s in surfaces]), triangles, surfaces[0].colour)


def fans(corners: Indices, counts: Indices) -> Indices:
    """The triangles of convex polygons, whose corners follow each other in one list."""
    if counts.sum() != len(corners) or (counts < 0).any():
        raise ValueError("its polygons do not add up")
    shares = (counts - 2).clip(0)
    firsts = np.repeat(np.cumsum(counts) - counts, shares)
    steps = np.arange(shares.sum()) - np.repeat(np.cumsum(shares) - shares, shares)
    return corners[np.column_stack([firsts, firsts + steps + 1, firsts + steps + 2])]
