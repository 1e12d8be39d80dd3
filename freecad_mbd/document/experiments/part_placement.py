"""Reassembles the rebuilt parts of an assembly on the branch that they were on."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace

import numpy as np

from ...assembly import AssemblyDescription, DrawnConstraint
from ...assembly.reassembly import Reassembler
from ...errors import InputError
from ...spatial import Transform
from .. import object_tree
from ..object_tree import Assembly, document_of
from ..objects.catalogue import type_of
from ..objects.pick_fields import MATE, AttachedField
from ..parts import Member, Structure
from ..readers import STEEL_DENSITY, read_assembly
from ..session import App
from ..study.body_settings import BodyOverrides
from ..study.context import StudyReader
from ..study.joint_closure import RELATIONS, moved_description, study_constraint
from ..study.joint_settings import StudyJoints
from ..study.scene import DrawnScene
from ..study.study_reader import Reading
from .dimensions import Dimension
from .joint_frames import JointFrames

_UNMOVED = 1e-13  # m or rad; setting a Placement that differs by round-off would only touch the part
_SAME_PLACEMENT = 1e-12  # mm, and of a quaternion


class PartPlacer:
    """Records how an assembly is put together. Make it before anything changes."""

    def __init__(self, reading: Reading) -> None:
        self._study, self._assembly, self._model = reading.study, reading.assembly, reading.model
        structure = Structure(self._assembly)
        # Each part in the world, with the joints closed.
        moves = reading.closing_moves()
        self._closed = {obj: moves.get(obj, np.eye(4)) @ m.frame for obj, m in structure.members.items()}
        self._placements = {obj: obj.Placement for obj in self._closed}
        self.frames = JointFrames(self._assembly)
        self._own = self._study_joints()
        # A joint with no pick stays where it is in its first part, whatever becomes of its point.
        scene = _ClosedScene(self._study, self._assembly, self._closed)
        self._unpicked = {
            obj: study_constraint(scene, obj).frames[0] for obj in self._own if not _is_picked(obj)
        }
        driven = {
            alias: ["turn" if joint.coordinates[freedom] == "rad" else "slide" for freedom in joint.drives]
            for alias, name in reading.joint_names.items()
            if (joint := reading.model.joint(name)).drives
        }
        self._reassembler = Reassembler(self._drawing(())[0], reading.repairs, driven)

    def _study_joints(self) -> list[App.DocumentObject]:
        held = {joint.alias for joint in self._model.joints if joint.type in RELATIONS}
        objects = StudyReader(self._study, self._assembly, True).objects("Joint")
        return [obj for obj in objects if obj.Name in held]

    def pose(self, varied: Collection[Dimension], rebuild: Callable[[float], None] | None = None) -> None:
        """Move the parts so that the joints close.

        `rebuild(share)` gives the design that share of the change. It starts and ends with all of it.
        """
        placed = [obj for obj in self._closed if self._is_placed(obj, varied)]
        description, members = self._drawing(placed)
        now = 1.0

        def resized(share: float) -> AssemblyDescription:
            nonlocal now
            if share == 1:
                return description
            if rebuild is None:
                raise InputError(f"The parts of '{self._assembly.Label}' come apart at this size.")
            rebuild(now := share)
            return self._drawing(placed)[0]

        names = [name for name, parts in members.items() if any(member.obj in placed for member in parts)]
        moves = self._reassembler.follow(resized, names)
        if rebuild is not None and now != 1:
            rebuild(1.0)
        for name, parts in members.items():
            for member in parts:
                if member.obj not in placed:
                    frame = moves.get(name, np.eye(4)) @ self._closed.get(member.obj, member.frame)
                    if abs(frame - member.parent @ object_tree.placement(member.obj)).max() > _UNMOVED:
                        member.place(frame)

    def _is_placed(self, obj: App.DocumentObject, varied: Collection[Dimension]) -> bool:
        """Whether the change itself has set a part's Placement."""
        is_bound = (
            any("Placement" in path for path, _ in obj.ExpressionEngine)
            or any(dimension.obj == obj and "Placement" in dimension.name for dimension in varied)
            or object_tree.is_attached(obj)
        )
        return is_bound and not obj.Placement.isSame(self._placements[obj], _SAME_PLACEMENT)

    def _drawing(
        self, placed: Collection[App.DocumentObject]
    ) -> tuple[AssemblyDescription, dict[str, list[Member]]]:
        """The constraints as they are now, with the parts where they were; and the parts of each body."""
        reader = StudyReader(self._study, self._assembly, True)
        bodies = BodyOverrides(reader)
        description = read_assembly(document_of(self._assembly), self._assembly)
        StudyJoints(reader).remove_replaced(description)
        members = reader.scene.structure.members
        poses = {
            obj: m.frame if obj in placed else self._closed.get(obj, m.frame) for obj, m in members.items()
        }
        back = {member.name: poses[obj] @ np.linalg.inv(member.frame) for obj, member in members.items()}
        description = moved_description(description, back)
        scene = _ClosedScene(self._study, self._assembly, poses)
        description.constraints += [self._study_constraint(scene, obj) for obj in self._own]
        bodies.apply(description, STEEL_DENSITY)
        return description, bodies.members

    def _study_constraint(self, scene: DrawnScene, obj: App.DocumentObject) -> DrawnConstraint:
        constraint = study_constraint(scene, obj)
        if obj not in self._unpicked or _is_picked(obj, MATE):
            return constraint
        part = obj.Body1 and scene.member(obj.Body1).obj
        move = np.eye(4) if part is None else scene.frame(part) @ np.linalg.inv(self._closed[part])
        return replace(constraint, frames=(move @ self._unpicked[obj], constraint.frames[1]))


def _is_picked(obj: App.DocumentObject, key: str = "point") -> bool:
    fields = type_of(obj).fields
    return isinstance(fields, AttachedField) and key in fields.attachments(obj)


class _ClosedScene(DrawnScene):
    """The parts as they are built now, in given poses. Each is a body of its own."""

    def __init__(
        self, study: App.DocumentObject, assembly: Assembly, poses: Mapping[App.DocumentObject, Transform]
    ) -> None:
        super().__init__(study, assembly)
        self._poses = poses

    def move_of(self, member: Member | None) -> Transform:
        return np.eye(4) if member is None else self._poses[member.obj] @ np.linalg.inv(member.frame)
