"""Putting results into a FreeCAD spreadsheet."""

from __future__ import annotations

import math
from collections.abc import Sequence

import FreeCAD

from ...errors import InputError
from .document_access import undo_step

translate = FreeCAD.Qt.translate

_MOST_ROWS, _MOST_COLUMNS, _MOST_CELLS = 16_384, 702, 100_000  # FreeCAD's limits, and what it can bear


def write_sheet(
    document: FreeCAD.Document, label: str, rows: Sequence[Sequence[str | float]]
) -> FreeCAD.DocumentObject:
    """Add a spreadsheet, as one undo step. Text stays text, even if it looks like a formula or a number."""
    if len(rows) > _MOST_ROWS or len(rows[0]) > _MOST_COLUMNS or len(rows) * len(rows[0]) > _MOST_CELLS:
        text = translate(
            "Multibody", "{} rows of {} values are too many for a spreadsheet. Export CSV instead."
        )
        raise InputError(text.format(len(rows), len(rows[0])))
    with undo_step(document, translate("Multibody", "Export to spreadsheet")):
        sheet = document.addObject("Spreadsheet::Sheet", "Results")
        sheet.Label = label
        for number, row in enumerate(rows, start=1):
            for column, value in enumerate(row):
                if isinstance(value, str) and value:
                    sheet.set(f"{_letters(column)}{number}", f"'{value}")
                elif not isinstance(value, str) and math.isfinite(value):
                    sheet.set(f"{_letters(column)}{number}", repr(value if abs(value) > 1e-300 else 0.0))
        for column, heading in enumerate(rows[0]):
            sheet.setColumnWidth(_letters(column), max(100, 8 * len(str(heading))))
        sheet.recompute()  # not the document, whose assembly would be solved
    return sheet


def _letters(column: int) -> str:
    first, second = divmod(column, 26)
    return (chr(ord("A") + first - 1) if first else "") + chr(ord("A") + second)
