"""Rigid bodies, and probes on them."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from ..spatial import Mat, Transform, Vec
from ..spatial.transforms import displacement, rotation_vector, transform_points
from ..spatial.vec3 import ZERO
from ..spatial.vectors import as_vec, norm
from .parameters import BodyName, Direction, Element, Nested, Number, Point, Record, Tensor, Vector, declare

# Shares of the largest principal moment by which the rounded entries of a real inertia tensor may err.
_NEGATIVE_MOMENT, _TRIANGLE_EXCESS = 1e-7, 1e-6


@dataclass(frozen=True)
class Move(Record):
    """A rigid displacement: a turn about an axis through the world's origin, then a shift."""

    noun = "move"
    axis: Vec = declare(Direction(), "The axis of the turn.", (0.0, 0.0, 1.0))
    angle: float = declare(Number("rad"), "The angle of the turn.", 0.0)
    shift: Vec = declare(Vector("m"), "The shift that follows the turn.", ZERO)

    @classmethod
    def from_transform(cls, transform: Transform) -> Move:
        rotation, shift = rotation_vector(transform), as_vec(transform[:3, 3])
        angle = norm(rotation)
        return cls(axis=as_vec(rotation / angle), angle=angle, shift=shift) if angle else cls(shift=shift)

    @property
    def transform(self) -> Transform:
        return _transform(self.axis, self.angle, self.shift).copy()


@lru_cache(maxsize=256)  # a run asks for a flexible body's frame at each of its seats
def _transform(axis: Vec, angle: float, shift: Vec) -> Transform:
    return displacement(np.multiply(axis, angle), shift=shift)


@dataclass(frozen=True)
class Body(Element):
    """A rigid body in its pose at time zero. With no mass and no inertia it is a massless link."""

    noun = "body"
    mass: float = declare(Number("kg", least=0), "The mass; 0 for a massless link.")
    com: Vec = declare(Point(), "The centre of mass.", ZERO)
    inertia: Mat = declare(Tensor("kg m^2"), "The inertia tensor about the centre of mass.", (ZERO,) * 3)
    velocity: Vec = declare(Vector("m/s"), "The starting velocity of the centre of mass.", ZERO)
    angular_velocity: Vec = declare(Vector("rad/s"), "The starting angular velocity.", ZERO)
    closing_move: Move | None = declare(
        Nested(Move), "The move from the drawn pose to the pose at time zero, which closed its joints.", None
    )

    @staticmethod
    def has_positive_moments(inertia: Mat) -> bool:
        smallest, _, largest = np.linalg.eigvalsh(inertia)
        return bool(smallest >= -_NEGATIVE_MOMENT * largest)

    def check(self) -> None:
        if not self.has_positive_moments(self.inertia):
            smallest = np.linalg.eigvalsh(self.inertia)[0]
            raise self.error(
                f"inertia has a negative principal moment ({smallest:g} kg m^2). "
                "Check the signs and sizes of its entries."
            )

    @cached_property
    def inertia_is_possible(self) -> bool:
        """False if one principal moment exceeds the other two together, as no real body's does."""
        (xx, xy, xz), (_, yy, yz), (_, _, zz) = self.inertia
        # The largest moment must be under this bound, so bound * 1 - inertia must be positive definite.
        bound = (xx + yy + zz) / (2 - _TRIANGLE_EXCESS)
        a, b, c = bound - xx, bound - yy, bound - zz
        if a <= 0:
            return bound == 0
        b, c, bc = b - xy * xy / a, c - xz * xz / a, yz + xy * xz / a
        return b > 0 and c - bc * bc / b >= 0

    @property
    def closing_transform(self) -> Transform:
        """From the drawn pose to the pose at time zero."""
        return self.closing_move.transform if self.closing_move else np.eye(4)

    def moved(self, transform: Transform) -> Body:
        """The body after a further displacement in world axes. Its starting velocities turn with it."""
        rotation = transform[:3, :3]
        return self.replace(
            com=transform_points(transform, self.com),
            inertia=rotation @ self.inertia @ rotation.T,
            velocity=rotation @ self.velocity,
            angular_velocity=rotation @ self.angular_velocity,
            closing_move=Move.from_transform(transform @ self.closing_transform),
        )


@dataclass(frozen=True)
class Probe(Element):
    """A point of a body whose motion is recorded."""

    noun = "probe"
    body: str = declare(BodyName(), "The body that carries the point.")
    point: Vec = declare(Point(), "Where the point starts.")
