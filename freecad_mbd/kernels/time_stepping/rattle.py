"""One step of nonsmooth RATTLE (Breuling and others 2024), on the independent freedoms.

1. Half a kick, such that no gap is negative at the step's end.
2. Move, and find the constraints there.
3. Half a kick, such that nothing closed approaches.
4. Resolve the impacts that the step was cut short for, and find the forces at its end.

`state` is the start of the last step and `projected_state` its end, from which the next goes on. Between
steps the caller may use `q`, `u`, `time` and all that an evaluation computes.
"""

import math

from ..codes import BLOCKED, DONE, HELD, OUT_OF_CAPACITY, STALLED
from ..contact.unilateral import mark_stuck_freedoms
from ..faults import fail
from ..float_limits import TINY
from ..integrators.dop853 import load_state, save_state
from ..kinematics.loop_closure import check_loop_residuals, solve_kinematics
from ..kinematics.singular_positions import (
    begin_regularisation,
    end_regularisation,
    note_pivot_slopes,
    outruns_regularisation,
)
from ..manifolds.tipping import MOST_TURNS
from ..register_machine import CHOOSING
from ..spatial_algebra import (
    add,
    add_scaled,
    add_scaled6,
    copy,
    fill,
    set_six,
    set_vec,
    six_at,
    vec_at,
)
from ..time_loop import MIN_STEP, TIME_ROUND_OFF
from ..workspace import Workspace
from ..workspace.solid_fields import NEEDS_POINTS
from ..workspace.stepping_fields import CROSSED, CRUSHED, NEEDS_ROOM
from .arrivals import mark_arrivals
from .blows import resolve_blows
from .constraint_laws import total_impulse
from .drift import check_constraints, move
from .fits import widen_net
from .flat_rims import turn_tipping_rims
from .instants import (
    complete_rates,
    deepest_contact,
    find_constraints,
    follow_rates,
    place,
    return_to_start,
    set_up_dynamics,
    settle,
)
from .islands import may_be_coarse
from .kick_solver import solve_kick
from .kicks import (
    IGNORED_DEPTH,
    measure_manifolds,
    note_sliding,
    set_up_first_kick,
    set_up_second_kick,
)
from .manifold_list import along_normal, manifold_motion
from .point_memory import remember
from .quasi_velocities import add_quasi_change
from .site_constraints import hold_sites_where_they_are, report_sites
from .soft_hits import step_through_soft_hits
from .solid_constraints import allow_soft_depths, knows_points_for, stay_uncrossed
from .step_control import (
    depth_error,
    kick_error,
    lift_error,
    load_error,
    longest_step,
    mark_hit_clusters,
    memory_error,
    motion_error,
    plan_events,
    power_error,
    step_to_parting,
)
from .stiff_elements import fit_ramps
from .strains import strain_error
from .works import FIRST_KICK, SECOND_KICK, account_for_kick, add_works

# The step changes by SAFETY * error ** (-1 / 3), within these limits. One that fails outright is cut to
# FAILED_CUT, and one that was shortened for an event tells nothing if its error is below SLIGHT_ERROR.
SAFETY, MAX_GROWTH, MAX_CUT, LEAST_CUT, FAILED_CUT, SLIGHT_ERROR = 0.85, 1.5, 0.2, 0.7, 0.35, 0.5
SHAKEN_GROWTH = 1.2  # in a shaken crowd, whose errors come without warning
MOST_CORRECTIONS, MOST_SHAKEN_CORRECTIONS = 3, 1  # of the first kick, for the true travel of its constraints
NEARLY_THERE = 0.999  # a step stretches by this little to reach its limit, so that no sliver is left
# As a fraction of its value at the start: a step may not end where a loop's pivot is smaller.
NEAR_SINGULAR = 0.15
CRUSHING_DEPTH = 20.0  # in contact tolerances


def needs_reactions(w: Workspace) -> bool:
    return w.is_driven != 0 or w.site_terms[w.site_count] > 0


def kick_and_move(w: Workspace, step: float) -> tuple[bool, float]:
    """Returns whether that could be done, and the fraction to which an overrun impact cuts the step."""
    set_up_first_kick(w, step)
    for correction in range(MOST_CORRECTIONS + 1):
        if needs_reactions(w) and not (return_to_start(w) and set_up_dynamics(w)):
            return False, 1.0
        if not solve_kick(w, 0.5 * step, 1.0):
            return False, 1.0
        account_for_kick(w, FIRST_KICK, 0.5 * step)
        if not move(w, step):
            return False, 1.0
        missed, cut = check_constraints(w, step)
        if cut < 1.0 or not missed or (may_be_coarse(w) and correction == MOST_SHAKEN_CORRECTIONS):
            return True, cut
    return True, 1.0


def kick_again(w: Workspace, span: float) -> bool:
    """Find the rates at the end of the step, whose constraints have been listed."""
    for m in range(w.solid_manifolds, w.manifold_count):
        for c in range(w.manifold_constraints[m], w.manifold_constraints[m + 1]):
            w.constraint_rate[c] = along_normal(w, c, manifold_motion(w, m, w.u, w.V_WB))
    for k in range(w.freedom_count):
        if w.status[k] != HELD:
            w.u[k] = w.halfway_rates[k] + span * w.free_u_dot[k]
    complete_rates(w)
    measure_manifolds(w, span)
    mark_arrivals(w)
    for turns in range(MOST_TURNS + 1):
        set_up_second_kick(w, span)
        if not solve_kick(w, span, 1.0):
            return False
        if not turn_tipping_rims(w, turns):
            break
        measure_manifolds(w, span)
    account_for_kick(w, SECOND_KICK, span)
    add_quasi_change(w, 1.0, w.u, w.V_WB)
    return True


def finish_trial(w: Workspace, step: float, reach: float) -> float:
    """Go on from the move, and return the step's error in tolerances; infinite if it cannot be taken."""
    mark_hit_clusters(w)
    error = kick_error(w, step)
    if error > 1.0:
        return error
    if abs(w.pivot_ratio) < NEAR_SINGULAR or outruns_regularisation(w) or not check_loop_residuals(w):
        return math.inf
    note_pivot_slopes(w)
    note_sliding(w)
    remember(w)
    w.searched_step = 0.0
    if w.cluster_loops[w.cluster_count] > 0 and not solve_kinematics(w, w.step_start + step, True):
        return math.inf
    is_found = find_constraints(w, reach, step)
    w.searched_step = 0.0
    if not is_found:
        return math.inf
    error = max(error, depth_error(w, step), lift_error(w, step))
    error = max(error, load_error(w, step), memory_error(w, step), power_error(w, step))
    if error > 1.0:
        return error
    if not kick_again(w, 0.5 * step):
        return math.inf
    error = max(error, kick_error(w, step), motion_error(w, step), strain_error(w, step))
    return error if error > 1.0 or stay_uncrossed(w) else math.inf


def keep_second_kick(w: Workspace, span: float) -> None:
    note_sliding(w)
    copy(w.node_residual, w.node_noise, w.node_count)
    for m in range(w.manifold_count):
        change = six_at(w.manifold_change, m)
        set_six(w.manifold_acceleration, m, add_scaled6(six_at(w.manifold_free, m), change, 1.0 / span))
    for c in range(w.constraint_count):
        set_vec(w.constraint_surplus, c, add(vec_at(w.constraint_surplus, c), total_impulse(w, c)))


def add_unlocated_blows(w: Workspace, step: float) -> None:
    """Where the kicks took an impact, that is what they gave beyond the smooth forces at both ends."""
    is_hit = False
    for cluster in range(w.cluster_count):
        is_hit = is_hit or w.cluster_is_hit[cluster] != 0
    for c in range(w.constraint_count if is_hit else 0):
        blow = add_scaled(vec_at(w.constraint_surplus, c), vec_at(w.constraint_force, c), -0.5 * step)
        set_vec(w.constraint_blow, c, add(vec_at(w.constraint_blow, c), blow))
    if is_hit:
        report_sites(w)


def resolve_state(w: Workspace) -> bool:
    """After `follow_rates`: resolve the impacts that are due, and find the forces."""
    copy(w.u, w.arrival_rates, w.freedom_count)
    copy(w.integrals, w.arrival_integrals, w.integral_count)
    kicks = w.kick_count
    if not (resolve_blows(w) and (w.kick_count == kicks or follow_rates(w))):
        return False
    return settle(w)


def accept(w: Workspace, step: float, end: float, reach: float) -> bool:
    depth, m = deepest_contact(w)
    if CRUSHING_DEPTH < w.start_depth / w.contact_tolerance < depth / w.contact_tolerance - IGNORED_DEPTH:
        w.fault_index = w.manifold_item[m]
        return fail(w, CRUSHED if m < w.solid_manifolds else BLOCKED)
    w.deepest_overlap = max(w.deepest_overlap, depth)
    w.time, w.searched_step = end, reach
    w.last_time_step, w.last_power_slope = step, (w.free_power - w.start_free_power) / step
    for i in range(w.integral_count):  # the trapezoidal rule
        w.integrals[i] += 0.5 * step * (w.integral_rates[i] - w.start_integral_rates[i])
    keep_second_kick(w, 0.5 * step)
    if not follow_rates(w):
        return False
    add_works(w, step)
    if not resolve_state(w):
        return False
    add_unlocated_blows(w, step)
    w.wobbled_angle = 0.0 if w.ends_in_jump else w.wobbled_angle + step * w.fastest_wobble
    return True


def search_again(w: Workspace, reach: float) -> bool:
    """Go back to the start of the step, with the loads that were remembered there."""
    return return_to_start(w) and find_constraints(w, reach, 0.0) and follow_rates(w) and settle(w)


def start_stepping(w: Workspace) -> bool:
    """Begin from `time`, `q`, `u` and `integrals`."""
    w.fault, w.guard_mode, w.adds_virtual_mass = DONE, CHOOSING, 0
    w.memory_count = w.ends_in_jump = w.is_shaken = 0
    w.step_start = w.time
    mark_stuck_freedoms(w, False)
    fill(w.start_u_dot, 0, w.freedom_count, 0.0)
    fit_ramps(w)
    if not place(w, w.time, True):
        return False
    begin_regularisation(w)
    hold_sites_where_they_are(w)
    save_state(w, w.state)
    if not find_constraints(w, longest_step(w), 0.0):
        return False
    fill(w.node_noise, 0, w.node_count, 0.0)
    measure_manifolds(w, 0.0)
    copy(w.manifold_free, w.manifold_acceleration, 6 * w.manifold_count)
    if follow_rates(w) and resolve_state(w):
        return True
    load_state(w, w.state)
    return False


def undo_time_step(w: Workspace) -> bool:
    """Go back to the start of the step just taken."""
    w.fault = DONE
    return search_again(w, w.step)


def plan_step(w: Workspace, planned: float, until: float) -> float:
    left = until - w.step_start
    step = step_through_soft_hits(w, left if planned > NEARLY_THERE * left else planned)
    return plan_events(w, step_to_parting(w, step))


def next_step(w: Workspace, step: float, planned: float, reach: float, error: float) -> float:
    """What the error control proposes after a step of this error, in tolerances."""
    factor = SAFETY * max(error, TINY) ** (-1.0 / 3.0)
    if error > 1.0:
        return step * (min(max(factor, MAX_CUT), LEAST_CUT) if error < math.inf else FAILED_CUT)
    return min(reach, step * factor) if error > SLIGHT_ERROR or step >= planned else planned


def find_step(w: Workspace, until: float) -> bool:
    planned, cause, index = longest_step(w), STALLED, -1
    remember(w)
    shortest = 0.5 * min(max(TIME_ROUND_OFF * w.time, MIN_STEP * min(w.end_time, 1.0)), until - w.time)
    cap, w.failed_trials = math.inf, 0
    while min(planned, cap) > shortest:
        if not (knows_points_for(w, planned) or search_again(w, planned)):
            return False
        step, w.fault = plan_step(w, planned, until), DONE
        if cap < step:
            step, w.ends_in_jump = cap, 1
        allow_soft_depths(w, step)
        is_moved, cut = kick_and_move(w, step)
        if cut < 1.0:
            cap = cut * step
            continue
        reach = min(max(planned, (SHAKEN_GROWTH if w.is_shaken else MAX_GROWTH) * step), w.max_step)
        error = finish_trial(w, step, reach) if is_moved else math.inf
        if w.fault in (OUT_OF_CAPACITY, NEEDS_ROOM, NEEDS_POINTS):
            return False
        w.step = next_step(w, step, planned, reach, error)
        if error <= 1.0:
            return accept(w, step, until if step == until - w.step_start else w.step_start + step, reach)
        if w.fault != DONE:
            cause, index = w.fault, w.fault_index
        w.rejected_steps, w.failed_trials = w.rejected_steps + 1, w.failed_trials + 1
        planned = w.step = step if w.fault == CROSSED and widen_net(w, index, step) else w.step
    is_crushed = cause == CROSSED and w.is_driven and w.solid_pair_start_depth[index] > w.contact_tolerance
    w.fault, w.fault_index = CRUSHED if is_crushed else cause, index
    return False


def take_time_step(w: Workspace, until: float) -> bool:
    """Take one step, which ends no later than a time. At a fault, the state is that of its start."""
    w.fault, w.step_start = DONE, w.step_end
    copy(w.projected_state, w.state, w.state_count)
    copy(w.end_u_dot, w.start_u_dot, w.freedom_count)
    load_state(w, w.state)
    if end_regularisation(w):
        w.searched_step = 0.0
    if return_to_start(w):
        begin_regularisation(w)
        if find_step(w, until):
            return True
    load_state(w, w.state)
    w.time = w.step_start
    return False
