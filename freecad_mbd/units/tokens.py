"""Splits a formula into tokens, and reads the units among them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import NamedTuple

from ..errors import InputError, suggest
from .unit_table import UNITS, Unit

MAX_LENGTH = 10_000
MAX_DEPTH = 40

_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"
_WORD = rf"[^\W\d{_SUPERSCRIPTS}][^\W{_SUPERSCRIPTS}]*"
_PART = rf"""(?:{_WORD}|'[^']+'|"[^"]+")"""
_TOKEN = re.compile(
    rf"""(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
    |(?P<name>{_PART}(?:\.{_PART})*|[°%])
    |(?P<superscript>⁻?[{_SUPERSCRIPTS[:-1]}]+)
    |(?P<symbol>\*\*|<=|>=|==|!=|[-+*/^(),;<>=≤≥])
    |(?P<space>\s+)
    |(?P<other>.)""",
    re.VERBOSE | re.DOTALL,
)
# What word processors and other keyboards put for our signs; one character each, so places stay put.
_LOOKALIKES = str.maketrans("\u2212\u2013\u00d7\u00b7\u22c5\u00f7\u2018\u2019\u201c\u201d", "--***/''\"\"")
_SYNONYMS = {"**": "^", "≤": "<=", "≥": ">=", "=": "==", ";": ","}


def with_names_changed(text: str, change: Callable[[str], str]) -> str:
    """A formula with each name as `change` gives it, and all else as it is written."""
    for match in reversed(list(_TOKEN.finditer(text.translate(_LOOKALIKES)))):
        if match.lastgroup == "name" and (name := change(match[0])) != match[0]:
            text = text[: match.start()] + name + text[match.end() :]
    return text


class Token(NamedTuple):
    kind: str  # number, name, symbol or end
    text: str
    place: int


class Tokens:
    """A cursor over the tokens of a text. Its errors are the ends of sentences, like a Kind's."""

    def __init__(self, text: str) -> None:
        if len(text) > MAX_LENGTH:
            raise InputError(f"is longer than {MAX_LENGTH} characters. Shorten it, or use a table.")
        self.text = text
        self.items = [*self._split(text.translate(_LOOKALIKES)), Token("end", "", len(text))]
        self.index = 0
        self.depth = 0

    def _split(self, text: str) -> Iterator[Token]:
        for match in _TOKEN.finditer(text):
            kind, word, place = str(match.lastgroup), match.group(), match.start()
            if kind == "other":
                problem = "this quote is never closed." if word in "'\"" else f"{word!r} has no meaning here."
                raise self.error(problem, Token(kind, word, place))
            if kind == "superscript":
                digits = word.translate(str.maketrans(_SUPERSCRIPTS, "0123456789-"))
                yield from (Token("symbol", "^", place), Token("number", digits, place))
            elif kind != "space":
                yield Token(kind, _SYNONYMS.get(word, word), place)

    def peek(self, ahead: int = 0) -> Token:
        return self.items[min(self.index + ahead, len(self.items) - 1)]

    def take(self) -> Token:
        token = self.peek()
        self.index += 1
        return token

    def accept(self, *texts: str) -> Token | None:
        return self.take() if self.peek().text in texts else None

    def error(self, problem: str, token: Token | None = None) -> InputError:
        place = (token or self.peek()).place
        first, last = max(place - 40, 0), place + 30
        shown = (
            "..." * (first > 0) + " ".join(self.text[first:last].split()) + "..." * (last < len(self.text))
        )
        where = "the end" if place >= len(self.text) else f"character {place + 1}"
        return InputError(f'has a mistake at {where} of "{shown}": {problem}')

    @contextmanager
    def nested(self) -> Iterator[None]:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise self.error(f"it is nested more than {MAX_DEPTH} deep. Simplify it.")
        yield
        self.depth -= 1

    def at_unit(self, ahead: int = 0) -> bool:
        """Whether a unit starts here, perhaps in brackets, as in N/(m/s)."""
        if self.peek(ahead).text == "(":
            ahead += 1
        token = self.peek(ahead)
        is_call = self.peek(ahead + 1).text == "("  # min is a function too
        return token.kind == "name" and not is_call and _named_unit(token.text) is not None

    def unit(self) -> Unit:
        """Reads as many units as follow each other, from left to right: N m s/rad."""
        start = self.peek()
        unit = self.single_unit()
        while True:
            if self.peek().text in ("*", "/") and self.at_unit(1):
                unit = unit / self.single_unit() if self.take().text == "/" else unit * self.single_unit()
            elif self.peek().kind == "name" and self.at_unit():
                unit = unit * self.single_unit()
            else:
                return unit
            self._check_size(unit, start)

    def _check_size(self, unit: Unit, start: Token) -> Unit:
        if not 1e-30 < unit.factor < 1e30:
            raise self.error("this unit is too large or too small.", start)
        return unit

    def single_unit(self) -> Unit:
        token = self.take()
        if token.text == "(":
            with self.nested():
                unit: Unit | None = self.unit()
            if not self.accept(")"):
                raise self.error("')' is missing after the unit.")
        else:
            unit = _named_unit(token.text)
        if unit is None:
            raise self.error(f"the unit '{token.text}' is unknown. {suggest_unit(token.text)}", token)
        if self.accept("^"):
            sign = -1 if self.accept("-") else 1
            power = self.take()
            if power.kind != "number" or abs(float(power.text)) > 9:
                raise self.error("the power of a unit must be a number from -9 to 9.", power)
            unit = unit ** (sign * float(power.text))
        return self._check_size(unit, token)


def _named_unit(name: str) -> Unit | None:
    """Also reads s2 as s^2, and N.m as N m."""
    unit = Unit()
    for part in name.split(".", 3):
        power = int(part[-1]) if part.endswith(("2", "3")) else 1
        known = UNITS.get(part[:-1] if power > 1 else part)
        if known is None:
            return None
        unit = unit * known**power
    return unit


def suggest_unit(name: str) -> str:
    same_letters = [known for known in UNITS if known.lower() == name.lower()]
    same_letters += [known for known in UNITS if sorted(known) == sorted(name)]
    return f"Did you mean '{same_letters[0]}'?" if same_letters else suggest(name, UNITS)


@lru_cache(maxsize=256)
def read_unit(text: str) -> Unit:
    """A unit on its own, such as "N m", "mm/s" or "1/s". An empty text, "1" or "-" is a plain number."""
    if text.strip() in ("", "1", "-"):
        return Unit()
    tokens = Tokens(text)
    unit = tokens.unit() if not tokens.accept("1") else Unit()
    while tokens.accept("/"):
        unit = unit / tokens.single_unit()
    if tokens.peek().kind != "end":
        raise tokens.error(f"the unit '{tokens.peek().text}' is unknown. {suggest_unit(tokens.peek().text)}")
    return unit
