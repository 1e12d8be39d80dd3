"""A saved cable, each of whose waypoints may follow a pick."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from ...model.parameters import BodyName, Record
from ...spatial.vectors import as_vec
from ..measuring.waypoints import pitch_radius
from ..object_tree import bound_properties
from ..picks.attachments import Attachment, AttachmentOffset
from ..session import App
from .composites import OptionalField, RecordField, SlotsField
from .fields import Context
from .pick_fields import AttachedField, as_lost_pick, declare_notes, read_note, write_note
from .properties import add_property


def _link(slot: str) -> str:
    return f"{slot}Pick"


def _picked_radius(slot: str) -> str:
    return f"{slot}PickedRadius"


@dataclass(frozen=True)
class CableField(AttachedField):
    """Its picks are named after the slots of its route: Route1, Route2 and so on."""

    @property
    def route(self) -> SlotsField:
        field = self.fields["route"]
        assert isinstance(field, SlotsField)
        return field

    def used_slots(self, obj: App.DocumentObject) -> list[OptionalField]:
        return [slot for slot in self.route.slots(obj) if slot.is_used(obj)]

    def linked(self, obj: App.DocumentObject, kind: Any) -> tuple[App.DocumentObject, ...]:
        slots = self.used_slots(obj) if kind is BodyName else []
        return tuple(part for slot in slots for part in _members(slot).linked(obj, kind))

    def declare(self, obj: App.DocumentObject) -> None:
        super().declare(obj)
        declare_notes(obj)

    def properties(self, obj: App.DocumentObject) -> Iterator[str]:
        yield from super().properties(obj)
        yield from (_link(slot.name) for slot in self.route.slots(obj) if hasattr(obj, _link(slot.name)))

    def attachments(self, obj: App.DocumentObject) -> dict[str, Attachment]:
        attachments, bound = {}, bound_properties(obj)
        for slot in self.used_slots(obj):
            offset = read_note(obj, _link(slot.name), AttachmentOffset)
            if isinstance(offset, AttachmentOffset) and _members(slot).fields["point"].name not in bound:
                root, names = getattr(obj, _link(slot.name), None) or (None, ())
                attachments[slot.name] = Attachment(root, "".join(names[:1]), offset)
        return attachments

    def set_attachment(self, obj: App.DocumentObject, key: str, attachment: Attachment | None) -> None:
        if getattr(obj, _link(key), None):  # FreeCAD would keep the lasting name of the old element
            setattr(obj, _link(key), None)
        if attachment:
            help = f"What {key} follows, until its point or axis is edited."
            if add_property(obj, "App::PropertyLinkSubHidden", _link(key), "Picks", help):
                obj.setEditorMode(_link(key), ["ReadOnly"])
            setattr(obj, _link(key), (attachment.root, [attachment.subname]))
        write_note(obj, _link(key), attachment and attachment.local.to_json())

    def set_picked_radius(self, obj: App.DocumentObject, key: str, radius: float) -> None:
        """From now on a waypoint's radius grows as much as its pick's does from this; not at all from 0."""
        if radius or hasattr(obj, _picked_radius(key)):
            help = "The radius that its pick had, in m."
            add_property(obj, "App::PropertyFloat", _picked_radius(key), "Picks", help, hidden=True)
            setattr(obj, _picked_radius(key), radius)

    def write_values(self, obj: App.DocumentObject, values: Mapping[str, Any], context: Context) -> None:
        super().write_values(obj, values, context)
        for slot in self.route.slots(obj) if "route" in values else ():
            self.set_attachment(obj, slot.name, None)

    def edited(self, obj: App.DocumentObject, name: str) -> None:
        super().edited(obj, name)
        for slot in self.route.slots(obj):
            members = _members(slot).fields
            if any(name in members[key].properties(obj) for key in ("body", "point", "axis")):
                self.set_attachment(obj, slot.name, None)
            elif name == members["radius"].name:
                self.set_picked_radius(obj, slot.name, 0.0)

    def follow(self, obj: App.DocumentObject, context: Context, values: dict[str, Any]) -> None:
        """The waypoints may be records, or the dictionaries of a panel."""
        if "route" not in values:
            return
        attachments, bound, route = self.attachments(obj), bound_properties(obj), []
        for slot, waypoint in zip(self.used_slots(obj), values["route"], strict=True):
            if slot.name in attachments:
                with as_lost_pick():
                    pose = attachments[slot.name].resolve(context.scene.posed)
                own = dict(vars(waypoint) if isinstance(waypoint, Record) else waypoint)
                own["point"] = as_vec(pose.point)
                own["axis"] = as_vec(pose.direction) if own["axis"] and pose.direction.any() else own["axis"]
                before, now = getattr(obj, _picked_radius(slot.name), 0.0), pitch_radius(pose.pick)
                if before and now and _members(slot).fields["radius"].name not in bound:
                    own["radius"] += now - before
                waypoint = waypoint.replace(**own) if isinstance(waypoint, Record) else own
            route.append(waypoint)
        values["route"] = tuple(route)


def _members(slot: OptionalField) -> RecordField:
    assert isinstance(slot.inner, RecordField)
    return slot.inner
