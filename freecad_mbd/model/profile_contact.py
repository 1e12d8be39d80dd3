"""Contact between the outlines of two parts that move in parallel planes."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..spatial import Vec
from ..spatial.vec3 import ZERO
from .contacts import Contact, Pair
from .curves import Curve
from .parameters import Direction, Flag, Nested, Several, declare
from .self_intersection import crosses_itself, curve_crossing

# A curve may leave its plane by this share of its size.
FLATNESS = 1e-3
# Planes that are nearer than this share of the largest curve's size are one.
SAME_PLANE = 1e-4


class Level(NamedTuple):
    """A plane in which the outlines can touch."""

    height: float  # along the axis, from the world's origin
    sides: tuple[tuple[Curve, ...], tuple[Curve, ...]]


@dataclass(frozen=True)
class ProfileContact(Contact):
    """Keeps two outlines apart, as seen along `axis`. The bodies must move in planes across that axis.

    A closed curve has material inside it, one within that is a hole, and so on, whichever way they run.
    An open curve is a thin wall with two sides. If each outline lies in one plane, the forces act midway
    between the two. Otherwise a curve meets only those of the other outline that lie in its own plane.
    """

    type = "profile"
    on_other = ("axis", "profile2")
    axis: Vec = declare(Direction(), "The normal of the planes.", (0.0, 0.0, 1.0))
    profile: tuple[Curve, ...] = declare(Several(Nested(Curve)), "The outline of `body`.")
    profile2: tuple[Curve, ...] = declare(Several(Nested(Curve)), "The outline of `other`.")
    hollow: bool = declare(Flag(), "The outermost curves of `profile` are holes.", False)
    hollow2: bool = declare(Flag(), "The outermost curves of `profile2` are holes.", False)

    def pairs(self, downhill: Vec = ZERO) -> list[Pair]:
        """None are fixed: the places that touch are found during a run."""
        return []

    @cached_property
    def levels(self) -> list[Level]:
        near = SAME_PLANE * max(curve.size for curve in (*self.profile, *self.profile2))
        first, second = (self._by_height(side, near) for side in (self.profile, self.profile2))
        return [
            Level((height + height2) / 2, (tuple(curves), tuple(curves2)))
            for height, curves in first.items()
            for height2, curves2 in second.items()
            if abs(height - height2) <= near or len(first) == len(second) == 1
        ]

    def _by_height(self, curves: tuple[Curve, ...], near: float) -> dict[float, list[Curve]]:
        planes: dict[float, list[Curve]] = {}
        for curve in curves:
            height = float(np.mean(curve.points(1) @ self.axis))
            planes.setdefault(next((h for h in planes if abs(h - height) <= near), height), []).append(curve)
        return planes

    def check_geometry(self) -> None:
        for key, curves in (("profile", self.profile), ("profile2", self.profile2)):
            if not curves:
                raise self.error(f"{key} has no curve. Give at least one.")
            for number, curve in enumerate(curves, start=1):
                if np.ptp(curve.points(2) @ self.axis) > FLATNESS * curve.size:
                    raise self.error(
                        f"curve {number} of {key} does not lie in a plane across the axis. Profiles touch "
                        "only in parallel planes: correct the axis, or use a contact of a sphere or a point."
                    )
                if (place := curve_crossing(curve, self.axis)) is not None:
                    raise self.error(f"curve {number} of {key} {crosses_itself(place)}")
        if not self.levels:
            raise self.error("no curve of profile lies in a plane with one of profile2. Move them into one.")
        if any(all(any(not c.is_closed for c in side) for side in level.sides) for level in self.levels):
            raise self.error("both profiles have open curves, which have no inside. Close those of one.")
