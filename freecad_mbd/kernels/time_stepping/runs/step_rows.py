"""Rows of results at any time of a time step.

The state comes from a polynomial, and the loads of the contacts, stops and friction from a line between the
step's ends. With those as applied loads, the accelerations and the reactions follow as in any other run. A
step that ends in a jump keeps the loads of its start, so a blow never shows as a force.
"""

import math

from ...codes import CONTACT_GAP, DISSIPATED, HELD, INPUT, OPEN_LOOP
from ...contact.unilateral import apply_at_site, clear_efforts, is_unilateral, site_velocity
from ...dynamics.articulated_inertia import outward_pass
from ...dynamics.forward_dynamics import accelerate
from ...dynamics.inertia_recursion import factor_inertia
from ...dynamics.inverse_dynamics import find_joint_centres, find_self_stresses
from ...integrators.dop853 import load_state
from ...kinematics.forward_kinematics import body_twist_at, quaternion_index, quaternion_rate
from ...kinematics.loop_closure import has_loops
from ...nonsmooth.equations_of_motion import add_drive_power, apply_loads, update_geometry
from ...output.columns import ENERGY_ERROR, LOST, contact_column
from ...output.output_row import fill_output_row
from ...sampling.dense_output import (
    BLEND_DISTANCE,
    BLEND_OFFSETS,
    LEAST_SAMPLE_PIVOT,
    MAX_SPACING,
    add_to_blend,
)
from ...spatial_algebra import copy, dot, fill, set_vec, vec_at
from ...workspace import Workspace
from ...workspace.solid_run_fields import END, START
from ..read_gaps import measure_read_gaps
from .touch_columns import apply_touches, write_touch

SITE_WIDTH, SITE_LOAD, SITE_MODE = 5, 3, 4
PASSED_PIVOT = 0.1  # as a fraction of that at the start: no step ends at so small a one


def keep_instant(w: Workspace) -> None:
    """Keep, as the end's, what the stepper has just solved besides the solids' loads."""
    for site in range(w.site_count):
        at = SITE_WIDTH * (2 * site + END)
        w.site_loads[at], w.site_loads[at + 1], w.site_loads[at + 2] = vec_at(w.site_force, site)
        w.site_loads[at + SITE_LOAD], w.site_loads[at + SITE_MODE] = w.site_load[site], w.site_mode[site]
    w.instant_elastic_energy[END] = w.elastic_energy


def begin_where_it_ends(w: Workspace) -> None:
    for site in range(w.site_count):
        for i in range(2 * SITE_WIDTH * site, 2 * SITE_WIDTH * site + SITE_WIDTH):
            w.site_loads[i] = w.site_loads[i + SITE_WIDTH]
    w.instant_elastic_energy[START] = w.instant_elastic_energy[END]


def site_entry(w: Workspace, site: int, entry: int, blend: float) -> float:
    at = 2 * SITE_WIDTH * site + entry
    return (1.0 - blend) * w.site_loads[at] + blend * w.site_loads[at + SITE_WIDTH]


def load_sites(w: Workspace, blend: float) -> None:
    """A `blend` of 1 puts back what the stepper left."""
    for site in range(w.site_count):
        force = site_entry(w, site, 0, blend), site_entry(w, site, 1, blend), site_entry(w, site, 2, blend)
        set_vec(w.site_force, site, force)
        w.site_load[site] = site_entry(w, site, SITE_LOAD, blend)
        w.site_mode[site] = site_entry(w, site, SITE_MODE, 0.0 if blend < 1.0 else 1.0)
        if 0.0 < blend < 1.0 and is_unilateral(w, site) and force[0] > 0.0:
            w.site_mode[site] = 0.0


def hold_what_rests(w: Workspace) -> None:
    """What rests at both ends of the step does so throughout, though a law leaves the line between them."""
    has_changed = False
    for k in range(w.freedom_count):
        rests = w.u[k] == 0.0 and w.start_u_dot[k] == 0.0 and w.end_u_dot[k] == 0.0
        if rests and w.status[k] != HELD and w.u_dot[k] != 0.0:
            w.u_dot[k], has_changed = 0.0, True
    for cluster in range(w.cluster_count if has_changed else 0):
        A_WRoot = body_twist_at(w, w.A_WB, w.cluster_root[cluster], vec_at(w.p_WC, cluster))
        outward_pass(w, cluster, A_WRoot, 1.0, w.u_dot, 0)


def evaluate_under_loads(w: Workspace, time: float, blend: float) -> bool:
    """Find `u_dot` at `q` and `u`. Returns with the constraints' power in `integral_rates`."""
    if not (update_geometry(w, time, False) and factor_inertia(w)):
        return False
    measure_read_gaps(w)
    if not apply_loads(w):
        return False
    load_sites(w, blend)
    clear_efforts(w, 1.0)
    fill(w.contact_wrench, 0, 6 * w.body_count, 0.0)
    w.integral_rates[DISSIPATED] -= apply_touches(w, blend)
    for site in range(w.site_count):
        force = vec_at(w.site_force, site)
        if dot(force, force) > 0.0:
            apply_at_site(w, site, force)
            w.integral_rates[DISSIPATED] -= dot(force, site_velocity(w, site))
    w.spring_energy += (1.0 - blend) * w.instant_elastic_energy[START] + blend * w.instant_elastic_energy[END]
    if not accelerate(w, 1.0, False):
        return False
    hold_what_rests(w)
    return True


def fill_row(w: Workspace, blend: float, marks: bool) -> bool:
    """Fill `output_row` from the last evaluation."""
    w.active_count = w.site_island_count = 0  # there is no Delassus matrix for the marks to read
    if w.site_terms[w.site_count] > 0:
        find_joint_centres(w)
        if not find_self_stresses(w):
            return False
    if not fill_output_row(w, marks):
        return False
    for touch in range(w.named_touches):
        column = contact_column(w, w.touch_contact[touch])
        write_touch(w, touch, blend, w.output_row, column)
        if w.touch_gap_is_read[touch]:
            w.output_row[column + CONTACT_GAP] = w.touch_gap[touch]
    return True


def blend_at(w: Workspace, fraction: float) -> float:
    return 0.0 if w.ends_in_jump else fraction


def load_fraction(w: Workspace, fraction: float) -> None:
    """Load the state at a fraction of the step, which at 1 is that before any jump."""
    n, F, rest, w.row_fraction = w.state_count, w.step_polynomial, 1.0 - fraction, fraction
    for i in range(n):
        w.trial[i] = w.state[i] + fraction * (F[i] + rest * (F[n + i] + fraction * F[2 * n + i]))
    load_state(w, w.trial)


def evaluate_fraction(w: Workspace, fraction: float) -> bool:
    load_fraction(w, fraction)
    time = w.step_start + fraction * (w.step_end - w.step_start)
    return evaluate_under_loads(w, time, blend_at(w, fraction))


def is_singular(w: Workspace) -> bool:
    """Whether the last evaluation lay in a singular position that the step passes."""
    least = min(LEAST_SAMPLE_PIVOT, PASSED_PIVOT * w.start_pivot)
    for cluster in range(w.cluster_count):
        if has_loops(w, cluster) and w.min_pivot[cluster] < least * w.typical_pivot[cluster]:
            return True
    return False


def find_row_at(w: Workspace, fraction: float, marks: bool) -> bool:
    """In a singular position, it is interpolated from either side."""
    is_found = evaluate_fraction(w, fraction)
    if not (is_singular(w) if is_found else w.fault == OPEN_LOOP):
        return is_found and fill_row(w, blend_at(w, fraction), marks)
    spacing = min(BLEND_DISTANCE * LEAST_SAMPLE_PIVOT / w.start_pivot, MAX_SPACING)
    fill(w.blended_row, 0, w.column_count, 0.0)
    for offset in BLEND_OFFSETS:
        beside = fraction + offset * spacing
        if not (evaluate_fraction(w, beside) and fill_row(w, blend_at(w, beside), False)):
            return False
        add_to_blend(w, offset)
    copy(w.blended_row, w.output_row, w.column_count)
    return True


def spread_blows(w: Workspace, fraction: float) -> None:
    """Blows that the kicks took have no time within the step. So the row has lost what its motion has."""
    is_hit = False
    for cluster in range(w.cluster_count):
        is_hit = is_hit or w.cluster_is_hit[cluster] != 0
    if is_hit:
        start, end = w.panel_rows[ENERGY_ERROR], w.panel_rows[2 * w.panel_columns + ENERGY_ERROR]
        excess = w.output_row[ENERGY_ERROR] - start - blend_at(w, fraction) * (end - start)
        w.output_row[ENERGY_ERROR] -= excess
        w.output_row[LOST] -= excess


def find_end_row(w: Workspace, marks: bool) -> bool:
    """The row at the end of the step, after any jump."""
    load_state(w, w.projected_state)
    return evaluate_under_loads(w, w.step_end, 1.0) and fill_row(w, 1.0, marks)


def add_position_slopes(w: Workspace, row: int, step: float) -> None:
    """Put step * dq/dt, for `q` and `u`, in a row of `step_polynomial`."""
    F, at = w.step_polynomial, row * w.state_count
    for k in range(w.freedom_count):
        F[at + k] = step * w.u[k]
    for ball in range(w.ball_count):
        i, (a, b, c, d) = at + quaternion_index(w, ball), quaternion_rate(w, ball, w.u)
        F[i], F[i + 1], F[i + 2], F[i + 3] = step * a, step * b, step * c, step * d


def load_arrival(w: Workspace) -> None:
    """The state at the step's end, before any jump."""
    load_state(w, w.projected_state)
    for k in range(w.freedom_count if w.ends_in_jump else 0):
        w.u[k] = w.arrival_rates[k]


def leave_out_blows(w: Workspace, lead: float) -> None:
    """Give what the kicks' blows struck the rates that it would have so long after the step's middle.

    A curve that kept the rates from before a blow would carry the part on into what stopped it.
    """
    for cluster in range(w.cluster_count):
        first = w.cluster_freedoms[cluster]
        for k in range(first, w.cluster_freedoms[cluster + 1] if w.cluster_is_hit[cluster] else first):
            acceleration = w.start_u_dot[k] if w.ends_in_jump else 0.5 * (w.start_u_dot[k] + w.end_u_dot[k])
            if w.status[k] != HELD:
                w.u[k] = w.halfway_rates[k] + lead * acceleration


def fit_motion(w: Workspace) -> None:
    """Fit Hermite's cubics to the positions, and parabolas to the rates."""
    n, F, step = w.state_count, w.step_polynomial, w.step_end - w.step_start
    rates, integrals = w.position_count, w.position_count + w.freedom_count
    load_state(w, w.state)
    leave_out_blows(w, -0.5 * step)
    add_position_slopes(w, 1, step)
    load_arrival(w)
    leave_out_blows(w, 0.5 * step)
    add_position_slopes(w, 2, step)
    load_arrival(w)
    for i in range(rates):
        F[i] = w.projected_state[i] - w.state[i]
        F[n + i], F[2 * n + i] = F[n + i] - F[i], 2.0 * F[i] - F[n + i] - F[2 * n + i]
    for k in range(w.freedom_count):
        F[rates + k] = w.u[k] - w.state[rates + k]
        F[n + rates + k] = 0.0 if w.ends_in_jump else 0.5 * step * (w.start_u_dot[k] - w.end_u_dot[k])
    for i in range(integrals, n):
        F[i] = F[n + i] = F[2 * n + i] = 0.0


def keep_power(w: Workspace, instant: int) -> None:
    """Keep the rates of the integrals, from the last evaluation."""
    if w.is_driven:
        add_drive_power(w)
    for i in range(w.integral_count):
        w.instant_power[2 * i + instant] = w.integral_rates[i]


def limit_overshoot(w: Workspace) -> None:
    """Keep a drive from taking back, within a step, what friction has dissipated.

    A load at one end may last for far less than the step. A cubic is monotonic while its slopes are at most
    three times their mean.
    """
    n, F, first = w.state_count, w.step_polynomial, w.position_count + w.freedom_count
    at_start = at_end = math.inf
    for at in (first + INPUT, first + DISSIPATED):
        at_start = min(at_start, max(F[n + at] - 2.0 * F[at], 0.0))
        at_end = min(at_end, max(-2.0 * F[at] - F[n + at] - F[2 * n + at], 0.0))
    for at in (first + INPUT, first + DISSIPATED):
        F[n + at] -= at_start
        F[2 * n + at] += at_start + at_end


def fit_integrals(w: Workspace) -> None:
    """Fit Hermite's cubics, and load their ends. What a jump dissipates does not belong to the step."""
    n, F, step = w.state_count, w.step_polynomial, w.step_end - w.step_start
    stored = w.instant_elastic_energy[END] - w.instant_elastic_energy[START]
    for i in range(w.integral_count):
        at, elastic = w.position_count + w.freedom_count + i, stored if i == DISSIPATED else 0.0
        F[at] = (w.arrival_integrals[i] if w.ends_in_jump else w.projected_state[at]) - w.state[at]
        start = step * w.instant_power[2 * i + START] - elastic
        end = step * w.instant_power[2 * i + END] - elastic
        if w.ends_in_jump:  # its rows keep the start's loads and stored energy, so the end's power is unknown
            F[at], start = F[at] + elastic, start + elastic
            end = 2.0 * F[at] - start
        F[n + at], F[2 * n + at] = start - F[at], 2.0 * F[at] - start - end
        w.integrals[i] = w.state[at] + F[at]
    limit_overshoot(w)
