"""Ties a study's plain points to the corners and centres at which they lie, while the design is resized."""

from __future__ import annotations

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...errors import InputError, quoted
from ...model.parameters import BodyName
from ..object_tree import bound_properties
from ..objects.catalogue import BODY_SETTINGS, children, type_of
from ..objects.fields import Context
from ..objects.pick_fields import MATE, SIDES, TiedField
from ..objects.proxy import writing
from ..parts import BrokenReference
from ..picks.attachments import ON, Tie, centre_of, element_at
from ..study.joint_closure import RELATIONS
from ..study.scene import DrawnScene
from ..study.study_reader import Reading
from .dimensions import Dimension
from .shape_changes import corners, has_changed


@dataclass(frozen=True)
class _Plain:
    """A point that has no pick, or the other end of a joint that has none."""

    obj: Any
    fields: TiedField
    key: str
    carriers: tuple[Any, ...]
    part: Any
    tie: Tie | None  # None if it lies at nothing

    @property
    def name(self) -> str:
        return self.fields.cells["point" if self.key == MATE else self.key].field.name


class StudyPoints:
    """What a study holds as plain numbers, as it lies on the parts now."""

    def __init__(self, reading: Reading) -> None:
        self._reading, self._moves = reading, reading.closing_moves()
        self._plain: list[_Plain] = []
        self._tied: list[_Plain] = []  # those that are tied for the present change
        self._left: list[_Plain] = []  # those that stay, and are not varied themselves
        self._sized: list[tuple[Any, str, list[Any]]] = []  # an object, what it keeps, and its parts
        scene = self._scene()
        for obj in children(reading.study):
            fields = type_of(obj).fields
            if isinstance(fields, TiedField) and fields.cells and not obj.Suppressed:
                with suppress(InputError):  # the reading reports it
                    self._add(scene, obj, fields)
        parts = {point.part for point in self._plain} | {p for *_, parts in self._sized for p in parts}
        self._corners = {part: corners(part) for part in parts}

    def _scene(self) -> DrawnScene:
        return DrawnScene(self._reading.study, self._reading.assembly)

    def _add(self, scene: DrawnScene, obj: Any, fields: TiedField) -> None:
        carriers = _carriers(obj, fields)
        parts = [part and scene.member(part).obj for part in carriers]
        picked = {*fields.ties(obj), *fields.measured_keys(obj)}
        values = fields.read_values(obj, Context(scene, carriers=carriers), _point_keys(fields))
        for key, cell in fields.cells.items() if parts else ():
            part = parts[min(cell.field.carrier, len(parts) - 1)]
            if key in picked or not cell.is_point or (point := cell.get(values)) is None:
                continue
            if part is not None:
                self._plain.append(_Plain(obj, fields, key, carriers, part, _tie(scene, part, point)))
            if MATE in fields.link_names and fields.record.type in RELATIONS and parts[0] is not None:
                point = np.linalg.solve(
                    self._moves.get(parts[0], np.eye(4)), self._moves.get(part, np.eye(4)) @ (*point, 1)
                )[:3]
                self._plain.append(
                    _Plain(obj, fields, MATE, carriers, parts[0], _tie(scene, parts[0], point))
                )
        if kept := _kept_size(obj, type_of(obj).family, SIDES[0] in picked):
            self._sized.append((obj, kept, [part for part in parts if part is not None]))

    def tie(self, varied: Collection[Dimension]) -> None:
        """Call this before the change. A value that is itself varied is freed from its pick."""
        led = {(d.obj, d.name.partition(".")[0]) for d in varied}
        for obj in {obj for obj, _ in led}.intersection(children(self._reading.study)):
            fields = type_of(obj).fields
            if isinstance(fields, TiedField) and fields.cells:
                cells = (cell for key, cell in fields.cells.items() if key in fields.ties(obj))
                self._settle(obj, fields, [cell.key for cell in cells if (obj, cell.field.name) in led])
        led |= {(point.obj, name) for point in self._plain for name in bound_properties(point.obj)}
        free = [point for point in self._plain if point.key == MATE or (point.obj, point.name) not in led]
        self._tied = [point for point in free if point.tie]
        self._left = [point for point in free if not point.tie]
        with writing():
            for point in self._tied:
                point.fields.set_tie(point.obj, point.key, point.tie)

    def check(self) -> list[str]:
        """Call this after each rebuild. Returns warnings about what does not follow."""
        scene = self._scene()
        for point in list(self._tied):
            try:
                point.fields.ties(point.obj)[point.key].now(scene.posed)
            except (BrokenReference, KeyError):
                with writing():
                    point.fields.set_tie(point.obj, point.key, None)
                self._tied.remove(point)
                self._left.append(point)
        changed = {part for part, before in self._corners.items() if has_changed(part, before)}
        warnings = [
            f"'{point.part.Label}' changes shape, but {point.name} of '{point.obj.Label}' stays where it is "
            "in the part's axes. To have it follow, pick its vertex, edge or face, or give it an expression."
            for point in self._left
            if point.part in changed and point.key != MATE
        ]
        for obj, kept, parts in self._sized:
            if (labels := [part.Label for part in parts if part in changed]) and not obj.ExpressionEngine:
                warnings.append(
                    f"{quoted(labels)} changes shape, but '{obj.Label}' keeps its {kept}. "
                    "To have that follow, give it an expression."
                )
        return warnings

    def untie(self) -> None:
        """The points are plain again, where they have got to."""
        scene = self._scene()
        with writing():
            for point in self._tied:
                if point.key != MATE:
                    context = Context(scene, carriers=point.carriers)
                    place = point.fields.ties(point.obj)[point.key].now(scene.posed).point
                    point.fields.cells[point.key].field.write(point.obj, place, context)
                point.fields.set_tie(point.obj, point.key, None)

    def _settle(self, obj: Any, fields: TiedField, keys: list[str]) -> None:
        context = Context(self._scene(), carriers=_carriers(obj, fields))
        with writing():
            fields.write_values(obj, fields.read_values(obj, context, keys), context)


def _carriers(obj: Any, fields: TiedField) -> tuple[Any, ...]:
    return tuple(obj.Parts[:1]) if type_of(obj).marker == BODY_SETTINGS else fields.linked(obj, BodyName)


def _point_keys(fields: TiedField) -> set[str]:
    return {cell.key for cell in fields.cells.values() if cell.is_point}


def _tie(scene: DrawnScene, part: Any, point: Any) -> Tie | None:
    where = element_at(scene.posed, scene.member(part), point)
    if where is None and np.linalg.norm(centre_of(scene.posed.pick(part)) - point) < ON:
        where = part, ""
    return where and Tie.to(scene.posed, where, np.asarray(point))


def _kept_size(obj: Any, family: str, is_measured: bool) -> str:
    """What an object holds as a number, although the shape of its part would tell it."""
    if family == BODY_SETTINGS and not obj.Massless:
        return "mass" if obj.UseMass else "inertia" if obj.UseInertia else ""
    has_sizes = any(hasattr(obj, name) for name in ("Radius", "SizeX", "CylinderRadius"))
    return "sizes" if family == "Contact" and has_sizes and not is_measured else ""
