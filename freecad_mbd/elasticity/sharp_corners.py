"""The inside corners of a mesh that have no fillet. An elastic stress has no bound there."""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from ..model.volume_mesh import VolumeMesh
from ..spatial import Mask
from .simplices import node_samples, tangents

SHARP = np.radians(25)  # the least turn of the surface; at less, the stress grows too slowly to matter


@lru_cache(maxsize=8)
def at_sharp_corners(mesh: VolumeMesh) -> Mask:
    """For each node of the surface, whether one of its triangles touches such a corner."""
    along = tangents(mesh.nodes[mesh.triangles], node_samples(2))[:, 3:]
    normals = np.cross(along[..., 0], along[..., 1]).reshape(-1, 3)
    normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-300)
    # The node in the middle of an edge belongs to just the two triangles that meet there.
    middles = mesh.triangles[:, 3:].ravel()
    order = np.argsort(middles, kind="stable")
    is_pair = np.diff(middles[order]) == 0
    one, other = order[:-1][is_pair], order[1:][is_pair]
    ends = np.stack([mesh.triangles[:, :3], np.roll(mesh.triangles[:, :3], -1, axis=1)]).reshape(2, -1)[
        :, one
    ]
    edges = mesh.nodes[ends[1]] - mesh.nodes[ends[0]]
    sines = (np.cross(normals[other], normals[one]) * edges).sum(axis=1) / np.linalg.norm(edges, axis=1)
    is_sharp = np.arctan2(sines, (normals[one] * normals[other]).sum(axis=1)) > SHARP
    is_sharp &= mesh.triangle_face[one // 3] != mesh.triangle_face[other // 3]
    touching = np.isin(mesh.triangles, ends[:, is_sharp]).any(axis=1)
    return np.isin(mesh.surface_nodes, mesh.triangles[touching])
