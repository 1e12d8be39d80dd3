"""`mobility`: a Model in, its freedoms counted and explained."""

from __future__ import annotations

from dataclasses import replace

from ...engine.topology import Loop, floating_warnings
from ...errors import InputError
from ...model import Model
from ...model.path_motors import with_path_motors
from .closed_contacts import closed_contacts
from .freedoms import find_freedoms
from .indeterminate_loads import undetermined_load
from .joint_relaxation import find_remedy
from .kutzbach import planar_count
from .mobility_entries import BodyEntry, ConstraintEntry, JointEntry
from .mobility_report import Notes, report_of, verdict_of
from .mobility_result import Mobility
from .motion_space import ClusterMotions, MotionSpace
from .self_stresses import find_stresses


def mobility(model: Model) -> Mobility:
    """Count and explain the freedoms that a model's joints leave. Drives and limits are ignored."""
    if not isinstance(model, Model):
        raise InputError(f"A Model is needed, not {model!r:.60}. Get one from freecad_mbd.load.")
    model = with_path_motors(model)
    space = MotionSpace(model, model.joints)
    topology = space.topology
    freedoms = find_freedoms(space, space.driven_freedoms(), holds_drives=False)
    planar = planar_count(space)
    stresses = [find_stresses(block) for block in space.blocks if block.redundant]
    loads = {
        link.name: undetermined_load(link, rows) for own in stresses for link, rows in own.by_link().items()
    }
    loads = {j.name: loads[j.name] for j in model.joints if j.name in loads and loads[j.name].quantities}
    remedy, still_redundant = find_remedy(space, stresses)
    singular = [block for block in space.blocks if block.rank > block.drawn_rank]
    order = {joint.name: index for index, joint in enumerate(model.joints)}
    closed, taut, constraints = closed_contacts(model)
    floating = (
        [] if model.has_solid_contact else floating_warnings(model, topology)
    )  # solids are meant to be loose
    found = Mobility(
        dof=space.dof,
        idle=len(freedoms.idle),
        redundant=space.redundant,
        kutzbach=6 * len(model.bodies) - sum(6 - joint.dof for joint in model.joints),
        joints=[JointEntry(joint.name, joint.type, joint.dof) for joint in model.joints],
        bodies=[BodyEntry(body.name, body.mass) for body in model.bodies],
        warnings=list(dict.fromkeys([*model.warnings, *model.faults, *floating])),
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
        taut_cables=taut,
        dof_with_contacts=max(space.dof - constraints, 0),
    )
    notes = Notes(
        undetermined_loads={name: load.words for name, load in loads.items()},
        still_redundant=still_redundant,
        loose=freedoms.loose,
        singular=_joints_of([block for block in singular if not block.is_shaky], order),
        shaky=_joints_of([block for block in singular if block.is_shaky], order),
        seeming_dof=space.system.freedom_count - sum(block.drawn_rank for block in space.blocks),
    )
    found = replace(found, verdict=verdict_of(found))
    return replace(found, _text=report_of(found, model, notes))


def _joints_of(blocks: list[ClusterMotions], order: dict[str, int]) -> list[str]:
    names = (link.name for block in blocks for link in block.cluster.links if link.freedoms)
    return sorted(names, key=order.__getitem__)


def _round(loop: Loop, order: dict[str, int]) -> list[str]:
    """A loop's joints, from the first in the model and on towards the earlier of its neighbours."""
    names = [link.name for link, _ in loop.members if link.element]
    start = names.index(min(names, key=order.__getitem__))
    first, *rest = names[start:] + names[:start]
    return [first, *(rest if not rest or order[rest[0]] <= order[rest[-1]] else reversed(rest))]
