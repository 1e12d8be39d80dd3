"""From a document, an assembly or a study to a Model. Nothing here changes a document."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...analysis.follower_closure import with_followers_placed
from ...assembly import Assembled, Misfit, Repair, assemble
from ...errors import InputError, quoted, suggest
from ...model import Collision, Friction, Model, SolidContact
from ...model.notices import Notice, WarningKind
from ...model.parameters import GROUND, BodyName
from ...spatial import Transform
from ...spatial.vec3 import norm
from ...units.formatting import format_quantity
from ..messages import retitled
from ..object_tree import Assembly, check_placements, document_of
from ..objects import links, proxy  # noqa: F401  (FreeCAD restores only the proxies of loaded modules)
from ..objects.catalogue import type_of
from ..objects.fields import Context
from ..objects.settings import StudySettings
from ..parts import Member
from ..readers import read_assembly
from ..session import App
from ..staleness import bring_up_to_date
from ..versions import opened_to_read
from .assembly_motions import import_motions, simulation_settings
from .body_settings import BodyOverrides, require_weighed
from .context import StudyReader
from .flexible_parts import with_flexible_parts
from .friction_sizes import FrictionSizes, apply_friction_everywhere
from .joint_closure import close_study_joints
from .joint_settings import StudyJoints, apply_joint_settings
from .part_collisions import PartCollisions
from .study_objects import assembly_of, is_study, studies
from .transmission_settings import apply_transmission_settings
from .transmission_sizes import TransmissionSizes


@dataclass(frozen=True)
class Reading:
    """A Model, and how it relates to the open document that it was read from."""

    model: Model
    study: App.DocumentObject  # None where a plain assembly was read
    assembly: Assembly  # an assembly, a container of parts, or the document
    members: dict[str, list[Member]]  # the parts of each of the model's bodies
    misfits: list[Misfit]  # the loops that cannot close, with the repairs that are offered
    repairs: list[Repair]  # those applied
    joint_names: dict[str, str]  # the model's joint that each object became, by its internal name

    def closing_moves(self) -> dict[App.DocumentObject, Transform]:
        """For each moving part's object, the displacement from its drawn pose that closes the joints."""
        bodies = self.model.bodies
        return {m.obj: body.closing_transform for body in bodies for m in self.members[body.name]}


def load_document(source: Any, *choices: Any, **options: Any) -> Model:
    """The Model of an .FCStd file, or of what `read_study` takes, with its arguments."""
    if isinstance(source, str | os.PathLike):
        with opened_to_read(source) as document:
            return read_study(document, *choices, **options).model
    return read_study(source, *choices, **options).model


@np.errstate(invalid="ignore", over="ignore")  # each record refuses such numbers by name
def read_study(
    source: Any,
    study: App.DocumentObject | None = None,
    assembly: Assembly | None = None,
    repair: bool = False,
    friction: float | None = None,
    density: float | None = None,
    mass: Mapping[str, float] | None = None,
    with_friction: Collection[str] = (),
    collide: Any = None,
    free: Any = None,
    fix: Any = None,
    flexible: Any = None,
    on_part: Callable[[float], None] = lambda share: None,
) -> Reading:
    """The reading of an open document, an assembly or a study. The arguments are those of `load`.

    The joints named in `with_friction` get the sizes of friction, also if they have no coefficient yet.
    `on_part` is told the share of the parts that have been weighed, and may raise to cancel.
    """
    everywhere = None if friction is None else Friction(static=friction)
    study, assembly = chosen_study(source, study, assembly)
    bring_up_to_date(assembly, study)
    check_placements(document_of(assembly))
    settings = _settings(study, assembly)
    settings = settings if density is None else settings.replace(density=density)
    reader = StudyReader(study, assembly, repair)
    bodies, study_joints = BodyOverrides(reader, mass), StudyJoints(reader)
    bodies.set_supports(free, fix)

    is_held = study_joints.holds_parts or (collide is not None and (study is not None or free is not None))
    description = read_assembly(
        document_of(assembly), assembly, settings.density, bodies.weighed, is_held, on_part
    )
    touching = PartCollisions(reader, description.constraints)
    study_joints.remove_replaced(description)
    bodies.apply(description, settings.density)
    held = {name for name, members in bodies.members.items() if study_joints.parts.intersection(members)}
    assembled = assemble(description, settings.repairs, repair, keep=bodies.freed | held)
    members = {body.name: bodies.members[body.name] for body in assembled.bodies}
    require_weighed(description, members)

    reader.scene.add_bodies(assembled.bodies, members)
    close_study_joints(reader, description, assembled, members)
    reader.scene.add_drawn_joints(assembled)
    transmissions = TransmissionSizes(reader, description, bodies.members)
    transmissions.measure()
    study_joints.add_to_scene()
    transmissions.report(apply_transmission_settings(reader))
    apply_joint_settings(reader, assembled.warnings)
    if settings.import_motions:
        import_motions(reader, description)
    if everywhere:
        apply_friction_everywhere(reader, everywhere)
    FrictionSizes(reader, assembled.pin_radii, members, settings.gravity).apply(with_friction)
    collisions = touching.collisions(collide)
    collisions = [group.replace(friction=everywhere or group.friction) for group in collisions]
    model = _with_outlines_separated(_model(reader, settings, assembled, touching, collisions), reader)
    model = with_flexible_parts(model, reader, bodies, flexible)
    joint_names = reader.scene.joint_names
    return Reading(model, study, assembly, members, assembled.misfits, assembled.repairs, joint_names)


def _model(
    reader: StudyReader,
    settings: StudySettings,
    assembled: Assembled,
    touching: PartCollisions,
    collisions: list[Collision],
) -> Model:
    families = "Force", "PathDrive", "Contact", "Probe"
    forces, paths, contacts, probes = (_elements(reader, family, touching) for family in families)
    tracings = reader.scene.tracings.items()
    notes = [f"'{obj.Label}' of the study: {text}" for obj, tracing in tracings for text in tracing.warnings]
    return Model(
        name=document_of(reader.scene.assembly).Label,
        bodies=tuple(assembled.bodies),
        joints=tuple(reader.scene.joints.values()),
        forces=forces,
        paths=paths,
        contacts=contacts,
        probes=probes,
        solids=tuple(touching.solids()),
        collisions=tuple(collisions),
        gravity=settings.gravity,
        impact_law=settings.impact_law,
        analysis=settings.analysis,
        end_time=settings.end_time,
        step=settings.step,
        tolerance=settings.tolerance,
        warnings=tuple(dict.fromkeys([*assembled.warnings, *reader.warnings, *notes])),
        faults=tuple(dict.fromkeys([*assembled.faults, *reader.faults])),
    )


def _with_outlines_separated(model: Model, reader: StudyReader) -> Model:
    """Moves apart outlines that overlap, as when a cam has grown, and puts followers on their cams."""
    separations = {obj.Name: tracing.separation for obj, tracing in reader.scene.tracings.items()}
    pairs = {
        contact.name: pair.replace(name=f"{contact.name} (parting)", bodies=(contact.body, contact.other))
        for contact in model.contacts
        if (pair := separations.get(contact.alias))
    }
    if pairs:
        names = {pair.name for pair in pairs.values()}
        with suppress(InputError):  # the run then says that they start inside each other
            moved = with_followers_placed(model.replace(joints=(*model.joints, *pairs.values())))
            kept = [text for text in moved.warnings if not any(f"'{name}'" in text for name in names)]
            notes = [
                f"Contact '{name}': its outlines are drawn {format_quantity(norm(pair.gap), 'm')} inside "
                "each other, and were moved apart until they touch."
                for name, pair in pairs.items()
            ]
            joints = [joint for joint in moved.joints if joint.name not in names]
            return moved.replace(joints=joints, warnings=(*kept, *notes))
    return with_followers_placed(model)


def _elements(reader: StudyReader, family: str, touching: PartCollisions) -> tuple[Any, ...]:
    elements = []
    for obj in reader.objects(family):
        with reader.about(obj):
            parts = type_of(obj).fields.linked(obj, BodyName)
            bodies = {reader.scene.name_of(part, True) for part in parts}
            if family == "Contact" and len(bodies) == 1 and GROUND not in bodies:
                reader.warnings.append(
                    f"'{obj.Label}' of the study is left out, since both its sides are on {quoted(bodies)}."
                )
                continue
            if family == "Probe" or bodies != {GROUND}:
                record = reader.record(obj)
                elements.append(touching.contact(obj, record) if isinstance(record, SolidContact) else record)
                continue
            labels = quoted(part.Label for part in parts if part) or "the ground"
            report = reader.fault if family == "PathDrive" else reader.warnings.append
            report(
                Notice(
                    WarningKind.ON_STILL_PARTS,
                    f"'{obj.Label}' of the study is left out, since it acts only on {labels}, which cannot "
                    "move.",
                    "Give that part a joint, or free it in the study.",
                )
            )
    return tuple(elements)


def _settings(study: App.DocumentObject, assembly: Assembly) -> StudySettings:
    if study is None:
        return StudySettings(**simulation_settings(assembly))
    fields = type_of(study).fields
    with retitled("Study: ", f"Study '{study.Label}': "):
        return fields.read(study, Context())


def chosen_study(
    source: Any, study: App.DocumentObject, assembly: Assembly
) -> tuple[App.DocumentObject | None, Assembly]:
    """The study, or None, and the assembly that are meant."""
    try:
        document = document_of(source)
    except (AttributeError, ReferenceError):
        raise InputError(
            "Give the path of a file, or an open document, or an assembly or study in one."
        ) from None
    if is_study(source):
        study = source if study is None else study
    elif source != document and assembly is None:
        assembly = source
    if assembly is not None:
        assembly = assembly_of(document, assembly)
    if study is None:
        fitting = (s for s in studies(document) if assembly is None or _is_about(s, assembly))
        study = next(fitting, None)
    else:
        study = _study_named(document, study)
    if study is None:
        return None, assembly_of(document, assembly)
    type_of(study)
    own = assembly_of(document, None, study)
    if assembly is not None and assembly != own:
        raise InputError(
            f"Study '{study.Label}' is of '{own.Label}', not of '{assembly.Label}'. Give only one of them."
        )
    return study, own


def _is_about(study: App.DocumentObject, assembly: Assembly) -> bool:
    return not links.lost_labels(study, "Assembly") and assembly_of(study.Document, None, study) == assembly


def _study_named(document: App.Document, study: App.DocumentObject) -> App.DocumentObject:
    found = studies(document)
    known = {obj.Name: obj for obj in found} | {obj.Label: obj for obj in reversed(found)}
    chosen = known.get(study) if isinstance(study, str) else study
    if chosen not in found:
        name = getattr(study, "Label", study)
        raise InputError(f"The document '{document.Label}' has no study '{name}'. {suggest(name, known)}")
    return chosen
