"""Searches through time for when two parts overlap, first touch, and come nearest.

A span in which they provably stay apart is dropped, and any other is halved. So the work goes where the parts
are near, and no instant is skipped.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...engine.solid_meetings import Meetings
from .moving_parts import RelativeMotion

# As shares of the tolerance. Parts clash if they overlap when each is shrunk by SHRINK, and a span is dropped
# if they do not when shrunk by more. What lies between needs no close look, since either answer will do.
SHRINK, _SHRINK_OF_SPANS = 0.27, 0.45
RESOLUTION = 0.1  # a shorter motion is not looked into
PRECISION = 0.01  # of a distance
TOUCHING = 1e-9  # m
# Parts that overlap at two instants, and move by less than this share of their size, have not parted between.
_SMALL_TRAVEL = 0.05
_ONE_CHANGE = 10.0  # tolerances of travel, within which they do not meet, part and meet again
_MOST_SLACK = 0.5  # of the tolerance
_SHORTEST = 2.0**-40  # of the run

Span = tuple[float, float]


@dataclass(frozen=True)
class TimeSearch:
    meetings: Meetings
    motion: RelativeMotion
    tolerance: float
    penetration: float  # the overlap that is allowed beyond the tolerance
    advance: Callable[[float], None]

    def shrink(self, share: float = SHRINK) -> float:
        return share * self.tolerance + self.penetration / 2

    def _is_short(self, start: float, end: float) -> bool:
        return self.motion.travel(start, end) <= RESOLUTION * self.tolerance or end - start <= _SHORTEST

    def overlaps(self, until: float = 1.0) -> list[Span]:
        """The spans of time in which they overlap, up to a share of the run."""
        states: dict[float, bool] = {}

        def state(share: float, is_likely: bool = False) -> bool:
            if share not in states:
                states[share] = self.meetings.overlap(self.motion.at_share(share), self.shrink(), is_likely)
            return states[share]

        state(0.0)
        waiting = [(0.0, 1.0)]
        while waiting and waiting[-1][0] < until:
            start, end = waiting.pop()
            self.advance(start)
            middle, travel = (start + end) / 2, self.motion.travel(start, end)
            halves = [(middle, end), (start, middle)]
            if not (states[start] or states.get(end) or self._is_short(start, end)):
                moves, shrink = self.motion.between(start, end), self.shrink(_SHRINK_OF_SPANS)
                may_meet = self.meetings.may_meet(moves, shrink, 0.0, _MOST_SLACK * self.tolerance)
                if may_meet is None:  # the motion is too long to tell, so the state at its end can wait
                    waiting += halves
                    continue
                if not may_meet:
                    states[end] = False
                    continue
            count = states[start] + state(end, states[start])
            if self._is_short(start, end) or (count == 2 and travel < _SMALL_TRAVEL * self.motion.size):
                continue
            if count == 1 and travel < _ONE_CHANGE * self.tolerance:
                while not self._is_short(start, end):
                    middle = (start + end) / 2
                    start, end = (middle, end) if state(middle) == states[start] else (start, middle)
                continue
            if count:
                state(middle, count == 2)
            waiting += halves
        shares = np.array([share for share in sorted(states) if share <= until])
        changes = np.diff([0, *(int(states[share]) for share in shares), 0])
        starts, ends = (
            map(self.motion.time_at, each) for each in (shares[changes[:-1] > 0], shares[changes[1:] < 0])
        )
        return list(zip(starts, ends, strict=True))

    def nearest(self) -> float:
        """The time of the least distance; the first, if it stays the same."""
        precision, best, least, greatest = PRECISION * self.tolerance, 0.0, math.inf, 0.0
        seen: list[float] = []
        at_best = math.inf

        def allowance() -> float:
            return min(max(0.05 * least, 2 * precision), 0.2 * self.tolerance)

        def look(share: float) -> None:
            nonlocal best, at_best, least, greatest
            found = self.meetings.distance(self.motion.at_share(share), allowance() / 2, least + allowance())[
                0
            ]
            seen.append(share)
            greatest = max(greatest, found)
            if found < at_best - precision:
                best, at_best = share, found
            least = min(least, found)

        look(0.0)
        look(1.0)
        waiting = [(0.0, 1.0)]
        while waiting and least > allowance():
            start, end = waiting.pop(0)
            self.advance(start)
            margin = least - allowance()
            if self._is_short(start, end):
                continue
            if (
                self.meetings.may_meet(self.motion.between(start, end), 0.0, margin, allowance() / 2)
                is not False
            ):
                look(middle := (start + end) / 2)
                waiting += [(start, middle), (middle, end)]
        if least > TOUCHING and greatest > least + allowance() / 2:
            best = self._polished(best, seen)
        return self.motion.time_at(best)

    def _polished(self, best: float, seen: list[float]) -> float:
        """The minimum between the neighbours of the best share that was seen."""
        from scipy.optimize import minimize_scalar  # here, since it takes longer to import than most checks

        low = max((share for share in seen if share < best), default=best)
        high = min((share for share in seen if share > best), default=best)
        found: dict[float, float] = {}

        def distance(share: float) -> float:
            self.advance(1.0)
            found[share] = self.meetings.distance(self.motion.at_share(share), PRECISION * self.tolerance)[0]
            return found[share]

        for share in dict.fromkeys((best, low, high)):
            distance(share)
        options = {"xatol": 1e-5 * (high - low), "maxiter": 25}
        minimize_scalar(distance, bounds=(low, high), method="bounded", options=options)
        return min(found, key=lambda share: round(found[share] / TOUCHING))


def first_touch(
    distance: Callable[[float], float], crossed: float, step: float, limit: float
) -> float | None:
    """When faces that cross at one time meet, looking towards `limit` in steps that start as `step`.

    None if they do not part, as faces do that slide on each other.
    """
    way = np.sign(limit - crossed)
    for _ in range(12):
        apart = crossed + way * min(step, abs(limit - crossed))
        if (width := distance(apart)) > TOUCHING:
            break
        if step >= abs(limit - crossed):
            return None
        crossed, step = apart, 2 * step
    else:
        return None
    # The distance is flat where they overlap, so the secant is drawn through times at which they are apart.
    guess = (apart + crossed) / 2
    for _ in range(30):
        if (nearer := distance(guess)) <= TOUCHING:
            crossed, guess = guess, (apart + guess) / 2
        else:
            root = guess + (guess - apart) * nearer / (width - nearer) if nearer < width else crossed
            root = root if (root - guess) * (crossed - root) > 0 else (guess + crossed) / 2
            if nearer < 1e-7:
                return float(root)
            apart, width, guess = guess, nearer, root + (guess - root) / 100
        if abs(apart - crossed) < 1e-5 * step:
            break
    return float(crossed)
