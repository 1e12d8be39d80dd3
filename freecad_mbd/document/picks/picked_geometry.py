"""The geometry behind a picked face, edge, vertex or datum, and the pin radius that it suggests."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...assembly.description import Frame
from ...spatial.vec3 import normals
from .. import object_tree
from ..internal_units import metres, point_of
from ..session import import_freecad

_SURFACES = {
    "Part::GeomPlane": "plane",
    "Part::GeomCylinder": "cylinder",
    "Part::GeomCone": "cone",
    "Part::GeomToroid": "torus",
    "Part::GeomSphere": "sphere",
}
_CURVES = {"Part::GeomLine": "line", "Part::GeomLineSegment": "line", "Part::GeomCircle": "circle"}
_DATUMS = {
    "plane": ("App::Plane", "PartDesign::Plane"),
    "line": ("App::Line", "PartDesign::Line"),
    "point": ("App::Point", "PartDesign::Point"),
}
# How far a face may be from a joint's axis and still count as its pin: a share of its radius, and an angle.
_OFF_AXIS = 1e-2
_TILT = 1e-3


@dataclass(frozen=True, eq=False)
class Geometry:
    """`kind` is plane, cylinder, cone, torus, sphere, surface, line, circle, curve, point or object.

    `frame` stands at the centre (a cone's apex), with z along the axis, the line or the outward normal.
    """

    kind: str
    frame: Frame
    radius: float = 0.0  # m; of a cylinder, sphere or circle

    def moved(self, transform: Frame) -> Geometry:
        frame = transform @ self.frame
        return Geometry(
            self.kind, object_tree.rigid(frame), self.radius * float(np.linalg.norm(frame[:3, 0]))
        )


def frame_at(origin: Any, axis: Any = (0.0, 0.0, 1.0)) -> Frame:
    """A frame at a point in m, with z along an axis."""
    z = np.array([*axis], dtype=float)
    z /= np.linalg.norm(z)
    frame = np.eye(4)
    frame[:3] = np.column_stack([*normals((z[0], z[1], z[2])), z, origin])
    return frame


def element_geometry(obj: Any, element: str) -> Geometry | None:
    """The geometry of an element such as "Face3" in the object's own axes; None if it has no such element."""
    for kind, types in _DATUMS.items():
        if object_tree.is_a(obj, *types):
            along_x = kind == "line" and obj.TypeId == "App::Line"
            return Geometry(kind, frame_at((0, 0, 0), (1, 0, 0)) if along_x else np.eye(4))
    if not element or object_tree.is_datum(obj) or not object_tree.is_a(obj, "Part::Feature"):
        return Geometry("object", np.eye(4))
    shape = _sub_shape(local_shape(obj), element)
    return None if shape is None else shape_geometry(shape)


def local_shape(obj: Any) -> Any:
    """A feature's shape in its own axes. It shares its geometry with the original."""
    app = import_freecad()
    import Part

    shape = Part.Shape(obj.Shape)
    if not shape.isNull():
        shape.Placement = app.Placement()
    return shape


def _sub_shape(shape: Any, element: str) -> Any:
    try:
        found = shape.getElement(element)
    except shape_errors():
        return None
    return None if found is None or found.isNull() else found


def shape_errors() -> tuple[type[Exception], ...]:
    """What FreeCAD raises for geometry that is missing, unsound or of a type that it does not know."""
    import Part

    return Part.OCCError, ValueError, IndexError, TypeError, RuntimeError


def shape_geometry(shape: Any) -> Geometry:
    if shape.ShapeType == "Vertex":
        return Geometry("point", frame_at(point_of(shape.Point)))
    if shape.ShapeType not in ("Edge", "Face"):
        return Geometry("object", np.eye(4))
    try:
        return _edge_geometry(shape) if shape.ShapeType == "Edge" else _face_geometry(shape)
    except shape_errors():
        kind = "curve" if shape.ShapeType == "Edge" else "surface"
        return Geometry(kind, frame_at(point_of(shape.BoundBox.Center)))


def _edge_geometry(edge: Any) -> Geometry:
    curve = edge.Curve
    kind = _CURVES.get(curve.TypeId, "curve")
    if kind == "circle":
        return Geometry(kind, frame_at(point_of(curve.Location), curve.Axis), metres(curve.Radius))
    centre = point_of(edge.CenterOfMass)
    if kind == "line":
        return Geometry(kind, frame_at(centre, edge.tangentAt(edge.FirstParameter)))
    return Geometry(kind, frame_at(centre, getattr(curve, "Axis", (0, 0, 1))))


def _face_geometry(face: Any) -> Geometry:
    surface = face.Surface
    kind = _SURFACES.get(surface.TypeId, "surface")
    if kind in ("plane", "surface"):
        u0, u1, v0, v1 = face.ParameterRange
        normal = face.normalAt((u0 + u1) / 2, (v0 + v1) / 2)
        return Geometry(kind, frame_at(point_of(face.CenterOfMass), normal))
    centre = surface.Apex if kind == "cone" else surface.Center
    if kind == "cylinder":
        centre = centre + surface.Axis * (face.CenterOfMass - centre).dot(surface.Axis)
    radius = metres(surface.Radius) if kind in ("cylinder", "sphere") else 0.0
    return Geometry(kind, frame_at(point_of(centre), surface.Axis), radius)


def is_about(geometry: Geometry, joint: Frame, kind: str) -> bool:
    """Whether round geometry shares a joint's z axis or, for `kind` "sphere", its origin."""
    frame = np.linalg.solve(joint, geometry.frame)
    return bool(_about(frame[None, :3, 3], frame[None, :3, 2], geometry.radius, kind)[0])


def _about(centres: Any, axes: Any, radii: Any, kind: str) -> Any:
    if kind == "sphere":
        return np.linalg.norm(centres, axis=1) < _OFF_AXIS * radii
    return (np.hypot(*centres.T[:2]) < _OFF_AXIS * radii) & (np.hypot(*axes.T[:2]) < _TILT)


class PinFinder:
    """Finds the round faces about a joint, looking at each source shape once."""

    def __init__(self) -> None:
        self._faces: dict[tuple[Any, str], NDArray[np.float64]] = {}
        self._pieces: dict[Any, list[tuple[Any, Frame]]] = {}

    def radii(self, obj: Any, world: Frame, joint: Frame, kind: str) -> list[float]:
        """The radii of a part's cylinders about the joint's z axis, or of its spheres about the origin."""
        if obj not in self._pieces:
            self._pieces[obj] = list(object_tree.pieces(obj))
        part_in_joint = np.linalg.solve(joint, world)
        radii = []
        for piece, inner in self._pieces[obj]:
            faces = self._round_faces(piece, kind)
            if not len(faces):
                continue
            frame = part_in_joint @ inner
            centres = faces[:, :3] @ frame[:3, :3].T + frame[:3, 3]
            axes = faces[:, 3:6] @ frame[:3, :3].T
            stretch = np.linalg.norm(axes, axis=1)
            sizes = faces[:, 6] * np.sqrt(abs(np.linalg.det(frame)) / stretch)
            radii += sizes[_about(centres, axes / stretch[:, None], sizes, kind)].tolist()
        return radii

    def _round_faces(self, piece: Any, kind: str) -> NDArray[np.float64]:
        """A row of centre, axis and radius for each face of that kind."""
        if (piece, kind) not in self._faces:
            faces = local_shape(piece).Faces if object_tree.is_a(piece, "Part::Feature") else []
            surfaces = []
            for face in faces:
                with suppress(*shape_errors()):
                    surface = face.Surface
                    if _SURFACES.get(surface.TypeId) == kind:
                        surfaces.append(surface)
            self._faces[piece, kind] = np.array(
                [(*point_of(s.Center), *s.Axis, metres(s.Radius)) for s in surfaces]
            )
        return self._faces[piece, kind]
