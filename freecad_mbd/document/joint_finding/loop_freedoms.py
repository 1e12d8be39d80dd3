"""Which freedoms of a set of joints can move, to first order, in the loops that the joints make."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Sequence

import numpy as np

from ...spatial import Array, Mask
from ...spatial.vectors import cross

_STILL = 1e-4  # a smaller singular value or rate, of twists that are scaled to about 1, is zero


def turning(point: Array, axis: Array) -> Array:
    return np.concatenate([axis, cross(point, axis)])


def sliding(axis: Array) -> Array:
    return np.concatenate([np.zeros(3), axis])


def loop_signs(ends: Sequence[tuple[Hashable, Hashable]]) -> Array:
    """For each independent loop and each joint: 1 or -1 by the way that the loop passes it, else 0."""
    around: dict[Hashable, list[tuple[int, Hashable, int]]] = defaultdict(list)
    for joint, (first, second) in enumerate(ends):
        around[first].append((joint, second, 1))
        around[second].append((joint, first, -1))
    paths: dict[Hashable, Array] = {}  # from the root of a spanning tree
    loops, passed = [], set()
    for root in around:
        waiting = [] if root in paths else [root]
        paths.setdefault(root, np.zeros(len(ends)))
        for body in waiting:
            for joint, other, sign in around[body]:
                if joint not in passed:
                    passed.add(joint)
                    path = paths[body].copy()
                    path[joint] += sign
                    if other in paths:
                        loops.append(path - paths[other])
                    else:
                        paths[other] = path
                        waiting.append(other)
    return np.reshape(loops, (len(loops), len(ends)))


def motions_of(signs: Array, joints: Sequence[int], twists: Array) -> Array:
    """An orthonormal basis, in columns, of the rates that keep all loops closed.

    Each freedom has the number of its joint and a twist.
    """
    closure = (signs[:, None, joints] * twists.T).reshape(-1, len(joints))
    if not closure.size:
        return np.eye(len(joints))
    _, values, rows = np.linalg.svd(closure)
    return rows[(values > _STILL).sum() :].T


def without(motions: Array, freedom: int) -> Array:
    """The motions that are left when a freedom is held."""
    size = np.linalg.norm(row := motions[freedom])
    return motions if size < _STILL else motions - np.outer(motions @ row, row) / size**2


def can_move(motions: Array) -> Mask:
    return np.linalg.norm(motions, axis=1) > _STILL
