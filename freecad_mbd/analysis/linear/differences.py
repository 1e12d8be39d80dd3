"""Derivatives by central differences of fourth order, with shorter steps wherever those disagree."""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...engine.failures import Failure
from ...spatial import Array, Mask

# As shares of a direction. At the first, round-off is near 1e-12 and truncation far less.
STEPS = (1e-4, 3e-6, 1e-7, 3e-9)
AGREED = 1e-5  # slopes over one step and two that differ by this share leave about its square
ROUND_OFF = 2e-15  # in a value, as a share of the greatest of its kind
CORNER = 1e-4  # a greater doubt at every step, as a share of the value's greatest slope, is a corner


class Slopes(NamedTuple):
    matrix: Array  # a row for each value and a column for each direction
    is_rough: Mask  # the values that have a corner or a jump; theirs is the mean of the two sides


def _differences(function: Callable[[Array], Array], middle: Array, step: Array) -> tuple[Array, Array]:
    """The change in each value over the step, and the doubt in that."""
    far_back, back, ahead, far_ahead = (function(times * step) - middle for times in (-2, -1, 1, 2))
    near, far = (ahead - back) / 2, (far_ahead - far_back) / 4
    kink = (4 * (ahead + back) - (far_ahead + far_back)) / 4  # which is zero for a parabola
    return (4 * near - far) / 3, np.maximum(abs(near - far), abs(kink))


def slopes(
    function: Callable[[Array], Array],
    directions: Array,
    kinds: NDArray[np.intp],
    sizes: Array,
    watched: Mask,
) -> Slopes:
    """The slopes at zero along rows of `directions`, which should be changes of a typical size.

    Values with the same number in `kinds` share their round-off, and `sizes` holds the least size of each.
    Steps are shortened only for the `watched` values.
    """
    middle = function(np.zeros(directions.shape[1]))
    found, doubts = np.zeros((2, len(middle), len(directions)))
    doubts[:] = np.inf

    def improve(column: int, step: float, noise: Array | float) -> None:
        try:
            change, doubt = _differences(function, middle, step * directions[column])
        except Failure:  # as where a law ends, or a loop is about to lock
            if step == STEPS[-1] and np.isinf(doubts[watched, column]).any():
                raise
            return
        better = np.maximum(doubt, noise) / step < doubts[:, column]
        found[better, column], doubts[better, column] = change[better] / step, doubt[better] / step

    with np.errstate(invalid="ignore"):
        for column in range(len(directions)):
            improve(column, STEPS[0], 0.0)
        greatest = np.zeros(kinds.max() + 1)
        own = np.maximum(abs(found).max(axis=1, initial=0.0), np.maximum(abs(middle), sizes))
        np.fmax.at(greatest, kinds, np.where(np.isfinite(own), own, 0.0))
        noise = ROUND_OFF * greatest[kinds]
        for column in range(len(directions)):
            for before, step in pairwise(STEPS):
                if (doubts[:, column] <= AGREED * abs(found[:, column]) + 10 * noise / before)[watched].all():
                    break
                improve(column, step, noise / 10)
    limit = CORNER * abs(found).max(axis=1, initial=0.0) + noise / STEPS[2]
    is_rough = ~(doubts <= limit[:, None])
    # What cannot be told from round-off is zero, so that the matrices show which terms there are.
    found[(abs(found) <= 2 * doubts + 0.05 * ROUND_OFF / STEPS[0] * own[:, None]) & ~is_rough] = 0.0
    return Slopes(found, is_rough.any(axis=1))
