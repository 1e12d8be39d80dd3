"""Telling whether a part has changed its shape."""

from __future__ import annotations

from typing import Any

import numpy as np

from ...drawing.rigid import Array, carry
from .. import tree
from ..geometry import local_shape
from ..units import point_of

_SAME = 1e-10  # m
_CONSTRUCTION = ("Part::Part2DObject", "PartDesign::Point")


def corners(part: Any) -> Array:
    """In its own axes, with those of its bodies' sketches and datum points."""
    found = [np.zeros((0, 3))]
    for piece, frame in tree.pieces(part):
        inside = tree.own(piece, "Group", ())
        drawn = [(o, frame @ tree.placement(o)) for o in inside if tree.is_a(o, *_CONSTRUCTION)]
        for obj, place in [(piece, frame), *drawn] if tree.is_a(piece, "Part::Feature") else ():
            points = [point_of(vertex.Point) for vertex in local_shape(obj).Vertexes]
            found.append(carry(place, np.reshape(points, (-1, 3))))
    return np.concatenate(found)


def has_changed(part: Any, before: Array) -> bool:
    """Whether a part has another shape than when its `corners` were taken."""
    after = corners(part)
    return before.shape != after.shape or bool(abs(before - after).max(initial=0) > _SAME)
