"""The laws of site_laws.py as one problem for an island, and its solution on a given active set.

With site forces f, the sites' accelerations are a = a0 + W f. A joint's normal load is a sum of norms of n0 +
N f, and a contact's is its normal force. See Acary and Brogliato, Numerical Methods for Nonsmooth Dynamical
Systems.

Where several f hold alike, the solver stays nearest to its starting values.
"""

import math

from ..array_types import Floats
from ..codes import JOINT_FRICTION, TANGENTIAL
from ..float_limits import HUGE, TINY_PIVOT
from ..matrices import solve_dense, sweep
from ..register_machine import CHOOSING
from ..spatial_algebra import (
    ZERO3,
    across,
    add_scaled,
    axis_vector,
    copy,
    dot,
    fill,
    norm,
    scaled,
    set_vec,
    subtract,
    unit,
    vec_at,
)
from ..workspace import Workspace
from .recursive_solver import solve_recursively, turn_to_matrices
from .site_islands import clear_island, copy_island
from .site_laws import (
    ACCELERATION_PRECISION,
    DEPENDENT_PIVOT,
    add_load_term,
    bound,
    force_at_bound,
    force_scale,
)
from .unilateral import is_separation

MIN_MOBILITY = 1e-30  # keeps the direction defined at a site that cannot move
# Just short of 1, since redundant sites that do not slip leave their direction open.
STEERING = 1.0 - 1e-9
NO_LOAD = 1e-13  # as a fraction of the force scale: such a load has no direction
# Newton's method ends at the first fraction, or below the second once round-off keeps its residual from
# falling by the third.
CONVERGED, NEARLY_CONVERGED, STAGNATION = 1e-15, 1e-11, 0.3
MAX_ITERATIONS, MIN_DAMPING = 60, 1e-3
# In units of the force that would hold a site: where the search for the branch of high friction starts, and
# the largest jump to it within a step.
HIGH_FRICTION_START, MAX_BRANCH_JUMP = 3.0, 0.02


def update_accelerations(w: Workspace) -> None:
    """Find a = a0 + W f and its round-off, and turn the slip direction of each site with a lead."""
    n = w.row_count
    for i in range(w.island_size):
        site, terms = w.island_site[i], 0.0
        for row in range(w.site_row[site], w.site_row[site] + w.site_size[site]):
            a = w.free_accel[w.row_entry[row]]
            for j in range(n):
                term = w.delassus[w.block + row * n + j] * w.site_force[w.row_entry[j]]
                a, terms = a + term, terms + abs(term)
            w.site_accel[w.row_entry[row]] = a
        w.accel_tolerance[site] = w.accel_noise[site] + ACCELERATION_PRECISION * terms
        if w.lead[site] > 0.0:
            velocity_direction = vec_at(w.velocity_direction, site)
            set_vec(
                w.slip_direction,
                site,
                unit(
                    add_scaled(
                        velocity_direction,
                        across(vec_at(w.site_accel, site), velocity_direction),
                        w.lead[site],
                    )
                ),
            )


def update_loads(w: Workspace) -> None:
    """Find each site's normal load from the forces."""
    n = w.row_count
    for i in range(w.island_size):
        site = w.island_site[i]
        load = (
            w.site_force[3 * site - 3]
            if w.site_kind[site] == TANGENTIAL
            else w.preload_factor * w.site_preload[site]
        )
        for term in range(w.site_terms[site], w.site_terms[site + 1]):
            vector = vec_at(w.load_free, term)
            for j in range(n):
                vector = add_scaled(
                    vector, vec_at(w.load_response, w.term_responses[term] + j), w.site_force[w.row_entry[j]]
                )
            load = add_load_term(w, site, term, vector, load)
        w.site_load[site] = load


def sweep_holding_rows(w: Workspace) -> None:
    """Find which rows of the sites that are inside their bounds are independent of each other."""
    n = w.row_count
    for i in range(n * n):
        w.swept_delassus[i] = w.delassus[w.block + i]
    for row in range(n):
        site = w.row_entry[row] // 3
        w.row_floor[row] = math.inf if w.at_bound[site] else DEPENDENT_PIVOT * w.mobility[site] + TINY_PIVOT
    sweep(w.swept_delassus, 0, n, w.row_floor, w.row_swept, 0)


def null_vector_entry(w: Workspace, row: int, j: int) -> float:
    """Entry j of the forces that move nothing, and have 1 in a holding row that depends on others."""
    if j == row:
        return 1.0
    return w.swept_delassus[j * w.row_count + row] if w.row_swept[j] else 0.0


def write_holding_row(w: Workspace, row: int) -> None:
    """Newton's row for a = 0. A row that repeats others keeps the forces that move nothing instead."""
    n = w.row_count
    if w.row_swept[row]:
        mobility = w.delassus[w.block + row * n + row]
        for j in range(n):
            w.newton_matrix[row * n + j] = w.delassus[w.block + row * n + j] / mobility
        w.newton_step[row] = -w.site_accel[w.row_entry[row]] / mobility
    else:
        for j in range(n):
            w.newton_matrix[row * n + j] = null_vector_entry(w, row, j)
        w.newton_step[row] = 0.0


def add_load_slope(w: Workspace, site: int, row: int, factor: float, no_load: float) -> None:
    """Add to a row of Newton's matrix `factor` times the derivative of a site's load by the forces."""
    n = w.row_count
    if w.site_kind[site] == TANGENTIAL:
        w.newton_matrix[row * n + w.site_row[site - 1]] += factor
    else:
        for term in range(w.site_terms[site], w.site_terms[site + 1]):
            vector = vec_at(w.load_vector, term)
            if norm(vector) > no_load:
                slope = scaled(vector, factor / norm(vector))
                for j in range(n):
                    w.newton_matrix[row * n + j] += dot(
                        slope, vec_at(w.load_response, w.term_responses[term] + j)
                    )


def write_bound_rows(w: Workspace, site: int, no_load: float) -> None:
    """Newton's rows for f = `force_at_bound`.

    A site at rest with several directions slips along a, and one with a lead partly so. Using a - mobility *
    f for that direction changes no solution, and keeps it well away from zero.
    """
    n, first, size, A = w.row_count, w.site_row[site], w.site_size[site], w.newton_matrix
    mobility, steering, velocity_direction = max(w.mobility[site], MIN_MOBILITY), 0.0, ZERO3
    if w.lead[site] > 0.0:
        mobility, velocity_direction = 0.0, vec_at(w.velocity_direction, site)
        steering = bound(w, site) * w.lead[site] * dot(vec_at(w.slip_direction, site), velocity_direction)
    elif w.at_rest[site] and size > 1:
        trial = add_scaled(vec_at(w.site_accel, site), vec_at(w.site_force, site), -mobility)
        if norm(trial) > mobility * no_load and bound(w, site) > 0.0:
            set_vec(w.slip_direction, site, unit(trial))
            steering = bound(w, site) / norm(trial)
    direction = vec_at(w.slip_direction, site)
    residual = subtract(force_at_bound(w, site), vec_at(w.site_force, site))
    for i in range(size):
        row = first + i
        fill(A, row * n, row * n + n, 0.0)
        A[row * n + row], w.newton_step[row] = 1.0, residual[i]
        gain = -1.0 if is_separation(w, site) else direction[i] * w.coefficient[site]
        add_load_slope(w, site, row, gain, no_load)
        turn = scaled(across(across(axis_vector(i), direction), velocity_direction), steering)
        for k in range(size if steering != 0.0 else 0):
            A[row * n + first + k] -= STEERING * mobility * turn[k]
            for j in range(n):
                A[row * n + j] += turn[k] * w.delassus[w.block + (first + k) * n + j]


def solve_active_set(w: Workspace) -> bool:
    """Solve for the present `at_bound` by damped Newton steps.

    False if that fails, or ends with a negative determinant, which is no physical branch (Painleve's
    paradox).
    """
    if solve_recursively(w):
        return True
    sweep_holding_rows(w)
    n, last, damping, sign = w.row_count, math.inf, 1.0, 0.0
    for iteration in range(MAX_ITERATIONS):
        update_accelerations(w)
        update_loads(w)
        scale = force_scale(w)
        for i in range(w.island_size):
            site = w.island_site[i]
            if w.at_bound[site]:
                write_bound_rows(w, site, NO_LOAD * scale)
            else:
                for row in range(w.site_row[site], w.site_row[site] + w.site_size[site]):
                    write_holding_row(w, row)
        residual = 0.0
        for row in range(n):
            residual += abs(w.newton_step[row])
        if iteration > 3 and residual > max(last, NEARLY_CONVERGED * scale):  # overshot: go half as far
            damping *= 0.5
            if damping < MIN_DAMPING:
                return False
            for row in range(n):
                w.site_force[w.row_entry[row]] -= damping * w.last_step[row]
            continue
        has_converged = residual <= (NEARLY_CONVERGED if residual > STAGNATION * last else CONVERGED) * scale
        if not has_converged or iteration == 0 or damping < 1.0:  # else the last step's determinant stands
            sign = solve_dense(w.newton_matrix, n, w.newton_order, w.newton_step)
        if sign == 0.0 or not residual < HUGE:
            return False
        if has_converged:
            return sign > 0.0
        for row in range(n):
            w.site_force[w.row_entry[row]] += w.newton_step[row]
        copy(w.newton_step, w.last_step, n)
        last, damping = residual, 1.0
    return False


def assume_holding(w: Workspace) -> None:
    for i in range(w.island_size):
        w.at_bound[w.island_site[i]] = 0 if w.at_rest[w.island_site[i]] else 1


def continue_holding(w: Workspace) -> bool:
    """Solve, from the present forces, as if every site at rest held whatever force that takes."""
    assume_holding(w)
    return solve_active_set(w)


def may_have_branches(w: Workspace) -> bool:
    """Whether a joint slides, and so may have several solutions, and no holding site is redundant."""
    slides = holds = False
    for i in range(w.island_size):
        site = w.island_site[i]
        slides = slides or (w.site_kind[site] == JOINT_FRICTION and not w.at_rest[site])
        holds = holds or w.at_rest[site] != 0
    if not (slides and holds):
        return False
    assume_holding(w)
    sweep_holding_rows(w)
    is_redundant = False
    for row in range(w.row_count):
        is_redundant = is_redundant or (w.at_rest[w.row_entry[row] // 3] != 0 and not w.row_swept[row])
    return not is_redundant


def force_to_hold(w: Workspace, site: int) -> float:
    """About what it would take to hold a mobile site alone."""
    return norm(vec_at(w.free_accel, site)) / w.mobility[site]


def solve_high_friction_branch(w: Workspace) -> bool:
    """Where the solution has become unstable, a lead gives one with more friction. Start beyond that.

    Within a step it must grow out of the last one: to one that lies apart, the stages would jump to and fro.
    """
    clear_island(w, w.site_force)
    for i in range(w.island_size):
        site = w.island_site[i]
        if w.lead[site] > 0.0 and w.mobility[site] > 0.0:
            set_vec(
                w.site_force,
                site,
                scaled(vec_at(w.velocity_direction, site), -HIGH_FRICTION_START * force_to_hold(w, site)),
            )
    is_near = continue_holding(w)
    for i in range(0 if w.guard_mode == CHOOSING else w.island_size):
        site = w.island_site[i]
        if w.lead[site] > 0.0 and w.mobility[site] > 0.0:
            jump = norm(subtract(vec_at(w.site_force, site), vec_at(w.force_guess, site)))
            is_near = is_near and jump <= MAX_BRANCH_JUMP * force_to_hold(w, site)
    return is_near


def start_from_guess(w: Workspace, share: float) -> None:
    """Give the sites at rest no force, and the others a share of `force_guess`."""
    for i in range(w.island_size):
        site = w.island_site[i]
        set_vec(w.site_force, site, ZERO3 if w.at_rest[site] else scaled(vec_at(w.force_guess, site), share))


def solve_all_holding(w: Workspace) -> bool:
    """Solve as if every site at rest held, with the least forces, on the branch of `force_guess`."""
    if w.is_recursive:
        start_from_guess(w, 1.0)
        assume_holding(w)
        if solve_recursively(w):
            return True
    if may_have_branches(w):  # from no force in the holding sites, the loads might lead to another branch
        for i in range(w.island_size):
            set_vec(w.site_force, w.island_site[i], vec_at(w.force_guess, w.island_site[i]))
        if continue_holding(w):
            return True
    for guess in (1.0, 0.0):
        start_from_guess(w, guess)
        if continue_holding(w):
            return True
    if w.lead_time > 0.0 and solve_high_friction_branch(w):
        return True
    clear_island(w, w.site_force)
    return False


def restore_forces(w: Workspace, forces: Floats) -> None:
    """Go back to saved forces, with their accelerations and loads."""
    turn_to_matrices(w)
    copy_island(w, forces, w.site_force)
    update_accelerations(w)
    update_loads(w)
