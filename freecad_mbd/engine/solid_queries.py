"""Questions about solids at given poses, which need no bodies or joints."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..kernels.compilation.backends import make_backend
from ..kernels.solids.solid_commands import (
    CROSSES,
    FIND_BIASES,
    FIND_POINTS,
    FOLLOW_POINTS,
    LEAST_DISTANCE,
    MEETS,
)
from ..kernels.solids.tile_pairs import ANY_MEETING
from ..kernels.workspace.solid_fields import NEEDS_POINTS
from ..model.solids import Solid
from ..model.surfaces import Indices
from ..spatial import Array, Transform
from ..spatial.vec3 import ZERO
from ..spatial.vectors import cross
from .layout.allocation import starts_of
from .layout.solid_arrays import more_point_fields, point_fields, solid_fields

PRECISION = 0.1  # of a shrink or a slack
_ROWS = {"position": 3, "normal": 3, "gap": 1, "faces": 2, "features": 4, "place": 3, "uv": 4}


class ContactPoints(NamedTuple):
    """One row for each point, sorted by pair. All is in the model's coordinates."""

    solids: Indices  # (k, 2) places in the list of solids, the lower first
    position: Array  # half way between the two surfaces
    normal: Array  # from the second solid to the first
    gap: Array  # negative in overlap
    faces: Indices  # (k, 2), a face of each one's shape that it lies on
    features: Indices  # these three tell `follow` where it is; see kernels/solids/point_list.py
    place: Array
    uv: Array

    def chosen(self, rows: ArrayLike) -> ContactPoints:
        """Some of the points, by a mask or by ascending numbers."""
        return ContactPoints(*(each[np.asarray(rows)] for each in self))


class SolidQueries:
    """The solids start as drawn. `law_index` is that of `colliding_pairs`; without it all collide."""

    def __init__(
        self,
        solids: Sequence[Solid],
        law_index: np.ndarray | None = None,
        tolerance: float = 1e-6,
        compiled: bool = True,
        announce: Callable[[], None] = lambda: None,
    ) -> None:
        self.solids = tuple(solids)
        self._drawn = np.array([solid.placement.transform for solid in solids]).reshape(-1, 4, 4)
        laws = np.zeros((len(solids),) * 2, int) if law_index is None else law_index
        self._backend = make_backend(compiled, announce)
        self._backend.install(
            solid_fields(solids, {solid.body: 0 for solid in solids}, ZERO, laws, tolerance)
        )
        self.w = self._backend.w
        shapes = dict.fromkeys(solid.shape for solid in solids)
        firsts = dict(zip(shapes, starts_of(len(shape.face_kind) for shape in shapes), strict=False))
        self.first_faces = np.array([firsts[solid.shape] for solid in solids], int)

    def place(self, transforms: Transform, twists: ArrayLike | None = None) -> None:
        """Give each solid its displacement from as drawn, and its spin and velocity at the model's origin."""
        poses = transforms @ self._drawn
        moving = np.zeros((len(poses), 6)) if twists is None else np.array(twists, float)
        moving[:, 3:] += cross(moving[:, :3], poses[:, :3, 3])
        self.w.R_WS[:], self.w.p_WS[:] = poses[:, :3, :3].ravel().tolist(), poses[:, :3, 3].ravel().tolist()
        self.w.V_WS[:] = moving.ravel().tolist()

    def place_only(self, solids: Iterable[int], transforms: Transform) -> None:
        """The same for some of them, at rest. `transforms` are those of all."""
        for solid in solids:
            pose = transforms[solid] @ self._drawn[solid]
            self.w.R_WS[9 * solid : 9 * solid + 9] = pose[:3, :3].ravel().tolist()
            self.w.p_WS[3 * solid : 3 * solid + 3] = pose[:3, 3].tolist()

    def allow_depth(self, first: int, second: int, depth: float) -> None:
        """Let the points of two solids lie this much deeper than is usual."""
        self.w.solid_pair_depth[min(first, second) * len(self.solids) + max(first, second)] = depth

    def pairs_within(self, reach: float) -> list[tuple[int, int]]:
        """Those that collide, and whose bounding spheres are no further apart than this."""
        w, count = self.w, len(self.solids)
        shapes = np.array(w.solid_shape[:count], int)
        rotations, origins = np.reshape(w.R_WS, (-1, 3, 3)), np.reshape(w.p_WS, (-1, 3))
        centres = np.einsum("sij,sj->si", rotations, np.reshape(w.shape_centre, (-1, 3))[shapes]) + origins
        radii = np.array(w.shape_radius)[shapes]
        gaps = np.linalg.norm(centres[:, None] - centres, axis=2) - np.add.outer(radii, radii)
        collide = np.reshape(w.solid_pair_law, (count, count)) >= 0
        return [(one, other) for one, other in np.argwhere(np.triu(collide & (gaps <= reach), 1)).tolist()]

    def points(self, reach: float, step: float = 0.0) -> ContactPoints:
        """The points whose gap is less than `reach`, or may be so within `step` seconds."""
        self.w.query_reach, self.w.query_step = reach, step
        while self._backend.run(FIND_POINTS) == NEEDS_POINTS:
            self._backend.install(more_point_fields(self.w))
        return self._pool()

    def follow(self, points: ContactPoints) -> ContactPoints:
        """Points that were found at other poses, on the same features, as if those had no ends."""
        self._fill_pool(points)
        self._backend.run(FOLLOW_POINTS)
        return self._pool()

    def biases(self, points: ContactPoints) -> Array:
        """For points found at the present poses, the relative accelerations that the twists cause."""
        self._fill_pool(points)
        self._backend.run(FIND_BIASES)
        return np.reshape(self.w.point_bias[: 3 * len(points.gap)], (-1, 3)).copy()

    def crosses(self, first: int, second: int, depth: float = 0.0) -> bool:
        """Whether two solids overlap by more than `depth` and the error of their facets."""
        return bool(self.ask(CROSSES, first, second, query_reach=depth))

    def meet(self, first: int, second: int, shrink: float, goal: int = ANY_MEETING) -> bool:
        """Whether their true faces meet when both are shrunk by this much."""
        precision = PRECISION * shrink
        sizes = {"meeting_shrink": shrink, "meeting_margin": precision, "meeting_precision": precision}
        return bool(self.ask(MEETS, first, second, meeting_goal=goal, **sizes))

    def distance(
        self, first: int, second: int, cutoff: float = math.inf, precision: float | None = None
    ) -> tuple[float, Array, Array]:
        """The least distance of their true faces, from 0 up to `cutoff`, and a point of each.

        Another place may be nearer by up to `precision`, which is the tolerance unless it is given.
        """
        precision = precision or self.w.solid_tolerance
        found = self.ask(LEAST_DISTANCE, first, second, query_reach=cutoff, meeting_precision=precision)
        return found, *self.meeting_points(first, second)

    def ask(self, command: int, first: int, second: int, **fields: float) -> float:
        """Run a command about a pair."""
        for name, value in fields.items():
            setattr(self.w, name, value)
        self.w.query_pair = min(first, second) * len(self.solids) + max(first, second)
        self._backend.run(command)
        return self.w.query_answer

    def meeting_points(self, first: int, second: int) -> tuple[Array, Array]:
        """Of the last command about that pair."""
        points = np.reshape(self.w.meeting_points, (2, 3))[:: 1 if first < second else -1]
        one, other = (
            np.reshape(self.w.R_WS[9 * solid : 9 * solid + 9], (3, 3)) @ point
            + self.w.p_WS[3 * solid : 3 * solid + 3]
            for solid, point in zip((first, second), points, strict=True)
        )
        return one, other

    def boxes_holding(self, faces: Indices) -> Indices:
        """In the trees of triangles. The faces are numbered through all the shapes."""
        parents, leaves, leaf_faces = self._trees
        levels = [leaves[np.isin(leaf_faces, faces)]]
        while len(levels[-1]):
            above = np.unique(parents[levels[-1]])
            levels.append(above[above >= 0])
        return np.unique(np.concatenate(levels))

    @cached_property
    def _trees(self) -> tuple[Indices, Indices, Indices]:
        """Each box's parent or -1, the leaves of the trees of triangles, and their faces."""
        child, boxes = np.array(self.w.box_child), np.array(self.w.shape_faces_root)
        parents, levels = np.full(len(child), -1), []
        while len(boxes):
            levels.append(boxes[child[boxes] < 0])
            inner = boxes[child[boxes] >= 0]
            boxes = np.concatenate([child[inner], child[inner] + 1])
            parents[boxes] = np.tile(inner, 2)
        leaves = np.concatenate(levels)
        return parents, leaves, np.array(self.w.triangle_surface)[-1 - child[leaves]]

    def _pool(self) -> ContactPoints:
        w, count = self.w, self.w.point_count
        rows = {
            name: np.array(getattr(w, f"point_{name}")[: width * count], int if name[0] == "f" else float)
            for name, width in _ROWS.items()
        }
        rows = {
            name: rows[name].reshape(-1, width) if width > 1 else rows[name] for name, width in _ROWS.items()
        }
        counts = np.diff(w.near_points[: w.near_count + 1])
        pairs = np.repeat(np.array(w.near_pair[: w.near_count], int), counts)
        solids = np.column_stack(np.divmod(pairs, len(self.solids)))
        return ContactPoints(solids, **rows | {"faces": rows["faces"] - self.first_faces[solids]})

    def _fill_pool(self, points: ContactPoints) -> None:
        w, count = self.w, len(points.gap)
        if count > w.point_capacity:
            self._backend.install(point_fields(count))
        pairs, counts = np.unique(points.solids @ (len(self.solids), 1), return_counts=True)
        w.point_count, w.near_count = count, len(pairs)
        w.near_pair[: len(pairs)], w.near_points[: len(pairs) + 1] = (
            pairs.tolist(),
            starts_of(counts.tolist()),
        )
        points = points._replace(faces=points.faces + self.first_faces[points.solids])
        for name, width in _ROWS.items():
            getattr(w, f"point_{name}")[: width * count] = getattr(points, name).ravel().tolist()
