"""Making a mesh fit for use: no element inside out, the surface facing outward, and FreeCAD's faces."""

from __future__ import annotations

import numpy as np

from ..model.drawn_solid import DrawnSolid
from ..model.surfaces import Indices
from ..model.volume_mesh import TETRAHEDRON_EDGES
from ..spatial import Array
from .gmsh_program import Meshed, MeshingFailed
from .simplices import conical_rule, node_samples, stiffness_rule, tangents

LEAST_JACOBIAN = 0.02  # as a share of that of the element with straight edges
STRAIGHTENINGS = 40
KEPT_BULGE = 0.7  # at each of them
_SIDES = ((0, 2, 1), (0, 1, 3), (1, 2, 3), (0, 3, 2))  # anticlockwise from outside
_TURNED_OVER = [0, 2, 1, 5, 4, 3]


def untangled_nodes(mesh: Meshed) -> Array:
    """The edges of elements that their curvature turns inside out are straightened, as far as is needed."""
    nodes, own = mesh.nodes.copy(), mesh.tetrahedra
    straight = np.linalg.det(nodes[own[:, 1:4]] - nodes[own[:, :1]])
    if not straight.min() > 0:
        raise MeshingFailed("an element is flat")
    rules, suspects = (node_samples(3), stiffness_rule(), conical_rule(3, 3)), np.arange(len(own))
    for _ in range(STRAIGHTENINGS):
        corners = nodes[own[suspects]]
        least = np.min([np.linalg.det(tangents(corners, rule)).min(axis=1) for rule in rules], axis=0)
        if not len(tangled := own[suspects[least < LEAST_JACOBIAN * straight[suspects]]]):
            return nodes
        middles = nodes[tangled[:, TETRAHEDRON_EDGES]].mean(axis=2)
        nodes[tangled[:, 4:]] = middles + KEPT_BULGE * (nodes[tangled[:, 4:]] - middles)
        suspects = np.flatnonzero(np.isin(own, tangled[:, 4:]).any(axis=1))
    raise MeshingFailed("an element is inside out")


def outward_triangles(mesh: Meshed) -> Indices:
    """gmsh turns them as their surface is turned, which need not be as the solid's face is."""

    def codes(corners: Indices) -> Indices:
        """The same for each of a triangle's three cyclic orders."""
        order = (corners.argmin(axis=1)[:, None] + np.arange(3)) % 3
        return np.take_along_axis(corners, order, axis=1).astype(np.int64) @ len(mesh.nodes) ** np.arange(
            3, dtype=np.int64
        )

    is_outward = np.isin(codes(mesh.triangles[:, :3]), codes(mesh.tetrahedra[:, _SIDES].reshape(-1, 3)))
    return np.where(is_outward[:, None], mesh.triangles, mesh.triangles[:, _TURNED_OVER])


def faces_of_surfaces(mesh: Meshed, solid: DrawnSolid) -> dict[int, int]:
    """FreeCAD's number for each of gmsh's tags: that of the face with the same area, centre and spread."""
    from scipy.optimize import linear_sum_assignment

    rule, corners = conical_rule(2, 3), mesh.nodes[mesh.triangles]
    along, positions = tangents(corners, rule), rule.values @ corners
    weights = np.linalg.norm(np.cross(along[..., 0], along[..., 1]), axis=2) * rule.weights
    tags, misfits = np.unique(mesh.surfaces), []
    if len(tags) > len(solid.areas):
        raise MeshingFailed("it finds other faces than FreeCAD")
    for tag in tags:
        areas, points = weights[mesh.surfaces == tag].ravel(), positions[mesh.surfaces == tag].reshape(-1, 3)
        area = areas.sum()
        arms = points - (centre := areas @ points / area)
        spread = (arms.T * areas) @ arms / area
        misfits.append(
            np.linalg.norm(solid.centres - centre, axis=1)
            + abs(np.sqrt(solid.areas) - np.sqrt(area))
            + np.linalg.norm(solid.spreads - spread, axis=(1, 2)) / np.sqrt(np.trace(spread))
        )
    return dict(zip(tags.tolist(), (linear_sum_assignment(misfits)[1] + 1).tolist(), strict=True))
