"""The pressure angle: between the normal of a contact and the follower's direction of travel."""

import math

from ..spatial_algebra import Vec, cross, dot, linear, norm, six_at, twist_at
from ..workspace import Workspace
from .forward_kinematics import from_origin, point_velocity


def pressure_angle(w: Workspace, guide: int, body: int, p_WQ: Vec, normal: Vec) -> float:
    """From 0 to pi / 2. The travel is that of the freedom `guide`, or with -1 the point's velocity."""
    travel = point_velocity(w, body, p_WQ)
    for cluster in range(w.cluster_count):
        if w.cluster_freedoms[cluster] <= guide < w.cluster_freedoms[cluster + 1]:
            travel = linear(twist_at(six_at(w.freedom_twist, guide), from_origin(w, cluster, p_WQ)))
    return math.atan2(norm(cross(travel, normal)), abs(dot(travel, normal)))
