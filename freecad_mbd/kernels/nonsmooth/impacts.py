"""Impacts: the contact problem again, with velocities for accelerations and impulses for forces.

The velocities after are v+ = v- + W p, for the impulses p. Newton's law of restitution asks for v+ >= -e v-
at each normal. Poisson's solves for a compression with v+ >= 0, and then for an expansion with p >= e times
that impulse.
"""

import math

from ..codes import DISSIPATED, INPUT, NO_FRICTION_SOLUTION
from ..contact.active_set import solve_complementarity
from ..contact.complementarity import restore_forces
from ..contact.recursive_solver import turn_to_matrices
from ..contact.site_islands import copy_island, enter_island
from ..contact.site_laws import bound
from ..contact.unilateral import apply_at_sites, is_compliant, is_separation, is_unilateral, site_velocity
from ..dynamics.forward_dynamics import accelerate, twice_kinetic_energy
from ..faults import fail
from ..kinematics.loop_closure import solve_kinematics
from ..manifolds.tipping import keep_turned_rims, turn_rims
from ..spatial_algebra import add, add_scaled, dot, fill, norm, set_vec, vec_at
from ..workspace import Workspace
from .contact_forces import fail_to_solve, solve_sites

# An impact slower than this fraction of the fastest so far does not rebound, which ends endless bouncing.
LAST_BOUNCE = 1e-6
# As fractions of the peak speed: the round-off at a site that forces can move, and at one that they cannot.
SPEED_NOISE, DRIVEN_SPEED_NOISE = 1e-12, 1e-7
MOVING = 1e3  # in those noises
# With friction and several contacts, Poisson's law can gain energy. Then less of the rebound is tried.
REBOUND_FRACTIONS, ENERGY_ROUND_OFF = (1.0, 0.9, 0.7, 0.4, 0.0), 1e-9
# A compression ends at the least impulse that stops the approach. Where friction that then holds could share
# that in other ways, it is found from the one that leaves this fraction of the approach.
LAST_APPROACH = 1e-4
MOST_PASSES = 100  # of an impact, from one contact to the next; the last is taken by all together
# Where an impact loses less than the first fraction of its energy, down to the second, LAST_BOUNCE is raised.
SMALL_LOSS, MIN_LOSS = 0.08, 1e-4


def set_up_impulses(w: Workspace, friction_factor: float) -> None:
    """Turn the contact problem into one of impulses. Only they load the sites, and each site may stop."""
    w.load_scale = w.preload_factor = 0.0
    for i in range(w.island_size):
        site = w.island_site[i]
        fill(w.load_free, 3 * w.site_terms[site], 3 * w.site_terms[site + 1], 0.0)
        velocity, w.lead[site] = site_velocity(w, site), 0.0
        set_vec(w.free_accel, site, velocity)
        w.accel_noise[site] = (
            (SPEED_NOISE if w.mobility[site] > 0.0 else DRIVEN_SPEED_NOISE) * w.peak_rate * w.site_scale[site]
        )
        w.at_rest[site], w.lower_bound[site] = (
            0 if is_compliant(w, site) or is_separation(w, site) else 1,
            0.0,
        )
        resting = norm(velocity) <= MOVING * w.accel_noise[site]
        w.coefficient[site] = friction_factor * (w.site_static[site] if resting else w.site_kinetic[site])


def impulse_work(w: Workspace) -> float:
    """The island's sum of p (v- + v+) / 2, J (Kelvin's formula). v+ is in `site_accel`."""
    work = 0.0
    for i in range(w.island_size):
        site = w.island_site[i]
        work += 0.5 * dot(vec_at(w.impulse, site), add(site_velocity(w, site), vec_at(w.site_accel, site)))
    return work


def apply_impulses(w: Workspace) -> bool:
    """Change the rates by M^-1 H' p, and update the energy terms."""
    work, before = 0.0, twice_kinetic_energy(w, w.V_WB, w.u)
    for island in range(w.site_island_count):
        enter_island(w, island)
        work += impulse_work(w)
    apply_at_sites(w, w.impulse, 0.0)
    accelerate(w, 0.0, False)
    for k in range(w.freedom_count):
        w.u[k] += w.u_dot[k]
    for i in range(3 * w.site_count):
        w.impulse_sum[i] += w.impulse[i]
    if not solve_kinematics(w, w.time, False):
        return False
    w.integrals[DISSIPATED] -= work
    if w.is_driven:  # the drives take their part of the blow
        w.integrals[INPUT] += 0.5 * (twice_kinetic_energy(w, w.V_WB, w.u) - before) - work
    return True


def normal_impulse_sum(w: Workspace) -> tuple[float, bool]:
    """That of the impulses just solved, and whether any friction holds among them."""
    total, holds = 0.0, False
    for i in range(w.island_size):
        site = w.island_site[i]
        if is_unilateral(w, site):
            total += w.site_force[3 * site]
        elif w.at_rest[site] and norm(vec_at(w.site_force, site)) < bound(w, site):
            holds = True
    return total, holds


def end_compression_soonest(w: Workspace) -> None:
    """Change the compression just solved to the one with the least impulse."""
    first, holds = normal_impulse_sum(w)
    if not holds:
        return
    copy_island(w, w.site_force, w.compression)
    for i in range(w.island_size):
        if is_unilateral(w, w.island_site[i]):
            w.free_accel[3 * w.island_site[i]] -= LAST_APPROACH * min(w.free_accel[3 * w.island_site[i]], 0.0)
    solved = solve_sites(w)
    for i in range(w.island_size):
        set_vec(w.free_accel, w.island_site[i], site_velocity(w, w.island_site[i]))
    if not (solved and solve_complementarity(w) and normal_impulse_sum(w)[0] < (1.0 - LAST_APPROACH) * first):
        restore_forces(w, w.compression)


def rebound_by_poisson(w: Workspace) -> bool:
    """Solve the expansion, in which friction acts again, and put both phases' sum in `impulse`."""
    end_compression_soonest(w)
    copy_island(w, w.site_force, w.compression)
    copy_island(w, w.site_accel, w.free_accel)
    for fraction in REBOUND_FRACTIONS:
        for i in range(w.island_size):
            site = w.island_site[i]
            w.lower_bound[site] = fraction * w.site_restitution[site] * w.compression[3 * site]
        if solve_sites(w):
            for row in range(w.row_count):
                entry = w.row_entry[row]
                w.impulse[entry] = w.compression[entry] + w.site_force[entry]
            if fraction == 0.0 or impulse_work(w) <= ENERGY_ROUND_OFF * twice_kinetic_energy(w, w.V_WB, w.u):
                return True
    return False


def rebounds_at(w: Workspace, site: int, approach: float) -> bool:
    """Whether a site rebounds from an impact at a speed of `approach`, m/s.

    Each impact is located slightly deep, which gives it speed. To die away, a rebound must lose more than
    that.
    """
    restitution = w.site_restitution[site]
    loss = max(1.0 - restitution * restitution, MIN_LOSS)
    return restitution > 0.0 and approach > LAST_BOUNCE * w.peak_approach * math.sqrt(
        max(SMALL_LOSS / loss, 1.0)
    )


def set_up_collision(w: Workspace, approach: float) -> bool:
    """Set up the compression, or Newton's whole impact. Returns whether any site rebounds."""
    set_up_impulses(w, 1.0)
    rebounds = False
    for i in range(w.island_size):
        site = w.island_site[i]
        if rebounds_at(w, site, approach):
            rebounds = True
            if w.newton_impacts:
                w.free_accel[3 * site] += w.site_restitution[site] * min(w.free_accel[3 * site], 0.0)
    return rebounds


def solve_collision(w: Workspace, approach: float) -> tuple[bool, bool]:
    """Solve that, turning flat rims as needed.

    Returns whether it is solved, and whether any site rebounds.
    """
    rebounds = set_up_collision(w, approach)
    solved, turns = solve_sites(w), 0
    while solved and turn_rims(w, turns):
        set_up_collision(w, approach)
        solved, turns = solve_sites(w), turns + 1
    if turns > 0:
        keep_turned_rims(w)
    return solved, rebounds


def closing_acceleration(w: Workspace) -> float:
    """The most with which the loads press a rigid site shut, m/s^2. A rim that is nearly flat whips down."""
    closing = w.typical_acceleration * w.length
    for i in range(w.active_count):
        if is_unilateral(w, w.active[i]) and not is_compliant(w, w.active[i]):
            closing = max(closing, -w.free_accel[3 * w.active[i]])
    return closing


def resolve_impact(w: Workspace, approach: float) -> bool:
    """Resolve an impact at all touching sites together. `approach` is the fastest of them, m/s."""
    turn_to_matrices(w)
    w.peak_approach = max(w.peak_approach, approach, math.sqrt(closing_acceleration(w) * w.length))
    fill(w.impulse, 0, 3 * w.site_count, 0.0)
    for island in range(w.site_island_count):
        enter_island(w, island)
        if is_struck(w) and not find_impulses(w, approach):
            return False
    return apply_impulses(w)


def is_struck(w: Workspace) -> bool:
    """Whether a rigid site of the island is closing by more than round-off."""
    struck = w.site_island_count == 1
    for i in range(w.island_size):
        site = w.island_site[i]
        if is_unilateral(w, site) and not is_compliant(w, site):
            struck = struck or site_velocity(w, site)[0] < -SPEED_NOISE * w.peak_rate * w.site_scale[site]
    return struck


def find_impulses(w: Workspace, approach: float) -> bool:
    """Put the island's in `impulse`, and its velocities after them in `site_accel`."""
    solved, rebounds = solve_collision(w, approach)
    if rebounds and w.newton_impacts and not solved:  # no impulse can throw back what locks by friction
        solved, rebounds = solve_collision(w, 0.0)
    if not solved:
        return fail_to_solve(w)
    if rebounds and not w.newton_impacts:
        if not rebound_by_poisson(w):
            return fail(w, NO_FRICTION_SOLUTION)
    else:
        copy_island(w, w.site_force, w.impulse)
        for i in range(w.island_size):  # take Newton's term out of the speeds again
            site = w.island_site[i]
            change = add_scaled(vec_at(w.site_accel, site), vec_at(w.free_accel, site), -1.0)
            set_vec(w.site_accel, site, add(site_velocity(w, site), change))
    return True
