"""Further points on a curved edge that lies flat on a face.

A search gives only the mesh's vertices there. At rest a part would tip over their polygon, and too early.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..kernels.solids.point_list import FIXED_ON_FACE
from ..model import Shape, Solid
from ..spatial import Array, Indices
from .solid_queries import ContactPoints

FLAT = 1e-3  # rad: the normals of a rim's points differ by less
SAME_VERTEX = 1e-9  # as a share of the shape's size


def with_rim_points(found: ContactPoints, solids: Sequence[Solid], most: int) -> ContactPoints:
    """Up to `most` for a pair. New points have only their features; follow them for the rest."""
    rows, places = [np.arange(len(found.gap))], [found.place]
    groups = np.column_stack([found.solids, found.features[:, [0, 1, 3]]])
    for first, second, kind, side, face in np.unique(groups, axis=0).tolist():
        own = np.flatnonzero((groups == (first, second, kind, side, face)).all(axis=1))
        if kind != FIXED_ON_FACE or len(own) < 3 or np.ptp(found.normal[own], axis=0).max() > FLAT:
            continue
        room = most - int((found.solids == (first, second)).all(axis=1).sum())
        new, sources = _between(solids[second if side else first].shape, found.place[own], room)
        rows.append(own[sources])
        places.append(new)
    every = np.concatenate(rows)
    order = np.argsort(found.solids[every] @ (len(solids), 1), kind="stable")
    return found.chosen(every[order])._replace(place=np.concatenate(places)[order])


def _between(shape: Shape, places: Array, room: int) -> tuple[Array, Indices]:
    """Points on the arcs that have both ends among `places`, and for each the number of one such end."""
    ends = shape.vertices[shape.edge_vertices]
    distances = np.linalg.norm(ends[:, :, None] - places, axis=3)
    arcs = (distances.min(axis=2) <= SAME_VERTEX * np.ptp(shape.bounds, axis=0).max()).all(axis=1)
    count = max(room, 0) // max(int(arcs.sum()), 1)
    start, end, middle = ends[arcs, 0], ends[arcs, 1], shape.edge_middles[arcs]
    half_chord, rise = (end - start) / 2, middle - (start + end) / 2
    # Half the angle that each arc turns through, and the turn from its middle to each new point.
    half = np.maximum(2 * np.arctan2(*np.linalg.norm([rise, half_chord], axis=2)), SAME_VERTEX)[:, None, None]
    turns = half * np.linspace(-1, 1, count + 2)[1:-1, None]
    along, down = np.sin(turns) / np.sin(half), (np.sin(turns / 2) / np.sin(half / 2)) ** 2
    points = middle[:, None] + along * half_chord[:, None] - down * rise[:, None]
    return points.reshape(-1, 3), np.repeat(distances[arcs, 0].argmin(axis=1), count)
