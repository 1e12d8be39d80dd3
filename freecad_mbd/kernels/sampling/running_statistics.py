"""The least, greatest, mean and RMS of every column, accumulated step by step, whatever the output step.

A step is covered by panels, each with a row of results at its Gauss-Lobatto nodes. Those give the integrals,
and the polynomials through them give the extremes. A panel is halved where a load is not resolved.
"""

import math

from ..codes import DONE, OUT_OF_CAPACITY, PAUSED
from ..integrators.radau_coefficients import FEWEST_STAGES
from ..integrators.step_verification import is_verifiable, reject, store_row, worst_probe_time
from ..integrators.tableau import RADAU_NODES
from ..kinematics.forward_kinematics import scaled_max_norm
from ..lobatto import NODES, find_stationary_points, fit_polynomial, node_range, polynomial_at, tail_of
from ..spatial_algebra import copy
from ..workspace import Workspace
from .dense_output import AT_STAGE, DEFECT, EVERYTHING, NOTHING, align_orientations, find_row
from .step_history import (
    LARGEST_TURN,
    cubic_turn,
    end_of_record,
    find_run_of_records,
    seek_record,
    start_run_of_records,
)

# A column's entries in `statistics`. The least is kept with its sign reversed.
DEPTH, DEPTH_TIME, HEIGHT, HEIGHT_TIME, INTEGRAL, SQUARE_INTEGRAL, ENTRIES = range(7)
# Of peaks that differ by less than this fraction, as in a periodic motion, the first is the one to report.
ALIKE = 1e-6
# The largest tails, as fractions: of a panel's range, for its polynomial to be used at all, and of a column's
# peak, where the panel holds a new extreme and where it does not.
SMOOTH_TAIL, PEAK_TAIL, MEAN_TAIL = 1e-3, 2e-5, 1e-3
NOISE = 1e-6  # as a fraction of a typical load or acceleration
REACH = 0.2  # a smooth quantity passes its nodes' range by less than this fraction of it
FLICKER = 1e-11  # as a fraction of the run: a branch that lasts less is chatter, before a ramp takes over
NARROWEST_PANEL = 1.0 / 200.0  # as a fraction of the widest
TIME_NOISE = 1e-13  # as a fraction of the time; halving a narrower panel may round to the same one
# Slopes between nodes that stay within this ratio of each other are those of a monotonic column.
MIN_SLOPE_RATIO, MAX_SLOPE_RATIO = 0.4, 2.5
# A record at the panel's start, within this fraction of the time, is on a flank if it is passed by this
# fraction of ALIKE.
SAME_INSTANT, FLANK_RISE = 1e-12, 1e-6
MIN_ROUGHNESS = 1e-9  # keeps the growth of a panel finite
ERROR_OF_TAIL = 0.1  # a smooth column's polynomial is wrong by about this fraction of its tail


def is_cubic_panel(w: Workspace, start: float, end: float) -> bool:
    """Whether a panel is a whole step with a cubic interpolant, for which four rows are enough."""
    is_whole = (
        (w.implicit == FEWEST_STAGES or w.is_short != 0) and start == w.time and end == w.time + w.step_taken
    )
    return is_whole and w.step_turn < cubic_turn(w)


def fill_panel(w: Workspace, start: float, end: float, checks: int) -> bool:
    """Find the rows between two times of the accepted step, or of the steps on the tape."""
    is_cubic = is_cubic_panel(w, start, end)
    first, last_row = 0, (NODES - 1) * w.panel_columns
    if start == w.last_row_time:
        first = 1
        for i in range(w.column_count):
            w.panel_rows[i] = w.panel_rows[last_row + i]
    w.last_row_time = math.nan
    for node in range(first, 4 if is_cubic else NODES):
        fraction = RADAU_NODES[node - 1] if is_cubic and node > 0 else w.node_fraction[node]
        time = start + (end - start) * fraction if fraction < 1.0 else end
        if not (seek_record(w, time) and find_row(w, time, False, AT_STAGE if is_cubic else checks)):
            if checks != NOTHING and is_verifiable(w, (time - w.time) / w.step_taken):
                reject(w, (time - w.time) / w.step_taken)
            return False
        store_row(w, node)
    if is_cubic:
        interpolate_cubic(w)
    return True


def interpolate_cubic(w: Workspace) -> None:
    """Fill the panel from its first four rows, which are those of an implicit step's start and stages."""
    for node in range(4):
        align_orientations(w, w.panel_rows, node * w.panel_columns, w.panel_orientation)
    for column in range(w.panel_columns):
        interpolate_column(w, column)


def interpolate_column(w: Workspace, i: int) -> None:
    (a, b, _), n, rows = RADAU_NODES, w.panel_columns, w.panel_rows
    start, end = rows[i], rows[3 * n + i]
    if start == end == rows[n + i] == rows[2 * n + i]:
        for node in range(4, NODES):
            rows[node * n + i] = start
        return
    early = ((rows[n + i] - start) / a - (end - start)) / (1.0 - a)
    slope = (((rows[2 * n + i] - start) / b - (end - start)) / (1.0 - b) - early) / (b - a)
    low = min(start, rows[n + i], rows[2 * n + i], end)
    high = max(start, rows[n + i], rows[2 * n + i], end)
    reach = REACH * (high - low) if abs(slope) < 2.0 * (high - low) else 0.0  # a jump must not overshoot
    for node in range(1, NODES - 1):
        fraction = w.node_fraction[node]
        value = start + fraction * (end - start + (1.0 - fraction) * (early + (fraction - a) * slope))
        rows[node * n + i] = min(max(value, low - reach), high + reach)
    rows[(NODES - 1) * n + i] = end


def verify_step(w: Workspace) -> None:
    """Check the accepted step at its nodes, whose rows are then ready, and where Python laws deviate."""
    if w.rows_ready < NODES:
        w.rows_ready = NODES if fill_panel(w, w.time, w.step_end, DEFECT) else 0
    w.last_row_time = math.nan
    for element in range(w.force_count if w.rows_ready == NODES else 0):
        if w.force_is_opaque[element] and w.force_on[element]:
            time = worst_probe_time(w, element)
            if not math.isnan(time):
                find_row(w, time, False, EVERYTHING)


def may_turn(w: Workspace, column: int) -> bool:
    """False if a column plainly rises or falls all through the panel."""
    n, rows, fraction = w.panel_columns, w.panel_rows, w.node_fraction
    last = (rows[n + column] - rows[column]) / fraction[1]
    for node in range(2, NODES):
        slope = (rows[node * n + column] - rows[(node - 1) * n + column]) / (
            fraction[node] - fraction[node - 1]
        )
        if not MIN_SLOPE_RATIO * last * last < slope * last < MAX_SLOPE_RATIO * last * last:
            return True
        last = slope
    return False


def may_hold_extreme(w: Workspace, column: int, low: float, high: float) -> bool:
    """Whether a column whose nodes range from low to high may pass one of its extremes so far."""
    reach, entry = REACH * (high - low) if high > low else 0.0, ENTRIES * column
    return reach - low > w.statistics[entry + DEPTH] or high + reach > w.statistics[entry + HEIGHT]


def has_new_extreme(w: Workspace, column: int, low: float, margin: float) -> bool:
    """Whether the polynomial passes an extreme so far by `margin`. A norm's corner at zero is none."""
    fit_polynomial(w, w.panel_rows, column, w.panel_columns)
    for i in range(find_stationary_points(w)):
        value = polynomial_at(w.powers, w.stationary_points[i])
        if value > w.statistics[ENTRIES * column + HEIGHT] + margin:
            return True
        if low < 0.0 and -value > w.statistics[ENTRIES * column + DEPTH] + margin:
            return True
    return False


def roughness(w: Workspace) -> float:
    """The largest tail of a load or an acceleration, over what it may be. Up to 1, they are resolved."""
    rate = max(w.peak_rate, scaled_max_norm(w, 0, w.freedom_count, w.u))
    acceleration, worst = rate * rate + scaled_max_norm(w, 0, w.freedom_count, w.u_dot), 0.0
    for column in range(w.panel_columns):
        noise = NOISE * (w.start_load * w.load_arm[column] + acceleration * w.acceleration_arm[column])
        if noise == 0.0:
            continue
        low, high = node_range(w.panel_rows, column, w.panel_columns)
        if not noise < high - low < math.inf:
            continue
        tail, entry = tail_of(w, w.panel_rows, column, w.panel_columns), ENTRIES * column
        peak = max(w.statistics[entry + DEPTH], w.statistics[entry + HEIGHT], -low, high)
        if not (w.column_is_size[column] and low < 0.5 * high):
            worst = max(worst, tail / (noise + MEAN_TAIL * peak))
        is_sharp = tail > noise + PEAK_TAIL * peak and may_hold_extreme(w, column, low, high)
        # Where the panel starts at the record, its crest is a new one however little the polynomial shows.
        first, record = w.panel_rows[column], max(w.statistics[entry + DEPTH], w.statistics[entry + HEIGHT])
        margin = (
            -tail if abs(abs(first) - record) <= ALIKE * peak else ERROR_OF_TAIL * min(tail, MEAN_TAIL * peak)
        )
        if is_sharp and has_new_extreme(w, column, low, margin):
            return 2.0
    return worst


def update_extreme(w: Workspace, entry: int, value: float, time: float, start: float) -> None:
    """Update a column's DEPTH or HEIGHT at `entry`, and its time. `start` is that of the panel."""
    record, record_time = w.statistics[entry], w.statistics[entry + 1]
    alike = ALIKE * abs(value) if abs(value) < math.inf else 0.0
    is_on_flank = record_time >= start - SAME_INSTANT * time and value > record + FLANK_RISE * alike
    if value > record + alike or is_on_flank or (time < record_time and value >= record - alike):
        w.statistics[entry + 1] = time
    w.statistics[entry] = max(record, value)


def update_extremes(w: Workspace, column: int, start: float, width: float, spread: float) -> None:
    """Update both from the panel's polynomial; or from its nodes where a corner would make it overshoot."""
    entry, n, turns = ENTRIES * column, w.panel_columns, spread > 0.0 and may_turn(w, column)
    tail = tail_of(w, w.panel_rows, column, n) if turns else 0.0
    is_smooth, count = tail <= SMOOTH_TAIL * spread < math.inf, 0
    if turns and is_smooth:
        fit_polynomial(w, w.panel_rows, column, n)
        count = find_stationary_points(w)
    for i in range(count + 2 if is_smooth else NODES):
        node = NODES - 1 if is_smooth and i == count + 1 else i
        fraction, value, doubt = w.node_fraction[node], w.panel_rows[node * n + column], 0.0
        if is_smooth and 0 < i <= count:
            x = w.stationary_points[i - 1]
            fraction, value, doubt = 0.5 * (x + 1.0), polynomial_at(w.powers, x), ERROR_OF_TAIL * tail
        # A crest that only ties with the record, within its polynomial's error, leaves that as it is.
        if not 0.0 < -value - w.statistics[entry + DEPTH] < doubt - ALIKE * abs(value):
            update_extreme(w, entry + DEPTH, -value, start + fraction * width, start)
        if not 0.0 < value - w.statistics[entry + HEIGHT] < doubt - ALIKE * abs(value):
            update_extreme(w, entry + HEIGHT, value, start + fraction * width, start)


def add_panel(w: Workspace, start: float, width: float) -> None:
    """Add the rows in `panel_rows` to the statistics."""
    for node in range(NODES):
        align_orientations(w, w.panel_rows, node * w.panel_columns, w.panel_orientation)
    for column in range(w.panel_columns):
        entry, (low, high) = ENTRIES * column, node_range(w.panel_rows, column, w.panel_columns)
        mean, square = low, low * low
        if high > low:
            mean = square = 0.0
            for node in range(NODES):
                value = w.panel_rows[node * w.panel_columns + column]
                mean += w.node_weight[node] * value
                square += w.node_weight[node] * value * value
        w.statistics[entry + INTEGRAL] += width * mean
        w.statistics[entry + SQUARE_INTEGRAL] += width * square
        is_earlier = start < max(w.statistics[entry + DEPTH_TIME], w.statistics[entry + HEIGHT_TIME])
        if is_earlier or may_hold_extreme(w, column, low, high):
            update_extremes(w, column, start, width, high - low if high > low else 0.0)
    keep_panel(w, start, width)


def keep_panel(w: Workspace, start: float, width: float) -> None:
    """Copy the kept columns of `panel_rows` to their table."""
    offset = w.kept_panels * (2 + NODES * w.kept_count)
    w.kept_table[offset], w.kept_table[offset + 1] = start, width
    for node in range(NODES):
        for i in range(w.kept_count):
            value = w.panel_rows[node * w.panel_columns + w.kept_columns[i]]
            w.kept_table[offset + 2 + node * w.kept_count + i] = value
    w.kept_panels += 0 if w.replays else 1


def cover_with_panels(w: Workspace, end: float, widest: float) -> int:
    """Cover the time from `covered_time` to `end` with panels, halving those that are rough."""
    while w.covered_time < end:
        if w.kept_panels == w.kept_capacity:
            return PAUSED
        start, width = w.covered_time, min(w.panel_width, widest)
        count = math.ceil((end - start) / width - 0.25)
        stop = start + (end - start) / count if count > 1 else end
        stop = stop if stop > start else end
        is_ready, w.rows_ready = w.rows_ready == NODES and start == w.time and stop == end, 0
        if is_ready or fill_panel(w, start, stop, NOTHING):
            # Beside a singular position, loads are round-off or have no bound. A cubic has no tail.
            # A flexible body's loads are as rough as its step allows, however narrow the panel.
            has_tail = not (is_cubic_panel(w, start, stop) or (w.part_count > 0 and w.implicit != 0))
            rough = roughness(w) if w.crossing_speed == 0.0 and has_tail else 0.0
            if rough > 1.0 and stop - start > max(w.min_panel_fraction * widest, TIME_NOISE * stop):
                w.panel_width = 0.5 * (stop - start)
                continue
            # A kink is closed in on. Loads that stay rough are noise, or grow without bound towards a jam.
            w.min_panel_fraction = min(
                max((4.0 if rough > 1.0 else 0.5) * w.min_panel_fraction, NARROWEST_PANEL), 1.0
            )
            add_panel(w, start, stop - start)
            w.last_row_time = stop
            growth = min(0.9 * max(rough, MIN_ROUGHNESS) ** (-1.0 / 7.0), 2.0)
            w.panel_width = (
                max(growth, 1.0) * (stop - start) if stop < end else max(growth * width, w.panel_width)
            )
        elif w.fault == OUT_OF_CAPACITY:
            return w.fault
        w.covered_time = stop
    return DONE


def widest_panel(w: Workspace) -> float:
    """Of those that cover the accepted step alone."""
    return (w.step_end - w.time) / max(math.ceil(w.step_turn / LARGEST_TURN), 1)


def accumulate_step(w: Workspace) -> int:
    """Add the accepted step to the statistics."""
    duration = w.step_end - w.time
    if w.ends_in_event and w.ends_at_corner and duration < FLICKER * w.end_time:
        return DONE
    return cover_with_panels(w, w.step_end, widest_panel(w))


def accumulate_from_tape(w: Workspace) -> int:
    """Add the steps on the tape. Those that follow each other smoothly share their panels."""
    w.replays, w.tape_record, first = 1, -1, 0
    for cluster in range(w.cluster_count):
        w.is_regularised[cluster] = 0
    while first < w.tape_count:
        last, widest = find_run_of_records(w, first)
        w.tape_first, w.tape_last, w.tape_record = first, last, -1
        w.covered_time, w.rows_ready = start_run_of_records(w, first), 0
        if last == first:
            w.panel_width = math.inf
        if seek_record(w, w.covered_time):
            cover_with_panels(w, end_of_record(w, last), widest_panel(w) if w.is_driven else widest)
        first = last + 1
    return DONE


def keep_sampled_statistics(w: Workspace) -> None:
    """Loads grow without bound towards a lock-up, so a run that fails is summed up to its last sample."""
    w.sampled_time = w.step_end
    copy(w.statistics, w.sampled_statistics, ENTRIES * w.panel_columns)
