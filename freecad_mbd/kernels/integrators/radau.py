"""One step of Radau IIA of order 5, for stiff motion (Hairer and Wanner, Solving ODEs II, IV.8).

The stages' increments Z solve Z = h A F(y + Z), by Newton's method with a Jacobian J. In the eigenvectors
of A that splits into one real and one complex system. J is found in closed form for each step, or by
differences and kept from step to step; implicit_setup.py chooses.
"""

import math

from ..codes import STAGE
from ..float_limits import HUGE
from ..kinematics.singular_positions import round_off
from ..nonsmooth.equations_of_motion import evaluate
from ..spatial_algebra import add, copy, dot, fill, norm, rotate, set_vec, vec_at
from ..workspace import Workspace
from .difference_jacobian import factor_systems, find_jacobian, solve_dense_complex, solve_dense_real
from .dop853 import evaluate_stage, interpolated_change, load_state, save_rates
from .error_control import find_error_scales
from .implicit_setup import tangent_work
from .tableau import COMPLEX_ROOT, END_STAGE, FROM_EIGEN, RADAU_ERROR, RADAU_NODES, REAL_ROOT, TO_EIGEN
from .tangent_matrices import find_tangent_matrices
from .tangent_solver import factor_tangent, solve_tangent, weigh_residuals

MOST_ITERATIONS = 7
# The fraction of the allowed error that the iteration may leave. It shows as force in a stiff spring.
NEWTON_TOLERANCE = 3e-3
NEWTON_STRAIN = 2e-2  # the same with flexible bodies, whose allowed error is one of force already
DIVERGING = 0.9  # the rate of convergence at which Newton's method is given up
RELAXED = 1e-4  # as a fraction of the allowed error
RELAXED_STRAIN = 1.0  # and that with flexible bodies


def solve_real(w: Workspace, step: float) -> None:
    """Solve (root / h - J) x = the first lane of `corrections` in place, at the state last evaluated."""
    if w.takes_differences:
        solve_dense_real(w, step)
    else:
        weigh_residuals(w, 0)
        solve_tangent(w, w.real_factors, complex(REAL_ROOT / step, 0.0), 0, 1)


def renew_tangent(w: Workspace, step: float) -> bool:
    """Find and factor the closed form at the state last evaluated."""
    find_tangent_matrices(w)
    w.work += tangent_work(w)
    real, other = complex(REAL_ROOT / step, 0.0), complex(COMPLEX_ROOT[0] / step, COMPLEX_ROOT[1] / step)
    return factor_tangent(w, w.real_factors, real) and factor_tangent(w, w.complex_factors, other)


def cubic_at(w: Workspace, i: int, fraction: float) -> float:
    """The change of an entry of the state at a fraction of the last step."""
    n, F = w.state_count, w.interpolant
    return fraction * (F[i] + (1.0 - fraction) * (F[n + i] + fraction * F[2 * n + i]))


def guess_increments(w: Workspace, step: float) -> None:
    """Continue the last step's polynomial, if that step led straight to this one."""
    for i in range(w.state_count):
        for stage in range(3):
            guess = 0.0
            if w.cubic_step > 0.0:
                guess = cubic_at(w, i, 1.0 + RADAU_NODES[stage] * step / w.cubic_step) - w.interpolant[i]
            w.increments[3 * i + stage] = guess


def find_residuals(w: Workspace, stage: int, step: float) -> bool:
    """Evaluate a stage, and put F less the slope of the stages' polynomial in its lane of `corrections`."""
    n, Z = w.state_count, w.increments
    for i in range(n):
        w.trial[i] = w.state[i] + Z[3 * i + stage]
    if not evaluate_stage(w, 1 + stage, RADAU_NODES[stage], step, STAGE):
        return False
    slopes = vec_at(w.radau_slopes, stage)
    for i in range(n):
        w.corrections[3 * i + stage] = w.stages[(1 + stage) * n + i] - dot(slopes, vec_at(Z, i)) / step
    if not w.takes_differences:
        weigh_residuals(w, stage)
        for k in range(w.freedom_count):
            if w.solved_in[k] >= 0:
                Z[3 * (w.position_count + k) + stage] = w.u[k] - w.state[w.position_count + k]
    return True


def improve_increments(w: Workspace, step: float, is_first: bool) -> float:
    """One of Newton's iterations. Returns the change over the allowed error, or infinity."""
    n = w.state_count
    for stage in (0, 2, 1):  # the middle one is last, since the solves take the loops as they then are
        if not find_residuals(w, stage, step):
            return math.inf
    for i in range(n):
        set_vec(w.corrections, i, rotate(TO_EIGEN, vec_at(w.corrections, i)))
    if w.takes_differences:
        solve_dense_real(w, step)
        solve_dense_complex(w, step)
    elif not is_first or renew_tangent(w, step):
        solve_tangent(w, w.real_factors, complex(REAL_ROOT / step, 0.0), 0, 1)
        solve_tangent(w, w.complex_factors, complex(COMPLEX_ROOT[0] / step, COMPLEX_ROOT[1] / step), 1, 2)
    else:
        return math.inf
    largest = 0.0
    for i in range(n):
        change = rotate(FROM_EIGEN, vec_at(w.corrections, i))
        set_vec(w.increments, i, add(vec_at(w.increments, i), change))
        if i < (n - w.site_count if w.takes_differences else n - w.integral_count):
            largest = max(largest, norm(change) / w.error_scale[i])
    return largest if largest < HUGE else math.inf


def solve_increments(w: Workspace, step: float) -> bool:
    """Iterate for Z. Slow convergence asks for a new Jacobian at the next step."""
    if w.takes_differences and step != w.factored_step and not factor_systems(w, step):
        return False
    guess_increments(w, step)
    last, rate, allowed = 0.0, 0.5, NEWTON_STRAIN if w.part_count > 0 else NEWTON_TOLERANCE
    for iteration in range(MOST_ITERATIONS):
        size = improve_increments(w, step, iteration == 0)
        if iteration > 0:
            rate = size / last
        if size == math.inf or (rate >= DIVERGING and size > allowed):
            return False
        if size <= allowed or rate / (1.0 - rate) * size <= allowed:
            if iteration > 2:
                w.jacobian_age = -1
            return True
        last = size
    return False


def try_implicit_step(w: Workspace, step: float) -> float:
    """Take a step to `next_state`, which is the last evaluation. Returns its error over the tolerance."""
    n = w.state_count
    copy(w.state, w.next_state, n)
    find_error_scales(w, step, w.tolerance)
    while True:
        if w.takes_differences and w.jacobian_age < 0 and not find_jacobian(w):
            return math.inf
        if solve_increments(w, step):
            break
        if w.jacobian_age == 0 or not w.takes_differences:
            return math.inf
        w.jacobian_age = -1
    for i in range(n):
        w.next_state[i] = w.trial[i] = w.state[i] + w.increments[3 * i + 2]
        w.corrections[3 * i] = w.stages[i] + dot(RADAU_ERROR, vec_at(w.increments, i)) / step
    if not evaluate_stage(w, END_STAGE, 1.0, step, STAGE):
        return math.inf
    solve_real(w, step)  # which filters out the stiff part of the estimate
    find_error_scales(w, step, max(w.tolerance, round_off(w)))
    error = 0.0
    for i in range(n):
        error = max(error, abs(w.corrections[3 * i]) / w.error_scale[i])
    return error


def relax_interpolated(w: Workspace, step: float, fraction: float) -> None:
    """Move the interpolated state in `trial` to where its stiff forces give the polynomial's own rates.

    An error that is well within the tolerance would otherwise show as a large force in a stiff spring. This
    is an implicit Euler step from the polynomial, so what is not stiff hardly moves.
    """
    n = w.state_count
    for _ in range(MOST_ITERATIONS):
        load_state(w, w.trial)
        if not evaluate(w, w.time + fraction * step, STAGE):
            break
        save_rates(w, 1)
        for i in range(n):
            change, slope = interpolated_change(w, i, fraction)
            moved = w.trial[i] - w.state[i] - change
            w.corrections[3 * i] = w.stages[n + i] - (slope + REAL_ROOT * moved) / step
        solve_real(w, step)
        largest = 0.0
        for j in range(w.core_count):
            i = w.core[j]
            w.trial[i] += w.corrections[3 * i]
            largest = max(largest, abs(w.corrections[3 * i]) / w.error_scale[i])
        if largest < (RELAXED_STRAIN if w.part_count > 0 else RELAXED):
            break
    load_state(w, w.trial)


def build_cubic(w: Workspace, step: float) -> None:
    """The polynomial through the accepted stages, in the form of dop853.py's interpolant."""
    n, (first, second, _) = w.state_count, RADAU_NODES
    fill(w.interpolant, 3 * n, 7 * n, 0.0)
    for i in range(n):
        z = vec_at(w.increments, i)
        early, late = (z[0] / first - z[2]) / (1.0 - first), (z[1] / second - z[2]) / (1.0 - second)
        slope = (late - early) / (second - first)
        w.interpolant[i], w.interpolant[n + i], w.interpolant[2 * n + i] = z[2], early - first * slope, slope
    w.cubic_step = step
    if w.jacobian_age >= 0:
        w.jacobian_age += 1
