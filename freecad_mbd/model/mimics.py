"""A joint that follows another in proportion, as the fingers of a gripper do."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar, Self

from ..errors import InputError
from ..spatial import Vec
from .joints import Joint, Prismatic, Revolute
from .mates import OffsetJoint
from .motions import Motion, slide, slides_across, slides_in_space, tilts, turn
from .parameters import GROUND, BodyName, Choice, Direction, Number, declare

_KINDS = Choice(("turn", "slide"))


@dataclass(frozen=True)
class Mimic(OffsetJoint):
    """The second body travels on `housing2` by `multiplier` times what the first does on `housing`.

    As in a gearbox, the bodies get nothing but the two efforts, and each housing takes its body's reaction.
    """

    type = "mimic"
    on_other: ClassVar[tuple[str, ...]] = ("point2", "axis2")
    axis2: Vec = declare(Direction(), "The axis of the second body's travel.")
    multiplier: float = declare(
        Number(nonzero=True), "The second body's travel per unit of the first's, in rad or m.", 1.0
    )
    housing: str = declare(BodyName(), "The body on which the first one travels.", GROUND)
    housing2: str = declare(BodyName(), "The body on which the second one travels.", GROUND)
    travel: str = declare(_KINDS, "How the first body travels.", "turn")
    travel2: str = declare(_KINDS, "How the second body travels.", "turn")

    @classmethod
    def between(cls, name: str, leader: Joint, follower: Joint, multiplier: float = 1.0) -> Self:
        """The one that makes a revolute or prismatic joint follow another, from where the two start."""
        if not (isinstance(leader, Revolute | Prismatic) and isinstance(follower, Revolute | Prismatic)):
            raise InputError(f"{cls.title_of(name)}: give it two revolute or prismatic joints.")
        return cls(
            name,
            bodies=(leader.bodies[1], follower.bodies[1]),
            point=leader.point,
            axis=leader.axis,
            point2=follower.point,
            axis2=follower.axis,
            multiplier=multiplier,
            housing=leader.bodies[0],
            housing2=follower.bodies[0],
            travel=leader.motions()[0].kind,
            travel2=follower.motions()[0].kind,
        )

    @property
    def ratio(self) -> float:
        return self.multiplier

    @property
    def dof(self) -> int:
        return 5  # of its six coordinates, the first body's travel fixes one

    def motions(self) -> tuple[Motion, ...]:
        """From `housing2` to the second body, whose travel is the freedom `mesh`."""
        return _chain(self.travel2, self.axis2, self.point2, 1.0)

    def input_motions(self) -> tuple[Motion, ...]:
        """From `housing` to the first body."""
        return _chain(self.travel, self.axis, self.point, 1 / self.multiplier)

    def check_geometry(self) -> None:
        for body, housing in zip(self.bodies, (self.housing, self.housing2), strict=True):
            if body == housing:
                raise self.error(f"'{body}' cannot travel on itself. Give it another body as its housing.")
        if self.switch:
            raise self.error("it cannot be switched. Remove its switch.")


def _chain(kind: str, axis: Vec, point: Vec, ratio: float) -> tuple[Motion, ...]:
    """Five freedoms take up whatever the body's own joint allows. The geared one must be last."""
    if kind == "turn":
        return *slides_in_space(), *tilts(axis, point), turn("mesh", axis, point, ratio)
    return *slides_across(axis), *tilts(axis, point), turn("turn", axis, point), slide("mesh", axis, ratio)
