"""A part's surface as triangles, in a bounding volume hierarchy. Lengths are in m."""

from __future__ import annotations

import itertools
from functools import cached_property

import numpy as np

from ...spatial import Array, Indices
from ...spatial.vectors import dot, unit
from ..geometry.meshing import facet_normals, mesh_of
from ..internal_units import MM, points_of
from ..session import Part

_FACET_ANGLE = 0.9  # rad


class SurfaceMesh:
    """The triangles of some solids. `frame` takes their axes, which follow the flat faces, to the solids'."""

    def __init__(self, solids: list[Part.Solid], deflection: float) -> None:
        self.faces: list[Part.Face] = []
        corners, inward, owners = [], [], []
        for solid in solids:
            mesh = mesh_of(solid.copy(), deflection / MM, _FACET_ANGLE, by_face=True)
            points, facets = mesh.Topology
            if not facets or mesh.countSegments() != len(solid.Faces):
                raise ValueError("the solid cannot be meshed")
            owner = np.zeros(len(facets), dtype=np.intp)
            for index in range(mesh.countSegments()):
                owner[mesh.getSegment(index)] = len(self.faces) + index
            vertices, triples = points_of(points), np.array(facets)
            self.faces += solid.Faces
            corners.append(vertices[triples])
            inward.append(_inward(vertices, triples)[triples])
            owners.append(owner)
        self.frame = _oriented_frame(np.concatenate(corners))
        turn, origin = self.frame[:3, :3], self.frame[:3, 3]
        self.triangles = (np.concatenate(corners) - origin) @ turn
        self.inward = np.concatenate(inward) @ turn
        self.owners = np.concatenate(owners)  # the face of each triangle
        self.firsts = np.cumsum([0, *map(len, corners[:-1])])  # a triangle of each solid
        self.size = float(np.linalg.norm(np.ptp(self.triangles, axis=(0, 1))))
        self._trees: dict[float, BoxTree] = {}

    def tree(self, shrink: float) -> BoxTree:
        """The hierarchy of the surface shrunk into the material, so that parts which only touch are apart."""
        if shrink not in self._trees:
            self._trees[shrink] = BoxTree(self, self.triangles + shrink * self.inward)
        return self._trees[shrink]

    @cached_property
    def leaves(self) -> Indices:
        """The triangle in each leaf of a balanced tree, or -1."""
        count = len(self.triangles)
        depth = (count - 1).bit_length()
        # Both ends of each box are keys, so that long triangles are set apart from short ones.
        keys = np.hstack([self.triangles.min(axis=1), self.triangles.max(axis=1)])
        order = np.arange(count)
        for level in range(depth):
            starts = np.arange(2**level) * count >> level
            node = np.searchsorted(starts, np.arange(count), side="right") - 1
            spread = np.maximum.reduceat(keys[order], starts) - np.minimum.reduceat(keys[order], starts)
            order = order[np.lexsort((keys[order, spread.argmax(axis=1)[node]], node))]
        bounds = np.arange(2**depth + 1) * count >> depth
        return np.where(np.diff(bounds) > 0, order[bounds[:-1]], -1)


class BoxTree:
    """A binary tree of axis-aligned boxes. Node 1 is the root; node n has the children 2 n and 2 n + 1."""

    def __init__(self, surface: SurfaceMesh, triangles: Array) -> None:
        self.surface, self.triangles, leaves = surface, triangles, surface.leaves
        self.first_leaf = len(leaves)
        low, high = np.stack(
            [self.ranges(x.min(axis=1), x.max(axis=1)) for x in triangles.transpose(2, 0, 1)], -1
        )
        self.is_filled = np.isfinite(low[:, 0])
        low[~self.is_filled] = high[~self.is_filled] = 0.0
        self.centres, self.halves = ((low + high) / 2).T.copy(), ((high - low) / 2).T.copy()  # (3, nodes)
        self.radii = np.linalg.norm(self.halves, axis=0)
        self.points = triangles.transpose(2, 1, 0).copy()  # (3, corners, triangles)
        signs = np.array(list(itertools.product((-1, 1), repeat=3)))
        self.corners = np.vstack([(self.centres[:, 1] + signs * self.halves[:, 1]).T, np.ones(8)])

    def ranges(self, lows: Array, highs: Array) -> Array:
        """From the bounds of something in each triangle, the rows of its bounds in each node."""
        leaves = self.surface.leaves
        levels = [np.where(leaves < 0, np.inf, np.stack([lows, -highs])[:, leaves])]
        while levels[0].shape[1] > 1:
            levels.insert(0, np.minimum(levels[0][:, ::2], levels[0][:, 1::2]))
        return np.hstack([levels[0], *levels]) * [[1], [-1]]

    def triangle_of(self, nodes: Indices) -> Indices:
        return self.surface.leaves[nodes - self.first_leaf]

    def contains(self, point: Array) -> bool:
        """Whether a point is inside, by the winding number of the triangles round it."""
        if (abs(point - self.centres[:, 1]) > self.halves[:, 1]).any():
            return False
        a, b, c = np.moveaxis(unit(self.triangles - point), 1, 0)
        angles = np.arctan2(dot(a, np.cross(b, c)), 1 + dot(a, b) + dot(b, c) + dot(c, a))
        return bool(abs(angles.sum()) > np.pi)


def edges(triangles: Array) -> Array:
    return np.roll(triangles, -1, axis=1) - triangles


def _inward(vertices: Array, triples: Indices) -> Array:
    """For each vertex, the shift that best takes each of its triangles inward by one unit."""
    triangles = vertices[triples]
    outward = facet_normals(triangles)
    outward = unit(outward) * np.sign(dot(outward, triangles[:, 0] - vertices[0]).sum())
    ahead, behind = (unit(np.roll(triangles, step, axis=1) - triangles) for step in (1, -1))
    angles = np.arccos(np.clip(dot(ahead, behind), -1, 1))
    squares, sums = np.zeros((len(vertices), 3, 3)), np.zeros((len(vertices), 3))
    pulls = angles[..., None] * outward[:, None]
    np.add.at(squares, triples, pulls[..., None] * outward[:, None, None])
    np.add.at(sums, triples, pulls)
    # The damping keeps the vertices of knife edges and of flat faces from flying off.
    squares += (3e-3 * np.trace(squares, axis1=1, axis2=2) + 1e-12)[:, None, None] * np.eye(3)
    return -np.linalg.solve(squares, sums[..., None])[..., 0]


def _oriented_frame(triangles: Array) -> Array:
    """Axes along the two directions in which most area faces, so that flat faces get flat boxes."""
    areas = facet_normals(triangles)
    ways, sizes = unit(areas), np.linalg.norm(areas, axis=1)
    axes: list[Array] = []
    for _ in range(2):
        across = np.flatnonzero(abs(ways @ axes[0]) < 1e-3) if axes else np.arange(len(ways))
        if not len(across):
            axes.append(unit(np.cross(axes[0], np.eye(3)[abs(axes[0]).argmin()])))
            break
        tried = across[np.argsort(-sizes[across])[:64]]
        best = ways[tried[((abs(ways[tried] @ ways.T) > 1 - 1e-6) @ sizes).argmax()]]
        axes.append(unit(best - axes[0] * (best @ axes[0])) if axes else best)
    frame = np.eye(4)
    frame[:3, :3] = np.column_stack([*axes, np.cross(axes[0], axes[1])])
    frame[:3, 3] = (triangles.min(axis=(0, 1)) + triangles.max(axis=(0, 1))) / 2
    return frame
