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
from numpy.polynomial.legendre import legvander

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

    def _is_too_rough(self, is_resolved: bool, width: float, narrowest: float) -> bool:
        """A kink is closed in on. Loads that stay rough are not: with friction they depend on the steps."""
        if is_resolved:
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

    def _corner(self, start: float, end: float, time: float) -> float | None:
        """After a step towards `time`: where in the panel something was triggered, if it can end there."""
        now = float(self._path.statics.time)
        if self._path.is_triggered() and start < now < end and self._panels.can_shorten(start, end):
            self._panels.corners.add(now)
            return now
        self._report(time / self._end)
        return None

    def _try_panel(self, start: float, end: float, point: PathPoint, narrowest: float) -> float | None:
        """Returns an earlier end to try, or None once the panel and its samples are taken."""
        path, width, origin = self._path, end - start, self._path.statics.position
        nodes, samples = self._panels.nodes(start, end), self._samples_before(end)
        can_shorten = self._panels.can_shorten(start, end)
        rows, points, positions = list[Array](), list[PathPoint](), list[Array]()
        for time in nodes.tolist():
            rows.append(path.go_to(time))
            if corner := self._corner(start, end, time):
                return corner
            points.append(path.save())
            positions.append(path.statics.position)
        is_resolved = self._recorder.resolves(np.array(rows))
        if can_shorten:
            if shorter := self._panels.earlier_end(start, end, nodes, [own.guards for own in points]):
                return shorter
            if (share := path.stops.first_overrun(np.array(positions))) and share < 0.99:
                return start + share * width
            turns = width > narrowest and path.statics.size(positions[-1] - origin) > LARGEST_TURN
            if turns or self._is_too_rough(is_resolved, width, narrowest):
                return start + 0.5 * width
        is_smooth = is_resolved and can_shorten and not path.is_triggered() and path.can_interpolate(points)
        guesses = _poses_between(points, nodes, samples) if is_smooth else []
        path.restore(point)
        for time, guess in itertools.zip_longest(samples.tolist(), guesses):
            rows.append(path.go_between(time, *guess) if guess else path.go_to(time))
            if corner := self._corner(start, end, time):
                return corner
        table, order = np.array(rows), np.argsort(np.concatenate([nodes, samples]))
        self._work.add_to(in_order := table[order])
        table[order] = in_order
        self._recorder.add_panel(table[: len(nodes)], start, end)
        self.table[self.count : self.count + len(samples)] = table[len(nodes) :]
        self.count += len(samples)
        self._failures = 0 if len(samples) else self._failures
        return None


def _poses_between(
    points: list[PathPoint], nodes: Array, times: Array
) -> list[tuple[list[float], PathPoint]]:
    """For each time, the coordinates on the polynomial through the nodes, and the nearest node."""
    at_nodes, at_times = (
        legvander(2 * (own - nodes[0]) / np.ptp(nodes) - 1, len(nodes) - 1) for own in (nodes, times)
    )
    q = np.array([point.pose.q for point in points])
    poses = q[0] + at_times @ np.linalg.solve(at_nodes, q - q[0])
    return [
        (pose, points[abs(nodes - time).argmin()]) for pose, time in zip(poses.tolist(), times, strict=True)
    ]
