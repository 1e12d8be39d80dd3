"""Following a linkage along its branch for as long as one coordinate grows or falls."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...engine.continuation import BESIDE, USUAL_STEP, Configuration, Continuation
from ...engine.system import System
from ...errors import SolveError, quoted
from ...kernels.kinematics.forward_kinematics import place_cluster
from ...model import Model
from ...model.overrides import split_freedom
from ...spatial import Array

# A coordinate that takes a smaller share of the motion than this stands still.
STILL = 1e-7
TRIAL_STEP = 1e-2
# A walk that goes this far (rad, or times the mechanism's size) or takes this many strides has no end.
ENDLESS = 1e4
MOST_STRIDES = 3000


class Coordinate(NamedTuple):
    name: str  # `joint`, or `joint.freedom` where the joint has several
    freedom: int
    unit: str


class Point(NamedTuple):
    pose: Configuration
    position: Array
    rate: Array  # per share of the stride
    share: float


@dataclass
class Stride:
    """A short, smooth piece of the branch. It is valid until the walk goes on."""

    continuation: Continuation
    start: Point
    end: Point

    def _reach(self, share: float) -> Point | None:
        self.continuation.restore(self.start.pose)
        done, tangent = self.continuation.glide(share * self.start.rate)
        return (
            Point(self.continuation.save(), self.continuation.position, tangent / share, share)
            if done == 1
            else None
        )

    def at(self, share: float) -> Point:
        if point := self._reach(share):
            return point
        # A change point cannot be landed on, but the branch through it is smooth.
        gap = BESIDE / self.continuation.size(self.start.rate)
        points = [point for multiple in (-2, -1, 1, 2) if (point := self._reach(share + multiple * gap))]
        if len(points) < 4:
            raise SolveError("The mechanism cannot be followed through a singular position. Change its pose.")
        weights = np.array([-1, 4, 4, -1]) / 6
        pose = Configuration((weights @ [point.pose.q for point in points]).tolist(), points[1].pose.pivots)
        return Point(pose, weights @ [p.position for p in points], weights @ [p.rate for p in points], share)

    def where(self, measure: Callable[[Point], float]) -> Point:
        """The point at which a measure that changes sign is zero."""
        from scipy.optimize import brentq

        points = {0.0: self.start, self.end.share: self.end}

        def value(share: float) -> float:
            if share not in points:
                points[share] = self.at(share)
            return measure(points[share])

        return points[brentq(value, 0.0, self.end.share, xtol=1e-14)]

    def reaching(self, index: int, position: float) -> Point:
        return self.where(lambda point: point.position[index] - position)

    def turning(self, index: int) -> Point:
        return self.where(lambda point: point.rate[index])


class Walker:
    """The joints of a model alone, with their limits."""

    def __init__(self, model: Model) -> None:
        self.model = model
        joints = [
            joint.replace(drive=None, friction=None, limits=None, switch=None) for joint in model.joints
        ]
        # Interpreted: a few hundred poses take less time than the compiler does.
        self.system = System(Model(bodies=model.bodies, joints=tuple(joints)), compiled=False)
        self.continuation = Continuation(self.system)
        self.coordinates = [
            self.coordinate(f"{joint.name}.{freedom}" if len(joint.coordinates) > 1 else joint.name)
            for joint in model.joints
            for freedom in joint.coordinates
        ]
        self.stopped_by = ""  # the joint whose limit ended the last walk
        self.is_endless = False

    def coordinate(self, name: str) -> Coordinate:
        name, freedom = split_freedom(self.model, name)
        joint = self.model.joint(name)
        freedom = joint.freedom_named(freedom, "position")
        title = f"{name}.{freedom}" if len(joint.coordinates) > 1 else name
        return Coordinate(title, self._index(name, freedom), joint.coordinates[freedom])

    def _index(self, joint: str, freedom: str) -> int:
        return self.system.topology.joint_links[joint].freedoms[freedom]

    def begin(self, moved: Iterable[Coordinate]) -> list[str]:
        """Get ready to move these coordinates. Returns warnings."""
        indices = {coordinate.freedom for coordinate in moved}
        warnings = self.continuation.leave_singular_pose(
            lambda: [float(k in indices) for k in range(self.continuation.count)]
        )
        if contacts := quoted(contact.name for contact in self.model.contacts):
            warnings.append(f"Only joints guide this move, so it may open {contacts} or push through them.")
        return warnings

    def other_drives(self, moved: Iterable[Coordinate]) -> list[int]:
        """The driven freedoms that can be held still while these coordinates move."""
        self.continuation.place()
        free, rows = self.continuation.free_motions(), [coordinate.freedom for coordinate in moved]

        def rank(indices: list[int]) -> int:
            return int(np.linalg.matrix_rank(free[indices], 1e-6)) if free.size else 0

        held: list[int] = []
        for joint in self.model.joints:
            for k in (self._index(joint.name, freedom) for freedom in joint.drives):
                if rank(rows[:1]) and rank([*rows, *held, k]) > rank([*rows, *held]):
                    held.append(k)
        return held

    def strides(self, index: int, sign: float) -> Iterator[Stride]:
        """Move a coordinate one way, up to a dead point or a limit. All else moves as little as it can."""
        continuation, length, first = self.continuation, 0.5 * USUAL_STEP, self.continuation.position[index]
        self.stopped_by, self.is_endless, failures = "", False, 0
        for _ in range(MOST_STRIDES):
            heading = self._heading(index, sign)
            if heading is None:
                return
            pose, position = continuation.save(), continuation.position
            while (tangent := continuation.step(length * heading)) is None:
                length *= 2.7 if continuation.was_singular and length < BESIDE else 0.43
                failures += 1
                if length < 1e-10 or failures > MOST_STRIDES:
                    return
            start = Point(pose, position, length * heading, 0.0)
            stride = Stride(
                continuation, start, Point(continuation.save(), continuation.position, tangent, 1.0)
            )
            is_straight = continuation.size(tangent - start.rate) < 0.02 * min(length, 1.0)
            length = 2 * length if is_straight else min(1.5 * length, max(length, 0.5 * USUAL_STEP))
            if sign * tangent[index] < 0 < sign * start.rate[index]:
                stride.end = stride.turning(index)
            self._stop_at_limits(stride)
            yield stride
            continuation.restore(stride.end.pose)
            if self.stopped_by:
                return
            if abs(stride.end.position[index] - first) > ENDLESS * continuation.scale[index]:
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
                    continuation.glide(TRIAL_STEP * heading)
                    gain = sign * (continuation.position[index] - start) / continuation.scale[index]
                    continuation.restore(pose)
                    if gain > 2 * TRIAL_STEP * share + 1e-13:
                        return heading
        return None

    def _stop_at_limits(self, stride: Stride) -> None:
        for joint in self.model.joints:
            for freedom, limits in joint.stops.items():
                k = self._index(joint.name, freedom)
                for side, limit in ((-1, limits.min), (1, limits.max)):
                    start, end = stride.start.position[k], stride.end.position[k]
                    if limit is None or side * (end - limit) <= 1e-12 or side * (end - start) <= 1e-12:
                        continue
                    self.stopped_by = joint.name
                    stride.end = stride.start if side * (start - limit) >= 0 else stride.reaching(k, limit)

    def moves(self) -> dict[str, Array]:
        """The 4x4 transform of each body, from the model's pose to the present one."""
        w, middle, moves = self.system.w, np.array(self.system.w.middle), {}
        for cluster in range(w.cluster_count):
            place_cluster(w, cluster, w.q)
        for name, body in self.system.topology.bodies.items():
            move = moves[name] = np.eye(4)
            move[:3, :3] = np.reshape(w.R_WB[9 * body : 9 * body + 9], (3, 3))
            move[:3, 3] = w.p_WB[3 * body : 3 * body + 3] + middle - move[:3, :3] @ middle
        return moves
