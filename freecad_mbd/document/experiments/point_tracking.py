"""Attaches a study's unattached points to the vertices and centres at which they lie, during a resize."""

from __future__ import annotations

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from ...errors import InputError, quoted
from ...model.parameters import BodyName
from ...spatial import Array
from ..object_tree import bound_properties
from ..objects.catalogue import BODY_SETTINGS, children, type_of
from ..objects.fields import Context
from ..objects.pick_fields import MATE, SIDES, AttachedField
from ..objects.proxy import writing
from ..parts import BrokenReference
from ..picks.attachments import ON_ELEMENT, Attachment, centre_of, element_at
from ..session import App
from ..study.joint_closure import RELATIONS
from ..study.scene import DrawnScene
from ..study.study_reader import Reading
from .dimensions import Dimension
from .shape_changes import corners, has_changed


@dataclass(frozen=True)
class _UnattachedPoint:
    """A point that has no pick, or the other end of a joint that has none."""

    obj: App.DocumentObject
    fields: AttachedField
    key: str
    carriers: tuple[App.DocumentObject, ...]
    part: App.DocumentObject
    attachment: Attachment | None  # None if it lies at nothing

    @property
    def name(self) -> str:
        return self.fields.attachables["point" if self.key == MATE else self.key].field.name


class PointTracker:
    """The points and sizes that a study holds as plain numbers, and where they lie on the parts."""

    def __init__(self, reading: Reading) -> None:
        self._reading, self._moves = reading, reading.closing_moves()
        self._unattached: list[_UnattachedPoint] = []
        self._attached: list[_UnattachedPoint] = []  # those that are attached for the present change
        self._stationary: list[_UnattachedPoint] = []  # those that stay, and are not varied themselves
        self._sized: list[
            tuple[App.DocumentObject, str, list[App.DocumentObject]]
        ] = []  # an object, what it keeps, and its parts
        scene = self._scene()
        for obj in children(reading.study):
            fields = type_of(obj).fields
            if isinstance(fields, AttachedField) and fields.attachables and not obj.Suppressed:
                with suppress(InputError):  # the reading reports it
                    self._add(scene, obj, fields)
        parts = {point.part for point in self._unattached} | {p for *_, parts in self._sized for p in parts}
        self._corners = {part: corners(part) for part in parts}

    def _scene(self) -> DrawnScene:
        return DrawnScene(self._reading.study, self._reading.assembly)

    def _add(self, scene: DrawnScene, obj: App.DocumentObject, fields: AttachedField) -> None:
        carriers = _carriers(obj, fields)
        parts = [part and scene.member(part).obj for part in carriers]
        picked = {*fields.attachments(obj), *fields.measured_keys(obj)}
        values = fields.read_values(obj, Context(scene, carriers=carriers), _point_keys(fields))
        for key, attachable in fields.attachables.items() if parts else ():
            part = parts[min(attachable.field.carrier, len(parts) - 1)]
            if key in picked or not attachable.is_point or (point := attachable.get(values)) is None:
                continue
            if part is not None:
                self._unattached.append(
                    _UnattachedPoint(obj, fields, key, carriers, part, _attach(scene, part, point))
                )
            if MATE in fields.link_names and fields.record.type in RELATIONS and parts[0] is not None:
                point = np.linalg.solve(
                    self._moves.get(parts[0], np.eye(4)), self._moves.get(part, np.eye(4)) @ (*point, 1)
                )[:3]
                self._unattached.append(
                    _UnattachedPoint(obj, fields, MATE, carriers, parts[0], _attach(scene, parts[0], point))
                )
        if kept := _kept_size(obj, type_of(obj).family, SIDES[0] in picked):
            self._sized.append((obj, kept, [part for part in parts if part is not None]))

    def attach(self, varied: Collection[Dimension]) -> None:
        """Call this before the change. A value that is itself varied is detached from its pick."""
        bound = {(d.obj, d.name.partition(".")[0]) for d in varied}
        for obj in {obj for obj, _ in bound}.intersection(children(self._reading.study)):
            fields = type_of(obj).fields
            if isinstance(fields, AttachedField) and fields.attachables:
                attachables = (
                    attachable
                    for key, attachable in fields.attachables.items()
                    if key in fields.attachments(obj)
                )
                self._freeze(
                    obj,
                    fields,
                    [attachable.key for attachable in attachables if (obj, attachable.field.name) in bound],
                )
        bound |= {(point.obj, name) for point in self._unattached for name in bound_properties(point.obj)}
        free = [
            point for point in self._unattached if point.key == MATE or (point.obj, point.name) not in bound
        ]
        self._attached = [point for point in free if point.attachment]
        self._stationary = [point for point in free if not point.attachment]
        with writing():
            for point in self._attached:
                point.fields.set_attachment(point.obj, point.key, point.attachment)

    def check(self) -> list[str]:
        """Call this after each rebuild. Returns warnings about what does not follow."""
        scene = self._scene()
        for point in list(self._attached):
            try:
                point.fields.attachments(point.obj)[point.key].resolve(scene.posed)
            except (BrokenReference, KeyError):
                with writing():
                    point.fields.set_attachment(point.obj, point.key, None)
                self._attached.remove(point)
                self._stationary.append(point)
        changed = {part for part, before in self._corners.items() if has_changed(part, before)}
        warnings = [
            f"'{point.part.Label}' changes shape, but {point.name} of '{point.obj.Label}' stays where it is "
            "in the part's axes. To have it follow, pick its vertex, edge or face, or give it an expression."
            for point in self._stationary
            if point.part in changed and point.key != MATE
        ]
        for obj, kept, parts in self._sized:
            if (labels := [part.Label for part in parts if part in changed]) and not obj.ExpressionEngine:
                warnings.append(
                    f"{quoted(labels)} changes shape, but '{obj.Label}' keeps its {kept}. "
                    "To have that follow, give it an expression."
                )
        return warnings

    def detach(self) -> None:
        """Store the points as plain numbers again, at their new positions."""
        scene = self._scene()
        with writing():
            for point in self._attached:
                if point.key != MATE:
                    context = Context(scene, carriers=point.carriers)
                    place = point.fields.attachments(point.obj)[point.key].resolve(scene.posed).point
                    point.fields.attachables[point.key].field.write(point.obj, place, context)
                point.fields.set_attachment(point.obj, point.key, None)

    def _freeze(self, obj: App.DocumentObject, fields: AttachedField, keys: list[str]) -> None:
        context = Context(self._scene(), carriers=_carriers(obj, fields))
        with writing():
            fields.write_values(obj, fields.read_values(obj, context, keys), context)


def _carriers(obj: App.DocumentObject, fields: AttachedField) -> tuple[App.DocumentObject, ...]:
    return tuple(obj.Parts[:1]) if type_of(obj).marker == BODY_SETTINGS else fields.linked(obj, BodyName)


def _point_keys(fields: AttachedField) -> set[str]:
    return {attachable.key for attachable in fields.attachables.values() if attachable.is_point}


def _attach(scene: DrawnScene, part: App.DocumentObject, point: Array) -> Attachment | None:
    where = element_at(scene.posed, scene.member(part), point)
    if where is None and np.linalg.norm(centre_of(scene.posed.pick(part)) - point) < ON_ELEMENT:
        where = part, ""
    return where and Attachment.to(scene.posed, where, np.asarray(point))


def _kept_size(obj: App.DocumentObject, family: str, is_measured: bool) -> str:
    """What an object holds as a number although it depends on its part's shape; "" if nothing."""
    if family == BODY_SETTINGS and not obj.Massless:
        return "mass" if obj.UseMass else "inertia" if obj.UseInertia else ""
    has_sizes = any(hasattr(obj, name) for name in ("Radius", "SizeX", "CylinderRadius"))
    return "sizes" if family == "Contact" and has_sizes and not is_measured else ""
