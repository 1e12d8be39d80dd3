"""The joints of FreeCAD's own Assembly workbench. It branches on the data, never on the version."""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from ...errors import InputError, quoted
from ...spatial import Transform
from .. import object_tree
from ..geometry.element_geometry import are_parallel
from ..internal_units import frame_of, metres, radians
from ..joint_ends import reference_of, stored_placement
from ..object_tree import Assembly
from ..parts import BrokenReference, Member, Pick, Structure
from ..session import App
from .description_builder import DescriptionBuilder, whole
from .distance import angle_relation, distance_relation, is_reversed
from .negative_lengths import ZeroedLengths
from .subassemblies import Instance, source_assembly

_ALONG = 0.0447  # rad; a joint this near to the axis of a rack or a pinion tells how that part moves
_RELATIONS = {
    "Fixed": "fixed",
    "Revolute": "revolute",
    "Cylindrical": "cylindrical",
    "Slider": "slider",
    "Ball": "ball",
    "Distance": "",  # it depends on the geometry
    "Parallel": "parallel",
    "Perpendicular": "angle",
    "Angle": "angle",
    "RackPinion": "rack_pinion",
    "Screw": "screw",
    "Gears": "gear",
    "Belt": "belt",
}


def entries(assembly: Assembly) -> list[App.DocumentObject]:
    """The joints, grounds and rigid groups of an assembly or of a flexible sub-assembly."""
    groups = [obj for obj in assembly.Group if obj.TypeId == "Assembly::JointGroup"]
    return object_tree.without_folders(groups)


def joints(assembly: Assembly) -> list[App.DocumentObject]:
    return [obj for obj in entries(assembly) if hasattr(obj, "JointType")]


def count_joints(assembly: Assembly) -> int:
    """The number of its joints, with those of its flexible sub-assemblies."""
    return len(joints(assembly)) + sum(
        count_joints(obj) for obj in object_tree.children_of(assembly) if object_tree.is_flexible(obj)
    )


def _is_off(joint: App.DocumentObject) -> bool:
    return bool(getattr(joint, "Suppressed", False)) or not getattr(joint, "Activated", True)


@dataclass
class _Joint:
    """A joint whose references are resolved."""

    obj: App.DocumentObject
    label: str
    alias: str
    picks: tuple[Pick, Pick]
    frames: tuple[Transform, Transform]

    def reverse(self) -> None:
        self.picks, self.frames = self.picks[::-1], self.frames[::-1]


def read(builder: DescriptionBuilder) -> None:
    _Reader(builder).read()


class _Reader:
    def __init__(self, builder: DescriptionBuilder) -> None:
        self._builder = builder
        self._structure = builder.structure
        self._joints: list[_Joint] = []
        self._sources: dict[App.DocumentObject, Structure] = {}
        self._zeroed = ZeroedLengths()
        self._recovered: list[str] = []

    def read(self) -> None:
        structure = self._structure
        self._builder.grounded.update(self._grounded(structure))
        for joint in joints(structure.assembly):
            self._resolve(joint, joint.Label, joint.Name, structure.pick)
        self._rigid_groups(structure, "", lambda member: member)
        for branch in structure.branches:
            if object_tree.is_flexible(branch):
                self._sub_assembly(branch)
        self._put_racks_first()
        for resolved in self._joints:
            self._add(resolved)
        if self._recovered:
            self._builder.warn(
                "This FreeCAD turns the negative lengths of older files into 0. Their values were read from "
                f"the file: {', '.join(dict.fromkeys(self._recovered))}. "
                "Enter them in the joints again before you save, or they are lost."
            )

    def _grounded(self, structure: Structure) -> list[Member]:
        members = []
        for ground in entries(structure.assembly):
            if not hasattr(ground, "ObjectToGround") or _is_off(ground):
                continue
            if ground.ObjectToGround is None:
                self._builder.warn(f"'{ground.Label}' grounds a part that was deleted. Ground another part.")
            else:
                members += self._anchors(structure, ground.ObjectToGround)
        if _grounds_by_lock(structure.assembly.Document):
            members += [member for member in structure.members.values() if _is_locked(member.obj)]
        return members

    def _anchors(self, structure: Structure, obj: App.DocumentObject) -> list[Member]:
        """The parts that grounding an object holds: of a flexible sub-assembly, its own grounded ones."""
        is_flexible = obj in structure.branches and object_tree.is_flexible(obj)
        if is_flexible and (instance := self._instance(structure, obj)):
            try:
                return [instance.copy_of(member)[0] for member in self._grounded(instance.source)]
            except BrokenReference:
                return []  # the joints of the part that is lacking report it
        return structure.members_of(obj)

    def _instance(self, structure: Structure, link: App.DocumentObject) -> Instance | None:
        source = source_assembly(link)
        if source is None:
            return None
        if source not in self._sources:
            self._sources[source] = Structure(source)
        return Instance(structure, link, self._sources[source])

    def _sub_assembly(self, link: App.DocumentObject) -> None:
        instance = self._instance(self._structure, link)
        copies = joints(link)
        if instance is None:  # its file is missing: the copies at least name what is lost
            for copy in copies:
                self._resolve(copy, copy.Label, copy.Name, self._structure.pick)
            return
        anchor = next(iter(self._grounded(instance.source)), None)

        def pick(obj: App.DocumentObject, subname: str) -> Pick:
            return instance.carry(instance.source.pick(obj, subname), anchor)

        originals = joints(instance.source.assembly)
        for joint in filter(_is_off, originals):
            self._builder.switched_off(joint.Label)
        stale = False
        # FreeCAD pairs the copies with the joints that are switched on, in order.
        for joint, copy in zip_longest([joint for joint in originals if not _is_off(joint)], copies):
            if joint is not None and copy is not None and joint.JointType == copy.JointType:
                self._resolve(joint, copy.Label, copy.Name, pick)
                continue
            stale = True
            if joint is not None:
                self._resolve(joint, joint.Label, f"{link.Name}.{joint.Name}", pick)
        self._rigid_groups(instance.source, f"{link.Name}.", lambda member: instance.copy_of(member)[0])
        if stale:
            self._builder.warn(
                f"The joints listed under the sub-assembly '{link.Label}' are out of date, so those of its "
                f"source '{instance.source.assembly.Label}' were read. Recompute the document and save it."
            )

    def _rigid_groups(self, structure: Structure, prefix: str, place: Callable[[Member], Member]) -> None:
        for group in entries(structure.assembly):
            if not hasattr(group, "ObjectsToRigidGroup"):
                continue
            if _is_off(group):
                self._builder.switched_off(group.Label)
                continue
            try:
                found = [place(m) for obj in group.ObjectsToRigidGroup for m in structure.members_of(obj)]
            except BrokenReference as problem:
                self._builder.broken(group.Label, prefix + group.Name, problem)
                continue
            members = [
                member for member in dict.fromkeys(found) if object_tree.missing_file(member.obj) is None
            ]
            for member in members[1:]:
                label, alias = group.Label, prefix + group.Name
                if len(members) > 2:
                    label, alias = f"{label} ({member.name})", f"{alias}.{member.alias}"
                picks = whole(members[0]), whole(member)
                self._builder.add(label, alias, "Rigid group", "fixed", picks, (member.frame, member.frame))

    def _resolve(
        self,
        joint: App.DocumentObject,
        label: str,
        alias: str,
        pick: Callable[[App.DocumentObject, str], Pick],
    ) -> None:
        if _is_off(joint):
            self._builder.switched_off(label)
            return
        if joint.JointType not in _RELATIONS:
            raise InputError(
                f"Joint '{label}' is of the type '{joint.JointType}', which this version cannot read. "
                f"Suppress it, or change it to one of {quoted(_RELATIONS, 13)}."
            )
        try:
            first, second = (pick(*_reference(joint, side)) for side in "12")
        except BrokenReference as problem:
            self._builder.broken(label, alias, problem)
            return
        start, end = (frame_of(stored_placement(joint, side)) for side in "12")
        frames = first.frame @ start, second.frame @ end
        self._joints.append(_Joint(joint, label, alias, (first, second), frames))

    def _put_racks_first(self) -> None:
        """Order each rack and pinion with the rack first: the side that slides along its frame's z."""
        racks = [joint for joint in self._joints if joint.obj.JointType == "RackPinion"]
        if not racks:
            return
        ends: dict[Member | None, list[tuple[str, Transform, Member | None]]] = defaultdict(list)
        for joint in self._joints:
            for side in (0, 1):
                other = joint.picks[1 - side].member
                ends[joint.picks[side].member].append((joint.obj.JointType, joint.frames[side], other))

        def slides(member: Member | None, frame: Transform) -> float:
            """The evidence, from the joints of a part and then of those fixed to it."""
            parts = [member]
            for part in parts:
                kinds = {
                    kind for kind, guide, _ in ends[part] if are_parallel(guide[:3, 2], frame[:3, 2], _ALONG)
                }
                if kinds & {"Slider", "Revolute"}:
                    return (("Slider" in kinds) - 0.5 * ("Revolute" in kinds)) * (2 if part is member else 1)
                parts += {other for kind, _, other in ends[part] if kind == "Fixed"}.difference(parts)
            return 0

        for rack in racks:
            if slides(rack.picks[1].member, rack.frames[1]) > slides(rack.picks[0].member, rack.frames[0]):
                rack.reverse()

    def _add(self, joint: _Joint) -> None:
        obj = joint.obj
        kind = obj.JointType
        relation = _RELATIONS[kind]
        values: dict[str, Any] = {}
        if kind in ("Slider", "Cylindrical"):
            values["length_limits"] = _limits(obj, "Length", lambda name: self._length(joint, name))
        if kind in ("Revolute", "Cylindrical"):
            values["angle_limits"] = _limits(obj, "Angle", lambda name: radians(getattr(obj, name)))
        if kind == "Distance":
            if is_reversed(*(pick.geometry.kind for pick in joint.picks)):
                joint.reverse()
            first, second = (pick.geometry.kind for pick in joint.picks)
            radii = sum(pick.source_radius for pick in joint.picks)
            relation, values["value"] = distance_relation(
                first, second, self._length(joint, "Distance"), radii
            )
            kind = f"Distance ({first} to {second})"
        elif relation == "angle":
            relation, values["value"] = angle_relation(
                math.pi / 2 if kind == "Perpendicular" else _angle(obj)
            )
        elif kind in ("RackPinion", "Screw", "Gears", "Belt"):
            values["value"] = self._length(joint, "Distance")
            if kind in ("Gears", "Belt"):
                values["value2"] = self._length(joint, "Distance2")
            if 0 in values.values():
                size = "pitch" if kind == "Screw" else "radius"
                self._builder.broken(joint.label, joint.alias, f"has a {size} of 0. Enter it in the joint.")
                return
        self._builder.add(joint.label, joint.alias, kind, relation, joint.picks, joint.frames, **values)

    def _length(self, joint: _Joint, name: str) -> float:
        saved = self._zeroed.saved_value(joint.obj, name)
        if saved is None:
            return metres(getattr(joint.obj, name))
        self._recovered.append(f"{name} of '{joint.label}' is {saved:g} mm")
        return metres(saved)


def _angle(joint: App.DocumentObject) -> float:
    """The angle of an Angle joint in rad. FreeCAD 1.0 keeps it in Distance."""
    in_distance = isinstance(joint.Distance, float) or not hasattr(joint, "Angle")
    return radians(joint.Distance if in_distance else joint.Angle)


def _limits(
    joint: App.DocumentObject, quantity: str, value: Callable[[str], float]
) -> tuple[float | None, float | None]:
    least, most = (
        value(name) if getattr(joint, f"Enable{name}", False) else None
        for name in (f"{quantity}Min", f"{quantity}Max")
    )
    if least is not None and most is not None and least > most:
        return most, least
    return least, most


def _reference(joint: App.DocumentObject, side: str) -> tuple[App.DocumentObject, str]:
    """The object and sub-name of one end, in any of the forms that FreeCAD has saved them in."""
    reference = reference_of(joint, side)
    if reference[0] is not None:
        return reference[0], reference[1][0] if reference[1] else ""
    # Before 1.0 a joint named the moving part, an object somewhere in it, and an element of that.
    part, inner = getattr(joint, f"Part{side}", None), getattr(joint, f"Object{side}", None)
    part = joint.Document.getObject(part) if part and isinstance(part, str) else part
    if part and inner:
        old = isinstance(inner, str)
        name, element = (inner, getattr(joint, f"Element{side}", "")) if old else (inner[0].Name, inner[1][0])
        if (path := _path_to(part, name)) is not None:
            return part, path + element
    which = "first" if side == "1" else "second"
    raise BrokenReference(f"no {which} part: it was deleted or never picked. Pick one, or delete the joint.")


def _path_to(obj: App.DocumentObject, name: str) -> str | None:
    if obj.Name == name:
        return ""
    for child in object_tree.children_of(obj.getLinkedObject(True)):
        if (path := _path_to(child, name)) is not None:
            return f"{child.Name}.{path}"
    return None


def _grounds_by_lock(document: App.Document) -> bool:
    """Whether a read-only Placement grounds a part, as it does after FreeCAD 1.1."""
    versions = ".".join(App.Version()[:2]), document.getProgramVersion()
    return any(tuple(map(int, re.findall(r"\d+", version)[:2])) > (1, 1) for version in versions)


def _is_locked(obj: App.DocumentObject) -> bool:
    names = [name for name in ("Placement", "LinkPlacement") if name in obj.PropertiesList]
    return any("ReadOnly" in obj.getPropertyStatus(name) for name in names)
