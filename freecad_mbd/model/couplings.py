"""Joints that gear two motions together and hold nothing else: each leaves five freedoms.

The freedom `mesh` is the geared one. The other four take up whatever the bearings of the two
bodies allow, so a coupling adds no redundancy and its load is the force at the teeth.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Self

from ..spatial import Vec
from ..spatial.vec3 import cross, dot, norm
from ..units.formatting import format_quantity
from .data_sheet import SheetNumber
from .joints import AxisJoint, Friction, TwoAxisJoint
from .mates import OffsetJoint
from .mesh_geometry import (
    LEAST_CROSSING,
    Mesh,
    Shaft,
    belt_mesh,
    common_normal,
    coplanar_mesh,
    crossed_mesh,
    crossed_radius,
    do_cross,
    rack_mesh,
)
from .motions import Motion, slide, slides_across, slides_in_space, tilts, turn
from .parameters import BodyName, Choice, Direction, Number, Point, declare, parameters

EFFICIENCY = Number(least=0, most=1, nonzero=True), "The share of the power that gets through.", 1.0
STEEPEST = 1.55  # rad: at a right angle a tooth's loads would have no bound
HELIX_ANGLE = Number("rad", least=-STEEPEST, most=STEEPEST)
COAXIAL = 1e-6, 1e-4  # m and rad: shafts that are nearer to each other have one axis


@dataclass(frozen=True)
class Transmission(AxisJoint):
    """The base of gears, worms, racks and belts."""

    efficiency: float = declare(*EFFICIENCY)

    @cached_property
    def mesh(self) -> Mesh:
        """A gearbox has none."""
        return self._find_mesh()

    def _find_mesh(self) -> Mesh:
        raise NotImplementedError

    @property
    def is_gearbox(self) -> bool:
        """Whether its wheels are hidden in a housing, so that its shafts get nothing but torques."""
        return False

    def motions(self) -> tuple[Motion, ...]:
        return self.mesh.chain((slide("x", self.mesh.apart),))


@dataclass(frozen=True)
class Toothed(Transmission):
    """The base of the transmissions that have teeth."""

    pressure_angle: float = declare(
        Number("rad", least=0, most=STEEPEST),
        "The normal pressure angle, 20 degrees by default. With 0 nothing pushes the wheels apart.",
        math.radians(20),
    )
    backlash: float = declare(
        Number("m", least=0), "The whole play along the second pitch circle. A run starts in its middle.", 0.0
    )
    restitution: float = declare(
        Number(least=0, most=1), "The share of its speed that a flank rebounds.", 0.0
    )

    @property
    def do_flanks_slide(self) -> bool:
        """Whether its shafts cross, so that its loss is the friction of sliding along the teeth."""
        return not self.is_gearbox and any(self.mesh.sliding)

    def _work_shares(self) -> tuple[float, float, float]:
        """Per radian of the first wheel: how far the normal force works, and the friction on each wheel."""
        mesh = self.mesh
        travel = abs(mesh.second.ratio) * mesh.radii[1] / norm(mesh.force) * math.cos(self.pressure_angle)
        return travel, (1 - mesh.second_share) * norm(mesh.sliding), mesh.second_share * norm(mesh.sliding)

    @property
    def flank_friction(self) -> Friction | None:
        """Of flanks that slide: as given, or that which gives `efficiency` as the first wheel drives."""
        if self.efficiency == 1:
            return self.friction if self.rubs else None
        travel, first, second = self._work_shares()
        if (lost := second + self.efficiency * first) <= 0:
            raise self.error("no friction makes these wheels lose so much. Raise the efficiency.")
        return Friction(static=travel * (1 - self.efficiency) / lost)

    def _efficiencies(self, coefficient: float) -> tuple[float, float]:
        travel, first, second = self._work_shares()
        first, second = coefficient * first, coefficient * second
        return (travel - second) / (travel + first), (travel - first) / (travel + second)

    @property
    def efficiencies(self) -> tuple[float, float]:
        """In motion, as the first wheel drives and as the second does. One that is not positive cannot."""
        friction = self.flank_friction if self.do_flanks_slide else None
        return self._efficiencies(friction.kinetic) if friction else (self.efficiency, self.efficiency)

    @property
    def is_self_locking(self) -> bool:
        """Whether one of the wheels cannot start the other, whatever its torque."""
        friction = self.flank_friction if self.do_flanks_slide else None
        return friction is not None and min(self._efficiencies(friction.static)) <= 0


@dataclass(frozen=True)
class WheelPair(Transmission, OffsetJoint):
    """Two wheels, centred on `point` and `point2`. Their angles count from the line of centres."""

    on_other: ClassVar[tuple[str, ...]] = ("point2", "axis2")
    axis2: Vec = declare(Direction(), "The axis of the second wheel.")

    @property
    def shafts(self) -> tuple[Shaft, Shaft]:
        return Shaft(self.point, self.axis), Shaft(self.point2, self.axis2)

    @property
    def ratio(self) -> float:
        """The turn of the second wheel about `axis2` for a unit turn of the first about `axis`."""
        raise NotImplementedError


@dataclass(frozen=True)
class RadiusPair(WheelPair):
    """Wheels whose ratio is that of two radii. On one axis, or with a `housing`, they are a gearbox."""

    radius: float = declare(Number("m", nonzero=True), "The first pitch radius.")
    radius2: float = declare(
        Number("m", nonzero=True), "The second pitch radius; negative for a ring gear or a crossed belt."
    )
    housing: str | None = declare(
        BodyName(), "Makes it a gearbox on this body. On one axis it is the one with both bearings.", None
    )

    @classmethod
    def like(cls, other: RadiusPair) -> Self:
        """The gear with the motion and the settings of a belt, or the belt with those of a gear."""
        values = {name: getattr(other, name) for name in parameters(RadiusPair)}
        pair = cls(**values)
        return pair if pair.ratio * other.ratio > 0 else pair.replace(radius2=-pair.radius2)

    @cached_property
    def is_gearbox(self) -> bool:
        is_coaxial = norm(self.offset) < COAXIAL[0] and norm(cross(self.axis, self.axis2)) < COAXIAL[1]
        return is_coaxial or self.housing is not None

    @property
    def dof(self) -> int:
        return 5  # a gearbox has six coordinates, of which the first shaft's turn fixes one

    def motions(self) -> tuple[Motion, ...]:
        """A gearbox's lead from its housing to the second shaft."""
        if not self.is_gearbox:
            return super().motions()
        output = turn("mesh", self.axis2, self.point2, self.ratio)
        return *slides_in_space(), *tilts(self.axis2, self.point2), output

    def input_motions(self) -> tuple[Motion, ...]:
        """From a gearbox's housing to its first shaft."""
        return *slides_in_space(), *tilts(self.axis, self.point), turn("mesh", self.axis, self.point)

    def check_geometry(self) -> None:
        if self.housing in self.bodies:
            raise self.error(f"'{self.housing}' is one of its shafts, and so cannot be its housing as well.")
        if not self.is_gearbox:
            super().check_geometry()


@dataclass(frozen=True)
class Gear(Toothed, RadiusPair):
    """Spur, helical, bevel or crossed gears: radius * angle + radius2 * angle2 stays constant.

    Only the ratio of the radii counts: they are scaled until the wheels meet.
    """

    type = "gear"
    helix_angle: float = declare(
        HELIX_ANGLE, "The helix or spiral angle of the first wheel; positive for a right hand.", 0.0
    )

    @property
    def ratio(self) -> float:
        return -self.radius / self.radius2

    def _find_mesh(self) -> Mesh:
        if not do_cross(*self.shafts):
            return coplanar_mesh(
                *self.shafts, (self.radius, self.radius2), self.pressure_angle, self.helix_angle
            )
        radius = crossed_radius(*self.shafts, self.ratio, self.helix_angle)
        if radius is None:
            raise self.error(
                "teeth of that hand turn the second wheel the other way. "
                "Change the sign of helix_angle or of radius2."
            )
        return crossed_mesh(*self.shafts, self.ratio, radius, self.pressure_angle)


@dataclass(frozen=True)
class Belt(RadiusPair):
    """A belt or chain on two pulleys: radius * angle - radius2 * angle2 stays constant."""

    type = "belt"
    pretension: float = declare(
        Number("N", least=0), "The tension of each span at rest. With none, the slack span is just taut.", 0.0
    )

    @property
    def ratio(self) -> float:
        return self.radius / self.radius2

    def _find_mesh(self) -> Mesh:
        return belt_mesh(*self.shafts, (self.radius, self.radius2))


@dataclass(frozen=True)
class Worm(Toothed, WheelPair):
    """A worm, the first body, and its wheel. They touch on the common normal of their axes.

    `friction` is that of the flanks. An `efficiency` below 1 stands for the friction that gives it as the
    worm drives.
    """

    type = "worm"
    rubs = "plain"
    radius: float = declare(
        Number("m", least=0, nonzero=True),
        "The worm's pitch radius. The wheel's is the rest of the distance.",
    )
    reduction: float = declare(
        SheetNumber(least=0, nonzero=True), "The wheel's teeth over the worm's starts."
    )
    hand: str = declare(
        Choice(("right", "left")), "The hand of the thread, which gives the direction.", "right"
    )

    @classmethod
    def like(cls, gear: Gear, radius: float) -> Worm:
        """The worm of this pitch radius with the motion and the settings of a gear between skew axes."""
        values = {name: getattr(gear, name) for name in parameters(cls) if name in parameters(Gear)}
        values.update(radius=radius, reduction=1 / abs(gear.ratio))
        worm = cls(**values)
        return worm if worm.ratio * gear.ratio > 0 else worm.replace(hand="left")

    @property
    def ratio(self) -> float:
        # A right-hand thread that turns forwards about its axis drives its nut backwards along it.
        backwards = dot(self.axis, cross(self.axis2, common_normal(*self.shafts)[1]))
        return math.copysign(1 / self.reduction, backwards if self.hand == "right" else -backwards)

    @property
    def lead_angle(self) -> float:
        """Between the thread and the worm's end face, rad."""
        return math.asin(abs(dot(self.mesh.sliding, self.axis)) / norm(self.mesh.sliding))

    def _find_mesh(self) -> Mesh:
        return crossed_mesh(*self.shafts, self.ratio, self.radius, self.pressure_angle)

    def check_geometry(self) -> None:
        if norm(cross(self.axis, self.axis2)) < LEAST_CROSSING:
            raise self.error("axis and axis2 are parallel, but a worm lies across its wheel. Use a gear.")
        if self.radius >= (distance := norm(common_normal(*self.shafts)[1])):
            raise self.error(
                f"its axes are {format_quantity(distance, 'm')} apart, which leaves no room for the wheel. "
                "Give the worm a smaller radius."
            )


@dataclass(frozen=True)
class RackPinion(Toothed, TwoAxisJoint):
    """The first body, a rack, travels along `axis` by `radius` times the pinion's turn about `axis2`."""

    type = "rack_pinion"
    on_other: ClassVar[tuple[str, ...]] = ("axis2", "point2")
    point2: Vec = declare(Point(), "The centre of the pinion.")
    radius: float = declare(Number("m", nonzero=True), "The pitch radius; its sign gives the direction.")
    helix_angle: float = declare(HELIX_ANGLE, "The pinion's helix angle; positive for a right hand.", 0.0)

    def _find_mesh(self) -> Mesh:
        pinion = Shaft(self.point2, self.axis2)
        return rack_mesh(self.axis, pinion, self.radius, self.pressure_angle, self.helix_angle)

    def motions(self) -> tuple[Motion, ...]:
        # Its coordinates are in the order x, y, mesh.
        travel, parting, sideways, *turns = super().motions()
        return parting, sideways, travel, *turns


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
