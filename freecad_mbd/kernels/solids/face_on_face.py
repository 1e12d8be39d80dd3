"""The points at which a bulging face of one solid touches a face of the other, away from their edges.

Most are minima of the gap. Where two faces touch along a closed curve or all over, as a ring on a table or a
ball in its socket, no edge gives points, so each triangle gives one. X takes the one's frame to the other's.
"""

import math

from ..float_limits import SMALL
from ..spatial_algebra import Vec, add, add_scaled, cross, dot, norm, rotate, scaled, subtract, vec_at
from ..workspace import Workspace
from ..workspace.solid_fields import LEEWAY
from .curvatures import Curvature, curvature_at, normal_change
from .edge_on_face import reach_of_cell
from .face_cells import beyond_cell, lies_on_face, wall_heights
from .point_list import (
    FACE_ON_FACE,
    FIXED_ON_FACE,
    HUGGING,
    SHALLOW,
    VALLEY_ON_FACE,
    Parameters,
    add_point,
    is_wanted,
)
from .solid_poses import Pose, carried, carried_back, unrotate
from .surfaces import SPLINE, surface_distance, surface_guess

LEVEL, LEVEL_ON_SPLINE = 1e-11, 1e-8  # the slope of the gap at its minimum
LONGEST_TURN = 0.5  # rad, of the one face's normal in an iteration
NEAR_VALLEY = 0.5  # the ratio of the gap's two curvatures, at a triangle that a valley may run through
OPPOSED = 0.02  # rad
ASTRAY = 0.4  # of its length: how far the first step of Newton's method may miss a minimum

# The one face's point in its own frame, the gap, the other's normal in its own frame, and both faces' (u, v).
Touch = tuple[Vec, float, Vec, Parameters]


def touch_at(w: Workspace, face: int, other: int, X: Pose, place: Vec, uv: Parameters) -> tuple[Touch, Vec]:
    """At the foot of a point on the one face, whose normal there is returned too."""
    height, own_normal, u, v = surface_distance(w, face, place, uv[0], uv[1])
    place = add_scaled(place, own_normal, -height)
    gap, normal, other_u, other_v = surface_distance(w, other, carried(X, place), uv[2], uv[3])
    return (place, gap, normal, (u, v, other_u, other_v)), own_normal


def gap_hessian(
    w: Workspace, face: int, other: int, X: Pose, touch: Touch, own_normal: Vec
) -> tuple[Curvature, float]:
    """The principal curvatures of the gap over the one face, in its frame, and that face's own sharpest."""
    place, gap, normal, uv = touch
    first, second, x, y = curvature_at(w, face, place, 0.0, own_normal, uv[0], uv[1])
    opposite = curvature_at(w, other, carried(X, place), gap, normal, uv[2], uv[3])
    other_x, other_y = rotate(X[0], x), rotate(X[0], y)
    change = normal_change(opposite, other_x)
    xx, xy = first + dot(change, other_x), dot(change, other_y)
    yy = second + dot(normal_change(opposite, other_y), other_y)
    half = 0.5 * (xx - yy)
    radius = math.sqrt(half * half + xy * xy)
    a, b = (half + radius, xy) if half >= 0.0 else (xy, radius - half)
    size = math.sqrt(a * a + b * b)
    way = add_scaled(scaled(x, a / size), y, b / size) if size > SMALL else x
    mean = 0.5 * (xx + yy)
    return (mean + radius, mean - radius, way, cross(own_normal, way)), max(abs(first), abs(second), SMALL)


def step_down(slope: float, curvature: float, longest: float) -> float:
    return min(max(-slope / max(curvature, SMALL), -longest), longest)


def slide_down(
    w: Workspace, kind: int, face: int, other: int, X: Pose, place: Vec, uv: Parameters, longest: float
) -> tuple[Touch, bool]:
    """Seek the least gap by Newton's method, in a valley only across it, and no further off than `longest`.

    Also returns whether it was found.
    """
    has_spline = w.surface_kind[face] == SPLINE or w.surface_kind[other] == SPLINE
    level, start = LEVEL_ON_SPLINE if has_spline else LEVEL, place
    touch, own_normal = touch_at(w, face, other, X, place, uv)
    for _ in range(16):
        slope = unrotate(X[0], touch[2])
        if dot(slope, own_normal) >= 0.0:
            break
        if norm(add(slope, own_normal)) <= level:
            return touch, True
        (steep, gentle, across_way, along_way), sharpest = gap_hessian(w, face, other, X, touch, own_normal)
        across_slope, along_slope = dot(slope, across_way), dot(slope, along_way)
        if kind == VALLEY_ON_FACE and abs(across_slope) <= level:
            return touch, True
        limit = min(LONGEST_TURN / sharpest, longest)
        move = scaled(across_way, step_down(across_slope, steep, limit))
        if kind == FACE_ON_FACE:
            move = add_scaled(
                move,
                along_way,
                step_down(along_slope, gentle, longest if gentle < HUGGING * sharpest else limit),
            )
        place = add(touch[0], move)
        if norm(subtract(place, start)) > 1.5 * longest:
            break
        touch, own_normal = touch_at(w, face, other, X, place, touch[3])
    return touch, False


def middle_of(w: Workspace, triangle: int) -> tuple[Vec, Vec]:
    """A triangle's centroid, and its longest side."""
    a = vec_at(w.vertex_position, w.triangle_vertices[3 * triangle])
    b = vec_at(w.vertex_position, w.triangle_vertices[3 * triangle + 1])
    c = vec_at(w.vertex_position, w.triangle_vertices[3 * triangle + 2])
    longest = subtract(b, a)
    for side in (subtract(c, b), subtract(a, c)):
        longest = side if dot(side, side) > dot(longest, longest) else longest
    return scaled(add(a, add(b, c)), 1.0 / 3.0), longest


def keep(w: Workspace, kind: int, triangle: int, other: int, X: Pose, touch: Touch) -> None:
    place, gap, normal, uv = touch
    point = carried(X, place)
    if not (is_wanted(w, point, normal, gap) and lies_on_face(w, w.search_solid, triangle, place)):
        return
    if lies_on_face(w, w.search_other, other, add_scaled(point, normal, -gap)):
        add_point(
            w, (kind, w.triangle_surface[triangle], w.triangle_surface[other]), place, uv, point, normal, gap
        )
    else:  # it may lie on another triangle of that face
        w.triangle_sought[2 * triangle] = 0


def may_touch(w: Workspace, triangle: int, other: int, X: Pose) -> bool:
    """Whether two triangles are within reach, and the one is the right one to search from."""
    axis = vec_at(w.triangle_axis, other)
    face, other_face = w.triangle_surface[triangle], w.triangle_surface[other]
    if w.face_is_rounded[face] and w.face_is_rounded[other_face]:
        lead = w.triangle_curvature[triangle] - w.triangle_curvature[other]
        if lead < 0.0 or (lead == 0.0 and w.search_other < w.search_solid):
            return False
    lowest = a = b = c = math.inf
    for corner in range(3):
        point = carried(X, vec_at(w.vertex_position, w.triangle_vertices[3 * triangle + corner]))
        x, y, z = subtract(wall_heights(w, other, point), vec_at(w.triangle_loose, other))
        lowest, a, b, c = min(lowest, dot(point, axis)), min(a, x), min(b, y), min(c, z)
    (middle, side), sag = middle_of(w, triangle), w.triangle_sag[triangle]
    above, beside = reach_of_cell(w, other, carried(X, middle), norm(side))
    return lowest - sag <= w.triangle_slab[2 * other + 1] + above and max(a, b, c) - sag <= beside


def is_near_minimum(w: Workspace, triangle: int, other: int) -> bool:
    """Whether the last point found is a clear minimum of the same faces, so near that it is the only one."""
    i = w.search_minimum
    if i < 0 or w.point_features[4 * i + 2] != w.triangle_surface[triangle]:
        return False
    middle, side = middle_of(w, triangle)
    distance = norm(subtract(vec_at(w.point_place, i), middle))
    is_near = distance < 3.0 * norm(side) and distance * w.triangle_curvature[triangle] < 2.0 * LONGEST_TURN
    return is_near and w.point_features[4 * i + 3] == w.triangle_surface[other]


def start_between(w: Workspace, triangle: int, other: int, X: Pose) -> Vec:
    """Where on a triangle to start: its middle, or on a ruled face where its length passes the other's."""
    middle, side = middle_of(w, triangle)
    if w.face_is_rounded[w.triangle_surface[triangle]]:
        return middle
    other_middle, other_side = middle_of(w, other)
    offset, other_side = subtract(middle, carried_back(X, other_middle)), unrotate(X[0], other_side)
    normal = cross(side, other_side)
    share = dot(cross(other_side, offset), normal) / (dot(normal, normal) + SMALL)
    return add_scaled(middle, side, min(max(share, -0.6), 0.6))


def seek_minimum(w: Workspace, triangle: int, other: int, X: Pose, start: Touch, size: float) -> None:
    face, other_face = w.triangle_surface[triangle], w.triangle_surface[other]
    bottom, is_found = slide_down(w, FACE_ON_FACE, face, other_face, X, start[0], start[3], size)
    if is_found and beyond_cell(w, triangle, bottom[0]) <= 0.0:
        bottom, own_normal = touch_at(w, face, other_face, X, bottom[0], bottom[3])
        (_, gentle, _across, _along), sharpest = gap_hessian(w, face, other_face, X, bottom, own_normal)
        count = w.point_count
        if 0.5 * gentle * size * size > SHALLOW * w.solid_tolerance:
            keep(w, FACE_ON_FACE, triangle, other, X, bottom)
        if count < w.point_count <= w.point_capacity and gentle > 2.0 * HUGGING * sharpest:
            w.search_minimum = count


def leads_astray(w: Workspace, triangle: int, X: Pose, touch: Touch, hessian: Curvature, size: float) -> bool:
    """Whether the first step of Newton's method goes well beyond a triangle."""
    (steep, gentle, across_way, along_way), slope = hessian, unrotate(X[0], touch[2])
    move = scaled(across_way, step_down(dot(slope, across_way), steep, 2.0 * size))
    move = add_scaled(move, along_way, step_down(dot(slope, along_way), gentle, 2.0 * size))
    return beyond_cell(w, triangle, add(touch[0], move)) > ASTRAY * norm(move)


def seek_in_valley(w: Workspace, triangle: int, other: int, X: Pose, start: Touch, size: float) -> None:
    """Only on the valley's floor can the gentle curvature along it be told."""
    face, other_face = w.triangle_surface[triangle], w.triangle_surface[other]
    floor, is_found = slide_down(w, VALLEY_ON_FACE, face, other_face, X, start[0], start[3], size)
    if not is_found:
        return
    floor, own_normal = touch_at(w, face, other_face, X, floor[0], floor[3])
    hessian, sharpest = gap_hessian(w, face, other_face, X, floor, own_normal)
    is_level = abs(dot(rotate(X[0], hessian[3]), floor[2])) < HUGGING + w.search_turn
    if w.triangle_is_closed[triangle] and abs(hessian[1]) < HUGGING * sharpest and is_level:
        keep(w, VALLEY_ON_FACE, triangle, other, X, floor)
    if hessian[1] > 0.0 and not leads_astray(w, triangle, X, floor, hessian, size):
        seek_minimum(w, triangle, other, X, floor, size)


def seek_face_on_face(w: Workspace, triangle: int, other: int, X: Pose) -> None:
    """From a rounded triangle, all triangles of a face lead to the same points, unless it is a spline."""
    face, other_face = w.triangle_surface[triangle], w.triangle_surface[other]
    if (
        w.triangle_sought[2 * triangle] == w.search_count
        and w.triangle_sought[2 * triangle + 1] == other_face
    ):
        return
    if is_near_minimum(w, triangle, other) or not may_touch(w, triangle, other, X):
        return
    if w.face_is_rounded[face] and w.surface_kind[other_face] != SPLINE:
        w.triangle_sought[2 * triangle], w.triangle_sought[2 * triangle + 1] = w.search_count, other_face
    start, size = start_between(w, triangle, other, X), norm(middle_of(w, triangle)[1])
    u, v = surface_guess(w, triangle, start)
    other_u, other_v = surface_guess(w, other, carried(X, start))
    touch, own_normal = touch_at(w, face, other_face, X, start, (u, v, other_u, other_v))
    hessian, sharpest = gap_hessian(w, face, other_face, X, touch, own_normal)
    steep, gentle, across_way, _ = hessian
    if w.triangle_is_closed[triangle] and steep < HUGGING * sharpest:
        if dot(rotate(X[0], own_normal), touch[2]) < -math.cos(LEEWAY):
            keep(w, FIXED_ON_FACE, triangle, other, X, touch)
    elif gentle < NEAR_VALLEY * min(steep, sharpest):
        if abs(dot(rotate(X[0], across_way), touch[2])) < steep * size:
            seek_in_valley(w, triangle, other, X, touch, size)
        return
    if not leads_astray(w, triangle, X, touch, hessian, size):
        seek_minimum(w, triangle, other, X, touch, size)
