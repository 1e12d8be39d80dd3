"""A constraint made ready for solving: numbered ends, a settled branch, no degenerate value."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..spatial import Array
from ..spatial.transforms import inverse
from ..spatial.vectors import norms
from . import residuals
from .description import DrawnConstraint
from .residuals import ANGLE, DEGENERATE, HELD, IS_LENGTH, MASKS, TILT_X, TWIST, VALUED, is_degenerate

# A joint that is further than this from lined up, in rad, was not meant to be lined up.
LARGE_TWIST = math.radians(10)
# A link whose origins are nearer than this, in sizes of a part, has been brought into place.
IN_PLACE = 0.05


@dataclass(frozen=True, eq=False)
class Link:
    """An edge of the graph of bodies, in which the ground is body 0."""

    drawn: DrawnConstraint
    ends: tuple[int, int]
    frames: Array  # (2, 4, 4); where the relation has z parallel, both point the same way
    relation: str
    value: float
    twist: float  # the turn of x2 about z1 that counts as lined up
    reach: tuple[float, float]  # the size of each body as its inertia tells it, m

    @property
    def name(self) -> str:
        return self.drawn.name

    @property
    def dof(self) -> int:
        return 6 - len(HELD[self.relation]) if self.relation in HELD else 5

    @cached_property
    def targets(self) -> Array:
        targets = np.zeros(9)
        targets[[TWIST, ANGLE]] = self.twist, math.pi / 2
        if self.relation in VALUED:
            targets[VALUED[self.relation]] = self.value
        return targets

    @cached_property
    def relative(self) -> Array:
        return inverse(self.frames[0]) @ self.frames[1]

    def moved(self, moves: Array) -> Link:
        """The link after a displacement (2, 4, 4) of each of its bodies."""
        return replace(self, frames=moves @ self.frames)

    def gap(self) -> tuple[float, float]:
        """How far it is open, in m and in rad."""
        error = residuals.errors(self.relative[None], self.targets[None])[0] * MASKS[self.relation]
        tilt = 2 * math.atan(math.hypot(error[TILT_X], error[TILT_X + 1]) / 2)
        return float(norms(error[IS_LENGTH])), math.hypot(tilt, error[TWIST], error[ANGLE])

    def nearest(self) -> Array:
        """The nearest relative pose that closes it."""
        return residuals.nearest(self.relative, self.relation, self.targets)

    def as_it_stands(self, side: str = "first") -> Link:
        """The link redefined to be closed where it is. The frame on `side` stays."""
        link = self
        if self.relation in VALUED:
            value = float(residuals.measures(self.relative[None])[0, VALUED[self.relation]])
            link = self if is_degenerate(self.relation, value) else replace(self, value=value)
        first, second = link.frames
        if side == "first":
            return replace(link, frames=np.array([first, first @ link.nearest()]))
        return replace(link, frames=np.array([second @ inverse(link.nearest()), second]))


def link_of(drawn: DrawnConstraint, ends: tuple[int, int], frames: Array, reach: tuple[float, float]) -> Link:
    """The link of a constraint, on the branch that is nearest to the drawn pose."""
    relation, value = drawn.relation, drawn.value
    if relation == "angle":
        value = math.remainder(value, math.tau)
    if relation in DEGENERATE:
        value = abs(value)
    if is_degenerate(relation, value):
        relation = DEGENERATE[relation]
    held, twist = HELD.get(relation, ()), 0.0
    if TILT_X in held and frames[0, :3, 2] @ frames[1, :3, 2] < 0:
        # A half turn about x2 leaves FreeCAD's angle, the turn of x2, as it is.
        frames = np.array([frames[0], frames[1] * (1, -1, -1, 1)])
    if TWIST in held and frames[0, :3, 0] @ frames[1, :3, 0] < 0:
        twist = math.pi
    return Link(drawn, ends, frames, relation, value, twist, reach)


def with_drawn_twist(link: Link, size: float) -> Link | None:
    """The link with its twist taken as drawn, if it is closed except for a large twist.

    FreeCAD saves such joints: its equation for the twist has no slope at a quarter turn.
    """
    if TWIST not in HELD[link.relation] or abs(link.relative[0, 0]) > math.cos(LARGE_TWIST):
        return None
    twisted = replace(link, twist=float(residuals.measures(link.relative[None])[0, TWIST]))
    distance, angle = twisted.gap()
    return twisted if distance < IN_PLACE * size and angle < LARGE_TWIST / 2 else None


def is_crosswise(link: Link, size: float) -> bool:
    """Whether the link is in place but for its axes, which are a quarter turn from where they belong.

    FreeCAD's solver stops there too, and the user goes on to build on that pose.
    """
    held, cosine = HELD[link.relation], abs(link.relative[2, 2])
    if not IS_LENGTH[list(held)].any():
        return False
    crosswise = (TILT_X in held and cosine < 0.05) or (ANGLE in held and cosine > 0.999)
    return bool(crosswise) and link.gap()[0] < IN_PLACE * size
