"""What all joints share, and the common kinematic pairs."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Literal

from ..errors import InputError, suggest
from ..spatial import Vec
from ..spatial.vec3 import angle_between, dot
from ..units.formatting import format_quantity
from .drives import Drive, Switch
from .motions import Motion, ball, slide, slides_across, turn
from .parameters import (
    BodyName,
    Direction,
    Element,
    Nested,
    Number,
    OneOrSeveral,
    Point,
    Record,
    Several,
    Text,
    as_tuple,
    declare,
)

# Directions that miss being parallel or perpendicular by less than this, in rad, are taken to be so.
ANGLE_TOLERANCE = 1e-5


@dataclass(frozen=True)
class Friction(Record):
    """Coulomb friction in a joint. Where only one coefficient is given, the other equals it."""

    noun = "friction"
    static: float = declare(Number(least=0), "The coefficient that holds the joint at rest.", None)
    kinetic: float = declare(Number(least=0), "The coefficient while it slides.", None)
    radius: float | None = declare(
        Number("m", least=0), "The radius of the pin, ball or thread; in a plane, of its spin.", None
    )
    length: float | None = declare(
        Number("m", least=0), "The length of the guide or bearing, centred on the joint's point.", None
    )
    thrust_radius: float = declare(Number("m", least=0), "Where a pin's axial load rubs; 0 for nowhere.", 0.0)
    preload: float = declare(Number("N", least=0), "A constant load that adds to the joint's own.", 0.0)
    viscous: float = declare(Number("N m s/rad or N s/m", least=0), "Drag per unit rate.", 0.0)
    reverse_thrust_radius: float | None = declare(
        Number("m", least=0),
        "The thrust radius while the joint pushes its second body against the axis, if that differs.",
        None,
    )
    effort: float | None = declare(
        Number("N m or N", least=0, nonzero=True),
        "A constant torque or force in place of the load. The coefficients multiply it, and are 1 if absent.",
        None,
    )

    def check(self) -> None:
        given = [value for value in (self.static, self.kinetic) if value is not None]
        if not given and not self.viscous and not self.effort:
            raise self.error("give a static or a kinetic coefficient.")
        given = given or [1.0 if self.effort else 0.0]
        object.__setattr__(self, "static", given[0])
        object.__setattr__(self, "kinetic", given[-1])
        if self.kinetic > self.static:
            raise self.error(
                f"kinetic ({self.kinetic:g}) is above static ({self.static:g}). Lower it, or raise static."
            )

    def with_coefficient(self, coefficient: float) -> Friction:
        """Friction in proportion to the load, with these dimensions and this drag."""
        return self.replace(static=coefficient, kinetic=coefficient, effort=None)

    @property
    def thrust_radii(self) -> tuple[float, float]:
        """While the joint pushes its second body along the axis, and against it."""
        reverse = self.reverse_thrust_radius
        return self.thrust_radius, self.thrust_radius if reverse is None else reverse


@dataclass(frozen=True)
class Limits(Record):
    """End stops, in the joint's own coordinate, and what its motor is rated for."""

    noun = "limits"
    min: float | None = declare(Number("rad or m"), "The lowest position.", None)
    max: float | None = declare(Number("rad or m"), "The highest position.", None)
    restitution: float = declare(Number(least=0, most=1), "The share of its speed that rebounds.", 0.0)
    freedom: str | None = declare(Text(), "Which freedom is limited, where the joint has several.", None)
    effort: float | None = declare(
        Number("N m or N", least=0, nonzero=True), "The rated effort. A run says if it needs more.", None
    )
    velocity: float | None = declare(
        Number("rad/s or m/s", least=0, nonzero=True), "The rated speed. A run says if it needs more.", None
    )

    def check(self) -> None:
        if self.min is not None and self.max is not None and self.min > self.max:
            raise self.error(f"min ({self.min:g}) is above max ({self.max:g}). Swap them.")


@dataclass(frozen=True)
class Constraint(Record):
    """A constraint of the drawing that a joint was made from."""

    noun = "constraint"
    name: str = declare(Text(), "Its label.", positional=True)
    kind: str = declare(Text(), "Its type in the workbench that made it.")
    dof: float = declare(Number(least=0, most=6), "The freedoms that it leaves by itself.")


@dataclass(frozen=True)
class Joint(Element):
    """A connection of two bodies. Its coordinates measure the second body against the first."""

    noun = "joint"
    types: ClassVar[dict[str, Any]] = {}

    # Its surfaces, for friction: none (""), ones that need no radius ("plain"), or ones that do ("round").
    rubs: ClassVar[Literal["", "plain", "round"]] = ""

    on_other: ClassVar[tuple[str, ...]] = ("point",)
    bodies: tuple[str, str] = declare(Several(BodyName(), 2), "The first and the second body.")
    point: Vec = declare(Point(), "The joint's centre.")
    initial: float | tuple[float, ...] = declare(
        OneOrSeveral(Number("rad or m")), "The coordinate at time zero; one for each where several.", 0.0
    )
    initial_velocity: float | None = declare(
        Number("rad/s or m/s"), "The starting rate of a joint with one freedom.", None
    )
    friction: Friction | None = declare(Nested(Friction), "Dry friction.", None)
    drive: Drive | tuple[Drive, ...] | None = declare(OneOrSeveral(Nested(Drive)), "Imposed motion.", None)
    limits: Limits | tuple[Limits, ...] | None = declare(OneOrSeveral(Nested(Limits)), "End stops.", None)
    switch: Switch | None = declare(Nested(Switch), "When the joint holds.", None)
    made_from: tuple[Constraint, ...] = declare(Several(Nested(Constraint)), "The drawn constraints.", ())

    def motions(self) -> tuple[Motion, ...]:
        """The chain of elementary motions that leads from the first body to the second."""
        raise NotImplementedError

    @property
    def centre(self) -> Vec:
        """The point of the second body at which the joint's load is reported."""
        return getattr(self, "point2", self.point)

    @cached_property
    def coordinates(self) -> dict[str, str]:
        """The unit, rad or m, of each freedom that has a position."""
        units: dict[str, str] = {}
        for motion in self.motions():
            if motion.is_coupled:
                continue
            if motion.kind == "turn":
                units[motion.freedom] = "rad"
            elif motion.kind == "slide":
                units.setdefault(motion.freedom, "m")
        return units

    @cached_property
    def dof(self) -> int:
        return len(self.coordinates) + sum(len(m.axes) for m in self.motions() if m.kind == "ball")

    @cached_property
    def drives(self) -> dict[str, Drive]:
        """The drive of each driven freedom."""
        return {self.freedom_named(drive.freedom, "drive"): drive for drive in as_tuple(self.drive)}

    @cached_property
    def stops(self) -> dict[str, Limits]:
        """The limits of each limited freedom."""
        return self._given_stops()

    def _given_stops(self) -> dict[str, Limits]:
        return {self.freedom_named(limits.freedom, "limit"): limits for limits in as_tuple(self.limits)}

    @cached_property
    def starts(self) -> dict[str, float]:
        """The value of each coordinate at time zero."""
        values = as_tuple(self.initial) if self.initial else (0.0,) * len(self.coordinates)
        if len(values) != len(self.coordinates):
            names = ", ".join(self.coordinates) or "none"
            raise self.error(f"initial needs one value for each coordinate ({names}).")
        return dict(zip(self.coordinates, values, strict=True))

    def freedom_named(self, freedom: str | None, purpose: str) -> str:
        """The freedom that a drive, limit or force means: the only one, if it names none."""
        if not self.coordinates:
            raise self.error(f"a {self.type} joint has no coordinate for a {purpose}. Use another joint.")
        if freedom is None and len(self.coordinates) == 1:
            return next(iter(self.coordinates))
        if freedom is None:
            raise self.error(f"say which freedom the {purpose} is for: {', '.join(self.coordinates)}.")
        if freedom not in self.coordinates:
            raise self.error(f"it has no freedom '{freedom}'. {suggest(freedom, self.coordinates)}")
        return freedom

    def coordinate_name(self, freedom: str) -> str:
        """`joint`, or `joint.freedom` where it has several coordinates."""
        return f"{self.name}.{freedom}" if len(self.coordinates) > 1 else self.name

    def with_drive(self, freedom: str, drive: Drive | None) -> Joint:
        """The joint with this drive, or none, on one freedom. A drive sets the starting rate too."""
        named = drive and drive.replace(freedom=freedom if len(self.coordinates) > 1 else None)
        drives = tuple(filter(None, (self.drives | {freedom: named}).values()))
        rate = None if drive else self.initial_velocity
        return self.replace(drive=drives[0] if len(drives) == 1 else drives or None, initial_velocity=rate)

    def check_geometry(self) -> None:
        """Raise if the points and axes do not define this type of joint."""

    def check(self) -> None:
        if self.bodies[0] == self.bodies[1]:
            raise self.error(f"it joins '{self.bodies[0]}' to itself. Name two different bodies.")
        self.check_geometry()
        if self.friction and self.friction.effort and self.type not in ("revolute", "prismatic"):
            raise self.error(
                "only a revolute or prismatic joint has a constant effort of friction. Remove it."
            )
        if len(self.drives) < len(as_tuple(self.drive)) or len(self.stops) < len(as_tuple(self.limits)):
            raise self.error("a freedom has two drives or two sets of limits. Remove one.")
        if self.starts and self.initial_velocity is not None and self.dof != 1:
            raise self.error("initial_velocity needs a joint with one freedom. Give the body a velocity.")
        for freedom, drive in self.drives.items():
            try:
                drive.travel(self.coordinates[freedom])
            except InputError as error:
                raise self.error(f"the position of its drive {error}") from None
            try:
                drive.check_fits(self.coordinates[freedom])
            except InputError as error:
                raise self.error(str(error)) from None

    def _require_right_angle(self, axis: Vec, axis2: Vec) -> None:
        if abs(dot(axis, axis2)) > ANGLE_TOLERANCE:
            angle = format_quantity(angle_between(axis, axis2), "rad")
            raise self.error(f"axis and axis2 are {angle} apart. Put them at right angles.")


@dataclass(frozen=True)
class AxisJoint(Joint):
    """The base of joints that have a point and an axis."""

    axis: Vec = declare(Direction(), "The joint's axis, fixed in the first body.")


@dataclass(frozen=True)
class TwoAxisJoint(AxisJoint):
    on_other: ClassVar[tuple[str, ...]] = ("point", "axis2")
    axis2: Vec = declare(Direction(), "The second axis, fixed in the second body.")


@dataclass(frozen=True)
class Fixed(Joint):
    """Holds two bodies together as one."""

    type = "fixed"
    axis: Vec | None = declare(Direction(), "An axis that splits the load into radial and axial.", None)

    def motions(self) -> tuple[Motion, ...]:
        return ()


@dataclass(frozen=True)
class Revolute(AxisJoint):
    """A pin or hinge."""

    type = "revolute"
    rubs = "round"

    def motions(self) -> tuple[Motion, ...]:
        return (turn("turn", self.axis, self.point),)


@dataclass(frozen=True)
class Prismatic(AxisJoint):
    """A slider that cannot turn."""

    type = "prismatic"
    rubs = "plain"

    def motions(self) -> tuple[Motion, ...]:
        return (slide("slide", self.axis),)


@dataclass(frozen=True)
class Cylindrical(AxisJoint):
    """Slides along an axis and turns about it."""

    type = "cylindrical"
    rubs = "round"

    def motions(self) -> tuple[Motion, ...]:
        return slide("slide", self.axis), turn("turn", self.axis, self.point)


@dataclass(frozen=True)
class Spherical(Joint):
    """A ball joint."""

    type = "spherical"
    rubs = "round"
    axis: Vec | None = declare(Direction(), "An axis that splits the load into radial and axial.", None)

    def motions(self) -> tuple[Motion, ...]:
        return (ball(self.point),)


@dataclass(frozen=True)
class Universal(TwoAxisJoint):
    """A cross that keeps `axis` at right angles to `axis2`."""

    type = "universal"
    rubs = "round"

    def motions(self) -> tuple[Motion, ...]:
        return turn("turn", self.axis, self.point), turn("turn2", self.axis2, self.point)

    def check_geometry(self) -> None:
        self._require_right_angle(self.axis, self.axis2)


@dataclass(frozen=True)
class Planar(AxisJoint):
    """Slides and turns on the plane whose normal is `axis`."""

    type = "planar"
    rubs = "plain"

    def motions(self) -> tuple[Motion, ...]:
        return *slides_across(self.axis), turn("turn", self.axis, self.point)


@dataclass(frozen=True)
class Screw(AxisJoint):
    """A nut on a thread. Its coordinate is the angle."""

    type = "screw"
    rubs = "round"
    lead: float = declare(Number("m", nonzero=True), "The travel per turn; positive for a right hand.")

    def motions(self) -> tuple[Motion, ...]:
        return turn("turn", self.axis, self.point), slide("turn", self.axis, self.lead / math.tau)


@dataclass(frozen=True)
class PinSlot(TwoAxisJoint):
    """A pin of the second body that slides along `axis` and turns about `axis2`."""

    type = "pin_slot"
    rubs = "plain"

    def motions(self) -> tuple[Motion, ...]:
        return slide("slide", self.axis), turn("turn", self.axis2, self.point)
