"""The edges of a shape as arcs, one for each side of its mesh that lies between two faces.

kernels/solids/edges.py tells how an arc is evaluated.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ....kernels.workspace.solid_fields import CORRECTION_TERMS, WING_PLACE
from ....model.mesh_topology import matched_sides, side_ends
from ....model.shapes import Shape
from ....model.surfaces import PLANE, SPLINE, Indices
from ....spatial import Array
from ....spatial.vectors import across, cross, dot, norms, unit
from .facets import Facets, surface_feet

SMOOTH_ANGLE = 0.02  # rad; curved faces that meet at less are tangent
FLAT_ANGLE = 1e-7  # the same for planes
_EXACT = 1e-11  # m; a circle that is nearer to the edge needs no correction
_PLACES = np.array([-WING_PLACE, -0.5, 0.0, 0.5, WING_PLACE])  # Chebyshev's
_TO_TERMS = np.linalg.inv((1 - _PLACES**2)[:, None] * np.vander(_PLACES, CORRECTION_TERMS, increasing=True))
_PULLS, _LONGEST_PULL = 3, 0.1  # the latter as a share of the chord
_DAMPING, _SMOOTH_DAMPING = 1e-7, 1e-2  # faces that are tangent do not tell where their edge is


class Arcs(NamedTuple):
    """One row for each arc. It runs as its first side does, so that side's face lies on its left."""

    sides: Indices  # (k, 2)
    faces: Indices  # (k, 2)
    ends: Indices  # (k, 2) vertices
    circle: Array  # (k, 3, 3): its middle, tangent and bend
    shrink: Array
    correction: Array  # (k, terms, 3)
    bulge: Array  # (k, 3), from the chord to its middle
    wobble: Array  # the greatest correction
    normals: Array  # (k, 3 places, 2 faces, 3)
    wings: Array  # the same for the directions into the faces
    end_tangents: Array  # (k, 2, 3), into the arc
    end_bends: Array  # (k, 2, 3), the curvature vectors
    is_smooth: np.ndarray
    can_touch: np.ndarray  # it is not concave, and not a mere seam within one surface


def arcs_of(shape: Shape, facets: Facets) -> Arcs:
    sides = np.column_stack(matched_sides(shape.triangles)[:2])
    faces = shape.triangle_face[sides // 3]
    sides, faces = sides[faces[:, 0] != faces[:, 1]], faces[faces[:, 0] != faces[:, 1]]
    ends = np.column_stack(side_ends(shape.triangles))[sides[:, 0]]
    circle, shrink = _circles(shape.vertices[ends], _middles(shape, ends))
    bulge = circle[:, 0] - shape.vertices[ends].mean(axis=1)
    normals = np.repeat(facets.side_normals.reshape(-1, 3)[sides][:, None], len(_PLACES), axis=1)
    moves = np.zeros((len(sides), len(_PLACES), 3))
    is_flat = (shape.face_kind[faces] == PLANE).all(axis=1)
    if len(curved := np.flatnonzero(~is_flat)):
        on_circle = _derivatives(circle[curved], shrink[curved], None, _PLACES)[0]
        moves[curved], normals[curved] = _pulls(shape, sides[curved], on_circle, normals[curved])
    wobble = norms(moves).max(axis=1, initial=0)
    wobble[wobble < _EXACT] = 0
    correction = _TO_TERMS @ moves * (wobble > 0)[:, None, None]

    normals, tangents = normals[:, ::2], unit(_derivatives(circle, shrink, correction, _PLACES[::2])[1])
    wings = unit(cross(normals, tangents[:, :, None])) * np.array([[1.0], [-1.0]])
    angles = np.arctan2(-dot(wings[:, :, 0], normals[:, :, 1]), dot(normals[:, :, 0], normals[:, :, 1]))
    is_smooth = abs(angles).max(axis=1) < np.where(is_flat, FLAT_ANGLE, SMOOTH_ANGLE)
    _, speeds, turns = _derivatives(circle, shrink, correction, np.array([-1.0, 1.0]))
    end_tangents = unit(speeds)
    return Arcs(
        sides=sides,
        faces=faces,
        ends=ends,
        circle=circle,
        shrink=shrink,
        correction=correction,
        bulge=bulge,
        wobble=wobble,
        normals=normals,
        wings=wings,
        end_tangents=end_tangents * np.array([[1.0], [-1.0]]),
        end_bends=across(turns, end_tangents) / np.maximum(dot(speeds, speeds), _EXACT**2)[..., None],
        is_smooth=is_smooth,
        can_touch=np.where(is_smooth, ~is_flat & ~_share_a_surface(shape, faces), angles.max(axis=1) > 0),
    )


def _share_a_surface(shape: Shape, faces: Indices) -> np.ndarray:
    kinds, geometry = shape.face_kind[faces], shape.face_geometry[faces]
    is_equal = abs(geometry[:, 0] - geometry[:, 1]).max(axis=1) < _EXACT
    return np.asarray(is_equal & (kinds[:, 0] == kinds[:, 1]) & (kinds[:, 0] != SPLINE))


def _middles(shape: Shape, ends: Indices) -> Array:
    middles = shape.vertices[ends].mean(axis=1)
    if len(shape.edge_vertices):
        weights = np.array([len(shape.vertices), 1])
        known, wanted = shape.edge_vertices @ weights, np.sort(ends, axis=1) @ weights
        order = np.argsort(known)
        places = order[np.minimum(np.searchsorted(known[order], wanted), len(known) - 1)]
        is_known = known[places] == wanted
        middles[is_known] = shape.edge_middles[places[is_known]]
    return middles


def _circles(ends: Array, through: Array) -> tuple[Array, Array]:
    """The circles between (k, 2, 3) ends through a third point each."""
    centre, half = ends.mean(axis=1), (ends[:, 1] - ends[:, 0]) / 2
    arm, length = through - centre, norms(half)
    rise = across(arm, unit(half))
    # The tangent of a quarter of the angle that the arc turns through:
    quarter = np.tan(np.arctan2(2 * length * norms(rise), length**2 - dot(arm, arm)) / 2)
    quarter[norms(rise) < _EXACT] = 0
    bulge, stretch = (length * quarter)[:, None] * unit(rise), (1 + quarter**2)[:, None]
    return np.stack([centre + bulge, stretch * half, -stretch * bulge], axis=1), quarter**2


def _derivatives(circle: Array, shrink: Array, correction: Array | None, at: Array) -> list[Array]:
    """The (k, places, 3) points of arcs, and their first and second derivatives."""
    middle, tangent, bend = (circle[:, None, i] for i in range(3))
    t, q = at[:, None], shrink[:, None, None]
    weight = 1 + q * t**2
    arm = (t * tangent + t**2 * bend) / weight
    speed = (tangent + 2 * t * (bend - q * arm)) / weight
    values = [middle + arm, speed, (2 * bend - 2 * q * arm - 4 * q * t * speed) / weight]
    if correction is None:
        return values
    terms = np.eye(CORRECTION_TERMS + 2, CORRECTION_TERMS) - np.eye(
        CORRECTION_TERMS + 2, CORRECTION_TERMS, -2
    )
    basis = [
        np.polynomial.polynomial.polyval(at, np.polynomial.polynomial.polyder(terms, i)) for i in range(3)
    ]
    return [value + each.T @ correction for value, each in zip(values, basis, strict=True)]


def _pulls(shape: Shape, sides: Indices, points: Array, normals: Array) -> tuple[Array, Array]:
    """The moves that take (k, places, 3) points onto both faces of their arcs, and the normals there."""
    triangles, first_corner = np.divmod(sides, 3)
    start, end = shape.corner_uv[triangles, first_corner], shape.corner_uv[triangles, (first_corner + 1) % 3]
    shares = (1 + np.column_stack([_PLACES, -_PLACES]))[:, :, None] / 2  # the second side runs backwards
    uv = (start[:, None] + shares * (end - start)[:, None]).reshape(-1, 2)
    faces = np.repeat(shape.triangle_face[triangles][:, None], len(_PLACES), axis=1).ravel()
    limit, moves = _LONGEST_PULL * norms(points[:, -1] - points[:, 0])[:, None], np.zeros_like(points)
    for _ in range(_PULLS):
        both = np.repeat((points + moves)[:, :, None], 2, axis=2)
        feet, found, uv = surface_feet(shape, faces, both.reshape(-1, 3), uv, 1)
        normals = found.reshape(normals.shape)
        distances, cosine = (
            dot(both - feet.reshape(both.shape), normals),
            dot(normals[:, :, 0], normals[:, :, 1]),
        )
        if abs(distances).max() < 0.1 * _EXACT:
            break
        is_tangent = (abs(cosine) > np.cos(SMOOTH_ANGLE)).any(axis=1, keepdims=True)
        own = 1 + np.where(is_tangent, _SMOOTH_DAMPING, _DAMPING)
        pulls = cosine[..., None] * distances[..., ::-1] - own[..., None] * distances
        moves += (pulls[..., None] * normals).sum(axis=2) / (own**2 - cosine**2)[..., None]
        moves *= np.minimum(1, limit / np.maximum(norms(moves), _EXACT**2))[..., None]
    return moves, normals
