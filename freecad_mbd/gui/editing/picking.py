"""From picked faces, edges and vertices to the points and directions of a joint, force or probe."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...document.objects.composites import RecordField, TupleField
from ...document.objects.fields import PlaceField, VectorField
from ...document.parts import Pick
from ...document.picks import attachments
from ...model.parameters import BodyName, Point
from ..services.field_values import Unset, Values


def point_of(pick: Pick) -> list[float]:
    return _tidy(attachments.centre_of(pick))


def direction_of(pick: Pick) -> list[float] | None:
    direction = attachments.direction_of(pick)
    return None if direction is None else _tidy(direction)


def _tidy(vector: ArrayLike) -> list[float]:
    """Without round-off in what should be zero."""
    return (np.round(np.asarray(vector), 14) + 0.0).tolist()


def cells(fields: RecordField, values: Values) -> Iterator[tuple[Any, Any, Any]]:
    """Each single field, with the dictionary or list that holds its value and its index there."""
    for key, field in fields.fields.items():
        if key not in values:
            continue
        if isinstance(field, TupleField):
            yield from ((item, values[key], index) for index, item in enumerate(field.items))
        else:
            yield getattr(field, "inner", field), values, key


def apply_picks(fields: RecordField, values: Values, picks: dict[int, Pick], is_new: bool) -> dict[str, int]:
    """Set the bodies that have a pick, by their number, and what each of them carries.

    In a new object, one pick also serves for what the other cannot give.
    Returns the number of the pick that each field was set from, by its name.
    """
    found = list(cells(fields, values))
    bodies = [cell for cell in found if isinstance(cell[0].kind, BodyName)]
    for side, pick in picks.items():
        _, holder, index = bodies[side]
        holder[index] = pick.name
    has_one_point = sum(isinstance(field.kind, Point) for field, _, _ in found) == 1
    used = {}
    for field, holder, index in found:
        if not isinstance(field, PlaceField | VectorField) or holder[index] is None:
            continue
        side = min(field.carrier, len(bodies) - 1)
        own = [side] if side in picks else []
        others = [number for number in picks if number != side and is_new]
        if isinstance(field.kind, Point):
            usable = [
                n for n in own + (others if has_one_point else []) if picks[n].geometry.kind != "object"
            ]
            usable.sort(key=lambda n: picks[n].geometry.kind not in attachments.HAVE_A_CENTRE)
            if usable or (own and (is_new or isinstance(holder[index], Unset))):
                used[field.name] = (usable or own)[0]
                holder[index] = point_of(picks[used[field.name]])
        elif isinstance(field, PlaceField):
            if usable := [n for n in own + (others if side == 0 else []) if direction_of(picks[n])]:
                used[field.name] = usable[0]
                holder[index] = direction_of(picks[usable[0]])
        elif is_new and own and index == "vector" and (direction := direction_of(picks[side])):
            is_push = field.kind.unit == "N" and picks[side].geometry.kind in ("plane", "surface")
            size = float(np.linalg.norm([entry for entry in holder[index] if isinstance(entry, float)]))
            used[field.name] = side
            holder[index] = _tidy(np.multiply(direction, -size if is_push else size))
    return used
