"""The lines that show a mesh of triangles: its silhouette and creases, without those that are hidden."""

from __future__ import annotations

import math

import numpy as np

from ..spatial import Array

CREASE = math.cos(math.radians(35))
PIECE = 7.0  # px: a line is hidden or shown in pieces of this length
MOST_TESTS = 60_000_000  # of a piece against a triangle


def faces_and_lines(triangles: Array) -> tuple[Array, Array]:
    """From corners in pixels, with z towards the viewer: the faces to fill, all one way round, and lines."""
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    areas = np.linalg.norm(normals, axis=1)
    triangles, normals = triangles[areas > 1e-9], normals[areas > 1e-9] / areas[areas > 1e-9, None]
    if not len(triangles):
        return np.empty((0, 3, 2)), np.empty((0, 2, 2))
    corners, numbers = np.unique(triangles.reshape(-1, 3).round(3) + 0.0, axis=0, return_inverse=True)
    ends = np.sort(numbers.reshape(-1, 3)[:, [[0, 1], [1, 2], [2, 0]]].reshape(-1, 2), axis=1)
    keys = ends[:, 0] * len(corners) + ends[:, 1]
    order = np.argsort(keys, kind="stable")
    _, firsts, counts = np.unique(keys[order], return_index=True, return_counts=True)
    one, other = normals[order[firsts] // 3], normals[order[firsts + counts - 1] // 3]
    is_rim = np.sign(one[:, 2].round(4)) != np.sign(other[:, 2].round(4))
    shown = (counts != 2) | is_rim | (np.abs((one * other).sum(axis=1)) < CREASE)
    faces = np.where(normals[:, 2, None, None] > 0, triangles, triangles[:, ::-1])[
        np.abs(normals[:, 2]) > 1e-4
    ]
    # Either side of a closed surface covers all of it.
    filled = triangles[normals[:, 2] > 1e-4] if (counts == 2).all() else faces
    return filled[:, :, :2], _visible(corners[ends[order[firsts[shown]]]], faces)


def _visible(lines: Array, faces: Array) -> Array:
    counts = np.ceil(np.linalg.norm((lines[:, 1] - lines[:, 0])[:, :2], axis=1) / PIECE).astype(int)
    if not len(faces) or counts.sum() * len(faces) > MOST_TESTS:
        return lines[:, :, :2]
    owners = np.repeat(np.arange(len(lines)), counts)
    ranks = np.arange(len(owners)) - np.repeat(np.cumsum(counts) - counts, counts)

    def at(offset: float) -> Array:
        return (
            lines[owners, 0]
            + (lines[owners, 1] - lines[owners, 0]) * ((ranks + offset) / counts[owners])[:, None]
        )

    middles, shown = at(0.5), np.ones(len(owners), dtype=bool)
    low, high = faces.min(axis=1), faces.max(axis=1)
    to_weights = np.linalg.inv(np.concatenate([faces[:, :, :2], np.ones((len(faces), 3, 1))], axis=2))
    for batch in np.array_split(np.argsort(middles[:, 0]), len(middles) // 200 + 1):
        points = middles[batch]
        near = (high[:, 0] >= points[:, 0].min(initial=np.inf)) & (
            low[:, 0] <= points[:, 0].max(initial=-np.inf)
        )
        weights = np.column_stack([points[:, :2], np.ones(len(points))]) @ to_weights[near]
        depths = (weights @ faces[near, :, 2:])[:, :, 0]
        shown[batch] = ~((weights > -1e-9).all(axis=2) & (depths > points[:, 2] + 1.0)).any(axis=0)
    # Pieces that follow each other on one line are joined again.
    goes_on = shown & np.roll(shown, 1) & (ranks > 0)
    return np.stack([at(0.0)[shown & ~goes_on], at(1.0)[shown & ~np.roll(goes_on, -1)]], axis=1)[:, :, :2]
