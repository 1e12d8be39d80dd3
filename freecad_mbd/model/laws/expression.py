"""Expressions: immutable trees of arithmetic in SI units and radians, and their exact derivatives."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import permutations
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import ArrayLike

from ...errors import InputError
from .operations import OPERATIONS
from .piecewise import Pieces

_SHORT_NAMES = {"t": "time"}
_MOST_KEPT_NODES = 200


@dataclass(eq=False, repr=False, slots=True, weakref_slot=True)
class Expression:
    """One operation and its operands. Build them with the functions and operators of this module.

    Equal expressions are the same object, so shared parts are stored, evaluated and differentiated
    once. `operation` is a key of OPERATIONS, or else "constant", "variable", "pieces" or "python",
    whose `payload` is the number, the name, the Pieces or the PythonLaw.
    """

    operation: str
    operands: tuple[Expression, ...]
    payload: Any
    variables: frozenset[str]
    value: float | None  # the number if this is a constant
    _derivatives: dict[str, Expression]  # those found so far, by variable
    _parts: tuple[Expression, ...] | None = None  # its nodes but itself, once they are known, if they are few

    def nodes(self) -> tuple[Expression, ...]:
        """Every distinct part, each after its operands."""
        if self._parts is not None:
            return (*self._parts, self)
        nodes = _nodes_of([self])
        if len(nodes) <= _MOST_KEPT_NODES:
            self._parts = nodes[:-1]
        return nodes

    def evaluate(self, values: Mapping[str, ArrayLike]) -> Any:
        """The value for numbers or arrays given by variable name; nan where it is not defined."""
        return evaluate_all([self], values)[0]

    def __call__(
        self, time: ArrayLike = 0.0, position: ArrayLike = 0.0, velocity: ArrayLike = 0.0, **others: ArrayLike
    ) -> Any:
        return self.evaluate({"time": time, "position": position, "velocity": velocity, **others})

    def substitute(self, name: str, replacement: Expression | float) -> Expression:
        """This expression with another in the place of one variable."""
        results = {variable(name): _wrap(replacement)}
        for node in self.nodes():
            if node not in results:
                operands = [results[operand] for operand in node.operands]
                results[node] = apply(node.operation, *operands, payload=node.payload) if operands else node
        return results[self]

    def derivative(self, name: str = "time") -> Expression:
        """The exact partial derivative, without the impulses of jumps, which discontinuities.py finds.

        Each shared part is differentiated once, so the size grows by a bounded factor.
        """
        name = _SHORT_NAMES.get(name, name)
        if name not in self._derivatives:
            rates: dict[Expression, Expression] = {}
            for node in self.nodes():
                if name not in node.variables:
                    rates[node] = _ZERO
                else:
                    rates[node] = node._derivatives[name] = node._derivatives.get(name) or _rate(node, rates)
            return rates[self]
        return self._derivatives[name]

    def __repr__(self) -> str:
        if not self.operands:
            return f"{self.operation}({self.payload!r})"
        return f"<Expression: {self.operation} of {', '.join(sorted(self.variables))}>"

    def __add__(self, other: Expression | float) -> Expression:
        return apply("add", self, other)

    def __radd__(self, other: float) -> Expression:
        return apply("add", other, self)

    def __sub__(self, other: Expression | float) -> Expression:
        return apply("subtract", self, other)

    def __rsub__(self, other: float) -> Expression:
        return apply("subtract", other, self)

    def __mul__(self, other: Expression | float) -> Expression:
        return apply("multiply", self, other)

    def __rmul__(self, other: float) -> Expression:
        return apply("multiply", other, self)

    def __truediv__(self, other: Expression | float) -> Expression:
        return apply("divide", self, other)

    def __rtruediv__(self, other: float) -> Expression:
        return apply("divide", other, self)

    def __pow__(self, other: Expression | float) -> Expression:
        return apply("power", self, other)

    def __neg__(self) -> Expression:
        return apply("multiply", -1.0, self)

    def __abs__(self) -> Expression:
        return select(less(self, 0.0), -self, self)


def _nodes_of(expressions: Sequence[Expression]) -> tuple[Expression, ...]:
    """No recursion: a long sum is a deep tree."""
    found: dict[Expression, None] = {}
    stack = list(expressions[::-1])
    while stack:
        for operand in stack[-1].operands:
            if operand not in found:
                stack.append(operand)
                break
        else:
            found[stack.pop()] = None
    return tuple(found)


def evaluate_all(expressions: Sequence[Expression], values: Mapping[str, ArrayLike]) -> list[Any]:
    """Each one's `evaluate`. The parts that they share are evaluated once."""
    given = {_SHORT_NAMES.get(name, name): np.asarray(x, dtype=float) for name, x in values.items()}
    results: dict[Expression, Any] = {}
    with np.errstate(all="ignore"):
        for node in expressions[0].nodes() if len(expressions) == 1 else _nodes_of(expressions):
            if node.operation == "constant":
                results[node] = np.float64(node.payload)
            elif node.operation == "variable":
                results[node] = given[node.payload]
            else:
                function = OPERATIONS.get(node.operation, node.payload)
                results[node] = function(*[results[operand] for operand in node.operands])
    found = [results[whole] for whole in expressions]
    if shapes := [x.shape for x in given.values() if x.shape]:
        zero = np.zeros(np.broadcast_shapes(*shapes))
        return [np.where(np.isfinite(value), value, np.nan) + zero for value in found]
    return [float(value) + 0.0 if math.isfinite(value) else math.nan for value in found]


Operand = Expression | float
_interned: WeakValueDictionary[tuple[object, ...], Expression] = WeakValueDictionary()


def _node(operation: str, operands: tuple[Expression, ...] = (), payload: Any = None) -> Expression:
    # Ids, because a key that held the operands would free a deep tree by recursion.
    key = (operation, payload, *map(id, operands))
    node = _interned.get(key)
    if node is None:
        variables = frozenset([payload] if operation == "variable" else ())
        for operand in operands:
            variables |= operand.variables
        value = payload if operation == "constant" else None
        node = _interned[key] = Expression(operation, operands, payload, variables, value, {})
    return node


def constant(number: float) -> Expression:
    return _node("constant", payload=float(number) + 0.0)


_ZERO, _ONE = constant(0), constant(1)


def variable(name: str) -> Expression:
    """One of time, position, velocity and state, or the name of a channel."""
    return _node("variable", payload=_SHORT_NAMES.get(name, name))


def _wrap(operand: Operand) -> Expression:
    return operand if isinstance(operand, Expression) else constant(operand)


def apply(operation: str, *operands: Operand, payload: Any = None) -> Expression:
    """An operation on its operands, simplified."""
    nodes = tuple(map(_wrap, operands))
    first, last = nodes[0].value, nodes[-1].value
    if last is not None and first is not None and operation != "python":
        if operation == "multiply" and first and last:  # as derivatives often do, and numpy does slowly
            return constant(first * last)
        if None not in (values := [node.value for node in nodes]):
            with np.errstate(all="ignore"):
                return constant(OPERATIONS.get(operation, payload)(*map(np.float64, values)))
    if last is not None and operation in ("add", "multiply"):
        nodes = nodes[::-1]
    return _simplified(operation, nodes) or _node(operation, nodes, payload)


def _simplified(operation: str, operands: tuple[Expression, ...]) -> Expression | None:
    first, last = operands[0], operands[-1]
    match operation, first.value, last.value:
        case ("add", 0, _) | ("multiply", 1, _):
            return last
        case ("subtract", _, 0) | ("divide" | "power", _, 1) | ("multiply" | "divide", 0, _):
            return first
        case "subtract", 0, _:
            return -last
        case "divide", None, None if last.operation == "select" and last is abs(last.operands[2]):
            return _divided_by_abs(first, last.operands[2])
        case "sqrt", None, _ if first.operation == "power" and first.operands[1].value == 2:
            return abs(first.operands[0])
        case "power", _, 0:
            return constant(1)
        case "multiply", float(), _ if last.operation == "multiply" and last.operands[0].value:
            return apply(operation, first * last.operands[0], last.operands[1])
        case "select", float(test), _ if not np.isnan(test):
            return operands[1] if test else last
        case "select", _, _ if operands[1] is last:
            return last
    return None


def _divided_by_abs(product: Expression, x: Expression) -> Expression | None:
    """`product / abs(x)`, if x is a factor of it. `v / abs(v)` is meant as a sign, also where v is zero."""
    if product is x:
        return sign(x)
    for factor, other in permutations(product.operands) if product.operation == "multiply" else ():
        if x in (factor, *factor.operands) and (quotient := _divided_by_abs(factor, x)) is not None:
            return other * quotient
    return None


def less(a: Operand, b: Operand) -> Expression:
    """1 where a < b, else 0."""
    return apply("less", a, b)


def at_most(a: Operand, b: Operand) -> Expression:
    """1 where a <= b, else 0."""
    return apply("at_most", a, b)


def select(test: Operand, then: Operand, otherwise: Operand) -> Expression:
    """`then` where `test` is not zero. The other branch may be undefined."""
    return apply("select", test, then, otherwise)


def minimum(a: Operand, b: Operand) -> Expression:
    return select(less(a, b), a, b)


def maximum(a: Operand, b: Operand) -> Expression:
    return select(less(a, b), b, a)


def clamp(x: Operand, low: Operand, high: Operand) -> Expression:
    return select(less(x, low), low, minimum(x, high))


def sign(x: Operand) -> Expression:
    return less(0, x) - less(x, 0)


def wrapped(x: Expression, period: Operand, start: float = 0.0) -> Expression:
    """x less the whole periods that bring it between `start` and `start + period`."""
    return x - period * apply("floor", (x - start) / period)


def piecewise(pieces: Pieces, x: Operand) -> Expression:
    if not pieces.coefficients.any():
        return constant(0)
    return apply("pieces", x, payload=pieces)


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


def _rate(node: Expression, rates: dict[Expression, Expression]) -> Expression:
    """The chain rule: the derivative of a node, from `rates`, those of its operands."""
    if node.operation == "variable":
        return _ONE
    a, b = node.operands[0], node.operands[-1]
    match node.operation:
        case "add" | "subtract":
            return apply(node.operation, rates[a], rates[b])
        case "multiply" if a.value is not None:
            return a if rates[b] is _ONE else a * rates[b]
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
