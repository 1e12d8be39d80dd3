"""Finding the active set of complementarity.py's problem, where not every site at rest can simply hold.

With the loads frozen the problem is convex: minimise f'Wf / 2 + w0'f within the bounds. That is
solved by proximal steps, each by Newton's method with a line search, which takes redundant sites
and round bounds in its stride. Its active set is then tried with the loads live.
"""

from ..codes import TANGENTIAL
from ..matrices import solve_dense
from ..spatial_algebra import (
    ZERO3,
    Vec,
    add_scaled,
    copy,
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
    acceleration_size,
    bound,
    force_at_bound,
    force_scale,
    force_to_hold,
    obeys_laws,
    solve_active_set,
    update_accelerations,
    update_loads,
)
from .unilateral import is_unilateral

# Trying every active set is the last resort, where there are no more than this.
MOST_ENUMERATED = 1000
# Impulses that grow by this factor are on their way to infinity, and soon their round-off would hide any
# slip. Forces do grow so, just before a jam.
RUNAWAY = 1e6


def unprojected_force(w: Workspace, site: int, slip: Vec) -> Vec:
    return add_scaled(vec_at(w.prox_centre, site), slip, -1.0 / w.prox_weight[site])


def project_force(w: Workspace, site: int, f: Vec) -> Vec:
    if not w.at_rest[site]:
        return force_at_bound(w, site)
    if is_unilateral(w, site):
        return max(f[0], w.lower_bound[site]), 0.0, 0.0
    return f if norm(f) <= bound(w, site) else scaled(unit(f), max(bound(w, site), 0.0))


def write_proximal_rows(w: Workspace, site: int) -> float:
    """Linearise f = project_force(anchor - w / softness). Returns how far that is from being met."""
    n, first, size, A = w.row_count, w.site_row[site], w.site_size[site], w.newton_matrix
    wanted = unprojected_force(w, site, vec_at(w.site_accel, site))
    allowed = project_force(w, site, wanted)
    miss = subtract(allowed, vec_at(w.site_force, site))
    inside = w.at_rest[site] != 0 and allowed == wanted
    follows, radial = (1.0, ZERO3) if inside else (0.0, ZERO3)
    if w.at_rest[site]:
        w.at_bound[site] = 0 if inside else 1
        if not (inside or is_unilateral(w, site)):
            follows, radial = norm(allowed) / max(norm(wanted), 1e-300), unit(wanted)
            set_vec(w.slip_direction, site, scaled(radial, -1.0))
    for i in range(size):
        row = first + i
        fill(A, row * n, row * n + n, 0.0)
        A[row * n + row], w.newton_step[row] = 1.0, miss[i]
        for k in range(size if follows > 0.0 and (inside or size > 1) else 0):
            share = follows * (one_if(i == k) - radial[i] * radial[k]) / w.prox_weight[site]
            for j in range(n):
                A[row * n + j] += share * w.delassus[(first + k) * n + j]
    return norm(miss)


def slope_along_step(w: Workspace, share: float) -> float:
    """The slope of the convex function whose least value the proximal step is."""
    slope = 0.0
    for i in range(w.active_count):
        site = w.active[i]
        change = vec_at(w.accel_change, site)
        allowed = project_force(
            w, site, unprojected_force(w, site, add_scaled(vec_at(w.site_accel, site), change, share))
        )
        f = add_scaled(vec_at(w.site_force, site), vec_at(w.force_change, site), share)
        slope += dot(change, subtract(f, allowed))
    return slope


def line_search(w: Workspace) -> None:
    n = w.row_count
    for row in range(n):
        change = 0.0
        for j in range(n):
            change += w.delassus[row * n + j] * w.newton_step[j]
        w.accel_change[w.row_entry[row]], w.force_change[w.row_entry[row]] = change, w.newton_step[row]
    low, high, level = 0.0, 1.0, -1e-3 * slope_along_step(w, 0.0)
    if level > 0.0 and slope_along_step(w, 1.0) > level:
        for _ in range(50):
            middle = 0.5 * (low + high)
            slope = slope_along_step(w, middle)
            low, high = (middle, high) if slope < 0.0 else (low, middle)
            if 0.0 <= slope <= level:
                break
    for row in range(n):
        w.site_force[w.row_entry[row]] += high * w.newton_step[row]


def take_proximal_step(w: Workspace, softness: float) -> bool:
    """Move the forces and the anchor on. True if the softness no longer shows in the accelerations."""
    most_mobile = 1e-100
    for i in range(w.active_count):
        most_mobile = max(most_mobile, w.mobility[w.active[i]])
    for i in range(w.active_count):
        site = w.active[i]
        w.prox_weight[site] = softness * (w.mobility[site] if w.mobility[site] > 0.0 else 1e-6 * most_mobile)
    for _ in range(30):
        update_accelerations(w)
        miss = 0.0
        for i in range(w.active_count):
            site = w.active[i]
            if w.mobility[site] == 0.0 and norm(vec_at(w.site_accel, site)) <= w.accel_tolerance[site]:
                set_vec(w.site_accel, site, ZERO3)
            miss = max(miss, write_proximal_rows(w, site))
        if (
            miss <= 1e-14 / softness * force_scale(w)
            or solve_dense(w.newton_matrix, w.row_count, w.newton_order, w.newton_step) == 0.0
        ):
            break
        line_search(w)
    done = True
    for i in range(w.active_count):
        site = w.active[i]
        allowed = project_force(w, site, unprojected_force(w, site, vec_at(w.site_accel, site)))
        moved = norm(subtract(allowed, vec_at(w.prox_centre, site)))
        done = done and (not w.at_rest[site] or moved * w.prox_weight[site] <= 0.1 * w.accel_tolerance[site])
        set_vec(w.prox_centre, site, allowed)
    return done


def solve_with_frozen_loads(w: Workspace) -> None:
    for i in range(w.active_count):
        site = w.active[i]
        w.at_bound[site] = 1
        set_vec(w.prox_centre, site, project_force(w, site, vec_at(w.site_force, site)))
        set_vec(w.site_force, site, vec_at(w.prox_centre, site))
    for softness in (1e-2, 1e-4, 1e-6, 1e-6, 1e-8, 1e-10, 1e-10):
        if take_proximal_step(w, softness):
            return


def put_at_bounds(w: Workspace) -> bool:
    """Let go of the contact that pulls hardest or, if none does, limit each force that exceeds its bound.

    False if there is nothing to do.
    """
    worst, pull = -1, 0.0
    for i in range(w.active_count):
        site = w.active[i]
        if (
            is_unilateral(w, site)
            and not w.at_bound[site]
            and w.site_force[3 * site] - w.lower_bound[site] < pull
        ):
            worst, pull = site, w.site_force[3 * site] - w.lower_bound[site]
    changed = worst >= 0
    for i in range(w.active_count):
        site, f = w.active[i], vec_at(w.site_force, w.active[i])
        if site == worst or (
            worst >= 0 and site == worst + 1 and w.site_kind[site] == TANGENTIAL and w.at_rest[site]
        ):
            w.at_bound[site] = 1
            set_vec(w.slip_direction, site, ZERO3)
        elif worst < 0 and not (w.at_bound[site] or is_unilateral(w, site)) and norm(f) > bound(w, site):
            w.at_bound[site], changed = 1, True
            set_vec(w.slip_direction, site, scaled(unit(f), -1.0))
    return changed


def redistribute_forces(w: Workspace) -> bool:
    """The quick way, where the sites can all hold but not with the least forces."""
    while put_at_bounds(w):
        if not solve_active_set(w):
            return False
        if obeys_laws(w):
            return not any_slips(w, 1.0)
    return False


def try_every_active_set(w: Workspace) -> bool:
    combinations = 1
    for i in range(w.active_count):
        if w.at_rest[w.active[i]]:
            combinations *= 2 if is_unilateral(w, w.active[i]) else 3
            if combinations > MOST_ENUMERATED:
                return False
    for combination in range(combinations):
        digits = combination
        fill(w.site_force, 0, 3 * w.site_count, 0.0)
        for i in range(w.active_count):
            site = w.active[i]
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
    usual = 0.0
    for i in range(w.active_count):
        site = w.active[i]
        if w.mobility[site] > 0.0:
            usual = max(usual, force_to_hold(w, site))
    return usual


def solve_complementarity(w: Workspace) -> bool:
    """Find forces that obey the sites' laws, starting from the present ones and their loads."""
    count = 3 * w.site_count
    copy(w.site_force, w.saved_force, count)
    if redistribute_forces(w):
        return True
    copy(w.saved_force, w.site_force, count)
    usual, are_impulses = typical_force(w), w.preload_factor == 0.0
    for attempt in range(40):
        update_loads(w)
        solve_with_frozen_loads(w)
        usual = usual if attempt > 0 else max(usual, force_scale(w))
        if are_impulses and force_scale(w) > RUNAWAY * usual > 0.0:
            break
        copy(w.site_force, w.saved_force, count)
        settled = solve_active_set(w)
        if settled and obeys_laws(w):
            return True
        if not settled or attempt % 2 == 1 or attempt >= 12:  # Newton's method may cycle
            copy(w.saved_force, w.site_force, count)
            update_accelerations(w)
            update_loads(w)
            if obeys_laws(w):
                return True
    return try_every_active_set(w)


def any_slips(w: Workspace, leeway: float) -> bool:
    """Whether a site at rest slips or opens by more than `leeway` times its tolerance."""
    slipping = False
    for i in range(w.active_count):
        site = w.active[i]
        slipping = slipping or (
            w.at_rest[site] != 0 and acceleration_size(w, site) > leeway * w.accel_tolerance[site]
        )
    return slipping
