"""The surfaces of a model's parts as triangles, for pictures. It needs no display, and changes nothing."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

import numpy as np

from ..model.parameters import GROUND
from ..spatial.transforms import transform_points
from . import object_tree
from .finished_run import Parts
from .geometry.brep import local_shape, shape_errors
from .geometry.meshing import Triangles, local_mesh, mesh_of, triangles_of
from .mass_properties.part_solids import pieces_of
from .parts import Member
from .session import App, Mesh
from .study.study_reader import Reading

_SAG = 2e-3  # of a facet from its surface, as a share of the shape's size
_FINE, _COARSE = 0.25, 0.6  # rad between neighbouring facets
_MANY_FACES = 400  # a shape with more is meshed coarsely, since its details are too small to see


def design_meshes(reading: Reading) -> dict[str, Triangles]:
    """The triangles of each body as it is drawn, in world axes. The parts that stay still are `ground`."""
    return meshes_of({**reading.members, GROUND: Parts(reading).of_body(GROUND)})


def meshes_of(bodies: Mapping[str, Iterable[Member]]) -> dict[str, Triangles]:
    """As `design_meshes`, for some bodies' parts. A body with no sound surface is left out."""
    meshed: dict[App.DocumentObject, Triangles] = {}  # many links may show one shape
    found = {}
    for name, members in bodies.items():
        placed = []
        for piece, frame in (each for member in members for each in pieces_of(member.obj, member.frame)):
            if piece not in meshed:
                meshed[piece] = _triangles(piece)
            placed.append(transform_points(frame, meshed[piece]))
        if any(map(len, placed)):
            found[name] = np.concatenate(placed)
    return found


def _triangles(piece: App.DocumentObject) -> Triangles:
    """In the piece's own axes."""
    try:
        mesh = _mesh(piece)
    except shape_errors():
        mesh = None
    return np.zeros((0, 3, 3)) if mesh is None else triangles_of(mesh)


def _mesh(piece: App.DocumentObject) -> Mesh.Mesh | None:
    if object_tree.is_a(piece, "Mesh::Feature"):
        return local_mesh(piece.Mesh)
    if not object_tree.has_shape(piece) or not (shape := local_shape(piece)).Faces:
        return None

    angle = _COARSE if shape.countElement("Face") > _MANY_FACES else _FINE
    return mesh_of(shape.copy(), _SAG * shape.BoundBox.DiagonalLength, angle)
