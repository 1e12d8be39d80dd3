"""The speeds at which a motor's curve has a dip, as a stepper's has at a resonance."""

from __future__ import annotations

import numpy as np

from ...model.drive_train import torque_at
from ...model.laws import Law, Table, variable
from ...model.laws.discontinuities import find_discontinuities
from ...model.laws.written_unit import factor_to_si
from ...spatial import Array, Indices
from ..channel_expressions import GRID, MAXIMUM_REFINEMENTS

LEVEL = 1e-12  # of the greatest torque: a smaller step is round-off


def dip_speeds(curve: Law, top_speed: float) -> Array:
    """In rad/s and in order: where the curve stops falling."""
    torque = torque_at(curve, variable("time"))  # the search for a law's features goes by time
    if isinstance(curve, Table) and curve.interpolation != "spline":  # its least values are at its points
        speeds = np.array(curve.x) * factor_to_si(curve.x_unit, "rad/s", "speeds")
        speeds = speeds[_feet(np.array(curve.y))]
        return speeds[speeds < top_speed]
    if isinstance(curve, float):
        return np.empty(0)
    features = find_discontinuities(torque, top_speed)
    edges = np.outer(features.breakpoints(), [1 - 1e-9, 1 + 1e-9])
    speeds = np.union1d(features.grid, edges)
    feet = _feet(torque(speeds))
    low, high, each = speeds[feet - 1], speeds[feet + 1], np.arange(len(feet))
    best = speeds[feet]
    for _ in range(MAXIMUM_REFINEMENTS if len(feet) else 0):
        points = np.column_stack([best, low[:, None] + (high - low)[:, None] * GRID])
        best, reach = points[each, torque(points).argmin(axis=1)], (high - low) * GRID[1]
        low, high = best - reach, best + reach
    return np.unique(best)


def _feet(torques: Array) -> Indices:
    falls = np.diff(torques) < -LEVEL * np.nanmax(torques)
    return np.flatnonzero(falls[:-1] & ~falls[1:]) + 1
