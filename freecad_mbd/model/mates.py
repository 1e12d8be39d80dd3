"""Joints that hold one geometric relation, as the looser constraints of a CAD assembly do."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import ClassVar

from ..spatial import Vec
from ..spatial.vec3 import across, cross, minus, norm, unit
from .joints import ANGLE_TOLERANCE, AxisJoint, Joint, TwoAxisJoint
from .motions import Motion, ball, slide, slides_across, slides_in_space, swing, turn
from .parameters import Point, declare

# Nearer than this, in m, two points are one and give no direction.
COINCIDENT = 1e-9


@dataclass(frozen=True)
class PointOnLine(AxisJoint):
    """Keeps a point of the second body on a line of the first: a sphere in a tube."""

    type = "point_on_line"
    rubs = "plain"

    def motions(self) -> tuple[Motion, ...]:
        return slide("slide", self.axis), ball(self.point)


@dataclass(frozen=True)
class PointOnPlane(AxisJoint):
    """Keeps a point of the second body on the plane of the first whose normal is `axis`."""

    type = "point_on_plane"
    rubs = "plain"

    def motions(self) -> tuple[Motion, ...]:
        return *slides_across(self.axis), ball(self.point)


@dataclass(frozen=True)
class LineOnPlane(TwoAxisJoint):
    """Keeps the second body's line `axis2` on the plane whose normal is `axis`: a cylinder on a plane."""

    type = "line_on_plane"
    rubs = "plain"

    def motions(self) -> tuple[Motion, ...]:
        turns = turn("turn", self.axis, self.point), turn("turn2", self.axis2, self.point)
        return *slides_across(self.axis), *turns

    def check_geometry(self) -> None:
        self._require_right_angle(self.axis, self.axis2)


@dataclass(frozen=True)
class Parallel(AxisJoint):
    """Keeps an axis of each body parallel."""

    type = "parallel"

    def motions(self) -> tuple[Motion, ...]:
        return *slides_in_space(), turn("turn", self.axis, self.point)


@dataclass(frozen=True)
class Translational(Joint):
    """Lets the second body shift in any direction, but not turn."""

    type = "translational"

    def motions(self) -> tuple[Motion, ...]:
        return slides_in_space()


@dataclass(frozen=True)
class Angle(TwoAxisJoint):
    """Keeps the angle between `axis` and `axis2` as it starts."""

    type = "angle"

    def motions(self) -> tuple[Motion, ...]:
        return *slides_in_space(), turn("turn", self.axis, self.point), turn("turn2", self.axis2, self.point)

    def check_geometry(self) -> None:
        if norm(cross(self.axis, self.axis2)) < ANGLE_TOLERANCE:
            raise self.error("axis and axis2 are parallel. Use a parallel joint.")


@dataclass(frozen=True)
class Distance(Joint):
    """Keeps the distance from `point` to `point2` as it starts: a massless rod with ball ends."""

    type = "distance"
    on_other: ClassVar[tuple[str, ...]] = ("point2",)
    point2: Vec = declare(Point(), "The point of the second body.")

    def motions(self) -> tuple[Motion, ...]:
        return swing(self.point, unit(minus(self.point2, self.point))), ball(self.point2)

    def check_geometry(self) -> None:
        if math.dist(self.point, self.point2) < COINCIDENT:
            raise self.error("point and point2 coincide. Use a spherical joint.")


@dataclass(frozen=True)
class OffsetJoint(AxisJoint):
    """A joint with a point of the second body that lies off the first body's axis."""

    on_other: ClassVar[tuple[str, ...]] = ("point2",)
    point2: Vec = declare(Point(), "The point of the second body.")

    @property
    def offset(self) -> Vec:
        """From the first body's axis to `point2`, at right angles to that axis."""
        return across(minus(self.point2, self.point), self.axis)

    def check_geometry(self) -> None:
        if norm(self.offset) < COINCIDENT:
            raise self.error(f"point2 lies on the axis, but a {self.type} joint needs it off the axis.")


@dataclass(frozen=True)
class PointLineDistance(OffsetJoint):
    """Keeps `point2` at its starting distance from a line of the first body."""

    type = "point_line_distance"

    def motions(self) -> tuple[Motion, ...]:
        return slide("slide", self.axis), turn("turn", self.axis, self.point), ball(self.point2)


@dataclass(frozen=True)
class AxisDistance(OffsetJoint):
    """Keeps parallel axes through `point` and `point2` at their starting distance."""

    type = "axis_distance"

    def motions(self) -> tuple[Motion, ...]:
        turns = turn("turn", self.axis, self.point), turn("turn2", self.axis, self.point2)
        return slide("slide", self.axis), *turns
