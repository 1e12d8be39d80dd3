"""Each type of force as an action."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from ..engine.layout.force_arrays import ONLY_SIGN, acted_freedom, element_of
from ..model import (
    Actuator,
    Bushing,
    Drag,
    Force,
    Motor,
    PathDrive,
    Servo,
    SpringDamper,
    Torque,
    TorsionSpring,
)
from ..model.forces import JointLoad, Load
from ..model.laws import (
    Expression,
    as_expression,
    at_most,
    constant,
    less,
    maximum,
    minimum,
    select,
    variable,
)
from ..spatial.vec3 import minus
from .frames import NOTHING, Vector
from .geometry_symbols import Placement
from .joint_reactions import Connection
from .mechanism import Action, Constraint, Mechanism, Push, between
from .poisson_series import ONE, ZERO, Series, of
from .symbol_table import DEFINED, EFFORT_UNITS


def add_path(mechanism: Mechanism, path: PathDrive) -> None:
    table, name = mechanism.table, path.name
    point = mechanism.placer.point(mechanism.places[path.body], path.point, f"'{name}'")
    for letter, direction in zip("xyz", np.eye(3), strict=True):
        if (law := getattr(path, letter)) is not None:
            axis = mechanism.placer.axis(mechanism.ground, direction, name).vector
            travel = table.varying_part(point.dot(axis))
            key = table.varying(DEFINED, f"u_{letter}", name, f"path of '{name}'", "m", table.value(travel))
            table.prescribe(key, as_expression(law, "m"))
            meaning, pushes = f"force of '{name}' along {letter.upper()}", [Push(path.body, point, axis)]
            effort = mechanism.unknown(f"f_{letter}", name, meaning, "N", pushes, travel)
            mechanism.constraints.append(Constraint(name, effort, travel - of(key)))


class Loader:
    """Adds one force to a mechanism. `actions` are those that it made."""

    def __init__(self, mechanism: Mechanism, links: Mapping[str, Connection], load: Load) -> None:
        self.mechanism, self.links, self.load, self.name = mechanism, links, load, load.name
        self.table, self.placer = mechanism.table, mechanism.placer
        self.element = element_of(load, mechanism.model)
        if self.element.law is not None and any(n.operation == "python" for n in self.element.law.nodes()):
            raise load.error(
                "a Python function cannot be written in symbols. Write it as a formula or a table."
            )
        self.actions: list[Action] = []
        self.gate = self._gate()
        if isinstance(load, Force | Torque):
            self._directed(load)
        elif isinstance(load, SpringDamper | Actuator):
            self._line(load)
        elif isinstance(load, JointLoad):
            self._on_joint(load)
        elif isinstance(load, Drag):
            self._drag(load)
        elif isinstance(load, Bushing):
            self._bushing(load)
        else:
            raise load.error(f"the type '{load.type}' cannot be written in symbols. Use a force or a spring.")
        mechanism.actions += self.actions

    def _gate(self) -> Series:
        """1 while a force that is switched by time acts, else 0."""
        switch, law = self.load.switch, constant(1)
        if switch and isinstance(switch.on, float):
            law = law * at_most(switch.on, variable("time"))
        if switch and isinstance(switch.off, float):
            law = law * less(variable("time"), switch.off)
        return ONE if law.value else self._law("w", "switch", "", select(law, 1, 0))

    def _parameter(self, letter: str, noun: str, unit: str, value: float) -> Series:
        return self.table.parameter(letter, self.name, f"{noun} of '{self.name}'", unit, value)

    def _law(self, letter: str, noun: str, unit: str, law: Expression, **arguments: Series) -> Series:
        return self.table.by_law(letter, self.name, f"{noun} of '{self.name}'", unit, law, **arguments)

    def _act(
        self, size: Series, pushes: list[Push], measure: Series | None = None, is_own: bool = False
    ) -> None:
        if size:
            self.actions.append(Action(self.name, size * self.gate, pushes, measure, is_own))

    def _direction(self, place: Placement, vector: np.ndarray) -> Vector:
        return self.placer.axis(place, vector / np.linalg.norm(vector), self.name).vector

    def _directed(self, load: Force | Torque) -> None:
        if not any(load.vector):
            return
        table, place, law = self.table, self.mechanism.places[load.body], self.element.law
        direction = self._direction(place if load.follows else self.mechanism.ground, np.array(load.vector))
        law = constant(float(np.linalg.norm(load.vector))) if law is None else law
        if isinstance(load, Torque):
            size = self._law("Q", "size", "N m", law, velocity=table.in_time.spin(place.frame).dot(direction))
            self._act(size, [Push(load.body, place.origin, NOTHING, direction)])
            return
        point = self.placer.point(place, load.point, f"'{self.name}'")
        arguments = {"velocity": table.in_time.of_vector(point).dot(direction)}
        if "position" in law.variables:
            zero = minus(load.point, load.displacement)
            start = self.placer.point(self.mechanism.ground, zero, f"the start of '{self.name}'")
            arguments["position"] = (point - start).dot(direction)
        self._act(self._law("P", "size", "N", law, **arguments), [Push(load.body, point, direction)])

    def _line(self, load: SpringDamper | Actuator) -> None:
        table, bodies = self.table, load.bodies
        places = (self.mechanism.places[body] for body in bodies)
        ends = [
            self.placer.point(place, at, f"'{self.name}'")
            for place, at in zip(places, load.points, strict=True)
        ]
        line, rest = ends[1] - ends[0], self.element.rest

        def pushes(direction: Vector) -> list[Push]:
            return [Push(bodies[1], ends[1], direction), Push(bodies[0], ends[0], -direction)]

        is_plain = (
            isinstance(load, SpringDamper)
            and not (load.damping or load.tension)
            and load.acts != "compressed"
        )
        if isinstance(load, SpringDamper) and is_plain and not rest:  # it needs no direction
            stiffness, half = self._parameter("k", "stiffness", "N/m", load.stiffness), line.dot(line) * 0.5
            self._act(-stiffness, pushes(line), half, is_own=True)
            self.mechanism.potential += stiffness * half * self.gate
            return
        length, direction = self.placer.length(line, self.name, f"length of '{self.name}'")
        if length.inverse() and any(table.symbols[key].square for key in length.symbols):
            stretch = length - self._parameter("L", "rest length", "m", rest)
        else:
            stretch = table.shifted(table.varying_part(length), load.length - rest, self.name, "preset", "m")
        self._spring(stretch, pushes(direction), "m")

    def _spring(self, stretch: Series, pushes: list[Push], unit: str) -> None:
        """A spring, a damper and a law along one line or about one axis."""
        load, law, effort = self.load, self.element.law, EFFORT_UNITS[unit]
        stiffness = self._parameter("k", "stiffness", f"{effort}/{unit}", getattr(load, "stiffness", 0.0))
        damping = self._parameter("c", "damping", f"{effort} s/{unit}", getattr(load, "damping", 0.0))
        state = {"position": stretch, "velocity": self.table.in_time.of(stretch)}
        letter, linear = "P" if unit == "m" else "Q", stiffness * stretch + damping * state["velocity"]
        if side := ONLY_SIGN[getattr(load, "acts", "always")]:
            pull, position = variable("linear") - (0 if law is None else law), variable("position")
            law = (
                select(less(0, position), maximum(pull, 0), 0)
                if side > 0
                else select(less(position, 0), minimum(pull, 0), 0)
            )
            self._act(-self._law(letter, "pull", effort, law, linear=linear, **state), pushes, stretch)
            return
        self._act(-linear, pushes, stretch, is_own=True)
        self.mechanism.potential += stiffness * stretch * stretch * self.gate * 0.5
        if law is not None and isinstance(load, Actuator):
            self._act(self._law(letter, "thrust", effort, law, **state), pushes, stretch)
        elif law is not None:
            self._act(-self._law(letter, "further pull", effort, -law, **state), pushes, stretch)

    def _on_joint(self, load: JointLoad) -> None:
        table, law = self.table, self.element.law
        freedom, unit, start = acted_freedom(load, self.mechanism.model)
        travel, pushes = self.links[load.joint].freedom(freedom, "force")
        if isinstance(load, TorsionSpring):
            wind = start - self.element.rest
            self._spring(
                table.shifted(travel, wind, self.name, "rest angle", unit)
                if _uses_position(load)
                else travel,
                pushes,
                unit,
            )
            return
        assert law is not None
        state = {"velocity": table.in_time.of(travel)}
        if "position" in law.variables:
            state["position"] = table.shifted(
                travel, 0.0 if isinstance(load, Servo) else start, self.name, "zero", unit
            )
        if isinstance(load, Servo) and load.integral and self.element.memory_law is not None:
            key = table.varying(
                DEFINED, "w", self.name, f"integral term of '{self.name}'", EFFORT_UNITS[unit], 0.0
            )
            state["state"] = of(key)
            rate = self._law("e", "rate of the integral term", "", self.element.memory_law, **state)
            self.mechanism.memories[key] = rate * self.gate
        else:
            law = law.substitute("state", 0.0)
        if isinstance(load, Motor):
            self._motor(load, travel, pushes)
        if not isinstance(load, Motor) or load.curve is not None:
            self._act(
                self._law("Q" if unit == "rad" else "P", "effort", EFFORT_UNITS[unit], law, **state),
                pushes,
                travel,
            )

    def _motor(self, load: Motor, travel: Series, pushes: list[Push]) -> None:
        in_time = self.table.in_time
        ratio = ONE if load.ratio == 1 else self._parameter("n", "gear ratio", "", load.ratio)
        speed = ratio * in_time.of(travel)
        rotor = self._parameter("J", "rotor inertia", "kg m^2", load.rotor_inertia)
        if rotor:
            self.actions.append(Action(self.name, -rotor * ratio * in_time.of(speed), pushes, travel, True))
            self.mechanism.rotor_energy += rotor * speed * speed * 0.5
        if load.stall_torque and load.no_load_speed:
            stall = self._parameter("Q", "stall torque", "N m", abs(load.stall_torque))
            share = speed * (
                self._parameter("omega", "no-load speed", "rad/s", load.no_load_speed).inverse() or ZERO
            )
            self._act(ratio * stall * (ONE * np.sign(load.stall_torque) - share), pushes, travel)

    def _drag(self, load: Drag) -> None:
        point = self.placer.point(self.mechanism.places[load.body], load.point, f"'{self.name}'")
        velocity = self.table.in_time.of_vector(point)
        if any(load.flow):
            speed = self._parameter("U", "speed of the flow", "m/s", float(np.linalg.norm(load.flow)))
            velocity -= self._direction(self.mechanism.ground, np.array(load.flow)) * speed
        damping = self._parameter("c", "damping", "N s/m", load.damping)
        self._act(-damping, [Push(load.body, point, velocity)], is_own=True)

    def _bushing(self, load: Bushing) -> None:
        table, (first, second) = self.table, (self.mechanism.places[body] for body in load.bodies)
        ends = zip((first, second), self.element.points, strict=True)
        start, end = (self.placer.point(place, point, f"'{self.name}'") for place, point in ends)
        axis = self.placer.axis(first, load.axis, self.name)
        values = {
            way: (
                self._parameter(
                    f"k_{mark}",
                    f"{way} stiffness",
                    f"{EFFORT_UNITS[unit]}/{unit}",
                    getattr(load, f"{way}_stiffness"),
                ),
                self._parameter(
                    f"c_{mark}",
                    f"{way} damping",
                    f"{EFFORT_UNITS[unit]} s/{unit}",
                    getattr(load, f"{way}_damping"),
                ),
            )
            for way, mark, unit in (
                ("radial", "r", "m"),
                ("axial", "a", "m"),
                ("tilt", "b", "rad"),
                ("twist", "t", "rad"),
            )
        }
        spin = table.in_time.spin(second.frame) - table.in_time.spin(first.frame)
        for own in (axis, *axis.others):
            stiffness, damping = values["axial" if own is axis else "radial"]
            stretch = (end - start).dot(own.vector)
            self._resist(
                stiffness, stretch, damping * table.in_time.of(stretch), between(load.bodies, end, own.vector)
            )
            stiffness, damping = values["twist" if own is axis else "tilt"]
            angle = self._bushing_angle(load, own.vector, spin) if stiffness else ZERO
            pushes = between(load.bodies, end, moment=own.vector)
            self._resist(stiffness, angle, damping * spin.dot(own.vector), pushes)

    def _resist(self, stiffness: Series, stretch: Series, drag: Series, pushes: list[Push]) -> None:
        self._act(-stiffness * stretch - drag, pushes, is_own=True)
        self.mechanism.potential += stiffness * stretch * stretch * self.gate * 0.5

    def _bushing_angle(self, load: Bushing, direction: Vector, spin: Vector) -> Series:
        first, second = (self.mechanism.places[body].frame for body in load.bodies)
        angle = self.placer.angle_between(first, second, direction)
        preset, is_askew = 0.0, False
        if size := float(np.linalg.norm(load.rotation)):
            turned = self._direction(self.mechanism.places[load.bodies[0]], np.array(load.rotation))
            preset = size * self.table.value(direction.dot(turned))
            is_askew = bool(spin.dot(direction)) and size - abs(preset) > 1e-9
        if is_askew or angle is None or sum(map(bool, spin.along(next(iter(direction.parts))))) > 1:
            raise load.error(
                "a bushing's stiffness against turning can be written in symbols only where it turns "
                "about one of its own axes. Use joints with torsion springs."
            )
        return self.table.shifted(angle, preset, self.name, "rest angle", "rad")


def _uses_position(spring: TorsionSpring) -> bool:
    return bool(spring.stiffness) or spring.torque is not None or spring.acts != "always"
