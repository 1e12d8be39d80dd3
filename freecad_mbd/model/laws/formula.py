"""Parses formulas and conditions. The text is never executed.

From loosest to tightest: or, and, not, comparisons, + and -, * and /, a sign, a unit, ^.
"""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import lru_cache

from ...errors import InputError, suggest
from ...units.tokens import Token, Tokens, read_unit, suggest_unit
from ...units.unit_table import METRE, RADIAN, SECOND, Unit
from .channel_variables import NO_CHANNELS, UnitOf, channels_in, is_channel, without_quotes
from .expression import Expression, at_most, constant, less, select, variable
from .functions import FUNCTIONS
from .terms import (
    TIME,
    Basis,
    Term,
    UnitClash,
    check_comparable,
    check_radians,
    common_term,
    measured,
    power,
    product,
)

_CONSTANTS = {"pi": math.pi, "\N{GREEK SMALL LETTER PI}": math.pi, "e": math.e}
_SHORT_NAMES = {"x": "position", "v": "velocity", "speed": "velocity"}
_COMPARISONS: dict[str, Callable[[Expression, Expression], Expression]] = {
    "<": less,
    "<=": at_most,
    ">": lambda a, b: less(b, a),
    ">=": lambda a, b: at_most(b, a),
    "==": lambda a, b: at_most(a, b) * at_most(b, a),
    "!=": lambda a, b: less(a, b) + less(b, a),
}


def _variable_term(name: str, unit: str | None) -> Term:
    if unit is None:
        return Term(variable(name), Basis.FREE)
    return measured(variable(name), Basis.VARIABLE, read_unit(unit))


class Parser:
    """Recursive descent. `names` gives the term of each name besides time, and `unit_of` channels' units."""

    def __init__(self, text: str, names: Mapping[str, Term], unit_of: UnitOf | None = None) -> None:
        self.tokens = Tokens(text)
        numbers = {name: Term(constant(number), has_pi=name != "e") for name, number in _CONSTANTS.items()}
        self.names = {"t": TIME, "time": TIME, **names, **numbers}
        self.unit_of = unit_of

    def parse(self) -> Term:
        if self.tokens.peek().kind == "end":
            raise InputError("is empty. Write a number or a formula.")
        term = self._disjunction()
        if self.tokens.peek().kind != "end":
            raise self._unexpected()
        return term

    def _unexpected(self) -> InputError:
        token = self.tokens.peek()
        if token.kind == "end":
            return self.tokens.error("')' is missing.")
        if token.text == ")":
            return self.tokens.error("this ')' closes nothing.")
        if token.text == ",":
            return self.tokens.error("a comma only separates arguments. Write decimals with a point: 0.5.")
        if token.text == "^":
            return self.tokens.error("put what is raised to this power in brackets.")
        if token.kind == "name" and token.text not in (*self.names, *FUNCTIONS) and "." not in token.text:
            return self.tokens.error(f"the unit '{token.text}' is unknown. {suggest_unit(token.text)}")
        return self.tokens.error(f"an operator such as * is missing before '{token.text}'.")

    def _combine(self, token: Token, build: Callable[..., Term], *terms: object) -> Term:
        try:
            term = build(*terms)
        except UnitClash as clash:
            raise self.tokens.error(str(clash), token) from None
        if term.expression.value is not None and not math.isfinite(term.expression.value):
            raise self.tokens.error(f"'{token.text}' gives no finite number here.", token)
        return term

    def _test(self, term: Term, token: Token) -> Expression:
        if not term.is_test:
            raise self.tokens.error(f"'{token.text}' works on comparisons, such as t > 2 s.", token)
        return term.expression

    def _disjunction(self) -> Term:
        term = self._conjunction()
        while token := self.tokens.accept("or"):
            term = Term(
                select(self._test(term, token), 1, self._test(self._conjunction(), token)), is_test=True
            )
        return term

    def _conjunction(self) -> Term:
        term = self._comparison()
        while token := self.tokens.accept("and"):
            term = Term(self._test(term, token) * self._test(self._comparison(), token), is_test=True)
        return term

    def _comparison(self) -> Term:
        if token := self.tokens.accept("not"):
            with self.tokens.nested():
                return Term(1 - self._test(self._comparison(), token), is_test=True)
        left = term = self._sum()
        holds = constant(1)
        while token := self.tokens.accept(*_COMPARISONS):  # a chain, as in 1 s < t < 2 s
            right = self._sum()
            holds = holds * self._combine(token, _compare, token.text, left, right).expression
            left, term = right, Term(holds, is_test=True)
        return term

    def _sum(self) -> Term:
        term = self._product()
        while token := self.tokens.accept("+", "-"):
            other = self._product()
            a, b = term.expression, other.expression
            term = self._combine(token, common_term, a + b if token.text == "+" else a - b, term, other)
        return term

    def _product(self) -> Term:
        tokens = self.tokens
        term = self._factor()
        while token := tokens.accept("*", "/"):
            # A lone letter after * is more likely a symbol, as in m*g, than a unit.
            if tokens.at_unit() and (token.text == "/" or len(tokens.peek().text) > 1):
                unit = tokens.single_unit()
                other = _unit_term(unit)
                if unit.fits_exactly(SECOND) and unit.factor > 1:  # 600*t/min, but not t/s
                    other = replace(other, hertz=-1)
            else:
                in_radians = tokens.peek(1).text == "rad"
                other = self._factor()
                if token.text == "/" and in_radians and term.basis is Basis.BARE and other.unit == RADIAN:
                    other = measured(other.expression, Basis.WRITTEN, RADIAN**-1)  # pi/2 rad is an angle
            if token.text == "/" and other.expression.value == 0:
                raise tokens.error("this divides by zero.", token)
            term = self._combine(token, _quotient if token.text == "/" else product, term, other)
        return term

    def _factor(self) -> Term:
        term = self._power()
        token = self.tokens.peek()
        if token.kind == "name" and self.tokens.at_unit():
            return self._combine(token, product, term, _unit_term(self.tokens.unit()))
        return term

    def _power(self) -> Term:
        with self.tokens.nested():
            if sign := self.tokens.accept("-", "+"):
                term = self._power()
                return term.with_expression(-term.expression if sign.text == "-" else term.expression)
            term = self._atom()
            if token := self.tokens.accept("^"):
                return self._combine(token, power, term, self._power())
            return term

    def _atom(self) -> Term:
        token = self.tokens.take()
        if token.kind == "number":
            term = self._combine(token, Term, constant(float(token.text)))
            return replace(term, has_pi=token.text.startswith(("3.14", "6.28")))
        if token.text == "(":
            term = self._disjunction()
            if not self.tokens.accept(")"):
                raise self._unexpected()
            return term
        if token.kind != "name":
            raise self.tokens.error("a number, a name or '(' is missing.", token)
        if token.text in self.names:
            return self.names[token.text]
        if token.text in FUNCTIONS:
            return self._call(token)
        if self.unit_of and is_channel(token.text) and self.tokens.peek().text != "(":
            name = without_quotes(token.text)
            try:
                return _variable_term(name, self.unit_of(name))
            except InputError as error:
                raise self.tokens.error(str(error), token) from None
        raise self.tokens.error(self._unknown(token.text), token)

    def _unknown(self, name: str) -> str:
        is_call = self.tokens.peek().text == "("
        known = list(FUNCTIONS if is_call else self.names)
        advice = suggest(name.lower() if name.lower() in known else name, known)
        if is_call:
            return f"the function '{name}' is unknown. {advice}"
        return self._unknown_variable(name, advice)

    def _unknown_variable(self, name: str, advice: str) -> str:
        if self.unit_of:
            return (
                f"'{name}' is not a channel. Write name.quantity, such as crank.position or 'my pin'.force."
            )
        return self._unknown_in_law(name, NO_CHANNELS if is_channel(name) else advice)

    def _unknown_in_law(self, name: str, advice: str) -> str:
        if name in _SHORT_NAMES or name in _SHORT_NAMES.values():
            return f"this law cannot depend on {_SHORT_NAMES.get(name, name)}. {advice}"
        self.tokens.index -= 1
        if self.tokens.at_unit():
            advice = f"If it is a unit, put it straight after a number: 1 {name}."
        return f"the name '{name}' is unknown. {advice}"

    def _call(self, name: Token) -> Term:
        function = FUNCTIONS[name.text]
        arguments = []
        if self.tokens.accept("("):
            arguments.append(self._disjunction())
            while self.tokens.accept(","):
                arguments.append(self._disjunction())
            if not self.tokens.accept(")"):
                raise self._unexpected()
        if len(arguments) not in function.counts:
            raise self.tokens.error(f"write {name.text}({function.usage}).", name)
        return self._combine(name, function.build, *arguments)


class _ForceLawParser(Parser):
    def _combine(self, token: Token, build: Callable[..., Term], *terms: object) -> Term:
        """A part with a channel whose unit is not known yet fits anything, until the model is known."""
        term = super()._combine(token, build, *terms)
        if self.unit_of and None in map(self.unit_of, channels_in(term.expression)):
            return Term(term.expression, Basis.FREE, is_test=term.is_test)
        return term

    def _unknown_variable(self, name: str, advice: str) -> str:
        return self._unknown_in_law(name, f"{advice} A channel is written as in crank.position.")


def _unit_term(unit: Unit) -> Term:
    term = measured(constant(unit.factor), Basis.WRITTEN, unit)
    return replace(term, hertz=1) if term.unit == SECOND**-1 else term


def _quotient(a: Term, b: Term) -> Term:
    return product(a, b, divide=True)


def _compare(sign: str, a: Term, b: Term) -> Term:
    check_comparable(a, b)
    if sign == "==" and any(term.unit != Unit() and term.expression.variables for term in (a, b)):
        raise UnitClash("a value that varies smoothly is equal only for an instant. Use >= or <=.")
    return Term(_COMPARISONS[sign](a.expression, b.expression))


@lru_cache(maxsize=256)  # a law is read for its own checks, for its joint's, and for each run
def _parsed(text: str, variables: tuple[tuple[str, str | None], ...], unit_of: UnitOf | None) -> Term:
    names = {name: _variable_term(name, its_unit) for name, its_unit in variables}
    names |= {short: names[name] for short, name in _SHORT_NAMES.items() if name in names}
    return (_ForceLawParser if unit_of else Parser)(text, names, unit_of).parse()


def formula_expression(
    text: str, unit: str | None, variables: Mapping[str, str | None], unit_of: UnitOf | None = None
) -> Expression:
    """A unit of None is not known yet, and fits anything."""
    parse = _parsed.__wrapped__ if unit_of else _parsed
    term = parse(text, tuple(variables.items()), unit_of)
    if unit is None:
        return term.expression
    wanted = read_unit(unit)
    if wanted.fits(RADIAN) or term.cycles:
        try:
            check_radians(term)
        except UnitClash as clash:
            raise InputError(f'is ambiguous: in "{text:.80}", {clash}') from None
    is_constant = term.expression.value is not None
    if term.basis is Basis.BARE and is_constant and not term.fits(Unit()):  # 5 s, 2*pi*10 Hz
        term = replace(term, basis=Basis.WRITTEN, unit=replace(term.unit, angle=wanted.angle * term.has_pi))
    if term.basis is not Basis.WRITTEN or term.fits(wanted):
        return term.expression
    is_speed = wanted in (METRE, RADIAN) and term.fits(wanted / SECOND)
    if is_speed and is_constant:
        return term.expression * variable("time")
    advice = "Check its units."
    if is_speed:
        advice = "A speed must be steady. Give the travel itself, as in 600 rpm * t, or as moves."
    elif term.fits(read_unit("W")) and wanted.mass:
        advice = "Divide a power by the speed at which it is given, as in 500 W / 3000 rpm."
    elif re.search(r"\d/\d", text):
        advice += " A unit binds to the number before it: write (1/2) mm."
    named = f"{wanted} ({unit})" if unit else "a plain number"
    raise InputError(f'must be {named}, but "{text:.80}" is {term.unit}. {advice}')


def condition_expression(text: str, unit_of: UnitOf) -> Expression:
    """1 where the condition holds, else 0. Its variables are `time` and channel names, without quotes."""
    condition = read_condition(text, unit_of)
    return condition if isinstance(condition, Expression) else at_most(condition, variable("time"))


def read_condition(text: str, unit_of: UnitOf) -> Expression | float:
    """A test, or the number of seconds if the text is only a time."""
    term = Parser(text, {}, unit_of).parse()
    if term.is_test:
        return term.expression
    if term.expression.value is not None and term.expression.value >= 0 and term.unit in (SECOND, Unit()):
        return term.expression.value
    raise InputError(f'must be a time or a comparison, such as "crank.position > 90 deg", not "{text:.80}".')
