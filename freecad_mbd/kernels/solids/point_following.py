"""Following a contact point on its two features, to other poses or through an instant.

The features are taken to go on past their ends, so that the gap is a smooth function of the poses.
"""

from ..float_limits import SMALL
from ..spatial_algebra import (
    Vec,
    across,
    add,
    add_scaled,
    add_scaled6,
    angular,
    cross,
    dot,
    linear,
    norm,
    rotate,
    rotation_at,
    scaled,
    subtract,
    twist_at,
    unit,
    vec_at,
)
from ..workspace import Workspace
from .balls import ball_on_face, is_simple_for_ball
from .broad_phase import is_ball
from .curvatures import curvature_at, gap_curvature, normal_change
from .edge_on_edge import slide_to_crossing, steps_to_crossing
from .edge_on_face import LEVEL, LEVEL_ON_SPLINE
from .edges import curvature_vector, edge_point, walk_along
from .face_on_face import gap_hessian, slide_down, touch_at
from .point_list import EDGE_ON_EDGE, EDGE_ON_FACE, FACE_ON_FACE, FIXED_ON_FACE, Parameters, in_world
from .solid_poses import Pose, carried, relative_pose, relative_twist, solid_twist_at, solids_of, unrotate
from .surfaces import SPLINE, surface_distance

LONGEST_TURN = 1.0  # rad; a point slides no further along an edge than its tangent takes to turn by this
SAME_NORMAL = 0.8  # a cosine. Edges that are nearly parallel may cross quite differently after a small move


def solids_at(w: Workspace, pair: int, point: int) -> tuple[int, int]:
    """The one solid of a point, and the other."""
    first, second = solids_of(w, pair)
    return (second, first) if w.point_features[4 * point + 1] else (first, second)


def uv_of(w: Workspace, point: int) -> Parameters:
    i = 4 * point
    return w.point_uv[i], w.point_uv[i + 1], w.point_uv[i + 2], w.point_uv[i + 3]


def lowest_on_edge(w: Workspace, point: int, X: Pose, size: float) -> tuple[Vec, Vec, float]:
    """The point of an edge that is nearest to a face, the normal and the gap, by Newton's method."""
    arc, face, t = w.point_features[4 * point + 2], w.point_features[4 * point + 3], w.point_place[3 * point]
    level = LEVEL_ON_SPLINE if w.surface_kind[face] == SPLINE else LEVEL
    u, v, gap, left = w.point_uv[4 * point + 2], w.point_uv[4 * point + 3], 0.0, 1.0
    position = normal = X[1]
    for _ in range(12):
        own_point, speed, turn = edge_point(w, arc, t)
        position, tangent = carried(X, own_point), rotate(X[0], unit(speed))
        gap, normal, u, v = surface_distance(w, face, position, u, v)
        slope = dot(tangent, normal)
        if abs(slope) <= level or left <= 0.0:
            break
        bend = rotate(X[0], curvature_vector(speed, turn))
        rise = gap_curvature(curvature_at(w, face, position, gap, normal, u, v), normal, tangent, bend)
        longest = min(LONGEST_TURN / max(norm(bend), SMALL), size)
        share = min(abs(slope) / (max(rise, SMALL) * longest), left, 0.5)
        arc, t = walk_along(w, arc, t - (share if slope > 0.0 else -share) * longest / norm(speed))
        left -= share
    return position, normal, gap


def crossing_of_edges(w: Workspace, point: int, X: Pose, old_normal: Vec) -> tuple[Vec, Vec, float]:
    arc, other = w.point_features[4 * point + 2], w.point_features[4 * point + 3]
    s, t, _ = vec_at(w.point_place, point)
    new_arc, new_s, new_other, new_t = slide_to_crossing(w, arc, s, other, t, X)
    own_point, speed, _turn = edge_point(w, new_arc, new_s)
    other_point, other_speed, _turn = edge_point(w, new_other, new_t)
    normal = unit(cross(rotate(X[0], speed), other_speed))
    if abs(dot(normal, old_normal)) < SAME_NORMAL:
        own_point, other_point, normal = edge_point(w, arc, s)[0], edge_point(w, other, t)[0], old_normal
    normal, position = scaled(normal, 1.0 if dot(normal, old_normal) > 0.0 else -1.0), carried(X, own_point)
    return position, normal, dot(subtract(position, other_point), normal)


def follow_point(w: Workspace, pair: int, point: int) -> tuple[float, Vec, Vec]:
    """The gap, position and normal that a point of the pool has at the present poses."""
    solid, other = solids_at(w, pair, point)
    kind, face, other_face = (
        w.point_features[4 * point],
        w.point_features[4 * point + 2],
        w.point_features[4 * point + 3],
    )
    X, place, uv = relative_pose(w, solid, other), vec_at(w.point_place, point), uv_of(w, point)
    size = w.shape_radius[w.solid_shape[solid]]
    if kind == FIXED_ON_FACE:
        position = carried(X, place)
        gap, normal, _, _ = surface_distance(w, other_face, position, uv[2], uv[3])
    elif kind == EDGE_ON_FACE:
        position, normal, gap = lowest_on_edge(w, point, X, size)
    elif kind == EDGE_ON_EDGE:
        old_normal = unrotate(rotation_at(w.R_WS, other), vec_at(w.point_normal, point))
        position, normal, gap = crossing_of_edges(
            w, point, X, scaled(old_normal, -1.0 if other < solid else 1.0)
        )
    elif kind == FACE_ON_FACE and is_ball(w, solid) and is_simple_for_ball(w, other, other_face):
        shape = w.solid_shape[solid]
        position, normal, gap = ball_on_face(w, shape, carried(X, vec_at(w.shape_centre, shape)), other_face)
    else:
        place, gap, normal, _uv = slide_down(w, kind, face, other_face, X, place, uv, size)[0]
        position = carried(X, place)
    position, normal = in_world(w, other, other < solid, position, normal, gap)
    return gap, position, normal


def drift_on_edges(
    w: Workspace, point: int, X: Pose, normal: Vec, spin: Vec, velocity: Vec
) -> tuple[Vec, Vec]:
    """The velocity of a crossing of edges and the rate of its normal, both as the other solid sees them."""
    _, speed, turn = edge_point(w, w.point_features[4 * point + 2], w.point_place[3 * point])
    _, other_speed, other_turn = edge_point(w, w.point_features[4 * point + 3], w.point_place[3 * point + 1])
    speed, turn = rotate(X[0], speed), rotate(X[0], turn)
    rate, other_rate = steps_to_crossing(velocity, speed, other_speed)
    change = add(
        cross(add_scaled(cross(spin, speed), turn, rate), other_speed),
        scaled(cross(speed, other_turn), other_rate),
    )
    return scaled(other_speed, other_rate), scaled(
        across(change, normal), 1.0 / dot(cross(speed, other_speed), normal)
    )


def drift_on_face(
    w: Workspace, point: int, X: Pose, position: Vec, spin: Vec, velocity: Vec
) -> tuple[Vec, Vec]:
    """The same for a point on a face."""
    kind, one, face = (
        w.point_features[4 * point],
        w.point_features[4 * point + 2],
        w.point_features[4 * point + 3],
    )
    uv = uv_of(w, point)
    gap, normal, u, v = surface_distance(w, face, position, uv[2], uv[3])
    curvature, drift = curvature_at(w, face, position, gap, normal, u, v), velocity
    # The rate at which the gap's slope would grow at a point that stayed where it is on the one solid:
    tilting = subtract(normal_change(curvature, velocity), cross(spin, normal))
    if kind == EDGE_ON_FACE:
        _, speed, turn = edge_point(w, one, w.point_place[3 * point])
        tangent, bend = rotate(X[0], unit(speed)), rotate(X[0], curvature_vector(speed, turn))
        rise = gap_curvature(curvature, normal, tangent, bend)
        drift = add_scaled(drift, tangent, -dot(tilting, tangent) / rise if rise > 0.0 else 0.0)
    elif kind != FIXED_ON_FACE:
        touch, own_normal = touch_at(w, one, face, X, vec_at(w.point_place, point), uv)
        steep, gentle, across_way, along_way = gap_hessian(w, one, face, X, touch, own_normal)[0]
        across_way, along_way = rotate(X[0], across_way), rotate(X[0], along_way)
        drift = add_scaled(drift, across_way, -dot(tilting, across_way) / max(steep, SMALL))
        if kind == FACE_ON_FACE and gentle > 0.0:
            drift = add_scaled(drift, along_way, -dot(tilting, along_way) / gentle)
    return drift, normal_change(curvature, drift)


def point_bias(w: Workspace, pair: int, point: int) -> Vec:
    """What a point's relative acceleration has beyond the difference of its solids' spatial accelerations.

    Along the normal, their sum is the gap's second derivative. The poses must be those of the search.
    """
    solid, other = solids_at(w, pair, point)
    X, R_WO, sign = relative_pose(w, solid, other), rotation_at(w.R_WS, other), -1.0 if other < solid else 1.0
    normal_W = scaled(vec_at(w.point_normal, point), sign)
    p_WQ = add_scaled(vec_at(w.point_position, point), normal_W, 0.5 * w.point_gap[point])
    position = unrotate(R_WO, subtract(p_WQ, vec_at(w.p_WS, other)))
    twist = twist_at(relative_twist(w, solid, other), position)
    if w.point_features[4 * point] == EDGE_ON_EDGE:
        normal = unrotate(R_WO, normal_W)
        drift, turning = drift_on_edges(w, point, X, normal, angular(twist), linear(twist))
        drift = add_scaled(drift, normal, dot(normal, linear(twist)))
    else:
        drift, turning = drift_on_face(w, point, X, position, angular(twist), linear(twist))
    carrier = solid_twist_at(w, other, p_WQ)
    relative = add_scaled6(solid_twist_at(w, solid, p_WQ), carrier, -1.0)
    normal_rate = add(rotate(R_WO, turning), cross(angular(carrier), normal_W))
    swept = cross(angular(relative), add(linear(carrier), rotate(R_WO, drift)))
    return scaled(add_scaled(swept, normal_W, dot(normal_rate, linear(relative))), sign)
