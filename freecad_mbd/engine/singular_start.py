"""A mechanism that is drawn in a singular position: its true rank, and the branch that it leaves by."""

from __future__ import annotations

import math
import random
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from ..kernels import codes
from ..kernels.kinematics.branch_search import RANK_STEP, SURELY_CLOSED
from .system import System

REGULARISING_STEP = 1e-4  # rad: how far from a singular pose the equations are evaluated in its place
LEAST_ESCAPE = 0.05  # a step that closing the loops takes back to a smaller share has found no branch
BRANCH_TRIES = 8
ALIKE = 1e-3  # a branch must fit better by this share to replace an earlier one, so round-off cannot choose


@dataclass(frozen=True)
class Branch:
    """What one cluster found at a small distance."""

    rank: int
    travel: list[float]  # of each of its freedoms
    is_found: bool  # False if closing the loops led back to the start, or failed


def drawn_ranks(system: System) -> list[int]:
    """The rank of each cluster's loops as last eliminated."""
    w = system.w
    ranks = list(map(int, w.loop_rank))
    return [sum(ranks[first:end]) for first, end in pairwise(w.cluster_loops)]


@lru_cache(maxsize=2 * BRANCH_TRIES)
def _normal_numbers(seed: int, count: int) -> tuple[float, ...]:
    generator = random.Random(seed)
    return tuple(generator.gauss(0, 1) for _ in range(count))


def random_direction(system: System, seed: int) -> list[float]:
    w = system.w
    normals = iter(_normal_numbers(seed, w.freedom_count))
    return [
        0.0 if status == codes.HELD else next(normals) * scale
        for status, scale in zip(w.status, w.freedom_scale, strict=True)
    ]


def perturb(system: System, direction: list[float], step: float) -> list[Branch]:
    """Move every cluster from the starting pose along a direction and onto a branch. It stays there."""
    w = system.w
    return_to_start(system)
    leading = {}
    for cluster in range(w.cluster_count):
        free = [k for k in system.freedoms_of(cluster) if w.solved_in[k] < 0 and w.status[k] == codes.FREE]
        if len(free) > 1 and any(direction[k] for k in free):
            leading[cluster] = max(free, key=lambda k: abs(direction[k]) / w.freedom_scale[k])
    branches = _step_and_close(system, direction, step, [])
    # Redundant loops draw Newton's method back to the start, unless a freedom is held away from it.
    held = [k for cluster, k in leading.items() if not branches[cluster].is_found]
    if not held:
        return branches
    return_to_start(system)
    retried = _step_and_close(system, direction, step, held)
    return [new if new.is_found else old for old, new in zip(branches, retried, strict=True)]


def _step_and_close(system: System, direction: list[float], step: float, held: list[int]) -> list[Branch]:
    w = system.w
    w.perturbation[:], w.perturbation_size = direction, step
    for k in held:
        w.status[k] = codes.HELD
    system.run(codes.PERTURB)
    for k in held:
        w.status[k] = codes.FREE
    branches = []
    for cluster in range(w.cluster_count):
        freedoms = system.freedoms_of(cluster)
        size = max((abs(w.perturbation[k]) / w.freedom_scale[k] for k in freedoms), default=0.0)
        is_found = size > LEAST_ESCAPE * step and w.cluster_residual[cluster] < SURELY_CLOSED * step
        branches.append(Branch(int(w.cluster_rank[cluster]), [w.perturbation[k] for k in freedoms], is_found))
    return branches


def return_to_start(system: System) -> None:
    w = system.w
    w.q[:] = [0.0] * w.freedom_count + [1.0, 0.0, 0.0, 0.0] * w.ball_count
    w.min_pivot[:] = [1.0] * w.cluster_count
    system.run(codes.PLACE)


def true_ranks(system: System) -> tuple[list[int], list[int]]:
    """Each cluster's rank as drawn, and its rank nearby, which is higher if the pose is singular."""
    w = system.w
    return_to_start(system)
    drawn = drawn_ranks(system)
    ranks = list(drawn)
    unsure = [
        cluster
        for cluster, rank in enumerate(drawn)
        if rank < 6 * (w.cluster_loops[cluster + 1] - w.cluster_loops[cluster])
        and w.independent_count[cluster]
    ]
    if unsure:
        for seed in range(BRANCH_TRIES):
            branches = perturb(system, random_direction(system, seed), RANK_STEP)
            for cluster in unsure:
                # Off every branch the rank may be too high, so a branch that is found has the last word.
                least = drawn if branches[cluster].is_found else ranks
                ranks[cluster] = max(least[cluster], branches[cluster].rank)
            unsure = [cluster for cluster in unsure if not branches[cluster].is_found]
            if not unsure:
                break
        return_to_start(system)
    return drawn, ranks


def singular_clusters(system: System) -> list[int]:
    if not system.topology.loops:
        return_to_start(system)
        return []
    drawn, nearby = true_ranks(system)
    return [cluster for cluster, rank in enumerate(nearby) if rank > drawn[cluster]]


def _alignment(system: System, cluster: int, branch: Branch, wanted: list[float]) -> float:
    pairs = [
        (travel / system.w.freedom_scale[k], wanted[k] / system.w.freedom_scale[k])
        for k, travel in zip(system.freedoms_of(cluster), branch.travel, strict=True)
    ]
    return sum(a * b for a, b in pairs) / math.hypot(*(a for a, _ in pairs))


def choose_branches(system: System, clusters: list[int], wanted: list[float]) -> list[int]:
    """Regularise singular clusters on the branch nearest to the wanted rates. Returns those served."""
    w = system.w
    best: dict[int, tuple[float, list[float]]] = {}
    for direction in (wanted, *(random_direction(system, seed) for seed in range(BRANCH_TRIES))):
        branches = perturb(system, direction, RANK_STEP)
        for cluster in clusters:
            if branches[cluster].is_found:
                score = _alignment(system, cluster, branches[cluster], wanted)
                if cluster not in best or abs(score) > best[cluster][0] * (1 + ALIKE):
                    best[cluster] = (
                        abs(score),
                        [math.copysign(1, score) * x for x in branches[cluster].travel],
                    )
                    w.typical_pivot[cluster] = min(1.0, w.min_pivot[cluster] / RANK_STEP)
    direction = [0.0] * w.freedom_count
    for cluster, (_, travel) in best.items():
        direction[system.freedoms_of(cluster).start : system.freedoms_of(cluster).stop] = travel
    perturb(system, direction, REGULARISING_STEP)
    regular_q, pivots = list(w.q), list(w.min_pivot)
    return_to_start(system)
    w.regular_q[:] = regular_q
    for cluster in best:
        w.is_regularised[cluster] = 1
        w.start_min_pivot[cluster] = w.min_pivot[cluster] = pivots[cluster]
    return list(best)
