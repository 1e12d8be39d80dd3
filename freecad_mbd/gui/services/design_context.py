"""What a panel needs to know about the design: its parts, its joints, and what has been picked in it."""

from __future__ import annotations

from functools import cached_property

import FreeCAD
import numpy as np

from ...document.internal_units import MM, point_of
from ...document.objects import links
from ...document.objects.catalogue import BODY_SETTINGS, children, marker_of
from ...document.parts import BrokenReference, Member, Pick
from ...document.picks.selection import Selected
from ...document.study.scene import DrawnScene, is_drawn_joint
from ...document.study.study_objects import assembly_of
from ...document.study.study_reader import Reading, read_study
from ...errors import InputError
from ...model import Prismatic, Revolute
from ...model.joints import Joint
from ...model.parameters import GROUND
from ...spatial import Array
from ...spatial.vec3 import ZERO
from .clicks import clicked_point

translate = FreeCAD.Qt.translate


STAND_IN = "MultibodyEdit"  # the name of the temporary object that holds an open panel's expressions


def is_stand_in(obj: object) -> bool:
    return str(getattr(obj, "Name", "")).startswith(STAND_IN)


def leaf(selected: Selected) -> FreeCAD.DocumentObject:
    """The object at the end of a selection's path."""
    root, name = selected
    return root.getSubObject(name, retType=1) if name else root


def is_joint(obj: FreeCAD.DocumentObject) -> bool:
    return is_drawn_joint(obj) or marker_of(obj).startswith("Joint.")


class DesignContext(DrawnScene):
    """The design as drawn. The study is read only if its joints or its moving parts are asked for."""

    def __init__(self, study: FreeCAD.DocumentObject) -> None:
        super().__init__(study, assembly_of(study.Document, None, study))

    @cached_property
    def reading(self) -> Reading | None:
        """None while the study has an error, which may be the very thing that is being mended."""
        try:
            return read_study(self.study)
        except InputError:
            return None

    @cached_property
    def parts(self) -> list[Member]:
        return list(self.structure.members.values())

    @cached_property
    def joints(self) -> list[FreeCAD.DocumentObject]:
        found = list(dict.fromkeys(self.joint_objects().values()))
        return [obj for obj in found if obj.Name in self.reading.joint_names] if self.reading else found

    def joint(self, target: FreeCAD.DocumentObject) -> Joint:
        """The model's joint that an object became, or else one with the likeliest coordinate."""
        if self.reading and target.Name in self.reading.joint_names:
            return self.reading.model.joint(self.reading.joint_names[target.Name])
        slides = getattr(target, "JointType", "") == "Slider" or marker_of(target) == "Joint.prismatic"
        kind = Prismatic if slides else Revolute
        return kind(target.Label, bodies=(GROUND, "part"), point=ZERO, axis=(0, 0, 1))

    def coordinates(self, target: FreeCAD.DocumentObject) -> dict[str, str]:
        """The unit of each of a joint's freedoms. A hinge that also slides starts with its turn."""
        units = self.joint(target).coordinates
        is_hinge = getattr(target, "JointType", "") == "Revolute"
        return dict(sorted(units.items(), key=lambda item: is_hinge and item[0] != "turn"))

    def body_of(self, member: Member | None) -> str:
        """The model's body that a part belongs to."""
        members = self.reading.members if self.reading else {}
        return next((name for name, found in members.items() if _holds(found, member)), GROUND)

    def is_grounded(self, member: Member) -> bool:
        """Whether someone has said so; a part that merely has no joint also stands still."""
        grounds = [getattr(obj, "ObjectToGround", None) for obj in self.study.Document.Objects]
        for obj in children(self.study):
            if marker_of(obj) == BODY_SETTINGS and obj.Support == "grounded" and not obj.Suppressed:
                grounds += links.remaining(obj, "Parts")
        return member.obj in grounds

    def box(self, member: Member) -> tuple[Array, float]:
        """The middle of a part in the world, and its diagonal, in m."""
        box = member.obj.ViewObject.getBoundingBox()
        if not box.isValid():
            return member.frame[:3, 3], 0.0
        return (member.parent @ (*point_of(box.Center), 1))[:3], box.DiagonalLength * MM

    @cached_property
    def marker_size(self) -> float:
        """In m: a small share of the whole design."""
        boxes = [self.box(member) for member in self.parts]
        if not boxes:
            return 0.01
        spread = np.linalg.norm(np.ptp([centre for centre, _ in boxes], axis=0))
        return (
            0.035 * float(max(spread + np.mean([size for _, size in boxes]), *(s for _, s in boxes))) or 0.01
        )

    def pick(self, selected: Selected) -> Pick | None:
        """None for what is no part and no datum, such as a joint or the study."""
        obj = leaf(selected)
        if obj is None or obj == self.assembly or marker_of(obj) or is_drawn_joint(obj):
            return None
        try:
            return self.posed.pick(*selected)
        except BrokenReference:
            return None

    def require_part(self, selected: Selected) -> None:
        if not self.pick(selected):
            raise InputError(translate("Multibody", "That is not a part of the studied assembly."))

    def picked_parts(self, selected: list[Selected]) -> list[FreeCAD.DocumentObject]:
        found = []
        for item in selected:
            if pick := self.pick(item):
                found += [pick.member.obj] if pick.member else []
            elif marker_of(obj := leaf(item)) == BODY_SETTINGS:
                found += links.remaining(obj, "Parts")
            elif obj is not None and not marker_of(obj):  # an array, a folder or a sub-assembly
                found += [member.obj for member in self.structure.members_of(obj)]
        return list(dict.fromkeys(found))

    def picked_joints(self, selected: list[Selected]) -> list[FreeCAD.DocumentObject]:
        """Joints and folders of them; the joint nearest to a face; or those between, or of, whole parts."""
        found, bodies = [], set()
        for item in selected:
            obj, pick = leaf(item), self.pick(item)
            if pick and pick.geometry.kind != "object":
                found += self._nearest_joint(pick, clicked_point(item))
            elif pick and pick.member:
                bodies.add(self.body_of(pick.member))
            elif obj == self.assembly:
                found += self.joints
            elif obj != self.study:  # which is selected to make it the current one
                inside = [*getattr(obj, "Group", ()), *links.remaining(obj, "Joints")]
                found += [joint for joint in (obj, *inside) if joint in self.joints]
        touching = [obj for obj in self.joints if bodies & set(self.joint(obj).bodies)]
        between = [obj for obj in touching if bodies >= set(self.joint(obj).bodies)]
        return list(dict.fromkeys(found + (between or touching)))

    def _nearest_joint(self, pick: Pick, clicked: Array | None) -> list[FreeCAD.DocumentObject]:
        """To the click, since the centre of a link's long face says nothing of which end was meant."""
        body, place = self.body_of(pick.member), pick.geometry.frame[:3, 3] if clicked is None else clicked
        own = [obj for obj in self.joints if body in self.joint(obj).bodies and self.joint(obj).dof]
        return sorted(own, key=lambda obj: float(np.linalg.norm(place - self.joint(obj).point)))[:1]


def _holds(members: list[Member], member: Member | None) -> bool:
    return member is not None and any(other.obj == member.obj for other in members)
