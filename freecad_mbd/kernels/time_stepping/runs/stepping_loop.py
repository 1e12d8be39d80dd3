"""The loop over time steps, up to a breakpoint or a condition, with samples and statistics."""

import math

from ...codes import BREAKPOINT, DONE, EVENT, FORCE_COLUMNS, PAUSED
from ...integrators.dop853 import load_state
from ...integrators.error_control import update_motion_scales
from ...integrators.law_guards import a_condition_holds, has_armed_conditions
from ...kinematics.forward_kinematics import scaled_max_norm
from ...output.columns import force_column, freedom_column
from ...register_machine import CHOOSING
from ...sampling.dense_output import MARKING_INTERVAL, align_orientations
from ...sampling.running_statistics import DEPTH, ENTRIES, HEIGHT
from ...spatial_algebra import copy
from ...workspace import Workspace
from ...workspace.solid_run_fields import BUFFERED, END, START
from ..rattle import take_time_step, undo_time_step
from ..stiff_elements import ramp_noise
from .law_features import (
    limit_load_step,
    lock_branches,
    needs_new_branches,
    passes_a_feature,
    read_signals,
)
from .letting_go import before_change, hides_a_change
from .run_codes import IDLE, NEEDS_TABLES, SAMPLING, SITES_CHANGED, SOLIDS_PARTED, TAKEN
from .step_rows import (
    SITE_MODE,
    begin_where_it_ends,
    blend_at,
    evaluate_fraction,
    evaluate_under_loads,
    fill_row,
    find_end_row,
    find_row_at,
    fit_integrals,
    fit_motion,
    keep_instant,
    keep_power,
    load_sites,
    site_entry,
    spread_blows,
)
from .step_statistics import add_step
from .touch_columns import find_arrival_slips, record_touches
from .touch_loads import gather_touches, note_changes, touches_begin_where_they_end

SHORT_STEP = 1e-3  # as a fraction of the run: a step that is shorter needs no row at its middle
# What rests does not move when its loads change, so the error of the motion says nothing of them. A law
# may leave the line between a step's ends by LOAD_ERROR * sqrt(tolerance) of its peak, and never by
# LOAD_EXCESS times that.
LOAD_ERROR, LOAD_EXCESS, LOAD_SAFETY, LOAD_GROWTH = 0.05, 4.0, 0.9, 4.0
ACCELERATION = 2  # among a freedom's columns


def keep_row(w: Workspace, node: int) -> None:
    for i in range(w.column_count):
        w.panel_rows[node * w.panel_columns + i] = w.output_row[i]


def count_site_blows(w: Workspace) -> None:
    for site in range(w.site_count):
        w.impulse_sum[3 * site] += max(w.impulse[3 * site], 0.0)


def note_start(w: Workspace) -> int:
    """Take over the loads and the blows that `start_stepping` has found."""
    if not gather_touches(w):
        return NEEDS_TABLES
    keep_instant(w)
    note_changes(w, w.time)
    count_site_blows(w)
    touches_begin_where_they_end(w)
    begin_where_it_ends(w)
    w.step_phase, w.quiet_steps, w.last_row_time, w.due_time = IDLE, 0, math.nan, math.inf
    w.missed_corners = 0
    return DONE


def record_instant(w: Workspace) -> int:
    """As the command RECORD, under the loads that were last solved."""
    w.guard_mode, w.fired = CHOOSING, -1
    if not (evaluate_under_loads(w, w.time, 1.0) and fill_row(w, 1.0, True)):
        return w.fault
    a_condition_holds(w)
    return DONE


def find_outer_row(w: Workspace, instant: int) -> bool:
    """That of the step's START or END. With the second, the integrals are fitted."""
    if not evaluate_fraction(w, float(instant)):
        return False
    keep_power(w, instant)
    if instant == END:
        fit_integrals(w)
        if w.ends_in_jump:
            find_arrival_slips(w)
    if not fill_row(w, blend_at(w, float(instant)), False):
        return False
    if instant == END and w.ends_in_jump:
        spread_blows(w, 0.0)
    keep_row(w, 2 * instant)
    return True


def find_three_rows(w: Workspace) -> bool:
    """Put those of the step's start, middle and end in `panel_rows`."""
    n, rows = w.panel_columns, w.panel_rows
    if w.last_row_time == w.step_start:
        for i in range(w.column_count):
            rows[i] = rows[2 * n + i]
        for i in range(w.integral_count):
            w.instant_power[2 * i + START] = w.instant_power[2 * i + END]
    elif not find_outer_row(w, START):
        return False
    w.last_row_time = math.nan
    if not find_outer_row(w, END):
        return False
    if w.step_end - w.step_start < SHORT_STEP * w.end_time and w.force_count == 0 and not w.is_driven:
        align_orientations(w, rows, 0, w.panel_orientation)
        align_orientations(w, rows, 2 * n, w.panel_orientation)
        for i in range(w.column_count):
            rows[n + i] = 0.5 * (rows[i] + rows[2 * n + i])
        return True
    if not find_row_at(w, 0.5, False):
        return False
    spread_blows(w, 0.5)
    keep_row(w, 1)
    return True


def bend_of(w: Workspace, column: int, noise: float) -> float:
    """How far a column leaves the line between the step's ends, over what it may."""
    n, rows, entry = w.panel_columns, w.panel_rows, ENTRIES * column
    a, b, c = rows[column], rows[n + column], rows[2 * n + column]
    peak = max(abs(a), abs(b), abs(c), w.statistics[entry + DEPTH], w.statistics[entry + HEIGHT], noise)
    return abs(0.5 * (a + c) - b) / (LOAD_ERROR * math.sqrt(w.tolerance) * peak) if peak > 0.0 else 0.0


def resolves_loads(w: Workspace) -> bool:
    """Whether the step is short enough for the laws of forces and drives. Sets `load_step`."""
    step, worst = w.step_end - w.step_start, 0.0
    for element in range(w.force_count):
        if w.force_law[element] >= 0:
            column = force_column(w, 0) + FORCE_COLUMNS * element
            noise = ramp_noise(w, element) / (LOAD_ERROR * math.sqrt(w.tolerance))
            worst = max(worst, bend_of(w, column, max(w.load_scale * w.load_arm[column], noise)))
    for k in range(w.freedom_count if w.is_driven else 0):
        if w.drive_program[k] >= 0:
            noise = w.load_scale / w.total_mass * w.freedom_scale[k] / w.length
            worst = max(worst, bend_of(w, freedom_column(w, k) + ACCELERATION, noise))
    wanted = LOAD_SAFETY * step / math.sqrt(worst) if worst > 0.0 else math.inf
    least = limit_load_step(w, min(wanted, max(LOAD_GROWTH * step, w.load_step)))
    return not worst > LOAD_EXCESS or LOAD_SAFETY * step <= least


def stands(w: Workspace) -> bool:
    """False if the step must be taken again, to find a corner or a change, or to resolve the loads."""
    if w.guard_count > 0 and read_signals(w) and passes_a_feature(w):
        return False
    return resolves_loads(w) and not hides_a_change(w)


def take_step_samples(w: Workspace) -> int:
    """One at the step's end waits for what follows there."""
    while w.next_sample < w.sample_count:
        time, marks = w.sample_times[w.next_sample], w.next_sample % MARKING_INTERVAL == 0
        if time >= w.step_end and w.step_end < w.end_time:
            break
        points = w.point_records + w.loaded_count[START] + w.loaded_count[END]
        if (
            w.table_rows == w.table_capacity
            or w.touch_records + w.touch_count > BUFFERED * w.touch_capacity
            or points > BUFFERED * w.loaded_capacity
        ):
            return PAUSED
        fraction = (time - w.step_start) / (w.step_end - w.step_start)
        if not find_row_at(w, fraction, marks):
            return w.fault
        spread_blows(w, fraction)
        record_touches(w, blend_at(w, fraction))
        align_orientations(w, w.output_row, 0, w.sampled_orientation)
        for i in range(w.column_count):
            w.table[w.table_rows * w.column_count + i] = w.output_row[i]
        w.table_rows += 1
        w.next_sample += 1
    return DONE


def a_site_has_changed(w: Workspace) -> bool:
    changed = False
    for site in range(w.site_count):
        changed = changed or w.impulse[3 * site] != 0.0
        changed = changed or site_entry(w, site, SITE_MODE, 0.0) != site_entry(w, site, SITE_MODE, 1.0)
    return changed


def finish_time_step(w: Workspace) -> int:
    """Add the step to the statistics, and move to its end."""
    add_step(w)
    w.start_load = max(w.start_load, w.load_scale)
    w.last_row_time = math.nan if w.ends_in_jump else w.step_end
    if w.next_sample > w.first_sample:
        w.sampled_time = w.step_end
        copy(w.statistics, w.sampled_statistics, ENTRIES * w.panel_columns)
    count_site_blows(w)
    w.quiet_steps = 0 if note_changes(w, w.step_end) else w.quiet_steps + 1
    is_at_corner = w.guard_count > 0 and needs_new_branches(w)
    w.ends_in_event = 1 if has_armed_conditions(w) and find_end_row(w, False) and a_condition_holds(w) else 0
    sites_changed = a_site_has_changed(w)
    touches_begin_where_they_end(w)
    begin_where_it_ends(w)
    load_sites(w, 1.0)
    load_state(w, w.projected_state)
    w.time, w.step_phase = w.step_end, IDLE
    w.peak_rate = max(w.peak_rate, scaled_max_norm(w, 0, w.freedom_count, w.u))
    update_motion_scales(w)
    if w.time >= w.end_time:
        return DONE
    if w.ends_in_event:
        return EVENT
    if w.time >= w.next_breakpoint or is_at_corner:
        return BREAKPOINT
    if 0 < w.patience <= w.quiet_steps:
        return SOLIDS_PARTED
    return SITES_CHANGED if sites_changed else PAUSED


def advance_in_steps(w: Workspace) -> int:
    """As the command ADVANCE. It may also return the outcomes of run_codes.py."""
    w.step_count = 0
    lock_branches(w)
    while w.step_count < w.max_steps:
        if w.step_phase == IDLE:
            w.step_count += 1
            last = min(w.next_breakpoint, w.end_time, w.due_time)
            # Two even steps leave no sliver before the last.
            limit = w.time + min(w.load_step, 0.5 * (last - w.time)) if w.time + w.load_step < last else last
            if not take_time_step(w, before_change(w, limit)):
                return w.fault
            w.step_phase = TAKEN
        if w.step_phase == TAKEN:
            if not gather_touches(w):
                return NEEDS_TABLES
            keep_instant(w)
            w.step_phase, w.first_sample = IDLE, w.next_sample
            fit_motion(w)
            if not find_three_rows(w):
                return w.fault
            if not stands(w):
                load_sites(w, 1.0)
                if not undo_time_step(w):
                    return w.fault
                continue
            w.step_phase = SAMPLING
        outcome = take_step_samples(w)
        if outcome != DONE:
            return outcome
        has_no_room = w.change_records + 2 * w.touch_count > BUFFERED * w.touch_capacity
        if has_no_room or w.kept_panels == w.kept_capacity:
            return PAUSED
        outcome = finish_time_step(w)
        if outcome != PAUSED:
            return outcome
    return PAUSED
