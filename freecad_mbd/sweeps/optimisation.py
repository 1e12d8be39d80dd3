"""`optimise`: the values within their bounds that make a measure least or greatest."""

from __future__ import annotations

import math
import warnings
from collections.abc import Iterable
from functools import cached_property

import numpy as np

from ..analysis.simulation import Progress
from ..errors import InputError, quoted
from ..model import Model
from .measures import read_constraint, read_measure
from .model_sources import Source
from .outcomes import Optimum, Run
from .parameter_sweep import texts
from .parametric_model import Subject, measuring
from .plans import OptimisationPlan
from .search_space import FAILED, Array, Search
from .variations import Vary, varied_texts

# As shares of the bounds' width.
DIFFERENCE = 1e-4
PRECISION = 1e-7
# As shares of the size of a constraint's sides: how far inside it the search aims, and how near equals come.
INSIDE, EQUAL = 1e-8, 1e-6
HUGE = 1e6  # stands for an infinite measure, in multiples of the usual one
BREACH = 1000.0  # the least merit of a run that breaks a constraint; asinh keeps all others below it


def optimise(
    model: Model | Source,
    vary: Vary,
    minimise: str | None = None,
    *,
    maximise: str | None = None,
    constraints: Iterable[str] | str = (),
    search: str = "local",
    most_runs: int | None = None,
    seed: int = 0,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Optimum:
    """Improve a measure from the present values, within bounds as in `{"spring.stiffness": (100, 5000)}`.

    `constraints` are comparisons of measures. `search="global"` first searches all within the bounds. Raises
    SolveError, whose `result` is the nearest miss, if no run meets the constraints.
    """
    if (minimise is None) == (maximise is None):
        raise InputError("Give one measure, either to minimise or to maximise.")
    plan = OptimisationPlan(
        vary=varied_texts(vary, pairs_are_bounds=True),
        objective=minimise or maximise or "",
        goal="maximise" if minimise is None else "minimise",
        constraints=texts(constraints),
        search=search,
        most_runs=most_runs,
        seed=seed,
    )
    return Optimisation(model, plan).run(workers, scheduler, progress)


class Optimisation(Search):
    def __init__(self, source: Model | Source, plan: OptimisationPlan) -> None:
        super().__init__(Subject(source, plan.variations), plan)
        lookup = self.subject.lookup(self.values_at(np.full(self.size, 0.5)))
        self._comparisons = [found for text in plan.constraints for found in read_constraint(text, lookup)]
        sides = [plan.objective.strip(), *(side for found in self._comparisons for side in found[:2])]
        read = {text: read_measure(text, lookup, self.subject.model) for text in sides}
        if not read[sides[0]].readings:
            raise InputError(
                f'"{sides[0]}" is a fixed number. Give a measure, such as max(abs(crank.effort)).'
            )
        measured = [measure for measure in read.values() if measure.readings]
        self._fixed = {
            text: found.term.expression.value for text, found in read.items() if not found.readings
        }
        self.task, self.measures = measuring(measured, lookup), {found.text: found.unit for found in measured}
        self._sign = 1.0 if plan.goal == "minimise" else -1.0
        self._equations = np.array([found.is_equation for found in self._comparisons], dtype=bool)

    def _sides(self, run: Run) -> Array:
        """A row for the objective, and one for the lesser and the greater side of each comparison."""
        values = self._fixed | dict(zip(self.measures, run.measures, strict=True))
        pairs = [(values[found.lesser], values[found.greater]) for found in self._comparisons]
        return np.array([(0.0, self._sign * run.measures[0]), *pairs], dtype=float)

    @cached_property
    def _scales(self) -> Array:
        """The size of each row: that of its fixed side, or else as in the first run that was solved."""
        sizes = abs(self._sides(next(run for run in self.runs if not run.failure)))
        for row, found in zip(sizes[1:], self._comparisons, strict=True):
            row[:] = abs(self._fixed.get(found.lesser) or self._fixed.get(found.greater) or row)
        scales = np.where(np.isfinite(sizes), sizes, 0.0).max(axis=1)
        return np.where(scales > 0, scales, 1.0)

    def _numbers(self, run: Run) -> Array:
        """The objective, and then the room that each comparison has left, in their scales."""
        if run.failure:
            return np.array([HUGE, *[-HUGE] * len(self._comparisons)])
        sides = self._sides(run) / self._scales[:, None]
        lesser, greater = np.nan_to_num(sides, posinf=HUGE, neginf=-HUGE).T
        return greater - lesser

    def _breaches(self, run: Run) -> Array:
        room = self._numbers(run)[1:]
        return np.maximum(np.where(self._equations, abs(room) - EQUAL, -room), 0.0)

    def merit(self, run: Run) -> float:
        if run.failure:
            return FAILED
        breach = float(self._breaches(run).sum())
        return BREACH * (1 + math.asinh(breach)) if breach else math.asinh(self._numbers(run)[0])

    def fault(self, run: Run) -> str:
        broken = [found.text for found, x in zip(self._comparisons, self._breaches(run), strict=True) if x]
        if not broken:
            return ""
        remedy = "Relax that, or widen the bounds" + ", or search globally" * (self.plan.search == "local")
        return f"No design was found that meets {quoted(broken)}. {remedy}."

    def improve(self) -> bool:
        """Gradients find a smooth optimum or a constraint quickly. A simplex finds a corner, as of a peak."""
        for _ in range(4):
            self._follow_gradients()
            before = self.best_point
            self._close_in()
            if abs(self.best_point - before).max() < 100 * DIFFERENCE:
                break
        return True

    def _follow_gradients(self) -> None:
        from scipy.optimize import minimize

        def numbers(point: Array) -> Array:
            return self._numbers(self.at([point])[0])

        def slopes(point: Array) -> Array:
            return self.slopes(point.clip(0, 1), self._numbers, DIFFERENCE, central=True)

        constraints = [
            {
                "type": kind,
                "fun": lambda point, rows=rows, inside=inside: numbers(point)[1:][rows] - inside,
                "jac": lambda point, rows=rows: slopes(point)[1:][rows],
            }
            for kind, rows, inside in (("eq", self._equations, 0.0), ("ineq", ~self._equations, INSIDE))
            if rows.any()
        ]
        # The first step is as long as the gradient, and is to stay near the start.
        gain = 0.1 / (float(np.linalg.norm(slopes(self.best_point)[0])) or 0.1)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Values in x were outside bounds")
            minimize(
                lambda point: gain * numbers(point)[0],
                self.best_point,
                jac=lambda point: gain * slopes(point)[0],
                method="SLSQP",
                bounds=[(0, 1)] * self.size,
                constraints=constraints,
                options={"ftol": 1e-9, "maxiter": 10 + 5 * self.size},
            )

    def _close_in(self) -> None:
        from scipy.optimize import minimize

        start = self.best_point
        simplex = np.vstack([start, start + np.diag(np.where(start > 0.5, -1, 1) * 10 * DIFFERENCE)])
        self.at(simplex)
        minimize(
            lambda point: self.merit(self.at([point])[0]),
            start,
            method="Nelder-Mead",
            bounds=[(0, 1)] * self.size,
            options={
                "initial_simplex": simplex,
                "xatol": PRECISION,
                "fatol": math.inf,
                "adaptive": self.size > 2,
                "maxiter": 10 * self.most_runs,
                "maxfev": 10 * self.most_runs,
            },
        )

    def finish(self) -> None:
        values = [run.measures[0] for run in self.runs if not run.failure]
        if len(values) > 1 and math.isclose(min(values), max(values), rel_tol=1e-12):
            remedy = " Search globally, or start elsewhere." * (self.plan.search == "local")
            self.notes.append(f"{next(iter(self.measures))} was the same in every run.{remedy}")
