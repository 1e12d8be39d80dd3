"""The time loop: adaptive steps up to the next event, with samples taken from their interpolants."""

import math

from .codes import (
    BREAKPOINT,
    DONE,
    EVENT,
    EXACT,
    NEEDS_MATRICES,
    OUT_OF_CAPACITY,
    PAUSED,
    STALLED,
    STEP_PENDING,
)
from .contact.incipient_jam import max_step_with_lead, needed_lead_time
from .contact.unilateral import holds_contacts
from .float_limits import SMALL
from .integrators.dop853 import (
    build_interpolant,
    caution,
    load_state,
    save_rates,
    save_state,
    try_explicit_step,
)
from .integrators.error_control import present_acceleration, update_motion_scales
from .integrators.event_detection import locate_event, max_penetrating_step, stops_are_out_of_reach
from .integrators.event_location import NO_EVENT, a_planar_slip_stops
from .integrators.law_guards import (
    a_condition_holds,
    clear_branches,
    detect_chatter,
    has_armed_conditions,
    is_on_ramp,
)
from .integrators.order_control import implicit_growth, start_afresh
from .integrators.radau import build_polynomial, try_implicit_step
from .integrators.step_verification import SHORTEST_RETRY
from .integrators.stiffness_detection import can_take_implicit_steps, choose_method
from .integrators.tableau import END_STAGE
from .kinematics.followers import max_follower_step
from .kinematics.forward_kinematics import scaled_max_norm
from .kinematics.loop_closure import check_loop_residuals, solve_kinematics
from .kinematics.singular_positions import (
    SMALL_END_PIVOT,
    begin_regularisation,
    crossing_fraction,
    end_regularisation,
    is_stage_singular,
    note_pivot_slopes,
    outruns_regularisation,
    step_around,
)
from .manifolds.contact_tracking import step_along_edges
from .nonsmooth.equations_of_motion import evaluate, update_geometry
from .nonsmooth.stick_slip import update_sites_after_step
from .output.output_row import fill_output_row
from .register_machine import CHOOSING, LOCKED
from .sampling.dense_output import drop_samples, take_samples
from .sampling.elastic_panels import fill_elastic_panel
from .sampling.running_statistics import accumulate_step, keep_panel, keep_sampled_statistics, verify_step
from .sampling.step_history import LARGEST_TURN, can_defer, follow_orientations, record_step
from .spatial_algebra import angular, copy, norm, six_at
from .workspace import Workspace

# The step grows by SAFETY * error ** (-1 / order), within these limits. One that fails outright is cut to
# FAILED_CUT. MIN_ERROR keeps the power finite.
SAFETY, MAX_GROWTH, MAX_CUT, FAILED_CUT, MIN_ERROR = 0.9, 6.0, 0.2, 0.35, 1e-12
FIRST_GROWTH = 25.0  # a run's first step is only a guess
NEAR_CROSSING = 1.2  # in steps: a singular position within this is stepped round
SINGULAR_CUT = 0.97  # slight, since round-off at a singular stage says nothing about the motion
# As fractions of the time and of the run (of 1 s at most): a shorter step has stalled.
TIME_ROUND_OFF, MIN_STEP = 1e-15, 1e-14
SAME_TIME = 4e-16  # relative: a step that ends this near to a breakpoint ends on it
RAMP_GROWTH = 1.3  # a ramp is stiff, and too narrow for the error control to see an unstable step
# A step that runs far past the next corner blurs it with round-off. So after a corner the step is cut, but to
# no less than these fractions of itself and of the run.
CORNER_CUT, MIN_CORNER_STEP = 0.05, 1e-9
EARLY_STOP = 0.7  # as a fraction of the step: stages far beyond a stop of sliding are not smooth
# A step stretches by this little to reach a breakpoint or to cover a sample, so that no sliver is left.
NEARLY_THERE, JUST_BEYOND = 0.999, 1.001
STOP_MARGIN = 1.1  # the retry after an early stop ends this much later, so that it still holds the stop


def restart(w: Workspace) -> bool:
    """Begin a run of steps from `q`, `u` and `integrals`."""
    w.guard_mode, w.last_row_time = CHOOSING, math.nan
    clear_branches(w)
    if not ((w.is_placed != 0 or solve_kinematics(w, w.time, True)) and evaluate(w, w.time, EXACT)):
        return False
    if w.lead_time > 0.0:  # the forces jump as a lead sets in
        copy(w.site_force, w.force_guess, 3 * w.site_count)
    begin_regularisation(w)
    save_state(w, w.state)
    save_rates(w, 0)
    w.start_load, w.start_turn = w.load_scale, fastest_turn(w)
    if has_armed_conditions(w) and fill_output_row(w, False):
        a_condition_holds(w)
    w.guard_mode = LOCKED
    return True


def fastest_turn(w: Workspace) -> float:
    """The highest angular speed of a body, rad/s."""
    fastest = 0.0
    for body in range(1, w.body_count):
        fastest = max(fastest, norm(angular(six_at(w.V_WB, body))))
    return fastest


def propose_step(w: Workspace, has_events: bool) -> float:
    """The step to try: the error control's, within the limits of the model and the next breakpoint."""
    step = min(w.step, w.max_step, max_follower_step(w), max_penetrating_step(w), max_step_with_lead(w))
    if has_events:  # loads repeat with each turn, even where the coordinates are exact polynomials
        step = min(step, 1.0 / max(w.start_turn, SMALL))
    elif w.cluster_loops[w.cluster_count] > 0:  # within a longer step, a loop may be too far from closed
        step = min(step, 2.0 * LARGEST_TURN / max(w.start_turn, SMALL))
    if w.level_count > 0 and w.site_count > 0:
        step = step_along_edges(w, step)
    left = min(w.next_breakpoint, w.end_time) - w.time
    return left if step > NEARLY_THERE * left else step


def try_step(w: Workspace, step: float, has_events: bool) -> float:
    """Returns a step's error over the tolerance. One that passes gets its interpolant, if that is needed."""
    error = try_implicit_step(w, step) if w.implicit else try_explicit_step(w, step)
    if error == math.inf or outruns_regularisation(w):
        return math.inf
    if error > 1.0 or is_stage_singular(w):
        return error
    save_state(w, w.projected_state)
    w.end_load, w.end_acceleration = w.load_scale, present_acceleration(w)
    copy(w.site_force, w.end_force, 3 * w.site_count)
    w.end_lead_time = needed_lead_time(w)
    note_pivot_slopes(w)
    w.step_turn = step * max(w.start_turn, fastest_turn(w))
    w.is_deferred = 1 if can_defer(w) else 0
    if not check_loop_residuals(w):
        return math.inf
    w.is_searched = 1 if has_events and (w.implicit != 0 or not stops_are_out_of_reach(w, step)) else 0
    if w.implicit:
        build_polynomial(w, step)
        return error
    sampled = w.next_sample < w.sample_count and w.sample_times[w.next_sample] <= w.time + JUST_BEYOND * step
    has_rows = sampled or (w.has_statistics != 0 and not w.is_deferred)
    is_needed = has_rows or w.is_searched != 0 or w.pauses_at_steps != 0
    return error if not is_needed or build_interpolant(w, step) else math.inf


def take_step(w: Workspace, has_events: bool) -> float:
    """Find an acceptable step, with its interpolant if that is needed. Returns 0 if there is none."""
    step = propose_step(w, has_events)
    shortest = max(TIME_ROUND_OFF * w.time, MIN_STEP * min(w.end_time, 1.0))
    if w.time + step >= min(w.next_breakpoint, w.end_time):
        shortest = 0.5 * min(shortest, step)
    growth = MAX_GROWTH if w.last_reach > 0.0 or w.implicit else FIRST_GROWTH
    cause, fault_index = STALLED, -1
    trusted = max(step, min(w.step, w.max_step))
    while step > shortest:
        w.min_pivot_ratio, w.min_pivot_node, w.fault = 1.0, 0.0, STALLED
        error = try_step(w, step, has_events)
        if w.fault == OUT_OF_CAPACITY:
            return 0.0
        if w.fault != STALLED:
            cause, fault_index = w.fault, w.fault_index
        order = w.implicit + 1.0 if w.implicit else 8.0
        factor = SAFETY * max(error, MIN_ERROR) ** (-1.0 / order) if error < math.inf else FAILED_CUT
        if w.implicit and error <= 1.0:
            factor = implicit_growth(w, factor)
        crossing, is_singular = crossing_fraction(w), is_stage_singular(w)
        if not w.implicit and error < math.inf and not is_singular:
            factor *= caution(w, step * factor, error)
        if error <= 1.0 and not is_singular:
            w.crossing_speed = w.start_pivot / (crossing * step) if crossing < 1.0 else 0.0
            # The error of a step that was cut short is round-off, beside a singular position even if it is
            # not tiny. There the next step must be long enough to straddle the crossing.
            is_round_off = factor > (1.0 if w.start_pivot < SMALL_END_PIVOT else growth)
            w.step = max(step * min(factor, growth), trusted if is_round_off else 0.0)
            return step
        trusted = SINGULAR_CUT * trusted if is_singular else step * max(factor, MAX_CUT)
        growth = 1.0
        step = step_around(w, step, trusted) if crossing < NEAR_CROSSING else min(trusted, SAFETY * step)
    w.fault, w.fault_index = cause, fault_index
    return 0.0


def accept_step(w: Workspace, step: float, fraction: float) -> None:
    """Cut a step short at the fraction of it where its first event lies."""
    w.step_taken, w.step_end = step, w.time + step
    for mark in (w.next_breakpoint, w.end_time):
        if abs(w.step_end - mark) <= SAME_TIME * w.step_end:
            w.step_end = mark
    w.ends_in_event, w.is_retry = 0 if fraction == NO_EVENT else 1, 0
    w.first_sample, w.covered_time, w.panel_width = w.next_sample, w.time, math.inf
    for guard in range(0 if w.implicit else w.guard_count):
        if is_on_ramp(w, guard):
            w.step = min(w.step, RAMP_GROWTH * step)
    if w.ends_in_event:
        w.step_end = min(w.time + fraction * step, w.step_end)
        w.step_turn, w.is_deferred = w.step_turn * fraction, 0
        save_state(w, w.projected_state)
        w.ends_at_corner = 1 if detect_chatter(w) else 0
        if w.ends_at_corner:
            w.step = min(
                w.step, max(MAX_GROWTH * fraction * step, CORNER_CUT * w.step, MIN_CORNER_STEP * w.end_time)
            )


def move_to_step_end(w: Workspace) -> None:
    w.time, w.step_taken = w.step_end, 0.0
    load_state(w, w.projected_state)
    w.peak_rate = max(w.peak_rate, scaled_max_norm(w, 0, w.freedom_count, w.u))
    update_motion_scales(w)
    if not w.ends_in_event:  # beyond one, the step may have gone anywhere
        w.peak_acceleration = max(w.peak_acceleration, w.end_acceleration)


def finish_step(w: Workspace) -> int:
    """Move to the end of the accepted step, and choose the pivots of the next."""
    move_to_step_end(w)
    if w.time >= w.end_time:
        return DONE
    if w.ends_in_event and not w.ends_at_corner:
        return EVENT
    if w.time >= w.next_breakpoint or (w.ends_in_event and (w.site_count > 0 or has_armed_conditions(w))):
        return BREAKPOINT
    copy(w.end_force, w.force_guess, 3 * w.site_count)
    has_left_singularity = end_regularisation(w)
    if not update_geometry(w, w.time, True):
        return w.fault
    if w.is_deferred:
        follow_orientations(w)
    choose_method(w)
    if w.ends_in_event:  # a corner of a law, with nothing else that could answer to it
        start_afresh(w)
    has_changed = (
        update_sites_after_step(w) or has_left_singularity or holds_contacts(w) or w.ends_in_event != 0
    )
    if w.implicit and not can_take_implicit_steps(w):
        return NEEDS_MATRICES
    if has_changed:
        return PAUSED if restart(w) else w.fault
    begin_regularisation(w)
    save_state(w, w.state)
    for i in range(w.state_count):
        w.stages[i] = w.stages[END_STAGE * w.state_count + i]
    w.start_load, w.start_turn = w.end_load, fastest_turn(w)
    return PAUSED


def try_to_accept(w: Workspace, has_events: bool) -> bool:
    """Take a step, find its first event and verify it. It may ask to be taken again. False at a fault."""
    load_state(w, w.state)
    w.step_count, w.rows_ready, w.retry_fraction = w.step_count + 1, 0, 0.0
    step = take_step(w, has_events)
    if step == 0.0:
        load_state(w, w.state)
        return False
    fraction = locate_event(w, step) if w.is_searched else NO_EVENT
    if fraction < EARLY_STOP and not w.is_retry and a_planar_slip_stops(w):
        w.retry_fraction, w.is_retry = max(STOP_MARGIN * fraction, SHORTEST_RETRY), 1
    if w.retry_fraction > 0.0:
        w.step_taken, w.first_sample = step, w.next_sample
        return True
    accept_step(w, step, fraction)
    if w.is_deferred and w.part_count > 0:
        w.is_deferred, w.last_row_time = 1 if fill_elastic_panel(w) else 0, math.nan
    if w.has_statistics and not w.is_deferred:
        verify_step(w)
    return True


def retry_step(w: Workspace) -> None:
    """Go back to the start of the step, to take `retry_fraction` of it."""
    w.step, w.step_taken, w.polynomial_step = w.retry_fraction * w.step_taken, 0.0, 0.0
    w.retry_fraction, w.last_row_time = 0.0, math.nan
    drop_samples(w)
    load_state(w, w.state)


def accumulate_statistics(w: Workspace) -> int:
    """Add the accepted step to the statistics, or put it on the tape. PAUSED if a table is full."""
    if w.is_deferred:
        if w.tape_count == w.tape_capacity or (w.part_count > 0 and w.kept_panels == w.kept_capacity):
            return PAUSED
        record_step(w)
        if w.part_count > 0:
            keep_panel(w, w.time, w.step_end - w.time)
    elif w.has_statistics:
        outcome = accumulate_step(w)
        if outcome != DONE:
            return outcome
    if w.has_statistics and w.next_sample > w.first_sample:
        keep_sampled_statistics(w)
    return DONE


def advance(w: Workspace) -> int:
    """Integrate until the end, an event, a breakpoint or a fault; or pause at `max_steps` or a full table."""
    has_events = w.site_count > 0 or w.guard_count > 0 or has_armed_conditions(w)
    w.step_count, w.guard_mode = 0, LOCKED
    if w.restarts:
        w.restarts = 0
        start_afresh(w)
        if not restart(w):
            return w.fault
        if w.implicit and not can_take_implicit_steps(w):
            return NEEDS_MATRICES
    while w.step_count < w.max_steps:
        if w.step_taken == 0.0:
            if not try_to_accept(w, has_events):
                return w.fault
            if w.pauses_at_steps and w.retry_fraction == 0.0:
                return STEP_PENDING
        else:
            w.step_count += w.pauses_at_steps
        outcome = take_samples(w)
        if w.retry_fraction > 0.0:
            retry_step(w)
            continue
        if outcome == DONE:
            outcome = accumulate_statistics(w)
        if outcome != DONE:
            return outcome
        outcome = finish_step(w)
        if outcome != PAUSED:
            return outcome
    return PAUSED
