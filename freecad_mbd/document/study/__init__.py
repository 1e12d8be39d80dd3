"""Making and editing a study from a script. Values are in SI units and world axes, as the design is drawn.

Parts and joints are given as document objects, or by label or internal name.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...assembly import Repair
from ...errors import InputError, prefixed, suggest
from ...files import PathLike
from ...model import Cable, Collision, Model, SolidContact
from ...model.contacts import Contact
from ...model.joints import Joint
from ...model.model import references
from ...model.parameters import BodyName, Element, Flag, Record, parameters
from ...spatial.vec3 import ZERO
from ..measuring.picked_contacts import picked_contact
from ..measuring.waypoints import route_through
from ..object_tree import Assembly
from ..objects import links
from ..objects.catalogue import (
    BODY_SETTINGS,
    JOINT_SETTINGS_TYPE,
    STUDY,
    marker_of,
    object_type,
    records,
    type_of,
)
from ..objects.fields import Context
from ..objects.part_fields import parts_in
from ..objects.pick_fields import AttachedField
from ..objects.proxy import new_object
from ..objects.route_fields import CableField
from ..objects.settings import (
    JOINT_SETTINGS,
    MEASURES,
    TRANSMISSION_SETTINGS,
    BodySettings,
    JointSettings,
    StudySettings,
)
from ..objects.sheets import linked_table
from ..session import App
from . import result_storage
from .assembly_motions import simulation_settings
from .attachment_plan import AttachmentPlan, MeasuredBody, given_pick, lost_picks, reattached
from .colliding import set_collision, set_solid_contact
from .joint_edits import edit_joint, lock_joints, set_keys
from .route_plan import RoutePlan
from .scene import DrawnScene, is_drawn_joint
from .settings_objects import first_in_use, split_by_object, writing_settings
from .study_objects import (
    assembly_of,
    current_scene,
    editing,
    is_study,
    new_child,
    require_child,
    require_study,
    studies,
)
from .study_reader import load_document
from .traced_contacts import cam_between, point_on_curve_between, profiles_between
from .transmission_settings import require_setting

if TYPE_CHECKING:
    from ...results.result import Result

__all__ = [
    "add",
    "cable_through",
    "cam_between",
    "change",
    "clear_result",
    "contact_between",
    "create_study",
    "edit_joint",
    "is_study",
    "linked_table",
    "lock_joints",
    "merge_parts",
    "pick_again",
    "point_on_curve_between",
    "profiles_between",
    "result_is_current",
    "set_body",
    "set_collision",
    "set_joint",
    "set_keys",
    "set_solid_contact",
    "set_study",
    "store_repairs",
    "store_result",
    "stored_result",
    "stored_result_path",
    "studies",
]


def create_study(
    document: App.Document, assembly: Assembly | None = None, *, label: str = "", **settings: Any
) -> App.DocumentObject:
    """A new study of an assembly, which is the document's main one unless it is given.

    `settings` are those of `set_study`. The end time and step start as the assembly's own simulation's.
    """
    if getattr(document, "TypeId", "") != "App::Document":
        raise InputError(f"A study is made in a FreeCAD document, not in {document!r:.60}.")
    assembly = assembly_of(document, assembly)
    values = StudySettings.from_json(simulation_settings(assembly) | settings)
    study = new_object(document, STUDY, label)
    with editing(study):
        links.set_links(study, "Assembly", [None if assembly == document else assembly])
        type_of(study).fields.write(study, values, Context())
    return study


def set_study(study: App.DocumentObject, **settings: Any) -> None:
    """Change any of the settings that a study has, such as end_time, gravity or impact_law."""
    checked = StudySettings.from_json(settings)
    with editing(require_study(study)):
        type_of(study).fields.write_values(study, {key: getattr(checked, key) for key in settings}, Context())


def set_body(
    study: App.DocumentObject,
    parts: Any,
    *,
    into: App.DocumentObject | None = None,
    at: Any = None,
    **settings: Any,
) -> App.DocumentObject:
    """Give settings to one part, or to each of a list.

    Their mass, their velocity and their support each have an object, which a second call changes. The first
    is returned. One whose settings are all taken back is removed.

    The settings are mass, density, com, inertia, massless, velocity, angular_velocity and support
    ("as_assembled", "free" or "grounded"). None takes back a mass, density, com or inertia.
    `into` names the object to change, which then serves these parts in place of its own. `at` ties `com` to a
    pick, as in `add`.
    """
    scene = current_scene(study)
    merged = dict(scene.merged_bodies())
    targets = _targets(scene, merged.get(parts, parts) if isinstance(parts, str) else parts, is_body=True)
    BodySettings.from_json(settings)
    keys = [*settings, *(["com"] if at is not None and "com" not in settings else [])]
    shares = split_by_object(study, BODY_SETTINGS, targets, keys, into, bool(settings.get("merge")))
    shares.sort(key=lambda share: not {"com", "mass", "density"} & {*share[1]})  # only these can be refused
    written = []
    for obj, keys in shares:
        given = {key: settings[key] for key in keys if key in settings}
        written.append(_write_body(scene, obj, targets, given, at if "com" in keys else None))
    return first_in_use(written, removes_empty=bool(settings))


def _write_body(
    scene: DrawnScene,
    obj: App.DocumentObject | None,
    targets: list[App.DocumentObject],
    settings: dict[str, Any],
    at: Any,
) -> App.DocumentObject:
    context = Context(scene, carriers=(targets[0],))
    fields = object_type(BODY_SETTINGS).fields
    assert isinstance(fields, AttachedField)
    old = fields.read_values(obj, context, fields.fields.keys() - settings.keys()) if obj else {}
    checked = BodySettings.from_json(old | settings)
    if at and not isinstance(at, Mapping) and checked.com is None:
        checked = checked.replace(com=ZERO)
    if len(targets) > 1 and not checked.merge:  # each has the values in its own axes
        if at:
            raise checked.error("a pick serves one part, or a merged body. Give each part its own settings.")
        at = ()
    plan = _attachment_plan(scene, checked, BODY_SETTINGS, at, obj, context.carriers)
    assert plan is not None
    written = {*settings, *(key for key in fields.attachables if obj or at)}
    with writing_settings(scene.study, obj, BODY_SETTINGS, targets) as obj:
        fields.write_values(obj, {key: plan.values[key] for key in written}, context)
        plan.write(obj)
    return obj


def merge_parts(study: App.DocumentObject, name: str, parts: Any, **settings: Any) -> App.DocumentObject:
    """Make several parts one body of that name. `settings` are those of `set_body`."""
    Element(name)
    obj = set_body(study, parts, **settings, merge=True)
    obj.Label = name
    return obj


def set_joint(
    study: App.DocumentObject, joints: Any, *, into: App.DocumentObject | None = None, **settings: Any
) -> App.DocumentObject:
    """Give settings to one joint, or to each of a list. Each purpose has its own object, as in `set_body`.

    The settings are friction, drive, limits, switch and initial_velocity, as a model's Joint takes them.
    A transmission also takes those that it has of efficiency, pressure_angle, helix_angle, backlash,
    restitution, pretension and housing, and a worm or a belt its first pitch radius, which keeps the ratio.
    None takes one back. With measure_length or measure_thrust_radius false, the friction does not take that
    size from the solids. `into` names the object to change, as in `set_body`.
    """
    scene = current_scene(study)
    targets = _targets(scene, joints, is_body=False)
    values = {}
    for key, value in settings.items():
        if key not in (known := (*JOINT_SETTINGS, *TRANSMISSION_SETTINGS, *MEASURES)):
            raise InputError(f"A joint has no setting '{key}'. {suggest(key, known)}")
        kind = Flag() if key in MEASURES else parameters(JointSettings)[key].kind
        if key in TRANSMISSION_SETTINGS and value is not None:
            require_setting(targets, key)
        if key == "housing" and value is not None:
            value = value if isinstance(value, str) else scene.name_of(_targets(scene, value, True)[0], True)
            scene.object_named(value, True)  # before anything is written
        with prefixed(f"Joint '{targets[0].Label}': {key}"):
            values[key] = None if value is None else kind.clean(value)
    written = []
    for obj, keys in split_by_object(study, JOINT_SETTINGS_TYPE, targets, values, into):
        with writing_settings(study, obj, JOINT_SETTINGS_TYPE, targets) as obj:
            given = {key: values[key] for key in keys if key not in MEASURES}
            type_of(obj).fields.write_values(obj, given, Context(scene))
            for key in MEASURES.keys() & keys:
                setattr(obj, MEASURES[key].flag, values[key] is not False)
        written.append(obj)
    return first_in_use(written, removes_empty=bool(settings))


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
    plan = _attachment_plan(scene, record, marker, at)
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
    plan = _attachment_plan(scene, record, marker, at, obj)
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


def _attachment_plan(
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
    replaced = _targets(scene, replaces, is_body=False) if replaces else []
    if replaced and not (isinstance(record, Joint) and all(map(is_drawn_joint, replaced))):
        raise record.error("only a joint can replace others, and only those of the assembly.")
    with _naming(record):  # before anything is written
        for part in parts_in(record):
            scene.parts_named(part)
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


def contact_between(
    study: App.DocumentObject,
    name: str,
    first: Any,
    second: Any,
    *,
    simple: bool | None = None,
    **settings: Any,
) -> Contact:
    """The contact that two picks stand for, to be given to `add`. Their order does not matter.

    A pick is a whole part, or a pair such as (part, "Face3"). `settings` are friction, restitution and
    compliance. Two parts or faces give the contact of the parts' solids.

    With `simple`, the picks stand for simple shapes, such as a sphere and an endless plane, which a study
    measures again at each reading. So they do if one is a datum, a vertex or a circular edge, or if
    `settings` replace a measured value, such as the radius.
    """
    scene = current_scene(study)
    with prefixed(f"{Contact.title_of(name)}:"):
        picks = [given_pick(scene, given) for given in (first, second)]
        if simple is None and not settings.keys() <= parameters(SolidContact).keys():
            simple = True
        values = picked_contact(scene.posed, picks[0], picks[1], simple)
    if values["type"] == SolidContact.type:
        return Contact.from_json(values | settings | {"name": name})
    picks.sort(key=lambda where: scene.structure.pick(*where).name != values["body"])
    values["body"] = body = MeasuredBody(values["body"])
    body.picks, body.other = (picks[0], picks[1]), values["other"]
    return Contact.from_json(values | settings | {"name": name})


def cable_through(study: App.DocumentObject, name: str, picks: Iterable[Any], **settings: Any) -> Cable:
    """The cable whose ends and pulleys these picks are, in order. Give it to `add`, with them as `at`."""
    scene = current_scene(study)
    with prefixed(f"{Cable.title_of(name)}:"):
        route = route_through([scene.posed.pick(*given_pick(scene, given)) for given in picks])
    return Cable.from_json(settings | {"type": Cable.type, "name": name, "route": route})


def store_repairs(study: App.DocumentObject, repairs: Iterable[Repair]) -> None:
    """Add repairs to those that the study applies whenever it is read."""
    stored = type_of(require_study(study)).fields.read_values(study, Context(), ["repairs"])["repairs"]
    set_study(study, repairs=list(dict.fromkeys(StudySettings(repairs=(*stored, *repairs)).repairs)))


def store_result(study: App.DocumentObject, result: Result | PathLike, model: Model | None = None) -> None:
    """Keep a Result, or the file that it was saved to, in the document.

    It is current for as long as the study gives the model that it was solved for. A result knows that model,
    but for a file of an earlier release: that is never current, and `model` only says what was solved.
    """
    if solved := result_storage.solved_model(result):
        result_storage.write_result(require_study(study), result, solved)
    else:
        result_storage.write_result(require_study(study), result, model, edition=0)


def stored_result_path(study: App.DocumentObject) -> Path | None:
    """The stored result's file, which is read-only and lasts while the document is open."""
    return result_storage.result_path(require_study(study))


def stored_result(study: App.DocumentObject) -> Result | None:
    from ...results.result import Result

    path = stored_result_path(study)
    return None if path is None else Result.load(path)


def result_is_current(study: App.DocumentObject, model: Model | None = None) -> bool:
    """Whether this version solved the stored result, and the study still gives the model that was solved."""
    if stored_result_path(study) is None:
        return False
    try:
        return result_storage.result_belongs_to(study, model or load_document(study))
    except InputError:
        return False


def clear_result(study: App.DocumentObject) -> None:
    result_storage.remove_result(require_study(study))


def _naming(record: Record) -> AbstractContextManager[None]:
    """Errors that are raised inside start with the record's title."""
    return prefixed(str(record.error("")).rstrip())


def _targets(scene: DrawnScene, given: Any, is_body: bool) -> list[App.DocumentObject]:
    noun = "part" if is_body else "joint"
    targets = []
    for item in given if isinstance(given, list | tuple) else [given]:
        target = scene.object_named(item, is_body) if isinstance(item, str) else item
        if getattr(target, "Document", None) != scene.study.Document:
            raise InputError(f"{item!r:.60} is not a {noun} of the study's document.")
        if is_body and not scene.structure.members_of(target):
            raise InputError(f"'{target.Label}' is not a part of '{scene.assembly.Label}'.")
        if not is_body and not (is_drawn_joint(target) or marker_of(target).startswith("Joint.")):
            raise InputError(f"'{target.Label}' is not a joint.")
        targets.append(target)
    if not targets:
        raise InputError(f"Give at least one {noun}.")
    return list(dict.fromkeys(targets))
