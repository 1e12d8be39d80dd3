"""The time stepper's arrays, whose capacities grow with the contacts that a run meets."""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING

from ...errors import InputError
from ...kernels.workspace.stepping_fields import BLOCKS, CONSTRAINTS, MANIFOLDS, NODES
from .allocation import Fields, allocate

if TYPE_CHECKING:
    from ..system import System

TOLERANCE_LENGTH = 10.0  # without solids, the contact tolerance is the run's times this many mechanisms' sizes
GROWTH = 3
MOST_BLOCKS = 1_000_000  # each takes 1 kB


def _capacities(manifolds: int, constraints: int, blocks: int) -> Fields:
    sizes = {MANIFOLDS: manifolds, CONSTRAINTS: constraints, BLOCKS: blocks}
    return allocate(sizes) | {
        "manifold_capacity": manifolds,
        "constraint_capacity": constraints,
        "block_capacity": blocks,
    }


def stepping_fields(f: Fields) -> Fields:
    """For the model whose constant fields are `f`."""
    nodes = sum((end - first + 5) // 6 for first, end in pairwise(f["cluster_freedoms"]))
    manifolds = f["site_count"] + f["force_count"] + f["freedom_count"] + 2 * f["body_count"]
    return allocate({NODES: nodes}) | _capacities(manifolds, 32 * manifolds, 8 * manifolds + 2 * nodes)


def make_room(system: System) -> None:
    """Enlarge what a command that returned NEEDS_ROOM has filled. The stepping must then start again."""
    w = system.w
    manifolds, constraints, blocks = w.manifold_capacity, w.constraint_capacity, w.block_capacity
    if w.manifold_count == manifolds:
        manifolds *= GROWTH
    elif w.constraint_count == constraints:
        constraints *= GROWTH
    else:
        blocks *= GROWTH
    if blocks > MOST_BLOCKS:
        raise InputError("Too many parts touch or are joined at once. Let fewer of them collide.")
    system.install(_capacities(manifolds, constraints, blocks))
