"""Rigid bodies, and probes on them."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .parameters import (
    ZERO,
    BodyName,
    Direction,
    Element,
    Mat,
    Nested,
    Number,
    Point,
    Record,
    Tensor,
    Vec,
    Vector,
    declare,
)


@dataclass(frozen=True)
class Move(Record):
    """A rigid displacement: a turn about an axis through the world's origin, then a shift."""

    noun = "move"
    axis: Vec = declare(Direction(), "The axis of the turn.", (0.0, 0.0, 1.0))
    angle: float = declare(Number("rad"), "The angle of the turn.", 0.0)
    shift: Vec = declare(Vector("m"), "The shift that follows the turn.", ZERO)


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

    def check(self) -> None:
        smallest, _, largest = np.linalg.eigvalsh(self.inertia)
        if smallest < -1e-7 * largest:
            raise self.error(
                f"inertia has a negative principal moment ({smallest:g} kg m^2). "
                "Check the signs and sizes of its entries."
            )

    @property
    def inertia_is_possible(self) -> bool:
        """False if one principal moment exceeds the other two together, as no real body's does."""
        smallest, middle, largest = np.linalg.eigvalsh(self.inertia)
        return bool(largest * (1 - 1e-6) <= smallest + middle)


@dataclass(frozen=True)
class Probe(Element):
    """A point of a body whose motion is recorded."""

    noun = "probe"
    body: str = declare(BodyName(), "The body that carries the point.")
    point: Vec = declare(Point(), "Where the point starts.")
