"""Remembering what was worked out from an object's shape, until the shape changes."""

from __future__ import annotations

from collections.abc import Callable
from typing import Generic, TypeVar

from ..session import App, Part
from .brep import local_shape

Found = TypeVar("Found")


class ShapeMemo(Generic[Found]):
    """Calls a function with a feature's shape in its own axes, once for each shape that the feature has."""

    def __init__(self, work: Callable[[Part.Shape], Found]) -> None:
        self._work = work
        self._known: dict[str, dict[str, tuple[Part.Shape, Found]]] = {}  # by document and object

    def __call__(self, obj: App.DocumentObject) -> Found:
        for closed in self._known.keys() - App.listDocuments().keys():
            del self._known[closed]
        known, shape = self._known.setdefault(obj.Document.Name, {}), local_shape(obj)
        if obj.Name not in known or not _is_same(known[obj.Name][0], shape):
            known[obj.Name] = shape, self._work(shape)
        return known[obj.Name][1]


def _is_same(before: Part.Shape, now: Part.Shape) -> bool:
    return bool(before.isPartner(now) and (now.isNull() or before.Orientation == now.Orientation))
