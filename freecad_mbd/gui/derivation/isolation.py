"""Taking parts out of sight without changing the document, as their Visibility would."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING, Any

import FreeCAD
import numpy as np

from ...document.internal_units import vector_of

if TYPE_CHECKING:
    from ...document.parts import Member

_SHRUNK = 1e-6


class Isolation:
    """Shows only some of a design's parts, by shrinking the others to a point."""

    def __init__(self, parts: Iterable[Member]) -> None:
        self._from_world = {part.obj: np.linalg.inv(part.parent) for part in parts}
        self._hidden: set[Any] = set()

    def show_only(self, kept: Collection[Any], point: Any) -> None:
        """Call it after each frame of a playback. The point, in m, should lie among the kept parts."""
        for obj in self._from_world.keys() - kept:
            shrunk = FreeCAD.Matrix()
            shrunk.scale(_SHRUNK, _SHRUNK, _SHRUNK)
            shrunk.move(vector_of(self._from_world[obj][:3] @ (*point, 1.0)))
            obj.ViewObject.setTransformation(shrunk)
            self._hidden.add(obj)

    def restore(self) -> None:
        for obj in self._hidden:
            obj.ViewObject.setTransformation(obj.Placement)
        self._hidden.clear()

    def release(self, obj: Any) -> None:
        """An object is being deleted. Undo can bring it back, so it is put back first."""
        if obj in self._hidden and obj.ViewObject is not None:
            obj.ViewObject.setTransformation(obj.Placement)
        self._from_world.pop(obj, None)
        self._hidden.discard(obj)

    def release_document(self, document: Any) -> None:
        self._from_world = {obj: frame for obj, frame in self._from_world.items() if obj.Document != document}
        self._hidden &= self._from_world.keys()
