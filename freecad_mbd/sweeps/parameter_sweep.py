"""`sweep`: a run for each of many sets of values, and some numbers of each."""

from __future__ import annotations

import hashlib
import json
import math
import warnings
from collections.abc import Iterable
from itertools import product
from typing import Any

from ..analysis.simulation import Progress
from ..errors import InputError, SolveError
from ..files import PathLike
from ..model import Model
from ..version import __version__
from .journal import Journal
from .measures import read_measure
from .model_sources import Source
from .outcomes import Run, SweepResult
from .parameter_paths import words_of
from .parametric_model import Subject, Values, measuring, varying
from .plans import SweepPlan
from .scheduler import Runner, model_text
from .variations import MOST_RUNS, Normal, Span, Uniform, Vary, varied_texts
from .variations import Values as Listed

DEFAULT_SAMPLES = 256


def texts(given: Iterable[str] | str) -> Any:
    return (given,) if isinstance(given, str) else given


def sweep(
    model: Model | Source,
    vary: Vary,
    measures: Iterable[str] | str = (),
    *,
    curves: Iterable[str] | str = (),
    samples: int | None = None,
    seed: int = 0,
    workers: int | None = None,
    scheduler: str | None = None,
    journal: PathLike | None = None,
    progress: Progress | None = None,
) -> SweepResult:
    """Run every combination of values, as in `{"rod.mass": Span(1, 2, 11), "gravity.z": [0, -9.81]}`.

    Paths that are `Uniform` or `Normal` are sampled. A run that fails is a row with its reason. `workers` is
    the number of processes, one a core by default, and `scheduler` the address of a Dask cluster to use
    instead. Finished runs are noted in the file `journal`, from which the same sweep resumes.
    """
    plan = SweepPlan(
        vary=varied_texts(vary), measures=texts(measures), curves=texts(curves), samples=samples, seed=seed
    )
    return Sweep(model, plan).run(workers, scheduler, progress, journal)


def shares(count: int, dimensions: int, seed: int) -> Any:
    """Sobol's points, scrambled: they fill the unit cube more evenly than random ones, for any count."""
    from scipy.stats import qmc

    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The balance properties")  # which are best for a power of two
        return qmc.Sobol(dimensions, seed=seed).random(count) + 2.0**-31  # the middle of a cell is never 0


class Sweep:
    """Making one checks the plan against the model."""

    def __init__(self, source: Model | Source, plan: SweepPlan) -> None:
        self.plan, self._subject = plan, Subject(source, plan.variations)
        self.points = self._points()
        lookup = self._subject.lookup(self.points[-1])
        self._measures = [read_measure(text.strip(), lookup, self._subject.model) for text in plan.measures]
        curves = [".".join(words_of(curve)) for curve in plan.curves]
        self._task = measuring(self._measures, lookup, curves)
        self._units = {f"{curve}(t)": lookup(curve)[1] for curve in curves} | self._subject.units
        self._units |= {measure.text: measure.unit for measure in self._measures}

    def _points(self) -> list[Values]:
        plan, quantities = self.plan, self._subject.quantities
        levels, drawn = {}, {}
        count = (plan.samples or DEFAULT_SAMPLES) if plan.sampled else 1
        columns = iter(shares(count, len(plan.sampled), plan.seed).T if plan.sampled else ())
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
        model = model_text(self._subject.model)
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
        runner = Runner(self._subject, self._task, len(self._measures), workers, scheduler, progress)
        kept = None if journal is None else self._journal(journal, restart)
        runs, notes = dict(kept.runs if kept else {}), self._subject.doubts(self.points)
        if kept and kept.was_of_another:
            notes.append(
                "The model or the sweep has changed since its journal was kept, so it started afresh."
            )
        waiting = [(number, values) for number, values in enumerate(self.points) if number not in runs]
        waiting.sort(key=lambda item: self._subject.of_source(item[1]))  # so that each Model is made once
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
        columns = tuple(self._subject.quantities), tuple(measure.text for measure in self._measures)
        ordered = [runs[number] for number in sorted(runs)]
        return SweepResult(
            self._subject.model.name, self.plan, *columns, self._units, ordered, notes, len(self.points)
        )
