"""A rim that lies flat bears on points. Their polygon would tip too soon, so it gets points where it bears.

A simple contact's are turned, as in manifolds/tipping.py. A solid gets more, in solids/edge_on_face.py.
"""

import math

from ..codes import CIRCLE, NORMAL
from ..collision.circle_on_plane import HIGH, KEPT, LOW, choose_lead, circle_of, is_of_circle, rim_end
from ..collision.collision_detection import find_contact_points
from ..float_limits import SMALL
from ..manifolds.tipping import MOST_TURNS, first_moment, narrow_search
from ..solids.edges import curvature_vector, edge_point
from ..solids.point_following import solids_at
from ..solids.point_list import EDGE_ON_FACE
from ..solids.solid_poses import carried_back, solids_of, world_pose
from ..solids.surfaces import PLANE
from ..spatial_algebra import (
    ZERO3,
    add_scaled,
    angular,
    dot,
    norm,
    rotate,
    rotation_at,
    set_vec,
    six_at,
    unit,
    vec_at,
)
from ..workspace import Workspace
from .islands import PILE
from .kick_solver import noise_at
from .manifold_list import OF_SITE, RIGID, find_jacobians, normal_of
from .site_constraints import LEVEL_DIP, gap_with_play, is_level

LYING = 2.0  # in contact tolerances: the gap within which a solid's point lies on a face
LEAST_POINTS = 5  # that lie so, of anything round


def is_of_rim(w: Workspace, m: int, circle: int) -> bool:
    site = w.manifold_item[m]
    is_of_pair = w.manifold_kind[m] == OF_SITE and w.site_kind[site] == NORMAL
    return is_of_pair and circle < w.site_pair[site] < rim_end(w, circle)


def tips_from_flat(w: Workspace, circle: int) -> bool:
    """Whether a rigid circle tips in the kick just solved. Puts its points' speeds in `site_accel`."""
    if w.pair_kind[circle] != CIRCLE or w.pair_is_compliant[circle] or not is_level(w, circle):
        return False
    open_points, noise = rim_end(w, circle) - circle - 1, 0.0
    for m in range(w.solid_manifolds, w.manifold_count):
        c = w.manifold_constraints[m]
        if w.is_enforced[c] and is_of_rim(w, m, circle):
            w.site_accel[3 * w.manifold_item[m]] = w.normal_speed[c]
            open_points, noise = open_points - 1, max(noise, noise_at(w, m, w.node_residual))
    return (
        open_points == 0
        and norm(first_moment(w, circle, w.site_accel, 1.0)) > noise * w.pair_radii[2 * circle]
    )


def turn_tipping_rims(w: Workspace, turns: int) -> bool:
    """Look at a kick, after so many turns. True if it must be measured, set up and solved again."""
    turned = False
    for circle in range(w.pair_count if turns < MOST_TURNS else 0):
        if turns == 0:
            w.rim_search[3 * circle + LOW], w.rim_search[3 * circle + HIGH] = -math.inf, math.inf
        if tips_from_flat(w, circle):
            if turns == 0:
                choose_lead(w, circle, first_moment(w, circle, w.site_accel, -1.0))
            turned = narrow_search(w, circle) or turned
            w.rim_search[3 * circle + KEPT] = w.rim_angle[circle]
    if not turned:
        return False
    find_contact_points(w)
    for m in range(w.solid_manifolds, w.manifold_count):
        site, c = w.manifold_item[m], w.manifold_constraints[m]
        if w.manifold_kind[m] == OF_SITE and w.site_kind[site] == NORMAL:
            w.constraint_gap[c] = gap_with_play(w, site) + w.constraint_slack[c]
    return find_jacobians(w)


def swing_of(w: Workspace, c: int, radius: float, tilt: float) -> float:
    """The angular frequency at which a loaded rim's lowest point swings round it, or somewhat more."""
    dip = max(radius * tilt, 0.5 * LEVEL_DIP * w.contact_tolerance)
    return math.sqrt(w.constraint_load[c] * w.constraint_mobility[c] / dip)


def swing_of_site(w: Workspace, m: int) -> float:
    site = w.manifold_item[m]
    if w.site_kind[site] != NORMAL or not is_of_circle(w, w.site_pair[site]):
        return 0.0
    circle = circle_of(w, w.site_pair[site])
    A, B = w.pair_bodies[2 * circle], w.pair_bodies[2 * circle + 1]
    if is_level(w, circle) or angular(six_at(w.V_WB, A)) == angular(six_at(w.V_WB, B)):
        return 0.0
    return swing_of(w, w.manifold_constraints[m], w.pair_radii[2 * circle], w.pair_tilt[circle])


def swing_of_point(w: Workspace, m: int, c: int) -> float:
    kind, arc, face = w.point_features[4 * c], w.point_features[4 * c + 2], w.point_features[4 * c + 3]
    if (
        kind != EDGE_ON_FACE
        or w.surface_kind[face] != PLANE
        or norm(angular(six_at(w.manifold_twist, m))) == 0.0
    ):
        return 0.0
    _, speed, turn = edge_point(w, arc, w.point_place[3 * c])
    bend = rotate(rotation_at(w.R_WS, solids_at(w, w.manifold_item[m], c)[0]), curvature_vector(speed, turn))
    return swing_of(w, c, 1.0 / max(norm(bend), SMALL), abs(dot(unit(bend), normal_of(w, c))))


def fastest_swing(w: Workspace) -> float:
    """The lowest point of a rim that is nearly flat runs far for a slight turn, as on a stiff spring."""
    fastest = 0.0
    for m in range(w.manifold_count if w.solid_manifolds <= PILE else 0):
        for c in range(w.manifold_constraints[m], w.manifold_constraints[m + 1]):
            if w.constraint_kind[c] == RIGID and w.constraint_load[c] > 0.0:
                swing = swing_of_point(w, m, c) if m < w.solid_manifolds else swing_of_site(w, m)
                fastest = max(fastest, swing)
    return fastest


def note_bearing(w: Workspace, m: int) -> None:
    """Give the search a pair's centre of pressure, if not all the points that it lies on are loaded."""
    first, end = w.manifold_constraints[m], w.manifold_constraints[m + 1]
    moment, load, lying, unloaded = ZERO3, 0.0, 0, 0
    for c in range(first, end if w.solid_manifolds <= PILE and w.constraint_kind[first] == RIGID else first):
        if w.constraint_gap[c] < LYING * w.contact_tolerance:
            moment = add_scaled(moment, vec_at(w.constraint_arm, c), w.constraint_load[c])
            load, lying = load + w.constraint_load[c], lying + 1
            unloaded += 1 if w.constraint_load[c] == 0.0 else 0
    pair, (one, other) = w.manifold_item[m], solids_of(w, w.manifold_item[m])
    may_tip = 1 if lying >= LEAST_POINTS and unloaded > 0 and load > 0.0 else 0
    if may_tip and not w.solid_pair_may_tip[pair]:
        w.searched_step = 0.0
    for solid, entry in ((one, pair), (other, other * w.solid_count + one)):
        w.solid_pair_may_tip[entry] = may_tip
        if may_tip:
            p_WQ = add_scaled(vec_at(w.manifold_origin, m), moment, 1.0 / load)
            set_vec(w.solid_pair_bearing, entry, carried_back(world_pose(w, solid), p_WQ))
