"""The corner or centre of a part at which a point lies, and where that is once the part is rebuilt."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...drawing.description import Frame
from ...drawing.rigid import Array, carry, inverse
from .. import tree
from ..geometry import frame_at, local_shape, shape_errors, shape_geometry
from ..units import point_of

_NEAR, _SAME = 1e-6, 1e-10  # m


@dataclass(frozen=True)
class Anchor:
    """A place on the z axis of one element of a part."""

    piece: int
    element: str  # such as "Edge3"; empty for the centre of the piece's volume
    mapped: str  # FreeCAD's lasting name for the element, where it has one
    counts: tuple[int, ...]  # of the piece's elements
    offset: Array  # from the element's centre, in the part's axes

    def place(self, part: Any) -> Array | None:
        """Where it is now, in the part's own axes; None if its element has gone."""
        pieces = list(_pieces(part))
        if self.piece >= len(pieces):
            return None
        obj, frame = pieces[self.piece]
        shape = local_shape(obj)
        element = obj.Shape.getElementIndexedName(self.mapped) if self.mapped else ""
        if not element and counts_of(shape) != self.counts:
            return None
        with suppress(*shape_errors()):
            return carry(frame, _frame_of(shape, element or self.element)[:3, 3]) + self.offset
        return None


def anchor_at(part: Any, point: Array) -> Anchor | None:
    """What a point, in a part's own axes, lies at.

    That is a corner, the centre of an edge, a face or the solid, or else a place on the axis of a circle.
    """
    found: list[tuple[float, int, str, Array]] = []
    pieces = list(_pieces(part))
    for number, (obj, frame) in enumerate(pieces):
        shape = local_shape(obj)
        counted = zip(("Vertex", "Edge", "Face"), counts_of(shape), strict=True)
        for element in (*(f"{kind}{i + 1}" for kind, count in counted for i in range(count)), ""):
            with suppress(*shape_errors()):
                place = tree.rigid(frame @ _frame_of(shape, element))
                x, y, z = carry(inverse(place), point)
                if np.hypot(x, y) < _NEAR and (abs(z) < _NEAR or _is_circle(shape, element)):
                    found.append((max(abs(z), _NEAR), number, element, point - place[:3, 3]))
    if not found:
        return None
    _, number, element, offset = min(found, key=lambda entry: entry[0])
    shape = pieces[number][0].Shape
    mapped = shape.getElementMappedName(element) if element and shape.ElementMapSize else ""
    return Anchor(number, element, mapped or "", counts_of(shape), offset)


def has_changed(part: Any, before: Array) -> bool:
    """Whether a part has another shape than when its `outline` was taken."""
    after = outline(part)
    return before.shape != after.shape or bool(abs(before - after).max(initial=0) > _SAME)


def outline(part: Any) -> Array:
    """Numbers that differ once a part has another shape."""
    corners = [np.zeros((0, 3))]
    for obj, frame in _pieces(part):
        points = [point_of(vertex.Point) for vertex in local_shape(obj).Vertexes]
        corners.append(carry(frame, np.reshape(points, (-1, 3))))
    return np.concatenate(corners)


def _pieces(part: Any) -> Iterator[tuple[Any, Frame]]:
    """A part's shapes, and the sketches and datum points of its bodies."""
    for obj, frame in tree.pieces(part):
        if tree.is_a(obj, "Part::Feature"):
            yield obj, frame
            for child in tree.own(obj, "Group", ()):
                if tree.is_a(child, "Part::Part2DObject", "PartDesign::Point"):
                    yield child, frame @ tree.placement(child)


def counts_of(shape: Any) -> tuple[int, ...]:
    return tuple(0 if shape.isNull() else shape.countElement(kind) for kind in ("Vertex", "Edge", "Face"))


def _frame_of(shape: Any, element: str) -> Frame:
    if not element:
        return frame_at(point_of(shape.CenterOfGravity))
    return shape_geometry(shape.getElement(element)).frame


def _is_circle(shape: Any, element: str) -> bool:
    return element.startswith("Edge") and shape_geometry(shape.getElement(element)).kind == "circle"
