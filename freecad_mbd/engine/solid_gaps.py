"""The true gaps of a result's pairs of solids, at the samples where they are apart."""

from __future__ import annotations

import math
from collections.abc import Mapping
from functools import cached_property
from itertools import product

import numpy as np

from ..kernels import codes
from ..kernels.output.columns import CONTACT_POINT
from ..model import Model, Solid, SolidContact
from ..model.colliding_pairs import NO_LAW, contact_solids
from ..results.trajectory import BodyMotion
from ..spatial import Array
from ..spatial.transforms import identities, transform_points
from .solid_queries import SolidQueries
from .system import is_always_interpreted

AT_REST = 1e-11  # m: a pair that moves by less keeps its gap
# With more pairs than this, a gap is measured again only after a travel of this share of it.
FEW_PAIRS, STRIDE = 20, 0.3
COMPARED_EVERY = 25  # measurements


def solid_displacements(model: Model, rows: Array, columns: Mapping[str, int]) -> Array:
    """By row and solid, the transform since time zero. `columns` has the first of each body's."""
    transforms = identities(len(rows) * len(model.solids)).reshape(len(rows), -1, 4, 4)
    for place, solid in enumerate(model.solids):
        if solid.body in columns:
            motion = BodyMotion.in_rows(rows, columns[solid.body])
            rotation = transforms[:, place, :3, :3] = motion.rotation
            transforms[:, place, :3, 3] = motion.position - rotation @ model.body(solid.body).com
    return transforms


class NearestPlace:
    """Of some pairs of solids along their path.

    Between curved faces, a search for contact points is some thirty times quicker than one for the least
    distance. Without numba that matters, so it stands in for as long as the two agree when they are compared.
    """

    def __init__(self, queries: SolidQueries, pairs: list[tuple[int, int]]) -> None:
        self._queries, self._pairs, self._searcher = queries, pairs, None
        self._count, self._bound = 0, math.inf  # the last gap, less the travel up to there
        if is_always_interpreted():
            laws = np.full((len(queries.solids),) * 2, NO_LAW)
            for one, other in pairs:
                laws[one, other] = laws[other, one] = 0
            self._searcher = SolidQueries(queries.solids, laws)

    def _by_points(self, poses: Array, reach: float) -> tuple[float, Array] | None:
        if self._searcher is None or reach == math.inf:
            return None
        self._searcher.place(poses)
        found = self._searcher.points(reach + self._searcher.w.solid_tolerance)
        if not len(found.gap):
            return None
        return max(float(found.gap.min()), 0.0), found.position[found.gap.argmin()]

    def at(self, poses: Array, travel: float) -> tuple[float, Array]:
        """The gap and its middle. `travel` is how far the solids have come since the path's start, m."""
        found = self._by_points(poses, self._bound + travel)
        if found is None or self._count % COMPARED_EVERY == 1:
            self._queries.place_only({solid for pair in self._pairs for solid in pair}, poses)
            gap, one, other = min((self._queries.distance(*pair) for pair in self._pairs), key=lambda d: d[0])
            if found and abs(found[0] - gap) > self._queries.w.solid_tolerance:
                self._searcher = None
            found = gap, 0.5 * (one + other)
        self._count, self._bound = self._count + 1, found[0] - travel
        return found


class GapMeter:
    """Completes the columns of a gap and its point, which the table has as NaN where they are not known."""

    def __init__(self, model: Model, table: Array, columns: Mapping[str, int], pair_count: int) -> None:
        self._stride = STRIDE if pair_count > FEW_PAIRS else 0.0
        self._model, self._table, self._columns = model, table, columns
        self._places = {solid.name: place for place, solid in enumerate(model.solids)}

    @cached_property
    def _queries(self) -> SolidQueries:
        return SolidQueries(self._model.solids)

    @cached_property
    def _displacements(self) -> Array:
        return solid_displacements(self._model, self._table, self._columns)

    def measure(self, contact: SolidContact, first: int, part: int, samples: slice) -> Array:
        """One of the columns of a contact, which start at `first`."""
        gaps = self._table[samples, first + codes.CONTACT_GAP]
        if np.isnan(gaps).any():
            points = self._table[samples, first + CONTACT_POINT :][:, :3]
            self._complete(contact, self._displacements[samples], gaps, points)
        return self._table[samples, first + part]

    def _complete(self, contact: SolidContact, poses: Array, gaps: Array, points: Array) -> None:
        """Measure wherever the pair has moved enough since it last was, and interpolate along its travel."""
        ones, others = contact_solids(self._model, contact)
        pairs = [(self._places[one.name], self._places[other.name]) for one, other in product(ones, others)]
        X_WB, X_WO = poses[:, pairs[0][0]], poses[:, pairs[0][1]]
        X_OW = np.linalg.inv(X_WO)
        travel = np.minimum(_travel(X_OW @ X_WB, ones), _travel(np.linalg.inv(X_WB) @ X_WO, others))
        is_open, reached = np.isnan(gaps), -math.inf
        nearest = NearestPlace(self._queries, pairs)
        is_last = np.r_[~is_open[1:], True]
        for sample in np.flatnonzero(is_open).tolist():
            if is_last[sample] or not (sample and is_open[sample - 1]) or travel[sample + 1] > reached:
                gap, middle = nearest.at(poses[sample], travel[sample])
                gaps[sample], reached = gap, travel[sample] + max(self._stride * gap, AT_REST)
                points[sample] = np.where(np.isnan(points[sample]), middle, points[sample])
        missing, along = np.isnan(gaps), travel + AT_REST * np.arange(len(gaps))
        p_OQ = np.einsum("sij,sj->si", X_OW[:, :3, :3], points) + X_OW[:, :3, 3]
        for values in (gaps, *p_OQ.T):
            values[missing] = np.interp(along[missing], along[~missing], values[~missing])
        points[missing] = (np.einsum("sij,sj->si", X_WO[:, :3, :3], p_OQ) + X_WO[:, :3, 3])[missing]


def _travel(transforms: Array, solids: list[Solid]) -> Array:
    """By sample, the longest way that a corner of the solids' boxes has come."""
    boxes = (transform_points(s.placement.transform, list(product(*s.shape.bounds.T))) for s in solids)
    corners = np.vstack(list(boxes))
    moves = np.diff(transforms[:, :3, :3] @ corners.T + transforms[:, :3, 3:], axis=0)
    return np.r_[0.0, np.cumsum(np.linalg.norm(moves, axis=1).max(axis=1))]
