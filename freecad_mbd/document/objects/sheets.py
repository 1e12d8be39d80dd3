"""Tables that are read from a FreeCAD spreadsheet each time the study is."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any

from ...errors import InputError
from ...model.laws import Table
from ...model.parameters import Choice, Record, Text, declare, parameters
from ..internal_units import to_si
from ..object_tree import SHEET
from ..session import App

_CELL = re.compile(r"([A-Z]{1,2})([1-9][0-9]{0,4})")
_BASE_UNITS = {0: "m", 1: "kg", 2: "s", 7: "rad"}  # by place in a FreeCAD unit's signature


def declared_like(record: type[Record], name: str) -> Any:
    """A declaration that repeats another record's."""
    parameter = parameters(record)[name]
    return declare(parameter.kind, parameter.help, parameter.default)


@dataclass(frozen=True)
class SheetColumns(Record):
    """Where in a spreadsheet a table stands, and how it is to be taken."""

    noun = "spreadsheet table"
    cells: str = declare(Text(may_be_empty=True), "A range such as A1:B20; the whole sheet if empty.", "")
    x: str | None = declare(Text(), "The variable's column: its heading, or its number in the range.", None)
    y: str | None = declare(Text(), "The values' column: its heading, or its number in the range.", None)
    decimal: str | None = declare(Choice((".", ",")), "The decimal mark of numbers written as text.", None)
    of: str = declared_like(Table, "of")
    interpolation: str = declared_like(Table, "interpolation")
    outside: str = declared_like(Table, "outside")
    x_unit: str = declared_like(Table, "x_unit")
    y_unit: str = declared_like(Table, "y_unit")
    area: float | None = declared_like(Table, "area")


class LinkedTable(Table):
    """A Table that remembers its spreadsheet, so that a study keeps the link in place of the values."""

    sheet: App.DocumentObject
    columns: SheetColumns


def linked_table(sheet: App.DocumentObject, cells: str = "", **options: Any) -> Table:
    """A law for a study, which follows later edits of a spreadsheet.

    `options` are those of `Table.from_rows`.
    """
    _require_sheet(sheet)
    options = {key: str(value) if isinstance(value, int) else value for key, value in options.items()}
    columns = SheetColumns.from_json({"cells": cells, **options})
    table = read_sheet(sheet, columns)
    linked = LinkedTable(**{name: getattr(table, name) for name in parameters(Table)})
    vars(linked).update(sheet=sheet, columns=columns)
    return linked


def read_sheet(sheet: App.DocumentObject, columns: SheetColumns) -> Table:
    _require_sheet(sheet)
    sources = [obj for obj in sheet.OutList if not obj.isDerivedFrom("App::GeoFeature") or obj.MustExecute]
    if any("Touched" in obj.State for obj in (sheet, *sources)) and "Invalid" not in sheet.State:
        raise InputError(f"The spreadsheet '{sheet.Label}' has changed. Recompute the document first.")
    options = columns.to_json()
    filled = {_place(address): address for address in sheet.getNonEmptyCells()}
    if cells := options.pop("cells", ""):
        (top, left), (bottom, right) = _corners(cells)
        filled = {(r, c): a for (r, c), a in filled.items() if top <= r <= bottom and left <= c <= right}
    else:
        left = 0
    width = max((column for _, column in filled), default=left) - left + 1
    # Rows above the range stay as blanks, so that a message gives the sheet's own row number.
    rows: list[list[Any]] = [[None] * width for _ in range(max((row for row, _ in filled), default=-1) + 1)]
    for (row, column), address in filled.items():
        rows[row][column - left] = _cell(sheet, address)
    for key in ("x", "y"):
        if options.get(key, "").isdecimal():
            options[key] = int(options[key])
    return Table.from_rows(rows, name=sheet.Label, **options)


def _place(address: str) -> tuple[int, int]:
    """The row and the column of a cell, from 0."""
    match = _CELL.fullmatch(address.strip().upper())
    if match is None:
        raise InputError(f"'{address}' is not a cell. Write a range such as A1:B20.")
    column = 0
    for letter in match[1]:
        column = 26 * column + ord(letter) - ord("A") + 1
    return int(match[2]) - 1, column - 1


def _corners(cells: str) -> tuple[tuple[int, int], tuple[int, int]]:
    first, _, last = cells.partition(":")
    rows, columns = zip(_place(first), _place(last or first), strict=True)
    return (min(rows), min(columns)), (max(rows), max(columns))


def _cell(sheet: App.DocumentObject, address: str) -> str | float | None:
    """A cell's value. A quantity becomes text in SI, such as "0.005 m"."""
    value: Any = getattr(sheet, address, None)
    if not hasattr(value, "Unit"):
        return value if value is None or isinstance(value, int | float) else str(value)
    powers = [
        (_BASE_UNITS.get(place, ""), power) for place, power in enumerate(value.Unit.Signature) if power
    ]
    if not powers:
        return value.Value
    if not all(name for name, _ in powers):
        return value.UserString
    return f"{to_si(value)!r} " + " ".join(n if power == 1 else f"{n}^{power}" for n, power in powers)


def _require_sheet(sheet: Any) -> None:
    if getattr(sheet, "TypeId", "") != SHEET:
        raise InputError(f"'{getattr(sheet, 'Label', sheet)}' is not a spreadsheet. Choose one.")
