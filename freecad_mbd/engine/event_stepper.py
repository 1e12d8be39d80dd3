"""The event-driven Stepper: smooth motion by adaptive steps, and a new choice of modes at each event.

While solids touch, it leaves the steps to time_stepper.py.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from ..errors import InputError
from ..kernels import codes
from ..model import Model
from ..results.result import Result
from ..results.summary import Summary
from ..spatial import Array
from .event_handling import EventHandler
from .events import may_tilt, tilted_circle
from .failures import Failure, failure_for
from .initial_conditions import apply_initial_conditions
from .integration import Integrator
from .mesh_play import topology_for
from .stall_detection import StallDetector
from .state import Stage, State
from .statistics import StatisticsRecorder
from .stepper import Report, StepperOptions
from .system import System
from .tool_paths import with_paths_solved

if TYPE_CHECKING:
    from .time_stepper import TimeStepper

# Past the end of a sliding mode, as a share of the time in which the mechanism moves by its size.
EULER_STEP = 1e-9
STEP_AFTER_JAM = 1e-6  # as a share of the run; the steps before one have shrunk to nothing


class EventDrivenStepper:
    """See `Stepper`."""

    def __init__(self, state: State, options: StepperOptions) -> None:
        self.state, self._options, self._system = state, options, state.system
        self._input_forces = [state.input_force(name) for name in options.inputs]
        self._events = EventHandler(state, options.end)
        self.log = self._events.log
        self._stalls = StallDetector(state.system, options.end)
        self._has_circles = may_tilt(state.model)
        self._integrator: Integrator | None = None
        self.statistics: StatisticsRecorder | None = None  # from the first step on
        self.largest_load = 0.0  # N
        self.time_stepper: TimeStepper | None = None
        if state.model.has_solid_contact and not options.ignores_solids:
            from .time_stepper import TimeStepper  # here, since most models start sooner without its kernels

            self.time_stepper = TimeStepper(state, self.log, options)
            self._events.settles_solids = self.time_stepper.settles

    @property
    def samples(self) -> Array:
        return self._integrator.samples if self._integrator else np.empty((0, self._system.columns.count))

    def summary(self, report: Report | None = None) -> Summary:
        if self.statistics is None:
            return Summary()
        times, marked = np.asarray(self._options.times, dtype=float), self._system.undetermined_channels()
        return self.statistics.summary(times, self.samples, marked, report)

    def complete(self, result: Result) -> None:
        """Add what the run found of its solids to a result of its samples."""
        if self.time_stepper:
            self.time_stepper.complete(result, self.statistics)

    def advance(self, until: float, inputs: Array | None = None, report: Report | None = None) -> None:
        state, options = self.state, self._options
        if not state.time <= until <= options.end:
            raise InputError(
                f"A step cannot end at {until:.6g} s. "
                f"Choose a time from {state.time:.6g} to {options.end:.6g} s."
            )
        if inputs is not None:
            state.set_inputs(self._input_forces, inputs)
        self._settle()
        if until == state.time:
            return
        if self._integrator is None or self.statistics is None:
            self._integrator = Integrator(self._system, options.times)
            defers = options.defers_statistics and not (options.inputs or self.time_stepper)
            defers = defers and not self._system.segments  # a cable's whole turns are counted as it goes
            self.statistics = StatisticsRecorder(self._system, options.kept_columns, may_defer=defers)
        try:
            self._integrate(self._integrator, self.statistics, until, report)
        except BaseException:
            self.statistics.end_at_last_sample()
            raise
        finally:
            state.forget_outputs()
        self.statistics.end_here()

    def _settle(self) -> None:
        """Choose the modes, unless they are known for this state and these inputs."""
        state, w, options = self.state, self._system.w, self._options
        if state.stage is Stage.DRAWN:
            apply_initial_conditions(self._events, options.end, options.tolerance)
        else:
            w.end_time, w.tolerance = options.end, options.tolerance
            if state.stage is Stage.SETTLED:
                self._events.breakpoints.enter_span()
            else:
                self._events.handle_breakpoint()
        state.mark_settled()
        w.restarts = 1

    def _integrate(
        self, integrator: Integrator, statistics: StatisticsRecorder, until: float, report: Report | None
    ) -> None:
        system, w, stalls, events = self._system, self._system.w, self._stalls, self.log.events
        # A step may pass the end to straddle a singular position, if only its samples are wanted.
        pause = until if until < w.end_time or not len(self._options.times) else math.inf
        while True:
            w.next_breakpoint = min(w.next_breakpoint, pause)
            if self._has_circles:  # their tilt is checked after every step
                w.max_steps = 1
            outcome = integrator.advance(self.time_stepper.advance if self.time_stepper else None)
            statistics.drain()
            self.largest_load = max(self.largest_load, w.start_load)
            if self._has_circles and (message := tilted_circle(system)):
                raise Failure(message)
            if outcome == codes.DONE:
                self.state.stage = Stage.UNSETTLED  # what happens at the very end is left to the next run
                return
            if report:
                report(w.time / w.end_time)
            if w.time >= pause and outcome in (codes.EVENT, codes.BREAKPOINT):
                self._events.handle_breakpoint()
                return
            if stalls.has_stalled():
                raise failure_for(system, codes.STALLED)
            if stalls.seems_jammed() and not w.step_taken:
                outcome = codes.STALLED
            if outcome != codes.PAUSED:
                if message := stalls.trouble_with(events):
                    raise Failure(message)
                self._handle(outcome)
                w.restarts = 1

    def _handle(self, outcome: int) -> None:
        w, known = self._system.w, len(self.log.events)
        if outcome == codes.BREAKPOINT:
            self._events.handle_breakpoint()
        elif outcome == codes.EVENT:
            self._events.handle_event()
            if len(self.log.events) == known and not w.is_time_stepping:
                w.step = self._stalls.step_after_idle_event()
        else:  # a sliding mode has no continuation: it jams, or goes on in another mode
            try:
                self._events.jam_or_fail(outcome)
            except Failure:
                if not (self._events.may_jam(outcome) and self._stalls.may_try_again()):
                    raise
                self._take_euler_step()
            self._events.select_modes()
            w.step = max(w.step, STEP_AFTER_JAM * w.end_time)

    def _take_euler_step(self) -> None:
        """A tiny one, since just short of the end of a sliding mode the same mode would be chosen again."""
        w = self._system.w
        positions, freedoms = w.position_count, w.freedom_count
        rates = np.array(w.stages[: positions + freedoms])
        acceleration = max(
            np.abs(rates[positions:] / w.freedom_scale[:freedoms]).max(), w.typical_acceleration
        )
        step = min(
            EULER_STEP / max(math.sqrt(acceleration), 1 / w.end_time),
            0.5 * (min(w.next_breakpoint, w.end_time) - w.time),
        )
        w.q[:positions] = (w.q[:positions] + step * rates[:positions]).tolist()
        w.u[:freedoms] = (w.u[:freedoms] + step * rates[positions:]).tolist()
        w.time += float(step)


def starting_state(model: Model, compiled: bool = False) -> State:
    """The state in which a run of a model starts. Raises Failure or InputError if it cannot start.

    For one instant, the interpreter is quicker than loading the compiled kernels, unless it searches solids.
    """
    model, is_kinematic = with_paths_solved(model), model.analysis == "kinematic"
    topology = topology_for(model, "kinematic" if is_kinematic else "dynamic")
    state = State(System(model, compiled or model.has_solid_contact, topology=topology), is_kinematic)
    stepper = EventDrivenStepper(state, StepperOptions(model.end_time, model.tolerance))
    stepper.advance(0.0)
    if stepper.time_stepper:
        if found := stepper.time_stepper.touches.found:
            return starting_state(model.replace(contacts=(*model.contacts, *found)), compiled)
        stepper.time_stepper.describe()
    return state
