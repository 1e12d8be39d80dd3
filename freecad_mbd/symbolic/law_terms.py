"""Laws and users' formulas as SymPy expressions. SymPy never sees their text."""

from __future__ import annotations

import itertools
import math
import operator
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction

import sympy as sp

from ..model.laws import Expression, constant, select
from ..model.laws.expression import apply
from ..model.laws.piecewise import Pieces

LARGEST_DENOMINATOR = 24
LAST_DIGITS = 1e-15  # relative: a few units in the last place of a float
TINY = 1e-300  # keeps a divisor or the argument of a logarithm from zero
_COMPARISONS = {"less": sp.Lt, "at_most": sp.Le}
GENTLE_POWER = 8  # a higher one makes pulses, as in sin(x)^100
_GAUGES = {
    "floor": "whole",
    "ln": "divisor",
    **dict.fromkeys(("sin", "cos", "tan"), "wave"),
    **dict.fromkeys(("exp", "sinh", "cosh", "tanh"), "exponent"),
}
_OPERATIONS: dict[str, Callable[..., sp.Expr]] = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "divide": operator.truediv,
    "power": operator.pow,
    "ln": sp.log,
}


def exact(number: float) -> sp.Expr:
    """A simple fraction, or one of pi or its square, if the number is that but for round-off."""
    for factor, size in ((sp.Integer(1), 1.0), (sp.pi, math.pi), (sp.pi**2, math.pi**2)):
        fraction = Fraction(number / size).limit_denominator(LARGEST_DENOMINATOR)
        if abs(fraction.numerator) < 1e6 and abs(fraction * size - number) <= LAST_DIGITS * abs(number):
            return sp.Rational(fraction.numerator, fraction.denominator) * factor
    return sp.Float(number, 17)


def written_size(law: Expression) -> int:
    """The number of nodes in a law once its shared subexpressions are written out."""
    sizes: dict[Expression, int] = {}
    for node in law.nodes():
        sizes[node] = 1 + sum(sizes[operand] for operand in _shown_operands(node))
    return sizes[law]


def pruned(law: Expression, most: int) -> Expression | None:
    """The law without the tests that an outer choice has settled. None if it has more than so many parts."""
    visits = itertools.count()

    def prune(node: Expression, settled: dict[Expression, float]) -> Expression:
        if next(visits) > 4 * most:
            raise RecursionError
        if node in settled or not node.operands:
            return constant(settled[node]) if node in settled else node
        if node.operation != "select":
            return apply(
                node.operation, *(prune(part, settled) for part in node.operands), payload=node.payload
            )
        test, *branches = node.operands
        if test in settled:
            return prune(branches[not settled[test]], settled)
        known = [settled | {test: x} if test.operation in _COMPARISONS else settled for x in (1.0, 0.0)]
        return select(prune(test, settled), *map(prune, branches, known))

    try:
        found = prune(law, {})
    except RecursionError:
        return None
    return found if written_size(found) <= most else None


def features(law: Expression) -> Iterator[tuple[Expression, str | Pieces]]:
    """The subexpressions at whose levels a law has corners or changes fast, inner ones first.

    Each comes with its gauge: a key of GAUGES in script_events.py, or the table whose knots are the levels.
    """
    for node in law.nodes():
        if not (node.operands and node.variables):
            continue
        name, a, b = node.operation, node.operands[0], node.operands[-1]
        if name in _COMPARISONS:
            yield a - b, "corner"
        elif name == "pieces":
            yield a, node.payload
        elif name in _GAUGES:
            yield a, _GAUGES[name]
        elif name == "atan2":
            over = b if a.variables else a
            yield a * b / (over * over + TINY), "slope"
        elif name == "divide" and b.variables:
            yield b, "divisor"
        elif name == "power" and (b.value is None or abs(b.value) > GENTLE_POWER):
            yield b * apply("ln", a * a + TINY) / 2, "exponent"
        elif name == "power" and b.value is not None and b.value < 0:
            yield a, "divisor"


def _extreme(node: Expression) -> Callable[..., sp.Expr] | None:
    """Min, Max or Abs, if a choice is one of those."""
    if node.operation == "select" and node.operands[0].operation == "less":
        (a, b), chosen = node.operands[0].operands, node.operands[1:]
        if b.value == 0 and chosen == (-a, a):
            return lambda x, _: sp.Abs(x, evaluate=False)
        if chosen in ((a, b), (b, a)):
            return lambda *both: (sp.Min if chosen == (a, b) else sp.Max)(*both, evaluate=False)
    return None


def _shown_operands(node: Expression) -> tuple[Expression, ...]:
    return node.operands[0].operands if _extreme(node) else node.operands


def to_sympy(law: Expression, variables: Mapping[str, sp.Expr], tables: list[Pieces]) -> sp.Expr:
    """Piecewise polynomials become the functions table1, table2, ..., and are added to `tables`."""
    done: dict[Expression, sp.Expr] = {}

    def choice(test: Expression, then: sp.Expr, otherwise: sp.Expr) -> sp.Expr:
        if test.operation in _COMPARISONS:
            holds = _COMPARISONS[test.operation](*(done[side] for side in test.operands), evaluate=False)
        else:
            holds = sp.Ne(done[test], 0, evaluate=False)
        return sp.Piecewise((then, holds), (otherwise, True), evaluate=False)

    for node in law.nodes():
        name, parts = node.operation, [done[operand] for operand in _shown_operands(node)]
        gates = [i for i, operand in enumerate(node.operands) if operand.operation in _COMPARISONS]
        if name == "constant":
            done[node] = exact(node.payload)
        elif name == "variable":
            done[node] = variables[node.payload]
        elif name == "pieces":
            tables += [] if node.payload in tables else [node.payload]
            done[node] = sp.Function(f"table{tables.index(node.payload) + 1}")(*parts)
        elif extreme := _extreme(node):
            done[node] = extreme(*parts)
        elif name == "select":
            done[node] = choice(node.operands[0], *parts[1:])
        elif name in _COMPARISONS:
            done[node] = choice(node, sp.Integer(1), sp.Integer(0))
        elif name == "multiply" and gates:  # the other factor may be undefined where the test fails
            done[node] = choice(node.operands[gates[0]], parts[1 - gates[0]], sp.Integer(0))
        else:
            done[node] = (_OPERATIONS.get(name) or getattr(sp, name))(*parts)
    return done[law]
