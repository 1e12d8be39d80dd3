"""Contact points in closed form: a sphere or circle (the shape) on a plane, sphere or cylinder (the surface).

The shape is on body A and has the centre S. The surface is on body B and has the base point P.
"""

import math

from ..codes import BALL_SURFACE, CIRCLE, CYLINDER
from ..float_limits import SMALL
from ..kinematics.forward_kinematics import point_in_world, point_velocity
from ..spatial_algebra import (
    ZERO3,
    Vec,
    across,
    add,
    add_scaled,
    angular,
    cross,
    dot,
    norm,
    rotate,
    rotation_at,
    scaled,
    set_vec,
    six_at,
    subtract,
    unit,
    vec_at,
)
from ..workspace import Workspace
from .circle_on_plane import (
    LEVEL_TILT,
    circle_of,
    in_world,
    orient_rim,
    turned_spoke,
)
from .contact_points import pair_normal, set_frame, set_point


def rate_across(a: Vec, a_rate: Vec, axis: Vec, axis_rate: Vec) -> Vec:
    """The rate of across(a, axis)."""
    return add_scaled(add_scaled(across(a_rate, axis), axis, -dot(a, axis_rate)), axis_rate, -dot(a, axis))


def rate_of_unit(a: Vec, a_rate: Vec) -> Vec:
    """The rate of unit(a)."""
    return scaled(across(a_rate, unit(a)), 1.0 / max(norm(a), SMALL))


def place_shapes(w: Workspace, pair: int) -> None:
    """Find the point of the shape that is nearest to the surface, and how that point moves."""
    kind, radius = w.pair_kind[pair], w.pair_radii[2 * pair]
    A, B = w.pair_bodies[2 * pair], w.pair_bodies[2 * pair + 1]
    w_WA, w_WB = angular(six_at(w.V_WB, A)), angular(six_at(w.V_WB, B))
    p_WS = point_in_world(w, A, vec_at(w.pair_points, 2 * pair))
    p_WP = point_in_world(w, B, vec_at(w.pair_points, 2 * pair + 1))
    v_WS, p_PS = point_velocity(w, A, p_WS), subtract(p_WS, p_WP)
    axis = rotate(rotation_at(w.R_WB, A), vec_at(w.pair_directions, 2 * pair))
    direction = rotate(rotation_at(w.R_WB, B), vec_at(w.pair_directions, 2 * pair + 1))

    normal, normal_rate = direction, cross(w_WB, direction)
    if kind == BALL_SURFACE or kind == CYLINDER:  # noqa: SIM109
        v_PS = subtract(v_WS, point_velocity(w, B, p_WP))
        if kind == CYLINDER:
            p_PS, v_PS = (
                across(p_PS, direction),
                rate_across(p_PS, v_PS, normal, normal_rate),
            )
            w.pair_tilt[pair] = norm(cross(axis, direction))
        side = math.copysign(1.0, w.pair_radii[2 * pair + 1])
        normal, normal_rate = scaled(unit(p_PS), side), scaled(rate_of_unit(p_PS, v_PS), side)
    inward, inward_rate, reach = normal, normal_rate, radius  # from the contact point to the centre
    if kind == CIRCLE:
        slope = across(normal, axis)
        w.pair_tilt[pair], reach = norm(slope), radius * norm(slope)
        inward = inward_rate = ZERO3
        if norm(slope) > LEVEL_TILT:
            inward = unit(slope)
            inward_rate = rate_of_unit(slope, rate_across(normal, normal_rate, axis, cross(w_WA, axis)))
        orient_rim(w, pair, inward, dot(axis, subtract(cross(inward, inward_rate), w_WA)))

    w.pair_gap[pair] = dot(normal, p_PS) - reach - w.pair_radii[2 * pair + 1]
    set_frame(w, pair, normal)
    point, rate = add_scaled(p_WS, inward, -radius), add_scaled(v_WS, inward_rate, -radius)
    set_point(w, pair, point, rate, normal_rate)


def place_rim_point(w: Workspace, pair: int) -> None:
    """Place one point of a circle's rim. The circle's own pair must be placed already."""
    circle, A, B = circle_of(w, pair), w.pair_bodies[2 * pair], w.pair_bodies[2 * pair + 1]
    normal, spoke = pair_normal(w, circle), in_world(w, circle, turned_spoke(w, circle, pair))
    p_WQ = add(point_in_world(w, A, vec_at(w.pair_points, 2 * circle)), spoke)
    p_WP = point_in_world(w, B, vec_at(w.pair_points, 2 * pair + 1))
    w.pair_gap[pair] = dot(normal, subtract(p_WQ, p_WP))
    for i in range(3):
        set_vec(w.pair_frame, 3 * pair + i, vec_at(w.pair_frame, 3 * circle + i))
    axis = in_world(w, circle, vec_at(w.pair_directions, 2 * circle))
    # Only a compliant rim's points travel round it, and their friction acts at the surface.
    v_WQ = add_scaled(point_velocity(w, A, p_WQ), across(cross(axis, spoke), normal), w.rim_rate[circle])
    set_point(w, pair, p_WQ, v_WQ, cross(angular(six_at(w.V_WB, B)), normal))


def has_convex_surface(w: Workspace, pair: int) -> bool:
    """Whether a shape could pass through the pair's surface, and come out at the other side."""
    is_round = w.pair_kind[pair] == BALL_SURFACE or w.pair_kind[pair] == CYLINDER
    return is_round and w.pair_radii[2 * pair + 1] > 0.0
