"""Checks that FreeCAD has carried a change of dimensions through a design, and has taken it back."""

from __future__ import annotations

import math
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from typing import Any

from ...errors import InputError
from .. import object_tree
from .dimensions import SHEET, Dimension

_UNTRACKED = re.compile(r"\b(?:href|hiddenref)\(")  # FreeCAD does not promise to keep these current


def check_followed(document: Any, varied: Collection[Dimension], users: Collection[Any]) -> None:
    """Call this after the recompute. `users` are all the objects that depend on the dimensions."""
    owners = {dimension.obj for dimension in varied}
    for obj in sorted(users, key=lambda obj: obj.FullName):
        is_left = (obj in owners and "Touched" in obj.State) or _lags(obj)
        if is_left and _is_due(obj, document):
            raise InputError(
                f"FreeCAD did not rebuild '{obj.Label}' after '{next(iter(varied))}' changed. Turn off "
                f"'Skip recomputes' for '{document.Label}'. If it is off, use another version of FreeCAD."
            )


def check_restored(drawn: Mapping[Dimension, float]) -> None:
    for dimension, value in drawn.items():
        if not _are_close(dimension.value, value):
            raise InputError(
                f"FreeCAD did not put '{dimension}' back after a trial. Undo the change, or close "
                f"'{dimension.obj.Document.Label}' without saving it."
            )


def _is_due(obj: Any, document: Any) -> bool:
    """Whether a recompute of the document takes an object in, and no failure holds it back."""
    is_used = any(user.Document == document for user in (obj, *obj.InListRecursive))
    return is_used and not any("Invalid" in source.State for source in (obj, *obj.OutListRecursive))


def _lags(obj: Any) -> bool:
    """Whether it holds a number from before the change."""
    differing = dict(_differing(obj))
    if not differing or object_tree.is_a(obj, SHEET):
        return bool(differing)
    obj.recompute()  # a property may round or limit what it is given, and then stays as it is
    return not all(_are_close(_number(obj, path), held) for path, held in differing.items())


def _differing(obj: Any) -> Iterator[tuple[str, float]]:
    """The numbers that are not what their expressions give, by path."""
    bound = list(obj.ExpressionEngine)
    if object_tree.is_a(obj, SHEET):
        cells = ((cell, obj.getContents(cell)) for cell in obj.getNonEmptyCells())
        bound = [(cell, text[1:]) for cell, text in cells if text.startswith("=")]
    for path, text in bound:
        with suppress(Exception):  # FreeCAD has many for an expression that fails, and not all give numbers
            held = _number(obj, path)
            if not (_UNTRACKED.search(text) or _are_close(held, _number(obj, text))):
                yield path, held


def _number(obj: Any, expression: str) -> float:
    value = obj.evalExpression(expression)
    return float(getattr(value, "Value", value))


def _are_close(first: float, second: float) -> bool:
    return math.isclose(first, second, rel_tol=1e-9, abs_tol=1e-12) or math.isnan(first + second)
