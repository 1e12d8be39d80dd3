"""The sites of contact/unilateral.py as constraints of a kick, and their forces and modes from it."""

import math

from ..array_types import Floats
from ..codes import CIRCLE, JOINT_FRICTION, NORMAL, SEGMENT, TANGENTIAL
from ..collision.circle_on_plane import KEPT, choose_lead, circle_of, is_of_circle, lead_of
from ..collision.collision_detection import find_contact_points
from ..collision.narrow_phase import max_relative_speed, max_step_on_edges
from ..collision.outline_contacts import is_assigned, level_of
from ..contact.site_islands import list_islands
from ..contact.unilateral import (
    is_compliant,
    is_holding,
    is_separation,
    is_unilateral,
    site_gap,
)
from ..float_limits import SMALL
from ..manifolds.contact_tracking import assign_pairs, measure_overlap
from ..manifolds.rim_modes import choose_rim_mode
from ..nonsmooth.stick_slip import is_on_profile, site_applies
from ..spatial_algebra import (
    ZERO3,
    ZERO6,
    Vec,
    axis_vector,
    copy,
    fill,
    join,
    norm,
    scaled,
    set_vec,
    six_at,
    unit,
    vec_at,
)
from ..workspace import Workspace
from .kick_solver import noise_at
from .manifold_list import (
    COMPLIANT,
    OF_SITE,
    RIGID,
    RUBBING,
    SEPARATING,
    add_constraint,
    add_manifold,
    along_surface,
    has_friction_site,
)

OUTLINE_REACH = 0.5  # as a fraction of a level's margin: the most that it moves in a step
SAME_DEPTH = 5.0  # in contact tolerances: outlines within this touch, whatever their speed
LEVEL_DIP = 0.05  # in contact tolerances: a rim that is no lower on one side is turned by its load instead


def is_level(w: Workspace, circle: int) -> bool:
    return 2.0 * w.pair_radii[2 * circle] * w.pair_tilt[circle] <= LEVEL_DIP * w.contact_tolerance


def search_outlines(w: Workspace, step: float) -> None:
    """Give a pair to each point of the outlines that may touch within a step, and choose the rims' modes."""
    reach = 0.0
    for level in range(w.level_count):
        reach = max(reach, min(step * max_relative_speed(w, level), w.level_margin[level]))
        if not w.has_measured:
            measure_overlap(w, level)
            w.level_min_gap[level] = -w.level_overlap[level]
        w.level_play[level] = max(w.level_play[level], w.level_overlap[level])
    w.has_measured = 1
    assign_pairs(w, reach + SAME_DEPTH * w.contact_tolerance)
    for pair in range(w.pair_count):
        if w.pair_kind[pair] == CIRCLE and w.pair_is_compliant[pair]:
            choose_rim_mode(w, pair, 0.0)
        elif w.pair_kind[pair] == CIRCLE and not is_level(w, pair):  # or it would tip as a polygon
            w.rim_search[3 * pair + KEPT] += choose_lead(
                w, pair, scaled(vec_at(w.pair_frame, 3 * pair), -1.0)
            )
    find_contact_points(w)


def max_outline_step(w: Workspace, step: float) -> float:
    for level in range(w.level_count):
        step = min(step, OUTLINE_REACH * w.level_margin[level] / max(max_relative_speed(w, level), SMALL))
    for pair in range(w.pair_count):
        if is_assigned(w, pair) and w.site_mode[w.pair_site[pair]] == 0.0:
            step = max_step_on_edges(w, pair, step)
    return step


def gap_with_play(w: Workspace, site: int) -> float:
    if is_compliant(w, site):
        return site_gap(w, site)
    if is_on_profile(w, site):
        return site_gap(w, site) + w.level_play[level_of(w, w.site_pair[site])]
    return site_gap(w, site) - w.site_min_gap[site]


def hold_sites_where_they_are(w: Workspace) -> None:
    """A site that starts well inside its limit is never pushed out."""
    for site in range(w.site_count):
        if is_unilateral(w, site) and not is_on_profile(w, site):
            gap = site_gap(w, site)
            w.site_min_gap[site] = gap if gap < -w.contact_tolerance and can_touch(w, site) else 0.0


def can_touch(w: Workspace, site: int) -> bool:
    """A rigid circle always has its rim's points. Once it has a lowest point, that replaces the lead."""
    pair = w.site_pair[site]
    if w.site_kind[site] == NORMAL and is_of_circle(w, pair) and not is_compliant(w, site):
        circle = circle_of(w, pair)
        return pair != (circle if is_level(w, circle) else lead_of(w, circle))
    return site_applies(w, site)


def add_site(w: Workspace, site: int) -> bool:
    normal, rubbing = join(ZERO3, axis_vector(0)), site + 1 if has_friction_site(w, site) else site
    law = w.site_static[rubbing], w.site_kinetic[rubbing], w.site_restitution[site]
    if not add_manifold(w, OF_SITE, site, 0, 0, ZERO3):
        return False
    if w.site_kind[site] == JOINT_FRICTION:
        return add_constraint(w, RUBBING, ZERO6, ZERO3, 0.0, law, ZERO3)
    if is_separation(w, site):
        return add_constraint(w, SEPARATING, normal, ZERO3, 0.0, ZERO3, ZERO3)
    kind = COMPLIANT if is_compliant(w, site) else RIGID
    return add_constraint(
        w, kind, normal, ZERO3, gap_with_play(w, site), law, vec_at(w.site_compliance, site)
    )


def list_sites(w: Workspace) -> bool:
    for site in range(w.site_count):
        if w.site_kind[site] != TANGENTIAL and can_touch(w, site) and not add_site(w, site):
            return False
    return True


def find_site_bias(w: Workspace, m: int) -> None:
    site, c = w.manifold_item[m], w.manifold_constraints[m]
    if w.site_kind[site] == SEGMENT:
        w.constraint_bend[c] = w.segment_bias[w.site_segment[site]]
    elif w.site_kind[site] == NORMAL:
        w.constraint_bend[c], first, second = vec_at(w.pair_bias, w.site_pair[site])
        set_vec(w.constraint_swerve, c, (0.0, first, second))


def set_site_vectors(w: Workspace, target: Floats, site: int, a: Vec) -> None:
    """Store a constraint's vector at its site, and at its friction's."""
    set_vec(target, site, a if w.site_kind[site] != NORMAL else (a[0], 0.0, 0.0))
    if has_friction_site(w, site):
        set_vec(target, site + 1, (a[1], a[2], 0.0))


def heading_of(w: Workspace, m: int, rubbing: int) -> Vec:
    """The way that a site slides, which one without load shows only by its speed, or else starts to."""
    x, y, z = along_surface(w, w.manifold_constraints[m], six_at(w.manifold_twist, m))
    if norm((x, y, z)) <= noise_at(w, m, w.node_noise):
        return unit(scaled(vec_at(w.site_force, rubbing), -1.0))
    return unit((x, y, z) if rubbing == w.manifold_item[m] else (y, z, 0.0))


def report_sites(w: Workspace) -> None:
    """Set the sites' modes, forces, loads and impulses from their constraints."""
    fill(w.site_mode, 0, w.site_count, 1.0)
    fill(w.site_load, 0, w.site_count, 0.0)
    fill(w.impulse, 0, 3 * w.site_count, 0.0)
    for m in range(w.solid_manifolds, w.manifold_count):
        if w.manifold_kind[m] != OF_SITE:
            continue
        site, c = w.manifold_item[m], w.manifold_constraints[m]
        set_site_vectors(w, w.site_force, site, vec_at(w.constraint_force, c))
        set_site_vectors(w, w.impulse, site, vec_at(w.constraint_blow, c))
        if is_unilateral(w, site):
            w.site_mode[site] = 0.0 if w.constraint_is_closed[c] else 1.0
            w.site_min_gap[site] = 0.0 if site_gap(w, site) > 0.0 else w.site_min_gap[site]
        rubbing = site + 1 if has_friction_site(w, site) else site
        if not is_unilateral(w, rubbing):
            w.site_load[rubbing] = w.constraint_load[c]
        if not (is_unilateral(w, rubbing) or is_separation(w, site)):
            x, y, z = heading_of(w, m, rubbing)
            set_vec(w.site_heading, rubbing, (x, y, z))
            w.site_mode[rubbing] = math.copysign(1.0, x) if w.constraint_slides[c] else 0.0
    list_islands(w, True)
    for site in range(w.site_count):
        w.at_rest[site] = 1 if is_holding(w, site) else 0
    copy(w.site_force, w.force_guess, 3 * w.site_count)
