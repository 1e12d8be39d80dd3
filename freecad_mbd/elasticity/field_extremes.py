"""The greatest size of a field that is a mixture of shapes, for many mixtures."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from ..model.surfaces import Indices
from ..spatial import Array

BATCH_ENTRIES = 2_000_000
UNUSED = 1e-9  # as a share of the greatest amount: a direction with less is round-off
LEADERS = 64  # nodes that are looked at first, to rule others out
LIKELY_INSTANTS = 8  # the same for the instant of the peak
# Rows whose squares add up to that of von Mises's stress, for the stresses xx, yy, zz, xy, xz and yz.
VON_MISES = np.vstack(
    [[1, -0.5, -0.5, 0, 0, 0], np.sqrt(0.75) * np.array([0, 1, -1, 0, 0, 0]), np.sqrt(3) * np.eye(6)[3:]]
)


def by_part(shapes: Array) -> NDArray[np.float32]:
    """From (nodes, parts, shapes) to (parts, shapes, nodes)."""
    return np.ascontiguousarray(shapes.transpose(1, 2, 0), np.float32)


def _exact(shapes: NDArray[np.float32], mixtures: NDArray[np.float32]) -> tuple[Array, Indices]:
    sizes, nodes = np.empty(len(mixtures)), np.empty(len(mixtures), int)
    count = max(BATCH_ENTRIES // shapes[:, 0].size, 1)
    for batch in (slice(i, i + count) for i in range(0, len(mixtures), count)):
        values = mixtures[batch] @ shapes
        squares = np.einsum("ptn,ptn->tn", values, values)
        nodes[batch], sizes[batch] = squares.argmax(axis=1), np.sqrt(squares.max(axis=1))
    return sizes, nodes


def _greatest(values: NDArray[np.float32], count: int) -> Indices:
    """The places of so many, in no order."""
    return values.argpartition(max(len(values) - count, 0))[-count:]


class Extremes:
    """For shapes that are `by_part`, and a row of their amounts for each instant.

    A run uses few directions of all that the shapes span. Along those, the triangle inequality bounds the
    field tightly, and most nodes need never be looked at.
    """

    def __init__(self, shapes: NDArray[np.float32], mixtures: Array) -> None:
        directions = np.linalg.eigh(mixtures.T @ mixtures)[1]
        amounts = mixtures @ directions
        sizes = np.maximum(abs(amounts).max(axis=0), 1e-300)
        self._unit = float(sizes.max())  # so that single precision holds their squares
        used = sizes >= UNUSED * self._unit
        self._amounts = (amounts / sizes)[:, used].astype(np.float32)
        self._shapes = (directions * sizes / self._unit).T[used].astype(np.float32) @ shapes
        self._norms = np.sqrt(np.einsum("psn,psn->sn", self._shapes, self._shapes))
        self._reach = self._norms.sum(axis=0)  # of each node, at any instant

    def each(self, instants: int | None = None) -> Array:
        """The greatest size at each instant, or at so many of the first."""
        amounts, leaders = self._amounts[:instants], _greatest(self._reach, LEADERS)
        sizes = _exact(self._shapes.take(np.append(leaders, self._norms.argmax(axis=1)), axis=2), amounts)[0]
        count = max(BATCH_ENTRIES // (20 * self._norms.shape[1]), 8)
        for batch in (slice(i, i + count) for i in range(0, len(sizes), count)):
            bounds = abs(amounts[batch]) @ self._norms
            rivals = np.flatnonzero((bounds > sizes[batch, None].astype(np.float32)).any(axis=0))
            if len(rivals):
                theirs = _exact(self._shapes.take(rivals, axis=2), amounts[batch])[0]
                sizes[batch] = np.maximum(sizes[batch], theirs)
        return self._unit * sizes

    def peak(self) -> tuple[float, int, int]:
        """The greatest size of all, its instant and its node."""
        likely = _greatest(abs(self._amounts) @ self._norms.max(axis=1), LIKELY_INSTANTS)
        least = (1 - 1e-5) * _exact(self._shapes, self._amounts[likely])[0].max()
        nodes = np.flatnonzero(self._reach >= least)
        instants = np.flatnonzero(abs(self._amounts) @ self._norms[:, nodes].max(axis=1) >= least)
        sizes, places = _exact(self._shapes.take(nodes, axis=2), self._amounts[instants])
        best = int(sizes.argmax())
        return self._unit * float(sizes[best]), int(instants[best]), int(nodes[places[best]])
