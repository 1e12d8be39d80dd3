"""Dividing a path into panels, within each of which every law is smooth and gentle.

The path is one that Python follows: a move from pose to pose, or a static analysis through time. The laws'
guards are read at a panel's nodes, and the panel is tried again, shorter, if one of them leaves its band.
"""

from __future__ import annotations

import itertools
import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from ..kernels import dispatch
from ..spatial import Array
from .panel_polynomials import NODE_SHARES
from .system import System

Value = TypeVar("Value")

# As shares of the path: how far inside a panel its node lies beside a corner, so that it sees its own side
# of a jump; the shortest panel; and a sliver.
INSET, SHORTEST, SLIVER = 1e-11, 1e-10, 1e-8
LARGEST_INSET = 0.03  # as a share of the panel, so that the nodes keep their order
# A guard that ends so many slivers in a row sits on its corner, and is ignored for a panel.
MOST_SLIVERS = 4
SAFETY = 0.8  # of the estimate of how far a smooth feature may be crossed


class GuardReading(NamedTuple):
    signals: list[float]
    lows: list[float]
    highs: list[float]
    scales: list[float]


def read_guards(system: System) -> GuardReading:
    """As they were in the last evaluation of the outputs."""
    w = system.w
    return GuardReading(list(w.guard_signal), list(w.guard_low), list(w.guard_high), list(w.guard_scale))


class Subdivision:
    """Of a path from 0 to `length`. `corners` are the places at which a law is known to change."""

    def __init__(self, system: System, length: float, widest: float, corners: Iterable[float]) -> None:
        self._system, self._length, self.corners = system, length, set(corners)
        self._widest = self._width = widest
        self._slivers: Counter[int] = Counter()  # by guard
        self._last_guard = -1
        self.feature_width = math.inf  # about that of the last smooth feature of a law

    def propose_end(self, start: float, limit: float) -> float:
        return start + self._width if start + 1.1 * self._width < limit else limit

    def can_shorten(self, start: float, end: float) -> bool:
        return end - start > SHORTEST * self._length

    def nodes(self, start: float, end: float) -> Array:
        inset = min(INSET * self._length / (end - start), LARGEST_INSET)
        nodes = start + (end - start) * NODE_SHARES.clip(inset * (start in self.corners), 1 - inset)
        nodes[-1] = nodes[-1] if end in self.corners else end
        return nodes

    def earlier_end(
        self, start: float, end: float, nodes: Array, readings: Sequence[GuardReading]
    ) -> float | None:
        """The first corner in a panel, or where it must end to resolve a smooth feature, if it has either."""
        w = self._system.w
        if not w.guard_count:
            return None
        _, w.guard_low[:], w.guard_high[:], w.guard_scale[:] = readings[0]
        w.guard_size[:] = list(map(max, w.guard_size, *(reading.scales for reading in readings)))
        w.signals[:] = [value for reading in readings for value in (*[0.0] * w.site_count, *reading.signals)]
        for guard, count in self._slivers.items():
            if guard >= 0 and count >= MOST_SLIVERS:
                w.signals[w.site_count + guard] = math.nan
        self._system.run(dispatch.FIND_EXIT)
        share, is_corner = float(w.retry_fraction), bool(w.ends_at_corner)
        if share > 1:
            return None
        self._last_guard = int(w.fault_index)
        if not is_corner:
            self.feature_width, share = share * (end - start), SAFETY * share
        place = max(float(nodes[0] + (nodes[-1] - nodes[0]) * share), start + 0.5 * SHORTEST * self._length)
        is_new = is_corner and end not in self.corners
        if is_corner:
            self.corners.add(place)
        return place if place < end or is_new else None

    @staticmethod
    def end_to_retry(start: float, estimate: float, tries: int) -> float:
        """Estimates only creep towards a corner at which the path has a kink, so some tries stop short."""
        return estimate - 0.1 * (estimate - start) if tries % 4 == 0 else estimate

    def accept(self, start: float, end: float, limit: float) -> None:
        if end - start < SLIVER * self._length:
            self._slivers[self._last_guard] += 1
        else:
            self._slivers.clear()
        self.feature_width *= 2
        if end < limit:
            self._width = min(max(2 * (end - start), 0.25 * self._width), self._widest)


def panels(system: System, evaluate: Callable[[float], Value]) -> Iterator[tuple[Array, list[Value]]]:
    """The shares of a move at each panel's nodes, and the values there.

    `evaluate` goes to a share of the move, and ends with an evaluation of the system's outputs.
    """
    subdivision, start = Subdivision(system, 1.0, 1.0, corners=(0.0, 1.0)), 0.0
    while start < 1:
        end = subdivision.propose_end(start, 1.0)
        for tries in itertools.count(1):
            nodes, values, readings = subdivision.nodes(start, end), [], []
            for node in nodes.tolist():
                values.append(evaluate(node))
                readings.append(read_guards(system))
            earlier = subdivision.earlier_end(start, end, nodes, readings)
            if earlier is None or not subdivision.can_shorten(start, end):
                break
            end = subdivision.end_to_retry(start, earlier, tries)
        yield nodes, values
        subdivision.accept(start, end, 1.0)
        start = end
