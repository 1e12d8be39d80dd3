"""The ideal bodies and bearings of textbooks, as settings of a study. Masses are in kg, and lengths in mm."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np

from ..document.internal_units import metres
from ..spatial import Vec

# For `set_joint`: friction under the radial load alone, with none from tilting or thrust.
IDEAL_BEARING: dict[str, Any] = {"measure_length": False, "measure_thrust_radius": False}


def in_metres(point: Iterable[float]) -> Vec:
    x, y, z = map(metres, point)
    return x, y, z


def thin_bar(mass: float, start: Iterable[float], end: Iterable[float]) -> dict[str, Any]:
    ends = np.array([in_metres(start), in_metres(end)])
    along = ends[1] - ends[0]
    inertia = mass / 12 * (along @ along * np.eye(3) - np.outer(along, along))
    return {"mass": mass, "com": ends.mean(axis=0), "inertia": inertia}


def thin_ring(mass: float, radius: float, centre: Iterable[float], axis: Vec) -> dict[str, Any]:
    inertia = mass * metres(radius) ** 2 / 2 * (np.eye(3) + np.outer(axis, axis))
    return {"mass": mass, "com": in_metres(centre), "inertia": inertia}


def thin_disc(mass: float, radius: float, centre: Iterable[float], axis: Vec) -> dict[str, Any]:
    return thin_ring(mass, radius / 2**0.5, centre, axis)
