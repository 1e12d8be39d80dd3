"""The permanent higher pairs in a run: whether they hold, the steps that they allow, and their results."""

import math

from ..codes import FOLLOWER_COLUMNS, OFF_END, ON_TRACK, SLIP, TILTED
from ..output.columns import write
from ..spatial_algebra import add, cross, dot, linear, norm, rotate, rotation_at, scaled, six_at, vec_at
from ..workspace import Workspace
from .curve_parameters import length_along, overhangs, parameter_change
from .forward_kinematics import point_in_world
from .pressure_angle import pressure_angle

MOST_TILT = 1e-4  # rad
# A step may not turn a follower further, so that no lobe between two dwells is stepped over.
MOST_ROLL = 0.5


def is_cam(w: Workspace, follower: int) -> bool:
    return w.motion_kind[w.follower_motion[follower]] == SLIP


def joint_rate(w: Workspace, motion: int) -> float:
    return abs(w.motion_ratio[motion]) * w.u[w.motion_freedom[motion]]


def followers_on_track(w: Workspace) -> bool:
    """Whether every follower was on its curve when it was last placed. If not, note the first."""
    for follower in range(w.follower_count):
        problem = w.follower_fault[follower]
        if problem == ON_TRACK and is_cam(w, follower):
            tilts = w.follower_tilts[follower]
            if overhangs(w, 2 * follower) or overhangs(w, 2 * follower + 1):
                problem = OFF_END
            elif abs(w.q[tilts]) + abs(w.q[tilts + 1]) > MOST_TILT:
                problem = TILTED
        if problem != ON_TRACK:
            w.lost_follower, w.lost_reason, w.lost_time = follower, problem, w.time
            return False
    return True


def max_follower_step(w: Workspace) -> float:
    """No step goes past the middle of the next edge, at the present rates."""
    step = math.inf
    for follower in range(w.follower_count):
        motion, sides = w.follower_motion[follower], 2 if is_cam(w, follower) else 1
        slip, roll = joint_rate(w, motion), joint_rate(w, motion + 1) if sides == 2 else 0.0
        step = min(step, MOST_ROLL / max(abs(roll), 1e-300))
        for side in range(sides):
            track, speed = 2 * follower + side, slip
            if sides == 2:
                speed = w.track_speed[track] * parameter_change(w, follower, side, slip, roll)
            piece = w.track_piece[track]
            room = w.piece_reach[2 * piece + (1 if speed > 0.0 else 0)] - length_along(
                w, piece, w.track_u[track]
            )
            if speed != 0.0:
                step = min(step, min(abs(room), w.track_stride[track]) / abs(speed))
    return step


def write_followers(w: Workspace) -> None:
    """The force across the curve, the pressure angle, the sliding speed and the point of contact."""
    row = w.output_row
    for follower in range(w.follower_count):
        column, motion = w.follower_column + FOLLOWER_COLUMNS * follower, w.follower_motion[follower]
        link = w.follower_link[follower]
        first, second = w.link_from[link], w.link_to[link]
        if w.link_sign[link] < 0.0:
            first, second = second, first
        R = rotation_at(w.R_WB, first)
        point = point_in_world(w, first, vec_at(w.track_point, 2 * follower))
        tangent = rotate(R, vec_at(w.track_tangent, 2 * follower))
        force = scaled(linear(six_at(w.link_wrench, link)), w.link_sign[link])
        traced = point_in_world(w, second, vec_at(w.follower_trace, follower))
        guide = w.follower_guide[follower]
        if is_cam(w, follower):
            normal = cross(rotate(R, vec_at(w.motion_axis, motion + 1)), tangent)
            row[column] = dot(force, normal)
            row[column + 1] = pressure_angle(
                w, guide, second, traced if w.has_trace[follower] else point, normal
            )
        else:
            row[column] = norm(cross(force, tangent))
            row[column + 1] = 0.5 * math.pi - pressure_angle(w, guide, second, traced, tangent)
        row[column + 2] = abs(joint_rate(w, motion))
        write(w, column + 3, add(point, vec_at(w.middle, 0)))
