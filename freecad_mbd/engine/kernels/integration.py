"""The time loop: adaptive steps up to the next event, with samples taken from their interpolants."""

import math

from .algebra import angular, copy, fill, norm, six_at
from .closure import check_gaps, move
from .codes import BREAKPOINT, DONE, EVENT, EXACT, NEEDS_MATRICES, OUT_OF_ROOM, PAUSED, STALLED
from .evaluation import evaluate, move_all
from .events import NO_EVENT, a_free_slide_stops, locate_event, watches_conditions
from .followers import longest_following_step
from .modes import follow_sites
from .outputs import fill_output_row
from .poses import largest_scaled
from .radau import build_cubic, find_core, relax_interpolated, try_implicit_step
from .seating import step_along_edges
from .singular import (
    crossing_share,
    enter_stand_ins,
    is_badly_placed,
    leave_stand_ins,
    note_pivot_slopes,
    overruns_stand_in,
    step_around,
)
from .sites import holds_contacts
from .stepping import (
    build_interpolant,
    load_interpolated,
    load_state,
    save_rates,
    save_state,
    try_explicit_step,
)
from .stiffness import choose_method
from .tableau import END_STAGE
from .workspace import Workspace

# A sample with a relative pivot below this is interpolated from either side of the singular position.
LEAST_SAMPLE_PIVOT = 1e-3
# Which loads are undetermined changes seldom, so only some samples look.
MARKING_INTERVAL = 7


def restart(w: Workspace) -> bool:
    """Begin a run of steps from `q`, `u` and `integrals`."""
    if not (move(w, w.time, True) and evaluate(w, w.time, EXACT)):
        return False
    enter_stand_ins(w)
    save_state(w, w.state)
    save_rates(w, 0)
    w.start_load, w.start_turn = w.load_scale, fastest_turn(w)
    return True


def fastest_turn(w: Workspace) -> float:
    fastest = 0.0
    for body in range(1, w.body_count):
        fastest = max(fastest, norm(angular(six_at(w.velocity, body))))
    return fastest


def propose_step(w: Workspace, watching: bool) -> float:
    step = min(w.step, w.longest_step, longest_following_step(w))
    if watching:  # loads repeat with each turn, even where the coordinates are exact polynomials
        step = min(step, 1.0 / max(w.start_turn, 1e-100))
    if w.level_count > 0 and w.site_count > 0:
        step = step_along_edges(w, step)
    left = min(w.stop, w.end) - w.time
    return left if step > 0.999 * left else step


def try_step(w: Workspace, step: float, watching: bool) -> float:
    """Returns a step's error over the tolerance. One that passes gets its interpolant, if that is needed."""
    error = try_implicit_step(w, step) if w.implicit else try_explicit_step(w, step)
    if error == math.inf or overruns_stand_in(w):
        return math.inf
    if error > 1.0 or is_badly_placed(w):
        return error
    save_state(w, w.projected_state)
    w.end_load = w.load_scale
    copy(w.friction, w.end_friction, 3 * w.site_count)
    note_pivot_slopes(w)
    if not check_gaps(w):
        return math.inf
    if w.implicit:
        build_cubic(w, step)
        return error
    sampled = w.next_sample < w.sample_count and w.sample_times[w.next_sample] <= w.time + 1.001 * step
    return error if not (watching or sampled) or build_interpolant(w, step) else math.inf


def take_step(w: Workspace, watching: bool) -> float:
    """Find an acceptable step, with its interpolant if that is needed. Returns 0 if there is none."""
    step = propose_step(w, watching)
    shortest = max(1e-15 * w.time, 1e-14 * min(w.end, 1.0))
    if w.time + step >= min(w.stop, w.end):
        shortest = 0.5 * min(shortest, step)
    growth, cause, culprit = 6.0, STALLED, -1
    trusted = max(step, min(w.step, w.longest_step))
    while step > shortest:
        w.least_ratio, w.least_ratio_at, w.fault = 1.0, 0.0, STALLED
        error = try_step(w, step, watching)
        if w.fault == OUT_OF_ROOM:
            return 0.0
        if w.fault != STALLED:
            cause, culprit = w.fault, w.culprit
        factor = 0.9 * max(error, 1e-12) ** (-0.25 if w.implicit else -0.125) if error < math.inf else 0.35
        if w.implicit and 1.0 <= factor < 1.2:  # the same step needs no new factors
            factor = 1.0
        crossing, badly_placed = crossing_share(w), is_badly_placed(w)
        if error <= 1.0 and not badly_placed:
            w.crossing_speed = w.start_pivot / (crossing * step) if crossing < 1.0 else 0.0
            w.step = max(step * min(factor, growth), trusted if factor > growth else 0.0)
            return step
        # Round-off at a badly placed stage says nothing about the step that the motion allows.
        trusted = 0.97 * trusted if badly_placed else step * max(factor, 0.2)
        growth = 1.0
        step = step_around(w, step, trusted) if crossing < 1.2 else min(trusted, 0.9 * step)
    w.fault, w.culprit = cause, culprit
    return 0.0


def evaluate_sample(w: Workspace, step: float, time: float) -> float:
    """Returns the relative pivot there, or 0 if the evaluation fails."""
    load_interpolated(w, (time - w.time) / step)
    if w.implicit:
        relax_interpolated(w, step, (time - w.time) / step)
        for j in range(w.core_count):  # it diverges at a spring that the Jacobian has not seen touch
            if not abs(w.corrections[3 * w.core[j]]) <= w.allowed[w.core[j]]:
                load_interpolated(w, (time - w.time) / step)
                break
    if not evaluate(w, time, EXACT):
        return 0.0
    return abs(w.pivot_ratio) * w.start_pivot if w.crossing_speed > 0.0 else 1.0


def interpolate_sample(w: Workspace, step: float, time: float, spacing: float) -> bool:
    """Make a sample from two on either side. False if one of them is near a singular position too."""
    row = w.table_rows * w.column_count
    fill(w.table, row, row + w.column_count, 0.0)
    for offset in (-2.0, -1.0, 1.0, 2.0):
        if evaluate_sample(w, step, time + offset * spacing) < 0.3 * LEAST_SAMPLE_PIVOT:
            return False
        if not fill_output_row(w, False):
            return False
        for i in range(w.column_count):
            w.table[row + i] += (4.0 if abs(offset) == 1.0 else -1.0) * w.output_row[i]
    for i in range(w.column_count):
        w.table[row + i] /= 6.0
    return True


def take_sample(w: Workspace, step: float, time: float) -> bool:
    pivot = evaluate_sample(w, step, time)
    if pivot < LEAST_SAMPLE_PIVOT:
        spacing = min(3.0 * LEAST_SAMPLE_PIVOT / max(w.crossing_speed, 1e-100), 0.05 * step)
        # Where the motion turns back in such a position, it lingers, and the neighbours must lie further off.
        while spacing < 0.25 * step:
            if interpolate_sample(w, step, time, spacing):
                return True
            spacing = math.inf if pivot > 0.03 * LEAST_SAMPLE_PIVOT else 1.3 * spacing
        if evaluate_sample(w, step, time) == 0.0:
            return False
    if not fill_output_row(w, w.next_sample % MARKING_INTERVAL == 0):
        return False
    for i in range(w.column_count):
        w.table[w.table_rows * w.column_count + i] = w.output_row[i]
    return True


def take_samples(w: Workspace) -> int:
    """Take the samples of the accepted step. One at an event or a breakpoint waits for what follows."""
    while w.next_sample < w.sample_count:
        time = w.sample_times[w.next_sample]
        if time >= w.step_end and w.step_end < w.end:
            break
        if w.table_rows == w.table_room:
            return PAUSED
        if not take_sample(w, w.step_taken, time):
            return w.fault
        w.table_rows += 1
        w.next_sample += 1
    return DONE


def accept_step(w: Workspace, step: float, share: float) -> None:
    """Cut a step short at the share of it where its first event lies, and log it."""
    w.step_taken, w.step_end = step, w.time + step
    for mark in (w.stop, w.end):
        if abs(w.step_end - mark) <= 4e-16 * w.step_end:
            w.step_end = mark
    turn = max(w.start_turn, fastest_turn(w))
    w.ends_in_event, w.is_retaking = 0 if share == NO_EVENT else 1, 0
    if w.ends_in_event:
        w.step_end = min(w.time + share * step, w.step_end)
        save_state(w, w.projected_state)
    w.log[2 * w.log_count], w.log[2 * w.log_count + 1] = w.step_end, turn * (w.step_end - w.time)
    w.log_count += 1


def finish_step(w: Workspace) -> int:
    """Move to the end of the accepted step, and choose the pivots of the next."""
    w.time, w.step_taken = w.step_end, 0.0
    load_state(w, w.projected_state)
    w.peak_rate = max(w.peak_rate, largest_scaled(w, 0, w.freedom_count, w.u))
    if w.time >= w.end:
        return DONE
    if w.ends_in_event:
        return EVENT
    if w.time >= w.stop:
        return BREAKPOINT
    copy(w.end_friction, w.friction_guess, 3 * w.site_count)
    left_stand_in = leave_stand_ins(w)
    if not move_all(w, w.time, True):
        return w.fault
    choose_method(w)
    has_changed = follow_sites(w) or left_stand_in or holds_contacts(w)
    if w.implicit and w.core_count > w.core_room:
        return NEEDS_MATRICES
    if has_changed:
        return PAUSED if restart(w) else w.fault
    enter_stand_ins(w)
    save_state(w, w.state)
    for i in range(w.state_count):
        w.stages[i] = w.stages[END_STAGE * w.state_count + i]
    w.start_load, w.start_turn = w.end_load, fastest_turn(w)
    return PAUSED


def advance(w: Workspace) -> int:
    """Integrate until the end, an event, a breakpoint or a fault, or until the log or the table is full."""
    watching = w.site_count > 0 or watches_conditions(w)
    w.log_count = 0
    if w.restarts:
        w.restarts, w.jacobian_age, w.cubic_step = 0, -1, 0.0
        w.implicit = 1 if w.implicit and find_core(w) else 0
        if not restart(w):
            return w.fault
    while w.log_count < w.log_room:
        if w.step_taken == 0.0:
            load_state(w, w.state)
            step = take_step(w, watching)
            if step == 0.0:
                load_state(w, w.state)
                return w.fault
            share = locate_event(w, step) if watching else NO_EVENT
            if share < 0.7 and not w.is_retaking and a_free_slide_stops(w):
                # Stages far beyond such a stop are not smooth, and may have spoilt the interpolant.
                w.step, w.is_retaking, w.cubic_step = max(1.1 * share, 1e-3) * step, 1, 0.0
                continue
            accept_step(w, step, share)
        outcome = take_samples(w)
        if outcome != DONE:
            return outcome
        outcome = finish_step(w)
        if outcome != PAUSED:
            return outcome
    return PAUSED
