"""Where the true faces of two solids meet, at one pose or along a path; see kernels/solids/tile_search.py.

A move is a displacement of the first solid, while the second stays where it is drawn.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import product

import numpy as np

from ..kernels.solids.solid_commands import HOLDS, SWEEPS
from ..kernels.solids.tile_pairs import ANY_MEETING, MEETING_FACES
from ..kernels.solids.tile_search import ALL_FACES, MARKED_FACES, OTHER_FACES
from ..kernels.workspace.tile_fields import PATH_STEPS
from ..model.surfaces import Indices
from ..spatial import Array, Transform
from ..spatial.transforms import inverse
from .solid_queries import PRECISION, SolidQueries

__all__ = ["PATH_STEPS", "Meetings"]

_LONGEST_TURN = 1.0  # rad, along a path that five poses stand for


@dataclass(frozen=True)
class Meetings:
    """`first` is the lower of two places in the solids of `queries`."""

    queries: SolidQueries
    first: int
    second: int
    # Rows of a face of each. If given, any of the first's with any of the second's are all that count, or,
    # with `excludes`, all that do not.
    faces: Indices | None = None
    excludes: bool = False

    @cached_property
    def _drawn(self) -> tuple[Transform, Transform]:
        first, second = (self.queries.solids[i].placement.transform for i in (self.first, self.second))
        return first, second

    @cached_property
    def _corners(self) -> list[Array]:
        return [box_corners(self.queries.solids[i].shape.bounds) for i in (self.first, self.second)]

    def meet(self, move: Transform, shrink: float) -> Array | None:
        """A point at which the surfaces meet when both are shrunk, if they do."""
        if not self._meet(move, shrink, ANY_MEETING):
            return None
        return self.queries.meeting_points(self.first, self.second)[1]

    def meeting_faces(self, move: Transform, shrink: float) -> Indices:
        """Rows of two faces that meet there."""
        self._meet(move, shrink, MEETING_FACES)
        w = self.queries.w
        return np.array(w.face_pairs[: 2 * w.face_pair_count], int).reshape(-1, 2)

    def overlap(self, move: Transform, shrink: float, is_likely: bool = False) -> bool:
        """Whether the shrunk solids share any volume; if faces are given, whether those that count meet."""
        if self.faces is not None:
            return self._meet(move, shrink, ANY_MEETING)
        if is_likely and self.cross(move, 2 * shrink):  # the quicker proof of a deep overlap
            return True
        return self._meet(move, shrink, ANY_MEETING) or bool(self._ask(HOLDS, query_reach=2 * shrink))

    def cross(self, move: Transform, depth: float) -> bool:
        """Whether they overlap by more than a depth and the error of their facets."""
        self._place(move)
        return self.queries.crosses(self.first, self.second, depth)

    def own_faces(self, solid: int, faces: Indices) -> Indices:
        """The numbers in a solid's shape, of faces that are numbered through all the shapes."""
        return faces - self.queries.first_faces[solid]

    def distance(
        self, move: Transform, precision: float, cutoff: float = math.inf
    ) -> tuple[float, Array, Array]:
        self._place(move)
        with self._own_faces():
            return self.queries.distance(self.first, self.second, cutoff, precision)

    def may_meet(self, moves: Array, shrink: float, margin: float, most_slack: float) -> bool | None:
        """False if the shrunk surfaces stay further apart than the margin all along a path.

        The moves are at even times, in a multiple of PATH_STEPS steps. If the quartic through five of them
        is further than `most_slack` from the others, only the boxes are asked, and None is given for True.
        """
        there = inverse(self._drawn[1]) @ moves @ self._drawn[0]
        poses = np.stack([there, inverse(there)])[:, :, :3]
        steps = len(moves) - 1
        misses = poses - (_quartic(steps) @ poses[:, :: steps // 4].reshape(2, 5, 12)).reshape(poses.shape)
        slack = max(
            float(farthest_moves(miss, corners).max())
            for miss, corners in zip(misses, self._corners, strict=True)
        )
        cosine = ((there[:, :3, :3] * there[steps // 2, :3, :3]).sum(axis=(1, 2)).min() - 1) / 2
        is_gentle = slack <= most_slack and cosine >= math.cos(_LONGEST_TURN / 2)
        w, path = self.queries.w, poses[:, :: steps // PATH_STEPS]
        w.path_rotation[:-9] = path[..., :3].ravel().tolist()
        w.path_position[:-3] = path[..., 3].ravel().tolist()
        w.path_spread[:] = abs(poses[..., :3]).max(axis=1).ravel().tolist()
        answer = bool(
            self._ask(
                SWEEPS,
                meeting_goal=ANY_MEETING,
                meeting_stride=PATH_STEPS // 4,
                meeting_slack=slack,
                meeting_shrink=shrink,
                meeting_margin=margin,
                meeting_precision=PRECISION * most_slack if is_gentle else math.inf,
            )
        )
        return None if answer and not is_gentle else answer

    def _meet(self, move: Transform, shrink: float, goal: int) -> bool:
        self._place(move)
        with self._own_faces():
            return self.queries.meet(self.first, self.second, shrink, goal)

    def _place(self, move: Transform) -> None:
        w = self.queries.w
        for i, pose in ((self.first, move @ self._drawn[0]), (self.second, self._drawn[1])):
            w.R_WS[9 * i : 9 * i + 9] = pose[:3, :3].ravel().tolist()
            w.p_WS[3 * i : 3 * i + 3] = pose[:3, 3].tolist()

    @contextmanager
    def _own_faces(self) -> Iterator[None]:
        w = self.queries.w
        if self.faces is not None:
            w.face_filter, w.face_stamp = OTHER_FACES if self.excludes else MARKED_FACES, w.face_stamp + 1
            for marks, places in zip((w.face_mark, w.box_mark), self._marks, strict=True):
                for place in places:
                    marks[place] = w.face_stamp
        try:
            yield
        finally:
            w.face_filter = ALL_FACES

    @cached_property
    def _marks(self) -> tuple[list[int], list[int]]:
        """The places of the faces in `face_mark`, and of the boxes that hold them in `box_mark`."""
        assert self.faces is not None
        faces, boxes = np.unique(2 * self.faces + (0, 1)).tolist(), []
        for side in () if self.excludes else (0, 1):
            boxes += (2 * self.queries.boxes_holding(self.faces[:, side]) + side).tolist()
        return faces, boxes

    def _ask(self, command: int, **fields: float) -> float:
        with self._own_faces():
            return self.queries.ask(command, self.first, self.second, **fields)


def box_corners(bounds: Array) -> Array:
    """As the eight columns (x, y, z, 1)."""
    return np.array([(*corner, 1.0) for corner in product(*bounds.T)]).T


def farthest_moves(changes: Array, corners: Array) -> Array:
    """For each change of a pose's upper three rows, how far the corner goes that goes farthest."""
    moves = (corners.T @ changes.transpose(2, 1, 0).reshape(4, -1)).reshape(-1, 3, len(changes))
    return np.asarray(np.sqrt((moves * moves).sum(axis=1).max(axis=0)))


@lru_cache(maxsize=16)
def _quartic(steps: int) -> Array:
    """It takes five values at even times to those of their quartic at so many steps."""
    return np.vander(np.linspace(-1, 1, steps + 1), 5) @ np.linalg.inv(np.vander(np.linspace(-1, 1, 5)))
