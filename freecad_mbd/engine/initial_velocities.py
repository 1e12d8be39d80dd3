"""The velocities that the bodies start with. One that is zero is not given, and follows from the others."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ..errors import quoted
from ..kernels import codes
from ..model.alarms import OTHER_VELOCITY
from .stepper import Array
from .system import System

_ROUNDING = 0.01  # a velocity that is missed by less than this share was only rounded
_EXACT = 1e-9
_MOST_FITTED = 24  # vectors; each costs three solves


def match_body_velocities(system: System, do: Callable[[int], None]) -> list[str]:
    """Start with the given velocities, and the least kinetic energy that they need. Returns warnings.

    If the joints and drives do not allow them, the start is the nearest in kinetic energy.
    """
    model, w = system.model, system.w
    wanted = np.zeros((w.body_count, 2, 3))
    for body in model.bodies:
        wanted[system.topology.bodies[body.name]] = body.angular_velocity, body.velocity
    given = np.linalg.norm(wanted, axis=2) > 0
    sizes = np.linalg.norm(wanted[given], axis=1, keepdims=True)

    def match(twists: Array) -> None:
        w.target_twist[: twists.size] = twists.ravel().tolist()
        do(codes.MATCH_VELOCITY)

    def misses(change: Array) -> Array:
        """Of the given vectors, as shares of each, when those asked for are changed by such shares."""
        twists = wanted.copy()
        twists[given] += sizes * change.reshape(-1, 3)
        match(twists)
        do(codes.PLACE)
        found = np.reshape(w.V_WB[: wanted.size], wanted.shape).copy()
        found[:, 1] += np.cross(found[:, 0], np.reshape(w.p_CBcm[: wanted.size // 2], (-1, 3)))
        return ((found - wanted)[given] / sizes).ravel()

    if not given.any():
        match(wanted)
        return []
    unchanged = np.zeros(3 * len(sizes))
    first = misses(unchanged)
    if abs(first).max() < _EXACT:
        return []
    if len(sizes) <= _MOST_FITTED:
        # The match is linear, and asking for more of a vector is an impulse on that body alone.
        slopes = np.array([misses(unit) - first for unit in np.eye(len(first))]).T
        if abs(misses(np.linalg.lstsq(slopes, -first, rcond=1e-10)[0])).max() < min(
            abs(first).max(), _ROUNDING
        ):
            return []
        match(wanted)
    if abs(first).max() < _ROUNDING:
        return []
    missed = np.nonzero(given)[0][abs(first).reshape(-1, 3).max(1) >= _ROUNDING]
    names = [body.name for body in model.bodies if system.topology.bodies[body.name] in missed]
    return [
        f"The starting velocity of {quoted(names)} {OTHER_VELOCITY}, so the run starts with the nearest that "
        "does, in kinetic energy. Give one velocity for each freedom, best as a joint's initial velocity."
    ]
