"""Turns a text file into rows of cells, whatever its encoding and separator."""

from __future__ import annotations

import csv
import io
import os
import re
from pathlib import Path

from ...errors import InputError
from ...files import decoded
from .table_numbers import FAILED, split_cell
from .table_units import known_unit

Rows = list[tuple[int, list[str]]]  # each with its line number

_MOST_BYTES = 50_000_000
_SEPARATORS = "\t;|, "  # in order of preference: the last two also occur inside numbers


def read_rows(path: str | os.PathLike[str]) -> tuple[Rows, str]:
    """The rows, and the separator that was found."""
    try:
        with Path(path).open("rb") as file:
            data = file.read(_MOST_BYTES + 1)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"it cannot be read ({reason}). Check the path.") from None
    if len(data) > _MOST_BYTES:
        raise InputError(f"it is larger than {_MOST_BYTES // 10**6} MB. Keep only the rows that are needed.")
    lines = io.StringIO(_decode(data), newline=None).readlines()
    sample = lines[:300] + lines[300:][-100:]
    separator = max(_SEPARATORS, key=lambda separator: _score(sample, separator))
    return _split(lines, separator), separator


def _decode(data: bytes) -> str:
    if (text := decoded(data)) is None:
        raise InputError("it is not a text file. In the spreadsheet program, save it as CSV.")
    return text.replace("\u200b", "")


def _score(lines: list[str], separator: str) -> tuple[int, float]:
    """How many rows hold two numbers, then what share of those rows' cells are numbers."""
    try:
        rows = [[cell for cell in cells if cell.strip()] for _, cells in _split(lines, separator)]
    except InputError:
        rows = [line.split(separator) for line in lines]  # the bad quote is reported, not the separator
    counts = [(sum(map(_is_number, row)), len(row)) for row in rows]
    counts = [count for count in counts if count[0] >= 2]
    if separator in "\t;|" and len(counts) >= 2:  # these are in a file for no other reason
        return len(lines), float(len(counts))
    return len(counts), sum(numbers for numbers, _ in counts) / max(1, sum(cells for _, cells in counts))


def _is_number(cell: str) -> bool:
    written = split_cell(cell)
    return written is not None and any(written.value(mark) is not None for mark in ".,")


def _split(lines: list[str], separator: str) -> Rows:
    if separator == " ":
        return [(number, _split_at_spaces(line)) for number, line in enumerate(lines, 1)]
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows: Rows = []
    start = 1
    try:
        for cells in reader:
            # A cell may span lines, as a heading above its unit does, but never swallows rows of numbers.
            if reader.line_num > start and any(re.search(r"\n[-+\d.,]+[\t;|,]", cell) for cell in cells):
                raise csv.Error
            rows.append((start, cells))
            start = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"line {start} has a quote that is never closed, or an overlong cell. Mend it."
        ) from None
    return rows


def _split_at_spaces(line: str) -> list[str]:
    """A unit stays with the number or heading before it."""
    words = line.split()
    if len(words) > 1 and FAILED.fullmatch(words[0]) and (FAILED.fullmatch(words[1]) or _is_number(words[1])):
        return words
    cells: list[str] = []
    for word in re.findall(r'"[^"]*"|\[[^][]*\]|\([^()]*\)|[^ \t\n]+', line.lstrip("#% ")):
        is_unit = split_cell(word) is None and (word[0] in "[(" or known_unit(word))
        if is_unit and cells and _takes_unit(cells[-1]):
            cells[-1] += f" {word}"
        else:
            cells.append(word.strip('"'))
    if cells and line.lstrip().startswith(("#", "%")):
        cells[0] = f"# {cells[0]}"
    return cells


def _takes_unit(cell: str) -> bool:
    return cell[-1:] not in "])" and (split_cell(cell) is not None or not known_unit(cell))
