"""A motor's torques and margins in a duty cycle, at any ratio. A margin is what it has over what it needs."""

from __future__ import annotations

import math
from functools import cached_property

import numpy as np

from ...model import MotorRating
from ...model.drive_train import torque_at
from ...model.laws import Expression, maximum, minimum, variable
from ...spatial import Array, Indices
from ..channel_expressions import GRID, Trace, value_of
from .curve_dips import dip_speeds
from .duty_cycle import SHAFT, DutyCycle

NO_TORQUE = 1e-30  # N m: stands for a curve's zero, so that a duty which needs none there stays within it
LEAST_MARGIN = 1e-15  # a smaller one comes from NO_TORQUE
NO_GAIN = 1e-12  # relative: a maximum that may exceed the grid's by less is not looked for
CROSSING_STEPS = 40  # at most, of the false position method
SAME_SPEED = 1e-12  # relative
SPEED, ACCELERATION, LOAD, RATIO = map(variable, (*SHAFT, "ratio"))

Found = tuple[float, float]  # a greatest value and its time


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

    def greatest(self, expression: Expression, ratio: float) -> Found:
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

    def greatest_share(self, speeds: Array, torques: Array, ratio: float, known: Found) -> Found:
        """The greater of `known` and the greatest share of a torque that is needed on passing its speed."""
        if not len(speeds):
            return known
        sizes, needs = ratio * abs(self._grid["speed"]), abs(self.on_grid(self.torque, ratio))
        bounds = np.maximum(needs[:, :-1], needs[:, 1:]) + abs(np.diff(needs, 2)).max(axis=1, keepdims=True)
        passed = np.searchsorted(speeds, sizes)
        first = np.minimum(passed[:, :-1], passed[:, 1:]).ravel()
        counts = np.maximum(passed[:, :-1], passed[:, 1:]).ravel() - first
        cells = np.repeat(np.arange(len(counts)), counts)
        dips = first[cells] + np.arange(len(cells)) - (np.cumsum(counts) - counts)[cells]
        matters = bounds.ravel()[cells] > known[0] * torques[dips]
        if not matters.any():
            return known
        dips, (pieces, places) = dips[matters], np.divmod(cells[matters], len(GRID) - 1)
        self._constants["ratio"] = ratio
        shares = self._crossings(pieces, places, speeds[dips] / ratio)
        usage = abs(self._trace.values(self.torque, pieces, shares[:, None]))[:, 0] / torques[dips]
        worst = int(usage.argmax())
        start, end = self.times[pieces[worst], [0, -1]]
        return max(known, (float(usage[worst]), float(start + (end - start) * shares[worst])))

    def _crossings(self, pieces: Indices, places: Indices, speeds: Array) -> Array:
        """The shares of pieces at which the shaft has these speeds, each in a cell of the grid."""
        old, new = GRID[places], GRID[places + 1]
        at_old, at_new = (abs(self._grid["speed"][pieces, places + k]) - speeds for k in (0, 1))
        for _ in range(CROSSING_STEPS):
            is_open = (abs(at_new) > SAME_SPEED * speeds) & (at_new != at_old)
            if not is_open.any():
                break
            share = new - is_open * at_new * (new - old) / np.where(is_open, at_new - at_old, 1.0)
            excess = abs(self._trace.values(SPEED, pieces, share[:, None]))[:, 0] - speeds
            has_crossed = excess * at_new < 0
            old, at_old = np.where(has_crossed, new, old), np.where(has_crossed, at_new, at_old / 2)
            new, at_new = share, excess
        return new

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
        self._peak_usage = abs(duty.torque) / maximum(allowed, NO_TORQUE)
        self.peak_dips = dip_speeds(motor.peak, self._top_speed)
        self.continuous_dips = dip_speeds(motor.continuous, self._top_speed)
        self._dip_torques = np.maximum(self.peak_curve(velocity=self.peak_dips), NO_TORQUE)

    def _with_dips(self, ratio: float, known: Found) -> Found:
        """The motor may pass a narrow dip of its curve between two points of the grid."""
        return self._duty.greatest_share(self.peak_dips, self._dip_torques, ratio, known)

    def peak_usage(self, ratio: float) -> Found:
        return self._with_dips(ratio, self._duty.greatest(self._peak_usage, ratio))

    def peak(self, ratio: float) -> float:
        return _margin(self.peak_usage(ratio)[0])

    def rough_peak(self, ratio: float) -> float:
        """From the grid and the dips alone, which is quicker, and never less."""
        usage = float(self._duty.on_grid(self._peak_usage, ratio).max())
        return _margin(self._with_dips(ratio, (usage, 0.0))[0])

    def continuous(self, ratio: float) -> float:
        allowed = float(self.continuous_curve(velocity=ratio * self._duty.shaft_mean_speed))
        return _margin(self._duty.rms_torque(ratio) / max(allowed, NO_TORQUE))

    def speed(self, ratio: float) -> float:
        return _margin(ratio * self._duty.shaft_top_speed / self._top_speed)
