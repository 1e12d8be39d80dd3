"""The Mate: a drawn constraint with numbered bodies, a chosen branch and no degenerate value."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..spatial import Array, Transform
from ..spatial.transforms import inverse
from ..spatial.vectors import norms
from . import residuals
from .description import DrawnConstraint
from .residuals import (
    ANGLE,
    CONSTRAINED,
    DEGENERATE,
    IS_LENGTH,
    MASKS,
    TILT_X,
    TWIST,
    VALUE_MEASURE,
    is_degenerate,
)

# A joint that is further than this from lined up, in rad, was not meant to be lined up.
LARGE_TWIST = math.radians(10)
# A mate whose origins are nearer than this, in sizes of a part, has been brought into place.
IN_PLACE = 0.05
# Axes within about 3 deg of a right angle, or of parallel, have a cosine below or above these.
PERPENDICULAR_COSINE, PARALLEL_COSINE = 0.05, 0.999


@dataclass(frozen=True, eq=False)
class Mate:
    """An edge of the graph of bodies, in which the ground is body 0."""

    drawn: DrawnConstraint
    ends: tuple[int, int]
    frames: Transform  # (2, 4, 4); where the relation has z parallel, both point the same way
    relation: str  # a key of CONSTRAINED, or one of COUPLINGS
    value: float  # m or rad
    twist: float  # the turn of x2 about z1 that counts as lined up
    body_sizes: tuple[float, float]  # the size of each body as its inertia tells it, m

    @property
    def name(self) -> str:
        return self.drawn.name

    @property
    def dof(self) -> int:
        return 6 - len(CONSTRAINED[self.relation]) if self.relation in CONSTRAINED else 5

    @cached_property
    def targets(self) -> Array:
        """The value of each of the nine measures at which it is closed."""
        targets = np.zeros(9)
        targets[[TWIST, ANGLE]] = self.twist, math.pi / 2
        if self.relation in VALUE_MEASURE:
            targets[VALUE_MEASURE[self.relation]] = self.value
        return targets

    @cached_property
    def relative(self) -> Transform:
        """The second frame in the first."""
        return inverse(self.frames[0]) @ self.frames[1]

    def moved(self, moves: Transform) -> Mate:
        """The mate after a displacement (2, 4, 4) of each of its bodies."""
        return replace(self, frames=moves @ self.frames)

    def gap(self) -> tuple[float, float]:
        """How far it is open, in m and in rad."""
        error = residuals.errors(self.relative[None], self.targets[None])[0] * MASKS[self.relation]
        tilt = 2 * math.atan(math.hypot(error[TILT_X], error[TILT_X + 1]) / 2)
        return float(norms(error[IS_LENGTH])), math.hypot(tilt, error[TWIST], error[ANGLE])

    def nearest(self) -> Transform:
        """The nearest relative pose that closes it."""
        return residuals.nearest(self.relative, self.relation, self.targets)

    def redefined_as_closed(self, side: str = "first") -> Mate:
        """The mate redefined to be closed where it is. The frame on `side` stays."""
        mate = self
        if self.relation in VALUE_MEASURE:
            value = float(residuals.measures(self.relative[None])[0, VALUE_MEASURE[self.relation]])
            mate = self if is_degenerate(self.relation, value) else replace(self, value=value)
        first, second = mate.frames
        if side == "first":
            return replace(mate, frames=np.array([first, first @ mate.nearest()]))
        return replace(mate, frames=np.array([second @ inverse(mate.nearest()), second]))


def mate_of(
    drawn: DrawnConstraint, ends: tuple[int, int], frames: Transform, body_sizes: tuple[float, float]
) -> Mate:
    """The mate of a constraint, on the branch that is nearest to the drawn pose."""
    relation, value = drawn.relation, drawn.value
    if relation == "angle":
        value = math.remainder(value, math.tau)
    if relation in DEGENERATE:
        value = abs(value)
    if is_degenerate(relation, value):
        relation = DEGENERATE[relation]
    constrained, twist = CONSTRAINED.get(relation, ()), 0.0
    if TILT_X in constrained and frames[0, :3, 2] @ frames[1, :3, 2] < 0:
        # A half turn about x2 leaves FreeCAD's angle, the turn of x2, as it is.
        frames = np.array([frames[0], frames[1] * (1, -1, -1, 1)])
    if TWIST in constrained and frames[0, :3, 0] @ frames[1, :3, 0] < 0:
        twist = math.pi
    return Mate(drawn, ends, frames, relation, value, twist, body_sizes)


def with_drawn_twist(mate: Mate, size: float) -> Mate | None:
    """The mate with its twist taken as drawn, if it is closed except for a large twist.

    FreeCAD saves such joints: its equation for the twist has no slope at a quarter turn.
    """
    if TWIST not in CONSTRAINED[mate.relation] or abs(mate.relative[0, 0]) > math.cos(LARGE_TWIST):
        return None
    twisted = replace(mate, twist=float(residuals.measures(mate.relative[None])[0, TWIST]))
    distance, angle = twisted.gap()
    return twisted if distance < IN_PLACE * size and angle < LARGE_TWIST / 2 else None


def is_quarter_turn_off(mate: Mate, size: float) -> bool:
    """Whether the mate is in place but for its axes, which are a quarter turn from where they belong.

    FreeCAD's solver stops there too, and the user goes on to build on that pose.
    """
    constrained, cosine = CONSTRAINED[mate.relation], abs(mate.relative[2, 2])
    if not IS_LENGTH[list(constrained)].any():
        return False
    is_off = (TILT_X in constrained and cosine < PERPENDICULAR_COSINE) or (
        ANGLE in constrained and cosine > PARALLEL_COSINE
    )
    return bool(is_off) and mate.gap()[0] < IN_PLACE * size
