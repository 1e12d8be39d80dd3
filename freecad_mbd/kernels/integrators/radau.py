"""One step of Radau IIA of order 5, 9 or 13, for stiff motion (Hairer and Wanner, Solving ODEs II, IV.8).

The stages' increments Z solve Z = h A F(y + Z), by Newton's method with a Jacobian J. In the eigenvectors
of A that splits into one real system and some complex ones. J is found in closed form or by differences, as
implicit_setup.py chooses, and is kept from step to step while that pays.
"""

import math

from ..codes import STAGE
from ..dynamics.articulated_inertia import find_basis
from ..float_limits import HUGE
from ..kinematics.loop_closure import has_loops
from ..kinematics.singular_positions import round_off
from ..spatial_algebra import copy, fill
from ..workspace import Workspace
from .difference_jacobian import factor_systems, find_jacobian, solve_dense_complex, solve_dense_real
from .dop853 import evaluate_stage, note_pivot
from .error_control import find_error_scales
from .implicit_residuals import complete_residuals, weigh_residuals
from .implicit_setup import tangent_work
from .radau_coefficients import (
    FEWEST_STAGES,
    FROM_EIGEN,
    MOST_STAGES,
    SLOPES,
    START_SLOPE,
    TO_EIGEN,
    TO_INTERPOLANT,
    add_lanes,
    node_of,
    root_of,
    transform_lanes,
)
from .tableau import END_STAGE
from .tangent_matrices import find_tangent_matrices
from .tangent_solver import factor_tangent, solve_tangent
from .tangent_ties import find_tie_rows

QUICK_ITERATIONS, MOST_ITERATIONS = 3, 7
# The fraction of the allowed error that the iteration may leave. It shows as force in a stiff spring.
NEWTON_TOLERANCE = 3e-3
NEWTON_STRAIN = 2e-2  # the same with flexible bodies, whose allowed error is one of force already
DIVERGING = 0.9  # the rate of convergence at which Newton's method is given up
KEPT_TURN = 0.02  # rad; the closed form is found again once a body may have turned so far
ITERATION_WORK = 2.0  # in evaluations, for each stage


def solve_first_lane(w: Workspace, step: float) -> None:
    """Solve (root / h - J) x = the first lane of `corrections` in place. It must have been weighed."""
    if w.takes_differences:
        solve_dense_real(w, step)
    else:
        solve_tangent(w, 0, root_of(w, 0, step))


def solve_real(w: Workspace, step: float) -> None:
    """The same for one that has not, at the state last evaluated."""
    if not w.takes_differences:
        weigh_residuals(w, w.corrections, w.tie_targets, 0)
    solve_first_lane(w, step)


def renew_tangent(w: Workspace, step: float, systems: int) -> bool:
    """Find the closed form at the state last evaluated, and factor so many systems."""
    for cluster in range(w.cluster_count if w.takes_inverse else 0):  # inverse dynamics does without it
        if has_loops(w, cluster) and not find_basis(w, cluster, True):
            return False
    find_tangent_matrices(w)
    find_tie_rows(w)
    w.work += tangent_work(w)
    w.jacobian_age, w.factored_step, w.tangent_turn, w.stale_work = 0, 0.0, 0.0, 0.0
    w.forgone_work = 0.0
    for system in range(systems):
        if not factor_tangent(w, system, root_of(w, system, step)):
            return False
    w.factored_step = step
    return True


def guess_increments(w: Workspace, step: float) -> None:
    """Continue the last step's polynomial, if that step led straight to this one."""
    n = w.state_count
    fill(w.increments, 0, w.implicit * n, 0.0)
    for stage in range(w.implicit if w.polynomial_step > 0.0 else 0):
        fraction, term = 1.0 + node_of(w, stage) * step / w.polynomial_step, 1.0
        for row in range(w.implicit):
            term *= 1.0 - fraction if row % 2 else fraction
            weight = term if row > 0 else term - 1.0
            for i in range(n):
                w.increments[stage * n + i] += weight * w.interpolant[row * n + i]


def find_residuals(w: Workspace, stage: int, step: float) -> bool:
    """Evaluate a stage, and put F less the slope of the stages' polynomial in its lane of `residuals`."""
    n, Z, lane = w.state_count, w.increments, stage * w.state_count
    for i in range(n):
        w.trial[i], w.residuals[lane + i] = w.state[i] + Z[lane + i], 0.0
    add_lanes(w, SLOPES + stage, -1.0 / step, Z, w.residuals, stage, n)
    solved = complete_residuals(w, w.time + node_of(w, stage) * step, w.residuals, w.tie_residuals, stage)
    note_pivot(w, node_of(w, stage))
    w.work += 1.0
    for k in range(w.freedom_count if solved and not w.takes_differences else 0):
        if w.solved_in[k] >= 0:
            Z[lane + w.position_count + k] = w.u[k] - w.state[w.position_count + k]
    return solved


def improve_increments(w: Workspace, step: float) -> float:
    """One of Newton's iterations. Returns the change over the allowed error, or infinity."""
    n, systems = w.state_count, (w.implicit + 1) // 2
    w.step_work += w.implicit
    for stage in range(
        w.implicit
    ):  # the middle one is last, since the solves take the loops as they then are
        if not find_residuals(w, (systems + stage) % w.implicit, step):
            return math.inf
    transform_lanes(w, TO_EIGEN, w.residuals, w.corrections, n)
    if w.takes_differences:
        solve_dense_real(w, step)
        solve_dense_complex(w, step)
    elif w.jacobian_age >= 0 or renew_tangent(w, step, systems):
        transform_lanes(w, TO_EIGEN, w.tie_residuals, w.tie_targets, w.tie_count)
        for system in range(systems):
            solve_tangent(w, system, root_of(w, system, step))
    else:
        return math.inf
    transform_lanes(w, FROM_EIGEN, w.corrections, w.residuals, n)
    for i in range(w.implicit * n):
        w.increments[i] += w.residuals[i]
    largest = 0.0
    for i in range(n - w.site_count if w.takes_differences else n - w.integral_count):
        square = 0.0
        for stage in range(w.implicit):
            square += w.residuals[stage * n + i] * w.residuals[stage * n + i]
        largest = max(largest, square / (w.error_scale[i] * w.error_scale[i]))
    return math.sqrt(largest * FEWEST_STAGES / w.implicit) if largest < HUGE else math.inf


def solve_increments(w: Workspace, step: float) -> bool:
    """Iterate for Z, and count the `iterations`."""
    if w.takes_differences and step != w.factored_step and not factor_systems(w, step):
        return False
    guess_increments(w, step)
    last, rate, allowed = 0.0, 0.5, NEWTON_STRAIN if w.part_count > 0 else NEWTON_TOLERANCE
    for iteration in range(MOST_ITERATIONS):
        size, w.iterations = improve_increments(w, step), iteration + 1
        if iteration > 0:
            rate = size / last
        # The closed form holds one pose, so its first change may cause a larger error in a stiff direction.
        is_judged = iteration > 1 or w.takes_differences != 0
        if size == math.inf or (is_judged and rate >= DIVERGING and size > allowed):
            return False
        if size <= allowed or (rate < DIVERGING and rate / (1.0 - rate) * size <= allowed):
            return True
        last = size
    return False


def age_jacobian(w: Workspace) -> None:
    """After an accepted step: ask for a new one once the old one has cost more than that would."""
    if w.jacobian_age == 0:
        w.fresh_iterations = w.iterations
    w.stale_work += ITERATION_WORK * w.implicit * max(w.iterations - w.fresh_iterations, 0)
    w.tangent_turn += w.step_turn
    if w.takes_differences:
        is_stale = w.iterations > QUICK_ITERATIONS
    else:
        is_stale = w.tangent_turn > KEPT_TURN or w.stale_work > tangent_work(w)
    w.jacobian_age = -1 if is_stale else w.jacobian_age + 1


def try_implicit_step(w: Workspace, step: float) -> float:
    """Take a step to `next_state`, and evaluate that if it passes. Returns its error over the tolerance."""
    n = w.state_count
    copy(w.state, w.next_state, n)
    find_error_scales(w, step, w.tolerance)
    if not w.takes_differences and step != w.factored_step:
        w.jacobian_age = -1
    while True:
        if w.takes_differences and w.jacobian_age < 0 and not find_jacobian(w):
            return math.inf
        if solve_increments(w, step):
            break
        if w.jacobian_age <= 0:
            return math.inf
        w.jacobian_age = -1
    for i in range(n):
        w.next_state[i] = w.trial[i] = w.state[i] + w.increments[(w.implicit - 1) * n + i]
        w.corrections[i] = w.stages[i]
    add_lanes(w, START_SLOPE, -1.0 / step, w.increments, w.corrections, 0, n)
    solve_real(w, step)  # which filters out the stiff part of the estimate
    find_error_scales(w, step, max(w.tolerance, round_off(w)))
    error = 0.0
    for i in range(n):
        error = max(error, abs(w.corrections[i]) / w.error_scale[i])
    return error if error > 1.0 or evaluate_stage(w, END_STAGE, 1.0, step, STAGE) else math.inf


def build_polynomial(w: Workspace, step: float) -> None:
    """The polynomial through the accepted stages, as dop853.py's interpolant."""
    n = w.state_count
    transform_lanes(w, TO_INTERPOLANT, w.increments, w.interpolant, n)
    fill(w.interpolant, w.implicit * n, MOST_STAGES * n, 0.0)
    w.polynomial_step = step
