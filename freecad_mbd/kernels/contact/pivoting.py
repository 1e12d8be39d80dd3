"""Changing the active set site by site, from that of the last solve, until the forces obey the laws."""

from ..codes import TANGENTIAL
from ..spatial_algebra import (
    ZERO3,
    dot,
    norm,
    scaled,
    set_vec,
    unit,
    vec_at,
)
from ..workspace import Workspace
from .complementarity import (
    solve_active_set,
)
from .recursive_solver import solve_recursively
from .site_laws import any_slips, bound, obeys_laws
from .unilateral import is_unilateral

ROUNDS_A_SITE, LEAST_ROUNDS = 10, 20
TOGETHER = 1.0 + 1e-9  # sites that turn back within this factor of each other do so at once


def put_at_bounds(w: Workspace) -> bool:
    """Let go of the contact that pulls hardest or, if none does, limit each force that exceeds its bound.

    False if there is nothing to do.
    """
    worst, pull = -1, 0.0
    for i in range(w.island_size):
        site = w.island_site[i]
        if (
            is_unilateral(w, site)
            and not w.at_bound[site]
            and w.site_force[3 * site] - w.lower_bound[site] < pull
        ):
            worst, pull = site, w.site_force[3 * site] - w.lower_bound[site]
    changed = worst >= 0
    for i in range(w.island_size):
        site, f = w.island_site[i], vec_at(w.site_force, w.island_site[i])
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
    """The quick route, where the sites can all hold but not with the least forces."""
    while put_at_bounds(w):
        if not solve_active_set(w):
            return False
        if obeys_laws(w):
            return not any_slips(w, 1.0)
    return False


def free_most_loaded(w: Workspace) -> bool:
    """Put at its bound the joint's site that holds furthest beyond it. False if none does."""
    worst, most = -1, 0.0
    for i in range(w.island_size):
        site, f = w.island_site[i], vec_at(w.site_force, w.island_site[i])
        excess = w.lower_bound[site] - f[0] if is_unilateral(w, site) else norm(f) - bound(w, site)
        if not w.at_bound[site] and excess > most:
            worst, most = site, excess
    if worst >= 0:
        w.at_bound[worst] = 1
        set_vec(w.slip_direction, worst, scaled(unit(vec_at(w.site_force, worst)), -1.0))
    return worst >= 0


def onward_acceleration(w: Workspace, site: int) -> float:
    """That of a site at rest, in the direction in which its force at the bound lets it go; else 0."""
    if not (w.at_rest[site] and w.at_bound[site]):
        return 0.0
    a = vec_at(w.site_accel, site)
    return a[0] if is_unilateral(w, site) else dot(a, vec_at(w.slip_direction, site))


def share_before_reversal(w: Workspace, site: int) -> float:
    """How far from `onward_slip` towards the last solve a site gets before it turns back; at most 1."""
    onward = onward_acceleration(w, site)
    if onward >= -w.accel_tolerance[site]:
        return 1.0
    return w.onward_slip[site] / (w.onward_slip[site] - onward)


def hold_first_reversed(w: Workspace) -> bool:
    """Move `onward_slip` towards the last solve. True if a site turns back on the way, and then holds."""
    share = 1.0
    for i in range(w.island_size):
        share = min(share, share_before_reversal(w, w.island_site[i]))
    for i in range(w.island_size):
        site = w.island_site[i]
        onward, before = onward_acceleration(w, site), w.onward_slip[site]
        if share < 1.0 and share_before_reversal(w, site) <= TOGETHER * share:
            w.at_bound[site], w.onward_slip[site] = 0, 0.0
        else:
            w.onward_slip[site] = max(before + share * (onward - before), 0.0)
    return share < 1.0


def pivot_recursively(w: Workspace) -> bool:
    """Find the active set without matrices, by the method of Lawson and Hanson on the slips.

    Sites that repeat each other share their forces as by `redistribute_forces`. False, with the active set as
    it was, if the matrices are needed after all.
    """
    for i in range(w.island_size):
        site = w.island_site[i]
        w.saved_at_bound[site], w.onward_slip[site] = w.at_bound[site], 0.0
    for index in range(ROUNDS_A_SITE * w.island_size + LEAST_ROUNDS):
        changed = hold_first_reversed(w) or (put_at_bounds(w) if w.spare_rows > 0 else free_most_loaded(w))
        if not ((changed or index == 0) and solve_recursively(w)):  # at first, the bounds may be new
            break
        if obeys_laws(w):
            return True
    for i in range(w.island_size):
        w.at_bound[w.island_site[i]] = w.saved_at_bound[w.island_site[i]]
    return False
