"""The equations of a set of mates, as functions of the bodies' displacements from the drawn pose.

Errors and steps have no unit: lengths are divided by the size of a typical part.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..spatial import Array, Indices, Transform
from ..spatial.transforms import displacement, identities, inverse, rotate, rotation_vector, transform_points
from ..spatial.vectors import cross, norms
from . import residuals
from .constraints import Mate

# What is taken for a part's size where nothing tells it, m.
DEFAULT_SIZE = 0.1
# A body whose mates span less than this, in m or as a share of the widest span, tells no size.
LEAST_SPAN, LEAST_SPAN_SHARE = 1e-7, 1e-3
ROUND_OFF = 1e-14  # of coordinates of order 1, after a few products of transforms
EXACT = 1e-10  # a smaller error is none
# Drawings are rounded to a thousandth of a millimetre (m) or of a degree (rad), but by no more than a share
# of a part that is tiny.
ROUNDED_LENGTH, ROUNDED_ANGLE, MOST_ROUNDED_SHARE = 1e-6, 2e-5, 1e-3


class Jacobian(NamedTuple):
    """A sparse matrix with the same number of entries in each row. Negative columns do not count."""

    values: Array
    columns: Indices
    width: int

    def dense(self) -> Array:
        matrix = np.zeros((len(self.values), self.width + 1))
        np.put_along_axis(matrix, np.maximum(self.columns, -1), self.values, axis=1)
        return matrix[:, :-1]


class MateSystem:
    """Mates, and their bodies numbered afresh. Body 0 is held still: the ground, or else the first.

    `poses` are the bodies' displacements, (bodies, 4, 4). A step has six entries for each moving body: the
    translation of its centre, then its rotation about that centre. An error below `exact_tolerance` is none,
    and one below `drawing_tolerance` comes from rounded dimensions.
    """

    def __init__(self, mates: Sequence[Mate], with_ground: bool = False, size: float | None = None) -> None:
        self.mates = list(mates)
        ends = np.array([mate.ends for mate in mates], dtype=np.intp).reshape(-1, 2)
        self.bodies = np.union1d(ends, np.zeros(int(with_ground), dtype=np.intp))
        self.ends = np.searchsorted(self.bodies, ends)
        self.frames = np.array([mate.frames for mate in mates]).reshape(-1, 2, 4, 4)
        self.targets = np.array([mate.targets for mate in mates]).reshape(-1, 9)
        self.constrained = np.array([residuals.MASKS[mate.relation] for mate in mates], dtype=bool).reshape(
            -1, 9
        )
        self.mate_of_row = np.nonzero(self.constrained)[0]  # the mate of each equation

        count, origins = len(self.bodies), self.frames[..., :3, 3]
        self.centres = np.zeros((count, 3))
        np.add.at(self.centres, self.ends, origins)
        self.centres /= np.maximum(np.bincount(self.ends.ravel(), minlength=count), 1)[:, None]
        spans, least_spans = np.zeros(count), np.array([mate.body_sizes for mate in mates]).reshape(-1, 2)
        least_spans = np.maximum(
            least_spans, abs(self.targets * residuals.IS_LENGTH).max(axis=1, keepdims=True)
        )
        np.maximum.at(spans, self.ends, np.maximum(2 * norms(origins - self.centres[self.ends]), least_spans))
        self.size = size or _typical_span(spans[1:]) or _typical_span(spans) or DEFAULT_SIZE
        # A turn counts as the distance that it moves the body's joints.
        self.radii = np.maximum(spans, self.size) / 2
        self.scales = np.where(residuals.IS_LENGTH, self.size, 1.0)

        spread = np.ptp(origins.reshape(-1, 3), axis=0).max() if mates else 0.0
        self.extent = max(1.0, float(spread) / self.size)
        self.round_off = ROUND_OFF * (1 + float(abs(origins).max(initial=0)) / self.size)
        self.exact_tolerance = max(EXACT, 10 * self.round_off)
        self.drawing_tolerance = max(ROUNDED_ANGLE, min(ROUNDED_LENGTH / self.size, MOST_ROUNDED_SHARE))

    @property
    def width(self) -> int:
        """The number of unknowns."""
        return 6 * (len(self.bodies) - 1)

    def drawn_poses(self) -> Transform:
        return identities(len(self.bodies))

    def placed(self, poses: Transform) -> list[Mate]:
        """The mates as they stand in a pose."""
        return [mate.moved(moves) for mate, moves in zip(self.mates, poses[self.ends], strict=True)]

    def errors(self, poses: Transform, frames: Array | None = None) -> Array:
        """One residual for each equation. `frames` takes the place of the mates' own."""
        placed = poses[self.ends] @ (self.frames if frames is None else frames)
        return (residuals.errors(inverse(placed[:, 0]) @ placed[:, 1], self.targets) / self.scales)[
            self.constrained
        ]

    def max_error(self, poses: Transform) -> float:
        return float(abs(self.errors(poses)).max(initial=0))

    def mate_errors(self, poses: Transform) -> Array:
        """The norm of each mate's error."""
        return np.sqrt(np.bincount(self.mate_of_row, self.errors(poses) ** 2, minlength=len(self.mates)))

    def wrenches(self, placed: Array) -> tuple[Array, Array, Array]:
        """Each equation's gradient as a force and a moment on its second body, and their point.

        `placed` has the two frames of each mate in world axes.
        """
        gradients = residuals.gradients(inverse(placed[:, 0]) @ placed[:, 1]) / self.scales[:, None]
        rows, first = gradients[self.constrained], placed[self.mate_of_row, 0]
        return rotate(first, rows[:, :3]), rotate(first, rows[:, 3:]), placed[self.mate_of_row, 1, :3, 3]

    def jacobian(self, poses: Transform, frames: Array | None = None) -> Jacobian:
        """The derivative of the errors by the entries of a step."""
        force, moment, point = self.wrenches(poses[self.ends] @ (self.frames if frames is None else frames))
        ends = self.ends[self.mate_of_row]
        levers = point[:, None] - transform_points(poses, self.centres)[ends]
        values = np.empty((len(ends), 2, 6))
        values[..., :3] = force[:, None] * self.size
        values[..., 3:] = moment[:, None] + cross(levers, force[:, None])
        values[..., 3:] *= (self.size / self.radii)[ends, None]
        values[:, 0] *= -1
        columns = 6 * (ends[..., None] - 1) + np.arange(6)
        return Jacobian(values.reshape(-1, 12), columns.reshape(-1, 12), self.width)

    def stepped(self, poses: Transform, step: Array) -> Transform:
        """The poses after a step."""
        steps = step.reshape(-1, 6) * self.size
        centres = transform_points(poses[1:], self.centres[1:])
        moves = displacement(steps[:, 3:] / self.radii[1:, None], centres, steps[:, :3])
        return np.concatenate([poses[:1], moves @ poses[1:]])

    def travel(self, poses: Transform) -> Array:
        """The step that leads from the drawn pose to these."""
        shifts = transform_points(poses, self.centres) - self.centres
        return np.hstack([shifts, rotation_vector(poses) * self.radii[:, None]])[1:].ravel() / self.size

    def singular_values(self, poses: Transform) -> Array:
        """One for each of the bodies' freedoms, rising. Dense, so only for small systems."""
        values = np.linalg.svd(self.jacobian(poses).dense(), compute_uv=False)
        return np.concatenate([np.zeros(self.width - len(values)), values[::-1]])


def worst_first(errors: Array) -> list[int]:
    """The indices by falling error. Round-off breaks no tie."""
    return list(np.argsort(-errors.round(9), kind="stable").tolist())


def _typical_span(spans: Array) -> float:
    real = spans[spans > max(LEAST_SPAN, LEAST_SPAN_SHARE * spans.max(initial=0))]
    return float(real.mean()) if len(real) else 0.0
