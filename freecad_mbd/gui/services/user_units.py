"""The units in which results are shown."""

from __future__ import annotations

import math

import FreeCAD

from ...units.formatting import DisplayUnits, format_quantity

_LENGTHS = {"mm": 1.0, "cm": 10.0, "in": 25.4, "ft": 304.8, "m": 1000.0}  # in mm


def user_units() -> dict[str, str]:
    """The replacements of SI units that go with FreeCAD's unit system.

    FreeCAD's own choice changes with the size of each value, and calls a torque an energy.
    """
    size = FreeCAD.Units.Quantity(100.0, FreeCAD.Units.Length).getUserPreferred()[1]
    length = min(_LENGTHS, key=lambda name: abs(math.log(_LENGTHS[name] / size)))
    units = {
        f"{si}{rate}": f"{shown}{rate}"
        for si, shown in (("m", length), ("rad", "deg"))
        for rate in ("", "/s", "/s^2")
    }
    if length in ("in", "ft"):
        units |= {"N": "lbf", "N m": f"lbf {length}", "N s": "lbf s", "kg": "lb", "kg m^2": f"lb {length}^2"}
    return units


def display_units() -> DisplayUnits:
    return DisplayUnits(user_units())


def in_user_units(value: float, unit: str, digits: int = 6) -> str:
    """An SI value as text, such as "40 mm". Empty for NaN."""
    return "" if math.isnan(value) else format_quantity(value, unit, digits, units=display_units())
