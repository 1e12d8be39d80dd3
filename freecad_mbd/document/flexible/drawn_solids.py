"""A FreeCAD solid as a DrawnSolid."""

from __future__ import annotations

import zlib

import numpy as np

from ...model.drawn_solid import DrawnSolid
from ..geometry.brep import inertia_matrix, shape_errors
from ..internal_units import MM, points_of
from ..session import Part

_SHARES = (0.2, 0.5, 0.8)  # of a face's parameter ranges, at which its curvature is sampled
_STEP = 1e-3  # of those ranges


def drawn_solid(solid: Part.Solid) -> DrawnSolid:
    solid = solid.copy(True, False)  # without the triangles of its display
    faces = solid.Faces
    areas, inertias = np.abs([face.Area for face in faces]), np.array(list(map(inertia_matrix, faces)))
    moments = np.trace(inertias, axis1=1, axis2=2)[:, None, None] / 2 * np.eye(3) - inertias
    return DrawnSolid(
        brep=np.frombuffer(zlib.compress(solid.exportBrepToString().encode()), "u1"),
        measures=np.array([solid.optimalBoundingBox(False).DiagonalLength * MM, solid.Volume * MM**3]),
        areas=areas * MM**2,
        centres=points_of(face.CenterOfMass for face in faces),
        spreads=moments / np.maximum(areas, 1e-30)[:, None, None] * MM**2,
        curvatures=np.array(list(map(_curvatures, faces))) / MM,
    )


def _curvatures(face: Part.Face) -> tuple[float, float]:
    """How much it bulges and how much it is hollow, in 1/mm. The median leaves out a cone's tip."""
    u0, u1, v0, v1 = face.ParameterRange
    du, dv, samples = u1 - u0, v1 - v0, []
    for u, v in ((u0 + a * du, v0 + b * dv) for a in _SHARES for b in _SHARES):
        try:
            point, normal, own = face.valueAt(u, v), face.normalAt(u, v), [0.0]
            for beside in ((u + _STEP * du, v), (u, v + _STEP * dv)):
                step = face.valueAt(*beside) - point
                own.append((face.normalAt(*beside) - normal).dot(step) / max(step.dot(step), 1e-30))
        except shape_errors():
            continue
        samples.append((max(own), -min(own)))
    bulge, hollow = np.median(samples or [(0.0, 0.0)], axis=0).tolist()
    return bulge, hollow
