"""Solving (g - J) x = r with the matrices of tangent_matrices.py, for a root g over the step.

The positions are eliminated, which leaves (g^2 M + g C + K) du = g M r_u - K r_q in the independent rates.
The dependent rates follow through the loops, and all other entries count as not stiff.
"""

from ..kinematics.forward_kinematics import quaternion_at, quaternion_index, quaternion_rate
from ..kinematics.loop_solver import solve_loops
from ..skyline import complex_at, factor_skyline, inverse_of, set_complex, solve_skyline, subtract_product
from ..spatial_algebra import (
    add_scaled,
    cross,
    dot,
    scaled,
    vec_at,
)
from ..workspace import Workspace
from .tangent_ties import factor_ties, subtract_tie_forces

# Each row gains this fraction of the mechanism's inertia, which only a massless motion can notice.
LEAST_INERTIA = 1e-12


def least_inertia(w: Workspace, freedom: int) -> float:
    return LEAST_INERTIA * w.total_mass * (w.length / w.freedom_scale[freedom]) ** 2


def factor_tangent(w: Workspace, system: int, root: complex) -> bool:
    square, factors, start = root * root, w.tangent_factors, system * w.skyline_capacity
    for i in range(w.row_ends[w.skyline_rows]):
        M, C = w.tangent_mass[i], w.tangent_damping[i]
        factors[2 * (start + i)] = square.real * M + root.real * C + w.tangent_stiffness[i]
        factors[2 * (start + i) + 1] = square.imag * M + root.imag * C
    for row in range(w.skyline_rows):
        i = start + w.row_ends[row + 1] - 1
        set_complex(factors, i, complex_at(factors, i) + square * least_inertia(w, w.row_owner[row]))
    if not factor_skyline(factors, start, w.row_ends, w.skyline_rows):
        return False
    return w.site_count == 0 or w.tie_count == 0 or factor_ties(w, system, root)


def gather_travels(w: Workspace, lane: int, side: int) -> None:
    """Put a lane's r_q in the real or imaginary side of `row_travel`. A ball's is its quaternion's turn."""
    r, first = w.corrections, lane * w.state_count
    for row in range(w.skyline_rows):
        w.row_travel[2 * row + side] = r[first + w.row_owner[row]]
    for ball in range(w.ball_count):
        real, x, y, z = quaternion_at(w.q, quaternion_index(w, ball))
        i = first + quaternion_index(w, ball)
        change = r[i + 1], r[i + 2], r[i + 3]
        turn = add_scaled(add_scaled(scaled(change, real), (x, y, z), -r[i]), cross((x, y, z), change), -1.0)
        for motion in range(w.ball_motions[2 * ball], w.ball_motions[2 * ball + 1]):
            row = w.freedom_row[w.motion_freedom[motion]]
            if row >= 0:
                w.row_travel[2 * row + side] = 2.0 * dot(turn, vec_at(w.motion_axis, motion))


def spread_rates(w: Workspace, lane: int, side: int) -> None:
    """Add du to a lane's positions, and make it that of the rates that can move."""
    rates, r, first = w.tangent_rates, w.corrections, lane * w.state_count
    for k in range(w.freedom_count):
        rates[k] = w.row_values[2 * w.freedom_row[k] + side] if w.freedom_row[k] >= 0 else 0.0
    for cluster in range(w.cluster_count):
        solve_loops(w, cluster, False, rates, 0)
    for k in range(w.freedom_count):
        r[first + k] += rates[k]
        if w.freedom_row[k] >= 0 or w.solved_in[k] >= 0:
            r[first + w.position_count + k] = rates[k]
    for ball in range(w.ball_count):
        (a, b, c, d), i = quaternion_rate(w, ball, rates), first + quaternion_index(w, ball)
        r[i], r[i + 1], r[i + 2], r[i + 3] = r[i] + a, r[i + 1] + b, r[i + 2] + c, r[i + 3] + d


def scale_entries(w: Workspace, system: int, factor: complex, first: int, end: int) -> None:
    """Multiply some entries of a system's lanes of `corrections`."""
    r, a, b = w.corrections, factor.real, factor.imag
    if system == 0:
        for i in range(first, end):
            r[i] *= a
        return
    n, real = w.state_count, (2 * system - 1) * w.state_count
    for i in range(real + first, real + end):
        r[i], r[n + i] = a * r[i] - b * r[n + i], a * r[n + i] + b * r[i]


def solve_tangent(w: Workspace, system: int, root: complex) -> None:
    """Solve in place for a system's weighed lanes of `corrections`."""
    r, rates, n = w.corrections, w.position_count, w.skyline_rows
    lane, lanes = max(2 * system - 1, 0), 2 if system > 0 else 1
    for row in range(n):
        i = lane * w.state_count + rates + w.row_owner[row]
        set_complex(w.row_values, row, root * complex(r[i], r[i + w.state_count] if lanes == 2 else 0.0))
        w.row_travel[2 * row + 1] = 0.0
    for side in range(lanes):
        gather_travels(w, lane + side, side)
    subtract_product(w.tangent_stiffness, w.row_ends, n, w.row_travel, w.row_values)
    if w.site_count > 0 and w.tie_count > 0:
        subtract_tie_forces(w, system, root)
    solve_skyline(w.tangent_factors, system * w.skyline_capacity, w.row_ends, n, w.row_values)
    inverse = inverse_of(root)
    scale_entries(w, system, inverse, rates, w.state_count)
    for side in range(lanes):
        spread_rates(w, lane + side, side)
    scale_entries(w, system, inverse, 0, rates)
