"""Adding a model's records, such as forces and contacts, to a study, and changing them."""

from __future__ import annotations

from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any

from ...errors import InputError, prefixed
from ...model import Collision, PathDrive, SolidContact
from ...model.joints import Joint
from ...model.model import references
from ...model.parameters import BodyName, Element, Record
from ..objects import links
from ..objects.catalogue import STUDY, marker_of, object_type, records, type_of
from ..objects.fields import Context
from ..objects.part_fields import parts_in
from ..objects.path_fields import joint_and_freedom
from ..objects.pick_fields import AttachedField
from ..objects.route_fields import CableField
from ..session import App
from .attachment_plan import AttachmentPlan, lost_picks, reattached
from .route_plan import RoutePlan
from .scene import DrawnScene, is_drawn_joint
from .study_objects import current_scene, editing, given_targets, new_child, require_child

if TYPE_CHECKING:
    pass


def add(
    study: App.DocumentObject, record: Element, replaces: Any = (), *, at: Any = None
) -> App.DocumentObject:
    """Add a model's joint, force, path drive, contact, collision or probe to a study, and return its object.

    A joint may stand in for one or several of the assembly's, which `replaces` gives.

    `at` ties the record's point and axis to a pick such as (part, "Face3"), so that they follow edits of the
    part. A record with two ends takes two picks. A dictionary such as {"axis": pick} ties single values.
    A cable takes a list, with a pick or None for each waypoint.
    """
    scene = current_scene(study)
    marker, replaced = _checked_record(scene, record, replaces)
    plan = attachment_plan_of(scene, record, marker, at)
    with new_child(study, marker, record.name) as obj:
        _write_record(obj, record, scene, replaced, plan)
    return obj


def change(
    study: App.DocumentObject, obj: App.DocumentObject, record: Element, replaces: Any = (), *, at: Any = None
) -> None:
    """Give an object that `add` made the name and the values of another record of its type.

    The points and directions that stay where they are keep their picks, unless `at` gives others; `at=()`
    unties them all.
    """
    scene = current_scene(study)
    marker, replaced = _checked_record(scene, record, replaces)
    require_child(study, obj, marker)
    for kind, name in references(record):  # before anything is written
        with _naming(record):
            scene.object_named(name, kind is BodyName)
    plan = attachment_plan_of(scene, record, marker, at, obj)
    with editing(obj):
        _write_record(obj, record, scene, replaced, plan)
        obj.Label = record.name or obj.Label


def pick_again(study: App.DocumentObject, obj: App.DocumentObject, pick: Any) -> None:
    """Give an object a vertex, an edge or a face in place of the first one that it has lost.

    Its points keep their offsets from the element, and its directions their sense.
    """
    scene = current_scene(study)
    require_child(study, obj, marker_of(obj) or "object")
    fields = type_of(obj).fields
    if not isinstance(fields, AttachedField) or not (lost := lost_picks(scene, obj)):
        raise InputError(f"'{obj.Label}' has lost no pick. To tie it to another, use change.")
    with prefixed(f"'{obj.Label}':"):
        attachments = reattached(scene, obj, next(iter(lost.values())), pick)
    with editing(obj):
        for key, attachment in attachments.items():
            fields.set_attachment(obj, key, attachment)


def attachment_plan_of(
    scene: DrawnScene,
    record: Record,
    marker: str,
    at: Any,
    obj: App.DocumentObject | None = None,
    carriers: tuple[App.DocumentObject, ...] = (),
) -> AttachmentPlan | RoutePlan | None:
    """None for a record that is traced, or is about whole solids."""
    fields = object_type(marker).fields
    if not isinstance(fields, AttachedField):
        if at and isinstance(record, Collision | SolidContact):
            raise record.error("it follows the whole solids of its parts. Leave `at` out.")
        if at:
            raise record.error(
                "its curves are traced from picks, so it takes no `at`. "
                "Make it with profiles_between, cam_between or point_on_curve_between."
            )
        return None
    values = {key: getattr(record, key) for key in fields.fields}
    with _naming(record):
        if isinstance(fields, CableField):
            return RoutePlan(scene, fields, values, at, obj)
        plan = AttachmentPlan(scene, fields, values, at, obj, carriers)
    record.replace(**plan.values)
    return plan


def _checked_record(
    scene: DrawnScene, record: Element, replaces: Any
) -> tuple[str, list[App.DocumentObject]]:
    """The record's marker, and the joints that it replaces."""
    marker = next((m for m, kind in records().items() if type(record) is kind and m != STUDY), None)
    if marker is None or not isinstance(record, Element):
        raise InputError(
            f"A study takes joints, forces, path drives, contacts, collisions and probes, not {record!r:.60}."
        )
    replaced = given_targets(scene, replaces, is_body=False) if replaces else []
    if replaced and not (isinstance(record, Joint) and all(map(is_drawn_joint, replaced))):
        raise record.error("only a joint can replace others, and only those of the assembly.")
    with _naming(record):  # before anything is written
        for part in parts_in(record):
            scene.parts_named(part)
        for name in record.by if isinstance(record, PathDrive) else ():
            joint_and_freedom(scene, name)
    record.to_json()  # refuses what cannot be saved
    return marker, replaced


def _write_record(
    obj: App.DocumentObject,
    record: Element,
    scene: DrawnScene,
    replaced: list[App.DocumentObject],
    plan: AttachmentPlan | RoutePlan | None,
) -> None:
    with _naming(record):
        type_of(obj).fields.write(obj, record.replace(**plan.values) if plan else record, Context(scene))
    if plan:
        plan.write(obj)
    if isinstance(record, Joint):
        links.set_links(obj, "Replaces", replaced)


def _naming(record: Record) -> AbstractContextManager[None]:
    """Errors that are raised inside start with the record's title."""
    return prefixed(str(record.error("")).rstrip())
