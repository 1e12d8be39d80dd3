"""What optimisation and synthesis share: runs at points of the unit cube, and the best so far."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from contextlib import suppress

import numpy as np

from ..analysis.simulation import Progress
from ..errors import InputError, SolveError, quoted
from ..spatial import Array
from .batch_runner import BatchRunner
from .outcome_table import Run
from .outcomes import Optimum
from .parameter_sweep import sobol_points
from .parametric_model import ParametricModel, Values, varying
from .plans import OptimisationPlan, SynthesisPlan
from .tasks import Json
from .variations import Span, in_si

FAILED = 1e9  # the merit of a run without a value
AT_BOUND = 1e-6  # of the bounds' width
POPULATION_SPREAD = 1e-3  # relative, of the merits; from there a local search is quicker than evolution


class OutOfRuns(Exception):
    """The search has made its `most_runs`."""


class Search:
    """Making one checks the plan against the model. A subclass sets `task` and `measures`."""

    activity = "Optimising"
    task: Json
    measures: dict[str, str]  # with their units

    def __init__(self, parametric: ParametricModel, plan: OptimisationPlan | SynthesisPlan) -> None:
        self.parametric, self.plan = parametric, plan
        self.runs: list[Run] = []
        self.steps: list[int] = []
        self._known: dict[Values, Run] = {}
        bounds = []
        for (path, quantity), span in zip(
            parametric.quantities.items(), plan.variations.values(), strict=True
        ):
            assert isinstance(span, Span)
            with varying(path):
                low, high = sorted(in_si(end, quantity) for end in (span.low, span.high))
                if low == high:
                    raise InputError("its two bounds are the same. Move them apart.")
            start = (low + high) / 2 if math.isnan(quantity.value) else min(max(quantity.value, low), high)
            bounds.append((low, high, start))
        self._low, self._high, self._start_values = np.array(bounds).T
        self.start = (self._start_values - self._low) / (self._high - self._low)
        self.size = len(bounds)
        self.notes = parametric.unit_warnings([tuple(self._low), tuple(self._high)])
        self._usual_runs = (1000 if plan.search == "global" else 150) * self.size
        self.most_runs = plan.most_runs or 4 * self._usual_runs

    def merit(self, run: Run) -> float:
        """The merit function: less is better, and FAILED is worst."""
        raise NotImplementedError

    def improve(self) -> bool:
        """Search locally from the best run so far. Returns whether that converged."""
        raise NotImplementedError

    def infeasibility(self, run: Run) -> str:
        """Why a run is no acceptable design."""
        return ""

    def finish(self) -> None:
        """Add to the runs and the notes, once the best is known."""

    def values_at(self, point: Array) -> Values:
        point = np.clip(point, 0, 1)
        values = np.where(point == 1, self._high, self._low + point * (self._high - self._low))
        return tuple(np.where(point == self.start, self._start_values, values).tolist())

    @property
    def best(self) -> Run:
        return self.runs[self.steps[-1]]

    @property
    def best_point(self) -> Array:
        return ((np.array(self.best.values) - self._low) / (self._high - self._low)).clip(0, 1)

    def evaluate(self, points: Sequence[Array] | Array) -> list[Run]:
        """The run at each point. Those not yet known are solved in parallel."""
        wanted = [self.values_at(point) for point in points]
        new = [values for values in dict.fromkeys(wanted) if values not in self._known]
        allowed = new[: self.most_runs - len(self.runs)]
        done = {}
        for number, run in self.runner.solve(enumerate(allowed)):
            done[number], count = run, len(self.runs) + len(done) + 1
            self.runner.share = max(count / self.most_runs, count / (count + self._usual_runs / 2))
        for _, run in sorted(done.items()):  # in an order that does not depend on the workers
            self._known[run.values] = run
            self.runs.append(run)
            if self.merit(run) < (self.merit(self.best) if self.steps else FAILED):
                self.steps.append(len(self.runs) - 1)
        if len(allowed) < len(new):
            raise OutOfRuns
        return [self._known[values] for values in wanted]

    def jacobian(self, point: Array, of: Callable[[Run], Array], step: float, central: bool) -> Array:
        """The Jacobian of `of(run)`. Beside a bound or a run that fails, it is taken from the other side."""
        here = self.evaluate([point])[0]
        sides = [(point + sign * step * np.eye(self.size)).clip(0, 1) for sign in (1, -1)]
        self.evaluate(np.concatenate(sides) if central else sides[0])
        columns = []
        for index in range(self.size):
            ends = {point[index]: here} if self.merit(here) < FAILED else {}
            for side in sides:
                if (central or len(ends) < 2) and self.merit(run := self.evaluate([side[index]])[0]) < FAILED:
                    ends.setdefault(side[index, index], run)
            first, last = (min(ends), max(ends)) if ends else (0, 0)
            change = (of(ends[last]) - of(ends[first])) / (last - first) if last > first else None
            columns.append(np.zeros_like(of(self.best)) if change is None else change)
        return np.column_stack(columns)

    def _population(self) -> Array:
        return sobol_points(max(16, 8 * self.size), self.size, self.plan.seed)

    def _search_globally(self) -> None:
        from scipy.optimize import differential_evolution

        population = self._population()
        population[0] = self.start
        differential_evolution(
            lambda points: np.array([self.merit(run) for run in self.evaluate(points.T)]),
            [(0, 1)] * self.size,
            init=population,
            maxiter=max(min(self._usual_runs, self.most_runs * 2 // 3) // len(population) - 1, 1),
            tol=POPULATION_SPREAD,
            seed=self.plan.seed,
            polish=False,
            vectorized=True,
            updating="deferred",
        )

    def run(
        self, workers: int | None = None, scheduler: str | None = None, progress: Progress | None = None
    ) -> Optimum:
        self.runner = BatchRunner(
            self.parametric, self.task, len(self.measures), workers, scheduler, progress
        )
        self.runner.activity, converged = self.activity, False
        try:
            with self.runner:
                with suppress(OutOfRuns):
                    self.evaluate([self.start])
                    if not self.steps:  # the present design fails, so one that works is looked for
                        self.evaluate(self._population())
                    if self.plan.search == "global":
                        self._search_globally()
                    converged = bool(self.steps) and self.improve()
                if self.steps:
                    self.finish()
            self.runner.share = 1.0
            self.runner.report(always=True)
        except SolveError as error:
            error.result = self._optimum(False)
            raise
        optimum = self._optimum(converged)
        if not optimum.success:
            raise SolveError(optimum.message, optimum)
        optimum.model = self.parametric.model_at(self.best.values)
        return optimum

    def _optimum(self, converged: bool) -> Optimum:
        paths, notes = tuple(self.parametric.quantities), list(self.notes)
        if self.steps:
            message = self.infeasibility(self.best)
            if bounded := [
                path for path, x in zip(paths, self.best_point, strict=True) if min(x, 1 - x) < AT_BOUND
            ]:
                notes.append(
                    f"The search ends with {quoted(bounded)} at a bound. Wider ones may give a better design."
                )
            if not converged:
                notes.append(
                    f"The search was stopped after {len(self.runs)} runs, so a better design may exist."
                )
        elif self.runs:
            message = f"None of {len(self.runs)} runs has a value. The first: {self.runs[0].failure}"
        else:
            message = "No run was finished."
        runs = [
            run._replace(curves={k: v for k, v in run.curves.items() if k != "residuals"})
            for run in self.runs
        ]
        columns = paths, tuple(self.measures), self.parametric.units | self.measures
        return Optimum(
            self.parametric.model.name, self.plan, *columns, runs, notes, self.steps, message, converged
        )
