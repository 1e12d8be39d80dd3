"""The geometry behind a picked face, edge, vertex or datum."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from ...spatial import Transform
from ...spatial.vec3 import cross, norm, normals
from .. import object_tree
from ..internal_units import metres, point_of
from ..session import App, Part
from .brep import middle_parameters, shape_errors, sub_shape
from .shape_memo import ShapeMemo

SURFACE_KINDS = {
    "Part::GeomPlane": "plane",
    "Part::GeomCylinder": "cylinder",
    "Part::GeomCone": "cone",
    "Part::GeomToroid": "torus",
    "Part::GeomSphere": "sphere",
}
ALIGNED = 1e-6  # rad; directions that differ by less are parallel
_CURVES = {"Part::GeomLine": "line", "Part::GeomLineSegment": "line", "Part::GeomCircle": "circle"}
_DATUMS = {
    "plane": ("App::Plane", "PartDesign::Plane"),
    "line": ("App::Line", "PartDesign::Line"),
    "point": ("App::Point", "PartDesign::Point"),
}


@dataclass(frozen=True, eq=False)
class Geometry:
    """`kind` is plane, cylinder, cone, torus, sphere, surface, line, circle, curve, point or object.

    `frame` stands at the centre (a cone's apex), with z along the axis, the line or the outward normal.
    """

    kind: str
    frame: Transform
    radius: float = 0.0  # m; of a cylinder, sphere or circle

    def moved(self, transform: Transform) -> Geometry:
        frame = transform @ self.frame
        return Geometry(
            self.kind, object_tree.rigid(frame), self.radius * float(np.linalg.norm(frame[:3, 0]))
        )


def are_parallel(first: Any, second: Any, angle: float = ALIGNED) -> bool:
    """Whether two vectors lie along one line, either way round, to within a small angle in rad."""
    return bool(norm(cross(first, second)) < angle * norm(first) * norm(second))


def frame_at(origin: Iterable[float], axis: Iterable[float] = (0.0, 0.0, 1.0)) -> Transform:
    """A frame at a point in m, with z along an axis."""
    z = np.array([*axis], dtype=float)
    z /= np.linalg.norm(z)
    frame = np.eye(4)
    frame[:3] = np.column_stack([*normals((z[0], z[1], z[2])), z, [*origin]])
    return frame


def element_geometry(obj: App.DocumentObject, element: str) -> Geometry | None:
    """The geometry of an element such as "Face3" in the object's own axes; None if it has no such element."""
    for kind, types in _DATUMS.items():
        if object_tree.is_a(obj, *types):
            along_x = kind == "line" and obj.TypeId == "App::Line"
            return Geometry(kind, frame_at((0, 0, 0), (1, 0, 0)) if along_x else np.eye(4))
    if not element or object_tree.is_datum(obj) or not object_tree.is_a(obj, "Part::Feature"):
        return Geometry("object", np.eye(4))
    return _geometries(obj)(element)


@ShapeMemo
def _geometries(shape: Part.Shape) -> Callable[[str], Geometry | None]:
    @cache
    def of_element(name: str) -> Geometry | None:
        element = sub_shape(shape, name)
        return None if element is None else shape_geometry(element)

    return of_element


def shape_geometry(shape: Part.Shape) -> Geometry:
    if shape.ShapeType == "Vertex":
        return Geometry("point", frame_at(point_of(shape.Point)))
    if shape.ShapeType not in ("Edge", "Face"):
        return Geometry("object", np.eye(4))
    try:
        return _edge_geometry(shape) if shape.ShapeType == "Edge" else _face_geometry(shape)
    except shape_errors():
        kind = "curve" if shape.ShapeType == "Edge" else "surface"
        return Geometry(kind, frame_at(point_of(shape.BoundBox.Center)))


def _edge_geometry(edge: Part.Edge) -> Geometry:
    curve = edge.Curve
    kind = _CURVES.get(curve.TypeId, "curve")
    if kind == "circle":
        return Geometry(kind, frame_at(point_of(curve.Location), curve.Axis), metres(curve.Radius))
    centre = point_of(edge.CenterOfMass)
    if kind == "line":
        return Geometry(kind, frame_at(centre, edge.tangentAt(edge.FirstParameter)))
    return Geometry(kind, frame_at(centre, getattr(curve, "Axis", (0, 0, 1))))


def _face_geometry(face: Part.Face) -> Geometry:
    surface = face.Surface
    kind = SURFACE_KINDS.get(surface.TypeId, "surface")
    if kind in ("plane", "surface"):
        return Geometry(kind, frame_at(point_of(face.CenterOfMass), face.normalAt(*middle_parameters(face))))
    centre = surface.Apex if kind == "cone" else surface.Center
    if kind == "cylinder":
        centre = centre + surface.Axis * (face.CenterOfMass - centre).dot(surface.Axis)
    radius = metres(surface.Radius) if kind in ("cylinder", "sphere") else 0.0
    return Geometry(kind, frame_at(point_of(centre), surface.Axis), radius)
