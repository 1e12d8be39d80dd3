"""The parts of a clash check, and how one of a pair moves as the other sees it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ...engine.solid_meetings import PATH_STEPS, box_corners, farthest_moves
from ...model.solids import Solid
from ...results.pose_interpolation import Motion
from ...spatial import Array, Transform, Vec
from ...spatial.transforms import inverse
from ...spatial.vectors import as_vec
from ..session import Part

_LEAST_STEPS = 1024


class Track:
    """A body's motion, and its displacements on a grid of even times that is finer than the samples."""

    def __init__(self, motion: Motion, times: Array) -> None:
        self.motion, self.times = motion, times
        self.grid = np.linspace(
            times[0], times[-1], max(_LEAST_STEPS, 1 << (2 * len(times)).bit_length()) + 1
        )

    @cached_property
    def on_grid(self) -> Array:
        return self.motion.at(self.grid)

    @cached_property
    def undone_on_grid(self) -> Array:
        return inverse(self.on_grid)


@dataclass(frozen=True, eq=False)
class MovingPart:
    solid: Solid  # the whole part, as it is drawn
    place: int  # among the solids of the check, which are in order of size
    freecad_solids: list[Part.Solid]  # none if booleans on them would be too slow
    track: Track

    @cached_property
    def corners(self) -> Array:
        """Of its box, as drawn."""
        return np.asarray(self.solid.placement.transform @ box_corners(self.solid.shape.bounds))

    @property
    def centre(self) -> Array:
        return np.asarray(self.corners[:3].mean(axis=1))

    @cached_property
    def pose_error(self) -> Array:
        return self.track.motion.pose_error(self.centre, self.solid.shape.size / 2)


class RelativeMotion:
    """The first part's displacements, with the second held where it is drawn.

    The search halves the run again and again, so it counts time in shares of the run, which are exact.
    """

    def __init__(self, moving: MovingPart, still: MovingPart) -> None:
        self._moving, self._still, self._grid = moving.track, still.track, moving.track.grid
        self._on_grid = self._still.undone_on_grid @ self._moving.on_grid
        steps = farthest_moves(np.diff(self._on_grid[:, :3], axis=0), moving.corners)
        self._travel = np.concatenate([[0.0], np.cumsum(steps)])
        self._shares = np.linspace(0, 1, len(self._grid))
        self.size = moving.solid.shape.size

    def time_at(self, share: float) -> float:
        return float((1 - share) * self._grid[0] + share * self._grid[-1])

    def share_at(self, time: float) -> float:
        return float(np.interp(time, self._grid, self._shares))

    def at(self, times: ArrayLike) -> Array:
        times = np.atleast_1d(times)
        return inverse(self._still.motion.at(times)) @ self._moving.motion.at(times)

    def at_share(self, share: float) -> Transform:
        index = share * (len(self._grid) - 1)
        return np.asarray(
            self._on_grid[int(index)] if index == int(index) else self.at(self.time_at(share))[0]
        )

    def between(self, start: float, end: float) -> Array:
        """At even times between two shares, in a multiple of PATH_STEPS steps."""
        first, last = (share * (len(self._grid) - 1) for share in (start, end))
        if first == int(first) and last == int(last) and (last - first) % PATH_STEPS == 0:
            return self._on_grid[int(first) : int(last) + 1]
        return self.at(np.linspace(self.time_at(start), self.time_at(end), PATH_STEPS + 1))

    def travel(self, start: float, end: float) -> float:
        """How far the corners of the first part's box go between two shares, m."""
        before, after = np.interp((start, end), self._shares, self._travel)
        return float(after - before)

    def to_world(self, time: float) -> Transform:
        return np.asarray(self._still.motion.at(np.array([time]))[0])

    def in_world(self, point: Array, time: float) -> Vec:
        return as_vec(self.to_world(time)[:3] @ [*point, 1.0])
