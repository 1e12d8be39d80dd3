"""Taking a static sweep through time in panels, so that no narrow load or brief condition is passed over.

Each panel is solved at its nodes. It is taken again, shorter, if it holds a corner of a law, a switch or a
lock-up, or if its loads are not resolved. Then the samples within it are solved.
"""

from __future__ import annotations

import itertools
import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable

import numpy as np

from ...engine.failures import Failure
from ...engine.layout.force_arrays import acted_freedom, element_of
from ...engine.path_guards import NODE_SHARES, GuardReading, first_exit
from ...engine.statistics import StatisticsRecorder
from ...engine.system import System
from ...kernels import codes
from ...kernels.sampling.running_statistics import NARROWEST_PANEL
from ...kernels.sampling.step_history import LARGEST_TURN
from ...model.forces import JointLoad
from ...spatial import Array
from .equilibrium_path import Moment, Sweep

POTENTIAL, INPUT, ERROR = 1, 3, 4
# As shares of the run: how far inside a panel its node lies beside a corner, so that it sees its own side
# of a jump; the shortest panel; and a sliver.
INSET, SHORTEST, SLIVER = 1e-11, 1e-10, 1e-8
# A guard that ends so many slivers in a row sits on its corner, and is ignored for a panel.
MOST_SLIVERS = 4
# As a share of the widest. A pose that creeps against friction depends on the steps, so finer tell no more.
CREEP_PANEL = 1 / 16
MOST_FAILURES = 3  # between two samples


class StoredWork:
    """The potential energy of springs with laws, which a run in time gets by integration."""

    def __init__(self, system: System) -> None:
        nodes, weights = np.polynomial.legendre.leggauss(4)
        parts = 64
        self._shares = ((np.arange(parts)[:, None] + (nodes + 1) / 2) / parts).ravel()
        self._weights = np.tile(weights, parts) / (2 * parts)
        self._springs, self._last, self._first = [], [], math.nan
        for index, load in enumerate(system.model.forces):
            element = element_of(load, system.model)
            if element.law is not None and element.energy_term == codes.STORED:
                if isinstance(load, JointLoad):
                    drawn = acted_freedom(load, system.model)[2]
                else:
                    drawn = math.dist(*element.points)
                self._springs.append((system.columns.forces + codes.FORCE_COLUMNS * index, element))
                self._last.append((drawn, 0.0))  # its position, and its work up to there

    def book(self, rows: Array) -> None:
        """Complete the energy of rows that follow each other in time."""
        for index, (column, element) in enumerate(self._springs):
            assert element.law is not None
            acts, (rest, side) = rows[:, column : column + 2].any(axis=1), (element.rest, element.side)
            positions = np.append(self._last[index][0], rows[acts, column + 1])
            stretches = np.where(side * (positions - rest) < 0, 0.0, positions - rest)
            spans = np.diff(stretches)
            efforts = element.law(0.0, stretches[:-1, None] + np.outer(spans, self._shares))
            work = np.cumsum(np.append(self._last[index][1], spans * (efforts @ self._weights)))
            rows[acts, POTENTIAL] -= work[1:]
            self._last[index] = positions[-1], work[-1]
        self._first = rows[0, POTENTIAL] if math.isnan(self._first) else self._first
        rows[:, INPUT], rows[:, ERROR] = rows[:, POTENTIAL] - self._first, 0.0


class March:
    """`table` has a row for each of the first `count` times. `report` gets the share that is done."""

    def __init__(
        self,
        sweep: Sweep,
        recorder: StatisticsRecorder,
        times: Array,
        widest: float,
        report: Callable[[float], None],
    ) -> None:
        self._sweep, self._recorder, self._times, self._report = sweep, recorder, times, report
        self.table, self.count = np.empty((len(times), sweep.w.panel_columns)), 0
        self._rough_width = 0.0  # up to which a panel need not resolve its loads
        self._end, self._work = float(times[-1]), StoredWork(sweep.system)
        self._widest = self._width = min(widest, 2 * sweep.time_scale) if sweep.varies else math.inf
        self._corners = set(sweep.marks)  # times at which a law or a switch changes
        self._slivers: Counter[int] = Counter()  # by guard
        self._last_guard, self._failures = -1, 0
        self._feature = math.inf  # how long the last smooth feature of a law took to pass, about

    def run(self) -> None:
        sweep, start = self._sweep, 0.0
        sweep.start()
        while True:
            row = sweep.row_at(start)[None].copy()
            self._work.book(row)
            if self._times[self.count] <= start:
                self.table[self.count], self.count = row, self.count + 1
            if self.count == len(self._times):
                return
            start = self._take_panel(start)

    def _take_panel(self, start: float) -> float:
        """Returns where it ends."""
        sweep, moment = self._sweep, self._sweep.save()
        limit = min([self._end, *sweep.marks[bisect_right(sweep.marks, start) :][:1]])
        end = start + self._width if start + 1.1 * self._width < limit else limit
        narrowest = NARROWEST_PANEL * max(end - start, 0.1 * self._widest)
        for retakes in itertools.count(1):
            try:
                shorter = self._try_panel(start, end, moment, narrowest)
            except Failure:
                # Go to the last sample before it, and on in ever shorter panels. Only the way to the next
                # sample decides whether the run fails, since a node may just have hit a singular position.
                solved = self._samples_before(min(sweep.w.time, end))
                sweep.restore(moment)
                self._failures += not len(solved)
                if self._failures > MOST_FAILURES:
                    self._failures = 0
                    return float(self._times[self.count])
                shorter = float(solved[-1]) if len(solved) else start + 0.37 * (end - start)
            if shorter is None:
                break
            if retakes % 4 == 0:  # estimates only creep towards a corner at which the pose has a kink
                shorter -= 0.1 * (shorter - start)
            sweep.restore(moment)
            end = shorter
        if end - start < SLIVER * self._end:
            self._slivers[self._last_guard] += 1
        else:
            self._slivers.clear()
        self._feature *= 2
        if end < limit:
            self._width = min(max(2 * (end - start), 0.25 * self._width), self._widest)
        return end

    def _is_too_rough(self, rows: list[Array], width: float, narrowest: float) -> bool:
        """A kink is closed in on. Loads that stay rough are not: with friction they depend on the steps."""
        if self._recorder.resolves(np.array(rows)):
            self._rough_width /= 4
            return False
        narrowest = max(narrowest, self._rough_width, CREEP_PANEL * self._widest * self._sweep.has_crept)
        if width > min(narrowest, NARROWEST_PANEL * self._feature):
            return True
        self._rough_width = min(4 * width, 0.25 * self._widest)
        return False

    def _samples_before(self, time: float) -> Array:
        return self._times[self.count : np.searchsorted(self._times, time)]

    def _try_panel(self, start: float, end: float, moment: Moment, narrowest: float) -> float | None:
        """Returns an earlier end to try, or None once the panel and its samples are taken."""
        sweep, width, origin = self._sweep, end - start, self._sweep.balance.position
        inset = min(INSET * self._end / width, 0.03)
        nodes = start + width * NODE_SHARES.clip(inset * (start in self._corners), 1 - inset)
        nodes[-1] = nodes[-1] if end in self._corners else end
        can_shorten, samples = width > SHORTEST * self._end, self._samples_before(end)
        rows, readings, positions = [], [], []
        for index, time in enumerate([*nodes.tolist(), *samples.tolist()]):
            if index == len(nodes):
                sweep.restore(moment)
            rows.append(sweep.go_to(time))
            if sweep.is_triggered() and start < sweep.w.time < end and can_shorten:
                self._corners.add(float(sweep.w.time))
                return float(sweep.w.time)
            self._report(time / self._end)
            if index < len(nodes):
                readings.append(sweep.guards)
                positions.append(sweep.balance.position)
            if index == len(nodes) - 1 and can_shorten:
                turn = sweep.balance.size(sweep.balance.position - origin)
                if shorter := self._first_corner(start, end, nodes, readings):
                    return shorter
                if (share := sweep.stops.first_overrun(np.array(positions))) and share < 0.99:
                    return start + share * width
                if (width > narrowest and turn > LARGEST_TURN) or self._is_too_rough(rows, width, narrowest):
                    return start + 0.5 * width
        table, order = np.array(rows), np.argsort(np.concatenate([nodes, samples]))
        self._work.book(in_order := table[order])
        table[order] = in_order
        self._recorder.add_panel(table[: len(nodes)], start, end)
        self.table[self.count : self.count + len(samples)] = table[len(nodes) :]
        self.count += len(samples)
        self._failures = 0 if len(samples) else self._failures
        return None

    def _first_corner(self, start: float, end: float, nodes: Array, readings: list[GuardReading]) -> float:
        """Or where the panel must end to resolve a smooth feature of a law; 0 if it has neither."""
        ignored = [guard for guard, count in self._slivers.items() if count >= MOST_SLIVERS]
        share, is_corner, guard = first_exit(self._sweep.system, readings, ignored)
        if share > 1:
            return 0.0
        self._last_guard = guard
        if not is_corner:
            self._feature = share * (end - start)
        time = nodes[0] + (nodes[-1] - nodes[0]) * (share if is_corner else 0.8 * share)
        time = max(float(time), start + 0.5 * SHORTEST * self._end)
        is_new = end not in self._corners and is_corner
        if is_corner:
            self._corners.add(time)
        return time if time < end or is_new else 0.0
