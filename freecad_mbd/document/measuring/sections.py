"""Exact sections of a solid across one direction, in the solid's own axes.

FreeCAD's own sections only approximate the curve of an extruded spline. So a wall, which is a face that
runs along the direction, gives the curve of its own surface, trimmed where its edges cross the cut.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise, product

import numpy as np
from numpy.typing import NDArray

from ...spatial import Array, Vec
from ...spatial.transforms import transform_points
from ...spatial.vec3 import ZERO
from ...spatial.vectors import as_vec
from ..geometry.brep import CONFUSION, DEGENERATE, extent_along, faces_at, rough_areas, shape_errors
from ..geometry.element_geometry import are_parallel
from ..internal_units import MM, point_of, vector_of
from ..session import App, Part
from .edge_chains import Chain, Coedge, chained, flattening, is_closed, moved_edge
from .edge_conversion import coedge_along, coedges_of

PARALLEL = 1e-5  # rad
SAME_HEIGHT = 1e-6  # m; heights that are nearer than this are one
_MAX_DRAFT = 1e-4  # rad; the slope of a face that still counts as none, along a cut
_AT_END = 1e-7  # of a face's parameter range; a cut this near to an end of it is on the seam
_ROOT = 1e-14  # of an edge's parameter, so that the section's corners are exact
BaseCurve = tuple["Part.Curve", Callable[["App.Vector"], float]]  # and the parameter of a point on it


@dataclass(frozen=True, eq=False)
class FaceExtent:
    """A face relative to the direction: a "wall" along it, a "cap" across it, or a "slope"."""

    kind: str
    low: float  # m along the direction
    high: float
    normal_signs: frozenset[int]  # 1 if any of it looks along the direction, and -1 if against
    equator: float | None = None  # the height of its ridge, or where it may stand upright

    def shifted(self, by: float) -> FaceExtent:
        equator = None if self.equator is None else self.equator + by
        return FaceExtent(self.kind, self.low + by, self.high + by, self.normal_signs, equator)


class SectionedSolid:
    """A solid with its measurements cached, since a study is read far more often than its parts change."""

    def __init__(self, shape: Part.Shape) -> None:
        box = shape.BoundBox
        if shape.isInside(box.Center + vector_of((MM, MM, MM)) * box.DiagonalLength, CONFUSION, False):
            shape = shape.reversed()  # it is inside out
        self.shape, self.faces = shape, shape.Faces
        self._slicers: dict[Vec, Slicer] = {}

    @cached_property
    def areas(self) -> Array:
        """Roughly each face's fraction of the surface."""
        areas = rough_areas(self.faces)
        return areas / areas.sum()

    @cached_property
    def normals(self) -> Array:
        """The outward normals at nine points of each face: (faces, 9, 3)."""
        return np.array([list(_normals(face)) for face in self.faces])

    @cached_property
    def axes(self) -> list[Array]:
        """The directions along which it may have been extruded, those that fit most of its surface first."""
        found: list[Array] = []
        for index in np.argsort(-self.areas, kind="stable")[:60]:
            _, strengths, ways = np.linalg.svd(self.normals[index])
            rank = int((strengths > PARALLEL).sum())
            way = ways[0] if rank == 1 else ways[2]
            if rank < 3 and not any(are_parallel(way, other, PARALLEL) for other in found):
                found.append(way)
        return sorted(found, key=lambda way: -round(self.prismatic_share(way), 6))

    def kinds(self, direction: Array | Vec) -> NDArray[np.str_]:
        is_wall = abs(self.normals @ direction).max(axis=1) < PARALLEL
        is_cap = abs(np.cross(self.normals, direction)).max(axis=(1, 2)) < PARALLEL
        return np.where(is_wall, "wall", np.where(is_cap, "cap", "slope"))

    def prismatic_share(self, direction: Array | Vec) -> float:
        return float(self.areas[self.kinds(direction) != "slope"].sum())

    def slicer(self, direction: Array | Vec) -> Slicer:
        """The slicer along a direction, which is snapped to one of `axes` if it is nearly that."""
        own = next((way for way in self.axes if are_parallel(way, direction, PARALLEL)), direction)
        key = as_vec(np.multiply(own, np.sign(np.dot(own, direction))))
        if key not in self._slicers:
            self._slicers[key] = Slicer(self, key)
        return self._slicers[key]

    def faces_at(self, element: Part.Shape) -> list[int]:
        """The indices of a face, or of the faces that meet at an edge or a vertex."""
        found = faces_at(self.shape, element)
        return [index for index, face in enumerate(self.faces) if any(map(face.isSame, found))]

    @cached_property
    def neighbours(self) -> list[set[int]]:
        codes = [[edge.hashCode() for edge in face.Edges] for face in self.faces]
        users: dict[int, set[int]] = {}
        for index, own in enumerate(codes):
            for code in own:
                users.setdefault(code, set()).add(index)
        return [set().union(*(users[code] for code in own)) - {index} for index, own in enumerate(codes)]


def _normals(face: Part.Face) -> Iterator[Vec]:
    u0, u1, v0, v1 = face.ParameterRange
    for across, up in product((0.07, 0.43, 0.91), repeat=2):
        try:
            yield tuple(face.normalAt(u0 + across * (u1 - u0), v0 + up * (v1 - v0)))
        except shape_errors():  # at a point where the surface has no normal
            yield ZERO


class Slicer:
    """Cuts a solid at any height along one direction."""

    def __init__(self, solid: SectionedSolid, direction: Vec) -> None:
        self.solid, self.direction = solid, np.array(direction)
        self.extents = [self._extent(index, str(kind)) for index, kind in enumerate(solid.kinds(direction))]
        self._ridges = {index for index in range(len(self.extents)) if self._rises_from_ridge(index)}
        for index in self._ridges:
            self.extents[index] = replace(self.extents[index], equator=self.extents[index].low)
        self._sections: dict[float, list[Chain]] = {}
        self._traces: dict[tuple[int, float, float], Coedge] = {}

    def _height(self, point: App.Vector) -> float:
        return float(self.direction @ point_of(point))

    def _extent(self, index: int, kind: str) -> FaceExtent:
        face, tilts = self.solid.faces[index], self.solid.normals[index] @ self.direction
        normal_signs = frozenset(way for way in (1, -1) if (way * tilts).max() > PARALLEL)
        if kind != "slope":
            heights = [self._height(point) for edge in face.Edges for point in _sample_points(edge)]
            return FaceExtent(kind, min(heights), max(heights), normal_signs)
        low, high = extent_along(face, ZERO, tuple(self.direction))
        if tilts.min() > _MAX_DRAFT or tilts.max() < -_MAX_DRAFT:
            return FaceExtent(kind, low, high, normal_signs)
        centre = getattr(face.Surface, "Center", None)
        return FaceExtent(
            kind, low, high, normal_signs, (low + high) / 2 if centre is None else self._height(centre)
        )

    def _rises_from_ridge(self, index: int) -> bool:
        """Whether a face slopes upward from a level edge that it shares with one that slopes downward."""
        extent = self.extents[index]
        if extent.kind != "slope" or extent.normal_signs != {1} or extent.equator is not None:
            return False
        beside = (self.extents[other] for other in self.solid.neighbours[index])
        return any(
            f.kind == "slope" and f.normal_signs == {-1} and abs(f.high - extent.low) < SAME_HEIGHT
            for f in beside
        )

    def walls_from(self, faces: Iterable[int]) -> set[int]:
        """The faces that a pick of these stands for: chamfers and flat ends lead on to their walls."""
        faces = set(faces)
        if upright := {i for i in faces if self.extents[i].kind == "wall"}:
            return upright
        reached = set(faces)
        for index in faces:
            if (cap := self.extents[index]).kind == "cap":  # not the hub that stands on it
                for other in self.solid.neighbours[index]:
                    beside = self.extents[other]
                    if (
                        beside.low < cap.low - SAME_HEIGHT
                        if 1 in cap.normal_signs
                        else beside.high > cap.high + SAME_HEIGHT
                    ):
                        reached.add(other)
        waiting = list(reached)
        while waiting:
            if self.extents[index := waiting.pop()].kind == "slope":
                new = {i for i in self.solid.neighbours[index] - reached if self.extents[i].kind != "cap"}
                reached |= new
                waiting += new
        return {index for index in reached if self.extents[index].kind != "cap"}

    def section(self, height: float) -> list[Chain]:
        """Its loops, with the material on their left as seen from the direction's tip.

        They are only right when flattened: a wall's curve is left at whatever height it has.
        """
        height = round(height, 11)
        if height not in self._sections:
            coedges = [
                coedge
                for index, extent in enumerate(self.extents)
                if extent.kind != "cap" and extent.low < height < extent.high
                for coedge in self._cut(index, height)
            ]
            loops = chained(coedges, are_directed=True)
            if not all(map(is_closed, loops)):
                raise ValueError("a section does not close")
            self._sections[height] = loops
        return self._sections[height]

    def _cut(self, index: int, height: float) -> list[Coedge]:
        face = self.solid.faces[index]
        if self.extents[index].kind == "wall" and (curve := self._base_curve(face, height)) is not None:
            return [self._trace(index, curve, *ends) for ends in self._intervals(face, curve, height)]
        plane = Part.Plane(vector_of(height * self.direction), vector_of(self.direction))
        coedges = [self._directed(index, coedge) for coedge in coedges_of(face.section(plane.toShape()))]
        # A ridge meets a wall squarely.
        is_ridge = index in self._ridges and height - self.extents[index].low < SAME_HEIGHT
        return [replace(coedge, slopes=False) for coedge in coedges] if is_ridge else coedges

    def _base_curve(self, face: Part.Face, height: float) -> BaseCurve | None:
        """A curve that covers the wall's cut, and the function that gives a point's parameter on it."""
        surface, along = face.Surface, vector_of(self.direction).normalize()
        u0, u1, v0, v1 = face.ParameterRange
        if surface.TypeId == "Part::GeomPlane":
            start, way = face.valueAt(u0, v0), surface.Axis.cross(along).normalize()
            return Part.Line(start, start + way), lambda point: (point - start).dot(way)
        places = list(product(np.linspace(u0, u1, 4)[1:3], np.linspace(v0, v1, 4)[1:3]))
        for ruled in (1, 0):
            if all(face.tangentAt(*place)[ruled].cross(along).Length < PARALLEL for place in places):
                curve = surface.vIso(v0) if ruled else surface.uIso(u0)
                if surface.TypeId == "Part::GeomSurfaceOfExtrusion":
                    curve = surface.BasisCurve
                return curve, _Parameter(face, curve, 1 - ruled)
        return None

    def _intervals(self, face: Part.Face, base: BaseCurve, height: float) -> list[tuple[float, float]]:
        curve, parameter = base
        cuts = sorted(parameter(point) for edge in face.Edges for point in self._crossings(edge, height))
        if isinstance(parameter, _Parameter):
            cuts = parameter.with_ends(cuts)
        along, intervals = vector_of(self.direction), []
        for first, last in pairwise(cuts):
            middle = curve.value((first + last) / 2)
            if (middle - curve.value(first)).Length < DEGENERATE:
                continue
            place = face.Surface.parameter(middle + along * (height - self._height(middle)))
            if _is_on(face, *place):
                intervals.append((first, last))
        return intervals

    def _crossings(self, edge: Part.Edge, height: float) -> Iterator[App.Vector]:
        from scipy.optimize import brentq

        def above(parameter: float) -> float:
            return self._height(edge.valueAt(parameter)) - height

        if not edge.Degenerated:
            stations = np.linspace(
                edge.FirstParameter, edge.LastParameter, len(_sample_points(edge))
            ).tolist()
            for (first, a), (last, b) in pairwise(zip(stations, map(above, stations), strict=True)):
                if (a < 0) != (b < 0):
                    yield edge.valueAt(brentq(above, first, last, xtol=_ROOT))

    def _trace(self, index: int, base: BaseCurve, first: float, last: float) -> Coedge:
        key = index, round(first, 9), round(last, 9)
        if key not in self._traces:
            self._traces[key] = self._directed(index, coedge_along(base[0], first, last))
        return self._traces[key]

    def _directed(self, index: int, coedge: Coedge) -> Coedge:
        """The coedge projected to height zero, and directed with the material on its left."""
        face, points = self.solid.faces[index], coedge.points
        steps = np.linspace(0, len(points) - 2, 3).round().astype(int)
        chords = points[steps + 1] - points[steps]
        places = (points[steps + 1] + points[steps]) / 2 if len(points) == 2 else points[steps]
        if self.extents[index].kind == "wall":  # its curve may lie far from the face
            middle = (self.extents[index].low + self.extents[index].high) / 2
            places = transform_points(flattening(self.direction, middle), places)
        normals = np.array([tuple(face.normalAt(*face.Surface.parameter(vector_of(p)))) for p in places])
        flat = flattening(self.direction, 0.0)
        slopes = bool(abs(normals @ self.direction).max() > _MAX_DRAFT)
        coedge = Coedge(moved_edge(coedge.edge, flat), transform_points(flat, points), index, slopes)
        return coedge if (np.cross(normals, chords) @ self.direction).sum() > 0 else coedge.reversed()


class _Parameter:
    """Finds the parameter of a point on a wall's curve, within the face's own range."""

    def __init__(self, face: Part.Face, curve: Part.Curve, which: int) -> None:
        self._surface, self._which = face.Surface, which
        self._low, self._high = face.ParameterRange[2 * which : 2 * which + 2]
        self._period = curve.period() if curve.isPeriodic() else 0.0

    def __call__(self, point: App.Vector) -> float:
        value = self._surface.parameter(point)[self._which]
        if self._period:
            value -= self._period * round((value - (self._low + self._high) / 2) / self._period)
        return float(value)

    def with_ends(self, cuts: list[float]) -> list[float]:
        """The cuts with both ends of the range. A seam lies at both, but is found at only one."""
        near = _AT_END * (self._high - self._low)
        return [self._low, *(cut for cut in cuts if self._low + near < cut < self._high - near), self._high]


def _is_on(face: Part.Face, u: float, v: float) -> bool:
    surface, (u0, u1, v0, v1) = face.Surface, face.ParameterRange
    if surface.isUPeriodic():
        u -= surface.UPeriod() * round((u - (u0 + u1) / 2) / surface.UPeriod())
    if surface.isVPeriodic():
        v -= surface.VPeriod() * round((v - (v0 + v1) / 2) / surface.VPeriod())
    return bool(face.isPartOfDomain(u, v))


def _sample_points(edge: Part.Edge) -> list[App.Vector]:
    """Enough points of an edge to tell how far it rises and falls."""
    if edge.Degenerated:
        return [vertex.Point for vertex in edge.Vertexes]
    first, last = edge.ParameterRange
    count = 2 if edge.Curve.TypeId == "Part::GeomLine" else 17
    return [edge.valueAt(first + (last - first) * step / (count - 1)) for step in range(count)]
