"""Binary trees of boxes, with a cone of normals for each box. They are built a level at a time."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ....model.surfaces import Indices
from ....spatial import Array
from ....spatial.vectors import dot, unit

_MOST_WEIGHED = 20_000  # items; more are split at the median, which is quicker
_LEAST_SHARE = 1 / 8  # of a box's items that each child takes, which bounds the depth
_PADDING = 5e-3  # of the whole size, added to boxes so that thin ones have an area


class Leaves(NamedTuple):
    low: Array
    high: Array
    axis: Array  # of the cone
    angle: Array
    extremes: Array  # any further columns, of which a box keeps the greatest


class Forest(NamedTuple):
    roots: list[int]  # -1 for a tree of no items
    boxes: Leaves
    child: Indices  # the first of two in a row; for a leaf, -1 less its item


def forest_of(leaves: Leaves, trees: Sequence[Indices]) -> Forest:
    """One tree for each list of items."""
    counts = np.array([len(items) for items in trees])
    roots = np.where(counts > 0, np.cumsum(counts > 0) - 1, -1).tolist()
    items, counts = np.concatenate(trees), counts[counts > 0]
    levels, children, total = [], [], 0
    while len(counts):
        starts, box = np.cumsum(counts) - counts, np.repeat(np.arange(len(counts)), counts)
        low, high, axes = leaves.low[items], leaves.high[items], leaves.axis[items]
        axis = unit(np.add.reduceat(axes, starts))
        angles = np.arccos(np.clip(dot(axes, axis[box]), -1, 1)) + leaves.angle[items]
        angle = np.where(axis.any(axis=1), np.minimum(np.maximum.reduceat(angles, starts), np.pi), np.pi)
        extremes = np.maximum.reduceat(leaves.extremes[items], starts)
        levels.append(
            (np.minimum.reduceat(low, starts), np.maximum.reduceat(high, starts), axis, angle, extremes)
        )
        total, splits = total + len(counts), counts > 1
        children.append(np.where(splits, total + 2 * (np.cumsum(splits) - 1), -1 - items[starts]))
        kept, counts = splits[box], counts[splits]
        if len(counts):
            split = _weighed_split if len(leaves.low) <= _MOST_WEIGHED else _median_split
            order, firsts = split(low[kept], high[kept], counts)
            items, counts = items[kept][order], np.column_stack([firsts, counts - firsts]).ravel()
    return Forest(roots, Leaves(*map(np.concatenate, zip(*levels, strict=True))), np.concatenate(children))


def _median_split(low: Array, high: Array, counts: Indices) -> tuple[Indices, Indices]:
    """The items' new order, and how many of each box go to its first child."""
    starts, box, middles = np.cumsum(counts) - counts, np.repeat(np.arange(len(counts)), counts), low + high
    longest = (np.maximum.reduceat(middles, starts) - np.minimum.reduceat(middles, starts)).argmax(axis=1)
    return np.lexsort([middles[np.arange(len(box)), longest[box]], box]), counts // 2


def _weighed_split(low: Array, high: Array, counts: Indices) -> tuple[Indices, Indices]:
    """The same by the surface area heuristic, in the order of an axis or of size."""
    starts, box = np.cumsum(counts) - counts, np.repeat(np.arange(len(counts)), counts)
    size = max((high.max(axis=0) - low.min(axis=0)).max(), np.finfo(float).tiny)
    low, high = (low - low.min(axis=0)) / size, (high - low.min(axis=0)) / size
    # Each box's items are shifted past those before it, so one sort and one running maximum serve all.
    keys = np.vstack([(low + high).T, (high - low).max(axis=1)])
    orders, shift = np.argsort(keys + 3 * box, axis=1, kind="stable"), 3.0 * box[:, None]
    bounds = np.hstack([high, -low])[orders]

    def areas(running: Array) -> Array:
        lengths = running[..., :3] + running[..., 3:] + _PADDING
        return dot(lengths, np.roll(lengths, 1, axis=-1))

    up_to = areas(np.maximum.accumulate(bounds + shift, axis=1) - shift)
    from_on = areas(np.maximum.accumulate((bounds - shift)[:, ::-1], axis=1)[:, ::-1] + shift)
    firsts = np.arange(len(box)) - starts[box] + 1
    rest = counts[box] - firsts
    costs = up_to * firsts + np.roll(from_on, -1, axis=1) * rest
    costs[:, np.minimum(firsts, rest) < _LEAST_SHARE * counts[box]] = np.inf
    best = np.lexsort([costs.min(axis=0), box])[starts]
    return orders[costs.argmin(axis=0)[best][box], np.arange(len(box))], firsts[best]
