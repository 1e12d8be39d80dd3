"""Measures where the two sides of a joint bear on each other. Lengths are in m."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from ...spatial import Array, Mask, Vec
from ...spatial.vec3 import across, cross, dot, minus, norm, plus
from ..geometry.brep import TOUCH, boxes_of, extent_along, shape_errors
from ..geometry.shape_recognition import Primitive, area, recognise
from ..internal_units import point_of, vector_of
from ..session import Part
from .areas import Area, common_area, joined
from .cones import conical_seat
from .guide_faces import Fit, load_bearing

# Faces that are this near each other bear on each other: the play of a loose fit.
PLAY = 5e-4
# The joint's axis may be this far, in rad, from that of a face which belongs to it.
TILT = 1e-3
# A thread's crest is at most this many times as wide as the bore of its nut.
DEEPEST_THREAD = 1.5
# Solids with no faces that fit guide each other if they overlap by this share of the shorter.
_ENGAGED = 0.5


class BodySolids:
    """The solids of one body, in the world. Faces are only examined once they are near the other body."""

    def __init__(self, solids: list[Part.Solid]) -> None:
        self.solids = solids
        self.boxes = boxes_of(solids)
        self._faces: dict[int, tuple[list[Part.Face], Array]] = {}
        self._surfaces: dict[tuple[int, int], Primitive | None] = {}
        self._recognised: dict[tuple[int, int], Primitive | None] = {}

    def faces(
        self, kind: str, axis: Vec, other: BodySolids, reach: float, along: bool, through: Vec | None
    ) -> list[Primitive]:
        """The planes, cylinders or cones whose normal or axis is along a direction, or else across it.

        Their boxes are within `reach` of that of a solid of the other side. With `through`, a cylinder's axis
        passes near that point.
        """
        found = []
        for number in np.flatnonzero(boxes_near(self.boxes, other.boxes, reach).any(1)).tolist():
            if number not in self._faces:
                faces = self.solids[number].Faces
                self._faces[number] = faces, boxes_of(faces)
            faces, boxes = self._faces[number]
            for index in np.flatnonzero(boxes_near(boxes, other.boxes, reach).any(1)).tolist():
                if (key := (number, index)) not in self._surfaces:
                    self._surfaces[key] = _surface(faces[index])
                if (surface := self._surfaces[key]) is None or surface.kind != kind:
                    continue
                if (norm(cross(surface.axis, axis)) if along else abs(dot(surface.axis, axis))) >= TILT:
                    continue
                if through is None or _may_be_on(surface, boxes[index], through):
                    if key not in self._recognised:
                        self._recognised[key] = _bearing_face(faces[index], surface)
                    found.append(self._recognised[key])
        return [face for face in found if face]


def _surface(face: Part.Face) -> Primitive | None:
    """The unbounded plane, cylinder or cone of a face, which is quick to find."""
    with suppress(*shape_errors()):
        surface = face.Surface
        if surface.TypeId == "Part::GeomPlane":
            return Primitive("plane", point_of(surface.Position), tuple(surface.Axis))
        if surface.TypeId == "Part::GeomCylinder":
            return Primitive("cylinder", point_of(surface.Center), tuple(surface.Axis))
        if surface.TypeId == "Part::GeomCone":
            return Primitive("cone", point_of(surface.Apex), tuple(surface.Axis))
    return None


def _may_be_on(cylinder: Primitive, box: Array, point: Vec) -> bool:
    """A quick test of whether the axis may pass through a point, allowing for tilt and for two fits' play."""
    way = math.dist(box[0], point) + math.dist(*box)
    return norm(across(minus(point, cylinder.centre), cylinder.axis)) < 2 * (PLAY + TILT * way)


def _bearing_face(face: Part.Face, surface: Primitive) -> Primitive | None:
    if surface.kind == "cone":
        return replace(surface, face=face)
    with suppress(*shape_errors()):
        return recognise(face)
    return None


def boxes_near(first: Array, second: Array, reach: float) -> Mask:
    """The matrix of which boxes of `first` are within `reach` of which of `second`."""
    return ((first[:, None, 0] < second[:, 1] + reach) & (second[:, 0] < first[:, None, 1] + reach)).all(2)


def _pairs(
    sides: tuple[BodySolids, BodySolids],
    kind: str,
    axis: Vec,
    reach: float = PLAY,
    along: bool = True,
    through: Vec | None = None,
) -> list[tuple[Primitive, Primitive]]:
    """The pairs of faces of one kind, one from each side, whose boxes are within `reach`."""
    first, second = (
        side.faces(kind, axis, other, reach, along, through) for side, other in (sides, sides[::-1])
    )
    one, other = (boxes_of(face.face for face in faces) for faces in (first, second))
    return [(first[i], second[j]) for i, j in np.argwhere(boxes_near(one, other, reach)).tolist()]


class Overlap(NamedTuple):
    """The engaged length of a guide or a bearing."""

    low: float  # along the axis, from the joint's point
    high: float
    on_first: bool  # the first side is the shorter, so the overlap travels with it
    radius: float | None  # of round faces that fit: the mean of those at the two ends, which bear the load


class Patch(NamedTuple):
    """Where flat faces lie on each other."""

    area: Area
    on_first: bool  # the first side's faces are the smaller


def overlap(
    sides: tuple[BodySolids, BodySolids],
    point: Vec,
    axis: Vec,
    turns: bool,
    others: Sequence[Vec] = (),
    support: Vec | None = None,
) -> Overlap | None:
    """The engaged length of the faces that guide one side in the other; of the whole solids if none fit.

    `others` are the points of further joints along this direction between the same two sides. Each has the
    faces that are nearest to it. `support` is as for `load_bearing`.
    """
    faces = [*_fitting_cylinders(sides, point, axis, turns), *(() if turns else _fitting_planes(sides, axis))]
    pairs = [(a.face, b.face) for a, b in faces]
    spans = _spans(pairs, point, axis)
    chosen = spans[:, :, 1].min(1) - spans[:, :, 0].max(1) > TOUCH
    if not (has_fits := chosen.any()):
        near = np.argwhere(boxes_near(sides[0].boxes, sides[1].boxes, PLAY)).tolist()
        pairs = [(sides[0].solids[i], sides[1].solids[j]) for i, j in near]
        spans = _spans(pairs, point, axis)
        # Solids that merely reach a little past each other are no guide.
        chosen = spans[:, :, 1].min(1) - spans[:, :, 0].max(1) > _ENGAGED * np.ptp(spans, axis=2).min(1)
    for index in np.flatnonzero(chosen) if others else ():
        own, *rest = (_distance(pairs[index], spans[index], point, axis, place) for place in (point, *others))
        chosen[index] = own < min(rest) + PLAY
    if not chosen.any():
        return None
    if has_fits:
        fits = {index: _as_fit(faces[index], spans[index]) for index in np.flatnonzero(chosen)}
        kept = set(load_bearing(list(fits.values()), support))
        chosen[list(fits)] = [fit in kept for fit in fits.values()]
    spans, radius = spans[chosen], None
    first, second = np.ptp(spans, axis=(0, 2))
    lows, highs = spans[:, :, 0].max(1), spans[:, :, 1].min(1)
    if has_fits and turns:
        radii = np.array([min(face.radius for face in faces[index]) for index in np.flatnonzero(chosen)])
        ends = lows < lows.min() + TOUCH, highs > highs.max() - TOUCH
        radius = sum(float(radii[end].min()) for end in ends) / 2
    return Overlap(float(lows.min()), float(highs.max()), bool(first < second - TOUCH), radius)


def _as_fit(faces: tuple[Primitive, Primitive], spans: Array) -> Fit:
    first, second = faces
    low, high = float(spans[:, 0].max()), float(spans[:, 1].min())
    if first.kind == "plane":
        return Fit(low, high, first.gap_to(second), first.axis)
    return Fit(low, high, (first.radius - second.radius) * (1 if first.hollow else -1), None)


def _spans(pairs: list[tuple[Part.Shape, Part.Shape]], point: Vec, axis: Vec) -> Array:
    reach = cache(lambda shape: extent_along(shape, point, axis))
    return np.reshape([[reach(shape) for shape in pair] for pair in pairs], (-1, 2, 2))


def _distance(pair: tuple[Part.Shape, Part.Shape], spans: Array, point: Vec, axis: Vec, place: Vec) -> float:
    """From a place to the middle line of where two shapes overlap. `spans` count from `point`."""
    boxes = boxes_of(pair)
    middle = (boxes[:, 0].max(0) + boxes[:, 1].min(0)) / 2
    level = dot(minus(place, point), axis)
    beyond = max(spans[:, 0].max() - level, level - spans[:, 1].min(), 0.0)
    return math.hypot(beyond, norm(across(minus(place, tuple(middle)), axis)))


def _is_on(face: Primitive, point: Vec, axis: Vec) -> bool:
    return norm(across(minus(face.centre, point), axis)) < PLAY


def _fit(first: Primitive, second: Primitive) -> bool:
    """Whether one cylinder fills the other: with play, or drawn into it as a thread or a press fit is."""
    pin, bore = sorted((first, second), key=lambda face: face.hollow)
    return pin.hollow != bore.hollow and bore.radius - PLAY < pin.radius < DEEPEST_THREAD * bore.radius


def _fitting_cylinders(
    sides: tuple[BodySolids, BodySolids], point: Vec, axis: Vec, turns: bool
) -> Iterator[tuple[Primitive, Primitive]]:
    for a, b in _pairs(sides, "cylinder", axis, through=point if turns else None):
        if _fit(a, b) and _is_on(a, b.centre, axis) and (not turns or _is_on(a, point, axis)):
            yield a, b


def _fitting_planes(sides: tuple[BodySolids, BodySolids], axis: Vec) -> Iterator[tuple[Primitive, Primitive]]:
    for a, b in _pairs(sides, "plane", axis, along=False):
        if dot(a.axis, b.axis) < TILT**2 - 1 and abs(a.gap_to(b)) < PLAY:
            lows, highs = zip(
                *(extent_along(f.face, a.centre, cross(axis, a.axis)) for f in (a, b)), strict=True
            )
            if min(highs) - max(lows) > TOUCH:
                yield a, b


def thread_radius(sides: tuple[BodySolids, BodySolids], point: Vec, axis: Vec) -> float | None:
    """Halfway between the bore of the nut and the crest of the screw in it."""
    fits = []
    for pair in _pairs(sides, "cylinder", axis, through=point):
        if not all(_is_on(face, point, axis) for face in pair):
            continue
        crest, bore = sorted(pair, key=lambda face: face.hollow)
        engaged = abs(dot(minus(crest.centre, bore.centre), axis)) < (crest.length + bore.length) / 2 - TOUCH
        if engaged and _fit(crest, bore):
            fits.append((bore.radius, crest.radius))
    return sum(min(fits, key=lambda fit: (fit[0], -fit[1]))) / 2 if fits else None


def patch(sides: tuple[BodySolids, BodySolids], axis: Vec) -> Patch | None:
    """The common area of the nearest pair of opposed flat faces at right angles to an axis."""
    return _nearest_patch(_pairs(sides, "plane", axis, math.inf), math.inf)


def shoulder_radii(sides: tuple[BodySolids, BodySolids], point: Vec, axis: Vec) -> list[float | None]:
    """The mean radii at which the first side pushes the second along an axis, and against it."""
    pairs = _pairs(sides, "plane", axis)
    found = (conical_seat(pair, point, axis, PLAY) for pair in _pairs(sides, "cone", axis, through=point))
    seats, radii = [each for each in found if each], list[float | None]()
    for way in (1, -1):
        if flat := _nearest_patch([pair for pair in pairs if way * dot(pair[0].axis, axis) > 0], PLAY):
            radii.append(flat.area.mean_radius(point, axis))
        elif own := [each for each in seats if each.way == way]:
            radii.append(sum(each.radius * each.area for each in own) / sum(each.area for each in own))
        else:
            radii.append(None)
    return radii


def _nearest_patch(pairs: list[tuple[Primitive, Primitive]], reach: float) -> Patch | None:
    facing = [
        (a.gap_to(b), a, b) for a, b in pairs if dot(a.axis, b.axis) < 0 and -PLAY < a.gap_to(b) < reach
    ]
    areas, nearest, excess = [], None, 0.0
    for gap, a, b in sorted(facing, key=lambda entry: abs(entry[0])):
        if nearest is not None and abs(gap) > nearest + TOUCH:
            break
        try:
            common = common_area(a.face.translated(vector_of(plus((0, 0, 0), a.axis, gap))), b.face, a.axis)
        except shape_errors():
            continue
        if common.faces:
            areas.append(common)
            nearest = abs(gap) if nearest is None else nearest
            excess += area(b) - area(a)
    return None if nearest is None else Patch(joined(areas), excess > TOUCH**1.5)
