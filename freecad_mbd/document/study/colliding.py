"""Saving in a study which parts touch by their solids."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from typing import Any

from ...errors import InputError, prefixed
from ...model import Collision, SolidContact
from ...model.overrides import ALL_PARTS, listed_parts
from ...model.parameters import GROUND, BodyName
from ..object_tree import is_object
from ..objects import links
from ..objects.catalogue import COLLISION, SOLID_CONTACT, active_children, children, object_type, type_of
from ..objects.fields import Context
from ..parts import Member
from ..session import App
from .scene import DrawnScene
from .study_objects import current_scene, editing, new_child, require_child

_LAW = ("friction", "restitution")


def set_collision(
    study: App.DocumentObject,
    parts: Any = ALL_PARTS,
    *,
    name: str = "",
    into: App.DocumentObject | None = None,
    **settings: Any,
) -> App.DocumentObject:
    """Have a list of parts, or all, touch each other by their solids. Which parts move is unchanged.

    Returns the object, which a second call for the same parts changes, as does one that names it in `into`.
    The settings are friction, restitution, jointed, and excluded, a list of pairs of parts.
    """
    scene, fields = current_scene(study), object_type(COLLISION).fields
    labels = [member.name for member in scene.structure.members.values()]
    with prefixed(f"{Collision.title_of(name)}:"):
        targets = list(
            dict.fromkeys(o for part in listed_parts(parts, labels) for o in scene.parts_named(part))
        )
        if isinstance(pairs := settings.get("excluded"), list | tuple):
            settings["excluded"] = [_pair_of_names(scene, pair) for pair in pairs]
    checked = Collision.from_json(settings | {"name": name or COLLISION, "solids": ()})
    same = (o for o in active_children(study, COLLISION) if set(links.remaining(o, "Solids")) == set(targets))
    obj = next(same, None) if into is None else require_child(study, into, COLLISION)
    with editing(obj) if obj else new_child(study, COLLISION, unused_label(study, COLLISION)) as obj:
        links.set_links(obj, "Solids", targets)
        fields.write_values(obj, {k: getattr(checked, k) for k in settings if k != "solids"}, Context(scene))
        obj.Label = name or obj.Label
    return obj


def _pair_of_names(scene: DrawnScene, pair: Any) -> list[str]:
    if not isinstance(pair, list | tuple) or len(pair) != 2:
        raise InputError(f"excluded must be a list of pairs of parts, but it holds {pair!r:.60}.")
    for part in pair:
        scene.parts_named(part)
    return [_name_of(scene, part) for part in pair]


def _name_of(scene: DrawnScene, part: Any) -> str:
    if not is_object(part):
        return part
    members = scene.structure.members_of(part)
    return members[0].name if len(members) == 1 else part.Name


def set_solid_contact(
    study: App.DocumentObject, first: Any, second: Any, **settings: Any
) -> App.DocumentObject:
    """Have two parts touch by their solids, even if they share a joint.

    Returns the object, which a second call changes. The settings are friction, restitution and compliance.
    A new contact starts with the friction and the restitution of the study's collision, if it has one.
    """
    scene, fields = current_scene(study), object_type(SOLID_CONTACT).fields
    pair = [_one_part(scene, part) for part in (first, second)]
    obj = next((obj for obj, members in saved_pairs(scene) if set(members) == set(pair)), None)
    if obj:
        name, values = obj.Label, fields.read_values(obj, Context(scene))
    else:
        name = unused_label(study, f"{pair[0].name}_{pair[1].name}")
        values = {"body": pair[0].name, "other": pair[1].name, **_common_law(scene, pair)}
        if settings.get("compliance"):
            values.pop("restitution", None)
    record = SolidContact.from_json({"type": SolidContact.type, "name": name} | values | settings)
    with editing(obj) if obj else new_child(study, SOLID_CONTACT, name) as obj:
        fields.write(obj, record, Context(scene))
        obj.Label = record.name
    return obj


def _one_part(scene: DrawnScene, part: Any) -> Member:
    targets = scene.parts_named(part)
    members = scene.structure.members_of(targets[0])
    if len(members) > 1:
        raise InputError(f"'{targets[0].Label}' holds parts that move separately. Choose one of them.")
    return members[0]


def _common_law(scene: DrawnScene, pair: list[Member]) -> dict[str, Any]:
    """That of the first collision which has both parts, or else of the first of all."""

    def lacks_one(obj: App.DocumentObject) -> bool:
        held = {m for part in links.remaining(obj, "Solids") for m in scene.structure.members_of(part)}
        return bool(held) and not held.issuperset(pair)

    obj = min(active_children(scene.study, COLLISION), key=lacks_one, default=None)
    return type_of(obj).fields.read_values(obj, Context(scene), _LAW) if obj else {}


def saved_pairs(scene: DrawnScene) -> Iterator[tuple[App.DocumentObject, list[Member]]]:
    """The study's solid contacts between two single parts, with those."""
    for obj in active_children(scene.study, SOLID_CONTACT):
        with suppress(InputError):
            parts = type_of(obj).fields.linked(obj, BodyName)
            if all(parts) and not (obj.Solids or obj.Solids2):
                yield obj, [scene.member(part) for part in parts]


def unused_label(study: App.DocumentObject, stem: str) -> str:
    taken = {obj.Label for obj in children(study)} | {GROUND}
    return next(name for n in count(1) if (name := stem if n == 1 else f"{stem} {n}") not in taken)
