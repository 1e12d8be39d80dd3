"""Jams: impacts without collision, which resolve Painleve's paradox (Stewart 2000)."""

from ..codes import NO_FRICTION_SOLUTION
from ..contact.active_set import solve_complementarity, solve_with_frozen_loads
from ..contact.complementarity import (
    restore_forces,
    solve_active_set,
    solve_all_holding,
    update_accelerations,
    update_loads,
)
from ..contact.incipient_jam import expect_more_jams
from ..contact.recursive_solver import turn_to_matrices
from ..contact.site_islands import clear_island, copy_island, enter_island
from ..contact.site_laws import obeys_laws
from ..contact.unilateral import is_unilateral
from ..faults import fail
from ..spatial_algebra import dot, fill, norm, set_vec, subtract, unit, vec_at
from ..workspace import Workspace
from .contact_forces import solve_sites
from .impacts import MOVING, apply_impulses, set_up_impulses

RUN_IN = 200  # rounds, since the loads of a slight jam fall only slowly to their final size
MIN_SLOWING = 1e-4  # as a fraction of a site's speed: a jam that changes it by less is none
JAM_FRICTION, REPEATED_JAM_FRICTION = 1.0001, 1.01  # factors on the coefficients


def solve_from_one_stopped(w: Workspace, stopped: int) -> bool:
    """Solve from the active set in which one site stops and the others that move go on."""
    for i in range(w.island_size):
        site, velocity = w.island_site[i], vec_at(w.free_accel, w.island_site[i])
        moving = site != stopped and norm(velocity) > MOVING * w.accel_noise[site]
        w.at_bound[site] = 1 if moving or not w.at_rest[site] else 0
        set_vec(w.slip_direction, site, unit(velocity))
    clear_island(w, w.site_force)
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
    if start >= w.island_size:
        return solve_sites(w) if start == w.island_size else solve_from_all_stopped(w)
    site = w.island_site[start]
    slides = norm(vec_at(w.free_accel, site)) > MOVING * w.accel_noise[site] and w.mobility[site] > 0.0
    return slides and not is_unilateral(w, site) and solve_from_one_stopped(w, site)


def most_slowed(w: Workspace) -> int:
    """The friction site whose velocity the impulses change by the greatest fraction; -1 if there is none."""
    slowed, most = -1, MIN_SLOWING
    for i in range(w.island_size):
        site = w.island_site[i]
        before = vec_at(w.free_accel, site)
        if w.at_rest[site] and not is_unilateral(w, site) and norm(before) > MOVING * w.accel_noise[site]:
            change = norm(subtract(vec_at(w.site_accel, site), before)) / norm(before)
            if change > most and norm(vec_at(w.site_force, site)) > 0.0:
                slowed, most = site, change
    return slowed


def slow_to_a_stop(w: Workspace, site: int) -> None:
    """Where an impulse that only slows a site obeys the laws at any size, take the one that stops it."""
    before = vec_at(w.free_accel, site)
    lost = dot(before, subtract(before, vec_at(w.site_accel, site))) / dot(before, before)
    if not MIN_SLOWING < lost < 1.0:
        return
    copy_island(w, w.site_force, w.saved_force)
    for row in range(w.row_count):
        w.site_force[w.row_entry[row]] /= lost
    update_accelerations(w)
    update_loads(w)
    if not obeys_laws(w):
        restore_forces(w, w.saved_force)


def find_jam(w: Workspace, friction_factor: float) -> int:
    """Put a jam of the island in `impulse`. Returns the site that it slows most; -1 if there is none."""
    set_up_impulses(w, friction_factor)
    for start in range(w.island_size + 2):
        slowed = most_slowed(w) if solve_jam_from(w, start) else -1
        if slowed >= 0:
            slow_to_a_stop(w, slowed)
            copy_island(w, w.site_force, w.impulse)
            return slowed
    return -1


def resolve_jam(w: Workspace) -> bool:
    """Where sliding cannot go on, find an impulse that its own loads can hold.

    No impulse at all always solves that problem. So it is solved from each sliding site stopped, and
    then from all of them stopped, until the answer is another. A jam begins exactly on the bound,
    which is therefore raised a little; and further where jams follow each other, which makes them fewer.
    """
    turn_to_matrices(w)
    first, second = JAM_FRICTION, REPEATED_JAM_FRICTION
    fill(w.impulse, 0, 3 * w.site_count, 0.0)
    for friction_factor in (second, first) if w.time < w.lead_until else (first, second):
        for island in range(w.site_island_count):
            enter_island(w, island)
            slowed = find_jam(w, friction_factor)
            if slowed >= 0:
                delivered = apply_impulses(w)
                w.fault_index = slowed
                expect_more_jams(w)
                return delivered
    return fail(w, NO_FRICTION_SOLUTION)
