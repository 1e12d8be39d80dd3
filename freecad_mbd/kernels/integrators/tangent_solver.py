"""Solving (g - J) x = r with the matrices of tangent_matrices.py, for a root g over the step.

The positions are eliminated, which leaves (g^2 M + g C + K) du = g M r_u - K r_q in the independent rates.
The product M r_u is taken at each stage's own pose: an outdated M would spill stiff forces into soft motions.
The dependent rates follow through the loops, and all other entries count as not stiff.
"""

from ..array_types import Floats
from ..dynamics.articulated_inertia import inward_pass, momentum, outward_pass, project_residual, root_offset
from ..dynamics.flexible_bodies import add_elastic_inertia
from ..kinematics.forward_kinematics import body_twist_at, quaternion_at, quaternion_index, quaternion_rate
from ..kinematics.loop_solver import solve_loops
from ..skyline import complex_at, factor_skyline, set_complex, solve_skyline, subtract_product
from ..spatial_algebra import (
    add_scaled,
    add_to_six,
    copy,
    cross,
    dot,
    scaled,
    set_six,
    six_at,
    vec_at,
    wrench_from,
)
from ..workspace import Workspace

# Each row gains this fraction of the mechanism's inertia, which only a massless motion can notice.
LEAST_INERTIA = 1e-12


def least_inertia(w: Workspace, freedom: int) -> float:
    return LEAST_INERTIA * w.total_mass * (w.length / w.freedom_scale[freedom]) ** 2


def factor_tangent(w: Workspace, factors: Floats, root: complex) -> bool:
    square = root * root
    for i in range(w.row_ends[w.skyline_rows]):
        M, C = w.tangent_mass[i], w.tangent_damping[i]
        factors[2 * i] = square.real * M + root.real * C + w.tangent_stiffness[i]
        factors[2 * i + 1] = square.imag * M + root.imag * C
    for row in range(w.skyline_rows):
        i = w.row_ends[row + 1] - 1
        set_complex(factors, i, complex_at(factors, i) + square * least_inertia(w, w.row_owner[row]))
    return factor_skyline(factors, w.row_ends, w.skyline_rows)


def weigh_residuals(w: Workspace, lane: int) -> None:
    """Multiply the independent rates' entries in a lane of `corrections` by M, as it was last evaluated.

    The dependent rates need no correction of their own.
    """
    rates, first = w.tangent_rates, 3 * w.position_count + lane
    copy(w.A_WB, w.kept_accelerations, 6 * w.body_count)
    for k in range(w.freedom_count):
        rates[k] = w.corrections[first + 3 * k] if w.freedom_row[k] >= 0 else 0.0
        if w.solved_in[k] >= 0:
            w.corrections[first + 3 * k] = 0.0
    for cluster in range(w.cluster_count):
        solve_loops(w, cluster, False, rates, 0)
        V_WRoot = body_twist_at(w, w.A_WB, w.cluster_root[cluster], vec_at(w.p_WC, cluster))
        outward_pass(w, cluster, V_WRoot, 0.0, rates, 0)
    for body in range(1, w.body_count):
        set_six(w.subtree_wrench, body, momentum(w, body, six_at(w.A_WB, body)))
    for part in range(w.part_count):
        add_elastic_inertia(w, part, rates, 0, w.subtree_wrench, w.elastic_momentum)
    for cluster in range(w.cluster_count - 1, -1, -1):
        passed = wrench_from(inward_pass(w, cluster), root_offset(w, cluster))
        add_to_six(w.subtree_wrench, w.cluster_root[cluster], passed, 1.0)
        for k in range(w.cluster_freedoms[cluster], w.cluster_freedoms[cluster + 1]):
            w.residual[k] += w.rotor_inertia[k] * rates[k] + w.elastic_momentum[k]
        project_residual(w, cluster, w.independent_count[cluster], w.reduced_force, 0)
        for i in range(w.independent_count[cluster]):
            k = w.independent[w.cluster_freedoms[cluster] + i]
            if w.freedom_row[k] >= 0:
                w.corrections[first + 3 * k] = w.reduced_force[i] + least_inertia(w, k) * rates[k]
    copy(w.kept_accelerations, w.A_WB, 6 * w.body_count)


def gather_travels(w: Workspace, lane: int, side: int) -> None:
    """Put a lane's r_q in the real or imaginary side of `row_travel`. A ball's is its quaternion's turn."""
    for row in range(w.skyline_rows):
        w.row_travel[2 * row + side] = w.corrections[3 * w.row_owner[row] + lane]
    for ball in range(w.ball_count):
        i, r = quaternion_index(w, ball), w.corrections
        real, x, y, z = quaternion_at(w.q, i)
        change = r[3 * i + 3 + lane], r[3 * i + 6 + lane], r[3 * i + 9 + lane]
        turn = add_scaled(
            add_scaled(scaled(change, real), (x, y, z), -r[3 * i + lane]), cross((x, y, z), change), -1.0
        )
        for motion in range(w.ball_motions[2 * ball], w.ball_motions[2 * ball + 1]):
            row = w.freedom_row[w.motion_freedom[motion]]
            if row >= 0:
                w.row_travel[2 * row + side] = 2.0 * dot(turn, vec_at(w.motion_axis, motion))


def spread_rates(w: Workspace, lane: int, side: int) -> None:
    """Add du to a lane's positions, and make it that of the rates that can move."""
    rates = w.tangent_rates
    for k in range(w.freedom_count):
        rates[k] = w.row_values[2 * w.freedom_row[k] + side] if w.freedom_row[k] >= 0 else 0.0
    for cluster in range(w.cluster_count):
        solve_loops(w, cluster, False, rates, 0)
    for k in range(w.freedom_count):
        w.corrections[3 * k + lane] += rates[k]
        if w.freedom_row[k] >= 0 or w.solved_in[k] >= 0:
            w.corrections[3 * (w.position_count + k) + lane] = rates[k]
    for ball in range(w.ball_count):
        change, first = quaternion_rate(w, ball, rates), 3 * quaternion_index(w, ball) + lane
        for i in range(4):
            w.corrections[first + 3 * i] += change[i]


def solve_tangent(w: Workspace, factors: Floats, root: complex, lane: int, lanes: int) -> None:
    """Solve in place for one weighed lane of `corrections`, or for two as a complex one."""
    r, rates, n = w.corrections, w.position_count, w.skyline_rows
    for row in range(n):
        i = 3 * (rates + w.row_owner[row]) + lane
        set_complex(w.row_values, row, root * complex(r[i], r[i + 1] if lanes == 2 else 0.0))
        w.row_travel[2 * row + 1] = 0.0
    for side in range(lanes):
        gather_travels(w, lane + side, side)
    subtract_product(w.tangent_stiffness, w.row_ends, n, w.row_travel, w.row_values)
    solve_skyline(factors, w.row_ends, n, w.row_values)
    for side in range(lanes):
        spread_rates(w, lane + side, side)
    inverse = root.conjugate() * (1.0 / (root.real * root.real + root.imag * root.imag))
    for entry in range(w.state_count):
        k, i = entry - rates, 3 * entry + lane
        if not (0 <= k < w.freedom_count and (w.freedom_row[k] >= 0 or w.solved_in[k] >= 0)):
            value = inverse * complex(r[i], r[i + 1] if lanes == 2 else 0.0)
            r[i] = value.real
            if lanes == 2:
                r[i + 1] = value.imag
