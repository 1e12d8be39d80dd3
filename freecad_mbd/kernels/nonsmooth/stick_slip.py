"""What happens at an event: impacts first, then each site's mode from its speed or its forces."""

from ..codes import NORMAL, SEGMENT, STUCK
from ..collision.collision_detection import pair_applies
from ..collision.contact_points import keep_tangents
from ..collision.outline_contacts import is_of_outlines
from ..contact.drift_projection import correct_velocities
from ..contact.site_islands import copy_island, enter_island
from ..contact.slip_direction import (
    creeping_speed,
    plan_speed_floor,
    slides_in_plane,
    start_sliding,
    update_heading,
)
from ..contact.unilateral import (
    TOUCHING_GAP,
    is_active,
    is_compliant,
    is_holding,
    is_separation,
    is_unilateral,
    mark_stuck_freedoms,
    site_acceleration,
    site_gap,
    site_velocity,
)
from ..kinematics.cable_routes import segment_is_on
from ..kinematics.forward_kinematics import scaled_max_norm
from ..manifolds.contact_tracking import reassign_pairs, track_pair
from ..manifolds.opposed_pairs import must_take_over, relax_opposed_pairs, set_impact_gaps, touching_gap_of
from ..manifolds.rim_modes import choose_rim_modes, follow_tilts, reset_rim_modes
from ..spatial_algebra import copy, dot, fill, norm, vec_at
from ..workspace import Workspace
from .contact_forces import choose_modes, hold_instead, solve_island_in_modes, starts_backwards
from .equations_of_motion import set_up_equations, update_geometry
from .impacts import LAST_BOUNCE, MOST_PASSES, resolve_impact
from .passing_on import open_waiting_sites

# As fractions of the fastest rate so far: the speed that counts as rest, and the reversal that is a stop.
REST_SPEED = 1e-9
STOP_SPEED = 1e-12

# How often, at one event, opposed pairs may take over from each other.
MOST_TAKEOVERS = 6
EVENT_PRECISION = 1e-12  # of an event's time, as a fraction of the step
# In creeping speeds: a site that turns back below the first has stopped, and so has one that turns sharply
# below the second. No correction of the velocities may exceed the third.
SLOW, SLOW_TURNING, MAX_CORRECTION = 10.0, 100.0, 1e3
# That sharp turn: by more than the angle of this cosine, at less than this fraction of the speed floor.
SHARP_TURN, LAGGING = 0.7, 0.1
DISTURBED = 100.0  # a correction shows in a speed that is less than this many times its own
CREEP_REVERSAL = 0.2  # in creeping speeds: a smaller reversal is the integrator's error


def rest_speed(w: Workspace, site: int) -> float:
    """The speed below which a site counts as at rest, m/s."""
    unresolved = EVENT_PRECISION * w.step * w.typical_acceleration
    least = max(REST_SPEED * w.peak_approach, w.site_slack[site])
    return max((REST_SPEED * w.peak_rate + unresolved) * w.site_scale[site], least)


def site_applies(w: Workspace, site: int) -> bool:
    """Whether a site exists now. That of a pair does only while the pair holds a point."""
    if w.site_kind[site] == SEGMENT:
        return segment_is_on(w, w.site_segment[site])
    return w.site_kind[site] != NORMAL or pair_applies(w, w.site_pair[site])


def is_on_profile(w: Workspace, site: int) -> bool:
    return w.site_kind[site] == NORMAL and is_of_outlines(w, w.site_pair[site])


def close_touching_sites(w: Workspace) -> None:
    """Close the unilateral sites that touch, and open the rest.

    A site that is found inside its limit is held where it is, and never pushed out.
    """
    for site in range(w.site_count):
        if is_unilateral(w, site):
            gap, touches = site_gap(w, site), site_applies(w, site)
            if is_compliant(w, site):
                touches = touches and gap < 0.0
            elif is_on_profile(w, site):
                touches = touches and gap <= touching_gap_of(w, w.site_pair[site], TOUCHING_GAP * w.length)
            else:
                w.site_min_gap[site] = min(w.site_min_gap[site], gap) if touches and gap < 0.0 else 0.0
                touches = touches and gap <= w.site_min_gap[site] + TOUCHING_GAP * w.length
            w.site_mode[site] = 0.0 if touches else 1.0


def fastest_approach(w: Workspace) -> float:
    """The highest speed at which a closed rigid site is closing further, m/s."""
    approach = 0.0
    for site in range(w.site_count):
        if is_unilateral(w, site) and is_active(w, site) and not is_compliant(w, site):
            speed = -site_velocity(w, site)[0]
            if speed > rest_speed(w, site):
                approach = max(approach, speed)
    return approach


def creeps_to_a_stop(w: Workspace, site: int) -> bool:
    """Whether it has turned back, or turns so slowly that its friction lags and may keep it going."""
    velocity, creeping = site_velocity(w, site), creeping_speed(w, site)
    speed, onward = norm(velocity), dot(velocity, vec_at(w.site_heading, site))
    if speed < SLOW * creeping and onward <= rest_speed(w, site):
        return True
    return speed < min(SLOW_TURNING * creeping, LAGGING * w.speed_floor[site]) and onward < SHARP_TURN * speed


def classify_by_speed(w: Workspace, stops_creeping: bool) -> bool:
    """Open the sites that part, and set each friction site at rest or sliding.

    Returns whether one that slides in several directions was taken to have stopped as it crept.
    """
    stopped_creeping = False
    for site in range(w.site_count):
        velocity = site_velocity(w, site)
        if is_unilateral(w, site):
            # Parting slower than the last bounce counts as staying, which ends a rocking to and fro.
            if velocity[0] > max(rest_speed(w, site), LAST_BOUNCE * w.peak_approach) and not is_compliant(
                w, site
            ):
                w.site_mode[site] = 1.0
        elif is_separation(w, site):
            continue
        elif norm(velocity) <= rest_speed(w, site) or not is_active(w, site):
            w.site_mode[site] = 0.0
        elif stops_creeping and slides_in_plane(w, site) and creeps_to_a_stop(w, site):
            w.site_mode[site], stopped_creeping = 0.0, True
        else:
            start_sliding(w, site, velocity)
    return stopped_creeping


def set_up_for_choice(w: Workspace) -> bool:
    """Set up the equations with nothing stuck. Massless parts get a virtual mass where they hold."""
    mark_stuck_freedoms(w, False)
    w.adds_virtual_mass = 0
    if not set_up_equations(w, w.time, True):
        return False
    for cluster in range(w.cluster_count):
        if w.idle_count[cluster] > 0 and not w.kinematic:
            w.adds_virtual_mass = 1
    mark_stuck_freedoms(w, w.adds_virtual_mass != 0)
    return not w.adds_virtual_mass or set_up_equations(w, w.time, False)


def stop_disturbed_sites(w: Workspace) -> bool:
    """Stop each site that creeps so slowly that the last correction of the velocities showed in its own.

    Sites that come to rest together must be decided together. One by one, each would set the other
    sliding again, without end.
    """
    stopped = False
    for site in range(w.site_count):
        rubs = not (is_unilateral(w, site) or is_separation(w, site))
        if rubs and is_active(w, site) and w.site_mode[site] != 0.0:
            speed, change = norm(site_velocity(w, site)), norm(site_acceleration(w, site, False))
            if speed < min(SLOW * creeping_speed(w, site), DISTURBED * change):
                w.site_mode[site], stopped = 0.0, True
    return stopped


def bring_to_rest(w: Workspace) -> bool:
    """Find the sites at rest, and take away what little speed they have left."""
    stopped_creeping, corrected = classify_by_speed(w, True), False
    for _ in range(w.site_count):
        if not set_up_for_choice(w):
            return False
        if not correct_velocities(w, MAX_CORRECTION * creeping_speed(w, 0) / w.site_scale[0]):
            break
        corrected = True
        if not update_geometry(w, w.time, False):
            return False
        if not (stopped_creeping and stop_disturbed_sites(w)):
            break
    if not (corrected or stopped_creeping):
        return True
    classify_by_speed(w, False)
    return set_up_for_choice(w)


def undo_false_starts(w: Workspace) -> None:
    """Where holding sites can share their load in several ways, one way may let a site slip and another not.

    If the way that the steps will take drives it against its friction, that friction can hold it.
    """
    starts = holds = False
    for i in range(w.island_size):
        site = w.island_site[i]
        holds = holds or is_holding(w, site)
        starts = starts or (w.at_rest[site] != 0 and not (is_holding(w, site) or is_unilateral(w, site)))
    if not (starts and holds):
        return
    for i in range(w.island_size):
        plan_speed_floor(w, w.island_site[i])
    if solve_island_in_modes(w, True):
        for i in range(w.island_size):
            site = w.island_site[i]
            if is_active(w, site) and starts_backwards(w, site, rest_speed(w, site)):
                hold_instead(w, site)
                break
    copy_island(w, w.force_guess, w.site_force)


def resolve_impacts(w: Workspace) -> bool:
    """Resolve the impact at the closed sites, and those that it sets off. `impulse` is then their sum."""
    count = 3 * w.site_count
    for index in range(MOST_PASSES):
        approach = fastest_approach(w)
        w.last_approach = max(w.last_approach, approach)
        if approach == 0.0:
            break
        may_pass_on = index + 1 < MOST_PASSES and approach > LAST_BOUNCE * w.peak_approach
        passes_on = may_pass_on and open_waiting_sites(w, REST_SPEED * approach)
        copy(w.impulse, w.earlier_impulse, count)
        if not (set_up_for_choice(w) and resolve_impact(w, approach) and update_geometry(w, w.time, False)):
            return False
        for i in range(count if index > 0 else 0):
            w.impulse[i] += w.earlier_impulse[i]
        if not passes_on:
            break
        close_touching_sites(w)
    return True


def resolve_sites(w: Workspace) -> bool:
    """Close what touches, resolve any impact, and choose the modes."""
    close_touching_sites(w)
    if w.level_count > 0 and not (set_up_for_choice(w) and relax_opposed_pairs(w)):
        return False
    return resolve_impacts(w) and bring_to_rest(w) and choose_modes(w)


def resolve_with_manifolds(w: Workspace) -> bool:
    """The same for a model with outlines, whose pairs are first assigned afresh."""
    reassign_pairs(w)
    for _ in range(MOST_TAKEOVERS):
        solved = resolve_sites(w)
        if not (solved and must_take_over(w)):
            break
    set_impact_gaps(w)
    return solved


def select_modes(w: Workspace) -> bool:
    """Take the state through an event at `time`, and leave it ready for the next step."""
    mark_stuck_freedoms(w, False)
    w.adds_virtual_mass, w.lead_time, w.prefers_matrices = 0, 0.0, 0
    fill(w.impulse, 0, 3 * w.site_count, 0.0)
    if not update_geometry(w, w.time, True):
        return False
    if w.site_count == 0:
        return True
    keep_tangents(w)
    if choose_rim_modes(w) and not update_geometry(w, w.time, False):
        return False
    w.peak_rate = max(w.peak_rate, scaled_max_norm(w, 0, w.freedom_count, w.u))
    w.last_approach = 0.0
    if not (resolve_with_manifolds(w) if w.level_count > 0 else resolve_sites(w)):
        return False
    for island in range(w.site_island_count):
        enter_island(w, island)
        undo_false_starts(w)
    w.prefers_matrices = 0
    reset_rim_modes(w)
    mark_stuck_freedoms(w, True)
    for k in range(w.freedom_count):
        if w.status[k] == STUCK:
            w.u[k] = 0.0
    if not update_geometry(w, w.time, True):
        return False
    for site in range(w.site_count):
        plan_speed_floor(w, site)
        speed = dot(vec_at(w.site_heading, site), site_velocity(w, site))
        # While it only creeps, the integrator's error must not pass for a stop.
        creeps = w.site_size[site] > 1 and speed < creeping_speed(w, site)
        w.site_min_speed[site] = min(speed, -CREEP_REVERSAL * creeping_speed(w, site) if creeps else 0.0)
    return True


def update_sites_after_step(w: Workspace) -> bool:
    """Update what the sites carry from step to step. True if that changes the next evaluation."""
    keep_tangents(w)
    follow_tilts(w)
    changed, w.lead_time = w.end_lead_time != w.lead_time, w.end_lead_time
    for site in range(w.site_count):
        if is_on_profile(w, site):
            track_pair(w, w.site_pair[site])
        elif is_unilateral(w, site):
            if site_gap(w, site) > 0.0 and w.site_mode[site] != 0.0:
                w.site_min_gap[site] = 0.0
        elif slides_in_plane(w, site):
            changed = update_heading(w, site) or changed
    return changed
