"""Checks that FreeCAD has carried a change of dimensions through a design, and has taken it back."""

from __future__ import annotations

from collections.abc import Collection, Mapping

from ...errors import InputError
from .. import object_tree
from ..expressions import are_same, differing, evaluated
from ..object_tree import SHEET
from ..session import App
from .dimensions import Dimension


def check_followed(
    document: App.Document, varied: Collection[Dimension], users: Collection[App.DocumentObject]
) -> None:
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
        if not are_same(dimension.value, value):
            raise InputError(
                f"FreeCAD did not put '{dimension}' back after a trial. Undo the change, or close "
                f"'{dimension.obj.Document.Label}' without saving it."
            )


def _is_due(obj: App.DocumentObject, document: App.Document) -> bool:
    """Whether a recompute of the document takes an object in, and no failure holds it back."""
    is_used = any(user.Document == document for user in (obj, *obj.InListRecursive))
    return is_used and not any("Invalid" in source.State for source in (obj, *obj.OutListRecursive))


def _lags(obj: App.DocumentObject) -> bool:
    """Whether it holds a value from before the change."""
    before = {path: held for path, held, _ in differing(obj)}
    if not before or object_tree.is_a(obj, SHEET):
        return bool(before)
    obj.recompute()  # a property may hold what it is given in another form, and then stays as it is
    return not all(are_same(evaluated(obj, path), held) for path, held in before.items())
