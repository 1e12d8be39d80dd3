"""What a sweep, an optimisation or a synthesis has found."""

from __future__ import annotations

import csv
import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError, suggest
from ..files import PathLike, replacing
from ..model import Model
from ..results.channel_names import UnknownChannel
from ..results.result import as_text_cell
from ..results.text_report import text_table
from ..units.formatting import DisplayUnits
from .plans import OptimisationPlan, Plan, SweepPlan, SynthesisPlan

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Array = NDArray[np.float64]
Units = Mapping[str, str] | None  # as in {"m": "mm"}
Table = tuple[list[str], list[list[str]]]
MOST_ROWS, MOST_WARNINGS = 40, 8  # that are printed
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


class Spread(NamedTuple):
    """Of the runs in which a measure has a value. `deviation` is the standard one of a sample."""

    runs: int
    min: float
    mean: float
    max: float
    deviation: float


def _number(value: float) -> str:
    return "-" if math.isnan(value) else f"{value + 0.0:.6g}"


@dataclass(eq=False, repr=False)
class Outcome:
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
            [*map(_number, row), *[run.failure] * more] for row, run in zip(rows, self.runs, strict=True)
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
        from .outcome_file import outcome_to_json

        return outcome_to_json(self)

    def save(self, path: PathLike) -> None:
        from .outcome_file import save_outcome

        save_outcome(self, path)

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

    def __str__(self) -> str:
        failed = sum(not run.is_solved for run in self.runs)
        state = (
            f"{len(self.runs)}"
            + f" of {self.planned}" * (not self.complete)
            + " run"
            + "s" * (self.planned > 1)
        )
        state += f", of which {failed} FAILED" if failed else ", all solved"
        if len(self.runs) <= MOST_ROWS and not self.plan.sampled:
            return self._report(state, [text_table(*self.table())])
        rows = [[self.heading(name)[0], *map(_number, self.statistics(name))] for name in self.measures]
        spread = text_table(["Measure", "Runs", "Least", "Mean", "Greatest", "Deviation"], rows) * bool(rows)
        reasons = [
            "  "
            + ", ".join(f"{path} = {_number(x)}" for path, x in zip(self.parameters, run.values, strict=True))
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
    model: Model | None = field(default=None)  # with the best values; it is not saved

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
        lines = {name: [name, _number(a), _number(b)] for name, a, b in zip(headings, *ends, strict=False)}
        return ["", "Start", "Best"], list(lines.values())

    def plots(self) -> list[str]:
        return [PATH] * bool(self.steps and "x" in self.best.curves) + [PROGRESS, MEASURES]

    def __str__(self) -> str:
        state = "FAILED" if self.message else "converged" if self.converged else "stopped"
        failed = f", of which {len(self.failures)} failed" * bool(self.failures)
        table = text_table(*self.comparison()) if self.steps else []
        return self._report(f"{state} after {len(self.runs)} runs{failed}", [table])

    def __repr__(self) -> str:
        found = f"{self.measures[0]} = {self.value:.6g}" if self.steps else "nothing solved"
        return f"<Optimum: {found}, {len(self.runs)} runs>"
