"""The surfaces of two parts that fit each other. Lengths are in m."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...spatial import Array, Mask
from ...spatial.vectors import cross, norms
from ..measuring.bearings import DEEPEST_THREAD, PLAY, boxes_near
from .part_surfaces import PartSurfaces, Surface, SurfaceSet

SKEW = 0.03  # rad; axes that are drawn this far from parallel were meant to be
EXACT = 1e-6  # m; a smaller gap or overlap is none
# The most play round a pin, as a share of its radius: for a large pin, and for one of the size of PLAY.
_LOOSE_FIT, _LOOSE_SMALL_FIT = 0.15, 0.35
_HOLE_RATIO = 1.5  # of the radii of two holes that take one pin or bolt
_LONGEST_BARE_PIN = 6.0  # in radii: between two holes whose pin is not drawn
_END_FLOAT = 0.5  # in radii: the most play between the shoulders of a hinge
_RACE_OFFSET = 0.15  # of its width, by which the rings of a rolling bearing may differ at either end
_SAMPLES = 14  # each way, with which the common area of two faces is found


def play_for(radius: Array | float) -> Array:
    return np.maximum(_LOOSE_FIT * radius, np.minimum(PLAY, _LOOSE_SMALL_FIT * radius))


@dataclass(frozen=True, eq=False)
class Fit:
    """`kind` is pin (in a bore), holes (in line), butt (coaxial, end to end), ball, slot or flat.

    The pin or the ball is on the first part. The second surface of a slot is one of its walls.
    """

    kind: str
    parts: tuple[PartSurfaces, PartSurfaces]
    surfaces: tuple[Surface, Surface]
    gap: float  # across a pin or a ball, or between ends or faces; negative where they are drawn overlapping

    @property
    def axis(self) -> Array:
        return self.surfaces[0].axis

    @property
    def centre(self) -> Array:
        return self.surfaces[0].centre

    @property
    def radius(self) -> float:
        return min(surface.radius for surface in self.surfaces if surface.radius)

    def engaged(self, point: Array, axis: Array) -> tuple[float, float]:
        """The stretch of the axis that two cylinders share, or that lies between them."""
        lows, highs = zip(*(surface.span(point, axis) for surface in self.surfaces), strict=True)
        return min(max(lows), min(highs)), max(max(lows), min(highs))

    def is_on(self, point: Array, axis: Array) -> bool:
        """Whether a round fit is about this line."""
        return is_on_line(self.centre, self.axis, point, axis, float(play_for(self.radius)))

    @cached_property
    def patch(self) -> Array:
        """Points that are spread evenly over the common area of two flat faces; none if they have none."""
        outlines = [surface.sides() for surface in self.surfaces]
        if not all(map(len, outlines)):
            return np.empty((0, 3))
        smaller = min(outlines, key=lambda sides: float(np.linalg.norm(np.ptp(sides, axis=(0, 1)))))
        steps = smaller[:, 1] - smaller[:, 0]
        along = steps[norms(steps).argmax()] / norms(steps).max()
        axes = np.column_stack([along, cross(self.axis, along)])
        flat = [(sides - self.centre) @ axes for sides in outlines]
        low = np.max([sides.min((0, 1)) for sides in flat], axis=0)
        high = np.min([sides.max((0, 1)) for sides in flat], axis=0)
        if (high - low).min() < 10 * EXACT:
            return np.empty((0, 3))
        points = low + (high - low) * (np.indices((_SAMPLES, _SAMPLES)).reshape(2, -1).T + 0.5) / _SAMPLES
        return self.centre + points[_inside(points, flat[0]) & _inside(points, flat[1])] @ axes.T

    def normal_from(self, parts: list[PartSurfaces]) -> Array:
        """The outward normal of the flat face that is on one of these parts."""
        return self.surfaces[self.parts[0] not in parts].axis


def is_parallel(first: Array, second: Array) -> bool:
    return bool(abs(first @ second) > 1 - SKEW**2 / 2)


def is_across(first: Array, second: Array) -> bool:
    return bool(abs(first @ second) < SKEW)


def off_line(points: Array, point: Array, axis: Array) -> Array:
    """The distances of points from a line."""
    return norms(cross(points - point, axis))


def is_on_line(centre: Array, direction: Array, point: Array, axis: Array, reach: float) -> bool:
    return is_parallel(direction, axis) and bool(off_line(centre, point, axis) < reach)


def _inside(points: Array, sides: Array) -> Mask:
    """By the count of the sides that a ray from each point crosses."""
    start, end = sides[:, 0] - points[:, None], sides[:, 1] - points[:, None]
    straddles = (start[..., 1] > 0) != (end[..., 1] > 0)
    is_ahead = (start[..., 0] * end[..., 1] > end[..., 0] * start[..., 1]) == (end[..., 1] > start[..., 1])
    return (straddles & is_ahead).sum(1) % 2 == 1


def reach_of(part: PartSurfaces) -> float:
    """How far from a part another may be, and still share a pin with it."""
    holes = [surface.radius for surface in part.cylinders.items if surface.hollow]
    return max(PLAY, min(max(holes, default=0.0) * _LONGEST_BARE_PIN, part.size / 10))


def fits_between(first: PartSurfaces, second: PartSurfaces) -> list[Fit]:
    fits = [*_round_fits(first, second), *_ball_fits(first, second)]
    if not any(fit.kind == "pin" for fit in fits):
        fits += [*_race_fits(first, second), *_race_fits(second, first)]
    slots = [*_slot_fits(first, second), *_slot_fits(second, first)]
    # A pin at the end of its slot also fits that end.
    in_slots = [slot.surfaces[0] for slot in slots]
    fits = [fit for fit in fits if fit.surfaces[0] not in in_slots]
    end_float = max((_END_FLOAT * fit.radius for fit in fits if fit.kind in ("pin", "holes")), default=0.0)
    return [*fits, *slots, *_flat_fits(first, second, max(PLAY, end_float))]


def _pairs(first: SurfaceSet, second: SurfaceSet, chosen: Mask) -> Iterator[tuple[Surface, Surface]]:
    return ((first.items[i], second.items[j]) for i, j in np.argwhere(chosen).tolist())


def _nested(
    kind: str, parts: tuple[PartSurfaces, PartSurfaces], one: Surface, other: Surface
) -> Iterator[Fit]:
    """The fit of a pin or a ball in a hollow, if its size is right."""
    if one.hollow:
        parts, one, other = parts[::-1], other, one
    gap = other.radius - one.radius
    if gap <= play_for(one.radius) + EXACT and one.radius < DEEPEST_THREAD * other.radius:
        yield Fit(kind, parts, (one, other), gap)


def _round_fits(first: PartSurfaces, second: PartSurfaces) -> Iterator[Fit]:
    a, b = first.cylinders, second.cylinders
    if not (a.items and b.items):
        return
    arms = b.centres - a.centres[:, None]
    offsets = np.minimum(norms(cross(arms, a.axes[:, None])), norms(cross(arms, b.axes)))
    coaxial = offsets <= play_for(np.minimum(a.radii[:, None], b.radii)) + EXACT
    for one, other in _pairs(a, b, coaxial & (abs(a.axes @ b.axes.T) > 1 - SKEW**2 / 2)):
        apart = abs(float((other.centre - one.centre) @ one.axis)) - (one.length + other.length) / 2
        small, large = sorted((one.radius, other.radius))
        if one.hollow != other.hollow and apart < -EXACT:
            yield from _nested("pin", (first, second), one, other)
        elif one.hollow and other.hollow and large < _HOLE_RATIO * small:
            if apart < _LONGEST_BARE_PIN * small:
                yield Fit("holes", (first, second), (one, other), apart)
        elif abs(apart) < PLAY:
            yield Fit("butt", (first, second), (one, other), apart)


def _race_fits(inner: PartSurfaces, outer: PartSurfaces) -> Iterator[Fit]:
    """Two rings of one width, with room for balls between them, are a pin in a bore with much play."""
    if not (inner.is_ring and outer.is_ring):
        return
    pin = max(inner.cylinders.items, key=lambda surface: surface.radius)
    bore = min(outer.cylinders.items, key=lambda surface: surface.radius)
    if 0 < (gap := bore.radius - pin.radius) < pin.radius:
        spans = [
            [face.span(pin.centre, pin.axis) for face in ring.cylinders.items] for ring in (inner, outer)
        ]
        ends = np.array([(np.min(span), np.max(span)) for span in spans])
        is_level = np.ptp(ends, axis=0).max() < _RACE_OFFSET * np.ptp(ends)
        if is_level and is_on_line(bore.centre, bore.axis, pin.centre, pin.axis, PLAY):
            yield Fit("pin", (inner, outer), (pin, bore), gap)


def _ball_fits(first: PartSurfaces, second: PartSurfaces) -> Iterator[Fit]:
    a, b = first.spheres, second.spheres
    if a.items and b.items:
        for one, other in _pairs(a, b, norms(b.centres - a.centres[:, None]) <= play_for(b.radii)):
            if one.hollow != other.hollow:
                yield from _nested("ball", (first, second), one, other)


def _slot_fits(pinned: PartSurfaces, slotted: PartSurfaces) -> Iterator[Fit]:
    pins, walls = pinned.cylinders, slotted.planes
    if not (pins.items and walls.items):
        return
    gaps = ((pins.centres[:, None] - walls.centres) * walls.axes).sum(2) - pins.radii[:, None]
    beside = (abs(gaps) <= play_for(pins.radii)[:, None] + EXACT) & (abs(pins.axes @ walls.axes.T) < SKEW)
    beside &= boxes_near(pins.boxes, walls.boxes, float(play_for(pins.radii.max())))
    for index in np.flatnonzero(beside.sum(1) > 1).tolist():
        if (pin := pins.items[index]).hollow:
            continue
        near = [j for j in np.flatnonzero(beside[index]).tolist() if _runs_past(walls.items[j], pin)]
        for i, j in itertools.combinations(near, 2):
            if walls.axes[i] @ walls.axes[j] < SKEW**2 / 2 - 1:
                yield Fit("slot", (pinned, slotted), (pin, walls.items[i]), gaps[index, [i, j]].mean())
                break


def _runs_past(wall: Surface, pin: Surface) -> bool:
    """Whether a wall is level with a pin, and long enough for it to travel."""
    axes = np.column_stack([cross(pin.axis, wall.axis), pin.axis])
    corners = (wall.sides().reshape(-1, 3) - pin.centre) @ axes
    (back, low), (front, high) = corners.min(0), corners.max(0)
    is_level = low < pin.length / 2 - EXACT and high > EXACT - pin.length / 2
    return bool(is_level and back < PLAY and front > -PLAY and front - back > 2 * pin.radius + PLAY)


def _flat_fits(first: PartSurfaces, second: PartSurfaces, reach: float) -> Iterator[Fit]:
    """Flat faces that look at each other. Whether they overlap is only found when it matters."""
    a, b = first.planes, second.planes
    if not (a.items and b.items):
        return
    gaps = a.axes @ b.centres.T - (a.axes * a.centres).sum(1)[:, None]
    facing = (a.axes @ b.axes.T < SKEW**2 / 2 - 1) & (gaps > -PLAY) & (gaps <= reach + EXACT)
    for i, j in np.argwhere(facing & boxes_near(a.boxes, b.boxes, reach + EXACT)).tolist():
        yield Fit("flat", (first, second), (a.items[i], b.items[j]), float(gaps[i, j]))
