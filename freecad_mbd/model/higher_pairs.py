"""Higher pairs: bilateral constraints that keep a follower on a curve, and so can pull as well as push."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from ..spatial import Vec
from ..spatial.vec3 import across, cross, minus, norm, normals, plus
from ..spatial.vectors import as_vec
from ..units.formatting import format_quantity, format_vector
from .arc_length import Track
from .closest_point import ClosestPoints, closest_to_follower, closest_to_point
from .curves import Arc, Curve
from .joints import Joint, Limits
from .mates import COINCIDENT
from .motions import Motion, ball, slide, tilts, turn
from .parameters import Direction, Flag, Nested, Number, declare

# A follower that misses its curve by less than this share of the curve's size is taken to touch it.
TOUCHING = 1e-6
FLATNESS = 1e-5  # a cam's curve may leave its plane by this share of its size


@dataclass(frozen=True)
class HigherPair(Joint):
    """The base of joints whose bodies touch at a point that moves along a curve."""

    rubs = "plain"
    curve: Curve = declare(Nested(Curve), "The curve, fixed in the first body.")

    @property
    def closest_points(self) -> ClosestPoints:
        raise NotImplementedError

    @property
    def gap(self) -> Vec:
        """From the curve to the follower, as drawn."""
        return as_vec(self.closest_points.gap)

    def touches(self, share: float = 1.0) -> bool:
        """Whether the gap is within that share of the most that counts as none."""
        return norm(self.gap) <= share * TOUCHING * self.curve.size

    @property
    def trace_point(self) -> Vec | None:
        """The follower's point whose direction of travel gives the pressure angle; None for the contact."""
        return self.point

    def _along(self, freedom: str, ratio: float = 1.0) -> Motion:
        track_positions, point, tangent, _ = self.closest_points
        return Motion("slide", freedom, (as_vec(tangent),), as_vec(point), ratio, track_positions)

    def _require_smooth(self, track: Track) -> None:
        for corner in track.corners:
            angle = format_quantity(abs(corner.turn), "rad", 3)
            place = format_vector(corner.start, "m", decimals=6)
            raise self.error(
                f"its curve has a corner of {angle} at {place}, which a point cannot follow without a blow. "
                "Round the corner, or use a profile contact."
            )


@dataclass(frozen=True)
class PointOnCurve(HigherPair):
    """Keeps a point of the second body on a curve of the first, as a bead on a wire. It stops at the ends."""

    type = "point_on_curve"

    @cached_property
    def closest_points(self) -> ClosestPoints:
        return closest_to_point(self.curve, self.point)

    @cached_property
    def stops(self) -> dict[str, Limits]:
        given = self._given_stops().get("slide")
        ((track, place, _),) = self.closest_points.track_positions
        if track.is_closed:
            return {"slide": given} if given else {}
        origin = self.starts["slide"] - track.measures(place)[0]
        ends = origin + track.lengths[1], origin + track.lengths[-2]
        limits = given or Limits()
        low, high = (
            end if own is None else min(max(own, ends[0]), ends[1])
            for own, end in zip((limits.min, limits.max), ends, strict=True)
        )
        return {"slide": limits.replace(min=low, max=high)}

    def motions(self) -> tuple[Motion, ...]:
        return self._along("slide"), ball(self.point)

    def check_geometry(self) -> None:
        self._require_smooth(self.closest_points.track_positions[0].track)


@dataclass(frozen=True)
class Cam(HigherPair):
    """Keeps a roller, a knife edge or a profile of the second body against a plane curve of the first."""

    type = "cam"
    on_other: ClassVar[tuple[str, ...]] = ("point", "curve2")
    axis: Vec = declare(Direction(), "The normal of the curve's plane.")
    radius: float = declare(Number("m", least=0), "Of a roller round the point; 0 for a knife edge.", 0.0)
    curve2: Curve | None = declare(
        Nested(Curve), "The follower's profile, if it is no roller; the point is then near the contact.", None
    )
    slips: bool = declare(Flag(), "The two may slide on each other; if not, they only roll.", True)

    @cached_property
    def _follower(self) -> Curve | None:
        if not self.radius:
            return self.curve2
        rim = plus(self.point, normals(self.axis)[0], self.radius)
        return Curve((Arc(centre=self.point, axis=self.axis, start=rim),))

    @cached_property
    def closest_points(self) -> ClosestPoints:
        closest_points = closest_to_follower(self.curve, self._follower, self.point, self.axis)
        if closest_points is None:
            raise self.error(
                "the follower does not face its curve at a single point. Move it against the curve, "
                "away from where a flat lies on a flat."
            )
        return closest_points

    @property
    def normal(self) -> Vec:
        """From the curve towards the follower, at time zero."""
        return cross(self.axis, as_vec(self.closest_points.tangent))

    @property
    def trace_point(self) -> Vec | None:
        if self.curve2 is None:
            return self.point
        centres = [span.origin for span in self.curve2.spans if span.kind == "arc"]
        is_round = len(centres) == len(self.curve2.spans) and np.ptp(centres, axis=0).max() < COINCIDENT
        return centres[0] if is_round else None

    def motions(self) -> tuple[Motion, ...]:
        """`slip` is the distance slid, and `roll` the follower's turn about the point of contact.

        The other three take up whatever the bearings allow, so that the pair adds no redundancy.
        """
        contact = as_vec(self.closest_points.point)
        return (
            self._along("slip") if self.slips else self._along("roll", 0.0),
            turn("roll", self.axis, contact)._replace(track_positions=self.closest_points.track_positions),
            slide("z", self.axis),
            *tilts(self.axis, plus(contact, across(minus(self.point, contact), self.axis))),
        )

    def check_geometry(self) -> None:
        if self.radius and self.curve2:
            raise self.error("the follower has a radius and a profile. Give one of them.")
        if not (self.slips or self._follower):
            raise self.error("a knife edge cannot roll along a curve. Give it a radius, or let it slip.")
        for curve in filter(None, (self.curve, self.curve2)):
            if np.ptp(curve.points(2) @ self.axis) > FLATNESS * curve.size:
                raise self.error(
                    "its curves do not lie in planes across its axis. Give their normal as the axis, "
                    "or use a point_on_curve for a curve in space."
                )
        if not self._follower:
            self._require_smooth(Track.along(self.curve, self.axis))
