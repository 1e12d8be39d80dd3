"""The units in which results are shown."""

from __future__ import annotations

import math
import re
from functools import cache

import FreeCAD

from ...document.objects.catalogue import STUDY, marker_of
from ...units.formatting import DisplayUnits, format_quantity
from .document_access import DocumentObserver

_LENGTHS = {"mm": 1.0, "cm": 10.0, "in": 25.4, "ft": 304.8, "m": 1000.0}  # in mm
# Metric users see these in SI, as data sheets have them.
_OF_LOADS = (
    *("N", "N m", "N s", "N m s", "N/m", "N s/m", "N m/rad", "N m s/rad"),
    *("kg", "kg m", "kg m^2", "kg/m^3"),
)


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
    units["Pa"] = "psi" if length in ("in", "ft") else "MPa"
    if length in ("in", "ft"):
        imperial = {"N": "lbf", "m": length, "kg": "lb"}
        units |= {si: re.sub(r"\w+", lambda word: imperial.get(word[0], word[0]), si) for si in _OF_LOADS}
    return units | ({"rad/s": "rpm"} if _speaks_of_rpm(FreeCAD.ActiveDocument) else {})


@cache
def _speaks_of_rpm(document: FreeCAD.Document | None) -> bool:
    """Whether a speed in one of its studies was typed so."""
    _observer.start()
    return any(
        re.search(r"(?<![a-z])rpm\b", str(getattr(obj, name)))
        for obj in getattr(document, "Objects", ())
        if marker_of(obj) not in ("", STUDY)
        for name in obj.PropertiesList
        if obj.getTypeIdOfProperty(name) in ("App::PropertyString", "App::PropertyMap")
    )


def _forget(*_: object) -> None:
    _speaks_of_rpm.cache_clear()


_observer = DocumentObserver(
    slotChangedObject=_forget, slotDeletedObject=_forget, slotDeletedDocument=_forget
)


def display_units() -> DisplayUnits:
    return DisplayUnits(user_units())


def in_user_units(value: float, unit: str, digits: int = 6) -> str:
    """An SI value as text, such as "40 mm". Empty for NaN."""
    return "" if math.isnan(value) else format_quantity(value, unit, digits, units=display_units())
