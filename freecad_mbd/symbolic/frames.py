"""Frames and vectors in symbols. A vector keeps each of its parts in the frame in which that is simplest."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np
from scipy.spatial.transform import Rotation

from ..spatial import Array
from .poisson_series import ONE, ZERO, Powers, Series, combined, cosine_and_sine, monomial, total

Triple = Sequence[Series]


class Frame:
    """`base` turned about its axis of index `axis` by a sum of angles. `start` has its axes as columns."""

    def __init__(
        self, start: Array, base: Frame | None = None, axis: int = 0, angle: Powers = (), family: str = ""
    ) -> None:
        self.start, self.base, self.axis, self.angle, self.family = start, base, axis, angle, family
        self.depth: int = base.depth + 1 if base else 0
        self._families: dict[int, str] = {}

    def turned(self, axis: int, symbol: str, sign: int, value: float) -> Frame:
        """This frame turned by `sign` times an angle that starts at `value`."""
        start = self.start @ Rotation.from_rotvec(sign * value * np.eye(3)[axis]).as_matrix()
        base, angle = (self.base, self.angle) if self.base and self.axis == axis else (self, ())
        family = base._families.setdefault(axis, symbol)
        return Frame(start, base, axis, combined(angle, ((symbol, sign),)), family)

    def unit(self, axis: int, sign: float = 1.0) -> Vector:
        return Vector({self: [ONE * sign if k == axis else ZERO for k in range(3)]})

    def lineage(self) -> Iterator[Frame]:
        yield self
        if self.base:
            yield from self.base.lineage()


def _turn(parts: Triple, frame: Frame, angle: Powers) -> Triple:
    i, j = (frame.axis + 1) % 3, (frame.axis + 2) % 3
    cosine, sine = cosine_and_sine(frame.family, angle)
    turned = list(parts)
    turned[i], turned[j] = cosine * parts[i] - sine * parts[j], sine * parts[i] + cosine * parts[j]
    return turned


def express(parts: Triple, source: Frame, target: Frame) -> Triple:
    """Components on the axes of `source`, re-expressed on those of `target`."""
    if source is target:
        return parts
    if source.base is target.base and source.axis == target.axis:
        return _turn(parts, source, combined(source.angle, target.angle, -1))
    if source.base and source.depth >= target.depth:
        return express(_turn(parts, source, source.angle), source.base, target)
    assert target.base is not None
    return _turn(express(parts, source, target.base), target, combined((), target.angle, -1))


def cross(a: Triple, b: Triple) -> Triple:
    return [a[i] * b[j] - a[j] * b[i] for i, j in ((1, 2), (2, 0), (0, 1))]


class Vector:
    """Immutable, and false if it has no parts. Parts in different frames may still cancel."""

    def __init__(self, parts: Mapping[Frame, Triple]) -> None:
        self.parts = {frame: triple for frame, triple in parts.items() if any(triple)}

    def __bool__(self) -> bool:
        return bool(self.parts)

    def __add__(self, other: Vector) -> Vector:
        parts = dict(self.parts)
        for frame, triple in other.parts.items():
            parts[frame] = [a + b for a, b in zip(parts.get(frame, (ZERO,) * 3), triple, strict=True)]
        return Vector(parts)

    def __neg__(self) -> Vector:
        return self * -1.0

    def __sub__(self, other: Vector) -> Vector:
        return self + -other

    def __mul__(self, factor: Series | float) -> Vector:
        return Vector({frame: [x * factor for x in triple] for frame, triple in self.parts.items()})

    def along(self, frame: Frame) -> Triple:
        """The components on the axes of one frame."""
        triples = [express(triple, own, frame) for own, triple in self.parts.items()]
        return [total(triple[k] for triple in triples) for k in range(3)]

    def dot(self, other: Vector) -> Series:
        short, long = sorted((self, other), key=Vector._size)
        return total(
            a * b
            for frame, triple in long.parts.items()
            for a, b in zip(short.along(frame), triple, strict=True)
        )

    def cross(self, other: Vector) -> Vector:
        """The product, in the frames of `other`."""
        return Vector({frame: cross(self.along(frame), triple) for frame, triple in other.parts.items()})

    def across(self, axis: Vector) -> Vector:
        """The part perpendicular to a unit vector."""
        return self - axis * self.dot(axis)

    def at_start(self, values: Mapping[str, float]) -> Array:
        worlds = (frame.start @ [x.value(values) for x in triple] for frame, triple in self.parts.items())
        return sum(worlds, np.zeros(3))

    def _size(self) -> int:
        return sum(len(x) for triple in self.parts.values() for x in triple)


ZERO_VECTOR = Vector({})


class Derivative:
    """The derivative in the ground's frame, with respect to time or to one coordinate."""

    def __init__(self, derivative_of: Callable[[str], Series]) -> None:
        self._derivative_of = derivative_of
        self._angular_velocities: dict[Frame, Vector] = {}

    def of(self, series: Series) -> Series:
        return series.differentiated(self._derivative_of)

    def angular_velocity(self, frame: Frame) -> Vector:
        """The frame's angular velocity, on its own axes."""
        if frame.base is None:
            return ZERO_VECTOR
        if frame not in self._angular_velocities:
            rate = self.of(total(monomial(symbol) * multiple for symbol, multiple in frame.angle))
            carried = Vector({frame: self.angular_velocity(frame.base).along(frame)})
            self._angular_velocities[frame] = carried + frame.unit(frame.axis) * rate
        return self._angular_velocities[frame]

    def of_vector(self, vector: Vector) -> Vector:
        own = Vector({frame: [self.of(x) for x in triple] for frame, triple in vector.parts.items()})
        turning = {
            frame: cross(self.angular_velocity(frame).along(frame), part)
            for frame, part in vector.parts.items()
        }
        return own + Vector(turning)
