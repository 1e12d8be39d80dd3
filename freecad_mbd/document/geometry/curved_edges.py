"""Where the true edges of a solid run between the vertices of its mesh."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

import numpy as np

from ...model.mesh_topology import matched_sides, side_ends
from ...model.surfaces import Indices
from ...spatial import Array
from ...spatial.vectors import norms, unit
from ..internal_units import MM, point_of, points_of
from ..session import Part
from .brep import shape_errors

_STRAIGHT = 1e-11  # m; an edge that bulges less is its chord
_MOST_BULGE = 0.3  # of the chord; a curve that lies further off is not that side's
_SAMPLES_PER_SIDE = 4
_BATCH = 2**18  # distances at a time


def curved_edges(
    faces: Sequence[Part.Face], is_flat: np.ndarray, vertices: Array, triangles: Indices, face_of: Indices
) -> tuple[Indices, Array]:
    """The sides that follow curved edges, as pairs of vertices, and the edge's point half way along each."""
    ones, others, _ = matched_sides(triangles)
    pairs = np.sort([face_of[ones // 3], face_of[others // 3]], axis=0).T
    may_bend = (pairs[:, 0] != pairs[:, 1]) & ~is_flat[pairs].all(axis=1)
    ends = np.sort(np.column_stack(side_ends(triangles))[ones[may_bend]], axis=1)
    sides_between = defaultdict(list)
    for side, (first, second) in enumerate(pairs[may_bend].tolist()):
        sides_between[first, second].append(side)

    @cache
    def edges_of(face: int) -> dict[int, Part.Edge]:
        return {edge.hashCode(): edge for edge in faces[face].Edges}

    points = np.concatenate([vertices[ends], vertices[ends].mean(axis=1, keepdims=True)], axis=1)
    middles = points[:, 2].copy()
    for (first, second), sides in sides_between.items():
        fewer, more = sorted((edges_of(first), edges_of(second)), key=len)
        # Faces that were never sewn share no edge.
        shared = [edge for key, edge in fewer.items() if key in more] or list(fewer.values())
        if len(shared) == 1:
            middles[sides] = _nearest_on(shared[0], middles[sides], middles[sides])
            continue
        wanted = points[sides].reshape(-1, 3)
        feet = np.array([_nearest_on(edge, wanted, wanted + 1) for edge in shared]).reshape(
            len(shared), -1, 3, 3
        )
        best = norms(feet - points[sides]).sum(axis=2).argmin(axis=0)
        middles[sides] = feet[best, np.arange(len(sides)), 2]
    chords, bulges = points[:, 1] - points[:, 0], middles - points[:, 2]
    across = norms(np.cross(bulges, unit(chords)))
    is_curved = (across > _STRAIGHT) & (norms(bulges) < _MOST_BULGE * norms(chords))
    return ends[is_curved], middles[is_curved]


def _nearest_on(edge: Part.Edge, points: Array, otherwise: Array) -> Array:
    """The points of an edge's curve that are nearest to some that lie close to it."""
    try:
        curve = edge.Curve
    except shape_errors():  # the edge at a pole has none
        return otherwise
    if curve.TypeId == "Part::GeomLine":
        origin, direction = np.array(point_of(curve.Location)), np.array(tuple(curve.Direction))
        return origin + np.outer((points - origin) @ direction, direction)
    if curve.TypeId == "Part::GeomCircle":
        centre, axis = np.array(point_of(curve.Location)), np.array(tuple(curve.Axis))
        arms = points - centre
        return centre + MM * curve.Radius * unit(arms - np.outer(arms @ axis, axis))
    grid = np.linspace(edge.FirstParameter, edge.LastParameter, _SAMPLES_PER_SIDE * len(points) + 9)
    samples = points_of(map(curve.value, grid.tolist()))
    batches = np.array_split(points, 1 + len(points) * len(grid) // _BATCH)
    places = np.concatenate([_along_polyline(samples, batch) for batch in batches])
    slopes = np.diff(samples, axis=0)[np.minimum(places.astype(int), len(grid) - 2)]
    for _ in range(3):
        feet = points_of(map(curve.value, np.interp(places, np.arange(len(grid)), grid).tolist()))
        places = places + np.clip(_shares(points - feet, slopes), -1, 1)
    return feet


def _along_polyline(corners: Array, points: Array) -> Array:
    """For each point, the number of the nearest segment plus the share of the way along it."""
    spans, arms = np.diff(corners, axis=0), points[:, None] - corners[:-1]
    shares = np.clip(_shares(arms, spans), 0, 1)
    nearest = norms(arms - shares[..., None] * spans).argmin(axis=1)
    return np.asarray(nearest + shares[np.arange(len(points)), nearest])


def _shares(arms: Array, spans: Array) -> Array:
    return np.asarray((arms * spans).sum(axis=-1) / ((spans**2).sum(axis=-1) + _STRAIGHT**2))
