"""Undo steps, observers, views and the selection of FreeCAD's documents."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import zip_longest
from types import ModuleType

import FreeCAD
import FreeCADGui

from ...document.picks.selection import Selected
from .clicks import as_meant


@contextmanager
def undo_step(document: FreeCAD.Document, name: str) -> Iterator[None]:
    """Make what is done inside one named step, or nothing at all if it raises."""
    document.openTransaction(name)
    try:
        yield
    except BaseException:
        document.abortTransaction()
        raise
    document.commitTransaction()


class DocumentObserver:
    """Hands FreeCAD's notifications to functions, given by FreeCAD's names such as `slotDeletedObject`."""

    def __init__(self, source: ModuleType = FreeCAD, **slots: Callable[..., object]) -> None:
        """`source` is FreeCAD for documents and objects, FreeCADGui for their views, or its Selection."""
        vars(self).update(slots)
        self._source, self._is_started = source, False
        self._noun = "DocumentObserver" if hasattr(source, "addDocumentObserver") else "Observer"

    def start(self) -> None:
        if not self._is_started:
            getattr(self._source, f"add{self._noun}")(self)
        self._is_started = True

    def stop(self) -> None:
        if self._is_started:
            getattr(self._source, f"remove{self._noun}")(self)
        self._is_started = False


def views_of(document_name: str) -> list[FreeCADGui.View3DInventor]:
    """A document's 3D views; none once it has been closed."""
    try:
        return FreeCADGui.getDocument(document_name).mdiViewsOfType("Gui::View3DInventor")
    except NameError:
        return []


def bring_view_forward(document: FreeCAD.Document) -> FreeCADGui.View3DInventor:
    """Put a 3D view of a document in front of the Start page, sheets and other documents."""
    window = FreeCADGui.getMainWindow()
    if not views_of(document.Name):
        FreeCADGui.setActiveDocument(document.Name)
        FreeCADGui.runCommand("Std_ViewCreate")
    views = views_of(document.Name)
    if window.getActiveWindow() in views:
        return window.getActiveWindow()
    window.setActiveWindow(views[0])
    return views[0]


def fit_view(view: FreeCADGui.View3DInventor, *margin: float) -> None:
    """Fit All, without the animation: that runs the event loop, in which FreeCAD can crash while opening."""
    was_animated = view.isAnimationEnabled()
    view.setAnimationEnabled(False)
    view.fitAll(*margin)
    view.setAnimationEnabled(was_animated)


def selection(document: FreeCAD.Document) -> list[Selected]:
    """What is selected, each as its top-level object and the path from there."""
    return [
        as_meant(entry.Object, name, point)
        for entry in FreeCADGui.Selection.getSelectionEx(document.Name, 0)
        for name, point in zip_longest(entry.SubElementNames or ("",), entry.PickedPoints)
        if name is not None
    ]


def select_only(objects: Iterable[FreeCAD.DocumentObject]) -> None:
    FreeCADGui.Selection.clearSelection()
    for obj in objects:
        FreeCADGui.Selection.addSelection(obj)
