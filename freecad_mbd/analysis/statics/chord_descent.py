"""Finding an equilibrium with the stiffness of an earlier one, which Broyden's update corrects on the way.

A stiffness takes two evaluations for each coordinate, and changes little from one pose to the next.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from ...engine.failures import Failure
from ...engine.quasi_statics import QuasiStatics
from ...spatial import Array
from .static_stops import Stops
from .trust_region import Equilibrium, TrustRegionDescent

MOST_ITERATIONS = 12
SLOWEST = 0.4  # the share of a step that the next may be
LONGEST_STEP = 0.05  # rad
# A flexible body's stiffness is found anew, and with it any buckling, once the loads may have changed it by
# this share of its least value, or the pose has changed by so many radians. Any other is for each pose.
STALE_SHARE, STALE_TRAVEL = 0.2, 0.6


class KnownStiffness(NamedTuple):
    """That of a stable equilibrium."""

    freedoms: list[int]  # the independent ones
    axes: Array  # their travels in each direction that is not neutral, in columns
    compliance: Array  # in those directions
    neutral: Array  # their travels in the others
    neutral_force: float  # the most that counts as none there
    least: float
    noise: float
    position: Array
    loads: Array
    taut: dict[int, bool]


class ChordDescent:
    """As TrustRegionDescent without friction, to which it leaves all that is not plain."""

    def __init__(self, statics: QuasiStatics, stops: Stops) -> None:
        self._statics, self._stops = statics, stops
        self.known: KnownStiffness | None = None

    def run(self, keeps_unstable: bool = False, is_between: bool = False) -> Equilibrium:
        """`is_between` says that the pose lies on a smooth path, between two that are known to be stable."""
        statics, known = self._statics, self.known
        statics.place()
        freedoms, tangents = statics.tangents()
        if not (freedoms or self._stops.passed()):
            return Equilibrium()
        is_balanced = bool(known and freedoms == known.freedoms and self._converges(known, tangents))
        if known and is_balanced and (statics.taut() == known.taut) and (is_between or self._is_fresh(known)):
            return Equilibrium()
        self.known, descent = None, TrustRegionDescent(statics, self._stops, is_balanced)
        equilibrium = descent.run(keeps_unstable, rubs=False)
        if descent.last and not equilibrium.is_singular:
            chart, linear = descent.last
            has_barriers = statics.system.has_guards and not self._only_bends(chart.freedoms)
            if linear.least > linear.floor and not has_barriers:
                motions = chart.motions[chart.freedoms]
                self.known = KnownStiffness(
                    chart.freedoms,
                    motions @ linear.directions,
                    np.linalg.inv(linear.stiffness),
                    motions @ linear.neutral,
                    linear.noise + 2 * linear.neutral_force,
                    linear.least,
                    linear.noise,
                    statics.position,
                    linear.loads,
                    linear.springs,
                )
        return equilibrium

    def _only_bends(self, freedoms: list[int]) -> bool:
        return set(freedoms) <= set(self._statics.system.elastic)

    def _converges(self, known: KnownStiffness, tangents: Array) -> bool:
        """If not, nothing has moved."""
        statics, longest, compliance = self._statics, LONGEST_STEP, known.compliance
        start, motions, still = statics.save(), tangents @ known.axes, np.zeros(statics.count)
        last: tuple[Array, Array] | None = None
        with statics.system.holding(known.freedoms):
            for _ in range(MOST_ITERATIONS):
                try:
                    efforts = -statics.efforts(still)[known.freedoms]
                except Failure:
                    break
                force = efforts @ known.axes
                is_balanced = math.hypot(*force.tolist()) <= known.noise
                if last and not is_balanced:
                    compliance = _updated(compliance, last[0], last[1] - force)
                travel = motions @ (step := compliance @ force)
                if not (is_balanced or (size := statics.size(travel)) < longest) or self._stops.passed():
                    break
                if is_balanced and math.hypot(*(efforts @ known.neutral).tolist()) > known.neutral_force:
                    break
                statics.displace_by(travel)
                if is_balanced:
                    return True
                longest, last = SLOWEST * size, (step, force)
        statics.restore(start)
        return False

    def _is_fresh(self, known: KnownStiffness) -> bool:
        statics = self._statics
        if not statics.system.elastic or known.neutral.size:
            return False
        loads, travel = statics.elastic_loads(), statics.size(statics.position - known.position)
        change = float(np.linalg.norm(loads - known.loads) + travel * np.linalg.norm(loads))
        return travel <= STALE_TRAVEL and change <= STALE_SHARE * known.least


def _updated(compliance: Array, step: Array, fall: Array) -> Array:
    """For a step that made the force fall by this much. One that met no positive stiffness tells nothing."""
    row = step @ compliance
    return (
        compliance + np.outer(step - compliance @ fall, row / work)
        if (work := row @ fall) > 0
        else compliance
    )
