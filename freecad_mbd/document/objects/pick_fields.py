"""The picks that a saved object's points and directions are attached to, or a contact is measured on."""

from __future__ import annotations

import json
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ...errors import InputError
from ...model.contacts import Contact
from ...model.forces import ZEROS
from ...model.joints import Joint
from ...model.parameters import BodyName, Point, Record
from ..measuring.picked_contacts import contact_values
from ..object_tree import bound_properties
from ..parts import BrokenReference, Structure
from ..picks.attachments import Attachment, AttachmentOffset
from ..session import App
from . import links
from .composites import OptionalField, RecordField, TupleField
from .fields import CarriedField, Context, Field, PlaceField, TensorField, VectorField
from .properties import add_property

NOTES = "PickNotes"  # by the name of each link, as JSON
MEASURED = "Measured"
# Besides those of its points and directions: a joint's pick on its other part, and the two of a contact.
MATE = "mate"
SIDES = ("shape", "surface")
_HELP = {
    MATE: "What the joint holds on its other part. The parts are moved to keep this at the joint.",
    "shape": "What the contact's shape is measured on.",
    "surface": "What the contact's surface is measured on.",
}
_SAME, _ZERO = 1e-9, 1e-11  # relative and absolute; saving a document rounds its numbers by less


class LostPick(links.Missing):
    """A picked element is gone, or no longer serves."""


@contextmanager
def as_lost_pick() -> Iterator[None]:
    """Raises a BrokenReference from within as a LostPick."""
    try:
        yield
    except BrokenReference as error:
        raise LostPick(f"refers to {str(error).removesuffix('.')}") from None


def read_note(obj: App.DocumentObject, name: str, record: type[Record]) -> Any:
    """The record, or the list of them, that is noted for a link; None if there is none."""
    if not (text := getattr(obj, NOTES, {}).get(name)):
        return None
    try:
        data = json.loads(text)
        return [record.from_json(item) for item in data] if isinstance(data, list) else record.from_json(data)
    except (ValueError, TypeError, RecursionError):
        raise InputError(f"{NOTES} is damaged for {name}. Delete that entry, and pick it again.") from None


def write_note(obj: App.DocumentObject, name: str, data: Any) -> None:
    old = getattr(obj, NOTES)
    notes = {key: text for key, text in old.items() if key != name}
    notes |= {name: json.dumps(data)} if data else {}
    if notes != old:
        setattr(obj, NOTES, notes)


def declare_notes(obj: App.DocumentObject) -> None:
    add_property(obj, "App::PropertyMap", NOTES, "Picks", "What was picked, as it was then.", hidden=True)


@dataclass(frozen=True)
class Attachable:
    """A point, a direction or a vector among a record's values."""

    field: CarriedField
    key: str  # of its parameter
    index: int | None = None  # in a pair of points

    @property
    def is_point(self) -> bool:
        return isinstance(self.field.kind, Point)

    @property
    def is_vector(self) -> bool:
        return isinstance(self.field, VectorField)

    def get(self, values: Mapping[str, Any]) -> Any:
        value = values.get(self.key)
        return value if self.index is None or value is None else value[self.index]

    def put(self, values: dict[str, Any], value: Any) -> None:
        if self.index is not None:
            value = [value if i == self.index else old for i, old in enumerate(values[self.key])]
        values[self.key] = value


@dataclass(frozen=True)
class AttachedField(RecordField):
    """A record whose geometry follows its picks. Attached properties keep their values as first picked."""

    @cached_property
    def attachables(self) -> dict[str, Attachable]:
        """By the name of their pick: that of the parameter, or `point1` and `point2` for a pair."""
        attachables: dict[str, Attachable] = {}
        for key, field in self.fields.items():
            if isinstance(field, TupleField):
                items = enumerate(field.items)
                attachables |= {
                    f.name.lower(): Attachable(f, key, i) for i, f in items if isinstance(f, PlaceField)
                }
            inner = field.inner if isinstance(field, OptionalField) else field
            is_vector = isinstance(inner, PlaceField | VectorField) and not isinstance(inner, TensorField)
            if isinstance(inner, CarriedField) and is_vector and key not in ZEROS:
                attachables[key] = Attachable(inner, key)
        return attachables

    def key_of(self, field: Field) -> str | None:
        """The name of a field's pick, if it can have one."""
        return next(
            (key for key, attachable in self.attachables.items() if attachable.field.name == field.name), None
        )

    @cached_property
    def link_names(self) -> dict[str, str]:
        is_mated = issubclass(self.record, Joint) and "point2" not in self.attachables
        more = SIDES if issubclass(self.record, Contact) else (MATE,) if is_mated else ()
        return {key: f"{key.title().replace('_', '')}Pick" for key in (*self.attachables, *more)}

    def declare(self, obj: App.DocumentObject) -> None:
        super().declare(obj)
        for key, name in self.link_names.items():
            help = _HELP.get(key) or f"What {self.attachables[key].field.name} follows, until that is edited."
            if add_property(obj, "App::PropertyLinkSubHidden", name, "Picks", help):
                obj.setEditorMode(name, ["ReadOnly"])
        if self.link_names:
            declare_notes(obj)
        if SIDES[0] in self.link_names:
            help = "The parameters that are measured on the picks whenever the study is read."
            add_property(obj, "App::PropertyStringList", MEASURED, "Picks", help)

    def properties(self, obj: App.DocumentObject) -> Iterator[str]:
        yield from super().properties(obj)
        yield from self.link_names.values()

    def attachments(self, obj: App.DocumentObject) -> dict[str, Attachment]:
        """By the name of their pick. A property with an expression follows that, and is left out."""
        attachments, bound = {}, bound_properties(obj)
        for key, name in self.link_names.items():
            attachable = self.attachables.get(key)
            if attachable and not attachable.is_vector and attachable.field.name in bound:
                continue
            if isinstance(offset := read_note(obj, name, AttachmentOffset), AttachmentOffset):
                root, names = getattr(obj, name, None) or (None, ())
                attachments[key] = Attachment(root, "".join(names[:1]), offset, gives_sizes=key in SIDES)
        return attachments

    def set_attachment(self, obj: App.DocumentObject, key: str, attachment: Attachment | None) -> None:
        name = self.link_names[key]
        if getattr(obj, name, None):  # FreeCAD would keep the lasting name of the old element
            setattr(obj, name, None)
        if attachment:
            setattr(obj, name, (attachment.root, [attachment.subname]))
        if hasattr(obj, NOTES):
            write_note(obj, name, attachment and attachment.local.to_json())

    def measured_keys(self, obj: App.DocumentObject) -> list[str]:
        bound, keys = bound_properties(obj), [key for key in getattr(obj, MEASURED, ()) if key in self.fields]
        return [key for key in keys if bound.isdisjoint(self.fields[key].properties(obj))]

    def measure(self, structure: Structure, attachments: Mapping[str, Attachment]) -> dict[str, Any]:
        """A contact's type, bodies and geometry."""
        with as_lost_pick():
            picks = [attachments[side].where(structure) for side in SIDES]
        try:
            return contact_values(structure, *picks)
        except InputError as error:
            raise LostPick(f"can no longer be measured. {str(error).removesuffix('.')}") from None

    def write_values(self, obj: App.DocumentObject, values: Mapping[str, Any], context: Context) -> None:
        """Writing a value detaches it."""
        super().write_values(obj, values, context)
        self._release(
            obj,
            values.keys(),
            [key for key, attachable in self.attachables.items() if attachable.key in values],
        )

    def edited(self, obj: App.DocumentObject, name: str) -> None:
        super().edited(obj, name)
        keys = [key for key, field in self.fields.items() if name in field.properties(obj)]
        self._release(
            obj, keys, [k for k, attachable in self.attachables.items() if attachable.field.name == name]
        )

    def _release(self, obj: App.DocumentObject, parameters: Collection[str], keys: list[str]) -> None:
        for key in (*keys, *([MATE] if "point" in keys and MATE in self.link_names else [])):
            self.set_attachment(obj, key, None)
        if set(measured := getattr(obj, MEASURED, ())).intersection(parameters):
            setattr(obj, MEASURED, [key for key in measured if key not in parameters])

    def read_values(
        self, obj: App.DocumentObject, context: Context, keys: Collection[str] | None = None
    ) -> dict[str, Any]:
        values = super().read_values(obj, context, keys)
        self.follow(obj, context, values)
        return values

    def follow(self, obj: App.DocumentObject, context: Context, values: dict[str, Any]) -> None:
        """Update those of an object's values that are attached or measured."""
        attachments = self.attachments(obj)
        for key, attachable in self.attachables.items():
            if key in attachments and (value := attachable.get(values)) is not None:
                with as_lost_pick():
                    pose = attachments[key].resolve(context.scene.posed)
                new = (
                    pose.point
                    if attachable.is_point
                    else pose.turn @ value
                    if attachable.is_vector
                    else pose.direction
                )
                attachable.put(values, new)
        measured = values.keys() & self.measured_keys(obj)
        if measured and attachments.keys() >= set(SIDES):
            found = self.measure(context.scene.posed, attachments)
            values |= {key: found[key] for key in measured & self._fitting(obj, context, found)}
            if self._is_swapped(obj, context, found) and values.keys() >= {"body", "other"}:
                values["body"], values["other"] = values["other"], values["body"]

    def _fitting(self, obj: App.DocumentObject, context: Context, found: Mapping[str, Any]) -> set[str]:
        keys = set(found) - {"type", "body", "other"}
        if found["type"] != self.record.type:
            raise LostPick(f"has picks that now make a {found['type']} contact. Add it again")
        if self._is_swapped(obj, context, found) and keys.difference(self.measured_keys(obj)):
            raise LostPick("has picks whose shape and surface have changed places. Add it again")
        return keys

    def _is_swapped(self, obj: App.DocumentObject, context: Context, found: Mapping[str, Any]) -> bool:
        """Whether `body` and `other` have changed places, as when edits make the smaller shape the larger."""
        scene = context.scene
        linked = [scene.name_of(part, True) for part in self.linked(obj, BodyName)]
        picked = [scene.name_of(scene.object_named(found[key], True), True) for key in ("body", "other")]
        if picked not in (linked, linked[::-1]):
            raise LostPick("has picks that are not on its two parts. Pick them again")
        return picked != linked


def is_same(one: Any, other: Any) -> bool:
    """Whether two of a record's values are the same, but for round-off."""
    if one is None or other is None:
        return one is other
    return np.shape(one) == np.shape(other) and bool(np.allclose(one, other, rtol=_SAME, atol=_ZERO))
