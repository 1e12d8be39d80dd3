"""Finds the plane in which two parts meet, and their outlines at each height where they can touch."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from ...errors import InputError
from ...model.self_intersection import crosses_itself
from ...spatial import Array, Vec
from ...spatial.vectors import as_vec
from ...units.formatting import format_quantity, format_vector
from ..geometry.brep import shape_errors
from ..geometry.element_geometry import ALIGNED, are_parallel
from .outline_sources import OutlineSource
from .section_polygons import CLOSE, Loop, facing, facing_towards, is_buried, lies_within, outermost
from .sections import PARALLEL, SAME_HEIGHT, FaceExtent

Band = tuple[float, float, float]  # a height to cut at, and the range round it in which no face ends
_OFF_SEAM = 1e-8  # m; seams and vertices often lie right on an equator, where a cut would be in doubt
_ALTERNATIVES = (
    "Otherwise use a contact between simple shapes (a vertex, sphere, cylinder or plane), "
    "or a joint such as Gear or Point on Curve."
)
_ROUND_OFF = 1e-14  # a smaller component of a unit vector is zero
_AS_PRISMATIC = 0.02  # directions whose prismatic fractions differ by less suit a part equally well
_MOSTLY_PRISMATIC = 0.8  # above this fraction a direction is taken for the one that was meant


@dataclass(frozen=True, eq=False)
class SectionPair:
    """The sections of two parts at the height `cut` along the normal. They hold from `low` to `high`."""

    cut: float
    low: float
    high: float
    first: list[Loop]
    second: list[Loop]

    @property
    def height(self) -> float:
        return (self.low + self.high) / 2

    @property
    def slopes(self) -> bool:
        return any(loop.slopes for loop in (*self.first, *self.second))

    @cached_property
    def nearest(self) -> tuple[float, bool, Loop, Loop]:
        """The least gap, whether it is at a sloping face, and the loops that it lies between."""
        found = [(*a.approach(b), a, b) for a in self.first for b in self.second]
        return min(found, key=lambda entry: entry[0] + CLOSE * entry[1])

    def lies_within(self, other: SectionPair) -> bool:
        return lies_within(self.first, other.first) and lies_within(self.second, other.second)


@dataclass(frozen=True)
class ContactPlane:
    normal: Vec
    levels: list[SectionPair]  # the one where the parts are nearest comes first
    warnings: list[str]


def find_contact_plane(
    first: OutlineSource, second: OutlineSource, likely: Sequence[Vec], may_overlap: bool = False
) -> ContactPlane:
    """The plane in which two outlines can touch, with their sections at each height.

    `likely` holds the directions that the normal should be one of, if the geometry allows it. With
    `may_overlap`, one part may be drawn deep in the other, as a follower that is yet to be placed on its cam.
    """
    problems = []
    for normal in _normals(first, second, likely):
        try:
            return _contact_plane(first, second, normal, may_overlap)
        except InputError as problem:
            problems.append(problem)
        except shape_errors() as error:
            raise InputError(
                f"{first.title} and {second.title} cannot be cut ({error}). Check and mend their shapes."
            ) from None
    raise problems[0]


def _normals(first: OutlineSource, second: OutlineSource, likely: Sequence[Vec]) -> list[Vec]:
    """The candidates for the plane's normal, best first."""
    ways: list[Array] = []
    for way in (*first.axes, *second.axes, *map(np.array, likely)):
        if not any(are_parallel(way, other, PARALLEL) for other in ways):
            ways.append(way)
    flat = [
        way
        for way in ways
        if all(side.prismatic_fraction(way) for side in (first, second) if not side.blocks)
    ]
    if not flat:
        raise (
            _not_parallel(first, second, as_vec(ways[0])) if ways else _not_prismatic(first, "any direction")
        )
    shares = np.array([[side.prismatic_fraction(way) for side in (first, second)] for way in flat])
    is_best = shares >= shares.max(axis=0) - _AS_PRISMATIC
    is_likely = np.array([any(are_parallel(way, other, PARALLEL) for other in likely) for way in flat])
    suits_one, suits_both = is_best.any(axis=1), is_best.all(axis=1)
    # Another plane must not stand in for a likely one in which the parts merely fail to meet.
    chosen = next(some for some in (is_likely & suits_one, is_likely | suits_both, suits_one) if some.any())
    order = np.lexsort((-shares.sum(axis=1).round(6), ~is_likely))
    return [_signed(flat[index], likely) for index in order if chosen[index]]


def _signed(way: Array, likely: Sequence[Vec]) -> Vec:
    """The unit vector in the sense of the likely direction, or else with its largest component positive."""
    lead = next((other for other in likely if are_parallel(way, other, PARALLEL)), None)
    sign = np.sign(way[abs(way).round(6).argmax()] if lead is None else way @ lead)
    return as_vec(np.where(abs(way) < _ROUND_OFF, 0.0, sign * way) / np.linalg.norm(way))


def _contact_plane(
    first: OutlineSource, second: OutlineSource, normal: Vec, may_overlap: bool
) -> ContactPlane:
    cuts = [
        level
        for band in _bands(first, second, normal)
        if (level := _section_pair(first, second, normal, *band))
    ]
    levels = _kept(cuts, facing)
    if may_overlap and not levels:
        levels = _kept(cuts, lambda near, far: (outermost(near), outermost(far)))
    if not levels:
        raise InputError(
            f"{first.title} and {second.title} cannot meet: one is drawn inside the other's material, or "
            "fits it without play. Move them apart, or join them by a joint instead."
        )
    levels = sorted(_widest(levels), key=lambda level: level.nearest[0] + CLOSE * level.nearest[1])
    if levels[0].nearest[1]:
        _, _, near, far = levels[0].nearest
        sloping = (
            first if near.slopes and (not far.slopes or first.prismatic_fraction(normal) < 1) else second
        )
        raise (
            _not_parallel(first, second, normal)
            if _tilt(sloping, normal)
            else _not_prismatic(sloping, normal)
        )
    warnings = [
        f"{side.title} has faces that slope against the plane of the outlines. They are cut at one height, "
        "so a touch on them is not exact."
        for side, name in ((first, "first"), (second, "second"))
        if any(loop.slopes for level in levels for loop in getattr(level, name))
    ]
    if not may_overlap and any(is_buried(c.first, c.second) or is_buried(c.second, c.first) for c in cuts):
        warnings.append(
            f"{first.title} and {second.title} are drawn deep inside each other in places, and do not touch "
            "there. If they should, move them apart."
        )
    return ContactPlane(normal, levels, warnings)


def _bands(first: OutlineSource, second: OutlineSource, normal: Vec) -> list[Band]:
    sides = first, second
    if not (first.blocks or second.blocks):
        return [(height := float(np.mean(first.points @ normal)), height, height)]
    ranges = [_ranges(side, other, normal) for side, other in (sides, sides[::-1])]
    extents = [extent for side in sides for extent in side.extents(normal)]
    steps = sorted(
        end for ends in (*ranges[0], *ranges[1], *((f.low, f.high) for f in extents)) for end in ends
    )
    bands = [
        ((low + high) / 2, low, high)
        for low, high in pairwise(steps)
        if high - low > SAME_HEIGHT and all(any(a < (low + high) / 2 < b for a, b in own) for own in ranges)
    ]
    if not bands:
        if any(_tilt(side, normal) for side in sides):
            raise _not_parallel(first, second, normal)
        along = format_vector(normal, digits=3, decimals=6)
        raise InputError(
            f"{first.title} and {second.title} do not overlap along {along}, so they would pass "
            "each other. Move one along that direction, or pick other faces."
        )
    equators = {round(extent.equator, 11) + _OFF_SEAM for extent in extents if extent.equator is not None}
    bulges = [(h, h, h) for h in sorted(equators) if any(low < h < high for _, low, high in bands)]
    return [_at_widest(band, extents) for band in bands if not _recedes(band, bands, extents)] + bulges


def _normal_signs(band: Band, extents: list[FaceExtent]) -> set[int]:
    """The signs, along the plane's normal, of the outward normals of a band's sloping faces."""
    return {way for extent in extents if extent.low < band[0] < extent.high for way in extent.normal_signs}


def _recedes(band: Band, bands: list[Band], extents: list[FaceExtent]) -> bool:
    """Whether it has only chamfers that draw back from the next band, which saves their slow cutting."""
    if len(ways := _normal_signs(band, extents)) != 1:
        return False
    (way,) = ways
    foot, end = (band[1], 2) if way > 0 else (band[2], 1)
    overhangs = any(
        f.kind == "cap" and -way in f.normal_signs and abs(f.low - foot) < SAME_HEIGHT for f in extents
    )
    following = (other for other in bands if abs(other[end] - foot) < SAME_HEIGHT)
    return not overhangs and any(-way not in _normal_signs(other, extents) for other in following)


def _at_widest(band: Band, extents: list[FaceExtent]) -> Band:
    """Moves the cut of a drafted band near to its wide end, where it would meet an upright wall."""
    middle, low, high = band
    return middle - 0.49 * (high - low) * sum(_normal_signs(band, extents)), low, high


def _ranges(side: OutlineSource, other: OutlineSource, normal: Vec) -> set[tuple[float, float]]:
    """The ranges of height in which a side counts.

    A sketch counts where its part has the same outline, or else next to its own plane.
    """
    if side.blocks:
        return {(extent.low, extent.high) for extent in side.extents(normal, only_picked=True)}
    wires, part = side.loops(normal, 0.0), OutlineSource(side.body, side.title, side.owner)
    shaped = {
        (low, high)
        for low, high in _layers(part, normal)
        if any(wire.follows(loop) for loop in part.loops(normal, (low + high) / 2) for wire in wires)
    }
    if shaped:
        return shaped
    height, layers = float(np.mean(side.points @ normal)), _layers(other, normal)
    distances = [max(low - height, height - high, 0.0) for low, high in layers]
    if min(distances, default=0.0) > SAME_HEIGHT:
        return set(layers)
    return {layer for layer, distance in zip(layers, distances, strict=True) if distance <= SAME_HEIGHT}


def _layers(side: OutlineSource, normal: Vec) -> list[tuple[float, float]]:
    steps = sorted(end for extent in side.extents(normal, True) for end in (extent.low, extent.high))
    return [(low, high) for low, high in pairwise(steps) if high - low > SAME_HEIGHT]


def _section_pair(
    first: OutlineSource, second: OutlineSource, normal: Vec, height: float, low: float, high: float
) -> SectionPair | None:
    near, far = first.loops(normal, height), second.loops(normal, height)
    if not (near and far):
        return None
    for side, loops in ((first, near), (second, far)):
        if place := next(filter(None, (loop.crossing(height) for loop in loops)), None):
            raise InputError(f"The outline of {side.title} {crosses_itself(place)}")
    near = facing_towards(near, far) if first.wires else near
    far = facing_towards(far, near) if second.wires else far
    return SectionPair(height, low, high, near, far)


def _kept(levels: list[SectionPair], choose: Callable[[list[Loop], list[Loop]], Any]) -> list[SectionPair]:
    chosen = ((level, *choose(level.first, level.second)) for level in levels)
    return [replace(level, first=near, second=far) for level, near, far in chosen if near]


def _widest(levels: list[SectionPair]) -> list[SectionPair]:
    """Drops the sections that lie within another, as a cam's chamfers and hub do, and merges equal ones."""
    kept: list[SectionPair] = []
    for level in sorted(levels, key=lambda level: (level.slopes, level.low - level.high)):
        cover = next((other for other in kept if level.lies_within(other)), None)
        if cover is None:
            kept = [*(other for other in kept if not other.lies_within(level)), level]
        elif not level.slopes and level.low < level.high and cover.lies_within(level):
            low, high = min(level.low, cover.low), max(level.high, cover.high)
            kept[kept.index(cover)] = replace(cover, low=low, high=high)
    return kept


def _tilt(side: OutlineSource, normal: Vec) -> float:
    """The angle by which a prismatic side misses the normal; 0 if it has no axis near that."""
    cosines = [abs(axis @ normal) for axis in side.axes if side.prismatic_fraction(axis) > _MOSTLY_PRISMATIC]
    angle = math.acos(min(1.0, max(cosines, default=1.0)))
    return angle if ALIGNED < angle < (math.pi / 4 if side.blocks else math.pi) else 0.0


def _not_parallel(first: OutlineSource, second: OutlineSource, normal: Vec) -> InputError:
    angle = max(_tilt(side, normal) for side in (first, second)) or math.pi / 2
    return InputError(
        f"{first.title} and {second.title} do not lie in parallel planes: they are "
        f"{format_quantity(angle, 'rad', 3)} apart. Line them up if they should be. {_ALTERNATIVES}"
    )


def _not_prismatic(side: OutlineSource, normal: Vec | str) -> InputError:
    along = normal if isinstance(normal, str) else format_vector(normal, digits=3, decimals=6)
    return InputError(
        f"{side.title} is not prismatic along {along} "
        f"where the parts meet, so it has no one outline there. Pick a sketch of the outline. {_ALTERNATIVES}"
    )
