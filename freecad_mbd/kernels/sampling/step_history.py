"""Keeping a smooth run's own steps, so that their statistics cost nothing until they are asked for.

A step goes on the tape only if its stages are all that its rows depend on, and one panel can cover it.
"""

import math

from ..contact.unilateral import is_active
from ..float_limits import TINY
from ..integrators.dop853 import build_interpolant, load_state
from ..integrators.radau_coefficients import FEWEST_STAGES
from ..integrators.tableau import END_STAGE
from ..kinematics.singular_positions import any_regularised
from ..nonsmooth.equations_of_motion import update_geometry
from ..output.columns import ORIENTATION, body_column
from ..output.output_row import write_orientation
from ..workspace import Workspace
from .dense_output import align_orientations

LARGEST_TURN = 1.2  # of a body within a panel, rad
CUBIC_TURN = 0.1  # rad; an implicit step that turns less has channels as smooth as its cubic
# The same with flexible bodies, whose loads are good to 100 tolerances: the turn to the fourth power may be
# so many tolerances, or that of the default one.
FLEXIBLE_CUBIC_SLACK, FLEXIBLE_CUBIC_TURN = 3e3, 0.3
MOST_STEPS_A_PANEL = 4.0
# A record has these numbers, the bodies' quaternions, the state at the step's start, and then either the
# interpolant or, until that is built, the state at the end and the stages.
START, STEP, END, TURN, LAW_START, LAW_STOP, LOAD, PIVOT, CROSSING, IMPLICIT, CLOSURE, IS_BUILT, HEAD = range(
    13
)
LIKE_STEPS = 3.0  # steps within this ratio of each other may share a panel


def record_size(body_count: int, state_count: int) -> int:
    """The number of entries in a record."""
    return HEAD + 4 * body_count + (END_STAGE + 3) * state_count


def record_offset(w: Workspace, record: int) -> int:
    return record * record_size(w.body_count, w.state_count)


def cubic_turn(w: Workspace) -> float:
    """The turn in a step, rad, below which its channels are as smooth as a cubic."""
    if w.part_count > 0:
        return max(FLEXIBLE_CUBIC_TURN, (FLEXIBLE_CUBIC_SLACK * w.tolerance) ** 0.25)
    return CUBIC_TURN


def can_defer(w: Workspace) -> bool:
    """Whether the step just tried can go on the tape."""
    if not (w.defers and w.step_turn <= 2.0 * LARGEST_TURN) or any_regularised(w):
        return False
    is_smooth = True
    for site in range(w.site_count):
        is_smooth = is_smooth and not is_active(w, site)
    # The rows of a cubic step lie at its own stages, where there is nothing to verify or to relax.
    if w.implicit == FEWEST_STAGES and w.step_turn < min(cubic_turn(w), LARGEST_TURN):
        return is_smooth
    # A drive can shake a free motion between the stages, so such steps are verified at their nodes.
    for cluster in range(w.cluster_count if w.is_driven else 0):
        is_smooth = is_smooth and w.independent_count[cluster] == 0
    return is_smooth and w.part_count == 0


def store_interpolant(w: Workspace, record: int) -> None:
    at = record_offset(w, record)
    w.tape[at + IS_BUILT] = 1.0
    for i in range(7 * w.state_count):
        w.tape[at + HEAD + 4 * w.body_count + w.state_count + i] = w.interpolant[i]


def record_step(w: Workspace) -> None:
    """Put the accepted step on the tape."""
    n, tape, at = w.state_count, w.tape, record_offset(w, w.tape_count)
    tape[at + START], tape[at + STEP], tape[at + END] = w.time, w.step_taken, w.step_end
    tape[at + LAW_START], tape[at + LAW_STOP], tape[at + LOAD] = w.law_start, w.law_stop, w.start_load
    tape[at + PIVOT], tape[at + CROSSING], tape[at + TURN] = w.start_pivot, w.crossing_speed, w.step_turn
    tape[at + IMPLICIT], tape[at + IS_BUILT], tape[at + CLOSURE] = float(w.implicit), 0.0, w.stage_closure
    for i in range(4 * w.body_count):
        tape[at + HEAD + i] = w.panel_orientation[i]
    at += HEAD + 4 * w.body_count
    for i in range(n):
        tape[at + i], tape[at + n + i] = w.state[i], w.next_state[i]
    if w.implicit or w.next_sample > w.first_sample or w.is_searched:
        store_interpolant(w, w.tape_count)
    else:
        for i in range((END_STAGE + 1) * n):
            tape[at + 2 * n + i] = w.stages[i]
    w.tape_count += 1


def follow_orientations(w: Workspace) -> None:
    """Keep the quaternions' signs continuous past a step that has no rows yet."""
    for body in range(1, w.body_count):
        write_orientation(w, body_column(body) + ORIENTATION, body)
    align_orientations(w, w.output_row, 0, w.panel_orientation)


def end_of_record(w: Workspace, record: int) -> float:
    return w.tape[record_offset(w, record) + END]


def stands_alone(w: Workspace, at: int) -> bool:
    """Whether the record at `at` needs panels of its own, as the long steps of a driven machine do."""
    return w.is_driven != 0 or w.tape[at + IMPLICIT] != 0.0 or w.tape[at + CROSSING] != 0.0


def find_run_of_records(w: Workspace, first: int) -> tuple[int, float]:
    """The last of the like records that follow each other from `first` on, and their widest panel."""
    tape, last, at = w.tape, first, record_offset(w, first)
    shortest = longest = tape[at + STEP]
    spin = tape[at + TURN] / tape[at + STEP]
    while last + 1 < w.tape_count and not stands_alone(w, at):
        after = record_offset(w, last + 1)
        step = tape[after + STEP]
        follows = tape[after + START] == tape[at + END] and tape[after + LAW_START] == tape[at + LAW_START]
        if stands_alone(w, after) or not (follows and longest / LIKE_STEPS < step < LIKE_STEPS * shortest):
            break
        shortest = min(shortest, step)
        longest = max(longest, step)
        spin = max(spin, tape[after + TURN] / step)
        last, at = last + 1, after
    return last, min(MOST_STEPS_A_PANEL * shortest, 2.0 * LARGEST_TURN / max(spin, TINY))


def start_run_of_records(w: Workspace, record: int) -> float:
    """Restore what panels carry from row to row, as it was at a record. Returns its time."""
    at = record_offset(w, record)
    if w.tape[at + LAW_START] != w.law_start:
        w.last_row_time = math.nan
    for i in range(4 * w.body_count):
        w.panel_orientation[i] = w.tape[at + HEAD + i]
    return w.tape[at + START]


def seek_record(w: Workspace, time: float) -> bool:
    """While rows come from the tape, load the step that holds a time as the accepted one."""
    if not w.replays:
        return True
    record = max(w.tape_record, w.tape_first)
    while record < w.tape_last and time > end_of_record(w, record):
        record += 1
    while record > w.tape_first and time < w.tape[record_offset(w, record) + START]:
        record -= 1
    if record == w.tape_record:
        return True
    n, tape, at = w.state_count, w.tape, record_offset(w, record)
    w.time, w.step_taken, w.step_end = tape[at + START], tape[at + STEP], tape[at + END]
    w.law_start, w.law_stop, w.start_load = tape[at + LAW_START], tape[at + LAW_STOP], tape[at + LOAD]
    w.start_pivot, w.crossing_speed, w.step_turn = tape[at + PIVOT], tape[at + CROSSING], tape[at + TURN]
    w.stage_closure = tape[at + CLOSURE]
    w.implicit, w.tape_record, is_built = int(tape[at + IMPLICIT]), record, tape[at + IS_BUILT] != 0.0
    w.jacobian_age = -1
    at += HEAD + 4 * w.body_count
    for i in range(n):
        w.state[i], w.next_state[i] = tape[at + i], tape[at + n + i]
    load_state(w, w.state)
    if not update_geometry(w, w.time, True):
        return False
    for i in range(7 * n if is_built else 0):
        w.interpolant[i] = tape[at + n + i]
    if not is_built:
        for i in range((END_STAGE + 1) * n):
            w.stages[i] = tape[at + 2 * n + i]
        if not build_interpolant(w, w.step_taken):
            return False
        store_interpolant(w, record)
    return True
