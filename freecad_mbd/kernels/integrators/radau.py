"""One step of Radau IIA of order 5, for stiff motion (Hairer and Wanner, Solving ODEs II, IV.8).

The stages' increments Z solve Z = h A F(y + Z), by Newton's method with a Jacobian J that is kept from
step to step. In the eigenvectors of A that splits into one real and one complex system. F depends only on
the independent coordinates and rates, the core, so only their block of J is factored.
"""

import math

from ..codes import ENERGY_TERMS, FREE, STAGE
from ..float_limits import HUGE
from ..kinematics.forward_kinematics import quaternion_index
from ..kinematics.singular_positions import round_off
from ..matrices import factor_dense, solve_factored
from ..nonsmooth.equations_of_motion import evaluate
from ..spatial_algebra import add, add_scaled, copy, dot, fill, norm, rotate, set_vec, vec_at
from ..workspace import Workspace
from .dop853 import evaluate_stage, load_state, save_rates
from .error_control import find_error_scales, typical_size
from .tableau import COMPLEX_ROOT, END_STAGE, FROM_EIGEN, RADAU_ERROR, RADAU_NODES, REAL_ROOT, TO_EIGEN

MOST_ITERATIONS = 7
# The fraction of the allowed error that the iteration may leave. It shows as force in a stiff spring.
NEWTON_TOLERANCE = 3e-3
DIFFERENCE = 1e-7  # as a fraction of an entry's typical size: about the square root of the round-off
FACTORING_WORK = 2e-3  # evaluations of one body that cost as much as factoring, for each cube of the core
DIVERGING = 0.9  # the rate of convergence at which Newton's method is given up
RELAXED = 1e-6  # as a fraction of the allowed error


def add_to_core(w: Workspace, entry: int) -> None:
    if w.core_count < w.core_capacity:
        w.core[w.core_count] = entry
    w.core_count += 1


def is_independent(w: Workspace, freedom: int) -> bool:
    return w.solved_in[freedom] < 0 and w.status[freedom] == FREE


def find_core(w: Workspace) -> bool:
    """List the core. False if it is empty, or exceeds `core_capacity`."""
    w.core_count = 0
    for k in range(w.freedom_count):
        if is_independent(w, k):
            add_to_core(w, k)
            add_to_core(w, w.position_count + k)
    for ball in range(w.ball_count):
        moves = False
        for motion in range(w.ball_motions[2 * ball], w.ball_motions[2 * ball + 1]):
            moves = moves or is_independent(w, w.motion_freedom[motion])
        for i in range(4 if moves else 0):
            add_to_core(w, quaternion_index(w, ball) + i)
    for i in range(w.position_count + w.freedom_count + ENERGY_TERMS, w.state_count - w.site_count):
        add_to_core(w, i)
    return 0 < w.core_count <= w.core_capacity


def find_jacobian(w: Workspace) -> bool:
    """Find J by forward differences, a column for each entry of the core."""
    n = w.state_count
    if not find_core(w):
        return False
    for j in range(w.core_count):
        entry = w.core[j]
        change = DIFFERENCE * typical_size(w, entry)
        copy(w.state, w.trial, n)
        w.trial[entry] += change
        if not evaluate_stage(w, 1, 0.0, 0.0, STAGE):
            return False
        for i in range(n):
            w.jacobian[i * w.core_count + j] = (w.stages[n + i] - w.stages[i]) / change
    w.jacobian_age, w.factored_step = 0, 0.0
    return True


def factor_systems(w: Workspace, step: float) -> bool:
    """Factor (root / h - J) for the real root, and for the complex one as a real matrix of twice the size."""
    m = w.core_count
    fill(w.complex_system, 0, 4 * m * m, 0.0)
    for i in range(m):
        upper, lower = 2 * m * i, 2 * m * (m + i) + m
        for j in range(m):
            entry = -w.jacobian[w.core[i] * m + j]
            w.real_system[i * m + j] = w.complex_system[upper + j] = w.complex_system[lower + j] = entry
        w.real_system[i * m + i] += REAL_ROOT / step
        w.complex_system[upper + i] += COMPLEX_ROOT[0] / step
        w.complex_system[lower + i] += COMPLEX_ROOT[0] / step
        w.complex_system[upper + m + i] = -COMPLEX_ROOT[1] / step
        w.complex_system[lower - m + i] = COMPLEX_ROOT[1] / step
    w.work += FACTORING_WORK * m * m * m / w.body_count
    solvable = factor_dense(w.real_system, m, w.real_order) != 0.0
    solvable = factor_dense(w.complex_system, 2 * m, w.complex_order) != 0.0 and solvable
    w.factored_step = step if solvable else 0.0
    return solvable


def jacobian_times(w: Workspace, row: int, first: int) -> float:
    """A row of J times the vector at `core_values[first]`."""
    total = 0.0
    for j in range(w.core_count):
        total += w.jacobian[row * w.core_count + j] * w.core_values[first + j]
    return total


def solve_real(w: Workspace, step: float) -> None:
    """Solve (root / h - J) x = the first part of `corrections`, in place."""
    for j in range(w.core_count):
        w.core_values[j] = w.corrections[3 * w.core[j]]
    solve_factored(w.real_system, w.core_count, w.real_order, w.core_values)
    for i in range(w.state_count):
        w.corrections[3 * i] = (w.corrections[3 * i] + jacobian_times(w, i, 0)) * step / REAL_ROOT
    for j in range(w.core_count):  # where J is large, the sum above has lost their digits
        w.corrections[3 * w.core[j]] = w.core_values[j]


def solve_complex(w: Workspace, step: float) -> None:
    """The same for the complex root, with the other two parts as real and imaginary."""
    m, (alpha, beta) = w.core_count, COMPLEX_ROOT
    for j in range(m):
        w.core_values[j] = w.corrections[3 * w.core[j] + 1]
        w.core_values[m + j] = w.corrections[3 * w.core[j] + 2]
    solve_factored(w.complex_system, 2 * m, w.complex_order, w.core_values)
    scale = step / (alpha * alpha + beta * beta)
    for i in range(w.state_count):
        real = w.corrections[3 * i + 1] + jacobian_times(w, i, 0)
        imaginary = w.corrections[3 * i + 2] + jacobian_times(w, i, m)
        w.corrections[3 * i + 1] = scale * (alpha * real + beta * imaginary)
        w.corrections[3 * i + 2] = scale * (alpha * imaginary - beta * real)
    for j in range(m):
        w.corrections[3 * w.core[j] + 1] = w.core_values[j]
        w.corrections[3 * w.core[j] + 2] = w.core_values[m + j]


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


def improve_increments(w: Workspace, step: float) -> float:
    """One of Newton's iterations. Returns the change over the allowed error, or infinity."""
    n, (alpha, beta) = w.state_count, COMPLEX_ROOT
    for stage in range(3):
        for i in range(n):
            w.trial[i] = w.state[i] + w.increments[3 * i + stage]
        if not evaluate_stage(w, 1 + stage, RADAU_NODES[stage], step, STAGE):
            return math.inf
    for i in range(n):
        f = rotate(TO_EIGEN, (w.stages[n + i], w.stages[2 * n + i], w.stages[3 * n + i]))
        z = rotate(TO_EIGEN, vec_at(w.increments, i))
        turned = REAL_ROOT * z[0], alpha * z[1] - beta * z[2], beta * z[1] + alpha * z[2]
        set_vec(w.corrections, i, add_scaled(f, turned, -1.0 / step))
    solve_real(w, step)
    solve_complex(w, step)
    largest = 0.0
    for i in range(n):
        change = rotate(FROM_EIGEN, vec_at(w.corrections, i))
        set_vec(w.increments, i, add(vec_at(w.increments, i), change))
        if i < n - w.site_count:
            largest = max(largest, norm(change) / w.error_scale[i])
    return largest if largest < HUGE else math.inf


def solve_increments(w: Workspace, step: float) -> bool:
    """Iterate for Z. Slow convergence asks for a new Jacobian at the next step."""
    if step != w.factored_step and not factor_systems(w, step):
        return False
    guess_increments(w, step)
    last, rate = 0.0, 0.5
    for iteration in range(MOST_ITERATIONS):
        size = improve_increments(w, step)
        if iteration > 0:
            rate = size / last
        if size == math.inf or (rate >= DIVERGING and size > NEWTON_TOLERANCE):
            return False
        if size <= NEWTON_TOLERANCE or rate / (1.0 - rate) * size <= NEWTON_TOLERANCE:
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
        if w.jacobian_age < 0 and not find_jacobian(w):
            return math.inf
        if solve_increments(w, step):
            break
        if w.jacobian_age == 0:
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

    An error that is well within the tolerance would otherwise show as a large force in a stiff spring.
    """
    n, F = w.state_count, w.interpolant
    for _ in range(MOST_ITERATIONS):
        load_state(w, w.trial)
        if not evaluate(w, w.time + fraction * step, STAGE):
            break
        save_rates(w, 1)
        for i in range(n):
            rate = F[i] + (1.0 - 2.0 * fraction) * F[n + i] + fraction * (2.0 - 3.0 * fraction) * F[2 * n + i]
            w.corrections[3 * i] = w.stages[n + i] - rate / step
        solve_real(w, step)
        largest = 0.0
        for j in range(w.core_count):
            i = w.core[j]
            w.trial[i] += w.corrections[3 * i]
            largest = max(largest, abs(w.corrections[3 * i]) / w.error_scale[i])
        if largest < RELAXED:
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
