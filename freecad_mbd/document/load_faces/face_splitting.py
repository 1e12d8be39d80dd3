"""Dividing a solid's faces by planes, so that a load can lie on a piece of a face. Lengths are in m."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ...errors import Cancelled
from ...spatial import Array
from ...spatial.vectors import unit
from ..geometry.brep import (
    CONFUSION,
    bounds,
    boxes_meet,
    boxes_of,
    edge_points,
    inertia_matrix,
    middle_parameters,
    shape_errors,
)
from ..internal_units import MM, point_of, points_of, vector_of
from ..session import Part
from .perforated_faces import PerforatedFace

_SLIVER = 0.02  # of the faces' extent; narrower pieces would need tiny elements
_SPOT_SLIVER = 0.05  # of a spot's extent, where that is less
_REACH = 4  # slivers; a cut may be moved by three, and must then keep clear by one
_BOX_SLACK = 0.1  # of a face's box, which FreeCAD may take from a coarse mesh
_EVERYWHERE = np.array([[-np.inf] * 3, [np.inf] * 3])
_EXACT = 1e-9  # m or rad; planes and points that differ by less are the same
_SAME_AREA = 1e-3  # splitting keeps the area, to within FreeCAD's integration of spline faces
_BIAS = 1e-5 * np.diag([2.0, 1.0, 0.0])  # of the trace; makes equal principal moments distinct


class Plane(NamedTuple):
    normal: Array
    level: float
    sliver: float = 0.0  # a face that reaches less far across it is not cut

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
    # A box round the load, if it is only on a spot of its faces. Its cuts then end at its bounds.
    spot: Array | None = None


class Patch(NamedTuple):
    """Faces that carry one uniform traction."""

    faces: list[int]
    area: float
    centre: Array


class _Cut(NamedTuple):
    plane: Plane
    crossed: set[int]  # faces
    region: LoadRegion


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
        self.surfaces = [face.Surface for face in self.faces]
        self.perforated = list(map(PerforatedFace, self.faces))
        boxes = boxes_of(self.faces)
        self._middle = bounds(boxes).mean(axis=0)
        slack = _BOX_SLACK * np.ptp(boxes, axis=1) + MM * solid.getTolerance(1)
        self.loose_boxes = boxes + np.stack([-slack, slack], axis=1)
        self._rim_boxes = [np.reshape([bounds(rim) for rim in rims], (-1, 2, 3)) for rims in self.rims]
        self._cuts: list[_Cut] = []
        self._spots = np.zeros((0, 2, 3))  # of each cut
        self._sections: dict[Hashable, list[Part.Edge]] = {}

    def cut(self, region: LoadRegion, normal: Array, level: Any) -> Plane:
        """Plan a cut of a region's faces, a little aside if it would leave a sliver. Returns its plane."""
        faces, spot = region.faces, _EVERYWHERE if region.spot is None else region.spot
        heights = {index: self.points[index] @ normal for index in faces}
        margin = _SLIVER * min(np.ptp(np.concatenate(list(heights.values()))), self.size / 4)
        margin = min(margin, _SPOT_SLIVER * (spot[1] - spot[0]).max())
        for near in np.flatnonzero(boxes_meet(self._spots, spot, _REACH * margin)):
            other, crossed, _ = self._cuts[near]
            sign = np.sign(other.normal @ normal)
            is_close = abs(sign * other.level - level) < margin and crossed.intersection(faces)
            if is_close and np.allclose(sign * other.normal, normal, atol=_EXACT):
                level = sign * other.level
                break
        else:
            levels = [
                self.rims[index][rim] @ normal
                for index in faces
                for rim in np.flatnonzero(boxes_meet(self._rim_boxes[index], spot, _REACH * margin))
            ]
            ends = np.array(
                [end for along in levels for end in (along[0], along[-1], along.min(), along.max())]
            )
            tried = level + margin * np.array([0, 1, -1, 2, -2, 3, -3])
            distances = abs(tried[:, None] - ends)
            distances[0, distances[0] < _EXACT] = margin
            level = float(tried[np.minimum(distances.min(axis=1, initial=margin), 0.6 * margin).argmax()])
        low, high = level - margin / 2, level + margin / 2
        crossed = {i for i in faces if heights[i].min() < low and heights[i].max() > high}
        self._cuts.append(_Cut(plane := Plane(normal, level, margin), crossed, region))
        self._spots = np.concatenate([self._spots, spot[None]])
        return plane

    def divided(self) -> SplitSolid:
        """The solid with its faces cut, or as it is if FreeCAD fails at that."""
        try:
            if not (edges := self._edges()):
                return SplitSolid(self.solid, self, self._checkpoint)
            (solid,) = self.solid.generalFuse(edges)[0].Solids
            solid.ElementMap = {}  # nothing needs the history of its faces, which slows each use of one
            self._checkpoint()
            if solid.isValid() and np.isclose(solid.Area, self.solid.Area, rtol=_SAME_AREA):
                return SplitSolid(solid, self, self._checkpoint)
        except Cancelled:
            raise
        except shape_errors():
            pass
        return SplitSolid(self.solid, self, self._checkpoint, is_as_planned=False)

    def _edges(self) -> list[Part.Edge]:
        """Cuts that ran on across a face would divide it into as many pieces as the square of its loads."""
        crossed_by = {id(cut.plane): cut.crossed for cut in self._cuts}
        used = {}
        for plane, crossed, region in self._cuts:
            self._checkpoint()
            groups: dict[tuple[int, ...], list[int]] = {}
            limits = [] if region.spot is None else region.bounds
            for face in sorted(crossed):  # a bound that leaves a face whole must not end a cut in it
                own = tuple(i for i, limit in enumerate(limits) if face in crossed_by[id(limit)])
                groups.setdefault(own, []).append(face)
            for own, faces in groups.items():
                planes = [plane, *(limits[i] for i in own)]
                key = (*faces, *((*each.normal, each.level) for each in planes))
                if key not in self._sections:
                    self._sections[key] = self._section(faces, *planes)
                used[key] = self._sections[key]
        return [edge for edges in used.values() for edge in edges]

    def _section(self, faces: list[int], plane: Plane, *limits: Plane) -> list[Part.Edge]:
        """Where a plane meets some faces, above all the limits."""
        middle = self._middle
        first = unit(np.cross(plane.normal, np.eye(3)[abs(plane.normal).argmin()]))
        sides = self.size * np.array([first, np.cross(plane.normal, first)])
        corners = middle - plane.normal * plane.height(middle) + np.vstack([sides, -sides])
        for limit in limits:
            if np.ptp(limit.height(corners)) > _EXACT:  # one that is parallel does not end it
                corners = _clipped(corners, limit)
            if len(corners) < 3:
                return []
        box = bounds(corners)
        chosen = Part.makeCompound([self.perforated[index].within(box) for index in faces])
        outline = Part.makePolygon([vector_of(corner) for corner in (*corners, corners[0])])
        return list(chosen.section(Part.Face(outline)).Edges)


def _clipped(corners: Array, plane: Plane) -> Array:
    """The part of a convex polygon that is above a plane."""
    heights, kept = plane.height(corners), []
    heights[abs(heights) < _EXACT] = 0
    for index, (corner, height) in enumerate(zip(corners, heights, strict=True)):
        if height * (before := heights[index - 1]) < 0:
            kept.append(corner + (corners[index - 1] - corner) * height / (height - before))
        if height >= 0:
            kept.append(corner)
    return np.array(kept)


class SplitSolid:
    """The solid that is meshed, with the original face that each of its faces was cut from."""

    def __init__(
        self,
        solid: Part.Solid,
        splitter: FaceSplitter,
        checkpoint: Callable[[], None],
        is_as_planned: bool = True,
    ) -> None:
        self.solid, self.is_as_planned, self._faces = solid, is_as_planned, solid.Faces
        faces = self._faces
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
        if region.spot is not None and self.is_as_planned:  # the rest of a face may have its centre there too
            for index in np.flatnonzero(inside):
                corners = edge_points(self._faces[index].Edges, 5)
                inside[index] = all(
                    plane.height(corners).min() > -plane.sliver - _EXACT for plane in region.bounds
                )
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
        whole, moments = self.patch(faces), np.zeros((3, 3))
        for index in faces:
            inertia = inertia_matrix(self._faces[index]) * MM**4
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
    corners, surface = points_of(vertex.Point for vertex in face.Vertexes), face.Surface
    # With its corners swapped, a box meets those that hold it.
    holding = np.flatnonzero(boxes_meet(splitter.loose_boxes, bounds(corners)[::-1])) if len(corners) else ()
    alike = [index for index in holding if splitter.surfaces[index].TypeId == surface.TypeId]
    if len(alike) > 1:
        alike = [index for index in alike if _has_surface(face, splitter.surfaces[index])]
    if len(alike) == 1:
        return int(alike[0])
    inner = _inner_points(face, 3) or _inner_points(face, 25)
    if not inner:
        return -1
    point = Part.Vertex(vector_of(place := inner[len(inner) // 2]))
    near = np.flatnonzero(boxes_meet(splitter.loose_boxes, bounds(place), 0.01 * splitter.size)).tolist()
    return min(near, key=lambda index: splitter.faces[index].distToShape(point)[0], default=-1)


def _has_surface(face: Part.Face, surface: Part.GeometrySurface) -> bool:
    """A piece of a face keeps the parameters of its surface."""
    places = middle_parameters(face), face.ParameterRange[::2]
    try:
        return all(surface.value(*place).isEqual(face.valueAt(*place), CONFUSION) for place in places)
    except shape_errors():
        return False
