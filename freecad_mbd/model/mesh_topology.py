"""How the triangles of a mesh hang together."""

from __future__ import annotations

import numpy as np

from ..spatial import Array
from .surfaces import Indices


def components(count: int, first: Indices, second: Indices) -> Indices:
    """For each of `count` nodes, the lowest one that these links join it to."""
    # scipy's version would add a quarter of a second to reading a model, and not every FreeCAD has scipy.
    roots = np.arange(count)
    while (roots[first] != roots[second]).any():
        ones, others = roots[first], roots[second]
        np.minimum.at(roots, np.maximum(ones, others), np.minimum(ones, others))
        while (roots != roots[roots]).any():
            roots = roots[roots]
    return roots


def welded(points: Array, tolerance: float) -> Indices:
    """For each point, the first that it is one with. Any two within `tolerance` of each other are one."""
    # Two such points share a cell in at least one of four grids that are staggered along the diagonal.
    links = []
    for shift in np.arange(4) / 4:
        cells = np.floor((points - points.min(0)) / (4 * tolerance) + shift)
        order = np.lexsort(cells.T)
        together = (np.diff(cells[order], axis=0) == 0).all(axis=1)
        links.append([order[:-1][together], order[1:][together]])
    return components(len(points), *np.concatenate(links, axis=1))


def side_ends(triangles: Indices) -> tuple[Indices, Indices]:
    """Where each side starts and ends. Side 3 t + k leaves corner k of triangle t."""
    return triangles.ravel(), np.roll(triangles, -1, axis=1).ravel()


def matched_sides(triangles: Indices) -> tuple[Indices, Indices, Indices]:
    """Both sides of each edge of just two triangles, and one side of each edge of an odd number."""
    starts, ends = side_ends(triangles)
    keys = np.minimum(starts, ends) * (starts.max() + 1) + np.maximum(starts, ends)
    order = np.argsort(keys, kind="stable")
    _, firsts, counts = np.unique(keys[order], return_index=True, return_counts=True)
    return order[firsts[counts == 2]], order[firsts[counts == 2] + 1], order[firsts[counts % 2 == 1]]


def area_vectors(corners: Array) -> Array:
    """The normal of each triangle of (m, 3, 3) corners, with twice its area as length."""
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])


def has_three_vertices(triangles: Indices) -> np.ndarray:
    return np.asarray((triangles != np.roll(triangles, 1, axis=1)).all(axis=1))
