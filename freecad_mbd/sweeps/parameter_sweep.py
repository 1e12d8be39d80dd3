"""A sweep: a run for each of many sets of values, and some numbers of each."""

from __future__ import annotations

import hashlib
import json
import math
import warnings
from itertools import product

from ..analysis.simulation import Progress
from ..errors import InputError, SolveError
from ..files import PathLike
from ..model import Model
from ..spatial import Array
from ..version import __version__
from .batch_runner import BatchRunner, model_text
from .journal import Journal
from .measures import read_measure
from .model_sources import ModelSource
from .outcome_table import Run
from .outcomes import SweepResult
from .parameter_paths import unquoted
from .parametric_model import ParametricModel, Values, measures_request, varying
from .plans import SweepPlan
from .variations import MOST_RUNS, Normal, Span, Uniform
from .variations import Values as Listed

DEFAULT_SAMPLES = 256


def sobol_points(count: int, dimensions: int, seed: int) -> Array:
    """Sobol's points, scrambled: they fill the unit cube more evenly than random ones, for any count."""
    from scipy.stats import qmc

    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The balance properties")  # which are best for a power of two
        return qmc.Sobol(dimensions, seed=seed).random(count) + 2.0**-31  # the middle of a cell is never 0


class Sweep:
    """Making one checks the plan against the model."""

    def __init__(self, source: Model | ModelSource, plan: SweepPlan) -> None:
        self.plan, self._parametric = plan, ParametricModel(source, plan.variations)
        self.points = self._points()
        lookup = self._parametric.lookup(self.points[-1])
        self._measures = [
            read_measure(text.strip(), lookup, self._parametric.model) for text in plan.measures
        ]
        curves = [unquoted(curve) for curve in plan.curves]
        self._task = measures_request(self._measures, lookup, curves)
        self._units = {f"{curve}(t)": lookup(curve)[1] for curve in curves} | self._parametric.units
        self._units |= {measure.text: measure.unit for measure in self._measures}

    def _points(self) -> list[Values]:
        plan, quantities = self.plan, self._parametric.quantities
        levels, drawn = {}, {}
        count = (plan.samples or DEFAULT_SAMPLES) if plan.sampled else 1
        columns = iter(sobol_points(count, len(plan.sampled), plan.seed).T if plan.sampled else ())
        for path, how in plan.variations.items():
            with varying(path):
                if isinstance(how, Span | Listed):
                    levels[path] = how.levels(quantities[path])
                elif isinstance(how, Uniform | Normal):
                    drawn[path] = how.quantiles(next(columns), quantities[path]).tolist()
        if (total := count * math.prod(map(len, levels.values()))) > MOST_RUNS:
            raise InputError(f"That makes {total:,} runs, and the most is {MOST_RUNS:,}. Use fewer values.")
        points = []
        for *chosen, sample in product(*levels.values(), range(count)):
            values = dict(zip(levels, chosen, strict=True)) | {
                path: drawn[path][int(sample)] for path in drawn
            }
            points.append(tuple(values[path] for path in quantities))
        return points

    def _journal(self, path: PathLike, restart: bool) -> Journal:
        model = model_text(self._parametric.model)
        if model is None:
            raise InputError(
                "A model that holds a Python function cannot be recognised again, so its sweep can have no "
                "journal. Write that law as a formula or a table."
            )
        fingerprint = hashlib.sha256(json.dumps([__version__, model, self.plan.to_json()]).encode())
        return Journal(path, fingerprint.hexdigest(), self.points, len(self._measures), restart)

    def run(
        self,
        workers: int | None = None,
        scheduler: str | None = None,
        progress: Progress | None = None,
        journal: PathLike | None = None,
        restart: bool = False,
    ) -> SweepResult:
        runner = BatchRunner(self._parametric, self._task, len(self._measures), workers, scheduler, progress)
        kept = None if journal is None else self._journal(journal, restart)
        runs, notes = dict(kept.runs if kept else {}), self._parametric.unit_warnings(self.points)
        if kept and kept.was_of_another:
            notes.append(
                "The model or the sweep has changed since its journal was kept, so it started afresh."
            )
        waiting = [(number, values) for number, values in enumerate(self.points) if number not in runs]
        # In this order the source makes each Model once.
        waiting.sort(key=lambda item: self._parametric.source_values(item[1]))
        runner.activity, runner.share = "Sweeping", len(runs) / len(self.points)
        try:
            with runner:
                for number, run in runner.solve(waiting):
                    runs[number], runner.share = run, (len(runs) + 1) / len(self.points)
                    if kept and run.values not in runner.crashed:  # which is worth another try
                        kept.add(number, run)
            runner.report(always=True)
        except SolveError as error:
            error.result = self._result(runs, notes)
            raise
        result = self._result(runs, notes)
        result.resumed = len(kept.runs) if kept else 0
        return result

    def _result(self, runs: dict[int, Run], notes: list[str]) -> SweepResult:
        columns = tuple(self._parametric.quantities), tuple(measure.text for measure in self._measures)
        ordered = [runs[number] for number in sorted(runs)]
        return SweepResult(
            self._parametric.model.name, self.plan, *columns, self._units, ordered, notes, len(self.points)
        )
