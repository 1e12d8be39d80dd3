"""The laws that every result must obey. Gaps, slips and loads are worked out afresh where they can be."""

from typing import NamedTuple

import numpy as np
from engine.random_mechanisms.shapes import Pose, across, dot, size, touches
from mechanisms import vectors

# Shares of the run's own scales. The first is for what the engine solves exactly at each instant,
# and the second for what it integrates, at its default tolerance of 1e-6 a step.
EXACT, INTEGRATED = 1e-6, 1e-4


class Violation(NamedTuple):
    law: str
    name: str
    time: float
    excess: float  # as a share of its scale

    def __str__(self):
        return f"{self.law}: '{self.name}' at {self.time:.6g} s, by {self.excess:.2g}"


def violations(model, result):
    """The worst breach of each law by each element; none for a sound result."""
    if len(result.time) < 2:
        return []
    checker = Checker(model, result)
    checker.check_energy()
    for joint in model.joints:
        checker.check_stops(joint)
        if joint.friction:
            checker.check_joint_friction(joint)
    for contact in model.contacts:
        checker.check_contact(contact)
    return checker.found


def column(values):
    return values[..., 0]


def rise(values):
    """How far each value is above the least before it."""
    return values - np.minimum.accumulate(values)


def starting_energy(body):
    velocity, spin = np.array(body.velocity), np.array(body.angular_velocity)
    return (body.mass * velocity @ velocity + spin @ body.inertia @ spin) / 2


class Checker:
    def __init__(self, model, result):
        self.model, self.result, self.found = model, result, []
        count, gravity = len(result.time), np.linalg.norm(model.gravity)
        self.poses = {"ground": Pose(np.tile(np.eye(3), (count, 1, 1)), np.zeros((count, 3)))}
        for body in model.bodies:
            moves = result.displacements(body.name)
            self.poses[body.name] = Pose(moves[:, :3, :3], moves[:, :3, 3])
        solids = [body for body in model.bodies if body.mass]
        self.length = 2 * max(np.sqrt(np.trace(body.inertia) / body.mass) for body in solids)
        self.force = gravity * sum(body.mass for body in solids)
        self.speed = np.sqrt(gravity * self.length) + max(result[f"{b.name}.speed"].max() for b in solids)

    def require(self, law, name, excess, scale, allowed=EXACT):
        """Note a violation if `excess`, which has a value for each sample, is ever above zero."""
        shares = np.nan_to_num(excess / scale, nan=np.inf)
        if shares.max() > allowed:
            self.found.append(Violation(law, name, self.result.time[shares.argmax()], shares.max()))

    def relative_motion(self, first, second, point):
        """The velocity at a point, and the spin, of the second body against the first."""
        velocity, spin = np.zeros((2, len(self.result.time), 3))
        for name, sign in ((first, -1), (second, 1)):
            if name != "ground":
                centre, v, w = (vectors(self.result, f"{name}.{quantity}") for quantity in ("", "v", "w"))
                velocity += sign * (v + np.cross(w, point - centre))
                spin += sign * w
        return velocity, spin

    def check_start(self):
        for body in self.model.bodies:
            for quantity, given in (("v", body.velocity), ("w", body.angular_velocity)):
                if any(given):
                    missed = abs(vectors(self.result, f"{body.name}.{quantity}")[:1] - given).max(1)
                    self.require("it does not start as given", body.name, missed, np.linalg.norm(given), 0.01)

    def check_energy(self):
        model, result = self.model, self.result
        kinetic = 0.0
        for body in model.bodies:
            spin = np.einsum("nji,nj->ni", self.poses[body.name].R, vectors(result, f"{body.name}.w"))
            kinetic += (
                body.mass * result[f"{body.name}.speed"] ** 2 + column(dot(spin @ body.inertia, spin))
            ) / 2
        scale = self.force * self.length + kinetic.max() + abs(result["energy.input"]).max()
        self.require(
            "kinetic energy is misreported", "energy", abs(kinetic - result["energy.kinetic"]), scale
        )
        total = kinetic + result["energy.potential"] - result["energy.input"]
        lost = result["energy.dissipated"]
        self.require(
            "energy does not balance",
            "energy",
            abs(total + lost - total[0] - lost[0]),
            scale,
            10 * INTEGRATED,
        )
        is_nearest = any("starting velocity" in text for text in result.surprises)
        if not is_nearest and not any(
            event.time == 0 for event in result.events if event.impulse or event.what == "jams"
        ):
            self.check_start()
        # Bodies that are given no velocity are taken along by those that are, with energy of their own.
        is_given = [any(vector) for body in model.bodies for vector in (body.velocity, body.angular_velocity)]
        takes_along = model.joints and any(is_given) and not all(is_given) and not is_nearest
        if not takes_along and not any(joint.drives for joint in model.joints):
            # The first sample follows any impact at time zero, and joints can only take energy away.
            given = sum(map(starting_energy, model.bodies))
            excess = np.array([abs(kinetic[0] + lost[0] - given / 2) - given / 2])
            self.require("the start makes up energy", "energy", excess, scale + given)
        if model.impact_law == "newton":  # whose impacts can add energy, so only the rest is judged
            quiet = np.append(False, ~self.has_event(lambda event: event.what.startswith("hits")))
            total, lost = (np.cumsum(quiet * np.diff(values, prepend=0)) for values in (total, lost))
        self.require("dissipated energy falls", "energy", rise(-lost), scale, INTEGRATED)
        self.require("energy rises without input", "energy", rise(total), scale, INTEGRATED)

    def has_event(self, matters):
        """For each interval between samples, whether an event of some kind is in it."""
        times = sorted(event.time for event in self.result.events if matters(event))
        samples = self.result.time
        return np.searchsorted(times, samples[1:], "right") > np.searchsorted(times, samples[:-1], "left")

    def suffix(self, joint, freedom):
        return "" if joint.dof == 1 else f".{freedom}"

    def check_stops(self, joint):
        for freedom, stop in joint.stops.items():
            position, effort = (
                self.result[f"{joint.name}.{quantity}{self.suffix(joint, freedom)}"]
                for quantity in ("position", "stop")
            )
            reach, arm = (1, self.length) if joint.coordinates[freedom] == "rad" else (self.length, 1)
            for side, limit in ((1, stop.min), (-1, stop.max)):
                gap = np.full_like(position, np.inf) if limit is None else side * (position - limit)
                self.require("a stop is passed", joint.name, -gap, reach)
                stray = side * effort * (gap > EXACT * reach)
                self.require("a stop pulls, or acts from afar", joint.name, stray, self.force * arm)

    def joint_load(self, joint):
        """The friction per unit coefficient, from the joint's reported load; None for the rarer joints."""
        friction = joint.friction
        force, moment = (vectors(self.result, f"{joint.name}.{load}.") for load in ("force", "moment"))
        if joint.type == "spherical":
            return friction.radius * (column(size(force)) + friction.preload)
        if joint.type not in ("revolute", "prismatic"):
            return None
        axis = self.poses[joint.bodies[0]].direction(joint.axis)
        half, couple = across(force, axis) / 2, np.cross(axis, moment) / (friction.length or np.inf)
        load = column(size(half + couple) + size(half - couple)) + friction.preload
        if joint.type == "prismatic":
            return load
        thrust = column(dot(force, axis))
        return friction.radius * load + np.where(thrust > 0, *friction.thrust_radii) * abs(thrust)

    def check_joint_friction(self, joint):
        result, name, law = self.result, joint.name, joint.friction
        centre = self.poses[joint.bodies[1]].point(joint.point)
        velocity, spin = self.relative_motion(*joint.bodies, centre)
        for suffix in ("", *(f".{freedom}" for freedom in joint.coordinates)):
            if f"{name}.friction_limit{suffix}" not in result:
                continue
            friction, limit, stuck = (
                result[f"{name}.{quantity}{suffix}"] for quantity in ("friction", "friction_limit", "stuck")
            )
            if law.viscous and joint.dof == 1:  # both channels include the drag
                drag = law.viscous * result[f"{name}.velocity"]
                friction, limit = friction + drag, limit - abs(drag)
            turns = result.channels[f"{name}.friction{suffix}"] == "N m"
            scale = self.force * (self.length if turns else 1) + limit
            self.require("friction exceeds its bound", name, abs(friction) - limit, scale)
            if (load := self.joint_load(joint)) is not None:
                self.check_coulomb(name, law, abs(friction), load, stuck, scale)
            # These two have a law for each freedom, and the first one's channels have no suffix.
            is_twofold = joint.type in ("universal", "pin_slot")
            if joint.dof == 1 or is_twofold:
                moving = suffix or self.suffix(joint, next(iter(joint.coordinates)))
                rate = result[f"{name}.velocity{moving}"]
                slip = rate * (self.length if turns else 1)
                self.require("friction aids the slip", name, friction * slip, scale * self.speed)
                self.check_no_creep(joint, moving, stuck)
            else:
                slip = column(size(velocity) + self.length * size(spin) * bool(law.radius))
                self.check_joint_power(joint, velocity, spin)
            self.require("something stuck moves", name, stuck * abs(slip), self.speed)

    def check_joint_power(self, joint, velocity, spin):
        if not joint.drives:
            force, moment = (vectors(self.result, f"{joint.name}.{load}.") for load in ("force", "moment"))
            power = column(dot(force, velocity) + dot(moment, spin))
            scale = (self.force + column(size(force))) * self.speed
            self.require("friction aids the slip", joint.name, power, scale)

    def check_no_creep(self, joint, suffix, stuck):
        channel = f"{joint.name}.position{suffix}"
        held = stuck[1:] * stuck[:-1] * ~self.has_event(lambda event: event.name.startswith(joint.name))
        creep = np.cumsum(np.append(0, held * abs(np.diff(self.result[channel]))))
        reach = self.length if self.result.channels[channel] == "m" else 1
        self.require("something stuck creeps", joint.name, creep, reach)

    def check_coulomb(self, name, law, friction, load, stuck, scale):
        self.require("friction exceeds the static coefficient", name, friction - law.static * load, scale)
        miss = (1 - stuck) * abs(friction - law.kinetic * load)
        self.require("sliding friction is not the kinetic one", name, miss, scale)

    def check_contact(self, contact):
        result, name = self.result, contact.name
        places = touches(contact, self.poses[contact.body], self.poses[contact.other])
        gap = np.min([column(place.gap) for place in places], axis=0)
        normal, friction = result[f"{name}.normal"], result[f"{name}.friction"]
        scale, law = self.force + abs(normal), contact.friction
        error = abs(gap - result[f"{name}.gap"])
        self.require("the gap is misreported", name, error, self.length, INTEGRATED)
        if not contact.compliance:
            self.require("a contact is penetrated", name, -gap, self.length, INTEGRATED)
        self.require("a contact pulls", name, -normal, scale)
        self.require("a contact acts from afar", name, normal * (gap > INTEGRATED * self.length), scale)
        self.require(
            "friction exceeds its bound", name, friction - (law.static if law else 0) * normal, scale
        )
        if not law:
            return
        stuck = result[f"{name}.stuck"]
        self.require("something stuck moves", name, stuck * result[f"{name}.slip"], self.speed)
        if len(places) > 1 or contact.type == "circle_plane":
            return  # the channels sum over several points, each with a slip of its own
        slip = across(self.relative_motion(contact.other, contact.body, places[0].point)[0], places[0].normal)
        drag = across(vectors(result, f"{name}.force."), places[0].normal)
        self.check_coulomb(name, law, column(size(drag)), normal, stuck, scale)
        if not contact.compliance:  # where the point at which it rubs is anywhere in the overlap
            self.require("something stuck moves", name, stuck * column(size(slip)), self.speed, INTEGRATED)
            askew = column(size(drag * size(slip) + slip * size(drag)))
            self.require("friction does not oppose the slip", name, askew, scale * self.speed, INTEGRATED)
