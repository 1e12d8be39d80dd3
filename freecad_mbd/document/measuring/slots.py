"""Finds the straight slot round a pin, from one of its walls, its ends or its floor."""

from __future__ import annotations

import itertools
from typing import Any

from ...spatial import Vec
from ...spatial.vec3 import cross, dot, minus, plus
from ..geometry.brep import TOUCH, extent_along
from ..geometry.element_geometry import ALIGNED
from ..geometry.shape_recognition import Primitive, primitive_faces
from ..internal_units import MM, point_of, vector_of
from ..session import Part

# Walls that are further apart than this many diameters of the pin are separate planes, not a slot.
_WIDEST = 2.0
# A slot is closed at both ends or at none, so an open end is put this many of its lengths away.
_OPEN_END = 100.0


def slot_round(pin: Primitive, picked: Primitive, solid: Part.Solid) -> dict[str, Any] | None:
    """The geometry of a PinInSlot, if the picked face of `solid` belongs to a slot that holds the pin."""
    walls = [wall for wall in primitive_faces(solid, "plane") if _is_beside(pin, wall)]
    pairs = [
        (first, second)
        for first, second in itertools.combinations(walls, 2)
        if dot(first.axis, second.axis) < ALIGNED**2 - 1
        and first.gap_to(second) <= _WIDEST * 2 * pin.radius
        and _belongs(picked, first, second)
    ]
    if not pairs:
        return None
    # In a closed pocket both pairs of walls may fit, and the nearer ones are its sides.
    first, second = min(pairs, key=lambda pair: pair[0].gap_to(pair[1]))
    width, normal = first.gap_to(second), first.axis
    low, high = _shared_depth(pin, first)
    point = plus(pin.centre, pin.axis, (low + high) / 2)
    middle = plus(point, normal, width / 2 - dot(minus(point, first.centre), normal))
    along = cross(pin.axis, normal)
    back, front = _ends(solid, middle, along)
    if back is None and front is None:
        length = None
    else:
        reach = extent_along(first.face, middle, along)
        far = _OPEN_END * (reach[1] - reach[0])
        back, front = -far if back is None else back, far if front is None else front
        middle, length = plus(middle, along, (back + front) / 2), front - back
    return {
        "point": point,
        "radius": pin.radius,
        "slot_point": middle,
        "slot_direction": along,
        "slot_normal": normal,
        "slot_width": 2 * pin.radius if abs(width - 2 * pin.radius) < TOUCH else width,
        "slot_length": length,
    }


def _shared_depth(pin: Primitive, wall: Primitive) -> tuple[float, float]:
    low, high = extent_along(wall.face, pin.centre, pin.axis)
    return max(low, -pin.length / 2), min(high, pin.length / 2)


def _is_beside(pin: Primitive, wall: Primitive) -> bool:
    if abs(dot(wall.axis, pin.axis)) > ALIGNED or dot(minus(pin.centre, wall.centre), wall.axis) <= 0:
        return False
    low, high = _shared_depth(pin, wall)
    back, front = extent_along(wall.face, pin.centre, cross(pin.axis, wall.axis))
    return low <= high + TOUCH and back - pin.radius <= 0 <= front + pin.radius


def _belongs(picked: Primitive, *walls: Primitive) -> bool:
    """Whether the picked face is one of the walls, or runs from one to the other between them."""
    if any(picked.face.isSame(wall.face) for wall in walls):
        return True
    low, high = extent_along(picked.face, walls[0].centre, walls[0].axis)
    is_between = low > -TOUCH and high < walls[0].gap_to(walls[1]) + TOUCH
    return is_between and any(
        edge.isSame(other) for wall in walls for edge in wall.face.Edges for other in picked.face.Edges
    )


def _ends(solid: Part.Solid, middle: Vec, along: Vec) -> tuple[float | None, float | None]:
    """How far the slot's centre line runs each way until it meets the solid; None where it never does."""
    low, high = extent_along(solid, middle, along)
    line = Part.makeLine(*(vector_of(plus(middle, along, end)) for end in (low - MM, high + MM)))
    hits = [dot(minus(point_of(vertex.Point), middle), along) for vertex in line.common(solid).Vertexes]
    return max((hit for hit in hits if hit < 0), default=None), min((h for h in hits if h > 0), default=None)
