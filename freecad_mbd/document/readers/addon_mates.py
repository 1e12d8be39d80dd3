"""What A2plus and Assembly3 share: constraints between bare faces, edges and vertices.

Neither saves joint frames, and their signs rest on how each of their versions oriented a surface.
So the sense of an offset or an angle, like a flip, is the one that the drawn pose is nearer to.
"""

from __future__ import annotations

import math
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from ...errors import InputError
from ...spatial import Array
from ..geometry.brep import shape_errors
from ..geometry.element_geometry import Geometry, frame_at, shape_geometry
from ..internal_units import points_of
from ..parts import Member, Pick
from ..session import Part
from .description_builder import DescriptionBuilder
from .distance import angle_relation, apart

_FIT = 1e-4  # how far a spline may be from a line, circle, plane or cylinder, as a share of its size
_ALIGNING = ("revolute", "cylindrical", "planar", "parallel")
_WITH_ANGLE_LOCKED = {"revolute": "fixed", "cylindrical": "slider", "parallel": "same_orientation"}
_GROSS_TILT = math.radians(10)  # no solver leaves this much


def element_pick(member: Member, geometry: Geometry) -> Pick:
    """A pick of geometry that is given in the part's own axes."""
    return Pick(member, member.frame, geometry.moved(member.frame), geometry.radius)


def element_shape(member: Member, subname: str) -> Part.Shape | None:
    """A face, edge or vertex in the part's own axes, or None if there is no such element."""
    try:
        shape = member.obj.getSubObject(subname, transform=False)
    except shape_errors():
        return None
    return None if shape is None or shape.isNull() else shape


def fitted_geometry(shape: Part.Shape) -> Geometry:
    """The element's geometry, recognising the simple forms that imports often store as splines."""
    geometry = shape_geometry(shape)
    with suppress(*shape_errors()):
        if geometry.kind == "curve":
            return _fitted_curve(points_of(shape.discretize(12))) or geometry
        if geometry.kind == "surface" and shape.findPlane():
            # FreeCAD's centre of a spline face is rough, so a round one is taken from its rim.
            rim = fitted_geometry(shape.Edges[0]) if len(shape.Edges) == 1 else None
            return Geometry("plane", rim.frame if rim and rim.kind == "circle" else geometry.frame)
        if geometry.kind == "surface":
            return _fitted_axis(shape) or geometry
    return geometry


def _fitted_curve(points: Array) -> Geometry | None:
    """The line or circle through points, by least squares; None if neither fits."""
    middle = points.mean(0)
    _, sizes, axes = np.linalg.svd(points - middle)
    if sizes[1] < _FIT * sizes[0]:
        return Geometry("line", frame_at(middle, axes[0]))
    flat = (points - middle) @ axes[:2].T
    centre = np.linalg.lstsq(np.column_stack([2 * flat, np.ones(len(flat))]), (flat**2).sum(1), None)[0][:2]
    radii = np.linalg.norm(flat - centre, axis=1)
    if sizes[2] < _FIT * sizes[0] and np.ptp(radii) < _FIT * radii.mean():
        return Geometry("circle", frame_at(middle + centre @ axes[:2], axes[2]), float(radii.mean()))
    return None


def _fitted_axis(face: Part.Face) -> Geometry | None:
    """Every normal of a surface of revolution meets its axis (direction d, moment m): (p x n).d + n.m = 0."""
    u0, u1, v0, v1 = face.ParameterRange
    grid = [(u, v) for u in np.linspace(u0, u1, 7)[1:-1] for v in np.linspace(v0, v1, 7)[1:-1]]
    points = points_of(face.valueAt(u, v) for u, v in grid)
    normals = np.array([[*face.normalAt(u, v)] for u, v in grid])
    middle = points.mean(0)
    offsets = points - middle
    turning = np.cross(offsets, normals)
    moment_of = -np.linalg.lstsq(normals, turning, _FIT)[0]
    _, misses, directions = np.linalg.svd(turning + normals @ moment_of)
    if misses[2] > _FIT * np.linalg.norm(offsets):
        return None
    axis = directions[2]
    centre = middle + np.cross(axis, moment_of @ axis)
    radii = np.linalg.norm(np.cross(points - centre, axis), axis=1)
    if np.ptp(radii) < _FIT * radii.mean():
        return Geometry("cylinder", frame_at(centre, axis), float(radii.mean()))
    return Geometry("cone", frame_at(centre, axis))


def unknown_type(label: str, kind: object, flag: str) -> InputError:
    return InputError(
        f"Constraint '{label}' is of the type {kind}, which this version cannot read. "
        f"Set its {flag} to true, and define a joint in the study in its place."
    )


@dataclass(frozen=True)
class Mate:
    """One constraint between two picks. `relation` is a DrawnConstraint's, and `value` has no sign."""

    label: str
    alias: str
    kind: str
    relation: str
    first: Pick
    second: Pick
    value: float = 0.0  # of a revolute: its offset along the axis
    locked: bool = False  # the turn about z is held too, as drawn

    def add_to(self, builder: DescriptionBuilder) -> None:
        if self._lacks_direction():
            builder.broken(
                self.label, self.alias, "refers to a face or edge that has no axis or normal. Pick it again."
            )
            return
        one, two = self.first.geometry.frame.copy(), self.second.geometry.frame.copy()
        relation, value = self.relation, self.value
        height = float((two[:3, 3] - one[:3, 3]) @ one[:3, 2])
        if relation in ("revolute", "planar", "point_plane"):
            value = math.copysign(value, height)
        if relation == "revolute":
            one[:3, 3] += value * one[:3, 2]
            value = 0.0
        elif relation in ("point_distance", "point_line"):
            relation, value = apart(relation, value)
        elif relation == "angle":
            relation, value = angle_relation(value)
            if math.cos(value) * (one[:3, 2] @ two[:3, 2]) < 0 and relation == "angle":
                value = math.pi - value
        if relation in _ALIGNING and abs(one[:3, 2] @ two[:3, 2]) < math.cos(_GROSS_TILT):
            builder.warn(
                f"The faces or edges of '{self.label}' are far from lined up. If a part was edited, "
                "they may have been renumbered: pick them again, or replace the constraint in the study."
            )
        if self.locked or relation in ("fixed", "same_orientation"):
            two[:3, :3] = one[:3, :3]
        picks = self.first, self.second
        if self.locked and relation == "planar":
            label, alias = f"{self.label} (angle)", f"{self.alias}.angle"
            builder.add(label, alias, self.kind, "same_orientation", picks, (one, two), partial=True)
        elif self.locked:
            relation = _WITH_ANGLE_LOCKED[relation]
        if relation == "fixed":
            two = one
        builder.add(self.label, self.alias, self.kind, relation, picks, (one, two), value=value, partial=True)

    def _lacks_direction(self) -> bool:
        if self.relation in ("fixed", "same_orientation", "ball", "point_distance"):
            return False
        directed = [self.first] if self.relation.startswith("point_") else [self.first, self.second]
        return any(pick.geometry.kind in ("point", "surface") for pick in directed)
