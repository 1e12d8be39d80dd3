"""The compiled `half_turn`. A call of the C library's sine takes longer than the rest of placing a joint."""

import math

# Pi in two parts. The first has few enough bits that its multiples are exact.
PI_HEAD, PI_TAIL = 3.1415926814079285, -2.7818135228334233e-08
ROUNDER = 1.5 * 2.0**52  # a sum with this has no fraction
# Taylor's series, highest power first. They reach round-off at pi / 2.
SINE = tuple((-1.0) ** n / math.factorial(2 * n + 1) for n in range(10, 0, -1))
COSINE = tuple((-1.0) ** n / math.factorial(2 * n) for n in range(10, 0, -1))


def series_half_turn(angle: float) -> tuple[float, float]:
    turns = (angle * (0.5 / math.pi) + ROUNDER) - ROUNDER
    half = 0.5 * angle
    half = (half - turns * PI_HEAD) - turns * PI_TAIL
    square, cosine, sine = half * half, COSINE[0], SINE[0]
    for i in range(1, 10):
        cosine, sine = cosine * square + COSINE[i], sine * square + SINE[i]
    return 1.0 + square * cosine, half + half * square * sine
