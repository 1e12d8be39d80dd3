"""Showing parts in other poses. Only the display changes, and the document stays as it is."""

from __future__ import annotations

from collections.abc import Iterable

import FreeCAD

from ...document.parts import Member

_NO_MODE = -1  # of display


class DisplayedPoses:
    """Moves the parts that were added, for as long as they exist, and puts them back."""

    def __init__(self) -> None:
        self._parts: set[FreeCAD.DocumentObject] = set()
        self._moved: set[FreeCAD.DocumentObject] = set()
        self._hidden: set[FreeCAD.DocumentObject] = set()

    def __contains__(self, obj: FreeCAD.DocumentObject) -> bool:
        return obj in self._parts

    def add(self, parts: Iterable[Member]) -> None:
        self._parts.update(part.obj for part in parts)

    def show(self, obj: FreeCAD.DocumentObject, placement: FreeCAD.Placement) -> None:
        """Show an object as if it had that Placement."""
        if obj in self._parts:
            obj.ViewObject.setTransformation(placement)
            self._moved.add(obj)

    def hide(self, obj: FreeCAD.DocumentObject) -> None:
        """Hide any object, but not the links to it. Its Visibility stays, since that would be saved."""
        if obj not in self._hidden:
            self._parts.add(obj)
            self._hidden.add(obj)
            _switch(obj, False)

    def restore(self) -> None:
        while self._hidden:
            _switch(self._hidden.pop(), True)
        while self._moved:
            _restore(self._moved.pop())

    def release(self, obj: FreeCAD.DocumentObject) -> None:
        """Stop moving an object that is being deleted. Undo can bring it back, so it is put back first."""
        if obj in self._hidden:
            _switch(obj, True)
        if obj in self._moved:
            _restore(obj)
        self._parts.discard(obj)
        self._moved.discard(obj)
        self._hidden.discard(obj)

    def release_document(self, document: FreeCAD.Document) -> None:
        """Stop moving the objects of a document that is being closed, which have no view any more."""
        self._parts = {obj for obj in self._parts if obj.Document != document}
        self._moved &= self._parts
        self._hidden &= self._parts


def _switch(obj: FreeCAD.DocumentObject, is_on: bool) -> None:
    view = obj.ViewObject
    if view is not None and view.Visibility:
        mode, was_modified = view.DefaultMode, view.Document.Modified
        view.DefaultMode = mode if is_on else _NO_MODE
        view.show()  # which switches to that mode, and changes no property
        view.DefaultMode, view.Document.Modified = mode, was_modified


def _restore(obj: FreeCAD.DocumentObject) -> None:
    if obj.ViewObject is not None:
        obj.ViewObject.setTransformation(obj.Placement)
