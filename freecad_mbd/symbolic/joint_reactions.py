"""What a joint transmits: its reactions, which in a loop are multipliers, and its drives and stops."""

from __future__ import annotations

import math
from functools import cached_property

import numpy as np

from ..model import AxisDistance, Distance, PointLineDistance, Screw
from ..model.joints import Joint
from .coordinates import TreeCoordinates
from .directions import constrained_directions, free_directions, travel_per_radian
from .frames import ZERO_VECTOR, Vector
from .geometry_symbols import Axis, Pose, axes_of
from .mechanism import Constraint, Gap, VirtualDisplacement, Wrench, between
from .poisson_series import ZERO, Series, cosine_and_sine, monomial
from .spanning_tree import ALWAYS_CLOSING
from .symbol_table import COORDINATE, DEFINED, EFFORT_UNITS, NEGLIGIBLE

RIGHT_ANGLE = 1e-5  # the cosine below which two axes were meant to be perpendicular


class JointTerms:
    """Adds the reactions, drives and stops of one joint. `branch` is None if the joint closes a loop."""

    def __init__(self, tree_coordinates: TreeCoordinates, joint: Joint) -> None:
        self.tree_coordinates, self.joint, self.name = tree_coordinates, joint, joint.name
        self.mechanism, self.table, self.geometry = (
            tree_coordinates.mechanism,
            tree_coordinates.table,
            tree_coordinates.geometry,
        )
        self.branch = tree_coordinates.tree.of_joint.get(joint.name)
        self.first, self.second = (self.mechanism.poses[body] for body in joint.bodies)
        self.centre = self.geometry.point(self.second, joint.centre, f"'{self.name}'")
        self.mechanism.points.append((self.name, self.centre))
        self.turns = [motion for motion in joint.motions() if motion.kind == "turn"]
        self.axial = ZERO  # the force along a thread
        self._travels: dict[str, Series] = {}

    def wrenches(self, force: Vector = ZERO_VECTOR, moment: Vector = ZERO_VECTOR) -> list[Wrench]:
        return between(self.joint.bodies, self.centre, force, moment)

    def axis(self, pose: Pose, name: str = "axis") -> Axis:
        return self.geometry.axis(pose, getattr(self.joint, name), self.name)

    def separation(self, free: list[Axis]) -> Vector:
        """From the joint's point on the first body, which may lie anywhere along `free`, to its centre."""
        return self.centre - self.geometry.point(self.first, self.joint.point, f"'{self.name}'", free)

    @cached_property
    def pitch(self) -> Series:
        return self.tree_coordinates.pitches.get(self.name) or travel_per_radian(self.table, self.joint)  # type: ignore[arg-type]

    def add_constraint(
        self, subscript: str, noun: str, unit: str, wrenches: list[Wrench], measure: Series
    ) -> Series:
        """Add a constraint equation and its multiplier."""
        letter, meaning = "_".join(filter(None, ("lambda", subscript))), self._meaning(noun)
        key = self.mechanism.unknown(letter, self.name, meaning, unit, wrenches, measure)
        self.mechanism.constraints.append(Constraint(self.name, key, measure))
        return monomial(key)

    def _meaning(self, noun: str) -> str:
        return f"{noun} in '{self.name}', on '{self.joint.bodies[1]}'"

    def _add_workless_reaction(
        self, letter: str, noun: str, unit: str, wrenches: list[Wrench], **motion: Vector
    ) -> Series:
        """Add a reaction that does no work along any coordinate."""
        assert self.branch is not None
        key = self.mechanism.unknown(letter, self.name, self._meaning(noun), unit, wrenches, ZERO)
        self.mechanism.workless_reactions[key] = VirtualDisplacement(
            self.tree_coordinates.tree.subtree(self.branch), **motion
        )
        return monomial(key)

    def _axis_text(self, axis: Axis) -> str:
        carrier = "" if axis.frame is self.mechanism.ground.frame else f" of '{self.joint.bodies[0]}'"
        return f"{'-' * (axis.sign < 0)}{'xyz'[axis.number]}{carrier}"

    def add_reactions(self) -> None:
        if isinstance(self.joint, Distance | PointLineDistance | AxisDistance):
            self._constrain_distance()
        else:
            self._constrain_translations()
        if isinstance(self.joint, Screw):
            self.constrain_thread("turn")
        if not any(motion.kind == "ball" for motion in self.joint.motions()):
            self._constrain_rotations()

    def _constrain_distance(self) -> None:
        axes = [] if isinstance(self.joint, Distance) else [self.axis(self.first)]
        line = self.separation(axes)
        line = line.across(axes[0].vector) if axes else line
        start = float(np.linalg.norm(line.at_start(self.table.values)))
        length = self.table.parameter("L", self.name, f"distance kept by '{self.name}'", "m", start)
        shrunk = length.inverse()
        measure = (line.dot(line) * shrunk - length) * 0.5
        self.add_constraint("", "thrust", "N", self.wrenches(line * shrunk), measure)

    def _constrain_translations(self) -> None:
        for i, (name, axis) in enumerate(constrained_directions(self.mechanism, self.joint, self.first)):
            noun, wrenches = f"force along {self._axis_text(axis)}", self.wrenches(axis.vector)
            letter = {"": "N", "b": "B"}.get(name, f"R_{name}")
            if not self.branch:
                separation = self.separation(free_directions(self.mechanism, self.joint, self.first))
                self.add_constraint(name, noun, "N", wrenches, separation.dot(axis.vector))
            elif release := self.tree_coordinates.releases.get((self.name, i)):
                key = self.mechanism.unknown(
                    letter, self.name, self._meaning(noun), "N", wrenches, monomial(release)
                )
                self.mechanism.constraints.append(Constraint(self.name, key, monomial(release)))
            else:
                self._add_workless_reaction(letter, noun, "N", wrenches, shift=axis.vector)

    def constrain_thread(self, freedom: str) -> None:
        axis = self.axis(self.first)
        wrenches = self.wrenches(axis.vector, axis.vector * -self.pitch)
        if self.branch:
            self.axial = self._add_workless_reaction("A", "axial force", "N", wrenches, shift=axis.vector)
            return
        measure = self.separation([axis]).dot(axis.vector) - self.pitch * self.travel(freedom)
        measure = self.table.with_offset(self.table.varying_part(measure), 0.0, self.name, "offset", "m")
        self.axial = self.add_constraint("a", "axial force", "N", wrenches, measure)

    def _constrain_rotations(self) -> None:
        if len(self.turns) == 2 and not isinstance(self.joint, AxisDistance):
            one, other = self.axis(self.first).vector, self.axis(self.second, "axis2").vector
            bend = ZERO if self.branch else self._bend(one, other)
            self._constrain_rotation("", "moment across both axes", other.cross(one), bend)
            return
        free = self.turn_axis("turn") if self.turns else None
        slides = free_directions(self.mechanism, self.joint, self.first)
        frame = free.frame if free else slides[0].frame if slides else self.first.frame
        for axis in axes_of(frame):
            if not (free and axis.number == free.number):
                name = "" if self.geometry.is_normal(axis.start) else "xyz"[axis.number]
                tilt = ZERO if self.branch else self._tilt(axis, free)
                self._constrain_rotation(name, f"moment about {self._axis_text(axis)}", axis.vector, tilt)

    def _constrain_rotation(self, name: str, noun: str, direction: Vector, measure: Series) -> None:
        wrenches = self.wrenches(moment=direction)
        if self.branch:
            letter = f"M_{name}" if name else "M"
            self._add_workless_reaction(letter, noun, "N m", wrenches, spin=direction, centre=self.centre)
        else:
            self.add_constraint(f"M{name}", noun, "N m", wrenches, measure)

    def _bend(self, one: Vector, other: Vector) -> Series:
        cosine = one.dot(other)
        start = self.table.value(cosine)
        meaning = f"cosine of the angle kept by '{self.name}'"
        return cosine - self.table.parameter(
            "kappa", self.name, meaning, "", start * (abs(start) > RIGHT_ANGLE)
        )

    def _tilt(self, axis: Axis, free: Axis | None) -> Series:
        """A function that is zero at the start, and grows as the second body rotates about an axis of the
        first.
        """
        angle = self.geometry.angle_between(self.first.frame, self.second.frame, axis.vector)
        if angle is not None:
            return self.table.with_offset(angle, 0.0, self.name, "angle", "rad")
        u, v = axis.others
        carried, fixed, sign = (v, u, -1) if free and free.number == v.number else (u, v, 1)
        return self.geometry.axis(self.second, carried.start, self.name).vector.dot(fixed.vector) * sign

    def turn_axis(self, freedom: str) -> Axis:
        if freedom == "turn2":
            return self.axis(self.second, "axis2")
        motion = next(motion for motion in self.turns if motion.freedom == freedom)
        return self.geometry.axis(self.first, motion.axes[0], self.name)

    def freedom(self, freedom: str, purpose: str) -> tuple[Series, list[Wrench]]:
        """A freedom's coordinate, up to a constant, and the wrenches of a unit effort on it."""
        if isinstance(self.joint, ALWAYS_CLOSING) or (self.joint.type == "angle" and "turn" in freedom):
            raise self.joint.error(
                f"a {purpose} on a {self.joint.type} joint cannot be written in symbols. "
                "Put it on a pin or slider of the same part."
            )
        if self.joint.coordinates[freedom] == "rad":
            return self.travel(freedom), self.wrenches(moment=self.turn_axis(freedom).vector)
        motion = next(motion for motion in self.joint.motions() if motion.freedom == freedom)
        axis = self.geometry.axis(self.first, motion.axes[0], self.name)
        if self.branch:
            return self.travel(freedom), self.wrenches(axis.vector)
        separation = self.separation(free_directions(self.mechanism, self.joint, self.first))
        return self.table.varying_part(separation.dot(axis.vector)), self.wrenches(axis.vector)

    def travel(self, freedom: str) -> Series:
        """The coordinate of any freedom in the tree, or of a turn that closes a loop."""
        if key := self.tree_coordinates.freedoms.get((self.name, freedom)):
            return monomial(key)
        if freedom not in self._travels:
            axis = self.turn_axis(freedom)
            angle = self.geometry.angle_between(self.first.frame, self.second.frame, axis.vector)
            self._travels[freedom] = self._own_angle(freedom, axis) if angle is None else angle
        return self._travels[freedom]

    def _own_angle(self, freedom: str, axis: Axis) -> Series:
        """In space, the angle of a joint that closes a loop needs a coordinate and an equation of its own."""
        u, v = axis.others
        if freedom == "turn2":
            pointer, v = self.axis(self.first), v._replace(sign=-v.sign)
        elif freedom == "turn" and len(self.turns) == 2:
            pointer = self.axis(self.second, "axis2")
        else:
            pointer = self.geometry.axis(self.second, axis.start, self.name).others[0]
        start = math.atan2(pointer.start @ v.start, pointer.start @ u.start)
        key = self.table.add_variable(COORDINATE, "beta", self.name, f"angle of '{self.name}'", "rad", start)
        self.mechanism.coordinates.append(key)
        cosine, sine = cosine_and_sine(key, ((key, 1),))
        measure = pointer.vector.dot(v.vector) * cosine - pointer.vector.dot(u.vector) * sine
        self.add_constraint("t", "moment about the axis", "N m", [], measure)
        return monomial(key)

    def add_drives(self) -> None:
        table, name = self.table, self.name
        for freedom, drive in self.joint.drives.items():
            unit, (travel, wrenches) = self.joint.coordinates[freedom], self.freedom(freedom, "drive")
            letter, meaning = "tau" if unit == "rad" else "f", f"effort of the drive of '{name}'"
            effort = self.mechanism.unknown(letter, name, meaning, EFFORT_UNITS[unit], wrenches, travel)
            key = self.tree_coordinates.freedoms.get((name, freedom))
            if key is None:
                key = table.add_variable(DEFINED, "u", name, f"motion of '{name}'", unit, table.value(travel))
                self.mechanism.constraints.append(Constraint(name, effort, travel - monomial(key)))
            table.prescribe(key, drive.travel(unit))

    def add_stops(self) -> None:
        for freedom, limits in self.joint.stops.items():
            unit, (travel, wrenches) = self.joint.coordinates[freedom], self.freedom(freedom, "limit")
            for sign, bound, side in ((1, limits.min, "lower"), (-1, limits.max, "upper")):
                if bound is None:
                    continue
                clearance = max(sign * (self.joint.starts[freedom] - bound), 0.0)
                gap = self.table.with_offset(travel * sign, clearance, self.name, f"{side} limit", unit)
                is_clear = clearance > NEGLIGIBLE * (1.0 if unit == "rad" else self.table.size)
                if is_clear or freedom in self.joint.drives:
                    self.mechanism.gaps.append(Gap(self.name, gap))
                    continue
                away = [
                    wrench._replace(force=wrench.force * sign, moment=wrench.moment * sign)
                    for wrench in wrenches
                ]
                meaning = f"load on the {side} stop of '{self.name}'"
                key = self.mechanism.unknown("S", self.name, meaning, EFFORT_UNITS[unit], away, gap)
                self.mechanism.constraints.append(Constraint(self.name, key, gap, is_unilateral=True))
