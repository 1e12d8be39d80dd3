"""Calling the kernels' time loop in chunks, and collecting what it samples."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager

import numpy as np

from ..errors import InputError
from ..kernels import codes
from ..kernels.compilation.workspace_table import Arena
from ..kernels.integrators.radau_coefficients import FEWEST_STAGES
from ..spatial import Array
from .layout.implicit_arrays import implicit_fields
from .system import System

MOST_STEPS_A_CALL = 2048
SECONDS_A_CALL = 0.05  # so that progress is reported, and a run can be cancelled
BUFFER_ENTRIES = 50_000  # of the samples that the kernels hold between two calls
SMALL_TABLE = 10_000  # entries, which are not worth freeing
INTERPRETER_SLOWNESS = 50
FIRST_STEP = 1e-3  # s; the error control soon finds a better one
TRAVEL_TOLERANCE = 1e-9


def reset_integrator(system: System, end: float, tolerance: float) -> None:
    """Go to time zero, and forget the motion so far, against which errors are measured."""
    w = system.w
    w.freedom_origin[:], w.largest_travel = w.q[: w.freedom_count], 0.0
    w.part_peak_energy[:] = [0.0] * w.part_count
    w.freedom_travel[:] = w.freedom_peak_rate[:] = [0.0] * w.freedom_count
    is_compliant = any(contact.compliance for contact in system.model.contacts)
    w.has_springs, w.peak_acceleration = int(w.force_count > 0 or is_compliant), 0.0
    w.sampled_orientation[:] = [1.0, 0.0, 0.0, 0.0] * w.body_count
    w.time, w.end_time, w.next_breakpoint, w.tolerance = 0.0, end, math.inf, tolerance
    w.step, w.max_step = min(FIRST_STEP, 0.01 * end), math.inf
    w.implicit = w.window_steps = w.trial_interval = w.stage_wait = 0
    w.explicit_cost = 0.0


def start_implicitly(system: System) -> None:
    """For good: the explicit method lets stiff shapes ring within its tolerance, as large loads."""
    system.w.implicit, system.w.explicit_cost = FEWEST_STAGES, math.inf


class Integrator:
    """Integrates a system up to its next event, and keeps a row of outputs for each of `times`."""

    searches_between = True  # for events between a step's nodes; the verification is tested with this off

    def __init__(self, system: System, times: Sequence[float] | Array = ()) -> None:
        self._system, w = system, system.w
        try:
            self._table = np.empty((len(times), w.column_count))
        except MemoryError:
            raise InputError(
                f"{len(times):,} samples do not fit in memory. Use a longer step, or end sooner."
            ) from None
        self._count = 0
        # Taking samples must hand back control as often as taking steps does.
        entries = BUFFER_ENTRIES // (1 if system.is_compiled else INTERPRETER_SLOWNESS)
        capacity = max(1, min(len(times), entries // w.column_count))
        system.install(
            Arena({"sample_times": times, "table": capacity * w.column_count}, ends_with_buffer=True)
        )
        w.sample_count, w.next_sample, w.table_capacity, w.table_rows = len(times), 0, capacity, 0
        w.searches_between, w.retry_fraction = int(self.searches_between), 0.0
        w.step_taken, w.is_retry, w.has_statistics = 0.0, 0, 0
        w.max_steps, w.restarts = (64 if system.is_compiled else 1), 1

    @property
    def samples(self) -> Array:
        return self._table[: self._count]

    def advance(self, take_steps: Callable[[], int] | None = None) -> int:
        """Run for a moment, or up to whatever stops the kernels sooner. Returns the outcome."""
        w, started = self._system.w, time.perf_counter()
        try:
            outcome = take_steps() if take_steps else self._system.run(codes.ADVANCE)
        finally:
            self._collect_rows()
        if outcome == codes.NEEDS_MATRICES:
            self._system.install(implicit_fields(w))
            outcome, w.restarts = codes.PAUSED, 1
        if w.step_count:
            seconds_a_step = max((time.perf_counter() - started) / w.step_count, 1e-7)
            w.max_steps = int(min(max(SECONDS_A_CALL / seconds_a_step, 1), MOST_STEPS_A_CALL))
        if outcome == codes.DONE and self._count == len(self._table) and self._table.size > SMALL_TABLE:
            self._system.install({"table": 0, "sample_times": 0})  # a Result may keep the system
        return outcome

    def _collect_rows(self) -> None:
        w = self._system.w
        self._count = w.next_sample  # it goes back if a step fails its verification
        if w.table_rows:
            rows = np.asarray(w.table[: w.table_rows * w.column_count]).reshape(w.table_rows, -1)
            self._table[self._count - w.table_rows : self._count] = rows
            w.table_rows = 0


class OpenEndedIntegrator(Integrator):
    """One that learns the times of its samples as it goes."""

    def __init__(self, system: System) -> None:
        super().__init__(system)
        self._times = np.empty(0)

    @property
    def times(self) -> Array:
        return self._times[: self._system.w.sample_count]

    def add_sample(self, time: float) -> None:
        w = self._system.w
        if (count := w.sample_count) == len(self._times):
            table = np.empty((2 * count + 16, w.column_count))
            table[:count] = self._table
            self._table, self._times = table, np.resize(self._times, len(table))
            self._system.install({"sample_times": self._times})
        self._times[count] = w.sample_times[count] = time
        w.sample_count += 1


@contextmanager
def geometry_only(system: System) -> Iterator[None]:
    """Leave out forces, friction, stops, contacts and switches, and hold still whatever is not driven."""
    w = system.w
    counts = ["site_count", "contact_count", "segment_count", "force_count", "reading_count"]
    counts += ["condition_count", "guard_count"]
    changes = dict.fromkeys(counts, 0) | {"kinematic": 1}
    saved = {name: getattr(w, name) for name in changes}
    for name, value in changes.items():
        setattr(w, name, value)
    try:
        yield
    finally:
        for name, value in saved.items():
            setattr(w, name, value)


def move_freedoms(system: System, distances: Mapping[int, float]) -> bool:
    """Move some freedoms steadily by these distances, on the present branch. False if that fails."""
    w = system.w
    reset_integrator(system, 1.0, TRAVEL_TOLERANCE)
    integrator = Integrator(system)
    w.law_start, w.law_stop = -math.inf, math.inf
    for freedom, distance in distances.items():
        system.hold(freedom, system.ramp_program, distance, float(w.q[freedom]))
    w.target_twist[:], w.target_rate[:] = [0.0] * len(w.target_twist), [0.0] * w.freedom_count
    with geometry_only(system):
        outcome = system.run(codes.MATCH_VELOCITY)
        if outcome == codes.DONE:
            while (outcome := integrator.advance()) == codes.PAUSED:
                pass
    for freedom in distances:
        system.hold(freedom)  # which clears the ramp's rate
        system.free(freedom)
    w.u[:], w.integrals[:] = [0.0] * w.freedom_count, [0.0] * w.integral_count
    w.time = w.peak_rate = 0.0
    return outcome == codes.DONE
