"""Peaks and RMS values of the solution itself, whatever the output step.

The model is run again, which repeats the same steps, and sampled at Gauss-Lobatto points of each.
Those give the integrals, and a polynomial through them gives the extremes between them.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.polynomial import legendre

from ..results.summary import JOINT_LOADS, Statistics, Summary
from .stepper import Array
from .system import System

NODES = 9
LARGEST_TURN = 0.4  # rad; a step that turns further is sampled in parts
FINE_POINTS = 65

# Takes the values by piece, node and column, and the start and width of each piece.
Keeper = Callable[[Array, Array, Array], None]


@cache
def _rule() -> tuple[Array, Array, Array]:
    """The nodes on [-1, 1], their weights, and the matrix from values to Legendre coefficients."""
    highest = legendre.Legendre.basis(NODES - 1)
    nodes = np.concatenate([[-1.0], np.sort(highest.deriv().roots().real), [1.0]])
    weights = 2 / (NODES * (NODES - 1) * highest(nodes) ** 2)
    return nodes, weights, np.linalg.inv(legendre.legvander(nodes, NODES - 1))


def node_shares() -> Array:
    """Where a piece is sampled: just inside each end, so that both sides of an event are seen."""
    return np.clip((_rule()[0] + 1) / 2, 1e-7, 1 - 1e-7)


class Survey:
    """Collects the statistics of every column, from rows sampled at `times`."""

    def __init__(self, steps: Array, end: float, column_count: int, keep: Keeper | None = None) -> None:
        """`steps` has a row for each step of the first run: its end time and its largest turn.

        With `keep`, the samples go there, and there are no statistics.
        """
        self._keep = keep
        ends = np.concatenate([[0.0], steps[:, 0]])
        parts = np.clip(np.ceil(steps[:, 1] / LARGEST_TURN), 1, 1e5)
        # Motions that are exact polynomials take a few long steps, in which the loads may still vary.
        parts = np.maximum(parts, np.ceil(np.diff(ends) * 16 / end)).astype(int)
        marks = np.concatenate([[0], np.cumsum(parts)])
        edges = np.minimum(np.interp(np.arange(marks[-1] + 1), marks, ends), end)
        kept = np.diff(edges) > 1e-9 * end
        self._starts, self._widths = edges[:-1][kept], np.diff(edges)[kept]
        self.times = (self._starts[:, None] + self._widths[:, None] * node_shares()).ravel()
        self._waiting = np.empty((0, column_count))
        self._done = 0
        self._sums = np.zeros((2, column_count))
        self._extremes = np.full((2, column_count), -np.inf)  # of minus the values, and of the values
        self._extreme_times = np.zeros((2, column_count))

    def take(self, first: int, rows: Array) -> None:
        rows = np.concatenate([self._waiting, rows])
        count = len(rows) // NODES
        self._waiting = rows[count * NODES :]
        if count:
            part = slice(self._done, self._done + count)
            add = self._keep or self._add
            add(rows[: count * NODES].reshape(count, NODES, -1), self._starts[part], self._widths[part])
            self._done += count

    def _add(self, values: Array, starts: Array, widths: Array) -> None:
        nodes, weights, to_series = _rule()
        self._sums += [0.5 * widths @ (weights @ values), 0.5 * widths @ (weights @ values**2)]
        series = to_series @ values
        # A polynomial overshoots at a corner or a jump, so there the samples themselves count.
        smooth = abs(series[:, -2:]).sum(axis=1) <= 1e-3 * abs(series[:, 1:]).sum(axis=1)
        fine = np.linspace(-1, 1, FINE_POINTS)
        curves = legendre.legvander(fine, NODES - 1) @ series
        columns = np.arange(values.shape[2])
        for side, sign in enumerate((-1.0, 1.0)):
            height, place = _summits(sign * curves, fine)
            height = np.where(smooth, height, (sign * values).max(axis=1))
            place = np.where(smooth, place, nodes[(sign * values).argmax(axis=1)])
            top = height.max(axis=0)
            # Of peaks that are alike, as in a periodic motion, the first is the one to report.
            alike = 1e-6 * abs(top)
            best = (height >= top - alike).argmax(axis=0)
            times = starts[best] + widths[best] * (place[best, columns] + 1) / 2
            higher = top > self._extremes[side] + alike
            self._extreme_times[side] = np.where(higher, times, self._extreme_times[side])
            self._extremes[side] = np.maximum(top, self._extremes[side])

    def statistics(self) -> Array | None:
        """Rows of min, its time, max, its time, mean and RMS; None if nothing was sampled."""
        if self._keep or not self._done:
            return None
        mean, square = self._sums / self._widths[: self._done].sum()
        low, high = self._extremes
        return np.array([-low, self._extreme_times[0], high, self._extreme_times[1], mean, np.sqrt(square)])


def _summits(curves: Array, places: Array) -> tuple[Array, Array]:
    """The height and place of each curve's top, by a parabola through its three highest points."""
    middle = np.clip(curves.argmax(axis=1), 1, len(places) - 2)
    left, centre, right = (
        np.take_along_axis(curves, (middle + i)[:, None], axis=1)[:, 0] for i in (-1, 0, 1)
    )
    slope, bend = (right - left) / 2, left - 2 * centre + right
    offset = np.where(bend < 0, np.clip(-slope / np.where(bend < 0, bend, -1.0), -1, 1), np.sign(slope))
    return centre + offset * (slope + offset * bend / 2), places[middle] + offset * (places[1] - places[0])


def summary_of(system: System, statistics: Array | None, undetermined: list[str]) -> Summary:
    if statistics is None:
        return Summary()
    rows, open_channels = statistics.T.tolist(), set(undetermined)
    summary = Summary()
    names = {}
    for name, (column, unit) in system.channels.columns.items():
        low, low_time, high, high_time, mean, rms = rows[column]
        determined = name not in open_channels
        summary.statistics[name] = Statistics(low, low_time, high, high_time, mean, rms, unit, determined)
        names[column] = name
    for drive in system.drives:
        first = system.columns.freedom(drive.freedom)
        offsets = {"effort": 3, "speed": 1, "power": 4, "inertia": 5}
        summary.drives[drive.name] = {quantity: names[first + i] for quantity, i in offsets.items()}
    for joint in system.model.joints:
        owner = names[system.columns.link(system.topology.joint_links[joint.name].index)].removesuffix(
            ".force"
        )
        # A joint that turns has its drive's or friction's torque about the axis, which is no bearing load.
        loads = JOINT_LOADS if "rad" in joint.coordinates.values() else JOINT_LOADS | {"moment": "moment"}
        summary.joints[joint.name] = {load: f"{owner}.{quantity}" for load, quantity in loads.items()}
    return summary
