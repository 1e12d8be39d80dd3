"""The curves of a section as polylines in the plane, for containment and distance. A point is x + y j."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ...model.curves import Curve
from ...model.self_intersection import crossing
from ...spatial import Array, ComplexArray, Indices, Mask, Transform, Vec
from ...spatial.transforms import transform_points
from ...spatial.vec3 import ZERO, normals, plus
from .edge_chains import Chain, curve_of, flattening, is_closed, reversed_chain
from .edge_conversion import DEFLECTION

CLOSE = 4 * DEFLECTION  # m; polylines that are nearer than this may be of one curve
_SEGMENTS = 400  # at least this many fit across a loop, so that the nearest is among its nearest middles
_PROBES = 60
_TIE_BREAK = 1e-3  # small enough to choose only among segments that are equally near


@dataclass(frozen=True, eq=False)
class Loop:
    """A chain, closed or not, with its material on the left as seen from the tip of `normal`."""

    chain: Chain
    frame: Transform  # from the chain's axes to the world
    normal: Vec
    solid: int = 0  # which of a part's solids it bounds

    def curve(self, height: float) -> Curve:
        return curve_of(self.chain, flattening(self.normal, height) @ self.frame)

    def reversed(self) -> Loop:
        return replace(self, chain=reversed_chain(self.chain))

    @cached_property
    def is_closed(self) -> bool:
        return is_closed(self.chain)

    @cached_property
    def _segments(self) -> tuple[ComplexArray, ComplexArray, Mask]:
        """The start and the vector of each segment, and whether it is of a sloping face."""
        x, y = map(np.array, normals(self.normal))
        lines = [transform_points(self.frame, coedge.points) @ (x + 1j * y) for coedge in self.chain]
        starts, travels = (
            np.concatenate([line[:-1] for line in lines]),
            np.concatenate(list(map(np.diff, lines))),
        )
        slopes = np.repeat([coedge.slopes for coedge in self.chain], [len(line) - 1 for line in lines])
        size = max(np.ptp(starts.real), np.ptp(starts.imag), abs(travels).max())
        counts = np.ceil(abs(travels) * _SEGMENTS / size).astype(int)
        owners = np.repeat(np.arange(len(counts)), counts)
        steps = np.arange(len(owners)) - (np.cumsum(counts) - counts)[owners]
        travels = travels[owners] / counts[owners]
        return starts[owners] + steps * travels, travels, slopes[owners]

    @property
    def points(self) -> ComplexArray:
        return self._segments[0]

    @property
    def probes(self) -> ComplexArray:
        """A few of its points, evenly spread."""
        return self.points[:: max(1, len(self.points) // _PROBES)]

    @property
    def slopes(self) -> bool:
        return any(coedge.slopes for coedge in self.chain)

    @property
    def area(self) -> float:
        """The signed area, which is negative for a hole."""
        starts, travels, _ = self._segments
        return float(((starts - starts[0]).conj() * travels).imag.sum() / 2)

    @property
    def is_hole(self) -> bool:
        return self.is_closed and self.area < 0

    def crossing(self, height: float) -> Vec | None:
        """A point of the world where it crosses itself."""
        starts, travels, _ = self._segments
        points = np.append(starts, starts[-1] + travels[-1])
        return None if (index := crossing(points)) is None else self._in_world(points[index], height)

    def _in_world(self, place: complex, height: float) -> Vec:
        x, y = normals(self.normal)
        return plus(plus(plus(ZERO, self.normal, height), x, float(place.real)), y, float(place.imag))

    def surrounds(self, other: Loop) -> bool:
        if not self.is_closed or abs(other.area) >= abs(self.area):
            return False
        return bool((np.sign(self.area) * self.depths(other.probes)).min() > -CLOSE)

    @cached_property
    def _tree(self) -> Any:
        from scipy.spatial import KDTree

        starts, travels, _ = self._segments
        return KDTree(_pairs(starts + travels / 2))

    def _nearest(self, points: ComplexArray) -> tuple[Array, Indices]:
        """Each point's signed distance, positive on the material's side, and its nearest segment."""
        near = self._tree.query(_pairs(points), 8)[1]
        starts, travels = self._segments[0][near], self._segments[1][near]
        local = (points[:, None] - starts) / travels
        distances = abs((local - local.real.clip(0, 1)) * travels)
        lefts = local.imag * abs(travels)
        # Beyond a corner two segments are equally near, and the one that the point is more beside tells.
        chosen = np.arange(len(points)), (distances - _TIE_BREAK * abs(lefts)).argmin(axis=1)
        return np.copysign(distances[chosen], lefts[chosen]), near[chosen]

    def depths(self, points: ComplexArray) -> Array:
        return self._nearest(points)[0]

    def contains(self, point: Array) -> bool:
        """Whether a point of the world lies in its material, as seen along the normal."""
        x, y = map(np.array, normals(self.normal))
        return self.is_closed and bool(self.depths(np.array([point @ (x + 1j * y)]))[0] > 0)

    def clears(self, other: Loop) -> bool:
        """Whether the other lies mostly on this one's free side."""
        return not self.is_closed or bool(np.mean(self.depths(other.probes) < CLOSE) > 0.5)

    def hides(self, other: Loop) -> bool:
        """Whether the other lies wholly in this one's material."""
        return not self.clears(other) and bool(self.depths(other.points).min() > -CLOSE)

    def follows(self, other: Loop) -> bool:
        """Whether this lies on the other nearly everywhere."""
        return bool(np.mean(abs(other.depths(self.probes)) < CLOSE) > 0.9)

    def nearest_to(self, other: Loop, height: float) -> Vec:
        """The middle of the places where this comes nearest to the other, in the world."""
        distances = abs(other.depths(self.points))
        near = self.points[distances < distances.min() + CLOSE]
        return self._in_world(near[abs(near - near.mean()).argmin()], height)

    def overlap(self, other: Loop) -> float:
        """How deep this reaches into the other's material; negative if it stays out."""
        return float(other.depths(self.points).max()) if other.is_closed else -np.inf

    def approach(self, other: Loop) -> tuple[float, bool]:
        """The least distance between the two, and whether only sloping faces come that near."""
        depths, nearest = other._nearest(self.points)
        slopes, gap = self._segments[2] | other._segments[2][nearest], abs(depths).min()
        return float(gap), bool(slopes[abs(depths) < gap + CLOSE].all())


def _pairs(points: ComplexArray) -> Array:
    return np.c_[points.real, points.imag]


def depths_in(loops: Sequence[Loop], points: ComplexArray) -> Array:
    """The signed distance of each point from some loops, positive in the material that they bound."""
    per_solid = []
    for solid in {loop.solid for loop in loops}:
        depths = np.array([loop.depths(points) for loop in loops if loop.solid == solid])
        per_solid.append(depths[abs(depths).argmin(axis=0), np.arange(len(points))])
    return np.max(per_solid, axis=0)


def lies_within(inner: Sequence[Loop], outer: Sequence[Loop]) -> bool:
    """Whether the material of one section is all part of another's."""
    own, others = ({id(coedge) for loop in loops for coedge in loop.chain} for loops in (inner, outer))
    if own == others and {loop.solid for loop in inner} == {loop.solid for loop in outer}:
        return True
    return all(depths_in(outer, loop.points).min() > -CLOSE for loop in inner) and all(
        depths_in(inner, loop.points).max() < CLOSE for loop in outer
    )


def is_buried(loops: Sequence[Loop], other: Sequence[Loop]) -> bool:
    """Whether one of the loops lies mostly in the other part's material."""
    closed = [loop for loop in other if loop.is_closed]
    return bool(closed) and any(np.mean(depths_in(closed, loop.probes) > CLOSE) > 0.5 for loop in loops)


def facing(first: Sequence[Loop], second: Sequence[Loop]) -> tuple[list[Loop], list[Loop]]:
    """The loops of each section that the other can reach. A bore counts only if the other has play in it."""
    fits = {loop for a in first for b in second if a.follows(b) and b.follows(a) for loop in (a, b)}
    pairs = [(a, b) for a in first for b in second if not fits & {a, b} and a.clears(b) and b.clears(a)]
    reached = {loop for pair in pairs for loop in pair}
    near, far = (_exposed([loop for loop in side if loop in reached]) for side in (first, second))
    return near, far


def _exposed(loops: list[Loop]) -> list[Loop]:
    """Without those that lie in another solid of the same part, as a pin does in its plate."""
    for loop in list(loops):
        others = [other for other in loops if other.solid != loop.solid]
        if others and not loop.is_hole and depths_in(others, loop.points).min() > -CLOSE:
            loops.remove(loop)
    return loops


def outermost(loops: Sequence[Loop]) -> list[Loop]:
    return [loop for loop in loops if not any(other.surrounds(loop) for other in loops)]


def facing_towards(loops: Sequence[Loop], other: Sequence[Loop]) -> list[Loop]:
    """Loops that bound no solid, turned so that their free side is the one where the other part is."""
    probes, turned = np.concatenate([loop.probes for loop in other]), []
    for loop in loops:
        depths = loop.depths(probes)
        if not loop.is_closed:  # only what is beside it tells
            depths = depths[np.argsort(abs(depths))[: max(1, len(depths) // 3)]]
        turned.append(loop.reversed() if np.sum(depths > CLOSE) > np.sum(depths < -CLOSE) else loop)
    # Of several, those that another hides from the other part are left out.
    return [
        loop for loop in turned if not any(one.hides(loop) for one in turned if one is not loop)
    ] or turned
