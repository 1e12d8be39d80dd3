"""The smallest move that closes a network, by damped Gauss-Newton steps.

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
from .constraint_equations import Jacobian, Network

State = TypeVar("State")

# Up to this many unknowns, dense algebra is quicker than sparse.
DENSE_WIDTH = 150
LEAST_DAMPING = 1e-14


def damped_solver(jacobian: Jacobian, damping: float) -> Callable[[Array], Array]:
    """The function that applies the inverse of J'J + damping."""
    if jacobian.width <= DENSE_WIDTH:
        matrix = jacobian.dense()
        normal = matrix.T @ matrix
        normal[np.diag_indices(len(normal))] += damping + 2e-15 * normal.diagonal()
        return lambda vector: np.asarray(np.linalg.solve(normal, vector), dtype=float)

    from scipy import sparse
    from scipy.sparse.linalg import splu

    used = jacobian.columns >= 0
    entries = jacobian.values[used], (np.nonzero(used)[0], jacobian.columns[used])
    rows = sparse.csr_matrix(entries, shape=(len(used), jacobian.width))
    product = rows.T @ rows
    damped = (product + sparse.diags(damping + 2e-15 * product.diagonal())).tocsc()
    return splu(damped, "MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True}).solve


def descend(
    state: State,
    errors: Callable[[State], Array],
    jacobian: Callable[[State], Jacobian],
    advanced: Callable[[State, Array], State],
    goal: float,
    budget: float = math.inf,
    least_damping: float = LEAST_DAMPING,
) -> State:
    """Lower the errors to `goal`, or as far as they go without any unknown changing by `budget`."""
    error, slope = errors(state), None
    damping = max(min(float(abs(error).max(initial=0)), 1e-2), least_damping)
    travel: Array | float = 0.0
    stalled = overshot = False
    for _ in range(100):
        worst = abs(error).max(initial=0)
        if worst <= goal:
            break
        if slope is None:
            slope = jacobian(state)
        weights = (slope.values * error[:, None]).ravel()
        downhill = -np.bincount(np.maximum(slope.columns.ravel() + 1, 0), weights, slope.width + 1)[1:]
        step = damped_solver(slope, damping)(downhill)
        trial = advanced(state, step)
        trial_error = errors(trial)
        gain = 1 - (trial_error @ trial_error) / (error @ error)
        if not gain > -1e-9:
            if stalled:
                break
            damping, overshot = max(damping * 10, min(worst**2, 1e-3)), True
            continue
        if abs(travel + step).max() > budget:
            break
        stalled = bool(gain < 0.01)
        # A long step for next to no gain would only drift along a motion that is nearly free.
        if not stalled or abs(step).max() < 30 * worst:
            state, error, slope, travel = trial, trial_error, None, travel + step
        if stalled and (overshot or damping <= least_damping):
            break
        damping = max(damping / (3 if overshot else 1000 if stalled else 100), least_damping)
        overshot = False
    return state


def closed_from(
    network: Network, poses: Array, budget: float = math.inf, least_damping: float = LEAST_DAMPING
) -> Array:
    equations = network.errors, network.jacobian, network.advanced
    return descend(poses, *equations, network.round_off, budget, least_damping)


def fair_move(network: Network) -> float:
    """The longest move that the drawn gaps can account for.

    Next to a dead point a gap closes by a move of its square root. A loop that only closes much further
    away does so by accident, usually in a pose where it is locked.
    """
    gap = float(abs(network.errors(network.drawn())).sum())
    return 3 * math.sqrt(gap) + 10 * gap * network.extent


def went_far(network: Network, poses: Array) -> bool:
    """Whether closing took a move out of all proportion to the drawn gaps."""
    travel = abs(network.travel(inverse(poses[0]) @ poses)).max()
    return bool(travel > 10 * network.rounding and travel > 3 * network.worst(network.drawn()))


def closed(network: Network, persist: bool = True) -> Array:
    """The closed pose nearest to the drawn one, or else the pose with the least error."""
    budget = fair_move(network)
    best = closed_from(network, network.drawn(), budget)
    error = network.worst(best)
    if error <= network.rounding or not persist:
        return best
    # A flat or unassembled drawing can sit where the error has no slope, so start again elsewhere.
    random = np.random.default_rng(0)
    for start in (best, along_tree(network, {}), best):
        nudge = random.uniform(-1, 1, network.width) * min(math.sqrt(error), 0.5)
        poses = closed_from(network, network.advanced(start, nudge), budget)
        if network.worst(poses) <= network.rounding:
            return poses
    return best


def shortened(network: Network, poses: Array) -> Array:
    """A closed pose, led back along its freedoms to where it is nearest to the drawn one.

    Each step of closing is the shortest, but their sum is so only to first order.
    """
    travel, allowed = network.travel(poses), max(network.worst(poses), network.exact / 10)
    damping = 1e-12
    for _ in range(6 if abs(travel).max(initial=0) > 1e-5 else 0):
        step = -damping * damped_solver(network.jacobian(poses), damping)(travel)
        if abs(step).max() < network.exact / 10:
            break
        trial = closed_from(network, network.advanced(poses, step))
        shorter = network.travel(trial)
        if network.worst(trial) > allowed or shorter @ shorter > travel @ travel * (1 + 1e-9):
            break
        poses, travel = trial, shorter
    return poses


def along_tree(network: Network, known: Mapping[int, Array]) -> Array:
    """Poses that close a spanning tree, each body placed against the one before it.

    `known` gives the relative pose of some links, by their index.
    """
    poses = network.drawn()
    for parent, edge, child in Graph([(a, b) for a, b in network.ends.tolist()]).forest():
        link = network.links[edge]
        relative = known[edge] if edge in known else link.nearest()
        second_against_first = link.frames[0] @ relative @ inverse(link.frames[1])
        forwards = child == network.ends[edge, 1]
        poses[child] = poses[parent] @ (second_against_first if forwards else inverse(second_against_first))
    return poses
