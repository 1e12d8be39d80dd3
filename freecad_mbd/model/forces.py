"""Forces, springs, dampers and motors."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any, ClassVar

from ..spatial import Vec
from ..spatial.vec3 import ZERO
from .data_sheet import SheetNumber
from .drives import Switch
from .laws import ForceLaw, Law
from .parameters import (
    BodyName,
    Choice,
    Direction,
    Element,
    Flag,
    JointName,
    Nested,
    Number,
    Point,
    Several,
    Text,
    Vector,
    declare,
)

ALONG_A_LINE = {"position": "m", "velocity": "m/s"}


@dataclass(frozen=True)
class Load(Element):
    """Anything that pushes on bodies. One with no name is named after its type by the Model."""

    noun = "force"
    types: ClassVar[dict[str, Any]] = {}

    name: str = declare(Text(may_be_empty=True), "The label in messages and channels.", "", positional=True)
    switch: Switch | None = declare(Nested(Switch), "When it acts.", None)


@dataclass(frozen=True)
class DirectedLoad(Load):
    body: str = declare(BodyName(), "The body that it acts on.")
    follows: bool = declare(Flag(), "Its direction turns with the body.", False)

    def require_direction(self, vector: Vec, magnitude: Law | None) -> None:
        if magnitude is not None and not any(vector):
            raise self.error("vector is zero, so magnitude has no direction. Give vector one.")


@dataclass(frozen=True)
class Force(DirectedLoad):
    """A force on a point of a body. A law's position and velocity are the point's, along the force."""

    type = "force"
    point: Vec = declare(Point(), "The point of the body that is pushed.")
    vector: Vec = declare(Vector("N"), "The force; only its direction counts if there is a magnitude.")
    magnitude: Law | None = declare(ForceLaw("N", ALONG_A_LINE), "Its size, as a law.", None)
    displacement: Vec = declare(
        Vector("m"), "How far the point starts from the zero of the law's position.", ZERO
    )

    def check(self) -> None:
        self.require_direction(self.vector, self.magnitude)


@dataclass(frozen=True)
class Torque(DirectedLoad):
    """A couple on a body. A law's velocity is the body's spin about the couple."""

    type = "torque"
    vector: Vec = declare(Vector("N m"), "The torque; only its direction counts if there is a magnitude.")
    magnitude: Law | None = declare(ForceLaw("N m", {"velocity": "rad/s"}), "Its size, as a law.", None)

    def check(self) -> None:
        self.require_direction(self.vector, self.magnitude)


@dataclass(frozen=True)
class LineLoad(Load):
    """Acts along the line between a point of each of two bodies."""

    bodies: tuple[str, str] = declare(Several(BodyName(), 2), "The bodies at its two ends.")
    points: tuple[Vec, Vec] = declare(Several(Point(), 2), "Its two ends.")

    @property
    def length(self) -> float:
        return math.dist(*self.points)


@dataclass(frozen=True)
class SpringDamper(LineLoad):
    """Tension = stiffness * stretch + damping * rate + the law `tension`, whose position is the stretch."""

    type = "spring_damper"
    stiffness: float = declare(Number("N/m", least=0), "The tension per unit stretch.", 0.0)
    damping: float = declare(Number("N s/m", least=0), "The tension per unit rate of stretch.", 0.0)
    rest_length: float | None = declare(
        Number("m", least=0), "The length with no tension; the starting length if absent.", None
    )
    tension: Law | None = declare(ForceLaw("N", ALONG_A_LINE), "Further tension, as a law.", None)
    acts: str = declare(
        Choice(("always", "stretched", "compressed")),
        "Stretched for a rope, compressed for a buffer.",
        "always",
    )

    def check(self) -> None:
        if self.length == 0 and self.rest_length:
            raise self.error("its two points coincide, so it has no direction. Move them apart.")


@dataclass(frozen=True)
class Actuator(LineLoad):
    """Pushes two points apart. A law's position is the extension from `rest_length`."""

    type = "actuator"
    force: Law = declare(ForceLaw("N", ALONG_A_LINE), "The thrust; negative pulls.")
    rest_length: float | None = declare(
        Number("m", least=0),
        "The length at which the law's position is zero; the starting length if absent.",
        None,
    )

    def check(self) -> None:
        if self.length == 0:
            raise self.error("its two points coincide, so it has no direction. Move them apart.")


@dataclass(frozen=True)
class JointLoad(Load):
    """Acts on one freedom of a joint: on the second body, and back on the first."""

    joint: str = declare(JointName(), "The joint that it acts on.")
    freedom: str | None = declare(Text(), "Which freedom it acts on, where the joint has several.", None)


@dataclass(frozen=True)
class TorsionSpring(JointLoad):
    """Resists with stiffness * wind-up + damping * rate + the law `torque`, whose position is the wind-up."""

    type = "torsion_spring"
    stiffness: float = declare(Number("N m/rad", least=0), "The torque per unit angle.", 0.0)
    damping: float = declare(Number("N m s/rad", least=0), "The torque per unit rate.", 0.0)
    rest_angle: float | None = declare(
        Number("rad"), "The joint's position with no torque; its starting position if absent.", None
    )
    torque: Law | None = declare(
        ForceLaw("N m", {"position": "rad", "velocity": "rad/s"}), "Further resisting torque, as a law.", None
    )
    acts: str = declare(Choice(("always", "above", "below")), "On which side of the rest angle.", "always")


@dataclass(frozen=True)
class Effort(JointLoad):
    """A torque or force on a joint, as a law of time and of the joint's position and velocity."""

    type = "effort"
    effort: Law = declare(ForceLaw(None, ("position", "velocity")), "The torque or force.")


@dataclass(frozen=True)
class Motor(JointLoad):
    """A motor and gearbox. Its torque falls linearly from stall to no load, or follows `curve`."""

    type = "motor"
    stall_torque: float | None = declare(Number("N m"), "The torque at rest; negative runs backwards.", None)
    no_load_speed: float | None = declare(
        Number("rad/s", least=0, nonzero=True), "The motor's speed at which the torque is zero.", None
    )
    curve: Law | None = declare(
        ForceLaw("N m", {"velocity": "rad/s"}), "The motor's torque as a law of its speed.", None
    )
    ratio: float = declare(SheetNumber(nonzero=True), "The motor's turn per rad or m of the joint.", 1.0)
    rotor_inertia: float = declare(Number("kg m^2", least=0), "The inertia at the motor's shaft.", 0.0)

    def check(self) -> None:
        linear = (self.stall_torque is not None, self.no_load_speed is not None)
        if linear != (self.curve is None,) * 2:
            raise self.error("give either curve, or both stall_torque and no_load_speed.")


@dataclass(frozen=True)
class Servo(JointLoad):
    """A PID controller whose effort makes a joint follow a target."""

    type = "servo"
    target: Law = declare(
        ForceLaw(), "The wanted travel from the joint's start, as a law of time or channels."
    )
    proportional: float = declare(Number("N m/rad or N/m", least=0), "The effort per unit error.", 0.0)
    integral: float = declare(
        Number("N m/(rad s) or N/(m s)", least=0), "The effort per unit of accumulated error.", 0.0
    )
    derivative: float = declare(
        Number("N m s/rad or N s/m", least=0), "The effort per unit rate of error.", 0.0
    )
    limit: float | None = declare(Number("N m or N", least=0, nonzero=True), "The greatest effort.", None)

    def check(self) -> None:
        if callable(self.target):
            raise self.error("target cannot be a Python function. Write it as a formula or a table.")


@dataclass(frozen=True)
class Drag(Load):
    """Viscous drag on a point: force = -damping * (its velocity - flow)."""

    type = "drag"
    body: str = declare(BodyName(), "The body that is dragged.")
    point: Vec = declare(Point(), "The point of the body that feels the drag.")
    damping: float = declare(Number("N s/m", least=0), "The force per unit speed.")
    flow: Vec = declare(Vector("m/s"), "The velocity of the fluid.", ZERO)


@dataclass(frozen=True)
class Bushing(Load):
    """An elastic mount between two bodies, unloaded at time zero unless it starts deflected."""

    type = "bushing"
    on_other: ClassVar[tuple[str, ...]] = ("point",)
    bodies: tuple[str, str] = declare(Several(BodyName(), 2), "The first and the second body.")
    point: Vec = declare(Point(), "Its centre.")
    axis: Vec = declare(Direction(), "Its axis, fixed in the first body.")
    radial_stiffness: float = declare(Number("N/m", least=0), "Across the axis.", 0.0)
    radial_damping: float = declare(Number("N s/m", least=0), "Across the axis.", 0.0)
    axial_stiffness: float = declare(Number("N/m", least=0), "Along the axis.", 0.0)
    axial_damping: float = declare(Number("N s/m", least=0), "Along the axis.", 0.0)
    tilt_stiffness: float = declare(Number("N m/rad", least=0), "Against tilting the axis.", 0.0)
    tilt_damping: float = declare(Number("N m s/rad", least=0), "Against tilting the axis.", 0.0)
    twist_stiffness: float = declare(Number("N m/rad", least=0), "Against turning about the axis.", 0.0)
    twist_damping: float = declare(Number("N m s/rad", least=0), "Against turning about the axis.", 0.0)
    deflection: Vec = declare(
        Vector("m"), "The second body's starting shift from where it is unloaded.", ZERO
    )
    rotation: Vec = declare(Vector("rad"), "Its starting turn from there, as the axis times the angle.", ZERO)


# The parameters that say where a force is unloaded, or where its law's position is zero.
ZEROS = ("rest_length", "rest_angle", "displacement", "deflection", "rotation")


def with_zeros_of(load: Load, other: Load) -> Load:
    """`load` with the ZEROS of `other`. A spring keeps its own, which are dimensions of the part."""
    if isinstance(load, SpringDamper | TorsionSpring):
        return load
    return load.replace(**{key: getattr(other, key) for key in ZEROS if hasattr(other, key)})
