"""The intersection of two coplanar faces, and its area integrals.

FreeCAD's boolean takes seconds for perforated plates, so the holes that cut nothing are kept out of it.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from ...spatial import Array, Mask, Vec
from ...spatial.vectors import as_vec
from ..geometry.brep import TOUCH, box_of, shape_errors
from ..internal_units import MM, point_of, points_of
from ..session import Part

_MANY_HOLES = 20
_SAG = 1e-4  # of the polygon that stands for an outline, as a share of its size
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(48)


class Area(NamedTuple):
    """Flat faces, less some round holes in them."""

    faces: list[Part.Face]
    holes: Array  # a row of centre and radius for each, m

    @property
    def centre(self) -> Vec:
        centres = [*(point_of(face.CenterOfMass) for face in self.faces), *self.holes[:, :3]]
        areas = [*(face.Area * MM**2 for face in self.faces), *(-np.pi * self.holes[:, 3] ** 2)]
        return as_vec(np.average(centres, axis=0, weights=areas))

    def mean_radius(self, point: Vec, axis: Vec) -> float:
        """The mean distance from an axis: the lever of friction under even pressure.

        By Green's theorem the integral of r over a face is that of r^3 / 3 over the angle round its edges.
        """
        moment, surface = np.abs([_face_integrals(face, point, axis) for face in self.faces]).sum(0)
        arms = np.cross(self.holes[:, :3] - point, axis)
        offset, radius = np.linalg.norm(arms, axis=1)[:, None], self.holes[:, 3:]
        along = offset * np.cos(np.pi * (_NODES + 1) / 2)  # half of each rim, which is symmetric
        distance = np.sqrt(abs(offset**2 + radius**2 + 2 * radius * along))
        moment -= (distance * radius * (radius + along) @ _WEIGHTS).sum() * np.pi / 3
        return float(moment / (surface - np.pi * (radius**2).sum()))


def _face_integrals(face: Part.Face, point: Vec, axis: Vec) -> Array:
    """The integral of the distance from the axis over a face, and its area, by Gauss quadrature."""
    integrals = np.zeros(2)
    for edge in face.Edges:
        first, last = edge.ParameterRange
        places = (first + last) / 2 + _NODES * (last - first) / 2
        arms = points_of(map(edge.valueAt, places)) - point
        arms -= np.outer(arms @ axis, axis)
        sweep = np.cross(arms, points_of(map(edge.derivative1At, places))) @ axis
        sweep *= _WEIGHTS * (last - first) / 2 * (-1 if edge.Orientation == "Reversed" else 1)
        integrals += sweep @ np.linalg.norm(arms, axis=1) / 3, sweep.sum() / 2
    return integrals


def joined(areas: list[Area]) -> Area:
    return Area([face for area in areas for face in area.faces], np.concatenate([a.holes for a in areas]))


def common_area(first: Part.Face, second: Part.Face, normal: Vec) -> Area:
    if first.countElement("Wire") + second.countElement("Wire") <= _MANY_HOLES:
        return Area(first.common(second).Faces, np.zeros((0, 4)))
    one, other = _Holes(first), _Holes(second)
    apart = np.sqrt(sum((one.circles[:, None, k] - other.circles[:, k]) ** 2 for k in range(3)))
    radii, others = one.circles[:, 3:], other.circles[:, 3]
    # A hole that lies within a round hole of the other face takes nothing more away.
    covers = (apart + others < radii + TOUCH) & one.is_round[:, None]
    covered = (apart + radii < others + TOUCH) & other.is_round & ~covers
    idle = covered.any(1), covers.any(0)
    meet = (apart < radii + others + TOUCH) & ~idle[0][:, None] & ~idle[1]
    faces, holes = [], []
    for own, facing, is_idle, meets in ((one, other, idle[0], meet), (other, one, idle[1], meet.T)):
        is_clear, is_within = facing.locate(own.circles, normal)
        is_lone = own.is_round & is_clear & ~is_idle & ~meets.any(1)
        holes.append(own.circles[is_lone & is_within])
        faces.append(own.without(is_lone | is_idle))
    return Area(faces[0].common(faces[1]).Faces, np.concatenate(holes))


class _Holes:
    """The holes of a face. One that is not round is represented by a circle that encloses it."""

    def __init__(self, face: Part.Face) -> None:
        self._face, self._outline = face, face.OuterWire
        self._wires = [wire for wire in face.Wires if not wire.isSame(self._outline)]
        rows = np.reshape([_circle(wire) for wire in self._wires], (-1, 5))
        self.circles, self.is_round = rows[:, :4], rows[:, 4] > 0

    def without(self, chosen: Mask) -> Part.Face:
        wires = [self._wires[index] for index in np.flatnonzero(chosen)]
        return self._face.removeShape(wires) if wires else self._face

    def locate(self, circles: Array, normal: Vec) -> tuple[Mask, Mask]:
        """Whether each circle is well clear of the face's outline, and whether its centre is within it."""
        sag = _SAG * self._outline.BoundBox.DiagonalLength
        is_clear, angle = np.ones(len(circles), bool), np.zeros(len(circles))
        for start, end in _sides(self._outline, sag):
            arms, side = start - circles[:, :3], end - start
            share = (-arms @ side / max(float(side @ side), TOUCH**2)).clip(0, 1)
            is_clear &= np.linalg.norm(arms + np.outer(share, side), axis=1) > circles[:, 3] + 4 * MM * sag
            angle += np.arctan2(arms @ np.cross(side, normal), (arms * (arms + side)).sum(1))
        return is_clear, abs(angle) > np.pi


def _sides(wire: Part.Wire, sag: float) -> Iterator[tuple[Array, Array]]:
    """The sides of a polygon along a wire, all in one sense. `sag` is the deflection in mm."""
    for edge in wire.Edges:
        corners = points_of(edge.discretize(Deflection=sag))
        yield from itertools.pairwise(corners[::-1] if edge.Orientation == "Reversed" else corners)


def _circle(wire: Part.Wire) -> tuple[float, ...]:
    """A wire's enclosing circle as x, y, z and radius, followed by 1 if the wire is that circle."""
    with suppress(AttributeError, *shape_errors()):  # other curves have no radius
        circles = [(*point_of(c.Location), MM * c.Radius) for c in (edge.Curve for edge in wire.Edges)]
        if len(circles) == 1 or np.ptp(circles, axis=0).max() < TOUCH:
            return *circles[0], 1.0
    box = box_of(wire.copy(False))  # without the view's mesh, whose box is a little small
    return *box.mean(0), float(np.linalg.norm(box[1] - box[0])) / 2, 0.0
