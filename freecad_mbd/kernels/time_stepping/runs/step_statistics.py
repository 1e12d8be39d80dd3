"""The statistics of a time step. It is of second order, so a parabola through three rows holds them."""

from ...array_types import Floats
from ...codes import CONTACT_COLUMNS
from ...lobatto import NODES
from ...sampling.dense_output import align_orientations
from ...sampling.running_statistics import ALIKE, DEPTH, ENTRIES, HEIGHT, INTEGRAL, SQUARE_INTEGRAL
from ...workspace import Workspace
from ...workspace.solid_run_fields import END, START
from .touch_columns import write_touch_loads
from .touch_loads import is_loaded


def raise_record(statistics: Floats, entry: int, value: float, time: float) -> None:
    """Update a DEPTH or a HEIGHT. Of peaks that are alike, the first keeps its time."""
    if value > statistics[entry]:
        if value > statistics[entry] + ALIKE * abs(value):
            statistics[entry + 1] = time
        statistics[entry] = value


def add_columns(
    rows: Floats, stride: int, count: int, statistics: Floats, first: int, start: float, step: float
) -> None:
    """Add `count` columns of three rows: those of the start, the middle and the end of the step."""
    for column in range(count):
        a, b, c = rows[column], rows[stride + column], rows[2 * stride + column]
        entry = ENTRIES * (first + column)
        slope, bend = 0.5 * (c - a), 0.5 * (a + c) - b  # of b + slope x + bend x^2, for x from -1 to 1
        mean = b + bend / 3.0
        statistics[entry + INTEGRAL] += step * mean
        statistics[entry + SQUARE_INTEGRAL] += step * (
            mean * mean + (slope * slope + bend * bend / 3.75) / 3.0
        )
        reach = abs(slope) + abs(bend)
        if reach - b > statistics[entry + DEPTH] or reach + b > statistics[entry + HEIGHT]:
            # A crest far off the middle may be a corner's overshoot; the nearest row is close to a true one.
            x = -0.5 * slope / bend if abs(slope) < abs(bend) else 0.0
            crest = b + x * (slope + x * bend)
            for node, value in ((-1.0, a), (x, crest), (1.0, c)):
                time = start + 0.5 * (node + 1.0) * step
                raise_record(statistics, entry + DEPTH, -value, time)
                raise_record(statistics, entry + HEIGHT, value, time)


def keep_panel(w: Workspace, start: float, step: float) -> None:
    """Put the kept columns' parabolas in the table of panels."""
    n, rows, offset = w.panel_columns, w.panel_rows, w.kept_panels * (2 + NODES * w.kept_count)
    w.kept_table[offset], w.kept_table[offset + 1] = start, step
    for i in range(w.kept_count):
        a, b, c = rows[w.kept_columns[i]], rows[n + w.kept_columns[i]], rows[2 * n + w.kept_columns[i]]
        for node in range(NODES):
            x = 2.0 * w.node_fraction[node] - 1.0
            w.kept_table[offset + 2 + node * w.kept_count + i] = b + x * (
                0.5 * (c - a) + x * (0.5 * (a + c) - b)
            )
    w.kept_panels += 1


def add_step(w: Workspace) -> None:
    """Add the step whose three rows are in `panel_rows`."""
    start, step = w.step_start, w.step_end - w.step_start
    for node in range(3):
        align_orientations(w, w.panel_rows, node * w.panel_columns, w.panel_orientation)
    add_columns(w.panel_rows, w.panel_columns, w.column_count, w.statistics, 0, start, step)
    if w.kept_count > 0:
        keep_panel(w, start, step)
    for touch in range(w.named_touches, w.touch_count):
        if is_loaded(w, touch, START) or (is_loaded(w, touch, END) and not w.ends_in_jump):
            for node in range(3):
                blend, w.row_fraction = 0.0 if w.ends_in_jump else 0.5 * node, 0.5 * node
                write_touch_loads(w, touch, blend, w.touch_rows, node * CONTACT_COLUMNS)
            first = touch * CONTACT_COLUMNS
            add_columns(
                w.touch_rows, CONTACT_COLUMNS, CONTACT_COLUMNS, w.touch_statistics, first, start, step
            )
            w.touch_duration[touch] += step
