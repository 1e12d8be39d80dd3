"""The pressure angle: between the normal of a contact and the way in which the follower can move."""

import math

from ..spatial_algebra import Vec, cross, dot, linear, norm, six_at, twist_at
from ..workspace import Workspace
from .forward_kinematics import from_origin, point_velocity


def pressure_angle(w: Workspace, guide: int, body: int, point: Vec, normal: Vec) -> float:
    """From 0 to 90 deg. The way is that of the freedom `guide`, or with -1 the point's own velocity."""
    way = point_velocity(w, body, point)
    for cluster in range(w.cluster_count):
        if w.cluster_freedoms[cluster] <= guide < w.cluster_freedoms[cluster + 1]:
            way = linear(twist_at(six_at(w.freedom_twist, guide), from_origin(w, cluster, point)))
    return math.atan2(norm(cross(way, normal)), abs(dot(way, normal)))
