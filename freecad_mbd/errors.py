"""The errors that the package raises on purpose, and the phrases that messages to users share."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from typing import Any


class InputError(ValueError):
    """The model, file or option is wrong. The text names the object and the remedy."""


class SolveError(RuntimeError):
    """The run stopped early or failed its own checks.

    `result` holds the Result up to that time, or None if there is none.
    """

    def __init__(self, message: str, result: Any = None) -> None:
        super().__init__(message)
        self.result = result


class Cancelled(SolveError):
    """The progress callback asked the run to stop."""


@contextmanager
def prefixed(start: str) -> Iterator[None]:
    """Puts `start`, which names the object, before the text of an InputError raised within."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{start} {error}") from None


def suggest(name: object, known: Iterable[str]) -> str:
    """A sentence that offers the known name nearest to a wrong one, or else lists some."""
    names = list(known)
    nearest = get_close_matches(str(name), names, n=1)
    if nearest:
        return f"Did you mean '{nearest[0]}'?"
    if not names:
        return "There are none to choose from."
    return f"Choose from: {', '.join(names[:12])}{', ...' if len(names) > 12 else ''}."


def quoted(names: Iterable[str], most: int = 8) -> str:
    """Names as they stand in a sentence: 'a', 'b' and 'c'."""
    items = [f"'{name}'" for name in dict.fromkeys(names)]
    if len(items) > most:
        items = [*items[:most], f"{len(items) - most} more"]
    return listed(items)


def listed(words: Iterable[str]) -> str:
    """Words as they stand in a sentence: a, b and c."""
    items = list(words)
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def counted(count: int, noun: str, plural: str = "") -> str:
    """A count with its noun: 1 body, 2 bodies. `plural` is for a noun or phrase that is irregular."""
    regular = noun[:-1] + "ies" if noun.endswith("y") and noun[-2] not in "aeou" else noun + "s"
    return f"{count} {noun if count == 1 else plural or regular}"
