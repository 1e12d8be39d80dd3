"""Picking payloads up and putting them down, and the loads that they put on their bodies."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

import numpy as np

from ..model import Body, Model, Payload
from ..model.parameters import GROUND
from ..model.payloads import laden
from ..results.event_log import FORCE_SWITCH, Event
from ..results.trajectory import BodyMotion
from ..spatial import Array
from ..spatial.twists import ANGULAR, LINEAR, wrench_shift
from ..spatial.vectors import WORLD_AXES, as_vec, cross
from .layout.tree_arrays import inertia_fields
from .state_answers import AppliedLoad, BodyState
from .system import System

LENT_MASS = 1e-7  # as a share of the mechanism's mass; with less, round-off makes tensions look redundant


def _carried(system: System) -> list[Payload]:
    pairs = zip(system.model.forces, system.w.force_on, strict=False)
    return [load for load, is_on in pairs if is_on and isinstance(load, Payload)]


def lent_masses(system: System) -> list[Payload]:
    """A trace of mass wherever an inextensible cable pulls on a part that has none.

    The tensions are solved through the inverse of the mass matrix, which leaves massless motions out.
    """
    mass, lent = LENT_MASS * float(system.w.total_mass), []
    for segment in (site.segment for site in system.sites if site.segment):
        ends = segment.legs.start, segment.legs.stop
        for index in range(ends[0], ends[1] + 1):
            waypoint = segment.cable.route[index]
            if waypoint.body == GROUND or segment.cable.stiffness:
                continue
            body = system.model.body(waypoint.body)
            axis = waypoint.axis if waypoint.radius and index in ends else None  # of a wheel that it turns
            if not body.mass or (axis is not None and not np.dot(axis, np.dot(body.inertia, axis))):
                x, y, z = map(as_vec, mass * waypoint.radius**2 * WORLD_AXES)
                lent.append(Payload(body=body.name, point=waypoint.point, mass=mass, inertia=(x, y, z)))
    return lent


def carry_payloads(system: System) -> None:
    """Give each body the inertia of the payloads that are switched on, and its `lent_masses`."""
    bodies = [system.model.body(name) for name in system.topology.bodies if name != GROUND]
    loads = _carried(system) + lent_masses(system)
    for name, values in inertia_fields(laden(bodies, loads), as_vec(system.w.middle)).items():
        getattr(system.w, name)[:] = values


def _spatial_inertia(mass: float, arm: Array, inertia: Array) -> Array:
    """About a point, for a centre of mass at `arm` from it."""
    central, shift = np.zeros((6, 6)), wrench_shift(arm)
    central[ANGULAR, ANGULAR], central[LINEAR, LINEAR] = inertia, mass * WORLD_AXES
    return shift @ central @ shift.T


def _inertia_of(part: Body | Payload, body: Body, motion: BodyMotion) -> Array:
    """Of a body or of a payload on it, about the body's own centre of mass."""
    R_WB, centre = motion.rotation, part.com if isinstance(part, Body) else part.point
    return _spatial_inertia(part.mass, R_WB @ np.subtract(centre, body.com), R_WB @ part.inertia @ R_WB.T)


def exchange_payloads(
    system: System, motions: Mapping[str, BodyMotion], thrown: Iterable[Event]
) -> tuple[list[Array], float]:
    """Each body's twist once these switches are thrown, were it free; and the energy that payloads bring.

    One that is picked up was at rest, and shares its body's momentum. One that is put down keeps its own.
    """
    model, energy = system.model, 0.0
    twists = {name: np.append(motion.angular_velocity, motion.velocity) for name, motion in motions.items()}
    payloads = {load.name: load for load in model.forces if isinstance(load, Payload)}
    events = [event for event in thrown if event.what in FORCE_SWITCH and event.name in payloads]
    new = {event.name for event in events if event.what == FORCE_SWITCH.on}
    for event in events:
        payload = payloads[event.name]
        body, motion, twist = model.body(payload.body), motions[payload.body], twists[payload.body]
        position = motion.position + motion.rotation @ np.subtract(payload.point, body.com)
        potential = -payload.mass * float(position @ model.gravity)
        kinetic = 0.5 * float(twist @ _inertia_of(payload, body, motion) @ twist)
        energy += potential if event.name in new else -potential - kinetic
    for name in {payloads[own].body for own in new}:
        body, motion = model.body(name), motions[name]
        parts = [payload for payload in _carried(system) if payload.body == name]
        added = sum(_inertia_of(part, body, motion) for part in parts if part.name in new)
        whole = sum((_inertia_of(part, body, motion) for part in parts), _inertia_of(body, body, motion))
        twists[name] = twists[name] - np.linalg.lstsq(whole, added @ twists[name], rcond=None)[0]
    return list(twists.values()), energy


def payload_load(payload: Payload, body: BodyState, point: Array, model: Model) -> AppliedLoad:
    """Its weight and its inertia terms, where it is now at `point`."""
    spin, spin_rate, arm = body.angular_velocity, body.angular_acceleration, point - body.position
    acceleration = body.acceleration + cross(spin_rate, arm) + cross(spin, cross(spin, arm))
    inertia = body.rotation @ payload.inertia @ body.rotation.T
    moment = -inertia @ spin_rate - cross(spin, inertia @ spin)
    return AppliedLoad(payload.body, "", point, payload.mass * (model.gravity - acceleration), moment)
