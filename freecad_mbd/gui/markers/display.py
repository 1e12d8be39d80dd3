"""Keeps the markers in step with the documents and the selection, while the workbench is active."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

import FreeCAD
import FreeCADGui

from ...document.objects.catalogue import COLLISION, SOLID_CONTACT, children, marker_of
from ...document.staleness import no_recompute
from ...errors import InputError
from ...spatial import Array
from ..services import active_study
from ..services.design_context import DesignContext, is_stand_in
from ..services.document_access import views_of
from ..widgets.controls import timer
from . import inventor
from .glyph_nodes import glyph_nodes
from .glyphs import PURPLE, YELLOW, Glyph, glyphs_of, solid_parts, study_glyphs
from .highlights import Highlights

_ANNOTATION = "MultibodyMarkers"
_DELAY = 20  # ms; a recompute or a drag sends many changes at once


# What is on screen: the document's name, its number of views, and the identities of the glyphs.
_NOTHING: tuple[str, int, list[int]] = "", 0, []


class _Display:
    def __init__(self) -> None:
        self.is_active = False
        self.hidden_by: dict[object, FreeCAD.Document] = {}
        self.previewed_in: FreeCAD.Document | None = None
        self.edited: FreeCAD.DocumentObject | None = None  # the object whose glyphs the open panel gives
        self.previewed: list[Glyph] = []
        self.highlighted: list[Glyph] = []
        self.shown: list[Glyph] = []
        self._drawn = _NOTHING
        self._design: DesignContext | None = None
        self._glyphs: dict[tuple[str, bool], list[Glyph]] = {}  # by object, and whether it is selected
        self._timer = timer(_DELAY, self.redraw)

    def schedule(self, *_: object) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def invalidate(self, changed: object = None, *_: object) -> None:
        if not is_stand_in(changed):
            self._design, self._glyphs = None, {}
            self.schedule()

    def redraw(self) -> None:
        self._timer.stop()
        document, glyphs = FreeCAD.ActiveDocument, []
        if document is not None and not document.Restoring and document not in self.hidden_by.values():
            glyphs += self._saved() if self.is_active else []
            glyphs += self.previewed + self.highlighted if document == self.previewed_in else []
        name = document.Name if glyphs else ""
        state = name, len(views_of(name)), list(map(id, glyphs))
        if state == self._drawn:  # as after most clicks
            return
        inventor.annotate(self._drawn[0], _ANNOTATION, "")
        self._drawn, self.shown = state, glyphs
        inventor.annotate(name, _ANNOTATION, glyph_nodes(glyphs))

    def _saved(self) -> list[Glyph]:
        study = active_study.current_study()
        if study is None:
            return []
        if self._design is None or self._design.study != study:
            try:
                self._design, self._glyphs = DesignContext(study), {}
            except InputError:
                return []
        selected, glyphs = FreeCADGui.Selection.getSelection(), []
        if study.Visibility and (study.Name, False) not in self._glyphs:
            with no_recompute():
                self._glyphs[study.Name, False] = []
                with suppress(InputError):
                    self._glyphs[study.Name, False] = study_glyphs(self._design)
        glyphs += self._glyphs.get((study.Name, False), [])
        for obj in children(study):
            if obj != self.edited and obj.Visibility and not getattr(obj, "Suppressed", False):
                key = obj.Name, obj in selected
                if key not in self._glyphs:
                    with no_recompute():  # they are drawn in the middle of edits
                        self._glyphs[key] = glyphs_of(self._design, obj, is_named=obj in selected)
                        if obj in selected and marker_of(obj) in (COLLISION, SOLID_CONTACT):
                            parts = [(part, "") for part in solid_parts(self._design, obj)]
                            self._glyphs[key] += _outlined(Highlights(self._design).of(parts), PURPLE)
                glyphs += self._glyphs[key]
        return glyphs

    # FreeCAD calls these.

    slotChangedObject = slotDeletedObject = slotActivateDocument = slotUndoDocument = slotRedoDocument = (
        invalidate
    )
    addSelection = removeSelection = setSelection = clearSelection = schedule

    def slotDeletedDocument(self, document: FreeCAD.Document) -> None:
        active_study.forget_document(document)
        if document.Name == self._drawn[0]:
            self._drawn, self.shown = _NOTHING, []
        self.invalidate()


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
    _display.invalidate()


def refresh() -> None:
    _display.schedule()


def _outlined(lines: Sequence[Array], colour: str) -> list[Glyph]:
    return [Glyph("", lines[0][0], colour, list(lines))] if lines else []


def preview(
    document: FreeCAD.Document,
    edited: FreeCAD.DocumentObject | None,
    glyphs: list[Glyph],
    highlighted: Sequence[Array] = (),
) -> None:
    """Show glyphs in place of those of the object that is being edited, which is None if it is new."""
    _display.previewed_in, _display.edited, _display.previewed = document, edited, glyphs
    _display.highlighted = _outlined(highlighted, YELLOW)
    refresh()


def hide_for(owner: object, document: FreeCAD.Document) -> None:
    """Hide a document's markers while something shows its parts in another pose."""
    _display.hidden_by[owner] = document
    _display.redraw()


def show_again(owner: object) -> None:
    _display.hidden_by.pop(owner, None)
    refresh()


def shown() -> list[Glyph]:
    return _display.shown
