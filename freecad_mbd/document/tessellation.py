"""The surfaces of a model's parts as triangles, for pictures. It needs no display, and changes nothing."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from functools import cache

import numpy as np

from ..model.parameters import GROUND
from ..results.result import Progress
from ..spatial import Vec
from ..spatial.transforms import transform_points
from . import object_tree
from .finished_run import Checkpoint, Parts
from .geometry.brep import local_shape, shape_errors
from .geometry.meshing import Triangles, local_mesh, mesh_of, triangles_of
from .mass_properties.part_solids import pieces_of
from .part_colours import PartColours
from .parts import Member
from .session import App, Mesh
from .study.study_reader import Reading

_SAG = 2e-3  # of a facet from its surface, as a share of the shape's size
_FINE, _COARSE = 0.25, 0.6  # rad between neighbouring facets
_MANY_FACES = 400  # a shape with more is meshed coarsely, since its details are too small to see


def design_meshes(reading: Reading) -> dict[str, Triangles]:
    """The triangles of each body as it is drawn, in world axes. The parts that stay still are `ground`."""
    return meshes_of(_all_parts(reading))


def meshes_of(bodies: Mapping[str, Iterable[Member]]) -> dict[str, Triangles]:
    """As `design_meshes`, for some bodies' parts. A body with no sound surface is left out."""
    return {name: np.concatenate([mesh for *_, mesh in own]) for name, own in _placed(bodies).items() if own}


def coloured_meshes(
    reading: Reading, progress: Progress | None = None
) -> dict[str, list[tuple[Triangles, Vec | None]]]:
    """As `design_meshes`, with each shape apart, and its colour if it has one."""
    colours = PartColours()
    placed = _placed(_all_parts(reading), progress)
    return {
        name: [(mesh, colours.of(part, piece)) for part, piece, mesh in own]
        for name, own in placed.items()
        if own
    }


def with_collision_shapes(reading: Reading) -> list[str]:
    """The parts that show some shapes and collide by others, as a robot's links may."""
    both = {object_tree.SHOWS, object_tree.COLLIDES}
    return [
        member.obj.Label
        for members in _all_parts(reading).values()
        for member in members
        if both <= {object_tree.role_of(leaf[0]) for leaf in object_tree.leaves(member.obj, member.frame)}
    ]


def _all_parts(reading: Reading) -> dict[str, Iterable[Member]]:
    return {**reading.members, GROUND: Parts(reading).of_body(GROUND)}


def _placed(
    bodies: Mapping[str, Iterable[Member]], progress: Progress | None = None
) -> dict[str, list[tuple[App.DocumentObject, App.DocumentObject, Triangles]]]:
    """The part, the piece and the triangles of each shape."""
    mesh_of_piece = cache(_triangles)  # many links may show one shape
    checkpoint = Checkpoint(progress, "Meshing the parts")

    def shapes(
        member: Member, share: float
    ) -> Iterator[tuple[App.DocumentObject, App.DocumentObject, Triangles]]:
        for piece, frame in pieces_of(member.obj, member.frame, object_tree.SHOWS):
            checkpoint(share)
            if len(mesh := mesh_of_piece(piece)):
                yield member.obj, piece, transform_points(frame, mesh)

    return {
        name: [shape for member in members for shape in shapes(member, index / len(bodies))]
        for index, (name, members) in enumerate(bodies.items())
    }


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
