"""The symbols of one mechanism: their names, meanings, values and rates."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from ..model.laws import Expression
from .frames import Derivative
from .poisson_series import ONE, ZERO, Series, monomial

PARAMETER, COORDINATE, UNKNOWN, DEFINED, RATE = "parameter", "coordinate", "unknown", "defined", "rate"
TIME = "t"
LONGEST_TAG = 10  # letters of a label in a key
LONGEST_SHOWN = 5
EFFORT_UNITS = {"rad": "N m", "m": "N"}
NEGLIGIBLE = 1e-8  # of an angle, or as a share of the mechanism's size
COINCIDENT = 100 * NEGLIGIBLE  # of the size: points as near are one, which allows for the misfit of a drawing
ROUND_OFF = 1e-9  # relative: what cancels to within this is zero


@dataclass
class Symbol:
    """A rate has the key of its coordinate with a prime. At most one of the last three defines a symbol."""

    key: str
    letter: str
    role: str
    meaning: str
    unit: str
    element: str
    arguments: Mapping[str, Series] = field(default_factory=dict)  # of its law, besides time
    law: Expression | None = None
    formula: Series | None = None
    square: Series | None = None

    @property
    def is_given(self) -> bool:
        return not (self.law is None and self.formula is None and self.square is None)

    @property
    def dependencies(self) -> set[str]:
        parts = [series for name, series in self.arguments.items() if self.law and name in self.law.variables]
        return {key for series in (*parts, self.formula, self.square) if series for key in series.symbols}


def _short(label: str) -> str:
    words = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+", label)
    if len("".join(words)) > LONGEST_TAG:
        keep = 4 if sum(not word.isdigit() for word in words) == 1 else 1
        words = [word.lstrip("0") if word.isdigit() else word[:keep] for word in words]
    tag = "".join(words)[:LONGEST_TAG]
    return tag if tag[:1].isalpha() else f"e{tag}"  # a bare number is the subscript of a shown name


class SymbolTable:
    """`numbers` are the elements' subscripts, for when their labels are too long."""

    def __init__(self, size: float, numbers: Mapping[str, int]) -> None:
        self.size, self.numbers = size, numbers
        self.symbols = {TIME: Symbol(TIME, TIME, RATE, "time", "s", "")}
        self.values = {TIME: 0.0}  # at the start
        self._rates = {TIME: ONE}
        self._tags = {"": ""}
        self._derivatives: dict[str, Derivative] = {}

    def _tag(self, element: str) -> str:
        if element not in self._tags:
            tag = stem = _short(element)
            taken, number = {*self._tags.values(), "dot", "ddot"}, 1
            while tag in taken:
                number += 1
                tag = f"{stem}{number}"
            self._tags[element] = tag
        return self._tags[element]

    def add(self, role: str, letter: str, element: str, meaning: str, unit: str, value: float = 0.0) -> str:
        key = stem = "_".join(filter(None, (letter, self._tag(element))))
        number = 1
        while key in self.symbols:
            number += 1
            key = f"{stem}_{number}"
        self.symbols[key], self.values[key] = Symbol(key, letter, role, meaning, unit, element), float(value)
        return key

    def parameter(self, letter: str, element: str, meaning: str, unit: str, value: float) -> Series:
        """A positive symbol with the value's sign before it, or zero."""
        if not value:
            return ZERO
        return monomial(self.add(PARAMETER, letter, element, meaning, unit, abs(value))) * (
            1 if value > 0 else -1
        )

    def constant(self, letter: str, element: str, noun: str, unit: str, value: float | None) -> Series:
        """A parameter that means the `noun` of its element."""
        return self.parameter(letter, element, f"{noun} of '{element}'", unit, value or 0.0)

    def add_variable(
        self, role: str, letter: str, element: str, meaning: str, unit: str, value: float
    ) -> str:
        """Add a function of time with its first and second derivatives, and return its key."""
        key = self.add(role, letter, element, meaning, unit, value)
        for rate in (key + "'", key + "''"):
            self.symbols[rate], self.values[rate] = Symbol(rate, "", RATE, meaning, unit, element), 0.0
            self._rates[rate[:-1]] = monomial(rate)
        return key

    def add_law(
        self, letter: str, element: str, meaning: str, unit: str, law: Expression, **arguments: Series
    ) -> Series:
        """A new symbol defined by a law of time and `arguments`, or a parameter if that is constant."""
        if law.value is not None:
            return self.parameter(letter, element, meaning, unit, law.value)
        symbol = self.symbols[self.add(DEFINED, letter, element, meaning, unit)]
        symbol.law, symbol.arguments = law, arguments
        return monomial(symbol.key)

    def add_square_root(self, letter: str, element: str, meaning: str, unit: str, square: Series) -> Series:
        key = self.add(DEFINED, letter, element, meaning, unit, max(self.value(square), 0.0) ** 0.5)
        self.symbols[key].square = square
        return monomial(key)

    def prescribe(self, key: str, travel: Expression) -> None:
        """Make a varying symbol follow a law of time from its starting value."""
        symbol, now, speed = self.symbols[key], self.values[TIME], travel.derivative()
        start = self.values[key] - float(travel(now))
        if speed.value is None:
            symbol.law = travel + start
            for rate, law in ((key + "'", speed), (key + "''", speed.derivative())):
                self.symbols[rate].law, self.values[rate] = law, float(law(now))
            return
        letter, element, unit = "Omega" if symbol.unit == "rad" else "v", symbol.element, symbol.unit
        self._rates[key] = self.constant(letter, element, "speed", f"{unit}/s", speed.value)
        symbol.formula = self.with_offset(
            self._rates[key] * monomial(TIME), self.values[key], element, "start", unit
        )

    def with_offset(self, series: Series, wanted: float, element: str, noun: str, unit: str) -> Series:
        """The series plus the constant that makes it start at `wanted`."""
        missing = wanted - self.value(series)
        if abs(missing) < NEGLIGIBLE * (1.0 if unit == "rad" else self.size):
            return series
        letter = "gamma" if unit == "rad" else "b"
        return series + self.constant(letter, element, noun, unit, missing)

    def value(self, series: Series) -> float:
        return series.value(self.values)

    def varies(self, key: str) -> bool:
        symbol = self.symbols[key]
        return any(map(self.varies, symbol.dependencies)) if symbol.square else symbol.role != PARAMETER

    def varying_part(self, series: Series) -> Series:
        return series.part_with(filter(self.varies, series.symbols))

    @property
    def d_dt(self) -> Derivative:
        return self.derivative_by(TIME)

    def derivative_by(self, variable: str) -> Derivative:
        """The total derivative by time, or the partial one by a coordinate."""

        def derivative_of(key: str) -> Series:
            if square := self.symbols[key].square:
                return self.derivative_by(variable).of(square) * monomial(key).inverse() * 0.5
            return self._rates.get(key, ZERO) if variable == TIME else ONE if key == variable else ZERO

        if variable not in self._derivatives:
            self._derivatives[variable] = Derivative(derivative_of)
        return self._derivatives[variable]

    def with_dependencies(self, keys: set[str]) -> list[str]:
        """These symbols and all that define them, in the order in which they were made."""
        found: set[str] = set()
        while keys := keys - found:
            found |= keys
            keys = {need for key in keys for need in (*self.symbols[key].dependencies, key.rstrip("'"))}
        return [key for key in self.symbols if key in found]

    def short_names(self) -> dict[str, str]:
        """A bare letter where no other symbol has it. The rest get labels if all are short, else numbers."""
        symbols = [symbol for symbol in self.symbols.values() if symbol.role != RATE]
        counts = Counter(symbol.letter for symbol in symbols)
        shared = [symbol for symbol in symbols if counts[symbol.letter] > 1 or symbol.letter in self.symbols]
        names = {symbol.key: symbol.letter for symbol in symbols} | {
            symbol.key: symbol.key for symbol in shared
        }
        if any(len(self._tags[symbol.element]) > LONGEST_SHOWN for symbol in shared):
            seen: Counter[str] = Counter()
            numbered = [symbol for symbol in shared if symbol.element]
            while numbered:
                for symbol in numbered:
                    stem = f"{symbol.letter}_{self.numbers.get(symbol.element, 0)}"
                    names[symbol.key] = stem + _ordinal(seen[stem])
                    seen[stem] += 1
                # A letter with a subscript of its own, such as F_1, may now be the name of another symbol.
                numbered = [s for s in symbols if s.element and names[s.key] == s.letter and seen[s.letter]]
        return names


def _ordinal(count: int) -> str:
    """Nothing, then b, c, and so on."""
    return "z" * (count // 26) + chr(ord("a") + count % 26) if count else ""
