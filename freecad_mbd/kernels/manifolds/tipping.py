"""Whether, and which way, a rigid circle that lies flat tips.

Its rim's points make a polygon, which tips too soon over an edge. A solution of the contact problem is
the circle's own if no point lifts, or if the rim tips straight over one point. So the points are turned,
and the problem is solved again, until that is so: first towards where the load would have to bear, which is
right if the body tips alike every way, and then by bisection.
"""

import math

from ..array_types import Floats
from ..codes import CIRCLE, NORMAL, ON_POINTS, TANGENTIAL
from ..collision.circle_on_plane import (
    HIGH,
    KEPT,
    LOW,
    choose_lead,
    in_world,
    lead_of,
    rim_end,
    turn_to,
    turned_spoke,
)
from ..collision.collision_detection import place_pair
from ..collision.contact_points import pair_normal
from ..contact.complementarity import solve_all_holding
from ..contact.delassus import find_delassus
from ..contact.site_laws import breaks_free
from ..contact.slip_direction import creeping_speed
from ..kinematics.forward_kinematics import point_in_world, point_velocity
from ..spatial_algebra import ZERO3, Vec, across, add_scaled, angular, dot, norm, six_at, subtract, vec_at
from ..workspace import Workspace
from .rim_modes import closed_points

MOST_TURNS = 40
# In rad: by how much a rim may tip askew of a point, before the search and during it.
STRAIGHT, NEARLY_STRAIGHT = 1e-7, 1e-4
MIN_BRACKET = 1e-10  # rad
MIN_SPIN = 1e-3  # as a fraction of the creeping speed: a slower rim does not spin
NEAR_RIM = 0.25  # as a fraction of the radius


def pivots_on_rim(w: Workspace, circle: int) -> bool:
    """Whether it spins about a place on or near its rim, where a point would stick that slides beside it."""
    A, B = w.pair_bodies[2 * circle], w.pair_bodies[2 * circle + 1]
    normal, p_WS = pair_normal(w, circle), point_in_world(w, A, vec_at(w.pair_points, 2 * circle))
    w_BA = subtract(angular(six_at(w.V_WB, A)), angular(six_at(w.V_WB, B)))
    v_BS = subtract(point_velocity(w, A, p_WS), point_velocity(w, B, p_WS))
    rim_speed = abs(dot(w_BA, normal)) * w.pair_radii[2 * circle]
    site = w.pair_site[circle]
    if w.site_kind[site + 1] != TANGENTIAL or rim_speed < MIN_SPIN * creeping_speed(w, site):
        return False
    return abs(norm(across(v_BS, normal)) - rim_speed) < NEAR_RIM * rim_speed


def can_turn(w: Workspace, circle: int) -> bool:
    """Whether it is a rigid circle whose points all touch, and would stick or slide anywhere as they do."""
    if w.pair_kind[circle] != CIRCLE or w.pair_is_compliant[circle] or w.rim_mode[circle] != ON_POINTS:
        return False
    return closed_points(w, circle) == rim_end(w, circle) - circle - 1 and not pivots_on_rim(w, circle)


def turning_circle(w: Workspace, i: int) -> int:
    """The circle whose first point is at the island's i-th site, if it can turn; else -1."""
    site = w.island_site[i]
    circle = w.site_pair[site] - 1
    return circle if w.site_kind[site] == NORMAL and circle >= 0 and can_turn(w, circle) else -1


def first_moment(w: Workspace, circle: int, values: Floats, sign: float) -> Vec:
    """The sum of spoke times value over a rim: the direction in which its points' values grow."""
    moment = ZERO3
    for pair in range(circle + 1, rim_end(w, circle)):
        moment = add_scaled(moment, turned_spoke(w, circle, pair), sign * values[3 * w.pair_site[pair]])
    return in_world(w, circle, moment)


def tips(w: Workspace, circle: int) -> bool:
    """Whether a point of a flat rim lifts, in a direction that is more than round-off."""
    lifts, noise = False, 0.0
    for pair in range(circle + 1, rim_end(w, circle)):
        lifts = lifts or breaks_free(w, w.pair_site[pair])
        noise = max(noise, w.accel_tolerance[w.pair_site[pair]])
    return lifts and norm(first_moment(w, circle, w.site_accel, -1.0)) > noise * w.pair_radii[2 * circle]


def start_search(w: Workspace) -> bool:
    """Turn each rim that tips askew towards where it would have to bear. False if there is none."""
    askew = False
    for i in range(w.island_size):
        circle = turning_circle(w, i)
        if circle < 0:
            continue
        w.rim_search[3 * circle + LOW], w.rim_search[3 * circle + HIGH] = -math.inf, math.inf
        if tips(w, circle):
            askew = (
                abs(choose_lead(w, circle, first_moment(w, circle, w.site_accel, -1.0))) > STRAIGHT or askew
            )
    if askew and solve_all_holding(w):
        for i in range(w.island_size):
            circle = turning_circle(w, i)
            if circle >= 0:
                w.rim_angle[circle] += choose_lead(w, circle, first_moment(w, circle, w.site_force, 1.0))
    return askew


def narrow_search(w: Workspace, circle: int) -> bool:
    """Turn a rim's lead towards the direction in which it tips. False if it is there."""
    lead, search = lead_of(w, circle), 3 * circle
    error = turn_to(w, circle, lead, first_moment(w, circle, w.site_accel, -1.0))
    w.rim_search[search + (LOW if error > 0.0 else HIGH)] = 0.0
    width = w.rim_search[search + HIGH] - w.rim_search[search + LOW]
    if abs(error) < NEARLY_STRAIGHT or width < MIN_BRACKET:
        return False
    turn = math.copysign(min(abs(error), 0.5 * width), error)
    w.rim_search[search + LOW] -= turn
    w.rim_search[search + HIGH] -= turn
    # The point that was nearest at first goes there, so that none strays far from where it had its mode.
    w.rim_angle[circle] += turn
    direction = in_world(w, circle, turned_spoke(w, circle, lead))
    w.rim_angle[circle] = w.rim_search[search + KEPT]
    w.rim_angle[circle] += choose_lead(w, circle, direction)
    return True


def place_rims(w: Workspace, skipped: int) -> None:
    """Place the pairs of the circles that can turn, but the first `skipped`, and find the Delassus matrix."""
    for i in range(w.island_size):
        circle = turning_circle(w, i)
        for pair in range(circle + skipped, rim_end(w, circle) if circle >= 0 else -1):
            place_pair(w, pair)
    find_delassus(w)


def turn_rims(w: Workspace, turns: int) -> bool:
    """Look at a solution, after so many turns. True if the problem has changed, and must be solved again."""
    turned = turns == 0 and start_search(w)
    for i in range(w.island_size if 0 < turns < MOST_TURNS else 0):
        circle = turning_circle(w, i)
        turned = (circle >= 0 and tips(w, circle) and narrow_search(w, circle)) or turned
    if turned:
        place_rims(w, 1)
    return turned


def turn_rims_back(w: Workspace) -> None:
    """Undo the turns of this evaluation, as placing a circle's own pair does."""
    place_rims(w, 0)


def keep_turned_rims(w: Workspace) -> None:
    """Make the turns last beyond this evaluation. The points touch where they now are."""
    for i in range(w.island_size):
        circle = turning_circle(w, i)
        if circle >= 0:
            w.rim_search[3 * circle + KEPT] = w.rim_angle[circle]
            for pair in range(circle + 1, rim_end(w, circle)):
                w.site_min_gap[w.pair_site[pair]] = min(w.pair_gap[pair], 0.0)
