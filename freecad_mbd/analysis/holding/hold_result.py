"""What `hold` returns, and its report."""

from __future__ import annotations

import math
from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any

from ...errors import quoted
from ...results.event_log import direction_words
from ...results.summary import Table
from ...results.text_report import table_lines, warning_lines
from ...units.formatting import SI, DisplayUnits, format_quantity, format_vector

Interval = tuple[float, float]
ALL = (-math.inf, math.inf)


class SlipKind(StrEnum):
    SLIPS = "slips"
    LIFTS_OFF = "lifts off"
    GOES_SLACK = "goes slack"
    TIPS = "tips"
    LEAVES_STOP = "leaves its stop"
    MOVES = "moves"  # where it has no friction

    __repr__ = str.__repr__


@dataclass(frozen=True)
class Slip:
    """A joint, contact or free body that gives way."""

    name: str
    what: SlipKind
    direction: int = 0  # the sign of the joint's rate, where it has one way to go
    # Of a contact's body over its surface: a unit vector in world axes.
    heading: tuple[float, ...] | None = None

    def __str__(self) -> str:
        way = (
            f" along {format_vector(self.heading, decimals=3)}"
            if self.heading
            else direction_words(self.direction)
        )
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
class HoldingEffort:
    """The efforts with which a drive keeps the pose. An end is infinite if that way is jammed or blocked."""

    name: str
    least: float
    most: float
    unit: str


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
        return format_quantity(value, self.unit, 6, decimals=5)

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


@dataclass(frozen=True)
class Holding:
    """Whether friction holds a pose. `str()` gives the report."""

    holds: bool
    margin: float | None
    least_coefficient: float | None
    slips: list[Slip]
    grips: list[Grip]
    drives: list[str]  # those that bear a load while it holds
    efforts: list[HoldingEffort]  # of the drives, where friction leaves them a range
    range: HoldingRange | None
    no_range: str  # why there is none
    warnings: list[str]
    surprises: list[str]  # what was probably not meant, each with its remedy
    self_locking: list[str]  # the loaded worms that their wheels cannot turn from rest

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
        if self.holds and self.self_locking:
            locks = "lock" if len(self.self_locking) > 1 else "locks"
            return f"It holds, with a margin of {margin}: {quoted(self.self_locking)} self-{locks}."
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
        if any(slip.what == SlipKind.MOVES for slip in self.slips):
            notes.append("No friction acts against that motion.")
        return [*notes, *filter(None, [str(self.range or self.no_range)])]

    def tables(self, units: DisplayUnits = SI) -> list[Table]:
        """The title, headings and rows of each. A star marks a value that statics leaves open."""
        rows = []
        for grip in self.grips:
            (unit, factor), star = units.of(grip.unit), "" if grip.determined else "*"
            rows.append([grip.name, f"{factor * grip.used:.4g}{star}", f"{factor * grip.limit:.4g}", unit])
        used = "Needed" if self.margin and not self.holds else "Used"
        tables = [("Friction", ["Where", used, "Limit", "Unit"], rows)] if rows else []
        rows = []
        for effort in self.efforts:
            unit, factor = units.of(effort.unit)
            ends = (
                f"{factor * end:.4g}" if math.isfinite(end) else "any" for end in (effort.least, effort.most)
            )
            rows.append([effort.name, *ends, unit])
        return tables + [("Efforts that hold", ["Drive", "From", "To", "Unit"], rows)] * bool(rows)

    def to_json(self) -> dict[str, Any]:
        data = asdict(self)
        if self.range:
            data["range"]["current"] = self.range.current
        return {key: _plain(value) for key, value in data.items()}

    def __str__(self) -> str:
        lines = [self.verdict, *self.notes(), *table_lines(self.tables())]
        if not all(grip.determined for grip in self.grips):
            lines.append("  * One of many ways to share the load.")
        return "\n".join(lines + warning_lines(self.warnings))


def _plain(value: object) -> object:
    """JSON has no infinity, so an end that does not exist is null."""
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return None if isinstance(value, float) and math.isinf(value) else value
