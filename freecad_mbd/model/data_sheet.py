"""Figures as the data sheets of motors and gearboxes print them: 50:1, 425 oz-in, 35 gcm², 3000 r/min."""

from __future__ import annotations

import re
from dataclasses import dataclass

from ..errors import InputError
from ..units.tokens import read_unit
from .laws import as_expression
from .parameters import Number

_DIGITS = r"(?:\d+\.?\d*|\.\d+)"
_RATIO = re.compile(rf"({_DIGITS}) ?: ?({_DIGITS})")
_FIGURE = re.compile(rf"({_DIGITS})(?:[eE]([-+]?\d+)| ?[x\u00d7] ?10\^([-+]?\d+))? ?(\D.*|1/min)")
_STANDARD_GRAVITY = read_unit("kgf/kg")


def sheet_factor(written: str, wanted: str) -> float | None:
    """The size of a unit, if it fits. A mass may stand for its weight, as in the torque oz in."""
    from .laws.table_units import known_unit  # here, since compiling its patterns would slow every start

    if (spelt := known_unit(written)) is None:
        return None
    unit = read_unit(spelt)
    readings = (unit, unit * _STANDARD_GRAVITY) if wanted in ("N m", "kg m^2") else (unit,)
    return next((u.factor for u in readings if u.fits_exactly(read_unit(wanted))), None)


def sheet_figure(text: str, unit: str) -> float | None:
    """The SI value of a number with a unit that fits. None for any other text."""
    match = _FIGURE.fullmatch(" ".join(text.split()))
    if not match or (factor := sheet_factor(match[4], unit)) is None:
        return None
    return float(f"{match[1]}e{match[2] or match[3] or 0}") * factor


def constant_in(text: str, unit: str | None) -> float | None:
    """The SI value of a figure or a formula; None if it varies. Raises the end of a sentence."""
    if not unit and (match := _RATIO.fullmatch(text.strip())):
        first, second = float(match[1]), float(match[2])
        if not first >= second > 0:  # makers write a reduction both ways round
            raise InputError(f"'{text}' may mean either way round. Give the motor's turns per output turn.")
        return first / second
    try:
        return as_expression(text, unit).value
    except InputError:
        if not unit or (value := sheet_figure(text, unit)) is None:
            raise
        return value


@dataclass(frozen=True)
class SheetNumber(Number):
    """A Number that may also be given as a data sheet prints it."""

    def clean(self, value: object) -> float:
        if isinstance(value, str):
            if self.unit == "rad/s" and re.fullmatch(_DIGITS, value.strip()):
                raise InputError(f"needs its unit: write {value} rpm or {value} rad/s.")
            if (value := constant_in(value, self.unit)) is None:
                raise InputError("must be a constant.")
        if self.most == 1 and isinstance(value, int | float) and 1 < value <= 100:
            raise InputError(f"must be at most 1, not {value:g}. Write {value / 100:g}, or '{value:g} %'.")
        return super().clean(value)
