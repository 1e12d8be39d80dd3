"""The solids of the parts that are to touch, and the collisions and solid contacts that name them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import product
from typing import Any

import numpy as np

from ...assembly.description import DrawnConstraint
from ...errors import InputError, prefixed, quoted
from ...model import Collision, Move, Solid, SolidContact
from ...model.joints import Joint
from ...model.notices import Notice, WarningKind
from ...model.overrides import listed_parts, preceded_by
from ...model.parameters import GROUND, BodyName
from ...spatial.transforms import inverse, transform_points
from ..objects.catalogue import COLLISION, type_of
from ..objects.links import Missing
from ..part_shapes import shapes_of
from ..parts import Member, UniqueNames
from ..session import App
from .context import StudyReader

_AS_NEAR = 0.02  # of a piece's size, since curved faces bulge beyond the box of their mesh


class PartCollisions:
    """Only the parts that something names get solids. `constraints` are as drawn, before any merging."""

    def __init__(self, reader: StudyReader, constraints: Sequence[DrawnConstraint]) -> None:
        self._reader, self._scene, self._constraints = reader, reader.scene, list(constraints)
        self._members = {member.name: member for member in self._scene.structure.members.values()}
        self._names = UniqueNames(self._members)
        self._solids: dict[Member, list[Solid]] = {}
        self._unusable: dict[Member, str] = {}  # why a part that has a shape has no solid

    def contact(self, obj: App.DocumentObject, saved: SolidContact) -> SolidContact:
        """The model's contact for one that names parts."""
        sides = []
        linked = type_of(obj).fields.linked(obj, BodyName)
        for part, body, names in zip(
            linked, (saved.body, saved.other), (saved.solids, saved.solids2), strict=True
        ):
            if names:
                members = self._having_solids([self._members[name] for name in names])
            elif part is None:
                members = [m for m in self._members.values() if self._body_of(m) == GROUND]
            else:
                members = self._with_merged(self._scene.members(part))
                members = [m for m in members if self._of(m)] or self._having_solids(members)
            if not (solids := self._solid_names(members)):
                raise Missing("is against the ground, where no part has a solid. Choose a part")
            if strays := [member.name for member in members if self._body_of(member) != body]:
                raise Missing(f"lists {quoted(strays)}, which does not move with '{body}'. Take that out")
            sides.append(solids)
        return saved.replace(solids=sides[0], solids2=sides[1])

    def collisions(self, collide: Any) -> list[Collision]:
        """Those of the study and of `load`. One for fewer parts comes later, and so overrules the others."""
        found = []
        for obj in self._reader.objects(COLLISION):
            with self._reader.about(obj):
                found.append(self._of_parts(self._reader.record(obj), f"'{obj.Label}' of the study"))
        saved = sorted(filter(None, found), key=lambda group: -(len(group.solids) or np.inf))
        given = None if collide is None else self._given(collide)
        # A pair that is switched off stays so, whichever other group holds its two parts.
        solids = {member.name: [solid.name for solid in own] for member, own in self._solids.items()}
        pairs = (pair for group in saved for pair in group.excluded)
        excluded = [p for a, b in pairs for p in product(solids.get(a, ()), solids.get(b, ()))]
        groups = preceded_by(given, saved) if given else saved
        return [group.replace(excluded=list(dict.fromkeys(excluded))) for group in groups]

    def _given(self, collide: Any) -> Collision | None:
        with prefixed("collide:"):
            targets = [
                o for part in listed_parts(collide, self._members) for o in self._scene.parts_named(part)
            ]
        names = list(dict.fromkeys(member.name for obj in targets for member in self._scene.members(obj)))
        if len(names) == 1:
            raise InputError(
                f"collide: '{names[0]}' needs another part to touch. Give two or more, or 'all'."
            )
        try:
            return self._of_parts(Collision(solids=tuple(names)), "The collision")
        except Missing as problem:
            raise InputError(f"collide {problem}. Mend it, or leave it out.") from None

    def _of_parts(self, saved: Collision, title: str) -> Collision | None:
        named = self._having_solids([self._members[name] for name in saved.solids])
        members = [member for member in named or self._members.values() if self._of(member)]
        for member, problem in () if named else self._unusable.items():
            finding = f"Other parts pass through '{member.name}'."
            self._reader.warnings.append(Notice(WarningKind.NO_SOLID, finding, problem))
        bodies = {self._body_of(member) for member in members}
        if len(bodies) > 1:
            return saved.replace(solids=self._solid_names(named))
        why = "none of its parts can move" if bodies <= {GROUND} else f"it has only {quoted(bodies)}"
        remedy = (
            "Give a part a joint, or free it: in the study, or with --free."
            if bodies <= {GROUND}
            else "Add a part to it."
        )
        self._reader.warnings.append(
            Notice(WarningKind.ON_STILL_PARTS, f"{title} is left out, since {why}.", remedy)
        )
        return None

    def solids(self) -> list[Solid]:
        """In the order of the parts, each with the joints that it carries."""
        carried: dict[str, list[str]] = defaultdict(list)
        for name, members in self._joint_ends() if self._solids else ():
            is_needed = not self._solids.keys().isdisjoint(members)
            pieces = [solid for member in members if is_needed for solid in self._of(member)]
            for solid in _bearing_pieces(self._scene.joints[name], pieces):
                carried[solid.name].append(name)
        solids = (solid for member in self._members.values() for solid in self._solids.get(member, ()))
        return [solid.replace(joints=list(dict.fromkeys(carried[solid.name]))) for solid in solids]

    def _joint_ends(self) -> Iterable[tuple[str, list[Member]]]:
        """Each joint's name, with the parts of which one is at that end."""
        names = self._scene.joint_names
        for constraint in self._constraints:
            if names.get(constraint.alias) in self._scene.joints:
                ends = (self._members[part] for part in constraint.parts if part != GROUND)
                yield from ((names[constraint.alias], [member]) for member in ends)
        for obj in self._reader.objects("Joint"):
            if names.get(obj.Name) in self._scene.joints:
                for part in filter(None, type_of(obj).fields.linked(obj, BodyName)):
                    yield names[obj.Name], self._with_merged(self._scene.members(part))

    def _of(self, member: Member) -> list[Solid]:
        if member not in self._solids:
            try:
                shapes = shapes_of(member.obj, self._scene.move_of(member) @ member.frame)
            except InputError as error:
                shapes, self._unusable[member] = [], str(error)
            names = [member.name]
            if len(shapes) != 1:
                names = [self._names.unique(f"{member.name} {n + 1}", "solid") for n in range(len(shapes))]
            body = self._body_of(member)
            self._solids[member] = [
                Solid(name, alias=member.alias, body=body, shape=shape, placement=Move.from_transform(frame))
                for name, (shape, frame) in zip(names, shapes, strict=True)
            ]
        return self._solids[member]

    def _having_solids(self, members: list[Member]) -> list[Member]:
        for member in members:
            if not self._of(member):
                problem = self._unusable.get(member, "It has none").removesuffix(".")
                raise Missing(f"needs the solid of '{member.name}'. {problem}")
        return members

    def _solid_names(self, members: Iterable[Member]) -> list[str]:
        return [solid.name for member in members for solid in self._of(member)]

    def _body_of(self, member: Member) -> str:
        return self._scene.body_names.get(member.alias, GROUND)

    def _with_merged(self, members: list[Member]) -> list[Member]:
        merged = (m for obj in self._scene.merged_with(members[0]) for m in self._scene.members(obj))
        return list(dict.fromkeys([*members, *merged]))


def _bearing_pieces(joint: Joint, pieces: list[Solid]) -> list[Solid]:
    """Of several pieces, a bearing is in those that are nearest to it. A mesh or a cam may be in any."""
    if len(pieces) < 2 or not joint.rubs:
        return pieces
    distances, sizes = np.zeros((2, len(pieces)))
    for index, piece in enumerate(pieces):
        point = transform_points(inverse(piece.placement.transform), joint.point)
        low, high = piece.shape.bounds
        distances[index], sizes[index] = np.linalg.norm([point - point.clip(low, high), high - low], axis=1)
    return [pieces[index] for index in np.flatnonzero(distances <= distances.min() + _AS_NEAR * sizes)]
