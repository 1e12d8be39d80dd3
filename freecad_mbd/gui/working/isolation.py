"""Taking parts out of sight without changing the document, as their Visibility would."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

import FreeCAD

_SHRUNK = 1e-6


class Isolation:
    """Shows only some of a design's parts, by shrinking the others to a point."""

    def __init__(self, parts: Collection[Any]) -> None:
        self.parts = set(parts)
        self._hidden: set[Any] = set()

    def show_only(self, kept: Collection[Any]) -> None:
        """Call it after each frame of a playback, which brings the moving parts back."""
        hidden = self.parts.difference(kept)
        for obj in self._hidden - hidden:
            obj.ViewObject.setTransformation(obj.Placement)
        for obj in hidden:
            shrunk = obj.Placement.toMatrix() * FreeCAD.Matrix(
                _SHRUNK, 0, 0, 0, 0, _SHRUNK, 0, 0, 0, 0, _SHRUNK
            )
            obj.ViewObject.setTransformation(shrunk)
        self._hidden = hidden

    def restore(self) -> None:
        self.show_only(self.parts)

    def release(self, obj: Any) -> None:
        """An object is being deleted. Undo can bring it back, so it is put back first."""
        if obj in self._hidden and obj.ViewObject is not None:
            obj.ViewObject.setTransformation(obj.Placement)
        self.parts.discard(obj)
        self._hidden.discard(obj)

    def release_document(self, document: Any) -> None:
        self.parts = {obj for obj in self.parts if obj.Document != document}
        self._hidden &= self.parts
