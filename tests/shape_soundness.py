"""What holds for every Shape of a closed solid."""

import numpy as np

from freecad_mbd.model.mesh_topology import area_vectors, side_ends
from freecad_mbd.model.shape_measures import surface_offsets, volume_moments


def assert_sound(shape, tolerance=1e-12):
    """It is closed, its triangles face the way of their faces, and its vertices lie on those."""
    starts, ends = side_ends(shape.triangles)
    assert sorted(zip(starts, ends, strict=True)) == sorted(zip(ends, starts, strict=True))
    corners = shape.vertices[shape.triangles]
    for corner, shares in enumerate(np.eye(3)):
        assert abs(surface_offsets(shape, shares, corners[:, corner])[0]).max() < tolerance
    _, normals = surface_offsets(shape, np.full(3, 1 / 3), corners.mean(axis=1))
    areas = area_vectors(corners)  # FreeCAD's slivers at a tip may stand on edge
    assert ((normals * areas).sum(axis=1) >= -1e-3 * np.linalg.norm(areas, axis=1) - 1e-18).all()


def volume(shape):
    return volume_moments(shape, shape.bounds[0])[3, 3]
