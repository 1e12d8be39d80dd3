"""What `hold` returns, and its report."""

from __future__ import annotations

import math
from dataclasses import asdict, dataclass
from typing import Any

from ...errors import quoted
from ...results.text_report import text_table

Interval = tuple[float, float]


@dataclass(frozen=True)
class Slip:
    """A joint, contact or free body that gives way."""

    name: str
    what: str  # "slips", "lifts off", "tips", "leaves its stop", or "moves" where it has no friction
    direction: int = 0  # the sign of the joint's rate, where it has one way to go
    heading: tuple[float, ...] | None = (
        None  # of a contact's body over its surface: a unit vector, world axes
    )

    def __str__(self) -> str:
        way = {0: "", 1: " forwards", -1: " backwards"}[self.direction]
        if self.heading:
            way = f" along ({', '.join(f'{round(x, 3) + 0.0:g}' for x in self.heading)})"
        return f"'{self.name}' {self.what}{way}"


@dataclass(frozen=True)
class Grip:
    """The size of the friction in a joint or contact, and the most that it can give under its load."""

    name: str
    used: float
    limit: float
    unit: str
    determined: bool  # False if others could take over a part of it


@dataclass(frozen=True)
class HoldingRange:
    """The positions of a joint, in `unit`, at which the mechanism stays put."""

    joint: str
    unit: str  # rad or m
    drawn: float
    searched: Interval
    intervals: list[Interval]
    repeats: bool  # with every turn

    @property
    def current(self) -> Interval | None:
        """The interval that contains the drawn pose."""
        return next((ends for ends in self.intervals if ends[0] <= self.drawn <= ends[1]), None)

    def _position(self, value: float) -> str:
        scaled, unit = (math.degrees(value), "deg") if self.unit == "rad" else (1000 * value, "mm")
        return f"{round(scaled, 5) + 0.0:.6g} {unit}"

    def _span(self, low: float, high: float) -> str:
        if math.isinf(low):
            return "everywhere" if math.isinf(high) else f"up to {self._position(high)}"
        if math.isinf(high):
            return f"from {self._position(low)} on"
        start, end = self._position(low), self._position(high)
        return f"at {start}" if start == end else f"from {start} to {end}"

    def __str__(self) -> str:
        lines = [f"  {self._span(*ends)}{' (as drawn)' * (ends == self.current)}" for ends in self.intervals]
        title = f"Along '{self.joint}', drawn at {self._position(self.drawn)}, it stays put"
        if self.repeats:
            scope = ["This repeats with every turn."] if lines and math.isfinite(self.intervals[0][0]) else []
        else:
            scope = [f"It was tried {self._span(*self.searched)}."] if self.searched != ALL else []
        return "\n".join([title if lines else f"{title} nowhere.", *lines, *scope])


ALL = (-math.inf, math.inf)


@dataclass(frozen=True)
class Holding:
    """Whether friction holds a pose. docs/hold.md explains each field; `str()` gives the report."""

    holds: bool
    margin: float | None
    least_coefficient: float | None
    slips: list[Slip]
    grips: list[Grip]
    drives: list[str]  # those that bear a load while it holds
    range: HoldingRange | None
    no_range: str  # why there is none
    warnings: list[str]
    surprises: list[str]  # what was probably not meant, each with its remedy

    @property
    def verdict(self) -> str:
        """The answer in one line."""
        many = len(self.drives) > 1
        drives = f"drive{'s' * many} of {quoted(self.drives)}"
        if self.margin is None and self.drives:
            return f"The {drives} {'hold' if many else 'holds'} it."
        if self.margin is None:
            return "It holds even without friction."
        if self.margin == 0:
            return "It does not hold: the margin is 0."
        # A margin that is rounded must not seem to contradict the answer.
        margin = f"{self.margin:.5g}" if abs(self.margin - 1) > 1e-4 else f"{self.margin:.9g}"
        if self.drives:
            return f"With the {drives} held, friction holds the rest with a margin of {margin}."
        return f"It holds, with a margin of {margin}." if self.holds else f"It slips: the margin is {margin}."

    def notes(self) -> list[str]:
        """The paragraphs between the verdict and the tables."""
        notes = list(self.surprises)
        if self.drives:
            notes.append("Remove a drive to ask whether friction alone would hold its joint.")
        if self.least_coefficient:
            notes.append(f"The least coefficient that holds it is {self.least_coefficient:.5g}.")
        if self.slips:
            if self.margin:
                opening = "With less friction" if self.holds else "First"
            else:
                opening = "Even with far more friction" if self.grips else "When let go"
            notes.append(f"{opening}, {'; '.join(map(str, self.slips))}.")
        if any(slip.what == "moves" for slip in self.slips):
            notes.append("No friction acts against that motion.")
        return [*notes, *filter(None, [str(self.range or self.no_range)])]

    def tables(self) -> list[tuple[str, list[str], list[list[str]]]]:
        """The title, headings and rows of each. A star marks a value that statics leaves open."""
        rows = [
            [g.name, f"{g.used:.4g}{'' if g.determined else '*'}", f"{g.limit:.4g}", g.unit]
            for g in self.grips
        ]
        used = "Needed" if self.margin and not self.holds else "Used"
        return [("Friction", ["Where", used, "Limit", "Unit"], rows)] if rows else []

    def to_json(self) -> dict[str, Any]:
        data = asdict(self)
        if self.range:
            data["range"]["current"] = self.range.current
        return dict(_plain(data))

    def __str__(self) -> str:
        lines = [self.verdict, *self.notes()]
        for title, headings, rows in self.tables():
            lines += ["", title, *text_table(headings, rows)]
        if not all(grip.determined for grip in self.grips):
            lines.append("  * One of many ways to share the load.")
        if self.warnings:
            lines += ["", *(f"Warning: {warning}" for warning in self.warnings)]
        return "\n".join(lines)


def _plain(value: Any) -> Any:
    """JSON has no infinity, so an end that does not exist is null."""
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return None if isinstance(value, float) and math.isinf(value) else value
