"""The stress at the nodes of a surface, for a unit modulus, from its stretching and the pressure on it.

That is closer than the stress of the elements beneath, whose strain across the surface is the least exact.
"""

from __future__ import annotations

import numpy as np
from scipy import sparse

from ..model.volume_mesh import COLUMNS, ROWS, VolumeMesh
from ..spatial import Array, Mask
from .simplices import conical_rule, node_samples, tangents
from .surface_patches import RULE_ORDER


class SurfaceStress:
    """Its results are (surface nodes, 6, cases): the means over the triangles that meet at each node."""

    def __init__(self, mesh: VolumeMesh, poisson: float) -> None:
        self._mesh, self._poisson, samples = mesh, poisson, node_samples(2)
        along = tangents(mesh.nodes[mesh.triangles], samples)
        duals = np.linalg.pinv(along)
        self._gradients, self._in_plane = samples.slopes @ duals, along @ duals
        # A curved triangle may be almost flat at a corner, and then says little about the stress there.
        areas = np.linalg.norm(np.cross(along[..., 0], along[..., 1]), axis=2)
        weights = np.clip(areas / areas.mean(axis=1, keepdims=True), 1e-3, 1.0) ** 2
        self._places = np.searchsorted(mesh.surface_nodes, mesh.triangles)
        self._weights = weights / np.bincount(self._places.ravel(), weights.ravel())[self._places]

    def of_shapes(self, shapes: Array) -> Array:
        """For shifts (unknowns, cases), where nothing presses."""
        poisson, count = self._poisson, len(self._mesh.surface_nodes)
        g, P = self._gradients, self._in_plane
        # By triangle, node, part of the stress, and then the node and the axis of the shift.
        strains = sum(
            g[..., one].swapaxes(2, 3)[..., None] * P[:, :, other, None]
            for one, other in ((ROWS, COLUMNS), (COLUMNS, ROWS))
        )
        swelling = P[:, :, ROWS, COLUMNS][..., None, None] * g[:, :, None]
        entries = (strains / 2 + poisson / (1 - poisson) * swelling) / (1 + poisson)
        entries *= self._weights[..., None, None, None]
        rows = (6 * self._places[..., None] + np.arange(6))[..., None, None]
        columns = (3 * self._mesh.triangles[..., None] + np.arange(3))[:, None, None]
        at = tuple(np.broadcast_to(own.astype(np.int32), entries.shape).ravel() for own in (rows, columns))
        operator = sparse.csr_matrix((entries.ravel(), at), shape=(6 * count, len(shapes)))
        return (operator @ shapes).reshape(count, 6, -1)

    def of_pressures(self, triangles: Mask, pressures: Array) -> Array:
        """What pressures (those triangles, points, cases) add to that."""
        rule = conical_rule(2, RULE_ORDER)
        roots = np.sqrt(rule.weights)
        at_nodes = np.linalg.pinv(rule.values * roots[:, None]) * roots @ pressures
        P = self._in_plane[triangles]
        tensors = (P - np.eye(3) - self._poisson / (1 - self._poisson) * P)[:, :, ROWS, COLUMNS]
        tensors *= self._weights[triangles, :, None]
        stresses = np.zeros((len(self._mesh.surface_nodes), 6, pressures.shape[2]))
        np.add.at(stresses, self._places[triangles], tensors[..., None] * at_nodes[:, :, None])
        return stresses
