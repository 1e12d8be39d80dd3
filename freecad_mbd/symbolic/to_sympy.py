"""From series to SymPy, with the user's names and substitutions."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

import sympy as sp

from ..errors import InputError
from ..model.laws import Expression
from ..model.laws.piecewise import Pieces
from .law_terms import features, pruned, to_sympy
from .mechanism import NormalLoad
from .naming import Naming, number
from .poisson_series import ONE, Powers, Series, monomial, too_large, total
from .symbol_table import PARAMETER, TIME, Symbol

RATE_ENDINGS = ("", "_dot", "_ddot")
MOST_LAW_PARTS = 600
MOST_CANCELLED = 14  # terms of a fraction in which common factors are looked for


class SympyConverter:
    """Converts series to SymPy expressions. `used` collects the keys of the symbols that it has met."""

    def __init__(self, naming: Naming, poll: Callable[[], None]) -> None:
        self.naming, self.table, self.poll = naming, naming.table, poll
        self.used: set[str] = set()
        self.tables: list[Pieces] = []
        self._harmonics: dict[tuple[bool, Powers], sp.Expr] = {}
        self._placeholders: dict[str, tuple[bool, Powers]] = {}  # the symbols that stand for waves in powers

    def name(self, key: str) -> str:
        base = key.rstrip("'")
        return self.naming.names.get(base, base) + RATE_ENDINGS[len(key) - len(base)]

    def symbol(self, key: str) -> sp.Expr:
        self.used.add(key)
        return self.naming.formulas[key] if key in self.naming.formulas else sp.Symbol(self.name(key))

    def _harmonic(self, is_sine: bool, angle: Powers) -> sp.Expr:
        argument = [multiple * self.symbol(key) for key, multiple in angle]
        if (is_sine, angle) not in self._harmonics:
            self._harmonics[is_sine, angle] = (sp.sin if is_sine else sp.cos)(sp.Add(*argument))
        return self._harmonics[is_sine, angle]

    def __call__(self, series: Series) -> sp.Expr:
        terms = []
        for (powers, harmonics), factor in self._with_squares(series).terms.items():
            self.poll()
            factors = [sp.Rational(*float(factor).as_integer_ratio())]
            factors += [self._harmonic(is_sine, angle) for _, is_sine, angle in harmonics]
            for key, exponent in powers:
                base = (
                    self._harmonic(*self._placeholders[key])
                    if key in self._placeholders
                    else self.symbol(key)
                )
                factors.append(base**exponent)
            term = sp.Mul(*factors)
            if term.has(sp.zoo, sp.nan):
                raise InputError("A substitution makes the equations divide by zero. Give it another value.")
            is_plain = all(key not in self.naming.formulas for key, _ in powers)
            terms.append(term if is_plain else _multiplied_out(term))
        return sp.Add(*terms)

    def _with_squares(self, series: Series) -> Series:
        """Multiple angles as powers and products, as books write them, unless that is much longer."""
        angles = {angle for _, harmonics in series.terms for _, _, angle in harmonics}
        for double in sorted(angle for angle in angles if all(n % 2 == 0 for _, n in angle)):
            best = min((self._in_powers(series, double, 2, by_sine) for by_sine in (True, False)), key=len)
            series = best if len(best) <= 1.2 * len(series) + 1 else series
        for triple in sorted(angle for angle in angles if len(angle) == 1 and angle[0][1] == 3):
            series = self._in_powers(series, triple, 3, True)
        return series

    def _in_powers(self, series: Series, angle: Powers, multiple: int, by_sine: bool) -> Series:
        single = tuple((key, n // multiple) for key, n in angle)
        self._placeholders |= {f"sin {single}": (True, single), f"cos {single}": (False, single)}
        s, c = monomial(f"sin {single}"), monomial(f"cos {single}")
        if multiple == 2:
            forms = {True: s * c * 2, False: ONE - s * s * 2 if by_sine else c * c * 2 - ONE}
        else:
            forms = {True: s * 3 - s * s * s * 4, False: c * c * c * 4 - c * 3}
        parts = []
        for (powers, harmonics), factor in series.terms.items():
            part = Series(
                {(powers, tuple(harmonic for harmonic in harmonics if harmonic[2] != angle)): factor}
            )
            parts += [part * forms[harmonic[1]] for harmonic in harmonics if harmonic[2] == angle] or [part]
        return total(parts)

    def fraction(self, numerator: Series, denominator: Series) -> sp.Expr:
        upper, lower = self(numerator), self(denominator)
        if lower == 0:
            return sp.nan
        counts = [len(sp.Add.make_args(side)) for side in (upper, lower)]
        if counts[1] > 1 and sum(counts) <= MOST_CANCELLED:
            with suppress(sp.PolynomialError):
                upper, lower = sp.fraction(sp.cancel(upper / lower, expand=False))
        values = {sp.Symbol(self.name(key)): value for key, value in self.table.values.items()}
        if (number(lower, values | self.naming.values) or 0) < 0:
            upper, lower = -upper, -lower
        (outer, upper), (under, lower) = _common_factor(upper), _common_factor(lower)
        return sp.Mul(outer / under, upper, sp.Pow(lower, -1))

    def size(self, components: list[Series]) -> sp.Expr:
        """The Euclidean norm of a vector."""
        if len(components) > 1:
            return sp.sqrt(sp.Add(*(sp.Pow(self(component), 2) for component in components)))
        return sp.Abs(self(components[0]), evaluate=False)

    def load(self, load: list[NormalLoad], is_positive: bool) -> sp.Expr:
        def size(parts: list[Series], is_one_way: bool) -> sp.Expr:
            if is_one_way:
                return sp.Max(self(parts[0]), 0, evaluate=False)
            return self(parts[0]) if is_positive or parts == [ONE] else self.size(parts)

        return sp.Add(*(self(part.weight) * size(part.components, part.is_one_way) for part in load))

    def definition(self, key: str) -> sp.Expr:
        symbol = self.table.symbols[key]
        if symbol.law is None:
            return sp.sqrt(self(symbol.square)) if symbol.square else self(symbol.formula or Series({}))
        return self._law(symbol, _pruned_law(symbol))

    def features(self, key: str) -> list[tuple[sp.Expr, str | Pieces]]:
        """The corners and fast changes of a symbol's law; see `law_terms.features`."""
        symbol = self.table.symbols[key]
        found = features(_pruned_law(symbol)) if symbol.law is not None else ()
        return [(self._law(symbol, part), gauge) for part, gauge in found]

    def _law(self, symbol: Symbol, law: Expression) -> sp.Expr:
        arguments = {"time": monomial(TIME), **symbol.arguments}
        return to_sympy(law, {name: self(arguments[name]) for name in law.variables}, self.tables)

    def constants(self, expressions: list[sp.Basic]) -> list[str]:
        """The names of the constants in these, the model's first."""
        names = {symbol.name for expression in expressions for symbol in expression.free_symbols}
        own = [self.name(key) for key, symbol in self.table.symbols.items() if symbol.role == PARAMETER]
        return [name for name in (*own, *self.naming.new) if name in names]


def _pruned_law(symbol: Symbol) -> Expression:
    assert symbol.law is not None
    if (law := pruned(symbol.law, MOST_LAW_PARTS)) is None:
        raise too_large(f"the law of '{symbol.element}' is too long")
    return law


def _multiplied_out(term: sp.Expr) -> sp.Expr:
    """Sums in a denominator or a function stay as they are."""
    terms = [sp.Integer(1)]
    for base, exponent in (factor.as_base_exp() for factor in sp.Mul.make_args(term)):
        is_sum = base.is_Add and exponent.is_Integer and exponent > 0
        for parts in [base.args] * int(exponent) if is_sum else [(base**exponent,)]:
            terms = list(sp.Add.make_args(sp.Add(*(a * b for a in terms for b in parts))))
    return sp.Add(*terms)


def _common_factor(expression: sp.Expr) -> tuple[sp.Expr, sp.Expr]:
    """What all terms share, and the rest."""
    terms = sp.Add.make_args(expression)
    if len(terms) == 1:
        return expression, sp.Integer(1)
    powers = [term.as_coeff_Mul()[1].as_powers_dict() for term in terms]
    shared = [
        base for base in powers[0] if all(base in other and other[base].is_Rational for other in powers)
    ]
    common = sp.Mul(*(base ** min(other[base] for other in powers) for base in shared))
    content, rest = sp.Add(*(term / common for term in terms)).primitive()
    return content * common, rest
