"""The subsystems that could be cut free, and the components of the theorems that one would write for each."""

from __future__ import annotations

import itertools
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...analysis.kinetostatics.momentum_balance import MomentumBalance, rigid_groups
from ...analysis.kinetostatics.pair_wrenches import KinematicPair
from ...errors import quoted
from ...model.contacts import Contact, PlaneContact
from ...model.parameters import GROUND
from ...spatial import Array
from ...spatial.subspaces import NOISE, plane_axes
from ...spatial.twists import ANGULAR, LINEAR
from ...spatial.vectors import across, cross, norm, positive_direction, unit

SKEW = 1e-3  # the sine below which two lines count as parallel
MOST_CUTS = 600
MOST_POINTS = MOST_DIRECTIONS = 10


class Reference(NamedTuple):
    """A point or a direction, what it is called, and the body that carries it, if one does."""

    vector: Array
    words: str
    carrier: str | None = None
    contact: Contact | None = None  # whose point it is
    is_perpendicular: bool = False  # whether `words` say what it is at right angles to, and not what it is

    @property
    def is_named(self) -> bool:
        return bool(self.words) and not self.is_perpendicular


def _perpendicular(vector: Array, to: str, carrier: str | None = None) -> Reference:
    return Reference(vector, f"at right angles to {to}", carrier, is_perpendicular=True)


class Component(NamedTuple):
    """Forces along a direction or, with a point, moments about it."""

    cut: Subsystem
    direction: Reference
    point: Reference | None

    def twist(self) -> Array:
        """Its work on a wrench at the origin is this component of it."""
        way = self.direction.vector
        if self.point is None:
            return np.append(np.zeros(3), way)
        return np.append(way, cross(self.point.vector - self.cut.balance.snapshot.origin, way))


def _carrier(pair: KinematicPair) -> str | None:
    """The body in which the direction of a pair's force is fixed, if there is one."""
    if pair.folded:
        return pair.folded[0]
    is_flat = isinstance(pair.contact, PlaneContact) or (pair.link is not None and len(pair.efforts) < 4)
    return pair.bodies[0] if is_flat else None


class Subsystem:
    """Bodies that are cut free together, with the points and directions worth trying for them."""

    def __init__(self, balance: MomentumBalance, bodies: Collection[str]) -> None:
        self.balance, self.bodies = balance, [body for body in balance.bodies if body in bodies]
        self.indices = [balance.index[body] for body in self.bodies]

    @cached_property
    def crossed(self) -> list[KinematicPair]:
        return [t for t in self.balance.pairs if (t.bodies[0] in self.bodies) != (t.bodies[1] in self.bodies)]

    def _flattened(self, vector: Array) -> Array:
        normal = self.balance.normal
        return vector if normal is None else across(vector, normal)

    def _lines_of_action(self) -> Iterator[tuple[str, KinematicPair, Array, Array]]:
        """The name, pair, point and direction of each force whose line is known."""
        for pair in self.crossed:
            forces = [unknown for unknown in pair.unknowns if unknown.wrench[LINEAR].any()]
            forces = [u for u in forces if u.role in ("reaction", "normal")]
            for unknown in forces if len(forces) < 2 + (self.balance.normal is None) else ():
                force, moment = unknown.wrench[LINEAR], unknown.wrench[ANGULAR]
                yield unknown.name, pair, pair.point + cross(force, moment) / (force @ force), unit(force)

    def _all_points(self) -> Iterator[Reference]:
        snapshot = self.balance.snapshot
        massive = [body for body in self.bodies if snapshot.bodies[body].mass]
        centres = [Reference(snapshot.bodies[b].position, f"the centre of mass of '{b}'", b) for b in massive]
        yield from centres * (len(massive) == 1)
        inner = [pair for pair in self.balance.pairs if set(pair.bodies) <= set(self.bodies)]
        for pair in sorted(self.crossed, key=lambda pair: -len(pair.unknowns)):
            words = "the contact point" if pair.contact else "the end" if pair.folded else "the centre"
            yield Reference(
                pair.point,
                f"{words} of '{pair.name}'",
                None if pair.contact else pair.bodies[1],
                pair.contact,
            )
        for (one, _, a, along_a), (other, _, b, along_b) in itertools.combinations(
            self._lines_of_action(), 2
        ):
            apart, normal = self._flattened(b - a), cross(along_a, along_b)
            if norm(normal) > SKEW and abs(apart @ unit(normal)) < NOISE * snapshot.length:
                point = a + along_a * (cross(apart, along_b) @ normal) / (normal @ normal)
                yield Reference(point, f"the point where the lines of {one} and {other} meet")
        yield from (
            Reference(pair.point, f"the centre of '{pair.name}'", pair.bodies[1])
            for pair in inner
            if pair.link
        )
        yield from centres

    @cached_property
    def points(self) -> list[Reference]:
        kept: list[Reference] = []
        for reference in self._all_points():
            near = NOISE * self.balance.snapshot.length
            if all(norm(self._flattened(reference.vector - other.vector)) > near for other in kept):
                kept.append(reference)
            if len(kept) == MOST_POINTS:
                break
        return kept

    def _all_directions(self) -> Iterator[Reference]:
        balance = self.balance
        for pair in self.crossed:
            twists = balance.snapshot.state.motion_subspace(pair.link) if pair.link else {}
            for twist, body in zip(twists.values() if len(twists) < 3 else (), pair.bodies, strict=False):
                way = unit(twist[ANGULAR] if twist[ANGULAR].any() else twist[LINEAR])
                yield Reference(
                    way, f"{'the axis' if twist[ANGULAR].any() else 'the guide'} of '{pair.name}'", body
                )
        lines = list(self._lines_of_action())
        for name, pair, _, way in lines:
            yield Reference(way, f"the line of {name}", _carrier(pair))
            if balance.normal is not None:
                yield _perpendicular(cross(balance.normal, way), name, _carrier(pair))
        yield from (Reference(axis, "", GROUND) for axis in balance.axes)
        if balance.normal is None:
            for (one, _, _, a), (other, _, _, b) in itertools.combinations(lines, 2):
                yield _perpendicular(unit(cross(a, b), SKEW), f"{one} and {other}")
        for first, second in itertools.combinations(self.crossed, 2):
            if norm(apart := self._flattened(second.point - first.point)) > NOISE * balance.snapshot.length:
                shared = next((body for body in first.bodies if body in second.bodies), None)
                yield Reference(unit(apart), f"the line through {quoted([first.name, second.name])}", shared)

    @cached_property
    def frames(self) -> list[list[Reference]]:
        """Sets of directions at right angles. In a plane, the last of each is the normal."""
        normal, references = self.balance.normal, list[Reference]()
        for reference in self._all_directions():
            is_new = all(norm(cross(reference.vector, other.vector)) > NOISE for other in references)
            is_in_plane = norm(self._flattened(reference.vector)) > 1 - NOISE
            if is_new and is_in_plane and len(references) < MOST_DIRECTIONS + 3:
                references.append(reference._replace(vector=positive_direction(reference.vector)))

        def named(way: Array, first: Reference) -> Reference:
            same = (reference for reference in references if norm(cross(reference.vector, way)) <= NOISE)
            way = positive_direction(way)
            new = (
                _perpendicular(way, first.words, first.carrier)
                if first.is_named
                else Reference(way, "", first.carrier)
            )
            return next(same, new)

        frames: list[list[Reference]] = []
        for first in references:
            if any(first is reference for frame in frames for reference in frame):
                continue
            if normal is None:
                square = (
                    reference.vector
                    for reference in references
                    if abs(reference.vector @ first.vector) <= NOISE
                )
                second = next(square, plane_axes(first.vector)[0])
                frames.append([first, named(second, first), named(cross(first.vector, second), first)])
            else:
                frames.append(
                    [first, named(cross(normal, first.vector), first), Reference(normal, "", GROUND)]
                )
        return frames

    def bases(self) -> Iterator[list[Component]]:
        """Full sets of components, for each point and frame."""
        is_planar = self.balance.normal is not None
        for point in self.points or [Reference(self.balance.snapshot.origin, "the middle of the mechanism")]:
            for frame in self.frames:
                forces = [Component(self, way, None) for way in frame[: 3 - is_planar]]
                yield forces + [Component(self, way, point) for way in frame[2 * is_planar :]]


def find_subsystems(balance: MomentumBalance, asked: KinematicPair | None) -> list[Subsystem]:
    """Connected subsystems, small ones first. Parts that are fixed together are only parted at `asked`."""
    fixed = (pair.bodies for pair in balance.pairs if pair.link and not pair.efforts and pair is not asked)
    units = [frozenset(group) for group in rigid_groups(balance.bodies, fixed)]
    unit_of = {body: group for group in units for body in group}
    edges = [pair.bodies for pair in balance.pairs if GROUND not in pair.bodies]
    found, level = dict.fromkeys(units), units
    while level and len(found) < MOST_CUTS:
        grown = (
            bodies | unit_of[first] | unit_of[second]
            for bodies in level
            for first, second in edges
            if (first in bodies) != (second in bodies)
        )
        level = list(dict.fromkeys(grown))[: MOST_CUTS - len(found)]
        found |= dict.fromkeys(level)
    # However large, what lies beyond a joint is worth trying.
    for left_out in (None, *edges):
        parts = rigid_groups(balance.bodies, (edge for edge in edges if edge is not left_out))
        found |= dict.fromkeys(map(frozenset, parts))
    return [Subsystem(balance, bodies) for bodies in found]
