"""One period of a mode, enlarged so that it can be watched."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ...results.channel_names import Channels
from ...results.result import Result
from ...results.trajectory import BodyMotion
from ...spatial import Array

FRAMES = 60
SWING = 0.15  # rad, or that share of the mechanism's size


def mode_animation(
    equilibrium: Result, rates: Array, frequency: float, size: float, elastic: Mapping[str, list[int]]
) -> Result:
    """`equilibrium` holds the equilibrium, and `rates` is its row with the mode's shape as the velocities.

    The motion is linear, so joints come apart by the square of the swing. Only positions are channels.
    `elastic` has the columns of each flexible body's coordinates.
    """
    from scipy.spatial.transform import Rotation

    bodies = [placed.column for placed in equilibrium.bodies.values()]
    shapes = [BodyMotion.in_rows(rates, column) for column in bodies]
    largest = max(max(np.linalg.norm(s.velocity) / size, np.linalg.norm(s.angular_velocity)) for s in shapes)
    bends = {name: rates[np.add(columns, 1)] for name, columns in elastic.items()}
    for name, own in equilibrium.flexible.items():
        largest = max(largest, own.extremes("deflection", bends[name][None]).each()[0] / own.part.mesh.size)
    phase = np.linspace(0.0, 1.0, FRAMES + 1)
    swings = SWING / (largest or 1.0) * np.sin(math.tau * phase)
    moves = np.outer(swings, rates)
    table = np.repeat(equilibrium.table, len(phase), axis=0)
    for column in bodies:
        body, move = BodyMotion.in_rows(table, column), BodyMotion.in_rows(moves, column)
        body.position[:] += move.velocity
        turned = Rotation.from_rotvec(move.angular_velocity) * Rotation.from_quat(
            np.roll(body.orientation[0], -1)
        )
        body.orientation[:] = np.roll(turned.as_quat(), 1, axis=1)
    shown, columns = {}, equilibrium.channel_index.columns
    for name, (column, unit) in columns.items():
        if ".position" in name and ".velocity".join(name.rsplit(".position", 1)) in columns:
            table[:, column] += moves[:, column + 1]
        elif not any(0 <= column - body < 3 for body in bodies):
            continue
        shown[name] = column, unit
    result = Result(
        equilibrium.name, "modes", phase / (frequency or 1.0), table, Channels(shown), equilibrium.bodies
    )
    for name, own in equilibrium.flexible.items():
        bent = result.flexible[name] = replace(
            own, coordinates=np.outer(swings, bends[name]), peaks={}, is_mode=True, between=None
        )
        bent.find_peaks(result.time, bent.coordinates)
    return result
