"""Dividing a solid's faces by planes, so that a load can lie on a piece of a face. Lengths are in m."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ...errors import Cancelled
from ...spatial import Array
from ..geometry.brep import edge_points, inertia_matrix, shape_errors
from ..internal_units import MM, point_of, points_of, vector_of
from ..session import App, Part

_SLIVER = 0.02  # of the faces' extent; narrower pieces would need tiny elements
_EXACT = 1e-9  # m or rad; planes and points that differ by less are the same
_SAME_AREA = 1e-3  # splitting keeps the area, to within FreeCAD's integration of spline faces
_BIAS = 1e-5 * np.diag([2.0, 1.0, 0.0])  # of the trace; makes equal principal moments distinct


class Plane(NamedTuple):
    normal: Array
    level: float

    def height(self, points: Array) -> Array:
        return points @ self.normal - self.level


@dataclass
class LoadRegion:
    """Where a load bears: on the part of some faces that is above all of `bounds`."""

    faces: list[int]
    bounds: list[Plane] = field(default_factory=list)
    dividers: list[Plane] = field(default_factory=list)  # between the patches that share it unequally
    # The forces on patches with these centres, where it is known how the load is spread.
    expected: Callable[[Array], Array] | None = None
    contacts: list[tuple[int, Array]] = field(default_factory=list)  # a face, and points round a mate on it
    mates: list[Part.Face] = field(default_factory=list)  # the other side's faces that bear


class Patch(NamedTuple):
    """Faces that carry one uniform traction."""

    faces: list[int]
    area: float
    centre: Array


class FaceSplitter:
    """A solid, and the cuts that are planned in its faces."""

    def __init__(self, solid: Part.Solid, checkpoint: Callable[[], None]) -> None:
        self.solid, self.faces, self._checkpoint = solid, solid.Faces, checkpoint
        self.size = solid.BoundBox.DiagonalLength * MM
        self.rims = [
            [edge_points([edge], 25) for edge in face.Edges if not edge.Degenerated] for face in self.faces
        ]
        self.points = [
            np.vstack([*rims, *_inner_points(f)]) for f, rims in zip(self.faces, self.rims, strict=True)
        ]
        self._cuts: list[tuple[Plane, set[int]]] = []

    def cut(self, faces: Iterable[int], normal: Array, level: Any) -> Plane:
        """Plan a cut, a little aside if it would leave a sliver. Returns the plane as it will be."""
        faces = list(faces)
        heights = {index: self.points[index] @ normal for index in faces}
        margin = _SLIVER * min(np.ptp(np.concatenate(list(heights.values()))), self.size / 4)
        for other, cut in self._cuts:
            sign = np.sign(other.normal @ normal)
            is_parallel = np.allclose(sign * other.normal, normal, atol=_EXACT)
            if is_parallel and abs(sign * other.level - level) < margin and cut.intersection(faces):
                level = sign * other.level
                break
        else:
            levels = [rim @ normal for index in faces for rim in self.rims[index]]
            ends = np.array(
                [end for along in levels for end in (along[0], along[-1], along.min(), along.max())]
            )
            tried = level + margin * np.array([0, 1, -1, 2, -2, 3, -3])
            distances = abs(tried[:, None] - ends)
            distances[0, distances[0] < _EXACT] = margin
            level = float(tried[np.minimum(distances.min(axis=1, initial=margin), 0.6 * margin).argmax()])
        low, high = level - margin / 2, level + margin / 2
        crossed = {i for i in faces if heights[i].min() < low and heights[i].max() > high}
        self._cuts.append((Plane(normal, level), crossed))
        return self._cuts[-1][0]

    def divided(self) -> SplitSolid:
        """The solid with its faces cut, or as it is if FreeCAD fails at that."""
        edges = []
        try:
            for plane, faces in self._cuts:
                self._checkpoint()
                if faces:
                    middle = np.array(point_of(self.solid.BoundBox.Center))
                    foot = vector_of(middle - plane.normal * plane.height(middle))
                    rim = Part.makeCircle(self.size / MM, foot, App.Vector(*plane.normal))
                    chosen = Part.makeCompound([self.faces[index] for index in sorted(faces)])
                    edges += chosen.section(Part.Face(Part.Wire(rim))).Edges
            if not edges:
                return SplitSolid(self.solid, self, self._checkpoint)
            (solid,) = self.solid.generalFuse(edges)[0].Solids
            if solid.isValid() and np.isclose(solid.Area, self.solid.Area, rtol=_SAME_AREA):
                return SplitSolid(solid, self, self._checkpoint)
        except Cancelled:
            raise
        except shape_errors():
            pass
        return SplitSolid(self.solid, self, self._checkpoint, is_as_planned=False)


class SplitSolid:
    """The solid that is meshed, with the original face that each of its faces was cut from."""

    def __init__(
        self,
        solid: Part.Solid,
        splitter: FaceSplitter,
        checkpoint: Callable[[], None],
        is_as_planned: bool = True,
    ) -> None:
        self.solid, self.is_as_planned, faces = solid, is_as_planned, solid.Faces
        self.areas = np.array([face.Area for face in faces]) * MM**2
        self.centres = points_of(face.CenterOfMass for face in faces)
        same = {face.hashCode(): index for index, face in enumerate(splitter.faces)}
        parents = []
        for face in faces:
            checkpoint()
            index = same.get(face.hashCode())
            parents.append(
                index
                if index is not None and splitter.faces[index].isSame(face)
                else parent_face(face, splitter)
            )
        self._parents = np.array(parents)

    def faces_of(self, region: LoadRegion) -> list[int]:
        whole = np.isin(self._parents, region.faces)
        inside = whole.copy()
        for plane in region.bounds:
            inside &= plane.height(self.centres) > -_EXACT
        return np.flatnonzero(inside if inside.any() else whole).tolist()

    def cells(self, region: LoadRegion) -> dict[tuple[bool, ...], Patch]:
        """The patches, by the side of each divider that they are on."""
        groups: dict[tuple[bool, ...], list[int]] = {}
        for index in self.faces_of(region):
            sides = tuple(bool(plane.height(self.centres[index]) > _EXACT) for plane in region.dividers)
            groups.setdefault(sides, []).append(index)
        return {sides: self.patch(faces) for sides, faces in groups.items()}

    def patch(self, faces: list[int]) -> Patch:
        areas = self.areas[faces]
        return Patch(faces, float(areas.sum()), areas @ self.centres[faces] / areas.sum())

    def spread(self, faces: list[int]) -> tuple[Array, Array]:
        """The principal directions of some faces' area as rows, and its extent along each, widest first."""
        whole, moments, every = self.patch(faces), np.zeros((3, 3)), self.solid.Faces
        for index in faces:
            inertia = inertia_matrix(every[index]) * MM**4
            arm = self.centres[index] - whole.centre
            moments += np.trace(inertia) / 2 * np.eye(3) - inertia + self.areas[index] * np.outer(arm, arm)
        return principal_axes(moments / whole.area)


def principal_axes(moments: Array) -> tuple[Array, Array]:
    """As `SplitSolid.spread`, from second moments. Where two are equal, the part's own axes are preferred."""
    values, vectors = np.linalg.eigh(moments + np.trace(moments) * _BIAS)
    return vectors.T[::-1], np.sqrt(np.maximum(values[::-1], 0.0))


def _inner_points(face: Part.Face, count: int = 5) -> list[Array]:
    u0, u1, v0, v1 = face.ParameterRange
    shares = (np.arange(count) + 0.47) / count
    places = ((u0 + (u1 - u0) * a, v0 + (v1 - v0) * b) for a in shares for b in shares)
    return [np.array(point_of(face.valueAt(*place))) for place in places if face.isPartOfDomain(*place)]


def parent_face(face: Part.Face, splitter: FaceSplitter) -> int:
    """The index of the solid's face that this one lies on, or -1."""
    inner = _inner_points(face, 3) or _inner_points(face, 25)
    if not inner:
        return -1
    point = Part.Vertex(vector_of(inner[len(inner) // 2]))
    distances = {}
    for index, whole in enumerate(splitter.faces):
        box = whole.BoundBox
        box.enlarge(0.01 * splitter.size / MM)
        if box.isInside(point.Point):
            distances[index] = whole.distToShape(point)[0]
    return min(distances, key=distances.__getitem__, default=-1)
