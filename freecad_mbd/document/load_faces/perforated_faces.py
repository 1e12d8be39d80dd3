"""A face with many holes, less those that are far from where a boolean works on it."""

from __future__ import annotations

from functools import cached_property, reduce

import numpy as np

from ...spatial import Array
from ..geometry.brep import boxes_meet, boxes_of
from ..session import Part

_FEW_HOLES = 8


class PerforatedFace:
    """FreeCAD's booleans take time for every hole of a face, wherever they cut it."""

    def __init__(self, face: Part.Face) -> None:
        self._face = face

    @cached_property
    def _holes(self) -> tuple[list[Part.Wire], Array]:
        face, holes = self._face, []
        if face.countElement("Wire") > _FEW_HOLES and face.Surface.TypeId == "Part::GeomPlane":
            outline = face.OuterWire
            holes = [wire for wire in face.Wires if not wire.isSame(outline)]
        return holes, boxes_of(holes)

    @cached_property
    def _filled(self) -> Part.Face:
        return self._face.removeShape(self._holes[0]).Faces[0]

    def within(self, box: Array) -> Part.Face:
        """A face that is the same as this one in a box, m."""
        holes, boxes = self._holes
        near = np.flatnonzero(boxes_meet(boxes, box))
        if not holes or len(near) > _FEW_HOLES:
            return self._face
        return reduce(Part.Face, (holes[index] for index in near), self._filled)
