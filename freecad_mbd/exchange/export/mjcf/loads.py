"""Forces in MJCF: springs as tendons, and laws as actuators, whose controls add to them."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ....engine.layout.force_arrays import ForceElement, acted_freedom, element_of, servo_target
from ....model import (
    Actuator,
    Bushing,
    Cable,
    Drag,
    Effort,
    Force,
    Motor,
    Servo,
    SpringDamper,
    Torque,
    TorsionSpring,
)
from ....model.forces import JointLoad, LineLoad, Load
from ....model.laws import Expression, constant
from ....model.parameters import GROUND
from ....spatial import Array, Vec
from ....spatial.vec3 import ZERO, X, Y, Z, cross, dot, minus, normals, unit
from ..gearing import Freedom
from ..kinematic_tree import account_for_switch
from ..xml_text import Tag, add, text_of
from .document import FAR, Document
from .joint_settings import JointSettings
from .linkage import Linkage, set_range
from .signals import Signals

_NOT_LINEAR = "MuJoCo has only laws that are linear in their own position and velocity"


class Affine(NamedTuple):
    """A law that is `of_time` plus multiples of its position and velocity."""

    of_time: Expression
    by_position: float
    by_velocity: float


def affine(law: Expression) -> Affine | None:
    if not law.variables <= {"time", "position", "velocity"} or any(
        n.operation == "python" for n in law.nodes()
    ):
        return None
    # A jump has no slope either, so only sums and multiples may hold the two.
    moving = (node for node in law.nodes() if node.variables - {"time"})
    if any(node.operation not in ("variable", "add", "subtract", "multiply", "divide") for node in moving):
        return None
    by_position, by_velocity = (law.derivative(name).value for name in ("position", "velocity"))
    if by_position is None or by_velocity is None:
        return None
    return Affine(law.substitute("position", 0).substitute("velocity", 0), by_position, by_velocity)


def _wrench(point: Vec, force: Vec) -> Array:
    return np.array([*cross(point, force), *force])


class Loads:
    def __init__(self, document: Document, linkage: Linkage, signals: Signals, joints: JointSettings) -> None:
        self._document, self._linkage, self._signals, self._joints = document, linkage, signals, joints
        self._model, self._ledger = document.model, document.ledger

    def add_all(self) -> None:
        """A type that is not listed is left to the ledger to name, even if it derives from one that is."""
        rules: dict[type, Callable[[Any, ForceElement], None]] = {
            Force: self._add_directed,
            Torque: self._add_directed,
            SpringDamper: self._add_line,
            Actuator: self._add_line,
            TorsionSpring: self._add_on_joint,
            Effort: self._add_on_joint,
            Motor: self._add_on_joint,
            Servo: self._add_servo,
            Drag: self._add_drag,
            Bushing: self._add_bushing,
            Cable: self._add_cable,
        }
        for load in self._model.forces:
            if type(load) in rules and account_for_switch(self._ledger, load, load.switch):
                if isinstance(load, JointLoad) and self._freedom(load) not in self._linkage.coordinates:
                    self._ledger.omit(load, "its joint is")
                else:
                    rules[type(load)](load, element_of(load, self._model))

    def _freedom(self, load: JointLoad) -> Freedom:
        return self._model.joint(load.joint).name, acted_freedom(load, self._model)[0]

    def _add_law(self, load: Load, law: Expression, rest: float, row: Array, **target: object) -> None:
        """Along an actuator's length, from which the law's position counts at `rest`."""
        if (parts := affine(law)) is None:
            self._ledger.note(load, f"its law is left out, since {_NOT_LINEAR}.")
            return
        document, slope, spring = self._document, parts.of_time.derivative().value, parts.by_position
        steady = parts.of_time(0.0)
        if any(node.operation in ("less", "at_most", "floor", "pieces") for node in parts.of_time.nodes()):
            slope = None
        if slope is None and "joint" not in target:
            self._ledger.note(load, "its law is left out, since only a joint's can vary so with time.")
            return
        self._linkage.resist(row, spring, parts.by_velocity)
        offset = -spring * rest
        if slope is None:
            # A tendon adds the signal to the joint's position, whose share the first actuator cancels.
            signal = self._signals.of_law(parts.of_time, 1, load)
            scale = float(abs(parts.of_time(np.linspace(0, self._model.end_time, 101))).max()) or 1.0
            terms = {str(target["joint"]): 1.0} | self._signals.linear_terms(signal, 1 / scale)
            tendon = document.fixed_tendon(load.name, terms).get("name")
            steady, spring = signal.powers[0], spring - scale
        document.actuator(load.name, (steady + offset, spring, parts.by_velocity), **target)
        if slope is None:
            document.actuator(f"{load.name}.law", (0, scale, 0), tendon=tendon, gainprm=0, group=5)
        elif slope:
            document.timer(f"{load.name}.ramp", 0.0, ZERO, dyntype="integrator", gainprm=slope, **target)

    def _add_spring(self, load: Load, element: ForceElement, tendon: Tag, row: Array) -> None:
        rest = (
            math.nextafter(-1, 0) if element.rest == -1 else element.rest
        )  # MuJoCo takes -1 for "as it starts"
        damping = 0.0 if element.side else element.damping
        slack = {0: (rest, rest), 1: (-FAR, rest), -1: (rest, FAR)}[int(element.side)]
        values = {"stiffness": element.stiffness, "damping": damping, "springlength": slack}
        tendon.attrib |= {name: text_of(value) for name, value in values.items()}
        self._linkage.resist(row, element.stiffness, damping)
        if element.side and (element.damping or element.law is not None):
            self._ledger.note(
                load, "only its stiffness is kept, since nothing else in MuJoCo acts on one side."
            )

    def _add_line(self, load: LineLoad, element: ForceElement) -> None:
        self._ledger.keep(load, "bodies points stiffness damping rest_length tension acts force")
        tendon = self._document.spatial_tendon(load.name, list(zip(load.bodies, load.points, strict=True)))
        row = self._row_between(load.bodies, load.points)
        if element.is_spring:
            self._add_spring(load, element, tendon, row)
        if element.law is not None and not element.side:
            self._add_law(load, element.law, element.rest, row, tendon=tendon.get("name"))

    def _row_between(self, bodies: tuple[str, ...], points: tuple[Vec, ...]) -> Array:
        way = unit(minus(points[1], points[0])) if points[0] != points[1] else X
        first, second = (
            self._linkage.row_of(b, _wrench(p, way)) for b, p in zip(bodies, points, strict=True)
        )
        return second - first

    def _add_on_joint(self, load: JointLoad, element: ForceElement) -> None:
        kept = "joint freedom stiffness damping rest_angle torque acts effort"
        self._ledger.keep(load, f"{kept} stall_torque no_load_speed curve ratio rotor_inertia")
        freedom = self._freedom(load)
        name, row = self._linkage.name_of(freedom), self._linkage.row_of_freedom(freedom)
        if isinstance(load, Motor):
            self._joints.add_armature(freedom, load.rotor_inertia * load.ratio**2)
            self._document.paces.append((load.no_load_speed or 0.0) / abs(load.ratio))
        if element.is_spring:
            self._add_spring(load, element, self._document.fixed_tendon(load.name, {name: 1.0}), row)
        if element.law is not None and not element.side:
            self._add_law(load, element.law, element.rest, row, joint=name)

    def _add_servo(self, load: Servo, element: ForceElement) -> None:
        """It pulls on a tendon whose length is the joint's position less the target."""
        target, freedom = servo_target(load, self._model)[0], self._freedom(load)
        if not target.variables <= {"time"}:
            self._ledger.omit(load, "its target reads a channel")
            return
        signal, document = self._signals.of_law(target, 1, load), self._document
        terms = {self._linkage.name_of(freedom): 1.0} | self._signals.linear_terms(signal, -1.0)
        tendon, goal = document.fixed_tendon(load.name, terms), element.rest + signal.powers[0]
        limit = {"forcelimited": "true", "forcerange": (-load.limit, load.limit)} if load.limit else {}
        self._linkage.resist(self._linkage.row_of_freedom(freedom), load.proportional, load.derivative)
        self._ledger.keep(load, "joint freedom target proportional integral derivative limit")
        if not load.integral:
            bias = load.proportional * goal, -load.proportional, -load.derivative
            document.actuator(load.name, bias, tendon=tendon.get("name"), gainprm=load.proportional, **limit)
            return
        if goal:  # this actuator has no offset of its own
            add(tendon, "joint", joint=self._signals.one, coef=-goal)
        gains = {"kp": load.proportional, "ki": load.integral, "kv": load.derivative}
        section = document.sections["actuator"]
        document.named(section, "pid", "actuator", load.name, tendon=tendon.get("name"), **gains, **limit)
        document.activations.append(0.0)
        if load.limit:
            self._ledger.note(load, "its integral term goes on growing while its effort is at the limit.")

    def _add_directed(self, load: Force | Torque, element: ForceElement) -> None:
        self._ledger.keep(load, "body follows point vector magnitude displacement")
        way, law = element.direction, constant(element.magnitude) if element.law is None else element.law
        if load.body == GROUND or not any(way):
            self._ledger.omit(load, "it moves nothing")
            return
        if load.follows and "position" in law.variables:
            self._ledger.omit(load, "its law has a position, and its direction turns")
            return
        point = load.point if isinstance(load, Force) else self._model.body(load.body).com
        target: dict[str, object] = {"site": self._document.site(load.body, point, f"{load.name}.point")}
        if not load.follows:
            target["refsite"] = self._document.site(GROUND, point, f"{load.name}.start")
        if isinstance(load, Force):
            gear, wrench, rest = (*way, *ZERO), _wrench(point, way), -dot(load.displacement, way)
        else:
            gear, wrench, rest = (*ZERO, *way), np.array([*way, *ZERO]), 0.0
        self._add_law(load, law, rest, self._linkage.row_of(load.body, wrench), gear=gear, **target)

    def _add_drag(self, load: Drag, element: ForceElement) -> None:
        self._ledger.keep(load, "body point damping flow")
        document = self._document
        site = document.site(load.body, load.point, f"{load.name}.point")
        start = document.site(GROUND, load.point, f"{load.name}.start")
        for letter, way, flow in zip("xyz", (X, Y, Z), load.flow, strict=True):
            bias = load.damping * flow, 0.0, -load.damping
            document.actuator(f"{load.name}.{letter}", bias, site=site, refsite=start, gear=(*way, *ZERO))
            self._linkage.resist(self._linkage.row_of(load.body, _wrench(load.point, way)), 0.0, load.damping)

    def _add_bushing(self, load: Bushing, element: ForceElement) -> None:
        document, linkage = self._document, self._linkage
        ways = ("radial", "axial", "tilt", "twist")
        laws = " ".join(f"{way}_{kind}" for way in ways for kind in ("stiffness", "damping"))
        text = "it is six springs that agree with it for small deflections."
        self._ledger.note(load, text, f"bodies point axis deflection rotation {laws}")
        start, site = (document.site(body, load.point, f"{load.name}.point") for body in load.bodies)
        for index, way in enumerate((*normals(load.axis), load.axis) * 2):
            is_turn, kind = index >= 3, 2 * (index >= 3) + (index % 3 == 2)
            stiffness, damping = element.bushing_stiffness[kind], element.bushing_damping[kind]
            if stiffness or damping:
                gear, wrench = (
                    ((*ZERO, *way), np.r_[way, ZERO])
                    if is_turn
                    else ((*way, *ZERO), _wrench(load.point, way))
                )
                bias = (
                    -stiffness * dot(load.rotation if is_turn else load.deflection, way),
                    -stiffness,
                    -damping,
                )
                document.actuator(f"{load.name}.{ways[kind]}", bias, site=site, refsite=start, gear=gear)
                first, second = (linkage.row_of(body, wrench) for body in load.bodies)
                linkage.resist(second - first, stiffness, damping)

    def _add_cable(self, load: Cable, element: ForceElement) -> None:
        if any(waypoint.radius for waypoint in load.route):
            self._ledger.omit(load, "it runs on a pulley or a drum")
            return
        self._ledger.keep(load, "route length stiffness damping restitution")
        points = tuple(waypoint.point for waypoint in load.route)
        tendon = self._document.spatial_tendon(load.name, list(zip(load.bodies, points, strict=True)))
        length = load.length or sum(map(math.dist, points, points[1:]))
        if load.stiffness is None:
            set_range(tendon, -FAR, length)
            self._document.rebounds.append((tendon, "solreflimit", load.restitution))
        else:
            spans = (
                self._row_between(load.bodies[i : i + 2], points[i : i + 2]) for i in range(len(points) - 1)
            )
            spring = ForceElement(
                kind=element.kind, stiffness=load.stiffness, damping=load.damping, rest=length, side=1
            )
            self._add_spring(load, spring, tendon, np.sum(list(spans), axis=0))
