"""Keeps the markers in step with the documents and the selection, while the workbench is active."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

import FreeCAD
import FreeCADGui
from PySide import QtCore

from ...document.objects.catalogue import children
from ...errors import InputError
from .. import studies
from ..editing.design import Design
from .figures import Figure, figures_of
from .inventor import scene_text

_ANNOTATION = "MultibodyMarkers"
_DELAY = 20  # ms; a recompute or a drag sends many changes at once


class _Display:
    def __init__(self) -> None:
        self.is_active = False
        self.hidden_by: set[Any] = set()
        self.edited: Any = None  # the object whose figures the open panel gives
        self.previewed: list[Figure] = []
        self.shown: list[Figure] = []
        self._drawn_in = ""  # the name of a document
        self._timer = QtCore.QTimer(singleShot=True, interval=_DELAY)
        self._timer.timeout.connect(self.redraw)

    def schedule(self, *_: Any) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def redraw(self) -> None:
        self._timer.stop()
        for view in _views(self._drawn_in):
            with suppress(KeyError):
                view.removeAnnotation(_ANNOTATION)
        self._drawn_in, self.shown = "", []
        document = FreeCAD.ActiveDocument
        if document is None or document.Restoring or self.hidden_by:
            return
        self.shown = [*(self._saved() if self.is_active else []), *self.previewed]
        if self.shown:
            self._drawn_in, text = document.Name, scene_text(self.shown)
            for view in _views(document.Name):
                view.setAnnotation(_ANNOTATION, text)

    def _saved(self) -> list[Figure]:
        study = studies.current_study()
        if study is None:
            return []
        try:
            design = Design(study)
        except InputError:
            return []
        selected = FreeCADGui.Selection.getSelection()
        return [
            figure
            for obj in children(study)
            if obj != self.edited and obj.Visibility and not getattr(obj, "Suppressed", False)
            for figure in figures_of(design, obj, is_named=obj in selected)
        ]

    # FreeCAD calls these.

    slotChangedObject = slotDeletedObject = slotActivateDocument = slotUndoDocument = slotRedoDocument = (
        schedule
    )
    addSelection = removeSelection = setSelection = clearSelection = schedule

    def slotDeletedDocument(self, document: Any) -> None:
        studies.forget_document(document)
        if document.Name == self._drawn_in:
            self._drawn_in = ""
        self.schedule()


def _views(name: str) -> list[Any]:
    if name not in FreeCAD.listDocuments():
        return []
    return FreeCADGui.getDocument(name).mdiViewsOfType("Gui::View3DInventor")


_display = _Display()


def set_active(is_active: bool) -> None:
    """Outside the workbench the markers are neither shown nor kept up."""
    if is_active and not _display.is_active:
        FreeCAD.addDocumentObserver(_display)
        FreeCADGui.Selection.addObserver(_display)
    elif _display.is_active and not is_active:
        FreeCAD.removeDocumentObserver(_display)
        FreeCADGui.Selection.removeObserver(_display)
    _display.is_active = is_active
    refresh()


def refresh() -> None:
    _display.schedule()


def preview(edited: Any, figures: list[Figure]) -> None:
    """Show figures in place of those of the object that is being edited, which is None if it is new."""
    _display.edited, _display.previewed = edited, figures
    refresh()


def hide_for(owner: Any) -> None:
    """Hide the markers while something shows the parts in another pose."""
    _display.hidden_by.add(owner)
    _display.redraw()


def show_again(owner: Any) -> None:
    _display.hidden_by.discard(owner)
    refresh()


def shown() -> list[Figure]:
    return _display.shown
