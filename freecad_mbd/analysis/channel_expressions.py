"""Expressions of channels at any time of a solution, whatever the output step.

A run has nine nodes in each of its panels. The polynomial through them stands for a channel there.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.polynomial import legendre

from ..engine.panel_polynomials import ALIKE, NODE_PLACES, NODES, SMOOTH_TAIL, TO_LEGENDRE, TO_POWERS
from ..engine.statistics import Panels
from ..model.laws import Expression
from ..model.laws.operations import OPERATIONS
from ..spatial import Array, Indices, Mask

GRID = np.linspace(0.0, 1.0, 17)  # on which an interval is sampled, and then narrowed to the best cell
FINE_GRID = np.linspace(0.0, 1.0, 257)  # narrows in fewer rounds, which is quicker for few intervals
FEW_INTERVALS = 8
ROOT_REFINEMENTS = 9  # each narrows by 16, in all to 1e-12 of a panel
MAXIMUM_REFINEMENTS = 7  # each narrows by 8; the error of the value is the square of that
SLIVER = 1e-9  # of a panel; a shorter interval is round-off at its end
GAUSS_PLACES, GAUSS_WEIGHTS = legendre.leggauss(NODES)


def value_of(expression: Expression, values: Mapping[str, Any]) -> Any:
    """Unlike a law, a measure may be infinite: a margin, or the effort at a jam."""
    found: dict[Expression, Any] = {}
    with np.errstate(all="ignore"):
        for node in expression.nodes():
            if node.operands:
                found[node] = OPERATIONS.get(node.operation, node.payload)(*map(found.get, node.operands))
            else:
                found[node] = np.asarray(values[node.payload] if node.variables else node.payload, float)
    return found[expression]


class _Interpolant:
    def __init__(self, values: Array) -> None:
        self._values = values  # by panel and node
        with np.errstate(all="ignore"):
            series, self._powers = abs(values @ TO_LEGENDRE.T), values @ TO_POWERS.T
        # A polynomial overshoots at a corner or a jump, so there straight lines join the nodes.
        smooth = series[:, -2:].sum(axis=1) <= SMOOTH_TAIL * series[:, 1:].sum(axis=1)
        self._rough = ~(smooth & np.isfinite(values).all(axis=1)) | (values == values[:, :1]).all(axis=1)

    def at(self, panels: Indices, fractions: Array) -> Array:
        x, found, nodes = 2 * fractions - 1, np.zeros(fractions.shape), NODE_PLACES
        with np.errstate(all="ignore"):
            for coefficients in self._powers[panels].T[::-1]:
                found = found * x + coefficients[:, None]
            if (rough := self._rough[panels]).any():
                x, rows = x[rough], panels[rough][:, None]
                left = np.clip(np.searchsorted(nodes, x) - 1, 0, NODES - 2)
                fraction = np.clip((x - nodes[left]) / np.diff(nodes)[left], 0, 1)
                before, after = self._values[rows, left], self._values[rows, left + 1]
                line = before + fraction * (after - before)
                found[rough] = np.where(np.isnan(line), np.where(fraction < 0.5, before, after), line)
        return found


class Intervals(NamedTuple):
    """Intervals of time in their order. Each lies in one panel, from one fraction of it to another."""

    panel: Indices
    low: Array
    high: Array

    def points(self, fractions: Array) -> Array:
        return self.low[:, None] + (self.high - self.low)[:, None] * fractions

    def where(self, chosen: Mask) -> Intervals:
        return Intervals(self.panel[chosen], self.low[chosen], self.high[chosen])


class Trace:
    """`constants` gives the variables of expressions that are neither channels nor time."""

    def __init__(self, panels: Panels, names: Sequence[str], constants: Mapping[str, float]) -> None:
        self._starts, self._widths, values = panels
        self._channels = {name: _Interpolant(values[:, :, i]) for i, name in enumerate(names)}
        self.constants = constants
        self.whole = Intervals(np.arange(len(values)), np.zeros(len(values)), np.ones(len(values)))

    def _times(self, panels: Indices, fractions: Array) -> Array:
        return self._starts[panels, None] + self._widths[panels, None] * fractions

    def values(self, expression: Expression, panels: Indices, fractions: Array) -> Array:
        given: dict[str, Any] = {**self.constants, "time": self._times(panels, fractions)}
        for name in expression.variables & self._channels.keys():
            given[name] = self._channels[name].at(panels, fractions)
        return np.broadcast_to(value_of(expression, given), fractions.shape)

    def at(self, expression: Expression, time: float) -> float:
        """At the very time of an event, the value that follows it."""
        panel = np.searchsorted(self._starts, [time + 1e-12 * self._starts[-1]], "right").clip(1) - 1
        fraction = ((time - self._starts[panel]) / self._widths[panel]).clip(0, 1)
        return float(self.values(expression, panel, fraction[:, None])[0, 0])

    def _cut(self, intervals: Intervals, expression: Expression) -> Intervals:
        """Cut wherever a comparison in an expression changes, so that it is smooth in each interval."""
        for test in expression.nodes():
            if test.operation not in ("less", "at_most", "floor") or not len(intervals.panel):
                continue
            points = intervals.points(GRID)
            rows, places = np.nonzero(abs(np.diff(self.values(test, intervals.panel, points))) > 0)
            if not len(rows):
                continue
            around, each = (
                Intervals(intervals.panel[rows], points[rows, places], points[rows, places + 1]),
                np.arange(len(rows)),
            )
            for _ in range(ROOT_REFINEMENTS):
                points = around.points(GRID)
                first = (abs(np.diff(self.values(test, around.panel, points))) > 0).argmax(axis=1)
                around = Intervals(around.panel, points[each, first], points[each, first + 1])
            # The slivers in which the changes lie are left out, so both ends of an interval are on its side.
            lows, highs = (
                np.insert(intervals.low, rows + 1, around.high),
                np.insert(intervals.high, rows, around.low),
            )
            intervals = Intervals(np.insert(intervals.panel, rows, around.panel), lows, highs)
        return intervals

    def split(self, condition: Expression) -> tuple[Intervals, Mask]:
        """The run, cut wherever a comparison in a condition changes, and where the condition holds."""
        intervals = self._cut(self.whole, condition)
        intervals = intervals.where(intervals.high - intervals.low > SLIVER)
        return intervals, self.values(condition, intervals.panel, intervals.points(np.array([0.5])))[:, 0] > 0

    def window(self, condition: Expression | None) -> Intervals:
        if condition is None:
            return self.whole
        intervals, holds = self.split(condition)
        return intervals.where(holds)

    def onsets(self, condition: Expression) -> list[float]:
        """The times at which a condition begins to hold; 0 is one if it holds from the start."""
        intervals, holds = self.split(condition)
        begun = intervals.where(holds & ~np.concatenate([[False], holds[:-1]]))
        return self._times(begun.panel, begun.low[:, None])[:, 0].tolist()

    def duration(self, intervals: Intervals) -> float:
        return float(self._widths[intervals.panel] @ (intervals.high - intervals.low))

    def integral(self, expression: Expression, intervals: Intervals) -> float:
        intervals, fractions, weights = (
            self._cut(intervals, expression),
            (GAUSS_PLACES + 1) / 2,
            GAUSS_WEIGHTS / 2,
        )
        values = self.values(expression, intervals.panel, intervals.points(fractions))
        with np.errstate(all="ignore"):
            return float(
                np.sum(values * weights, axis=1)
                @ (self._widths[intervals.panel] * (intervals.high - intervals.low))
            )

    def greatest(self, expression: Expression, intervals: Intervals) -> tuple[float, float]:
        """The value and its time."""
        narrowed = 1
        while narrowed < (len(GRID) // 2) ** MAXIMUM_REFINEMENTS:
            grid = FINE_GRID if len(intervals.panel) <= FEW_INTERVALS else GRID
            narrowed *= len(grid) // 2
            points = intervals.points(grid)
            values = self.values(expression, intervals.panel, points)
            each, best = np.arange(len(points)), values.argmax(axis=1)
            maxima, times = values[each, best], self._times(intervals.panel, points[each, best, None])[:, 0]
            maximum = float(maxima.max())
            if not math.isfinite(maximum):
                return maximum, math.nan if math.isnan(maximum) else float(times[maxima.argmax()])
            # Between two points of the grid, an interval gains no more than it changes from one to the next.
            with np.errstate(all="ignore"):
                may_hold_maximum = ~(
                    maxima + abs(np.diff(values)).max(axis=1) < maximum - ALIKE * abs(maximum)
                )
            lows, highs = (points[each, np.clip(best + step, 0, len(grid) - 1)] for step in (-1, 1))
            intervals = Intervals(intervals.panel, lows, highs).where(may_hold_maximum)
        alike = maxima >= maximum - ALIKE * abs(maximum)
        # The flank of a peak may end one interval just before the summit lies in the next.
        first = int(alike.argmax())
        near = alike & (times <= times[first] + 0.01 * self._widths.max())
        return maximum, float(times[np.where(near, maxima, -np.inf).argmax()])
