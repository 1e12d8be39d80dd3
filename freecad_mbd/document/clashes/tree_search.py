"""Searches through space and time for where two trees cross, and for where they come nearest.

Boxes that provably stay apart over a span of time are dropped. The others are split, or their span is,
whichever is the larger. So the work goes where the parts are near, and no instant is skipped.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...spatial import Array, Indices, Mask
from ...spatial.transforms import inverse
from .bounding_volumes import BoxTree
from .distance_bounds import Path, SweptPoses, box_gaps, stationary, swept, triangle_gaps
from .joint_invariants import Invariants

_BATCH = 4096  # items at a time: quick to work through, and to cancel
_BLOCK = 8.0  # the travel that is searched at a time, in sizes of the moving tree
# Parts that cross at two instants, and move by less than this share of their size, have not parted between.
_SMALL_TRAVEL = 0.05
_MOST_HALVINGS = 40


@dataclass
class TreeSearch:
    trees: tuple[BoxTree, BoxTree]
    path: Path
    samples: Array  # the times at which the path is known best
    resolution: float  # m; a motion smaller than this is not looked into
    checkpoint: Callable[[], None]
    # Faces of the first and of the second tree whose crossings with each other do not count.
    excluded: tuple[Indices, Indices] | None = None
    invariants: Invariants | None = None  # of the path, which other poses need not keep

    def along_path(self) -> TreeSearch:
        """A quicker search, for poses of the path alone."""
        return replace(self, invariants=Invariants(self.trees, self.path(self.samples), self.resolution))

    def can_meet(self) -> bool:
        """False if the invariants alone keep every pair of triangles apart."""
        items = _roots(1)
        while self.invariants and len(items := self.invariants.may_meet(items, 0.0)):
            sizes = self._sizes(items)
            if len(items) > 16 * _BATCH or sizes.max(axis=1).min() < 0:
                break
            items = self._children(items, 1 + sizes.argmax(axis=1))
        return bool(len(items))

    def crossings(self, poses: Array, margin: float = 0.0) -> Indices:
        """Rows of a pose's index and two faces that cross there, or come within the margin."""
        items = self._descend(stationary(poses), _roots(len(poses)), margin)[0]
        return np.unique(np.column_stack([items[:, 0], *self._faces(items)]), axis=0)

    def crossing_point(self, pose: Array) -> Array:
        """In the first tree: the middle of the smallest triangle that crosses, else of the tree."""
        items = self._descend(stationary(pose[None]), _roots(1), 0.0)[0]
        if not len(items):
            return np.zeros(3)
        sizes = np.column_stack([tree.radii[items[:, 1 + i]] for i, tree in enumerate(self.trees)])
        row, side = divmod(int(sizes.argmin()), 2)
        point = self.trees[side].centres[:, items[row, 1 + side]]
        return inverse(pose)[:3] @ [*point, 1.0] if side else point

    def overlaps(self, pose: Array) -> bool:
        return bool(len(self.crossings(pose[None]))) or self.encloses(pose)

    def encloses(self, pose: Array) -> bool:
        """Whether a solid of one tree lies in the other, where their surfaces do not cross."""
        for inner, outer, into in ((*self.trees, pose), (*self.trees[::-1], inverse(pose))):
            points = inner.triangles[inner.surface.firsts].mean(axis=1) @ into[:3, :3].T + into[:3, 3]
            if any(map(outer.contains, points)):
                return True
        return False

    def timeline(self, advance: Callable[[float], None] = lambda share: None) -> tuple[Array, Mask]:
        """Times in order, and whether the surfaces cross at each. They change only between neighbours."""
        times, states = [], []
        for spans in self._blocks(advance):
            crossed = self._crossed(spans.ravel(), _roots(2))[None]
            times.append(spans.ravel())
            states.append(crossed[0])
            items = _roots(1)
            for _ in range(_MOST_HALVINGS):
                sweeps = swept(self.path, self.samples, spans, self.trees)
                stays = crossed.all(axis=1) & (
                    self._travel(sweeps[0], _roots(len(spans))) < _SMALL_TRAVEL * self._size
                )
                items = self._descend(sweeps, items[~stays[items[:, 0]]], 0.0)[0]
                # A crossing is looked for at the middle of each span. Where nothing is left, there is none.
                is_open = ~stays
                middles = self._crossed(spans.mean(axis=1), items)
                times.append(spans.mean(axis=1)[is_open])
                states.append(middles[is_open])
                moves = self._travel(sweeps[0], items) > self.resolution
                items = items[np.isin(items[:, 0], items[moves, 0])]
                if not len(items):
                    break
                kept, spans, items = _halved(spans, items)
                crossed = _halves(crossed[kept], middles[kept])
        order = np.argsort(np.concatenate(times))
        return np.concatenate(times)[order], np.concatenate(states)[order]

    def nearest(self, advance: Callable[[float], None]) -> tuple[float, float, float]:
        """The least distance to within the resolution, its time, and the length of its span."""
        least, time, width = np.inf, float(self.samples[0]), 0.0

        def look(times: Array, items: Indices, widths: Array) -> None:
            nonlocal least, time, width
            found, gaps = self._descend(stationary(self.path(times)), items, least, tightens=True)
            if len(gaps) and gaps.min() < least:
                best = found[gaps.argmin(), 0]
                least, time, width = max(float(gaps.min()), 0.0), float(times[best]), float(widths[best])

        coarse_times = np.unique(np.linspace(self.samples[0], self.samples[-1], 9))
        look(coarse_times, _roots(len(coarse_times)), np.full(len(coarse_times), np.ptp(coarse_times) / 8))
        for spans in self._blocks(advance):
            items = _roots(1)
            for _ in range(_MOST_HALVINGS):
                if least <= self.resolution / 10:
                    break
                sweeps = swept(self.path, self.samples, spans, self.trees)
                items = self._descend(sweeps, items, max(least - self.resolution, self.resolution / 10))[0]
                look(spans.mean(axis=1), items, spans[:, 1] - spans[:, 0])
                items = items[self._travel(sweeps[0], items) > self.resolution]
                if not len(items):
                    break
                _, spans, items = _halved(spans, items)
        return least, time, width

    @property
    def _size(self) -> float:
        return min(tree.surface.size for tree in self.trees)

    def _blocks(self, advance: Callable[[float], None]) -> Iterator[Array]:
        """The run in a few spans, each as an array of one, so that a long one does not fill the memory."""
        if len(self.samples) < 2:
            return
        corners = self.path(self.samples)[:, :3] @ self.trees[0].corners
        travel = np.cumsum(np.linalg.norm(np.diff(corners, axis=0), axis=1).max(axis=1))
        cuts = np.flatnonzero(np.diff(travel // (_BLOCK * self.trees[0].surface.size))) + 1
        ends = self.samples[np.unique([0, *cuts, len(self.samples) - 1])]
        for index in range(len(ends) - 1):
            advance(index / (len(ends) - 1))
            yield ends[None, index : index + 2]

    def _travel(self, sweep: SweptPoses, items: Indices) -> Array:
        return sweep.travel(items[:, 0], self.trees[0], items[:, 1])

    def _faces(self, items: Indices) -> list[Indices]:
        return [tree.surface.owners[tree.triangle_of(items[:, 1 + i])] for i, tree in enumerate(self.trees)]

    def _crossed(self, times: Array, items: Indices) -> Mask:
        found = self._descend(stationary(self.path(times)), items, 0.0, first_only=True)[0]
        return np.isin(np.arange(len(times)), found[:, 0])

    def _descend(
        self,
        sweeps: tuple[SweptPoses, SweptPoses],
        items: Indices,
        margin: float,
        *,
        first_only: bool = False,
        tightens: bool = False,
    ) -> tuple[Indices, Array]:
        """The items that may come within the margin and are not worth splitting, and their triangles' gaps.

        `first_only` stops at one for each span. `tightens` lowers the margin to the least gap so far.
        """
        (first, second), (there, back) = self.trees, sweeps
        waiting, found, gaps = [items], [items[:0]], [np.zeros(0)]
        is_open, batch = np.ones(len(there.slack), dtype=bool), _BATCH // 16 if tightens else _BATCH
        while waiting:
            self.checkpoint()
            items = waiting.pop()
            while waiting and len(items) < batch // 2:
                items = np.concatenate([waiting.pop(), items])
            if len(items) > batch:
                waiting.append(items[:-batch])
                items = items[-batch:]
            items = items[is_open[items[:, 0]]]
            items = self.invariants.may_meet(items, margin) if self.invariants else items
            items = items[box_gaps(there, first, second, *items.T) <= margin]
            items = items[box_gaps(back, second, first, *items[:, [0, 2, 1]].T) <= margin]
            sizes = self._sizes(items)
            is_leaf = sizes.max(axis=1) < 0
            if len(leaves := self._not_excluded(items[is_leaf])):
                distances = triangle_gaps(there, self.trees, leaves, margin)
                found.append(leaves[distances <= margin])
                gaps.append(distances[distances <= margin])
                is_open[found[-1][:, 0]] = not first_only
                if tightens:
                    margin, batch = min(margin, max(distances.min(), 0.0)), _BATCH
            items, sizes = items[~is_leaf], sizes[~is_leaf]
            if not there.is_instant:
                larger = np.maximum(first.radii[items[:, 1]], second.radii[items[:, 2]])
                is_fast = self._travel(there, items) > np.maximum(2 * larger, self.resolution)
                is_fast |= there.slack[items[:, 0]] > np.maximum(sizes.max(axis=1) / 2, self.resolution)
                found.append(items[is_fast])
                items, sizes = items[~is_fast], sizes[~is_fast]
            if len(items):
                waiting.append(self._children(items, 1 + sizes.argmax(axis=1)))
        return np.concatenate(found), np.concatenate(gaps)

    def _sizes(self, items: Indices) -> Array:
        """Of both nodes of each item; -1 for a leaf."""
        sides = zip(self.trees, items.T[1:], strict=True)
        return np.column_stack([np.where(nodes < h.first_leaf, h.radii[nodes], -1) for h, nodes in sides])

    def _children(self, items: Indices, columns: Indices) -> Indices:
        children, rows = np.repeat(items, 2, axis=0), np.arange(2 * len(items))
        columns = np.repeat(columns, 2)
        children[rows, columns] = 2 * children[rows, columns] + rows % 2
        return children[self.trees[0].is_filled[children[:, 1]] & self.trees[1].is_filled[children[:, 2]]]

    def _not_excluded(self, leaves: Indices) -> Indices:
        if self.excluded is None:
            return leaves
        own, other = (np.isin(*pair) for pair in zip(self._faces(leaves), self.excluded, strict=True))
        return leaves[~(own & other)]


def _roots(count: int) -> Indices:
    return np.column_stack([np.arange(count), np.ones((count, 2), dtype=np.intp)])


def _halves(ends: NDArray[Any], middles: NDArray[Any]) -> NDArray[Any]:
    return np.column_stack([ends[:, 0], middles, middles, ends[:, 1]]).reshape(-1, 2)


def _halved(spans: Array, items: Indices) -> tuple[Indices, Array, Indices]:
    """The spans that have items, their halves, and the items in each half."""
    kept, index = np.unique(items[:, 0], return_inverse=True)
    halves = np.repeat(items, 2, axis=0)
    halves[:, 0] = 2 * np.repeat(index, 2) + np.arange(len(halves)) % 2
    return kept, _halves(spans[kept], spans[kept].mean(axis=1)), halves
