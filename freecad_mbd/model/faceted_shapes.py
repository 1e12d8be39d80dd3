"""Shapes of bare triangles, as from an STL file: welded, turned outwards, and with flat faces merged."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from ..errors import InputError
from ..spatial import Array
from .mesh_topology import area_vectors, components, has_three_vertices, matched_sides, side_ends, welded
from .shape_checks import Arrays, check_indices, check_size, checked_array, require
from .surfaces import PLANE, Indices

# Of the largest coordinate. STL files and FreeCAD's meshes keep seven figures.
_PRECISION = 2e-7
_FLAT_ANGLE = 1e-3  # rad; neighbours that meet more sharply are never one face


def faceted_arrays(
    vertices: ArrayLike, triangles: ArrayLike | None = None, allow_open: bool = False
) -> Arrays:
    if triangles is None:
        is_stacked = isinstance(vertices, np.ndarray) and vertices.ndim == 3
        points = checked_array("vertices", vertices, float, (3, 3) if is_stacked else (3,)).reshape(-1, 3)
        require(len(points) % 3 == 0, "without triangles, the vertices must come in threes.")
        corners = np.arange(len(points)).reshape(-1, 3)
    else:
        points = checked_array("vertices", vertices, float, (3,))
        corners = checked_array("triangles", triangles, int, (3,))
    check_size(len(corners))
    check_indices("triangles", corners, len(points))
    require(len(corners) and np.ptp(points, axis=0).any(), "it has no triangles.")
    tolerance = _PRECISION * abs(points).max()
    points, corners = _welded_mesh(points, corners, tolerance)
    if not len(open_sides := matched_sides(corners)[2]):
        corners = _turned_outwards(points, corners)
    elif not allow_open:
        x, y, z = 1000 * points[corners.ravel()[open_sides[0]]]
        raise InputError(
            f"Shape: the mesh is open along {len(open_sides):,} edges, one at ({x:.6g}, {y:.6g}, {z:.6g}) "
            "mm, so it has no inside. Close its holes, as with Fill Holes in the Mesh workbench."
        )
    face_of, planes = _flat_faces(points, corners, tolerance)
    return {
        "vertices": points,
        "triangles": corners,
        "triangle_face": face_of,
        "face_kind": np.full(len(planes), PLANE),
        "face_geometry": np.pad(planes, ((0, 0), (0, 3))),
        "face_sense": np.ones(len(planes), int),
    }


def _welded_mesh(points: Array, triangles: Indices, tolerance: float) -> tuple[Array, Indices]:
    """Welded only if it is open, so that shells that touch stay apart."""
    triangles = triangles[has_three_vertices(triangles)]
    if len(triangles) and len(matched_sides(triangles)[2]):
        triangles = welded(points, tolerance)[triangles]
        triangles = triangles[has_three_vertices(triangles)]
    require(len(triangles), "its triangles have no area.")
    if len(matched_sides(triangles)[2]):  # a facet may stand twice
        triangles = triangles[np.sort(np.unique(np.sort(triangles), axis=0, return_index=True)[1])]
    used, triangles = np.unique(triangles, return_inverse=True)
    return points[used], triangles.reshape(-1, 3)


def _turned_outwards(points: Array, triangles: Indices) -> Indices:
    count, (ones, others, _) = len(triangles), matched_sides(triangles)
    starts, _ = side_ends(triangles)
    # Node t is triangle t as it is, and node t + count is the same turned over.
    first, second = ones // 3, others // 3 + count * (starts[ones] == starts[others])
    roots = components(
        2 * count, np.append(first, first + count), np.append(second, (second + count) % (2 * count))
    )
    require((roots[:count] != roots[count:]).all(), "the mesh has only one side. Repair it.")
    triangles = np.where((roots[:count] > roots[count:])[:, None], triangles[:, ::-1], triangles)
    _, shells = np.unique(np.minimum(roots[:count], roots[count:]), return_inverse=True)
    corners = points[triangles] - points.mean(0)
    volumes = np.bincount(shells, (corners[:, 0] * area_vectors(corners)).sum(axis=1))
    require(volumes.any(), "the mesh encloses nothing. Give it a thickness.")
    is_reversed = (volumes < 0) != _cavities(corners, shells, abs(volumes))
    return np.where(is_reversed[shells, None], triangles[:, ::-1], triangles)


def _cavities(corners: Array, shells: Indices, volumes: Array) -> np.ndarray:
    """Which shells lie wholly within an odd number of others."""
    members = np.split(np.argsort(shells, kind="stable"), np.cumsum(np.bincount(shells))[:-1])
    lows, highs = np.array(
        [[corners[own].min((0, 1)), corners[own].max((0, 1))] for own in members]
    ).swapaxes(0, 1)
    is_cavity = np.zeros(len(members), bool)
    for shell, own in enumerate(members):
        around = (lows < lows[shell]).all(1) & (highs > highs[shell]).all(1) & (volumes > volumes[shell])
        points = corners[own].reshape(-1, 3)
        extremes = points[np.append(points.argmin(0), points.argmax(0))]
        for outer in np.flatnonzero(around):
            is_cavity[shell] ^= all(_encloses(corners[members[outer]], point) for point in extremes)
    return is_cavity


def _encloses(corners: Array, point: Array) -> bool:
    """By the solid angle of the triangles, after Van Oosterom and Strackee."""
    arms = corners - point
    lengths = np.linalg.norm(arms, axis=2)
    dots = (np.roll(arms, 1, axis=1) * np.roll(arms, -1, axis=1)).sum(axis=2)
    half_angles = np.arctan2(np.linalg.det(arms), lengths.prod(axis=1) + (dots * lengths).sum(axis=1))
    return bool(abs(half_angles.sum()) > 1.5 * np.pi)


def _flat_faces(points: Array, triangles: Indices, tolerance: float) -> tuple[Indices, Array]:
    """The face of each triangle, and a point and the normal of each face."""
    corners, count = points[triangles], len(triangles)
    areas = area_vectors(corners)
    sizes = np.linalg.norm(areas, axis=1)
    lengths = np.linalg.norm(corners - np.roll(corners, -1, axis=1), axis=2)
    ones, others, _ = matched_sides(triangles)
    first, second = ones // 3, others // 3
    # A needle has no normal of its own, and joins the face across its longest side.
    is_needle = sizes <= tolerance * lengths.max(axis=1)
    leans = (is_needle[:, None] & (lengths.argmax(axis=1)[:, None] == np.arange(3))).ravel()
    is_leaning = leans[ones] | leans[others]
    is_level = (areas[first] * areas[second]).sum(axis=1) > np.cos(_FLAT_ANGLE) * sizes[first] * sizes[second]
    joins = is_leaning | (is_level & ~is_needle[first] & ~is_needle[second])
    face_of, planes = _planes(corners, areas, components(count, first[joins], second[joins]))
    # Gentle bends add up, so a face that has left its plane falls apart again.
    heights = abs(((corners - planes[face_of, None, :3]) * planes[face_of, None, 3:]).sum(axis=2)).max(axis=1)
    joins &= is_leaning | ~np.isin(face_of[first], face_of[heights > 2 * tolerance])
    return _planes(corners, areas, components(count, first[joins], second[joins]))


def _planes(corners: Array, areas: Array, roots: Indices) -> tuple[Indices, Array]:
    firsts, face_of = np.unique(roots, return_inverse=True)
    normals, offsets = np.zeros((2, len(firsts), 3))
    np.add.at(normals, face_of, areas)
    normals[~normals.any(axis=1), 2] = 1
    origins = corners[firsts, 0]
    np.add.at(offsets, face_of, corners.mean(axis=1) - origins[face_of])
    centres = origins + offsets / np.bincount(face_of)[:, None]
    return face_of, np.hstack([centres, normals / np.linalg.norm(normals, axis=1, keepdims=True)])
