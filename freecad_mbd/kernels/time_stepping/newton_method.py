"""Minimising |z|^2 / 2 plus an island's potentials over z, while its multipliers and bounds are frozen."""

import math

from ..array_types import Floats
from ..block_algebra import add_to_row, combination
from ..float_limits import TINY
from ..spatial_algebra import (
    ZERO3,
    ZERO6,
    add,
    add_scaled,
    add_scaled6,
    add_to_six,
    dot,
    dot6,
    scaled6,
    set_six,
    set_vec,
    six_at,
    vec_at,
)
from ..workspace import Workspace
from .block_cholesky import solve_blocks
from .constraint_laws import STICKS, pressing_impulse, rubbing_impulse
from .manifold_list import along_normal, along_surface, force_at, twist_from
from .newton_matrix import factor_newton_matrix

MOST_ITERATIONS, MOST_TRIALS = 40, 30
FLAT_SLOPE = 0.25  # the line search ends at this fraction of its first slope
ROUND_OFF = 1e-14


def largest_speed(w: Workspace, island: int, z: Floats) -> float:
    """The most that these quasi-velocities of one node could move a manifold by, m/s."""
    largest = 0.0
    for i in range(w.island_nodes[island], w.island_nodes[island + 1]):
        node = w.ordered_node[i]
        largest = max(largest, dot6(six_at(z, node), six_at(z, node)) * w.node_mobility[node])
    return math.sqrt(largest)


def find_speeds(w: Workspace, island: int) -> None:
    """Those of the constraints, from `quasi_change`. Newton's steps keep up only the slips with a bound."""
    for i in range(w.island_manifolds[island], w.island_manifolds[island + 1]):
        m = w.ordered_manifold[i]
        twist = twist_from(w, m, w.quasi_change)
        for place in range(w.manifold_enforced[m], w.manifold_enforced[m + 1]):
            c = w.enforced[place]
            w.normal_speed[c] = w.base_speed[c] + along_normal(w, c, twist)
            if w.friction_bound[c] > 0.0:
                set_vec(w.slip, c, add(vec_at(w.base_slip, c), along_surface(w, c, twist)))


def find_residual(w: Workspace, island: int, length: float) -> float:
    """Go a length along Newton's step, and find the impulses that the momenta lack. Returns their speed."""
    for i in range(w.island_nodes[island], w.island_nodes[island + 1]):
        node = w.ordered_node[i]
        if length != 0.0:
            add_to_six(w.quasi_change, node, six_at(w.quasi_step, node), length)
        set_six(w.quasi_residual, node, scaled6(six_at(w.quasi_change, node), -1.0))
    for i in range(w.island_manifolds[island], w.island_manifolds[island + 1]):
        m, wrench = w.ordered_manifold[i], ZERO6
        for place in range(w.manifold_enforced[m], w.manifold_enforced[m + 1]):
            c = w.enforced[place]
            speed = w.normal_speed[c] = w.normal_speed[c] + (
                length * w.speed_step[c] if length != 0.0 else 0.0
            )
            wrench = add_scaled6(wrench, six_at(w.constraint_direction, c), pressing_impulse(w, c, speed))
            friction, ratio, bound = ZERO3, 0.0, w.friction_bound[c]
            if bound > 0.0:
                if length != 0.0:
                    set_vec(w.slip, c, add_scaled(vec_at(w.slip, c), vec_at(w.slip_step, c), length))
                friction, ratio = rubbing_impulse(w, c, vec_at(w.slip, c))
                wrench = add_scaled6(wrench, force_at(vec_at(w.constraint_arm, c), friction), 1.0)
                w.rubbing_steadiness[c] = dot(friction, vec_at(w.rubbing, c))
            set_vec(w.rubbing, c, friction)
            w.rubbing_ratio[c] = ratio
        set_six(w.manifold_wrench, m, wrench)
        for block in range(w.manifold_blocks[m], w.manifold_blocks[m + 1]):
            add_to_row(w.quasi_residual, w.block_node[block], combination(w.block_works, block, wrench), 1.0)
    return largest_speed(w, island, w.quasi_residual)


def slope_at(w: Workspace, island: int, length: float) -> tuple[float, float]:
    """The first two derivatives of the constraints' potentials, at a length along Newton's step."""
    slope = curvature = 0.0
    for i in range(w.island_manifolds[island], w.island_manifolds[island + 1]):
        m = w.ordered_manifold[i]
        for place in range(w.manifold_enforced[m], w.manifold_enforced[m + 1]):
            c = w.enforced[place]
            rate = w.speed_step[c]
            normal = pressing_impulse(w, c, w.normal_speed[c] + length * rate)
            slope -= normal * rate
            if normal > w.least_impulse[c]:
                curvature += w.normal_penalty[c] * rate * rate
            if w.friction_bound[c] > 0.0:
                step = vec_at(w.slip_step, c)
                friction, ratio = rubbing_impulse(w, c, add_scaled(vec_at(w.slip, c), step, length))
                work = dot(friction, step)
                along = 0.0 if ratio == STICKS else work / w.friction_bound[c]
                slope -= work
                curvature += w.friction_penalty[c] * min(ratio, 1.0) * (dot(step, step) - along * along)
    return slope, curvature


def search_line(w: Workspace, island: int) -> float:
    """The length of Newton's step with the least value, by Newton's method within a bracket."""
    linear = square = descent = 0.0
    for i in range(w.island_nodes[island], w.island_nodes[island + 1]):
        step = six_at(w.quasi_step, w.ordered_node[i])
        linear += dot6(step, six_at(w.quasi_change, w.ordered_node[i]))
        descent += dot6(step, six_at(w.quasi_residual, w.ordered_node[i]))
        square += dot6(step, step)
    for i in range(w.island_manifolds[island], w.island_manifolds[island + 1]):
        m = w.ordered_manifold[i]
        twist = twist_from(w, m, w.quasi_step)
        for place in range(w.manifold_enforced[m], w.manifold_enforced[m + 1]):
            c = w.enforced[place]
            w.speed_step[c] = along_normal(w, c, twist)
            if w.friction_bound[c] > 0.0:
                set_vec(w.slip_step, c, along_surface(w, c, twist))
    low, high, length = 0.0, math.inf, 1.0
    for _ in range(MOST_TRIALS):
        slope, curvature = slope_at(w, island, length)
        slope += linear + length * square
        if abs(slope) <= FLAT_SLOPE * abs(descent):
            break
        low, high = (length, high) if slope < 0.0 else (low, length)
        length -= slope / max(curvature + square, TINY)
        if not low < length < high:
            length = 0.5 * (low + high) if high < math.inf else 2.0 * low
    return length


def minimise(w: Workspace, island: int, residual: float, goal: float, is_factored: bool) -> float:
    """Take Newton's steps from a residual that has just been found. Returns what is left of it.

    A round changes the matrix little, so the first step takes the last round's if it `is_factored`.
    """
    for iteration in range(MOST_ITERATIONS):
        if residual <= goal:
            break
        w.newton_iterations += 1
        is_fresh = iteration > 0 or not is_factored
        if is_fresh:
            factor_newton_matrix(w, island)
        solve_blocks(w, w.island_nodes[island], w.island_nodes[island + 1] - w.island_nodes[island])
        residual = find_residual(w, island, search_line(w, island))
        least = ROUND_OFF * largest_speed(w, island, w.quasi_change)
        if is_fresh and largest_speed(w, island, w.quasi_step) <= least:
            return 0.0
    return residual
