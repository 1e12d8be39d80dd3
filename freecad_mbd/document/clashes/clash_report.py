"""What a clash check finds. Values are SI, and points are in world axes at their time."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ...results.text_report import text_table, warning_lines
from ...spatial import Vec
from ...spatial.vectors import as_vec
from ...units.formatting import format_quantity, format_vector
from ..internal_units import MM

SCHEMA = 1
MOST_ROWS = 40


Extent = tuple[float | None, Vec]  # a volume, and a point in it


class Clash:
    """Two parts overlap from `start` to `end`. At `time` they share `volume`, round `point`.

    `time` is the deepest of a few instants. The volume is slow to measure, so that waits until it or the
    point is first read. It is None where it cannot be measured.
    """

    parts: tuple[str, str]
    start: float
    end: float
    time: float

    def __init__(
        self,
        parts: tuple[str, str],
        start: float,
        end: float,
        time: float,
        extent: Extent | Callable[[], Extent],
    ) -> None:
        self.parts, self.start, self.end, self.time, self._extent = parts, start, end, time, extent

    def extent(self) -> Extent:
        if callable(self._extent):
            self._extent = self._extent()
        return self._extent

    @property
    def volume(self) -> float | None:
        return self.extent()[0]

    @property
    def point(self) -> Vec:
        return self.extent()[1]

    def _asdict(self) -> dict[str, Any]:
        return {key: getattr(self, key) for key in ("parts", "start", "end", "time", "volume", "point")}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Clash) and self._asdict() == other._asdict()

    def __hash__(self) -> int:
        return hash((self.parts, self.start, self.end))

    def __reduce__(self) -> tuple[Any, ...]:
        return Clash, (self.parts, self.start, self.end, self.time, self.extent())

    def __repr__(self) -> str:
        return f"Clash({', '.join(f'{key}={value!r}' for key, value in self._asdict().items())})"


class Clearance(NamedTuple):
    """The least distance of two parts, which is 0 if they touch or overlap, and a point of each."""

    parts: tuple[str, str]
    distance: float
    time: float
    points: tuple[Vec, Vec]


@dataclass
class ClashReport:
    end: float  # of the run
    tolerance: float
    clashes: list[Clash] = field(default_factory=list)
    as_drawn: list[Clash] = field(default_factory=list)  # overlaps that the design starts with
    clearances: list[Clearance] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    resolved: bool = True  # False if the samples are too far apart to rule out a clash between them

    def to_json(self) -> dict[str, Any]:
        lists = {key: [row._asdict() for row in getattr(self, key)] for key in _LISTS}
        return {"schema": SCHEMA} | vars(self) | lists

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> ClashReport:
        """Raises ValueError, TypeError or KeyError for anything that `to_json` did not give."""
        if data["schema"] != SCHEMA:
            raise ValueError("another schema")
        report = cls(float(data["end"]), float(data["tolerance"]), resolved=bool(data["resolved"]))
        report.warnings = [str(text) for text in data["warnings"]]
        for key in ("clashes", "as_drawn"):
            for row in data[key]:
                start, end, time = (float(row[name]) for name in ("start", "end", "time"))
                volume = None if row["volume"] is None else float(row["volume"])
                getattr(report, key).append(
                    Clash(_names(row), start, end, time, (volume, as_vec(row["point"])))
                )
        for row in data["clearances"]:
            first, second = map(as_vec, row["points"])
            gap = Clearance(_names(row), float(row["distance"]), float(row["time"]), (first, second))
            report.clearances.append(gap)
        return report

    def __str__(self) -> str:
        count = len(self.clashes)
        found = f"{count} clash{'es' * (count > 1)}" if count else "No clash"
        where = "" if self.resolved else " seen, but the samples are too far apart to be sure,"
        lines = [
            f"{found}{where} in {self.end:.6g} s, to a tolerance of {format_quantity(self.tolerance, 'm', 3)}"
        ]
        headings = ["Part", "Part", "From, s", "To, s", "Overlap, mm^3", "At, s", "Near, mm"]
        for title, clashes in (("Clashes", self.clashes), ("Overlaps as drawn", self.as_drawn)):
            if clashes:
                lines += ["", title, *text_table(headings, [_row(clash) for clash in clashes[:MOST_ROWS]])]
                lines += [f"  ... and {len(clashes) - MOST_ROWS} more"] * (len(clashes) > MOST_ROWS)
        if self.clearances:
            rows = [
                [*gap.parts, f"{gap.distance / MM:.4f}", f"{gap.time:.6g}", *map(_place, gap.points)]
                for gap in self.clearances
            ]
            headings = ["Part", "Part", "Least, mm", "At, s", "From, mm", "To, mm"]
            lines += ["", "Clearances", *text_table(headings, rows)]
        return "\n".join(lines + warning_lines(self.warnings))


_LISTS = ("clashes", "as_drawn", "clearances")


def _names(row: Mapping[str, Any]) -> tuple[str, str]:
    first, second = map(str, row["parts"])
    return first, second


def _place(point: Vec) -> str:
    return format_vector(np.divide(point, MM), digits=6, decimals=2)


def _row(clash: Clash) -> list[str]:
    volume = "" if clash.volume is None else f"{float(f'{clash.volume / MM**3:.4g}'):g}"
    times = [f"{time:.6g}" for time in (clash.start, clash.end, clash.time)]
    return [*clash.parts, *times[:2], volume, times[2], _place(clash.point)]
