"""A circle on a plane, when it has no one lowest point to bear on.

Each CIRCLE pair is followed by RIM pairs: points that are spaced evenly round it. They are not fixed in the
body, but turn about its axis so that one of them, the lead, is where the circle bears most.

- A rigid circle bears on its lowest point, and on the rim's points while it lies flat. The lead takes over
  from the lowest point, and manifolds/tipping.py aims it once they all touch.
- A compliant circle always bears on the rim's points. The lead follows the lowest point, so the springs'
  energy is the same whichever way it tilts. While they are all pressed in, that holds wherever they
  are, and they stay still.
"""

import math

from ..codes import CIRCLE, ON_CIRCLE, ON_POINTS, RIM, UNDECIDED
from ..spatial_algebra import Vec, add_scaled, cross, dot, rotate, rotation_at, scaled, subtract, vec_at
from ..workspace import Workspace
from ..workspace.collision_fields import FLAT

# Sines of a circle's tilt. A rigid one goes on to its rim's points below `rim_flat`, and leaves them at twice
# that. The choice at an event is made between the two.
CHOSEN_FACTOR = 1.5
CHOSEN_FLAT = CHOSEN_FACTOR * FLAT
NO_TILT = 1e-8  # too little to turn the lead towards
LEVEL_TILT = 1e-3 * NO_TILT  # so little that the direction of the lowest point is round-off
# A compliant rim's dip as a fraction of its depth: its points stop following below the first, and start again
# above the last. The choice at an event is made between them.
STILL_DIP, CHOSEN_DIP, FOLLOWING_DIP = 0.25, 0.35, 0.5
# The entries of `rim_search`: a rigid rim's turn at the last event, and a bracket, measured from its lead.
KEPT, LOW, HIGH = range(3)


def is_of_circle(w: Workspace, pair: int) -> bool:
    return w.pair_kind[pair] == CIRCLE or w.pair_kind[pair] == RIM


def circle_of(w: Workspace, pair: int) -> int:
    """The CIRCLE pair to which a pair belongs."""
    while w.pair_kind[pair] == RIM:
        pair -= 1
    return pair


def rim_end(w: Workspace, circle: int) -> int:
    """The pair after the last point of its rim."""
    end = circle + 1
    while end < w.pair_count and w.pair_kind[end] == RIM:
        end += 1
    return end


def bears_on_points(w: Workspace, circle: int) -> bool:
    """Whether the rim's points stand for the circle now, instead of its lowest point."""
    if w.pair_is_compliant[circle] or w.rim_mode[circle] == ON_POINTS:
        return True
    return w.rim_mode[circle] == UNDECIDED and w.pair_tilt[circle] < CHOSEN_FLAT


def drawn_spoke(w: Workspace, circle: int, pair: int) -> Vec:
    """From the centre to a point of the rim, as drawn."""
    return subtract(vec_at(w.pair_points, 2 * pair), vec_at(w.pair_points, 2 * circle))


def turned_spoke(w: Workspace, circle: int, pair: int) -> Vec:
    """From the centre to a point of the rim, in the axes of time zero."""
    spoke, turn = drawn_spoke(w, circle, pair), w.rim_angle[circle]
    return add_scaled(
        scaled(spoke, math.cos(turn)), cross(vec_at(w.pair_directions, 2 * circle), spoke), math.sin(turn)
    )


def in_world(w: Workspace, circle: int, a: Vec) -> Vec:
    """A vector of the circle's body, in W's axes."""
    return rotate(rotation_at(w.R_WB, w.pair_bodies[2 * circle]), a)


def turn_to(w: Workspace, circle: int, pair: int, direction: Vec) -> float:
    """The further angle that would take a point of the rim towards a direction in W."""
    spoke = in_world(w, circle, turned_spoke(w, circle, pair))
    axis = in_world(w, circle, vec_at(w.pair_directions, 2 * circle))
    return math.atan2(dot(cross(axis, spoke), direction), dot(spoke, direction))


def lead_of(w: Workspace, circle: int) -> int:
    return circle + 1 + w.rim_lead[circle]


def choose_lead(w: Workspace, circle: int, direction: Vec) -> float:
    """Make the point nearest to a direction the lead. Returns the angle that would take it there."""
    least = math.inf
    for pair in range(circle + 1, rim_end(w, circle)):
        turn = turn_to(w, circle, pair, direction)
        if abs(turn) < abs(least):
            least, w.rim_lead[circle] = turn, pair - circle - 1
    return least


def orient_rim(w: Workspace, circle: int, inward: Vec, rate: float) -> None:
    """Set `rim_angle` and `rim_rate`.

    `inward` points from the lowest point to the centre, turning at `rate`.
    """
    w.rim_rate[circle] = 0.0
    if not w.pair_is_compliant[circle]:
        w.rim_angle[circle] = w.rim_search[3 * circle + KEPT]
    elif w.rim_mode[circle] == UNDECIDED and w.pair_tilt[circle] > LEVEL_TILT:
        w.rim_angle[circle] = 0.0
        w.rim_angle[circle] = turn_to(w, circle, lead_of(w, circle), scaled(inward, -1.0))
        w.rim_rate[circle] = rate


def tilt_margin(w: Workspace, circle: int, fraction: float) -> float:
    """How far a compliant rim's dip below its centre is short of this fraction of the centre's depth."""
    radius = w.pair_radii[2 * circle]
    dip = radius * w.pair_tilt[circle]
    return fraction * (max(-w.pair_gap[circle] - dip, 0.0) + 4.0 * NO_TILT * radius) - dip


def rim_margin(w: Workspace, pair: int) -> float:
    """How far a circle is from its next mode, m. The first of its pairs that holds no point reports it."""
    circle = circle_of(w, pair)
    mode, radius, tilt = w.rim_mode[circle], w.pair_radii[2 * circle], w.pair_tilt[circle]
    if w.pair_is_compliant[circle]:
        return (
            tilt_margin(w, circle, FOLLOWING_DIP) if mode == ON_POINTS else -tilt_margin(w, circle, STILL_DIP)
        )
    if mode == ON_POINTS:
        return radius * (2.0 * w.rim_flat[circle] - tilt)
    return radius * (tilt - w.rim_flat[circle]) if mode == ON_CIRCLE and pair == circle + 1 else w.length
