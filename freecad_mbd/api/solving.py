"""`simulate` as scripts call it, and compiling ahead. Only scripts ever wait for the compiler."""

from __future__ import annotations

from contextlib import AbstractContextManager, nullcontext
from functools import partial
from itertools import count

from ..analysis import simulation
from ..analysis.simulation import COMPILING, Progress, Reporter
from ..errors import Cancelled, InputError, SolveError
from ..kernels.compilation.builds import FULL, SOLIDS, STEPPING
from ..kernels.compilation.compiler import compiler, is_interpreter_forced, waiting_for_kernels
from ..model import Model
from ..results.result import Result

_calls = count()  # of `simulate` and `Simulation` in this process


def waiting_after_first_run() -> AbstractContextManager[None]:
    return waiting_for_kernels() if next(_calls) else nullcontext()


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

    Until the solver is compiled, the first call in a process is interpreted. Later calls wait for the
    compiler, so that a script which times or batches runs gets the full speed.
    """
    with waiting_after_first_run():
        return simulation.simulate(model, end, step, tolerance, analysis=analysis, progress=progress)


def run_to_show(
    model: Model, result: Result | None, progress: Progress | None
) -> tuple[Result, SolveError | None]:
    """The result that is given, or else a new one. A run that fails comes with its error."""
    if result is None:
        try:
            return simulate(model, progress=progress), None
        except SolveError as error:
            if isinstance(error, Cancelled) or error.result is None or len(error.result.time) < 2:
                raise
            return error.result, error
    if not isinstance(result, Result) or set(result.bodies) != {body.name for body in model.bodies}:
        raise InputError("The result is not one of this model. Leave it out, to have the model solved.")
    return result, None


def compile_solver(progress: Progress | None = None) -> bool:
    """Wait until the whole solver is compiled and loaded. False if runs will be interpreted instead."""
    announce = partial(Reporter(progress, COMPILING), 0.0, COMPILING)
    with waiting_for_kernels():
        return not is_interpreter_forced() and all(
            compiler().entry(build, announce) for build in (FULL, SOLIDS, STEPPING)
        )


def why_interpreted() -> str:
    """After `compile_solver` has returned False."""
    if is_interpreter_forced():
        return "FREECAD_MBD_INTERPRET is set, so nothing is compiled. Unset it."
    if compiler().problem:
        return f"numba does not work: {compiler().problem}."
    return "Compiling needs the library numba, which is missing. Install it: pip install numba"
