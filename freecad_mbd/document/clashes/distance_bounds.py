"""Bounds on the distance between boxes and between triangles of two trees, many at a time.

The first tree moves, and all is seen from the second. An item is a row (span of time, node, node).
Arrays have x, y and z first and the items last, which numpy works through several times faster.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...spatial import Array, Indices
from ...spatial.transforms import inverse
from .bounding_volumes import BoxTree

Path = Callable[[Array], Array]  # the 4x4 poses of the first tree in the second, at some times
_PROBES = np.array([0.1, 0.21, 0.37, 0.63, 0.79, 0.9])


@dataclass(frozen=True)
class SweptPoses:
    """In each span, every point stays within `slack` of the triangle of its three places under `poses`."""

    poses: Array  # (4 columns, 3 rows, 3 poses, spans); an instant has one pose in place of three
    slack: Array

    @classmethod
    def of(cls, poses: Array, slack: Array) -> SweptPoses:
        """From poses of the shape (spans, poses, 3, 4)."""
        return cls(np.ascontiguousarray(poses.T), slack)

    @property
    def is_instant(self) -> bool:
        return self.poses.shape[2] == 1

    def travel(self, spans: Indices, tree: BoxTree, nodes: Indices) -> Array:
        """How far the points of some nodes can move in their spans."""
        legs = np.diff(self.poses, axis=2)
        turns = np.sqrt((legs[:3] ** 2).sum(axis=(0, 1)) / 2).sum(axis=0)
        legs = legs.take(spans, axis=-1)
        shifts = np.linalg.norm(_turned(legs, tree.centres.take(nodes, axis=-1)) + legs[3], axis=0).sum(
            axis=0
        )
        return shifts + turns[spans] * tree.radii[nodes] + 2 * self.slack[spans]


def stationary(poses: Array) -> tuple[SweptPoses, SweptPoses]:
    """Poses without motion: of the first tree in the second, and the other way round."""
    there, back = (SweptPoses.of(p[:, None, :3], np.zeros(len(p))) for p in (poses, inverse(poses)))
    return there, back


def swept(
    path: Path, samples: Array, spans: Array, trees: tuple[BoxTree, BoxTree]
) -> tuple[SweptPoses, SweptPoses]:
    """As `stationary`, over spans that are in order. The path is a parabola but for what is measured here."""
    starts, lengths, count = spans[:, 0], spans[:, 1] - spans[:, 0], len(spans)
    samples = samples[np.searchsorted(samples, starts[0]) : np.searchsorted(samples, spans[-1, 1])]
    holder = np.searchsorted(starts, samples, side="right") - 1
    inside = samples < spans[holder, 1]
    samples, holder = samples[inside], holder[inside]
    shares = np.concatenate(
        [np.repeat([0, 0.5, 1, *_PROBES], count), (samples - starts[holder]) / lengths[holder]]
    )
    owners = np.concatenate([np.tile(np.arange(count), 3 + len(_PROBES)), holder])
    weights = np.column_stack([(1 - shares) ** 2, 2 * shares * (1 - shares), shares**2])
    poses = path(starts[owners] + shares * lengths[owners])

    def sweep(poses: Array, tree: BoxTree) -> SweptPoses:
        first, middle, last = poses[: 3 * count].reshape(3, count, 3, 4)
        controls = np.stack([first, 2 * middle - (first + last) / 2, last], axis=1)
        misses = (poses - np.einsum("nk,nkij->nij", weights, controls[owners])) @ tree.corners
        slack = np.zeros(count)
        np.maximum.at(slack, owners, np.linalg.norm(misses, axis=1).max(axis=1))
        return SweptPoses.of(controls, 1.2 * slack)  # the worst place may lie between two probes

    return sweep(poses[:, :3], trees[0]), sweep(inverse(poses)[:, :3], trees[1])


def _turned(poses: Array, vectors: Array) -> Array:
    return poses[0] * vectors[0] + poses[1] * vectors[1] + poses[2] * vectors[2]


def _dot(a: Array, b: Array) -> Array:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def _cross(a: Array, b: Array) -> Array:
    return np.stack([a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]])


def box_gaps(
    sweep: SweptPoses, moving: BoxTree, still: BoxTree, spans: Indices, nodes: Indices, others: Indices
) -> Array:
    """A lower bound of the distance, which is zero where the boxes may meet."""
    poses = sweep.poses.take(spans, axis=-1)
    offsets = _turned(poses, moving.centres.take(nodes, axis=-1)) + poses[3]
    offsets -= still.centres.take(others, axis=-1)[:, None]
    reaches = _turned(abs(poses[:3]), moving.halves.take(nodes, axis=-1))
    gaps = np.maximum((offsets - reaches).min(axis=1), -(offsets + reaches).max(axis=1))
    gaps = np.maximum(gaps - still.halves.take(others, axis=-1), 0.0)
    return np.maximum(np.sqrt(_dot(gaps, gaps)) - sweep.slack[spans], 0.0)


def triangle_gaps(sweep: SweptPoses, trees: tuple[BoxTree, BoxTree], items: Indices, margin: float) -> Array:
    """A lower bound of the distance, good enough to tell whether it exceeds `margin`.

    At an instant it is zero or less just if the triangles cross, and is exact below a positive margin.
    """
    poses, slack = sweep.poses.take(items[:, 0], axis=-1)[:, :, :, None], sweep.slack[items[:, 0]]
    own, still = (
        tree.points.take(tree.triangle_of(items[:, 1 + i]), axis=-1) for i, tree in enumerate(trees)
    )
    places = _turned(poses, own) + poses[3]
    moving, cloud = places.mean(axis=1), places.reshape(3, -1, len(items))
    gaps, left = np.full(len(items), -np.inf), np.arange(len(items))
    for axes_of in (_face_axes, _side_axes, _skew_axes, *([_nearest_axis] if margin > 0 else [])):
        axes = axes_of(moving, still)
        a, b = (_dot(points[:, :, None], axes[:, None]) for points in (cloud, still))
        along = np.maximum(a.min(axis=0) - b.max(axis=0), b.min(axis=0) - a.max(axis=0))
        along /= np.maximum(np.sqrt(_dot(axes, axes)), 1e-300)
        gaps[left] = np.maximum(gaps[left], along.max(axis=0) - slack[left])
        if not len(near := np.flatnonzero(gaps[left] <= margin)):
            break
        left = left[near]
        moving, cloud, still = (values.take(near, axis=-1) for values in (moving, cloud, still))
    return gaps


def _edges(triangles: Array) -> Array:
    return triangles[:, [1, 2, 0]] - triangles


def _normal(triangles: Array) -> Array:
    return _cross(triangles[:, 1:2] - triangles[:, :1], triangles[:, 2:] - triangles[:, :1])


def _face_axes(first: Array, second: Array) -> Array:
    return np.concatenate([_normal(first), _normal(second)], axis=1)


def _side_axes(first: Array, second: Array) -> Array:
    """Across each edge, in its triangle's plane."""
    return np.concatenate([_cross(_edges(t), _normal(t)) for t in (first, second)], axis=1)


def _skew_axes(first: Array, second: Array) -> Array:
    return _cross(_edges(first)[:, :, None], _edges(second)[:, None]).reshape(3, 9, -1)


def _nearest_axis(first: Array, second: Array) -> Array:
    """From a corner to the nearest point of the other's edges: the case that the other axes leave out."""
    ways = []
    for corners, other in ((first, second), (second, first)):
        edges, arms = _edges(other)[:, None], corners[:, :, None] - other[:, None]
        shares = np.clip(_dot(arms, edges) / np.maximum(_dot(edges, edges), 1e-300), 0, 1)
        ways.append((arms - shares * edges).reshape(3, 9, -1))
    both = np.concatenate(ways, axis=1)
    return np.take_along_axis(both, _dot(both, both).argmin(axis=0)[None, None], axis=1)
