"""The load terms and potential energy of each type of force element."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from ..engine.layout.force_arrays import acted_freedom, element_of
from ..errors import prefixed
from ..model import (
    Actuator,
    Bushing,
    Drag,
    Force,
    Motor,
    PathDrive,
    Servo,
    Torque,
    TorsionSpring,
)
from ..model.forces import JointLoad, LineLoad, Load
from ..model.laws import (
    Expression,
    at_most,
    constant,
    less,
    maximum,
    minimum,
    select,
    variable,
)
from ..model.laws.channel_variables import channels_in
from ..spatial import Array
from ..spatial.vec3 import minus
from .channel_terms import ChannelTerms
from .frames import ZERO_VECTOR, Vector
from .geometry_symbols import Pose
from .joint_reactions import JointTerms
from .mechanism import Constraint, LoadTerm, Mechanism, Wrench, between
from .poisson_series import ONE, ZERO, Series, monomial
from .symbol_table import DEFINED, EFFORT_UNITS, ROUND_OFF


def add_path(mechanism: Mechanism, path: PathDrive) -> None:
    table, name = mechanism.table, path.name
    point = mechanism.geometry.point(mechanism.poses[path.body], path.point, f"'{name}'")
    for letter, direction in zip("xyz", np.eye(3), strict=True):
        if letter in path.axes:
            axis = mechanism.geometry.axis(mechanism.ground, direction, name).vector
            travel = table.varying_part(point.dot(axis))
            key = table.add_variable(
                DEFINED, f"u_{letter}", name, f"path of '{name}'", "m", table.value(travel)
            )
            table.prescribe(key, path.travels[letter])
            meaning, wrenches = f"force of '{name}' along {letter.upper()}", [Wrench(path.body, point, axis)]
            effort = mechanism.unknown(f"f_{letter}", name, meaning, "N", wrenches, travel)
            mechanism.constraints.append(Constraint(name, effort, travel - monomial(key)))


class ForceTerms:
    """Adds one force element to a mechanism. `load_terms` are those that it added."""

    def __init__(
        self, mechanism: Mechanism, joint_terms: Mapping[str, JointTerms], channels: ChannelTerms, load: Load
    ) -> None:
        self.channels = channels
        self.mechanism, self.joint_terms, self.load, self.name = mechanism, joint_terms, load, load.name
        self.table, self.geometry = mechanism.table, mechanism.geometry
        self.element = element_of(load, mechanism.model)
        if self.element.law is not None and any(n.operation == "python" for n in self.element.law.nodes()):
            raise load.error(
                "a Python function cannot be written in symbols. Write it as a formula or a table."
            )
        self.load_terms: list[LoadTerm] = []
        self.gate = self._gate()
        if isinstance(load, Force | Torque):
            self._directed(load)
        elif isinstance(load, LineLoad):
            self._line(load)
        elif isinstance(load, JointLoad):
            self._on_joint(load)
        elif isinstance(load, Drag):
            self._drag(load)
        elif isinstance(load, Bushing):
            self._bushing(load)
        else:
            raise load.error(f"the type '{load.type}' cannot be written in symbols. Use a force or a spring.")
        mechanism.load_terms += self.load_terms

    def _gate(self) -> Series:
        """1 while a force that is switched by time acts, else 0."""
        switch, law = self.load.switch, constant(1)
        if switch and isinstance(switch.on, float):
            law = law * at_most(switch.on, variable("time"))
        if switch and isinstance(switch.off, float):
            law = law * less(variable("time"), switch.off)
        return ONE if law.value else self._law("w", "switch", "", select(law, 1, 0))

    def _parameter(self, letter: str, noun: str, unit: str, value: float) -> Series:
        return self.table.constant(letter, self.name, noun, unit, value)

    def _law(self, letter: str, noun: str, unit: str, law: Expression, **arguments: Series) -> Series:
        with prefixed(f"{self.load.title_of(self.name)}:"):
            arguments |= {channel: self.channels[channel] for channel in channels_in(law)}
        return self.table.add_law(letter, self.name, f"{noun} of '{self.name}'", unit, law, **arguments)

    def _act(
        self, size: Series, wrenches: list[Wrench], measure: Series | None = None, is_left_side: bool = False
    ) -> None:
        if size:
            self.load_terms.append(LoadTerm(self.name, size * self.gate, wrenches, measure, is_left_side))

    def _direction(self, pose: Pose, vector: Array) -> Vector:
        return self.geometry.axis(pose, vector / np.linalg.norm(vector), self.name).vector

    def _directed(self, load: Force | Torque) -> None:
        if not any(load.vector):
            return
        table, pose, law = self.table, self.mechanism.poses[load.body], self.element.law
        direction = self._direction(pose if load.follows else self.mechanism.ground, np.array(load.vector))
        law = constant(self.element.magnitude) if law is None else law
        if isinstance(load, Torque):
            size = self._law(
                "Q", "size", "N m", law, velocity=table.d_dt.angular_velocity(pose.frame).dot(direction)
            )
            self._act(size, [Wrench(load.body, pose.origin, ZERO_VECTOR, direction)])
            return
        point = self.geometry.point(pose, load.point, f"'{self.name}'")
        arguments = {"velocity": table.d_dt.of_vector(point).dot(direction)}
        if "position" in law.variables:
            zero = minus(load.point, load.displacement)
            start = self.geometry.point(self.mechanism.ground, zero, f"the start of '{self.name}'")
            arguments["position"] = (point - start).dot(direction)
        self._act(self._law("P", "size", "N", law, **arguments), [Wrench(load.body, point, direction)])

    def _line(self, load: LineLoad) -> None:
        table, bodies = self.table, load.bodies
        poses = (self.mechanism.poses[body] for body in bodies)
        ends = [
            self.geometry.point(pose, at, f"'{self.name}'")
            for pose, at in zip(poses, load.points, strict=True)
        ]
        line, rest = ends[1] - ends[0], self.element.rest

        def wrenches(direction: Vector) -> list[Wrench]:
            return [Wrench(bodies[1], ends[1], direction), Wrench(bodies[0], ends[0], -direction)]

        is_linear = self.element.law is None and not self.element.damping and self.element.side >= 0
        if is_linear and not rest:  # it needs no direction
            stiffness, half = (
                self._parameter("k", "stiffness", "N/m", self.element.stiffness),
                line.dot(line) * 0.5,
            )
            self._act(-stiffness, wrenches(line), half, is_left_side=True)
            self.mechanism.potential += stiffness * half * self.gate
            return
        length, direction = self.geometry.length(line, self.name, f"length of '{self.name}'")
        if length.inverse() and any(table.symbols[key].square for key in length.symbols):
            stretch = length - self._parameter("L", "rest length", "m", rest)
        else:
            stretch = table.with_offset(
                table.varying_part(length), load.length - rest, self.name, "preset", "m"
            )
        self._spring(stretch, wrenches(direction), "m")

    def _spring(self, stretch: Series, wrenches: list[Wrench], unit: str) -> None:
        """A spring, a damper and a law along one line or about one axis."""
        load, element, law, effort = self.load, self.element, self.element.law, EFFORT_UNITS[unit]
        stiffness = self._parameter("k", "stiffness", f"{effort}/{unit}", element.stiffness)
        damping = self._parameter("c", "damping", f"{effort} s/{unit}", element.damping)
        state = {"position": stretch, "velocity": self.table.d_dt.of(stretch)}
        letter, linear = "P" if unit == "m" else "Q", stiffness * stretch + damping * state["velocity"]
        if element.side:  # a rope cannot push, nor a buffer pull
            pull, position = variable("linear") - (0 if law is None else law), variable("position")
            if element.side > 0:
                law = select(less(0, position), maximum(pull, 0), 0)
            else:
                law = select(less(position, 0), minimum(pull, 0), 0)
            self._act(-self._law(letter, "pull", effort, law, linear=linear, **state), wrenches, stretch)
            return
        self._act(-linear, wrenches, stretch, is_left_side=True)
        self.mechanism.potential += stiffness * stretch * stretch * self.gate * 0.5
        if law is not None and isinstance(load, Actuator):
            self._act(self._law(letter, "thrust", effort, law, **state), wrenches, stretch)
        elif law is not None:
            self._act(-self._law(letter, "further pull", effort, -law, **state), wrenches, stretch)

    def _on_joint(self, load: JointLoad) -> None:
        table, law = self.table, self.element.law
        freedom, unit, start = acted_freedom(load, self.mechanism.model)
        travel, wrenches = self.joint_terms[load.joint].freedom(freedom, "force")
        if law is None or isinstance(load, TorsionSpring) or self.element.is_spring:
            if self.element.has_zero:  # a damper needs no rest angle
                travel = table.with_offset(travel, start - self.element.rest, self.name, "rest angle", unit)
            self._spring(travel, wrenches, unit)
            return
        state = {"velocity": table.d_dt.of(travel)}
        if "position" in law.variables:
            state["position"] = table.with_offset(travel, start - self.element.rest, self.name, "zero", unit)
        if isinstance(load, Servo) and load.integral and self.element.memory_law is not None:
            key = table.add_variable(
                DEFINED, "w", self.name, f"integral term of '{self.name}'", EFFORT_UNITS[unit], 0.0
            )
            state["state"] = monomial(key)
            rate = self._law("e", "rate of the integral term", "", self.element.memory_law, **state)
            self.mechanism.integral_terms[key] = rate * self.gate
        else:
            law = law.substitute("state", 0.0)
        if isinstance(load, Motor):
            self._motor(load, travel, wrenches)
        if not isinstance(load, Motor) or load.curve is not None:
            effort = self._law("Q" if unit == "rad" else "P", "effort", EFFORT_UNITS[unit], law, **state)
            self._act(effort, wrenches, travel)

    def _motor(self, load: Motor, travel: Series, wrenches: list[Wrench]) -> None:
        d_dt = self.table.d_dt
        ratio = ONE if load.ratio == 1 else self._parameter("n", "gear ratio", "", load.ratio)
        speed = ratio * d_dt.of(travel)
        rotor = self._parameter("J", "rotor inertia", "kg m^2", load.rotor_inertia)
        if rotor:
            self.load_terms.append(
                LoadTerm(self.name, -rotor * ratio * d_dt.of(speed), wrenches, travel, True)
            )
            self.mechanism.rotor_energy += rotor * speed * speed * 0.5
        if load.stall_torque and load.no_load_speed:
            stall = self._parameter("Q", "stall torque", "N m", abs(load.stall_torque))
            share = speed * self._parameter("omega", "no-load speed", "rad/s", load.no_load_speed).inverse()
            self._act(ratio * stall * (ONE * np.sign(load.stall_torque) - share), wrenches, travel)

    def _drag(self, load: Drag) -> None:
        point = self.geometry.point(self.mechanism.poses[load.body], load.point, f"'{self.name}'")
        velocity = self.table.d_dt.of_vector(point)
        if any(load.flow):
            speed = self._parameter("U", "speed of the flow", "m/s", float(np.linalg.norm(load.flow)))
            velocity -= self._direction(self.mechanism.ground, np.array(load.flow)) * speed
        damping = self._parameter("c", "damping", "N s/m", load.damping)
        self._act(-damping, [Wrench(load.body, point, velocity)], is_left_side=True)

    def _bushing(self, load: Bushing) -> None:
        table, (first, second) = self.table, (self.mechanism.poses[body] for body in load.bodies)
        ends = zip((first, second), self.element.points, strict=True)
        start, end = (self.geometry.point(pose, point, f"'{self.name}'") for pose, point in ends)
        axis = self.geometry.axis(first, load.axis, self.name)

        def coefficients(
            way: str, mark: str, unit: str, stiffness: float, damping: float
        ) -> tuple[Series, Series]:
            effort = EFFORT_UNITS[unit]
            return (
                self._parameter(f"k_{mark}", f"{way} stiffness", f"{effort}/{unit}", stiffness),
                self._parameter(f"c_{mark}", f"{way} damping", f"{effort} s/{unit}", damping),
            )

        radial = coefficients("radial", "r", "m", load.radial_stiffness, load.radial_damping)
        axial = coefficients("axial", "a", "m", load.axial_stiffness, load.axial_damping)
        tilt = coefficients("tilt", "b", "rad", load.tilt_stiffness, load.tilt_damping)
        twist = coefficients("twist", "t", "rad", load.twist_stiffness, load.twist_damping)
        spin = table.d_dt.angular_velocity(second.frame) - table.d_dt.angular_velocity(first.frame)
        for own in (axis, *axis.others):
            stiffness, damping = axial if own is axis else radial
            stretch = (end - start).dot(own.vector)
            self._resist(
                stiffness, stretch, damping * table.d_dt.of(stretch), between(load.bodies, end, own.vector)
            )
            stiffness, damping = twist if own is axis else tilt
            angle = self._bushing_angle(load, own.vector, spin) if stiffness else ZERO
            wrenches = between(load.bodies, end, moment=own.vector)
            self._resist(stiffness, angle, damping * spin.dot(own.vector), wrenches)

    def _resist(self, stiffness: Series, stretch: Series, drag: Series, wrenches: list[Wrench]) -> None:
        self._act(-stiffness * stretch - drag, wrenches, is_left_side=True)
        self.mechanism.potential += stiffness * stretch * stretch * self.gate * 0.5

    def _bushing_angle(self, load: Bushing, direction: Vector, spin: Vector) -> Series:
        first, second = (self.mechanism.poses[body].frame for body in load.bodies)
        angle = self.geometry.angle_between(first, second, direction)
        preset, is_askew = 0.0, False
        if size := float(np.linalg.norm(load.rotation)):
            turned = self._direction(self.mechanism.poses[load.bodies[0]], np.array(load.rotation))
            preset = size * self.table.value(direction.dot(turned))
            is_askew = bool(spin.dot(direction)) and size - abs(preset) > ROUND_OFF
        if is_askew or angle is None or sum(map(bool, spin.along(next(iter(direction.parts))))) > 1:
            raise load.error(
                "a bushing's stiffness against turning can be written in symbols only where it turns "
                "about one of its own axes. Use joints with torsion springs."
            )
        return self.table.with_offset(angle, preset, self.name, "rest angle", "rad")
