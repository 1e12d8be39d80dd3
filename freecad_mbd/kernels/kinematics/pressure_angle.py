"""The pressure angle: between the normal of a contact and the follower's direction of travel."""

import math

from ..spatial_algebra import Vec, cross, dot, linear, norm, rotate, rotation_at, six_at, twist_at, vec_at
from ..workspace import Workspace
from .followers import is_cam
from .forward_kinematics import from_origin, point_in_world, point_velocity


def pressure_angle(w: Workspace, guide: int, body: int, p_WQ: Vec, normal: Vec) -> float:
    """From 0 to pi / 2. The travel is that of the freedom `guide`, or with -1 the point's velocity."""
    travel = point_velocity(w, body, p_WQ)
    for cluster in range(w.cluster_count):
        if w.cluster_freedoms[cluster] <= guide < w.cluster_freedoms[cluster + 1]:
            travel = linear(twist_at(six_at(w.freedom_twist, guide), from_origin(w, cluster, p_WQ)))
    return math.atan2(norm(cross(travel, normal)), abs(dot(travel, normal)))


def follower_body(w: Workspace, follower: int, side: float) -> int:
    """With `side` +1 the body that follows, and with -1 the one that carries the curve."""
    link = w.follower_link[follower]
    return w.link_to[link] if side * w.link_sign[link] > 0.0 else w.link_from[link]


def follower_point(w: Workspace, follower: int) -> Vec:
    """p_WQ, the point of contact."""
    return point_in_world(w, follower_body(w, follower, -1.0), vec_at(w.track_point, 2 * follower))


def curve_direction(w: Workspace, follower: int) -> Vec:
    """At the point of contact: a cam's normal, or the tangent of a curve in space."""
    R_WCurve = rotation_at(w.R_WB, follower_body(w, follower, -1.0))
    tangent = rotate(R_WCurve, vec_at(w.track_tangent, 2 * follower))
    if is_cam(w, follower):
        return cross(rotate(R_WCurve, vec_at(w.motion_axis, w.follower_motion[follower] + 1)), tangent)
    return tangent


def follower_pressure_angle(w: Workspace, follower: int) -> float:
    body = follower_body(w, follower, 1.0)
    p_WQ = point_in_world(w, body, vec_at(w.follower_trace, follower))
    if is_cam(w, follower) and not w.has_trace[follower]:
        p_WQ = follower_point(w, follower)
    angle = pressure_angle(w, w.follower_guide[follower], body, p_WQ, curve_direction(w, follower))
    return angle if is_cam(w, follower) else 0.5 * math.pi - angle
