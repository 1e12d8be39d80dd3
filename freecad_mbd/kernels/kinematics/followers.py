"""The permanent higher pairs in a run: whether they stay on their curves, and the steps that they allow."""

import math

from ..codes import OFF_END, ON_TRACK, SLIP, TILTED
from ..float_limits import TINY
from ..workspace import Workspace
from .curve_parameters import length_along, overhangs, parameter_change

MOST_TILT = 1e-4  # rad; beyond this a cam and its follower are no longer in one plane
# A step may not turn a follower further, so that no lobe between two dwells is stepped over.
MOST_ROLL = 0.5


def is_cam(w: Workspace, follower: int) -> bool:
    return w.motion_kind[w.follower_motion[follower]] == SLIP


def joint_rate(w: Workspace, motion: int) -> float:
    """The rate of a slip, m/s, or of a roll, rad/s."""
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
    """The longest step, s, that passes the middle of no next edge at the present rates."""
    step = math.inf
    for follower in range(w.follower_count):
        motion, sides = w.follower_motion[follower], 2 if is_cam(w, follower) else 1
        slip, roll = joint_rate(w, motion), joint_rate(w, motion + 1) if sides == 2 else 0.0
        step = min(step, MOST_ROLL / max(abs(roll), TINY))
        for side in range(sides):
            track, speed = 2 * follower + side, slip
            if sides == 2:
                speed = w.track_speed[track] * parameter_change(w, follower, side, slip, roll)
            piece = w.track_piece[track]
            distance = w.piece_reach[2 * piece + (1 if speed > 0.0 else 0)] - length_along(
                w, piece, w.track_u[track]
            )
            if speed != 0.0:
                step = min(step, min(abs(distance), w.track_stride[track]) / abs(speed))
    return step
