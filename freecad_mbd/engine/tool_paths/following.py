"""Following a task through time, in panels on each of which every motor's travel is a polynomial.

Newton's method brings all the nodes of a panel onto the path at once. What the path leaves open goes where
the integral of the least rates takes it. Panels end wherever a law is not smooth.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...spatial import Array
from ..breakpoints import INSET
from .collocation import Collocation, collocation, node_shares
from .task import Resolution, Targets, Task, applied, transposed

NODES, FEW_NODES = 14, 8  # even, so that none is in the middle, where a symmetrical path may be singular
SHORT = 0.02  # a panel in which no joint travels further is first tried with few nodes
RATE_ERROR = 1e-9  # as a share of the greatest rate
SETTLED = 1e-11  # a smaller correction of the pose is not made
OFF_PATH = 1e-5  # as a share of the arm's size; drawings are no more exact
OFF_COURSE = 1e-3  # as a share of the speed
MOST_SWEEPS, LARGEST_CORRECTION = 24, 0.6
GROWTH, SHRINKAGE = 1.7, 0.43
SHORTEST = 1e-8  # panel, as a share of the run
SINGULAR_GAIN, SINGULAR_YIELD = 1e3, 1e4  # times those of the drawn pose
PROBES = np.array([3e-3, 6e-3])  # shares of a panel from its ends, at which the order of a rest shows
HIGHEST_ORDER = 4


class Obstacle(Enum):
    SINGULAR = auto()  # the motors would have to move infinitely fast
    OUT_OF_REACH = auto()  # no motion of theirs goes that way
    LOOSE = auto()  # they no longer hold the tool
    ROUGH = auto()  # a law has no finite value or rate


class Panel(NamedTuple):
    powers: Array  # of the share of the panel, in each motor's travel
    nodes: Resolution | None  # None in a dwell
    error: float = 0.0  # over what is allowed


class Follower:
    def __init__(self, task: Task, drawn: Resolution, end: float) -> None:
        self._task, self._end = task, end
        self.last = drawn  # its last pose is the present one
        self.times, self.panels = [0.0], list[Array]()
        self.passed_singularities: list[float] = []  # the times
        self._width = end
        speeds = abs(task.targets(end * node_shares(41)[1:-1]).rates)
        # A law that creeps out of a rest has the round-off of its greatest rate.
        self._least_rate = 0.1 * RATE_ERROR * float(np.nan_to_num(speeds, posinf=0.0).max())
        self._usual_gain = max(float(np.linalg.norm(drawn.gain)), 1.0)
        self._usual_yield = max(float(self._yields(drawn)[0]), 1.0)

    def follow(
        self, breakpoints: Sequence[float], longest: float, report: Callable[[], None]
    ) -> Obstacle | None:
        """Go to the end, or up to what is in the way."""
        for _, stop in pairwise([0.0, *breakpoints, self._end]):
            while (start := self.times[-1]) < stop:
                report()
                count = math.ceil((stop - start) / min(self._width, longest) - 0.1)
                until = stop if count <= 1 else start + (stop - start) / count
                panel = self._panel(start, until)
                if isinstance(panel, Panel):
                    growth = GROWTH if panel.error < 1e-3 else 1.0
                    self._width = max(self._width, growth * (until - start))
                    if obstacle := self._accept(panel, until):
                        return obstacle
                elif until - start < SHORTEST * self._end:
                    return Obstacle.ROUGH if self._law_ends_near(until) else panel
                else:
                    self._width = SHRINKAGE * (until - start)
            self._width *= GROWTH
        return None

    def _panel(self, start: float, stop: float) -> Panel | Obstacle:
        task, width = self._task, stop - start
        inset = min(INSET * self._end, width / 4)
        times = start + width * np.r_[node_shares(FEW_NODES), node_shares(NODES), PROBES, 1 - PROBES]
        values, rates = task.targets(times.clip(start + inset * (start > 0), stop - inset))
        if not np.isfinite([values, rates]).all():
            return Obstacle.ROUGH
        speeds = np.linalg.norm(rates, axis=1)
        if not speeds.any():
            return Panel(np.zeros((1, len(task.motors))), None)
        orders = _rest_order(speeds, 0, -4), _rest_order(speeds, FEW_NODES - 1, -2)

        def solved(first: int, count: int) -> Panel | Obstacle:
            own = slice(first, first + count)
            return self._solve(collocation(count, *orders), Targets(values[own], rates[own]), width)

        is_short = speeds.max() * width * self._usual_gain < SHORT
        if is_short and isinstance(panel := solved(0, FEW_NODES), Panel):
            return panel
        return solved(FEW_NODES, NODES)

    def _solve(self, fit: Collocation, targets: Targets, width: float) -> Panel | Obstacle:
        task, motors, count = self._task, self._task.motors, len(targets.values)
        here = self.last.poses.last(count)
        start, nodes = here.coordinates[0, motors], task.resolve(here, targets)
        travel, size = applied(nodes.gain, nodes.miss), math.inf
        for sweep in range(MOST_SWEEPS):
            if not (poses := task.arm.poses(nodes.poses.configurations, travel)):
                return Obstacle.SINGULAR
            nodes = task.resolve(poses, targets)
            rates, travel = nodes.rates[:, motors], applied(nodes.gain, nodes.miss)
            drift = start + width * fit.travels(rates) - poses.coordinates[:, motors]
            travel += applied(nodes.spare, drift - travel[:, motors])
            before, size = size, float(abs(travel).max())
            scale = max(1.0, width * float(abs(rates).max()))
            if size <= SETTLED * scale or (size > 0.9 * before and size < 100 * SETTLED * scale):
                break
            if not size < min(0.9 * before, LARGEST_CORRECTION * scale):
                return Obstacle.SINGULAR
            if sweep and fit.error(rates) > 1e3 * size * abs(rates).max() + self._allowed(rates):
                return Obstacle.SINGULAR  # no further sweep would make up for that
        else:
            return Obstacle.SINGULAR
        unmet = abs(nodes.wanted - applied(nodes.effects @ transposed(poses.motions), nodes.rates)).max()
        if (
            abs(nodes.miss).max() > OFF_PATH
            or unmet > OFF_COURSE * abs(nodes.wanted).max() + self._least_rate
        ):
            return Obstacle.OUT_OF_REACH
        error = fit.error(rates) / self._allowed(rates)
        if error > 1 or abs(drift).max() > OFF_PATH * scale:  # the latter is a leap to another branch
            return Obstacle.SINGULAR
        if task.arm.has_loops and _reversals(nodes.held, nodes.held_inverse, nodes).any():
            return Obstacle.LOOSE
        # Round-off must not move a joint that has no part in the motion, or its friction would flicker.
        rates = rates * (abs(rates).max(axis=0) > RATE_ERROR * abs(rates).max())
        return Panel(width * fit.travel_powers(rates), nodes, error)

    def _law_ends_near(self, time: float) -> bool:
        """As a root does, whose rate has no bound just before."""
        return not np.isfinite(self._task.targets(np.array([time + 100 * SHORTEST * self._end]))).all()

    def _allowed(self, rates: Array) -> float:
        return max(RATE_ERROR * float(abs(rates).max()), self._least_rate)

    def _accept(self, panel: Panel, until: float) -> Obstacle | None:
        start, nodes = self.times[-1], panel.nodes
        self.times.append(until)
        self.panels.append(panel.powers)
        if nodes is None:
            return None
        self.last = nodes
        times = start + (until - start) * node_shares(len(nodes.rates))
        ratios = _reversals(nodes.effects, transposed(nodes.poses.motions) @ nodes.gain, nodes)
        self.passed_singularities += (times[:-1] + np.diff(times) * ratios / (1 + ratios))[
            ratios > 0
        ].tolist()
        speed, wanted = np.linalg.norm(nodes.rates[-2]), np.linalg.norm(nodes.wanted[-2])
        if speed > SINGULAR_GAIN * self._usual_gain * wanted > 0:
            return Obstacle.SINGULAR
        if self._task.arm.has_loops and (
            self._yields(nodes)[-1] > SINGULAR_YIELD * self._usual_yield
            or abs(nodes.slack[-1]).max() > OFF_PATH
        ):
            return Obstacle.LOOSE
        return None

    @staticmethod
    def _yields(nodes: Resolution) -> Array:
        """How far the tools move for a unit travel of the motors."""
        return np.linalg.norm(nodes.effects @ nodes.held_inverse, axis=(1, 2))


def _rest_order(speeds: Array, end: int, probe: int) -> int:
    """The power of the time with which the speed vanishes at one end of a panel; 0 if it does not."""
    near, far = speeds[probe], speeds[probe + 1]
    if not near or not far or speeds[end] > RATE_ERROR * speeds.max():
        return 0
    return min(max(round(math.log2(far / near)), 0), HIGHEST_ORDER)


def _reversals(matrices: Array, inverses: Array, nodes: Resolution) -> Array:
    """From each node to the next, 0 unless a singular value passes through zero: then its sizes' ratio."""
    motions = nodes.poses.motions
    values = np.linalg.eigvals(matrices[:-1] @ transposed(motions[:-1]) @ motions[1:] @ inverses[1:])
    return np.where((values.real < -1e-6) & (abs(values.imag) < 1e-6), -values.real, 0.0).max(axis=1)
