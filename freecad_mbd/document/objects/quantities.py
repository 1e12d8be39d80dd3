"""Numbers in SI as FreeCAD's unit properties, which hold mm, kg, s and degrees."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

from ..internal_units import from_si
from ..session import App

QUANTITY = "App::PropertyQuantity"

# Length and Angle are left out: the first turns negative values into 0, and the second stops at one turn.
_PROPERTY_OF_UNIT = {
    "": "App::PropertyFloat",
    "m": "App::PropertyDistance",
    "kg": "App::PropertyMass",
    "s": "App::PropertyTime",
    "kg/m^3": "App::PropertyDensity",
    "m/s": "App::PropertySpeed",
    "m/s^2": "App::PropertyAcceleration",
    "N": "App::PropertyForce",
    "N m": "App::PropertyMoment",
    "N/m": "App::PropertyStiffness",
    "W": "App::PropertyPower",
}
_LAST_DIGITS = 1e-15  # a few units in the last place of a double


class Storage(NamedTuple):
    property_type: str
    scale: float  # FreeCAD's number for 1 in SI
    unit: App.Units.Unit  # FreeCAD's Unit


@cache
def storage(unit: str) -> Storage:
    """How to keep a number whose SI unit is written like "N m s/rad"."""
    one = from_si(1.0, App.Units.Quantity(unit.replace(" ", "*") or "1").Unit)
    return Storage(_PROPERTY_OF_UNIT.get(unit, QUANTITY), _tidy(one.Value), one.Unit)


def get_number(obj: App.DocumentObject, name: str, unit: str) -> float:
    value = getattr(obj, name)
    return _tidy(float(getattr(value, "Value", value)) / storage(unit).scale)


def _tidy(number: float) -> float:
    """Undo the last-digit noise of a conversion, so that 7850 kg/m^3 reads back as it was given."""
    short = float(f"{number:.12g}")
    return short if abs(short - number) <= _LAST_DIGITS * abs(number) else number


def set_number(obj: App.DocumentObject, name: str, unit: str, value: float) -> None:
    restore_unit(obj, name, unit)
    setattr(obj, name, float(value) * storage(unit).scale)


def restore_unit(obj: App.DocumentObject, name: str, unit: str) -> None:
    """A plain quantity property is saved without its unit."""
    if obj.getTypeIdOfProperty(name) == QUANTITY and getattr(obj, name).Unit != storage(unit).unit:
        setattr(obj, name, storage(unit).unit)
