"""Poisson series: sums of powers of symbols times harmonics, the sines and cosines of sums of angles.

Products of harmonics are turned into sums, so equal expressions have equal terms, and a planar mechanism gets
its cos(a - b) with no search for simplifications. Only angles of one family, which turn about the same axis,
are combined. Coefficients stay exact as floats, since they are only ever halved.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache

from ..errors import InputError

Powers = tuple[tuple[str, int], ...]  # sorted symbols with their exponents, or with their multiples
Harmonic = tuple[str, bool, Powers]  # the family, whether it is a sine, and the angle
Term = tuple[Powers, tuple[Harmonic, ...]]


class TooLarge(InputError):
    """The equations would be too long to read."""


def too_large(reason: str) -> TooLarge:
    return TooLarge(
        f"The equations of this model would be too long to read: {reason}. Derive those of a part of it or "
        "of a simpler version, or run it for numbers."
    )


_meter: ContextVar[Callable[[int], None] | None] = ContextVar("meter", default=None)


@contextmanager
def work_limit(most: int, poll: Callable[[], None]) -> Iterator[None]:
    """Allow so many operations on terms. Counting them makes a refusal the same on every machine."""
    spent = 0

    def spend(count: int) -> None:
        nonlocal spent
        spent += count
        if spent > most:
            raise too_large("they grow to thousands of terms")
        poll()

    token = _meter.set(spend)
    try:
        yield
    finally:
        _meter.reset(token)


def _spend(count: int) -> None:
    if meter := _meter.get():
        meter(count)


@lru_cache(maxsize=1 << 16)
def combined(a: Powers, b: Powers, times: int = 1) -> Powers:
    total = dict(a)
    for symbol, count in b:
        total[symbol] = total.get(symbol, 0) + times * count
    return tuple(sorted(item for item in total.items() if item[1]))


def _harmonic(
    family: str, is_sine: bool, angle: Powers, factor: float
) -> list[tuple[tuple[Harmonic, ...], float]]:
    if not angle:
        return [] if is_sine else [((), factor)]
    if angle[0][1] < 0:
        angle, factor = combined((), angle, -1), -factor if is_sine else factor
    return [(((family, is_sine, angle),), factor)]


@lru_cache(maxsize=1 << 16)
def _harmonic_product(
    a: tuple[Harmonic, ...], b: tuple[Harmonic, ...]
) -> list[tuple[tuple[Harmonic, ...], float]]:
    if not (a and b):
        return [(a or b, 1.0)]
    if a[0][0] > b[0][0]:
        a, b = b, a
    (family, sine_a, angle_a), (other_family, sine_b, angle_b) = a[0], b[0]
    if family != other_family:
        return [((a[0], *rest), factor) for rest, factor in _harmonic_product(a[1:], b)]
    is_sine = sine_a != sine_b
    heads = _harmonic(family, is_sine, combined(angle_a, angle_b), -0.5 if sine_a and sine_b else 0.5)
    heads += _harmonic(family, is_sine, combined(angle_a, angle_b, -1), -0.5 if is_sine and sine_b else 0.5)
    return [(head + rest, x * y) for head, x in heads for rest, y in _harmonic_product(a[1:], b[1:])]


class Series:
    """Immutable, and false if it is zero."""

    __slots__ = ("terms",)

    def __init__(self, terms: Mapping[Term, float]) -> None:
        self.terms = {term: factor for term, factor in terms.items() if factor}

    def __len__(self) -> int:
        return len(self.terms)

    def __add__(self, other: Series) -> Series:
        return total((self, other)) if self and other else self or other

    def __neg__(self) -> Series:
        return self * -1.0

    def __sub__(self, other: Series) -> Series:
        return self + -other

    def __mul__(self, other: Series | float) -> Series:
        if not isinstance(other, Series):
            return Series({term: other * factor for term, factor in self.terms.items()})
        if not (self and other):
            return ZERO
        product: dict[Term, float] = defaultdict(float)
        shorter, longer = sorted((self.terms, other.terms), key=len)
        for (powers, harmonics), factor in shorter.items():
            _spend(len(longer))
            for (other_powers, other_harmonics), other_factor in longer.items():
                both = combined(powers, other_powers) if powers and other_powers else powers or other_powers
                mixes = _harmonic_product(harmonics, other_harmonics)
                if len(mixes) > 4:  # they double with each family of angles that the two share
                    _spend(len(mixes) // 2)
                for mixed, share in mixes:
                    product[both, mixed] += factor * other_factor * share
        return Series(product)

    @property
    def symbols(self) -> set[str]:
        return {symbol for term in self.terms for symbol in _symbols_of(term)}

    @property
    def number(self) -> float | None:
        """The value, if it holds no symbol."""
        return None if self.symbols else sum(self.terms.values())

    def inverse(self) -> Series:
        """The reciprocal, if the series is a plain product of symbols, and otherwise zero."""
        match list(self.terms.items()):
            case [((powers, ()), factor)] if abs(factor) == 1:
                return Series({(combined((), powers, -1), ()): factor})
        return ZERO

    def part_with(self, symbols: Iterable[str]) -> Series:
        """The terms that hold any of these symbols."""
        wanted = set(symbols)
        return Series(
            {t: factor for t, factor in self.terms.items() if not wanted.isdisjoint(_symbols_of(t))}
        )

    def partial(self, symbol: str) -> Series:
        return self.differentiated(lambda other: ONE if other == symbol else ZERO)

    def differentiated(self, derivative_of: Callable[[str], Series]) -> Series:
        """The derivative, given that of each symbol."""
        _spend(len(self.terms))
        changes = {symbol: change for symbol in sorted(self.symbols) if (change := derivative_of(symbol))}
        slopes: dict[str, dict[Term, float]] = {symbol: defaultdict(float) for symbol in changes}
        for (powers, harmonics), factor in self.terms.items() if changes else ():
            for symbol, exponent in powers:
                if symbol in slopes:
                    slopes[symbol][combined(powers, ((symbol, -1),)), harmonics] += exponent * factor
            for i, (family, is_sine, angle) in enumerate(harmonics):
                for symbol, multiple in angle:
                    if symbol in slopes:
                        turned = (*harmonics[:i], (family, not is_sine, angle), *harmonics[i + 1 :])
                        slopes[symbol][powers, turned] += multiple * (factor if is_sine else -factor)
        return total(Series(slopes[symbol]) * change for symbol, change in changes.items())

    def replaced(self, replacements: Mapping[str, Series]) -> Series:
        """With series substituted for the symbols that stand outside harmonics with positive powers."""
        kept, parts = {}, []
        for (powers, harmonics), factor in self.terms.items():
            found = [(symbol, n) for symbol, n in powers if symbol in replacements and n > 0]
            if not found:
                kept[powers, harmonics] = factor
                continue
            part = Series({(combined(powers, tuple(found), -1), harmonics): factor})
            for symbol, exponent in found:
                for _ in range(exponent):
                    part *= replacements[symbol]
            parts.append(part)
        return total([Series(kept), *parts])

    def term_values(self, values: Mapping[str, float]) -> Iterator[float]:
        for (powers, harmonics), factor in self.terms.items():
            for symbol, exponent in powers:
                factor *= values[symbol] ** exponent if values[symbol] else 0.0
            for _, is_sine, angle in harmonics:
                factor *= (math.sin if is_sine else math.cos)(sum(n * values[symbol] for symbol, n in angle))
            yield factor

    def value(self, values: Mapping[str, float]) -> float:
        return math.fsum(self.term_values(values))


def _symbols_of(term: Term) -> Iterator[str]:
    yield from (symbol for symbol, _ in term[0])
    yield from (symbol for _, _, angle in term[1] for symbol, _ in angle)


def total(parts: Iterable[Series]) -> Series:
    terms: dict[Term, float] = {}
    for part in parts:
        for term, factor in part.terms.items():
            terms[term] = terms.get(term, 0.0) + factor
    return Series(terms)


def monomial(symbol: str) -> Series:
    return Series({(((symbol, 1),), ()): 1.0})


@lru_cache(maxsize=1 << 10)
def cosine_and_sine(family: str, angle: Powers) -> tuple[Series, Series]:
    cosine, sine = (
        Series({((), harmonics): factor for harmonics, factor in _harmonic(family, is_sine, angle, 1.0)})
        for is_sine in (False, True)
    )
    return cosine, sine


ZERO, ONE = Series({}), Series({((), ()): 1.0})
