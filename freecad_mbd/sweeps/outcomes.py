"""What a sweep, an optimisation or a synthesis has found."""

from __future__ import annotations

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ..errors import InputError, counted
from ..files import PathLike, replacing
from ..model import Model
from ..results.text_report import text_table
from .outcome_table import (
    CURVES,
    HEAT_MAP,
    HISTOGRAM,
    MEASURES,
    PATH,
    PROGRESS,
    OutcomeTable,
    Run,
    Table,
    Units,
    cell_text,
)
from .plans import OptimisationPlan, SweepPlan, SynthesisPlan

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MARK, VERSION = "freecad_mbd study outcome", 1  # of the file format
MOST_ROWS, MOST_WARNINGS = 40, 8  # that are printed


class Spread(NamedTuple):
    """Of the runs in which a measure has a value. `deviation` is the standard one of a sample."""

    runs: int
    min: float
    mean: float
    max: float
    deviation: float


@dataclass(eq=False, repr=False)
class Outcome(OutcomeTable):
    """The table with its plots, its file and its report."""

    def plot(
        self,
        kind: str | None = None,
        path: PathLike | None = None,
        *,
        of: str | None = None,
        units: Units = None,
    ) -> Figure:
        """A figure, which is saved if a path is given. `of` is one measure or curve, in place of all."""
        from ..results.plots import save_figure
        from .outcome_plots import figure_of

        figure = figure_of(self, kind, of, units)
        if path is not None:
            save_figure(figure, path)
        return figure

    def to_json(self) -> dict[str, Any]:
        return {
            "format": MARK,
            "version": VERSION,
            "name": self.name,
            "plan": self.plan.to_json(),
            "parameters": list(self.parameters),
            "measures": list(self.measures),
            "units": self.units,
            "notes": self.notes,
            "runs": [run.to_json() for run in self.runs],
        }

    def save(self, path: PathLike) -> None:
        text = json.dumps(self.to_json(), allow_nan=False)
        with replacing(path) as draft:
            draft.write_text(text, encoding="utf-8")

    def _report(self, state: str, blocks: Sequence[Sequence[str]]) -> str:
        title = self.plan.noun.capitalize() + (f" of '{self.name}'" if self.name else "")
        warnings = [f"Warning: {warning}" for warning in self.warnings]
        if len(warnings) > MOST_WARNINGS:
            warnings[MOST_WARNINGS:] = [f"... and {len(warnings) - MOST_WARNINGS} more warnings"]
        return "\n\n".join("\n".join(block) for block in ([f"{title}: {state}"], *blocks, warnings) if block)


def plots_of(plan: SweepPlan, points: Sequence[Sequence[float]]) -> list[str]:
    """The kinds of plot that suit a sweep over these sets of values, the best first."""
    kinds = [HISTOGRAM, MEASURES] if plan.sampled else [MEASURES, HISTOGRAM]
    if not plan.sampled and sum(len(set(column)) > 1 for column in zip(*points, strict=True)) == 2:
        kinds.insert(0, HEAT_MAP)
    kinds = kinds if plan.measures else []
    return [*kinds[:1], *[CURVES] * bool(plan.curves), *kinds[1:]]


@dataclass(eq=False, repr=False)
class SweepResult(Outcome):
    """The runs in the order of the plan: the last path changes fastest."""

    plan: SweepPlan
    planned: int
    resumed: int = 0  # how many runs came from the journal

    @property
    def complete(self) -> bool:
        return len(self.runs) == self.planned

    def statistics(self, measure: str) -> Spread:
        values = self[measure][~np.isnan(self[measure])]
        if not len(values):
            return Spread(0, *[math.nan] * 4)
        with np.errstate(all="ignore"):
            deviation = float(values.std(ddof=1)) if len(values) > 1 else math.nan
            return Spread(
                len(values), float(values.min()), float(values.mean()), float(values.max()), deviation
            )

    def plots(self) -> list[str]:
        return plots_of(self.plan, [run.values for run in self.runs])

    def to_json(self) -> dict[str, Any]:
        return super().to_json() | {"planned": self.planned}

    def __str__(self) -> str:
        failed = sum(not run.is_solved for run in self.runs)
        state = f"{len(self.runs)} of " * (not self.complete) + counted(self.planned, "run")
        state += f", of which {failed} FAILED" if failed else ", all solved"
        if len(self.runs) <= MOST_ROWS and not self.plan.sampled:
            return self._report(state, [text_table(*self.table())])
        rows = [[self.heading(name)[0], *map(cell_text, self.statistics(name))] for name in self.measures]
        spread = text_table(["Measure", "Runs", "Least", "Mean", "Greatest", "Deviation"], rows) * bool(rows)
        reasons = [
            "  "
            + ", ".join(
                f"{path} = {cell_text(x)}" for path, x in zip(self.parameters, run.values, strict=True)
            )
            + f": {run.failure}"
            for run in self.failures[:5]
        ]
        title = [f"Runs without a value ({len(self.failures)}), from the first"] * bool(reasons)
        return self._report(state, [spread, title + reasons])

    def __repr__(self) -> str:
        return f"<SweepResult: {len(self.runs)} of {self.planned} runs, {len(self.failures)} with a failure>"


@dataclass(eq=False, repr=False)
class Optimum(Outcome):
    """All the runs of a search, from the present design on. The first measure is the one to improve."""

    plan: OptimisationPlan | SynthesisPlan
    steps: list[int]  # the runs that were better than all before them
    message: str  # why there is no design that meets the constraints
    converged: bool
    model: Model | None = None  # with the best values; it is not saved

    @property
    def success(self) -> bool:
        return not self.message

    @property
    def best(self) -> Run:
        if not self.steps:
            raise InputError(f"The {self.plan.noun} has no best design, since none of its runs was solved.")
        return self.runs[self.steps[-1]]

    @property
    def values(self) -> dict[str, float]:
        """The best value of each path."""
        return dict(zip(self.parameters, self.best.values, strict=True))

    @property
    def start(self) -> dict[str, float]:
        return dict(zip(self.parameters, self.runs[0].values, strict=True)) if self.runs else {}

    @property
    def value(self) -> float:
        return self.best.measures[0]

    @property
    def measured(self) -> dict[str, float]:
        """Each measure at the best values; of a synthesis, also the lengths of the links."""
        return dict(zip(self.measures, self.best.measures, strict=True))

    @property
    def warnings(self) -> list[str]:
        return [*self.notes, *(self.best.warnings if self.steps else ())]

    def comparison(self, units: Units = None) -> Table:
        """Each path and measure at the start and at the best values."""
        headings, rows = self._numbers(units)
        ends = (rows[0], rows[self.steps[-1]]) if self.steps else ([], [])
        lines = {
            name: [name, cell_text(a), cell_text(b)] for name, a, b in zip(headings, *ends, strict=False)
        }
        return ["", "Start", "Best"], list(lines.values())

    def plots(self) -> list[str]:
        return [PATH] * bool(self.steps and "x" in self.best.curves) + [PROGRESS, MEASURES]

    def improvements(self) -> list[int]:
        return self.steps

    def to_json(self) -> dict[str, Any]:
        return super().to_json() | {"steps": self.steps, "message": self.message, "converged": self.converged}

    def __str__(self) -> str:
        state = "FAILED" if self.message else "converged" if self.converged else "stopped"
        failed = f", of which {len(self.failures)} failed" * bool(self.failures)
        table = text_table(*self.comparison()) if self.steps else []
        return self._report(f"{state} after {len(self.runs)} runs{failed}", [table])

    def __repr__(self) -> str:
        found = f"{self.measures[0]} = {self.value:.6g}" if self.steps else "nothing solved"
        return f"<Optimum: {found}, {len(self.runs)} runs>"
