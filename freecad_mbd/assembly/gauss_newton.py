"""The smallest move that closes a system, by damped Gauss-Newton (Levenberg-Marquardt) steps.

The damping makes each step the shortest one, and absorbs redundant equations and singular poses.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from typing import TypeVar

import numpy as np

from ..spatial import Array
from ..spatial.transforms import inverse
from .body_graph import Graph
from .constraint_equations import Jacobian, MateSystem

Unknowns = TypeVar("Unknowns")

# Up to this many unknowns, dense algebra is quicker than sparse.
MOST_DENSE_UNKNOWNS = 150
LEAST_DAMPING, MOST_FIRST_DAMPING = 1e-14, 1e-2
RELATIVE_DAMPING = 2e-15  # of the diagonal: keeps J'J positive definite despite round-off
MOST_ITERATIONS = 100
# Shares of the squared error: a step that gains less has stalled, and a smaller loss is round-off.
LEAST_GAIN, ROUND_OFF_LOSS = 0.01, 1e-9
# With so little damping, damping * (J'J + damping)^-1 projects onto the null space of J.
PROJECTING_DAMPING = 1e-12
FIRST_ORDER_MOVE = 1e-5  # the square of a smaller move is no error, so it is the shortest already


def damped_solver(jacobian: Jacobian, damping: float) -> Callable[[Array], Array]:
    """The function that applies the inverse of J'J + damping."""
    if jacobian.width <= MOST_DENSE_UNKNOWNS:
        matrix = jacobian.dense()
        normal = matrix.T @ matrix
        normal[np.diag_indices(len(normal))] += damping + RELATIVE_DAMPING * normal.diagonal()
        return lambda vector: np.asarray(np.linalg.solve(normal, vector), dtype=float)

    from scipy import sparse
    from scipy.sparse.linalg import splu

    used = jacobian.columns >= 0
    entries = jacobian.values[used], (np.nonzero(used)[0], jacobian.columns[used])
    rows = sparse.csr_matrix(entries, shape=(len(used), jacobian.width))
    product = rows.T @ rows
    damped = (product + sparse.diags(damping + RELATIVE_DAMPING * product.diagonal())).tocsc()
    return splu(damped, "MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True}).solve


def levenberg_marquardt(
    unknowns: Unknowns,
    errors: Callable[[Unknowns], Array],
    jacobian: Callable[[Unknowns], Jacobian],
    stepped: Callable[[Unknowns, Array], Unknowns],
    goal: float,
    budget: float = math.inf,
    least_damping: float = LEAST_DAMPING,
) -> Unknowns:
    """Lower the errors to `goal`, or as far as they go without any unknown changing by `budget`."""
    error, matrix = errors(unknowns), None
    damping = max(min(float(abs(error).max(initial=0)), MOST_FIRST_DAMPING), least_damping)
    travel: Array | float = 0.0
    stalled = overshot = False
    for _ in range(MOST_ITERATIONS):
        worst = abs(error).max(initial=0)
        if worst <= goal:
            break
        if matrix is None:
            matrix = jacobian(unknowns)
        weights = (matrix.values * error[:, None]).ravel()
        descent = -np.bincount(np.maximum(matrix.columns.ravel() + 1, 0), weights, matrix.width + 1)[1:]
        step = damped_solver(matrix, damping)(descent)
        trial = stepped(unknowns, step)
        trial_error = errors(trial)
        gain = 1 - (trial_error @ trial_error) / (error @ error)
        if not gain > -ROUND_OFF_LOSS:
            if stalled:
                break
            damping, overshot = max(damping * 10, min(worst**2, 1e-3)), True
            continue
        if abs(travel + step).max() > budget:
            break
        stalled = bool(gain < LEAST_GAIN)
        # A long step for next to no gain would only drift along a motion that is nearly free.
        if not stalled or abs(step).max() < 30 * worst:
            unknowns, error, matrix, travel = trial, trial_error, None, travel + step
        if stalled and (overshot or damping <= least_damping):
            break
        damping = max(damping / (3 if overshot else 1000 if stalled else 100), least_damping)
        overshot = False
    return unknowns


def solve_from(
    system: MateSystem, poses: Array, budget: float = math.inf, least_damping: float = LEAST_DAMPING
) -> Array:
    """The poses with the least error that descent from these reaches."""
    equations = system.errors, system.jacobian, system.stepped
    return levenberg_marquardt(poses, *equations, system.round_off, budget, least_damping)


def move_budget(system: MateSystem) -> float:
    """The longest move that the drawn gaps can account for.

    Next to a dead point a gap closes by a move of its square root. A loop that only closes much further
    away does so by accident, usually in a pose where it is locked.
    """
    gap = float(abs(system.errors(system.drawn_poses())).sum())
    return 3 * math.sqrt(gap) + 10 * gap * system.extent


def moved_too_far(system: MateSystem, poses: Array) -> bool:
    """Whether closing took a move out of all proportion to the drawn gaps."""
    travel = abs(system.travel(inverse(poses[0]) @ poses)).max()
    return bool(
        travel > 10 * system.drawing_tolerance and travel > 3 * system.max_error(system.drawn_poses())
    )


def solve_nearest(system: MateSystem, restart: bool = True) -> Array:
    """The closed pose nearest to the drawn one, or else that with the least error.

    With `restart`, a failed descent is tried again from seeded random starts.
    """
    budget = move_budget(system)
    best = solve_from(system, system.drawn_poses(), budget)
    error = system.max_error(best)
    if error <= system.drawing_tolerance or not restart:
        return best
    # A flat or unassembled drawing can sit where the error has no slope, so start again elsewhere.
    random = np.random.default_rng(0)
    for start in (best, spanning_tree_poses(system, {}), best):
        nudge = random.uniform(-1, 1, system.width) * min(math.sqrt(error), 0.5)
        poses = solve_from(system, system.stepped(start, nudge), budget)
        if system.max_error(poses) <= system.drawing_tolerance:
            return poses
    return best


def nearest_to_drawn(system: MateSystem, poses: Array) -> Array:
    """A closed pose, moved along its freedoms to where it is nearest to the drawn one.

    Each step of closing is the shortest, but their sum is so only to first order.
    """
    travel, allowed = system.travel(poses), max(system.max_error(poses), system.exact_tolerance / 10)
    for _ in range(6 if abs(travel).max(initial=0) > FIRST_ORDER_MOVE else 0):
        step = -PROJECTING_DAMPING * damped_solver(system.jacobian(poses), PROJECTING_DAMPING)(travel)
        if abs(step).max() < system.exact_tolerance / 10:
            break
        trial = solve_from(system, system.stepped(poses, step))
        shorter = system.travel(trial)
        if system.max_error(trial) > allowed or shorter @ shorter > travel @ travel * (1 + ROUND_OFF_LOSS):
            break
        poses, travel = trial, shorter
    return poses


def spanning_tree_poses(system: MateSystem, known: Mapping[int, Array]) -> Array:
    """Poses that close a spanning tree, each body placed against the one before it.

    `known` gives the relative pose of some mates, by their index.
    """
    poses = system.drawn_poses()
    for parent, edge, child in Graph([(a, b) for a, b in system.ends.tolist()]).forest():
        mate = system.mates[edge]
        relative = known[edge] if edge in known else mate.nearest()
        relative_move = mate.frames[0] @ relative @ inverse(mate.frames[1])
        forwards = child == system.ends[edge, 1]
        poses[child] = poses[parent] @ (relative_move if forwards else inverse(relative_move))
    return poses
