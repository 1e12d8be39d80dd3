"""`simulate`: a Model in, a Result out."""

from __future__ import annotations

import math
import time
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from ..engine.buckling import judge_buckling, missed_compressions
from ..engine.event_stepper import EventDrivenStepper
from ..engine.failures import EARLY, Failure
from ..engine.flexible.flexible_results import add_flexible_results, extreme_in_panels
from ..engine.layout.follower_arrays import pulling_warnings
from ..engine.layout.law_arrays import RecordedLaw
from ..engine.mesh_play import parting_warnings, topology_for
from ..engine.preparation import prepared
from ..engine.result_builder import energy_limit, judge_energy, new_result
from ..engine.solid_statics import Slots, with_room
from ..engine.state import State
from ..engine.statistics import Panels, StatisticsRecorder
from ..engine.stepper import StepperOptions
from ..engine.system import System, ask_for_time_stepper, is_always_interpreted
from ..errors import Cancelled, InputError, SolveError
from ..model import Model
from ..model.crowds import with_crowd_as_solids
from ..model.notices import WarningKind, kind_of
from ..model.parameters import parameters
from ..results.accuracy import Accuracy
from ..results.channel_names import Channels
from ..results.pace import pace_of
from ..results.result import Progress as Progress
from ..results.result import Result
from ..results.summary import Summary
from ..spatial import Array
from .error_estimate import estimate, finer, times_around
from .kinematic_check import first_lapse, require_driven
from .motor_sizing.duty_cycle import drive_trains
from .slow_runs import WORTH_SAYING, interpreted_seconds, slow_run_text, with_time_left
from .statics.resting_model import at_rest
from .statics.static_analysis import solve_statics, static_summary
from .surprises import find_surprises, needs_peaks

DEFAULT_STEPS = 500
MOST_PACED_VALUES = 10_000_000  # in a result whose step was not given: 80 MB
LEAST_PANELS, FINER_PANELS = 4, 7  # coprime, so that the two solves share no nodes
MOST_VALUES = 500_000_000  # in a result: 4 GB
# In CPU seconds: a run that takes less is solved a second time, for its accuracy, whenever it is reported.
CHEAP = 1.0
CHEAP_WITH_SOLIDS = 0.2  # steps of second order make the finer solve five times as long
FINEST_TOLERANCE = 1e-12  # to which a run tightens itself
COMPILING = "Compiling the solver; this happens once and takes a minute or two"
GEOMETRY_TOLERANCE = 1e-9  # of a run that only follows its drives
LEAST_LAST_STEP = 1e-6  # as a share of the step: a sample nearer to the end than this is the end
MOST_INTERPRETED = 20  # bodies or freedoms; beyond that, loading the compiled kernels is quicker


class Reporter:
    """Calls a progress callback now and then, and turns its wish to stop into Cancelled."""

    def __init__(self, progress: Progress | None, text: str) -> None:
        self._progress, self.text, self._last = progress, text, -math.inf
        self.is_silent = progress is None

    def __call__(self, share: float, text: str = "") -> None:
        if self._progress and (text or time.monotonic() - self._last > 0.04):
            self._last = time.monotonic()
            if self._progress(float(share), text or self.text) is True:
                raise Cancelled("The run was cancelled.")


def simulate(
    model: Model,
    end: float | None = None,
    step: float | None = None,
    tolerance: float | None = None,
    *,
    analysis: str | None = None,
    progress: Progress | None = None,
    checks_motors: bool = True,
) -> Result:
    """Solve a model from time 0 to `end`, with a sample every `step` seconds and one at the end.

    A setting that is not given is the model's. `progress(share, text)` is called a few times a second,
    and cancels the run by returning True. Raises InputError for a model that cannot be run, and
    SolveError, whose `result` holds the samples so far, for a run that fails.
    """
    job = job_for(model, end, step, tolerance, analysis, progress)
    job = replace(job, follows_pace=step is None and model.step is None, keeps_duties=checks_motors)
    result = (_solve_and_check_motors if checks_motors else solve)(job)[0]
    result.surprises = partial(_surprise_texts, job.model)
    if progress:  # whoever shows it must not be kept waiting afterwards
        if needs_peaks(job.model):
            _find_peaks(result, job.report)
        result.surprises = _surprise_texts(job.model, result)
    return checked(result, job)


def _find_peaks(result: Result, report: Reporter) -> None:
    try:
        result.summarise(lambda share, text: report(1.0))
    except Cancelled as cancelled:
        result.message = str(cancelled)
        raise Cancelled(result.message, result) from None


def _surprise_texts(model: Model, result: Result) -> list[str]:
    return [surprise.text for surprise in find_surprises(model, result)]


@dataclass(frozen=True)
class Job:
    """A run that is asked for."""

    model: Model
    analysis: str
    end: float
    step: float
    tolerance: float
    report: Reporter
    times: Array | None = None  # of the samples, in place of even steps
    keep: Callable[[Channels], list[int]] | None = None  # chooses the columns whose panels are wanted
    least_panels: int = LEAST_PANELS  # into which statics, which has no tolerance, divides the run
    needs_drives: bool = True  # for every freedom, in a kinematic analysis
    compiled: bool = True
    ignores_solids: bool = False
    keeps_duties: bool = False  # the panels of the drives that have a gearbox or a motor
    follows_pace: bool = False  # the step is divided, if the motion turns out too fast for it

    def plain(self) -> Job:
        """The same, without the callbacks of whoever asked for it."""
        if self.report.is_silent and self.keep is None:
            return self
        return replace(self, report=Reporter(None, ""), keep=None)


def job_for(
    model: Model,
    end: float | None = None,
    step: float | None = None,
    tolerance: float | None = None,
    analysis: str | None = None,
    progress: Progress | None = None,
    read: Sequence[str] = (),
) -> Job:
    """`read` names the channels and contacts that must have columns of their own throughout the run."""
    require_runnable(model)
    end = setting(model, "end_time", end, "end")
    step = setting(model, "step", step) or end / DEFAULT_STEPS
    tolerance, analysis = setting(model, "tolerance", tolerance), setting(model, "analysis", analysis)
    model = with_crowd_as_solids(model, read) if analysis == "dynamic" else model
    return Job(model, analysis, end, step, tolerance, Reporter(progress, "Solving"))


def checked(result: Result, job: Job) -> Result:
    if not result.success:
        raise SolveError(result.message, result)
    job.report(1.0, "Solving")
    return result


def simulate_with_panels(
    job: Job, keep: Callable[[Channels], list[int]], checks_motors: bool = False, extremes: Sequence[str] = ()
) -> tuple[Result, Panels]:
    """Also give the chosen columns at the nodes of every panel, from which they follow at any time.

    Before those come the `extremes`, which are flexible bodies' channels and have no columns until the end.
    """
    result, recorder = (_solve_and_check_motors if checks_motors else solve)(
        replace(job, keep=keep, keeps_duties=checks_motors)
    )
    checked(result, job)
    assert recorder
    panels = recorder.panels()
    values = [*(extreme_in_panels(result, recorder, name) for name in extremes), panels.values]
    return result, panels._replace(values=np.dstack(values)) if extremes else panels


def _solve_and_check_motors(job: Job) -> tuple[Result, StatisticsRecorder | None]:
    """Part of a cycle says nothing about a motor, so a run that fails has no checks."""
    result, recorder = solve(job)
    if recorder and result.success and drive_trains(recorder.system):
        from .motor_sizing.motor_checks import check_motors  # here, since it loads scipy's optimisers

        def sample(times: Array) -> Result:
            again = replace(job, times=np.r_[0.0, times, job.end], keep=None, keeps_duties=False)
            return checked(solve(again)[0], again)

        result.motors = check_motors(
            result, recorder.system, recorder.panels(), sample, partial(job.report, 1.0)
        )
    return result, recorder


def follow_drives(model: Model, times: Array) -> Result:
    """A kinematic run in which whatever is not driven moves as little as it can, through any solids."""
    compiled = max(len(model.bodies), sum(joint.dof for joint in model.joints)) > MOST_INTERPRETED
    end, report = float(times[-1]), Reporter(None, "")
    job = Job(model.replace(flexible=()), "kinematic", end, end, GEOMETRY_TOLERANCE, report, times)
    job = replace(job, needs_drives=False, compiled=compiled, ignores_solids=True)
    return checked(solve(job)[0], job)


def require_runnable(model: Model) -> None:
    if not isinstance(model, Model):
        raise InputError(f"A Model is needed, not {model!r:.60}. Get one from freecad_mbd.load.")
    if model.faults:
        raise InputError("\n".join(model.faults))
    if not model.bodies:
        raise InputError(" ".join(["The model has no part that can move.", *model.warnings]))


def setting(model: Model, name: str, given: object, argument: str = "") -> Any:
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
    times = np.arange(max(math.ceil(end / step - LEAST_LAST_STEP), 1) + 1, dtype=np.float64) * step
    times[-1] = end
    return times


def solve(job: Job) -> tuple[Result, StatisticsRecorder | None]:
    """Solve, and again more finely for as long as the energy does not balance and that helps."""
    result, recorder = _solve_once(job)
    limit = energy_limit(job.tolerance)
    if job.follows_pace and job.times is None and (parts := _parts_of_step(result, job.step)) > 1:
        job = replace(job, step=job.step / parts)
        result, recorder = _solve_once(job)
    while result.success and result.analysis != "static" and not result.energy_error <= limit:
        error = result.energy_error
        if job.tolerance > FINEST_TOLERANCE:
            tolerance = max(job.tolerance * min(0.02 * limit / error, 0.03), FINEST_TOLERANCE)
            job = replace(job, tolerance=tolerance)
            result, recorder = _solve_once(job)
        if result.success and not result.energy_error <= max(limit, 0.7 * error):
            result.message = (
                f"The energy does not balance: the error reaches {100 * result.energy_error:.2g} % of the "
                f"energy exchanged, even with a tolerance of {job.tolerance:.2g}. Look for a load that jumps "
                "or has no bound, or end the run sooner."
            )
    if recorder and len(result.time):
        warn_of_loads(result, recorder.system)
    return result, recorder


def warn_of_loads(result: Result, system: System) -> None:
    """Those that a real follower or mesh could not bear."""
    result.warnings += pulling_warnings(system.topology, lambda: result.summary)
    result.warnings += parting_warnings(system.topology, lambda: result.summary)


def _parts_of_step(result: Result, step: float) -> int:
    """Into how many the step must be divided to show the fastest motion, as far as there is room."""
    room = MOST_PACED_VALUES // max(DEFAULT_STEPS * result.table.shape[1], 1)
    return min(math.ceil(round(pace_of(result).samples_needed(step), 3)), room)


def _solve_once(job: Job) -> tuple[Result, StatisticsRecorder | None]:
    reduced, model = prepared(job.model, job.end, job.report)
    job = job if reduced is job.model else replace(job, model=reduced)
    result, recorder = (
        with_room(model, partial(_solve_model, job), partial(job.report, 0.0, COMPILING))
        if job.analysis == "static"
        else _solve_model(job, model, None)
    )
    judge_buckling(result, model, job.compiled)
    if job.analysis == "static" and job.times is None and result.success:
        _judge_between_samples(job, result)
    return result, recorder


def _judge_between_samples(job: Job, result: Result) -> None:
    """Statics can be judged for buckling only at samples, so a second run has those that were missing."""
    if times := missed_compressions(result):
        second = replace(job, end=times[-1], times=np.array([0.0, *times]), keep=None, keeps_duties=False)
        found = _solve_once(second)[0]
        result.message = found.message if len(found.time) > len(times) else ""  # not if it lost its way
        result.warnings += [
            text
            for text in found.warnings
            if kind_of(text) == WarningKind.BUCKLES and text not in result.warnings
        ]


def _solve_model(job: Job, given: Model, slots: Slots | None) -> tuple[Result, StatisticsRecorder | None]:
    """`given` is the job's model with its paths solved, and in statics with stand-ins for its solids."""
    is_static = job.analysis == "static"
    model = at_rest(given) if is_static else given
    if model.has_solid_contact and job.compiled and not job.ignores_solids:
        ask_for_time_stepper(partial(job.report, 0.0, COMPILING))
    system = System(
        model,
        job.compiled,
        partial(job.report, 0.0, COMPILING),
        topology_for(model, "dynamic" if model.flexible else job.analysis),
        is_static=is_static,
    )
    times = _sample_times(job.end, job.step, system.columns.count) if job.times is None else job.times
    job.report(0.0, job.report.text)
    started = time.thread_time()
    if job.keeps_duties:
        job = _keeping_duties(job, system)
    recorder: StatisticsRecorder | None
    try:
        if is_static:
            result, recorder, table = solve_statics(
                given, system, times, job.report, job.keep, job.least_panels, slots
            )
        else:
            result, recorder = _run_through_time(system, job, times)
            table = result.table
    except Cancelled as cancelled:
        if model.flexible and cancelled.result is not None:
            add_flexible_results(cancelled.result, system, None)
        raise
    result.model = job.model
    if model.flexible:
        add_flexible_results(result, system, recorder)
    if recorder and len(result.time):
        result.summary_source = partial(
            _summarise, recorder, result.time, table, result.undetermined, set(result) if is_static else None
        )
        result.accuracy_source = partial(_find_accuracy, job.plain(), system.python_laws, system.length)
        result.is_cheap = time.thread_time() - started < (CHEAP_WITH_SOLIDS if result.solids.names else CHEAP)
    return result, recorder


def _keeping_duties(job: Job, system: System) -> Job:
    """Their columns follow those that the job keeps for itself."""

    def keep(channels: Channels) -> list[int]:
        own = job.keep(channels) if job.keep else []
        return own + [column for train in drive_trains(system) for column in train.columns.values()]

    return replace(job, keep=keep) if drive_trains(system) else job


def _saying_how_long(job: Job) -> Callable[[float], None]:
    """The report of a run's progress. A script that has none gets a warning."""
    seconds = interpreted_seconds(job.model, job.end) if job.model.has_solid_contact else 0.0
    if seconds < WORTH_SAYING or not is_always_interpreted():
        return job.report
    if job.report.is_silent:
        warnings.warn(
            f"{slow_run_text(seconds)}. Install it: pip install numba", RuntimeWarning, stacklevel=2
        )
    return with_time_left(job.report, seconds)


def _run_through_time(system: System, job: Job, times: Array) -> tuple[Result, StatisticsRecorder | None]:
    is_kinematic = job.analysis == "kinematic"
    needs_drives, kept = job.needs_drives and is_kinematic, job.keep(system.channels) if job.keep else ()
    options = StepperOptions(
        job.end, job.tolerance, times, (), kept, defers_statistics=True, ignores_solids=job.ignores_solids
    )
    report = job.report if is_kinematic or job.ignores_solids else _saying_how_long(job)
    stepper = EventDrivenStepper(State(system, is_kinematic and not job.model.flexible), options)
    log = stepper.log
    stopped: Exception | None = None
    try:
        stepper.advance(0.0)
        if needs_drives:
            require_driven(job.model, log.events)
        stepper.advance(job.end, report=report)
    except Failure as failure:
        if failure.is_conflict and system.drives and system.time < EARLY * job.end:
            raise InputError(str(failure)) from None
        stopped = failure
    except Cancelled as cancelled:
        stopped = cancelled
    table, recorder = stepper.samples, stepper.statistics
    lapse = first_lapse(job.model, log.events) if needs_drives else None
    if lapse and not isinstance(stopped, Cancelled):
        table, stopped = table[: np.searchsorted(times, lapse[0])], Failure(lapse[1])
        log.events = [event for event in log.events if event.time <= lapse[0]]
        driven = replace(job, end=float(times[len(table) - 1]), times=times[: len(table)], needs_drives=False)
        recorder = _solve_once(driven)[1] if len(table) > 1 else None
    result = new_result(system, job.analysis, times[: len(table)], table, log)
    result.message, result.model = str(stopped or ""), job.model
    stepper.complete(result)
    judge_energy(result, job.tolerance, system, stepper.largest_load)
    if isinstance(stopped, Cancelled):
        raise Cancelled(result.message, result)
    return result, recorder


def _summarise(
    recorder: StatisticsRecorder,
    times: Array,
    table: Array,
    undetermined: list[str],
    static_channels: set[str] | None,
    progress: Progress | None,
) -> Summary:
    summary = recorder.summary(times, table, undetermined, Reporter(progress, "Finding the peaks"))
    return static_summary(summary, static_channels) if static_channels else summary


def _find_accuracy(
    job: Job, laws: list[RecordedLaw], length: float, result: Result, progress: Progress | None
) -> Accuracy:
    for law in laws:
        law.require_unchanged()
    end, report = float(result.time[-1]) or job.end, Reporter(progress, "Estimating the accuracy")
    times = result.time if job.analysis == "static" else times_around(result.time)
    second = replace(job, end=end, times=times, tolerance=finer(job.tolerance), report=report)
    second = replace(second, least_panels=FINER_PANELS, keeps_duties=False)
    return estimate(result, _solve_once(second)[0], job.tolerance, length)
