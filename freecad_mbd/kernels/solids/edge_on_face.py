"""The points at which the corners and edges of one solid touch a face of the other.

X takes the one solid's frame to the other's. Whether a point lies on the face is decided after moving it
into its own solid by the search's *skin*. So of faces that are drawn flush, neither catches on the other.
"""

import math

from ..spatial_algebra import Vec, across, add_scaled, dot, norm, rotate, subtract, unit, vec_at
from ..workspace import Workspace
from ..workspace.solid_fields import LEEWAY
from .curvatures import Curvature, curvature_at, gap_curvature
from .edges import ARC_END, curvature_vector, edge_outward, edge_point, is_off_edge, wing_at
from .face_cells import beyond_cell, lies_on_face, wall_heights
from .point_list import (
    EDGE_ON_FACE,
    FIXED_ON_FACE,
    HUGGING,
    SHALLOW,
    add_point,
    depth_at,
    is_wanted,
    reach_along,
)
from .solid_poses import Pose, carried, unrotate
from .surfaces import PLANE, SPLINE, surface_distance, triangle_distance

LEVEL, LEVEL_ON_SPLINE = 1e-12, 1e-9  # the slope of an edge at its lowest point
STRAIGHT = 1e-6  # 1/m
FIT, FIT_PLACES = 2.0, (-1.0 / 3.0, 1.0 / 3.0)  # a gap in contact tolerances, and parameters of an arc
BEARING_PARTS = 16  # of an arc near which a solid may tip: 0.01 % too soon, if the arc has 26 degrees
BEARING_SAGS = 5.0  # how far inside the arc that is


def bears_on(w: Workspace, triangle: int, point: Vec, normal: Vec, gap: float, outward: Vec) -> bool:
    """Whether a point whose solid lies away from `outward` bears on a triangle's part of its face."""
    foot = add_scaled(add_scaled(point, normal, -gap), across(outward, normal), -w.search_skin)
    return dot(outward, normal) < 0.0 and lies_on_face(w, w.search_other, triangle, foot)


def reach_of_cell(w: Workspace, triangle: int, point: Vec, size: float) -> tuple[float, float]:
    """How far above a triangle's face and beside its cell anything within `size` of a point may count."""
    spread = w.triangle_spread[triangle]
    above = reach_along(w, point, vec_at(w.triangle_axis, triangle), spread) + w.search_turn * size
    a, b, c = vec_at(w.triangle_hollow, triangle)
    beside = 2.0 * spread * (max(above, w.search_most_depth) + w.triangle_sag[triangle])
    return above, beside + w.search_skin + max(a, b, c) * w.search_overrun


def has_only_ends(w: Workspace, arc: int, triangle: int) -> bool:
    """Whether an arc can touch a triangle's face with nothing but its vertices."""
    is_flat = w.surface_kind[w.triangle_surface[triangle]] == PLANE
    return w.arc_length[arc] == 0.0 or (is_flat and w.arc_sag[arc] == 0.0)


def arc_clearance(w: Workspace, arc: int, triangle: int, start: Vec, end: Vec) -> float:
    """No more than the distance between a triangle's part of its face and what of an arc can touch it."""
    if has_only_ends(w, arc, triangle):
        if max(w.arc_own_vertices[2 * arc], w.arc_own_vertices[2 * arc + 1]) < 0:
            return math.inf
        start = start if w.arc_own_vertices[2 * arc] >= 0 else end
        end = end if w.arc_own_vertices[2 * arc + 1] >= 0 else start
    axis, loose = vec_at(w.triangle_axis, triangle), vec_at(w.triangle_loose, triangle)
    first, second = dot(start, axis), dot(end, axis)
    over = max(
        min(first, second) - w.triangle_slab[2 * triangle + 1],
        w.triangle_slab[2 * triangle] - max(first, second),
    )
    a, b, c = subtract(wall_heights(w, triangle, start), loose)
    d, e, f = subtract(wall_heights(w, triangle, end), loose)
    return max(over, min(a, d), min(b, e), min(c, f)) - w.arc_sag[arc]


def hugs(w: Workspace, curvature: Curvature, normal: Vec, tangent: Vec, bend: Vec) -> bool:
    sharpest = max(norm(bend), abs(curvature[0]), abs(curvature[1]))
    limit = (HUGGING + min(w.search_turn, LEEWAY)) * sharpest + STRAIGHT
    return dot(tangent, normal) < LEEWAY and abs(gap_curvature(curvature, normal, tangent, bend)) < limit


def hugs_at_node(
    w: Workspace, vertex: int, X: Pose, face: int, found: tuple[float, Vec, float, float]
) -> bool:
    """Whether an edge follows a face so closely at a node that its lowest point alone would not do."""
    gap, normal, u, v = found
    curvature = curvature_at(w, face, carried(X, vec_at(w.vertex_position, vertex)), gap, normal, u, v)
    for spoke in range(w.vertex_spokes[2 * vertex], w.vertex_spokes[2 * vertex + 1]):
        tangent, bend = rotate(X[0], vec_at(w.spoke, 2 * spoke)), rotate(X[0], vec_at(w.spoke, 2 * spoke + 1))
        if hugs(w, curvature, normal, tangent, bend):
            return True
    return False


def seek_vertex(w: Workspace, vertex: int, triangle: int, X: Pose) -> None:
    place, face = vec_at(w.vertex_position, vertex), w.triangle_surface[triangle]
    point = carried(X, place)
    found = triangle_distance(w, triangle, point)
    gap, normal, u, v = found
    if not is_wanted(w, point, normal, gap):
        return
    own_normal = unrotate(X[0], normal)
    for spoke in range(w.vertex_spokes[2 * vertex], w.vertex_spokes[2 * vertex + 1]):
        if dot(vec_at(w.spoke, 2 * spoke), own_normal) < -LEEWAY:
            return
    if w.vertex_is_node[vertex] and not hugs_at_node(w, vertex, X, face, found):
        return
    if bears_on(w, triangle, point, normal, gap, rotate(X[0], vec_at(w.vertex_outward, vertex))):
        features = FIXED_ON_FACE, w.vertex_face[vertex], face
        add_point(w, features, place, (0.0, 0.0, u, v), point, normal, gap)


def clipped_to_cell(w: Workspace, triangle: int, start: Vec, end: Vec, padding: float) -> tuple[float, float]:
    """The range of the parameter, from -1 at `start` to 1 at `end`, in which a chord is near a cell."""
    low, high, loose = -ARC_END, ARC_END, vec_at(w.triangle_loose, triangle)
    before, after = (
        subtract(wall_heights(w, triangle, start), loose),
        subtract(wall_heights(w, triangle, end), loose),
    )
    for wall in range(3):
        middle, rise = 0.5 * (before[wall] + after[wall]) - padding, 0.5 * (after[wall] - before[wall])
        if rise > 0.0:
            high = min(high, ARC_END - 1.0 - middle / rise)
        elif rise < 0.0:
            low = max(low, 1.0 - ARC_END - middle / rise)
        elif middle > 0.0:
            return 1.0, -1.0
    return low, high


def slope_at(w: Workspace, arc: int, t: float, triangle: int, X: Pose) -> tuple[float, float, float]:
    """The rate of the gap along an arc, and the parameters of its foot on the face."""
    point, speed, _ = edge_point(w, arc, t)
    _, normal, u, v = triangle_distance(w, triangle, carried(X, point))
    return dot(rotate(X[0], speed), normal), u, v


def edge_bears_on(
    w: Workspace, at: tuple[int, float], triangle: int, X: Pose, found: tuple[Vec, Vec, Vec], gap: float
) -> bool:
    """At an arc's parameter, given the point there, its tangent in its own frame, and the face's normal."""
    (arc, t), (point, tangent, normal) = at, found
    if not is_wanted(w, point, normal, gap):
        return False
    left, right, own_normal = wing_at(w, arc, 0, t), wing_at(w, arc, 1, t), unrotate(X[0], normal)
    if min(dot(left, own_normal), dot(right, own_normal)) < -LEEWAY:
        return False
    return bears_on(w, triangle, point, normal, gap, rotate(X[0], edge_outward(unit(tangent), left, right)))


def seek_lowest_point(w: Workspace, arc: int, triangle: int, X: Pose, low: float, high: float) -> None:
    """Find where the gap along an arc has a minimum within a range, by the Anderson-Bjorck method."""
    face = w.triangle_surface[triangle]
    old_slope, u, v = slope_at(w, arc, low, triangle, X)
    if old_slope > 0.0:
        return
    slope, u, v = slope_at(w, arc, high, triangle, X)
    if slope < 0.0 or slope - old_slope <= 2.0 * SHALLOW * w.solid_tolerance * (high - low):
        return
    level = (LEVEL_ON_SPLINE if w.surface_kind[face] == SPLINE else LEVEL) * w.arc_length[arc]
    old_t, t, gap = low, high, 0.0
    point = tangent = normal = X[1]
    for attempt in range(16):
        new_t = (old_t * slope - t * old_slope) / (slope - old_slope)
        own_point, tangent, _ = edge_point(w, arc, new_t)
        point = carried(X, own_point)
        if attempt == 0:
            gap, normal, u, v = triangle_distance(w, triangle, point)
        else:
            gap, normal, u, v = surface_distance(w, face, point, u, v)
        new_slope = dot(rotate(X[0], tangent), normal)
        if new_slope * slope < 0.0:
            old_t, old_slope = t, slope
        elif slope != 0.0:
            old_slope *= max(1.0 - new_slope / slope, 0.1)
        t, slope = new_t, new_slope
        if abs(slope) <= level:
            break
    if not is_off_edge(w, arc, t) and edge_bears_on(w, (arc, t), triangle, X, (point, tangent, normal), gap):
        add_point(w, (EDGE_ON_FACE, arc, face), (t, 0.0, 0.0), (0.0, 0.0, u, v), point, normal, gap)


def seek_in_fit(w: Workspace, arc: int, t: float, triangle: int, X: Pose) -> None:
    """Add a point between two nodes, where a pin without play would wedge and a standing rim would tip."""
    place, speed, turn = edge_point(w, arc, t)
    point, face = carried(X, place), w.triangle_surface[triangle]
    gap, normal, u, v = triangle_distance(w, triangle, point)
    if gap < FIT * w.solid_tolerance:
        tangent, bend = rotate(X[0], unit(speed)), rotate(X[0], curvature_vector(speed, turn))
        is_hugging = hugs(w, curvature_at(w, face, point, gap, normal, u, v), normal, tangent, bend)
        if (
            is_hugging
            and abs(dot(tangent, normal)) * w.arc_length[arc] < FIT * w.solid_tolerance
            and edge_bears_on(w, (arc, t), triangle, X, (point, speed, normal), gap)
        ):
            add_point(
                w, (FIXED_ON_FACE, w.arc_faces[2 * arc], face), place, (0.0, 0.0, u, v), point, normal, gap
            )


def bears_near(w: Workspace, arc: int) -> bool:
    """Whether the one solid may tip on the other, and bears near an arc."""
    entry = w.search_solid * w.solid_count + w.search_other
    if not w.solid_pair_may_tip[entry]:
        return False
    offset = subtract(vec_at(w.solid_pair_bearing, entry), vec_at(w.arc_circle, 3 * arc))
    inward = dot(offset, unit(vec_at(w.arc_circle, 3 * arc + 2)))
    return norm(offset) < 2.0 * w.arc_length[arc] and inward < BEARING_SAGS * w.arc_sag[arc]


def seek_edge_on_face(w: Workspace, arc: int, triangle: int, X: Pose, start: Vec, end: Vec) -> None:
    """Add the points of an arc, whose ends are given, and of its own vertices, that lie over a triangle."""
    axis, sag, length = vec_at(w.triangle_axis, triangle), w.arc_sag[arc], w.arc_length[arc]
    above, beside = reach_of_cell(w, triangle, add_scaled(start, subtract(end, start), 0.5), length)
    top = w.triangle_slab[2 * triangle + 1] + above
    bottom = w.triangle_slab[2 * triangle] - max(depth_at(w, start), depth_at(w, end))
    first, second = dot(start, axis), dot(end, axis)
    if min(first, second) - sag > top or max(first, second) + sag < bottom:
        return
    for side in range(2):
        vertex, point = w.arc_own_vertices[2 * arc + side], end if side else start
        if vertex >= 0 and bottom <= dot(point, axis) <= top and beyond_cell(w, triangle, point) <= beside:
            seek_vertex(w, vertex, triangle, X)
    if has_only_ends(w, arc, triangle):
        return
    own_axis, least = unrotate(X[0], axis), -LEEWAY - w.arc_spread[arc] - w.triangle_spread[triangle]
    if (
        min(dot(vec_at(w.arc_wings, 6 * arc + 1), own_axis), dot(vec_at(w.arc_wings, 6 * arc + 4), own_axis))
        < least
    ):
        return
    low, high = clipped_to_cell(w, triangle, start, end, beside + sag)
    if low < high:
        seek_lowest_point(w, arc, triangle, X, low, high)
    if sag > 0.0 and w.arc_wobble[arc] == 0.0 and w.triangle_spread[triangle] > 0.0:
        for t in FIT_PLACES:
            if low <= t <= high:
                seek_in_fit(w, arc, t, triangle, X)
    elif sag > 0.0 and w.triangle_spread[triangle] == 0.0 and bears_near(w, arc):
        for part in range(1, BEARING_PARTS):
            t = 2.0 * part / BEARING_PARTS - 1.0
            if low <= t <= high:
                seek_in_fit(w, arc, t, triangle, X)
