"""One-sided contacts between a simple shape on `body` and a surface on `other`."""

from __future__ import annotations

import itertools
import math
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, NamedTuple

from ..spatial import Vec
from ..spatial.vec3 import ZERO, across, cross, dot, norm, normals, plus, scaled, unit
from .joints import ANGLE_TOLERANCE, Friction
from .parameters import (
    GROUND,
    BodyName,
    Direction,
    Element,
    Flag,
    Nested,
    Number,
    Point,
    Record,
    Several,
    Text,
    declare,
)

RADIUS = Number("m", least=0, nonzero=True)
# A circle that lies flat on a plane has no lowest point, and rests on this many points of its rim.
RIM_POINTS = 8
_LEVEL = 1e-9  # rad; a circle that is tilted less has no downhill side
_ROUND_OFF = 1e-12  # relative; a slot with no play may be narrower than its pin by this


class Pair(NamedTuple):
    """One place where a contact can touch: all that the engine knows of its type.

    A ball of `radius` round `centre` meets a plane, a ball or an endless cylinder through
    `surface_point`; a `surface_radius` below zero is hollow. A "circle" about `axis` meets a plane at
    its lowest point, and the "rim" points that follow it take over as circle_on_plane.py says. The
    other kinds are those of broad_phase.py.
    """

    kind: Literal["plane", "ball", "cylinder", "circle", "rim", "profile", "gap_sensor", "end_sensor"]
    centre: Vec
    radius: float
    surface_point: Vec
    surface_direction: Vec = ZERO
    surface_radius: float = 0.0
    axis: Vec = ZERO


@dataclass(frozen=True)
class Compliance(Record):
    """A soft contact: force = stiffness * depth^exponent + damping * rate of depth, and never a pull."""

    noun = "compliance"
    stiffness: float = declare(Number("N/m", least=0, nonzero=True), "The force per m^exponent of depth.")
    damping: float = declare(Number("N s/m", least=0), "The force per unit rate of depth.", 0.0)
    exponent: float = declare(Number(least=1, most=3), "1 for a linear law, 1.5 for Hertz's.", 1.0)


@dataclass(frozen=True)
class Contact(Element):
    """A unilateral constraint: it pushes two bodies apart, and never pulls."""

    noun = "contact"
    types: ClassVar[dict[str, Any]] = {}

    name: str = declare(Text(may_be_empty=True), "The label in messages and channels.", "", positional=True)
    body: str = declare(BodyName(), "The body that carries the shape.")
    other: str = declare(BodyName(), "The body that carries the surface.", GROUND)
    friction: Friction | None = declare(Nested(Friction), "Dry friction; only its coefficients count.", None)
    restitution: float = declare(Number(least=0, most=1), "The share of its speed that rebounds.", 0.0)
    compliance: Compliance | None = declare(Nested(Compliance), "A soft law; rigid if absent.", None)

    def pairs(self, downhill: Vec = ZERO) -> list[Pair]:
        """Where it can touch. `downhill` is the direction in which a standing cylinder would tip."""
        raise NotImplementedError

    def check_geometry(self) -> None:
        """Raise if the shape and the surface cannot meet as this type needs."""

    def check(self) -> None:
        if self.body == self.other:
            raise self.error(f"'{self.body}' cannot touch itself. Name two different bodies.")
        if self.compliance and self.restitution:
            raise self.error("a compliant contact rebounds by its stiffness and damping. Remove restitution.")
        self.check_geometry()


@dataclass(frozen=True)
class ShapeContact(Contact):
    point: Vec = declare(Point(), "The centre of the shape.")


@dataclass(frozen=True)
class PlaneContact(ShapeContact):
    """Keeps a shape on the side of an endless plane to which its normal points."""

    on_other = ("plane_point", "plane_normal")
    plane_point: Vec = declare(Point(), "A point of the plane.")
    plane_normal: Vec = declare(Direction(), "The plane's normal, towards the shape.")

    def _ball(self, centre: Vec, radius: float = 0.0) -> Pair:
        return Pair("plane", centre, radius, self.plane_point, self.plane_normal)


@dataclass(frozen=True)
class PointPlane(PlaneContact):
    """A point against a plane."""

    type = "point_plane"

    def pairs(self, downhill: Vec = ZERO) -> list[Pair]:
        return [self._ball(self.point)]


@dataclass(frozen=True)
class SpherePlane(PlaneContact):
    """A sphere against a plane."""

    type = "sphere_plane"
    radius: float = declare(Number("m", least=0), "The sphere's radius.")

    def pairs(self, downhill: Vec = ZERO) -> list[Pair]:
        return [self._ball(self.point, self.radius)]


@dataclass(frozen=True)
class CirclePlane(PlaneContact):
    """The rim of a thin disc or ring against a plane."""

    type = "circle_plane"
    axis: Vec = declare(Direction(), "The axis of the circle.")
    radius: float = declare(RADIUS, "Its radius.")

    def pairs(self, downhill: Vec = ZERO) -> list[Pair]:
        return self._circle(self.point, downhill)

    def _circle(self, centre: Vec, downhill: Vec) -> list[Pair]:
        slope = across(downhill, self.axis)
        x = unit(slope) if norm(slope) > _LEVEL * norm(downhill) else normals(self.axis)[0]
        y = cross(self.axis, x)
        circle, rim = self._ball(centre, self.radius)._replace(kind="circle", axis=self.axis), []
        for angle in (math.tau * i / RIM_POINTS for i in range(RIM_POINTS)):
            point = plus(plus(centre, x, self.radius * math.cos(angle)), y, self.radius * math.sin(angle))
            rim.append(self._ball(point))
        return [circle, *(pair._replace(kind="rim", axis=self.axis) for pair in rim)]


@dataclass(frozen=True)
class CylinderPlane(CirclePlane):
    """A cylinder against a plane: lying, tilted or standing."""

    type = "cylinder_plane"
    length: float = declare(RADIUS, "Its length, centred on the point.")

    def pairs(self, downhill: Vec = ZERO) -> list[Pair]:
        ends = (plus(self.point, self.axis, side * self.length / 2) for side in (-1, 1))
        return [pair for end in ends for pair in self._circle(end, downhill)]


@dataclass(frozen=True)
class BoxPlane(PlaneContact):
    """The corners of a box against a plane."""

    type = "box_plane"
    size: Vec = declare(
        Several(Number("m", least=0), 3), "Its lengths along x_axis, y_axis and their normal."
    )
    x_axis: Vec = declare(Direction(), "The direction of its first edges.", (1.0, 0.0, 0.0))
    y_axis: Vec = declare(Direction(), "The direction of its second edges.", (0.0, 1.0, 0.0))

    def pairs(self, downhill: Vec = ZERO) -> list[Pair]:
        x, y = self.x_axis, unit(across(self.y_axis, self.x_axis))
        corners = dict.fromkeys(itertools.product(*((-length / 2, length / 2) for length in self.size)))
        return [self._ball(plus(plus(plus(self.point, x, a), y, b), cross(x, y), c)) for a, b, c in corners]

    def check_geometry(self) -> None:
        if abs(dot(self.x_axis, self.y_axis)) > ANGLE_TOLERANCE:
            raise self.error("x_axis and y_axis are not at right angles. Give two edges of the box.")


@dataclass(frozen=True)
class RoundContact(ShapeContact):
    inside: bool = declare(Flag(), "The surface is hollow, and the shape is inside it.", False)

    def _signed(self, radius: float, surface_radius: float) -> float:
        if self.inside and surface_radius <= radius:
            raise self.error("the hollow is not larger than the shape in it. Give it play, or use a joint.")
        return -surface_radius if self.inside else surface_radius

    def check_geometry(self) -> None:
        self.pairs()


@dataclass(frozen=True)
class SphereSphere(RoundContact):
    """A sphere against or inside another."""

    type = "sphere_sphere"
    on_other = ("point2",)
    radius: float = declare(Number("m", least=0), "The radius of the sphere of `body`.")
    point2: Vec = declare(Point(), "The centre of the other sphere.")
    radius2: float = declare(RADIUS, "Its radius.")

    def pairs(self, downhill: Vec = ZERO) -> list[Pair]:
        return [
            Pair("ball", self.point, self.radius, self.point2, ZERO, self._signed(self.radius, self.radius2))
        ]


@dataclass(frozen=True)
class PointCylinder(RoundContact):
    """A point against or inside an endless cylinder."""

    type = "point_cylinder"
    on_other = ("cylinder_point", "cylinder_axis")
    cylinder_point: Vec = declare(Point(), "A point of the cylinder's axis.")
    cylinder_axis: Vec = declare(Direction(), "The cylinder's axis.")
    cylinder_radius: float = declare(RADIUS, "The cylinder's radius.")

    def pairs(self, downhill: Vec = ZERO) -> list[Pair]:
        radius = getattr(self, "radius", 0.0)
        signed = self._signed(radius, self.cylinder_radius)
        return [Pair("cylinder", self.point, radius, self.cylinder_point, self.cylinder_axis, signed)]


@dataclass(frozen=True)
class SphereCylinder(PointCylinder):
    """A sphere against or inside an endless cylinder."""

    type = "sphere_cylinder"
    radius: float = declare(Number("m", least=0), "The sphere's radius.")


@dataclass(frozen=True)
class CircleCylinder(PointCylinder):
    """A disc or ring against or inside a cylinder. Joints must keep their axes parallel."""

    type = "circle_cylinder"
    axis: Vec = declare(Direction(), "The axis of the circle.")
    radius: float = declare(RADIUS, "Its radius.")

    def pairs(self, downhill: Vec = ZERO) -> list[Pair]:
        if norm(cross(self.axis, self.cylinder_axis)) > ANGLE_TOLERANCE:
            raise self.error("the circle's axis is not parallel to the cylinder's. Use a sphere_cylinder.")
        return [pair._replace(axis=self.axis) for pair in super().pairs()]


@dataclass(frozen=True)
class PinInSlot(ShapeContact):
    """A pin between the two walls of a straight slot, with or without play, and between its ends."""

    type = "pin_in_slot"
    on_other = ("slot_point", "slot_direction", "slot_normal")
    radius: float = declare(Number("m", least=0), "The pin's radius.")
    slot_point: Vec = declare(Point(), "The middle of the slot.")
    slot_direction: Vec = declare(Direction(), "Along the slot.")
    slot_normal: Vec = declare(Direction(), "Across the slot, from one wall to the other.")
    slot_width: float = declare(Number("m", least=0), "From wall to wall; twice the radius for no play.")
    slot_length: float | None = declare(RADIUS, "From end to end; endless if absent.", None)

    def pairs(self, downhill: Vec = ZERO) -> list[Pair]:
        spans = [(self.slot_normal, self.slot_width), (self.slot_direction, self.slot_length)]
        return [
            Pair(
                "plane",
                self.point,
                self.radius,
                plus(self.slot_point, direction, -side * span / 2),
                scaled(direction, side),
            )
            for direction, span in spans
            if span is not None
            for side in (1.0, -1.0)
        ]

    def check_geometry(self) -> None:
        if abs(dot(self.slot_direction, self.slot_normal)) > ANGLE_TOLERANCE:
            raise self.error("slot_direction and slot_normal are not at right angles. Put them so.")
        if min(self.slot_width, self.slot_length or math.inf) < 2 * self.radius * (1 - _ROUND_OFF):
            raise self.error("the pin is larger than the slot. Widen the slot.")
