"""Which joints slide against their friction, and which way, in the next steps of a descent.

Friction opposes the travel since a slide began. How a mechanism starts to move does not tell that travel,
since springs pull other joints along, so it is forecast from the stiffness. The forecast only proposes:
the descent solves with the kernels' friction, and ends when their law holds the pose.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...engine.quasi_statics import QuasiStatics
from ...spatial import Array
from .pose_chart import TYPICAL_DEFLECTION, Chart

# A slide counts as this much longer than it is, rad, so that the shortest has a direction.
LEAD = 1e-6
# The direction of a slide is forecast for a load that exceeds friction by at least this share.
LEAST_EXCESS = 1e-5
# A site that takes a smaller share of a slide sticks.
STILL = 1e-4
LEAST_SMOOTHING, PRECISION = 1e-3 * STILL, 1e-2 * STILL  # of the forecast, as shares of its travel
LEAST_STIFFNESS = 1e-10  # as a share of the greatest; it keeps the forecast's matrix regular
ROUND_OFF = 1e-12  # in a site's slip, as a share of the travel
LEAST_REVERSAL = 1e-9  # as a share of a step


def least_work(stiffness: Array, force: Array, slips: Array, bounds: Array, guess: Array) -> Array:
    """The x that minimises x'Kx / 2 - force'x + the sum of bound * |slip x| over the sites.

    By a primal-dual Newton's method, in which the corner of each |.| is rounded less and less.
    """
    x, duals = guess, np.zeros(slips.shape[:2])
    for smoothing in np.maximum(0.3 ** np.arange(1, 60), LEAST_SMOOTHING):
        travels = slips @ x
        lengths = np.hypot(np.linalg.norm(travels, axis=1), smoothing * np.linalg.norm(x))[:, None]
        ways = travels / lengths
        turning = duals[:, :, None] * ways[:, None, :]
        slopes = (np.eye(3) - (turning + turning.transpose(0, 2, 1)) / 2) / lengths[:, None] @ slips
        change = np.linalg.solve(
            stiffness + np.einsum("s,sij,sik->jk", bounds, slips, slopes),
            force - stiffness @ x - np.einsum("s,sij,si->j", bounds, slips, ways),
        )
        x, duals = x + change, ways + slopes @ change
        duals /= np.maximum(np.linalg.norm(duals, axis=1), 1.0)[:, None]
        if smoothing < 2 * LEAST_SMOOTHING and np.linalg.norm(change) <= PRECISION * np.linalg.norm(x):
            break
    return x


class SlipPhase:
    """`heading` is the travel of all freedoms that friction opposes, and `stuck` are those that it holds."""

    def __init__(self, statics: QuasiStatics, radius: float) -> None:
        """Begin at the present pose. `radius` is the longest step."""
        self._statics = statics
        statics.place()
        _, rates, self.stuck = statics.release()
        self.sliding = statics.sliding()
        self.heading: Array = radius * rates / (statics.size(rates) or 1.0)
        self.imbalance = 0.0  # what friction cannot hold, as a share of the loads
        self._start, self.has_begun = statics.position, False
        if self.sliding.any():
            self._forecast(radius)
        self._lead = LEAD * self.heading / (statics.size(self.heading) or 1.0)
        self.forecast, self.heading = self.heading, self.heading + self._lead

    def _forecast(self, radius: float) -> None:
        statics = self._statics
        friction, bounds = statics.friction(), statics.friction_bounds()
        chart = Chart(statics)
        if not chart.count:
            return
        with chart.held():
            force = chart.force()
            work, stiffness = statics.usual_work, chart.stiffness(force)
        slips = self._statics.slips(chart.motions)
        holding = np.einsum("sij,si->j", slips, friction)
        excess = float(np.linalg.norm(force + holding))
        sizes, directions = np.linalg.eigh((stiffness + stiffness.T) / 2)
        self.imbalance = excess / (work + TYPICAL_DEFLECTION * abs(sizes).max() + 1e-300)
        if excess <= chart.noise(work, abs(sizes).max()):
            self.heading = 0 * self.heading
            self.stick(np.flatnonzero(self.sliding).tolist())
            return
        gain = max(1.0, LEAST_EXCESS * float(np.linalg.norm(holding)) / excess)
        push = gain * (force + holding)
        damping = 0.1 * gain * excess / radius + LEAST_STIFFNESS * abs(sizes).max()
        regularised = directions * (np.maximum(sizes, 0.0) + damping) @ directions.T
        travel = least_work(regularised, push - holding, slips, bounds, np.linalg.solve(regularised, push))
        size = float(np.linalg.norm(travel))
        self.heading = chart.motions @ travel * min(1 / gain, radius / size)
        gearing = np.linalg.norm(slips, axis=(1, 2))
        self.sliding = np.linalg.norm(slips @ travel, axis=1) > STILL * size * gearing + ROUND_OFF * size
        self.stick([])

    def stick(self, sites: Sequence[int]) -> None:
        """Hold these sites too. Their freedoms must not be held yet."""
        self.sliding[list(sites)] = False
        self.stuck = self._statics.independent_of(
            [k for i in np.flatnonzero(~self.sliding) for k in self._statics.system.sites[i].freedoms]
        )

    def accept_step(self) -> None:
        """Count the step that was made in the heading."""
        self.heading, self.has_begun = self._statics.position - self._start + self._lead, True

    def friction_stiffness(self, chart: Chart) -> Array:
        """The stiffness with which friction, as last evaluated, resists a step across the heading."""
        slips, travels = (
            self._statics.slips(chart.motions),
            self._statics.slips(chart.heading[:, None])[:, :, 0],
        )
        lengths = np.linalg.norm(travels, axis=1)
        counts = self.sliding & (lengths > 0)
        ways, slips = travels[counts] / lengths[counts, None], slips[counts]
        across = slips - ways[:, :, None] * (ways[:, None, :] @ slips)
        sizes = np.linalg.norm(self._statics.friction()[counts], axis=1) / lengths[counts]
        return np.einsum("s,sij,sik->jk", sizes, across, across)

    def reversed_by(self, chart: Chart, step: Array) -> list[int]:
        """The sites that a step would take back past their start, so that friction would drive them."""
        slips = self._statics.slips(
            np.column_stack([chart.heading, chart.along(self._statics.position - self._start) + step])
        )
        way, travel = slips[:, :, 0], slips[:, :, 1]
        least = -LEAST_REVERSAL * self._statics.size(step) * np.linalg.norm(way, axis=1)
        return np.flatnonzero(self.sliding & ((way * travel).sum(axis=1) < least)).tolist()
