"""Finding the active set of complementarity.py's problem, where not every site at rest can simply hold.

With the loads frozen the problem is convex: minimise f' W f / 2 + a0' f within the bounds. That is solved by
the proximal point method (Rockafellar 1976), each step by semismooth Newton with a line search, which copes
with redundant sites and round bounds. Its active set is then tried with the true loads.
"""

from ..float_limits import SMALL, TINY
from ..matrices import solve_dense
from ..spatial_algebra import (
    ZERO3,
    Vec,
    add_scaled,
    dot,
    fill,
    norm,
    one_if,
    scaled,
    set_vec,
    subtract,
    unit,
    vec_at,
)
from ..workspace import Workspace
from .complementarity import (
    force_to_hold,
    restore_forces,
    solve_active_set,
    update_accelerations,
    update_loads,
)
from .pivoting import pivot_recursively, redistribute_forces
from .site_islands import clear_island, copy_island
from .site_laws import bound, force_at_bound, force_scale, obeys_laws
from .unilateral import is_unilateral

# Trying every active set is the last resort, where there are no more than this.
MOST_ENUMERATED = 1000
# Impulses that grow by this factor are on their way to infinity, and soon their round-off would hide any
# slip. Forces do grow so, just before a jam.
RUNAWAY = 1e6
# The weights of the proximal steps, as fractions of each site's mobility. Large ones converge safely, and
# small ones fast.
PROX_WEIGHTS = (1e-2, 1e-4, 1e-6, 1e-6, 1e-8, 1e-10, 1e-10)
IMMOBILE_WEIGHT = 1e-6  # stands for the mobility of a site that has none, as a fraction of the largest
PROX_ROUND_OFF = 1e-14  # of the forces; a step magnifies it by 1 / weight
FLAT_SLOPE = 1e-3  # a line search ends at this fraction of its first slope
MAX_BISECTIONS, MAX_NEWTON_STEPS = 50, 30
# Of updating the loads: how many rounds in all, and after how many Newton's result is no longer used.
MAX_ROUNDS, NEWTON_ROUNDS = 40, 12
UNSEEN = 0.1  # as a fraction of an acceleration's tolerance: the weight's part in it no longer counts


def unprojected_force(w: Workspace, site: int, a: Vec) -> Vec:
    """centre - a / weight, for a site's acceleration a."""
    return add_scaled(vec_at(w.prox_centre, site), a, -1.0 / w.prox_weight[site])


def project_force(w: Workspace, site: int, f: Vec) -> Vec:
    """The nearest force that a site's law allows."""
    if not w.at_rest[site]:
        return force_at_bound(w, site)
    if is_unilateral(w, site):
        return max(f[0], w.lower_bound[site]), 0.0, 0.0
    return f if norm(f) <= bound(w, site) else scaled(unit(f), max(bound(w, site), 0.0))


def write_proximal_rows(w: Workspace, site: int) -> float:
    """Newton's rows for f = project(centre - a / weight). Returns the norm of the residual."""
    n, first, size, A = w.row_count, w.site_row[site], w.site_size[site], w.newton_matrix
    unprojected = unprojected_force(w, site, vec_at(w.site_accel, site))
    projected = project_force(w, site, unprojected)
    residual = subtract(projected, vec_at(w.site_force, site))
    inside = w.at_rest[site] != 0 and projected == unprojected
    slope, radial = (1.0, ZERO3) if inside else (0.0, ZERO3)
    if w.at_rest[site]:
        w.at_bound[site] = 0 if inside else 1
        if not (inside or is_unilateral(w, site)):
            slope, radial = norm(projected) / max(norm(unprojected), TINY), unit(unprojected)
            set_vec(w.slip_direction, site, scaled(radial, -1.0))
    for i in range(size):
        row = first + i
        fill(A, row * n, row * n + n, 0.0)
        A[row * n + row], w.newton_step[row] = 1.0, residual[i]
        for k in range(size if slope > 0.0 and (inside or size > 1) else 0):
            fraction = slope * (one_if(i == k) - radial[i] * radial[k]) / w.prox_weight[site]
            for j in range(n):
                A[row * n + j] += fraction * w.delassus[w.block + (first + k) * n + j]
    return norm(residual)


def slope_along_step(w: Workspace, fraction: float) -> float:
    """The slope of the proximal step's convex objective, at a fraction of Newton's step."""
    slope = 0.0
    for i in range(w.island_size):
        site = w.island_site[i]
        change = vec_at(w.accel_change, site)
        projected = project_force(
            w, site, unprojected_force(w, site, add_scaled(vec_at(w.site_accel, site), change, fraction))
        )
        f = add_scaled(vec_at(w.site_force, site), vec_at(w.force_change, site), fraction)
        slope += dot(change, subtract(f, projected))
    return slope


def line_search(w: Workspace) -> None:
    """Take Newton's step, or the part of it up to the objective's minimum, found by bisection."""
    n = w.row_count
    for row in range(n):
        change = 0.0
        for j in range(n):
            change += w.delassus[w.block + row * n + j] * w.newton_step[j]
        w.accel_change[w.row_entry[row]], w.force_change[w.row_entry[row]] = change, w.newton_step[row]
    low, high, level = 0.0, 1.0, -FLAT_SLOPE * slope_along_step(w, 0.0)
    if level > 0.0 and slope_along_step(w, 1.0) > level:
        for _ in range(MAX_BISECTIONS):
            middle = 0.5 * (low + high)
            slope = slope_along_step(w, middle)
            low, high = (middle, high) if slope < 0.0 else (low, middle)
            if 0.0 <= slope <= level:
                break
    for row in range(n):
        w.site_force[w.row_entry[row]] += high * w.newton_step[row]


def take_proximal_step(w: Workspace, weight: float) -> bool:
    """Update the forces and the centres. True if the weight no longer shows in the accelerations."""
    most_mobile = SMALL
    for i in range(w.island_size):
        most_mobile = max(most_mobile, w.mobility[w.island_site[i]])
    for i in range(w.island_size):
        site = w.island_site[i]
        w.prox_weight[site] = weight * (
            w.mobility[site] if w.mobility[site] > 0.0 else IMMOBILE_WEIGHT * most_mobile
        )
    for _ in range(MAX_NEWTON_STEPS):
        update_accelerations(w)
        residual = 0.0
        for i in range(w.island_size):
            site = w.island_site[i]
            if w.mobility[site] == 0.0 and norm(vec_at(w.site_accel, site)) <= w.accel_tolerance[site]:
                set_vec(w.site_accel, site, ZERO3)
            residual = max(residual, write_proximal_rows(w, site))
        if (
            residual <= PROX_ROUND_OFF / weight * force_scale(w)
            or solve_dense(w.newton_matrix, w.row_count, w.newton_order, w.newton_step) == 0.0
        ):
            break
        line_search(w)
    done = True
    for i in range(w.island_size):
        site = w.island_site[i]
        projected = project_force(w, site, unprojected_force(w, site, vec_at(w.site_accel, site)))
        moved = norm(subtract(projected, vec_at(w.prox_centre, site)))
        done = done and (
            not w.at_rest[site] or moved * w.prox_weight[site] <= UNSEEN * w.accel_tolerance[site]
        )
        set_vec(w.prox_centre, site, projected)
    return done


def solve_with_frozen_loads(w: Workspace) -> None:
    """Solve the convex problem, and leave its active set in `at_bound`."""
    for i in range(w.island_size):
        site = w.island_site[i]
        w.at_bound[site] = 1
        set_vec(w.prox_centre, site, project_force(w, site, vec_at(w.site_force, site)))
        set_vec(w.site_force, site, vec_at(w.prox_centre, site))
    for weight in PROX_WEIGHTS:
        if take_proximal_step(w, weight):
            return


def try_every_active_set(w: Workspace) -> bool:
    """Enumerate them: each site at rest holds, opens, or slips along or against a0."""
    combinations = 1
    for i in range(w.island_size):
        if w.at_rest[w.island_site[i]]:
            combinations *= 2 if is_unilateral(w, w.island_site[i]) else 3
            if combinations > MOST_ENUMERATED:
                return False
    for combination in range(combinations):
        digits = combination
        clear_island(w, w.site_force)
        for i in range(w.island_size):
            site = w.island_site[i]
            if w.at_rest[site]:
                choices = 2 if is_unilateral(w, site) else 3
                choice, digits = digits % choices, digits // choices
                w.at_bound[site] = min(choice, 1)
                set_vec(w.slip_direction, site, scaled(unit(vec_at(w.free_accel, site)), 3.0 - 2.0 * choice))
        if solve_active_set(w) and obeys_laws(w):
            return True
    return False


def typical_force(w: Workspace) -> float:
    """The largest that it would take to hold one site alone."""
    typical = 0.0
    for i in range(w.island_size):
        site = w.island_site[i]
        if w.mobility[site] > 0.0:
            typical = max(typical, force_to_hold(w, site))
    return typical


def solve_complementarity(w: Workspace) -> bool:
    """Find forces that obey the sites' laws, starting from the present ones and their loads."""
    copy_island(w, w.site_force, w.saved_force)
    if w.is_recursive:
        if pivot_recursively(w):
            return True
        restore_forces(w, w.saved_force)
    if redistribute_forces(w):
        return True
    copy_island(w, w.saved_force, w.site_force)
    typical, are_impulses = typical_force(w), w.preload_factor == 0.0
    for attempt in range(MAX_ROUNDS):
        update_loads(w)
        solve_with_frozen_loads(w)
        typical = typical if attempt > 0 else max(typical, force_scale(w))
        if are_impulses and force_scale(w) > RUNAWAY * typical > 0.0:
            break
        copy_island(w, w.site_force, w.saved_force)
        settled = solve_active_set(w)
        if settled and obeys_laws(w):
            return True
        if not settled or attempt % 2 == 1 or attempt >= NEWTON_ROUNDS:  # Newton's method may cycle
            restore_forces(w, w.saved_force)
            if obeys_laws(w):
                return True
    return try_every_active_set(w)
