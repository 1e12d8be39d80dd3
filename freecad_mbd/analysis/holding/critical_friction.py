"""The coefficients at which a pose only just holds."""

from __future__ import annotations

from collections.abc import Callable

PRECISION = 1e-9
# Beyond these, a coefficient stands for none at all, or for one that no surface has.
LEAST_COEFFICIENT, MOST_COEFFICIENT = 1e-12, 1e6
BRACKET_FACTOR = 4.0


def least_holding(holds: Callable[[float], bool], start: float, holds_at_start: bool) -> float | None:
    """The least coefficient that holds, searched for outwards from `start`. None if none does."""
    low = high = start
    if holds_at_start:
        while (low := high / BRACKET_FACTOR) > LEAST_COEFFICIENT and holds(low):
            high = low
    else:
        while not holds(high := BRACKET_FACTOR * low):
            low = high
            if low > MOST_COEFFICIENT:
                return None
    while high - low > PRECISION * high:
        middle = 0.5 * (low + high)
        low, high = (low, middle) if holds(middle) else (middle, high)
    return high
