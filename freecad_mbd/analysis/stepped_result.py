"""The Result of a run that a script advances, at any point of it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import nullcontext
from functools import partial
from typing import TYPE_CHECKING, NoReturn

from ..engine.buckling import judge_buckling
from ..engine.failures import Failure, record
from ..engine.flexible.flexible_results import add_flexible_results
from ..engine.period_stepper import PeriodStepper
from ..engine.result_builder import energy_limit, judge_energy, new_result
from ..errors import InputError, SolveError
from ..model import Model
from ..results.event_log import RunLog
from ..results.result import Progress, Result
from ..results.summary import Deferrable, Summary
from .simulation import warn_of_loads
from .surprises import find_surprises

if TYPE_CHECKING:
    from ..engine.present_touches import PresentTouches


def stepped_result(
    model: Model, stepper: PeriodStepper, touches: PresentTouches | None, tolerance: float, stop: str
) -> Result:
    """`stop` says why the run cannot go on, if so. Later steps leave the result as it is."""
    system, recorder = stepper.state.system, stepper.statistics
    try:
        times, table = stepper.samples_so_far(None if stop else record(system))
    except Failure as failure:
        raise SolveError(str(failure)) from None
    log = RunLog(list(stepper.log.events), list(stepper.log.warnings))
    result = new_result(system, "dynamic", times, table, log)
    result.message, result.model = stop, model
    result.inputs = stepper.inputs_so_far(len(times))
    with touches.as_last_sample() if touches and not stop else nullcontext():
        stepper.complete(result)
    judge_energy(result, tolerance, system, stepper.largest_load)
    if result.success and not result.energy_error <= energy_limit(tolerance):
        result.message = (
            f"The energy does not balance: the error reaches {100 * result.energy_error:.2g} % of the energy "
            f"exchanged. Give the simulation a finer tolerance than {tolerance:.2g}."
        )
    if model.flexible:
        add_flexible_results(result, system, recorder)
        judge_buckling(result, system.model, system.is_compiled)
    if len(result.time):
        further, recorder.further = recorder.further, dict
        summary = recorder.summary(result.time, result.table, result.undetermined, None)
        result.summary_source = partial(_completed, summary, further)
        result.accuracy_source = _no_accuracy
        warn_of_loads(result, system)
        result.surprises = [surprise.text for surprise in find_surprises(model, result)]
    if stepper.singular_time is not None:
        result.surprises.append(
            f"The mechanism is beside a singular position at {stepper.singular_time:.6g} s. The joint loads "
            "of a rigid model can grow without bound there, so their peaks tell only how near a step came. "
            "To find them, put a bushing in the loop."
        )
    return result


def _completed(
    summary: Summary, further: Callable[[], Mapping[str, Deferrable]], progress: Progress | None
) -> Summary:
    """The statistics of solids need their gaps, which are measured only when they are wanted."""
    if summary.statistics:
        summary.add(further())
    return summary


def _no_accuracy(result: Result, progress: Progress | None) -> NoReturn:
    raise InputError(
        "The inputs of this run came from a script, so it cannot be solved again to estimate its accuracy. "
        "Run the script with a finer tolerance, and compare."
    )
