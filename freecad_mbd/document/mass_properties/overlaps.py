"""The volume that regions have in common.

FreeCAD's booleans are slow, and at times give nothing for solids that overlap, or a whole solid for one
that only touches. So points are sampled in the meshes first. A boolean then gives the exact figure for an
overlap that is large enough to need it, and is believed only if it agrees with the sample.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache

import numpy as np

from ...spatial import Array, Indices, Mask, Transform
from ...spatial.transforms import transform_points
from ..geometry.brep import bounds, moved_shape, shape_errors
from ..geometry.meshing import Triangles
from ..session import Part
from .regions import Region
from .volume_moments import Moments, disagreement, point_moments, transformed

_DEPTHS = 48  # points on each ray
_FEWEST_RAYS, _MOST_RAYS = 96, 4096
_BATCH = 100_000  # pairs of a ray and a triangle
# A sample is good to a few per cent, which serves for an overlap below this share of the part.
_SMALL = 2e-3
# Where curved faces only touch, their meshes can share this much of the box round them.
_FACETING = 0.03
_SLIVER = 1e-5  # a smaller share of a region is no overlap; meshes are in single precision
# Steps that spread points most evenly over a cube: the inverse powers of the root of x^4 = x + 1.
_STEPS = 1.2207440846057596 ** -np.arange(1.0, 4.0)
_IDENTICAL = 1e-9  # the round-off between moments, or between boxes in m, of one shape in one place


class PlacedRegion:
    """A region in the axes of its part."""

    def __init__(self, region: Region, frame: Transform) -> None:
        self.region, self.frame = region, frame
        self.moments = transformed(region.moments, frame)
        self.volume = float(self.moments[3, 3])
        self._key = region, (frame.round(12) + 0.0).tobytes()

    def __hash__(self) -> int:
        return hash(self._key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, PlacedRegion) and self._key == other._key

    @cached_property
    def box(self) -> Array:
        return bounds(transform_points(self.frame, np.array(list(itertools.product(*self.region.box.T)))))

    @cached_property
    def mesh(self) -> tuple[Triangles, Array, Array]:
        """Its triangles, and their lowest and highest corners."""
        triangles = transform_points(self.frame, self.region.triangles)
        return triangles, triangles.min(1), triangles.max(1)

    @property
    def solid(self) -> Part.Solid:
        solid = moved_shape(self.region.solid, self.frame).copy().Solids[0]
        return solid.reversed() if solid.Volume < 0 else solid


class RaySample:
    """Quasi-random points on parallel rays through a box, for Monte Carlo integration."""

    def __init__(self, box: Array, rays: int) -> None:
        self._box, self._axes = box, np.argsort(box[0] - box[1], kind="stable")  # rays take the short way
        starts = (0.5 + np.arange(1, rays + 1)[:, None] * _STEPS) % 1
        self._starts = starts[starts[:, 0].argsort()]
        self.cell = float(np.prod(box[1] - box[0])) / (rays * _DEPTHS)

    def inside(self, placed: PlacedRegion) -> Mask:
        """For each ray and depth, whether that point has a nonzero winding number."""
        (low, high), (triangles, lows, highs), (a, b, c) = self._box, placed.mesh, self._axes
        near = (highs[:, a] > low[a]) & (lows[:, a] < high[a]) & (highs[:, b] > low[b])
        near &= (lows[:, b] < high[b]) & (lows[:, c] < high[c])
        triangles = ((triangles[near] - low) / (high - low))[:, :, self._axes]
        steps, (xs, ys, phases) = np.zeros((len(self._starts), _DEPTHS + 1), int), self._starts.T
        for ray, facet in self._pairs(triangles.min(1), triangles.max(1)):
            x, y, z = triangles[facet].T
            x, y = x - xs[ray], y - ys[ray]
            # Twice the area between a ray and the edge opposite each corner.
            areas = x[[1, 2, 0]] * y[[2, 0, 1]] - x[[2, 0, 1]] * y[[1, 2, 0]]
            hit = (areas > 0).all(0) | (areas < 0).all(0)
            weights = areas[:, hit]
            depth = (weights * z[:, hit]).sum(0) / weights.sum(0)
            passed = np.ceil(depth * _DEPTHS - phases[ray[hit]]).clip(0, _DEPTHS).astype(int)
            np.add.at(steps, (ray[hit], passed), np.where(weights[0] > 0, 1, -1))
        return steps.cumsum(1)[:, :-1] != 0

    def _pairs(self, lows: Array, highs: Array) -> Iterator[tuple[Indices, Indices]]:
        """In batches, each ray with each of some boxes that it goes through."""
        xs, ys, _ = self._starts.T
        firsts = np.searchsorted(xs, lows[:, 0])
        counts = np.searchsorted(xs, highs[:, 0]) - firsts
        batches = counts.cumsum() // _BATCH
        for boxes in np.split(np.arange(len(counts)), np.flatnonzero(np.diff(batches)) + 1):
            own = counts[boxes]
            box = boxes.repeat(own)
            ray = np.arange(len(box)) + (firsts[boxes] - own.cumsum() + own).repeat(own)
            within = (ys[ray] > lows[box, 1]) & (ys[ray] < highs[box, 1])
            yield ray[within], box[within]

    def moments(self, chosen: Mask) -> Moments:
        ray, depth = np.nonzero(chosen)
        shares = np.empty((len(ray), 3))
        shares[:, self._axes] = np.c_[self._starts[ray, :2], (depth + self._starts[ray, 2]) / _DEPTHS]
        return point_moments(self._box[0] + shares * (self._box[1] - self._box[0]), self.cell)


def common_boxes(box: Array, boxes: Array) -> Array:
    """The intersection of a box with each of some boxes. An empty one has no extent."""
    lows = np.maximum(box[0], boxes[:, 0])
    return np.stack([lows, np.maximum(lows, np.minimum(box[1], boxes[:, 1]))], 1)


def shared_moments(regions: Sequence[PlacedRegion]) -> list[list[tuple[int, Moments]]]:
    """For each region, the indices of the larger ones that it overlaps, with the moments of each overlap.

    Where several hold a point, it is listed with the smallest of them.
    """
    shared: list[list[tuple[int, Moments]]] = [[] for _ in regions]
    if len(regions) > 1:
        order = sorted(range(len(regions)), key=lambda index: -float(f"{regions[index].volume:.9g}"))
        boxes = np.array([regions[index].box for index in order])
        small = _SMALL * sum(region.volume for region in regions)
        for rank, index in enumerate(order):
            common_volume = np.ptp(common_boxes(boxes[rank], boxes[:rank]), axis=1).prod(1)
            if near := [
                order[i] for i in np.flatnonzero(common_volume > _SLIVER * regions[index].volume)[::-1]
            ]:
                found = _shared(regions[index], tuple(regions[host] for host in near), small)
                shared[index] = [(near[i], moments) for i, moments in found]
    return shared


@lru_cache(maxsize=4096)
def _shared(insert: PlacedRegion, hosts: tuple[PlacedRegion, ...], small: float) -> list[tuple[int, Moments]]:
    if disagreement(hosts[0].moments, insert.moments) < _IDENTICAL:  # a duplicate
        return [(0, insert.moments)]
    box = bounds(common_boxes(insert.box, np.array([host.box for host in hosts])))
    common_volume = float(np.ptp(box, axis=0).prod())
    rays = int(np.clip(2 * common_volume / small, _FEWEST_RAYS, _MOST_RAYS))  # so that none stands for much
    sampled = _sampled(insert, hosts, box, rays)
    volume = sum(moments[3, 3] for _, moments in sampled)
    faceting_error = (
        0.0
        if all(hosts[i].region.is_faceted and insert.region.is_faceted for i, _ in sampled)
        else _FACETING * common_volume
    )
    is_small = volume < small and (faceting_error or not sampled or insert.volume < 10 * small)
    if is_small or sampled[0][1] is insert.moments:
        return sampled if volume > min(faceting_error, insert.volume / 2) else []
    if insert.region.solid is not None and all(hosts[i].region.solid is not None for i, _ in sampled):
        with suppress(*shape_errors()):
            exact = list(_cut(insert, {i: hosts[i] for i, _ in sampled}))
            allowed = 0.1 * volume + small / 2 + min(faceting_error, insert.volume / 2)
            if abs(sum(moments[3, 3] for _, moments in exact) - volume) < allowed:
                return exact
    return _sampled(insert, hosts, box, _MOST_RAYS)


def _sampled(
    insert: PlacedRegion, hosts: Sequence[PlacedRegion], box: Array, rays: int
) -> list[tuple[int, Moments]]:
    sample, found = RaySample(box, rays), []
    own = rest = sample.inside(insert)
    for index, host in enumerate(hosts):
        if (taken := rest & sample.inside(host)).any():
            is_buried = (taken == own).all() and np.allclose(box, insert.box, rtol=0, atol=_IDENTICAL)
            found.append((index, insert.moments if is_buried else sample.moments(taken)))
            rest = rest & ~taken
    return found


def _cut(insert: PlacedRegion, hosts: dict[int, PlacedRegion]) -> Iterator[tuple[int, Moments]]:
    rest, before = insert.solid, insert.moments
    for index, host in hosts.items():
        rest = rest.cut(host.solid) if rest.Solids else rest
        after = sum((Region(solid).moments for solid in rest.Solids), np.zeros((4, 4)))
        yield index, before - after
        before = after
