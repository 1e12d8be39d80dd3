"""How a quantity varies, as objects and as the text `PATH=FROM:TO:COUNT`."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from ..errors import InputError
from ..model.laws.formula import Parser
from ..model.parameters import Kind, Number, Record, Several, declare, whole_number
from ..spatial import Array
from ..units.tokens import read_unit
from ..units.unit_table import Unit
from .model_sources import Quantity

MOST_RUNS = 1_000_000
FORMS = "Write FROM:TO:COUNT, a list such as 1,2,5, uniform(LOW, HIGH) or normal(MEAN, DEVIATION)."


@dataclass(frozen=True)
class Count(Number):
    """A whole number."""

    def clean(self, value: Any) -> int:
        return whole_number(super().clean(value))


@dataclass(frozen=True)
class Amount(Kind):
    """A number in SI units, or a text such as "5 mm"."""

    def clean(self, value: Any) -> float | str:
        if not isinstance(value, str):
            return Number().clean(value)
        try:
            number = float(value)
        except ValueError:
            if Parser(value, {}).parse().expression.value is None:
                raise InputError(f"must be a fixed value such as 5 mm, not '{value.strip()}'.") from None
            return value.strip()
        return Number().clean(number)


def in_si(amount: float | str, quantity: Quantity) -> float:
    """A percentage of a quantity that has a unit is a share of its present value."""
    if not isinstance(amount, str):
        return amount
    term, wanted = Parser(amount, {}).parse(), read_unit(quantity.unit)
    number = float(term.expression.value or 0.0)
    if term.unit != Unit() and not term.unit.fits_exactly(wanted):
        raise InputError(f"it is {wanted}, but '{amount}' is {term.unit}. Check the unit.")
    if term.unit == Unit() and "%" in amount and wanted != Unit():
        if math.isnan(quantity.value):
            raise InputError(f"it has no present value to take {amount} of. Give a value.")
        return number * quantity.value
    return number


def _written(amount: float | str) -> str:
    return amount if isinstance(amount, str) else repr(amount).removesuffix(".0")


@dataclass(frozen=True)
class Span(Record):
    """Evenly spaced values from `low` to `high`. Without a count, the bounds of an optimisation."""

    noun = "span"
    low: float | str = declare(Amount(), "The first value.", positional=True)
    high: float | str = declare(Amount(), "The last value.", positional=True)
    count: int | None = declare(Count(least=1, most=MOST_RUNS), "How many values.", None, positional=True)

    def levels(self, quantity: Quantity) -> list[float]:
        if self.count is None:
            raise InputError(f"a sweep needs the number of values, as in {self}:11.")
        low, high = in_si(self.low, quantity), in_si(self.high, quantity)
        steps = np.linspace(low, high, self.count)
        # Rounded, so that a table shows 0.3 and not 0.30000000000000004.
        digits = 14 - math.floor(math.log10(max(abs(low), abs(high)) or 1.0))
        return [step if step in (low, high) else round(step, digits) + 0.0 for step in steps.tolist()]

    def __str__(self) -> str:
        return f"{_written(self.low)}:{_written(self.high)}" + (f":{self.count}" if self.count else "")


@dataclass(frozen=True)
class Values(Record):
    """The listed values."""

    noun = "list of values"
    values: tuple[float | str, ...] = declare(Several(Amount()), "The values.", positional=True)

    def check(self) -> None:
        if not self.values:
            raise self.error("it is empty. Give at least one value.")

    def levels(self, quantity: Quantity) -> list[float]:
        return [in_si(value, quantity) for value in self.values]

    def __str__(self) -> str:
        return ",".join(map(_written, self.values))


@dataclass(frozen=True)
class Uniform(Record):
    """Any value from `low` to `high` is as likely as another."""

    noun = "uniform distribution"
    low: float | str = declare(Amount(), "The least value.", positional=True)
    high: float | str = declare(Amount(), "The greatest value.", positional=True)

    def quantiles(self, shares: Array, quantity: Quantity) -> Array:
        low, high = in_si(self.low, quantity), in_si(self.high, quantity)
        return low + shares * (high - low)

    def __str__(self) -> str:
        return f"uniform({_written(self.low)}, {_written(self.high)})"


@dataclass(frozen=True)
class Normal(Record):
    """Gauss's distribution."""

    noun = "normal distribution"
    mean: float | str = declare(Amount(), "The mean.", positional=True)
    deviation: float | str = declare(Amount(), "The standard deviation.", positional=True)

    def check(self) -> None:
        if isinstance(self.deviation, float) and self.deviation < 0:
            raise self.error(f"deviation must be at least 0, not {self.deviation:g}.")

    def quantiles(self, shares: Array, quantity: Quantity) -> Array:
        from scipy.special import ndtri

        return in_si(self.mean, quantity) + abs(in_si(self.deviation, quantity)) * ndtri(shares)

    def __str__(self) -> str:
        return f"normal({_written(self.mean)}, {_written(self.deviation)})"


Variation = Span | Values | Uniform | Normal
Vary = Mapping[str, Any] | Iterable[str] | str


def _items(text: str) -> list[str]:
    """Split at the commas that stand outside brackets."""
    return re.split(r",(?![^(]*\))", text)


def read_variation(text: str) -> Variation:
    if match := re.fullmatch(r"\s*(uniform|normal)\s*\((.*)\)\s*", text, re.IGNORECASE | re.DOTALL):
        if len(ends := _items(match[2])) != 2:
            raise InputError(f"{match[1]} takes two values. {FORMS}")
        return (Uniform if match[1].lower() == "uniform" else Normal)(*ends)
    match text.split(":"):
        case [values] if values.strip():
            return Values(tuple(_items(values)))
        case [low, high]:
            return Span(low, high)
        case [low, high, count] if re.fullmatch(r"\s*[0-9]{1,9}\s*", count):
            return Span(low, high, int(count))
        case [_, _, count]:
            raise InputError(f"the count must be a whole number of values, not '{count}'.")
    raise InputError(FORMS)


def read_varied(text: str) -> tuple[str, Variation]:
    """A path and its variation. A label in the path may itself hold an equals sign."""
    path, _, variation = text.rpartition("=")
    if not path.strip():
        raise InputError(f"Cannot vary '{text}'. Write PATH=FROM:TO:COUNT, as in rod.mass=1:2:11.")
    try:
        return path.strip(), read_variation(variation)
    except InputError as error:
        raise InputError(f"Cannot vary '{text}': {error}") from None


def varied_texts(vary: Vary, *, pairs_are_bounds: bool = False) -> tuple[str, ...]:
    """As a plan holds them, from texts or from {path: a variation, its text, or a list of values}."""
    if isinstance(vary, str):
        return (vary,)
    if not isinstance(vary, Iterable):
        raise InputError(f'Say what varies as in {{"rod.mass": Span(1, 2, 11)}}, not as {vary!r:.60}.')
    if not isinstance(vary, Mapping):
        return tuple(vary)
    texts = []
    for path, how in vary.items():
        try:
            if not isinstance(how, Variation | str):
                how = Values((float(how),) if isinstance(how, Real) else how)
                how = Span(how.values[0], how.values[1]) if pairs_are_bounds and len(how.values) == 2 else how
        except InputError as error:
            raise InputError(f"Cannot vary '{path}': {error}") from None
        texts.append(f"{path}={how}")
    return tuple(texts)
