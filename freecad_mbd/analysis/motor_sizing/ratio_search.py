"""The ratio at which a margin is greatest, and the ratios at which it is enough."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cache, cached_property

import numpy as np
from scipy.optimize import brentq, minimize_scalar

from ...spatial import Array

DECADES, PER_DECADE = 4, 8  # scanned to each side of the given ratio
PRECISION = 1e-9  # relative, of a ratio
LARGEST_MARGIN = 1e100  # stands for infinity in the searches


def scanned_ratios(given: float, corner: float = math.inf) -> Array:
    """A margin may have a narrow dip at `corner`, which so takes the place of its nearest neighbour."""
    ratios = given * np.logspace(-DECADES, DECADES, 2 * DECADES * PER_DECADE + 1)
    if ratios[1] < corner < ratios[-2]:
        ratios[np.argmin(abs(np.log(ratios / corner)))] = corner
    return ratios


class RatioSearch:
    """`scan` has the margin, or a close bound of it, at each of `ratios`. Their ends stand for 0 and inf."""

    def __init__(self, margin: Callable[[float], float], ratios: Array, scan: Array) -> None:
        self._margin = cache(lambda ratio: min(margin(float(ratio)), LARGEST_MARGIN))
        self._ratios, self._top = ratios, int(np.argmax(scan))
        self._scan = scan

    @cached_property
    def best(self) -> float:
        """0 or inf if the margin grows for ever that way."""
        top, last = self._top, len(self._ratios) - 1
        if top in (0, last):
            return math.inf if top else 0.0
        low, middle, high = self._ratios[top - 1 : top + 2].tolist()
        if not self._margin(middle) > max(self._margin(low), self._margin(high)):  # two points tie
            middle = math.sqrt(middle * max(low, high, key=self._margin))
        if not self._margin(middle) > max(self._margin(low), self._margin(high)):  # a plateau
            return float(self._ratios[top])
        scale = 2.0 ** round(math.log2(middle))  # exact, so that no point of the bracket slips over a step
        found = minimize_scalar(
            lambda share: -self._margin(share * scale),
            bracket=(low / scale, middle / scale, high / scale),
            method="brent",
            tol=PRECISION,
        )
        return float(found.x * scale)

    @property
    def best_scanned(self) -> float:
        """`best`, within the ends of the scan."""
        return float(np.clip(self.best, self._ratios[0], self._ratios[-1]))

    def allowed(self, preferred: float) -> tuple[float, float] | None:
        """A range in which the margin is at least 1: that about `preferred`, or else about the best ratio."""
        inside = preferred if self._margin(preferred) >= 1 else self.best_scanned
        if self._margin(inside) < 1:
            return None
        failing = self._ratios[self._scan < 1]
        below, above = failing[failing < inside], failing[failing > inside]
        return (
            self._edge(float(below[-1]), inside) if len(below) else 0.0,
            self._edge(float(above[0]), inside) if len(above) else math.inf,
        )

    def _edge(self, outside: float, inside: float) -> float:
        between = self._ratios[(self._ratios - outside) * (self._ratios - inside) < 0].tolist()
        near = min(between, key=lambda ratio: abs(ratio - outside), default=inside)
        inside = near if self._margin(near) >= 1 else inside
        return float(brentq(lambda ratio: self._margin(ratio) - 1, outside, inside, xtol=PRECISION * outside))
