"""Closes all the mates of a drawing, one biconnected block at a time where the whole does not close."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ..spatial import Array, Transform
from ..spatial.transforms import identities, inverse, rotation_vector
from ..spatial.vectors import norms
from .body_graph import Graph
from .constraint_equations import MateSystem
from .constraints import Mate
from .gauss_newton import moved_too_far, nearest_to_drawn, solve_from, solve_nearest, spanning_tree_poses
from .misalignment import close_with_repairs
from .overconstrained_loops import corrected_for_mobility, is_nearly_mobile
from .repairs import Misfit, Repairs

# Corrections of geometry below this share of a part's size, or in rad, are not worth a warning.
NOISE = 1e-6


@dataclass
class Fit:
    mates: list[Mate]  # as drawn, but with stored and offered repairs and corrected frames
    poses: Transform  # each body's displacement from the drawn pose
    misfits: list[Misfit] = field(default_factory=list)
    # How far the frames of a mate were corrected for rounding, in m and rad, by its name.
    corrections: dict[str, tuple[float, float]] = field(default_factory=dict)
    left_open: list[str] = field(default_factory=list)  # mates that the search failed to close


def close_loops(mates: Sequence[Mate], body_count: int, repairs: Repairs) -> Fit:
    """The smallest move that closes the mates, once the repair offered for each misfit is made."""
    result = Fit([repairs.freed(mate) for mate in mates], identities(body_count))
    enforced = [index for index, mate in enumerate(mates) if not repairs.is_as_drawn(mate)]
    whole = MateSystem([result.mates[index] for index in enforced], with_ground=True)
    result.poses[whole.bodies] = solve_nearest(whole, restart=False)
    is_closed = np.zeros(len(mates), dtype=bool)
    is_closed[enforced] = whole.mate_errors(result.poses[whole.bodies]) <= whole.exact_tolerance

    any_moved = abs(whole.travel(result.poses[whole.bodies])).max(initial=0) > whole.drawing_tolerance
    relative: dict[int, Array] = {}
    for block in Graph([mate.ends for mate in mates]).blocks():
        if len(block) == 1 and not repairs.is_as_drawn(mates[block[0]]):
            continue
        if is_closed[block].all():
            system = MateSystem([result.mates[index] for index in block])
            poses = result.poses[system.bodies]
            if not is_nearly_mobile(system, poses) and not (any_moved and moved_too_far(system, poses)):
                continue
        relative |= _fit_block(block, [mates[index] for index in block], repairs, result)
    if relative or not is_closed.all():
        whole = MateSystem(result.mates, with_ground=True)
        result.poses[whole.bodies] = _closed_again(whole, result.poses[whole.bodies], relative)
    result.poses[whole.bodies] = nearest_to_drawn(whole, result.poses[whole.bodies])
    errors = whole.mate_errors(result.poses[whole.bodies])
    result.left_open = [
        whole.mates[index].name for index in np.flatnonzero(errors > 10 * whole.drawing_tolerance)
    ]
    return result


def _fit_block(block: list[int], mates: list[Mate], repairs: Repairs, result: Fit) -> dict[int, Array]:
    """Repair and correct one block so that it closes. Returns the closed relative pose of each mate."""
    closure, misfits = close_with_repairs(mates, repairs)
    system, poses, fitted = closure.system, closure.poses, closure.system.mates
    result.misfits += misfits
    if system.max_error(poses) > system.exact_tolerance or is_nearly_mobile(system, poses):
        fitted, poses = corrected_for_mobility(system, poses)
        result.corrections |= _corrections(system, fitted)
    relative = {}
    for index, mate, moves in zip(block, fitted, poses[system.ends], strict=True):
        result.mates[index] = mate
        relative[index] = mate.moved(moves).relative
    return relative


def _closed_again(whole: MateSystem, earlier: Array, relative: dict[int, Array]) -> Array:
    """The closed pose of the whole, now that each block can close."""
    poses = solve_from(whole, whole.drawn_poses())
    if whole.max_error(poses) <= whole.exact_tolerance:
        return poses
    # A longer way, but a sure one: each block as it closed by itself.
    is_closed = whole.mate_errors(earlier) <= whole.exact_tolerance
    known = {index: mate.relative for index, mate in enumerate(whole.placed(earlier)) if is_closed[index]}
    return min(poses, solve_from(whole, spanning_tree_poses(whole, known | relative)), key=whole.max_error)


def _corrections(system: MateSystem, fitted: Sequence[Mate]) -> dict[str, tuple[float, float]]:
    changes = inverse(system.frames) @ np.array([mate.frames for mate in fitted])
    distances = norms(changes[..., :3, 3]).max(axis=1)
    angles = norms(rotation_vector(changes)).max(axis=1)
    distances, angles = distances * (distances > NOISE * system.size), angles * (angles > NOISE)
    return {mate.name: (d, a) for mate, d, a in zip(fitted, distances, angles, strict=True) if d or a}
