"""The efforts that hold a mechanism still, at its pose and at poses near it, for the stiffness of statics."""

from .codes import DONE, EXACT
from .contact.unilateral import mark_stuck_freedoms
from .integrators.law_guards import clear_signals
from .kinematics.forward_kinematics import displace
from .kinematics.loop_closure import check_loop_residuals, solve_kinematics
from .nonsmooth.equations_of_motion import evaluate
from .nonsmooth.stick_slip import select_modes
from .output.columns import EFFORT, freedom_column
from .output.output_row import fill_output_row
from .spatial_algebra import copy
from .workspace import Workspace


def displace_all(w: Workspace) -> None:
    for cluster in range(w.cluster_count):
        displace(w, cluster, w.travel)


def find_static_loads(w: Workspace) -> bool:
    """Fill `output_row` for the `creep_rates`."""
    if w.has_rough_joints and solve_kinematics(w, w.time, False):  # choosing the modes needs closed loops
        check_loop_residuals(w)
    copy(w.creep_rates, w.u, w.freedom_count)
    w.fault, w.peak_rate = DONE, 0.0
    solved = not w.has_rough_joints or select_modes(w)
    clear_signals(w)
    solved = solved and evaluate(w, w.time, EXACT) and fill_output_row(w, False)
    mark_stuck_freedoms(w, False)
    return solved


def find_nudged_efforts(w: Workspace) -> bool:
    """Fill `nudge_effort`, and come back."""
    n, solved = w.freedom_count, True
    copy(w.q, w.unnudged_q, w.position_count)
    copy(w.min_pivot, w.unnudged_pivot, w.cluster_count)
    for nudge in range(w.nudge_count):
        for k in range(n):
            w.travel[k] = w.nudge_travel[nudge * n + k]
        displace_all(w)
        solved = find_static_loads(w)
        for k in range(n):
            w.nudge_effort[nudge * n + k] = w.output_row[freedom_column(w, k) + EFFORT]
        copy(w.unnudged_q, w.q, w.position_count)
        copy(w.unnudged_pivot, w.min_pivot, w.cluster_count)
        if not solved:
            break
    return solved
