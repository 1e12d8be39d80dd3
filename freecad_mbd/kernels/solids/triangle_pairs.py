"""Whether two flat triangles cross, and where they come nearest."""

import math

from ..float_limits import TINY
from ..spatial_algebra import Vec, add_scaled, cross, dot, subtract

Triangle = tuple[Vec, Vec, Vec]
ON_SIDE = 1e-9  # a barycentric coordinate may be this far below zero, so that no line slips between triangles


def area_vector(triangle: Triangle) -> Vec:
    return cross(subtract(triangle[1], triangle[0]), subtract(triangle[2], triangle[0]))


def shares_of(triangle: Triangle, normal: Vec, point: Vec) -> Vec:
    """The barycentric coordinates of a point's foot. `normal` is the triangle's `area_vector`."""
    area = dot(normal, normal)
    if area < TINY:
        return -1.0, 1.0, 1.0
    turned = cross(normal, subtract(point, triangle[0]))
    second = dot(turned, subtract(triangle[2], triangle[0])) / area
    third = -dot(turned, subtract(triangle[1], triangle[0])) / area
    return 1.0 - second - third, second, third


def heights_of(corners: Triangle, origin: Vec, normal: Vec) -> Vec:
    level = dot(origin, normal)
    return dot(corners[0], normal) - level, dot(corners[1], normal) - level, dot(corners[2], normal) - level


def _straddles(heights: Vec) -> bool:
    return min(heights[0], heights[1], heights[2]) < 0.0 <= max(heights[0], heights[1], heights[2])


def _holds(triangle: Triangle, normal: Vec, point: Vec) -> bool:
    first, second, third = shares_of(triangle, normal, point)
    return min(first, second, third) >= -ON_SIDE


def _piercing(corners: Triangle, heights: Vec, triangle: Triangle, normal: Vec) -> tuple[bool, Vec]:
    """Whether a side of one triangle goes through another, and where."""
    for i in range(3):
        j = (i + 1) % 3
        if (heights[i] < 0.0) != (heights[j] < 0.0):
            share = heights[i] / (heights[i] - heights[j])
            point = add_scaled(corners[i], subtract(corners[j], corners[i]), share)
            if _holds(triangle, normal, point):
                return True, point
    return False, corners[0]


def crossing_point(a: Triangle, b: Triangle) -> tuple[bool, Vec]:
    """Whether they cross, and a point of both if so."""
    b_normal = area_vector(b)
    a_heights = heights_of(a, b[0], b_normal)
    if not _straddles(a_heights):
        return False, a[0]
    a_normal = area_vector(a)
    b_heights = heights_of(b, a[0], a_normal)
    if not _straddles(b_heights):
        return False, a[0]
    found = _piercing(a, a_heights, b, b_normal)
    return found if found[0] else _piercing(b, b_heights, a, a_normal)


def _on_segments(p: Vec, along_p: Vec, q: Vec, along_q: Vec) -> tuple[float, float, float]:
    """The squared distance of two segments, and the share of each at which it is."""
    arm = subtract(p, q)
    pp, pq, qq = dot(along_p, along_p) + TINY, dot(along_p, along_q), dot(along_q, along_q) + TINY
    on_p, on_q = dot(along_p, arm), dot(along_q, arm)
    s = min(max((pq * on_q - qq * on_p) / max(pp * qq - pq * pq, 1e-16 * pp * qq, TINY), 0.0), 1.0)
    t = min(max((pq * s + on_q) / qq, 0.0), 1.0)
    s = min(max((pq * t - on_p) / pp, 0.0), 1.0)
    between = add_scaled(add_scaled(arm, along_p, s), along_q, -t)
    return dot(between, between), s, t


def _over_face(corners: Triangle, triangle: Triangle, least: float) -> tuple[float, Vec, Vec]:
    """The squared height of the lowest corner over a triangle, that corner and its foot, if below `least`."""
    normal = area_vector(triangle)
    area, heights = dot(normal, normal) + TINY, heights_of(corners, triangle[0], normal)
    corner = foot = corners[0]
    for i in range(3):
        if heights[i] * heights[i] < least * area and _holds(triangle, normal, corners[i]):
            least, corner = heights[i] * heights[i] / area, corners[i]
            foot = add_scaled(corner, normal, -heights[i] / area)
    return least, corner, foot


def nearest_points(a: Triangle, b: Triangle) -> tuple[float, Vec, Vec]:
    """Their distance, and a point of each."""
    crosses, on_a = crossing_point(a, b)
    if crosses:
        return 0.0, on_a, on_a
    least, on_b = math.inf, on_a
    b_sides = subtract(b[1], b[0]), subtract(b[2], b[1]), subtract(b[0], b[2])
    for i in range(3):
        side = subtract(a[(i + 1) % 3], a[i])
        for j in range(3):
            square, s, t = _on_segments(a[i], side, b[j], b_sides[j])
            if square < least:
                least, on_a, on_b = square, add_scaled(a[i], side, s), add_scaled(b[j], b_sides[j], t)
    square, corner, foot = _over_face(a, b, least)
    if square < least:
        least, on_a, on_b = square, corner, foot
    square, corner, foot = _over_face(b, a, least)
    if square < least:
        least, on_a, on_b = square, foot, corner
    return math.sqrt(least), on_a, on_b
