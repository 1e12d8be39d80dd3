"""How the objects that a study links to relate to the names and poses of a model."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np

from ...assembly import Assembled
from ...errors import InputError, suggest
from ...model.bodies import Body
from ...model.joints import Joint
from ...model.parameters import GROUND
from ...spatial import Transform, Vec
from .. import object_tree
from ..measuring.outlines import Tracing, trace
from ..object_tree import Assembly
from ..objects.catalogue import children, marker_of
from ..objects.links import Missing
from ..parts import BrokenReference, Member, PosedStructure, Structure
from ..picks.selection import Picked
from ..session import App


class DrawnScene:
    """The design as it is drawn. Scripts' names are resolved against this when a study is written."""

    def __init__(self, study: App.DocumentObject, assembly: Assembly) -> None:
        self.study = study
        self.assembly = assembly
        self.tracings: dict[App.DocumentObject, Tracing] = {}  # of the saved objects that have been read

    @cached_property
    def structure(self) -> Structure:
        return Structure(self.assembly)

    @cached_property
    def posed(self) -> Structure:
        """Resolves picks in this scene's pose."""
        return PosedStructure(self.structure, self.move_of)

    def members(self, obj: App.DocumentObject) -> list[Member]:
        if members := self.structure.members_of(obj):
            return members
        raise Missing(f"refers to '{obj.Label}', which is not a part of '{self.assembly.Label}'")

    def member(self, obj: App.DocumentObject) -> Member:
        return self.members(obj)[0]

    def frame(self, part: App.DocumentObject) -> Transform:
        if part is None:
            return np.eye(4)
        member = self.member(part)
        if part != member.obj:  # it may since have become a step in making a part, or a piece of one
            with suppress(BrokenReference):
                return self.posed.pick(part).frame
        return self.move_of(member) @ member.frame

    def move_of(self, member: Member | None) -> Transform:
        """The displacement of a part from its drawn pose to its pose in this scene."""
        return np.eye(4)

    def trace(self, kind: str, picks: tuple[Picked, Picked], likely: Sequence[Vec]) -> Tracing:
        return trace(kind, self.structure, picks, likely, self.move_of)

    def name_of(self, target: App.DocumentObject, is_body: bool) -> str:
        if not is_body:
            return target.Label
        return GROUND if target is None else self.member(target).name

    def joint(self, target: App.DocumentObject) -> Joint | None:
        return None

    def object_named(self, name: str, is_body: bool) -> App.DocumentObject:
        if is_body and name == GROUND:
            return None
        known = self._parts() if is_body else self.joint_objects()
        if name not in known:
            noun = "part" if is_body else "joint"
            raise InputError(f"There is no {noun} '{name}'. {suggest(name, known)}")
        return known[name]

    def parts_named(self, part: Any) -> list[App.DocumentObject]:
        """What an object or its name means: a part, a holder of parts, or the parts of a merged body."""
        if isinstance(part, str):
            if merged := dict(self.merged_bodies()).get(part):
                return merged
            if part in (known := self._parts()):
                return [known[part]]
            named = object_tree.objects_named(object_tree.document_of(self.assembly), part)
            if not (holders := [obj for obj in named if self.structure.members_of(obj)]):
                labels = [member.name for member in self.structure.members.values()]
                raise InputError(f"There is no part '{part}'. {suggest(part, labels)}")
            return holders[:1]
        if not object_tree.is_object(part):
            raise InputError(f"Give a part as its object or its label, not as {part!r:.60}.")
        if part.Document != object_tree.document_of(self.assembly) or not self.structure.members_of(part):
            raise InputError(f"'{part.Label}' is not a part of '{self.assembly.Label}'. Choose one that is.")
        return [part]

    def _parts(self) -> dict[str, Any]:
        members = self.structure.members.values()
        merged = {label: parts[0] for label, parts in self.merged_bodies() if parts}
        return {m.alias: m.obj for m in members} | {m.name: m.obj for m in members} | merged

    def merged_bodies(self) -> list[tuple[str, list[App.DocumentObject]]]:
        """The name and the parts of each body that the study merges."""
        return [(obj.Label, obj.Parts) for obj in children(self.study) if getattr(obj, "Merge", False)]

    def merged_with(self, member: Member | None) -> list[App.DocumentObject]:
        """The parts of the merged body that a part belongs to, if any."""
        return next((parts for _, parts in self.merged_bodies() if member and member.obj in parts), [])

    def joint_objects(self) -> dict[str, Any]:
        """Later entries win: the studied assembly's joints over others', and the study's own over those."""
        drawn = [obj for obj in self.study.Document.Objects if is_drawn_joint(obj)]
        drawn.sort(key=lambda obj: self.assembly in obj.InList)
        joints = drawn + [obj for obj in children(self.study) if marker_of(obj).startswith("Joint.")]
        return {obj.Name: obj for obj in joints} | {obj.Label: obj for obj in joints}


def is_drawn_joint(obj: App.DocumentObject) -> bool:
    """Whether this is a joint of the Assembly workbench, or a constraint of A2plus or Assembly3."""
    marks = ("JointType", "SubElement1", "_ConstraintType")
    return not object_tree.is_link(obj) and any(hasattr(obj, mark) for mark in marks)


class ModelScene(DrawnScene):
    """The design at time zero, filled in step by step while a study is read."""

    def __init__(self, study: App.DocumentObject, assembly: Assembly) -> None:
        super().__init__(study, assembly)
        self.body_names: dict[str, str] = {}  # by the alias of each part that moves
        self._moves: dict[str, Transform] = {}
        self.joints: dict[str, Joint] = {}  # by name
        self.joint_names: dict[str, str] = {}  # by the internal name of each constraint or own joint

    def move_of(self, member: Member | None) -> Transform:
        return self.move_of_body(self.body_names.get(member.alias) if member else None)

    def name_of(self, target: App.DocumentObject, is_body: bool) -> str:
        if not is_body:
            return self.joint(target).name
        if target is None:
            return GROUND
        names = {self.body_names.get(member.alias, GROUND) for member in self.members(target)}
        if len(names) > 1:
            raise Missing(f"refers to '{target.Label}', whose parts move separately. Choose one of them")
        return names.pop()

    def add_bodies(self, bodies: list[Body], members: dict[str, list[Member]]) -> None:
        for body in bodies:
            self.body_names |= {member.alias: body.name for member in members[body.name]}
            if body.closing_move:
                self._moves[body.name] = body.closing_transform

    def move_of_body(self, name: str | None) -> Transform:
        """The displacement of a body from its drawn pose to the one in which its joints are closed."""
        return self._moves.get(name or GROUND, np.eye(4))

    def add_drawn_joints(self, assembled: Assembled) -> None:
        self.joints |= {joint.name: joint for joint in assembled.joints}
        self.joint_names |= assembled.joint_names

    def add_joint(self, joint: Joint, stands_for: list[str]) -> None:
        if joint.name in self.joints:
            raise InputError(
                f"Two joints are named '{joint.name}'. Rename one, or have one replace the other."
            )
        self.joints[joint.name] = joint
        self.joint_names |= dict.fromkeys([joint.alias, *stands_for], joint.name)

    def has_joint(self, target: App.DocumentObject) -> bool:
        return target.Name in self.joint_names

    def joint(self, target: App.DocumentObject) -> Joint:
        if not self.has_joint(target):
            raise Missing(
                f"refers to '{target.Label}', which is not a working joint of the model: it is suppressed, "
                "broken or in another assembly, or joins parts that cannot move against each other"
            )
        return self.joints[self.joint_names[target.Name]]
