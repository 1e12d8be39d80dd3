"""Following a linkage along its branch for as long as one coordinate grows or falls."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...engine.continuation import (
    BESIDE,
    HOP,
    LEAST_SHARE,
    SHRINKAGE,
    STRADDLE_PLACES,
    STRADDLE_WEIGHTS,
    USUAL_STEP,
    Configuration,
    Continuation,
    joint_limits,
)
from ...engine.jacobians import body_transforms
from ...engine.system import System
from ...errors import InputError, SolveError, quoted
from ...model import Cable, Model
from ...model.overrides import split_freedom
from ...spatial import Array, Transform

# A coordinate that takes a smaller share of the motion than this stands still.
STILL = 1e-7
TRIAL_STEP = 1e-2
SAME = 1e-6  # positions that differ by less are one, rad
ROUND_OFF = 1e-12  # in a position, rad or m
# A trace that goes this far (rad, or times the mechanism's size) or takes this many segments has no end.
ENDLESS = 1e4
MOST_SEGMENTS = 3000
INDEPENDENT = 1e-6  # the least singular value at which coordinates can be held independently


class Coordinate(NamedTuple):
    name: str  # `joint`, or `joint.freedom` where the joint has several
    freedom: int
    unit: str


class BranchPoint(NamedTuple):
    pose: Configuration
    position: Array
    rate: Array  # per share of the segment
    share: float


@dataclass
class Segment:
    """A short, smooth piece of the branch. It is valid until the trace goes on."""

    continuation: Continuation
    start: BranchPoint
    end: BranchPoint

    def _reach(self, share: float) -> BranchPoint | None:
        self.continuation.restore(self.start.pose)
        done, tangent = self.continuation.follow_tangent(share * self.start.rate)
        return (
            BranchPoint(self.continuation.save(), self.continuation.position, tangent / share, share)
            if done == 1
            else None
        )

    def at(self, share: float) -> BranchPoint:
        if point := self._reach(share):
            return point
        gap = BESIDE / self.continuation.size(self.start.rate)
        points = [point for multiple in STRADDLE_PLACES if (point := self._reach(share + multiple * gap))]
        if len(points) < 4:
            raise SolveError("The mechanism cannot be followed through a singular position. Change its pose.")
        weights = STRADDLE_WEIGHTS
        pose = Configuration((weights @ [point.pose.q for point in points]).tolist(), points[1].pose.pivots)
        return BranchPoint(
            pose, weights @ [p.position for p in points], weights @ [p.rate for p in points], share
        )

    def where(self, measure: Callable[[BranchPoint], float]) -> BranchPoint:
        """The point at which a measure that changes sign is zero."""
        from scipy.optimize import brentq

        points = {0.0: self.start, self.end.share: self.end}

        def value(share: float) -> float:
            if share not in points:
                points[share] = self.at(share)
            return measure(points[share])

        return points[brentq(value, 0.0, self.end.share, xtol=1e-14)]

    def reaching(self, index: int, position: float) -> BranchPoint:
        return self.where(lambda point: point.position[index] - position)

    def turning(self, index: int) -> BranchPoint:
        return self.where(lambda point: point.rate[index])


def contact_warnings(model: Model) -> list[str]:
    names = quoted(each.name for each in (*model.contacts, *model.collisions))
    return [f"Only joints guide this move, so it may open {names} or push through them."] if names else []


class BranchTracer:
    """Moves the joints of a model alone, within their limits."""

    def __init__(self, model: Model, system: System | None = None, cables: Sequence[Cable] = ()) -> None:
        """A `system` of the model takes the place of its bare joints. `cables` are only measured."""
        self.model = model
        if system is None:
            joints = [j.replace(drive=None, friction=None, limits=None, switch=None) for j in model.joints]
            # Interpreted: a few hundred poses take less time than the compiler does.
            bare = Model(bodies=model.bodies, joints=tuple(joints), forces=tuple(cables))
            system = System(bare, compiled=False, is_static=bool(cables))
        self.system, self.limits = system, joint_limits(model, system)
        self.continuation = Continuation(self.system)
        self.coordinates = [
            self.coordinate(joint.coordinate_name(freedom))
            for joint in model.joints
            for freedom in system.topology.joint_links[joint.name].coordinates
        ]
        self.stopped_by = ""  # the joint whose limit ended the last trace
        self.is_endless = False

    def coordinate(self, name: str) -> Coordinate:
        name, freedom = split_freedom(self.model, name)
        joint = self.model.joint(name)
        freedom = joint.freedom_named(freedom, "position")
        return Coordinate(
            joint.coordinate_name(freedom), self._index(name, freedom), joint.coordinates[freedom]
        )

    def _index(self, joint: str, freedom: str) -> int:
        link = self.system.topology.joint_links[joint]
        if freedom not in link.freedoms:
            raise InputError(f"The wheels of '{joint}' are free to part. Name the joint that lets them.")
        return link.freedoms[freedom]

    def begin(self, moved: Iterable[Coordinate]) -> list[str]:
        """Get ready to move these coordinates. Returns warnings."""
        indices = {coordinate.freedom for coordinate in moved}
        warnings = self.continuation.leave_singular_pose(
            lambda: [float(k in indices) for k in range(self.continuation.count)]
        )
        return warnings + contact_warnings(self.model)

    def other_drives(self, moved: Iterable[Coordinate]) -> list[int]:
        """The driven freedoms that can be held still while these coordinates move."""
        self.continuation.place()
        free, rows = self.continuation.free_motions(), [coordinate.freedom for coordinate in moved]

        def rank(indices: list[int]) -> int:
            return int(np.linalg.matrix_rank(free[indices], INDEPENDENT)) if free.size else 0

        held: list[int] = []
        for joint in self.model.joints:
            for k in (self._index(joint.name, freedom) for freedom in joint.drives):
                if rank(rows[:1]) and rank([*rows, *held, k]) > rank([*rows, *held]):
                    held.append(k)
        return held

    def segments(self, index: int, sign: float) -> Iterator[Segment]:
        """Move a coordinate one way, up to a dead point or a limit. All else moves as little as it can."""
        continuation, length, first = self.continuation, 0.5 * USUAL_STEP, self.continuation.position[index]
        self.stopped_by, self.is_endless, failures = "", False, 0
        for _ in range(MOST_SEGMENTS):
            heading = self._heading(index, sign)
            if heading is None:
                return
            pose, position = continuation.save(), continuation.position
            while (tangent := continuation.step(length * heading)) is None:
                length *= HOP if continuation.was_singular and length < BESIDE else SHRINKAGE
                failures += 1
                if length < LEAST_SHARE or failures > MOST_SEGMENTS:
                    return
            start = BranchPoint(pose, position, length * heading, 0.0)
            segment = Segment(
                continuation, start, BranchPoint(continuation.save(), continuation.position, tangent, 1.0)
            )
            is_straight = continuation.size(tangent - start.rate) < 0.02 * min(length, 1.0)
            length = 2 * length if is_straight else min(1.5 * length, max(length, 0.5 * USUAL_STEP))
            if sign * tangent[index] < 0 < sign * start.rate[index]:
                segment.end = segment.turning(index)
            self._stop_at_limits(segment)
            yield segment
            continuation.restore(segment.end.pose)
            if self.stopped_by:
                return
            if abs(segment.end.position[index] - first) > ENDLESS * continuation.scale[index]:
                break
        self.is_endless = True

    def _heading(self, index: int, sign: float) -> Array | None:
        """The motion of unit size in which a coordinate gains most; None if it can gain no more."""
        continuation = self.continuation
        continuation.place()
        free = continuation.free_motions()
        share = float(np.linalg.norm(free[index]))
        if share > STILL:
            return sign / share * continuation.scale * (free @ free[index])
        pose, start = continuation.save(), continuation.position[index]
        cluster = self.system.cluster_of(index)
        for motion in free.T:
            if self.system.cluster_of(int(abs(motion).argmax())) == cluster:
                for heading in (continuation.scale * motion, -continuation.scale * motion):
                    continuation.follow_tangent(TRIAL_STEP * heading)
                    gain = sign * (continuation.position[index] - start) / continuation.scale[index]
                    continuation.restore(pose)
                    if gain > 2 * TRIAL_STEP * share + 0.1 * ROUND_OFF:
                        return heading
        return None

    def _stop_at_limits(self, segment: Segment) -> None:
        for joint, k, side, limit in self.limits:
            start, end = segment.start.position[k], segment.end.position[k]
            if min(side * (end - limit), side * (end - start)) > ROUND_OFF:
                self.stopped_by = joint
                segment.end = segment.start if side * (start - limit) >= 0 else segment.reaching(k, limit)

    def repeats(self, travel: Array, coordinates: Iterable[Coordinate]) -> bool:
        """Whether these coordinates are as they were, after each freedom has gone so far."""
        limited = {limit.freedom for limit in self.limits}
        for _, k, unit in coordinates:
            # Only a plain turn repeats itself: a screw advances, and a limit comes nearer.
            link = self.system.topology.freedom_links[k]
            is_screw = any(m.kind == "slide" and link.freedoms.get(m.freedom) == k for m in link.motions)
            is_plain = unit == "rad" and k not in limited and not is_screw
            if (
                abs(math.remainder(travel[k], math.tau) if is_plain else travel[k])
                > SAME * self.continuation.scale[k]
            ):
                return False
        return True

    def moves(self) -> dict[str, Transform]:
        """The transform of each body, from the model's pose to the present one."""
        return dict(zip(self.system.topology.bodies, body_transforms(self.system), strict=True))
