"""Checking an accepted step at other points than its stages: samples, the nodes of its panel, and probes.

There the interpolant must obey the equations of motion, with the energy terms (defect control); and no gap
may have shut, or anything else happened. A step that fails is taken again, so that it ends at that point.
"""

import math

from ..codes import CONTACT_GAP, FORCE_COLUMNS, POSITION, TIME, VELOCITY
from ..contact.unilateral import is_compliant
from ..kinematics.singular_positions import any_regularised
from ..lobatto import NODES, fit_polynomial, polynomial_at
from ..output.columns import contact_column, force_column
from ..output.output_row import fill_output_row
from ..register_machine import run_program
from ..workspace import Workspace
from .dop853 import interpolated_change, save_rates
from .law_guards import has_armed_conditions
from .radau import solve_real
from .tableau import STAGES

# The defect times the step, in allowed errors. A sound interpolant is an order below its step, and has less.
LARGEST_DEFECT = 2000.0
# As fractions of a step: its end is the integrator's own point, and one that fails is not cut by more at
# once.
LAST_VERIFIED, SHORTEST_RETRY = 0.99, 1e-3
# As a fraction of the mechanism's size: outlines that are drawn tight overlap by less.
DEEP = 1e-3
# A Python function cannot be looked into, so it is called at so many even times of a run.
PROBES = 10_000
PROBE_ROUND_OFF = 1e-9  # as a fraction of the law's value


def is_verifiable(w: Workspace, fraction: float) -> bool:
    """Whether a fraction of the step can be checked.

    Near a singular position round-off outweighs the defect.
    """
    return 0.0 < fraction < LAST_VERIFIED and w.crossing_speed == 0.0 and not any_regularised(w)


def reject(w: Workspace, fraction: float) -> None:
    """Ask for the step to be taken again, up to a fraction of it."""
    if w.retry_fraction == 0.0:
        w.retry_fraction = max(fraction, SHORTEST_RETRY)


def check_defect(w: Workspace, step: float, fraction: float) -> None:
    """Reject the step if the rates just evaluated at `trial` differ too much from the interpolant's."""
    if not is_verifiable(w, fraction):
        return
    n = w.state_count
    if not (w.implicit and w.is_relaxed):
        save_rates(w, STAGES)
        for i in range(n):
            w.corrections[i] = w.stages[STAGES * n + i] - interpolated_change(w, i, fraction)[1] / step
        if w.implicit:
            solve_real(w, step)  # which filters out the stiff part
    for i in range(n - w.site_count):
        defect = step * w.corrections[i]
        if w.implicit:  # its samples have been moved by most of their defect already
            defect = w.corrections[i] + w.trial[i] - w.state[i] - interpolated_change(w, i, fraction)[0]
        if not abs(defect) <= LARGEST_DEFECT * w.error_scale[i]:
            reject(w, fraction)


def outlines_overlap(w: Workspace) -> bool:
    """Whether `output_row` shows a deep overlap.

    Between searches, no margin covers the edges that are apart.
    """
    overlaps = False
    for contact in range(w.contact_count if w.level_count > 0 else 0):
        if not is_compliant(w, w.contact_sites[contact]):
            overlaps = overlaps or w.output_row[contact_column(w, contact) + CONTACT_GAP] < -DEEP * w.length
    return overlaps


def law_on_panel(w: Workspace, element: int, fraction: float) -> float:
    """A force's law at a fraction of the panel, for `opaque_position` and `opaque_velocity`."""
    x, time = 2.0 * fraction - 1.0, w.time + fraction * (w.step_end - w.time)
    w.program_inputs[TIME] = min(max(time, w.law_start), w.law_stop)
    w.program_inputs[POSITION] = polynomial_at(w.opaque_position, x) - w.force_rest[element]
    w.program_inputs[VELOCITY] = polynomial_at(w.opaque_velocity, x)
    if w.force_side[element] * w.program_inputs[POSITION] < 0.0:
        return 0.0  # a slack spring's law is not called
    return run_program(w, w.force_law[element])


def worst_probe_time(w: Workspace, element: int) -> float:
    """When in the accepted step a Python law is furthest from the polynomial of its nodes; nan if never."""
    readings = force_column(w, 0) + FORCE_COLUMNS * element
    fit_polynomial(w, w.panel_rows, readings + 1, w.panel_columns)
    for i in range(NODES):
        w.opaque_position[i] = w.powers[i]
    fit_polynomial(w, w.panel_rows, readings + 2, w.panel_columns)
    for i in range(NODES):
        w.opaque_velocity[i] = w.powers[i]
    for node in range(NODES):
        w.opaque_values[node] = law_on_panel(w, element, w.node_fraction[node])
    fit_polynomial(w, w.opaque_values, 0, 1)
    spacing, worst, largest = w.end_time / PROBES, math.nan, PROBE_ROUND_OFF * abs(w.powers[0])
    for probe in range(int(w.time / spacing) + 1, int(w.step_end / spacing) + 1):
        fraction = (probe * spacing - w.time) / (w.step_end - w.time)
        deviation = abs(law_on_panel(w, element, fraction) - polynomial_at(w.powers, 2.0 * fraction - 1.0))
        if not deviation <= largest:
            worst, largest = probe * spacing, deviation
    return worst


def shares_nodes(w: Workspace) -> bool:
    """Whether the search for events can leave the rows of its nodes for the statistics."""
    return w.has_statistics != 0 and not w.implicit and w.crossing_speed == 0.0


def store_row(w: Workspace, node: int) -> None:
    """Copy `output_row` to a node of the panel."""
    for i in range(w.column_count):
        w.panel_rows[node * w.panel_columns + i] = w.output_row[i]


def keep_node(w: Workspace) -> None:
    """Keep the row of the point just judged for events as the panel's next. A condition has filled it."""
    w.last_row_time = math.nan
    if has_armed_conditions(w) or fill_output_row(w, False):
        store_row(w, w.rows_ready)
        w.rows_ready += 1
