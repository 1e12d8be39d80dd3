"""The shapes of point-to-point moves, each going from 0 to 1 as u goes from 0 to 1."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from numpy.polynomial import Polynomial


class Stage(NamedTuple):
    """polynomial(d) + amplitude * sin(phase + rate * d), for d from 0 to `length`."""

    length: float
    polynomial: Sequence[float]
    amplitude: float = 0.0
    phase: float = 0.0
    rate: float = 0.0


def _from_accelerations(accelerations: Sequence[Stage]) -> list[Stage]:
    """Integrates twice from rest, and scales the travel to 1."""
    stages = []
    position = velocity = 0.0
    for length, coefficients, amplitude, phase, rate in accelerations:
        if length < 1e-12:  # no time is left for a steady speed
            continue
        swing = -amplitude / rate**2 if amplitude else 0.0
        start = Polynomial([position - swing * math.sin(phase), velocity - swing * rate * math.cos(phase)])
        polynomial = Polynomial(coefficients).integ(2) + start
        stages.append(Stage(length, list(polynomial.coef), swing, phase, rate))
        position = polynomial(length) + swing * math.sin(phase + rate * length)
        velocity = polynomial.deriv()(length) + swing * rate * math.cos(phase + rate * length)
    return [
        stage._replace(
            polynomial=[c / position for c in stage.polynomial], amplitude=stage.amplitude / position
        )
        for stage in stages
    ]


def _trapezoid(ramp: float) -> list[Stage]:
    return _from_accelerations([Stage(ramp, [1]), Stage(1 - 2 * ramp, [0]), Stage(ramp, [-1])])


def _s_curve(ramp: float) -> list[Stage]:
    """Seven phases: in each ramp the acceleration rises for a quarter, holds for half, and falls."""
    rise = ramp / 4

    def change(sign: int) -> list[Stage]:
        return [Stage(rise, [0, sign / rise]), Stage(2 * rise, [sign]), Stage(rise, [sign, -sign / rise])]

    return _from_accelerations([*change(1), Stage(1 - 2 * ramp, [0]), *change(-1)])


def _wave(length: float, first_quarter: int, quarters: int) -> Stage:
    return Stage(length, [0], 1, first_quarter * math.pi / 2, quarters * math.pi / 2 / length)


# Each takes the share of the duration spent on speeding up, which only those in RAMPED use.
PROFILES: dict[str, Callable[[float], list[Stage]]] = {
    "cycloidal": lambda _: [Stage(1, [0, 1], -1 / math.tau, 0, math.tau)],
    "trapezoid": _trapezoid,
    "s_curve": _s_curve,
    "polynomial": lambda _: [Stage(1, [0, 0, 0, 10, -15, 6])],
    "polynomial_4567": lambda _: [Stage(1, [0, 0, 0, 0, 35, -84, 70, -20])],
    "cubic": lambda _: [Stage(1, [0, 0, 3, -2])],
    "harmonic": lambda _: [Stage(1, [0.5], -0.5, math.pi / 2, math.pi)],
    "modified_sine": lambda _: _from_accelerations(
        [_wave(1 / 8, 0, 1), _wave(3 / 4, 1, 2), _wave(1 / 8, 3, 1)]
    ),
    "modified_trapezoid": lambda _: _from_accelerations(
        [_wave(1 / 8, 0, 1), Stage(1 / 4, [1]), _wave(1 / 4, 1, 2), Stage(1 / 4, [-1]), _wave(1 / 8, 3, 1)]
    ),
    "linear": lambda _: [Stage(1, [0, 1])],
    "dwell": lambda _: [Stage(1, [0])],
}
RAMPED = ("trapezoid", "s_curve")
