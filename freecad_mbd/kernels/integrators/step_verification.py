"""Checking an accepted step at other points than its stages: samples, the nodes of its panel, and probes.

There the interpolant must obey the equations of motion, and book the work that the loads do; and no gap may
have shut, or anything else happened. A step that fails is taken again, so that it ends at that point.
"""

import math

from ..codes import CONTACT_GAP, FORCE_COLUMNS, POSITION, TIME, VELOCITY
from ..contact.unilateral import is_compliant
from ..lobatto import NODES, fit_polynomial, polynomial_at
from ..output.columns import contact_column, force_column
from ..register_machine import run_program
from ..workspace import Workspace
from .dop853 import interpolated_change, save_rates
from .radau import solve_real
from .tableau import STAGES

# The defect times the step, in allowed errors. A sound interpolant is an order below its step, and has less.
LARGEST_DEFECT = 2000.0
# As shares of a step: its end is the integrator's own point, and one that fails is not cut by more at once.
LAST_AUDITED, SHORTEST_RETAKE = 0.99, 1e-3
# As a share of the mechanism's size: outlines that are drawn tight overlap by less.
DEEP = 1e-3
# A Python function cannot be looked into, so it is called at so many even times of a run.
PROBES = 10_000


def is_verifiable(w: Workspace, share: float) -> bool:
    """Near a singular position, round-off outweighs the defect."""
    for cluster in range(w.cluster_count):
        if w.is_regularised[cluster]:
            return False
    return 0.0 < share < LAST_AUDITED and w.crossing_speed == 0.0


def reject(w: Workspace, share: float) -> None:
    if w.retry_fraction == 0.0:
        w.retry_fraction = max(share, SHORTEST_RETAKE)


def check_defect(w: Workspace, step: float, share: float) -> None:
    """Compare the rates of the last evaluation, which was of `trial`, with the interpolant's."""
    if not is_verifiable(w, share):
        return
    n = w.state_count
    save_rates(w, STAGES)
    for i in range(n):
        w.corrections[3 * i] = w.stages[STAGES * n + i] - interpolated_change(w, i, share)[1] / step
    if w.implicit:
        solve_real(w, step)  # which filters out the stiff part
    for i in range(n - w.site_count):
        defect = step * w.corrections[3 * i]
        if w.implicit:  # its samples have been moved by most of their defect already
            defect = w.corrections[3 * i] + w.trial[i] - w.state[i] - interpolated_change(w, i, share)[0]
        if not abs(defect) <= LARGEST_DEFECT * w.error_scale[i]:
            reject(w, share)


def outlines_overlap(w: Workspace) -> bool:
    """By the gaps in `output_row`. Between searches, no margin watches the edges that do not touch."""
    overlaps = False
    for contact in range(w.contact_count if w.level_count > 0 else 0):
        if not is_compliant(w, w.contact_sites[contact]):
            overlaps = overlaps or w.output_row[contact_column(w, contact) + CONTACT_GAP] < -DEEP * w.length
    return overlaps


def law_on_panel(w: Workspace, element: int, share: float) -> float:
    """A force's law at a share of the panel, whose position and velocity are in `opaque_inputs`."""
    x, time = 2.0 * share - 1.0, w.time + share * (w.step_end - w.time)
    w.program_inputs[TIME] = min(max(time, w.law_start), w.law_stop)
    w.program_inputs[POSITION] = polynomial_at(w.opaque_position, x) - w.force_rest[element]
    w.program_inputs[VELOCITY] = polynomial_at(w.opaque_velocity, x)
    if w.force_side[element] * w.program_inputs[POSITION] < 0.0:
        return 0.0  # a slack spring's law is not called
    return run_program(w, w.force_law[element])


def worst_probe_time(w: Workspace, element: int) -> float:
    """When in the accepted step an opaque law is furthest from what its nodes foretell; nan if never."""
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
    spacing, worst, largest = w.end_time / PROBES, math.nan, 1e-9 * abs(w.powers[0])
    for probe in range(int(w.time / spacing) + 1, int(w.step_end / spacing) + 1):
        share = (probe * spacing - w.time) / (w.step_end - w.time)
        surprise = abs(law_on_panel(w, element, share) - polynomial_at(w.powers, 2.0 * share - 1.0))
        if not surprise <= largest:
            worst, largest = probe * spacing, surprise
    return worst
