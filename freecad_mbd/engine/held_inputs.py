"""The inputs of a linear model and the integral terms of servos, as values that can be set."""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from ..errors import InputError, suggest
from ..model import Model, Motor, Servo
from ..model.forces import JointLoad
from ..model.laws.channel_variables import channels_in
from ..spatial import Array, Mask
from .layout.channel_columns import freedom_suffix
from .layout.force_arrays import EFFORT_UNITS, acted_freedom, servo_target
from .state import INPUT_FORCES
from .system import System

# Ends the name of a servo's target as a smooth motion, whose rate its derivative gain follows too.
TRAJECTORY = ".trajectory"


class InputKind(Enum):
    LOAD = auto()  # it takes the place of the law of a force, torque, actuator or effort
    MOTOR = auto()  # the stall torque, which shifts the whole curve as the voltage does
    SERVO = auto()  # it takes the place of the target's law, and is held as a controller's output is
    TRAJECTORY = auto()  # it adds to a servo's target, and its rate to the target's rate
    DRIVE = auto()  # the acceleration


class Input(NamedTuple):
    name: str
    kind: InputKind
    force: int  # its place among the model's forces, or -1
    freedom: int  # that it acts on, or -1
    unit: str
    value: float  # by its own law


class ServoTerm(NamedTuple):
    servo: Servo
    force: int
    freedom: int
    unit: str


def names_as_input(load: object) -> list[str]:
    """The first is the one that acts as a law of time does in a run."""
    if isinstance(load, Servo) and load.derivative:
        return [load.name + TRAJECTORY, load.name]
    return [load.name] if isinstance(load, (*INPUT_FORCES, Motor, Servo)) else []


def input_names(model: Model) -> list[str]:
    """The forces and the driven joints that can be inputs."""
    return [name for load in model.forces for name in names_as_input(load)] + [
        joint.name + freedom_suffix(joint, freedom) for joint in model.joints for freedom in joint.drives
    ]


def proper_input(model: Model, name: str) -> str:
    """The name of an input, which may be given by its internal name in FreeCAD."""
    known = input_names(model)
    alias = name.removesuffix(TRAJECTORY)
    owners = (own.name for own in (*model.forces, *model.joints) if own.alias == alias)
    for candidate in (name, *(owner + name.removeprefix(alias) for owner in owners)):
        if candidate in known:
            return candidate
    raise InputError(
        f"'{name}' cannot be an input: only a force, torque, actuator, effort, motor, servo or driven joint "
        f"can. {suggest(name, known)}"
    )


def _freedom_of(system: System, load: object) -> int:
    if not isinstance(load, JointLoad):
        return -1
    return system.topology.joint_links[system.model.joint(load.joint).name].freedoms[
        acted_freedom(load, system.model)[0]
    ]


class HeldInputs:
    """Made after an evaluation. Its values are changes from those of that evaluation."""

    def __init__(self, system: System, names: Sequence[str]) -> None:
        self._system, w, model = system, system.w, system.model
        self.inputs = [self._input(name) for name in names]
        self.servos = [
            ServoTerm(load, i, _freedom_of(system, load), EFFORT_UNITS[acted_freedom(load, model)[1]])
            for i, load in enumerate(model.forces)
            if isinstance(load, Servo) and w.force_on[i]
        ]
        # Those that the inputs and the servos act on.
        self.freedoms = [own.freedom for own in self.inputs if own.freedom >= 0]
        self.freedoms += [term.freedom for term in self.servos]
        self._memories = [int(w.force_memory[term.force]) for term in self.servos]
        self.integral_terms = np.array([w.integrals[memory] for memory in self._memories])
        # A change of target acts as one of the integral term does, and also winds that up.
        aims = np.array([[own.force == term.force for own in self.inputs] for term in self.servos], bool)
        self.aims = aims.reshape(len(self.servos), len(self.inputs))
        self._proportional, self._integral, self._derivative = (
            np.array([getattr(term.servo, gain) for term in self.servos])
            for gain in ("proportional", "integral", "derivative")
        )
        is_smooth = np.array([own.kind is InputKind.TRAJECTORY for own in self.inputs], dtype=bool)
        self.rate_gains = self._derivative[:, None] * (self.aims & is_smooth)  # for each servo and input
        # The changes that put the servos' targets where their joints are.
        freedoms = np.array([w.q[term.freedom] for term in self.servos]) @ self.aims
        self.on_targets = self.aims.any(axis=0) * (freedoms - [own.value for own in self.inputs])
        # Targets that follow other channels, though an input takes their place.
        laws = {i: servo_target(self.servos[i].servo, model) for i in np.nonzero(self.aims & ~is_smooth)[0]}
        self._cut = {
            i: own
            for i, own in laws.items()
            if channels_in(own[0]) and system.command_of(self.servos[i].force) is None
        }
        self._first_targets = self._cut_targets()
        self._strays = np.zeros(len(self.servos))  # of those targets, as last evaluated
        self._motors = {
            i: (w.force_law[own.force], w.force_is_opaque[own.force])
            for i, own in enumerate(self.inputs)
            if own.kind is InputKind.MOTOR
        }

    def _input(self, name: str) -> Input:
        system, w, model = self._system, self._system.w, self._system.model
        index, load = next(
            (own for own in enumerate(model.forces) if name in names_as_input(own[1])), (-1, None)
        )
        if load is None:
            drive = next(drive for drive in system.drives if drive.name == name)
            if not system.is_held(drive.freedom):
                raise InputError(f"The drive of '{name}' is switched off here. Choose another input or time.")
            unit = system.channels.unit(system.channel_of(system.columns.freedom(drive.freedom) + 2))
            return Input(name, InputKind.DRIVE, -1, drive.freedom, unit, float(w.u_dot[drive.freedom]))
        if not w.force_on[index]:
            raise load.error("it is switched off here, so it cannot be an input. Choose another time.")
        freedom, column = _freedom_of(system, load), system.force_column(index)
        command = system.command_of(index)
        if isinstance(load, Servo):
            law = servo_target(load, model)[0]
            target = float(law.evaluate(system.law_variables())) if command is None else command
            kind = InputKind.SERVO if name == load.name else InputKind.TRAJECTORY
            return Input(name, kind, index, freedom, acted_freedom(load, model)[1], target)
        if isinstance(load, Motor):
            stall = (load.stall_torque or 0.0) if command is None else command
            return Input(name, InputKind.MOTOR, index, freedom, "N m", stall)
        unit = system.channels.unit(system.channel_of(column))
        return Input(name, InputKind.LOAD, index, freedom, unit, float(w.output_row[column]))

    def effort(self, force: int) -> float:
        """As last evaluated."""
        return float(self._system.w.output_row[self._system.force_column(force)])

    def saturated(self) -> Mask:
        """As last evaluated: whether each servo is at its limit."""
        return np.array(
            [abs(self.effort(t.force)) >= (t.servo.limit or np.inf) for t in self.servos], dtype=bool
        )

    def apply(self, terms: Array, changes: Array) -> None:
        """Motors and servos get their own laws; see `correct`."""
        w = self._system.w
        terms = self.integral_terms + terms + self._proportional * (self.aims @ changes)
        for memory, term in zip(self._memories, terms.tolist(), strict=True):
            w.integrals[memory] = term
        for i, own in enumerate(self.inputs):
            if own.kind is InputKind.LOAD:
                self._system.replace_law(own.force, own.value + float(changes[i]))
            elif own.kind is InputKind.MOTOR:
                w.force_law[own.force], w.force_is_opaque[own.force] = self._motors[i]

    def correct(self, changes: Array) -> bool:
        """Change what the laws gave in the last evaluation. True if that calls for another."""
        return self._shift_motors(changes) | self._hold_targets()

    def _cut_targets(self) -> Array:
        """As last evaluated: a row of values and one of rates, with 0 for the servos that are not cut."""
        targets = np.zeros((2, len(self.servos)))
        for i, laws in self._cut.items():
            targets[:, i] = [float(law.evaluate(self._system.law_variables())) for law in laws]
        return targets

    def _hold_targets(self) -> bool:
        self._strays, rates = self._cut_targets() - self._first_targets
        demands = self._proportional * self._strays + self._derivative * rates
        for i in self._cut:
            self._system.w.integrals[self._memories[i]] -= float(demands[i])
        return bool(demands.any())

    def _shift_motors(self, changes: Array) -> bool:
        shifted = [i for i in self._motors if changes[i]]
        for i in shifted:
            force = self.inputs[i].force
            motor = self._system.model.forces[force]
            assert isinstance(motor, Motor)
            self._system.replace_law(force, self.effort(force) + motor.ratio * float(changes[i]))
        return bool(shifted)

    def integral_rates(self, changes: Array) -> Array:
        """As last evaluated."""
        rates = [self._system.w.integral_rates[memory] for memory in self._memories]
        return rates + self._integral * (self.aims @ changes - self._strays)
