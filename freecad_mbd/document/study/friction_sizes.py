"""Gives the friction of each joint the sizes that it lacks, from the solids, and says which were used."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Collection, Mapping
from functools import cached_property
from typing import Any, cast

from ...engine.layout.bearing_stiffness import GUIDES
from ...errors import quoted
from ...model.joints import AxisJoint, Friction
from ...model.notices import Notice, WarningKind
from ...model.overrides import ASSUMED, DEFAULT_RADIUS
from ...model.parameters import GROUND, JointName
from ...spatial import Vec
from ...spatial.vec3 import ZERO, Z, across, minus, norm, plus, unit
from ...units.formatting import format_quantity
from ..geometry.element_geometry import are_parallel, frame_at
from ..mass_properties.part_solids import solids_of
from ..measuring import bearings
from ..measuring.pin_radii import PinFinder
from ..objects import links
from ..objects.catalogue import JOINT_SETTINGS_TYPE, type_of
from ..objects.settings import MEASURES
from ..parts import Member
from .context import StudyReader

_PINS = ("revolute", "universal", "pin_slot")
_NO_RADIUS = Notice(
    WarningKind.RADIUS_ASSUMED,
    f"No round face gives a radius for the friction of {{}}, so {ASSUMED}.",
    "Set the friction's radius in the study.",
)
_NO_LENGTH = (
    "The parts of {} do not overlap, so no length of bearing is known, and tilting adds no friction. "
    "Set the friction's length in the study."
)
_NO_SHOULDER = "In {} no shoulders touch, so thrust rubs at the pin's radius."
# A plane's friction is off centre beyond this share of its spin radius.
_ECCENTRIC = 0.01
# A guide bears the weight if more than this share of it lies across the axis.
_LEANING = 0.1
_SAME_RADIUS = 1e-6  # relative; the quadrature of two equal shoulders differs by less


def apply_friction_everywhere(reader: StudyReader, friction: Friction) -> None:
    joints = reader.scene.joints
    for name, joint in joints.items():
        if joint.rubs:
            old = joint.friction or friction
            joints[name] = joint.replace(friction=old.with_coefficient(friction.static))
    if others := [name for name, joint in joints.items() if joint.dof and not joint.rubs]:
        reader.warnings.append(
            f"The friction of {friction.static:g} is not given to {quoted(others)}, where no surfaces rub."
        )


class FrictionSizes:
    """`drawn` holds the radii that were picked in the drawing, by joint, and `members` each body's parts."""

    def __init__(
        self,
        reader: StudyReader,
        drawn: Mapping[str, float | None],
        members: Mapping[str, list[Member]],
        gravity: Vec,
    ) -> None:
        self._reader, self._scene, self._drawn = reader, reader.scene, drawn
        parts = self._scene.structure.members.values()
        self._members = {**members, GROUND: [m for m in parts if m.alias not in self._scene.body_names]}
        self._finder = PinFinder()
        self._sides: dict[str, bearings.BodySolids] = {}
        self._overlaps: dict[str, bearings.Overlap | None] = {}
        self._used: dict[str, list[str]] = defaultdict(list)
        self._lacking: dict[str, list[str]] = defaultdict(list)  # the joints that each warning is about
        self._drawn_joints: list[Any] = list(self._scene.joints.values())  # before any is moved
        self._gravity = gravity

    def apply(self, with_friction: Collection[str] = ()) -> None:
        joints, warnings = self._scene.joints, self._reader.warnings
        no_length, no_thrust = self._opted_out("measure_length"), self._opted_out("measure_thrust_radius")
        joint: Any  # each size is only asked of the types of joint that have it
        for name, joint in joints.items():
            given = joint.friction or (Friction(static=0) if name in with_friction else None)
            if not (joint.rubs and given) or given.effort:
                continue
            joint, has_friction = joint.replace(friction=given), bool(given.static) or name in with_friction
            if given.radius is None:
                joint = self._with_radius(joint, has_friction)
            if has_friction and joint.type in GUIDES and given.length is None and name not in no_length:
                joint = self._with_length(joint)
            if has_friction and joint.type in _PINS and not given.thrust_radius and name not in no_thrust:
                joint = self._with_thrust_radius(joint)
            joints[name] = joint
        for what, used in self._used.items():
            warnings.append(f"Friction has {what} taken from the geometry: {', '.join(used)}.")
        warnings += [text.format(quoted(names, 100)) for text, names in self._lacking.items()]

    def _opted_out(self, measure: str) -> set[str]:
        """The joints for which some object of the study clears a flag."""
        objects = [*self._reader.objects(JOINT_SETTINGS_TYPE), *self._reader.objects("Joint")]
        return {
            self._scene.joint(target).name
            for obj in objects
            if not getattr(obj, MEASURES[measure].flag, True)
            for target in (links.remaining(obj, "Joints") or [obj])
            if self._scene.has_joint(target)
        }

    def _sized(self, joint: AxisJoint, what: str, **size: float) -> AxisJoint:
        (value,) = size.values()
        self._used[what].append(f"'{joint.name}' {format_quantity(value, 'm', 6)}")
        return _with_sizes(joint, **size)

    def _sides_of(self, joint: AxisJoint) -> tuple[bearings.BodySolids, bearings.BodySolids]:
        for body in set(joint.bodies) - self._sides.keys():
            parts = (solids_of(m.obj, self._scene.frame(m.obj)) for m in self._members[body])
            self._sides[body] = bearings.BodySolids([solid for solids in parts for solid in solids])
        return self._sides[joint.bodies[0]], self._sides[joint.bodies[1]]

    def _with_radius(self, joint: AxisJoint, has_friction: bool) -> AxisJoint:
        if joint.type == "planar":
            return self._with_spin_radius(joint, has_friction)
        if joint.rubs != "round" and joint.type != "pin_slot":
            return joint
        is_screw = joint.type in ("screw", "screw_coupling")
        radius = bearings.thread_radius(self._sides_of(joint), joint.point, joint.axis) if is_screw else None
        if joint.type in GUIDES and (found := self._overlap(joint)):
            radius = found.radius
        if radius := radius or self._drawn.get(joint.name) or self._smallest_face(joint):
            return self._sized(joint, "radii", radius=radius)
        if joint.rubs != "round":
            return self._unmeasured(joint, "it has no round face", "it turns freely")
        if has_friction:
            self._lacking[_NO_RADIUS].append(joint.name)
        return _with_sizes(joint, radius=DEFAULT_RADIUS)

    def _smallest_face(self, joint: AxisJoint) -> float | None:
        kind = "sphere" if joint.type == "spherical" else "cylinder"
        axes = [motion.axes[0] for motion in joint.motions() if motion.kind == "turn"] or [Z]
        radii = [
            radius
            for axis in axes
            for body in joint.bodies
            for m in self._members[body]
            for radius in self._finder.radii(
                m.obj, self._scene.frame(m.obj), frame_at(joint.point, axis), kind
            )
        ]
        return min(radii, default=None)

    def _with_spin_radius(self, joint: AxisJoint, has_friction: bool) -> AxisJoint:
        patch = bearings.patch(self._sides_of(joint), joint.axis)
        if patch is None:
            return self._unmeasured(joint, "no flat faces lie on each other", "it spins freely")
        centre = patch.area.centre
        radius = patch.area.mean_radius(centre, joint.axis)
        offset = across(minus(centre, joint.point), joint.axis)
        if has_friction and (patch.on_first or norm(offset) > _ECCENTRIC * radius):
            joint = self._centred(joint, offset, patch.on_first)
        return self._sized(joint, "radii", radius=radius)

    def _centred(self, joint: AxisJoint, offset: Vec, on_first: bool) -> AxisJoint:
        """A planar joint with its point, where friction acts, moved to the patch's centroid if that is safe.

        Moving the point or swapping the bodies changes what the joint's x and y mean.
        """
        starts = joint.initial_velocity is not None
        if starts or (joint.drives.keys() | joint.stops.keys()) - {"turn"} or joint.name in self._loaded:
            self._reader.warnings.append(
                Notice(
                    WarningKind.FRICTION_OFF_CENTRE,
                    f"The friction of '{joint.name}' acts at a point of '{joint.bodies[1]}' that is not the "
                    "centre of the smaller face, which matters if it spins.",
                    "Make that face its second reference.",
                )
            )
            return joint
        joint = joint.replace(point=plus(joint.point, offset))
        return self._reversed(joint, "face") if on_first else joint

    @cached_property
    def _loaded(self) -> set[str]:
        """The joints that a force of the study acts on."""
        forces = self._reader.objects("Force")
        targets = (target for obj in forces for target in type_of(obj).fields.linked(obj, JointName))
        return {self._scene.joint(t).name for t in targets if t is not None and self._scene.has_joint(t)}

    def _reversed(self, joint: AxisJoint, what: str) -> AxisJoint:
        """The joint with its bodies swapped and its axis reversed, which keeps its channels' signs."""
        self._reader.warnings.append(
            f"The {what} of '{joint.name}' travels with '{joint.bodies[0]}', so the joint's force and "
            "moment are those on that body."
        )
        return joint.replace(bodies=joint.bodies[::-1], axis=minus(ZERO, joint.axis))

    def _overlap(self, joint: AxisJoint) -> bearings.Overlap | None:
        if joint.name in self._overlaps:
            return self._overlaps[joint.name]
        others = [
            other.point
            for other in self._drawn_joints
            if other.name != joint.name
            and other.type in GUIDES
            and set(other.bodies) == set(joint.bodies)
            and are_parallel(other.axis, joint.axis, bearings.TILT)
        ]
        turns, support = joint.type != "prismatic", self._support(joint)
        found = bearings.overlap(self._sides_of(joint), joint.point, joint.axis, turns, others, support)
        return self._overlaps.setdefault(joint.name, found)

    def _with_length(self, joint: AxisJoint) -> AxisJoint:
        """The joint with its engaged length. Its point moves to the middle, in the shorter body."""
        found = self._overlap(joint)
        if found is None:
            self._lacking[_NO_LENGTH].append(joint.name)
            return joint
        joint = joint.replace(point=plus(joint.point, joint.axis, (found.low + found.high) / 2))
        if found.on_first and joint.type != "revolute":
            joint = self._reversed(joint, "guide")
        return self._sized(joint, "lengths", length=found.high - found.low)

    def _with_thrust_radius(self, joint: AxisJoint) -> AxisJoint:
        """The joint with a thrust radius each way: that of the shoulder, or else the pin's."""
        friction = cast(Friction, joint.friction)
        shoulders: list[float | None] = [None, None]
        if joint.type == "revolute":
            shoulders = bearings.shoulder_radii(self._sides_of(joint), joint.point, joint.axis)
        forward, reverse = (radius or friction.radius or 0.0 for radius in shoulders)
        if friction.reverse_thrust_radius is not None:
            reverse = friction.reverse_thrust_radius
        differs = not math.isclose(forward, reverse, rel_tol=_SAME_RADIUS)
        if any(shoulders):
            other = f" ({format_quantity(reverse, 'm', 6)} in reverse)" if differs else ""
            self._used["thrust radii"].append(f"'{joint.name}' {format_quantity(forward, 'm', 6)}{other}")
        elif joint.type == "revolute":
            self._lacking[_NO_SHOULDER].append(joint.name)
        return _with_sizes(joint, thrust_radius=forward, reverse_thrust_radius=reverse if differs else None)

    def _support(self, joint: AxisJoint) -> Vec | None:
        """The direction across the axis in which the first body holds the second against gravity."""
        weight = across(self._gravity, joint.axis)
        first, second = (self._depths.get(body, math.inf) for body in joint.bodies)
        if first == second or norm(weight) <= _LEANING * norm(self._gravity):
            return None
        return unit(weight if first > second else minus(ZERO, weight))

    @cached_property
    def _depths(self) -> dict[str, int]:
        """How many joints lie between the ground and each body that it carries."""
        neighbours = defaultdict(list)
        for first, second in (joint.bodies for joint in self._drawn_joints):
            neighbours[first].append(second)
            neighbours[second].append(first)
        depths, reached = {GROUND: 0}, [GROUND]
        for body in reached:
            for other in neighbours[body]:
                if other not in depths:
                    depths[other] = depths[body] + 1
                    reached.append(other)
        return depths

    def _unmeasured(self, joint: AxisJoint, why: str, outcome: str) -> AxisJoint:
        self._reader.warnings.append(
            f"The friction of '{joint.name}' has no radius, since {why}; so {outcome}. Set one in the study."
        )
        return joint


def _with_sizes(joint: AxisJoint, **sizes: float | None) -> AxisJoint:
    return joint.replace(friction=cast(Friction, joint.friction).replace(**sizes))
