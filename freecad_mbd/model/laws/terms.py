"""Parts of a formula with their dimensions, and the rules by which those combine."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from enum import Enum, auto

from ...units.unit_table import RADIAN, SECOND, Unit
from .expression import Expression, apply, variable


class UnitClash(Exception):
    """The parser adds the place to this text."""


class Basis(Enum):
    """Where a term's dimension comes from, which decides how strictly it is held to it."""

    BARE = auto()  # numbers and time: fits any unit, and changes none as a factor
    VARIABLE = auto()  # x, or x - 5 mm: a bare factor turns it into any unit, as a stiffness does
    WRITTEN = auto()  # 5 mm * t: must fit
    FREE = auto()  # 100 * x: any unit at all


@dataclass(frozen=True)
class Term:
    """`unit` holds only the dimension: the expression is already in SI.

    `t` is a time in 60 rpm * t, but a count of seconds in 5 mm * t. `slack` is therefore how far the power
    of time may lie below and above that of `unit`. `hertz` is the power of the frequencies in the term
    that no pi or angle has yet turned into radians. `cycles` is the same for a term with a dimension.
    """

    expression: Expression
    basis: Basis = Basis.BARE
    unit: Unit = Unit()
    is_test: bool = False
    slack: tuple[float, float] = (0, 0)
    hertz: float = 0
    cycles: float = 0
    has_pi: bool = False

    @property
    def has_dimension(self) -> bool:
        return self.basis in (Basis.VARIABLE, Basis.WRITTEN)

    @property
    def time_powers(self) -> tuple[float, float]:
        return round(self.unit.time + self.slack[0], 9), round(self.unit.time + self.slack[1], 9)

    def with_expression(self, expression: Expression) -> Term:
        return replace(self, expression=expression, is_test=False)

    def fits(self, unit: Unit) -> bool:
        low, high = self.time_powers
        return self.unit.fits(unit) and low <= unit.time <= high


TIME = Term(variable("time"), unit=SECOND, slack=(-1, 0))


def measured(expression: Expression, basis: Basis, unit: Unit, slack: tuple[float, float] = (0, 0)) -> Term:
    """The term of an expression that has the dimension of `unit`."""
    return Term(expression, Basis.BARE if unit.is_number else basis, replace(unit, factor=1.0), slack=slack)


def product(a: Term, b: Term, *, divide: bool = False) -> Term:
    expression = a.expression / b.expression if divide else a.expression * b.expression
    bases = {a.basis, b.basis}
    if Basis.FREE in bases or bases == {Basis.BARE, Basis.VARIABLE}:
        return Term(expression, Basis.FREE)
    basis = Basis.WRITTEN if Basis.WRITTEN in bases else Basis.VARIABLE
    sign = -1 if divide else 1
    low, high = sorted(sign * slack for slack in b.slack)
    term = measured(expression, basis, a.unit * b.unit**sign, (a.slack[0] + low, a.slack[1] + high))
    if a.has_pi or b.has_pi:
        return replace(term, has_pi=True)
    if bases != {Basis.BARE}:
        return replace(term, cycles=0 if term.unit.angle else _cycles(a) + sign * _cycles(b))
    is_frequency = term.unit == SECOND**-1 and expression.value is not None  # 10 Hz, 600/min
    return replace(term, hertz=1 if is_frequency else a.hertz + sign * b.hertz)


def _cycles(factor: Term) -> float:
    is_frequency = factor.basis is Basis.BARE and factor.expression.value is not None and factor.unit.time < 0
    return factor.hertz if is_frequency else factor.cycles


def power(base: Term, exponent: Term) -> Term:
    expression = apply("power", base.expression, dimensionless(exponent, "an exponent", or_angle=True))
    number = exponent.expression.value
    if number is None or not math.isfinite(number) or abs(number) > 100:
        if base.basis is Basis.FREE:
            return base.with_expression(expression)
        dimensionless(base, "the base of this power", or_angle=True)
        return Term(expression)
    return raised(expression, base, number)


def raised(expression: Expression, base: Term, exponent: float) -> Term:
    """The term of an expression that is a power of `base`."""
    if base.basis is Basis.FREE:
        return base.with_expression(expression)
    low, high = sorted(exponent * slack for slack in base.slack)
    term = measured(expression, base.basis, base.unit**exponent, (low, high))
    return replace(term, hertz=exponent * base.hertz, cycles=exponent * base.cycles, has_pi=base.has_pi)


def common_term(expression: Expression, *terms: Term) -> Term:
    """The term for a sum of, or a choice among, terms that must share a dimension."""
    known = [term for term in terms if term.has_dimension]
    if not known:
        if any(term.basis is Basis.FREE for term in terms):
            return Term(expression, Basis.FREE)
        lows, highs = zip(*(term.time_powers for term in terms), strict=True)
        unit, hertz = terms[0].unit, max(term.hertz for term in terms)
        return Term(expression, unit=unit, slack=(min(lows) - unit.time, max(highs) - unit.time), hertz=hertz)
    written = [term for term in known if term.basis is Basis.WRITTEN]
    first = (written or known)[0]
    low, high = first.time_powers
    for term in known:
        low, high = max(low, term.time_powers[0]), min(high, term.time_powers[1])
        if low > high or not term.unit.fits(first.unit):
            if not written:
                return Term(expression, Basis.FREE)
            raise UnitClash(f"one part is {first.unit} and another is {term.unit}. Check their units.")
    if first.unit.fits(RADIAN):
        for term in terms:
            check_radians(term)
    basis = Basis.WRITTEN if len(written) == len(known) else Basis.VARIABLE
    cycles = max((term.cycles for term in known), key=abs)
    return Term(expression, basis, replace(known[0].unit, time=high), slack=(low - high, 0), cycles=cycles)


def check_comparable(a: Term, b: Term) -> None:
    common_term(a.expression, a, b)
    for one, other in ((a, b), (b, a)):
        is_time = one.expression is variable("time") or (one.unit == SECOND and not one.expression.variables)
        if is_time and other.has_dimension:
            raise UnitClash(f"a time is compared with what is {other.unit}. Check the units.")


def check_radians(term: Term) -> None:
    """For an angle or its rate; and for a load, which may be a power over a rate, or come from its square."""
    if term.hertz > 0 or (
        term.unit.mass and (term.cycles >= 2 or (term.cycles < 0 and term.unit.length == 2))
    ):
        raise UnitClash(
            "a frequency may count turns or radians. For turns, multiply it by 2*pi, or write rpm or rev/s. "
            "For radians, write rad/s."
        )


def dimensionless(term: Term, role: str, *, or_angle: bool = False) -> Expression:
    """The expression of a term that must have no written dimension. An angle then counts in radians."""
    if term.basis is Basis.WRITTEN and not term.fits(Unit(angle=term.unit.angle if or_angle else 0)):
        wanted = "an angle or a plain number" if or_angle else "a plain number"
        raise UnitClash(f"{role} must be {wanted}, but is {term.unit}. Divide it by a value in that unit.")
    return term.expression
