"""Finding the equilibria of flexible bodies with the stiffness of an earlier one.

A part's stiffness takes two evaluations for each of its many coordinates, and hardly changes with the pose.
"""

from __future__ import annotations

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
# The stiffness is found anew, and with it any buckling, once the loads may have changed it by this share of
# its least value, or the pose has changed by so many radians.
STALE_SHARE, STALE_TRAVEL = 0.2, 0.6


class KnownStiffness(NamedTuple):
    freedoms: list[int]  # the independent ones
    compliance: Array  # in those
    to_chart: Array  # turns their efforts into the forces of the chart in which it was found
    least: float
    noise: float
    position: Array
    loads: Array
    taut: dict[int, bool]


class ChordDescent:
    """As TrustRegionDescent without friction, to which it leaves all that is not plain."""

    def __init__(self, statics: QuasiStatics, stops: Stops) -> None:
        self._statics, self._stops = statics, stops
        self._known: KnownStiffness | None = None

    def run(self, keeps_unstable: bool = False) -> Equilibrium:
        if self._known and self._converges(self._known) and not self._is_stale(self._known):
            return Equilibrium()
        statics, self._known = self._statics, None
        descent = TrustRegionDescent(statics, self._stops)
        equilibrium = descent.run(keeps_unstable, rubs=False)
        if descent.last and not equilibrium.is_singular:
            chart, linear = descent.last
            has_barriers = statics.system.has_guards and not set(chart.freedoms) <= set(
                statics.system.elastic
            )
            if len(linear.force) == chart.count and linear.least > linear.floor and not has_barriers:
                axes = chart.motions[chart.freedoms] @ linear.directions
                self._known = KnownStiffness(
                    chart.freedoms,
                    axes @ np.linalg.solve(linear.stiffness, axes.T),
                    axes.T,
                    linear.least,
                    linear.noise,
                    statics.position,
                    statics.elastic_loads(),
                    statics.taut(),
                )
        return equilibrium

    def _converges(self, known: KnownStiffness) -> bool:
        """If not, nothing has moved."""
        statics, longest = self._statics, LONGEST_STEP
        statics.place()
        start, (freedoms, tangents) = statics.save(), statics.tangents()
        if freedoms != known.freedoms:
            return False
        with statics.system.holding(freedoms):
            for _ in range(MOST_ITERATIONS):
                try:
                    efforts = -statics.record()[statics.effort_columns[freedoms]]
                except Failure:
                    break
                travel = tangents @ (known.compliance @ efforts)
                is_balanced = np.linalg.norm(known.to_chart @ efforts) <= known.noise
                if not (is_balanced or (size := statics.size(travel)) < longest) or self._stops.passed():
                    break
                statics.displace_by(travel)
                if is_balanced:
                    return True
                longest = SLOWEST * size
        statics.restore(start)
        return False

    def _is_stale(self, known: KnownStiffness) -> bool:
        statics = self._statics
        loads, travel = statics.elastic_loads(), statics.size(statics.position - known.position)
        change = float(np.linalg.norm(loads - known.loads) + travel * np.linalg.norm(loads))
        return travel > STALE_TRAVEL or change > STALE_SHARE * known.least or statics.taut() != known.taut
