"""Reads the numbers in a table's cells, with either decimal mark."""

from __future__ import annotations

import re
from typing import NamedTuple

from .table_units import known_unit

_CELL = re.compile(
    r"""(?P<sign>[-+]?)\ ?(?P<digits>[.,]?[0-9]+(?:[.,'\ ][0-9]+)*\.?)
    (?:[eEdD](?P<exponent>[-+]?[0-9]+))?(?P<minus>-?)\ ?(?P<unit>.*)""",
    re.VERBOSE,
)
# What a spreadsheet or a logger writes in place of a number: ####, #REF!, #N/A, Err:502, NaN.
FAILED = re.compile(
    r"#{2,}|#[¡¿]?[^\sa-z,;|]+[!?]|#(?:N/?[ABDV]|ERR\w*|NAME|REF|VALUE)|(?i:err:.*|-?(?:nan|inf)|n/a)"
)
_PLAIN = re.compile(r"(-?)([0-9]{1,30}(?:[.,][0-9]{1,30})?)")
_LOOKALIKES = str.maketrans("\u2212\u2013\u2019", "--'")


def _notation(decimal: str, group: str) -> re.Pattern[str]:
    grouped = rf"[1-9][0-9]{{0,2}}(?:(?:[{group}' ][0-9]{{3}})+|(?:[{group}][0-9]{{2}})+[{group}][0-9]{{3}})"
    return re.compile(rf"(?:{grouped}|[0-9]*)(?:[{decimal}](?:[0-9]{{3}} )*[0-9]*)?")


_NOTATIONS = {".": _notation(".", ","), ",": _notation(",", ".")}


class Written(NamedTuple):
    """A number whose decimal mark is still open."""

    sign: str
    digits: str
    exponent: str = "0"
    unit: str = ""

    def value(self, decimal: str) -> float | None:
        """None if it is not a number with this decimal mark."""
        if not _NOTATIONS[decimal].fullmatch(self.digits):
            return None
        digits = re.sub(rf"[^0-9{decimal}]", "", self.digits).replace(",", ".")
        return float(f"{self.sign}{digits}e{self.exponent}")


def split_cell(text: str) -> Written | None:
    """None unless the text is a number, perhaps with a unit."""
    if plain := _PLAIN.fullmatch(text):
        return Written(plain[1], plain[2])
    # Spreadsheets keep = before a quantity and ' before a text.
    text = " ".join(text.translate(_LOOKALIKES).split()).lstrip("=").strip("'")
    if len(text) > 100:
        return None
    if text.startswith("(") and text.endswith(")"):  # the accountants' minus
        text = f"-{text[1:-1]}"
    match = _CELL.fullmatch(text)
    if not match or (match["sign"] and match["minus"]):
        return None
    unit = known_unit(match["unit"]) if match["unit"] else ""
    if unit is None or unit in ("1", "-"):
        return None
    return Written(match["sign"] or match["minus"], match["digits"], match["exponent"] or "0", unit)
