"""The subsystems that could be cut free, and the components of the theorems that one would write for each."""

from __future__ import annotations

import itertools
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..errors import quoted
from ..model.contacts import Contact
from ..model.parameters import GROUND
from ..spatial import Array
from ..spatial.subspaces import NOISE, plane_axes
from ..spatial.vectors import cross, norm, positive_direction, unit
from .momentum_balance import Balance, rigid_groups
from .unknown_wrenches import Tie

MOST_CUTS = 600
MOST_POINTS = MOST_DIRECTIONS = 10


class Mark(NamedTuple):
    """A point or a direction, what it is called, and the body that carries it, if one does."""

    vector: Array
    words: str
    carrier: str | None = None
    contact: Contact | None = None  # whose point it is


class Component(NamedTuple):
    """Forces along a direction or, with a point, moments about it."""

    cut: Cut
    direction: Mark
    point: Mark | None

    def twist(self) -> Array:
        """Its work on a wrench at the origin is this component of it."""
        way = self.direction.vector
        if self.point is None:
            return np.append(way, np.zeros(3))
        return np.append(cross(self.point.vector - self.cut.balance.instant.origin, way), way)


def _carrier(tie: Tie) -> str | None:
    """The body in which the direction of a tie's force is fixed, if there is one."""
    if tie.folded:
        return tie.folded[0]
    is_flat = hasattr(tie.contact, "plane_normal") or (tie.link is not None and len(tie.efforts) < 4)
    return tie.bodies[0] if is_flat else None


class Cut:
    def __init__(self, balance: Balance, bodies: Collection[str]) -> None:
        self.balance, self.bodies = balance, [body for body in balance.bodies if body in bodies]
        self.indices = [balance.index[body] for body in self.bodies]

    @cached_property
    def crossed(self) -> list[Tie]:
        return [t for t in self.balance.ties if (t.bodies[0] in self.bodies) != (t.bodies[1] in self.bodies)]

    def _flattened(self, vector: Array) -> Array:
        normal = self.balance.normal
        return vector if normal is None else vector - normal * (normal @ vector)

    def _lines_of_action(self) -> Iterator[tuple[str, Tie, Array, Array]]:
        """The name, tie, point and direction of each force whose line is known."""
        for tie in self.crossed:
            forces = [unknown for unknown in tie.unknowns if unknown.wrench[:3].any()]
            forces = [u for u in forces if u.role in ("reaction", "normal")]
            for unknown in forces if len(forces) < 2 + (self.balance.normal is None) else ():
                force, moment = unknown.wrench[:3], unknown.wrench[3:]
                yield unknown.name, tie, tie.point + cross(force, moment) / (force @ force), unit(force)

    def _all_points(self) -> Iterator[Mark]:
        instant = self.balance.instant
        massive = [body for body in self.bodies if instant.bodies[body].mass]
        centres = [Mark(instant.bodies[b].point, f"the centre of mass of '{b}'", b) for b in massive]
        yield from centres * (len(massive) == 1)
        inner = [tie for tie in self.balance.ties if set(tie.bodies) <= set(self.bodies)]
        for tie in sorted(self.crossed, key=lambda tie: -len(tie.unknowns)):
            words = "the contact point" if tie.contact else "the end" if tie.folded else "the centre"
            yield Mark(
                tie.point, f"{words} of '{tie.name}'", None if tie.contact else tie.bodies[1], tie.contact
            )
        for (one, _, a, along_a), (other, _, b, along_b) in itertools.combinations(
            self._lines_of_action(), 2
        ):
            apart, normal = self._flattened(b - a), cross(along_a, along_b)
            if norm(normal) > 1e-3 and abs(apart @ unit(normal)) < NOISE * instant.length:
                point = a + along_a * (cross(apart, along_b) @ normal) / (normal @ normal)
                yield Mark(point, f"the point where the lines of {one} and {other} meet")
        yield from (
            Mark(tie.point, f"the centre of '{tie.name}'", tie.bodies[1]) for tie in inner if tie.link
        )
        yield from centres

    @cached_property
    def points(self) -> list[Mark]:
        kept: list[Mark] = []
        for mark in self._all_points():
            near = NOISE * self.balance.instant.length
            if all(norm(self._flattened(mark.vector - other.vector)) > near for other in kept):
                kept.append(mark)
            if len(kept) == MOST_POINTS:
                break
        return kept

    def _all_directions(self) -> Iterator[Mark]:
        balance = self.balance
        for tie in self.crossed:
            twists = balance.instant.twists(tie.link) if tie.link else {}
            for twist, body in zip(twists.values() if len(twists) < 3 else (), tie.bodies, strict=False):
                way = unit(twist[3:] if twist[3:].any() else twist[:3])
                yield Mark(way, f"{'the axis' if twist[3:].any() else 'the guide'} of '{tie.name}'", body)
        lines = list(self._lines_of_action())
        for name, tie, _, way in lines:
            yield Mark(way, f"the line of {name}", _carrier(tie))
            if balance.normal is not None:
                yield Mark(cross(balance.normal, way), f"at right angles to {name}", _carrier(tie))
        yield from (Mark(axis, "", GROUND) for axis in balance.axes)
        if balance.normal is None:
            for (one, _, _, a), (other, _, _, b) in itertools.combinations(lines, 2):
                yield Mark(
                    unit(cross(a, b)) * (norm(cross(a, b)) > 1e-3), f"at right angles to {one} and {other}"
                )
        for first, second in itertools.combinations(self.crossed, 2):
            if norm(apart := self._flattened(second.point - first.point)) > NOISE * balance.instant.length:
                shared = next((body for body in first.bodies if body in second.bodies), None)
                yield Mark(unit(apart), f"the line through {quoted([first.name, second.name])}", shared)

    @cached_property
    def frames(self) -> list[list[Mark]]:
        """Sets of directions at right angles. In a plane, the last of each is the normal."""
        normal, marks = self.balance.normal, list[Mark]()
        for mark in self._all_directions():
            is_new = all(norm(cross(mark.vector, other.vector)) > NOISE for other in marks)
            if is_new and norm(self._flattened(mark.vector)) > 1 - NOISE and len(marks) < MOST_DIRECTIONS + 3:
                marks.append(mark._replace(vector=positive_direction(mark.vector)))

        def named(way: Array, first: Mark) -> Mark:
            same = (mark for mark in marks if norm(cross(mark.vector, way)) <= NOISE)
            words = f"at right angles to {first.words}" if first.words.startswith("the") else ""
            return next(same, Mark(positive_direction(way), words, first.carrier))

        frames: list[list[Mark]] = []
        for first in marks:
            if any(first is mark for frame in frames for mark in frame):
                continue
            if normal is None:
                square = (mark.vector for mark in marks if abs(mark.vector @ first.vector) <= NOISE)
                second = next(square, plane_axes(first.vector)[0])
                frames.append([first, named(second, first), named(cross(first.vector, second), first)])
            else:
                frames.append([first, named(cross(normal, first.vector), first), Mark(normal, "", GROUND)])
        return frames

    def bases(self) -> Iterator[list[Component]]:
        """Full sets of components, for each point and frame."""
        is_planar = self.balance.normal is not None
        for point in self.points or [Mark(self.balance.instant.origin, "the middle of the mechanism")]:
            for frame in self.frames:
                forces = [Component(self, way, None) for way in frame[: 3 - is_planar]]
                yield forces + [Component(self, way, point) for way in frame[2 * is_planar :]]


def find_cuts(balance: Balance, asked: Tie | None) -> list[Cut]:
    """Connected subsystems, small ones first. Parts that are fixed together are only parted at `asked`."""
    fixed = (tie.bodies for tie in balance.ties if tie.link and not tie.efforts and tie is not asked)
    units = [frozenset(group) for group in rigid_groups(balance.bodies, fixed)]
    unit_of = {body: group for group in units for body in group}
    pairs = [tie.bodies for tie in balance.ties if GROUND not in tie.bodies]
    found, level = dict.fromkeys(units), units
    while level and len(found) < MOST_CUTS:
        grown = (
            bodies | unit_of[first] | unit_of[second]
            for bodies in level
            for first, second in pairs
            if (first in bodies) != (second in bodies)
        )
        level = list(dict.fromkeys(grown))[: MOST_CUTS - len(found)]
        found |= dict.fromkeys(level)
    # However large, what lies beyond a joint is worth trying.
    for left_out in (None, *pairs):
        parts = rigid_groups(balance.bodies, (pair for pair in pairs if pair is not left_out))
        found |= dict.fromkeys(map(frozenset, parts))
    return [Cut(balance, bodies) for bodies in found]
