"""A circle on a plane, when it has no one lowest point to bear on.

Each CIRCLE pair is followed by RIM pairs: points that are spaced evenly round it. They are not fixed in the
body, but turn about its axis so that one of them, the lead, is where the circle bears most.

- A rigid circle bears on its lowest point, and on the rim's points while it lies flat. The lead takes over
  from the lowest point, and kernels/manifolds/tipping.py aims it once they all touch.
- A compliant circle always bears on the rim's points. The lead follows the lowest point, so the springs'
  energy is the same whichever way it tilts. While they are all pressed in, that holds wherever they
  are, and they stay still.
"""

import math

from ..codes import CIRCLE, ON_CIRCLE, ON_POINTS, RIM, UNDECIDED
from ..spatial_algebra import Vec, add_scaled, cross, dot, rotate, rotation_at, scaled, subtract, vec_at
from ..workspace import Workspace

# Sines of a circle's tilt. A rigid one goes on to its rim's points below FLAT, and leaves them at twice that.
FLAT = 1e-4
NO_TILT = 1e-8  # too little to have a direction
# The entries of `rim_search`: a rigid rim's turn at the last decision, and a bracket, measured from its lead.
KEPT, LOW, HIGH = range(3)


def is_of_circle(w: Workspace, pair: int) -> bool:
    return w.pair_kind[pair] == CIRCLE or w.pair_kind[pair] == RIM


def circle_of(w: Workspace, pair: int) -> int:
    while w.pair_kind[pair] == RIM:
        pair -= 1
    return pair


def rim_end(w: Workspace, circle: int) -> int:
    """The pair after the last point of its rim."""
    end = circle + 1
    while end < w.pair_count and w.pair_kind[end] == RIM:
        end += 1
    return end


def closed_points(w: Workspace, circle: int) -> int:
    count = 0
    for pair in range(circle + 1, rim_end(w, circle)):
        count += 1 if w.site_mode[w.pair_site[pair]] == 0.0 else 0
    return count


def bears_on_points(w: Workspace, circle: int) -> bool:
    if w.pair_is_compliant[circle] or w.rim_mode[circle] == ON_POINTS:
        return True
    return w.rim_mode[circle] == UNDECIDED and w.pair_tilt[circle] < 1.5 * FLAT


def drawn_spoke(w: Workspace, circle: int, pair: int) -> Vec:
    return subtract(vec_at(w.pair_points, 2 * pair), vec_at(w.pair_points, 2 * circle))


def turned_spoke(w: Workspace, circle: int, pair: int) -> Vec:
    """From the centre to a point of the rim, in the axes of time zero."""
    spoke, turn = drawn_spoke(w, circle, pair), w.rim_angle[circle]
    return add_scaled(
        scaled(spoke, math.cos(turn)), cross(vec_at(w.pair_directions, 2 * circle), spoke), math.sin(turn)
    )


def in_world(w: Workspace, circle: int, a: Vec) -> Vec:
    return rotate(rotation_at(w.R_WB, w.pair_bodies[2 * circle]), a)


def turn_to(w: Workspace, circle: int, pair: int, way: Vec) -> float:
    """The further turn that would take a point of the rim towards `way`, which is in world axes."""
    spoke = in_world(w, circle, turned_spoke(w, circle, pair))
    axis = in_world(w, circle, vec_at(w.pair_directions, 2 * circle))
    return math.atan2(dot(cross(axis, spoke), way), dot(spoke, way))


def lead_of(w: Workspace, circle: int) -> int:
    return circle + 1 + w.rim_lead[circle]


def choose_lead(w: Workspace, circle: int, way: Vec) -> float:
    """Make the point nearest to `way` the lead. Returns the turn that would take it there."""
    least = math.inf
    for pair in range(circle + 1, rim_end(w, circle)):
        turn = turn_to(w, circle, pair, way)
        if abs(turn) < abs(least):
            least, w.rim_lead[circle] = turn, pair - circle - 1
    return least


def orient_rim(w: Workspace, circle: int, inward: Vec, swing: float) -> None:
    """`inward` points from the lowest point to the centre, and turns in the body at the rate `swing`."""
    w.rim_rate[circle] = 0.0
    if not w.pair_is_compliant[circle]:
        w.rim_angle[circle] = w.rim_search[3 * circle + KEPT]
    elif w.rim_mode[circle] == UNDECIDED and w.pair_tilt[circle] > 1e-3 * NO_TILT:
        w.rim_angle[circle] = 0.0
        w.rim_angle[circle] = turn_to(w, circle, lead_of(w, circle), scaled(inward, -1.0))
        w.rim_rate[circle] = swing


def tilt_margin(w: Workspace, circle: int, share: float) -> float:
    """How far a compliant rim's dip below its centre is short of this share of the centre's depth."""
    radius = w.pair_radii[2 * circle]
    dip = radius * w.pair_tilt[circle]
    return share * (max(-w.pair_gap[circle] - dip, 0.0) + 4.0 * NO_TILT * radius) - dip


def choose_rim_mode(w: Workspace, circle: int, touching_gap: float) -> None:
    """At the start of a decision. Its pairs must then be placed again."""
    was_on_points, downhill = w.rim_mode[circle] == ON_POINTS, scaled(vec_at(w.pair_frame, 3 * circle), -1.0)
    if w.pair_is_compliant[circle]:
        w.rim_mode[circle] = ON_POINTS if tilt_margin(w, circle, 0.35) > 0.0 else UNDECIDED
        if was_on_points and w.rim_mode[circle] == UNDECIDED:
            choose_lead(w, circle, downhill)
        return
    w.rim_mode[circle] = ON_POINTS if w.pair_tilt[circle] < 1.5 * FLAT else ON_CIRCLE
    # Between its points the circle dips below the plane, and turning them there would let the body sink.
    has_dipped = w.pair_gap[circle] < w.site_min_gap[w.pair_site[circle]] - touching_gap
    if w.pair_tilt[circle] > NO_TILT and not (was_on_points or has_dipped):
        w.rim_search[3 * circle + KEPT] += choose_lead(w, circle, downhill)


def reset_rim_modes(w: Workspace) -> None:
    """At the end of a decision. A rigid circle that does not touch has no mode to keep."""
    for circle in range(w.pair_count):
        is_rigid = w.pair_kind[circle] == CIRCLE and not w.pair_is_compliant[circle]
        if is_rigid and w.site_mode[w.pair_site[circle]] != 0.0 and closed_points(w, circle) == 0:
            w.rim_mode[circle] = UNDECIDED


def rim_margin(w: Workspace, pair: int) -> float:
    """How far a circle is from its next mode, m. The first of its pairs that does not apply watches that."""
    circle = circle_of(w, pair)
    mode, radius, tilt = w.rim_mode[circle], w.pair_radii[2 * circle], w.pair_tilt[circle]
    if w.pair_is_compliant[circle]:
        return tilt_margin(w, circle, 0.5) if mode == ON_POINTS else -tilt_margin(w, circle, 0.25)
    if mode == ON_POINTS:
        return radius * (2.0 * FLAT - tilt)
    return radius * (tilt - FLAT) if mode == ON_CIRCLE and pair == circle + 1 else w.length
