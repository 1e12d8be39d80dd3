"""Conversions between FreeCAD's internal units (mm, kg, s and degrees) and SI."""

from __future__ import annotations

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from ..spatial import Array, Transform, Vec
from .session import App

MM = 1e-3  # m


def metres(length: App.Units.Quantity | float) -> float:
    """A length, given as a Quantity or a number of mm."""
    return float(getattr(length, "Value", length)) * MM


def millimetres(length: float) -> float:
    return length / MM


def radians(angle: App.Units.Quantity | float) -> float:
    """An angle, given as a Quantity or a number of degrees."""
    return math.radians(getattr(angle, "Value", angle))


def to_si(quantity: App.Units.Quantity) -> float:
    """The value of any Quantity in SI units, with angles in radians."""
    return float(quantity.Value) * _si_per_internal(quantity.Unit)


def from_si(value: float, unit: App.Units.Unit) -> App.Units.Quantity:
    """The Quantity of an SI value. `unit` is a FreeCAD Unit, or its text such as "kg*m^2"."""
    units = App.Units
    unit = units.Quantity(f"1 {unit}").Unit if isinstance(unit, str) else unit
    return units.Quantity(value / _si_per_internal(unit), unit)


def _si_per_internal(unit: App.Units.Unit) -> float:
    length, *_, angle = unit.Signature
    return float(MM**length * math.radians(1) ** angle)


def point_of(vector: App.Vector) -> Vec:
    """A FreeCAD Vector in mm, as a point in m."""
    return vector.x * MM, vector.y * MM, vector.z * MM


def points_of(vectors: Iterable[App.Vector]) -> Array:
    """FreeCAD Vectors in mm, as rows of points in m."""
    return MM * np.array([(vector.x, vector.y, vector.z) for vector in vectors]).reshape(-1, 3)


def vector_of(point: Iterable[float]) -> App.Vector:
    """A point in m, as a FreeCAD Vector in mm."""
    return App.Vector(*(float(value) / MM for value in point))


def frame_of(placement: App.Placement | App.Matrix) -> Transform:
    """A Placement or Matrix as a 4x4 array whose translation is in m."""
    matrix = placement.toMatrix() if hasattr(placement, "toMatrix") else placement
    frame = np.array(matrix.A).reshape(4, 4)
    frame[:3, 3] *= MM
    return frame


def placement_of(frame: Transform) -> App.Placement:
    """A rigid 4x4 transform in m, as a Placement."""
    return placements_of([frame])[0]


def placements_of(frames: ArrayLike) -> list[App.Placement]:
    """As `placement_of`, and several times quicker for many."""
    matrices = np.array(frames, dtype=float).reshape(-1, 4, 4)
    matrices[:, :3, 3] /= MM
    return [App.Placement(App.Matrix(*entries)) for entries in matrices.reshape(-1, 16).tolist()]
