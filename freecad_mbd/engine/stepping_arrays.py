"""The time stepper's arrays, whose capacities grow with the contacts that a run meets."""

from __future__ import annotations

import math
from itertools import pairwise

from ..errors import InputError
from ..kernels.spatial_algebra import vec_at
from ..kernels.workspace.solid_fields import NEEDS_POINTS
from ..kernels.workspace.stepping_fields import (
    BLOCKS,
    CHANNEL_SLOPES,
    CONSTRAINTS,
    MANIFOLDS,
    NEEDS_ROOM,
    NODES,
    NUDGED,
    PAIRS_OF_SOLIDS,
)
from ..model import Model
from ..model.colliding_pairs import CollidingPairs
from ..model.parameters import GROUND
from .layout.allocation import Fields, allocate
from .layout.solid_arrays import more_point_fields, solid_fields
from .system import System

# The contact tolerance is the run's times a length: this, m, or so many diagonals of the smallest solid.
TOLERANCE_LENGTH, SOLID_SIZES = 1.0, 100.0
FINEST_TOLERANCE, COARSEST_TOLERANCE = 1e-9, 1e-4  # that count; the surfaces are no more exact than the first
FULL = NEEDS_ROOM, NEEDS_POINTS
GROWTH = 3
MOST_BLOCKS = 1_000_000  # each takes 1 kB


def _capacities(manifolds: int, constraints: int, blocks: int) -> Fields:
    sizes = {MANIFOLDS: manifolds, CONSTRAINTS: constraints, BLOCKS: blocks}
    return allocate(sizes) | {
        "manifold_capacity": manifolds,
        "constraint_capacity": constraints,
        "block_capacity": blocks,
    }


def contact_tolerance(model: Model, tolerance: float) -> float:
    """The overlap that a step may cause, m: 1 um at a tolerance of 1e-6, and less for very small solids."""
    sizes = (math.dist(*solid.shape.bounds) for solid in model.solids if solid.body != GROUND)
    length = min(TOLERANCE_LENGTH, SOLID_SIZES * min(sizes, default=math.inf))
    return length * min(max(tolerance, FINEST_TOLERANCE), COARSEST_TOLERANCE)


def _law_fields(pairs: CollidingPairs) -> Fields:
    coefficients: list[float] = []
    compliances: list[float] = []
    for law in pairs.laws:
        rough, soft = law.friction, law.compliance
        coefficients += (*((rough.static, rough.kinetic) if rough else (0.0, 0.0)), law.restitution)
        compliances += (soft.stiffness, soft.damping, soft.exponent) if soft else (0.0, 0.0, 0.0)
    tables = {"law_coefficients": coefficients, "law_compliance": compliances}
    return allocate({PAIRS_OF_SOLIDS: pairs.law_index.size}) | tables


def lay_out_stepping(system: System, tolerance: float, pairs: CollidingPairs | None = None) -> None:
    """Install the arrays for a run at this tolerance, with those of the solids if their pairs are given."""
    w, model = system.w, system.model
    nodes = sum(int(end - first + 5) // 6 for first, end in pairwise(w.cluster_freedoms))
    manifolds = w.site_count + w.force_count + w.freedom_count + 2 * w.body_count
    overlap = contact_tolerance(model, tolerance)
    slopes = {CHANNEL_SLOPES: w.reading_count * w.force_count, NUDGED: w.reading_count + w.force_count}
    fields = allocate({NODES: nodes} | slopes) | _capacities(
        manifolds, 32 * manifolds, 8 * manifolds + 2 * nodes
    )
    if pairs is not None:
        fields |= solid_fields(
            model.solids, system.topology.bodies, vec_at(w.middle, 0), pairs.law_index, overlap
        )
        fields |= _law_fields(pairs)
    system.install(fields | {"contact_tolerance": overlap})


def make_room(system: System) -> None:
    """Enlarge what a command that returned one of FULL has filled. The stepping must then start again."""
    w = system.w
    if w.fault == NEEDS_POINTS:
        system.install(more_point_fields(w))
        return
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
