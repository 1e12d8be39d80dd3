"""What the solids of a gear, a worm or a pulley tell about it: its rim, and the lie of its teeth.

All of it is read from the edges, in cylindrical coordinates about the wheel's axis. The seam of a turned face
is its profile, and the edges of a tooth follow its flanks and its helix. Lengths are in m.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...spatial import Array, Mask, Vec
from ...spatial.transforms import transform_points
from ...spatial.vec3 import normals
from ..geometry.brep import shape_errors
from ..internal_units import points_of
from ..mass_properties.part_solids import pieces_of
from ..mass_properties.regions import Region, regions_of
from ..parts import Member
from ..session import Part

_POINTS = 13  # on an edge; a thread that is one edge gets more
_STEP = 0.02  # of a solid's size: the longest step along an edge
_LEVELS = 200  # at which the outline is sampled, besides those where edges end
_RAYS = 997  # round the axis; a prime, so that they keep step with no number of teeth
_SAME_LEVEL = 1e-7  # m; meshes are in single precision
_FLAT = 1e-3  # relative; radii that differ by less are those of one cylinder
# A rim reaches from the first share of its pitch radius to the second: the tips of a pinion of six teeth.
RIM = 0.85, 1.35
CROWN = 0.97  # the edges of a crowned pulley have more than this share of its radius
_DEEPEST_GROOVE = 0.4  # of its flanges' radius; a deeper one is the gap between two wheels on a shaft
_WIDEST_GAP = math.radians(65)  # between the points of a round rim, which has six teeth at least
_FEWEST_FLANKS = 6
_SPROCKET_DEPTH = 0.45  # of their pitch; the teeth of timing pulleys are shallower
_TRUE_HELIX = 0.03  # the share by which the radius or the twist may vary along an edge of a lofted tooth
_MOST_EDGES = 0.8  # the share of the edges that must agree, which leaves room for a keyway or a chamfer
_SAME_FLANK = math.radians(1)


class Band(NamedTuple):
    """A stretch of an axis."""

    low: float
    high: float

    @property
    def middle(self) -> float:
        return (self.low + self.high) / 2

    def common(self, other: Band) -> Band | None:
        low, high = max(self.low, other.low), min(self.high, other.high)
        return Band(low, high) if high - low > _SAME_LEVEL else None

    def distance(self, level: float) -> float:
        return max(self.low - level, level - self.high, 0.0)


class Seat(NamedTuple):
    """Where a belt can run. It lies between `root` and `tip`: in a groove, or among teeth."""

    band: Band
    root: float
    tip: float
    radius: float  # the likeliest pitch radius
    is_step: bool  # it lies beside something larger, as a hub or a shaft does


class Wheel:
    """The solids of some parts, seen about an axis. Levels count along it from `point`."""

    def __init__(self, edges: list[Array], point: Vec, axis: Vec) -> None:
        """`edges` are polylines in the world."""
        axes = np.array([*normals(axis), axis])
        x, y, self._levels = ((np.concatenate([np.zeros((0, 3)), *edges]) - point) @ axes.T).T
        self._radii, self._angles = np.hypot(x, y), np.arctan2(y, x)
        ends = np.cumsum([len(edge) for edge in edges], dtype=int)
        # The sides of a mesh's triangles follow nothing.
        self._curves = [slice(end - len(e), end) for e, end in zip(edges, ends, strict=True) if len(e) > 2]
        self._ends = np.concatenate([ends - 1, ends[:-1], [0] * bool(edges)]).astype(int)
        self._steps = np.setdiff1d(np.arange(len(x)), ends - 1)  # the first point of each segment

    @cached_property
    def levels(self) -> Array:
        """Rising levels, between which the outline has no step."""
        if not len(self._ends):
            return np.zeros(0)
        corners = _distinct(self._levels[self._ends])
        even = np.linspace(self._levels.min(), self._levels.max(), _LEVELS)
        return _distinct(np.concatenate([corners[:: 1 + len(corners) // _LEVELS], even]))

    def outline(self, levels: Array) -> Array:
        """The radius that the solids sweep at each level; 0 where there are none."""
        ends = np.array([self._steps, self._steps + 1])
        return _envelope(self._levels[ends], self._radii[ends], levels)

    @property
    def largest_radius(self) -> float:
        return float(self._radii.max(initial=0.0))

    def tip_radius(self, band: Band) -> float:
        """The largest radius within a band."""
        inside = (self._levels > band.low) & (self._levels < band.high)
        return float(max(self._radii[inside].max(initial=0.0), *self.outline(np.linspace(*band, 5))))

    def is_round(self, band: Band, radius: float) -> bool:
        """Whether a rim of that radius goes all the way round, at the levels of a band or at its ends."""
        near = self._within(band) & (self._radii > RIM[0] * radius) & (self._radii < RIM[1] * radius)
        angles = np.sort(self._angles[near])
        return bool(near.any() and np.diff(angles, append=angles[0] + math.tau).max() < _WIDEST_GAP)

    def seats(self) -> list[Seat]:
        """Its grooves, its crowns and plain or toothed rims that are no flanges, and its steps."""
        if len(self.levels) < 2:
            return []
        radii = self.outline(middles(self.levels))
        starts = np.flatnonzero(np.append(True, abs(np.diff(radii)) > _FLAT * radii[1:] / _LEVELS))
        bounds, radii = np.append(self.levels[starts], self.levels[-1]), np.pad(radii[starts], 1)
        bands = [Band(0, 0), *map(Band, bounds[:-1], bounds[1:])]
        inner = range(1, len(radii) - 1)
        peaks = [i for i in inner if radii[i - 1] < radii[i] > radii[i + 1]]
        seats, flanges = list[Seat](), set()
        for left, right in pairwise(peaks):
            bottom = left + int(radii[left:right].argmin())
            root, tip = radii[bottom], min(radii[left], radii[right])
            if root > (1 - _DEEPEST_GROOVE) * tip and math.isclose(radii[left], radii[right], rel_tol=0.1):
                groove = Band(bands[left].high, bands[right].low)
                flanges |= {left, bottom, right}
                if np.ptp(bands[bottom]) > _MOST_EDGES * np.ptp(groove):
                    seats.append(self._plain_seat(bands[bottom], root, False))
                else:  # a V belt rides near the top of its groove
                    seats.append(Seat(groove, root, tip, tip - (tip - root) / 4, False))
        for i in sorted(set(inner) - flanges):
            if i in peaks:  # with the slopes of its crown, or its chamfers
                crown = next(b for b in runs(bounds, radii[1:-1] > CROWN * radii[i]) if b.common(bands[i]))
                seats.append(self._plain_seat(crown, radii[i], False))
            elif radii[i] and np.ptp(bands[i]) > 2 * np.ptp(bounds) / _LEVELS:
                seats.append(self._plain_seat(bands[i], radii[i], True))
        return [seat for seat in seats if self.is_round(self._widened(seat.band), seat.radius)]

    def _widened(self, band: Band) -> Band:
        """Out to the nearest levels at which edges end."""
        corners = self._levels[self._ends]
        below, above = corners[corners < band.low + _SAME_LEVEL], corners[corners > band.high - _SAME_LEVEL]
        return Band(below.max() if len(below) else band.low, above.min() if len(above) else band.high)

    def _plain_seat(self, band: Band, tip: float, is_step: bool) -> Seat:
        """A timing belt runs on the tips of the teeth, and a chain halfway down its much deeper ones."""
        radii = self._end_view(self._widened(band), tip)
        root = float(radii.min())
        is_high = radii > (root + tip) / 2
        teeth = int((is_high & ~np.roll(is_high, 1)).sum())
        if teeth < _FEWEST_FLANKS or not (1 - _DEEPEST_GROOVE) * tip < root < (1 - _FLAT) * tip:
            return Seat(band, tip, tip, tip, is_step)
        is_sprocket = tip - root > max(_SPROCKET_DEPTH * math.tau * tip / teeth, np.ptp(band) / 2)
        return Seat(band, root, tip, (root + tip) / 2 if is_sprocket else tip, is_step)

    def _end_view(self, band: Band, tip: float) -> Array:
        """The radius of a band's outline at even angles round the axis. Flanges beyond `tip` do not count."""
        first, second = self._steps, self._steps + 1
        own = self._within(band) & (self._radii < (1 + _FLAT) * tip)
        first = first[own[first] & own[second]]
        starts = self._angles[first]
        ends = starts + (self._angles[first + 1] - starts + math.pi) % math.tau - math.pi
        # A segment may reach across the half turn at which the angles jump.
        spans = np.hstack([np.array([starts, ends]) + turns * math.tau for turns in (-1, 0, 1)])
        radii = np.tile([self._radii[first], self._radii[first + 1]], 3)
        return _envelope(spans, radii, (np.arange(_RAYS) + 0.37) * math.tau / _RAYS - math.pi)

    def twist(self, band: Band, radius: float) -> float | None:
        """The turn of its teeth or its thread along the axis, in rad/m; a right hand is positive.

        It is 0 for straight teeth and for a herringbone, and None where no teeth are drawn.
        """
        rates, lengths, turning = [], [], 0.0
        for edge in self._curves:
            levels, radii = self._levels[edge], self._radii[edge]
            length, is_on_rim = np.ptp(levels), abs(radii.mean() - radius) < (RIM[1] - 1) * radius
            if length < _FLAT * radius or not is_on_rim or not band.common(Band(levels.min(), levels.max())):
                continue
            angles = np.unwrap(self._angles[edge])
            rate = (angles[-1] - angles[0]) / (levels[-1] - levels[0] or length)
            error = abs(angles - angles[0] - rate * (levels - levels[0])).max()
            if np.ptp(radii) < _TRUE_HELIX * radius and error < _TRUE_HELIX * np.ptp(angles) + _FLAT:
                rates.append(rate)
                lengths.append(length)
                turning += np.ptp(angles)
        if len(rates) < 2 * _FEWEST_FLANKS and turning < 2 * math.tau:
            return None
        found, weights = np.array(rates), np.array(lengths)
        order = np.argsort(abs(found))
        usual = abs(found[order[np.searchsorted(weights[order].cumsum(), weights.sum() / 2)]])
        agree = abs(abs(found) - usual) <= _TRUE_HELIX * usual + _FLAT / radius
        if weights[agree].sum() < _MOST_EDGES * weights.sum():
            return None
        hand = np.average(np.sign(found[agree]), weights=weights[agree])
        return 0.0 if abs(hand) < _MOST_EDGES or usual * radius < _FLAT else math.copysign(usual, hand)

    def flank_angle(self, band: Band, radius: float) -> float | None:
        """The transverse pressure angle at a radius: that of the involute through it and the flanks' ends."""
        flanks = self._flanks(band, radius)
        if len(flanks) < _FEWEST_FLANKS:
            return None
        angles, tried = [], np.radians(np.linspace(0, 60, 241))
        for edge in flanks:
            outwards = 1 if self._radii[edge][-1] > self._radii[edge][0] else -1
            radii, turns = self._radii[edge][::outwards], np.unwrap(self._angles[edge])[::outwards]
            turn = abs(turns[-1] - np.interp(radius, radii, turns))
            at_end = np.arccos(np.minimum(radius * np.cos(tried) / radii[-1], 1.0))
            angles.append(np.interp(turn, np.tan(at_end) - at_end - np.tan(tried) + tried, tried))
        usual = float(np.median(angles))
        return usual if np.mean(abs(np.array(angles) - usual) < _SAME_FLANK) > _MOST_EDGES else None

    def _flanks(self, band: Band, radius: float) -> list[slice]:
        """The edges that cross a circle in its own plane."""
        within = self._within(band)
        return [
            edge
            for edge in self._curves
            if within[edge.start]
            and (self._radii[edge.start] < radius) != (self._radii[edge.stop - 1] < radius)
            and np.ptp(self._levels[edge]) < _SAME_LEVEL
        ]

    def _within(self, band: Band) -> Mask:
        return (self._levels > band.low - _SAME_LEVEL) & (self._levels < band.high + _SAME_LEVEL)


def _envelope(spans: Array, heights: Array, places: Array) -> Array:
    """The highest of some segments at each place; 0 where there is none. Their two ends are the rows."""
    used = (abs(spans[1] - spans[0]) > _SAME_LEVEL) & (spans.max(0) >= places.min(initial=np.inf))
    used &= spans.min(0) <= places.max(initial=-np.inf)
    (x0, x1), (y0, y1) = spans[:, used], heights[:, used]
    lows, highs, slopes = np.minimum(x0, x1), np.maximum(x0, x1), (y1 - y0) / (x1 - x0)
    found = np.zeros(len(places))
    for index, place in enumerate(places):
        over = np.flatnonzero((lows <= place) & (place <= highs))
        found[index] = (y0[over] + slopes[over] * (place - x0[over])).max(initial=0.0)
    return found


def middles(levels: Array) -> Array:
    return (levels[1:] + levels[:-1]) / 2


def runs(bounds: Array, holds: Mask) -> list[Band]:
    """The stretches over which something holds, given whether it does between each bound and the next."""
    changes = np.flatnonzero(np.diff(np.pad(holds, 1).astype(int)))
    return [Band(*ends) for ends in bounds[changes].reshape(-1, 2).tolist()]


def _distinct(levels: Array) -> Array:
    levels = np.sort(levels)
    return levels[np.append(True, np.diff(levels) > _SAME_LEVEL)]


def edges_of(parts: Iterable[tuple[Member, Array]]) -> list[Array]:
    """The edges of some parts, each with the frame of its own axes, as polylines in the world."""
    return [
        edge
        for member, frame in parts
        for piece, inner in pieces_of(member.obj, frame)
        for region in regions_of(piece).regions
        for points, ends in [_polylines(region)]
        for edge in np.split(transform_points(inner, points), ends)
        if len(edge)
    ]


@lru_cache(maxsize=64)
def _polylines(region: Region) -> tuple[Array, list[int]]:
    """The points of all edges in the region's own axes, and where each edge ends among them."""
    if region.solid is None:
        lines = list(region.triangles[:, [[0, 1], [1, 2], [2, 0]]].reshape(-1, 2, 3))
    else:
        step = _STEP * region.solid.BoundBox.DiagonalLength
        lines = [_polyline(edge, step) for edge in region.solid.Edges if not edge.Degenerated]
    return np.concatenate([np.zeros((0, 3)), *lines]), np.cumsum([len(line) for line in lines]).tolist()


def _polyline(edge: Part.Edge, step: float) -> Array:
    """At even parameters, since even lengths of a spline take a hundred times as long. `step` is in mm."""
    try:
        count = max(_POINTS, math.ceil(edge.Length / step))
        return points_of(
            map(edge.valueAt, np.linspace(edge.FirstParameter, edge.LastParameter, count).tolist())
        )
    except shape_errors():
        return np.zeros((0, 3))
