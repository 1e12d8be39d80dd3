"""From picked faces, edges and vertices to the points and directions of a joint, force or probe."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from ...document.objects.composites import RecordField, TupleField
from ...document.objects.fields import PlaceField, VectorField
from ...document.structure import Pick
from ...model.parameters import BodyName, Point
from .design import Design
from .values import Unset

_HAVE_A_CENTRE = ("point", "circle", "sphere", "cylinder", "torus", "cone")
_HAVE_NO_DIRECTION = ("object", "point", "sphere")


def point_of(pick: Pick, design: Design) -> list[float]:
    """The centre of what was picked."""
    if pick.geometry.kind == "object" and pick.member and pick.obj == pick.member.obj:
        return _tidy(design.box(pick.member)[0])
    return _tidy(pick.geometry.frame[:3, 3])


def direction_of(pick: Pick) -> list[float] | None:
    """An axis, the way of an edge, or the outward normal of a face."""
    return None if pick.geometry.kind in _HAVE_NO_DIRECTION else _tidy(pick.geometry.frame[:3, 2])


def _tidy(vector: Any) -> list[float]:
    return (np.round(vector, 14) + 0.0).tolist()


def cells(fields: RecordField, values: dict[str, Any]) -> Iterator[tuple[Any, Any, Any]]:
    """Each single field, with the dictionary or list that holds its value and its index there."""
    for key, field in fields.fields.items():
        if key not in values:
            continue
        if isinstance(field, TupleField):
            yield from ((item, values[key], index) for index, item in enumerate(field.items))
        else:
            yield getattr(field, "inner", field), values, key


def apply_picks(
    fields: RecordField, values: dict[str, Any], picks: dict[int, Pick], design: Design, is_new: bool
) -> None:
    """Set the bodies that have a pick, by their number, and what each of them carries.

    In a new object, one pick also serves for what the other cannot give.
    """
    found = list(cells(fields, values))
    bodies = [cell for cell in found if isinstance(cell[0].kind, BodyName)]
    for side, pick in picks.items():
        _, holder, index = bodies[side]
        holder[index] = pick.name
    has_one_point = sum(isinstance(field.kind, Point) for field, _, _ in found) == 1
    for field, holder, index in found:
        if not isinstance(field, PlaceField | VectorField) or holder[index] is None:
            continue
        side = min(field.carrier, len(bodies) - 1)
        own = [picks[side]] if side in picks else []
        others = [pick for number, pick in picks.items() if number != side and is_new]
        if isinstance(field.kind, Point):
            usable = [
                pick for pick in own + (others if has_one_point else []) if pick.geometry.kind != "object"
            ]
            usable.sort(key=lambda pick: pick.geometry.kind not in _HAVE_A_CENTRE)
            if usable or (own and (is_new or isinstance(holder[index], Unset))):
                holder[index] = point_of((usable or own)[0], design)
        elif isinstance(field, PlaceField):
            directions = filter(None, map(direction_of, own + (others if side == 0 else [])))
            holder[index] = next(directions, holder[index])
        elif is_new and own and index == "vector" and (direction := direction_of(own[0])):
            is_push = field.kind.unit == "N" and own[0].geometry.kind in ("plane", "surface")
            size = float(np.linalg.norm([entry for entry in holder[index] if isinstance(entry, float)]))
            holder[index] = _tidy(np.multiply(direction, -size if is_push else size))
