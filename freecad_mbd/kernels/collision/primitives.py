"""The geometry of contact pairs: gap, point and frame, and the part of their acceleration that is bias.

The normal points from the surface to the shape. With the relative twist (w, v) taken at the contact
point p, the relative velocity there changes at (dv/dt + w x dp/dt), and the frame turns with the normal.
"""

import math

from ..array_types import Floats
from ..codes import BALL_SURFACE, CIRCLE, CYLINDER, PROFILE, RIM
from ..kinematics.forward_kinematics import body_twist_at, point_in_world, point_velocity
from ..spatial_algebra import (
    ZERO3,
    Vec,
    across,
    add,
    add_scaled,
    angular,
    cross,
    dot,
    linear,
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
from .broad_phase import store_proximity
from .circle_on_plane import (
    NO_TILT,
    bears_on_points,
    circle_of,
    in_world,
    is_of_circle,
    orient_rim,
    turned_spoke,
)
from .narrow_phase import tracked_proximity, travel_speeds, world_direction, world_point


def pair_normal(w: Workspace, pair: int) -> Vec:
    return vec_at(w.pair_frame, 3 * pair)


def in_pair_frame(w: Workspace, pair: int, a: Vec) -> Vec:
    return (
        dot(pair_normal(w, pair), a),
        dot(vec_at(w.pair_frame, 3 * pair + 1), a),
        dot(vec_at(w.pair_frame, 3 * pair + 2), a),
    )


def from_pair_frame(w: Workspace, pair: int, a: Vec) -> Vec:
    tangential = add_scaled(
        scaled(vec_at(w.pair_frame, 3 * pair + 1), a[1]), vec_at(w.pair_frame, 3 * pair + 2), a[2]
    )
    return add_scaled(tangential, pair_normal(w, pair), a[0])


def relative_at_contact(w: Workspace, pair: int, twists: Floats) -> Vec:
    point = vec_at(w.pair_point, pair)
    own = linear(body_twist_at(w, twists, w.pair_bodies[2 * pair], point))
    return subtract(own, linear(body_twist_at(w, twists, w.pair_bodies[2 * pair + 1], point)))


def sliding_speed(w: Workspace, pair: int) -> float:
    return norm(across(relative_at_contact(w, pair, w.V_WB), pair_normal(w, pair)))


def rate_across(a: Vec, a_rate: Vec, axis: Vec, axis_rate: Vec) -> Vec:
    """The rate of across(a, axis)."""
    return add_scaled(add_scaled(across(a_rate, axis), axis, -dot(a, axis_rate)), axis_rate, -dot(a, axis))


def rate_of_unit(a: Vec, a_rate: Vec) -> Vec:
    return scaled(across(a_rate, unit(a)), 1.0 / max(norm(a), 1e-100))


def set_frame(w: Workspace, pair: int, normal: Vec) -> None:
    """The tangents are those of `pair_tangent` carried onto this normal, so that they turn smoothly."""
    tangent = across(vec_at(w.pair_tangent, pair), normal)
    if norm(tangent) < 0.1:
        tangent = across((1.0, 0.0, 0.0) if abs(normal[0]) < 0.7 else (0.0, 1.0, 0.0), normal)
    set_vec(w.pair_frame, 3 * pair, normal)
    set_vec(w.pair_frame, 3 * pair + 1, unit(tangent))
    set_vec(w.pair_frame, 3 * pair + 2, cross(normal, unit(tangent)))


def place_pair(w: Workspace, pair: int) -> None:
    if w.pair_kind[pair] == RIM:
        place_rim_point(w, pair)
    elif w.pair_kind[pair] < PROFILE:
        place_shapes(w, pair)
    elif pair_applies(w, pair):
        place_edges(w, pair)


def place_edges(w: Workspace, pair: int) -> None:
    """The guest is the shape. Friction has one direction, so the second tangent is left as zero."""
    guest, touch = w.pair_edges[2 * pair], tracked_proximity(w, pair)
    own = w.edge_side[guest]
    side, body, other = own ^ 1, w.side_body[own], w.side_body[own ^ 1]
    store_proximity(w, pair, touch)
    w.pair_bodies[2 * pair], w.pair_bodies[2 * pair + 1] = body, other
    w.pair_sign[pair] = 1.0 - 2.0 * (own % 2)
    normal, tangent = world_direction(w, side, touch[2]), world_direction(w, side, 1j * touch[2])
    set_vec(w.pair_frame, 3 * pair, normal)
    set_vec(w.pair_frame, 3 * pair + 1, tangent)
    along, turning = travel_speeds(w, guest, touch)
    normal_rate = add_scaled(cross(angular(six_at(w.V_WB, other)), normal), tangent, turning)
    centre, radius = world_point(w, side, touch[1]), w.edge_radius[guest]
    rate = add_scaled(add_scaled(point_velocity(w, body, centre), tangent, along), normal_rate, -radius)
    set_point(w, pair, add_scaled(centre, normal, -radius), rate, normal_rate)


def place_shapes(w: Workspace, pair: int) -> None:
    kind, radius = w.pair_kind[pair], w.pair_radii[2 * pair]
    body, other = w.pair_bodies[2 * pair], w.pair_bodies[2 * pair + 1]
    spin, other_spin = angular(six_at(w.V_WB, body)), angular(six_at(w.V_WB, other))
    centre = point_in_world(w, body, vec_at(w.pair_points, 2 * pair))
    base = point_in_world(w, other, vec_at(w.pair_points, 2 * pair + 1))
    centre_rate, offset = point_velocity(w, body, centre), subtract(centre, base)
    axis = rotate(rotation_at(w.R_WB, body), vec_at(w.pair_directions, 2 * pair))
    direction = rotate(rotation_at(w.R_WB, other), vec_at(w.pair_directions, 2 * pair + 1))

    normal, normal_rate = direction, cross(other_spin, direction)
    if kind == BALL_SURFACE or kind == CYLINDER:  # noqa: SIM109
        offset_rate = subtract(centre_rate, point_velocity(w, other, base))
        if kind == CYLINDER:
            offset, offset_rate = (
                across(offset, direction),
                rate_across(offset, offset_rate, normal, normal_rate),
            )
            w.pair_tilt[pair] = norm(cross(axis, direction))
        side = math.copysign(1.0, w.pair_radii[2 * pair + 1])
        normal, normal_rate = scaled(unit(offset), side), scaled(rate_of_unit(offset, offset_rate), side)
    inward, inward_rate, reach = normal, normal_rate, radius  # from the contact point to the centre
    if kind == CIRCLE:
        slope = across(normal, axis)
        w.pair_tilt[pair], reach = norm(slope), radius * norm(slope)
        inward = inward_rate = ZERO3
        if norm(slope) > 1e-3 * NO_TILT:
            inward = unit(slope)
            inward_rate = rate_of_unit(slope, rate_across(normal, normal_rate, axis, cross(spin, axis)))
        orient_rim(w, pair, inward, dot(axis, subtract(cross(inward, inward_rate), spin)))

    w.pair_gap[pair] = dot(normal, offset) - reach - w.pair_radii[2 * pair + 1]
    set_frame(w, pair, normal)
    point, rate = add_scaled(centre, inward, -radius), add_scaled(centre_rate, inward_rate, -radius)
    set_point(w, pair, point, rate, normal_rate)


def place_rim_point(w: Workspace, pair: int) -> None:
    """Its circle is placed already."""
    circle, body, other = circle_of(w, pair), w.pair_bodies[2 * pair], w.pair_bodies[2 * pair + 1]
    normal, spoke = pair_normal(w, circle), in_world(w, circle, turned_spoke(w, circle, pair))
    point = add(point_in_world(w, body, vec_at(w.pair_points, 2 * circle)), spoke)
    base = point_in_world(w, other, vec_at(w.pair_points, 2 * pair + 1))
    w.pair_gap[pair] = dot(normal, subtract(point, base))
    for i in range(3):
        set_vec(w.pair_frame, 3 * pair + i, vec_at(w.pair_frame, 3 * circle + i))
    axis = in_world(w, circle, vec_at(w.pair_directions, 2 * circle))
    # Only a compliant rim's points swing round it, and they rub at the surface.
    rate = add_scaled(point_velocity(w, body, point), across(cross(axis, spoke), normal), w.rim_rate[circle])
    set_point(w, pair, point, rate, cross(angular(six_at(w.V_WB, other)), normal))


def set_point(w: Workspace, pair: int, point: Vec, rate: Vec, normal_rate: Vec) -> None:
    """Set the contact point and the bias, from the shape's nearest point and the rate at which that moves."""
    normal, gap = pair_normal(w, pair), w.pair_gap[pair]
    # Soft contacts rub at the surface, whatever their depth, so that several can stick while a body rocks.
    lift = -w.pair_is_compliant[pair]
    set_vec(w.pair_point, pair, add_scaled(point, normal, lift * gap))
    velocity = relative_at_contact(w, pair, w.V_WB)
    lift_rate = add_scaled(scaled(normal_rate, gap), normal, dot(normal, velocity))
    spin = angular(six_at(w.V_WB, w.pair_bodies[2 * pair]))
    other_spin = angular(six_at(w.V_WB, w.pair_bodies[2 * pair + 1]))
    carried = cross(subtract(spin, other_spin), add_scaled(rate, lift_rate, lift))
    turned = add_scaled(scaled(normal, dot(normal_rate, velocity)), normal_rate, -dot(normal, velocity))
    set_vec(w.pair_bias, pair, in_pair_frame(w, pair, add(carried, turned)))


def pair_applies(w: Workspace, pair: int) -> bool:
    """A circle and the points of its rim stand in for each other."""
    kind = w.pair_kind[pair]
    if kind >= PROFILE:
        return kind == PROFILE and w.pair_edges[2 * pair] >= 0
    return not is_of_circle(w, pair) or bears_on_points(w, circle_of(w, pair)) == (kind == RIM)


def keep_tangents(w: Workspace) -> None:
    for pair in range(w.pair_count):
        set_vec(w.pair_tangent, pair, vec_at(w.pair_frame, 3 * pair + 1))
