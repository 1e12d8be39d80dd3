"""Solving for the forces of sites that are all in joints, in linear time and without W and N.

The sites that hold are locks in the articulated-body algorithm. The others' forces x are at bounds g(x) that
depend on the reactions, and so one pass of forward and inverse dynamics gives g. Usually friction changes its
own loads little, and x = g(x) is found in a few passes by Anderson's acceleration (Walker and Ni 2011). Where
g does not contract there may be several solutions or none, and the matrices take over.
"""

import math

from ..dynamics.forward_dynamics import accelerate
from ..dynamics.inverse_dynamics import find_joint_centres, find_reactions, remove_self_stress
from ..matrices import add_row
from ..spatial_algebra import ZERO3, norm, set_vec, six_at, subtract, vec_at
from ..workspace import Workspace
from ..workspace.contact_fields import SECANTS
from .delassus import (
    LEAST_LEVERAGE,
    find_delassus,
    find_free_accelerations,
    imposed_acceleration,
    joint_leverage,
    load_term,
    set_noise,
)
from .holding_joints import factor_again, lock_holding_rows, own_mobility, share_lock_efforts
from .site_islands import copy_island, list_islands
from .site_laws import ACCELERATION_PRECISION, add_load_term, force_at_bound, force_scale
from .unilateral import apply_at_sites, is_holding, is_in_joint, site_acceleration

LEAST_ROWS = 6  # of an island. With fewer, the matrices take fewer passes than the loads would to settle
SETTLED = 1e-11  # as a fraction of the force scale
MOST_GAIN = 0.7  # of g, between two passes
MOST_PASSES = 40
NEW_SECANT = 1e-8  # of a squared change: a secant with less that the others have not is left out


def can_recurse(w: Workspace) -> bool:
    if w.prefers_matrices or w.adds_virtual_mass or w.lead_time > 0.0 or w.part_count + w.segment_count > 0:
        return False
    # Statics takes differences of the loads, and so needs their last digits.
    if w.site_terms[w.site_count] > 0 and (w.most_rows < LEAST_ROWS or w.has_rough_joints != 0):
        return False
    can = True
    for i in range(w.active_count):
        can = can and is_in_joint(w, w.active[i])
    for cluster in range(0 if w.kinematic else w.cluster_count):
        can = can and w.idle_count[cluster] == 0
    return can


def set_up_sites(w: Workspace) -> None:
    """Find what the solver needs of the listed sites: the matrices, or only a0, mobilities and round-off."""
    if not can_recurse(w):
        find_delassus(w)
        return
    if w.site_island_count > 1:
        list_islands(w, True)
    w.is_recursive = w.has_known_forces = 1
    for i in range(w.active_count):
        site = w.active[i]
        if w.site_size[site] > 1 or w.site_terms[site] < w.site_terms[site + 1] or is_holding(w, site):
            w.has_known_forces = 0
    if w.has_known_forces:
        return
    find_free_accelerations(w)
    imposed = imposed_acceleration(w)
    for i in range(w.active_count):
        site = w.active[i]
        cluster = w.link_cluster[w.site_link[site]]
        w.mobility[site] = ignored = 0.0
        for entry in range(3 * site, 3 * site + w.site_size[site]):
            mobility = own_mobility(w, cluster, entry)
            lever = joint_leverage(w, entry) if mobility > 0.0 else 0.0
            w.entry_moves[entry] = 1 if lever > LEAST_LEVERAGE else 0
            if w.entry_moves[entry]:
                w.mobility[site] = max(w.mobility[site], mobility)
            else:
                ignored = max(ignored, lever)
        set_noise(w, site, ignored, imposed)


def find_matrices(w: Workspace) -> None:
    """Find W and N, if this evaluation has done without them so far."""
    if w.is_recursive:
        if w.is_locked:
            factor_again(w, False)
        find_delassus(w)


def turn_to_matrices(w: Workspace) -> None:
    """The same, and keep to them until the modes have next been selected."""
    if w.is_recursive:
        w.prefers_matrices = 1
        find_matrices(w)


def is_determinate(w: Workspace) -> bool:
    """Whether the last solve was recursive, and the sites that held had only one way to."""
    return w.is_recursive != 0 and w.spare_rows == 0


def take_pass(w: Workspace) -> None:
    """Find the accelerations, the forces that hold and the loads, for the forces at the bounds."""
    has_terms = w.site_terms[w.site_count] > 0
    apply_at_sites(w, w.site_force, 1.0)
    accelerate(w, 1.0, False)
    if has_terms or w.is_locked:
        find_reactions(w, 1.0)
    if w.is_locked and share_lock_efforts(w) and has_terms:
        apply_at_sites(w, w.site_force, 1.0)
        find_reactions(w, 1.0)
    if not has_terms:
        return
    remove_self_stress(w)
    for i in range(w.active_count):
        site = w.active[i]
        link, load = w.site_link[site], w.site_preload[site]
        for term in range(w.site_terms[site], w.site_terms[site + 1]):
            vector = load_term(w, term, link, six_at(w.link_wrench, link), w.site_force[3 * site])
            load = add_load_term(w, site, term, vector, load)
        w.site_load[site] = load


def list_bounds(w: Workspace) -> float:
    """Put g in `newton_step`, and g - x in `bound_error`, by rows. Returns the norm of that error."""
    square = 0.0
    for i in range(w.active_count):
        site = w.active[i]
        f, row = vec_at(w.site_force, site), w.site_row[site]
        bound = force_at_bound(w, site) if w.at_bound[site] else ZERO3
        for j in range(w.site_size[site]):
            error = bound[j] - f[j] if w.at_bound[site] else 0.0
            w.newton_step[row + j], w.bound_error[row + j] = bound[j], error
            square += error * error
    return math.sqrt(square)


def add_secant(w: Workspace, count: int) -> int:
    """Add the last pass's changes of g - x and g to `count` others, with the first kind orthonormal.

    Returns how many there are then, or -1 if g does not contract.
    """
    n, errors, bounds = w.row_count, w.secant_errors, w.secant_bounds
    new, moved, answered, square = count * n, 0.0, 0.0, 0.0
    for row in range(n):
        error, bound = w.bound_error[row] - w.last_error[row], w.newton_step[row] - w.last_step[row]
        errors[new + row], bounds[new + row] = error, bound
        moved, answered = moved + (bound - error) * (bound - error), answered + bound * bound
    if not answered <= MOST_GAIN * MOST_GAIN * moved:
        return -1
    for old in range(count):
        part = 0.0
        for row in range(n):
            part += errors[old * n + row] * errors[new + row]
        add_row(errors, new, errors, old * n, n, -part)
        add_row(bounds, new, bounds, old * n, n, -part)
    for row in range(new, new + n):
        square += errors[row] * errors[row]
    if not square > NEW_SECANT * moved:
        return 0
    factor = 1.0 / math.sqrt(square)
    for row in range(new, new + n):
        errors[row], bounds[row] = factor * errors[row], factor * bounds[row]
    return count + 1


def extrapolate_bounds(w: Workspace, count: int) -> None:
    """Take for x the g of that mixture of the passes so far which has the least error."""
    n = w.row_count
    for row in range(n):
        w.last_error[row], w.last_step[row] = w.bound_error[row], w.newton_step[row]
    for secant in range(count):
        part = 0.0
        for row in range(n):
            part += w.secant_errors[secant * n + row] * w.bound_error[row]
        add_row(w.newton_step, 0, w.secant_bounds, secant * n, n, -part)
    for row in range(n):
        if w.at_bound[w.row_entry[row] // 3]:
            w.site_force[w.row_entry[row]] = w.newton_step[row]


def set_preloaded_sites(w: Workspace) -> None:
    """Give those whose load is only their preload that load, and their force if it is at the bound."""
    for i in range(w.active_count):
        site = w.active[i]
        if w.site_terms[site] == w.site_terms[site + 1]:
            w.site_load[site] = w.site_preload[site]
            if w.at_bound[site]:
                set_vec(w.site_force, site, force_at_bound(w, site))


def settle_loads(w: Workspace) -> bool:
    """False if they do not."""
    if w.site_terms[w.site_count] == 0:
        if w.is_locked:
            find_joint_centres(w)
        take_pass(w)
        return True
    count = 0
    for index in range(MOST_PASSES):
        take_pass(w)
        if list_bounds(w) <= SETTLED * force_scale(w):
            return True
        count = add_secant(w, count % SECANTS) if index > 0 else 0
        if count < 0:
            break
        extrapolate_bounds(w, count)
    return False


def read_accelerations(w: Workspace) -> bool:
    """Find a and its round-off from the last pass. False if a locked row moves, as where locks conflict."""
    are_held = True
    for i in range(w.active_count):
        site = w.active[i]
        a, free = site_acceleration(w, site, True), vec_at(w.free_accel, site)
        terms = norm(subtract(a, free)) + w.mobility[site] * norm(vec_at(w.site_force, site))
        set_vec(w.site_accel, site, a)
        w.accel_tolerance[site] = w.accel_noise[site] + ACCELERATION_PRECISION * terms
        for j in range(0 if w.at_bound[site] else w.site_size[site]):
            are_held = are_held and (not w.entry_moves[3 * site + j] or abs(a[j]) <= w.accel_tolerance[site])
    return are_held


def solve_recursively(w: Workspace) -> bool:
    """Solve for the present `at_bound` and slip directions. If False, it is for the matrices to do."""
    if not w.is_recursive:
        return False
    if w.has_known_forces:
        set_preloaded_sites(w)
        w.spare_rows = 0
        return True
    copy_island(w, w.site_force, w.start_force)
    set_preloaded_sites(w)
    if lock_holding_rows(w) and settle_loads(w) and read_accelerations(w):
        return True
    copy_island(w, w.start_force, w.site_force)
    turn_to_matrices(w)
    return False
