"""Numbers, directions and findings as text."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from ..results.summary import Table
from ..results.text_report import text_table


def number(value: float, floor: float = 0.0, digits: int = 5) -> str:
    """A value that is no larger than `floor` is round-off, and reads 0."""
    return "0" if abs(value) <= floor else f"{value:.{digits}g}"


def triple(vector: ArrayLike, floor: float = 0.0, digits: int = 4) -> str:
    return f"({', '.join(number(value, floor, digits) for value in np.asarray(vector).tolist())})"


def axis_letter(direction: ArrayLike) -> str:
    """x, y or z for a unit vector along that axis of the world, and otherwise nothing."""
    close = np.abs(np.eye(3) - np.asarray(direction)).max(axis=1) < 1e-7
    return "xyz"[int(close.argmax())] if close.any() else ""


def direction_text(direction: ArrayLike) -> str:
    for sign, mark in ((1, ""), (-1, "-")):
        if letter := axis_letter(sign * np.asarray(direction)):
            return mark + letter.upper()
    return triple(direction, 5e-5)


def counted(count: int, noun: str) -> str:
    plural = noun[:-1] + "ies" if noun.endswith("y") else noun + "s"
    return f"{count} {noun if count == 1 else plural}"


def listed(words: Iterable[str]) -> str:
    items = list(words)
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


class Finding:
    """What the answers of this package have in common."""

    if TYPE_CHECKING:

        @property
        def title(self) -> str: ...
        @property
        def verdict(self) -> str: ...
        @property
        def notes(self) -> list[str]: ...

    def tables(self) -> list[Table]:
        raise NotImplementedError

    def _sections(self) -> list[str]:
        return ["\n".join([title, *text_table(headings, rows)]) for title, headings, rows in self.tables()]

    def __str__(self) -> str:
        parts = [f"{self.title}\n{self.verdict}", *self._sections(), "\n".join(self.notes)]
        return "\n\n".join(filter(None, parts))
