"""Forces, torques and springs."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, ClassVar

from .drives import Switch
from .parameters import (
    BodyName,
    Element,
    JointName,
    Nested,
    Number,
    Point,
    Several,
    Text,
    Vec,
    Vector,
    declare,
)


@dataclass(frozen=True)
class Load(Element):
    """Anything that pushes on bodies. One with no name is named after its type by the Model."""

    noun = "force"
    types: ClassVar[dict[str, Any]] = {}

    name: str = declare(Text(may_be_empty=True), "The label in messages and channels.", "", positional=True)
    switch: Switch | None = declare(Nested(Switch), "When it acts.", None)


@dataclass(frozen=True)
class Force(Load):
    """A force on a point of a body."""

    type = "force"
    body: str = declare(BodyName(), "The body that is pushed.")
    point: Vec = declare(Point(), "The point of the body that is pushed.")
    vector: Vec = declare(Vector("N"), "The force, in world axes.")


@dataclass(frozen=True)
class Torque(Load):
    """A couple on a body."""

    type = "torque"
    body: str = declare(BodyName(), "The body that is turned.")
    vector: Vec = declare(Vector("N m"), "The torque, in world axes.")


@dataclass(frozen=True)
class SpringDamper(Load):
    """Between two points: tension = stiffness * (length - rest_length) + damping * rate of length."""

    type = "spring_damper"
    bodies: tuple[str, str] = declare(Several(BodyName(), 2), "The bodies at its two ends.")
    points: tuple[Vec, Vec] = declare(Several(Point(), 2), "Its two ends.")
    stiffness: float = declare(Number("N/m", least=0), "The tension per unit stretch.", 0.0)
    damping: float = declare(Number("N s/m", least=0), "The tension per unit rate of stretch.", 0.0)
    rest_length: float | None = declare(
        Number("m", least=0), "The length with no tension; the starting length if absent.", None
    )


@dataclass(frozen=True)
class TorsionSpring(Load):
    """On a joint: the second body gets stiffness * (rest_angle - angle) - damping * rate."""

    type = "torsion_spring"
    joint: str = declare(JointName(), "The joint that it turns.")
    stiffness: float = declare(Number("N m/rad", least=0), "The torque per unit angle.", 0.0)
    damping: float = declare(Number("N m s/rad", least=0), "The torque per unit rate.", 0.0)
    rest_angle: float | None = declare(
        Number("rad"), "The joint's position with no torque; its starting position if absent.", None
    )
    freedom: str | None = declare(Text(), "Which freedom it acts on, where the joint has several.", None)
