"""Finding the point on a curve, or on two that touch, for given coordinates. See model/arc_length.py.

A point on a curve has travelled the length s. A cam and its follower, with lengths s1 and s2 and tangent
angles a1 and a2 from where they first touched, have slip = s1 - s2 and roll = a1 - a2. The rates of these two
are those of the bodies, and so do not jump where the curvature does.

Follower i has the tracks 2i and 2i + 1. Each keeps its last piece and parameter u, from which the next are
found.
"""

import math

from ..codes import LENGTH_TERMS, OFF_END, ON_TRACK, UNDERCUT
from ..float_limits import TINY
from ..spatial_algebra import ZERO3, Vec, add_scaled, cross, dot, norm, scaled, set_vec, vec_at
from ..workspace import Workspace
from .curve_points import evaluate_span

# Newton's method converges quadratically, so a step in u below this leaves only round-off.
CONVERGED = 1e-8
OVERSHOOT = 1e-10  # past the end of a piece, so that round-off cannot bounce a point between two
# A follower may overhang an open curve by this fraction of its extension.
OVERHANG = 1e-6
# The relative curvature, rad/m, below which two curves no longer touch at a single point.
MIN_RELATIVE_CURVATURE = 1e-9


def length_along(w: Workspace, piece: int, u: float) -> float:
    """The arc length from a piece's start to its parameter u."""
    length = 0.0
    for term in range(LENGTH_TERMS * (piece + 1) - 1, LENGTH_TERMS * piece - 1, -1):
        length = length * (u - 0.5) + w.piece_lengths[term]
    return length


def evaluate_track(w: Workspace, track: int, axis: Vec) -> tuple[float, float]:
    """Store the geometry at a track's parameter. Returns its length and tangent angle from the start."""
    piece, u = w.track_piece[track], w.track_u[track]
    first, span, turn = vec_at(w.piece_tangent, piece), w.track_piece_span[piece], w.piece_turn[piece] * u
    if span < 0:
        point, speed, bend = vec_at(w.piece_corner, piece), 0.0, ZERO3
        tangent = add_scaled(scaled(first, math.cos(turn)), cross(axis, first), math.sin(turn))
    else:
        point, rate, change = evaluate_span(w, span, u)
        speed = max(norm(rate), TINY)
        tangent = scaled(rate, 1.0 / speed)
        bend = scaled(add_scaled(change, tangent, -dot(change, tangent)), 1.0 / speed)
        turn += math.atan2(dot(cross(first, tangent), axis), dot(first, tangent))
    set_vec(w.track_point, track, point)
    set_vec(w.track_tangent, track, tangent)
    set_vec(w.track_bend, track, bend)
    w.track_speed[track] = speed
    w.track_turning[track] = dot(cross(tangent, bend), axis) + w.piece_turn[piece]
    laps = w.track_laps[track]
    return (
        laps * w.track_lap[2 * track] + w.piece_start[2 * piece] + length_along(w, piece, u),
        laps * w.track_lap[2 * track + 1] + w.piece_start[2 * piece + 1] + turn,
    )


def fraction_within_piece(w: Workspace, track: int, du: float) -> float:
    """The fraction of a change of u that stays on the present piece."""
    u = w.track_u[track]
    if -OVERSHOOT <= u + du <= 1.0 + OVERSHOOT:
        return 1.0
    return max(((1.0 if du > 0.0 else 0.0) - u) / du, 0.0)


def advance_on_track(w: Workspace, track: int, du: float, fraction: float) -> bool:
    """Make a fraction of a change of u, and enter the next piece if that ends this one. False if none."""
    if fraction == 1.0 or fraction < fraction_within_piece(w, track, du):
        w.track_u[track] += fraction * du
        return True
    first, end, sense = w.track_pieces[track], w.track_pieces[track + 1], 1 if du > 0.0 else -1
    piece = w.track_piece[track] + sense
    if not first <= piece < end:
        if not w.track_is_closed[track]:
            return False
        piece -= sense * (end - first)
        w.track_laps[track] += sense
    w.track_piece[track], w.track_u[track] = piece, 0.0 if sense > 0 else 1.0
    return True


def max_iterations(w: Workspace, follower: int) -> int:
    """Newton's method stops at every piece, so its limit grows with their number."""
    return 100 * (10 + w.track_pieces[2 * follower + 2] - w.track_pieces[2 * follower])


def locate_point(w: Workspace, follower: int, travel: float) -> int:
    """Solve s(u) = `travel` by Newton's method. Returns ON_TRACK or OFF_END."""
    track, converged = 2 * follower, False
    for _ in range(max_iterations(w, follower)):
        length = evaluate_track(w, track, ZERO3)[0]
        if converged:
            return ON_TRACK
        du = (travel - length) / w.track_speed[track]
        fraction = fraction_within_piece(w, track, du)
        if du != du or not advance_on_track(w, track, du, fraction):
            break
        converged = abs(du) < CONVERGED and fraction == 1.0
    return OFF_END


def relative_curvature(w: Workspace, follower: int) -> float:
    """(k2 - k1) ds1/du ds2/du, which is positive while the two curves touch at one point."""
    cam, other = 2 * follower, 2 * follower + 1
    return w.track_speed[cam] * w.track_turning[other] - w.track_speed[other] * w.track_turning[cam]


def parameter_change(w: Workspace, follower: int, side: int, slip: float, roll: float) -> float:
    """The change of u on the cam (side 0) or the follower (side 1) for a small slip and roll."""
    facing = 2 * follower + 1 - side
    return (w.track_turning[facing] * slip - w.track_speed[facing] * roll) / relative_curvature(w, follower)


def locate_cam_contact(w: Workspace, follower: int, axis: Vec, slip: float, roll: float) -> int:
    """Solve for both parameters by Newton's method, stopping at the end of every piece (Katzenelson)."""
    cam, other, converged = 2 * follower, 2 * follower + 1, False
    for _ in range(max_iterations(w, follower)):
        length, turning = evaluate_track(w, cam, axis)
        length2, turning2 = evaluate_track(w, other, axis)
        if not relative_curvature(w, follower) > MIN_RELATIVE_CURVATURE * (
            w.track_speed[cam] + w.track_speed[other]
        ):
            return OFF_END if overhangs(w, cam) or overhangs(w, other) else UNDERCUT
        if converged:
            return ON_TRACK
        slip_left, roll_left = slip - length + length2, roll - turning + turning2
        du = parameter_change(w, follower, 0, slip_left, roll_left)
        du2 = parameter_change(w, follower, 1, slip_left, roll_left)
        fraction = min(fraction_within_piece(w, cam, du), fraction_within_piece(w, other, du2))
        if du != du or not (
            advance_on_track(w, cam, du, fraction) and advance_on_track(w, other, du2, fraction)
        ):
            return OFF_END
        converged = abs(du) + abs(du2) < CONVERGED and fraction == 1.0
    return UNDERCUT


def overhangs(w: Workspace, track: int) -> bool:
    """Whether a track's point is on the extension of an open curve."""
    if w.track_is_closed[track]:
        return False
    piece, u = w.track_piece[track], w.track_u[track]
    return (piece == w.track_pieces[track] and u < 1.0 - OVERHANG) or (
        piece == w.track_pieces[track + 1] - 1 and u > OVERHANG
    )


def locate_follower(w: Workspace, follower: int, axis: Vec, slip: float, roll: float) -> None:
    """Find a follower's points. If there are none it keeps its last, and `follower_fault` says why."""
    one, other = 2 * follower, 2 * follower + 1
    pieces, laps = (w.track_piece[one], w.track_piece[other]), (w.track_laps[one], w.track_laps[other])
    parameters, is_cam = (w.track_u[one], w.track_u[other]), w.track_pieces[other] < w.track_pieces[other + 1]
    outcome = locate_cam_contact(w, follower, axis, slip, roll) if is_cam else locate_point(w, follower, slip)
    w.follower_fault[follower] = outcome
    if outcome != ON_TRACK:
        for side in range(2 if is_cam else 1):
            track = one + side
            w.track_piece[track], w.track_laps[track] = pieces[side], laps[side]
            w.track_u[track] = parameters[side]
            evaluate_track(w, track, axis)
