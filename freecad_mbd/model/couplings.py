"""Joints that gear two motions together and hold nothing else: each leaves five freedoms.

The freedom `mesh` is the geared one. The other four take up whatever the bearings of the two
bodies allow, so a coupling adds no redundancy and its load is the force at the teeth.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import ClassVar

from ..spatial import Vec
from ..spatial.vec3 import across, cross, norm, normals, unit
from .joints import AxisJoint, TwoAxisJoint
from .mates import OffsetJoint
from .motions import Motion, slide, slides_across, tilts, turn
from .parameters import Direction, Number, Point, declare

EFFICIENCY = Number(least=0, most=1, nonzero=True), "The share of the power that gets through.", 1.0
_LEAST_TANGENT = 1e-6  # if less of the pitch tangent lies across the second axis, it gives no direction


@dataclass(frozen=True)
class WheelPair(OffsetJoint):
    """Two wheels, centred on `point` and `point2`. Their angles count from the line of centres."""

    on_other: ClassVar[tuple[str, ...]] = ("point2", "axis2")
    axis2: Vec = declare(Direction(), "The axis of the second wheel.")
    radius: float = declare(Number("m", nonzero=True), "The first pitch radius; only the ratio matters.")
    radius2: float = declare(Number("m", nonzero=True), "The second pitch radius; negative for a ring gear.")
    efficiency: float = declare(*EFFICIENCY)

    @property
    def ratio(self) -> float:
        """The turn of the second wheel about `axis2` for a unit turn of the first about `axis`."""
        raise NotImplementedError

    def motions(self) -> tuple[Motion, ...]:
        outward = unit(self.offset)
        tangent = across(cross(self.axis, outward), self.axis2)
        tilt = unit(tangent) if norm(tangent) > _LEAST_TANGENT else normals(self.axis2)[0]
        # The line of centres turns backwards against the first wheel.
        return (
            turn("mesh", self.axis, self.point, -1.0),
            slide("x", outward),
            slide("z", self.axis),
            turn("tilt_x", tilt, self.point2),
            turn("tilt_y", cross(self.axis2, tilt), self.point2),
            turn("mesh", self.axis2, self.point2, self.ratio),
        )


@dataclass(frozen=True)
class Gear(WheelPair):
    """Spur or bevel gears: radius * angle + radius2 * angle2 stays constant."""

    type = "gear"

    @property
    def ratio(self) -> float:
        return -self.radius / self.radius2


@dataclass(frozen=True)
class Belt(WheelPair):
    """Two pulleys: radius * angle - radius2 * angle2 stays constant."""

    type = "belt"

    @property
    def ratio(self) -> float:
        return self.radius / self.radius2


@dataclass(frozen=True)
class RackPinion(TwoAxisJoint):
    """The first body, a rack, travels along `axis` by `radius` times the pinion's turn about `axis2`."""

    type = "rack_pinion"
    on_other: ClassVar[tuple[str, ...]] = ("axis2", "point2")
    point2: Vec = declare(Point(), "The centre of the pinion.")
    radius: float = declare(Number("m", nonzero=True), "The pitch radius; its sign gives the direction.")
    efficiency: float = declare(*EFFICIENCY)

    def motions(self) -> tuple[Motion, ...]:
        return (
            *slides_across(self.axis),
            slide("mesh", self.axis, -self.radius),
            *tilts(self.axis2, self.point2),
            turn("mesh", self.axis2, self.point2),
        )


@dataclass(frozen=True)
class ScrewCoupling(AxisJoint):
    """Ties the second body's travel along `axis` to its turn about it, as a thread does."""

    type = "screw_coupling"
    rubs = "round"
    lead: float = declare(Number("m", nonzero=True), "The travel per turn; positive for a right hand.")
    efficiency: float = declare(*EFFICIENCY)

    def motions(self) -> tuple[Motion, ...]:
        return (
            *slides_across(self.axis),
            slide("mesh", self.axis, self.lead / math.tau),
            *tilts(self.axis, self.point),
            turn("mesh", self.axis, self.point),
        )
