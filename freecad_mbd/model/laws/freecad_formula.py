"""Translates the formulas of FreeCAD's built-in simulation into ours.

They differ in three functions, and in that a sign after an operator is part of the number: time*-2^2 is
4*time.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from itertools import pairwise

from ...units.tokens import Token, Tokens
from .expression import Expression, variable
from .formula import formula_expression

_NUMBER = r"\d+\.?\d*(?:[eE][-+]?\d+)?"


def from_freecad_formula(text: str, unit: str, initial: float = 0.0) -> str:
    """Our formula for a motion of a coordinate in `unit` ("rad" or "m"), for a drive that is absolute.

    FreeCAD's numbers are radians or millimetres. `initial` is the coordinate as drawn, in SI.
    """
    is_length = unit == "m"
    text = re.sub(r"(?<![\w.])(\d+\.?\d*)d(?=[-+]?\d)", r"\1e", text.replace("<n>", " "))
    formula = _Translator(text, float(initial) * (1000 if is_length else 1)).translate()
    _expression(formula)
    return f"({formula}) mm" if is_length else formula


def _expression(formula: str) -> Expression:
    return formula_expression(formula, None, {})


class _Translator:
    def __init__(self, text: str, initial: float) -> None:
        self.tokens, self.initial = Tokens(text), initial
        self.calls: dict[str, Callable[[], str]] = {
            "piecewise": self._piecewise,
            "rampstep": self._rampstep,
            "integral": self._integral,
        }

    def translate(self) -> str:
        formula = self._argument()
        if self.tokens.peek().text == ")":
            raise self.tokens.error("this ')' closes nothing.")
        if self.tokens.peek().kind != "end":
            raise self.tokens.error("a comma only separates arguments. Write decimals with a point: 0.5.")
        return formula

    def _argument(self) -> str:
        """The text up to the next comma or closing bracket of this level, spaced as it was."""
        tokens, text = self.tokens, ""
        while (token := tokens.peek()).kind != "end" and token.text not in (",", ")"):
            space = " " * tokens.text[token.place - 1 : token.place].isspace()
            text += space + self._part(after_operator=text.endswith(tuple("+-*/^")))
        return text.strip()

    def _part(self, after_operator: bool) -> str:
        tokens = self.tokens
        if tokens.peek().kind == "name" and tokens.at_unit():
            raise tokens.error(
                "FreeCAD's simulation reads no units, and drops all that follows one. "
                "Write plain radians or millimetres."
            )
        token = tokens.take()
        if after_operator and re.match(rf"[-+]{_NUMBER}\s*\^", tokens.text[token.place :]):
            return f"({token.text}{tokens.take().text})"
        if token.text == "initialValue":
            return f"({self.initial!r})"
        if token.text == "(":
            return f"({', '.join(self._list())})"
        if token.text in self.calls:
            self._expect("(")
            with tokens.nested():
                return self.calls[token.text]()
        return token.text

    def _expect(self, *texts: str) -> None:
        for text in texts:
            if not self.tokens.accept(text):
                raise self.tokens.error(f"'{text}' is missing.")

    def _list(self) -> list[str]:
        """The arguments after an opening bracket, and the closing one."""
        with self.tokens.nested():
            arguments = [self._argument()]
            while self.tokens.accept(","):
                arguments.append(self._argument())
        self._expect(")")
        return arguments

    def _constants(self, arguments: list[str], what: str, place: Token) -> list[float]:
        values = [_expression(argument).value for argument in arguments]
        if None in values:
            raise self.tokens.error(f"{what} must be fixed numbers.", place)
        return [value for value in values if value is not None]

    def _piecewise(self) -> str:
        x = self._argument()
        self._expect(",", "functions", "(")
        functions = self._list()
        self._expect(",", "transitions", "(")
        transitions = self._list()
        self._expect(")")
        # FreeCAD takes the last function after the last transition, however many there are of each.
        transitions = transitions[: len(functions) - 1]
        return _choice(x, [*functions[: len(transitions)], functions[-1]], transitions)

    def _rampstep(self) -> str:
        place = self.tokens.peek()
        x, *ends = self._list()
        if len(ends) != 4:
            raise self.tokens.error("write rampstep(time, start, before, stop, after).", place)
        start, before, stop, after = self._constants(ends, "the ends of a rampstep", place)
        if stop <= start:
            return _choice(x, [repr(before), repr(after)], [repr(start)])
        ramp = f"{before!r} + {(after - before) / (stop - start)!r}*(({x}) - {start!r})"
        return _choice(x, [repr(before), ramp, repr(after)], [repr(start), repr(stop)])

    def _integral(self) -> str:
        """FreeCAD integrates numbers, steps and ramps. The first piece of the integral is zero at time 0."""
        place = self.tokens.peek()
        parts = [_expression(argument) for argument in self._list()]
        corners = _corners(parts[-1]) if len(parts) == 2 and parts[0] is variable("time") else None
        if corners is None:
            raise self.tokens.error("write integral(time, f), where f is made of steps and ramps.", place)
        rate, slope = parts[1], parts[1].derivative()
        pieces, start, height = [], 0.0, 0.0
        edges = [min(corners, default=0) - 2, *corners, max(corners, default=0) + 2]
        for left, right in pairwise(edges):
            middle = (left + right) / 2
            linear, square = rate(middle) + slope(middle) * (start - middle), slope(middle) / 2
            pieces.append(f"{height!r} + {linear!r}*(time - {start!r}) + {square!r}*(time - {start!r})^2")
            start, height = right, height + (right - start) * (linear + square * (right - start))
        return _choice("time", pieces, [repr(corner) for corner in corners])


def _choice(x: str, functions: list[str], transitions: list[str]) -> str:
    """The function before the first transition that x is below. Halving keeps a long list shallow."""
    if not transitions:
        return f"({functions[0]})"
    half = (len(transitions) + 1) // 2
    values = [_expression(text).value for text in transitions[:half]]
    is_rising = all(a is not None and b is not None and a <= b for a, b in pairwise(values))
    limit = transitions[half - 1] if is_rising else f"max({', '.join(transitions[:half])})"
    early = _choice(x, functions[:half], transitions[: half - 1])
    return f"if({x} < {limit}, {early}, {_choice(x, functions[half:], transitions[half:])})"


def _corners(law: Expression) -> list[float] | None:
    """The times between which a law is straight. None if it is not made of straight pieces."""
    corners = set()
    for node in law.nodes():
        if (
            node.operation == "less"
            and node.operands[0] is variable("time")
            and not node.operands[1].variables
        ):
            corners.add(node.operands[1].payload)
        elif node.operands and node.operation not in ("add", "subtract", "multiply", "divide", "select"):
            return None
    return sorted(corners) if law.derivative().derivative().value == 0 else None
