"""Calling the kernels' time loop in chunks, and collecting what it samples."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager

import numpy as np
from numpy.typing import NDArray

from ..kernels import codes
from .layout.allocation import implicit_fields
from .statistics import Gatherer
from .system import System

Array = NDArray[np.float64]
MOST_STEPS_A_CALL = 2048
SECONDS_A_CALL = 0.05
TABLE_ENTRIES = 200_000


class Stepper:
    """Runs a system from time zero. `take(first, rows)` gets the samples as they come.

    It may get some of them again, if their step fails its audit.
    """

    searches_between = True  # the audit is tested with this off

    def __init__(
        self,
        system: System,
        end: float,
        tolerance: float,
        times: Sequence[float] | Array = (),
        take: Callable[[int, Array], None] = lambda first, rows: None,
    ) -> None:
        self._system, self._take = system, take
        self.gatherer: Gatherer | None = None
        w = system.w
        # Taking samples must hand back control as often as taking steps does.
        room = max(1, min(len(times), TABLE_ENTRIES // w.column_count // (1 if system.is_compiled else 50)))
        system.install({"sample_times": times, "table": room * w.column_count})
        w.freedom_origin[:], w.largest_travel = w.q[: w.freedom_count], 0.0
        w.freedom_travel[:] = w.freedom_peak_rate[:] = [0.0] * w.freedom_count
        is_soft = any(contact.compliance for contact in system.model.contacts)
        w.has_springs, w.peak_acceleration = int(w.force_count > 0 or is_soft), 0.0
        w.sampled_orientation[:] = [1.0, 0.0, 0.0, 0.0] * w.body_count
        w.searches_between, w.retry_fraction = int(self.searches_between), 0.0
        w.sample_count, w.next_sample, w.table_capacity, w.table_rows = len(times), 0, room, 0
        w.time, w.end_time, w.next_breakpoint, w.tolerance = 0.0, end, math.inf, tolerance
        w.step, w.max_step, w.step_taken = min(1e-3, 0.01 * end), math.inf, 0.0
        w.implicit = w.window_steps = w.trial_interval = w.is_retry = 0
        w.max_steps, w.restarts = (64 if system.is_compiled else 1), 1

    def advance(self) -> int:
        """Run for a moment, or up to whatever stops the kernels sooner. Returns the outcome."""
        w, started = self._system.w, time.perf_counter()
        outcome = self._system.run(codes.ADVANCE)
        if outcome == codes.NEEDS_MATRICES:
            self._system.install(implicit_fields(w.state_count, w.core_count))
            outcome, w.restarts = codes.PAUSED, 1
        if self.gatherer:
            self.gatherer.drain()
        if w.step_count:
            pace = (time.perf_counter() - started) / w.step_count
            w.max_steps = int(min(max(SECONDS_A_CALL / max(pace, 1e-7), 1), MOST_STEPS_A_CALL))
        if w.table_rows:
            rows = np.asarray(w.table[: w.table_rows * w.column_count]).reshape(w.table_rows, -1)
            self._take(w.next_sample - w.table_rows, rows)
            w.table_rows = 0
        return outcome


@contextmanager
def geometry_only(system: System) -> Iterator[None]:
    """Leave out forces, friction, stops, contacts and switches, and hold still whatever is not driven."""
    w = system.w
    counts = ("site_count", "contact_count", "force_count", "condition_count", "guard_count")
    changes = dict.fromkeys(counts, 0) | {"kinematic": 1}
    saved = {name: getattr(w, name) for name in changes}
    for name, value in changes.items():
        setattr(w, name, value)
    try:
        yield
    finally:
        for name, value in saved.items():
            setattr(w, name, value)


def travel(
    system: System,
    distances: Mapping[int, float],
    shares: Sequence[float] | Array = (),
    take: Callable[[int, Array], None] = lambda first, rows: None,
) -> tuple[int, float]:
    """Move some freedoms steadily by these distances, on the present branch, sampling at `shares` of the way.

    They stay held. Returns the outcome, DONE or a fault, and the share of the way that was made.
    """
    w = system.w
    stepper = Stepper(system, 1.0, 1e-9, shares, take)
    w.law_start, w.law_stop = -math.inf, math.inf
    for freedom, distance in distances.items():
        system.hold(freedom, system.ramp_program, distance, float(w.q[freedom]))
    w.target_twist[:], w.target_rate[:] = [0.0] * len(w.target_twist), [0.0] * w.freedom_count
    with geometry_only(system):
        outcome = system.run(codes.MATCH_VELOCITY)
        if outcome == codes.DONE:
            while (outcome := stepper.advance()) == codes.PAUSED:
                pass
    for freedom in distances:
        system.hold(freedom)
    share, w.time = w.time, 0.0
    w.u[:], w.integrals[:] = [0.0] * w.freedom_count, [0.0] * w.integral_count
    w.peak_rate = 0.0
    return outcome, share
