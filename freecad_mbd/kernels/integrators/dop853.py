"""One step of DOP853, its error and its interpolant (Hairer, Norsett and Wanner, Solving ODEs I, II.10).

The state vector is (q, u, integrals).
"""

import math

from ..array_types import Floats
from ..codes import STAGE
from ..float_limits import HUGE
from ..kinematics.forward_kinematics import quaternion_index, quaternion_rate
from ..kinematics.open_stages import CLOSURE, are_closed, choose_closure, is_clear, note_stages
from ..kinematics.singular_positions import round_off
from ..nonsmooth.equations_of_motion import evaluate
from ..spatial_algebra import one_if
from ..workspace import Workspace
from .error_control import find_error_scales, largest_error
from .tableau import DENSE, END_STAGE, ERROR_3, ERROR_5, NODES, STAGES

CAUTION = 0.8  # which aims at a sixth of the error
SMOOTH_GAP = 0.1  # the largest `order_gap` of a smooth motion
TELLING_ERROR = 1e-3  # a step with less was cut short for another reason, and shows no trend


def load_state(w: Workspace, state: Floats) -> None:
    """Unpack a state vector into `q`, `u` and `integrals`."""
    rates, integrals = w.position_count, w.position_count + w.freedom_count
    for i in range(w.position_count):
        w.q[i] = state[i]
    for i in range(w.freedom_count):
        w.u[i] = state[rates + i]
    for i in range(w.integral_count):
        w.integrals[i] = state[integrals + i]


def save_state(w: Workspace, state: Floats) -> None:
    """Pack `q`, `u` and `integrals` into a state vector."""
    rates, integrals = w.position_count, w.position_count + w.freedom_count
    for i in range(w.position_count):
        state[i] = w.q[i]
    for i in range(w.freedom_count):
        state[rates + i] = w.u[i]
    for i in range(w.integral_count):
        state[integrals + i] = w.integrals[i]


def save_rates(w: Workspace, stage: int) -> None:
    """Store the rate of the state last evaluated as a row of `stages`."""
    row, K = stage * w.state_count, w.stages
    rates, integrals = row + w.position_count, row + w.position_count + w.freedom_count
    for k in range(w.freedom_count):
        K[row + k], K[rates + k] = w.u[k], w.u_dot[k]
    for ball in range(w.ball_count):
        i = row + quaternion_index(w, ball)
        K[i], K[i + 1], K[i + 2], K[i + 3] = quaternion_rate(w, ball, w.u)
    for i in range(w.integral_count):
        K[integrals + i] = w.integral_rates[i]


def combine_stages(w: Workspace, row: int, count: int, step: float, target: Floats, start: int) -> None:
    """Put at `target[start]` h sum(a_j k_j), over the first `count` stages with a row of the tableau."""
    n, K, weights = w.state_count, w.stages, row * STAGES
    for block in range(n >> 2):  # four at a time, which the compiler makes one
        i = 4 * block
        a = b = c = d = 0.0
        for stage in range(count):
            weight, j = w.tableau[weights + stage], stage * n + i
            if weight != 0.0:
                a, b = a + weight * K[j], b + weight * K[j + 1]
                c, d = c + weight * K[j + 2], d + weight * K[j + 3]
        i += start
        target[i], target[i + 1], target[i + 2], target[i + 3] = step * a, step * b, step * c, step * d
    for i in range(n - (n & 3), n):
        a = 0.0
        for stage in range(count):
            if w.tableau[weights + stage] != 0.0:
                a += w.tableau[weights + stage] * K[stage * n + i]
        target[start + i] = step * a


def form_state(w: Workspace, row: int, count: int, step: float, target: Floats) -> None:
    """The same sum, added to the state at the step's start."""
    combine_stages(w, row, count, step, target, 0)
    for i in range(w.state_count):
        target[i] += w.state[i]


def load_trial(w: Workspace) -> bool:
    """False if it is not finite."""
    size = 0.0
    for i in range(w.state_count):
        size += abs(w.trial[i])
    if size < HUGE:
        load_state(w, w.trial)
    return size < HUGE


def note_pivot(w: Workspace, node: float) -> None:
    """Note if the stage just evaluated is the nearest to a singular position."""
    if abs(w.pivot_ratio) < abs(w.min_pivot_ratio):
        w.min_pivot_ratio, w.min_pivot_node = w.pivot_ratio, node


def evaluate_stage(w: Workspace, stage: int, node: float, step: float, care: int) -> bool:
    """Evaluate `trial` at a fraction of the step."""
    if not load_trial(w):
        return False
    solved = evaluate(w, w.time + node * step, care)
    note_pivot(w, node)
    if solved:
        save_rates(w, stage)
    w.work += one_if(stage <= END_STAGE)
    return solved


def take_stages(w: Workspace, step: float, first: int, end: int) -> bool:
    for stage in range(first, end):
        form_state(w, stage, stage, step, w.trial)
        w.closure_tolerance = w.stage_closure if stage != END_STAGE else 0.0
        solved = evaluate_stage(w, stage, w.tableau[NODES * STAGES + stage], step, STAGE)
        w.closure_tolerance = 0.0
        if not solved:
            return False
    return True


def take_open_stages(w: Workspace, step: float) -> int:
    """Take the inner stages with the loops open. Returns the first that must be taken again, closed."""
    again, ratio, node, fault = 1, 1.0, 0.0, w.fault
    for stage in range(1, END_STAGE):
        if not (take_stages(w, step, stage, stage + 1) and is_clear(w, w.min_pivot_ratio, w.opening)):
            w.min_pivot_ratio, w.min_pivot_node, w.fault = ratio, node, fault
            w.stage_closure = CLOSURE * w.tolerance
            return again
        if are_closed(w):
            again, ratio, node = stage + 1, w.min_pivot_ratio, w.min_pivot_node
    return END_STAGE


def take_inner_stages(w: Workspace, step: float) -> bool:
    w.stage_closure, w.opening = choose_closure(w, step), 0.0
    solved = take_stages(w, step, take_open_stages(w, step) if w.stage_closure == math.inf else 1, END_STAGE)
    note_stages(w, step)
    return solved


def try_explicit_step(w: Workspace, step: float) -> float:
    """Take a step to `next_state`, and evaluate that if it passes. Returns its error over the tolerance.

    The estimates of order 5 and 3 combine as e5^2 / sqrt(e5^2 + 0.01 e3^2).
    """
    n = w.state_count
    if not take_inner_stages(w, step):
        return math.inf
    form_state(w, END_STAGE, END_STAGE, step, w.next_state)
    find_error_scales(w, step, max(w.tolerance, round_off(w)))  # the last stage is at the step's end too
    combine_stages(w, ERROR_5, END_STAGE, step, w.interpolant, 0)
    combine_stages(w, ERROR_3, END_STAGE, step, w.interpolant, n)
    fifth, third = largest_error(w, 0), largest_error(w, n)
    error = fifth / math.sqrt(1.0 + 0.01 * (third / fifth) * (third / fifth)) if fifth != 0.0 else 0.0
    w.order_gap = fifth / third if third > 0.0 else 1.0
    return error if error > 1.0 or take_stages(w, step, END_STAGE, END_STAGE + 1) else math.inf


def caution(w: Workspace, reach: float, error: float) -> float:
    """The share of `reach`, the step that the error just found allows, that the next one should take.

    Otherwise a quarter of all steps fail. So it aims lower, and follows a trend to shorter steps (Gustafsson
    1994). Neither helps against noise, which is as large in the estimate of order 5 as in that of order 3.
    """
    trend = 1.0
    if error <= 1.0:
        trend = reach / w.last_reach if w.last_reach > 0.0 and error > TELLING_ERROR else 1.0
        w.last_reach = reach
    return CAUTION * math.sqrt(min(max(trend, 0.5), 1.0)) if w.order_gap < SMOOTH_GAP else 1.0


def fit_cubic(w: Workspace, step: float, end_stage: int) -> None:
    """The interpolant's first three coefficients, which alone give Hermite's cubic."""
    n = w.state_count
    for i in range(n):
        change = w.next_state[i] - w.state[i]
        start_slope, end_slope = step * w.stages[i], step * w.stages[end_stage * n + i]
        w.interpolant[i] = change
        w.interpolant[n + i] = start_slope - change
        w.interpolant[2 * n + i] = 2.0 * change - start_slope - end_slope


def build_interpolant(w: Workspace, step: float) -> bool:
    """Take three more stages, and find the seven coefficients of the dense output of order 7."""
    if not take_stages(w, step, END_STAGE + 1, STAGES):
        return False
    fit_cubic(w, step, END_STAGE)
    for row in range(4):
        combine_stages(w, DENSE + row, STAGES, step, w.interpolant, (3 + row) * w.state_count)
    return True


def load_interpolated(w: Workspace, fraction: float) -> None:
    """Load the state at a fraction of the step, before projection."""
    n, F, rest = w.state_count, w.interpolant, 1.0 - fraction
    for i in range(n):
        high = F[3 * n + i] + fraction * (F[4 * n + i] + rest * (F[5 * n + i] + fraction * F[6 * n + i]))
        w.trial[i] = w.state[i] + fraction * (
            F[i] + rest * (F[n + i] + fraction * (F[2 * n + i] + rest * high))
        )
    load_state(w, w.trial)


def interpolated_change(w: Workspace, entry: int, fraction: float) -> tuple[float, float]:
    """The change of an entry of the state at a fraction of the step, and its derivative by that."""
    change = slope = 0.0
    for row in range(6, -1, -1):
        factor, sign = (1.0 - fraction, -1.0) if row % 2 else (fraction, 1.0)
        change += w.interpolant[row * w.state_count + entry]
        change, slope = factor * change, factor * slope + sign * change
    return change, slope
