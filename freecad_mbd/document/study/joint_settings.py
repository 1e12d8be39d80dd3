"""A study's own joints, and the friction, drives and limits that it gives to any joint."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from ...assembly import AssemblyDescription
from ...assembly.joint_mapping import BeyondLimit, unwrapped
from ...model.joints import Joint, Limits
from ...model.parameters import GROUND, BodyName
from ..objects.catalogue import COLLISION, JOINT_SETTINGS_TYPE, type_of
from ..objects.fields import Context
from ..objects.links import Missing
from ..objects.settings import JOINT_SETTINGS
from ..parts import Member
from ..session import App
from .context import Override, StudyReader, resolve_overrides

NO_STOPS = -1e9, 1e9  # the ends with which a study removes the drawn stops, and still gives ratings
_PER_FREEDOM = {"drive": "drives", "limits": "stops"}


class StudyJoints:
    """The joints that the study defines itself."""

    def __init__(self, reader: StudyReader) -> None:
        self._reader = reader
        self._replaces: dict[App.DocumentObject, list[str]] = {}
        self.parts: set[Member] = set()  # those that the joints hold
        for obj in reader.objects("Joint"):
            with reader.about(obj):
                linked = type_of(obj).fields.linked(obj, BodyName)
                self.parts.update([m for part in linked if part for m in reader.scene.members(part)])
                self._replaces[obj] = [joint.Name for joint in reader.targets(obj, "Replaces")]

    @property
    def holds_parts(self) -> bool:
        """Whether the study has a joint, a contact or a collision of its own."""
        return bool(self._replaces or self._reader.objects("Contact") or self._reader.objects(COLLISION))

    def remove_replaced(self, description: AssemblyDescription) -> None:
        """Take out the constraints that the study's joints replace."""
        replaced = {alias for aliases in self._replaces.values() for alias in aliases}
        description.constraints = [c for c in description.constraints if c.alias not in replaced]
        description.broken = {
            alias: text for alias, text in description.broken.items() if alias not in replaced
        }

    def add_to_scene(self) -> None:
        reader = self._reader
        for obj, replaced in self._replaces.items():
            with reader.about(obj):
                fields = type_of(obj).fields
                first, second = fields.read_values(obj, Context(reader.scene), ["bodies"])["bodies"]
                if first == second:
                    why = (
                        "neither of its parts moves" if first == GROUND else f"both its ends are on '{first}'"
                    )
                    reader.warnings.append(f"The study's joint '{obj.Label}' is left out, since {why}.")
                    continue
                # The geometry comes first, since it tells which values are angles and which are lengths.
                later = (*JOINT_SETTINGS, "initial")
                joint = reader.record(obj, fields.fields.keys() - later)
                values = fields.read_values(obj, Context(reader.scene, joint=joint), later)
                reader.scene.add_joint(joint.replace(**values), replaced)


def apply_joint_settings(reader: StudyReader, drawn_warnings: list[str]) -> None:
    """`drawn_warnings` lose those about limits that the study replaces."""
    scene = reader.scene
    overrides: dict[str, list[Override]] = defaultdict(list)
    for obj in reader.objects(JOINT_SETTINGS_TYPE):
        targets = reader.targets(obj, "Joints")
        for target in targets:
            with reader.about(obj):
                fields = type_of(obj).fields
                if not scene.has_joint(target):
                    _report_unused(reader, obj, target)
                    continue
                joint = scene.joint(target)
                values = fields.read_values(obj, Context(scene, joint=joint), JOINT_SETTINGS)
                values |= {key: _on_drawn_freedom(values.get(key), joint, target) for key in _PER_FREEDOM}
                overrides[joint.name].append((obj, len(targets), _overridden(joint.replace(**values))))
    for name, found in overrides.items():
        joint = scene.joints[name]
        given = resolve_overrides(found, name)
        limits = {override: item for override, item in given.items() if isinstance(item, Limits)}
        given |= {
            override: _over_drawn(item, joint.stops.get(override[1])) for override, item in limits.items()
        }
        kept = [given.get(("limits", freedom), drawn) for freedom, drawn in joint.stops.items()]
        if not _ends(kept) & _ends(joint.stops.values()):
            _forget_limits(joint, drawn_warnings)
        values = {
            override: item for override, item in (_overridden(joint) | given).items() if item is not None
        }
        changes: dict[str, Any] = {key: value for key, value in values.items() if isinstance(key, str)}
        for key in _PER_FREEDOM:
            changes[key] = one_or_several(
                [v for override, v in values.items() if override not in changes and override[0] == key]
            )
        scene.joints[name] = _wound_into_limits(joint.replace(**changes))


def _wound_into_limits(joint: Joint) -> Joint:
    """A drawing tells a hinge's angle only up to whole turns, so its limits choose among those."""
    if not (joint.type == "revolute" and joint.made_from and (limits := joint.stops.get("turn"))):
        return joint
    low = -math.inf if limits.min is None else limits.min
    high = math.inf if limits.max is None else limits.max
    start = unwrapped(joint.starts["turn"], low, high)
    is_bounded = math.isfinite(high - low)
    return joint.replace(initial=start) if is_bounded and low <= start <= high else joint


def _over_drawn(limits: Limits, drawn: Limits | None) -> Limits | None:
    """Limits with neither end remove the drawn ones, unless they have a restitution or ratings for them."""
    if (limits.min, limits.max) == NO_STOPS:
        return limits.replace(min=None, max=None)
    if limits.min is not None or limits.max is not None:
        return limits
    if limits.effort or limits.velocity:
        return limits.replace(min=drawn.min, max=drawn.max) if drawn else limits
    return drawn.replace(restitution=limits.restitution) if drawn and limits.restitution else None


def _ends(stops: Iterable[Limits | None]) -> set[tuple[float | None, float | None]]:
    return {(limits.min, limits.max) for limits in stops if limits}


def _forget_limits(joint: Joint, warnings: list[str]) -> None:
    mates = {constraint.name for constraint in joint.made_from}
    warnings[:] = [text for text in warnings if not (isinstance(text, BeyondLimit) and text.mate in mates)]


def _on_drawn_freedom(setting: Any, joint: Joint, target: App.DocumentObject) -> Any:
    """A drive or limit of a hinge or a slider keeps its meaning when a repair frees a second direction."""
    freedom = {"Revolute": "turn", "Slider": "slide"}.get(getattr(target, "JointType", ""))
    if (
        len(joint.coordinates) > 1
        and freedom in joint.coordinates
        and getattr(setting, "freedom", "") is None
    ):
        return setting.replace(freedom=freedom)
    return setting


def one_or_several(values: list[Any]) -> Any:
    return tuple(values) if len(values) > 1 else values[0] if values else None


def _overridden(joint: Joint) -> dict[Any, Any]:
    """The settings that a joint has. Each freedom's drive, and its limits, count separately."""
    overridden: dict[Any, Any] = {}
    for key in JOINT_SETTINGS:
        if key in _PER_FREEDOM:
            overridden |= {
                (key, freedom): item for freedom, item in getattr(joint, _PER_FREEDOM[key]).items()
            }
        elif getattr(joint, key) is not None:
            overridden[key] = getattr(joint, key)
    return overridden


def _report_unused(reader: StudyReader, obj: App.DocumentObject, target: App.DocumentObject) -> None:
    """Settings of an absent joint are a warning, or a fault if a drive is lost with them."""
    try:
        reader.scene.joint(target)
    except Missing as problem:
        if type_of(obj).fields.read_values(obj, Context(reader.scene), ["drive"]).get("drive"):
            raise
        reader.warnings.append(f"'{obj.Label}' of the study {problem}. It has no effect there.")
