"""Which of the faces that fit in a guide carry its tilting moment. Lengths are in m."""

from __future__ import annotations

from typing import NamedTuple

from ...spatial import Vec
from ...spatial.vec3 import ZERO, dot, minus

# A fit that is drawn exact has the gap of a close running fit.
_LEAST_GAP = 1e-5
# A face bears a load if the cosine between them is above this,
_GRAZING = 0.1
# and above this share of that of the face which meets the load most squarely.
_SQUARE = 0.5


class Fit(NamedTuple):
    """Two faces that lie on each other, one of each side of a joint."""

    low: float  # along the axis
    high: float
    gap: float  # negative where they are drawn into each other
    normal: Vec | None  # the way that the first pushes the second; a bore pushes every way

    def facing(self, way: Vec) -> float:
        """The cosine between a direction and that in which this fit can push."""
        return 1.0 if self.normal is None else dot(self.normal, way)


def load_bearing(fits: list[Fit], support: Vec | None) -> list[Fit]:
    """The fits that carry a guide's tilting moment.

    `support` is the direction across the axis in which the first side holds the second against gravity. The
    faces that bear the weight are the guide. Without them, a couple needs faces on opposite sides, and has
    only the length of the shorter.
    """
    if support and (bearing := _touching(fits, support)):
        return bearing
    couples = [
        min(_touching(fits, way), _touching(fits, minus(ZERO, way)), key=_length)
        for way in dict.fromkeys(fit.normal or ZERO for fit in fits)
    ]
    return max(couples, key=_length) or fits


def _length(fits: list[Fit]) -> float:
    return max(fit.high for fit in fits) - min(fit.low for fit in fits) if fits else 0.0


def _pushing(fits: list[Fit], way: Vec) -> list[Fit]:
    least = max(_GRAZING, _SQUARE * max(fit.facing(way) for fit in fits))
    return [fit for fit in fits if fit.facing(way) > least]


def _touching(fits: list[Fit], way: Vec) -> list[Fit]:
    """The closest fits that push one way, and the looser ones that the play in those lets the part reach."""
    if not (pushing := _pushing(fits, way)):
        return []
    gap = min(abs(fit.gap) for fit in pushing)
    opposite = min((abs(fit.gap) for fit in _pushing(fits, minus(ZERO, way))), default=gap)
    closest = [fit for fit in pushing if fit.gap < gap + _LEAST_GAP]
    low, high = min(fit.low for fit in closest), max(fit.high for fit in closest)
    tilt = max(gap + opposite, 2 * _LEAST_GAP) / (high - low)
    return [
        fit for fit in pushing if fit.gap < gap + _LEAST_GAP + tilt * max(fit.high - high, low - fit.low, 0.0)
    ]
