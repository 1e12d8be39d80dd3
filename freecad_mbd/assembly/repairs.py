"""What is wrong with a drawing, and what may be done about it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace

from ..errors import listed
from ..model.parameters import Choice, Record, Text, declare
from ..units.formatting import format_quantity
from .constraints import Mate
from .residuals import FREED

ACTIONS = ("free", "as_drawn", "leave_out")
DIRECTIONS = ("slide", "turn", "tilt")
SIDES = ("first", "second")


@dataclass(frozen=True)
class Repair(Record):
    """A change to how one constraint is read. The document itself is never changed."""

    noun = "repair"
    constraint: str = declare(Text(), "The internal name of the constraint.", positional=True)
    action: str = declare(
        Choice(ACTIONS), "Free a direction, take the joint as drawn, or leave it out.", positional=True
    )
    direction: str | None = declare(
        Choice(DIRECTIONS), "What is freed: the slide along its axis, the turn about it, or its tilt.", None
    )
    side: str = declare(Choice(SIDES), "The part whose point and axis a joint as drawn keeps.", "first")

    def check(self) -> None:
        if (self.action == "free") != (self.direction is not None):
            raise self.error(f"give '{self.constraint}' a direction if, and only if, the action is 'free'.")

    def describe(self, label: str) -> str:
        """The repair as an order, for a constraint with that label."""
        if self.action == "leave_out":
            return f"leave '{label}' out"
        if self.action == "as_drawn":
            return f"take '{label}' as drawn"
        motion = {"slide": "slide along its axis", "turn": "turn about its axis", "tilt": "tilt"}
        return f"let '{label}' {motion[str(self.direction)]}"


class Repairs:
    """Repairs by the alias of their constraint."""

    def __init__(self, repairs: Iterable[Repair] = ()) -> None:
        self.all = list(dict.fromkeys(repairs))
        self._freed = {(r.constraint, r.direction) for r in self.all if r.action == "free"}
        self.sides = {r.constraint: r.side for r in self.all if r.action == "as_drawn"}

    def plus(self, more: Iterable[Repair]) -> Repairs:
        return Repairs([*self.all, *more])

    def is_as_drawn(self, mate: Mate) -> bool:
        """Whether the mate is taken as drawn, and so takes no part in closing."""
        return mate.drawn.alias in self.sides

    def freed(self, mate: Mate) -> Mate:
        for direction in ("turn", "tilt", "slide") if self._freed else ():
            if (mate.drawn.alias, direction) in self._freed:
                mate = replace(mate, relation=FREED[direction].get(mate.relation, mate.relation))
        return mate

    def changes(self, repair: Repair, mate: Mate) -> bool:
        """Whether one of these repairs still has an effect on its mate, whose type may have been edited."""
        if repair.action != "free":
            return repair.action == "as_drawn"
        others = Repairs(other for other in self.all if other != repair)
        return self.freed(mate).relation != others.freed(mate).relation


@dataclass(frozen=True)
class Misfit:
    """A loop of constraints that no pose satisfies."""

    constraints: tuple[str, ...]  # their labels
    gap_mm: float
    gap_deg: float
    repairs: tuple[Repair, ...]  # what is offered: one repair, unless one is not enough
    text: str  # all of this in a sentence or two

    @property
    def repair(self) -> Repair:
        return self.repairs[0]


def gap_text(distance: float, angle: float) -> str:
    """A distance (m) and an angle (rad) as text. One that is zero is left out."""
    parts = [format_quantity(distance, "m")] if distance or not angle else []
    return listed([*parts, format_quantity(angle, "rad")] if angle else parts)
