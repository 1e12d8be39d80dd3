"""Parts of a formula with their dimensions, and the rules by which those combine."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from enum import Enum, auto

from .expression import Expression, apply, variable
from .units import RADIAN, SECOND, Unit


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
    """`unit` holds only the dimension: the expression is already in SI."""

    expression: Expression
    basis: Basis = Basis.BARE
    unit: Unit = Unit()
    is_test: bool = False

    @property
    def has_dimension(self) -> bool:
        return self.basis in (Basis.VARIABLE, Basis.WRITTEN)

    def holding(self, expression: Expression) -> Term:
        return replace(self, expression=expression, is_test=False)


def measured(expression: Expression, basis: Basis, unit: Unit) -> Term:
    return Term(expression, Basis.BARE if unit.is_number else basis, replace(unit, factor=1.0))


def product(a: Term, b: Term, *, divide: bool = False) -> Term:
    expression = a.expression / b.expression if divide else a.expression * b.expression
    bases = {a.basis, b.basis}
    if Basis.FREE in bases or bases == {Basis.BARE, Basis.VARIABLE}:
        return Term(expression, Basis.FREE)
    basis = Basis.WRITTEN if Basis.WRITTEN in bases else Basis.VARIABLE
    return measured(expression, basis, a.unit / b.unit if divide else a.unit * b.unit)


def power(base: Term, exponent: Term) -> Term:
    expression = apply("power", base.expression, plain(exponent, "an exponent"))
    number = exponent.expression.value
    if base.basis is Basis.FREE:
        return base.holding(expression)
    if number is None or not math.isfinite(number) or abs(number) > 100:
        plain(base, "the base of this power")
        return Term(expression)
    return measured(expression, base.basis, base.unit**number)


def alike(expression: Expression, *terms: Term) -> Term:
    """The term for a sum of, or a choice among, terms that must share a dimension."""
    known = [term for term in terms if term.has_dimension]
    written = [term for term in known if term.basis is Basis.WRITTEN]
    for term in known:
        if written and not term.unit.fits(written[0].unit):
            raise UnitClash(f"one part is {written[0].unit} and another is {term.unit}. Check their units.")
    if not known:
        if any(term.basis is Basis.FREE for term in terms):
            return Term(expression, Basis.FREE)
        return Term(expression, unit=terms[0].unit)
    if not all(term.unit.fits(known[0].unit) for term in known):
        return Term(expression, Basis.FREE)
    return Term(expression, Basis.WRITTEN if len(written) == len(known) else Basis.VARIABLE, known[0].unit)


def check_comparable(a: Term, b: Term) -> None:
    alike(a.expression, a, b)
    for one, other in ((a, b), (b, a)):
        is_time = one.expression is variable("time") or (one.unit == SECOND and not one.expression.variables)
        if is_time and other.has_dimension:
            raise UnitClash(f"a time is compared with what is {other.unit}. Check the units.")


def plain(term: Term, role: str, *, or_angle: bool = False) -> Expression:
    """The expression of a term that must have no written dimension."""
    if term.basis is Basis.WRITTEN and not (or_angle and term.unit.fits(RADIAN)):
        wanted = "an angle" if or_angle else "a plain number"
        raise UnitClash(f"{role} must be {wanted}, but is {term.unit}. Divide it by a value in that unit.")
    return term.expression
