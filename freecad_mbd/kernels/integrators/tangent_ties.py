"""What closed contacts and taut cables add to the systems of tangent_solver.py.

Each direction that one of them holds is a *tie*, with a row H of the independent rates. Its force f adds H' f
to A du = b, and a rigid one makes H du its target. So (H A^-1 H' + compliance) f = H A^-1 b - target.
A cable that stretches is a tie too, which keeps its many bodies out of the skyline.
"""

from ..array_types import Floats
from ..codes import SEGMENT
from ..contact.unilateral import (
    apply_at_site,
    compliant_force,
    is_active,
    is_compliant,
    is_holding,
    is_in_joint,
)
from ..skyline import complex_at, factor_skyline, inverse_of, set_complex, solve_skyline
from ..spatial_algebra import ZERO3, axis_vector, copy, dot6, fill, largest6, six_at, vec_at
from ..workspace import Workspace
from .tangent_matrices import start_motion

# Ties may be redundant, or move nothing. So each gives by these fractions of its own mobility, and of that of
# the whole mechanism's mass.
OWN_GIVE, LEAST_GIVE = 1e-8, 1e-12


def list_ties(w: Workspace) -> None:
    """Count them all, and list those that have room. Any change outdates the Jacobian."""
    before, w.tie_count = w.tie_count, 0
    for site in range(w.site_count):
        is_cable = w.site_kind[site] == SEGMENT and is_active(w, site)
        if is_cable or (is_holding(w, site) and not is_in_joint(w, site)):
            for entry in range(3 * site, 3 * site + w.site_size[site]):
                if w.tie_count < w.tie_capacity and w.tie_entry[w.tie_count] != entry:
                    w.tie_entry[w.tie_count], w.jacobian_age = entry, -1
                w.tie_count += 1
    if w.tie_count != before:
        w.jacobian_age = -1


def find_tie_rows(w: Workspace) -> None:
    """At the state last evaluated, whose `contact_wrench` it spoils."""
    n = w.skyline_rows
    for tie in range(w.tie_count):
        site = w.tie_entry[tie] // 3
        fill(w.tie_rows, tie * n, tie * n + n, 0.0)
        fill(w.contact_wrench, 0, 6 * w.body_count, 0.0)
        if not is_compliant(w, site) or compliant_force(w, site) > 0.0:
            apply_at_site(w, site, axis_vector(w.tie_entry[tie] % 3))
        for body in range(1, w.body_count):
            wrench = six_at(w.contact_wrench, body)
            if largest6(wrench) > 0.0:
                start_motion(w, body, vec_at(w.p_WC, w.body_cluster[body]), 0, ZERO3)
                for i in range(w.motion_size):
                    w.tie_rows[tie * n + w.motion_row[i]] += dot6(six_at(w.motion_slope, i), wrench)


def tie_times(w: Workspace, tie: int, x: Floats) -> complex:
    """H x, for a complex x."""
    n, real, imaginary = w.skyline_rows, 0.0, 0.0
    for row in range(n):
        entry = w.tie_rows[tie * n + row]
        real, imaginary = real + entry * x[2 * row], imaginary + entry * x[2 * row + 1]
    return complex(real, imaginary)


def cable_compliance(w: Workspace, site: int, root: complex) -> complex:
    return inverse_of(w.site_compliance[3 * site] + root * w.site_compliance[3 * site + 1])


def factor_ties(w: Workspace, system: int, root: complex) -> bool:
    """Once that system's A has been factored."""
    n, first = w.skyline_rows, system * w.tie_ends[w.tie_capacity]
    for tie in range(w.tie_count):
        for row in range(n):
            w.row_values[2 * row], w.row_values[2 * row + 1] = w.tie_rows[tie * n + row], 0.0
        solve_skyline(w.tangent_factors, system * w.skyline_capacity, w.row_ends, n, w.row_values)
        start, site = first + w.tie_ends[tie], w.tie_entry[tie] // 3
        for other in range(tie + 1):
            set_complex(w.tie_factors, start + other, tie_times(w, other, w.row_values))
        own = complex_at(w.tie_factors, start + tie) * (1.0 + OWN_GIVE)
        own += inverse_of(root * root) * (LEAST_GIVE / w.total_mass)
        if is_compliant(w, site):
            own += cable_compliance(w, site, root)
        set_complex(w.tie_factors, start + tie, own)
    return factor_skyline(w.tie_factors, first, w.tie_ends, w.tie_count)


def subtract_tie_forces(w: Workspace, system: int, root: complex) -> None:
    """Take H' f from the b in `row_values`."""
    n, count, free = w.skyline_rows, w.tie_count, w.untied_values
    copy(w.row_values, free, 2 * n)
    solve_skyline(w.tangent_factors, system * w.skyline_capacity, w.row_ends, n, free)
    for tie in range(count):
        site, target = w.tie_entry[tie] // 3, complex(w.tie_targets[tie], 0.0)
        if system > 0:
            target = complex(
                w.tie_targets[(2 * system - 1) * count + tie], w.tie_targets[2 * system * count + tie]
            )
        target *= inverse_of(root)
        if is_compliant(w, site):
            stretching = -w.site_compliance[3 * site] * tie_times(w, tie, w.row_travel)
            target = stretching * cable_compliance(w, site, root)
        set_complex(w.tie_forces, tie, tie_times(w, tie, free) - target)
    solve_skyline(w.tie_factors, system * w.tie_ends[w.tie_capacity], w.tie_ends, count, w.tie_forces)
    for tie in range(count):
        real, imaginary = w.tie_forces[2 * tie], w.tie_forces[2 * tie + 1]
        for row in range(n):
            w.row_values[2 * row] -= w.tie_rows[tie * n + row] * real
            w.row_values[2 * row + 1] -= w.tie_rows[tie * n + row] * imaginary
