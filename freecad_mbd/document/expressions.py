"""Properties and cells that do not hold what their expressions give."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from typing import Any

from . import object_tree
from .session import App

_UNTRACKED = re.compile(r"\b(?:href|hiddenref)\(")  # FreeCAD does not promise to keep these current
_SAME, _ZERO = 1e-9, 1e-12  # relative and absolute; well above the round-off of an expression


def differing(obj: App.DocumentObject) -> Iterator[tuple[str, Any, Any]]:
    """The path of each, what it holds, and what its expression gives.

    It need not be out of date: a property may hold what it is given in another form.
    """
    bound = list(obj.ExpressionEngine)
    if object_tree.is_a(obj, object_tree.SHEET):
        cells = ((cell, obj.getContents(cell)) for cell in obj.getNonEmptyCells())
        bound = [(cell, text[1:]) for cell, text in cells if text.startswith("=")]
    for path, text in bound:
        try:
            held, given = evaluated(obj, path), evaluated(obj, text)
        except Exception:  # FreeCAD has many for an expression that fails
            continue
        if not (are_same(held, given) or _UNTRACKED.search(text) or _is_taken_as(obj, path, held, given)):
            yield path, held, given


def evaluated(obj: App.DocumentObject, expression: str) -> Any:
    """A quantity comes as a number in FreeCAD's own units."""
    value = obj.evalExpression(expression)
    return float(value.Value) if hasattr(value, "Value") else value


def are_same(first: Any, second: Any) -> bool:
    """Values of a kind that cannot be compared count as the same."""
    if isinstance(first, int | float) and isinstance(second, int | float):
        return math.isclose(first, second, rel_tol=_SAME, abs_tol=_ZERO) or math.isnan(first + second)
    if type(first) is not type(second):
        return True
    if kind := {"Vector": "isEqual", "Rotation": "isSame", "Placement": "isSame"}.get(type(first).__name__):
        return bool(getattr(first, kind)(second, _SAME))
    return not isinstance(first, str) or first == second


def _is_taken_as(obj: App.DocumentObject, path: str, held: Any, given: Any) -> bool:
    """A count is rounded, and a rotation forgets whole turns."""
    if obj.ExpressionEngine and isinstance(object_tree.own_property(obj, path), int):
        return abs(given - held) <= 0.5
    return path.endswith("Rotation.Angle") and abs((given - held + 180) % 360 - 180) < _SAME
