"""Exact derivatives. Each shared part is differentiated once, so the size grows by a bounded factor."""

from __future__ import annotations

from collections.abc import Callable

from ...errors import InputError
from .expression import Expression, apply, constant, piecewise, select

# The slope of a function of one operand, from that operand and the function's own value.
_SLOPES: dict[str, Callable[[Expression, Expression], Expression]] = {
    "sqrt": lambda x, y: 0.5 / y,
    "exp": lambda x, y: y,
    "ln": lambda x, y: 1 / x,
    "sin": lambda x, y: apply("cos", x),
    "cos": lambda x, y: -apply("sin", x),
    "tan": lambda x, y: 1 + y * y,
    "asin": lambda x, y: (1 - x * x) ** -0.5,
    "acos": lambda x, y: -((1 - x * x) ** -0.5),
    "sinh": lambda x, y: apply("cosh", x),
    "cosh": lambda x, y: apply("sinh", x),
    "tanh": lambda x, y: 1 - y * y,
    "pieces": lambda x, y: piecewise(y.payload.slope, x),
}


def derivative(expression: Expression, name: str) -> Expression:
    rates: dict[Expression, Expression] = {}
    for node in expression.nodes():
        rates[node] = _rate(node, rates) if name in node.variables else constant(0)
    return rates[expression]


def _rate(node: Expression, rates: dict[Expression, Expression]) -> Expression:
    if node.operation == "variable":
        return constant(1)
    a, b = node.operands[0], node.operands[-1]
    match node.operation:
        case "add" | "subtract":
            return apply(node.operation, rates[a], rates[b])
        case "multiply":
            return rates[a] * b + a * rates[b]
        case "divide":
            return rates[a] / b - node * _relative_rate(b, rates)
        case "power":
            return b * a ** (b - 1) * rates[a] + node * apply("ln", a) * rates[b]
        case "atan2":
            return (b * rates[a] - a * rates[b]) / (a * a + b * b)
        case "select":
            return select(a, rates[node.operands[1]], rates[b])
        case "less" | "at_most" | "floor":
            return constant(0)
        case "python":
            raise InputError("is a Python function, which cannot be differentiated. Write it as a formula.")
    return _SLOPES[node.operation](a, node) * rates[a]


def _relative_rate(node: Expression, rates: dict[Expression, Expression]) -> Expression:
    """The rate over the value, in a form that survives the overflow in a steep 1 / (1 + exp(u))."""
    if node.operation == "cosh":
        return apply("tanh", node.operands[0]) * rates[node.operands[0]]
    if node.operation == "add":
        offset, growth = node.operands
        if offset.value is not None and growth.operation == "exp":
            return (1 - offset / node) * rates[growth.operands[0]]
    return rates[node] / node
