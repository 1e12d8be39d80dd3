"""The parts of a design, and how its assembly and its study already hold them."""

from __future__ import annotations

import itertools
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...errors import InputError, quoted, suggest
from ...model.parameters import GROUND, BodyName
from ...spatial import Array
from ..object_tree import Assembly, document_of, missing_file
from ..objects.catalogue import type_of
from ..parts import Structure
from ..readers import STEEL_DENSITY, read_assembly
from ..session import App
from ..study.body_settings import BodyOverrides
from ..study.context import StudyReader
from ..study.joint_closure import RELATIONS, study_constraint
from ..study.joint_settings import StudyJoints
from ..study.scene import DrawnScene
from .part_surfaces import PartSurfaces, SurfaceReader
from .proposals import Report

_TYPES = {"revolute": "revolute", "slider": "prismatic", "cylindrical": "cylindrical", "ball": "spherical"}


@dataclass(frozen=True, eq=False)
class ExistingJoint:
    type: str  # "other" for what is taken to leave every motion free, such as a contact
    parts: tuple[PartSurfaces, PartSurfaces]
    point: Array = field(default_factory=lambda: np.zeros(3))
    axis: Array = field(default_factory=lambda: np.array([0.0, 0.0, 1.0]))


@dataclass
class Design:
    parts: list[PartSurfaces] = field(default_factory=list)
    grounded: list[PartSurfaces] = field(default_factory=list)
    fixed: list[tuple[PartSurfaces, PartSurfaces]] = field(default_factory=list)
    joints: list[ExistingJoint] = field(default_factory=list)
    # Those that are jointed to a datum or to a part without a solid, or that the study has freed.
    held: list[PartSurfaces] = field(default_factory=list)
    chosen_ground: PartSurfaces | None = None


def read_design(study: App.DocumentObject, assembly: Assembly, ground: Any, report: Report) -> Design:
    reader = StudyReader(study, assembly, repair=True)
    bodies, design = BodyOverrides(reader), Design()
    surfaces = SurfaceReader(reader.scene.structure)
    description = read_assembly(document_of(assembly), assembly, on_part=lambda share: report(share / 2))
    StudyJoints(reader).remove_replaced(description)
    masses = {part.body.name: part.body for part in description.parts}
    bodies.apply(description, STEEL_DENSITY)
    named: dict[str, PartSurfaces] = {}  # by the names of parts, and of merged bodies
    for number, part in enumerate(description.parts):
        report((1 + number / len(description.parts)) / 2)
        members = [member for member in bodies.members[part.body.name] if member.name in masses]
        found = [read for member in members if (read := surfaces.read(member, masses[member.name]))]
        named |= dict.fromkeys([part.body.name], found[0]) if found else {}
        named |= {piece.name: piece for piece in found}
        design.parts += found
        design.fixed += itertools.pairwise(found)
        design.grounded += found if part.grounded else []
        design.held += found if part.body.name in bodies.freed else []
    _require_several(design.parts, reader.scene.structure, assembly)
    if ground is not None:
        known = named | {part.member.alias: part for part in design.parts if part.member.alias not in named}
        by_object = [part for part in design.parts if part.member.obj is ground]
        design.chosen_ground = known.get(ground) if isinstance(ground, str) else next(iter(by_object), None)
        if design.chosen_ground is None:
            name = str(getattr(ground, "Label", ground))
            raise InputError(
                f"There is no part '{name}' with a solid to be the ground. {suggest(name, named)}"
            )
    design.fixed += itertools.pairwise(design.grounded)
    if design.grounded:
        named[GROUND] = design.grounded[0]

    def note(names: tuple[str, ...], relation: str, *line: Array) -> None:
        ends = [named[name] for name in names if name in named]
        if len(ends) < 2:
            design.held += ends
        elif relation == "fixed":
            design.fixed.append((ends[0], ends[1]))
        else:
            design.joints.append(ExistingJoint(_TYPES.get(relation, "other"), (ends[0], ends[1]), *line))

    scene = DrawnScene(study, assembly)  # which names parts, where the reader's names bodies
    constraints = list(description.constraints)
    for obj in (*reader.objects("Joint"), *reader.objects("Contact")):
        with reader.about(obj):
            fields = type_of(obj).fields
            if type_of(obj).family == "Joint" and fields.record.type in RELATIONS:
                constraints.append(study_constraint(scene, obj))
            else:
                note(tuple(scene.name_of(part, True) for part in fields.linked(obj, BodyName)), "other")
    for constraint in constraints:
        note(constraint.parts, constraint.relation, constraint.frames[0][:3, 3], constraint.frames[0][:3, 2])
    return design


def _require_several(parts: list[PartSurfaces], structure: Structure, assembly: Assembly) -> None:
    missing = dict.fromkeys(filter(None, map(missing_file, structure.members)))
    if missing and len(parts) < 2:
        raise InputError(
            f"The parts of '{assembly.Label}' are in {quoted(missing)}, which cannot be found. Restore that."
        )
    if not parts:
        raise InputError(
            f"'{assembly.Label}' has no solids to find joints in. Meshes must be made solids first."
        )
    if len(parts) == 1:
        raise InputError(
            f"'{parts[0].name}' is the only part with a solid, and a joint needs two. If it holds several, "
            "make parts of them with Part > Compound > Explode compound."
        )
