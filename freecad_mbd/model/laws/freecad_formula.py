"""Translates the formulas of FreeCAD's built-in simulation."""

from __future__ import annotations

import re

from .formula import formula_expression
from .tokens import Tokens


def from_freecad_formula(text: str, unit: str, initial: float = 0.0) -> str:
    """Our formula for a motion of a coordinate in `unit` ("rad" or "m"), for a drive that is absolute.

    FreeCAD's numbers are radians or millimetres. `initial` is the coordinate as drawn, in SI.
    """
    tokens = Tokens(text)
    for index, token in enumerate(tokens.items):
        if token.kind == "name" and tokens.at_unit(index):
            raise tokens.error(
                "FreeCAD's simulation reads no units, and drops all that follows one. "
                "Write plain radians or millimetres.",
                token,
            )
    formula_expression(text, None, {"initialValue": None})
    is_length = unit == "m"
    start = float(initial) * (1000 if is_length else 1)
    formula = re.sub(r"\binitialValue\b", f"({start!r})", text.strip())
    return f"({formula}) mm" if is_length else formula
