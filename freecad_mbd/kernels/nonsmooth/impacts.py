"""Impacts and jams: the contact problem again, with velocities for accelerations and impulses for forces.

The velocities after are v+ = v- + W p, for the impulses p. Newton's law of restitution asks for v+ >= -e v-
at each normal. Poisson's solves for a compression with v+ >= 0, and then for an expansion with p >= e times
that impulse. A jam is an impact without collision, which resolves Painleve's paradox (Stewart 2000).
"""

import math

from ..codes import DISSIPATED, INPUT, NO_FRICTION_SOLUTION
from ..contact.active_set import solve_complementarity, solve_with_frozen_loads
from ..contact.complementarity import (
    bound,
    obeys_laws,
    restore_forces,
    solve_active_set,
    solve_all_holding,
    update_accelerations,
    update_loads,
)
from ..contact.incipient_jam import expect_more_jams
from ..contact.unilateral import apply_at_sites, is_compliant, is_separation, is_unilateral, site_velocity
from ..dynamics.forward_dynamics import accelerate, twice_kinetic_energy
from ..faults import fail
from ..kinematics.loop_closure import solve_kinematics
from ..manifolds.tipping import keep_turned_rims, turn_rims
from ..spatial_algebra import add, add_scaled, copy, dot, fill, norm, set_vec, subtract, unit, vec_at
from ..workspace import Workspace
from .contact_forces import fail_to_solve, solve_sites

# An impact slower than this fraction of the fastest so far does not rebound, which ends endless bouncing.
LAST_BOUNCE = 1e-6
RUN_IN = 200  # rounds, since the loads of a slight jam fall only slowly to their final size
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
MIN_SLOWING = 1e-4  # as a fraction of a site's speed: a jam that changes it by less is none
JAM_FRICTION, REPEATED_JAM_FRICTION = 1.0001, 1.01  # factors on the coefficients


def set_up_impulses(w: Workspace, friction_factor: float) -> None:
    """Turn the contact problem into one of impulses. Only they load the sites, and each site may stop."""
    fill(w.load_free, 0, 3 * w.site_terms[w.site_count], 0.0)
    fill(w.impulse, 0, 3 * w.site_count, 0.0)
    fill(w.lead, 0, w.site_count, 0.0)
    w.load_scale = w.preload_factor = 0.0
    for i in range(w.active_count):
        site = w.active[i]
        velocity = site_velocity(w, site)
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
    """The sum of p (v- + v+) / 2, J (Kelvin's formula). v+ is in `site_accel`."""
    work = 0.0
    for i in range(w.active_count):
        site = w.active[i]
        work += 0.5 * dot(vec_at(w.impulse, site), add(site_velocity(w, site), vec_at(w.site_accel, site)))
    return work


def apply_impulses(w: Workspace) -> bool:
    """Change the rates by M^-1 H' p, and update the energy terms."""
    work, before = impulse_work(w), twice_kinetic_energy(w, w.V_WB, w.u)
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
    for i in range(w.active_count):
        site = w.active[i]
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
    copy(w.site_force, w.compression, 3 * w.site_count)
    for i in range(w.active_count):
        if is_unilateral(w, w.active[i]):
            w.free_accel[3 * w.active[i]] -= LAST_APPROACH * min(w.free_accel[3 * w.active[i]], 0.0)
    solved = solve_sites(w)
    for i in range(w.active_count):
        set_vec(w.free_accel, w.active[i], site_velocity(w, w.active[i]))
    if not (solved and solve_complementarity(w) and normal_impulse_sum(w)[0] < (1.0 - LAST_APPROACH) * first):
        restore_forces(w, w.compression)


def rebound_by_poisson(w: Workspace) -> bool:
    """Solve the expansion, in which friction acts again, and put both phases' sum in `impulse`."""
    count = 3 * w.site_count
    end_compression_soonest(w)
    copy(w.site_force, w.compression, count)
    copy(w.site_accel, w.free_accel, count)
    for fraction in REBOUND_FRACTIONS:
        for i in range(w.active_count):
            site = w.active[i]
            w.lower_bound[site] = fraction * w.site_restitution[site] * w.compression[3 * site]
        if solve_sites(w):
            for i in range(count):
                w.impulse[i] = w.compression[i] + w.site_force[i]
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
    for i in range(w.active_count):
        site = w.active[i]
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
    w.peak_approach = max(w.peak_approach, approach, math.sqrt(closing_acceleration(w) * w.length))
    solved, rebounds = solve_collision(w, approach)
    if rebounds and w.newton_impacts and not solved:  # no impulse can throw back what locks by friction
        solved, rebounds = solve_collision(w, 0.0)
    if not solved:
        return fail_to_solve(w)
    if rebounds and not w.newton_impacts:
        if not rebound_by_poisson(w):
            return fail(w, NO_FRICTION_SOLUTION)
    else:
        copy(w.site_force, w.impulse, 3 * w.site_count)
        for i in range(w.active_count):  # take Newton's term out of the speeds again
            site = w.active[i]
            change = add_scaled(vec_at(w.site_accel, site), vec_at(w.free_accel, site), -1.0)
            set_vec(w.site_accel, site, add(site_velocity(w, site), change))
    return apply_impulses(w)


def solve_from_one_stopped(w: Workspace, stopped: int) -> bool:
    """Solve from the active set in which one site stops and the others that move go on."""
    for i in range(w.active_count):
        site, velocity = w.active[i], vec_at(w.free_accel, w.active[i])
        moving = site != stopped and norm(velocity) > MOVING * w.accel_noise[site]
        w.at_bound[site] = 1 if moving or not w.at_rest[site] else 0
        set_vec(w.slip_direction, site, unit(velocity))
    fill(w.site_force, 0, 3 * w.site_count, 0.0)
    return (solve_active_set(w) and obeys_laws(w)) or solve_complementarity(w)


def solve_from_all_stopped(w: Workspace) -> bool:
    """Solve from all sites stopped, following the loads down before Newton's method can jump to zero."""
    solve_all_holding(w)
    for _ in range(RUN_IN):
        update_loads(w)
        solve_with_frozen_loads(w)
    return solve_complementarity(w)


def solve_jam_from(w: Workspace, start: int) -> bool:
    """Solve from a starting point: that active site stopped, then no impulse, then all stopped."""
    if start >= w.active_count:
        return solve_sites(w) if start == w.active_count else solve_from_all_stopped(w)
    site = w.active[start]
    slides = norm(vec_at(w.free_accel, site)) > MOVING * w.accel_noise[site] and w.mobility[site] > 0.0
    return slides and not is_unilateral(w, site) and solve_from_one_stopped(w, site)


def most_slowed(w: Workspace) -> int:
    """The friction site whose velocity the impulses change by the greatest fraction; -1 if there is none."""
    slowed, most = -1, MIN_SLOWING
    for i in range(w.active_count):
        site = w.active[i]
        before = vec_at(w.free_accel, site)
        if w.at_rest[site] and not is_unilateral(w, site) and norm(before) > MOVING * w.accel_noise[site]:
            change = norm(subtract(vec_at(w.site_accel, site), before)) / norm(before)
            if change > most and norm(vec_at(w.site_force, site)) > 0.0:
                slowed, most = site, change
    return slowed


def slow_to_a_stop(w: Workspace, site: int) -> None:
    """Where an impulse that only slows a site obeys the laws at any size, take the one that stops it."""
    count, before = 3 * w.site_count, vec_at(w.free_accel, site)
    lost = dot(before, subtract(before, vec_at(w.site_accel, site))) / dot(before, before)
    if not MIN_SLOWING < lost < 1.0:
        return
    copy(w.site_force, w.saved_force, count)
    for i in range(count):
        w.site_force[i] /= lost
    update_accelerations(w)
    update_loads(w)
    if not obeys_laws(w):
        restore_forces(w, w.saved_force)


def resolve_jam(w: Workspace) -> bool:
    """Where sliding cannot go on, find an impulse that its own loads can hold.

    No impulse at all always solves that problem. So it is solved from each sliding site stopped, and
    then from all of them stopped, until the answer is another. A jam begins exactly on the bound,
    which is therefore raised a little; and further where jams follow each other, which makes them fewer.
    """
    first, second = JAM_FRICTION, REPEATED_JAM_FRICTION
    for friction_factor in (second, first) if w.time < w.lead_until else (first, second):
        set_up_impulses(w, friction_factor)
        for start in range(w.active_count + 2):
            slowed = most_slowed(w) if solve_jam_from(w, start) else -1
            if slowed >= 0:
                slow_to_a_stop(w, slowed)
                copy(w.site_force, w.impulse, 3 * w.site_count)
                delivered = apply_impulses(w)
                w.fault_index = slowed
                expect_more_jams(w)
                return delivered
    return fail(w, NO_FRICTION_SOLUTION)
