"""Following an equilibrium path in panels, so that no narrow load or brief condition is passed over.

Each panel is solved at its nodes. It is taken again, shorter, if it holds a corner of a law, a switch or a
lock-up, or if its loads are not resolved. Then the samples within it are solved.
"""

from __future__ import annotations

import itertools
import math
from bisect import bisect_right
from collections.abc import Callable

import numpy as np

from ...engine.failures import Failure
from ...engine.panel_polynomials import LARGEST_TURN, NARROWEST_PANEL
from ...engine.path_subdivision import Subdivision
from ...engine.statistics import StatisticsRecorder
from ...engine.stored_work import StoredWork
from ...spatial import Array
from .equilibrium_path import EquilibriumPath, PathPoint

# As a share of the widest. A pose that creeps against friction depends on the steps, so finer tell no more.
CREEP_PANEL = 1 / 16
MOST_FAILURES = 3  # between two samples
RETREAT = 0.37  # of a panel that fails; no simple ratio, so that its nodes miss the same singular pose


class LoadStepping:
    """`table` has a row for each of the first `count` times. `report` gets the share that is done."""

    def __init__(
        self,
        path: EquilibriumPath,
        recorder: StatisticsRecorder,
        times: Array,
        widest: float,
        report: Callable[[float], None],
    ) -> None:
        self._path, self._recorder, self._times, self._report = path, recorder, times, report
        self.table, self.count = np.empty((len(times), path.column_count)), 0
        self._rough_width = 0.0  # up to which a panel need not resolve its loads
        self._end, self._work = float(times[-1]), StoredWork(path.system)
        self._widest = min(widest, 2 * path.time_scale) if path.varies else math.inf
        self._panels = Subdivision(path.system, self._end, self._widest, corners=path.breakpoints)
        self._failures = 0

    def run(self) -> None:
        path, start = self._path, 0.0
        path.start(tick=lambda: self._report(path.statics.time / (self._end or 1.0)))
        while True:
            row = path.row_at(start)[None].copy()
            self._work.add_to(row)
            if self._times[self.count] <= start:
                self.table[self.count], self.count = row, self.count + 1
            if self.count == len(self._times):
                return
            start = self._take_panel(start)

    def _take_panel(self, start: float) -> float:
        """Returns where it ends."""
        path, point = self._path, self._path.save()
        limit = min([self._end, *path.breakpoints[bisect_right(path.breakpoints, start) :][:1]])
        end = self._panels.propose_end(start, limit)
        narrowest = NARROWEST_PANEL * max(end - start, 0.1 * self._widest)
        for tries in itertools.count(1):
            try:
                shorter = self._try_panel(start, end, point, narrowest)
            except Failure:
                # Go to the last sample before it, and on in ever shorter panels. Only the way to the next
                # sample decides whether the run fails, since a node may just have hit a singular position.
                solved = self._samples_before(min(path.statics.time, end))
                path.restore(point)
                self._failures += not len(solved)
                if self._failures > MOST_FAILURES:
                    self._failures = 0
                    return float(self._times[self.count])
                shorter = float(solved[-1]) if len(solved) else start + RETREAT * (end - start)
            if shorter is None:
                break
            path.restore(point)
            end = self._panels.end_to_retry(start, shorter, tries)
        self._panels.accept(start, end, limit)
        return end

    def _is_too_rough(self, rows: list[Array], width: float, narrowest: float) -> bool:
        """A kink is closed in on. Loads that stay rough are not: with friction they depend on the steps."""
        if self._recorder.resolves(np.array(rows)):
            self._rough_width /= 4
            return False
        narrowest = max(
            narrowest, self._rough_width, CREEP_PANEL * self._widest * self._path.depends_on_steps
        )
        if width > min(narrowest, NARROWEST_PANEL * self._panels.feature_width):
            return True
        self._rough_width = min(4 * width, 0.25 * self._widest)
        return False

    def _samples_before(self, time: float) -> Array:
        return self._times[self.count : np.searchsorted(self._times, time)]

    def _try_panel(self, start: float, end: float, point: PathPoint, narrowest: float) -> float | None:
        """Returns an earlier end to try, or None once the panel and its samples are taken."""
        path, width, origin = self._path, end - start, self._path.statics.position
        nodes, samples = self._panels.nodes(start, end), self._samples_before(end)
        can_shorten = self._panels.can_shorten(start, end)
        rows, readings, positions = [], [], []
        for index, time in enumerate([*nodes.tolist(), *samples.tolist()]):
            if index == len(nodes):
                path.restore(point)
            rows.append(path.go_to(time))
            if path.is_triggered() and start < path.statics.time < end and can_shorten:
                self._panels.corners.add(float(path.statics.time))
                return float(path.statics.time)
            self._report(time / self._end)
            if index < len(nodes):
                readings.append(path.guards)
                positions.append(path.statics.position)
            if index == len(nodes) - 1 and can_shorten:
                turn = path.statics.size(path.statics.position - origin)
                if shorter := self._panels.earlier_end(start, end, nodes, readings):
                    return shorter
                if (share := path.stops.first_overrun(np.array(positions))) and share < 0.99:
                    return start + share * width
                if (width > narrowest and turn > LARGEST_TURN) or self._is_too_rough(rows, width, narrowest):
                    return start + 0.5 * width
        table, order = np.array(rows), np.argsort(np.concatenate([nodes, samples]))
        self._work.add_to(in_order := table[order])
        table[order] = in_order
        self._recorder.add_panel(table[: len(nodes)], start, end)
        self.table[self.count : self.count + len(samples)] = table[len(nodes) :]
        self.count += len(samples)
        self._failures = 0 if len(samples) else self._failures
        return None
