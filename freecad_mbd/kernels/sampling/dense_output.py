"""Rows of results at any time of the accepted step, and the samples that were asked for."""

from ..array_types import Floats
from ..codes import CHECK, DONE, EXACT, PAUSED
from ..float_limits import SMALL
from ..integrators.dop853 import load_interpolated
from ..integrators.event_location import a_site_changes
from ..integrators.law_guards import a_condition_holds
from ..integrators.relaxation import load_relaxed
from ..integrators.step_verification import check_defect, is_verifiable, outlines_overlap, reject
from ..nonsmooth.equations_of_motion import evaluate
from ..output.columns import ORIENTATION, body_column
from ..output.output_row import fill_output_row, write_output_row
from ..spatial_algebra import copy, fill
from ..workspace import Workspace

# A sample with a relative pivot below this is interpolated from either side of the singular position.
LEAST_SAMPLE_PIVOT = 1e-3
# Which loads are undetermined changes seldom, so only some samples look.
MARKING_INTERVAL = 7
# How much is verified at a row. One at an implicit step's own stage needs no relaxing either.
AT_STAGE, NOTHING, DEFECT, EVERYTHING = range(4)
# A blend's rows lie this many times further out than the least pivot, and may have this fraction of it.
BLEND_DISTANCE, BLEND_PIVOT = 3.0, 0.3
BLEND_OFFSETS = -2.0, -1.0, 1.0, 2.0  # in spacings
# As fractions of the step: their first spacing at most, and the widest.
FIRST_SPACING, MAX_SPACING = 0.05, 0.25
DEEP_PIVOT = 0.03  # as a fraction of the least pivot: only below it are wider spacings tried
END_MARGIN = 1e-6  # as a fraction of the step: nearer to its ends, an event may be the one that ends it


def evaluate_within_step(w: Workspace, time: float, relaxes: bool) -> float:
    """Evaluate the interpolant at a time. Returns the relative pivot there, or 0 if that fails."""
    step, fraction = w.step_taken, (time - w.time) / w.step_taken
    w.is_relaxed = 0
    if w.implicit and relaxes:
        load_relaxed(w, step, fraction)
    else:
        load_interpolated(w, fraction)
    # Taking out a contact's drift would strain the stiff springs behind it.
    keeps_drift = w.implicit != 0 and (w.has_springs != 0 or w.part_count > 0)
    if not evaluate(w, time, CHECK if keeps_drift else EXACT):
        return 0.0
    return abs(w.pivot_ratio) * w.start_pivot if w.crossing_speed > 0.0 else 1.0


def add_to_blend(w: Workspace, offset: float) -> None:
    """Add the share of `output_row`, which lies at one of BLEND_OFFSETS, in a cubic's value at zero."""
    for i in range(w.column_count):
        w.blended_row[i] += (4.0 if abs(offset) == 1.0 else -1.0) / 6.0 * w.output_row[i]


def blend_rows(w: Workspace, time: float, spacing: float) -> bool:
    """Make a row by cubic interpolation from two on either side. False if one of them is singular too."""
    fill(w.blended_row, 0, w.column_count, 0.0)
    for offset in BLEND_OFFSETS:
        if evaluate_within_step(w, time + offset * spacing, True) < BLEND_PIVOT * LEAST_SAMPLE_PIVOT:
            return False
        if not fill_output_row(w, False):
            return False
        add_to_blend(w, offset)
    copy(w.blended_row, w.output_row, w.column_count)
    return True


def find_row(w: Workspace, time: float, marks: bool, checks: int) -> bool:
    """Fill `output_row` for a time of the accepted step. `marks` is as for fill_output_row."""
    step, pivot = w.step_taken, evaluate_within_step(w, time, checks != AT_STAGE)
    if pivot < LEAST_SAMPLE_PIVOT:
        spacing = min(
            BLEND_DISTANCE * LEAST_SAMPLE_PIVOT / max(w.crossing_speed, SMALL), FIRST_SPACING * step
        )
        # Where the motion turns back in such a position, it lingers, and the neighbours must lie further off.
        while spacing < MAX_SPACING * step and w.crossing_speed > 0.0:
            if blend_rows(w, time, spacing):
                return True
            spacing = step if pivot > DEEP_PIVOT * LEAST_SAMPLE_PIVOT else 1.3 * spacing
        if evaluate_within_step(w, time, True) == 0.0:
            return False
    fraction, fired = (time - w.time) / step, w.fired
    if checks > NOTHING:
        check_defect(w, step, fraction)
    is_between_events = w.time + END_MARGIN * step < time < w.step_end - END_MARGIN * step
    judges = checks == EVERYTHING and is_verifiable(w, fraction) and is_between_events
    happened = judges and a_site_changes(w)
    is_tree = w.cluster_loops[w.cluster_count] == 0
    if w.is_driven and is_tree and w.site_terms[w.site_count] == 0:
        write_output_row(w, marks)  # the evaluation found the joints' wrenches, for the drives' power
    elif not fill_output_row(w, marks):
        return False
    if happened or (judges and (a_condition_holds(w) or outlines_overlap(w))):
        reject(w, fraction)
    w.fired = fired
    return True


def align_orientations(w: Workspace, rows: Floats, row: int, last: Floats) -> None:
    """Of each rotation's two quaternions, choose the one nearer to that in `last`, and keep it there."""
    for body in range(w.body_count - 1):
        column, alignment = row + body_column(body + 1) + ORIENTATION, 0.0
        for i in range(4):
            alignment += rows[column + i] * last[4 * body + i]
        for i in range(4):
            last[4 * body + i] = rows[column + i] = -rows[column + i] if alignment < 0.0 else rows[column + i]


def take_samples(w: Workspace) -> int:
    """Take the samples of the accepted step. One at an event or a breakpoint waits for what follows."""
    while w.next_sample < w.sample_count and w.retry_fraction == 0.0:
        time = w.sample_times[w.next_sample]
        if time >= w.step_end and w.step_end < w.end_time:
            break
        if w.table_rows == w.table_capacity:
            return PAUSED
        if not find_row(w, time, w.next_sample % MARKING_INTERVAL == 0, EVERYTHING):
            fraction = (time - w.time) / w.step_taken
            if not is_verifiable(w, fraction):
                return w.fault
            reject(w, fraction)
            break
        align_orientations(w, w.output_row, 0, w.sampled_orientation)
        first = w.table_rows * w.column_count
        for i in range(w.column_count):
            w.table[first + i] = w.output_row[i]
        w.table_rows += 1
        w.next_sample += 1
    return DONE


def drop_samples(w: Workspace) -> None:
    """Forget the samples of a step that is taken again."""
    w.table_rows = max(w.table_rows - (w.next_sample - w.first_sample), 0)
    w.next_sample = w.first_sample
