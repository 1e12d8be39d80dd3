"""The signed distance, normal and curvature of a face's true surface, untrimmed and in its shape's own axes.

A spline needs the parameters (u, v) of a point near the foot. Other surfaces pass them through.
"""

import math

from ..float_limits import TINY_NORM
from ..spatial_algebra import Vec, add_scaled, cross, dot, norm, scaled, subtract, unit, vec_at
from ..workspace import Workspace
from .splines import spline_curvature, spline_distance

PLANE, REVOLVED_LINE, REVOLVED_CIRCLE, SPLINE = range(4)  # as in model/surfaces.py
ON_AXIS = 1e-12  # a point nearer to the axis than this share of its height has no radial direction


def _perpendicular(axis: Vec) -> Vec:
    return unit(cross(axis, (1.0, 0.0, 0.0) if abs(axis[0]) < 0.6 else (0.0, 1.0, 0.0)))


def _cylindrical(w: Workspace, face: int, point: Vec) -> tuple[float, float, Vec, Vec]:
    """A point's r and z about a face's axis, and their directions."""
    arm, axis = (
        subtract(point, vec_at(w.surface_geometry, 3 * face)),
        vec_at(w.surface_geometry, 3 * face + 1),
    )
    z = dot(arm, axis)
    radial = add_scaled(arm, axis, -z)
    r = norm(radial)
    if r <= ON_AXIS * abs(z) + TINY_NORM:
        return 0.0, z, _perpendicular(axis), axis
    return r, z, scaled(radial, 1.0 / r), axis


def _profile(w: Workspace, face: int, r: float, z: float) -> tuple[float, float, float]:
    """The signed distance from a revolved line or circle, and its derivatives by r and z."""
    a, b, c = vec_at(w.surface_geometry, 3 * face + 2)
    if w.surface_kind[face] == REVOLVED_LINE:
        return a * r + b * z - c, a, b
    tube = math.sqrt((r - a) * (r - a) + z * z)
    if tube < TINY_NORM:
        return -b, 1.0, 0.0
    return tube - b, (r - a) / tube, z / tube


def surface_distance(
    w: Workspace, face: int, point: Vec, u: float, v: float
) -> tuple[float, Vec, float, float]:
    """The distance, negative on the solid's side, the outward normal at the foot, and the foot's (u, v)."""
    kind, sense = w.surface_kind[face], w.surface_sense[face]
    if kind == PLANE:
        normal = scaled(vec_at(w.surface_geometry, 3 * face + 1), sense)
        return dot(subtract(point, vec_at(w.surface_geometry, 3 * face)), normal), normal, u, v
    if kind == SPLINE:
        distance, normal, u, v = spline_distance(w, w.surface_spline[face], point, u, v)
        return sense * distance, scaled(normal, sense), u, v
    r, z, radial, axis = _cylindrical(w, face, point)
    distance, outward, upward = _profile(w, face, r, z)
    return sense * distance, add_scaled(scaled(radial, sense * outward), axis, sense * upward), u, v


def surface_guess(w: Workspace, triangle: int, point: Vec) -> tuple[float, float]:
    """The (u, v) of a place in a triangle that is near a point."""
    chart = w.triangle_chart[triangle]
    if chart < 0:
        return 0.0, 0.0
    arm = subtract(point, vec_at(w.chart_frame, 3 * chart))
    second, third = (
        dot(arm, vec_at(w.chart_frame, 3 * chart + 1)),
        dot(arm, vec_at(w.chart_frame, 3 * chart + 2)),
    )
    first, second, third = max(1.0 - second - third, 0.0), max(second, 0.0), max(third, 0.0)
    total, uv, i = first + second + third, w.chart_parameters, 6 * chart
    return (
        (first * uv[i] + second * uv[i + 2] + third * uv[i + 4]) / total,
        (first * uv[i + 1] + second * uv[i + 3] + third * uv[i + 5]) / total,
    )


def triangle_distance(w: Workspace, triangle: int, point: Vec) -> tuple[float, Vec, float, float]:
    """`surface_distance` from the face of a triangle that is near the foot."""
    u, v = surface_guess(w, triangle, point)
    return surface_distance(w, w.triangle_surface[triangle], point, u, v)


def surface_curvature(w: Workspace, face: int, point: Vec, u: float, v: float) -> tuple[float, float, Vec]:
    """The greatest and least curvature at a point's foot, and the direction of the greatest.

    They are positive where the solid is convex. (u, v) are those that `surface_distance` gave for the point.
    """
    kind, sense = w.surface_kind[face], w.surface_sense[face]
    if kind == PLANE:
        return 0.0, 0.0, _perpendicular(vec_at(w.surface_geometry, 3 * face + 1))
    if kind == SPLINE:
        first, second, first_way, second_way = spline_curvature(w, w.surface_spline[face], u, v)
    else:
        r, z, radial, axis = _cylindrical(w, face, point)
        distance, outward, upward = _profile(w, face, r, z)
        a, b, _ = vec_at(w.surface_geometry, 3 * face + 2)
        first, first_way = 0.0, add_scaled(scaled(axis, outward), radial, -upward)
        if kind == REVOLVED_CIRCLE:
            first = 1.0 / b
        second, second_way = first, cross(axis, radial)
        if kind == REVOLVED_LINE or a != 0.0:
            second = outward / max(r - distance * outward, TINY_NORM)
    if sense * first >= sense * second:
        return sense * first, sense * second, first_way
    return sense * second, sense * first, second_way
