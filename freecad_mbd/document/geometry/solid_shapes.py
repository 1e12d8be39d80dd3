"""The Shape of a FreeCAD solid."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ...model.mesh_topology import area_vectors, has_three_vertices, side_ends
from ...model.shapes import Shape
from ...model.surfaces import PLANE, SPLINE, Indices, analytic_distances
from ...spatial import Array
from ...spatial.vectors import norms
from ..session import Part
from .curved_edges import curved_edges
from .face_surfaces import face_surface, spline_sense
from .solid_meshes import solid_mesh

_ON_SURFACE = 1e-11  # m
_DAMPING = 1e-3  # faces that meet at less than about the root of this, in rad, count as tangent
_PULLS = 4
_LONGEST_PULL = 0.25  # of the shortest side at a vertex, so that no triangle turns over


def shape_of(solid: Part.Shape, check_in: Callable[[], object] = lambda: None) -> Shape:
    """In the axes that the solid is placed in. `check_in` is called often, and may raise to cancel."""
    mesh = solid_mesh(solid, check_in)
    surfaces = []
    for face in mesh.faces:
        check_in()
        surfaces.append(face_surface(face))
    kinds = np.array([surface.kind for surface in surfaces])
    geometry = np.array([surface.geometry for surface in surfaces], float)
    fits = {face: surface.fit for face, surface in enumerate(surfaces) if surface.fit}
    face_of = np.repeat(np.arange(len(kinds)), [len(face.triangles) for face in mesh.faces])

    corners = mesh.vertices[mesh.triangles]
    _, gradients = analytic_distances(kinds[face_of], geometry[face_of], corners.mean(axis=1))
    senses = np.where(np.bincount(face_of, (gradients * area_vectors(corners)).sum(axis=1)) < 0, -1, 1)
    senses[list(fits)] = [spline_sense(fit) for fit in fits.values()]
    # For each corner on a spline: its parameters, and the point and normal of the tangent plane there.
    on_splines = np.zeros((len(face_of), 3, 8))
    if fits:
        on_splines[kinds[face_of] == SPLINE] = np.concatenate([np.dstack(fit[1:]) for fit in fits.values()])

    kept = has_three_vertices(mesh.triangles)
    used, triangles = np.unique(mesh.triangles[kept], return_inverse=True)
    drawn, triangles, face_of, on_splines = (
        mesh.vertices[used],
        triangles.reshape(-1, 3),
        face_of[kept],
        on_splines[kept],
    )
    if solid.ShapeType == "Solid" and mesh.volume < 0:  # it is inside out
        triangles, on_splines, senses = triangles[:, ::-1], on_splines[:, ::-1], -senses
    edges, middles = curved_edges(
        [face.face for face in mesh.faces], kinds == PLANE, drawn, triangles, face_of
    )
    vertices = _pulled_onto_faces(drawn, triangles, face_of, kinds, geometry, on_splines[..., 2:])
    faces, triangle_face = np.unique(face_of, return_inverse=True)
    return Shape(
        vertices=vertices,
        triangles=triangles,
        triangle_face=triangle_face,
        face_kind=kinds[faces],
        face_geometry=geometry[faces],
        face_sense=senses[faces],
        splines=tuple(fits[face].spline for face in faces.tolist() if face in fits),
        spline_uv=on_splines[kinds[face_of] == SPLINE, :, :2],
        edge_vertices=edges,
        edge_middles=middles + (vertices - drawn)[edges].mean(axis=1),
    )


def _pulled_onto_faces(
    drawn: Array, triangles: Indices, face_of: Indices, kinds: Indices, geometry: Array, tangent_planes: Array
) -> Array:
    """Imported edges may lie micrometres off their faces. Each vertex goes to where its faces meet."""
    _, corners = np.unique(triangles * len(kinds) + face_of[:, None], return_index=True)
    vertex, face = triangles.ravel()[corners], face_of[corners // 3]
    kinds, geometry = kinds[face], geometry[face]
    geometry[kinds == SPLINE, :6] = tangent_planes.reshape(-1, 6)[corners[kinds == SPLINE]]
    starts, ends = side_ends(triangles)
    reach = np.full(len(drawn), np.inf)
    np.minimum.at(reach, starts, _LONGEST_PULL * norms(drawn[ends] - drawn[starts]))
    vertices, firsts = drawn, np.searchsorted(vertex, np.arange(len(drawn)))
    for _ in range(_PULLS):
        distances, normals = analytic_distances(kinds, geometry, vertices[vertex])
        if abs(distances).max() < _ON_SURFACE:
            break
        stiffness = np.add.reduceat(normals[:, :, None] * normals[:, None], firsts) + _DAMPING * np.eye(3)
        pulls = np.add.reduceat(-distances[:, None] * normals, firsts)
        moves = vertices - drawn + np.linalg.solve(stiffness, pulls[..., None])[..., 0]
        vertices = drawn + moves * np.minimum(1, reach / np.maximum(norms(moves), _ON_SURFACE))[:, None]
    return vertices
