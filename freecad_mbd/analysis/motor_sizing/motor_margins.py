"""A motor's torques and margins in a duty cycle, at any ratio. A margin is what it has over what it needs."""

from __future__ import annotations

import math
from functools import cached_property

import numpy as np

from ...model import MotorRating
from ...model.drive_train import torque_at
from ...model.laws import Expression, maximum, minimum, variable
from ...spatial import Array
from ..channel_expressions import GRID, Trace, value_of
from .duty_cycle import SHAFT, DutyCycle

NO_TORQUE = 1e-30  # N m: stands for a curve's zero, so that a duty which needs none there stays within it
LEAST_MARGIN = 1e-15  # a smaller one comes from NO_TORQUE
NO_GAIN = 1e-12  # relative: a maximum that may exceed the grid's by less is not looked for
SPEED, ACCELERATION, LOAD, RATIO = map(variable, (*SHAFT, "ratio"))


class MotorDuty:
    def __init__(self, duty: DutyCycle) -> None:
        self.rotor_inertia, self._constants = duty.gearbox.rotor_inertia, {"ratio": duty.gearbox.ratio}
        self._trace = trace = Trace(duty.pieces, SHAFT, self._constants)
        whole, duration = trace.whole, trace.duration(trace.whole)
        self._grid = {name: trace.values(variable(name), whole.panel, whole.points(GRID)) for name in SHAFT}
        self.times = duty.pieces.starts[:, None] + duty.pieces.widths[:, None] * GRID
        self.speed = RATIO * SPEED
        self.torque = self.rotor_inertia * RATIO * ACCELERATION + LOAD / RATIO
        self._terms = self.rotor_inertia * ACCELERATION, LOAD
        self._duration = duration
        self.shaft_top_speed = self.greatest(abs(SPEED), 1.0)[0]
        self.shaft_mean_speed = trace.integral(abs(SPEED), whole) / duration

    def on_grid(self, expression: Expression, ratio: float) -> Array:
        """By piece, at `times`."""
        return np.broadcast_to(value_of(expression, {**self._grid, "ratio": ratio}), self.times.shape)

    def greatest(self, expression: Expression, ratio: float) -> tuple[float, float]:
        """The greatest value, also between the points of the grid, and its time."""
        values = self.on_grid(expression, ratio)
        tops = values.max(axis=1)
        best = float(tops.max())
        # Between its points, a curve rises above them by less than their second difference.
        hidden = tops + abs(np.diff(values, 2)).max(axis=1) > best + NO_GAIN * abs(best)
        found = best, float(self.times.flat[np.argmax(values >= best - NO_GAIN * abs(best))])
        if not hidden.any():
            return found
        self._constants["ratio"] = ratio
        finer = self._trace.greatest(expression, self._trace.whole.where(hidden))
        return finer if finer[0] > best + NO_GAIN * abs(best) else found

    def peak_torque(self, ratio: float) -> float:
        return self.greatest(abs(self.torque), ratio)[0]

    @cached_property
    def _mean_products(self) -> list[float]:
        (rotor, load), trace = self._terms, self._trace
        return [
            trace.integral(x, trace.whole) / self._duration
            for x in (rotor * rotor, rotor * load, load * load)
        ]

    def rms_torque(self, ratio: float) -> float:
        """Over the whole run, with its dwells and the time for which the drive is off."""
        rotor, mixed, load = self._mean_products
        return math.sqrt(max(rotor * ratio**2 + 2 * mixed + load / ratio**2, 0.0))


def _margin(usage: float) -> float:
    margin = 1 / usage if usage else math.inf
    return margin if margin > LEAST_MARGIN else 0.0


class Margins:
    """Past the top speed the curves keep their last values, so that each margin tells of one limit."""

    def __init__(self, duty: MotorDuty, motor: MotorRating) -> None:
        self._duty, self._top_speed = duty, motor.speed_limit
        self.peak_curve, self.continuous_curve = (
            torque_at(curve, minimum(variable("velocity"), self._top_speed))
            for curve in (motor.peak, motor.continuous)
        )
        allowed = self.peak_curve.substitute("velocity", abs(duty.speed))
        self.peak_usage = abs(duty.torque) / maximum(allowed, NO_TORQUE)

    def peak(self, ratio: float) -> float:
        return _margin(self._duty.greatest(self.peak_usage, ratio)[0])

    def rough_peak(self, ratio: float) -> float:
        """From the grid alone, which is quicker, and never less."""
        return _margin(float(self._duty.on_grid(self.peak_usage, ratio).max()))

    def continuous(self, ratio: float) -> float:
        allowed = float(self.continuous_curve(velocity=ratio * self._duty.shaft_mean_speed))
        return _margin(self._duty.rms_torque(ratio) / max(allowed, NO_TORQUE))

    def speed(self, ratio: float) -> float:
        return _margin(ratio * self._duty.shaft_top_speed / self._top_speed)
