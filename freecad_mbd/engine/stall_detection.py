"""Noticing that a run has stalled, so that it ends soon and says why."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

from ..errors import quoted
from ..results.event_log import Event
from .system import System

MOST_EVENTS = 1_000_000
MOST_EVENTS_AT_ONCE = 200
AT_ONCE = 1e-10  # as a share of the run
# In 1/s: between events that chatter, the usual acceleration changes the scaled rates by less than this.
CHATTER = 1e-3
MOST_CHATTER = 2000  # such events, at a rate that would exceed MOST_EVENTS
# The most steps within a share of the run: just before a jam, and in two ways of never getting to the end.
JAM_STEPS, STALL_STEPS, CRAWL_STEPS = 1000, 4000, 200_000
STALL_SPAN, CRAWL_SPAN = 1e-7, 1e-4
SHORTEST_STEP = 1e-9  # after an event that changed nothing, as a share of the run


@dataclass
class RateLimit:
    """Counts steps or events while time advances by less than `span` seconds."""

    most: int
    span: float
    start: float = 0.0
    used: int = 0
    slowest_impact: float = math.inf

    def is_exceeded(self, time: float, count: int) -> bool:
        if time > self.start + self.span:
            self.start, self.used, self.slowest_impact = time, 0, math.inf
        else:
            self.used += count
        return self.used > self.most

    def note_impact(self, speed: float) -> None:
        """Impacts that die away come to an end, however thickly they follow each other."""
        if 0 < speed < self.slowest_impact:
            self.used, self.slowest_impact = 0, speed


class StallDetector:
    def __init__(self, system: System, end: float) -> None:
        self._system = system
        self._jammed = RateLimit(JAM_STEPS, STALL_SPAN * end)
        self._stalled = [RateLimit(STALL_STEPS, STALL_SPAN * end), RateLimit(CRAWL_STEPS, CRAWL_SPAN * end)]
        self._at_once = RateLimit(MOST_EVENTS_AT_ONCE, AT_ONCE * end)
        self._chatter = RateLimit(MOST_CHATTER, MOST_CHATTER / MOST_EVENTS * end)
        self._last_event_time = self._interval = 0.0
        self._last_try = -math.inf

    def seems_jammed(self) -> bool:
        """Whether the last steps were as short as they are just before a jam. Ask after each advance."""
        return self._jammed.is_exceeded(self._system.w.time, self._system.w.step_count)

    def has_stalled(self) -> bool:
        """Whether the run would never end at the rate of the last steps. Ask after each advance."""
        w = self._system.w
        return any(limit.is_exceeded(w.time, w.step_count) for limit in self._stalled)

    def step_after_idle_event(self) -> float:
        """An event that changes nothing may be the interpolant's own error, above all if it comes soon."""
        step = float(self._system.w.step)
        return min(
            0.25 * step, max(1e3 * self._interval, 0.01 * step, SHORTEST_STEP * self._system.w.end_time)
        )

    def may_try_again(self) -> bool:
        """True once at each place where the steps have shrunk to nothing."""
        w = self._system.w
        last, self._last_try = self._last_try, w.time
        return bool(w.time > last + STALL_SPAN * w.end_time)

    def trouble_with(self, events: Sequence[Event]) -> str | None:
        """The failure, if the event that ended the last step is one too many. `events` are those so far."""
        w = self._system.w
        self._interval, self._last_event_time = w.time - self._last_event_time, w.time
        if len(events) > MOST_EVENTS:
            return (
                f"The run reaches the limit of {MOST_EVENTS:,} events at {w.time:.6g} s, the last of them in "
                f"'{events[-1].name}'. End it sooner, or lower the restitution there."
            )
        for limit in (self._jammed, *self._stalled, self._chatter):
            limit.note_impact(w.last_approach)
        chatters = w.site_count > 0 and w.ends_in_event and self._interval * w.typical_acceleration < CHATTER
        if self._at_once.is_exceeded(w.time, 1) or self._chatter.is_exceeded(w.time, int(chatters)):
            is_massless = any(not body.mass for body in self._system.model.bodies)
            remedy = "give the massless parts there a mass" if is_massless else "the tolerance"
            return (
                f"{self._unsettled(events)} cannot settle on sticking, slipping or parting at "
                f"{w.time:.6g} s. Change a coefficient slightly, or {remedy}."
            )
        return None

    def _unsettled(self, events: Sequence[Event]) -> str:
        system = self._system
        names = [event.name for event in events[-10:] if event.time >= self._chatter.start]
        names += [site.name for index, site in enumerate(system.sites) if system.w.margin[index] < 0]
        return quoted(names) or "The joints"
