"""The vertices of a shape that can touch: its corners, the tips of its cones, and the nodes between arcs."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ....model.mesh_topology import side_ends
from ....model.shapes import Shape
from ....model.surfaces import Indices
from ....spatial import Array
from ....spatial.vectors import dot, norms, unit
from .arcs import Arcs
from .facets import Facets

KINK = 2e-3  # rad; two arcs that meet at less are one edge
TIP_ANGLE = 0.1  # rad; within a face, the normals around a vertex differ by more only at a tip


class Corners(NamedTuple):
    """One row for each vertex of the mesh, and then the spokes: the ways that edges leave the vertices."""

    outward: Array
    spread: Array  # the greatest angle of a face's normal from that
    face: Indices
    is_node: np.ndarray  # an edge runs through it without a kink
    is_tip: np.ndarray
    spoke_counts: Indices
    spokes: Array  # (s, 2, 3): a unit tangent and the curvature vector
    onward: Indices  # (arcs, 2): at each end, twice the arc that goes on plus its end there, or -1


def corners_of(shape: Shape, facets: Facets, arcs: Arcs) -> Corners:
    count, corners = len(shape.vertices), shape.vertices[shape.triangles]
    starts, ends = side_ends(shape.triangles)
    leaving = unit(np.roll(corners, -1, axis=1) - corners)
    angles = np.arccos(np.clip(-dot(leaving, np.roll(leaving, 1, axis=1)), -1, 1))
    normals, outward, spread = facets.corner_normals.reshape(-1, 3), np.zeros((count, 3)), np.zeros(count)
    np.add.at(outward, starts, angles.reshape(-1, 1) * normals)
    outward = unit(outward)
    np.maximum.at(spread, starts, 2 * np.arcsin(np.minimum(norms(normals - outward[starts]) / 2, 1)))
    face = np.zeros(count, int)
    face[starts] = shape.triangle_face.repeat(3)

    is_edge = arcs.can_touch | ~arcs.is_smooth
    at, tangents = arcs.ends.ravel(), arcs.end_tangents.reshape(-1, 3)
    is_sharp = np.repeat(~arcs.is_smooth, 2)
    sharp_count = np.bincount(at[is_sharp], minlength=count)
    # The edge that runs through a vertex is its sharp one, if it has any.
    leading = np.flatnonzero(np.repeat(is_edge, 2) & (is_sharp | (sharp_count[at] == 0)))
    leading = leading[np.argsort(at[leading], kind="stable")]
    one, other = leading[np.bincount(at[leading], minlength=count)[at[leading]] == 2].reshape(-1, 2).T
    runs_on = norms(tangents[one] + tangents[other]) < KINK
    one, other, onward = one[runs_on], other[runs_on], np.full(len(at), -1)
    onward[one], onward[other] = other, one
    is_node = sharp_count == 0
    is_node[at[one]] = True

    is_tip = (sharp_count == 0) & (spread > TIP_ANGLE)
    kept, down = np.repeat(is_edge, 2) & ~is_tip[at], np.flatnonzero(is_tip[starts])
    slopes = unit(shape.vertices[ends[down]] - shape.vertices[starts[down]])
    owners = np.concatenate([at[kept], starts[down]])
    spokes = np.concatenate(
        [
            np.stack([tangents, arcs.end_bends.reshape(-1, 3)], axis=1)[kept],
            np.stack([slopes, 0 * slopes], axis=1),
        ]
    )
    return Corners(
        outward=outward,
        spread=spread,
        face=face,
        is_node=is_node & ~is_tip,
        is_tip=is_tip,
        spoke_counts=np.bincount(owners, minlength=count),
        spokes=spokes[np.argsort(owners, kind="stable")],
        onward=onward.reshape(-1, 2),
    )
