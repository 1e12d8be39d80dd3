"""Triangle meshes of FreeCAD's shapes and mesh objects."""

from __future__ import annotations

import numpy as np

from ...spatial import Array
from ..internal_units import points_of
from ..session import App, Mesh, Part, quiet

Triangles = Array  # (count, 3 corners, xyz), m


def mesh_of(shape: Part.Shape, linear: float, angular: float, by_face: bool = False) -> Mesh.Mesh:
    """FreeCAD's mesh of a shape, with a linear deflection in mm and an angular one in rad.

    With `by_face` it has a segment for each face. Give it a copy: meshing replaces the triangles that the
    3D view shows, and shrinks the shape's bounding box to the new ones.
    """
    import MeshPart

    with quiet():
        return MeshPart.meshFromShape(
            Shape=shape, LinearDeflection=linear, AngularDeflection=angular, Segments=by_face
        )


def local_mesh(mesh: Mesh.Mesh) -> Mesh.Mesh:
    """A copy of a mesh object's mesh, in the object's own axes."""
    mesh = mesh.copy()
    mesh.Placement = App.Placement()
    return mesh


def triangles_of(mesh: Mesh.Mesh) -> Triangles:
    points, facets = mesh.Topology
    return points_of(points)[np.array(facets, dtype=int).reshape(-1, 3)]


def facet_normals(triangles: Triangles) -> Array:
    """The normal of each triangle, with twice its area as length."""
    return np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
