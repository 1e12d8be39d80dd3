"""A shaded picture of triangles, with hidden faces removed and edges drawn. It needs no display."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .camera import Array

Indices = NDArray[np.int64]

_LIGHT = np.array([-0.35, -0.55, 0.76])  # towards it: from the upper left
_CREASE = math.cos(math.radians(36))
_STEP = 3.0  # pixels of depth between neighbours, beyond what their slopes explain, that make an edge
_EDGE = (40, 44, 48, 255)
_BATCH = 2_000_000  # pixels that are worked on at once, which bounds the memory
_INDEX_BITS = 32
_LEVELS = 2**18  # of depth; few enough that faces in one plane tie, and so do not speckle


def nearest_triangles(triangles: Array, width: int, height: int) -> tuple[Indices, Array]:
    """For each pixel, the triangle that is seen at its centre, or -1; and its depth there.

    The corners are in pixels, and z grows towards the viewer.
    """
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    seen = np.flatnonzero(np.abs(normals[:, 2]) > 1e-9)
    slopes = np.zeros((len(triangles), 2))
    slopes[seen] = -normals[seen, :2] / normals[seen, 2:]
    heights = triangles[:, 0, 2] - (slopes * triangles[:, 0, :2]).sum(axis=1)
    far, span = triangles[..., 2].min(), np.ptp(triangles[..., 2]) or 1.0
    # The depth stands above the index in one integer, so that a maximum finds both.
    best = np.full(width * height, -1, dtype=np.int64)
    areas = np.prod(np.ptp(triangles[seen, :, :2], axis=1) + 1, axis=1)
    for batch in np.split(seen, np.flatnonzero(np.diff(np.cumsum(areas) // _BATCH)) + 1):
        index, x, y = _covered(triangles, batch, width, height)
        depth = heights[index] + slopes[index, 0] * (x + 0.5) + slopes[index, 1] * (y + 0.5)
        level = (np.clip((depth - far) / span, 0, 1) * _LEVELS).astype(np.int64)
        np.maximum.at(best, y * width + x, level << _INDEX_BITS | index)
    keys = best.reshape(height, width)
    return np.where(keys < 0, -1, keys & (2**_INDEX_BITS - 1)), (keys >> _INDEX_BITS) / _LEVELS * span + far


def _ranges(low: Array, high: Array, limit: int) -> tuple[Indices, Indices]:
    """Every pixel whose centre lies in one of some ranges: the range's number, and the pixel's."""
    first, last = (np.clip(np.ceil(end - 0.5), 0, limit).astype(np.int64) for end in (low, high))
    counts = np.maximum(last - first, 0)
    owners = np.repeat(np.arange(len(counts)), counts)
    return owners, np.arange(len(owners)) + (first - np.cumsum(counts) + counts)[owners]


def _covered(triangles: Array, batch: Indices, width: int, height: int) -> tuple[Indices, Indices, Indices]:
    """The triangle, the column and the row of each pixel that some triangles cover."""
    corners = triangles[batch, :, :2]
    owners, rows = _ranges(corners[..., 1].min(axis=1), corners[..., 1].max(axis=1), height)
    starts, ends = corners[owners], np.roll(corners, 1, axis=1)[owners]
    with np.errstate(divide="ignore", invalid="ignore"):
        shares = (rows[:, None] + 0.5 - starts[..., 1]) / (ends[..., 1] - starts[..., 1])
        crossings = starts[..., 0] + shares * (ends[..., 0] - starts[..., 0])
    crosses = (shares >= 0) & (shares <= 1)
    left, right = (
        np.where(crosses, crossings, np.inf).min(axis=1),
        np.where(crosses, crossings, -np.inf).max(axis=1),
    )
    spans, columns = _ranges(left, right, width)
    return batch[owners[spans]], columns, rows[spans]


def shade(triangles: Array, parts: Indices, colours: Array, width: int, height: int) -> tuple[Any, Indices]:
    """The RGBA pixels, and the part that is seen at each, or -1. `parts` numbers each triangle's colour."""
    index, depth = nearest_triangles(triangles, width, height)
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    normals *= np.where(normals[:, 2:] < 0, -1, 1) / np.maximum(
        np.linalg.norm(normals, axis=1)[:, None], 1e-30
    )
    light = 0.5 + 0.2 * normals[:, 2] + 0.4 * np.maximum(normals @ _LIGHT, 0)
    # The last entry of each table is the background's, which the index -1 finds.
    paints = np.zeros((len(triangles) + 1, 4), dtype=np.uint8)
    paints[:-1, :3], paints[:-1, 3] = np.minimum(colours[parts] * light[:, None], 255), 255
    parts, normals = np.append(parts, -1), np.vstack([normals, (0, 0, 1)])
    pixels = paints[index]
    for rows, columns in _edges(index, depth, parts, normals):
        pixels[rows, columns] = _EDGE
    return pixels, parts[index]


def _edges(index: Indices, depth: Array, parts: Indices, normals: Array) -> Iterator[tuple[Indices, Indices]]:
    """The pixels on both sides of outlines, creases and steps in depth."""
    for axis, (down, across) in enumerate([(0, 1), (1, 0)]):
        rows, columns = np.nonzero(np.diff(index, axis=1 - axis))
        here, there = (rows, columns), (rows + down, columns + across)
        first, second = normals[index[here]], normals[index[there]]
        slopes = [np.abs(n[:, axis]) / np.maximum(n[:, 2], 0.05) for n in (first, second)]
        is_edge = (
            (parts[index[here]] != parts[index[there]])
            | ((first * second).sum(axis=1) < _CREASE)
            | (np.abs(depth[here] - depth[there]) > _STEP + np.maximum(*slopes))
        )
        for side in (here, there):
            yield side[0][is_edge], side[1][is_edge]
