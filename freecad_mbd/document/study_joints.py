"""A study's own joints, and the friction, drives and limits that it gives to any joint."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from ..drawing import Drawing
from ..errors import quoted
from ..model.joints import Friction, Joint
from ..model.overrides import DEFAULT_RADIUS
from ..model.parameters import GROUND, BodyName
from .geometry import PinFinder, frame_at
from .objects.catalogue import JOINT_SETTINGS_TYPE, type_of
from .objects.fields import Context
from .objects.links import Missing
from .objects.settings import JOINT_SETTINGS
from .structure import Member
from .study_reading import Claim, StudyReader, winning

# The joints whose friction needs a radius, and the kind of face that proposes one.
_ROUND_FACES = {
    "revolute": "cylinder",
    "cylindrical": "cylinder",
    "screw": "cylinder",
    "pin_slot": "cylinder",
    "spherical": "sphere",
}
_TAKE_FRICTION = ("revolute", "prismatic")
_PER_FREEDOM = {"drive": "drives", "limits": "stops"}


class OwnJoints:
    """The joints that the study defines itself."""

    def __init__(self, reader: StudyReader) -> None:
        self._reader = reader
        self._replaces: dict[Any, list[str]] = {}
        self.parts: set[Member] = set()  # those that the joints hold
        for obj in reader.objects("Joint"):
            with reader.about(obj):
                linked = type_of(obj).fields.linked(obj, BodyName)
                self.parts.update([m for part in linked if part for m in reader.scene.members(part)])
                self._replaces[obj] = [joint.Name for joint in reader.targets(obj, "Replaces")]

    def make_room(self, drawing: Drawing) -> None:
        """Take out the constraints that are replaced, and the advice to define joints."""
        if self._replaces:
            drawing.warnings = [text for text in drawing.warnings if "define the joints" not in text]
        replaced = {alias for aliases in self._replaces.values() for alias in aliases}
        drawing.constraints = [c for c in drawing.constraints if c.alias not in replaced]
        drawing.broken = {alias: text for alias, text in drawing.broken.items() if alias not in replaced}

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


def apply_joint_settings(reader: StudyReader) -> None:
    scene = reader.scene
    claims: dict[str, list[Claim]] = defaultdict(list)
    for obj in reader.objects(JOINT_SETTINGS_TYPE):
        targets = reader.targets(obj, "Joints")
        for target in targets:
            with reader.about(obj):
                fields = type_of(obj).fields
                if not scene.has_joint(target):
                    _report_unused(reader, obj, target)
                    continue
                joint = scene.joint(target)
                values = fields.read_values(obj, Context(scene, joint=joint))
                values |= {key: _on_drawn_freedom(values.get(key), joint, target) for key in _PER_FREEDOM}
                claims[joint.name].append((obj, len(targets), _claimed(joint.replace(**values))))
    for name, found in claims.items():
        joint = scene.joints[name]
        values = _claimed(joint) | winning(found, name)
        changes: dict[str, Any] = {key: value for key, value in values.items() if isinstance(key, str)}
        for key in _PER_FREEDOM:
            changes[key] = one_or_several(
                [v for claim, v in values.items() if claim not in changes and claim[0] == key]
            )
        scene.joints[name] = joint.replace(**changes)


def _on_drawn_freedom(setting: Any, joint: Joint, target: Any) -> Any:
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


def _claimed(joint: Joint) -> dict[Any, Any]:
    """The settings that a joint has. Each freedom's drive, and its limits, are a claim of their own."""
    claimed: dict[Any, Any] = {}
    for key in JOINT_SETTINGS:
        if key in _PER_FREEDOM:
            claimed |= {(key, freedom): item for freedom, item in getattr(joint, _PER_FREEDOM[key]).items()}
        elif getattr(joint, key) is not None:
            claimed[key] = getattr(joint, key)
    return claimed


def _report_unused(reader: StudyReader, obj: Any, target: Any) -> None:
    """Friction in a joint that is not there changes nothing, but a drive that is lost changes the answer."""
    try:
        reader.scene.joint(target)
    except Missing as problem:
        if type_of(obj).fields.read_values(obj, Context(reader.scene), ["drive"]).get("drive"):
            raise
        reader.warnings.append(f"'{obj.Label}' of the study {problem}. It has no effect there.")


def apply_friction_everywhere(reader: StudyReader, friction: Friction) -> None:
    joints = reader.scene.joints
    for name, joint in joints.items():
        if joint.type in _TAKE_FRICTION:
            old = joint.friction or friction
            joints[name] = joint.replace(
                friction=old.replace(static=friction.static, kinetic=friction.kinetic)
            )
    if others := [name for name, joint in joints.items() if joint.dof and joint.type not in _TAKE_FRICTION]:
        reader.warnings.append(
            f"The friction of {friction.static:g} is for pins and sliders, so not for {quoted(others)}."
        )


def propose_radii(
    reader: StudyReader, drawn: Mapping[str, float | None], members: Mapping[str, list[Member]]
) -> None:
    """Give a radius to each friction that lacks one. `drawn` holds the reader's proposals, by joint."""
    joints, finder = reader.scene.joints, PinFinder()
    proposed, guessed = [], []
    for name, joint in joints.items():
        if joint.friction is None or joint.friction.radius is not None or joint.type not in _ROUND_FACES:
            continue
        radius = drawn.get(name) or _smallest_face(reader, finder, joint, members)
        if radius:
            proposed.append(f"'{name}' {radius * 1000:.6g} mm")
        else:
            guessed.append(name)
        joints[name] = joint.replace(friction=joint.friction.replace(radius=radius or DEFAULT_RADIUS))
    if proposed:
        reader.warnings.append(f"Friction acts at radii taken from the geometry: {', '.join(proposed)}.")
    if guessed:
        reader.warnings.append(
            f"No round face gives a radius for the friction of {quoted(guessed, 100)}, so "
            f"{DEFAULT_RADIUS * 1000:g} mm is assumed. Set the friction's radius in the study."
        )


def _smallest_face(
    reader: StudyReader, finder: PinFinder, joint: Any, members: Mapping[str, list[Member]]
) -> float | None:
    scene = reader.scene
    still = [m for m in scene.structure.members.values() if m.alias not in scene.body_names]
    axis = getattr(joint, "axis2", None) or joint.axis or (0.0, 0.0, 1.0)
    radii = [
        radius
        for body in joint.bodies
        for member in (still if body == GROUND else members[body])
        for radius in finder.radii(
            member.obj, scene.frame(member.obj), frame_at(joint.point, axis), _ROUND_FACES[joint.type]
        )
    ]
    return min(radii, default=None)
