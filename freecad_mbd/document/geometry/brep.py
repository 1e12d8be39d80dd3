"""Operations on FreeCAD's boundary representations. Arrays and lengths are in m, and shapes in mm."""

from __future__ import annotations

import math
from collections.abc import Iterable

import numpy as np

from ...spatial import Array, Mask, Transform, Vec
from ...spatial.vec3 import Z, dot
from ..internal_units import MM, metres, point_of, points_of
from ..session import App, Part

CONFUSION = 1e-7  # mm; OpenCASCADE takes points that are nearer than this for one
DEGENERATE = 10 * CONFUSION  # mm; a shorter edge is a point
TOUCH = 1e-8  # m; nearer than this is touching. It is 100 times the precision of OpenCASCADE.
# For each type of element, the attribute of a shape that lists them.
ELEMENT_LISTS = {"Vertex": "Vertexes", "Edge": "Edges", "Face": "Faces"}


def shape_errors() -> tuple[type[Exception], ...]:
    """What FreeCAD raises for geometry that is missing, unsound or of a type that it does not know."""
    return Part.OCCError, ValueError, IndexError, TypeError, RuntimeError


def local_shape(obj: App.DocumentObject) -> Part.Shape:
    """A feature's shape in its own axes. It shares its geometry with the original."""
    shape = Part.Shape(obj.Shape)
    if not shape.isNull():
        shape.Placement = App.Placement()
    return shape


def moved_shape(shape: Part.Shape, frame: Transform) -> Part.Shape:
    """The shape under a transform in m, which may scale or mirror."""
    matrix = np.array(frame)
    matrix[:3, 3] /= MM
    return shape.transformed(App.Matrix(*matrix.ravel().tolist()), False, True)


def placed_shape(obj: App.DocumentObject, frame: Transform) -> Part.Shape:
    """A feature's shape, taken from its own axes by a transform that may scale or mirror."""
    return moved_shape(local_shape(obj), frame)


def sub_shape(shape: Part.Shape, element: str) -> Part.Shape | None:
    """The element with a name such as "Face3", or None if the shape has none."""
    try:
        found = shape.getElement(element)
    except shape_errors():
        return None
    return None if found is None or found.isNull() else found


def element_type(name: str) -> str:
    """The name of an element without its number: Face for Face3."""
    return name.rstrip("0123456789")


def faces_at(shape: Part.Shape, element: Part.Shape) -> list[Part.Face]:
    """The face itself, or the shape's faces that meet at an edge or a vertex."""
    return [element] if element.ShapeType == "Face" else shape.ancestorsOfType(element, Part.Face)


def middle_parameters(face: Part.Face) -> tuple[float, float]:
    """The (u, v) at the middle of a face's parameter range."""
    u0, u1, v0, v1 = face.ParameterRange
    return (u0 + u1) / 2, (v0 + v1) / 2


def edge_points(edges: Iterable[Part.Edge], count: int) -> Array:
    """`count` evenly spaced points on each edge that is more than a point."""
    return points_of(point for edge in edges if not edge.Degenerated for point in edge.discretize(count))


def rough_areas(faces: Iterable[Part.Face]) -> Array:
    """In mm^2, from the bounding boxes. True areas of spline faces are slow to integrate."""
    boxes = (face.BoundBox for face in faces)
    return np.array([math.prod(sorted((box.XLength, box.YLength, box.ZLength))[1:]) for box in boxes])


def inertia_matrix(shape: Part.Shape) -> Array:
    """The 3x3 second moments about the centroid at unit density: mm^5 for a solid, mm^4 for a face."""
    return np.array(shape.MatrixOfInertia.A).reshape(4, 4)[:3, :3]


def bounds(points: Array) -> Array:
    """The axis-aligned box round points of any array shape, as its lowest and its highest corner."""
    points = np.reshape(points, (-1, 3))
    return np.array([points.min(0), points.max(0)])


def box_of(shape: Part.Shape) -> Array:
    """FreeCAD's bounding box, as its lowest and its highest corner."""
    box = shape.BoundBox
    return MM * np.array([(box.XMin, box.YMin, box.ZMin), (box.XMax, box.YMax, box.ZMax)])


def boxes_of(shapes: Iterable[Part.Shape]) -> Array:
    """The box of each shape: (shapes, 2 corners, 3)."""
    return np.reshape([box_of(shape) for shape in shapes], (-1, 2, 3))


def boxes_meet(boxes: Array, box: Array, margin: float = TOUCH) -> Mask:
    """For each of some boxes, whether it comes within a margin of one box."""
    return np.asarray(((boxes[:, 0] <= box[1] + margin) & (box[0] - margin <= boxes[:, 1])).all(axis=1))


def extent_along(shape: Part.Shape, origin: Vec, axis: Vec) -> tuple[float, float]:
    """The least and the greatest coordinate of a shape along a unit axis, measured from `origin`."""
    turn = App.Placement(App.Vector(), App.Rotation(App.Vector(*axis), App.Vector(*Z)))
    bounds = shape.transformed(turn.toMatrix()).optimalBoundingBox(False, False)
    level = dot(origin, axis)
    # The bounds are a little wide, so a vertex that lies at one is the better figure.
    levels = [dot(point_of(vertex.Point), axis) for vertex in shape.Vertexes]
    low, high = (
        next((near for near in levels if abs(near - bound) < TOUCH), bound)
        for bound in (metres(bounds.ZMin), metres(bounds.ZMax))
    )
    return low - level, high - level
