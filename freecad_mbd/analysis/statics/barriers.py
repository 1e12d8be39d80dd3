"""Finding a narrow buffer or bump that a step of the descent would jump, since it feels only its ends."""

from __future__ import annotations

from collections.abc import Callable
from itertools import islice, pairwise

import numpy as np

from ...engine.panel_polynomials import turning_points
from ...engine.path_subdivision import SLIVER, panels
from ...engine.system import System
from ...spatial import Array

MOST_PANELS = 50  # in one step, which ends with the last of them
# A law has a pole where the panels have shrunk to this share of a step, and over so many of them the load has
# kept growing, by this factor in all. A jump makes panels as narrow, but its load grows only once.
POLE_WIDTH, POLE_PANELS, POLE_GROWTH = 1e-6, 8, 10


class UnboundedLoad(Exception):
    """The step runs into a pole of a law, as of a magnet's 1 / gap^2. No part can pass it."""

    def __init__(self, share: float) -> None:
        self.share = share  # of the step, just before the pole


def _nears_pole(width: float, peaks: list[float]) -> bool:
    """`peaks` holds the greatest push in each panel so far, and `width` is the last panel's."""
    recent = peaks[-POLE_PANELS:]
    is_growing = len(recent) == POLE_PANELS and all(0 < a < b for a, b in pairwise(recent))
    return width < POLE_WIDTH and is_growing and POLE_GROWTH * recent[1] < recent[-2]


def _with_troughs(
    push: Callable[[float], float], shares: Array, pushes: list[float]
) -> list[tuple[float, float]]:
    """A panel's nodes with their pushes, and the places between them at which the push may be negative."""
    points, spread = list(zip(shares.tolist(), pushes, strict=True)), np.ptp(pushes)
    if 0 < spread < np.inf and min(pushes) < spread:
        troughs = (share for share, value in turning_points(np.array(pushes)) if value < 0.1 * spread)
        places = (float(shares[0] + share * (shares[-1] - shares[0])) for share in troughs)
        points += [(place, push(place)) for place in places]
    return sorted(points)


def share_before_barrier(system: System, push: Callable[[float], float], noise: float) -> float:
    """The share of a step up to where the loads first stop it, if they let up again beyond; else 1.

    `push` gives the load along the step at a share of it. One that only grows against the step is left to
    the descent, since a straight step always climbs the side of a curved valley.
    """
    from scipy.optimize import brentq

    free, stopped, least, reached = 0.0, None, np.inf, 0.0
    peaks: list[float] = []
    for shares, pushes in islice(panels(system, push), MOST_PANELS):
        peaks.append(max(pushes))
        if stopped is None and _nears_pole(shares[-1] - shares[0], peaks):
            raise UnboundedLoad(float(shares[0]))
        reached = float(shares[-1])
        for share, value in _with_troughs(push, shares, pushes):
            if stopped is None and value >= -noise:
                free = share
                continue
            stopped, least = share if stopped is None else stopped, min(least, value)
            if value > min(0.999 * least + noise, -noise):
                return (
                    float(brentq(push, free, stopped, xtol=1e-14)) if push(free) > 0 > push(stopped) else free
                )
    return 1.0 if reached > 1 - SLIVER else reached
