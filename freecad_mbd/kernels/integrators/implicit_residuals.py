"""The residuals F - slope of the implicit method. The closed form needs those of the rates times M.

That product is taken at each stage's own pose: an outdated M would spill stiff forces into soft motions. It
is the force that the slope leaves unbalanced, so while no site acts, inverse dynamics alone gives it.
"""

from ..array_types import Floats
from ..codes import HELD, STAGE
from ..contact.unilateral import clear_efforts, site_motion
from ..dynamics.articulated_inertia import (
    find_body_inertias,
    inward_pass,
    momentum,
    outward_pass,
    root_offset,
)
from ..dynamics.flexible_bodies import add_elastic_inertia
from ..dynamics.force_elements import apply_forces
from ..dynamics.forward_dynamics import find_bias_wrenches, find_loop_biases
from ..kinematics.forward_kinematics import body_twist_at
from ..kinematics.loop_closure import has_loops
from ..kinematics.loop_solver import pass_efforts_on, solve_loops
from ..nonsmooth.equations_of_motion import add_drive_power, evaluate, update_geometry
from ..nonsmooth.law_channels import read_channels
from ..spatial_algebra import add_scaled6, add_to_six, copy, set_six, six_at, vec_at, wrench_from
from ..workspace import Workspace
from .dop853 import load_trial, save_rates
from .tangent_solver import least_inertia


def find_needed_forces(w: Workspace, accelerations: Floats, loaded: float) -> None:
    """Put in `row_forces` M a, and with `loaded` = 1 also the bias less the applied forces.

    It completes the dependent accelerations, and leaves the bodies' in `A_WB`.
    """
    for cluster in range(w.cluster_count):
        if has_loops(w, cluster):
            if loaded != 0.0:
                find_loop_biases(w, cluster)
            solve_loops(w, cluster, loaded != 0.0, accelerations, 0)
        A_WRoot = body_twist_at(w, w.A_WB, w.cluster_root[cluster], vec_at(w.p_WC, cluster))
        outward_pass(w, cluster, A_WRoot, loaded, accelerations, 0)
    for body in range(1, w.body_count):
        inertial = momentum(w, body, six_at(w.A_WB, body))
        set_six(w.subtree_wrench, body, add_scaled6(inertial, six_at(w.bias_wrench, body), loaded))
    for part in range(w.part_count):
        add_elastic_inertia(w, part, accelerations, 0, w.subtree_wrench, w.elastic_momentum)
    for cluster in range(w.cluster_count - 1, -1, -1):
        first, passed = w.cluster_freedoms[cluster], inward_pass(w, cluster)
        if w.cluster_root[cluster] != 0:
            passed = wrench_from(passed, root_offset(w, cluster))
            add_to_six(w.subtree_wrench, w.cluster_root[cluster], passed, 1.0)
        for k in range(first, w.cluster_freedoms[cluster + 1]):
            inertial_effort = w.rotor_inertia[k] * accelerations[k] + w.elastic_momentum[k]
            w.row_forces[k] = w.residual[k] + inertial_effort - loaded * w.applied[k]
        pass_efforts_on(w, cluster, w.row_forces)


def weigh_residuals(w: Workspace, residuals: Floats, tied: Floats, lane: int) -> None:
    """Multiply the independent rates' entries in a lane by M, and for `tied` by H, as last evaluated.

    The dependent rates need no correction of their own.
    """
    rates, first = w.tangent_rates, lane * w.state_count + w.position_count
    copy(w.A_WB, w.kept_accelerations, 6 * w.body_count)
    for k in range(w.freedom_count):
        rates[k] = residuals[first + k] if w.freedom_row[k] >= 0 else 0.0
    find_needed_forces(w, rates, 0.0)
    for k in range(w.freedom_count):
        if w.freedom_row[k] >= 0:
            residuals[first + k] = w.row_forces[k] + least_inertia(w, k) * rates[k]
        elif w.solved_in[k] >= 0:
            residuals[first + k] = 0.0
    for tie in range(w.tie_count if w.site_count > 0 else 0):
        entry = w.tie_entry[tie]
        tied[lane * w.tie_count + tie] = site_motion(w, entry // 3, rates, w.A_WB)[entry % 3]
    copy(w.kept_accelerations, w.A_WB, 6 * w.body_count)


def evaluate_inverse(w: Workspace, time: float, residuals: Floats, first: int) -> bool:
    """Find `row_forces` and the integrals' rates, for the accelerations -`residuals[first + k]`."""
    w.evaluations += 1
    if not update_geometry(w, time, False):
        return False
    find_body_inertias(w)
    if w.reading_count > 0:
        read_channels(w)
    find_bias_wrenches(w)
    if not apply_forces(w):
        return False
    for k in range(w.freedom_count):
        w.u_dot[k] = w.drive_acceleration[k] if w.status[k] == HELD else -residuals[first + k]
    find_needed_forces(w, w.u_dot, 1.0)
    if w.is_driven:
        clear_efforts(w, 1.0)
        add_drive_power(w)
    return True


def complete_residuals(w: Workspace, time: float, residuals: Floats, tied: Floats, lane: int) -> bool:
    """Turn a lane that holds minus a slope into the residuals at `trial`, as the solves need them."""
    n, start = w.state_count, lane * w.state_count
    first = start + w.position_count
    if not load_trial(w):
        return False
    if not (evaluate_inverse(w, time, residuals, first) if w.takes_inverse else evaluate(w, time, STAGE)):
        return False
    save_rates(w, 1)
    for i in range(n):
        residuals[start + i] += w.stages[n + i]
    if w.takes_inverse:
        for k in range(w.freedom_count):
            if w.freedom_row[k] >= 0:
                residuals[first + k] = -w.row_forces[k]
            elif w.solved_in[k] >= 0:
                residuals[first + k] = 0.0
    elif not w.takes_differences:
        weigh_residuals(w, residuals, tied, lane)
    return True
