"""Each type of force as one of the elements of kernels/dynamics/force_elements.py.

A new type needs one rule, registered with `element_of`. Its channels follow from the element's kind.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import singledispatch

from ...errors import InputError
from ...kernels import codes
from ...model import (
    Actuator,
    Bushing,
    Cable,
    Drag,
    Effort,
    Force,
    Model,
    Motor,
    Payload,
    Servo,
    SpringDamper,
    Torque,
    TorsionSpring,
)
from ...model.forces import ALONG_A_LINE, JointLoad, LineLoad, Load
from ...model.joints import Joint
from ...model.laws import Expression, as_expression, clamp, constant, less, variable
from ...model.laws.channel_variables import channels_in, require_motion, total_derivative
from ...model.parameters import GROUND
from ...spatial import Vec
from ...spatial.vec3 import ZERO, minus, norm, plus, scaled, unit
from ..topology import Link, Topology
from .allocation import Fields
from .law_arrays import ProgramBuilder

EFFORT_UNITS = {"rad": "N m", "m": "N"}
ONLY_SIGN = {"always": 0.0, "stretched": 1.0, "above": 1.0, "compressed": -1.0, "below": -1.0}
_BUSHING_WAYS = ("radial", "axial", "tilt", "twist")


@dataclass(frozen=True, kw_only=True)
class ForceElement:
    """A force in the kernels' terms, in SI units. Points and directions are as drawn.

    LINE and AXIS act along a coordinate x, which is a length or a joint's position, with the effort
    law(x - rest, dx/dt) - stiffness (x - rest) - damping dx/dt in the direction in which x grows.
    """

    kind: int
    bodies: tuple[str, str] = (GROUND, GROUND)
    points: tuple[Vec, Vec] = (ZERO, ZERO)  # one on each body
    direction: Vec = ZERO  # of a POINT_FORCE or COUPLE; a BUSHING's axis; the velocity of a DRAG's fluid
    magnitude: float = 0.0  # of a POINT_FORCE or COUPLE that has no law
    follows: bool = False  # whether its direction turns with the body
    stiffness: float = 0.0
    damping: float = 0.0
    rest: float = 0.0
    side: float = 0.0  # +1 if it acts only while x > rest, -1 if only while x < rest
    sign: float = -1.0  # of a LINE's channel: -1 reports tension, +1 thrust
    law: Expression | None = None  # of time, position, velocity, state and channels
    memory_law: Expression | None = None  # the rate of the law's variable `state`
    energy_term: int = codes.INPUT  # where the law's work counts
    bushing_stiffness: tuple[float, ...] = (0.0,) * 4  # radial, axial, tilt, twist
    bushing_damping: tuple[float, ...] = (0.0,) * 4
    bushing_preset: Vec = ZERO  # its rotation vector at time zero

    @property
    def is_spring(self) -> bool:
        """Whether there is more to it than its law."""
        return bool(self.stiffness or self.damping or self.side)

    @property
    def has_zero(self) -> bool:
        """Whether its effort depends on `rest`."""
        return bool(self.stiffness or self.side) or (
            self.law is not None and "position" in self.law.variables
        )

    def resisted_by(self, law: Expression) -> ForceElement:
        """With a further law that opposes x. Its work is stored if it depends on position alone."""
        term = codes.INPUT
        if law.variables <= {"position"}:
            term = codes.STORED
        elif law.variables == {"velocity"}:
            term = codes.DISSIPATED
        return replace(self, law=-law, energy_term=term)


def line_element(
    load: LineLoad,
    *,
    stiffness: float = 0.0,
    damping: float = 0.0,
    rest: float | None = None,
    side: float = 0.0,
    tension: Expression | None = None,
) -> ForceElement:
    """A spring, a damper and a law of tension between a load's two points. It rests as drawn by default."""
    element = ForceElement(
        kind=codes.LINE,
        bodies=load.bodies,
        points=load.points,
        stiffness=stiffness,
        damping=damping,
        rest=load.length if rest is None else rest,
        side=side,
    )
    return element if tension is None else element.resisted_by(tension)


def acted_freedom(load: JointLoad, model: Model) -> tuple[str, str, float]:
    """The name, unit and starting value of the freedom that a load acts on."""
    joint = model.joint(load.joint)
    freedom = joint.freedom_named(load.freedom, f"force '{load.name}'")
    return freedom, joint.coordinates[freedom], joint.starts[freedom]


def _law(load: Load, name: str, unit: str, variables: Mapping[str, str]) -> Expression:
    try:
        return as_expression(getattr(load, name), unit, variables, require_motion)
    except InputError as error:
        raise load.error(f"{name} {error}") from None


def of_coordinate(unit: str) -> dict[str, str]:
    return {"position": unit, "velocity": f"{unit}/s"}


@singledispatch
def element_of(load: Load, model: Model) -> ForceElement:
    """The element that stands for a load."""
    raise load.error(f"the engine has no rule for the type '{load.type}'. Register one with element_of.")


def _directed(
    load: Force | Torque, kind: int, points: tuple[Vec, Vec], law: Expression | None
) -> ForceElement:
    """The second of `points` is where the law's position is zero."""
    magnitude = norm(load.vector)
    return ForceElement(
        kind=kind,
        bodies=(load.body, GROUND),
        points=points,
        direction=unit(load.vector) if magnitude else ZERO,
        magnitude=magnitude,
        follows=load.follows,
        law=law,
    )


@element_of.register
def _force(load: Force, model: Model) -> ForceElement:
    law = None if load.magnitude is None else _law(load, "magnitude", "N", ALONG_A_LINE)
    return _directed(load, codes.POINT_FORCE, (load.point, minus(load.point, load.displacement)), law)


@element_of.register
def _torque(load: Torque, model: Model) -> ForceElement:
    law = None if load.magnitude is None else _law(load, "magnitude", "N m", {"velocity": "rad/s"})
    return _directed(load, codes.COUPLE, (ZERO, ZERO), law)


@element_of.register
def _spring_damper(load: SpringDamper, model: Model) -> ForceElement:
    return line_element(
        load,
        stiffness=load.stiffness,
        damping=load.damping,
        rest=load.rest_length,
        side=ONLY_SIGN[load.acts],
        tension=None if load.tension is None else _law(load, "tension", "N", ALONG_A_LINE),
    )


@element_of.register
def _actuator(load: Actuator, model: Model) -> ForceElement:
    thrust = _law(load, "force", "N", ALONG_A_LINE)
    return replace(line_element(load, rest=load.rest_length), law=thrust, sign=1.0)


@element_of.register
def _torsion_spring(load: TorsionSpring, model: Model) -> ForceElement:
    _, unit, start = acted_freedom(load, model)
    if unit != "rad":
        raise load.error(f"joint '{load.joint}' slides and does not turn. Use a spring_damper.")
    rest = start if load.rest_angle is None else load.rest_angle
    element = ForceElement(
        kind=codes.AXIS, stiffness=load.stiffness, damping=load.damping, rest=rest, side=ONLY_SIGN[load.acts]
    )
    if load.torque is None:
        return element
    return element.resisted_by(_law(load, "torque", "N m", of_coordinate(unit)))


@element_of.register
def _effort(load: Effort, model: Model) -> ForceElement:
    unit = acted_freedom(load, model)[1]
    return ForceElement(kind=codes.AXIS, law=_law(load, "effort", EFFORT_UNITS[unit], of_coordinate(unit)))


@element_of.register
def _motor(load: Motor, model: Model) -> ForceElement:
    speed = variable("velocity")
    if load.stall_torque is None or load.no_load_speed is None:
        curve = _law(load, "curve", "N m", {"velocity": "rad/s"})
    else:
        curve = load.stall_torque - abs(load.stall_torque) / load.no_load_speed * speed
    law = load.ratio * curve.substitute("velocity", load.ratio * speed)
    return ForceElement(kind=codes.AXIS, law=law)


def servo_target(servo: Servo, model: Model) -> tuple[Expression, Expression]:
    """Its target, and the rate of that if it has a derivative term."""
    target = _law(servo, "target", acted_freedom(servo, model)[1], {})
    if not servo.derivative:
        return target, constant(0)
    turning = {
        f"{n}.travel" for f in model.forces if isinstance(f, Force) and f.follows for n in (f.name, f.alias)
    }
    try:
        for channel in turning.intersection(channels_in(target)):
            raise InputError(f"the rate of '{channel}' is not its velocity, since that force turns")
        return target, total_derivative(target)
    except InputError as error:
        raise servo.error(
            f"its derivative term needs the rate of its target, but {error}. "
            "Follow the position of a joint, a body or a probe, or set derivative to 0."
        ) from None


@element_of.register
def _servo(load: Servo, model: Model) -> ForceElement:
    return _following(load, model, *servo_target(load, model))


def commanded_element(load: Motor | Servo, model: Model, command: Expression) -> ForceElement:
    """With a command from outside: a servo's target, which is held, or a motor's stall torque."""
    if isinstance(load, Servo):
        return _following(load, model, command, constant(0))
    own = element_of(load, model).law
    assert own is not None
    return ForceElement(kind=codes.AXIS, law=own + load.ratio * (command - (load.stall_torque or 0.0)))


def _following(load: Servo, model: Model, target: Expression, target_rate: Expression) -> ForceElement:
    start = acted_freedom(load, model)[2]
    error, error_rate = target - variable("position"), target_rate - variable("velocity")
    demand = load.proportional * error + load.derivative * error_rate + variable("state")
    effort = demand if load.limit is None else clamp(demand, -load.limit, load.limit)
    # Anti-windup by back-calculation: while the effort is at its limit, the integral term is drawn back.
    tracking = load.integral / load.proportional if load.proportional else math.sqrt(load.integral)
    memory_law = load.integral * error + tracking * (effort - demand)
    return ForceElement(kind=codes.AXIS, rest=start, law=effort, memory_law=memory_law)


@element_of.register
def _drag(load: Drag, model: Model) -> ForceElement:
    bodies, points = (load.body, GROUND), (load.point, ZERO)
    return ForceElement(
        kind=codes.DRAG, bodies=bodies, points=points, direction=load.flow, damping=load.damping
    )


@element_of.register
def _bushing(load: Bushing, model: Model) -> ForceElement:
    return ForceElement(
        kind=codes.BUSHING,
        bodies=load.bodies,
        points=(minus(load.point, load.deflection), load.point),
        direction=load.axis,
        bushing_stiffness=tuple(getattr(load, f"{way}_stiffness") for way in _BUSHING_WAYS),
        bushing_damping=tuple(getattr(load, f"{way}_damping") for way in _BUSHING_WAYS),
        bushing_preset=load.rotation,
    )


@element_of.register
def _cable(load: Cable, model: Model) -> ForceElement:
    """It only keeps the cable's switch and columns; cable_arrays.py has the rest."""
    return ForceElement(kind=codes.CABLE)


@element_of.register
def _payload(load: Payload, model: Model) -> ForceElement:
    bodies, points = (load.body, GROUND), (load.point, ZERO)
    return ForceElement(kind=codes.PAYLOAD, bodies=bodies, points=points, magnitude=load.mass)


def load_quantities(load: Load, element: ForceElement, model: Model) -> list[tuple[str, str]]:
    """The name and unit of each of a force's four readings; no name where one means nothing."""
    unused = ("", "")
    if isinstance(load, Cable):
        return [("tension", "N"), ("length", "m"), ("slack", "m"), ("speed", "m/s")]
    if isinstance(load, Payload):
        return [("force", "N"), ("mass", "kg"), unused, unused]
    if isinstance(load, JointLoad):
        unit = acted_freedom(load, model)[1]
        readings = [("effort", EFFORT_UNITS[unit]), unused, ("velocity", f"{unit}/s")]
    else:
        readings = {
            codes.POINT_FORCE: [("force", "N"), ("travel", "m"), ("velocity", "m/s")],
            codes.COUPLE: [("torque", "N m"), unused, ("velocity", "rad/s")],
            codes.LINE: [
                ("tension" if element.sign < 0 else "force", "N"),
                ("length", "m"),
                ("velocity", "m/s"),
            ],
            codes.DRAG: [("force", "N"), unused, ("speed", "m/s")],
            codes.BUSHING: [("force", "N"), ("deflection", "m"), ("moment", "N m")],
        }[element.kind]
    return [*readings, ("power", "W")]


def _axis_on_ground(link: Link, freedom: str) -> Vec:
    """About which a freedom turns its part, if that axis keeps its direction in the ground; else zero."""
    motions = link.element.motions() if isinstance(link.element, Joint) else ()
    turns = [motion for motion in motions if motion.kind != "slide"]
    if turns and GROUND in (link.first, link.second):
        nearest, sign = (turns[0], 1.0) if link.first == GROUND else (turns[-1], -1.0)
        if nearest.freedom == freedom and not (nearest.is_coupled or nearest.track_positions):
            return scaled(unit(nearest.axes[0]), sign * nearest.ratio)
    return ZERO


def _rotor_fields(model: Model, topology: Topology) -> Fields:
    """The rotors of motors and gearboxes. Each lies along its joint, and also turns while switched off."""
    rotors = [
        (joint.name, freedom, box.rotor_inertia, box.ratio * box.output_turn)
        for joint in model.joints
        for freedom, drive in joint.drives.items()
        if (box := drive.gearbox)
    ]
    rotors += [
        (load.joint, acted_freedom(load, model)[0], load.rotor_inertia, load.ratio)
        for load in model.forces
        if isinstance(load, Motor)
    ]
    reflected, momenta = [0.0] * len(topology.freedom_links), [ZERO] * len(topology.freedom_links)
    for joint, freedom, inertia, ratio in rotors:
        link = topology.joint_links[joint]
        k = link.freedoms[freedom]
        reflected[k] += inertia * ratio**2
        momenta[k] = plus(momenta[k], _axis_on_ground(link, freedom), inertia * ratio)
    return {"rotor_inertia": reflected, "rotor_momentum": [x for momentum in momenta for x in momentum]}


def force_fields(
    model: Model, topology: Topology, elements: Sequence[ForceElement], middle: Vec, programs: ProgramBuilder
) -> Fields:
    """The arrays of the elements of `model.forces`. Their laws are added to `programs`."""
    f: Fields = defaultdict(list, force_count=len(elements), integral_count=codes.ENERGY_TERMS)
    f |= _rotor_fields(model, topology)
    for load, element in zip(model.forces, elements, strict=True):
        ends = [topology.bodies[body] for body in element.bodies]
        if isinstance(load, JointLoad):
            ends[0] = topology.joint_links[load.joint].freedoms[acted_freedom(load, model)[0]]
        f["force_on"].append(1)
        f["force_bodies"] += ends
        f["force_points"] += [x for point in element.points for x in minus(point, middle)]
        f["force_direction"] += element.direction
        for name in (
            "kind",
            "magnitude",
            "follows",
            "stiffness",
            "damping",
            "rest",
            "side",
            "sign",
            "energy_term",
        ):
            f[f"force_{name}"].append(getattr(element, name))
        for name in ("bushing_stiffness", "bushing_damping", "bushing_preset"):
            f[name] += getattr(element, name)
        f["force_memory"].append(-1 if element.memory_law is None else f["integral_count"])
        f["integral_count"] += element.memory_law is not None
        gate = less(variable("position"), 0) if element.side else None
        for name, law in (("law", element.law), ("memory_law", element.memory_law), ("gate", gate)):
            f[f"force_{name}"].append(-1 if law is None else programs.add(law))
        nodes = () if element.law is None else element.law.nodes()
        f["force_is_opaque"].append(any(node.operation == "python" for node in nodes))
    return dict(f)
