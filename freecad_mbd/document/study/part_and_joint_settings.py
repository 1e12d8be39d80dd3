"""Giving settings to parts and joints, such as a mass, a support, a drive or friction."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from ...errors import InputError, prefixed, suggest
from ...model.parameters import Element, Flag, parameters
from ...spatial.vec3 import ZERO
from ..objects.catalogue import BODY_SETTINGS, JOINT_SETTINGS_TYPE, object_type, type_of
from ..objects.fields import Context
from ..objects.pick_fields import AttachedField
from ..objects.seat_fields import checked_seats
from ..objects.settings import JOINT_SETTINGS, MEASURES, TRANSMISSION_SETTINGS, BodySettings, JointSettings
from ..session import App
from .records import attachment_plan_of
from .scene import DrawnScene
from .settings_objects import first_in_use, split_by_object, writing_settings
from .study_objects import current_scene, given_targets
from .transmission_settings import require_setting

if TYPE_CHECKING:
    pass


def set_body(
    study: App.DocumentObject,
    parts: Any,
    *,
    into: App.DocumentObject | None = None,
    at: Any = None,
    **settings: Any,
) -> App.DocumentObject:
    """Give settings to one part, or to each of a list.

    Their mass, velocity, support and flexibility each have an object, which a second call changes. The first
    is returned. One whose settings are all taken back is removed.

    The settings are mass, density, com, inertia, massless, velocity, angular_velocity and support
    ("as_assembled", "free" or "grounded"). With flexible=True come element_size, modulus, poisson,
    yield_strength, damping, starts, modes and seats, such as {"Pin": ["Face3"]}. None takes back a number, a
    com or an inertia.
    `into` names the object to change, which then serves these parts in place of its own. `at` ties `com` to a
    pick, as in `add`.
    """
    scene = current_scene(study)
    merged = dict(scene.merged_bodies())
    targets = given_targets(
        scene, merged.get(parts, parts) if isinstance(parts, str) else parts, is_body=True
    )
    if seats := BodySettings.from_json(settings).seats:  # before anything is written
        if len(targets) > 1 and not settings.get("merge") and parts not in list(merged):
            raise InputError("Seats are faces of one part. Give each part its own settings.")
        checked_seats(scene, targets[0], seats)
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
    plan = attachment_plan_of(scene, checked, BODY_SETTINGS, at, obj, context.carriers)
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
    targets = given_targets(scene, joints, is_body=False)
    values = {}
    for key, value in settings.items():
        if key not in (known := (*JOINT_SETTINGS, *TRANSMISSION_SETTINGS, *MEASURES)):
            raise InputError(f"A joint has no setting '{key}'. {suggest(key, known)}")
        kind = Flag() if key in MEASURES else parameters(JointSettings)[key].kind
        if key in TRANSMISSION_SETTINGS and value is not None:
            require_setting(targets, key)
        if key == "housing" and value is not None:
            value = (
                value if isinstance(value, str) else scene.name_of(given_targets(scene, value, True)[0], True)
            )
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
