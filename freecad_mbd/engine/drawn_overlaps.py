"""What becomes of solids that start in each other. Runs, statics, modes and `hold` all ask here.

| The overlap | The pair |
|---|---|
| is deep | passes through, or is refused if it is meant to touch |
| is slight, and the joints let the parts move out of it | touches at that depth, and is not pushed out |
| is slight, and the joints only let the parts rub along it | is clear until the overlap has grown by half |
"""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ..errors import InputError, counted
from ..kernels.solids.point_search import THICKNESS_SHARE
from ..kernels.time_stepping.solid_constraints import DEEPEST_RIGID, DEEPEST_SOFT, NET_DEPTH
from ..model import Model
from ..model.colliding_pairs import CollidingPairs, may_pass_through, passing_notices
from ..model.parameters import GROUND
from ..units.formatting import format_quantity
from .layout.solid_arrays import leave_out
from .overlap_leverage import Leverage
from .solid_queries import ContactPoints, SolidQueries

if TYPE_CHECKING:
    from .system import System

HIDDEN_SAGS = 2.0  # the most by which meshes that do not cross can overlap, in the sags of their facets
RUBBING_PLAY = 1.5  # in depths as drawn
CONFIRMING_SHRINK = 0.05  # of a depth; the tip of a sharp edge retreats by many times as much
Pair = tuple[int, int]  # two places in `Model.solids`, the lower first


class DrawnOverlaps:
    """Of the solids as `queries` has them placed, which is the pose of `system`, or as drawn without one.

    Leaves `queries` with the depths allowed, and without the pairs that pass. Raises InputError.
    """

    def __init__(
        self, model: Model, pairs: CollidingPairs, queries: SolidQueries, system: System | None = None
    ) -> None:
        self._model, self._pairs, self._queries, self._system = model, pairs, queries, system
        self._tolerance = queries.w.solid_tolerance
        # In m, by pair: the overlap of a rigid one, what to add to its gaps, and how deep to seek its points.
        self.overlap, self.play, self.depth = np.zeros((3, *pairs.law_index.shape))
        self.passing: list[Pair] = []
        self._rubbing: list[Pair] = []
        self._shapes = shapes = np.array(queries.w.solid_shape[: len(model.solids)], int)
        self._radii = np.array(queries.w.shape_radius)[shapes]
        crossed = {pair: self._crossing_depth(pair) for pair in queries.pairs_within(0.0)}
        for pair, depth in crossed.items():
            if depth is None:
                self._let_pass(pair)
            else:
                queries.allow_depth(*pair, depth + self._hidden_depth(pair))
        points = queries.points(0.0) if crossed else None
        for pair, depth in crossed.items():
            if depth is not None and points is not None:
                self._keep(pair, depth, points)

    def _is_soft(self, pair: Pair) -> bool:
        return bool(self._pairs.laws[self._pairs.law_index[pair]].compliance)

    def _crosses(self, pair: Pair, depth: float) -> bool:
        return self._queries.crosses(*pair, NET_DEPTH * self._tolerance + depth)

    def _crossing_depth(self, pair: Pair) -> float | None:
        """A depth that the meshes do not cross by. None if they are too deep to mean a contact."""
        deepest = (DEEPEST_SOFT if self._is_soft(pair) else DEEPEST_RIGID) * self._radii[list(pair)].min()
        depth = 0.0
        while self._crosses(pair, depth):
            if depth >= deepest:
                return None
            depth = min(max(2.0 * depth, self._tolerance), deepest)
        return depth

    def _hidden_depth(self, pair: Pair) -> float:
        w, shapes = self._queries.w, self._shapes[list(pair)].tolist()
        sags, thickness = (sum(array[s] for s in shapes) for array in (w.shape_sag, w.shape_thickness))
        return min(HIDDEN_SAGS * sags, THICKNESS_SHARE * thickness)

    def _let_pass(self, pair: Pair) -> None:
        if not may_pass_through(self._model, self._pairs, *pair):
            raise InputError(
                "'{}' is drawn deep in '{}', so they cannot collide. Move it out, or exclude this pair from "
                "the collision.".format(*self._names(pair))
            )
        self.passing.append(pair)
        leave_out(self._queries.w, *pair)

    @cached_property
    def _leverage(self) -> Leverage:
        return Leverage(self._model, self._system)

    def _is_credible(self, pair: Pair, depth: float) -> bool:
        """A search so deep may see through a crest, as a thread's, so the true faces must confirm it."""
        return depth <= NET_DEPTH * self._tolerance or self._queries.meet(*pair, CONFIRMING_SHRINK * depth)

    def _keep(self, pair: Pair, crossed: float, points: ContactPoints) -> None:
        is_own = (points.solids[:, 0] == pair[0]) & (points.solids[:, 1] == pair[1])
        depth = -float(points.gap[is_own].min(initial=0.0))
        while not crossed and not self._is_credible(pair, depth):
            is_own &= points.gap > -0.5 * depth
            depth = -float(points.gap[is_own].min(initial=0.0))
        has_missed = bool(crossed) and self._crosses(pair, depth)  # a place that is deeper than its points
        self.depth[pair] = max(crossed, depth) if has_missed else depth
        if not self._is_soft(pair):
            self.overlap[pair] = self.play[pair] = depth
        if self.overlap[pair] > self._tolerance and self._leverage.only_rubs(
            pair, points.chosen(is_own & (points.gap < -0.5 * depth))
        ):
            self._rubbing.append(pair)
            self.play[pair] = max(RUBBING_PLAY * depth, depth + NET_DEPTH * self._tolerance)
            self.depth[pair] += self.play[pair] - depth
        self._queries.allow_depth(*pair, self.depth[pair])

    def _names(self, pair: Pair) -> list[str]:
        """The part that moves comes first."""
        solids = (self._model.solids[place] for place in pair)
        return [solid.name for solid in sorted(solids, key=lambda solid: solid.body == GROUND)]

    def notices(self) -> list[str]:
        deep = [(first, second) for first, second in np.argwhere(self.overlap > self._tolerance).tolist()]
        touching = [pair for pair in deep if pair not in self._rubbing]
        return [
            *passing_notices(self._model, self.passing),
            *self._deepest_of(touching, "and is taken to touch there"),
            *self._deepest_of(self._rubbing, "where the joints hold it, so that overlap bears no load"),
        ]

    def _deepest_of(self, pairs: list[Pair], outcome: str) -> list[str]:
        if not pairs:
            return []
        deepest = max(pairs, key=lambda pair: self.overlap[pair])
        (first, second), depth = self._names(deepest), format_quantity(self.overlap[deepest], "m", 2)
        others = f" So are {counted(len(pairs) - 1, 'other pair')}, by less." * (len(pairs) > 1)
        return [f"'{first}' is drawn {depth} deep in '{second}', {outcome}.{others}"]
