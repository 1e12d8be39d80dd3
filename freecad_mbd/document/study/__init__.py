"""Making and editing a study from a script. Values are in SI units and world axes, as the design is drawn.

Parts and joints are given as document objects, or by label or internal name.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from ...assembly import Repair
from ...errors import InputError, prefixed
from ...model import Cable, SolidContact
from ...model.contacts import Contact
from ...model.parameters import parameters
from ..measuring.picked_contacts import picked_contact
from ..measuring.waypoints import route_through
from ..object_tree import Assembly
from ..objects import links
from ..objects.catalogue import STUDY, type_of
from ..objects.fields import Context
from ..objects.proxy import new_object
from ..objects.settings import StudySettings
from ..objects.sheets import linked_table
from ..session import App
from .assembly_motions import simulation_settings
from .attachment_plan import MeasuredBody, given_pick
from .colliding import set_collision, set_solid_contact
from .joint_edits import edit_joint, lock_joints, set_keys
from .part_and_joint_settings import merge_parts, set_body, set_joint
from .picked_paths import curve_along
from .records import add, change, pick_again
from .stored_results import clear_result, result_is_current, store_result, stored_result, stored_result_path
from .study_objects import assembly_of, current_scene, editing, is_study, require_study, studies
from .traced_contacts import cam_between, point_on_curve_between, profiles_between

__all__ = [
    "add",
    "cable_through",
    "cam_between",
    "change",
    "clear_result",
    "contact_between",
    "create_study",
    "curve_along",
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
