"""Keeps the markers in step with the documents and the selection, while the workbench is active."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

import FreeCAD
import FreeCADGui
from PySide import QtCore

from ...document.objects.catalogue import children
from ...document.staleness import no_recompute
from ...errors import InputError
from ..editing.bindings import STAND_IN
from ..services import active_study
from ..services.design_context import Design
from .glyph_nodes import scene_text
from .glyphs import Figure, figures_of

_ANNOTATION = "MultibodyMarkers"
_DELAY = 20  # ms; a recompute or a drag sends many changes at once


class _Display:
    def __init__(self) -> None:
        self.is_active = False
        self.hidden_by: set[Any] = set()
        self.edited: Any = None  # the object whose figures the open panel gives
        self.previewed: list[Figure] = []
        self.shown: list[Figure] = []
        self._drawn: tuple[str, int, list[int]] = (
            "",
            0,
            [],
        )  # the document, its count of views, and the figures
        self._design: Design | None = None
        self._figures: dict[tuple[str, bool], list[Figure]] = {}  # by object, and whether it is selected
        self._timer = QtCore.QTimer(singleShot=True, interval=_DELAY)
        self._timer.timeout.connect(self.redraw)

    def schedule(self, *_: Any) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def outdate(self, changed: Any = None, *_: Any) -> None:
        if not str(getattr(changed, "Name", "")).startswith(STAND_IN):
            self._design, self._figures = None, {}
            self.schedule()

    def redraw(self) -> None:
        self._timer.stop()
        document, figures = FreeCAD.ActiveDocument, []
        if document is not None and not document.Restoring and not self.hidden_by:
            figures = [*(self._saved() if self.is_active else []), *self.previewed]
        name = document.Name if figures else ""
        state = name, len(_views(name)), list(map(id, figures))
        if state == self._drawn:  # as after most clicks
            return
        for view in _views(self._drawn[0]):
            with suppress(KeyError):
                view.removeAnnotation(_ANNOTATION)
        self._drawn, self.shown = state, figures
        text = scene_text(figures)
        for view in _views(name):
            view.setAnnotation(_ANNOTATION, text)

    def _saved(self) -> list[Figure]:
        study = active_study.current_study()
        if study is None:
            return []
        if self._design is None or self._design.study != study:
            try:
                self._design, self._figures = Design(study), {}
            except InputError:
                return []
        selected, figures = FreeCADGui.Selection.getSelection(), []
        for obj in children(study):
            if obj != self.edited and obj.Visibility and not getattr(obj, "Suppressed", False):
                key = obj.Name, obj in selected
                if key not in self._figures:
                    with no_recompute():  # they are drawn in the middle of edits
                        self._figures[key] = figures_of(self._design, obj, is_named=obj in selected)
                figures += self._figures[key]
        return figures

    # FreeCAD calls these.

    slotChangedObject = slotDeletedObject = slotActivateDocument = slotUndoDocument = slotRedoDocument = (
        outdate
    )
    addSelection = removeSelection = setSelection = clearSelection = schedule

    def slotDeletedDocument(self, document: Any) -> None:
        active_study.forget_document(document)
        if document.Name == self._drawn[0]:
            self._drawn, self.shown = ("", 0, []), []
        self.outdate()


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
    _display.outdate()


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
