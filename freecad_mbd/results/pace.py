"""How fast a run moves, and so how finely it must be sampled and how slowly it must be shown."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from ..spatial import Array
from .trajectory import BodyMotion, Trajectory

# Samples in a turn, and in a period of vibration. With fewer than the least, a run is given the full number.
LEAST_IN_TURN, IN_TURN = 36, 72
LEAST_IN_PERIOD, IN_PERIOD = 18, 36  # of `Pace.vibration`, and so 13 and 25 for a sine
SHORTEST_SHOWING, LONGEST_SHOWING = 2.0, 60.0  # s that a run takes to play, unless it would be a blur
# Cycles in a second of showing: the most that the eye follows, and what faster motions are slowed to.
MOST_CYCLES, SLOWED_CYCLES = 3.0, 1.0

_TURNING_SPANS, _VIBRATION_SPANS = 50, 20  # a rate counts if it lasts for half of such a part of the run
_MOST_AT_ONCE = 20_000  # samples of bodies
_MOTION = BodyMotion.columns(0)
_RATES = np.array(
    [_MOTION.angular_velocity, _MOTION.velocity, _MOTION.angular_acceleration, _MOTION.acceleration], int
)
_LEAST_AMPLITUDE = 1e-6  # m or rad; less may be the integrator's error


class Pace(NamedTuple):
    """The fastest lasting motions, in cycles a second."""

    turning: float
    vibration: float

    def samples_needed(self, step: float) -> float:
        """In each step of that length, s. It is 1 if the step is short enough."""
        wishes = (self.turning, LEAST_IN_TURN, IN_TURN), (self.vibration, LEAST_IN_PERIOD, IN_PERIOD)
        return max(rate * step * full if rate * step * least > 1 else 1.0 for rate, least, full in wishes)


def pace_of(run: Trajectory) -> Pace:
    """It comes from the velocities and accelerations, so it holds also where the samples are too few."""
    bodies = _paced_bodies(run) if run.analysis != "static" and len(run.time) > 1 else []
    turning = vibration = 0.0
    at_once = max(_MOST_AT_ONCE // (len(run.time) + 1), 1)
    for first in range(0, len(bodies), at_once):
        sizes = _sizes(run, [run.bodies[body].column for body in bodies[first : first + at_once]])
        speeds, accelerations = sizes[:2].max(axis=2), _lasting(sizes[2:], _VIBRATION_SPANS)
        turning = max(turning, _lasting(sizes[0], _TURNING_SPANS).max())
        # In rad/s: the usual acceleration over the greatest speed. That is exact on a circle,
        # and 29 % low for a sine.
        moves = speeds**2 > _LEAST_AMPLITUDE * accelerations
        vibration = (accelerations[moves] / speeds[moves]).max(initial=vibration)
    return Pace(float(turning) / math.tau, float(vibration) / math.tau)


def showing_speed(run: Trajectory) -> float:
    """The seconds of motion to show in each second: real time, unless that is too brief, long or fast."""
    speed = speed_for_duration(float(np.ptp(run.time)))
    cycles = max(pace_of(run))
    if cycles * speed <= MOST_CYCLES:
        return speed
    return 1.0 if cycles <= MOST_CYCLES else float(f"{SLOWED_CYCLES / cycles:.1g}")


def speed_for_duration(duration: float) -> float:
    return duration / min(max(duration, SHORTEST_SHOWING), LONGEST_SHOWING) or 1.0


def _paced_bodies(run: Trajectory) -> list[str]:
    """Loose parts that collide are left out, since they tumble and rattle at any rate."""
    model = run.model
    if model is None:
        return list(run.bodies)
    jointed = {body for joint in model.joints if joint.dof < 6 for body in joint.bodies}
    loose = {solid.body for solid in model.solids} - jointed
    return [body for body in run.bodies if body not in loose]


def _sizes(run: Trajectory, columns: list[int]) -> Array:
    """Of spin, velocity and their rates: by quantity, body and sample. `columns` are the bodies' first."""
    vectors = run.table.T[_RATES[:, None, :] + np.array(columns)[:, None]]
    vectors[~np.isfinite(vectors)] = 0.0
    return np.sqrt(np.einsum("qbis,qbis->qbs", vectors, vectors))


def _lasting(values: Array, spans: int) -> Array:
    """The greatest of the medians in the parts of the run, which an impact or a dead point does not move."""
    samples = values.shape[-1]
    count = max(1, min(spans, samples // 5))
    parts = np.sort(values[..., samples % count :].reshape(*values.shape[:-1], count, -1))
    size = parts.shape[-1]
    return (parts[..., (size - 1) // 2] + parts[..., size // 2]).max(axis=-1) / 2
