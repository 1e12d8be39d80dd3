"""The coarsest mesh of a FreeCAD solid that is closed, and keeps its thin walls apart."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...model.mesh_topology import area_vectors, has_three_vertices, matched_sides, welded
from ...model.shape_checks import check_size
from ...model.surfaces import Indices
from ...spatial import Array
from ..internal_units import MM, points_of
from ..session import Part
from .brep import CONFUSION, shape_errors
from .face_surfaces import FaceMesh
from .meshing import mesh_of

_SAG = 3e-3  # of a facet from its surface, as a share of the solid's size
_FACET_ANGLE = 0.9  # rad; the mesher cuts a circle into steps of half of this
_WALL_SHARE = 0.15  # the greatest sag, as a share of the mean thickness
_FINEST = 1e-4  # the least sag, as a share of the size
_REFINEMENTS = 2
_ANY_SAG = 1e9  # mm; with this, FreeCAD hands out the triangles that a face already has


class SolidMesh(NamedTuple):
    faces: list[FaceMesh]  # with all their triangles
    vertices: Array
    triangles: Indices  # of all the faces in turn
    open_edges: int
    crosses_itself: bool

    @property
    def volume(self) -> float:
        corners = self.vertices[self.triangles] - self.vertices[0]
        return float((corners[:, 0] * area_vectors(corners)).sum() / 6)

    @property
    def thickness(self) -> float:
        """That of a sheet with its volume and area, in m."""
        return (
            4
            * abs(self.volume)
            / float(np.linalg.norm(area_vectors(self.vertices[self.triangles]), axis=1).sum())
        )


def solid_mesh(solid: Part.Shape, check_in: Callable[[], object]) -> SolidMesh:
    size = solid.copy(False).BoundBox.DiagonalLength  # that of a copy does not depend on the display's mesh
    sag, angle = _SAG * size, _FACET_ANGLE
    best = _meshed(solid, sag, angle, check_in)
    if (
        solid.ShapeType == "Solid"
        and (thin := max(_WALL_SHARE * best.thickness / MM, _FINEST * size)) < sag / 1.5
    ):
        best = _meshed(solid, sag := thin, angle, check_in)
    for _ in range(_REFINEMENTS):
        if solid.ShapeType != "Solid" or not (best.open_edges or best.crosses_itself):
            break
        finer = _meshed(solid, sag := sag / 3, angle := angle / 1.6, check_in)
        best = min(best, finer, key=lambda mesh: (mesh.open_edges > 0, mesh.crosses_itself))
    return best


def _meshed(solid: Part.Shape, sag: float, angle: float, check_in: Callable[[], object]) -> SolidMesh:
    check_in()
    copy = solid.copy(False)
    copy.ElementMap = {}  # naming each face and edge would take longer than meshing them
    rough = mesh_of(copy, sag, angle)  # in single precision, so the points are read from the faces
    check_size(rough.CountFacets)
    faces = [mesh for face in copy.Faces if (mesh := _face_mesh(face))]
    if not faces:
        raise ValueError("no face can be meshed")
    points = np.concatenate([face.points for face in faces])
    firsts = np.cumsum([0, *(len(face.points) for face in faces)])
    triangles = np.concatenate([face.triangles + first for face, first in zip(faces, firsts, strict=False)])
    # Sloppy faces may meet only within the tolerance that the solid states.
    options = []
    for tolerance in (CONFUSION, copy.getTolerance(1)):
        joined = welded(points, MM * max(tolerance, CONFUSION))[triangles]
        kept = joined[has_three_vertices(joined)]
        options.append((len(matched_sides(kept)[2]) if len(kept) else len(points), joined))
        if not options[-1][0]:
            break
    open_edges, triangles = min(options, key=lambda option: option[0])
    return SolidMesh(faces, points, triangles, open_edges, rough.hasSelfIntersections())


def _face_mesh(face: Part.Face) -> FaceMesh | None:
    try:
        points, triangles = face.tessellate(_ANY_SAG)
    except shape_errors():
        return None
    return FaceMesh(face, points_of(points), np.array(triangles)) if triangles else None
