"""Turns the numbers of a model's geometry into symbols: a length for each offset, an angle for each slant."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..spatial import Array
from ..spatial.vec3 import cross, norm
from .frames import ZERO_VECTOR, Frame, Vector
from .poisson_series import ZERO, Series
from .symbol_table import NEGLIGIBLE, PARAMETER, SymbolTable

PARALLEL = 1e-7  # the sine below which two directions are one
KnownOffsets = list[list[tuple[float, Series]]]  # on each axis, the offsets that have a symbol already


def is_parallel(a: ArrayLike, b: ArrayLike) -> bool:
    return norm(cross(a, b)) < PARALLEL  # type: ignore[arg-type]


def is_perpendicular(a: ArrayLike, b: ArrayLike) -> bool:
    return bool(abs(np.dot(a, b)) < PARALLEL)


class Axis(NamedTuple):
    """A direction that is an axis of a frame, or its opposite."""

    frame: Frame
    number: int  # 0, 1 or 2 for x, y or z
    sign: int

    @property
    def vector(self) -> Vector:
        return self.frame.unit(self.number, self.sign)

    @property
    def start(self) -> Array:
        return self.sign * self.frame.start[:, self.number]

    @property
    def others(self) -> tuple[Axis, Axis]:
        """The two that follow it in a right-handed set."""
        return Axis(self.frame, (self.number + 1) % 3, 1), Axis(self.frame, (self.number + 2) % 3, self.sign)


def axes_of(frame: Frame) -> list[Axis]:
    return [Axis(frame, k, 1) for k in range(3)]


def nearest_axis(frame: Frame, direction: ArrayLike) -> Axis:
    cosines = np.asarray(direction) @ frame.start
    k = int(np.argmax(np.abs(cosines)))
    return Axis(frame, k, 1 if cosines[k] > 0 else -1)


@dataclass
class TranslationGroup:
    """Bodies that only translate on each other. They share an origin, and equal offsets share a symbol."""

    origin: Vector
    start: Array | None  # of the origin; the ground's is the first point that is asked for
    frames: dict[Frame, KnownOffsets] = field(default_factory=dict)  # at fixed angles to each other

    def known_offsets(self, frame: Frame) -> KnownOffsets:
        return self.frames.setdefault(frame, [[(0.0, ZERO)] for _ in range(3)])


@dataclass(frozen=True)
class Pose:
    """A body's pose in symbols: its frame, and its translation from its group's origin."""

    body: str
    translation_group: TranslationGroup
    frame: Frame
    heading: Array  # at the start; an angle of what it carries is zero along this
    shift: Vector = ZERO_VECTOR
    shift_start: Array = field(default_factory=lambda: np.zeros(3))

    @property
    def origin(self) -> Vector:
        return self.translation_group.origin + self.shift

    def offset_to(self, point: ArrayLike) -> Array:
        if self.translation_group.start is None:
            self.translation_group.start = np.asarray(point) - self.shift_start
        return np.asarray(point) - self.shift_start - self.translation_group.start

    def translated(self, axis: Axis, travel: Series, start: float) -> Pose:
        shift, shift_start = self.shift + axis.vector * travel, self.shift_start + start * axis.start
        return replace(self, frame=axis.frame, shift=shift, shift_start=shift_start)


class Geometry:
    """Writes points and directions in symbols.

    `normal` is that of the plane of motion, if any; `up` is a unit vector against gravity, or zero.
    """

    def __init__(self, table: SymbolTable, normal: Array | None, up: Array) -> None:
        self.table, self.normal, self.up = table, normal, up

    def is_normal(self, direction: ArrayLike) -> bool:
        return self.normal is not None and is_parallel(direction, self.normal)

    def axis(self, pose: Pose, direction: ArrayLike, element: str) -> Axis:
        """A unit direction that a body carries. If it slants, its angles become symbols."""
        pose.translation_group.known_offsets(pose.frame)
        for frame in (pose.frame, *pose.translation_group.frames):
            if is_parallel((found := nearest_axis(frame, direction)).start, direction):
                return found
        frame = pose.frame
        for _ in range(2):
            if not is_parallel(nearest_axis(frame, direction).start, direction):
                frame = self._turn_towards(frame, np.asarray(direction), element)
        pose.translation_group.known_offsets(frame)
        return nearest_axis(frame, direction)

    def _turn_towards(self, frame: Frame, direction: Array, element: str) -> Frame:
        cosines = direction @ frame.start
        about = int(np.argmin(np.abs(cosines)))
        if not is_perpendicular(direction, frame.start[:, about]) and self.normal is not None:
            about = nearest_axis(frame, self.normal).number
        i, j = (about + 1) % 3, (about + 2) % 3
        # The acute angle from the horizontal axis, or from the first.
        near = min((i, j), key=lambda k: (not is_perpendicular(frame.start[:, k], self.up), k))
        angle = math.atan(cosines[j] / cosines[i]) if near == i else -math.atan(cosines[i] / cosines[j])
        meaning = f"slant of '{element}' from the {'xyz'[near]} axis that carries it, about {'xyz'[about]}"
        key = self.table.add(PARAMETER, "alpha", element, meaning, "rad", abs(angle))
        return frame.turned(about, key, 1 if angle > 0 else -1, abs(angle))

    def point(
        self, pose: Pose, point: ArrayLike, what: str, free: Sequence[Axis] = (), letter: str = "l"
    ) -> Vector:
        """A point that a body carries. It may lie anywhere along the `free` directions."""
        offset = pose.offset_to(point)
        for axis in free:
            offset = offset - (offset @ axis.start) * axis.start
        pose.translation_group.known_offsets(pose.frame)

        def known(frame: Frame) -> list[Series | None]:
            return [
                next((series for at, series in row if abs(at - x) < NEGLIGIBLE * self.table.size), None)
                for x, row in zip(offset @ frame.start, pose.translation_group.frames[frame], strict=True)
            ]

        frames = [*(axis.frame for axis in free), pose.frame, *pose.translation_group.frames]
        frame = min(frames, key=lambda frame: known(frame).count(None))
        parts = []
        for k, part in enumerate(known(frame)):
            if part is None:
                x = float(offset @ frame.start[:, k])
                name = "h" if self.is_normal(frame.start[:, k]) else letter
                meaning = f"offset of {what} on '{pose.body}', along {'-' * (x < 0)}{'xyz'[k]}"
                part = self.table.parameter(name, pose.body, meaning, "m", x)
                pose.translation_group.frames[frame][k].append((x, part))
            parts.append(part)
        return pose.origin + Vector({frame: parts})

    def length(self, vector: Vector, element: str, meaning: str, unit: str = "m") -> tuple[Series, Vector]:
        """The length and the direction. The length is a root only if the vector lies along no axis."""
        for frame in dict.fromkeys(frame for own in vector.parts for frame in own.lineage()):
            match [(k, part) for k, part in enumerate(vector.along(frame)) if part]:
                case [(k, part)]:
                    sign = -1 if self.table.value(part) < 0 else 1
                    return part * sign, frame.unit(k, sign)
        root = self.table.add_square_root("rho", element, meaning, unit, vector.dot(vector))
        return root, vector * root.inverse()

    def angle_between(self, first: Frame, second: Frame, axis: Vector) -> Series | None:
        """The second frame's angle about an axis, up to a constant, if that is a sum of coordinates."""
        keys = {key for frame in (*first.lineage(), *second.lineage()) for key, _ in frame.angle}
        angle = ZERO
        for key in sorted(filter(self.table.varies, keys)):
            change = self.table.derivative_by(key)
            multiple = (change.angular_velocity(second) - change.angular_velocity(first)).dot(axis).number
            if multiple is None:
                return None
            angle += Series({(((key, 1),), ()): multiple})
        return angle
