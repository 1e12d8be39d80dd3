"""A closed mesh cut into convex pieces along its own facets, since MuJoCo collides only convex shapes."""

from __future__ import annotations

import numpy as np
from scipy.spatial import ConvexHull, QhullError

from ....spatial import Array
from ..surfaces import normals_of

MOST_PIECES = 300
_MOST_FACETS = 4000
_FLAT = 1e-7  # of the mesh's size
_SLIVER = 1e-5  # of that size: a thinner piece is dropped
_CANDIDATES = 64  # planes that are tried for each cut


def convex_pieces(triangles: Array) -> list[Array] | None:
    """The corners of each; None if there would be too many. Triangles are anticlockwise from outside."""
    points = np.unique(triangles.reshape(-1, 3), axis=0)
    size = float(np.linalg.norm(np.ptp(points, axis=0)))
    hull, flat = ConvexHull(points), _FLAT * size
    volume = np.linalg.det(triangles - points.mean(axis=0)).sum() / 6
    if volume > hull.volume * (1 - _SLIVER):
        return [points[hull.vertices]]
    if len(triangles) > _MOST_FACETS:
        return None
    normals = normals_of(triangles)
    planes = np.c_[normals, -(normals * triangles[:, 0]).sum(axis=1)]
    facets = [(corners, plane) for corners, plane in zip(triangles, planes, strict=True) if plane[:3].any()]
    pieces, waiting = [], [(points[hull.vertices], facets)]
    while waiting:
        cell, facets = waiting.pop()
        plane = _best_cut(facets, flat)
        for side in (1.0, -1.0):
            if (part := _clipped_hull(cell, side * plane, size)) is None:
                continue
            own = [
                (kept, its)
                for corners, its in facets
                if (kept := _clipped(corners, side * plane, flat)) is not None
            ]
            if own:
                waiting.append((part, own))
            elif side > 0:  # behind a facet, with no other beyond it, is material
                pieces.append(part)
        if len(pieces) > MOST_PIECES:
            return None
    return pieces


def _best_cut(facets: list[tuple[Array, Array]], flat: float) -> Array:
    """The plane that parts the facets most evenly, which is one at a hollow if there is any."""
    planes = np.array([plane for _, plane in facets])[:: 1 + len(facets) // _CANDIDATES]
    heights = np.array([corners.mean(axis=0) for corners, _ in facets]) @ planes[:, :3].T + planes[:, 3]
    return planes[np.minimum((heights > flat).sum(axis=0), (heights <= flat).sum(axis=0)).argmax()]


def _clipped(corners: Array, plane: Array, flat: float) -> Array | None:
    """The part of a convex polygon that lies behind a plane."""
    heights = corners @ plane[:3] + plane[3]
    if heights.min() > -flat:
        return None
    if heights.max() < flat:
        return corners
    kept = []
    for this, after in zip(range(-1, len(corners) - 1), range(len(corners)), strict=True):
        if heights[this] <= 0:
            kept.append(corners[this])
        if heights[this] * heights[after] < 0:
            kept.append(
                corners[this]
                + heights[this] / (heights[this] - heights[after]) * (corners[after] - corners[this])
            )
    return np.array(kept)


def _clipped_hull(points: Array, plane: Array, size: float) -> Array | None:
    """The corners of the part of a convex body that lies behind a plane."""
    heights = points @ plane[:3] + plane[3]
    if heights.min() > -_SLIVER * size:
        return None
    if heights.max() < _FLAT * size:
        return points
    try:
        faces = ConvexHull(points).simplices
        first, second = faces.ravel(), np.roll(faces, 1, axis=1).ravel()
        crosses = heights[first] * heights[second] < 0
        first, second = first[crosses], second[crosses]
        shares = (heights[first] / (heights[first] - heights[second]))[:, None]
        points = np.vstack([points[heights <= 0], points[first] + shares * (points[second] - points[first])])
        hull = ConvexHull(points)
    except QhullError:
        return None
    return points[hull.vertices] if hull.volume > _SLIVER * size * hull.area / 2 else None
