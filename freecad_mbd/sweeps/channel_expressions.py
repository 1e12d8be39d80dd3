"""Expressions of channels at any time of a solution, whatever the output step.

A run has nine nodes in each of its panels. The polynomial through them stands for a channel there.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.polynomial import legendre
from numpy.typing import NDArray

from ..engine.panel_polynomials import ALIKE, NODE_PLACES, NODES, SMOOTH_TAIL, TO_LEGENDRE, TO_POWERS
from ..engine.statistics import Panels
from ..model.laws import Expression
from ..model.laws.operations import OPERATIONS

Array = NDArray[np.float64]
GRID = np.linspace(0.0, 1.0, 17)  # on which a search looks, before it closes in
GAUSS_PLACES, GAUSS_WEIGHTS = legendre.leggauss(NODES)


def value_of(expression: Expression, values: Mapping[str, Any]) -> Any:
    """Unlike a law, a measure may be infinite: a margin, or the effort at a jam."""
    found: dict[Expression, Any] = {}
    with np.errstate(all="ignore"):
        for node in expression.nodes():
            if node.operands:
                found[node] = OPERATIONS[node.operation](*map(found.get, node.operands))
            else:
                found[node] = np.asarray(values[node.payload] if node.variables else node.payload, float)
    return found[expression]


class _Channel:
    def __init__(self, values: Array) -> None:
        self._values = values  # by piece and node
        with np.errstate(all="ignore"):
            series, self._powers = abs(values @ TO_LEGENDRE.T), values @ TO_POWERS.T
        # A polynomial overshoots at a corner or a jump, so there straight lines join the nodes.
        smooth = series[:, -2:].sum(axis=1) <= SMOOTH_TAIL * series[:, 1:].sum(axis=1)
        self._rough = ~(smooth & np.isfinite(values).all(axis=1)) | (values == values[:, :1]).all(axis=1)

    def at(self, pieces: Any, shares: Array) -> Array:
        x, found, nodes = 2 * shares - 1, np.zeros(shares.shape), NODE_PLACES
        with np.errstate(all="ignore"):
            for coefficients in self._powers[pieces].T[::-1]:
                found = found * x + coefficients[:, None]
            if (rough := self._rough[pieces]).any():
                x, rows = x[rough], pieces[rough][:, None]
                left = np.clip(np.searchsorted(nodes, x) - 1, 0, NODES - 2)
                share = np.clip((x - nodes[left]) / np.diff(nodes)[left], 0, 1)
                before, after = self._values[rows, left], self._values[rows, left + 1]
                line = before + share * (after - before)
                found[rough] = np.where(np.isnan(line), np.where(share < 0.5, before, after), line)
        return found


class Spans(NamedTuple):
    """Stretches of time in their order. Each lies in one piece, from one share of it to another."""

    piece: Any
    low: Array
    high: Array

    def points(self, shares: Array) -> Array:
        return self.low[:, None] + (self.high - self.low)[:, None] * shares

    def where(self, chosen: Any) -> Spans:
        return Spans(self.piece[chosen], self.low[chosen], self.high[chosen])


class Trace:
    """`constants` gives the variables of expressions that are neither channels nor time."""

    def __init__(self, panels: Panels, names: Sequence[str], constants: Mapping[str, float]) -> None:
        self._starts, self._widths, values = panels
        self._channels = {name: _Channel(values[:, :, i]) for i, name in enumerate(names)}
        self.constants = constants
        self.whole = Spans(np.arange(len(values)), np.zeros(len(values)), np.ones(len(values)))

    def _times(self, pieces: Any, shares: Array) -> Array:
        return self._starts[pieces, None] + self._widths[pieces, None] * shares

    def _values(self, expression: Expression, pieces: Any, shares: Array) -> Array:
        given: dict[str, Any] = {**self.constants, "time": self._times(pieces, shares)}
        for name in expression.variables & self._channels.keys():
            given[name] = self._channels[name].at(pieces, shares)
        return np.broadcast_to(value_of(expression, given), shares.shape)

    def at(self, expression: Expression, time: float) -> float:
        """At the very time of an event, the value that follows it."""
        piece = np.searchsorted(self._starts, [time + 1e-12 * self._starts[-1]], "right").clip(1) - 1
        share = ((time - self._starts[piece]) / self._widths[piece]).clip(0, 1)
        return float(self._values(expression, piece, share[:, None])[0, 0])

    def _cut(self, spans: Spans, expression: Expression) -> Spans:
        """Cut wherever a comparison in an expression changes, so that it is smooth in each span."""
        for test in expression.nodes():
            if test.operation not in ("less", "at_most", "floor") or not len(spans.piece):
                continue
            points = spans.points(GRID)
            rows, places = np.nonzero(abs(np.diff(self._values(test, spans.piece, points))) > 0)
            if not len(rows):
                continue
            around, each = (
                Spans(spans.piece[rows], points[rows, places], points[rows, places + 1]),
                np.arange(len(rows)),
            )
            for _ in range(9):
                points = around.points(GRID)
                first = (abs(np.diff(self._values(test, around.piece, points))) > 0).argmax(axis=1)
                around = Spans(around.piece, points[each, first], points[each, first + 1])
            # The slivers in which the changes lie are left out, so both ends of a span are on its side.
            lows, highs = np.insert(spans.low, rows + 1, around.high), np.insert(spans.high, rows, around.low)
            spans = Spans(np.insert(spans.piece, rows, around.piece), lows, highs)
        return spans

    def _holds(self, condition: Expression) -> tuple[Spans, Any]:
        spans = self._cut(self.whole, condition)
        spans = spans.where(spans.high - spans.low > 1e-9)
        return spans, self._values(condition, spans.piece, spans.points(np.array([0.5])))[:, 0] > 0

    def window(self, condition: Expression | None) -> Spans:
        if condition is None:
            return self.whole
        spans, holds = self._holds(condition)
        return spans.where(holds)

    def onsets(self, condition: Expression) -> list[float]:
        """The times at which a condition begins to hold; 0 is one if it holds from the start."""
        spans, holds = self._holds(condition)
        begun = spans.where(holds & ~np.concatenate([[False], holds[:-1]]))
        return self._times(begun.piece, begun.low[:, None])[:, 0].tolist()

    def duration(self, spans: Spans) -> float:
        return float(self._widths[spans.piece] @ (spans.high - spans.low))

    def integral(self, expression: Expression, spans: Spans) -> float:
        spans, shares, weights = self._cut(spans, expression), (GAUSS_PLACES + 1) / 2, GAUSS_WEIGHTS / 2
        values = self._values(expression, spans.piece, spans.points(shares))
        with np.errstate(all="ignore"):
            return float(
                np.sum(values * weights, axis=1) @ (self._widths[spans.piece] * (spans.high - spans.low))
            )

    def greatest(self, expression: Expression, spans: Spans) -> tuple[float, float]:
        """The value and its time."""
        for _ in range(7):
            points = spans.points(GRID)
            values = self._values(expression, spans.piece, points)
            each, best = np.arange(len(points)), values.argmax(axis=1)
            tops, times = values[each, best], self._times(spans.piece, points[each, best, None])[:, 0]
            top = float(tops.max())
            if not math.isfinite(top):
                return top, math.nan if math.isnan(top) else float(times[tops.argmax()])
            # Between two points of the grid, a span gains no more than it changes from one to the next.
            with np.errstate(all="ignore"):
                hopeful = ~(tops + abs(np.diff(values)).max(axis=1) < top - ALIKE * abs(top))
            lows, highs = (points[each, np.clip(best + step, 0, len(GRID) - 1)] for step in (-1, 1))
            spans = Spans(spans.piece, lows, highs).where(hopeful)
        alike = tops >= top - ALIKE * abs(top)
        # The flank of a peak may end one span just before the summit lies in the next.
        first = int(alike.argmax())
        near = alike & (times <= times[first] + 0.01 * self._widths.max())
        return top, float(times[np.where(near, tops, -np.inf).argmax()])
