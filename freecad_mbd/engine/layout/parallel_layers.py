"""Pairs of solids that can never meet, because their joints keep them in separate parallel layers.

That is how the links of a plane mechanism pass each other, often closely, and it spares a run the search.
"""

from __future__ import annotations

import numpy as np

from ...model import Model, Solid
from ...model.surfaces import PLANE, REVOLVED_CIRCLE, REVOLVED_LINE
from ...spatial import Array, Mask, Vec
from ...spatial.vec3 import cross, dot, norm
from ..topology import Link, Topology, component_leaders

ALIGNED = 1e-9  # rad
MOST_AXES = 8
BULGE = 0.25  # as a fraction of its longest side: a curved face rises no further above one of its triangles


def _keeps_heights(link: Link, axis: Vec) -> bool:
    """Whether it only turns about the axis, and slides across it."""
    return all(
        not motion.track_positions
        and motion.kind != "ball"
        and (norm(cross(motion.axes[0], axis)) if motion.kind == "turn" else abs(dot(motion.axes[0], axis)))
        < ALIGNED
        for motion in link.motions
    )


def _greatest_height(solid: Solid, direction: Array) -> float:
    """No point of the true surface lies further along a unit direction of the world."""
    shape, placement = solid.shape, solid.placement.transform
    up = direction @ placement[:3, :3]
    heights, corners = shape.vertices @ up, shape.vertices[shape.triangles]
    bulges = BULGE * np.linalg.norm(corners - np.roll(corners, 1, axis=1), axis=2).max(axis=1)
    origins, axes, (a, b, c) = (
        shape.face_geometry[:, :3],
        shape.face_geometry[:, 3:6],
        shape.face_geometry[:, 6:].T,
    )
    tilts, is_line = np.linalg.norm(np.cross(axes, up), axis=1), shape.face_kind == REVOLVED_LINE
    of_surface = np.select(  # the top of each whole surface; faces that are highest at an edge have none
        [
            (shape.face_kind == PLANE) | (is_line & (tilts < ALIGNED)),
            is_line & (abs(b) < ALIGNED) & (abs(axes @ up) < ALIGNED),
            shape.face_kind == REVOLVED_CIRCLE,
        ],
        [-np.inf, origins @ up + abs(c), origins @ up + abs(a) * tilts + abs(b)],
        np.inf,
    )
    faces = np.minimum(heights[shape.triangles].max(axis=1) + bulges, of_surface[shape.triangle_face])
    ends = heights[shape.edge_vertices]
    edges = ends.max(axis=1) + 2 * abs(shape.edge_middles @ up - ends.mean(axis=1))
    return float(max(heights.max(), faces.max(), edges.max(initial=-np.inf)) + direction @ placement[:3, 3])


def in_separate_layers(model: Model, topology: Topology, tolerance: float) -> Mask:
    """By two places in `Model.solids`. Layers that overlap by less than `tolerance`, m, are separate."""
    apart = np.zeros((len(model.solids),) * 2, bool)
    axes: list[Vec] = []
    for motion in (m for link in topology.links for m in link.motions if m.kind == "turn"):
        if len(axes) < MOST_AXES and all(norm(cross(motion.axes[0], axis)) > ALIGNED for axis in axes):
            axes.append(motion.axes[0])
    for axis in axes:
        ends = [(link.first, link.second) for link in topology.links if _keeps_heights(link, axis)]
        leaders = component_leaders(topology.bodies, ends)
        groups = np.array([topology.bodies[leaders[solid.body]] for solid in model.solids])
        tops, depths = (
            np.array([_greatest_height(solid, sign * np.array(axis)) for solid in model.solids])
            for sign in (1, -1)
        )
        is_below = (groups[:, None] == groups) & (tops[:, None] + depths < tolerance)
        apart |= is_below | is_below.T
    return apart
