"""The unit in which the numbers of a table or of a sequence of moves are written."""

from __future__ import annotations

from dataclasses import dataclass

from ...errors import InputError
from ...units.tokens import read_unit
from ..parameters import Text


@dataclass(frozen=True)
class UnitName(Text):
    """A unit such as "mm" or "N m". Empty means SI and radians."""

    may_be_empty: bool = True

    def clean(self, value: object) -> str:
        text = super().clean(value).strip()
        read_unit(text)
        return text


def factor_to_si(written: str, wanted: str | None, what: str) -> float:
    """Unlike in a formula, powers of time count: a column of speeds is not a column of positions."""
    unit = read_unit(written)
    if written and wanted is not None and not unit.fits_exactly(read_unit(wanted)):
        raise InputError(
            f"has {what} in {written}, but each must be {read_unit(wanted)}. Check the unit and the values."
        )
    return unit.factor
