"""Parts that are drawn slightly deep in a face with which another solid is flush.

Play would let such a part slide on the first solid, and then catch on the edge of the second. So its shape
is lifted out instead. Its body stays where it is drawn.
"""

from __future__ import annotations

import numpy as np

from ..model import Model
from ..model.parameters import GROUND
from ..spatial import Array
from .solid_queries import SolidQueries

PARALLEL = 1e-4  # rad


def lifts_over_seams(model: Model, queries: SolidQueries, play: Array) -> Array:
    """For each solid as `queries` has them placed, its shift in the world. `play` is by pair, m."""
    w, count = queries.w, len(model.solids)
    lifts = np.zeros((count, 3))
    if not (play > w.solid_tolerance).any():
        return lifts
    points = queries.points(w.solid_tolerance)
    is_deep = np.minimum(-points.gap, play[tuple(points.solids.T)]) > w.solid_tolerance
    rotations, origins = np.reshape(w.R_WS, (-1, 3, 3)), np.reshape(w.p_WS, (-1, 3))
    laws = np.reshape(w.solid_pair_law, (count, count))
    collide = np.triu(laws >= 0, 1) | np.triu(laws >= 0, 1).T

    def top_of(solid: int, up: Array) -> float:
        return float(
            (model.solids[solid].shape.vertices @ (up @ rotations[solid])).max() + up @ origins[solid]
        )

    for solid in np.unique(points.solids[is_deep]).tolist():
        touches = (points.solids == solid).any(axis=1)
        outwards = np.where(points.solids[:, :1] == solid, points.normal, -points.normal)
        own = points.chosen(touches & is_deep)
        deepest = int(own.gap.argmin())
        up = outwards[touches & is_deep][deepest]
        if model.solids[solid].body == GROUND or lifts[own.solids].any():
            continue
        is_covered = (outwards[touches] @ up).min() < -PARALLEL
        if is_covered or abs(outwards[touches & is_deep] - up).max() > PARALLEL:
            continue
        level = up @ own.position[deepest] - 0.5 * own.gap[deepest]
        others = np.setdiff1d(np.flatnonzero(collide[solid]), own.solids).tolist()
        if any(abs(top_of(other, up) - level) <= w.solid_tolerance for other in others):
            lifts[solid] = play[tuple(own.solids.T)].max() * up
    return lifts
