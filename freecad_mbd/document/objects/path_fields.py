"""The joints, the waypoints and the curve of a path drive in a saved object."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from ...errors import InputError
from ...model.curves import Curve
from ..measuring.path_curves import PickedCurve, picked_curve
from ..picks.geometric_signature import Signature
from ..picks.selection import Picked
from ..picks.topological_naming import find_fragments, signature_of_pick
from ..session import App
from . import links
from .curve_fields import CurveField
from .fields import Context, Field, Scene
from .pick_fields import LostPick, as_lost_pick, declare_notes, read_note, write_note
from .quantities import storage


def joint_and_freedom(scene: Scene, name: str) -> tuple[App.DocumentObject, str]:
    """From `joint` or `joint.freedom`."""
    try:
        return scene.object_named(name, False), ""
    except InputError as unknown:
        stem, _, freedom = name.rpartition(".")
        with suppress(InputError):
            return scene.object_named(stem, False), freedom
        raise unknown from None


class JointListField(Field):
    """Links to joints. A map beside them has the freedoms, where only some of a joint's are meant."""

    property_type = links.LINK_LIST

    @property
    def freedoms(self) -> str:
        return f"{self.name}Freedoms"

    def declare(self, obj: App.DocumentObject) -> None:
        self.add(obj, self.name, links.LINK_LIST)
        help = "By a joint's internal name, its freedoms that have motors; all of them if it is not listed."
        self.add(obj, self.freedoms, "App::PropertyMap", help)

    def properties(self, obj: App.DocumentObject) -> Iterator[str]:
        yield from (self.name, self.freedoms)

    def write(self, obj: App.DocumentObject, value: Any, context: Context) -> None:
        chosen: dict[App.DocumentObject, list[str]] = {}
        for target, freedom in (joint_and_freedom(context.scene, name) for name in value):
            chosen.setdefault(target, []).append(freedom)
        links.set_links(obj, self.name, chosen)
        setattr(obj, self.freedoms, {joint.Name: " ".join(own) for joint, own in chosen.items() if all(own)})

    def read(self, obj: App.DocumentObject, context: Context) -> tuple[str, ...]:
        names = []
        for target in links.get_links(obj, self.name):
            name, own = context.scene.name_of(target, False), getattr(obj, self.freedoms).get(target.Name, "")
            names += [f"{name}.{freedom}" for freedom in own.split()] or [name]
        return tuple(dict.fromkeys(names))


class PointListField(Field):
    """Points of the world."""

    property_type = "App::PropertyVectorList"

    def write(self, obj: App.DocumentObject, value: Any, context: Context) -> None:
        setattr(obj, self.name, [App.Vector(*np.multiply(point, storage("m").scale)) for point in value])

    def read(self, obj: App.DocumentObject, context: Context) -> Any:
        return tuple(tuple(x / storage("m").scale for x in point) for point in getattr(obj, self.name))


class PickedCurveField(CurveField):
    """A curve in the world: given, or traced afresh from a sketch or from edges."""

    @property
    def link(self) -> str:
        return f"{self.name}Pick"

    def declare(self, obj: App.DocumentObject) -> None:
        Field.add(self, obj, self.name, self.property_type, f"{self.help} It is empty while it is picked.")
        help = "The sketch or the edges that the curve is traced from, whenever the study is read."
        if Field.add(self, obj, self.link, "App::PropertyLinkSubHidden", help):
            obj.setEditorMode(self.link, ["ReadOnly"])
        declare_notes(obj)

    def properties(self, obj: App.DocumentObject) -> Iterator[str]:
        yield from (self.name, self.link)

    def write(self, obj: App.DocumentObject, value: Any, context: Context) -> None:
        is_picked = isinstance(value, PickedCurve) and value.pick[0].Document == obj.Document
        root, names = value.pick if is_picked else (None, ())
        super().write(obj, None if is_picked else value, replace(context, carriers=()))
        setattr(obj, self.link, None)  # FreeCAD would keep the lasting names of the old edges
        if is_picked:
            setattr(obj, self.link, (root, list(names)))
        signatures = [signature_of_pick(context.scene.structure, root, n) for n in names or [""] * is_picked]
        write_note(obj, self.link, [signature.to_json() for signature in signatures])

    def read(self, obj: App.DocumentObject, context: Context) -> Curve | None:
        if getattr(obj, self.name).strip() or not (signatures := read_note(obj, self.link, Signature)):
            return super().read(obj, replace(context, carriers=()))
        with as_lost_pick():
            pick = self._present_pick(obj, signatures, context.scene)
            try:
                return picked_curve(context.scene.structure, pick)
            except InputError as error:
                raise LostPick(f"has no curve to follow. {str(error).removesuffix('.')}") from None

    def _present_pick(self, obj: App.DocumentObject, signatures: Sequence[Signature], scene: Scene) -> Picked:
        root, linked = getattr(obj, self.link) or (None, ())
        names = [*linked, *[""] * len(signatures)]
        found = (find_fragments(scene.structure, root, n, s) for n, s in zip(names, signatures, strict=False))
        return root, tuple(dict.fromkeys(name for own in found for name in own if name))


PATH_FIELDS: dict[str, type[Field]] = {
    "by": JointListField,
    "waypoints": PointListField,
    "curve": PickedCurveField,
}
