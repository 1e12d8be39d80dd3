"""The functions that a formula may call."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import reduce
from typing import NamedTuple

from .expression import (
    Expression,
    apply,
    at_most,
    clamp,
    constant,
    less,
    maximum,
    minimum,
    select,
    sign,
    wrapped,
)
from .terms import Term, UnitClash, check_comparable, check_radians, common_term, dimensionless, power, raised


class Function(NamedTuple):
    counts: range | tuple[int, ...]  # of arguments
    usage: str  # its arguments, for messages
    build: Callable[..., Term]


def _of_number(name: str, build: Callable[[Expression], Expression] | None = None) -> Function:
    def call(x: Term) -> Term:
        if name in ("sin", "cos", "tan"):
            check_radians(x)
        # Whoever rounds an angle hardly means whole radians.
        operand = dimensionless(
            x, f"the argument of {name}", or_angle=name not in ("floor", "ceil", "asin", "acos")
        )
        return Term(build(operand) if build else apply(name, operand))

    return Function((1,), "x", call)


def _extreme(choose: Callable[[Expression, Expression], Expression]) -> Function:
    def call(*terms: Term) -> Term:
        return common_term(reduce(choose, (term.expression for term in terms)), *terms)

    return Function(range(2, 1000), "a, b, ...", call)


def _sqrt(x: Term) -> Term:
    return raised(apply("sqrt", x.expression), x, 0.5)


def _atan2(y: Term, x: Term) -> Term:
    check_comparable(y, x)
    return Term(apply("atan2", y.expression, x.expression))


def _mod(x: Term, period: Term) -> Term:
    return common_term(wrapped(x.expression, period.expression), x, period)


def _clamp(x: Term, low: Term, high: Term) -> Term:
    if less(high.expression, low.expression).value:
        raise UnitClash("in clamp(x, low, high), low must not be above high.")
    return common_term(clamp(x.expression, low.expression, high.expression), x, low, high)


def _if(test: Term, then: Term, otherwise: Term) -> Term:
    if not test.is_test:
        raise UnitClash("the first argument of if must be a comparison, such as t < 2 s.")
    return common_term(select(test.expression, then.expression, otherwise.expression), then, otherwise)


def _fraction(x: Term, start: Term, stop: Term) -> Expression:
    """How far x has come from start to stop, held between 0 and 1."""
    check_comparable(x, start)
    check_comparable(x, stop)
    if (stop.expression - start.expression).value == 0:
        raise UnitClash("the change must start and stop at different values.")
    return clamp((x.expression - start.expression) / (stop.expression - start.expression), 0, 1)


def _smoothstep(x: Term, start: Term | None = None, stop: Term | None = None) -> Term:
    u = _fraction(x, start or Term(constant(0)), stop or Term(constant(1)))
    return Term(u * u * (3 - 2 * u))


def _step(x: Term, *ends: Term) -> Term:
    if not ends:
        return Term(at_most(0, x.expression))
    start, before, stop, after = ends
    blend = _smoothstep(x, start, stop).expression
    return common_term(before.expression + (after.expression - before.expression) * blend, before, after)


FUNCTIONS: dict[str, Function] = {
    **{
        name: _of_number(name)
        for name in ("sin", "cos", "tan", "asin", "acos", "sinh", "cosh", "tanh", "exp", "ln", "floor")
    },
    "atan": _of_number("atan", lambda x: apply("atan2", x, 1)),
    "log": _of_number("log", lambda x: apply("ln", x)),
    "log10": _of_number("log10", lambda x: apply("ln", x) / math.log(10)),
    "ceil": _of_number("ceil", lambda x: -apply("floor", -x)),
    "sqrt": Function((1,), "x", _sqrt),
    "abs": Function((1,), "x", lambda x: x.with_expression(abs(x.expression))),
    "sign": Function((1,), "x", lambda x: Term(sign(x.expression))),
    "pow": Function((2,), "x, exponent", power),
    "atan2": Function((2,), "y, x", _atan2),
    "mod": Function((2,), "x, period", _mod),
    "min": _extreme(minimum),
    "max": _extreme(maximum),
    "clamp": Function((3,), "x, low, high", _clamp),
    "if": Function((3,), "test, then, otherwise", _if),
    "step": Function((1, 5), "x) or step(x, start, before, stop, after", _step),
    "smoothstep": Function((1, 3), "x) or smoothstep(x, start, stop", _smoothstep),
}
FUNCTIONS |= {f"arc{name}": FUNCTIONS[f"a{name}"] for name in ("sin", "cos", "tan")}
