"""Periods with inputs that are held, as a digital controller holds them, in one call each.

A period is usually far shorter than the steps that DOP853 could take. While nothing happens in it, it is
covered by a few steps of integrators/short_pair.py. Whatever is left is for the time loop.

A row of results costs more than such a step, so none is made. The step's start goes on a tape, from which
another workspace takes it again when samples and statistics are wanted.
"""

import math

from .codes import DONE, PAUSED
from .contact.incipient_jam import needed_lead_time
from .contact.unilateral import holds_contacts
from .float_limits import HUGE
from .integrators.dop853 import load_state
from .integrators.error_control import present_acceleration
from .integrators.event_detection import max_penetrating_step
from .integrators.short_pair import (
    build_short_interpolant,
    is_far_from_events,
    is_quiet_at,
    short_step_error,
    take_short_stages,
)
from .kinematics.loop_closure import check_loop_residuals
from .kinematics.singular_positions import any_regularised, crossing_fraction, note_pivot_slopes
from .nonsmooth.equations_of_motion import update_geometry
from .nonsmooth.stick_slip import select_modes, update_sites_after_step
from .sampling.dense_output import take_samples
from .sampling.running_statistics import accumulate_step
from .sampling.step_history import follow_orientations
from .spatial_algebra import copy, fill
from .time_loop import MAX_GROWTH, MIN_ERROR, SAFETY, move_to_step_end, restart
from .workspace import Workspace

# Outcomes, beside DONE and PAUSED: the request is not finite or its period not positive; time is left over.
REFUSED, UNFINISHED = -2, -3
MOST_SHORT_STEPS = 16  # in a period; more would cost as much as the time loop does
ORDER = 3.0  # of the error's estimate
LEAST_PIVOT = 0.02  # as a fraction of the typical one: nearer to a singular position, steps need placing
FOLLOWED_TURN = 1.0  # rad; after half a turn, the sign of a quaternion would be lost
# The tape starts with the bodies' quaternions and the sites' impulses so far. A record has these numbers,
# the inputs, and the state at the step's start.
START, END, IS_SAMPLED, HEAD = range(4)


def tape_head_size(w: Workspace) -> int:
    return 4 * w.body_count + 3 * w.site_count


def short_record_size(w: Workspace) -> int:
    return HEAD + w.input_count + w.state_count


def begin_period(w: Workspace) -> bool:
    """Take over the request, unless it is refused. The time is a compensated sum of the periods."""
    period, size = w.request[0], 0.0
    for i in range(w.input_count + 1):
        size += abs(w.request[i])
    if not (size < HUGE and w.time + 0.25 * period > w.time):
        return False
    for i in range(w.input_count):
        w.program_registers[w.input_register[i]] = w.request[i + 1]
    w.period_end = w.time + (period - w.period_round_off)
    w.period_round_off = (w.period_end - w.time) - (period - w.period_round_off)
    w.sample_is_due = 1 if w.time + 0.5 * period >= w.sample_time else 0
    if w.sample_is_due:
        w.sample_time = w.time + w.sample_spacing
    return True


def record_short_step(w: Workspace) -> None:
    tape, at = w.short_tape, w.short_tape_end
    if at == 0:
        copy(w.panel_orientation, tape, 4 * w.body_count)
        for i in range(3 * w.site_count):
            tape[4 * w.body_count + i] = w.impulse_sum[i]
        at = tape_head_size(w)
    tape[at + START], tape[at + END], tape[at + IS_SAMPLED] = w.time, w.step_end, float(w.sample_is_due)
    for i in range(w.input_count):
        tape[at + HEAD + i] = w.request[i + 1]
    for i in range(w.state_count):
        tape[at + HEAD + w.input_count + i] = w.state[i]
    w.short_tape_end, w.sample_is_due = at + short_record_size(w), 0


def note_short_step(w: Workspace) -> None:
    """Keep what the next step needs of the last stage."""
    copy(w.next_state, w.projected_state, w.state_count)
    copy(w.site_force, w.end_force, 3 * w.site_count)
    w.end_acceleration, w.end_lead_time, w.ends_in_event = present_acceleration(w), 0.0, 0
    w.step_turn, w.crossing_speed = (w.step_end - w.time) * w.start_turn, 0.0


def finish_short_step(w: Workspace) -> bool:
    """Move to its end, with `q` and `u` on the loops and the drives."""
    move_to_step_end(w)
    needs_twists = (w.active_count > 0 and w.pair_count > 0) or w.is_driven != 0
    if (needs_twists or not w.is_placed) and not update_geometry(w, w.time, False):
        return False
    if w.site_count > 0:
        copy(w.end_force, w.force_guess, 3 * w.site_count)
        update_sites_after_step(w)
    return True


def find_short_step(w: Workspace) -> bool:
    """Take a step towards the period's end, up to `step_end`. False if none is accurate and quiet."""
    shortest = w.request[0] / MOST_SHORT_STEPS
    longest = min(w.max_step, max_penetrating_step(w))
    w.short_step, left = max(w.short_step, shortest), w.period_end - w.time
    while min(w.short_step, longest) >= shortest:
        count = math.ceil(left / min(w.short_step, longest))
        w.step_end = w.time + left / count if count > 1 else w.period_end
        step = w.step_end - w.time
        if not (take_short_stages(w, step, True) and is_far_from_events(w)):
            return False
        error = short_step_error(w, step)
        if not error < math.inf:
            return False
        w.short_step = step * min(SAFETY * max(error, MIN_ERROR) ** (-1.0 / ORDER), MAX_GROWTH)
        if error <= 1.0:
            note_short_step(w)
            return crossing_fraction(w) == math.inf and check_loop_residuals(w) and needed_lead_time(w) == 0.0
    return False


def take_short_step(w: Workspace) -> bool:
    """False, with the state as it was, if the step is for the time loop to take."""
    is_evaluated, w.is_placed = restart(w), 0
    if not (is_evaluated and is_quiet_at(w, 0)) or w.start_pivot < LEAST_PIVOT or any_regularised(w):
        return False
    if not find_short_step(w):
        load_state(w, w.state)
        return False
    record_short_step(w)
    note_pivot_slopes(w)
    w.peak_load, w.sampled_time = max(w.peak_load, w.start_load), w.step_end
    w.unfollowed_turn += w.step_turn
    if w.unfollowed_turn > FOLLOWED_TURN:
        follow_orientations(w)
        copy(w.panel_orientation, w.sampled_orientation, 4 * w.body_count)
        w.unfollowed_turn = 0.0
    is_tree = w.cluster_loops[w.cluster_count] == 0
    w.is_placed = 1 if is_tree and w.ball_count == 0 and not holds_contacts(w) else 0
    return finish_short_step(w)


def take_period(w: Workspace) -> int:
    """Begin the period of `request`, and cover what short steps can of it. PAUSED if the tape is full."""
    if not begin_period(w):
        return REFUSED
    is_in_span = w.period_end < min(w.next_breakpoint, w.end_time)
    if not (w.takes_short_steps and is_in_span) or w.lead_time > 0.0:
        return UNFINISHED
    while w.time < w.period_end:
        if w.short_tape_end > w.short_tape_limit or not take_short_step(w):
            return UNFINISHED
    return PAUSED if w.short_tape_end + MOST_SHORT_STEPS * short_record_size(w) > w.short_tape_limit else DONE


def load_record(w: Workspace) -> bool:
    """Go to the start of the next step on the tape. The first one's state tells the modes of them all."""
    tape, is_first = w.short_tape, w.short_tape_place == 0
    at = w.short_tape_place = tape_head_size(w) if is_first else w.short_tape_place
    w.time, w.step_end = tape[at + START], tape[at + END]
    for i in range(w.input_count):
        w.program_registers[w.input_register[i]] = tape[at + HEAD + i]
    for i in range(w.state_count):
        w.state[i] = tape[at + HEAD + w.input_count + i]
    load_state(w, w.state)
    if not is_first:
        return True
    copy(tape, w.panel_orientation, 4 * w.body_count)
    copy(tape, w.sampled_orientation, 4 * w.body_count)
    for cluster in range(w.cluster_count):
        w.is_regularised[cluster] = 0
    fill(w.site_min_gap, 0, w.site_count, 0.0)
    is_chosen = select_modes(w)
    for i in range(3 * w.site_count):
        w.impulse_sum[i] = tape[4 * w.body_count + i]
    return is_chosen


def replay_short_steps(w: Workspace) -> int:
    """Take the steps on the tape again, now with samples and statistics. PAUSED if the table is full."""
    w.implicit, w.is_short, w.retry_fraction = 0, 1, 0.0
    while w.short_tape_place < w.short_tape_end:
        if w.table_rows == w.table_capacity:
            return PAUSED
        if not (load_record(w) and restart(w) and take_short_stages(w, w.step_end - w.time, False)):
            return w.fault
        note_short_step(w)
        w.step_taken, w.covered_time, w.panel_width = w.step_end - w.time, w.time, math.inf
        w.rows_ready = w.kept_panels = 0
        build_short_interpolant(w, w.step_taken)
        outcome = take_samples(w)
        if outcome != DONE:
            return outcome
        accumulate_step(w)
        if not finish_short_step(w):
            return w.fault
        w.short_tape_place += short_record_size(w)
    return DONE
