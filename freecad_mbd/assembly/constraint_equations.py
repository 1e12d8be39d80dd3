"""The equations of a set of links, as functions of the bodies' displacements from the drawn pose.

Errors and steps have no unit: lengths are divided by the size of a typical part.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..spatial import Array, Indices
from ..spatial.transforms import displacement, identities, inverse, rotate, rotation_vector, transform_points
from ..spatial.vectors import cross, norms
from . import residuals
from .constraints import Link

# What is taken for a part's size where nothing tells it, m.
DEFAULT_SIZE = 0.1


class Jacobian(NamedTuple):
    """A sparse matrix with the same number of entries in each row. Negative columns do not count."""

    values: Array
    columns: Indices
    width: int

    def dense(self) -> Array:
        matrix = np.zeros((len(self.values), self.width + 1))
        np.put_along_axis(matrix, np.maximum(self.columns, -1), self.values, axis=1)
        return matrix[:, :-1]


class Network:
    """Links, and their bodies numbered afresh. Body 0 is held still: the ground, or else the first."""

    def __init__(self, links: Sequence[Link], with_ground: bool = False, size: float | None = None) -> None:
        self.links = list(links)
        ends = np.array([link.ends for link in links], dtype=np.intp).reshape(-1, 2)
        self.bodies = np.union1d(ends, np.zeros(int(with_ground), dtype=np.intp))
        self.ends = np.searchsorted(self.bodies, ends)
        self.frames = np.array([link.frames for link in links]).reshape(-1, 2, 4, 4)
        self.targets = np.array([link.targets for link in links]).reshape(-1, 9)
        self.held = np.array([residuals.MASKS[link.relation] for link in links], dtype=bool).reshape(-1, 9)
        self.owners = np.nonzero(self.held)[0]  # the link of each equation

        count, origins = len(self.bodies), self.frames[..., :3, 3]
        self.centres = np.zeros((count, 3))
        np.add.at(self.centres, self.ends, origins)
        self.centres /= np.maximum(np.bincount(self.ends.ravel(), minlength=count), 1)[:, None]
        spans, reach = np.zeros(count), np.array([link.reach for link in links]).reshape(-1, 2)
        reach = np.maximum(reach, abs(self.targets * residuals.IS_LENGTH).max(axis=1, keepdims=True))
        np.maximum.at(spans, self.ends, np.maximum(2 * norms(origins - self.centres[self.ends]), reach))
        self.size = size or _typical(spans[1:]) or _typical(spans) or DEFAULT_SIZE
        # A turn counts as the distance that it moves the body's joints.
        self.arms = np.maximum(spans, self.size) / 2
        self.units = np.where(residuals.IS_LENGTH, self.size, 1.0)

        spread = np.ptp(origins.reshape(-1, 3), axis=0).max() if links else 0.0
        self.extent = max(1.0, float(spread) / self.size)
        self.round_off = 1e-14 * (1 + float(abs(origins).max(initial=0)) / self.size)
        # An error below `exact` is none. One below `rounding` comes from dimensions that were rounded
        # to a thousandth of a millimetre or of a degree.
        self.exact = max(1e-10, 10 * self.round_off)
        self.rounding = max(2e-5, min(1e-6 / self.size, 1e-3))

    @property
    def width(self) -> int:
        return 6 * (len(self.bodies) - 1)

    def drawn(self) -> Array:
        return identities(len(self.bodies))

    def placed(self, poses: Array) -> list[Link]:
        """The links as they stand in a pose."""
        return [link.moved(moves) for link, moves in zip(self.links, poses[self.ends], strict=True)]

    def errors(self, poses: Array, frames: Array | None = None) -> Array:
        placed = poses[self.ends] @ (self.frames if frames is None else frames)
        return (residuals.errors(inverse(placed[:, 0]) @ placed[:, 1], self.targets) / self.units)[self.held]

    def worst(self, poses: Array) -> float:
        return float(abs(self.errors(poses)).max(initial=0))

    def link_errors(self, poses: Array) -> Array:
        """The size of each link's error."""
        return np.sqrt(np.bincount(self.owners, self.errors(poses) ** 2, minlength=len(self.links)))

    def wrenches(self, placed: Array) -> tuple[Array, Array, Array]:
        """Each equation as a force and a moment on its second body, and the point that they act at."""
        gradients = residuals.gradients(inverse(placed[:, 0]) @ placed[:, 1]) / self.units[:, None]
        rows, first = gradients[self.held], placed[self.owners, 0]
        return rotate(first, rows[:, :3]), rotate(first, rows[:, 3:]), placed[self.owners, 1, :3, 3]

    def jacobian(self, poses: Array, frames: Array | None = None) -> Jacobian:
        """The slope of the errors against the steps that `advanced` takes."""
        force, moment, point = self.wrenches(poses[self.ends] @ (self.frames if frames is None else frames))
        ends = self.ends[self.owners]
        levers = point[:, None] - transform_points(poses, self.centres)[ends]
        values = np.empty((len(ends), 2, 6))
        values[..., :3] = force[:, None] * self.size
        values[..., 3:] = moment[:, None] + cross(levers, force[:, None])
        values[..., 3:] *= (self.size / self.arms)[ends, None]
        values[:, 0] *= -1
        columns = 6 * (ends[..., None] - 1) + np.arange(6)
        return Jacobian(values.reshape(-1, 12), columns.reshape(-1, 12), self.width)

    def advanced(self, poses: Array, step: Array) -> Array:
        """The poses after a shift and a turn about its centre for each moving body."""
        twists = step.reshape(-1, 6) * self.size
        centres = transform_points(poses[1:], self.centres[1:])
        moves = displacement(twists[:, 3:] / self.arms[1:, None], centres, twists[:, :3])
        return np.concatenate([poses[:1], moves @ poses[1:]])

    def travel(self, poses: Array) -> Array:
        """The step that leads from the drawn pose to these."""
        shifts = transform_points(poses, self.centres) - self.centres
        return np.hstack([shifts, rotation_vector(poses) * self.arms[:, None]])[1:].ravel() / self.size

    def singular_values(self, poses: Array) -> Array:
        """One for each of the bodies' freedoms, rising. Dense, so only for small networks."""
        values = np.linalg.svd(self.jacobian(poses).dense(), compute_uv=False)
        return np.concatenate([np.zeros(self.width - len(values)), values[::-1]])


def _typical(spans: Array) -> float:
    real = spans[spans > max(1e-7, 1e-3 * spans.max(initial=0))]
    return float(real.mean()) if len(real) else 0.0
