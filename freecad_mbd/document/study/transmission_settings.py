"""What a study gives to a gear, a worm, a rack or a belt: its efficiency, angles, backlash and the like."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from ...errors import InputError, listed
from ...model import Belt, Gear, RackPinion, ScrewCoupling, Worm
from ...model.joints import Joint
from ...model.parameters import Record, parameters
from ..measuring.transmissions import with_radius
from ..objects import links
from ..objects.catalogue import JOINT_SETTINGS_TYPE, marker_of, type_of
from ..objects.fields import Context
from ..objects.settings import TRANSMISSION_SETTINGS
from ..session import App
from .context import Override, StudyReader, resolve_overrides

# What each of the Assembly workbench's couplings may be read as.
DRAWN_TYPES: dict[str, tuple[type[Joint], ...]] = {
    "Gears": (Gear, Worm, Belt),
    "Belt": (Belt, Gear, Worm),
    "RackPinion": (RackPinion,),
    "Screw": (ScrewCoupling,),
}
_HIDDEN_IN_A_GEARBOX = ("radius", "pressure_angle", "helix_angle", "pretension")


def _keys_of(record: type[Record]) -> list[str]:
    """The radii of gears follow from their axes, and a pinion's is its ratio."""
    has_radius = issubclass(record, Worm | Belt)
    keys = TRANSMISSION_SETTINGS if "efficiency" in parameters(record) else ()
    return [key for key in keys if key in parameters(record) and (key != "radius" or has_radius)]


def transmission_keys(joint: Joint) -> list[str]:
    """The settings of transmissions that mean something for this joint."""
    hidden = _HIDDEN_IN_A_GEARBOX if getattr(joint, "is_gearbox", False) else ()
    return [key for key in _keys_of(type(joint)) if key not in hidden]


def require_setting(targets: Iterable[App.DocumentObject], key: str) -> None:
    """Refuse a setting that a joint of that type cannot have, however it is drawn."""
    for target in targets:
        drawn = DRAWN_TYPES.get(getattr(target, "JointType", ""), ())
        records = [type_of(target).fields.record] if marker_of(target) else drawn
        known = list(dict.fromkeys(own for record in records for own in _keys_of(record)))
        if key not in known:
            remedy = f"It takes {listed(known)}." if known else "That is a setting of gears, racks or belts."
            raise InputError(f"Joint '{target.Label}' has no {key}. {remedy}")


def with_settings(joint: Joint, values: Mapping[str, Any]) -> Joint:
    values = dict(values)
    if isinstance(joint, Belt) and "radius" in values:
        joint = with_radius(joint, values.pop("radius"))
    return joint.replace(**values)


def apply_transmission_settings(reader: StudyReader) -> dict[str, list[str]]:
    """Returns the names of the settings that were given, by joint."""
    scene = reader.scene
    overrides: dict[str, list[Override]] = defaultdict(list)
    for obj in reader.objects(JOINT_SETTINGS_TYPE):
        with reader.about(obj):
            values = type_of(obj).fields.read_values(obj, Context(scene), TRANSMISSION_SETTINGS)
            given = {key: value for key, value in values.items() if value is not None}
            targets = links.remaining(obj, "Joints") if given else []
            for joint in map(scene.joint, filter(scene.has_joint, targets)):
                own = {key: given[key] for key in transmission_keys(joint) if key in given}
                with_settings(joint, own)  # so that an error names this object
                overrides[joint.name].append((obj, len(targets), own))
                if unused := [key.replace("_", " ") for key in given if key not in own]:
                    kind = "gearbox" if getattr(joint, "is_gearbox", False) else joint.type.replace("_", " ")
                    reader.warnings.append(
                        f"'{obj.Label}' of the study gives {listed(unused)} to the {kind} '{joint.name}', "
                        "where that has no effect."
                    )
    settings = {name: resolve_overrides(found, name) for name, found in overrides.items()}
    for name, values in settings.items():
        scene.joints[name] = with_settings(scene.joints[name], values)
    return {name: list(values) for name, values in settings.items()}
