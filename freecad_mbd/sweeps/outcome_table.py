"""The runs of an experiment as a table."""

from __future__ import annotations

import csv
import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..errors import suggest
from ..files import PathLike, replacing
from ..results.channel_names import UnknownChannel
from ..results.result import as_text_cell
from ..spatial import Array
from ..units.formatting import DisplayUnits, format_number
from .plans import Plan

Units = Mapping[str, str] | None  # as in {"m": "mm"}
Table = tuple[list[str], list[list[str]]]
MEASURES, HEAT_MAP, HISTOGRAM, CURVES, PROGRESS, PATH = (
    "measures", "heat map", "histogram", "curves", "progress", "path",
)  # fmt: skip


class Run(NamedTuple):
    """A row, in SI. `failure` says why some or all of the measures are nan."""

    values: tuple[float, ...]
    measures: tuple[float, ...]
    failure: str
    curves: dict[str, list[float]]
    warnings: tuple[str, ...]

    @property
    def is_solved(self) -> bool:
        return not self.failure or bool(self.curves) or not all(map(math.isnan, self.measures))

    def to_json(self) -> dict[str, Any]:
        curves = {name: _to_json(values) for name, values in self.curves.items()}
        optional = {"failure": self.failure, "curves": curves, "warnings": list(self.warnings)}
        data = {"values": _to_json(self.values), "measures": _to_json(self.measures)}
        return data | {key: value for key, value in optional.items() if value}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Run:
        return cls(
            tuple(map(float, data["values"])),
            tuple(map(float, data["measures"])),
            str(data.get("failure", "")),
            {name: list(map(float, values)) for name, values in data.get("curves", {}).items()},
            texts_from_json(data.get("warnings", [])),
        )


def _to_json(numbers: Iterable[float]) -> list[float | str]:
    """JSON has no numbers for nan and infinity."""
    return [number if math.isfinite(number) else repr(number) for number in numbers]


def texts_from_json(items: object) -> tuple[str, ...]:
    if not isinstance(items, list) or not all(isinstance(item, str) for item in items):
        raise TypeError("a list of texts is needed")
    return tuple(items)


def cell_text(value: float) -> str:
    return "-" if math.isnan(value) else format_number(value, 6)


@dataclass(eq=False, repr=False)
class OutcomeTable:
    """A row for each run, and a column for each varied path and each measure."""

    name: str
    plan: Plan
    parameters: tuple[str, ...]
    measures: tuple[str, ...]
    units: dict[str, str]  # of parameters, measures, and curves as `name(t)`; empty if not known
    runs: list[Run]
    notes: list[str]

    def __getitem__(self, name: str) -> Array:
        """The column of a varied path or of a measure."""
        names = [*self.parameters, *self.measures]
        if name not in names:
            raise UnknownChannel(f"There is no column '{name}'. {suggest(name, names)}")
        index = names.index(name)
        return np.array([(*run.values, *run.measures)[index] for run in self.runs], dtype=float)

    @property
    def failures(self) -> list[Run]:
        return [run for run in self.runs if run.failure]

    @property
    def warnings(self) -> list[str]:
        counts = Counter(warning for run in self.runs for warning in run.warnings)
        solved = sum(run.is_solved for run in self.runs)
        shares = {
            text: f" (in {n} of {len(self.runs)} runs)" * (n < solved) for text, n in counts.most_common()
        }
        return [*self.notes, *(text + share for text, share in shares.items())]

    def heading(self, name: str, units: Units = None) -> tuple[str, float]:
        """A column's name with the unit to show, and the factor that converts to that."""
        unit, factor = DisplayUnits(units).of(self.units[name])
        return f"{name} [{unit}]" if unit else name, factor

    def _numbers(self, units: Units) -> tuple[list[str], list[list[float]]]:
        columns = [self.heading(name, units) for name in (*self.parameters, *self.measures)]
        factors = np.array([factor for _, factor in columns])
        return [heading for heading, _ in columns], [
            (factors * (*run.values, *run.measures) + 0.0).tolist() for run in self.runs
        ]

    def table(self, units: Units = None) -> Table:
        """The headings, and a row of text for each run. A column of reasons is added if any run failed."""
        headings, rows = self._numbers(units)
        more = int(bool(self.failures))
        texts = [
            [*map(cell_text, row), *[run.failure] * more] for row, run in zip(rows, self.runs, strict=True)
        ]
        return [*headings, *["failure"] * more], texts

    def to_csv(self, path: PathLike, *, units: Units = None) -> None:
        """The same at full precision."""
        (headings, rows), more = self._numbers(units), int(bool(self.failures))
        with replacing(path) as draft, open(draft, "w", newline="", encoding="utf-8") as file:
            writer = csv.writer(file, lineterminator="\n")
            writer.writerow([*map(as_text_cell, headings), *["failure"] * more])
            for row, run in zip(rows, self.runs, strict=True):
                writer.writerow([*row, *[as_text_cell(run.failure)] * more])

    def plots(self) -> list[str]:
        """The kinds of plot that suit, the best first."""
        raise NotImplementedError

    def improvements(self) -> list[int]:
        """Of a search, the runs that were better than all before them."""
        return []
