"""An optimisation: the values within their bounds that make a measure least or greatest."""

from __future__ import annotations

import math
import warnings
from functools import cached_property

import numpy as np

from ..errors import InputError, quoted
from ..model import Model
from ..spatial import Array
from .measures import read_constraint, read_measure
from .model_sources import ModelSource
from .outcome_table import Run
from .parametric_model import ParametricModel, measures_request
from .plans import OptimisationPlan
from .search_space import FAILED, Search

# As fractions of the bounds' width.
DIFFERENCE_STEP = 1e-4  # the step of finite differences, well above the integrator's noise
PRECISION = 1e-7  # the size at which the simplex stops
# Relative to a constraint's scale: how far inside it the search aims, and how near equals come.
INTERIOR_MARGIN, EQUALITY_TOLERANCE = 1e-8, 1e-6
HUGE = 1e6  # stands for an infinite measure, in multiples of the usual one
PENALTY = 1000.0  # the least merit of a run that breaks a constraint; asinh keeps all others below it


class Optimisation(Search):
    def __init__(self, source: Model | ModelSource, plan: OptimisationPlan) -> None:
        super().__init__(ParametricModel(source, plan.variations), plan)
        lookup = self.parametric.lookup(self.values_at(np.full(self.size, 0.5)))
        self._comparisons = [found for text in plan.constraints for found in read_constraint(text, lookup)]
        sides = [plan.objective.strip(), *(side for found in self._comparisons for side in found[:2])]
        read = {text: read_measure(text, lookup, self.parametric.model) for text in sides}
        if not read[sides[0]].reductions:
            raise InputError(
                f'"{sides[0]}" is a fixed number. Give a measure, such as max(abs(crank.effort)).'
            )
        measured = [measure for measure in read.values() if measure.reductions]
        self._fixed = {
            text: found.term.expression.value for text, found in read.items() if not found.reductions
        }
        self.task, self.measures = (
            measures_request(measured, lookup),
            {found.text: found.unit for found in measured},
        )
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

    def _objective_and_slacks(self, run: Run) -> Array:
        """The objective, and then the slack of each comparison, each divided by its scale."""
        if run.failure:
            return np.array([HUGE, *[-HUGE] * len(self._comparisons)])
        sides = self._sides(run) / self._scales[:, None]
        lesser, greater = np.nan_to_num(sides, posinf=HUGE, neginf=-HUGE).T
        return greater - lesser

    def _violations(self, run: Run) -> Array:
        slack = self._objective_and_slacks(run)[1:]
        return np.maximum(np.where(self._equations, abs(slack) - EQUALITY_TOLERANCE, -slack), 0.0)

    def merit(self, run: Run) -> float:
        if run.failure:
            return FAILED
        violation = float(self._violations(run).sum())
        return (
            PENALTY * (1 + math.asinh(violation))
            if violation
            else math.asinh(self._objective_and_slacks(run)[0])
        )

    def infeasibility(self, run: Run) -> str:
        broken = [found.text for found, x in zip(self._comparisons, self._violations(run), strict=True) if x]
        if not broken:
            return ""
        remedy = "Relax that, or widen the bounds" + ", or search globally" * (self.plan.search == "local")
        return f"No design was found that meets {quoted(broken)}. {remedy}."

    def improve(self) -> bool:
        """Gradients find a smooth optimum or a constraint quickly. A simplex finds a corner, as of a peak."""
        for _ in range(4):
            self._run_slsqp()
            before = self.best_point
            self._run_nelder_mead()
            if abs(self.best_point - before).max() < 100 * DIFFERENCE_STEP:
                break
        return True

    def _run_slsqp(self) -> None:
        from scipy.optimize import minimize

        def functions(point: Array) -> Array:
            return self._objective_and_slacks(self.evaluate([point])[0])

        def jacobian(point: Array) -> Array:
            return self.jacobian(point.clip(0, 1), self._objective_and_slacks, DIFFERENCE_STEP, central=True)

        constraints = [
            {
                "type": kind,
                "fun": lambda point, rows=rows, margin=margin: functions(point)[1:][rows] - margin,
                "jac": lambda point, rows=rows: jacobian(point)[1:][rows],
            }
            for kind, rows, margin in (
                ("eq", self._equations, 0.0),
                ("ineq", ~self._equations, INTERIOR_MARGIN),
            )
            if rows.any()
        ]
        # The first step is as long as the gradient, and is to stay near the start.
        gain = 0.1 / (float(np.linalg.norm(jacobian(self.best_point)[0])) or 0.1)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Values in x were outside bounds")
            minimize(
                lambda point: gain * functions(point)[0],
                self.best_point,
                jac=lambda point: gain * jacobian(point)[0],
                method="SLSQP",
                bounds=[(0, 1)] * self.size,
                constraints=constraints,
                options={"ftol": 1e-9, "maxiter": 10 + 5 * self.size},
            )

    def _run_nelder_mead(self) -> None:
        from scipy.optimize import minimize

        start = self.best_point
        simplex = np.vstack([start, start + np.diag(np.where(start > 0.5, -1, 1) * 10 * DIFFERENCE_STEP)])
        self.evaluate(simplex)
        minimize(
            lambda point: self.merit(self.evaluate([point])[0]),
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
