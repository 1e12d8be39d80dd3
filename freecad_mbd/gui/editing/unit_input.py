"""Numbers as the user sees and types them."""

from __future__ import annotations

import FreeCAD

from ...document.objects.quantities import storage
from ...errors import InputError
from ...model.data_sheet import constant_in
from ...units.formatting import format_number
from ..services.field_values import Unset
from ..services.user_units import display_units

translate = FreeCAD.Qt.translate

# FreeCAD has no names for others, and would show a damping in kg/s.
_KNOWN = {"m", "kg", "s", "rad", "kg/m^3", "m/s", "m/s^2", "rad/s", "N", "N m", "N/m", "W"}


def quantity(value: float, unit: str) -> FreeCAD.Units.Quantity:
    return FreeCAD.Units.Quantity(value * storage(unit).scale, storage(unit).unit)


def is_well_shown(unit: str) -> bool:
    """FreeCAD's box cannot read a product of units back, and FreeCAD 1.0 calls a torque an energy."""
    name = quantity(1.0, unit).getUserPreferred()[2] if unit in _KNOWN else "*"
    return "*" not in name and not name.endswith("J")


def users_unit(size: float, unit: str) -> tuple[float, str]:
    """The unit in which the user would see a value of that size: its SI value, and its name."""
    if not is_well_shown(unit):
        name, factor = display_units().of(unit)
        return 1 / factor, name
    _, factor, name = quantity(size or 1.0, unit).getUserPreferred()
    return factor / storage(unit).scale, name


def shown(value: float, unit: str) -> str:
    factor, name = users_unit(abs(value), unit)
    return f"{format_number(value / factor)} {name}".strip()


def parsed(text: str, unit: str | None, label: str) -> float | Unset:
    """A number that may have a unit, such as "2 N m/deg". A bare one is SI."""
    try:
        value = constant_in(text, unit)
    except InputError as error:
        return Unset(text, f"{label} {error}")
    if value is None:
        return Unset(text, translate("Multibody", "{} must be a constant.").format(label))
    return value
