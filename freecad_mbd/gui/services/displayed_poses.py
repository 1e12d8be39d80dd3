"""Showing parts in other poses. Only the display changes, and the document stays as it is."""

from __future__ import annotations

from collections.abc import Iterable

import FreeCAD
import numpy as np

from ...document.internal_units import vector_of
from ...document.parts import Member
from ...spatial import Vec

_SHRUNK = 1e-6  # the scale at which a part cannot be seen


class DisplayedPoses:
    """Moves the parts that were added, for as long as they exist, and puts them back."""

    def __init__(self) -> None:
        self._parts: set[FreeCAD.DocumentObject] = set()
        self._moved: set[FreeCAD.DocumentObject] = set()

    def __contains__(self, obj: FreeCAD.DocumentObject) -> bool:
        return obj in self._parts

    def add(self, parts: Iterable[Member]) -> None:
        self._parts.update(part.obj for part in parts)

    def show(self, obj: FreeCAD.DocumentObject, placement: FreeCAD.Placement | FreeCAD.Matrix) -> None:
        """Show an object as if it had that Placement."""
        if obj in self._parts:
            obj.ViewObject.setTransformation(placement)
            self._moved.add(obj)

    def hide(self, part: Member, point: Vec) -> None:
        """Shrink a part to a point of the world, in m. Its Visibility would modify the document."""
        shrunk = FreeCAD.Matrix()
        shrunk.scale(_SHRUNK, _SHRUNK, _SHRUNK)
        shrunk.move(vector_of(np.linalg.solve(part.parent, (*point, 1.0))[:3]))
        self.show(part.obj, shrunk)

    def restore(self) -> None:
        while self._moved:
            _restore(self._moved.pop())

    def release(self, obj: FreeCAD.DocumentObject) -> None:
        """Stop moving an object that is being deleted. Undo can bring it back, so it is put back first."""
        if obj in self._moved:
            _restore(obj)
        self._parts.discard(obj)
        self._moved.discard(obj)

    def release_document(self, document: FreeCAD.Document) -> None:
        """Stop moving the objects of a document that is being closed, which have no view any more."""
        self._parts = {obj for obj in self._parts if obj.Document != document}
        self._moved &= self._parts


def _restore(obj: FreeCAD.DocumentObject) -> None:
    if obj.ViewObject is not None:
        obj.ViewObject.setTransformation(obj.Placement)
