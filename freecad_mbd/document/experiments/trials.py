"""Changing a design for a trial that leaves no trace, or as one undo step."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import product
from typing import Any

from .. import object_tree
from ..object_tree import SHEET, documents_of
from ..session import App, quiet
from ..staleness import no_recompute, solver_off, whole_recomputes
from ..study.scene import is_drawn_joint

_SHAPE_CACHE = "_Part_ShapeCache"


@contextmanager
def _unreported() -> Iterator[None]:
    """Keep a size that fails out of the Report view. Its reason is raised instead."""
    with ExitStack() as stack:
        for observer, level in product(App.Console.GetObservers(), ("Wrn", "Err")):
            stack.callback(
                App.Console.SetStatus, observer, level, bool(App.Console.GetStatus(observer, level))
            )
            App.Console.SetStatus(observer, level, False)
        yield


@contextmanager
def design_transaction(document: App.Document, name: str = "", keep: bool = False) -> Iterator[None]:
    """Rolls back the changes made within. With `keep` they are one undo step, unless an error is raised."""
    documents = documents_of(document)
    before = _UntransactedState(documents)
    without_undo = [home for home in documents if not home.UndoMode]
    with solver_off(), whole_recomputes(), no_recompute(), quiet(), _unreported():
        for home in without_undo:
            home.UndoMode = 1
        _open(documents, name or "Trial")
        is_kept = False
        try:
            yield
            is_kept = keep
        finally:
            _close(documents, is_kept)
            if not is_kept:
                before.restore()
            for home in without_undo:
                home.UndoMode = 0


def _open(documents: list[App.Document], name: str) -> None:
    """Up to FreeCAD 1.1 the last of these transactions spans all documents. After it, each has its own."""
    for home in reversed(documents):
        home.openTransaction(name)


def _close(documents: list[App.Document], keep: bool) -> None:
    App.closeActiveTransaction(not keep)
    for home in documents:
        if keep:
            home.commitTransaction()
        else:
            home.abortTransaction()


class _UntransactedState:
    """The state that aborting a transaction does not restore."""

    def __init__(self, documents: list[App.Document]) -> None:
        self._documents = documents
        objects = [obj for home in documents for obj in home.Objects]
        self._states = {obj: obj.State for obj in objects}
        self._views = [view for view in map(_view_of, documents) if view and not view.Modified]
        joints = [obj for obj in objects if hasattr(obj, "Reference1") and is_drawn_joint(obj)]
        self._names = {joint: _element_names(joint) for joint in joints}
        # A joint works out its frames, and moves parts, while its other properties are being restored.
        placed = [(joint, key) for joint in joints for key in ("Placement1", "Placement2")]
        placed += [
            (obj, "Placement") for obj in objects if object_tree.own_property(obj, "Placement") is not None
        ]
        self._placements = [(obj, key, getattr(obj, key)) for obj, key in placed]
        self._uncoloured = [
            found for obj in objects if object_tree.is_a(obj, SHEET) for found in _uncoloured(obj)
        ]

    def restore(self) -> None:
        self._clear_failures()
        for sheet, cell, layer in self._uncoloured:  # FreeCAD 26.3 paints them black on white
            if getattr(sheet, f"get{layer}")(cell) is not None:
                getattr(sheet, f"clear{layer}")(cell)
        for obj in self._states:  # a link would go on showing the other size
            if _SHAPE_CACHE in obj.PropertiesList:
                setattr(obj, _SHAPE_CACHE, None)
        for joint, names in self._names.items():
            if _element_names(joint) != names:
                _pick_again(joint)
        for obj, key, placement in self._placements:
            if getattr(obj, key) != placement:
                setattr(obj, key, placement)
        for obj, state in self._states.items():
            if "Touched" in state:
                obj.touch()
            else:
                obj.purgeTouched()
        for view in self._views:
            view.Modified = False

    def _clear_failures(self) -> None:
        """Only a recompute takes the mark of a failure off an object. What else it changes is taken back."""
        failed = [obj for obj, state in self._states.items() if "Invalid" in set(obj.State) - set(state)]
        if failed:
            _open(self._documents, "Trial")
            for obj in failed:
                obj.recompute()
            _close(self._documents, keep=False)


def _uncoloured(sheet: App.DocumentObject) -> Iterator[tuple[App.DocumentObject, str, str]]:
    for layer in ("Foreground", "Background"):
        if hasattr(sheet, f"clear{layer}"):
            colour = getattr(sheet, f"get{layer}")
            yield from ((sheet, cell, layer) for cell in sheet.getUsedCells() if colour(cell) is None)


def _element_names(joint: App.DocumentObject) -> list[str]:
    """FreeCAD's topological names of the picked elements."""
    return re.findall(r'shadow="([^"]*)"', joint.Content)


def _pick_again(joint: App.DocumentObject) -> None:
    for key in ("Reference1", "Reference2"):
        if reference := getattr(joint, key):  # by way of the whole part, since the same value is ignored
            root, names = reference
            setattr(joint, key, (root, [name[: name.rfind(".") + 1] for name in names]))
            setattr(joint, key, reference)


def _view_of(document: App.Document) -> Any:
    if not App.GuiUp:
        return None
    import FreeCADGui

    return FreeCADGui.getDocument(document.Name)
