"""Triangle meshes as the viewer sees them, by a depth buffer: their visible edges, and a shaded image.

Corners are in pixels, with z towards the viewer.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from ..spatial import Array, Indices
from ..spatial.vectors import cross, dot, norms, unit

_LIGHT = np.array([-0.35, -0.55, 0.76])  # towards it: from the upper left
_CREASE = math.cos(math.radians(35))  # faces at a greater angle have an edge between them
_EDGE_ON = 1e-4  # the z of a unit normal below which a face is seen as a line
_NO_AREA = 1e-9  # px^2
_PIECE = 1.5  # px: an edge is shown or hidden in pieces of this length
_STUB = 5.0  # px: a hidden edge seems to show for up to this length where it leaves a visible corner
_DEPTH_BIAS = 1.5  # samples: keeps the faces beside an edge from hiding it
_BATCH = 2_000_000  # pixels that are worked on at once, which bounds the memory
_INDEX_BITS = 32
_LEVELS = 2**18  # of depth; few enough that faces in one plane tie, and so do not speckle


def _normals(triangles: Array) -> Array:
    """Each is twice its triangle's area long."""
    return cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])


def nearest_triangles(triangles: Array, width: int, height: int) -> tuple[Indices, Array]:
    """For each pixel, the triangle that is seen at its centre, or -1; and its depth there."""
    normals = _normals(triangles)
    seen = np.flatnonzero(np.abs(normals[:, 2]) > _NO_AREA)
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
    left = np.where(crosses, crossings, np.inf).min(axis=1)
    right = np.where(crosses, crossings, -np.inf).max(axis=1)
    spans, columns = _ranges(left, right, width)
    return batch[owners[spans]], columns, rows[spans]


def _feature_edges(triangles: Array) -> Array:
    """The ends of the silhouette, crease and boundary edges of one mesh, hidden or not."""
    triangles = triangles[norms(_normals(triangles)) > _NO_AREA]
    normals = unit(_normals(triangles))
    corners, numbers = np.unique(triangles.reshape(-1, 3).round(3) + 0.0, axis=0, return_inverse=True)
    ends = np.sort(numbers.reshape(-1, 3)[:, [[0, 1], [1, 2], [2, 0]]].reshape(-1, 2), axis=1)
    keys = ends[:, 0] * len(corners) + ends[:, 1]
    order = np.argsort(keys, kind="stable")
    _, firsts, counts = np.unique(keys[order], return_index=True, return_counts=True)
    first, last = order[firsts] // 3, order[firsts + counts - 1] // 3  # the faces on either side
    facing = np.sign(normals[:, 2]) * (np.abs(normals[:, 2]) > _EDGE_ON)
    is_crease = np.abs(dot(normals[first], normals[last])) < _CREASE
    return corners[ends[order[firsts[(counts != 2) | (facing[first] != facing[last]) | is_crease]]]]


class Solids:
    """Meshes that hide each other. The depth buffer has `density` samples along a pixel.

    `low` and `high` are the corners of the buffer, in pixels.
    """

    def __init__(self, meshes: Sequence[Array], density: float) -> None:
        self._meshes, self._triangles, self._density = meshes, np.concatenate(meshes), density
        corners = self._triangles[..., :2].reshape(-1, 2)
        self.low = corners.min(axis=0) - 2
        width, height = np.ceil((corners.max(axis=0) + 2 - self.low) * density).astype(int)
        self.high = self.low + np.array([width, height]) / density
        self._nearest, depth = nearest_triangles(self._in_samples(self._triangles), width, height)
        self._depth = np.where(self._nearest < 0, -np.inf, depth)
        self._mesh_of = np.repeat(np.arange(len(meshes)), [len(mesh) for mesh in meshes])
        self._seen = np.append(self._mesh_of, -1)[self._nearest]  # the mesh at each sample, or -1

    def _in_samples(self, points: Array) -> Array:
        return (points - (*self.low, 0.0)) * self._density

    def visible_faces(self) -> Array:
        """The x and y of the triangles that show, all wound one way, so that one path can fill them."""
        faces = self._triangles[np.flatnonzero(np.bincount(self._nearest[self._nearest >= 0]))]
        return np.where(_normals(faces)[:, 2, None, None] > 0, faces, faces[:, ::-1])[:, :, :2]

    def visible_edges(self) -> Array:
        """The x and y of the ends of what shows of the silhouettes and creases."""
        edges = np.concatenate([_feature_edges(mesh) for mesh in self._meshes])
        spans = edges[:, 1] - edges[:, 0]
        counts = np.ceil(norms(spans[:, :2]) / _PIECE).astype(int)
        owners = np.repeat(np.arange(len(edges)), counts)
        ranks = np.arange(len(owners)) - np.repeat(np.cumsum(counts) - counts, counts)

        def along_pieces(share: float) -> Array:
            return edges[owners, 0] + spans[owners] * ((ranks + share) / counts[owners])[:, None]

        x, y, z = self._in_samples(along_pieces(0.5)).T
        rows, columns = np.floor([y - 0.5, x - 0.5]).astype(int)
        farthest = np.min([self._depth[rows + i, columns + j] for i, j in np.ndindex(2, 2)], axis=0)
        shown = z + _DEPTH_BIAS >= farthest
        continues = shown & np.roll(shown, 1) & (ranks > 0)
        starts, ends = np.flatnonzero(shown & ~continues), np.flatnonzero(shown & ~np.roll(continues, -1))
        pieces = ends - starts + 1
        kept = (pieces == counts[owners[starts]]) | (pieces * _PIECE > _STUB)
        return np.stack([along_pieces(0.0)[starts[kept]], along_pieces(1.0)[ends[kept]]], axis=1)[:, :, :2]

    def shaded(
        self,
        colours: Array,
        fields: Mapping[int, Array] | None = None,
        palette: Callable[[Array], Array] = np.asarray,
    ) -> NDArray[np.uint8]:
        """The RGBA image, with a row of RGB from 0 to 255 for each mesh. The background is transparent.

        `fields` has a value at each corner of some meshes, by their index, which `palette` turns into RGB.
        """
        normals = unit(_normals(self._triangles))
        normals[normals[:, 2] < 0] *= -1
        light = 0.5 + 0.2 * normals[:, 2] + 0.4 * np.maximum(normals @ _LIGHT, 0)
        paints = np.zeros((len(normals) + 1, 4), dtype=np.uint8)  # the index -1 finds the last
        paints[:-1, :3], paints[:-1, 3] = np.minimum(colours[self._mesh_of] * light[:, None], 255), 255
        image = paints[self._nearest]
        for index, values in (fields or {}).items():
            rows, columns = np.nonzero(self._seen == index)
            seen = self._nearest[rows, columns]
            arms = self._in_samples(self._triangles[seen]) - (np.c_[columns, rows, 0 * rows] + 0.5)[:, None]
            shares = abs(cross(np.roll(arms, 1, axis=1), np.roll(arms, -1, axis=1))[..., 2]) + _NO_AREA
            own = values[seen - np.searchsorted(self._mesh_of, index)]
            mixed = (shares * own).sum(axis=1) / shares.sum(axis=1)
            # Half the shading, so that the colours can still be read against a legend.
            image[rows, columns, :3] = np.minimum(palette(mixed) * (1 + light[seen, None]) / 2, 255)
        return image

    def covered(self, spacing: float) -> Array:
        """Points on a grid over all that shows."""
        step = round(spacing * self._density)
        return self.low + np.argwhere(self._seen[::step, ::step] >= 0)[:, ::-1] * step / self._density

    def inner_points(self) -> dict[int, Array]:
        """For the index of each mesh that shows, a point well inside what shows of it."""
        from scipy import ndimage

        points = {}
        for index, window in enumerate(ndimage.find_objects(self._seen + 1)):
            if window is not None:
                distances = ndimage.distance_transform_cdt(np.pad(self._seen[window] == index, 1))
                deep = np.argwhere(distances >= 0.7 * distances.max())
                middle = deep[norms(deep - deep.mean(axis=0)).argmin()] + [side.start for side in window]
                points[index] = self.low + middle[::-1] / self._density
        return points
