"""What an arm must do: lead its tools, while its other drives follow their own laws.

Each demand is a row. The rates that meet the rows with the least motion of the motors are Whitney's
resolved motion rates (1969), here within the motions that the loops allow.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...model.laws import Expression
from ...model.laws.expression import evaluate_all
from ...model.path_drives import AXES
from ...model.path_motors import Freedom
from ...spatial import Array
from .arm import Arm, Poses

# A motion that does less than this to the rows does nothing: axes are drawn parallel only so exactly.
NO_EFFECT = 1e-6


class Targets(NamedTuple):
    """A row for each time, and a column for each law."""

    values: Array
    rates: Array


def pseudo_inverse(matrices: Array) -> Array:
    left, sizes, right = np.linalg.svd(matrices, full_matrices=False)
    inverted = np.divide(1.0, sizes, out=np.zeros_like(sizes), where=sizes > NO_EFFECT)
    return transposed(right) * inverted[..., None, :] @ transposed(left)


def transposed(matrices: Array) -> Array:
    return np.swapaxes(matrices, -1, -2)


def applied(matrices: Array, vectors: Array) -> Array:
    return (matrices @ vectors[..., None])[..., 0]


class Resolution:
    """The rows at some poses. Each array has one entry for each pose."""

    def __init__(self, task: Task, poses: Poses, jacobian: Array, miss: Array, wanted: Array) -> None:
        self._task, self.poses, self.miss, self.wanted = task, poses, miss, wanted
        self.effects = jacobian @ poses.motions  # of each motion on each row
        at_motors, inverse = poses.motions[:, task.motors], pseudo_inverse(self.effects)
        spare = np.eye(inverse.shape[1]) - inverse @ self.effects
        # From a wanted travel of the motors to the nearest that leaves the rows alone.
        self.spare = poses.motions @ pseudo_inverse(at_motors @ spare)
        self.gain = poses.motions @ inverse - self.spare @ (at_motors @ inverse)  # from the rows to all rates
        self.rates = applied(self.gain, wanted)

    @cached_property
    def held(self) -> Array:
        """The rates of the motors and the other drives, for each motion."""
        return self.poses.motions[:, [*self._task.motors, *self._task.driven]]

    @cached_property
    def held_inverse(self) -> Array:
        return pseudo_inverse(self.held)

    @property
    def slack(self) -> Array:
        """What the rows can do while the motors and the other drives stand still."""
        return self.effects - self.effects @ self.held_inverse @ self.held


class Task:
    def __init__(self, arm: Arm, motors: Sequence[Freedom], drives: Mapping[Freedom, Expression]) -> None:
        self.arm, self.motors, self.driven = arm, [*map(arm.index, motors)], [*map(arm.index, drives)]
        self.laws: list[Expression] = []
        sizes: list[float] = []
        for path in arm.paths:
            self.laws += [*path.travels.values(), *path.turns.values()]
            sizes += [arm.length] * len(path.axes) + [1.0] * len(path.turns)
        self.laws += drives.values()
        self._rates, self._sizes = (
            [law.derivative() for law in self.laws],
            np.r_[sizes, arm.scale[self.driven]],
        )
        self._starts = np.array([law(0.0) for law in self.laws])

    def targets(self, times: Array) -> Targets:
        values = np.transpose(evaluate_all([*self.laws, *self._rates], {"time": times}))
        count = len(self.laws)
        return Targets((values[:, :count] - self._starts) / self._sizes, values[:, count:] / self._sizes)

    def resolve(self, poses: Poses, targets: Targets) -> Resolution:
        rows, column = [], 0
        for path, tool in zip(self.arm.paths, poses.tools, strict=True):
            axes = [AXES.index(axis) for axis in path.axes]
            travel, speed = (own[:, column : column + len(axes)] for own in targets)
            rows.append((tool.linear[:, axes], travel - tool.travel[:, axes], speed))
            column += len(axes)
            if not path.leads_orientation:
                continue
            rotation, spin = _turned(*(own[:, column : column + 3] for own in targets))
            column += 3
            if path.tool_axis is None:
                error = rotation @ transposed(tool.rotation)
                miss = (error - transposed(error))[:, [2, 0, 1], [1, 2, 0]] / 2
                rows.append((tool.angular, miss, spin))
            else:
                axis = tool.rotation @ path.tool_axis
                across = np.eye(3) - axis[:, :, None] * axis[:, None, :]
                rows.append(
                    (across @ tool.angular, np.cross(axis, rotation @ path.tool_axis), applied(across, spin))
                )
        own = np.tile(np.eye(len(self.arm.scale))[self.driven], (len(targets.values), 1, 1))
        rows.append(
            (own, targets.values[:, column:] - poses.coordinates[:, self.driven], targets.rates[:, column:])
        )
        return Resolution(self, poses, *(np.concatenate(part, axis=1) for part in zip(*rows, strict=True)))

    def as_drawn(self) -> Resolution | None:
        poses = self.arm.poses([self.arm.drawn], np.zeros((1, len(self.arm.scale))))
        return poses and self.resolve(poses, self.targets(np.zeros(1)))


def _turned(angles: Array, rates: Array) -> tuple[Array, Array]:
    """The rotation Rz Ry Rx, and its angular velocity."""
    rotation, spin = np.tile(np.eye(3), (len(angles), 1, 1)), np.zeros((len(angles), 3))
    for axis in (2, 1, 0):
        spin += rotation[:, :, axis] * rates[:, [axis]]
        cos, sin, i, j = np.cos(angles[:, [axis]]), np.sin(angles[:, [axis]]), (axis + 1) % 3, (axis + 2) % 3
        first, second = rotation[:, :, i].copy(), rotation[:, :, j].copy()
        rotation[:, :, i], rotation[:, :, j] = cos * first + sin * second, cos * second - sin * first
    return rotation, spin
