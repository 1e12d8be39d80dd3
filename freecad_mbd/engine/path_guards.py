"""The laws' guards (law_guards.py) along a path that Python follows, as statics does."""

from __future__ import annotations

import math
from collections.abc import Container, Sequence
from typing import NamedTuple

from ..kernels import dispatch
from ..kernels.lobatto import NODE_PLACES
from .system import System

NODE_SHARES = (NODE_PLACES + 1) / 2


class GuardReading(NamedTuple):
    signals: list[float]
    lows: list[float]
    highs: list[float]
    scales: list[float]


class Exit(NamedTuple):
    """Where a law first has a corner, or has crossed as much of a smooth feature as one step may."""

    share: float  # of the way; above 1 if neither happens
    is_corner: bool
    guard: int = -1


def read_guards(system: System) -> GuardReading:
    """As they were at the last RECORD."""
    w = system.w
    return GuardReading(list(w.guard_signal), list(w.guard_low), list(w.guard_high), list(w.guard_scale))


def first_exit(system: System, readings: Sequence[GuardReading], ignored: Container[int] = ()) -> Exit:
    """From a reading at each of NODE_SHARES of a path. It is an estimate, and exact if the path is smooth."""
    w = system.w
    if not w.guard_count:
        return Exit(2.0, False)
    _, w.guard_low[:], w.guard_high[:], w.guard_scale[:] = readings[0]
    w.guard_size[:] = list(map(max, w.guard_size, *(reading.scales for reading in readings)))
    w.signals[:] = [value for reading in readings for value in (*[0.0] * w.site_count, *reading.signals)]
    for guard in range(w.guard_count):
        if guard in ignored:
            w.signals[w.site_count + guard] = math.nan
    system.run(dispatch.FIND_EXIT)
    return Exit(float(w.retry_fraction), bool(w.ends_at_corner), int(w.fault_index))
