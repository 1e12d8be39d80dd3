"""What the true surface does over each triangle of a shape."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ....model.mesh_topology import area_vectors
from ....model.shapes import Shape
from ....model.surfaces import PLANE, SPLINE, Indices, analytic_distances
from ....spatial import Array
from ....spatial.vectors import cross, dot, norms, unit

SAG_SAFETY = 1.3  # the sag is only sampled
_AT_END = 1e-6  # of a parameter's range, or of the shape's size
# Places in a triangle, as shares of its corners. Those at the corners keep off a cone's tip or a pole.
_EYE = np.eye(3)
_AT_CORNERS, _AT_SIDES = 0.997 * _EYE + 0.001, 0.5 * (_EYE + np.roll(_EYE, 1, axis=1))
_INSIDE, _NUDGE = 0.7 * _EYE + 0.1, 1e-3
_NUDGED = [_INSIDE + _NUDGE * (corner - _EYE[0]) for corner in _EYE]
_PLACES = np.concatenate([_AT_CORNERS, _AT_SIDES, np.full((1, 3), 1 / 3), *_NUDGED])


class Facets(NamedTuple):
    """One row for each triangle."""

    normal: Array  # of the flat triangle
    axis: Array  # the true normal at its middle
    spread: Array  # the greatest angle of a true normal from that
    sag: Array
    heights: Array  # (m, places) of the flat triangle over the surface; places 3 to 5 are the sides' middles
    corner_normals: Array  # (m, 3, 3)
    side_normals: Array  # (m, 3, 3), at the middle of each side
    curvatures: Array  # (m, 2): the most that the greatest and the least curvature reach, convex if positive
    sharpest: Array  # the greatest magnitude of a curvature


def surface_feet(
    shape: Shape, faces: Indices, points: Array, uv: Array, moves: int
) -> tuple[Array, Array, Array]:
    """The feet of (n, 3) points on their faces, the outward normals there, and the splines' parameters.

    On a spline the foot is at `uv`, after so many steps of Gauss and Newton's method.
    """
    distances, normals = analytic_distances(shape.face_kind[faces], shape.face_geometry[faces], points)
    feet, uv = points - distances[:, None] * normals, uv.copy()
    rows = np.flatnonzero(shape.face_kind[faces] == SPLINE)
    rows = rows[np.argsort(faces[rows], kind="stable")]
    for group in np.split(rows, np.flatnonzero(np.diff(faces[rows])) + 1) if len(rows) else ():
        spline = shape.splines[shape.face_spline[faces[group[0]]]]
        foot, by_u, by_v, uv[group] = spline.project(points[group], uv[group], moves)
        feet[group], normals[group] = foot, unit(cross(by_u, by_v))
    return feet, normals * shape.face_sense[faces, None], uv


def _corner_uv(shape: Shape) -> Array:
    """At a spline's pole, such as a cone's tip, one parameter is free. It is set to face the triangle."""
    uv, faces = shape.corner_uv.copy(), shape.triangle_face
    if not shape.splines:
        return uv
    domains = np.array([spline.domain for spline in shape.splines])[shape.face_spline[faces]]
    at_end = (abs(uv[:, :, None] - domains[:, None]) < _AT_END * np.ptp(domains, axis=1)[:, None, None]).any(
        axis=2
    )
    for free in range(2):
        rows, corners = np.nonzero(at_end[:, :, 1 - free] & (shape.face_kind[faces, None] == SPLINE))
        moved, vertices = uv[rows, corners], shape.vertices[shape.triangles[rows, corners]]
        moved[:, free] = (uv[rows, :, free].sum(axis=1) - moved[:, free]) / 2
        shifts = norms(surface_feet(shape, faces[rows], vertices, moved, 0)[0] - vertices)
        stays = shifts < _AT_END * np.ptp(shape.bounds, axis=0).max()
        uv[rows[stays], corners[stays]] = moved[stays]
    return uv


def facets_of(shape: Shape) -> Facets:
    corners = shape.vertices[shape.triangles]
    count, faces = len(corners), shape.triangle_face
    planes = shape.face_geometry[faces, 3:6] * shape.face_sense[faces, None]
    normals, heights = np.repeat(planes[:, None], 7, axis=1), np.zeros((count, len(_PLACES)))
    curvatures = np.zeros((count, 3, 2))
    if len(curved := np.flatnonzero(shape.face_kind[faces] != PLANE)):
        flat = _PLACES @ corners[curved]
        uv = (_PLACES @ _corner_uv(shape)[curved]).reshape(-1, 2)
        feet, true = (
            each.reshape(flat.shape)
            for each in surface_feet(shape, faces[curved].repeat(len(_PLACES)), flat.reshape(-1, 3), uv, 0)[
                :2
            ]
        )
        normals[curved] = true[:, :7]
        heights[curved] = dot(flat - feet, true)
        curvatures[curved] = _curvatures(feet[:, 7:].reshape(-1, 3, 3, 3), true[:, 7:].reshape(-1, 3, 3, 3))
    axis = normals[:, 6]
    return Facets(
        normal=unit(area_vectors(corners)),
        axis=axis,
        spread=2 * np.arcsin(np.minimum(norms(normals - axis[:, None]).max(axis=1) / 2, 1)),
        sag=SAG_SAFETY * abs(heights).max(axis=1),
        heights=heights,
        corner_normals=normals[:, :3],
        side_normals=normals[:, 3:6],
        curvatures=curvatures.max(axis=1),
        sharpest=abs(curvatures).max(axis=(1, 2)),
    )


def _curvatures(points: Array, normals: Array) -> Array:
    """The principal curvatures at (m, 3) places, from the points and normals there and after two nudges."""
    one, other = points[:, 1] - points[:, 0], points[:, 2] - points[:, 0]
    one_turn, other_turn = normals[:, 1] - normals[:, 0], normals[:, 2] - normals[:, 0]
    normal = cross(one, other)
    square = np.maximum(dot(normal, normal), np.finfo(float).tiny ** 0.5)
    mean = dot(cross(one_turn, other) + cross(one, other_turn), normal) / (2 * square)
    gaussian = dot(cross(one_turn, other_turn), normal) / square
    half = np.sqrt(np.maximum(mean**2 - gaussian, 0))
    return np.stack([mean + half, mean - half], axis=-1)
