"""`simulate`: a Model in, a Result out."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from ..errors import Cancelled, InputError, SolveError
from ..model import Model
from ..model.parameters import parameters
from ..results.result import Result
from ..results.summary import Summary
from .kernels import codes
from .kinematic import first_lapse, require_driven
from .reporting import judge_energy, new_result
from .run import Failure, Run
from .statics.analysis import solve_statics
from .statics.sweep import at_rest
from .stepper import Array
from .survey import Keeper, Survey, summary_of
from .system import System

Progress = Callable[[float, str], Any]
DEFAULT_STEPS = 500
MOST_VALUES = 500_000_000  # in a result: 4 GB
COMPILING = "Compiling the solver; this happens once and takes up to a minute"


class Reporter:
    """Calls a progress callback now and then, and turns its wish to stop into Cancelled."""

    def __init__(self, progress: Progress | None, text: str) -> None:
        self._progress, self._text, self._last = progress, text, -math.inf

    def __call__(self, share: float, text: str = "") -> None:
        if self._progress and (text or time.monotonic() - self._last > 0.04):
            self._last = time.monotonic()
            if self._progress(float(share), text or self._text) is True:
                raise Cancelled("The run was cancelled.")


def simulate(
    model: Model,
    end: float | None = None,
    step: float | None = None,
    tolerance: float | None = None,
    *,
    analysis: str | None = None,
    progress: Progress | None = None,
) -> Result:
    """Solve a model from time 0 to `end`, with a sample every `step` seconds and one at the end.

    A setting that is not given is the model's. `progress(share, text)` is called a few times a second,
    and cancels the run by returning True. Raises InputError for a model that cannot be run, and
    SolveError, whose `result` holds the samples so far, for a run that fails.
    """
    require_runnable(model)
    end = _setting(model, "end_time", end, "end")
    step = _setting(model, "step", step) or end / DEFAULT_STEPS
    tolerance, analysis = _setting(model, "tolerance", tolerance), _setting(model, "analysis", analysis)
    report = Reporter(progress, "Solving")
    solved = at_rest(model) if analysis == "static" else model
    system = System(solved, announce=partial(report, 0.0, COMPILING))
    times = _sample_times(end, step, system.columns.count)
    report(0.0, "Solving")
    if analysis == "static":
        result = solve_statics(model, system, times, report, partial(Reporter, text="Finding the peaks"))
    else:
        result = _run_through_time(system, analysis, times, tolerance, report, analysis == "kinematic")
    if not result.success:
        raise SolveError(result.message, result)
    report(1.0, "Solving")
    return result


def follow_drives(model: Model, times: Array) -> Result:
    """A kinematic run in which whatever is not driven moves as little as it can."""
    system = System(model, compiled=max(len(model.bodies), sum(joint.dof for joint in model.joints)) > 20)
    result = _run_through_time(system, "kinematic", times, 1e-9, Reporter(None, ""))
    if not result.success:
        raise SolveError(result.message, result)
    return result


def require_runnable(model: Model) -> None:
    if not isinstance(model, Model):
        raise InputError(f"A Model is needed, not {model!r:.60}. Get one from freecad_mbd.load.")
    if model.faults:
        raise InputError("\n".join(model.faults))
    if not model.bodies:
        raise InputError(" ".join(["The model has no part that can move.", *model.warnings]))


def _setting(model: Model, name: str, given: Any, argument: str = "") -> Any:
    if given is None:
        return getattr(model, name)
    try:
        return parameters(Model)[name].kind.clean(given)
    except InputError as error:
        raise InputError(f"The run's {argument or name} {error}") from None


def _sample_times(end: float, step: float, column_count: int) -> Array:
    if end / step * column_count > MOST_VALUES:
        raise InputError(
            f"A step of {step:g} s gives {end / step:.3g} samples, which do not fit in memory. "
            f"Use a step of at least {1.01 * end * column_count / MOST_VALUES:.3g} s, or end sooner."
        )
    times = np.arange(max(math.ceil(end / step - 1e-6), 1) + 1, dtype=np.float64) * step
    times[-1] = end
    return times


def _start(system: System, analysis: str, *settings: Any) -> Run:
    system.w.kinematic = int(analysis == "kinematic")
    return Run(system, *settings)


def _run_through_time(
    system: System,
    analysis: str,
    times: Array,
    tolerance: float,
    report: Reporter,
    needs_drives: bool = False,
) -> Result:
    end = float(times[-1])
    try:
        table = np.empty((len(times), system.columns.count))
    except MemoryError:
        raise InputError(
            f"{len(times):,} samples do not fit in memory. Use a longer step, or end sooner."
        ) from None

    def take(first: int, rows: Array) -> None:
        table[first : first + len(rows)] = rows

    run = _start(system, analysis, end, tolerance, times, take)
    stopped: Exception | None = None
    try:
        run.start()
        if needs_drives:
            require_driven(system.model, run.events)
        run.finish(report)
    except Failure as failure:
        if failure.fault == codes.CONFLICT and system.drives and system.w.time < 0.01 * end:
            raise InputError(str(failure)) from None
        stopped = failure
    except Cancelled as cancelled:
        stopped = cancelled
    count = system.w.next_sample
    lapse = first_lapse(system.model, run.events) if needs_drives else None
    if lapse and not isinstance(stopped, Cancelled):
        count, stopped = min(count, int(np.searchsorted(times, lapse[0]))), Failure(lapse[1])
        run.events = [event for event in run.events if event.time <= lapse[0]]
    result = new_result(system, analysis, times[:count], table[:count], run.warnings)
    result.events, result.message = run.events, str(stopped or "")
    judge_energy(result, tolerance, run.largest_load * system.w.length)
    if isinstance(stopped, Cancelled):
        raise Cancelled(result.message, result)
    if count:
        steps = np.concatenate(run.stepper.steps)
        # Loads grow without bound towards a lock-up, so a failed run is summed up to its last sample.
        reach = float(times[count - 1])
        result._summary = partial(
            _summarise, system.model, analysis, end, tolerance, steps, reach, result.undetermined
        )
    return result


def _summarise(
    model: Model,
    analysis: str,
    end: float,
    tolerance: float,
    steps: Array,
    reach: float,
    undetermined: list[str],
    progress: Progress | None,
    keep: Keeper | None = None,
) -> Summary:
    if reach == 0:
        return Summary()
    system = System(model)
    survey = Survey(steps, reach, system.columns.count, keep)
    run = _start(system, analysis, end, tolerance, survey.times, survey.take)
    with suppress(Failure):
        run.start()
        run.finish(Reporter(progress, "Finding the peaks"))
    return summary_of(system, survey.statistics(), undetermined)
