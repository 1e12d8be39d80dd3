"""Path synthesis: the linkage whose probe follows a path."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from ..analysis.linkage.positions import FullTravel, tracer_for
from ..errors import InputError, quoted, suggest
from ..model import Cylindrical, Model, Probe, Revolute
from ..model.joints import Joint
from ..model.parameters import GROUND
from ..spatial import Array
from ..units.formatting import format_quantity
from .link_length import PINS, length_of
from .model_sources import ModelSource
from .outcome_table import Run
from .parameter_paths import quoted_name
from .parametric_model import ParametricModel
from .plans import SynthesisPlan
from .search_space import FAILED, Search
from .variations import Span, varied_texts

RMS, GREATEST = "rms distance", "greatest distance"
# As fractions of the bounds' width.
DIFFERENCE_STEP = 1e-7  # of finite differences; the curve is solved to 1e-10
FIRST_STEP = 0.02  # the first trust region
NEGLIGIBLE = 3e-8  # a distance, or a gain in several steps, as a fraction of the path's extent
DAMPING = 0.3  # Levenberg's, per norm of the residuals


def in_space(path: Any, source: Model | ModelSource, probe: str) -> Any:
    """Points that have only x and y get the probe's z."""
    if isinstance(path, str) or not np.iterable(path):
        return path
    points = list(path)
    if points and all(np.iterable(point) and len(point) == 2 for point in points):  # type: ignore[arg-type]
        height = _probe(ParametricModel(source).model, probe).point[2]
        return [(*point, height) for point in points]
    return points


def _probe(model: Model, name: str) -> Probe:
    known = {probe.alias: probe for probe in model.probes if probe.alias} | {p.name: p for p in model.probes}
    if name not in known:
        advice = suggest(name, known) if known else "Add one at the point that is to follow the path."
        raise InputError(f"The model has no probe '{name}'. {advice}")
    return known[name]


def _driver(model: Model) -> str:
    driven = [
        joint.name + f".{freedom}" * (len(joint.coordinates) > 1)
        for joint in model.joints
        for freedom in joint.drives
    ]
    if len(driven) != 1:
        problem = f"{quoted(driven)} all have drives" if driven else "No joint has a drive"
        raise InputError(f"{problem}. Name the driver: the joint that moves the linkage.")
    return driven[0]


def _check_scale(model: Model, probe: Probe, path: Array) -> None:
    size = np.ptp([probe.point, *(joint.point for joint in model.joints)], axis=0).max()
    if 0 < 50 * size < (reach := abs(path - probe.point).max()):
        raise InputError(
            f"The path lies up to {reach:.3g} m from '{probe.name}', and the linkage is {size:.3g} m across. "
            "Give the path in metres, or write its unit in a table's headings, as in x [mm]."
        )


def _pin_bounds(model: Model, probe: Probe, path: Array) -> tuple[str, ...]:
    """Every pin and the probe may move by the size of it all. A hinge along a world axis keeps its depth."""
    pins = [joint for joint in model.joints if isinstance(joint, PINS)]
    size = float(np.ptp([*path, probe.point, *(pin.point for pin in pins)], axis=0).max())
    bounds = {}
    movers: list[Joint | Probe] = [*pins, probe]
    for mover in movers:
        for index, axis in enumerate("xyz"):
            if not (isinstance(mover, Revolute | Cylindrical) and abs(mover.axis[index]) > 1 - 1e-12):
                middle = mover.point[index]
                bounds[f"{quoted_name(mover.name)}.point.{axis}"] = Span(middle - size, middle + size)
    return varied_texts(bounds)


class _Converged(Exception):
    """No more is to be gained than the curve's own accuracy."""


class Synthesis(Search):
    activity = "Fitting the linkage to the path"

    def __init__(self, source: Model | ModelSource, plan: SynthesisPlan) -> None:
        parametric = ParametricModel(source)
        model, probe = parametric.model, _probe(parametric.model, plan.probe)
        _check_scale(model, probe, np.array(plan.path))
        if not plan.vary:
            plan = plan.replace(vary=_pin_bounds(model, probe, np.array(plan.path)))
        parametric.vary(plan.variations)
        super().__init__(parametric, plan)
        tracer = tracer_for(model)
        driver = tracer.coordinate(plan.driver or _driver(model))
        tour = FullTravel(tracer, driver, [driver], [driver])
        links = [name for name in (GROUND, *(body.name for body in model.bodies)) if length_of(model, name)]
        self.measures = dict.fromkeys(
            [RMS, GREATEST, *(f"{quoted_name(link)}.length" for link in links)], "m"
        )
        self.task = {
            "probe": probe.name,
            "path": plan.path,
            "timed": plan.timed,
            "driver": driver.name,
            "turns": round(tour.period / math.tau),
            "links": links,
            "draws": False,
        }
        self._extent = float(np.ptp(plan.path, axis=0).max())

    def merit(self, run: Run) -> float:
        return FAILED if run.failure else run.measures[0] / self._extent

    def _residuals(self, run: Run) -> Array:
        """Least squares steps back from values that are not finite."""
        if run.failure:
            return np.full(len(self.best.curves["residuals"]), np.inf)
        return np.array(run.curves["residuals"]) / self._extent

    def improve(self) -> bool:
        from scipy.optimize import least_squares

        start = self.best_point  # the first trust region has the size FIRST_STEP only about a zero
        merits = [math.inf] * 3

        def residuals(shift: Array) -> Array:
            return np.append(self._residuals(self.evaluate([start + shift])[0]), np.zeros(self.size))

        def jacobian(shift: Array) -> Array:
            merits.append(self.merit(self.best))
            if min(merits[-1], merits[-4] - merits[-1]) < NEGLIGIBLE:
                raise _Converged
            # Some changes leave the curve as it is, such as drawing the linkage in another pose. The further
            # rows are Levenberg's damping, which keeps the steps from wandering along those.
            damping = DAMPING * float(np.linalg.norm(residuals(shift))) * np.eye(self.size)
            point = (start + shift).clip(0, 1)
            return np.vstack([self.jacobian(point, self._residuals, DIFFERENCE_STEP, central=False), damping])

        bounds = -start - 1e-9, 1 - start + 1e-9
        stops = {"ftol": 1e-4, "xtol": 1e-9, "gtol": None, "max_nfev": self.most_runs}
        try:
            return bool(
                least_squares(residuals, 0 * start, jacobian, bounds, x_scale=FIRST_STEP, **stops).success
            )
        except _Converged:
            return True

    def finish(self) -> None:
        """Draw the curves of the first design and of the best."""
        self.runner.task = self.task | {"draws": True}
        drawn = [(number, self.runs[number].values) for number in sorted({0, self.steps[-1]})]
        for number, run in self.runner.solve(drawn):
            self.runs[number] = self.runs[number]._replace(curves=run.curves)
        if self.best.measures[1] > 0.05 * self._extent:
            remedy = "Start from other proportions" + ", or search globally" * (self.plan.search == "local")
            distance = format_quantity(self.best.measures[1], "m", 3)
            self.notes.append(f"The probe still misses the path by {distance}. {remedy}.")
