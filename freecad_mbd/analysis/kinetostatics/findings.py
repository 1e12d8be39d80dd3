"""What the answers about one state have in common, and numbers and directions in their words."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ...results.summary import Table
from ...results.text_report import text_table
from ...spatial.vectors import WORLD_AXES
from ...units.formatting import format_number, format_vector

ON_AXIS = 1e-7  # the most by which a unit vector may differ from an axis and still be named after it
UNDETERMINED_NOTE = "* Statics does not determine this value; it is shared as by equally stiff bearings."


def five_figures(value: float, floor: float = 0.0) -> str:
    """A value that is no larger than `floor` is round-off, and reads 0."""
    return format_number(value, 5, floor=floor)


def axis_letter(direction: ArrayLike) -> str:
    """x, y or z for a unit vector along that axis of the world, and otherwise nothing."""
    close = np.abs(WORLD_AXES - np.asarray(direction)).max(axis=1) < ON_AXIS
    return "xyz"[int(close.argmax())] if close.any() else ""


def direction_text(direction: ArrayLike) -> str:
    for sign, mark in ((1, ""), (-1, "-")):
        if letter := axis_letter(sign * np.asarray(direction)):
            return mark + letter.upper()
    return format_vector(np.asarray(direction), floor=5e-5)  # what four figures cannot show


@dataclass(frozen=True, kw_only=True)
class Finding:
    """An answer with a title, a verdict, tables and notes, which prints as text."""

    title: str
    verdict: str
    notes: list[str]

    def tables(self) -> list[Table]:
        raise NotImplementedError

    def _sections(self) -> list[str]:
        return ["\n".join([title, *text_table(headings, rows)]) for title, headings, rows in self.tables()]

    def __str__(self) -> str:
        parts = [f"{self.title}\n{self.verdict}", *self._sections(), "\n".join(self.notes)]
        return "\n\n".join(filter(None, parts))
