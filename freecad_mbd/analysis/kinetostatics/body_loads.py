"""Every force and couple on every body in one state, named and parted as a free-body diagram shows them.

The engine says what each element does, so no type of joint, force or contact has code here. Only weights and
inertia terms are worked out, from the motion; that they balance the rest is a check of the solver.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...engine.flexible.elastic_momentum import elastic_couple
from ...engine.layout.channel_columns import LOAD
from ...engine.mesh_loads import mesh_loads
from ...engine.state_answers import FreedomState
from ...engine.state_contacts import contact_state
from ...engine.state_loads import applied_loads
from ...engine.topology import Link
from ...model.contacts import Contact
from ...model.couplings import Transmission
from ...model.forces import JointLoad
from ...model.joints import Joint
from ...model.parameters import GROUND
from ...results.solid_contacts import patches_of
from ...spatial import Array, Vec
from ...spatial.subspaces import NOISE
from ...spatial.twists import ANGULAR, LINEAR, wrench_of
from ...spatial.vec3 import ZERO
from ...spatial.vectors import as_vec, cross, norm
from .snapshot import Snapshot

COMPONENTS = tuple(f"{load}.{axis}" for load in ("force", "moment") for axis in "xyz")
MOST_PATCHES = 4  # of a contact between solids, that are shown each by itself
FARTHEST_LINE = 10.0  # in sizes of the mechanism: a line of action further away is shown as a couple


@dataclass(frozen=True)
class BodyLoad:
    """A force through a point and a couple, on one body, in world axes and SI units.

    `kind` is weight, joint, contact, drive, applied or inertia. `source` is the body at the other end.
    `undetermined` lists the components, such as "force.x", that statics leaves open.
    """

    name: str
    label: str
    kind: str
    body: str
    source: str
    point: Vec
    force: Vec
    moment: Vec = ZERO
    undetermined: tuple[str, ...] = ()
    _axis: Vec = field(default=ZERO, repr=False)  # of the radial and axial components

    @property
    def determined(self) -> bool:
        return not self.undetermined

    @property
    def is_body_force(self) -> bool:
        """Whether it is a weight or an inertia term that acts on the body's own mass."""
        return self.kind in ("weight", "inertia") and not self.source

    def wrench(self, about: ArrayLike) -> Array:
        """The whole moment about a point, and then the force."""
        return wrench_of(self.force, np.subtract(self.point, about), self.moment)

    def with_reaction(self) -> list[BodyLoad]:
        """This load, and the opposite one on its source."""
        force, moment = as_vec(np.negative(self.force)), as_vec(np.negative(self.moment))
        return [self, replace(self, body=self.source, source=self.body, force=force, moment=moment)]

    def to_json(self) -> dict[str, Any]:
        fields = {key: value for key, value in vars(self).items() if key[0] != "_"}
        return {key: list(value) if isinstance(value, tuple) else value for key, value in fields.items()}


def load_at(
    name: str, label: str, kind: str, body: str, source: str, point: ArrayLike, wrench: Array
) -> BodyLoad:
    """A wrench about a point as a load through it."""
    return BodyLoad(
        name, label, kind, body, source, as_vec(point), as_vec(wrench[LINEAR]), as_vec(wrench[ANGULAR])
    )


def freedom_channel(snapshot: Snapshot, freedom: int, quantity: str) -> str:
    """The name of the channel of a field of FreedomState, or "" if it has none."""
    return snapshot.system.channel_of(
        snapshot.system.columns.freedom(freedom) + FreedomState._fields.index(quantity)
    )


def unit_efforts(snapshot: Snapshot, link: Link) -> dict[str, Array]:
    """By freedom, the wrench of a unit effort on it alone: a pure couple or force where there is one."""
    twists, wrenches = snapshot.state.motion_subspace(link), {}
    rows, couple = np.reshape(list(twists.values()), (-1, 6)), np.arange(6) < 3
    for name, wanted in zip(twists, np.eye(len(twists)), strict=True):
        for allowed in (couple if norm(twists[name][ANGULAR]) > NOISE else ~couple, True):
            parts = allowed / snapshot.wrench_scale
            wrenches[name] = parts * np.linalg.lstsq(rows * parts, wanted, rcond=NOISE)[0]
            if norm(rows @ wrenches[name] - wanted) < NOISE:
                break
    return wrenches


def _effort_loads(snapshot: Snapshot, link: Link, point: Array) -> Iterator[BodyLoad]:
    """The drive, friction, stop, rotor and forces of a joint, each summed over its freedoms."""
    wrenches, parts, open_labels = unit_efforts(snapshot, link), dict[tuple[str, str, str], Array](), set()
    with_friction = {k for site in snapshot.system.friction_sites(link) for k in site.freedoms}
    for freedom, own in snapshot.state.joint_efforts(link).items():
        k = link.freedoms[freedom]
        shares = {(name, name, "applied"): effort for name, effort in own.loads.items()}
        friction = own.friction + own.viscous if k in with_friction else own.viscous or None
        for word, kind, effort, quantity in (
            ("drive", "drive", own.drive, "effort"),
            ("friction", "joint", friction, "friction"),
            ("stop", "joint", own.stop, "stop"),
            ("rotor", "inertia", own.rotor or None, "acceleration"),
        ):
            if effort is not None:
                shares[link.name, f"{link.name} {word}", kind] = effort
                if freedom_channel(snapshot, k, quantity) in snapshot.undetermined:
                    open_labels.add(f"{link.name} {word}")
        for key, effort in shares.items():
            parts[key] = parts.get(key, 0.0) + effort * wrenches[freedom]
    for (name, label, kind), wrench in parts.items():
        load = load_at(name, label, kind, link.second, link.first, point, wrench)
        if label in open_labels:
            values, floor = (*load.force, *load.moment), NOISE * np.abs(wrench).max()
            load = replace(
                load,
                undetermined=tuple(n for n, x in zip(COMPONENTS, values, strict=True) if abs(x) >= floor),
            )
        yield load


def _with_marks(snapshot: Snapshot, link: Link, reaction: BodyLoad) -> BodyLoad:
    """A joint's reaction with its undetermined components and its axis."""
    owner = snapshot.system.owner_of(snapshot.system.columns.link((link.lender or link).index))
    undetermined = tuple(name for name, _ in LOAD if f"{owner}.{name}" in snapshot.undetermined)
    axis = as_vec(snapshot.bodies[link.axis_body].rotation @ link.axis)
    return replace(reaction, undetermined=undetermined, _axis=axis)


def _transmission_loads(snapshot: Snapshot, link: Link) -> Iterator[BodyLoad]:
    for own in mesh_loads(snapshot.state, link):
        label = f"{link.name} {own.part}".strip()
        load = load_at(link.name, label, "joint", link.second, link.first, own.point, own.wrench)
        load, reaction = _with_marks(snapshot, link, load).with_reaction()
        yield from (load, replace(reaction, point=as_vec(own.source_point)))


def joint_loads(snapshot: Snapshot, link: Link) -> list[BodyLoad]:
    """What a joint or path drive carries, on both bodies: its efforts, and the reaction that is left."""
    if isinstance(link.element, Transmission):
        return list(_transmission_loads(snapshot, link))
    state, point = snapshot.state, snapshot.state.joint_point(link)
    loads = list(_effort_loads(snapshot, link, point))
    if isinstance(link.element, Joint):
        rest = state.joint_wrench(link) - sum(load.wrench(point) for load in loads)
        reaction = load_at(link.name, link.name, "joint", link.second, link.first, point, rest)
        moment, force = rest[ANGULAR], rest[LINEAR]
        if len(state.motion_subspace(link)) == 5 and FARTHEST_LINE * snapshot.length * norm(force) > norm(
            moment
        ):
            # One constraint, as in a rod with ball ends, has a line of action of its own.
            arm = cross(force, moment) / (force @ force)
            reaction = replace(reaction, point=as_vec(point + arm), moment=as_vec(moment - cross(arm, force)))
        loads.insert(0, _with_marks(snapshot, link, reaction))
    return [each for load in loads for each in load.with_reaction()]


def contact_owner(snapshot: Snapshot, contact: Contact) -> str:
    """What the names of a contact's channels start with."""
    return snapshot.system.owner_of(snapshot.system.columns.contact(snapshot.model.contacts.index(contact)))


def contact_loads(snapshot: Snapshot, contact: Contact) -> list[BodyLoad]:
    """On both bodies, if it is closed. Where all its points share a normal, friction is a load of its own."""
    found = contact_state(snapshot.state, contact)
    if not found.closed:
        return []
    owner = contact_owner(snapshot, contact)
    undetermined = COMPONENTS[:3] * (f"{owner}.normal" in snapshot.undetermined)
    total = np.append(found.moment, found.force)
    parts = {contact.name: (found.point, total)}
    patches = patches_of(point for point in snapshot.state.loaded_points if point.contact == owner)
    if 1 < len(patches) <= MOST_PATCHES:
        parts = {
            f"{contact.name} {number}": (patch.centre, np.append(patch.moment, patch.force))
            for number, patch in enumerate(patches, 1)
        }
    elif contact.friction and all(norm(own.normal - found.normal) < NOISE for own in found.closed):
        normal = np.append(ZERO, found.normal * (found.normal @ found.force))
        parts = {
            f"{contact.name} normal": (found.point, normal),
            f"{contact.name} friction": (found.point, total - normal),
        }
    ends = contact.body, contact.other
    loads = (load_at(contact.name, label, "contact", *ends, *part) for label, part in parts.items())
    return [each for load in loads for each in replace(load, undetermined=undetermined).with_reaction()]


def given_loads(snapshot: Snapshot, value: float | None = None) -> list[BodyLoad]:
    """The weights, and the loads of forces that are not on joints. A `value` replaces each force's size."""
    loads = []
    for name, body in snapshot.bodies.items():
        if any(weight := as_vec(body.mass * np.array(snapshot.model.gravity))):
            loads.append(
                BodyLoad(name, f"Weight of {name}", "weight", name, "", as_vec(body.position), weight)
            )
    for force in snapshot.state.active_forces:
        for own in () if isinstance(force, JointLoad) else applied_loads(snapshot.state, force, value):
            wrench = np.append(own.moment, own.force)
            load = load_at(force.name, force.name, "applied", own.body, own.source, own.point, wrench)
            is_open = f"{force.name}.tension" in snapshot.undetermined
            loads.append(replace(load, undetermined=COMPONENTS[:3]) if is_open else load)
    return [load for load in loads if load.body != GROUND]


def inertia_term(snapshot: Snapshot, name: str) -> list[BodyLoad]:
    """Minus the rates of a body's momentum and of its angular momentum about its centre of mass, if any."""
    body = snapshot.bodies[name]
    if not (body.mass or body.inertia.any()) or snapshot.analysis == "static":
        return []
    couple = body.inertia @ body.angular_acceleration + cross(
        body.angular_velocity, body.inertia @ body.angular_velocity
    )
    if name in snapshot.system.elastic_freedoms:
        couple += elastic_couple(snapshot.state, name)
    wrench = -np.append(couple, body.mass * body.acceleration)
    return [load_at(name, f"Inertia of {name}", "inertia", name, "", body.position, wrench)]
