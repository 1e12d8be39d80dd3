"""What a Shape's true surfaces decide, whatever its mesh: its moments, and whether another is the same."""

from __future__ import annotations

import itertools

import numpy as np

from ..spatial import Array
from ..spatial.vectors import cross, dot, norms, unit
from .mesh_topology import matched_sides, side_ends
from .shapes import Shape
from .surfaces import analytic_distances

_SAME_SURFACE = 5e-8  # m; a surface that was recognised in a spline depends on the mesh by less
_MESH_SAG = 0.05  # of a shape's size: how far the boxes of two of its meshes may differ
_GAUSS_POINTS = 5  # each way; they are exact for the moments of a quadratic triangle


def surface_offsets(shape: Shape, shares: Array, points: Array) -> tuple[Array, Array]:
    """How far a point of each triangle lies outside its face, and the outward normal there.

    `shares` are the barycentric coordinates that the points lie near.
    """
    faces = shape.triangle_face
    distances, normals = analytic_distances(shape.face_kind[faces], shape.face_geometry[faces], points)
    for index, spline in enumerate(shape.splines):
        if (own := shape.face_spline[faces] == index).any():
            uv = shares @ shape.corner_uv[own]
            feet, by_u, by_v, _ = spline.project(points[own], uv, 1)
            near = unit(cross(*spline.evaluate(uv)[1:]))
            found = unit(cross(by_u, by_v))
            normals[own] = np.where(dot(found, near)[:, None] > 0, found, near)  # it flips beyond a pole
            distances[own] = dot(points[own] - feet, normals[own])
    return shape.face_sense[faces] * distances, shape.face_sense[faces, None] * normals


def volume_moments(shape: Shape, about: Array) -> Array:
    """The 4x4 integral of p p' over the volume, with p = (x, y, z, 1) measured from a point.

    It is that within quadratic triangles, less the thin layer between those and the true surfaces.
    """
    corners, bulges = shape.vertices[shape.triangles] - about, _bulges(shape)
    nodes, weights = np.polynomial.legendre.leggauss(_GAUSS_POINTS)
    degrees = np.array([1, 1, 1, 0])
    moments = np.zeros((4, 4))
    for (a, first), (b, second) in itertools.product(
        zip((nodes + 1) / 2, weights / 2, strict=True), repeat=2
    ):
        shares = np.array([a, (1 - a) * b, (1 - a) * (1 - b)])
        points = shares @ corners + 4 * shares * np.roll(shares, -1) @ bulges
        slopes = corners + 4 * np.roll(shares, -1)[:, None] * bulges
        slopes += 4 * np.roll(shares[:, None] * bulges, 1, axis=1)
        areas = first * second * (1 - a) * cross(slopes[:, 1] - slopes[:, 0], slopes[:, 2] - slopes[:, 0])
        places = np.column_stack([points, np.ones(len(points))])
        moments += places.T * (points * areas).sum(axis=1) @ places / (3 + degrees + degrees[:, None])
        moments -= places.T * (surface_offsets(shape, shares, points + about)[0] * norms(areas)) @ places
    return moments


def _bulges(shape: Shape) -> Array:
    """(m, 3 sides, 3): from the middle of each side to the true surface, or to the true edge."""
    corners = shape.vertices[shape.triangles]
    middles = (corners + np.roll(corners, -1, axis=1)) / 2
    bulges = np.zeros_like(corners)
    for side in range(3):
        distances, normals = surface_offsets(shape, np.roll([0.5, 0.5, 0], side), middles[:, side])
        bulges[:, side] = -distances[:, None] * normals
    ones, others, _ = matched_sides(shape.triangles)
    is_edge = shape.triangle_face[ones // 3] != shape.triangle_face[others // 3]
    of_side = bulges.reshape(-1, 3)
    of_side[ones[is_edge]] = of_side[others[is_edge]] = 0
    if len(shape.edge_vertices):
        count = len(shape.vertices)
        keys, known = (
            np.sort(side_ends(shape.triangles), axis=0).T @ (count, 1),
            shape.edge_vertices @ (count, 1),
        )
        order, is_curved = np.argsort(known), np.isin(keys, known)
        edges = order[np.searchsorted(known[order], keys[is_curved])]
        of_side[is_curved] = shape.edge_middles[edges] - middles.reshape(-1, 3)[is_curved]
    return bulges


def are_same_solid(first: Shape, second: Shape) -> bool:
    """Whether they have the same faces. The rounding of a saved document can give a solid another mesh."""
    if first == second:
        return True
    splines = (
        pair for both in zip(first.splines, second.splines, strict=True) for pair in zip(*both, strict=True)
    )
    if not (
        np.array_equal(first.face_kind, second.face_kind)
        and abs(first.bounds - second.bounds).max() <= _MESH_SAG * np.ptp(first.bounds, axis=0).max()
        and all(a.shape == b.shape and abs(a - b).max() < _SAME_SURFACE for a, b in splines)
    ):
        return False
    faces, corners = first.triangle_face[:, None], first.vertices[first.triangles]
    points = np.concatenate([corners, corners.mean(axis=1, keepdims=True)], axis=1)
    ones, others = (
        shape.face_sense[faces]
        * analytic_distances(shape.face_kind[faces], shape.face_geometry[faces], points)[0]
        for shape in (first, second)
    )
    return bool(abs(ones - others).max() < _SAME_SURFACE)
