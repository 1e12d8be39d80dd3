"""Has the points of a study follow the parts that carry them, and tells of what cannot follow."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...errors import quoted
from ...model.parameters import BodyName, Point
from ..objects import links
from ..objects.catalogue import BODY_SETTINGS, children, type_of
from ..objects.composites import OptionalField, TupleField
from ..objects.fields import PlaceField
from ..objects.traced import TracedField
from ..structure import Structure
from ..units import point_of, vector_of
from .anchors import Anchor, anchor_at, has_changed, outline
from .dimensions import Dimension


@dataclass(frozen=True)
class _Carried:
    obj: Any
    name: str  # of its property
    part: Any
    anchor: Anchor | None


class StudyPoints:
    """The points of a study, as they lie on the parts now."""

    def __init__(self, study: Any, structure: Structure) -> None:
        self._points: list[_Carried] = []
        self._sized: list[tuple[Any, str, list[Any]]] = []  # an object, what it keeps, and its parts
        for obj in children(study) if study else ():
            if getattr(obj, "Suppressed", False):
                continue
            kind = type_of(obj)
            try:
                linked = obj.Parts if kind.marker == BODY_SETTINGS else kind.fields.linked(obj, BodyName)
            except links.Missing:
                continue
            parts = [next((m.obj for m in structure.members_of(p)), None) if p else None for p in linked]
            # What is traced from edges is measured afresh at each reading.
            traced = kind.fields.follows(obj) if isinstance(kind.fields, TracedField) else ()
            fields = [field for key, field in kind.fields.fields.items() if key not in traced]
            for field in _point_fields(obj, fields) if parts else ():
                if (part := parts[min(field.carrier, len(parts) - 1)]) is not None:
                    anchor = anchor_at(part, np.array(point_of(getattr(obj, field.name))))
                    self._points.append(_Carried(obj, field.name, part, anchor))
            if not traced and (kept := _kept_size(obj, kind.family)):
                self._sized.append((obj, kept, [part for part in parts if part is not None]))
        carriers = {point.part for point in self._points} | {p for *_, parts in self._sized for p in parts}
        self._outlines = {part: outline(part) for part in carriers}

    def follow(self, varied: Collection[Dimension]) -> list[str]:
        """Move the points to where their corners and centres have gone. Returns warnings."""
        changed = {part for part, before in self._outlines.items() if has_changed(part, before)}
        warnings = []
        for point in self._points:
            paths = [path.lstrip(".") for path, _ in point.obj.ExpressionEngine]
            paths += [dimension.name for dimension in varied if dimension.obj == point.obj]
            if point.part not in changed or any(path.partition(".")[0] == point.name for path in paths):
                continue
            place = point.anchor.place(point.part) if point.anchor else None
            if place is not None:
                setattr(point.obj, point.name, vector_of(place))
            else:
                warnings.append(
                    f"'{point.part.Label}' changes shape, but {point.name} of '{point.obj.Label}' stays "
                    "where it is in the part's axes. To have it follow, put it at a corner or a centre of "
                    "the part, or give it an expression."
                )
        for obj, kept, parts in self._sized:
            if (labels := [part.Label for part in parts if part in changed]) and not obj.ExpressionEngine:
                warnings.append(
                    f"{quoted(labels)} changes shape, but '{obj.Label}' keeps its {kept}. "
                    "To have that follow, give it an expression."
                )
        return warnings


def _point_fields(obj: Any, fields: Any) -> Iterator[PlaceField]:
    for field in fields:
        if isinstance(field, PlaceField) and isinstance(field.kind, Point) and field.exists(obj):
            yield field
        elif isinstance(field, TupleField):
            yield from _point_fields(obj, field.items)
        elif isinstance(field, OptionalField) and field.is_used(obj):
            yield from _point_fields(obj, [field.inner])


def _kept_size(obj: Any, family: str) -> str:
    """What an object holds as a number, although the shape of its part would tell it."""
    if family == BODY_SETTINGS and not obj.Massless:
        return "mass" if obj.UseMass else "inertia" if obj.UseInertia else ""
    is_measured = any(hasattr(obj, name) for name in ("Radius", "SizeX", "CylinderRadius"))
    return "sizes" if family == "Contact" and is_measured else ""
