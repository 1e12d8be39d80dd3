"""Attaching a record that is added to a study to its picks, and replacing picks that are lost."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from ...errors import InputError, suggest
from ...model.contacts import Contact
from ...model.parameters import GROUND, BodyName, parameters
from ...spatial import Array, Vec
from ..geometry.brep import ELEMENT_LISTS, element_type
from ..geometry.element_geometry import are_parallel
from ..object_tree import is_object
from ..objects import links
from ..objects.catalogue import type_of
from ..objects.fields import Context, Scene
from ..objects.pick_fields import MATE, MEASURED, SIDES, AttachedField, LostPick, is_same
from ..parts import BrokenReference, Pick
from ..picks.attachments import (
    HAVE_A_CENTRE,
    HAVE_AN_AXIS,
    ON_ELEMENT,
    ROUND,
    Attachment,
    centre_of,
    direction_of,
    element_at,
    nearest_on,
)
from ..picks.selection import Selected, as_pair, selected
from ..session import App
from .joint_closure import RELATIONS
from .scene import DrawnScene


class MeasuredBody(str):
    """The `body` of a measured contact. It remembers the picks, also through `replace`, for `add` to keep."""

    picks: tuple[Selected, Selected]
    other: str

    def __reduce__(self) -> tuple[Any, ...]:
        return str, (str(self),)


def given_pick(scene: DrawnScene, given: Any) -> Selected:
    """A part or a datum, alone or with the name of an element; a part may be given by its label."""
    obj, name = as_pair(given)
    obj = scene.object_named(obj, True) if isinstance(obj, str) else obj
    if is_object(obj) and obj.Document != scene.study.Document:
        raise InputError(f"'{obj.Label}' is in another document. Pick its link in the study's own.")
    return selected(scene.structure, obj if isinstance(name, str) and not name else (obj, name))


class AttachmentPlan:
    """The attachments that a record's values are to have. Making it checks them, and changes nothing.

    `obj` is the object that is being changed, if any: values that stay as they are keep their picks.
    """

    def __init__(
        self,
        scene: DrawnScene,
        fields: AttachedField,
        values: Mapping[str, Any],
        at: Any,
        obj: App.DocumentObject | None = None,
        carriers: tuple[App.DocumentObject, ...] = (),
    ) -> None:
        self._scene, self._fields, self._structure = scene, fields, scene.posed
        self.values = dict(values)
        self._bodies = list(values.get("bodies") or [values[k] for k in ("body", "other") if k in values])
        self._attachments: dict[str, Attachment] = {}
        self._measured: list[str] = []
        self._picks: dict[str, Selected | None] = {}
        if at is None:
            at = self._remembered(values.get("body"))
        if isinstance(at, Mapping):
            self._take_named(at)
        elif at != () and at != []:
            self._take_ends(at)
        if obj is not None and isinstance(at, Mapping):
            self._keep(obj, Context(scene, carriers=carriers))
        if self._picks.get(SIDES[0]) and self._picks.get(SIDES[1]):
            self._measure()
        self._attach()

    def write(self, obj: App.DocumentObject) -> None:
        """Call this after writing `values`."""
        for key in self._fields.link_names:
            self._fields.set_attachment(obj, key, self._attachments.get(key))
        if hasattr(obj, MEASURED):
            setattr(obj, MEASURED, self._measured)

    # What is given.

    def _remembered(self, body: object) -> dict[str, Selected]:
        if isinstance(body, MeasuredBody) and body.other == self.values.get("other"):
            with suppress(ReferenceError):  # its document has been closed
                if body.picks[0][0].Document == self._scene.study.Document:
                    return dict(zip(SIDES, body.picks, strict=True))
        return {}

    def _take_named(self, at: Mapping[str, Any]) -> None:
        for key, given in at.items():
            if key not in self._fields.link_names:
                raise InputError(f"it has no '{key}' to tie. {suggest(key, self._fields.link_names)}")
            self._picks[key] = None if given is None else given_pick(self._scene, given)

    def _take_ends(self, at: Any) -> None:
        """One pick, or one for each of the record's two bodies."""
        is_several = isinstance(at, tuple | list) and not (len(at) == 2 and self._is_element_name(at[1]))
        given = [item and given_pick(self._scene, item) for item in (at if is_several else [at])]
        count = max(len(self._bodies), 1)
        if not self._fields.attachables:
            raise InputError("it has no point or direction to tie. Leave `at` out.")
        if len(given) > count:
            raise InputError(f"it takes {'two picks' if count == 2 else 'one pick'}, not {len(given)}.")
        ends = self._in_order(given) if count == 2 else given
        if issubclass(self._fields.record, Contact):
            self._picks |= dict(zip(SIDES, ends, strict=True))
        elif MATE in self._fields.link_names or (count == 2 and "points" not in self.values):
            self._take_joint(ends)
        else:
            for key, attachable in self._fields.attachables.items():
                if (end := ends[min(attachable.field.carrier, count - 1)]) and self._is_meant(key, end):
                    self._picks[key] = end
        self._fill_in()

    def _is_element_name(self, text: object) -> bool:
        """Whether the second of two items is a name such as "Face3", and not a part."""
        if isinstance(text, str):
            with suppress(InputError):
                self._scene.object_named(text, True)
                return element_type(text) in ELEMENT_LISTS
        return isinstance(text, str)

    def _side_of(self, where: Selected | None) -> int | None:
        """Which of the record's bodies a pick is on."""
        if where is None:
            return None
        member = self._structure.pick(*where).member
        parts = [self._scene.object_named(name, True) for name in self._bodies]
        own = [member and member.obj, *self._scene.merged_with(member)]
        return next((side for side, part in enumerate(parts) if part in own), None)

    def _in_order(self, given: list[Selected | None]) -> list[Selected | None]:
        first, second = [*given, None][:2]
        sides = [self._side_of(first), self._side_of(second)]
        if len(given) == 1 and sides[0] is None:  # on some other part, which can only be a fixed one
            is_swapped = self._bodies[1] == GROUND != self._bodies[0]
        else:
            is_swapped = sides[0] == 1 != sides[1] or sides[1] == 0 != sides[0]
        return [second, first] if is_swapped else [first, second]

    def _take_joint(self, ends: list[Selected | None]) -> None:
        """Attach each value to the pick on its body. A joint's only point prefers a pick with a centre."""
        picks = [end and self._structure.pick(*end) for end in ends]
        for key, attachable in self._fields.attachables.items():
            order = [attachable.field.carrier, 1 - attachable.field.carrier]
            if "point2" in self._fields.attachables:
                order = order[:1]
            elif attachable.is_point:
                order.sort(key=lambda side: _rank(picks[side]))
            else:  # of two, the one that it lies along
                order.sort(key=lambda side: not _is_along(picks[side], attachable.get(self.values)))
            side = next((side for side in order if ends[side]), None)
            if side is not None and attachable.get(self.values) is not None:
                self._picks[key] = ends[side]
                if attachable.is_point and MATE in self._fields.link_names and ends[1 - side]:
                    self._picks[MATE] = ends[1 - side]

    def _is_meant(self, key: str, where: Selected) -> bool:
        """Whether a pick applies to a value. It does not to a vector in world axes, such as a weight."""
        attachable = self._fields.attachables[key]
        if attachable.get(self.values) is None:
            return False
        is_own = key == "vector" and (self.values["follows"] or "point" not in self.values)
        return not attachable.is_vector or (
            is_own and _is_along(self._structure.pick(*where), attachable.get(self.values))
        )

    def _fill_in(self) -> None:
        """Move a point that was left at the origin, away from its pick, to the pick's centre."""
        filled = []
        for key, attachable in self._fields.attachables.items():
            if (
                attachable.is_point
                and (where := self._picks.get(key))
                and not any(attachable.get(self.values))
            ):
                pick, origin = self._structure.pick(*where), np.zeros(3)
                if not _is_at(pick, origin):
                    attachable.put(self.values, tuple(centre_of(pick)))
                    filled.append(where)
        for key, attachable in self._fields.attachables.items():
            if (
                not (attachable.is_point or attachable.is_vector)
                and (where := self._picks.get(key)) in filled
            ):
                pick, old = self._structure.pick(*where), attachable.get(self.values)
                if pick.geometry.kind in ROUND and "axis2" not in self._fields.attachables:
                    axis = pick.geometry.frame[:3, 2]
                    attachable.put(self.values, tuple(axis if axis @ old >= 0 else -axis))

    # What is kept.

    def _keep(self, obj: App.DocumentObject, context: Context) -> None:
        fields, old = self._fields, self._fields.attachments(obj)
        given, unchanged = set(self._picks), set()
        with suppress(links.Missing):
            parts = fields.linked(obj, BodyName)
            if [self._scene.object_named(name, True) for name in self._bodies] != list(parts):
                old = {key: attachment for key, attachment in old.items() if self._is_on_a_body(attachment)}
        for key, attachable in fields.attachables.items():
            if key in old and key not in given:
                with suppress(links.Missing, BrokenReference):
                    where = old[key].where(self._structure)
                    before = attachable.get(fields.read_values(obj, context, [attachable.key]))
                    value = attachable.get(self.values)
                    if value is not None and attachable.is_vector and are_parallel(value, before):
                        self._picks[key] = where
                    elif value is not None and is_same(value, before):
                        self._picks[key] = where
                        unchanged.add(key)
        for key in old.keys() & {MATE, *SIDES} - given:
            if key != MATE or self._picks.get("point"):
                with suppress(BrokenReference):
                    self._picks[key] = old[key].where(self._structure)
        # The two parts of a joint may be drawn apart, which its attachments know and its values do not.
        if unchanged >= old.keys() & {"point", "axis"} and MATE in old.keys() - given and MATE in self._picks:
            self._attachments |= {key: old[key] for key in ("point", MATE) if key in old}

    def _is_on_a_body(self, attachment: Attachment) -> bool:
        with suppress(BrokenReference):
            where = attachment.where(self._structure)
            return self._side_of(where) is not None or GROUND in self._bodies
        return False

    # The attachments.

    def _measure(self) -> None:
        """Mark a contact's values that equal their measurements as measured. The rest are attached."""
        fields = self._fields
        attachments = {
            side: Attachment.to(self._structure, where) for side in SIDES if (where := self._picks[side])
        }
        with suppress(LostPick):
            found = fields.measure(self._structure, attachments)
            names = [self._scene.object_named(name, True) for name in (found["body"], *self._bodies[:1])]
            merged = self._scene.merged_with(names[0] and self._scene.member(names[0]))
            if found["type"] == fields.record.type and names[1] in (names[0], *merged):
                declared = parameters(fields.record)
                self._measured = [
                    key
                    for key in declared
                    if key in found.keys() - {"body", "other"}
                    and is_same(self.values[key], found[key] and declared[key].kind.clean(found[key]))
                ]
                self._attachments |= attachments

    def _attach(self) -> None:
        attachables, axis = (
            self._fields.attachables,
            self.values.get("axis") if MATE in self._fields.link_names else None,
        )
        for key, attachable in attachables.items():
            side = self._picks.get(SIDES[min(attachable.field.carrier, 1)])
            where, value = self._picks.get(key, side), attachable.get(self.values)
            if key in self._picks and where and key in self._measured:
                self._measured.remove(key)
            if where is None or value is None or key in self._attachments or key in self._measured:
                continue
            if attachable.is_point:
                self._attachments[key] = Attachment.to(self._structure, where, np.array(value), axis)
            elif not attachable.is_vector or _is_along(self._structure.pick(*where), value):
                self._attachments[key] = Attachment.to(self._structure, where, direction=np.array(value))
        is_mated = MATE in self._fields.link_names and self._fields.record.type in RELATIONS
        if is_mated and (lead := self._picks.get("point")) and MATE not in self._attachments:
            self._attach_mate(lead, np.array(self.values["point"]), axis)

    def _attach_mate(self, lead: Selected, point: Array, axis: Vec | None) -> None:
        side, mate = self._side_of(lead), self._picks.get(MATE)
        other = None if side is None else self._scene.object_named(self._bodies[1 - side], True)
        if MATE not in self._picks and other is not None:  # the pin for the hole, if the other part has one
            mate = element_at(self._structure, self._scene.member(other), point, axis)
        if mate is None or side == self._side_of(mate):
            return
        picks = self._structure.pick(*lead), self._structure.pick(*mate)
        if RELATIONS[self._fields.record.type] in ("revolute", "cylindrical", "ball"):
            point = point + _misfit(*picks)
        self._attachments[MATE] = Attachment.to(self._structure, mate, point, axis)


def _rank(pick: Pick | None) -> int:
    if pick is None or pick.geometry.kind == "object":
        return 2
    return int(pick.geometry.kind not in HAVE_A_CENTRE)


def _is_along(pick: Pick | None, direction: Vec | None) -> bool:
    axis = None if pick is None or direction is None else direction_of(pick)
    return axis is not None and are_parallel(axis, direction)


def _is_at(pick: Pick, point: Array) -> bool:
    """Whether a point lies at an element's centre, on its axis or in its plane."""
    centre = centre_of(pick)
    arm = point - nearest_on(pick, centre, point)
    if pick.geometry.kind in HAVE_AN_AXIS:
        arm = np.cross(arm, pick.geometry.frame[:3, 2])
    return bool(np.linalg.norm(arm) < ON_ELEMENT)


def _misfit(lead: Pick, mate: Pick) -> Array:
    """From one centre to the other, across their axes: how far a hole is drawn from its pin."""
    if not {lead.geometry.kind, mate.geometry.kind} <= set(HAVE_A_CENTRE):
        return np.zeros(3)
    axes = [axis for axis in map(direction_of, (lead, mate)) if axis is not None]
    arm = centre_of(mate) - centre_of(lead)
    if not axes:
        return arm
    return arm - axes[0] * (arm @ axes[0]) if are_parallel(axes[0], axes[-1]) else np.zeros(3)


# Lost picks.


def lost_picks(scene: Scene, obj: App.DocumentObject) -> dict[str, list[str]]:
    """The title of each element that an object has lost, and the names of the picks that were on it."""
    fields = type_of(obj).fields
    lost: dict[str, list[str]] = {}
    if isinstance(fields, AttachedField):
        for key, attachment in fields.attachments(obj).items():
            try:
                scene.posed.pick(*attachment.where(scene.posed))
            except BrokenReference:
                lost.setdefault(attachment.local.mark.title, []).append(key)
    return lost


def reattached(
    scene: DrawnScene, obj: App.DocumentObject, keys: Iterable[str], given: Any
) -> dict[str, Attachment]:
    """These picks' attachments on another element, which must serve as the lost one did."""
    fields, structure = type_of(obj).fields, scene.posed
    assert isinstance(fields, AttachedField)
    where, old = given_pick(scene, given), fields.attachments(obj)
    pick, new = structure.pick(*where), {}
    for key in keys:
        members = scene.structure.members_of(old[key].root) if old[key].root else []
        if members and pick.member not in members:
            raise InputError(f"that is not on '{members[0].name}'. Pick a vertex, an edge or a face of that.")
        new[key] = old[key].transferred_to(structure, where)
    if set(SIDES) & new.keys():
        other = [old[side] for side in SIDES if side not in new]
        with suppress(BrokenReference):  # if that is lost as well, its own mending will tell
            other[0].where(structure)
            try:
                kind = fields.measure(structure, old | new)["type"]
            except LostPick as error:
                raise InputError(f"{str(error).partition('. ')[2]}.") from None
            if kind != fields.record.type:
                raise InputError(f"that makes a {kind} contact. Pick a shape like the old one.")
    return new
