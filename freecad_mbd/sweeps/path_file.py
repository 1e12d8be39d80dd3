"""The points of a path, from a user's table."""

from __future__ import annotations

import re

from ..errors import InputError, quoted
from ..files import PathLike
from ..model.laws.table_file import read_rows
from ..model.laws.table_sheet import Column, Sheet
from ..model.laws.written_unit import factor_to_si


def read_path(path: PathLike, probe: str = "") -> list[tuple[float, ...]]:
    """Rows of x and y, and of z if the file has it, in m. Where it has several x, those of `probe` count."""
    try:
        rows, separator = read_rows(path)
        sheet = Sheet(rows, "line", points_are_decimal=separator in ", ")
        columns = _coordinates(sheet, probe)
        data = sheet._data_rows(*columns)
        decimal = sheet._decimal_mark(data, *columns)
        found = [sheet._values(data, column, decimal, "its unit", {}) for column in columns]
        written = next((unit for _, unit in found if unit), "")  # a unit that stands once is meant for all
        scaled = [[factor_to_si(unit or written, "m", "coordinates") * x for x in xs] for xs, unit in found]
    except InputError as error:
        raise InputError(f"The path '{path}': {error}") from None
    return list(zip(*scaled, strict=True))


def _coordinates(sheet: Sheet, probe: str) -> list[Column]:
    for pattern in (re.escape(probe) + r"\.{}", r"(.*[\W_])?{}"):
        named = [
            [c for c in sheet.columns if re.fullmatch(pattern.replace("{}", axis), c.name, re.I)]
            for axis in "xyz"
        ]
        if list(map(len, named)) in ([1, 1, 0], [1, 1, 1]):
            sheet._check_widths()
            return [column for columns in named for column in columns]
    has_axes = any(column.name.lower() in ("x", "y", "z") for column in sheet.columns)
    if has_axes or len(sheet.columns) > (2 if sheet.heading_rows else 3):
        raise InputError(f"its columns are {quoted(sheet._labels())}. Head two or three of them x, y and z.")
    sheet._check_widths()
    return sheet.columns
