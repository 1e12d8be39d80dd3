"""Every force and couple on every body at an instant.

Weights, applied loads and inertia terms come from the model and the motion, and the loads of joints and
contacts from the result's channels. So that they balance is a check of the solver.
"""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from ..engine.layout.channel_columns import LOAD
from ..engine.layout.contact_arrays import Site
from ..engine.layout.force_arrays import acted_freedom, element_of
from ..engine.topology import Link
from ..kernels import codes
from ..kernels.output.columns import EFFORT, FRICTION
from ..model.contacts import Contact
from ..model.forces import JointLoad, Load
from ..model.parameters import GROUND
from ..spatial import Array, Vec
from ..spatial.subspaces import NOISE
from ..spatial.vec3 import ZERO
from ..spatial.vectors import as_vec, cross, norm, unit
from .screws import shift
from .snapshot import Instant, is_joint

NOTHING = np.zeros(3)


@dataclass(frozen=True)
class Action:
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

    def wrench(self, about: Vec | Array) -> Array:
        """The force, and then the whole moment about a point."""
        return shift(np.subtract(self.point, about)) @ np.array([*self.force, *self.moment])

    def to_json(self) -> dict[str, Any]:
        fields = {key: value for key, value in vars(self).items() if key[0] != "_"}
        return {key: list(value) if isinstance(value, tuple) else value for key, value in fields.items()}


class Efforts(NamedTuple):
    """What acts along one freedom of a joint, in N or N m."""

    wrench: Array  # of a unit effort, at the joint's centre
    drive: float | None
    friction: float  # dry
    viscous: float
    stop: float | None
    loads: dict[str, float]
    rotor: float  # the inertia term of a motor's rotor

    @property
    def known(self) -> float:
        return self.viscous + self.rotor + sum(self.loads.values())


def joint_wrench(instant: Instant, link: Link) -> Array:
    """All that passes to the second body, at `instant.centre`."""
    owner = instant.owner(instant.columns.link(link.index))
    wrench = np.concatenate([instant.vector(f"{owner}.force."), instant.vector(f"{owner}.moment.")])
    return shift(instant.carried(link.second, link.point) - instant.centre(link)) @ wrench


def grips(instant: Instant, link: Link) -> list[tuple[int, Site]]:
    sites = enumerate(instant.system.sites)
    return [(index, site) for index, site in sites if site.link is link and site.kind == codes.JOINT_FRICTION]


def _unit_efforts(instant: Instant, link: Link) -> dict[str, Array]:
    """For each freedom, a wrench that works on it alone: a pure couple or force where there is one."""
    twists, wrenches = instant.twists(link), {}
    rows = np.reshape(list(twists.values()), (-1, 6))
    scale = np.repeat([1.0, instant.length], 3)
    for name, wanted in zip(twists, np.eye(len(twists)), strict=True):
        couple, force = np.arange(6) >= 3, np.arange(6) < 3
        for allowed in (couple if norm(twists[name][3:]) > NOISE else force, couple | force):
            parts = scale * allowed
            wrenches[name] = parts * np.linalg.lstsq(rows * parts, wanted, rcond=NOISE)[0]
            if norm(rows @ wrenches[name] - wanted) < NOISE:
                break
    return wrenches


def _is_at_stop(instant: Instant, link: Link, name: str) -> bool:
    limits = getattr(link.element, "stops", {}).get(name)
    if limits is None:
        return False
    k = link.freedoms[name]
    position, rate, acceleration = instant.freedom(k)[:3]
    near = NOISE * instant.w.freedom_scale[k]
    is_low = limits.min is not None and position <= limits.min + near
    is_high = limits.max is not None and position >= limits.max - near
    return (is_low or is_high) and abs(rate) <= near and abs(acceleration) <= near


def joint_efforts(instant: Instant, link: Link) -> dict[str, Efforts]:
    w, model, efforts = instant.w, instant.model, {}
    total, twists, driven = joint_wrench(instant, link), instant.twists(link), instant.driven(link)
    rubbing = {k: site.size for _, site in grips(instant, link) for k in site.freedoms}
    for name, wrench in _unit_efforts(instant, link).items():
        k, values = link.freedoms[name], instant.freedom(link.freedoms[name])
        loads = {
            load.name: _reading(instant, load)
            for load in model.forces
            if isinstance(load, JointLoad)
            and model.joint(load.joint) is link.element
            and acted_freedom(load, model)[0] == name
            and instant.is_on(load.name, "force", load.switch)
        }
        drive = float(values[EFFORT]) if k in driven else None
        own = Efforts(
            wrench, drive, 0.0, -w.viscosity[k] * values[1], None, loads, -w.rotor_inertia[k] * values[2]
        )
        rest = float(total @ twists[name]) - own.known - (drive or 0.0)
        if _is_at_stop(instant, link, name):
            friction = values[FRICTION] if rubbing.get(k) == 1 else 0.0
            own = own._replace(friction=friction, stop=rest - friction)
        elif k in rubbing:
            own = own._replace(friction=rest)
        efforts[name] = own
    return efforts


def _mutual(action: Action) -> list[Action]:
    """An action, and its reaction on the source."""
    force, moment = as_vec(np.negative(action.force)), as_vec(np.negative(action.moment))
    return [action, replace(action, body=action.source, source=action.body, force=force, moment=moment)]


def joint_actions(instant: Instant, link: Link) -> list[Action]:
    """What a joint carries, parted into its drive, friction, stop, springs and the reaction that is left."""
    centre, rest = instant.centre(link), joint_wrench(instant, link)
    first = instant.columns.link(link.index)
    marked = set(instant.result.undetermined)
    open_parts = tuple(name for i, (name, _) in enumerate(LOAD) if instant.channel(first + i) in marked)
    parts: dict[tuple[str, str, str], Array] = {}
    open_efforts = set()
    rubbing = {k for _, site in grips(instant, link) for k in site.freedoms}
    for freedom, own in joint_efforts(instant, link).items():
        k = link.freedoms[freedom]
        shares = {(name, name, "applied"): effort for name, effort in own.loads.items()}
        for word, kind, effort, column in (
            ("drive", "drive", own.drive, EFFORT),
            (
                "friction",
                "joint",
                own.friction + own.viscous if k in rubbing else own.viscous or None,
                FRICTION,
            ),
            ("stop", "joint", own.stop, codes.FREEDOM_COLUMNS - 1),
            ("rotor", "inertia", own.rotor or None, 2),
        ):
            if effort is not None:
                shares[link.name, f"{link.name} {word}", kind] = effort
                if instant.channel(instant.columns.freedom(k) + column) in marked:
                    open_efforts.add(f"{link.name} {word}")
        for key, effort in shares.items():
            parts[key] = parts.get(key, 0.0) + effort * own.wrench
            rest = rest - effort * own.wrench
    axis = as_vec(instant.bodies[link.axis_body].rotation @ link.axis)
    actions = []
    if is_joint(link):
        parts = {(link.name, link.name, "joint"): rest} | parts
    for index, ((name, label, kind), wrench) in enumerate(parts.items()):
        point, force, moment = centre, wrench[:3], wrench[3:]
        is_reaction = is_joint(link) and index == 0
        if (
            is_reaction
            and len(instant.twists(link)) == 5
            and norm(force) * instant.length > norm(moment) / 10
        ):
            # One constraint, as between the teeth of gears, has a line of action of its own.
            point = centre + cross(force, moment) / (force @ force)
            moment = moment - cross(point - centre, force)
        undetermined = open_parts if is_reaction else ()
        if label in open_efforts:
            floor = NOISE * np.abs(wrench).max()
            names = [f"{load}.{letter}" for load in ("force", "moment") for letter in "xyz"]
            undetermined = tuple(n for n, value in zip(names, wrench, strict=True) if abs(value) >= floor)
        vectors = as_vec(point), as_vec(force), as_vec(moment)
        action = Action(name, label, kind, link.second, link.first, *vectors, undetermined)
        actions += _mutual(replace(action, _axis=axis) if is_reaction else action)
    return actions


def contact_load(instant: Instant, contact: Contact) -> tuple[Array, Array]:
    """Where a closed contact acts, and its wrench on `body` at that point."""
    owner = instant.contact_owner(contact)
    force = instant.vector(f"{owner}.force.")
    if instant.value(f"{owner}.normal") > 0:
        return instant.vector(f"{owner}."), np.concatenate([force, instant.vector(f"{owner}.moment.")])
    return np.mean([touch.point for touch in instant.touches(contact)], axis=0), np.append(force, NOTHING)


def contact_actions(instant: Instant, contact: Contact) -> list[Action]:
    touches = instant.touches(contact)
    if not touches:
        return []
    point, wrench = contact_load(instant, contact)
    is_open = f"{instant.contact_owner(contact)}.normal" in instant.result.undetermined
    undetermined = ("force.x", "force.y", "force.z") * is_open
    normal, parts = touches[0].normal, {contact.name: wrench}
    if contact.friction and all(norm(touch.normal - normal) < NOISE for touch in touches):
        pressing = np.append(normal * (normal @ wrench[:3]), NOTHING)
        parts = {f"{contact.name} normal": pressing, f"{contact.name} friction": wrench - pressing}
    actions = []
    for label, part in parts.items():
        vectors = as_vec(point), as_vec(part[:3]), as_vec(part[3:])
        ends = contact.body, contact.other
        actions += _mutual(Action(contact.name, label, "contact", *ends, *vectors, undetermined))
    return actions


def _reading(instant: Instant, load: Load) -> float:
    index = next(i for i, other in enumerate(instant.model.forces) if other is load)
    return float(instant.row[instant.columns.forces + codes.FORCE_COLUMNS * index])


def load_actions(instant: Instant, load: Load, strength: float | None = None) -> list[Action]:
    """The actions of a load that is not on a joint. A `strength` takes the place of its present size."""
    element = element_of(load, instant.model)
    first, second = element.bodies
    start, end = (instant.carried(*pair) for pair in zip(element.bodies, element.points, strict=True))
    strength = _reading(instant, load) if strength is None else strength
    direction = np.array(element.direction)

    def on(body: str, source: str, point: Array, force: Array, moment: Array = NOTHING) -> Action:
        vectors = as_vec(point), as_vec(force), as_vec(moment)
        return Action(load.name, load.name, "applied", body, source, *vectors)

    if element.kind == codes.LINE:
        thrust = element.sign * strength * unit(end - start)
        return [on(second, first, end, thrust), on(first, second, start, -thrust)]
    if element.kind == codes.DRAG:
        return [on(first, "", start, -element.damping * (instant.velocity(first, start) - direction))]
    if element.kind == codes.BUSHING:
        return _mutual(on(first, second, end, *_bushing_load(instant, element.bodies, start, end, load)))
    vector = strength * (instant.bodies[first].rotation @ direction if element.follows else direction)
    if element.kind == codes.COUPLE:
        return [on(first, "", instant.bodies[first].point, NOTHING, vector)]
    return [on(first, "", start, vector)]


def _bushing_load(
    instant: Instant, bodies: tuple[str, str], start: Array, end: Array, load: Any
) -> tuple[Array, Array]:
    """The force and couple on the first body, at the second body's end."""
    first, second = (instant.bodies[body] for body in bodies)
    axis = first.rotation @ load.axis

    def resisted(across: float, along: float, vector: Array) -> Array:
        return across * vector + (along - across) * axis * (axis @ vector)

    slip = instant.velocity(bodies[1], end) - instant.velocity(bodies[0], end)
    force = resisted(load.radial_stiffness, load.axial_stiffness, end - start)
    force += resisted(load.radial_damping, load.axial_damping, slip)
    preset = Rotation.from_rotvec(list(load.rotation)).as_matrix()
    turn = Rotation.from_matrix(second.rotation @ preset @ first.rotation.T).as_rotvec()
    # The energy's gradient in the rotation vector becomes a moment through the rotation's Jacobian.
    gradient, half = resisted(load.tilt_stiffness, load.twist_stiffness, turn), norm(turn) / 2
    bend = (1 - half / np.tan(half)) / (4 * half**2) if half > 1e-4 else 1 / 12
    swirl = cross(turn, gradient)
    damper = resisted(load.tilt_damping, load.twist_damping, second.spin - first.spin)
    return force, gradient + swirl / 2 + bend * cross(turn, swirl) + damper


def acting_loads(instant: Instant) -> list[Load]:
    """The loads that are switched on, without those on joints."""
    loads = (load for load in instant.model.forces if not isinstance(load, JointLoad))
    return [load for load in loads if instant.is_on(load.name, "force", load.switch)]


def weight(instant: Instant, body: str) -> list[Action]:
    state = instant.bodies[body]
    force = state.mass * np.array(instant.model.gravity)
    action = Action(body, f"Weight of {body}", "weight", body, "", as_vec(state.point), as_vec(force))
    return [action] if force.any() else []


def inertia_term(instant: Instant, body: str) -> list[Action]:
    """Minus the rates of a body's momentum and of its angular momentum about its centre of mass."""
    state = instant.bodies[body]
    if not (state.mass or state.inertia.any()) or instant.result.analysis == "static":
        return []
    couple = state.inertia @ state.alpha + cross(state.spin, state.inertia @ state.spin)
    vectors = as_vec(state.point), as_vec(-state.mass * state.acceleration), as_vec(-couple)
    return [Action(body, f"Inertia of {body}", "inertia", body, "", *vectors)]


def given_actions(instant: Instant) -> list[Action]:
    """The weights and the loads that are not on joints."""
    actions = [action for body in instant.model.bodies for action in weight(instant, body.name)]
    actions += [action for load in acting_loads(instant) for action in load_actions(instant, load)]
    return [action for action in actions if action.body != GROUND]
