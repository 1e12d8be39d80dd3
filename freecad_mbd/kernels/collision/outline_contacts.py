"""The contact points of outlines: from two edges in their plane to a point in the world."""

from ..codes import PROFILE
from ..kinematics.forward_kinematics import point_velocity
from ..spatial_algebra import add_scaled, angular, cross, set_vec, six_at
from ..workspace import Workspace
from .broad_phase import store_proximity
from .contact_points import set_point
from .narrow_phase import tracked_proximity, travel_speeds, world_direction, world_point


def is_of_outlines(w: Workspace, pair: int) -> bool:
    """Whether a pair belongs to a level, as a member of its pool or as a sensor."""
    return w.pair_kind[pair] >= PROFILE


def level_of(w: Workspace, pair: int) -> int:
    """The level of an assigned pair."""
    return w.edge_side[w.pair_edges[2 * pair]] // 2


def place_edges(w: Workspace, pair: int) -> None:
    """Place a pair on its two edges. A is the body of the incident edge.

    Friction has one direction, so the second tangent is left as zero.
    """
    incident, near = w.pair_edges[2 * pair], tracked_proximity(w, pair)
    _, plane_point, plane_normal, _, _, _ = near
    own = w.edge_side[incident]
    side, A, B = own ^ 1, w.side_body[own], w.side_body[own ^ 1]
    store_proximity(w, pair, near)
    w.pair_bodies[2 * pair], w.pair_bodies[2 * pair + 1] = A, B
    w.pair_sign[pair] = 1.0 - 2.0 * (own % 2)
    normal, tangent = world_direction(w, side, plane_normal), world_direction(w, side, 1j * plane_normal)
    set_vec(w.pair_frame, 3 * pair, normal)
    set_vec(w.pair_frame, 3 * pair + 1, tangent)
    along, turning = travel_speeds(w, incident, near)
    normal_rate = add_scaled(cross(angular(six_at(w.V_WB, B)), normal), tangent, turning)
    p_WS, radius = world_point(w, side, plane_point), w.edge_radius[incident]
    v_WN = add_scaled(add_scaled(point_velocity(w, A, p_WS), tangent, along), normal_rate, -radius)
    set_point(w, pair, add_scaled(p_WS, normal, -radius), v_WN, normal_rate)


def is_assigned(w: Workspace, pair: int) -> bool:
    """Whether a pair of a level's pool follows two edges."""
    return w.pair_kind[pair] == PROFILE and w.pair_edges[2 * pair] >= 0
