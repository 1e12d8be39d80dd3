"""Each type of force as an element of force_elements.py."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import singledispatch

from ...errors import InputError
from ...kernels import codes
from ...model import (
    Actuator,
    Bushing,
    Drag,
    Effort,
    Force,
    Model,
    Motor,
    Servo,
    SpringDamper,
    Torque,
    TorsionSpring,
)
from ...model.forces import ALONG_A_LINE, JointLoad, LineLoad, Load
from ...model.laws import Expression, as_expression, clamp, variable
from ...model.parameters import GROUND
from ...spatial import Vec
from ...spatial.vec3 import ZERO, minus, norm, unit

EFFORT_UNITS = {"rad": "N m", "m": "N"}
ONLY_SIGN = {"always": 0.0, "stretched": 1.0, "above": 1.0, "compressed": -1.0, "below": -1.0}


@dataclass
class Element:
    kind: int
    constants: tuple[float, ...]
    bodies: tuple[str, str] = (GROUND, GROUND)
    points: tuple[Vec, Vec] = (ZERO, ZERO)
    direction: Vec = ZERO
    law: Expression | None = None
    account: int = codes.INPUT
    memory_law: Expression | None = None  # the rate of the law's variable `state`
    rotor_inertia: float = 0.0
    turn: Vec = ZERO  # of a bushing at time zero


def acted_freedom(load: JointLoad, model: Model) -> tuple[str, str, float]:
    """The name, unit and starting value of the freedom that a load acts on."""
    joint = model.joint(load.joint)
    freedom = joint.freedom_named(load.freedom, f"force '{load.name}'")
    return freedom, joint.coordinates[freedom], joint.starts[freedom]


def _law(load: Load, name: str, unit: str, variables: Mapping[str, str]) -> Expression:
    try:
        return as_expression(getattr(load, name), unit, variables)
    except InputError as error:
        raise load.error(f"{name} {error}") from None


def _of_coordinate(unit: str) -> dict[str, str]:
    return {"position": unit, "velocity": f"{unit}/s"}


def _resisting(element: Element, law: Expression) -> Element:
    """Give a spring its law, whose work is stored if it depends on position alone."""
    accounts = {frozenset(): codes.STORED, frozenset({"position"}): codes.STORED}
    accounts[frozenset({"velocity"})] = codes.DISSIPATED
    element.law, element.account = -law, accounts.get(frozenset(law.variables), codes.INPUT)
    return element


@singledispatch
def element_of(load: Load, model: Model) -> Element:
    raise load.error(f"the engine has no rule for the type '{load.type}'.")


def _directed(load: Force | Torque, kind: int, point: Vec, law: Expression | None) -> Element:
    size = norm(load.vector)
    direction = unit(load.vector) if size else ZERO
    zero = minus(point, getattr(load, "displacement", ZERO))
    return Element(kind, (size, load.follows), (load.body, GROUND), (point, zero), direction, law)


@element_of.register
def _force(load: Force, model: Model) -> Element:
    law = None if load.magnitude is None else _law(load, "magnitude", "N", ALONG_A_LINE)
    return _directed(load, codes.POINT_FORCE, load.point, law)


@element_of.register
def _torque(load: Torque, model: Model) -> Element:
    law = None if load.magnitude is None else _law(load, "magnitude", "N m", {"velocity": "rad/s"})
    return _directed(load, codes.COUPLE, ZERO, law)


@element_of.register
def _spring_damper(load: SpringDamper, model: Model) -> Element:
    rest = load.length if load.rest_length is None else load.rest_length
    constants = (load.stiffness, load.damping, rest, ONLY_SIGN[load.acts], -1.0)
    element = Element(codes.LINE, constants, load.bodies, load.points)
    return element if load.tension is None else _resisting(element, _law(load, "tension", "N", ALONG_A_LINE))


@element_of.register
def _actuator(load: Actuator, model: Model) -> Element:
    law = _law(load, "force", "N", ALONG_A_LINE)
    rest = load.length if load.rest_length is None else load.rest_length
    return Element(codes.LINE, (0.0, 0.0, rest, 0.0, 1.0), load.bodies, load.points, law=law)


@element_of.register
def _torsion_spring(load: TorsionSpring, model: Model) -> Element:
    _, unit, start = acted_freedom(load, model)
    if unit != "rad":
        raise load.error(f"joint '{load.joint}' slides and does not turn. Use a spring_damper.")
    rest = start if load.rest_angle is None else load.rest_angle
    element = Element(codes.AXIS, (load.stiffness, load.damping, rest, ONLY_SIGN[load.acts]))
    if load.torque is None:
        return element
    return _resisting(element, _law(load, "torque", "N m", _of_coordinate(unit)))


@element_of.register
def _effort(load: Effort, model: Model) -> Element:
    unit = acted_freedom(load, model)[1]
    return Element(codes.AXIS, (), law=_law(load, "effort", EFFORT_UNITS[unit], _of_coordinate(unit)))


@element_of.register
def _motor(load: Motor, model: Model) -> Element:
    speed = variable("velocity")
    if load.stall_torque is None or load.no_load_speed is None:
        curve = _law(load, "curve", "N m", {"velocity": "rad/s"})
    else:
        curve = load.stall_torque - abs(load.stall_torque) / load.no_load_speed * speed
    law = load.ratio * curve.substitute("velocity", load.ratio * speed)
    return Element(codes.AXIS, (), law=law, rotor_inertia=load.rotor_inertia * load.ratio**2)


@element_of.register
def _servo(load: Servo, model: Model) -> Element:
    _, unit, start = acted_freedom(load, model)
    target = _law(load, "target", unit, {})
    error, error_rate = target - variable("position"), target.derivative() - variable("velocity")
    demand = load.proportional * error + load.derivative * error_rate + variable("state")
    effort = demand if load.limit is None else clamp(demand, -load.limit, load.limit)
    # While the effort is at its limit, the integral term is drawn back, so that it does not wind up.
    tracking = load.integral / load.proportional if load.proportional else math.sqrt(load.integral)
    memory_law = load.integral * error + tracking * (effort - demand)
    return Element(codes.AXIS, (0.0, 0.0, start), law=effort, memory_law=memory_law)


@element_of.register
def _drag(load: Drag, model: Model) -> Element:
    return Element(codes.DRAG, (load.damping,), (load.body, GROUND), (load.point, ZERO), load.flow)


@element_of.register
def _bushing(load: Bushing, model: Model) -> Element:
    ways = ("radial", "axial", "tilt", "twist")
    constants = tuple(getattr(load, f"{way}_{kind}") for way in ways for kind in ("stiffness", "damping"))
    points = minus(load.point, load.deflection), load.point
    return Element(codes.BUSHING, constants, load.bodies, points, load.axis, turn=load.rotation)


def load_quantities(load: Load, model: Model) -> list[tuple[str, str]]:
    """The name and unit of each of a force's four readings; no name where one means nothing."""
    unused = ("", "")
    if isinstance(load, JointLoad):
        unit = acted_freedom(load, model)[1]
        readings = [("effort", EFFORT_UNITS[unit]), unused, ("velocity", f"{unit}/s")]
    else:
        by_class: dict[type, list[tuple[str, str]]] = {
            Force: [("force", "N"), ("travel", "m"), ("velocity", "m/s")],
            Torque: [("torque", "N m"), unused, ("velocity", "rad/s")],
            LineLoad: [("tension", "N"), ("length", "m"), ("velocity", "m/s")],
            Actuator: [("force", "N"), ("length", "m"), ("velocity", "m/s")],
            Drag: [("force", "N"), unused, ("speed", "m/s")],
            Bushing: [("force", "N"), ("deflection", "m"), ("moment", "N m")],
        }
        readings = next(by_class[kind] for kind in type(load).__mro__ if kind in by_class)
    return [*readings, ("power", "W")]
