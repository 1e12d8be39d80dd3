"""Recognises geometric primitives in vertices, edges, faces and solids that are placed in the world."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from ...spatial import Transform, Vec
from ...spatial.vec3 import ZERO, X, Z, across, cross, dot, minus, norm, plus, unit
from ..internal_units import MM, point_of
from ..session import Part
from .brep import TOUCH, edge_points, extent_along, middle_parameters
from .element_geometry import ALIGNED, are_parallel, shape_geometry

# A face or a solid stands for a box or a cylinder if it takes up this share of each of its sides.
_MIN_COVERAGE = 0.5


@dataclass(frozen=True)
class Primitive:
    """A point, circle, sphere, cylinder, plane or box, in m. A plane's `axis` is its outward normal."""

    kind: str
    centre: Vec
    axis: Vec = Z
    radius: float = 0.0
    length: float = 0.0  # of a cylinder, centred on `centre`
    hollow: bool = False
    x_axis: Vec = X  # of a box, whose z is `axis`
    size: Vec = ZERO
    face: Part.Face = field(default=None, compare=False)  # the face that it was recognised in

    @property
    def noun(self) -> str:
        return f"hollow {self.kind}" if self.hollow else self.kind

    def gap_to(self, other: Primitive) -> float:
        """How far the other's centre lies along this one's axis: between two planes, their distance."""
        return dot(minus(other.centre, self.centre), self.axis)


def recognise(element: Part.Shape) -> Primitive | None:
    """The primitive of a vertex, a circular edge, or a flat, cylindrical or spherical face; else None."""
    geometry = shape_geometry(element)
    if geometry.kind not in ("point", "circle", "sphere", "cylinder", "plane"):
        return None
    primitive = from_frame(geometry.kind, geometry.frame, geometry.radius)
    if element.ShapeType != "Face":
        return primitive
    primitive = replace(primitive, face=element)
    if primitive.kind == "plane":
        return primitive
    middle = middle_parameters(element)
    outward = minus(point_of(element.valueAt(*middle)), primitive.centre)
    primitive = replace(primitive, hollow=dot(outward, tuple(element.normalAt(*middle))) < 0)
    if primitive.kind == "sphere":
        return primitive
    return _between(primitive, *extent_along(element, primitive.centre, primitive.axis))


def from_frame(kind: str, frame: Transform, radius: float = 0.0) -> Primitive:
    axis, centre = map(tuple, frame[:3, 2:].T.tolist())
    return Primitive(kind, centre, axis, radius)


def _between(cylinder: Primitive, low: float, high: float) -> Primitive:
    return replace(cylinder, centre=plus(cylinder.centre, cylinder.axis, (low + high) / 2), length=high - low)


def primitive_faces(shape: Part.Shape, kind: str) -> list[Primitive]:
    found = (recognise(face) for face in shape.Faces if shape_geometry(face).kind == kind)
    return [primitive for primitive in found if primitive]


def area(primitive: Primitive) -> float:
    return float(primitive.face.Area) * MM**2


def recognise_solid(solid: Part.Solid) -> Primitive | None:
    """The sphere, cylinder or box that just encloses a solid, which may have holes, fillets and chamfers."""
    return _round_solid(solid, "sphere") or _round_solid(solid, "cylinder") or _box_solid(solid)


def _round_solid(solid: Part.Solid, kind: str) -> Primitive | None:
    faces = [face for face in primitive_faces(solid, kind) if not face.hollow]
    if not faces:
        return None
    outer = replace(max(faces, key=lambda face: face.radius), face=None)

    def offset(point: Vec) -> float:
        arm = minus(point, outer.centre)
        return norm(arm if kind == "sphere" else across(arm, outer.axis))

    rim = edge_points(solid.Edges, 9).tolist()
    if max(map(offset, rim), default=0.0) > outer.radius + TOUCH:
        return None
    if kind == "cylinder":
        outer = _between(outer, *extent_along(solid, outer.centre, outer.axis))
    covered_area = sum(area(f) for f in faces if outer.radius - f.radius < TOUCH and offset(f.centre) < TOUCH)
    whole = 2 * np.pi * outer.radius * (outer.length or 2 * outer.radius)
    return outer if covered_area > _MIN_COVERAGE * whole else None


def _box_solid(solid: Part.Solid) -> Primitive | None:
    planes = sorted(primitive_faces(solid, "plane"), key=area, reverse=True)
    side = next((plane for plane in planes if abs(dot(plane.axis, planes[0].axis)) < ALIGNED), None)
    if side is None:
        return None
    box = _bounding_box(solid, side.axis, planes[0].axis)
    for (index, axis), sign in itertools.product(enumerate(_axes(box)), (-1, 1)):
        level = dot(box.centre, axis) + sign * box.size[index] / 2
        covered = sum(
            area(plane)
            for plane in planes
            if are_parallel(plane.axis, axis) and abs(dot(plane.centre, axis) - level) < TOUCH
        )
        if covered < _MIN_COVERAGE * box.size[index - 1] * box.size[index - 2]:
            return None
    return box


def outline_primitive(plane: Primitive) -> Primitive | None:
    """The circle, or the box of no height, that a flat face nearly fills. Its holes do not count."""
    if plane.face is None:
        return None
    wire = plane.face.OuterWire
    edges = [shape_geometry(edge) for edge in sorted(wire.Edges, key=lambda edge: -edge.Length)]
    first = from_frame(edges[0].kind, edges[0].frame, edges[0].radius)
    if all(edge.kind == "circle" and abs(edge.frame[:3, 3] - first.centre).max() < TOUCH for edge in edges):
        return first
    if first.kind != "line":
        return None
    box = _bounding_box(wire, first.axis, plane.axis)
    is_filled = Part.Face(wire).Area * MM**2 > 0.9 * box.size[0] * box.size[1]
    return replace(box, size=(box.size[0], box.size[1], 0.0)) if is_filled else None


def _axes(box: Primitive) -> Iterator[Vec]:
    yield from (box.x_axis, cross(box.axis, box.x_axis), box.axis)


def _bounding_box(shape: Part.Shape, x_axis: Vec, z_axis: Vec) -> Primitive:
    box = Primitive("box", ZERO, z_axis, x_axis=unit(across(x_axis, z_axis)))
    centre, size = ZERO, []
    for axis in _axes(box):
        low, high = extent_along(shape, ZERO, axis)
        centre = plus(centre, axis, (low + high) / 2)
        size.append(high - low)
    return replace(box, centre=centre, size=(size[0], size[1], size[2]))
