"""Event location within a step, for exported scripts. This file is copied into them as text."""

import functools
import itertools
import math
from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import brentq, minimize_scalar

Array = NDArray[np.float64]
# Where a step is sampled, as fractions of it. The samples next to the ends give the slopes there.
PROBES = np.array([0, 1e-4, 1 / 3, 2 / 3, 1 - 1e-4, 1])
SAME_TIME = 1e-13  # as a share of the time
SHORTEST_TIME = 1e-18  # s
EXTREMUM_PRECISION = 1e-10  # as a share of the interval; the value's error is its square
LAST_DIGITS, FLAT = (
    1e-15,
    1e-14,
)  # relative: a few units in the last place, and a variation that is only noise


def level_gauge(levels: Sequence[float]) -> Callable[[float], float]:
    """A gauge, which rises with its argument and passes a whole number at each of these levels."""
    ends = [levels[0] - 1 - abs(levels[0]), *levels, levels[-1] + 1 + abs(levels[-1])]
    numbers = np.array([-0.5, *range(len(levels)), len(levels) - 0.5])
    return functools.partial(np.interp, xp=np.array(ends), fp=numbers)


def both_signs(levels: list[float]) -> list[float]:
    return sorted(sign * level for level in levels for sign in (-1, 1))


# The gauges of the arguments of functions. Between two of their levels, a function is smooth and gentle.
GAUGES: dict[str, Callable[[float], float]] = {
    "corner": level_gauge([0.0]),
    "whole": float,
    "wave": lambda angle: angle / (math.pi / 2),
    "exponent": level_gauge(both_signs([0.5, 2.0, 4.5, 9.0, 16.0, 25.0, 36.0])),
    "divisor": level_gauge(both_signs([4.0**power for power in np.arange(-30.25, 30)])),
    "slope": level_gauge(both_signs([4.0**power for power in np.arange(-0.5, 15)])),
}
# A part of a law, and the gauge of the function that takes it. Inner parts are listed first.
Feature = tuple[Callable[[], float], Callable[[float], float]]


def turning_point(value: Callable[[float], float], early: float, late: float, sign: float) -> float:
    """The time at which a value is least, or with a sign of -1 greatest."""
    found = minimize_scalar(
        lambda share: sign * value(early + share * (late - early)),
        bounds=(0, 1),
        method="bounded",
        options={"xatol": EXTREMUM_PRECISION},
    )
    return float(early + found.x * (late - early))


def monotone_partition(
    value: Callable[[float], float], early: float, late: float, matters: Callable[[float, float], bool]
) -> list[float]:
    """Times between which a value is monotone.

    An extremum is located only if `matters(low, high)` of its range.
    """
    times = (early + PROBES * (late - early)).tolist()
    values = [value(time) for time in times]
    spread = max(values) - min(values)
    if not spread > FLAT * (1 + abs(values[0])):
        return times
    turns = []
    for i in range(1, len(times) - 1):
        before, here, after = values[i - 1 : i + 2]
        sign = 1 if here < before and here <= after else -1 if here > before and here >= after else 0
        if sign and matters(*sorted([here, here - 2 * sign * spread])):
            turns.append(turning_point(value, times[i - 1], times[i + 1], sign))
    return sorted(times + turns)


def zero_between(value: Callable[[float], float], early: float, late: float, level: float = 0.0) -> float:
    return float(
        brentq(
            lambda time: value(time) - level, early, late, xtol=SHORTEST_TIME, rtol=LAST_DIGITS, disp=False
        )
    )


def level_crossings(
    value: Callable[[float], float], gauge: Callable[[float], float], early: float, late: float
) -> Iterator[tuple[float, int]]:
    """Each time at which a value passes a level of its gauge, with the level's number, in order."""

    def reading(time: float) -> float:
        return float(np.nan_to_num(gauge(value(time)), nan=0.5))

    def matters(low: float, high: float) -> bool:
        return bool(np.floor(gauge(low)) != np.floor(gauge(high)))

    for one, other in itertools.pairwise(monotone_partition(value, early, late, matters)):
        first, last = math.floor(reading(one)), math.floor(reading(other))
        if abs(value(other) - value(one)) > LAST_DIGITS:
            for level in range(first + 1, last + 1) if first < last else range(first, last, -1):
                yield zero_between(reading, one, other, level), level


def first_corners(
    features_at: Callable[[float], list[Feature]], early: float, late: float
) -> dict[float, tuple[int, int]]:
    """The first two times in a step at which a feature passes a level, with the numbers of both.

    An outer part of a law is smooth between the corners of the inner ones, so none of its own is missed.
    """
    features_at, resolution = functools.cache(features_at), SAME_TIME * max(abs(late), late - early)

    def value(index: int, time: float) -> float:
        try:
            return float(features_at(time)[index][0]())
        except (ArithmeticError, ValueError, TypeError):  # in a branch that the law does not take
            return math.nan

    corners: dict[float, tuple[int, int]] = {}
    for index, (_, gauge) in enumerate(features_at(early)):
        for start, end in smooth_spans(early, list(corners), late)[:2]:
            for time, level in itertools.islice(
                level_crossings(functools.partial(value, index), gauge, start, end), 3
            ):
                if all(abs(time - known) > 4 * resolution for known in corners):
                    corners[time] = index, level
        corners = dict(sorted(corners.items())[:2])
    return corners


def smooth_spans(early: float, corners: list[float], late: float) -> list[tuple[float, float]]:
    """The parts of a step between its corners. Each keeps to its own side of a jump."""
    resolution = SAME_TIME * max(abs(late), late - early)
    starts = [early, *(time + resolution for time in corners)]
    ends = [*(time - resolution for time in corners), late]
    return [(min(start, late), max(min(start, late), end)) for start, end in zip(starts, ends, strict=True)]


def first_zero_crossing(
    margin: Callable[[float], float], spans: list[tuple[float, float]], noise: float
) -> float | None:
    """When a margin first falls below zero. A dip within a step must be deeper than the noise."""
    times = [time for span in spans for time in monotone_partition(margin, *span, lambda low, _: low < 0)]
    above = None
    for index, time in enumerate(times):
        if margin(time) >= 0:
            above = index
        elif above is not None and (margin(time) < -noise or index == len(times) - 1):
            return zero_between(margin, times[above], times[above + 1])
    return None
