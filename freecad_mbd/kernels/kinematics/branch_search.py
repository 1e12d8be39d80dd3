"""Leaving a pose that may be singular: a step along a first-order motion, and back onto the nearest branch.

Unlike `close_loops`, Newton's method chooses its pivots afresh in each iteration, since the rank changes.
"""

from ..codes import CONVERGED_FAST, CONVERGED_SLOWLY, DIVERGED
from ..float_limits import TINY
from ..spatial_algebra import add_to_six, angular, join, linear, scaled, six_at, subtract, twist_at, vec_at
from ..workspace import Workspace
from .forward_kinematics import displace, place_cluster, scaled_max_norm
from .loop_closure import CORRECTION_ROUND_OFF, find_loop_residuals, newton_correction
from .loop_solver import RANK_THRESHOLD, factor_loops, solve_loops

RANK_STEP = 1e-2  # rad: how far from a pose its rank is taken
# A loop is closed if its residual is no more than the entries that count as zero can open over that step.
CLOSED = 3.0 * RANK_THRESHOLD * RANK_STEP
SURELY_CLOSED = 1e-7  # as a share of the step; only then does a rank count in `cluster_rank`
SLOW_CORRECTION = 1e-7  # rad: with the loops closed, quadratic convergence would soon be below this
MAX_ITERATIONS = 40


def add_shortcut_residuals(w: Workspace, cluster: int) -> float:
    """Residuals are measured round the tree, so a loop through another's closing link adds that one's.

    Returns the largest entry of `loop_rhs`.
    """
    largest = 0.0
    for loop in range(w.cluster_loops[cluster], w.cluster_loops[cluster + 1]):
        for member in range(w.loop_members[loop], w.loop_members[loop + 1]):
            other = w.link_pose[w.member_link[member]] - w.body_count  # the loop that it closes, if any
            if other >= 0 and other != loop:
                rows = six_at(w.loop_residual, other)
                twist = join(angular(rows), scaled(linear(rows), w.loop_length[other]))
                twist = twist_at(twist, subtract(vec_at(w.p_WL, loop), vec_at(w.p_WL, other)))
                rows = join(angular(twist), scaled(linear(twist), 1.0 / w.loop_length[loop]))
                add_to_six(w.loop_rhs, loop, rows, w.member_sign[member])
        for row in range(6 * loop, 6 * loop + 6):
            largest = max(largest, abs(w.loop_rhs[row]))
    return largest


def factor_off_branch(w: Workspace, cluster: int) -> bool:
    """Place a cluster whose loops need not be closed, and factor them. Sets `cluster_residual`."""
    place_cluster(w, cluster, w.q)
    find_loop_residuals(w, cluster)
    w.cluster_residual[cluster] = add_shortcut_residuals(w, cluster)
    # Off the branch, a redundant row shows entries as large as the residual.
    return factor_loops(w, cluster, max(RANK_THRESHOLD, 10.0 * w.cluster_residual[cluster]))


def step_along_perturbation(w: Workspace, cluster: int) -> float:
    """Move by `perturbation_size` along the motion whose independent rates are those of `perturbation`.

    Returns the size of that motion before it was scaled.
    """
    first, end = w.cluster_freedoms[cluster], w.cluster_freedoms[cluster + 1]
    solve_loops(w, cluster, False, w.perturbation, 0)
    size = scaled_max_norm(w, first, end, w.perturbation)
    for k in range(first, end):
        w.perturbation[k] *= w.perturbation_size / max(size, TINY)
    displace(w, cluster, w.perturbation)
    return size


def close_on_nearest_branch(w: Workspace, cluster: int, stops_early: bool) -> int:
    """Returns how Newton's method converged. It only halves its distance to a singular pose.

    Its corrections are added to `perturbation`, and `cluster_rank` is the highest rank with the loops closed.
    Only if it `stops_early` is slow convergence noticed. That needs a step of about RANK_STEP: after a much
    shorter one, the loops count as closed before the branch is reached.
    """
    w.cluster_rank[cluster], closed_for = 0, 0
    for _ in range(MAX_ITERATIONS):
        if not factor_off_branch(w, cluster):
            break
        residual = w.cluster_residual[cluster]
        if residual < SURELY_CLOSED * w.perturbation_size:
            rank = 0
            for loop in range(w.cluster_loops[cluster], w.cluster_loops[cluster + 1]):
                rank += w.loop_rank[loop]
            w.cluster_rank[cluster] = max(w.cluster_rank[cluster], rank)
        size = newton_correction(w, cluster)
        if size <= CORRECTION_ROUND_OFF:
            return CONVERGED_FAST if residual < CLOSED else DIVERGED
        if not size < 1.0:
            break
        closed_for = closed_for + 1 if stops_early and residual < CLOSED else 0
        if closed_for >= 4 and size > SLOW_CORRECTION:
            return CONVERGED_SLOWLY
        if closed_for >= 6:  # round-off keeps it from converging further
            return CONVERGED_FAST
        displace(w, cluster, w.correction)
        for k in range(w.cluster_freedoms[cluster], w.cluster_freedoms[cluster + 1]):
            w.perturbation[k] += w.correction[k]
    return DIVERGED
