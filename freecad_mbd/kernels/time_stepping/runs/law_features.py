"""Keeping a time step from passing over a corner or a pulse of a law or a condition.

The guards are those of integrators/law_guards.py. A step keeps to their branches and ends just past a corner,
where the run starts again. A guard that chatters gets a ramp. Where that is dropped as too stiff, or does not
help, it goes on chattering and is set free.
"""

import math

from ...integrators.event_detection import (
    RETRY_MARGIN,
    band_of,
    may_leave_band,
    signal_count,
    smooth_exit,
    store_signals,
)
from ...integrators.event_location import NO_EVENT
from ...integrators.law_guards import (
    CHATTER_FLIPS,
    a_condition_holds,
    centre_smooth_bands,
    clear_signals,
    corner_margin,
    has_armed_conditions,
    has_corners,
    passes_a_corner,
    ramp_width,
    set_ramp,
)
from ...lobatto import NODES, first_exit
from ...register_machine import LOCKED
from ...workspace import Workspace
from .step_rows import evaluate_fraction, find_end_row, find_row_at

CORNER_PRECISION = 1e-3  # in tolerances of a second, or of a shorter run
PAST_CORNER = 0.25  # in that precision: how far beyond a corner a step is aimed
PAST_NOISE = 3.0  # the same in its signal's noise, which is more for one that hardly moves
# In that precision: corners that follow each other within the first chatter, and beyond the second do not.
CHATTER_TIME, CALM_TIME = 1e2, 1e5
FREEING_FLIPS = 3 * CHATTER_FLIPS
FREE_TIME = 0.01  # as a fraction of the run: for how long a guard that chatters is not watched
CHATTER_STEP = 0.1  # the longest step meanwhile, as a fraction of the run times the root of the tolerance
# A pulse takes fewer steps in a row that are below this fraction of the run. More are those of a stiff law.
BRIEF_STEP, MOST_BRIEF_STEPS = 1e-5, 20_000
LEAST_STEP = 1e-8  # as a fraction of the run, for the sake of a load that is smooth


def corner_precision(w: Workspace) -> float:
    return CORNER_PRECISION * w.tolerance * min(w.end_time, 1.0)


def lock_branches(w: Workspace) -> None:
    w.guard_mode = LOCKED
    for guard in range(w.guard_count):
        if w.guard_flips[guard] >= FREEING_FLIPS:
            w.guard_branch[guard] = math.nan


def read_signals(w: Workspace) -> bool:
    """Fill `signals` at the nodes of the step."""
    reads_rows = has_armed_conditions(w)
    for node in range(NODES):
        clear_signals(w)
        fraction = w.node_fraction[node]
        if not (find_row_at(w, fraction, False) if reads_rows else evaluate_fraction(w, fraction)):
            return False
        a_condition_holds(w)
        store_signals(w, node)
        if node == 0:
            centre_smooth_bands(w)
    return True


def limit_load_step(w: Workspace, wanted: float) -> float:
    """Set `load_step`. Returns its lower limit, which holds where shorter steps would never end."""
    least, most = LEAST_STEP * w.end_time, math.inf
    if w.brief_steps >= MOST_BRIEF_STEPS or w.chatter_end > 0.0:
        least = BRIEF_STEP * w.end_time
    else:
        w.brief_steps = w.brief_steps + 1 if wanted < BRIEF_STEP * w.end_time else 0
    if w.chatter_end > 0.0:  # what such a law holds, it lets creep in proportion to the step
        most = CHATTER_STEP * math.sqrt(w.tolerance) * w.end_time
    w.load_step = max(min(wanted, most), least)
    return least


def first_exits(w: Workspace) -> tuple[float, float]:
    """The fractions of the step at which the first corner is passed, and the first smooth band is left."""
    corner = smooth = NO_EVENT
    for guard in range(w.guard_count):
        signal = w.site_count + guard
        if may_leave_band(w, signal):
            low, high, noise = band_of(w, signal)
            if has_corners(w, guard):
                corner = min(corner, first_exit(w, low - PAST_NOISE * noise, high + PAST_NOISE * noise))
            else:
                smooth = min(smooth, smooth_exit(w, signal))
    return corner, smooth


def passes_a_feature(w: Workspace) -> bool:
    """After `read_signals`: whether the step must be taken again. Sets `load_step` or `due_time` for that."""
    step, precision, (corner, smooth) = w.step_end - w.step_start, corner_precision(w), first_exits(w)
    if smooth <= min(corner, 1.0) and limit_load_step(w, RETRY_MARGIN * smooth * step) < RETRY_MARGIN * step:
        return True
    if (1.0 - corner) * step > precision:
        # The line between the ends' loads says nothing of where they jump. Then the step is halved.
        corner = max(corner, 0.5) if w.missed_corners > 1 else corner
        w.due_time = w.step_start + corner * step + PAST_CORNER * precision
        return True
    return False


def give_ramp(w: Workspace, guard: int) -> None:
    first = w.site_count + guard
    change = abs(w.signals[(NODES - 1) * signal_count(w) + first] - w.signals[first])
    if change < math.inf:
        w.guard_rate[guard] = change / (w.step_end - w.step_start)
        set_ramp(w, guard, max(ramp_width(w, guard), w.guard_ramp[guard]))


def count_flips(w: Workspace) -> None:
    interval, w.corner_time = (w.step_end - w.corner_time) / corner_precision(w), w.step_end
    for guard in range(w.guard_count):
        if corner_margin(w, guard) < 0.0:
            flips = w.guard_flips[guard] if interval < CALM_TIME else 0
            w.guard_flips[guard] = flips + 1 if interval < CHATTER_TIME else flips
            if w.guard_flips[guard] == CHATTER_FLIPS:
                give_ramp(w, guard)
            if w.guard_flips[guard] >= FREEING_FLIPS:
                w.chatter_end = w.step_end + FREE_TIME * w.end_time


def needs_new_branches(w: Workspace) -> bool:
    """Whether the branches must be chosen again at the end of the step. Leaves the row there."""
    if w.step_end >= w.due_time:
        w.due_time, w.missed_corners = math.inf, w.missed_corners + 1
    clear_signals(w)
    if not find_end_row(w, False):
        return True
    a_condition_holds(w)
    if 0.0 < w.chatter_end <= w.step_end:
        for guard in range(w.guard_count):
            w.guard_flips[guard] = 0
        w.chatter_end = 0.0
        return True
    if not passes_a_corner(w):
        return False
    count_flips(w)
    return True
