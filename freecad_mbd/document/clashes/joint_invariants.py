"""Distances that a revolute, cylindrical or spherical joint keeps: about its axis or its centre.

Nodes of two trees whose ranges of such a distance are apart can never meet, however far the parts turn.
That settles a pin in its bore at once, which would otherwise be followed facet by facet.
"""

from __future__ import annotations

import numpy as np

from ...spatial import Array, Indices
from ...spatial.transforms import inverse
from ...spatial.vectors import dot, unit
from ..geometry.meshing import facet_normals
from .bounding_volumes import BoxTree, edges


class Invariants:
    def __init__(self, trees: tuple[BoxTree, BoxTree], poses: Array, play: float) -> None:
        """`poses` are the first tree's in the second. A distance counts if they keep it to within `play`."""
        self._ranges: list[tuple[Array, Array]] = []
        moves = (poses @ inverse(poses[0]))[:, :3] - np.eye(4)[:3]  # these take a point to its displacement
        turns, shifts = moves[..., :3].reshape(-1, 3), moves[..., 3]
        if len(poses) < 5 or abs(turns).max() < 1e-3:
            return
        placed = trees[0].triangles @ poses[0, :3, :3].T + poses[0, :3, 3], trees[1].triangles
        corners = poses[0] @ trees[0].corners
        axis = np.linalg.eigh(turns.T @ turns)[1][:, 0]
        across = np.eye(3) - np.outer(axis, axis)

        def add(slack: float, own: tuple[Array, Array], other: tuple[Array, Array]) -> None:
            self._ranges.append((trees[0].ranges(own[0] - slack, own[1] + slack), trees[1].ranges(*other)))

        if (slack := abs(axis @ moves @ corners).max()) < play:
            add(slack, *(((t @ axis).min(axis=1), (t @ axis).max(axis=1)) for t in placed))
        for onto in (across, np.eye(3)):
            centre = np.linalg.lstsq(turns, -(shifts @ onto).ravel(), rcond=1e-6)[0]
            pivots = corners.copy()  # the corners' feet on the axis, or the centre
            pivots[:3] = centre[:, None] + (np.eye(3) - onto) @ (corners[:3] - centre[:, None])
            if (slack := np.linalg.norm(onto @ moves @ pivots, axis=1).max()) < play:
                add(slack, *(_distances((t - centre) @ onto) for t in placed))
                break

    def may_meet(self, items: Indices, margin: float) -> Indices:
        for own, other in self._ranges:
            (low, high), (other_low, other_high) = own[:, items[:, 1]], other[:, items[:, 2]]
            items = items[(low - other_high <= margin) & (other_low - high <= margin)]
        return items


def _distances(triangles: Array) -> tuple[Array, Array]:
    """The least and the greatest distance of each triangle from the origin."""
    sides, normal = edges(triangles), facet_normals(triangles)
    shares = np.clip(-dot(triangles, sides) / np.maximum(dot(sides, sides), 1e-300), 0, 1)
    to_sides = np.linalg.norm(triangles + shares[..., None] * sides, axis=2).min(axis=1)
    is_over = (dot(np.cross(triangles, sides), normal[:, None]) > 0).all(axis=1)
    is_over &= np.linalg.norm(normal, axis=1) > 1e-9 * dot(sides, sides).max(axis=1)
    least = np.where(is_over, abs(dot(triangles[:, 0], unit(normal))), to_sides)
    return least, np.linalg.norm(triangles, axis=2).max(axis=1)
