"""The only unit conversion: FreeCAD keeps mm, kg, s and degrees, and everything else here is SI."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from ..spatial import Array, Transform, Vec
from .session import App

MM = 1e-3  # m


def metres(length: Any) -> float:
    """A length, given as a Quantity or a number of mm."""
    return float(getattr(length, "Value", length)) * MM


def millimetres(length: float) -> float:
    return length / MM


def radians(angle: Any) -> float:
    """An angle, given as a Quantity or a number of degrees."""
    return math.radians(getattr(angle, "Value", angle))


def to_si(quantity: Any) -> float:
    """The value of any Quantity in SI units, with angles in radians."""
    return float(quantity.Value) * _si_per_internal(quantity.Unit)


def from_si(value: float, unit: Any) -> Any:
    """The Quantity of an SI value. `unit` is a FreeCAD Unit, or its text such as "kg*m^2"."""
    units = App.Units
    unit = units.Quantity(f"1 {unit}").Unit if isinstance(unit, str) else unit
    return units.Quantity(value / _si_per_internal(unit), unit)


def _si_per_internal(unit: Any) -> float:
    length, *_, angle = unit.Signature
    return float(MM**length * math.radians(1) ** angle)


def point_of(vector: Any) -> Vec:
    """A FreeCAD Vector in mm, as a point in m."""
    return vector.x * MM, vector.y * MM, vector.z * MM


def points_of(vectors: Iterable[App.Vector]) -> Array:
    """FreeCAD Vectors in mm, as rows of points in m."""
    return MM * np.array([(vector.x, vector.y, vector.z) for vector in vectors]).reshape(-1, 3)


def vector_of(point: Any) -> Any:
    """A point in m, as a FreeCAD Vector in mm."""
    return App.Vector(*(float(value) / MM for value in point))


def frame_of(placement: Any) -> Transform:
    """A Placement or Matrix as a 4x4 array whose translation is in m."""
    matrix = placement.toMatrix() if hasattr(placement, "toMatrix") else placement
    frame = np.array(matrix.A).reshape(4, 4)
    frame[:3, 3] *= MM
    return frame


def placement_of(frame: Transform) -> Any:
    """A rigid 4x4 transform in m, as a Placement."""
    return placements_of([frame])[0]


def placements_of(frames: Any) -> list[Any]:
    """As `placement_of`, and several times quicker for many."""
    matrices = np.array(frames, dtype=float).reshape(-1, 4, 4)
    matrices[:, :3, 3] /= MM
    return [App.Placement(App.Matrix(*entries)) for entries in matrices.reshape(-1, 16).tolist()]
