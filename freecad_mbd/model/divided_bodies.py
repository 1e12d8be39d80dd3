"""What the engine puts in the place of a flexible body: its mean axes, and a body for each interface."""

from __future__ import annotations

from dataclasses import dataclass

from ..spatial import Vec
from .bodies import Body
from .flexible import Count
from .joints import Joint
from .motions import Motion, slide, turn
from .parameters import Direction, Several, declare

INTERFACE_FREEDOMS = ("x", "y", "z", "turn x", "turn y", "turn z")


@dataclass(frozen=True)
class InterfaceBody(Body):
    """The rigid motion that best fits a seat. It has no mass and no channels."""


@dataclass(frozen=True)
class ElasticJoint(Joint):
    """From a flexible body's mean axes to one of its interfaces. Its freedoms are elastic coordinates."""

    axes: tuple[Vec, ...] = declare(
        Several(Direction()), "Those of the mesh; none if there is no interface.", ()
    )
    inner: int = declare(Count(), "Further freedoms, for the coordinates that move no interface.", 0)

    def motions(self) -> tuple[Motion, ...]:
        shifts = map(slide, INTERFACE_FREEDOMS, self.axes)
        return *shifts, *map(turn, INTERFACE_FREEDOMS[3:], self.axes, (self.point,) * 3)

    @property
    def inner_freedoms(self) -> list[str]:
        return [f"shape {number}" for number in range(1, self.inner + 1)]
