"""Finds where a law of time switches, jumps or changes quickly, so that a solver misses none of it.

The parts of an expression are visited from the inside out. Each adds to a grid of times the points
that resolve it: turning points, switches, and enough points for each wave. An outer part thus sees
an operand that is monotonic between grid points, and bisection finds all its switches to the last bit.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cached_property, lru_cache

import numpy as np

from ...errors import InputError
from ...spatial import Array
from .dead_branches import COMPARISONS, Conditions, masking_conditions
from .expression import Expression

_WAVES = "sin", "cos", "tan"
_FIRST_CELLS = 1024
_MOST_POINTS = 2_000_000
_MOST_STEPS = 2000  # a lone feature that would force more steps on a run gets breakpoints instead
_SAME_TIME = 1e-14  # relative to the run: switches this close differ only by rounding
_RELATIVE_JUMP, _ABSOLUTE_JUMP = 1e-11, 1e-15  # a smaller change of the value is round-off
_ZERO = 1e-14  # of an operand's largest value: a minimum this low reaches zero
_EXACT_TIME, _ROUGH_TIME = 1e-18, 1e-9  # relative to the run: where bisection stops


class Discontinuities:
    """Those of one law up to the time `end`.

    `time_scale` is the longest step that passes over no feature between two breakpoints, or inf.
    """

    def __init__(self, expression: Expression, end: float) -> None:
        self.expression = expression
        self.end = end
        self.time_scale = math.inf
        self._switches: list[Array] = []
        self._extra_breakpoints: list[Array] = []
        self._knots: list[Array] = []
        unknown: set[Expression] = set()  # a Python function is never called ahead of the run
        nodes = list(expression.nodes())
        has_branches = any(node.operation in COMPARISONS for node in nodes)
        masks = masking_conditions(expression) if has_branches else {}
        self._masks = {node: tests for node, tests in masks.items() if node.operation in _WAVES}
        # A window's edges must be known before the wave within it is visited.
        windows = {test for tests in self._masks.values() for test, _ in tests}
        earlier = [part for node in nodes if node in windows for part in node.nodes()]
        with np.errstate(all="ignore"):
            for node in dict.fromkeys(earlier + nodes):
                if node.operation == "python" or not unknown.isdisjoint(node.operands):
                    unknown.add(node)
                elif node.operands and node.variables == {"time"} and end > 0:
                    self._visit(node)
        self._is_known = not unknown and expression.variables <= {"time"}

    @property
    def is_smooth(self) -> bool:
        """Whether no part of it is of a kind that can switch, so that its derivatives have no jumps."""
        return not self._switches

    @cached_property
    def grid(self) -> Array:
        return np.linspace(0, self.end, _FIRST_CELLS + 1)

    def breakpoints(self, of_any_order: bool = False) -> list[float]:
        """The sorted times in (0, end) at which the value or its first two derivatives may jump, or any."""
        knots = self._knots if of_any_order else []
        times = self._merged(self._switches + self._extra_breakpoints + knots)
        margin = _SAME_TIME * self.end
        return [time for time in times if margin < time < self.end - margin]

    def jumps(self) -> list[tuple[float, float]]:
        """(time, size) of each jump in [0, end) of a law of time alone. The size at a pole may be nan."""
        if not self._switches:
            return []
        times = np.array(self._merged(self._switches))
        times = times[times < self.end * (1 - _SAME_TIME)]
        if not self._is_known or not times.size:
            return []
        gap = 2 * _SAME_TIME * self.end

        def change(distance: float) -> Array:
            # Lopsided, so that the two sides of an even pole differ.
            before, after = np.maximum(times - distance, 0), np.minimum(times + 1.5 * distance, self.end)
            return self.expression(after) - self.expression(before)

        # Across a steep but unbroken stretch the change grows with the distance. Across a jump it does not.
        near, far = change(gap), change(64 * gap)
        edges = np.array([0, *times, self.end])
        between = edges[:-1, None] + np.diff(edges)[:, None] * np.array([0.13, 0.37, 0.61, 0.89])
        size = np.nanmax(abs(self.expression(between[np.diff(edges) > 64 * gap])), initial=0)
        small = abs(near) <= _RELATIVE_JUMP * size + _ABSOLUTE_JUMP
        is_jump = ~(small | (abs(far) > 2 * abs(near)))
        return list(zip(times[is_jump].tolist(), near[is_jump].tolist(), strict=True))

    def _merged(self, found: list[Array]) -> list[float]:
        """One time for each cluster, the round number if it is within rounding of one."""
        if not found:
            return []
        times = np.unique(np.concatenate(found))
        firsts = times[np.diff(times, prepend=-math.inf) > _SAME_TIME * self.end].tolist()
        rounded = [float(f"{time:.12g}") if time > _SAME_TIME * self.end else 0.0 for time in firsts]
        return [
            short if abs(short - time) <= 8 * math.ulp(time) or not short else time
            for short, time in zip(rounded, firsts, strict=True)
        ]

    def _visit(self, node: Expression) -> None:
        a, b = node.operands[0], node.operands[-1]
        match node.operation:
            case "less" | "at_most":
                self._add_turning_points(a - b)
                self._switches.append(self._changes(node))
            case "floor":
                self._add_turning_points(a)
                self._switches.append(self._changes(node))
            case "select" | "add" | "subtract" | "multiply":
                pass
            case "pieces":
                self._visit_pieces(node, a)
            case "sin" | "cos" | "tan":
                self._visit_wave(a, self._masks.get(node, frozenset()))
                if node.operation == "tan":
                    self._switches.append(self._changes(lambda t: np.floor(a(t) / math.pi + 0.5)))
            case "tanh" | "cosh" | "sinh":
                self._add_features(a, self._zeros(a), 1.0)
            case "exp":
                self._add_features(a, np.append(self._zeros(a), self._add_turning_points(a)), 1.0)
            case "atan2":
                crossings = self._zeros(a)
                self._switches.append(crossings[b(crossings) <= 0])
                self._add_features(a, crossings, abs(b(crossings)))
            case "divide":
                self._visit_singular(b)
            case "power" if b.value is None:
                self._switches.append(np.empty(0))  # its rate has none but those of its base's logarithm
                self._add_features(b, np.append(self._zeros(b), self._add_turning_points(b)), 1.0)
            case "power" if b.value is not None and b.value > 0 and b.value % 1 == 0:
                if b.value > 8:  # sin(t)^100 is a train of pulses
                    peaks = self._add_turning_points(a)
                    self._add_features(a, peaks, abs(a(peaks)) / b.value)
            case "asin" | "acos":
                self._visit_singular(1 - a * a)
            case _:
                self._visit_singular(a)

    def _visit_pieces(self, node: Expression, x: Expression) -> None:
        pieces = node.payload
        if x.operation == "variable":  # the knots are the times themselves
            times = pieces.knots[(pieces.knots > 0) & (pieces.knots <= self.end)]
            self._add(np.append(np.nextafter(times, -1), times))
        else:
            self._add_turning_points(x)
            times = self._changes(lambda t: pieces.index(x(t)))
        self._knots.append(times)
        before, after = pieces.index(x(np.nextafter(times, -1))), pieces.index(x(times))
        rough_before = np.concatenate([[0], np.cumsum(pieces.rough)])
        is_rough = rough_before[before] != rough_before[after]
        self._switches.append(times[is_rough])
        # Between smooth knots a bump can be as narrow as two intervals.
        edges = np.concatenate([[0], times, [self.end]])
        spans = (edges[2:] - edges[:-2])[~is_rough]
        if spans.size:
            usual = min(float(np.median(spans)), self.end / _MOST_STEPS)
            self._extra_breakpoints.append(times[~is_rough][spans < usual / 2])
            self._limit_step(float(spans[spans >= usual / 2].min()))

    def _visit_wave(self, phase: Expression, masks: Conditions) -> None:
        rate = phase.derivative()
        if rate.value and not masks and 4 * abs(rate.value) * self.end < _FIRST_CELLS:
            self._limit_step(math.pi / 2 / abs(rate.value))  # a steady wave, which the grid resolves as it is
            return
        self._add_turning_points(phase)
        rates = abs(rate(self.grid))
        # The lesser end of each cell: the rate of sqrt(t) is unbounded at one instant only.
        rates = np.nan_to_num(np.minimum(rates[1:], rates[:-1]))
        edges, widths = self.grid, np.diff(self.grid)
        for test, truth in masks:
            if test.variables == {"time"} and all(node.operation != "python" for node in test.nodes()):
                rates[test(edges[:-1] + widths / 2) == truth] = 0
        counts = np.floor(rates * widths * 4)
        self._check_count(counts.sum())
        cells = np.repeat(np.arange(len(widths)), counts.astype(int))
        ranks = np.arange(len(cells)) - np.searchsorted(cells, cells) + 1
        self._add(edges[cells] + widths[cells] * ranks / (counts[cells] + 1))
        # Up to a quarter of a wave in a step. A short burst, such as one quick move, does not slow the rest.
        brief = rates * self.end > _MOST_STEPS * math.pi / 2
        if widths[brief].sum() < 0.05 * self.end and brief.any():
            first, last = edges[:-1][brief][0], edges[1:][brief][-1]
            turns = self._changes(lambda t: np.floor(phase(np.clip(t, first, last)) / (math.pi / 2)))
            self._extra_breakpoints.append(turns[brief[np.searchsorted(edges, turns) - 1]])
            rates = rates[~brief]
        if rates.any():
            self._limit_step(math.pi / 2 / rates.max())

    def _visit_singular(self, x: Expression) -> None:
        """For a function that is not smooth where x is zero, and changes quickly where x is small."""
        if x.variables:
            self._switches.append(self._zeros(x))
            minima = self._add_turning_points(x)
            depths = abs(x(minima))
            reaches_zero = depths <= _ZERO * np.nanmax(abs(np.append(x(self.grid), 0.0)))
            self._switches.append(minima[reaches_zero])
            self._add_features(x, minima, depths)

    def _add_features(self, x: Expression, centres: Array, change: float | Array) -> None:
        """Each feature lasts as long as x takes to move by `change` from its value at the centre."""
        if not centres.size:
            return
        widths = np.full(len(centres), math.inf)
        middle = x(centres)
        for width in self.end * 0.5 ** np.arange(42):
            sides = np.clip([centres - width, centres + width], 0, self.end)
            moved = (abs(x(sides) - middle) > change).any(axis=0)
            widths[moved] = width
        found = np.isfinite(widths) & (widths > self.end * 0.5**41)
        centres, widths = centres[found], widths[found]
        narrow = widths < self.end / _MOST_STEPS
        around = centres[:, None] + widths[:, None] * np.array([-16, -8, -4, -2, -1, 0, 1, 2, 4, 8, 16])
        self._add(around.ravel())
        self._extra_breakpoints.append(around[narrow].ravel())
        if not narrow.all():
            self._limit_step(float(widths[~narrow].min()))

    def _limit_step(self, step: float) -> None:
        self.time_scale = min(self.time_scale, float(step))

    def _zeros(self, x: Expression) -> Array:
        self._add_turning_points(x)
        return self._changes(lambda t: x(t) < 0)

    def _add_turning_points(self, x: Expression) -> Array:
        rate = x.derivative()
        if not rate.variables:
            return np.empty(0)
        # The rate's own turning points first, so that two close zeros of the rate are told apart.
        curvature = rate.derivative()
        if curvature.variables:
            self._changes(lambda t: curvature(t) < 0, exact=False)
        return self._changes(lambda t: rate(t) < 0)

    def _changes(self, state: Callable[[Array], Array], exact: bool = True) -> Array:
        """The first instant of each new value of `state`. Both sides of each join the grid."""

        def states(times: Array) -> Array:
            return np.nan_to_num(np.asarray(state(times), dtype=float), nan=-0.5)

        values = states(self.grid)
        cells = np.array([self.grid[:-1], self.grid[1:], values[:-1], values[1:]])
        smallest = self.end * (_EXACT_TIME if exact else _ROUGH_TIME)
        found = [np.empty((2, 0))]
        while (cells := cells[:, cells[2] != cells[3]]).size:
            self._check_count(cells.shape[1])
            middle = (cells[0] + cells[1]) / 2
            done = (middle <= cells[0]) | (middle >= cells[1]) | (cells[1] - cells[0] < smallest)
            found.append(cells[:2, done])
            (low, high, before, after), middle = cells[:, ~done], middle[~done]
            between = states(middle)
            cells = np.hstack([[low, middle, before, between], [middle, high, between, after]])
        sides = np.hstack(found)
        self._add(sides.ravel())
        return np.sort(sides[1])

    def _add(self, times: Array) -> None:
        if times.size:
            self.grid = np.union1d(self.grid, times[(times > 0) & (times < self.end)])
            self._check_count(len(self.grid))

    def _check_count(self, count: float) -> None:
        if count > _MOST_POINTS:
            raise InputError(
                f"switches or swings too often to follow for {self.end:g} s. Slow it, or shorten the run."
            )


@lru_cache(maxsize=16)
def find_discontinuities(expression: Expression, end: float) -> Discontinuities:
    return Discontinuities(expression, float(end))
