"""Finds the two columns of a table among titles, headings, notes and other columns."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral, Real
from typing import Any, NamedTuple

from ...errors import InputError, prefixed, quoted, suggest
from ...units.tokens import read_unit
from ...units.unit_table import METRE, RADIAN, SECOND
from ..parameters import LARGEST
from .table_numbers import FAILED, Written, split_cell
from .table_units import declared_units, known_unit, split_heading
from .written_unit import UnitName

_VARIABLE_OF_NAME = {
    **dict.fromkeys(["t", "time", "zeit", "temps"], "time"),
    **dict.fromkeys(["position", "angle", "displacement", "deflection", "travel", "stroke"], "position"),
    **dict.fromkeys(["velocity", "speed"], "velocity"),
}
_VARIABLE_OF_UNIT = {
    SECOND.powers: "time",
    **dict.fromkeys([METRE.powers, RADIAN.powers], "position"),
    **dict.fromkeys([(METRE / SECOND).powers, (RADIAN / SECOND).powers], "velocity"),
}
_LABEL = re.compile(r"(?!(nan|inf|na|null)$)[^\W\d]{2}\D*", re.IGNORECASE)
_SUMMARY = re.compile(r"(grand |sub)?total|sum|mean|average|avg|min|max|peak|rms|std|count", re.IGNORECASE)
_FULL_WIDTH = {code + 0xFEE0: code for code in range(0x21, 0x7F)}  # as East Asian keyboards type them


class OpenChoice(InputError):
    """The cells leave an argument open. `choices` has what it may be, each with its label."""

    def __init__(self, message: str, argument: str = "", choices: Mapping[Any, str] | None = None) -> None:
        super().__init__(message)
        self.argument, self.choices = argument, choices or {}


class Row(NamedTuple):
    number: int
    texts: list[str]
    numbers: dict[int, Written]  # by column
    is_comment: bool
    failed: frozenset[int] = frozenset()  # the columns that hold an error in place of a number

    def text(self, column: int) -> str:
        return self.texts[column] if column < len(self.texts) else ""

    def has_figures(self, places: list[int]) -> bool:
        """Whether it looks like a point, even a mistyped one, rather than like words."""
        figures = sum(bool(re.match(r"[-+.]?\d", self.text(place))) for place in places)
        return not self.is_comment and (
            figures >= 2 or not self.failed.union(self.numbers).isdisjoint(places)
        )


class Column(NamedTuple):
    place: int
    heading: str
    name: str
    unit: str | None
    note: str | None

    @property
    def variable(self) -> str | None:
        """What its heading says that it holds, if a law can depend on that."""
        if self.unit:
            return _VARIABLE_OF_UNIT.get(read_unit(self.unit).powers)
        return None if self.name == "T" else _VARIABLE_OF_NAME.get(self.name.lower())  # T is a torque


def _row(number: int, cells: object) -> Row:
    if isinstance(cells, str) or not isinstance(cells, Iterable):
        raise InputError(f"row {number} must be a list of cells, not {cells!r:.60}.")
    texts, numbers = [], {}
    for place, cell in enumerate(cells):
        texts.append("" if cell is None else str(cell).translate(_FULL_WIDTH).strip())
        written = split_cell(texts[-1])
        if written and isinstance(cell, Real):  # written so that it reads alike with either decimal mark
            whole, _, fraction = written.digits.partition(".")
            written = Written(written.sign, whole + fraction, str(int(written.exponent) - len(fraction)))
        if written:
            numbers[place] = written
    failed = frozenset(place for place, text in enumerate(texts) if FAILED.fullmatch(text))
    # A row of hashes alone is a rule, or starts a comment. Beside other values it is a cell too narrow.
    is_value = 0 in failed and (texts[0].strip("#") or len(failed) + len(numbers) > 1)
    if texts and texts[0].startswith(("#", "%", "//")) and not is_value:
        return Row(number, [texts[0].lstrip("#%/ "), *texts[1:]], {}, True)
    return Row(number, texts, numbers, False, failed)


class Sheet:
    """Numbered rows of cells. `word` is what messages call one. Errors are sentences without a title."""

    def __init__(
        self, rows: Iterable[tuple[int, Sequence[object]]], word: str, points_are_decimal: bool
    ) -> None:
        self.word = word
        self.points_are_decimal = points_are_decimal
        self.rows = [row for row in (_row(*numbered) for numbered in rows) if any(row.texts)]
        data = [row for row in self.rows if len(row.numbers) >= 2]
        if len(data) < 2:
            example = next((row for row in self.rows[1:] if len(row.numbers) < 2), None)
            holds = (
                f" {word.capitalize()} {example.number} holds {quoted(example.texts):.80}." if example else ""
            )
            raise InputError(
                f"it needs at least two {word}s with two numbers each, in separate columns.{holds}"
            )
        counts = Counter(place for row in data for place in (*row.numbers, *row.failed))
        # The first column's gaps must be reported, not make it drop out, so a third of the rows is enough.
        places = sorted(place for place, count in counts.items() if 3 * count >= len(data) and count > 1)
        self.first = next(
            (index for index, row in enumerate(self.rows) if len(row.numbers.keys() & places) >= 2), 0
        )
        self.heading_rows = self._heading_rows(places)
        self.columns = [self._column(place) for place in places]
        if len(places) < 2:
            raise InputError("its numbers do not line up in two columns. Check the separators.")
        width = max(len(row.texts) for row in data)
        for row in self.heading_rows:
            if any(split_heading(text)[1] for text in row.texts[width:]):
                raise InputError(
                    f"{word} {row.number} has more headings than there are columns, so its units cannot be "
                    "placed. Put quotes round each heading."
                )

    def _heading_rows(self, places: list[int]) -> list[Row]:
        """The headings, and the row of units or of further words below them if there is one."""
        above = [
            row
            for row in self.rows[: self.first]
            if not row.has_figures(places) and any(text.strip("-=:_ ") for text in row.texts)
        ]
        wide = [row for row in above if sum(bool(row.text(place)) for place in places) >= 2]
        wide = [row for row in wide if not row.is_comment] or wide
        if not wide:  # one column alone may have a heading, beside an empty cell
            return [row for row in above[-1:] if not row.text(places[0]) and row.text(places[-1])]
        after = [row for row in above if row.number > wide[-1].number and self._holds_units(row, places)]
        if after:
            return [wide[-1], after[0]]
        for index in range(len(wide) - 2, -1, -1) if not self._holds_units(wide[-1], places) else ():
            texts = [wide[index].text(place) for place in places]
            if all(map(known_unit, texts)) and max(map(len, texts)) > 1:  # loggers put more rows below units
                return [wide[index - 1], wide[index]]
        has_units = [any(split_heading(row.text(place))[1] for place in places) for row in wide[-2:]]
        return wide[-2:] if self._holds_units(wide[-1], places) or has_units == [True, False] else wide[-1:]

    @staticmethod
    def _holds_units(row: Row, places: list[int]) -> bool:
        texts = [row.text(place) for place in places if row.text(place)]
        units = [text[0] in "[(" or known_unit(text) is not None for text in texts]
        return any(units) and all(
            is_unit or len(text) < 8 for is_unit, text in zip(units, texts, strict=True)
        )

    def _column(self, place: int) -> Column:
        heading, below = [*(row.text(place) for row in self.heading_rows), "", ""][:2]
        name, unit, note = split_heading(heading)
        if below:
            is_bare = below[0] not in "[(" and (known_unit(below) or len(below) < 8)
            _, unit_below, note_below = split_heading(f"[{below}]" if is_bare else below)
            if unit and unit_below and read_unit(unit) != read_unit(unit_below):
                raise InputError(f"the column '{heading:.40}' has '{below:.40}' below it. Keep one unit.")
            unit, note = unit or unit_below, note or note_below
        elif unit is None and (len(heading) > 1 or heading == "°"):
            unit = known_unit(heading)  # a lone letter is a symbol: s for a distance, h for a height
        return Column(place, heading, name, unit, note)

    def table_parameters(
        self, x: str | int | None, y: str | int | None, decimal: str | None, options: dict[str, object]
    ) -> dict[str, object]:
        """The keys of the Table. The arguments are those of `Table.from_rows`."""
        if decimal not in (None, ".", ","):
            raise InputError(f"decimal must be '.' or ',', not {decimal!r:.60}.")
        x_column, y_column = self._choose(x, y, options.get("of"))
        rows = self._data_rows(x_column, y_column)
        decimal = decimal or self._decimal_mark(rows, x_column, y_column)
        xs, x_unit = self._values(rows, x_column, decimal, "x_unit", options)
        ys, y_unit = self._values(rows, y_column, decimal, "y_unit", options)
        xs, ys = self._in_order(rows, x_column, xs, ys)
        variable = x_column._replace(unit=x_unit).variable or "time"
        return {"of": variable, **options, "x": xs, "y": ys, "x_unit": x_unit, "y_unit": y_unit}

    def _find(self, choice: str | int) -> Column:
        if isinstance(choice, Integral):
            found = [column for column in self.columns if column.place + 1 == choice]
        else:
            wanted = " ".join(str(choice).split()).casefold()
            found = [c for c in self.columns if " ".join(c.heading.split()).casefold() == wanted]
            found = found or [column for column in self.columns if column.name.casefold() == wanted]
        if len(found) > 1:
            raise InputError(f"several columns are headed '{choice}'. Choose one by its number.")
        if not found:
            raise InputError(f"no column of numbers is {choice!r:.60}. {suggest(choice, self._labels())}")
        return found[0]

    def _labels(self) -> list[str]:
        return [column.heading or str(column.place + 1) for column in self.columns]

    def _choose(self, x: str | int | None, y: str | int | None, of: object) -> tuple[Column, Column]:
        x_column, y_column = (None if choice is None else self._find(choice) for choice in (x, y))
        if x_column and x_column is y_column:
            raise InputError("x and y are the same column. Choose two different ones.")
        if not (x_column and y_column):
            self._check_widths()
        free = [column for column in self.columns if column is not x_column and column is not y_column]
        if len(self.columns) > 2 and self.heading_rows:  # a column with no heading counts the rows
            free = [column for column in free if column.heading] or free
        if x_column is None:
            named = [column for column in free if column.variable == (of or "time")]
            named = named or [column for column in free[:1] if column.name == "T" and len(free) > 2]
            if len(named) == 1 or len(free) == (1 if y_column else 2):
                x_column = named[0] if len(named) == 1 else free[0]
                free.remove(x_column)
        if y_column is None and len(free) == 1:
            y_column = free[0]
        if x_column is None or y_column is None:
            raise OpenChoice(
                f"it has {len(self.columns)} columns of numbers: {quoted(self._labels())}. "
                "Choose x and y by heading or by number.",
                "y" if x_column else "x",
                {column.place + 1: f"{column.place + 1}: {column.heading}".rstrip(": ") for column in free},
            )
        return x_column, y_column

    def _check_widths(self) -> None:
        """An unquoted comma inside a number splits it in two, and would shift the columns."""
        body = [row for row in self.rows[self.first :] if len(row.numbers) >= 2]
        if self.heading_rows:
            width = max(place for row in self.heading_rows for place, text in enumerate(row.texts) if text)
        else:
            width = self.columns[-1].place
        for row in body:
            if max(row.numbers) > width:
                raise InputError(
                    f"{self.word} {row.number} has a number, '{row.text(max(row.numbers))}', beyond the last "
                    "column. If commas are both separators and parts of numbers, separate with semicolons. "
                    "Otherwise give that column a heading, and choose x and y."
                )

    def _data_rows(self, *columns: Column) -> list[Row]:
        places = [column.place for column in columns]
        heading_texts = [row.texts for row in self.heading_rows]
        start = self.first
        after = self.heading_rows[-1].number if self.heading_rows else 0
        # A mistyped first point must not pass for a title. Above bare numbers, "Rate, 50" is one.
        while start and (row := self.rows[start - 1]).number > after and row.has_figures(places):
            if not after and _LABEL.fullmatch(row.text(min(places))) and min(places) not in row.failed:
                break
            start -= 1
        rows = [
            row
            for row in self.rows[start:]
            if not row.is_comment and row.texts not in heading_texts and any(map(row.text, places))
        ]
        while rows and (not rows[-1].has_figures(places) or _SUMMARY.match(rows[-1].text(0))):
            rows.pop()
        for row in rows:
            for column in columns:
                if column.place not in row.numbers:
                    problem = "is not a number with a known unit" if row.text(column.place) else "is empty"
                    raise self._error(row, column, f"{problem}. Correct it, or remove the {self.word}.")
        return rows

    def _error(self, row: Row, column: Column, problem: str) -> InputError:
        label = f"'{column.heading:.40}'" if column.heading else column.place + 1
        text = row.text(column.place)
        cell = f"'{text:.40}'" if text else "the cell"
        return InputError(f"in {self.word} {row.number}, column {label}, {cell} {problem}")

    def _decimal_mark(self, rows: list[Row], *columns: Column) -> str:
        """The mark that some cell proves. Other cells that do not fit it are reported by `_values`."""
        doubtful = []
        for row in rows:
            for column in columns:
                written = row.numbers[column.place]
                with_point, with_comma = written.value("."), written.value(",")
                if (with_point is None) != (with_comma is None):
                    return "," if with_point is None else "."
                if with_point != with_comma and ("," in written.digits or not self.points_are_decimal):
                    doubtful.append((row, column, with_point, with_comma))
        for row, column, with_point, with_comma in doubtful:
            error = self._error(
                row,
                column,
                f"may mean {with_point:g} or {with_comma:g}. Give decimal='.' for the first or decimal=',' "
                "for the second, or save it without thousands separators and with another count of decimals.",
            )
            readings = {".": with_point, ",": with_comma}
            cell = row.text(column.place)
            raise OpenChoice(
                str(error), "decimal", {mark: f"{cell} = {value:g}" for mark, value in readings.items()}
            )
        return "."

    def _values(
        self, rows: list[Row], column: Column, decimal: str, key: str, options: dict[str, object]
    ) -> tuple[list[float], str]:
        """A column's numbers, all in one unit, and that unit."""
        with prefixed(key):
            given = UnitName().clean(options.get(key, ""))
        if given and column.unit and read_unit(given) != read_unit(column.unit):
            raise InputError(
                f"the heading '{column.heading}' says {column.unit}, but {key} is {given}. Drop one."
            )
        stated = given or column.unit
        unit = stated or next(filter(None, (row.numbers[column.place].unit for row in rows)), "")
        if not unit and key not in options:
            self._check_unitless(rows, column, key)
        values = []
        for row in rows:
            written = row.numbers[column.place]
            value = written.value(decimal)
            if value is None:
                raise self._error(
                    row, column, f"is not a number with the decimal mark '{decimal}'. Correct it."
                )
            if written.unit and written.unit != unit:
                if not read_unit(written.unit).fits_exactly(read_unit(unit)):
                    raise self._error(row, column, f"does not fit the column's unit, {unit}. Correct it.")
                value *= read_unit(written.unit).factor / read_unit(unit).factor
            elif value and unit and not written.unit and not stated:
                raise self._error(row, column, "has no unit, though other cells have. Add it.")
            if not abs(value) < LARGEST:
                raise self._error(row, column, "is too large. Correct it.")
            values.append(value)
        return values, unit

    def _check_unitless(self, data: list[Row], column: Column, key: str) -> None:
        """A column is SI only if nothing in the file says otherwise."""
        remedy = f"Head that column with a name and a unit, such as 'lift [mm]', or give {key}."
        if column.note:
            raise InputError(
                f"'{column.note}' in the heading of column {column.place + 1} is not a known unit, "
                f"or not in the place of one. {remedy}"
            )
        placed = {row.number for row in (*data, *self.heading_rows)}
        headings = [row.texts for row in self.heading_rows]
        for row in self.rows:
            if row.number in placed or row.numbers or row.texts in headings:  # "Speed [rpm], 50" is a setting
                continue
            for unit in declared_units(" ".join(row.texts)):
                if column.variable != "time" or read_unit(unit).fits_exactly(SECOND):
                    raise InputError(
                        f"{self.word} {row.number} speaks of {unit}, but is no heading of column "
                        f"{column.place + 1}, which has no unit. Check its separators. {remedy}"
                    )

    def _in_order(
        self, rows: list[Row], column: Column, xs: list[float], ys: list[float]
    ) -> tuple[list[float], list[float]]:
        """Rising in x. Rows out of order are refused: they may be a typing error or a hysteresis loop."""
        direction = -1 if xs and xs[-1] < xs[0] and xs[1] <= xs[0] else 1
        points: list[tuple[float, float]] = []
        for row, point in zip(rows, zip(xs, ys, strict=True), strict=True):
            if points and point == points[-1]:
                continue
            if points and point[0] == points[-1][0]:
                raise self._error(
                    row, column, "comes twice, with different values. Move one of them a little."
                )
            if points and (point[0] - points[-1][0]) * direction < 0:
                remedy = f"Correct it, sort the {self.word}s, or choose another column as x."
                raise self._error(row, column, f"is out of order. {remedy}")
            points.append(point)
        points = points[::direction]
        return [x for x, _ in points], [y for _, y in points]
