"""The units in which a panel's values were typed, so that 3000 rpm is shown as 3000 rpm again."""

from __future__ import annotations

import re
from contextlib import suppress

import FreeCAD

from ...document.objects.catalogue import TYPED_UNITS
from ...errors import InputError
from ...units.formatting import DisplayUnits

_NUMBER_AND_UNIT = re.compile(r"\s*[+-]?[\d.,]+(?:[eE][+-]?\d+)?\s*([^\d\s.,+*/^(-].*?)?\s*")


def unit_in(text: str, unit: str) -> str | None:
    """The unit of a single number, if it fits an SI unit. Empty for a bare number, and else None."""
    if match := _NUMBER_AND_UNIT.fullmatch(text):
        with suppress(InputError):
            return (match[1] and DisplayUnits({unit: match[1]}).of(unit)[0]) or ""
    return None


class TypedUnits:
    def __init__(self, obj: FreeCAD.DocumentObject | None) -> None:
        self._saved: dict[str, str] = dict(getattr(obj, TYPED_UNITS, {}))
        self.units = dict(self._saved)

    def of(self, name: str, unit: str) -> str:
        """For the property of that name; empty if none was typed that fits."""
        return unit_in(f"1 {self.noted(name)}", unit) or ""

    def noted(self, name: str) -> str:
        return self.units.get(name, "")

    def note(self, name: str, typed: str) -> None:
        self.units = {key: unit for key, unit in (self.units | {name: typed}).items() if unit}

    def lines(self) -> list[str]:
        """Python that gives them to `obj`."""
        return [] if self.units == self._saved else [f"obj.{TYPED_UNITS} = {self.units!a}"]
