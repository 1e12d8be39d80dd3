"""The compiled `half_turn`. A call of the C library's sine takes longer than the rest of placing a joint."""

import math
from typing import cast

# Pi in two parts. The first has few enough bits that its multiples are exact.
PI_HEAD, PI_TAIL = 3.1415926814079285, -2.7818135228334233e-08
ROUNDER = 1.5 * 2.0**52  # a sum with this has no fraction
# Taylor's series in the angle's square, after their first terms. They reach round-off at pi / 2.
Terms = tuple[float, float, float, float, float, float, float, float, float, float]
SINE = cast(Terms, tuple((-1.0) ** n / math.factorial(2 * n + 1) for n in range(1, 11)))
COSINE = cast(Terms, tuple((-1.0) ** n / math.factorial(2 * n) for n in range(1, 11)))


def series(c: Terms, x: float) -> float:
    """By Estrin's scheme, whose operations need not wait for each other."""
    square = x * x
    fourth = square * square
    low = (c[0] + c[1] * x) + (c[2] + c[3] * x) * square
    high = (c[4] + c[5] * x) + (c[6] + c[7] * x) * square + (c[8] + c[9] * x) * fourth
    return low + high * fourth


def series_half_turn(angle: float) -> tuple[float, float]:
    turns = (angle * (0.5 / math.pi) + ROUNDER) - ROUNDER
    half = 0.5 * angle
    half = (half - turns * PI_HEAD) - turns * PI_TAIL
    square = half * half
    return 1.0 + square * series(COSINE, square), half + half * square * series(SINE, square)
