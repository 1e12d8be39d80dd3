"""Closes a study's own joints again when edits have moved their two picked elements apart."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ...assembly import Assembled, AssemblyDescription, DrawnConstraint, assemble
from ...assembly.model_builder import moved_body
from ...assembly.reassembly import Reassembler
from ...errors import InputError, quoted
from ...model.parameters import BodyName
from ...spatial import Transform
from ...spatial.transforms import displacement, inverse, rotation_between, rotation_vector
from ..geometry.element_geometry import frame_at
from ..objects import links
from ..objects.catalogue import JOINT_SETTINGS_TYPE, type_of
from ..objects.fields import Context
from ..objects.pick_fields import MATE, AttachedField, as_lost_pick
from ..parts import Member
from ..picks.attachments import nearest_on
from ..session import App
from .context import StudyReader
from .scene import DrawnScene

# What holds the parts of each of the study's own joints together. The others close wherever they stand.
RELATIONS = {
    "fixed": "fixed",
    "revolute": "revolute",
    "prismatic": "slider",
    "cylindrical": "cylindrical",
    "screw": "cylindrical",
    "spherical": "ball",
    "universal": "ball",
    "planar": "planar",
}
_CLOSED = 1e-9  # m or rad


def study_constraint(scene: DrawnScene, obj: App.DocumentObject) -> DrawnConstraint:
    """A study's joint in a scene's pose. Its two frames differ only by what would have to be closed."""
    fields = type_of(obj).fields
    assert isinstance(fields, AttachedField)
    relation, attachments = RELATIONS[fields.record.type], fields.attachments(obj)
    parts = [scene.name_of(part, True) for part in fields.linked(obj, BodyName)]
    values = fields.read_values(obj, Context(scene), ["point", "axis"])
    axis = (0.0, 0.0, 1.0) if values.get("axis") is None else values["axis"]
    frames = [frame_at(values["point"], axis)] * 2
    if MATE in attachments:
        with as_lost_pick():
            lead = attachments["point"].resolve(scene.posed) if "point" in attachments else None
            mate = attachments[MATE].resolve(scene.posed)
        has_axes = relation != "ball" and mate.direction.any()
        start = frame_at(values["point"], lead.direction if lead and lead.direction.any() else axis)
        point, along = start[:3, 3], start[:3, 2]
        gap = nearest_on(mate.pick, mate.point, point) - point
        if relation == "planar":
            gap = along * (gap @ along)
        elif relation in ("slider", "cylindrical"):
            gap = gap - along * (gap @ along)
        end = start.copy()
        end[:3, 3] += gap
        if has_axes:
            end[:3, :3] = (
                rotation_between(along, mate.direction / np.linalg.norm(mate.direction)) @ start[:3, :3]
            )
        owner = scene.name_of(mate.pick.member and mate.pick.member.obj, True)
        frames = [start, end] if owner == parts[1] else [end, start]
    return DrawnConstraint(obj.Label, obj.Name, "", relation, (parts[0], parts[1]), (frames[0], frames[1]))


def close_study_joints(
    reader: StudyReader,
    description: AssemblyDescription,
    assembled: Assembled,
    members: dict[str, list[Member]],
) -> None:
    """Move the assembled bodies on until the study's joints close too. Other joints keep their positions."""
    scene, joints = reader.scene, reader.objects("Joint")
    fields = {obj: type_of(obj).fields for obj in joints}
    if not any(isinstance(f, AttachedField) and MATE in f.attachments(obj) for obj, f in fields.items()):
        return
    own = []
    for obj in joints:
        if fields[obj].record.type in RELATIONS:
            with reader.about(obj):
                own.append(study_constraint(scene, obj))
    gaps = {
        c.name: c for c in own if c.parts[0] != c.parts[1] and abs(np.subtract(*c.frames)).max() > _CLOSED
    }
    if not gaps or assembled.faults:
        return
    before = {body.name: scene.move_of_body(body.name) for body in assembled.bodies}
    closed = moved_description(description, before)

    def opened(share: float) -> AssemblyDescription:
        return replace(closed, constraints=[*closed.constraints, *(_partly(c, share) for c in own)])

    try:
        moves = Reassembler(opened(0.0), assembled.repairs, _driven(reader)).follow(opened)
    except InputError as error:
        reader.fault(f"What is picked for {quoted(gaps)} has moved apart. {error} Correct the parts.")
        return
    after = {name: moves.get(name, np.eye(4)) @ move for name, move in before.items()}
    drawn = {part.body.name: part.body for part in description.parts}
    assembled.bodies = [
        moved_body(drawn[body.name], after[body.name], np.zeros(3)) if body.name in moves else body
        for body in assembled.bodies
    ]
    assembled.joints = assemble(moved_description(description, after), assembled.repairs, keep=after).joints
    scene.add_bodies(assembled.bodies, members)
    moved = [name for name in before if abs(after[name] - before[name]).max() > _CLOSED]
    reader.warnings.append(
        f"Parts were moved to close {quoted(gaps)}: {quoted(moved)}. The document is unchanged."
    )


def moved_description(
    description: AssemblyDescription, moves: Mapping[str, Transform]
) -> AssemblyDescription:
    def frames(constraint: DrawnConstraint) -> tuple[Transform, Transform]:
        first, second = (moves.get(name, np.eye(4)) for name in constraint.parts)
        return first @ constraint.frames[0], second @ constraint.frames[1]

    return replace(description, constraints=[replace(c, frames=frames(c)) for c in description.constraints])


def _partly(constraint: DrawnConstraint, share: float) -> DrawnConstraint:
    """The constraint with a fraction of its gap."""
    first, second = constraint.frames
    turn, shift = rotation_vector(second @ inverse(first)), second[:3, 3] - first[:3, 3]
    between = displacement(share * turn, first[:3, 3], share * shift) @ first
    return replace(constraint, frames=(first, between))


def _driven(reader: StudyReader) -> dict[str, tuple[str, ...]]:
    driven = [obj for obj in reader.objects("Joint") if obj.UseDrive]
    for obj in reader.objects(JOINT_SETTINGS_TYPE):
        driven += links.remaining(obj, "Joints") if obj.UseDrive else []
    return {obj.Name: ("turn", "slide") for obj in driven}
