"""The sites' forces between events, and the choice of modes for the sites that are at rest."""

import math

from ..codes import BLOCKED, DISSIPATED, INPUT, NO_FRICTION_SOLUTION
from ..contact.active_set import solve_complementarity
from ..contact.complementarity import continue_holding, restore_forces, solve_active_set, solve_all_holding
from ..contact.recursive_solver import is_determinate
from ..contact.site_islands import clear_island, copy_island, enter_island
from ..contact.site_laws import LAW_TOLERANCE, any_slips, bound, breaks_free, force_scale, obeys_laws
from ..contact.slip_direction import floored_speed, regularised_direction, slides_in_plane, start_sliding
from ..contact.unilateral import (
    compliant_force,
    elastic_energy,
    is_compliant,
    is_holding,
    is_separation,
    is_unilateral,
    site_velocity,
    spring_force,
)
from ..faults import fail
from ..manifolds.tipping import keep_turned_rims, turn_rims, turn_rims_back
from ..spatial_algebra import copy, dot, norm, set_vec, vec_at
from ..workspace import Workspace

# Between events a site holds up to this much beyond its bound, so that the selection of modes after
# a break-away is never on the edge.
BREAK_AWAY_FACTOR = 1.0 + 1e-8
# The same for one whose bound is zero: it holds until it slips by this many times its tolerance.
BREAK_AWAY_LEEWAY = 10.0
NEARLY_PULLING = 0.5  # as a fraction of the laws' tolerance


def load_modes(w: Workspace, static_factor: float) -> None:
    """Set the contact problem's bounds and directions from the sites' modes."""
    w.preload_factor = 1.0
    for i in range(w.island_size):
        site = w.island_site[i]
        w.at_rest[site] = 1 if is_holding(w, site) else 0
        w.coefficient[site] = static_factor * w.site_static[site] if w.at_rest[site] else w.site_kinetic[site]
        w.lower_bound[site] = compliant_force(w, site) if is_compliant(w, site) else 0.0
        set_vec(
            w.slip_direction,
            site,
            regularised_direction(w, site) if slides_in_plane(w, site) else vec_at(w.site_heading, site),
        )
        w.lead[site] = 0.0
        if w.lead_time > 0.0 and slides_in_plane(w, site):
            w.lead[site] = w.lead_time / floored_speed(w, site)
            set_vec(w.velocity_direction, site, vec_at(w.slip_direction, site))


def all_hold(w: Workspace) -> bool:
    return not any_slips(w, BREAK_AWAY_LEEWAY)


def holds_as_before(w: Workspace) -> bool:
    """Whether the sites hold with forces near the last ones.

    With much friction there can be several solutions, as in a wedge. The run stays on the one that it is on.
    """
    copy_island(w, w.force_guess, w.site_force)
    return continue_holding(w) and (obeys_laws(w) or (solve_complementarity(w) and all_hold(w)))


def holds_on_refined_points(w: Workspace) -> bool:
    """Whether the sites hold once each flat rim that tips in the present solution has a point that way."""
    solved, turns = True, 0
    while solved and turn_rims(w, turns):
        load_modes(w, BREAK_AWAY_FACTOR)
        solved, turns = solve_sites(w), turns + 1
    holds = turns > 0 and solved and all_hold(w)
    if turns > 0 and not holds:
        turn_rims_back(w)
        load_modes(w, BREAK_AWAY_FACTOR)
    return holds


def solve_in_modes(w: Workspace, judging: bool) -> bool:
    """Find the sites' forces in the present modes and, if `judging`, whether one should let go."""
    for island in range(w.site_island_count):
        enter_island(w, island)
        if not solve_island_in_modes(w, judging):
            return False
    return True


def solve_island_in_modes(w: Workspace, judging: bool) -> bool:
    load_modes(w, BREAK_AWAY_FACTOR)
    held = solve_all_holding(w)
    any_holding = any_sliding = False
    for i in range(w.island_size):
        site = w.island_site[i]
        if w.at_rest[site]:
            any_holding, f = True, vec_at(w.site_force, site)
            w.margin[site] = f[0] if is_unilateral(w, site) else bound(w, site) - norm(f)
            # Nothing else tells the integrator how fast the loads on a stuck mechanism change.
            w.integral_rates[w.integral_count - w.site_count + site] = f[0] + f[1] + f[2] + bound(w, site)
        elif not is_unilateral(w, site):
            any_sliding = True
    # How the holding sites share their load matters to the motion only through sliding ones.
    is_unique = is_determinate(w)
    if held and (not (judging or any_sliding) or (is_unique and not (judging and any_holding))):
        return True
    if held and obeys_laws(w):
        return True
    if not any_holding:
        return fail(w, NO_FRICTION_SOLUTION)
    solved = solve_complementarity(w)
    copy_island(w, w.site_force, w.held_force)
    if (solved and (all_hold(w) or holds_on_refined_points(w))) or (
        not (is_unique and w.is_recursive) and holds_as_before(w)
    ):
        continue_holding(w)
        return True
    w.breaks_away = 1
    # Past the event, the motion goes on smoothly in its old modes so that the event can be located.
    copy_island(w, w.held_force, w.site_force)
    return (solved and continue_holding(w)) or solve_all_holding(w) or fail(w, NO_FRICTION_SOLUTION)


def add_site_power(w: Workspace) -> None:
    """Add what the sliding and compliant sites dissipate, and the energy that their springs store.

    A separation works only where a tensioner or a drive changes the centre distance, and that is input.
    """
    for i in range(w.active_count):
        site = w.active[i]
        if is_separation(w, site):
            w.integral_rates[INPUT] += w.site_force[3 * site] * site_velocity(w, site)[0]
        elif not w.at_rest[site]:
            velocity = site_velocity(w, site)
            w.integral_rates[DISSIPATED] -= dot(vec_at(w.site_force, site), velocity)
            if is_compliant(w, site):
                w.integral_rates[DISSIPATED] += spring_force(w, site) * velocity[0]
                w.spring_energy += elastic_energy(w, site)


def solve_sites(w: Workspace) -> bool:
    """Solve the contact problem: with all sites at rest holding if they can, else in full."""
    return (solve_all_holding(w) and obeys_laws(w)) or solve_complementarity(w)


def fail_to_solve(w: Workspace) -> bool:
    """Record the fault. If there is no solution even without friction, a drive forces a stop or a contact."""
    for i in range(w.island_size):
        w.coefficient[w.island_site[i]] = 0.0
    if solve_sites(w):
        return fail(w, NO_FRICTION_SOLUTION)
    hardest = -math.inf
    for i in range(w.island_size):
        site = w.island_site[i]
        if is_unilateral(w, site) and -w.free_accel[3 * site] > hardest:
            hardest, w.fault_index = -w.free_accel[3 * site], site
    return fail(w, BLOCKED if hardest > -math.inf else NO_FRICTION_SOLUTION)


def solve_with_fixed_directions(w: Workspace) -> bool:
    """Solve, from the present forces, with the direction of each site that starts to slip held fixed."""
    for i in range(w.island_size):
        site = w.island_site[i]
        if w.at_rest[site] and w.site_size[site] > 1 and w.at_bound[site]:
            w.at_rest[site] = 0
    solved = solve_active_set(w)
    for i in range(w.island_size):
        w.at_rest[w.island_site[i]] = 1 if is_holding(w, w.island_site[i]) else 0
    return solved


def leave_unstable_branch(w: Workspace) -> None:
    """Look for a solution with smaller forces, if the present one could not be followed.

    A site that starts to slip takes its direction from its acceleration, and from then on from its velocity.
    A solution may be stable only while that direction is free.
    """
    starts = False
    for i in range(w.island_size):
        site = w.island_site[i]
        starts = starts or (w.at_rest[site] != 0 and w.site_size[site] > 1 and breaks_free(w, site))
    if not starts:
        return
    copy_island(w, w.site_force, w.held_force)
    if not solve_with_fixed_directions(w):
        clear_island(w, w.site_force)
        if solve_with_fixed_directions(w) and solve_complementarity(w):
            return
    restore_forces(w, w.held_force)


def starts_backwards(w: Workspace, site: int, rest_speed: float) -> bool:
    """Whether a site that has just been set sliding accelerates against its heading."""
    if is_unilateral(w, site) or w.at_rest[site] or norm(site_velocity(w, site)) > rest_speed:
        return False
    return dot(vec_at(w.site_accel, site), vec_at(w.site_heading, site)) < -w.accel_tolerance[site]


def hold_instead(w: Workspace, site: int) -> None:
    """Let a site that was to start sliding stay at rest, if it holds with forces near the present ones."""
    direction, w.site_mode[site] = w.site_mode[site], 0.0
    load_modes(w, 1.0)
    if solve_complementarity(w) and not any_slips(w, 1.0):
        copy_island(w, w.site_force, w.force_guess)
    else:
        w.site_mode[site] = direction


def release_pulling_sites(w: Workspace) -> None:
    """Solve in full if a closed site pulls by nearly all that the laws allow.

    The steps end as soon as it pulls by more, so they could not go on with it closed.
    """
    pulls, most = False, NEARLY_PULLING * LAW_TOLERANCE * force_scale(w)
    for i in range(w.island_size):
        site = w.island_site[i]
        pulls = pulls or (is_unilateral(w, site) and w.lower_bound[site] - w.site_force[3 * site] > most)
    if pulls:
        copy_island(w, w.site_force, w.held_force)
        if not solve_complementarity(w):
            restore_forces(w, w.held_force)


def choose_modes(w: Workspace) -> bool:
    """Decide which of the sites at rest slip or open, and in which direction."""
    for island in range(w.site_island_count):
        enter_island(w, island)
        if not choose_island_modes(w):
            return False
    copy(w.site_force, w.force_guess, 3 * w.site_count)
    return True


def choose_island_modes(w: Workspace) -> bool:
    """Those that slip drop to their kinetic coefficient, and it is solved again until no more do."""
    load_modes(w, 1.0)
    solved, turns = solve_sites(w), 0
    while solved and turn_rims(w, turns):
        load_modes(w, 1.0)
        solved, turns = solve_sites(w), turns + 1
    if turns > 0:
        keep_turned_rims(w)
    if solved:
        release_pulling_sites(w)
    while solved:
        leave_unstable_branch(w)
        weakened = False
        for i in range(w.island_size):
            site = w.island_site[i]
            if breaks_free(w, site) and w.coefficient[site] != w.site_kinetic[site]:
                w.coefficient[site], weakened = w.site_kinetic[site], True
        if not weakened:
            for i in range(w.island_size):
                site = w.island_site[i]
                if w.at_rest[site] and breaks_free(w, site):
                    start_sliding(w, site, vec_at(w.site_accel, site))
            return True
        solved = solve_complementarity(w)
    return fail_to_solve(w)
