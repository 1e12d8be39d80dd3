"""`mobility`: a Model in, its freedoms counted and explained."""

from __future__ import annotations

from dataclasses import replace

from ...engine.topology import Loop, floating_warnings
from ...errors import InputError
from ...model import Model
from .closed_contacts import closed_contacts
from .freedoms import find_freedoms
from .indeterminate_loads import open_load
from .joint_relaxation import find_remedy
from .kutzbach import planar_count
from .mobility_entries import BodyEntry, ConstraintEntry, JointEntry
from .mobility_report import Notes, report_of, verdict_of
from .mobility_result import Mobility
from .motion_space import Linkage, Piece
from .self_stresses import find_stresses


def mobility(model: Model) -> Mobility:
    """Count and explain the freedoms that a model's joints leave. Drives and limits are ignored."""
    if not isinstance(model, Model):
        raise InputError(f"A Model is needed, not {model!r:.60}. Get one from freecad_mbd.load.")
    linkage = Linkage(model, model.joints)
    topology = linkage.topology
    driven = [topology.joint_links[j.name].freedoms[name] for j in model.joints for name in j.drives]
    freedoms = find_freedoms(linkage, driven, holds_drives=False)
    planar = planar_count(linkage)
    stresses = [find_stresses(linkage, piece) for piece in linkage.pieces if piece.redundant]
    loads = {link.name: open_load(link, rows) for own in stresses for link, rows in own.by_link().items()}
    loads = {j.name: loads[j.name] for j in model.joints if j.name in loads and loads[j.name].quantities}
    remedy, still_redundant = find_remedy(linkage, stresses)
    singular = [piece for piece in linkage.pieces if piece.rank > piece.drawn_rank]
    order = {joint.name: index for index, joint in enumerate(model.joints)}
    closed, constraints = closed_contacts(model)
    found = Mobility(
        dof=linkage.dof,
        idle=len(freedoms.idle),
        redundant=linkage.redundant,
        kutzbach=6 * len(model.bodies) - sum(6 - joint.dof for joint in model.joints),
        joints=[JointEntry(joint.name, joint.type, joint.dof) for joint in model.joints],
        bodies=[BodyEntry(body.name, body.mass) for body in model.bodies],
        warnings=list(dict.fromkeys([*model.warnings, *model.faults, *floating_warnings(model, topology)])),
        planar=planar,
        verdict="",
        singular=bool(singular),
        constraints=[
            ConstraintEntry(drawn.name, drawn.kind, int(drawn.dof), joint.name)
            for joint in model.joints
            for drawn in joint.made_from
        ],
        loops=[_round(loop, order) for loop in topology.loops],
        freedoms=[*freedoms.free, *freedoms.idle],
        undetermined={name: load.quantities for name, load in loads.items()},
        remedy=remedy,
        closed_contacts=closed,
        dof_with_contacts=max(linkage.dof - constraints, 0),
    )
    notes = Notes(
        open_loads={name: load.words for name, load in loads.items()},
        still_redundant=still_redundant,
        loose=freedoms.loose,
        singular=_joints_of([piece for piece in singular if not piece.is_shaky], order),
        shaky=_joints_of([piece for piece in singular if piece.is_shaky], order),
        seeming_dof=linkage.w.freedom_count - sum(piece.drawn_rank for piece in linkage.pieces),
    )
    found = replace(found, verdict=verdict_of(found))
    return replace(found, _report=report_of(found, model, notes))


def _joints_of(pieces: list[Piece], order: dict[str, int]) -> list[str]:
    names = (link.name for piece in pieces for link in piece.cluster.links if link.freedoms)
    return sorted(names, key=order.__getitem__)


def _round(loop: Loop, order: dict[str, int]) -> list[str]:
    """A loop's joints, from the first in the model and on towards the earlier of its neighbours."""
    names = [link.name for link, _ in loop.members]
    start = names.index(min(names, key=order.__getitem__))
    first, *rest = names[start:] + names[:start]
    return [first, *(rest if order[rest[0]] <= order[rest[-1]] else reversed(rest))]
