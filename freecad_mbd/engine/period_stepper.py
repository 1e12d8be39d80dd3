"""The Stepper for a run with no known end, whose inputs are set from outside, one period at a time."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ..errors import InputError
from ..kernels import codes, dispatch, periods
from ..kernels.float_limits import HUGE
from ..kernels.integrators.error_control import RESOLUTION
from ..results.trajectory import BodyMotion
from ..spatial import Array
from .breakpoints import Breakpoints
from .event_stepper import EventDrivenStepper
from .failures import require
from .integration import OpenEndedIntegrator
from .short_tape import ShortTape
from .stall_detection import StallDetector
from .state import Stage, State
from .statistics import StatisticsRecorder
from .stepper import StepperOptions

# The run's end is a horizon, up to which the laws' breakpoints are known. It stays ahead by this share.
LEAST_LEAD = 1e-9
REFUSED = periods.REFUSED  # the outcome of `take` for a wrong request
LARGEST = 1e-6 * HUGE  # of a number in a request, so that their sum is not refused


class PeriodStepper(EventDrivenStepper):
    """For each period: `request(length, *inputs)`, then `take()`, and `finish` unless that returns DONE.

    `take` is one call of kernels/periods.py, and covers the whole of a period in which nothing happens.
    """

    statistics: StatisticsRecorder
    _integrator: OpenEndedIntegrator
    request: Callable[..., None]
    take: Callable[[], int]

    def __init__(self, state: State, tolerance: float, sample_spacing: float) -> None:
        super().__init__(state, StepperOptions(state.model.end_time, tolerance))
        system, w = self._system, self._system.w
        self.advance(0.0)
        self._integrator, self.statistics = OpenEndedIntegrator(system), StatisticsRecorder(system)
        self._tape = ShortTape(state)
        self._settled_for: list[float] | None = None  # the inputs for which the modes were chosen
        self._given: list[
            tuple[float, list[float]]
        ] = []  # the inputs of the samples that are not on the tape
        self.singular_time: float | None = None  # when a period first ended beside a singular position
        w.sample_spacing = sample_spacing
        # The error of a short step of a decay is (rate * step)^3 / 24.
        w.short_step_ratio = max(1 / (math.sqrt(RESOLUTION) * (24 * tolerance) ** (1 / 3)), 1.0)
        self._lay_out_inputs()

    def add_inputs(self, values: dict[str, float]) -> None:
        """Make inputs of the forces with these names. They follow the others in a request."""
        forces = [self.state.input_force(name) for name in values]
        for name, force in zip(values, forces, strict=True):
            if [*self._input_forces, *forces].count(force) > 1:
                raise InputError(f"'{name}' is already an input under its other name. Keep to one of them.")
        self._tape.replay()
        self.state.set_inputs(forces, list(values.values()))
        self._input_forces += forces
        self._lay_out_inputs()

    @property
    def inputs(self) -> list[float]:
        """The values that act now."""
        w = self._system.w
        return [float(w.program_registers[register]) for register in w.input_register]

    def _lay_out_inputs(self) -> None:
        system, count = self._system, len(self._input_forces)
        registers = [system.input_register(force) for force in self._input_forces]
        system.install({"input_count": count, "input_register": registers, "request": count + 1})
        self._tape.allocate()
        self.request, self._settled_for = system.writer("request"), None
        self._choose_steps()

    def _choose_steps(self) -> None:
        """Short steps are taken again from their states alone, so nothing else of the past may matter."""
        system, w = self._system, self._system.w
        has_history = (
            w.level_count or w.follower_count or system.segments or self.state.switches.are_pending()
        )
        is_watched = self.time_stepper or self._has_circles or w.part_count or any(w.force_is_opaque)
        w.takes_short_steps = int(not (has_history or is_watched))
        self.take = system.runner(dispatch.TAKE_PERIOD)

    @property
    def sample_count(self) -> int:
        return len(self._integrator.times) + self._tape.sample_count

    def finish(self, outcome: int) -> None:
        """Do what `take` has left. Raises Failure if the motion cannot be followed."""
        w = self._system.w
        if self._tape.drain():
            self._settled_for = None
        if outcome == periods.UNFINISHED:
            if w.period_end * (1 + LEAST_LEAD) >= w.end_time:
                self._move_horizon(w.period_end)
            if w.sample_is_due:
                self._integrator.add_sample(w.time)
                self._given.append((w.time, self.inputs))
            if (inputs := self.inputs) != self._settled_for:
                self.state.stage, self._settled_for = Stage.UNSETTLED, inputs
            self.advance(self._events.breakpoints.nearby(w.period_end))
            if self.singular_time is None and self._is_beside_singularity():
                self.singular_time = w.time
        self._choose_steps()

    def _is_beside_singularity(self) -> bool:
        w = self._system.w
        is_near = w.crossing_speed > 0 or w.start_pivot < periods.LEAST_PIVOT
        return bool(self._system.topology.loops and is_near and not w.is_time_stepping)

    def inputs_so_far(self, count: int) -> dict[str, Array]:
        """As in `Trajectory.inputs`, for the first `count` of the samples and the present."""
        given = [([time], np.array([values])) for time, values in (*self._given, (math.inf, self.inputs))]
        blocks, width = [*self._tape.inputs, *given], len(self._input_forces)
        table, first = np.full((sum(len(own) for _, own in blocks), width), math.nan), 0
        for _, own in blocks:
            table[first : first + len(own), : own.shape[1]] = own
            first += len(own)
        order = np.argsort(np.concatenate([times for times, _ in blocks]), kind="stable")[:count]
        forces = self._system.model.forces
        return {forces[force].name: table[order, i] for i, force in enumerate(self._input_forces)}

    def record(self) -> None:
        """Fill the system's row of outputs for the present, or raise Failure."""
        require(self._system, codes.RECORD)

    def _move_horizon(self, until: float) -> None:
        """A law that fails further on is no fault until the run gets there."""
        lead = 1.0
        while True:
            end = until * (1 + lead)
            try:
                self._events.breakpoints = Breakpoints(self._system, end, self.state.switches.times())
                break
            except InputError:
                if (lead := lead / 8) < 8 * LEAST_LEAD:
                    raise
        self._options, self._stalls = replace(self._options, end=end), StallDetector(self._system, end)

    def samples_so_far(self, last_row: Array | None) -> tuple[Array, Array]:
        """The times and rows of all periods' samples, and then any row for the present."""
        self._tape.replay()
        rows = self._integrator.samples
        blocks = [(self._integrator.times[: len(rows)], rows), *self._tape.samples]
        times = np.concatenate([own for own, _ in blocks])
        order, first = np.argsort(np.argsort(times, kind="stable")), 0
        table = np.empty((len(times) + (last_row is not None), rows.shape[1]))
        for _, block in blocks:
            table[order[first : first + len(block)]] = block
            first += len(block)
        self.largest_load = max(self.largest_load, self._system.w.peak_load)
        if last_row is None:
            return np.sort(times), table
        table[-1] = last_row
        for column in self._system.columns.body_columns().values() if len(times) else ():
            before, now = BodyMotion.in_rows(table[-2:], column).orientation
            now *= math.copysign(1.0, before @ now)
        return np.append(np.sort(times), self.state.time), table
