"""A solid's triangle mesh, with the distance by which the true surface lies outside it."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from ...spatial import Array
from ...spatial.vectors import unit
from ..geometry.brep import shape_errors
from ..geometry.meshing import Triangles, facet_normals, mesh_of, triangles_of
from ..internal_units import MM
from ..session import App, Part

# The angle between neighbouring facets, in rad, and their sag as a share of the solid's size.
COARSE, FINE = (0.9, 4e-3), (0.25, 5e-4)
# The mesher is slow on a face with more holes. It is quick if each is a face of its own.
_MANY_HOLES = 20
_CLOSED = 1e-4  # of the area; what single precision leaves of the sum of a closed mesh's area vectors


class Facets:
    """The mesh of a solid. The triangles of a flat face may overlap: those that face inwards are holes."""

    def __init__(self, solid: Part.Solid, fineness: tuple[float, float] = COARSE) -> None:
        angle, sag = fineness
        whole = solid.copy(False)
        whole.ElementMap = {}  # naming each face and edge would take longer than meshing them
        patches = [patch for face in whole.Faces for patch in _patches(face)]
        self._faces = [face for face, _ in patches]
        if len(patches) > whole.countElement("Face"):
            whole = Part.makeCompound(self._faces)
        mesh = mesh_of(whole, sag * solid.BoundBox.DiagonalLength, angle, True)
        self.triangles = triangles_of(mesh)
        self._segments = [mesh.getSegment(index) for index in range(mesh.countSegments())]
        for (_, outwards), segment in zip(patches, self._segments, strict=False):
            if outwards is not None and facet_normals(self.triangles[segment]).sum(0) @ [*outwards] < 0:
                self.triangles[segment] = self.triangles[segment, ::-1]

    @cached_property
    def is_closed(self) -> bool:
        """Whether the area vectors add up to zero. They do not if a face could not be meshed."""
        normals = facet_normals(self.triangles)
        return bool(np.linalg.norm(normals.sum(0)) < _CLOSED * np.linalg.norm(normals, axis=1).sum())

    def sags(self) -> Array:
        """For `mesh_moments`: an edge's sag is an eighth of its chord times the turn of the normal."""
        normals = np.zeros_like(self.triangles)
        for face, segment in zip(self._faces, self._segments, strict=False):
            if segment and (surface := face.Surface).TypeId != "Part::GeomPlane":
                normals[segment] = _normals_at(self.triangles[segment], surface, face.getUVNodes())
        flat = unit(facet_normals(self.triangles))[:, None]
        cosines = (normals * flat).sum(2, keepdims=True)
        normals = np.where(abs(cosines) > 0.5, normals * np.sign(cosines), flat)
        turns, chords = (np.roll(vectors, -1, 1) - vectors for vectors in (normals, self.triangles))
        return (turns * chords).sum(2) / 8


def _patches(face: Part.Face) -> list[tuple[Part.Face, App.Vector | None]]:
    """The faces to mesh in its place, each with its outward normal unless its orientation gives that."""
    if face.countElement("Wire") <= _MANY_HOLES or (plane := face.findPlane()) is None:
        return [(face, None)]
    normal, outline = face.normalAt(*face.ParameterRange[::2]), face.OuterWire
    return [(Part.Face(plane, wire), normal if wire.isSame(outline) else -normal) for wire in face.Wires]


def _normals_at(
    corners: Triangles, surface: Part.GeometrySurface, parameters: list[tuple[float, float]]
) -> Array:
    """The surface's normal at each corner: that of the nearest node, since the mesh does not say which."""
    found = ((surface.value(u, v), _normal(surface, u, v)) for u, v in parameters)
    table = np.array([(p.x, p.y, p.z, n.x, n.y, n.z) for p, n in found])
    nodes, wanted = MM * table[:, :3] - corners[0, 0], corners.reshape(-1, 3) - corners[0, 0]
    squares = (nodes**2).sum(1) / 2
    batches = (wanted[first : first + 256] for first in range(0, len(wanted), 256))
    nearest = np.concatenate([(squares - batch @ nodes.T).argmin(1) for batch in batches])
    return table[nearest, 3:].reshape(corners.shape)


def _normal(surface: Part.GeometrySurface, u: float, v: float) -> App.Vector:
    try:
        return surface.normal(u, v)
    except shape_errors():  # at a pole
        return App.Vector()
