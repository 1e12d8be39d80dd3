"""The matrices of a volume mesh, for a unit modulus and a unit mass. Unknowns are x, y, z of each node."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ..errors import InputError
from ..model.surfaces import Indices
from ..model.volume_mesh import COLUMNS, ROWS, VolumeMesh
from ..spatial import Array
from .simplices import conical_rule, stiffness_rule, tangents

BATCH_ENTRIES = 4_000_000  # of the largest array for a batch of elements


def _assembled(blocks: Array, unknowns: Indices, count: int) -> sparse.csr_matrix:
    rows, columns = np.broadcast_arrays(unknowns[:, :, None], unknowns[:, None, :])
    return sparse.csr_matrix((blocks.ravel(), (rows.ravel(), columns.ravel())), shape=(count, count))


class Elements:
    def __init__(self, mesh: VolumeMesh, poisson: float) -> None:
        self.mesh, self._corners = mesh, mesh.nodes[mesh.tetrahedra]
        self._shear, self._lame = 0.5 / (1 + poisson), poisson / ((1 + poisson) * (1 - 2 * poisson))
        rule = stiffness_rule()
        self._volumes = np.linalg.det(tangents(self._corners, rule)) * rule.weights
        if not self._volumes.min() > 0:
            raise InputError("Its mesh has an element that is inside out. Use smaller elements.")
        # Of the shape functions, as (elements, points, nodes, 3).
        self._gradients = rule.slopes @ np.linalg.inv(tangents(self._corners, rule))

    def _batches(self, entries_each: int) -> Iterator[slice]:
        size = max(BATCH_ENTRIES // entries_each, 1)
        return (slice(i, i + size) for i in range(0, len(self._corners), size))

    def node_masses(self) -> sparse.csr_matrix:
        """The consistent mass matrix of one direction."""
        rule = conical_rule(3, 3)
        volumes = np.linalg.det(tangents(self._corners, rule)) * rule.weights
        blocks = volumes @ np.einsum("pa,pb->pab", rule.values, rule.values).reshape(len(rule.weights), -1)
        masses = _assembled(blocks / volumes.sum(), self.mesh.tetrahedra, len(self.mesh.nodes))
        if (pieces := connected_components(masses)[0]) > 1:
            raise InputError(f"It is {pieces} separate solids. Fuse them, or make each a part of its own.")
        return masses

    def stiffness(self) -> sparse.csr_matrix:
        total = sparse.csr_matrix((self.mesh.nodes.size,) * 2)
        for batch in self._batches(900):
            gradients = self._gradients[batch].reshape(-1, 4, 30)
            pairs = (gradients.transpose(0, 2, 1) * self._volumes[batch, None]) @ gradients
            pairs = pairs.reshape(-1, 10, 3, 10, 3)
            blocks = self._lame * pairs + self._shear * pairs.swapaxes(2, 4)
            trace = self._shear * np.trace(pairs, axis1=2, axis2=4)
            for axis in range(3):
                blocks[:, :, axis, :, axis] += trace
            unknowns = np.add(3 * self.mesh.tetrahedra[batch, :, None], np.arange(3, dtype=np.int32))
            total += _assembled(blocks, unknowns.reshape(-1, 30), self.mesh.nodes.size)
        return total

    def _slopes(self, shapes: Array, batch: slice) -> Array:
        """The displacement gradients of shapes (nodes, 3, n), as (elements, points, d/dx, 3, n)."""
        own = shapes[self.mesh.tetrahedra[batch]]
        slopes = self._gradients[batch].swapaxes(2, 3) @ own.reshape(len(own), 1, 10, -1)
        return slopes.reshape(*slopes.shape[:3], 3, -1)

    def _stresses(self, slopes: Array) -> Array:
        """As (elements, points, 6, n)."""
        stresses = self._shear * (slopes[:, :, ROWS, COLUMNS] + slopes[:, :, COLUMNS, ROWS])
        stresses[:, :, :3] += self._lame * np.trace(slopes, axis1=2, axis2=3)[:, :, None]
        return stresses

    def geometric_stiffness(self, shapes: Array, stressing: Array) -> Iterator[tuple[float, Array]]:
        """The share that is done, and a batch's part of G[k, l, j]: between two shapes, under a stress."""
        n = shapes.shape[2]
        for batch in self._batches(24 * n * n):
            slopes = self._slopes(shapes, batch).reshape(-1, 3, 3, n)
            stresses = self._stresses(self._slopes(stressing, batch))
            stresses *= self._volumes[batch, :, None, None]
            stresses[:, :, 3:] *= 2  # each shear stands for two entries, and the sum is made symmetric
            products = slopes[:, ROWS].swapaxes(2, 3) @ slopes[:, COLUMNS]
            part = (products.reshape(-1, n * n).T @ stresses.reshape(-1, n)).reshape(n, n, n)
            yield batch.start / len(self._corners), (part + part.swapaxes(0, 1)) / 2
