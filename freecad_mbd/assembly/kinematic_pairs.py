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
from ..spatial import Array, vec3
from ..spatial.transforms import displacement, inverse
from ..spatial.vectors import cross, norms
from . import residuals
from .constraint_equations import Network
from .constraints import Link
from .joint_mapping import are_parallel, joint_of

# Relations that stand for a whole bearing, whose own load a user wants to see.
BEARINGS = ("fixed", "revolute", "slider", "cylindrical", "ball")
TOLERANCE = 1e-7


@dataclass(frozen=True, eq=False)
class Pair:
    joint: Joint
    links: list[Link]  # the dominant one first


def merged(singles: Sequence[Pair], names: Sequence[str], size: float) -> list[Pair]:
    """Pairs of one link each, merged where they form one joint, in the order of the drawing."""
    groups = defaultdict(list)
    for single in singles:
        groups[frozenset(single.links[0].drawn.parts)].append(single)
    pairs = [pair for group in groups.values() for pair in _merged_group(group, names, size)]
    order = {single.links[0]: index for index, single in enumerate(singles)}
    return sorted(pairs, key=lambda pair: min(order[link] for link in pair.links))


def _merged_group(group: list[Pair], names: Sequence[str], size: float) -> list[Pair]:
    if len(group) == 1:
        return group
    pairs = [pair for pair in group if pair.links[0].relation not in residuals.COUPLINGS]
    couplings = [pair for pair in group if pair not in pairs]
    pairs.sort(key=lambda pair: pair.joint.dof)
    # Some pairs only appear when all are taken at once, others leave a constraint over.
    while len(pairs) > 1:
        choices = [tuple(pairs), *(combinations(pairs, 2) if len(pairs) > 2 else ())]
        found = next(((c, pair) for c in choices if (pair := _joined(c, names, size))), None)
        if found is None:
            break
        chosen, pair = found
        pairs = [pair if other is chosen[0] else other for other in pairs if other not in chosen[1:]]
    for coupling in couplings:
        nut = next((pair for pair in pairs if _is_threaded(pair.joint, coupling.joint)), None)
        if nut is None:
            pairs.append(coupling)
        else:
            bare: Any = nut.joint
            lead = coupling.links[0].value
            screw = model.Screw(bare.name, bodies=bare.bodies, point=bare.point, axis=bare.axis, lead=lead)
            pairs[pairs.index(nut)] = Pair(screw, nut.links + coupling.links)
    return pairs


def _is_threaded(joint: Joint, coupling: Joint) -> bool:
    return (
        isinstance(joint, model.Cylindrical)
        and isinstance(coupling, model.ScrewCoupling)
        and vec3.norm(vec3.cross(joint.axis, coupling.axis)) < 1e-4
    )


def _joined(pairs: Sequence[Pair], names: Sequence[str], size: float) -> Pair | None:
    links = sorted((link for pair in pairs for link in pair.links), key=lambda link: link.dof)
    bearings = [link for link in links if link.relation in BEARINGS and not link.drawn.partial]
    if len(bearings) > 1 and not _are_guides(bearings, size):
        return None
    network = Network(links, size=size)
    twists = _Twists(network)
    for joint in _candidates(twists, links, names, size):
        if joint.dof == twists.count and _satisfies(joint, network, names):
            return Pair(joint, links)
    return None


def _are_guides(bearings: Sequence[Link], size: float) -> bool:
    """Whether they are cylindrical joints on different axes, which is one way to draw a slider."""
    if any(link.relation != "cylindrical" for link in bearings):
        return False
    seen = (inverse(a.frames[0]) @ b.frames[0] for a, b in combinations(bearings, 2))
    return all(norms(frame[:2, 2]) + norms(frame[:2, 3]) / size > 10 * TOLERANCE for frame in seen)


class _Twists:
    """The motions that links between two bodies all allow, split into slides and turns."""

    def __init__(self, network: Network) -> None:
        self.origin, self.size = network.frames[0, 1, :3, 3], network.size
        force, moment, point = network.wrenches(network.frames)
        wrenches = np.hstack([force * self.size, moment + cross(point - self.origin, force)])
        _, values, rows = np.linalg.svd(wrenches)
        twists = rows[(values > TOLERANCE).sum() :]
        self.count = len(twists)
        self.slides = self.spins = self._shifts = np.zeros((0, 3))
        if self.count:
            mix, values, axes = np.linalg.svd(twists[:, 3:])
            turning = int((values > TOLERANCE).sum())
            shifts = mix.T @ twists[:, :3]
            self.slides, self.spins = shifts[turning:], axes[:turning]
            self._shifts = shifts[:turning] / values[:turning, None]

    def centre_near(self, point: Array) -> Array:
        """The nearest point that the turns are about."""
        if not len(self.spins):
            return point
        across = np.eye(3) - self.slides.T @ self.slides
        speeds = (self._shifts + cross(self.spins, (point - self.origin) / self.size)) @ across
        if abs(speeds).max() < TOLERANCE / 100:
            return point
        slopes = np.vstack([across @ cross(spin, np.eye(3)).T for spin in self.spins])
        return point - self.size * np.linalg.lstsq(slopes, speeds.ravel(), rcond=1e-6)[0]


def _candidates(twists: _Twists, links: Sequence[Link], names: Sequence[str], size: float) -> Iterator[Joint]:
    """Joints that have these twists, or might have. Those most like the dominant link come first."""
    dominant = links[0]
    if dominant.dof == twists.count:
        yield joint_of(dominant, names, size)
    for ends in dominant.ends, dominant.ends[::-1]:
        bodies = names[ends[0]], names[ends[1]]
        # Each link's z, pointing the way that its coordinate grows when the second body moves.
        axes = [link.frames[0, :3, 2] * (1 if link.ends == ends else -1) for link in links]
        axes += [link.frames[1, :3, 2] for link in links] + [*dominant.frames[0, :3, :2].T]
        origins = [link.frames[link.ends.index(end), :3, 3] for end in ends[::-1] for link in links]
        for record, directions in _shapes(twists, axes):
            for origin in origins:
                point = twists.centre_near(origin).tolist()
                yield record(dominant.name, bodies=bodies, point=point, **directions)


def _shapes(twists: _Twists, axes: Sequence[Array]) -> Iterator[tuple[type[Joint], dict[str, Any]]]:
    """The types of joint with that many turns and slides, each with its axes."""
    counts = len(twists.spins), len(twists.slides)
    spin = _oriented(twists.spins[0], axes) if counts[0] == 1 else None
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
    if spin is not None and counts[1] == 1 and not are_parallel(spin, guide):
        yield model.PinSlot, {"axis": guide, "axis2": spin}
    elif counts in one_axis:
        yield one_axis[counts], {"axis": guide if spin is None else spin}
    elif counts == (0, 3):
        yield model.Translational, {}
    elif counts in ((2, 0), (2, 2)):
        locked = cross(*twists.spins)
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


def _satisfies(joint: Joint, network: Network, names: Sequence[str]) -> bool:
    """Whether the links stay closed in two poses of the joint, chosen to have nothing special."""
    moves, count = np.tile(np.eye(4), (2, 1, 1)), 0
    for motion in joint.motions():
        for axis in motion.axes:
            count += 1
            amounts = np.array([[0.3 + 0.11 * count], [-1.1 + 0.07 * count]]) * axis
            if motion.kind == "slide":
                moves = moves @ displacement(0 * amounts, shift=amounts * network.size)
            else:
                moves = moves @ displacement(amounts, motion.point)
    if not count:
        return True
    if names[network.bodies[1]] != joint.bodies[1]:
        moves = inverse(moves)
    return all(network.worst(np.array([np.eye(4), move])) < 100 * TOLERANCE for move in moves)
