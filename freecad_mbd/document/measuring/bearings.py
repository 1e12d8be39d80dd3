"""Measures where the two sides of a joint bear on each other. Lengths are in m."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ...model.geometry import across, cross, dot, minus, norm, plus
from ...model.parameters import Vec
from ..geometry import shape_errors, shape_geometry
from ..units import point_of, vector_of
from .shapes import TOUCH, Simple, area, from_frame, recognise, span

# Faces that are this near each other bear on each other: the play of a loose fit.
PLAY = 5e-4
# The joint's axis may be this far, in rad, from that of a face which belongs to it.
_TILT = 1e-3
# A thread's crest is at most this many times as wide as the bore of its nut.
_DEEPEST_THREAD = 1.5


class Side:
    """The solids of one body, in the world."""

    def __init__(self, solids: list[Any]) -> None:
        self.solids = solids
        found = ((face, shape_geometry(face)) for solid in solids for face in solid.Faces)
        self._faces = [(face, from_frame(geometry.kind, geometry.frame)) for face, geometry in found]

    def faces(self, kind: str, axis: Vec, *, along: bool = True) -> list[Simple]:
        """The planes or cylinders whose normal or axis is along a direction, or else across it."""
        fitting = (
            recognise(face)
            for face, rough in self._faces
            if rough.kind == kind
            and (norm(cross(rough.axis, axis)) if along else abs(dot(rough.axis, axis))) < _TILT
        )
        return [simple for simple in fitting if simple]


class Overlap(NamedTuple):
    low: float  # along the axis, from the joint's point
    high: float
    on_first: bool  # the first side is the shorter, so the overlap travels with it


class Patch(NamedTuple):
    """Where flat faces lie on each other."""

    faces: list[Any]
    gap: float
    on_first: bool  # the first side's faces are the smaller

    @property
    def centre(self) -> Vec:
        centres, areas = [point_of(f.CenterOfMass) for f in self.faces], [f.Area for f in self.faces]
        x, y, z = np.average(centres, axis=0, weights=areas).tolist()
        return x, y, z


def overlap(sides: tuple[Side, Side], point: Vec, axis: Vec, turns: bool) -> Overlap | None:
    """From end to end of the faces that guide one side in the other; of the whole solids if none fit."""
    faces = [*_fitting_cylinders(sides, point, axis, turns), *(() if turns else _fitting_planes(sides, axis))]
    solids = itertools.product(*(side.solids for side in sides))
    for pairs in ([(a.face, b.face) for a, b in faces], [pair for pair in solids if _are_near(*pair)]):
        spans = np.array([[span(shape, point, axis) for shape in pair] for pair in pairs]).reshape(-1, 2, 2)
        lows, highs = spans[:, :, 0].max(axis=1), spans[:, :, 1].min(axis=1)
        if (shared := highs - lows > TOUCH).any():
            first, second = np.ptp(spans[shared], axis=(0, 2))
            return Overlap(float(lows[shared].min()), float(highs[shared].max()), first < second - TOUCH)
    return None


def _are_near(first: Any, second: Any) -> bool:
    bounds = first.BoundBox
    bounds.enlarge(vector_of((PLAY, 0, 0)).x)
    return bool(bounds.intersect(second.BoundBox))


def _is_on(face: Simple, point: Vec, axis: Vec) -> bool:
    return norm(across(minus(face.centre, point), axis)) < PLAY


def _fitting_cylinders(
    sides: tuple[Side, Side], point: Vec, axis: Vec, turns: bool
) -> Iterator[tuple[Simple, Simple]]:
    for a, b in itertools.product(*(side.faces("cylinder", axis) for side in sides)):
        fits = a.hollow != b.hollow and abs(a.radius - b.radius) < PLAY and _is_on(a, b.centre, axis)
        if fits and (not turns or _is_on(a, point, axis)):
            yield a, b


def _fitting_planes(sides: tuple[Side, Side], axis: Vec) -> Iterator[tuple[Simple, Simple]]:
    for a, b in itertools.product(*(side.faces("plane", axis, along=False) for side in sides)):
        if dot(a.axis, b.axis) < _TILT**2 - 1 and abs(_gap(a, b)) < PLAY:
            lows, highs = zip(*(span(f.face, a.centre, cross(axis, a.axis)) for f in (a, b)), strict=True)
            if min(highs) - max(lows) > TOUCH:
                yield a, b


def _gap(first: Simple, second: Simple) -> float:
    return dot(minus(second.centre, first.centre), first.axis)


def thread_radius(sides: tuple[Side, Side], point: Vec, axis: Vec) -> float | None:
    """Halfway between the bore of the nut and the crest of the screw in it."""
    faces = ([face for face in side.faces("cylinder", axis) if _is_on(face, point, axis)] for side in sides)
    fits = []
    for pair in itertools.product(*faces):
        crest, bore = sorted(pair, key=lambda face: face.hollow)
        engaged = abs(dot(minus(crest.centre, bore.centre), axis)) < (crest.length + bore.length) / 2 - TOUCH
        if engaged and bore.hollow != crest.hollow and crest.radius - bore.radius > -PLAY:
            fits += [(bore.radius, crest.radius)] if crest.radius < _DEEPEST_THREAD * bore.radius else []
    return sum(min(fits, key=lambda fit: (fit[0], -fit[1]))) / 2 if fits else None


def patch(sides: tuple[Side, Side], axis: Vec) -> Patch | None:
    """What the nearest faces across an axis have in common, of those that look at each other."""
    pairs = itertools.product(*(side.faces("plane", axis) for side in sides))
    facing = [(_gap(a, b), a, b) for a, b in pairs if dot(a.axis, b.axis) < 0 and _gap(a, b) > -PLAY]
    faces, nearest, excess = [], None, 0.0
    for gap, a, b in sorted(facing, key=lambda entry: abs(entry[0])):
        if nearest is not None and abs(gap) > nearest + TOUCH:
            break
        try:
            common = a.face.translated(vector_of(plus((0, 0, 0), a.axis, gap))).common(b.face).Faces
        except shape_errors():
            continue
        if common:
            faces += common
            nearest = abs(gap) if nearest is None else nearest
            excess += area(b) - area(a)
    return None if nearest is None else Patch(faces, nearest, excess > TOUCH**1.5)


def mean_radius(faces: list[Any], point: Vec, axis: Vec) -> float:
    """The mean distance of flat faces from an axis: the lever of their friction under even pressure.

    By Green's theorem the integral of r over a face is that of r^3 / 3 over the angle round its edges.
    """
    nodes, weights = np.polynomial.legendre.leggauss(48)
    moment = surface = 0.0
    for face in faces:
        integrals = np.zeros(2)
        for edge in face.Edges:
            first, last = edge.ParameterRange
            places = (first + last) / 2 + nodes * (last - first) / 2
            arms = np.array([across(minus(point_of(edge.valueAt(u)), point), axis) for u in places])
            sweep = np.cross(arms, [point_of(edge.derivative1At(u)) for u in places]) @ axis
            sweep *= weights * (last - first) / 2 * (-1 if edge.Orientation == "Reversed" else 1)
            integrals += sweep @ np.linalg.norm(arms, axis=1) / 3, sweep.sum() / 2
        moment, surface = moment + abs(integrals[0]), surface + abs(integrals[1])
    return float(moment / surface)
