"""Recognises the kinematic pair that several constraints between two parts form together.

The twists that all of them allow suggest a joint. It is accepted if it has as many freedoms, and
still satisfies every constraint after a large motion, which rules out a coincidence of the pose.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from .. import model
from ..model.joints import Joint
from ..spatial import Array
from ..spatial.transforms import displacement, identities, inverse
from ..spatial.twists import ANGULAR, LINEAR, wrench_of
from ..spatial.vectors import cross, cross_matrix, norms
from . import residuals
from .constraint_equations import MateSystem
from .constraints import Mate
from .joint_mapping import ON_AXIS, are_parallel, joint_of

# Relations that stand for a whole bearing, whose own load a user wants to see.
BEARINGS = ("fixed", "revolute", "slider", "cylindrical", "ball")
TOLERANCE = 1e-7  # the rank tolerance, in rad or in sizes of a part; closed mates are good to 1e-10


@dataclass(frozen=True, eq=False)
class KinematicPair:
    joint: Joint
    mates: list[Mate]  # the dominant one first


def merge_pairs(singles: Sequence[KinematicPair], names: Sequence[str], size: float) -> list[KinematicPair]:
    """Pairs of one mate each, merged where they form one joint, in the order of the drawing."""
    groups = defaultdict(list)
    for single in singles:
        groups[frozenset(single.mates[0].drawn.parts)].append(single)
    pairs = [pair for group in groups.values() for pair in _merged_group(group, names, size)]
    order = {single.mates[0]: index for index, single in enumerate(singles)}
    return sorted(pairs, key=lambda pair: min(order[mate] for mate in pair.mates))


def _merged_group(group: list[KinematicPair], names: Sequence[str], size: float) -> list[KinematicPair]:
    if len(group) == 1:
        return group
    pairs = [pair for pair in group if pair.mates[0].relation not in residuals.COUPLINGS]
    couplings = [pair for pair in group if pair not in pairs]
    pairs.sort(key=lambda pair: pair.joint.dof)
    # Some pairs only appear when all are taken at once, others leave a constraint over.
    while len(pairs) > 1:
        choices = [tuple(pairs), *(combinations(pairs, 2) if len(pairs) > 2 else ())]
        found = next(((c, pair) for c in choices if (pair := _merged_pair(c, names, size))), None)
        if found is None:
            break
        chosen, pair = found
        pairs = [pair if other is chosen[0] else other for other in pairs if other not in chosen[1:]]
    for coupling in couplings:
        for index, nut in enumerate(pairs):
            if screw := _screw(nut.joint, coupling.joint):
                pairs[index] = KinematicPair(screw, nut.mates + coupling.mates)
                break
        else:
            pairs.append(coupling)
    return pairs


def _screw(guide: Joint, thread: Joint) -> model.Screw | None:
    """The screw joint that a cylindrical joint and a screw coupling on its axis form."""
    if not (isinstance(guide, model.Cylindrical) and isinstance(thread, model.ScrewCoupling)):
        return None
    if norms(cross(guide.axis, thread.axis)) >= ON_AXIS:
        return None
    return model.Screw(guide.name, bodies=guide.bodies, point=guide.point, axis=guide.axis, lead=thread.lead)


def _merged_pair(pairs: Sequence[KinematicPair], names: Sequence[str], size: float) -> KinematicPair | None:
    mates = sorted((mate for pair in pairs for mate in pair.mates), key=lambda mate: mate.dof)
    bearings = [mate for mate in mates if mate.relation in BEARINGS and not mate.drawn.partial]
    if len(bearings) > 1 and not _are_guides(bearings, size):
        return None
    system = MateSystem(mates, size=size)
    twists = _MotionSubspace(system)
    for joint in _candidates(twists, mates, names, size):
        if joint.dof == twists.count and _satisfies(joint, system, names):
            return KinematicPair(joint, mates)
    return None


def _are_guides(bearings: Sequence[Mate], size: float) -> bool:
    """Whether they are cylindrical joints on different axes, which is one way to draw a slider."""
    if any(mate.relation != "cylindrical" for mate in bearings):
        return False
    seen = (inverse(a.frames[0]) @ b.frames[0] for a, b in combinations(bearings, 2))
    return all(norms(frame[:2, 2]) + norms(frame[:2, 3]) / size > 10 * TOLERANCE for frame in seen)


class _MotionSubspace:
    """The twists that all mates between two bodies allow: `slides` and `rotations` are their unit axes."""

    def __init__(self, system: MateSystem) -> None:
        self.origin, self.size = system.frames[0, 1, :3, 3], system.size
        force, moment, point = system.wrenches(system.frames)
        wrenches = wrench_of(force, point - self.origin, moment)
        wrenches[:, LINEAR] *= self.size
        _, values, rows = np.linalg.svd(wrenches)
        twists = rows[(values > TOLERANCE).sum() :]
        self.count = len(twists)
        self.slides = self.rotations = self._velocities = np.zeros((0, 3))
        if self.count:
            mix, values, axes = np.linalg.svd(twists[:, ANGULAR])
            turning = int((values > TOLERANCE).sum())
            velocities = mix.T @ twists[:, LINEAR]
            self.slides, self.rotations = velocities[turning:], axes[:turning]
            self._velocities = velocities[:turning] / values[:turning, None]

    def centre_near(self, point: Array) -> Array:
        """The nearest point that the turns are about."""
        if not len(self.rotations):
            return point
        across = np.eye(3) - self.slides.T @ self.slides
        speeds = (self._velocities + cross(self.rotations, (point - self.origin) / self.size)) @ across
        if abs(speeds).max() < TOLERANCE / 100:
            return point
        jacobian = np.vstack([across @ cross_matrix(rotation) for rotation in self.rotations])
        return point - self.size * np.linalg.lstsq(jacobian, speeds.ravel(), rcond=10 * TOLERANCE)[0]


def _candidates(
    twists: _MotionSubspace, mates: Sequence[Mate], names: Sequence[str], size: float
) -> Iterator[Joint]:
    """Joints that have these twists, or might have. Those most like the dominant mate come first."""
    dominant = mates[0]
    if dominant.dof == twists.count:
        yield joint_of(dominant, names, size)
    for ends in dominant.ends, dominant.ends[::-1]:
        bodies = names[ends[0]], names[ends[1]]
        # Each mate's z, pointing the way that its coordinate grows when the second body moves.
        axes = [mate.frames[0, :3, 2] * (1 if mate.ends == ends else -1) for mate in mates]
        axes += [mate.frames[1, :3, 2] for mate in mates] + [*dominant.frames[0, :3, :2].T]
        origins = [mate.frames[mate.ends.index(end), :3, 3] for end in ends[::-1] for mate in mates]
        for record, directions in _joint_types(twists, axes):
            for origin in origins:
                point = twists.centre_near(origin).tolist()
                yield record(dominant.name, bodies=bodies, point=point, **directions)


def _joint_types(
    twists: _MotionSubspace, axes: Sequence[Array]
) -> Iterator[tuple[type[Joint], dict[str, Any]]]:
    """The types of joint with that many turns and slides, each with its axes."""
    counts = len(twists.rotations), len(twists.slides)
    rotation = _oriented(twists.rotations[0], axes) if counts[0] == 1 else None
    # The direction of one slide, or the normal of two.
    guide = axes[0]
    if counts[1] in (1, 2):
        guide = _oriented(twists.slides[0] if counts[1] == 1 else cross(*twists.slides), axes)
    one_axis: dict[tuple[int, int], type[Joint]] = {
        (0, 0): model.Fixed,
        (0, 1): model.Prismatic,
        (1, 0): model.Revolute,
        (1, 1): model.Cylindrical,
        (1, 2): model.Planar,
        (1, 3): model.Parallel,
        (3, 0): model.Spherical,
        (3, 1): model.PointOnLine,
        (3, 2): model.PointOnPlane,
    }
    if rotation is not None and counts[1] == 1 and not are_parallel(rotation, guide):
        yield model.PinSlot, {"axis": guide, "axis2": rotation}
    elif counts in one_axis:
        yield one_axis[counts], {"axis": guide if rotation is None else rotation}
    elif counts == (0, 3):
        yield model.Translational, {}
    elif counts in ((2, 0), (2, 2)):
        locked = cross(*twists.rotations)
        for axis in axes if counts == (2, 0) else [guide]:
            if abs(axis @ locked) < 10 * TOLERANCE:
                record = model.Universal if counts == (2, 0) else model.LineOnPlane
                yield record, {"axis": axis, "axis2": _oriented(cross(locked, axis), axes)}


def _oriented(direction: Array, axes: Sequence[Array]) -> Array:
    """The first of the axes that lies along a direction; else the direction, turned towards the nearest."""
    cosines = np.array(axes) @ direction
    nearest = int(np.argmax(abs(cosines).round(9)))
    if are_parallel(axes[nearest], direction):
        return axes[nearest]
    return direction * math.copysign(1, cosines[nearest])


def _satisfies(joint: Joint, system: MateSystem, names: Sequence[str]) -> bool:
    """Whether the mates stay closed in two poses of the joint, chosen to have nothing special."""
    moves, count = identities(2), 0
    for motion in joint.motions():
        for axis in motion.axes:
            count += 1
            amounts = np.array([[0.3 + 0.11 * count], [-1.1 + 0.07 * count]]) * axis
            if motion.kind == "slide":
                moves = moves @ displacement(0 * amounts, shift=amounts * system.size)
            else:
                moves = moves @ displacement(amounts, motion.point)
    if not count:
        return True
    if names[system.bodies[1]] != joint.bodies[1]:
        moves = inverse(moves)
    return all(system.max_error(np.array([np.eye(4), move])) < 100 * TOLERANCE for move in moves)
