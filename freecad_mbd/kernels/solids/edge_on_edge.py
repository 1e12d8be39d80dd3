"""The points at which edges of two solids cross. X takes the one solid's frame to the other's."""

from ..float_limits import TINY
from ..spatial_algebra import (
    Vec,
    across,
    add,
    cross,
    dot,
    norm,
    rotate,
    scaled,
    subtract,
    unit,
    vec_at,
)
from ..workspace import Workspace
from .corner_cuts import is_cut_off
from .edges import ARC_END, curvature_vector, edge_outward, edge_point, is_off_edge, walk_along, wing_at
from .point_list import EDGE_ON_EDGE, add_point, is_wanted
from .solid_poses import Pose, carried, unrotate

PARALLEL = 1e-14  # the square of a sine
NOTCH = 0.01  # the sine at which an edge, past its end, goes into the solid
SETTLED, NEARLY_SETTLED = 1e-10, 1e-3  # a step in the parameters
# Rad. How far the normal may lie outside an edge's cone of normals, and how much more if they cross squarely.
LEAST_LEEWAY, SQUARE_LEEWAY = 0.02, 0.25


def steps_to_crossing(offset: Vec, speed: Vec, other_speed: Vec) -> tuple[float, float]:
    """The changes of two lines' parameters that take them to where they pass each other."""
    normal = cross(speed, other_speed)
    square = max(dot(normal, normal), TINY)
    return dot(cross(other_speed, offset), normal) / square, dot(cross(speed, offset), normal) / square


def is_parallel(speed: Vec, other_speed: Vec) -> bool:
    normal = cross(speed, other_speed)
    return dot(normal, normal) <= PARALLEL * dot(speed, speed) * dot(other_speed, other_speed)


def slide_to_crossing(
    w: Workspace, arc: int, s: float, other: int, t: float, X: Pose
) -> tuple[int, float, int, float]:
    """Follow two edges from places near their crossing to it, by at most about an arc in each step."""
    for _ in range(12):
        point, speed, _turn = edge_point(w, arc, s)
        other_point, other_speed, _turn = edge_point(w, other, t)
        speed = rotate(X[0], speed)
        if is_parallel(speed, other_speed):
            break
        ds, dt = steps_to_crossing(subtract(carried(X, point), other_point), speed, other_speed)
        share = 1.0 / max(1.0, abs(ds), abs(dt))
        arc, s = walk_along(w, arc, s + share * ds)
        other, t = walk_along(w, other, t + share * dt)
        if abs(ds) + abs(dt) < SETTLED:
            break
    return arc, s, other, t


def crossing_of(w: Workspace, arc: int, other: int, X: Pose) -> tuple[bool, float, float]:
    """Whether two arcs cross within about their own lengths, and at which parameters."""
    s = t = ds = dt = 0.0
    is_straight = w.arc_sag[arc] + w.arc_sag[other] == 0.0
    for attempt in range(12):
        point, speed, _turn = edge_point(w, arc, s)
        other_point, other_speed, _turn = edge_point(w, other, t)
        speed = rotate(X[0], speed)
        if is_parallel(speed, other_speed):
            return False, s, t
        ds, dt = steps_to_crossing(subtract(carried(X, point), other_point), speed, other_speed)
        s, t = s + ds, t + dt
        if is_straight or abs(ds) + abs(dt) < SETTLED:
            return True, s, t
        if max(abs(s), abs(t)) > (3.0 if attempt == 0 else 1.5):
            return False, s, t
    return abs(ds) + abs(dt) < NEARLY_SETTLED, s, t


def is_within(w: Workspace, arc: int, t: float, speed: Vec, other_speed: Vec) -> bool:
    """Whether a crossing lies on an arc. That ends where its corner, moved in by the skin, takes over.

    One that ends in a notch runs on into the solid, or what is pressed into the notch would be on no edge.
    """
    for end in range(2):
        vertex, sign, limit = w.arc_vertices[2 * arc + end], 2.0 * end - 1.0, ARC_END
        outward = vec_at(w.vertex_outward, vertex)
        if not w.vertex_is_node[vertex] and sign * dot(outward, speed) < -NOTCH * w.arc_length[arc]:
            limit = 1.0 + max(w.search_overrun, w.search_skin) / w.arc_length[arc]
        elif not w.vertex_is_node[vertex]:
            limit = 1.0 - sign * steps_to_crossing(scaled(outward, -w.search_skin), speed, other_speed)[0]
            limit = min(limit, ARC_END + w.search_skin / w.arc_length[arc])
        if sign * t > limit or (sign * t > 1.0 and w.vertex_is_node[vertex] and is_off_edge(w, arc, t)):
            return False
    return True


def only_graze(w: Workspace, arc: int, other: int, sine: float, normal: Vec, bends: tuple[Vec, Vec]) -> bool:
    """Whether two edges cross so flatly that they stay within the skin of each other, as if flush."""
    bend, other_bend = across(bends[0], normal), across(bends[1], normal)
    if sine * sine < 2.0 * w.search_skin * norm(subtract(bend, other_bend)):
        return True
    length = 2.0 * min(w.arc_length[arc], w.arc_length[other])
    sharpest = max(norm(bend), norm(other_bend))
    return sine < w.search_skin * (sharpest if sharpest * length > 0.1 else 1.0 / length)


def seek_edge_on_edge(w: Workspace, arc: int, other: int, X: Pose) -> None:
    if w.arc_length[arc] == 0.0 or w.arc_length[other] == 0.0:
        return
    crosses, s, t = crossing_of(w, arc, other, X)
    overshoot = max((abs(s) - ARC_END) * w.arc_length[arc], (abs(t) - ARC_END) * w.arc_length[other])
    if not crosses or overshoot > max(w.search_skin, w.search_overrun):
        return
    own_point, own_speed, turn = edge_point(w, arc, s)
    other_point, other_speed, other_turn = edge_point(w, other, t)
    point, speed = carried(X, own_point), rotate(X[0], own_speed)
    tangent, other_tangent = unit(speed), unit(other_speed)
    left, right = rotate(X[0], wing_at(w, arc, 0, s)), rotate(X[0], wing_at(w, arc, 1, s))
    other_left, other_right = wing_at(w, other, 0, t), wing_at(w, other, 1, t)
    outward, other_outward = (
        edge_outward(tangent, left, right),
        edge_outward(other_tangent, other_left, other_right),
    )
    normal = cross(tangent, other_tangent)
    sine, sign = norm(normal), 1.0 if dot(normal, subtract(other_outward, outward)) > 0.0 else -1.0
    normal = scaled(normal, sign / max(sine, TINY))
    gap = dot(subtract(point, other_point), normal)
    astray = max(-dot(left, normal), -dot(right, normal), dot(other_left, normal), dot(other_right, normal))
    if (
        astray > LEAST_LEEWAY + SQUARE_LEEWAY * sine
        or dot(normal, outward) > 0.0
        or dot(normal, other_outward) < 0.0
    ):
        return
    bend, other_bend = (
        rotate(X[0], curvature_vector(own_speed, turn)),
        curvature_vector(other_speed, other_turn),
    )
    if not is_wanted(w, point, normal, gap):
        return
    if only_graze(w, arc, other, sine, normal, (bend, other_bend)):
        return
    if gap < -w.search_skin:
        wedge = (
            add(own_point, unrotate(X[0], subtract(other_point, point))),
            unrotate(X[0], other_tangent),
            unrotate(X[0], other_left),
            unrotate(X[0], other_right),
        )
        if is_cut_off(w, arc, own_point, wedge, -gap) or is_cut_off(
            w, other, other_point, (point, tangent, left, right), -gap
        ):
            return
    if is_within(w, arc, s, own_speed, unrotate(X[0], other_speed)) and is_within(
        w, other, t, other_speed, speed
    ):
        add_point(w, (EDGE_ON_EDGE, arc, other), (s, t, sign), (0.0, 0.0, 0.0, 0.0), point, normal, gap)
