"""The entry points of Find Joints, and the naming and order of its proposals."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from typing import Any

from ...errors import Cancelled, InputError
from ...spatial import Array, Vec
from ...spatial.vectors import cross, norms
from ..experiments.trials import design_transaction
from ..finished_run import is_path
from ..object_tree import check_placements, document_of
from ..session import App, opened, quiet
from ..staleness import bring_up_to_date
from ..study import create_study
from ..study.study_reader import chosen_study
from ..versions import opened_to_read
from .accepting import accept_joints
from .connection import DOUBTFUL, Connection
from .existing_joints import Design, ExistingJoint, read_design
from .fits import off_line
from .mechanism_search import Mechanism, search
from .part_names import joint_name
from .part_surfaces import PartSurfaces
from .proposals import FoundJoints, Proposal, Report

Progress = Callable[[float, str], object]
_READING = 0.6  # the share of the work that goes into reading the parts
_CONCENTRIC = 1e-9  # m or rad


def find_joints(
    source: Any,
    *,
    study: Any = None,
    assembly: Any = None,
    ground: Any = None,
    progress: Progress | None = None,
) -> FoundJoints:
    """Propose the joints, the rigid pairs and the ground that a design lacks, from its solids.

    `source` is an .FCStd or STEP file, or an open document, assembly or study; it is not changed. `study` and
    `assembly` are as for `load`, and `progress` as for `simulate`. `ground` is the part that stands still,
    where the likeliest is not meant. `accept_joints` adds proposals to a study.
    """
    with opened_to_read(source) if is_path(source) else nullcontext(source) as design_source:
        study, assembly = chosen_study(design_source, study, assembly)
        bring_up_to_date(assembly, study)
        check_placements(document := document_of(assembly))
        design = read_design(study, assembly, ground, _reporter(progress, 0.0, _READING, "Reading the parts"))
        mechanism = search(design, _reporter(progress, _READING, 1.0, "Matching their faces"))
        return _proposed(design, mechanism, {obj.Label for obj in document.Objects})


def add_to_study(
    found: FoundJoints, source: Any, study: Any = None, assembly: Any = None
) -> App.DocumentObject:
    """Add the ticked proposals to an open design's study, which is made if there is none, and return that."""
    study, assembly = chosen_study(source, study, assembly)
    with quiet():
        study = study or create_study(document_of(assembly), assembly)
        accept_joints(study, found)
    return study


@contextmanager
def with_found_joints(
    source: Any, study: Any = None, assembly: Any = None, progress: Progress | None = None
) -> Iterator[tuple[App.DocumentObject, FoundJoints]]:
    """A design's study with the ticked proposals in it. A document that stays open loses them afterwards."""
    were_open = list(App.listDocuments().values())
    with ExitStack() as stack:
        source = stack.enter_context(opened(source)) if is_path(source) else source
        found = find_joints(source, study=study, assembly=assembly, progress=progress)
        if (document := document_of(source)) in were_open:
            if document.HasPendingTransaction:
                raise InputError(
                    f"'{document.Label}' is being edited. Finish that first, or use accept_joints."
                )
            stack.enter_context(design_transaction(document))
        yield add_to_study(found, source, study, assembly), found


def _reporter(progress: Progress | None, start: float, end: float, activity: str) -> Report:
    def report(share: float) -> None:
        if progress and progress(start + share * (end - start), activity):
            raise Cancelled("Finding joints was cancelled.")

    return report


def _proposed(design: Design, mechanism: Mechanism, taken: set[str]) -> FoundJoints:
    groups = mechanism.groups
    still = [*design.grounded, *(ground.part for ground in mechanism.grounds)]
    depths = _depths(still, design, mechanism)

    def main(part: PartSurfaces) -> PartSurfaces:
        return max(groups.parts_with(part), key=lambda p: (p in still, p.size))

    def depth(part: PartSurfaces) -> int:
        return depths.get(groups.root(part), len(depths))

    def named(stem: str) -> str:
        name = next(
            n for i in range(1, len(taken) + 2) if (n := stem if i == 1 else f"{stem}_{i}") not in taken
        )
        taken.add(name)
        return name

    def proposal(connection: Connection) -> Proposal:
        fit, is_rigid = connection.fit, groups.root(connection.parts[0]) is groups.root(connection.parts[1])
        order = sorted((0, 1), key=lambda side: (depth(fit.parts[side]), -fit.parts[side].body.mass))
        order = [1, 0] if fit.kind == "slot" else order
        parts = [fit.parts[side] for side in order]
        return Proposal(
            named(joint_name(*((part if is_rigid else main(part)).name for part in parts))),
            connection.type,
            tuple(part.name for part in parts),
            connection.reason,
            connection.confidence,
            connection.confidence > DOUBTFUL,
            _vec(connection.point),
            _vec(connection.axis if fit.kind == "slot" else _forward(connection.axis)),
            None if connection.axis2 is None else _vec(_forward(connection.axis2)),
            tuple(fit.surfaces[side].subname for side in order),
            _is_concentric(connection),
        )

    grounds = [
        Proposal(named(joint_name("Ground", part.name)), "ground", (part.name,), reason, confidence)
        for part, reason, confidence in mechanism.grounds
    ]
    joints = sorted(mechanism.joints, key=lambda joint: sorted(map(depth, joint.parts)))
    bonds = sorted(
        groups.bonds, key=lambda bond: (depth(bond.parts[0]), -max(p.body.mass for p in bond.parts))
    )
    proposals = (*grounds, *map(proposal, (*joints, *bonds, *mechanism.doubtful)))
    loose, parts = (tuple(part.name for part in listed) for listed in (mechanism.loose, design.parts))
    return FoundJoints(proposals, loose, parts)


def _depths(still: list[PartSurfaces], design: Design, mechanism: Mechanism) -> dict[PartSurfaces, int]:
    """For each group, the fewest joints between it and the ground."""
    root = mechanism.groups.root
    depths = {root(part): 0 for part in still}
    known: list[Connection | ExistingJoint] = [*mechanism.joints, *design.joints]
    pairs = [mechanism.groups.pair_of(joint.parts) for joint in known]
    waiting = list(depths)
    for group in waiting:
        for other in [end for pair in pairs if group in pair for end in pair]:
            if other not in depths:
                depths[other] = depths[group] + 1
                waiting.append(other)
    return depths


def _is_concentric(connection: Connection) -> bool:
    one, other = connection.fit.surfaces
    if one.kind == "sphere":
        return bool(norms(one.centre - other.centre) < _CONCENTRIC)
    if one.kind != other.kind or one.kind == "solid" or norms(cross(one.axis, other.axis)) > _CONCENTRIC:
        return False
    if one.kind == "plane":
        return bool(abs(one.axis @ connection.axis) < _CONCENTRIC)
    is_along = norms(cross(one.axis, connection.axis)) < _CONCENTRIC
    return bool(is_along and off_line(one.centre, other.centre, other.axis) < _CONCENTRIC)


def _forward(axis: Array) -> Array:
    """The way of a face's axis is by chance, so its largest component is made positive."""
    return axis if axis[abs(axis).round(6).argmax()] > 0 else -axis


def _vec(values: Array) -> Vec:
    x, y, z = (values + 0.0).tolist()
    return x, y, z
