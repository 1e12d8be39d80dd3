"""The points at which a model's solids touch or nearly do, sorted by the contact that they belong to.

A contact is a SolidContact of the model, or two solids of a Collision. Each has a number, its key.
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import product
from typing import NamedTuple

import numpy as np

from ..kernels.time_stepping.fits import OPPOSED, TIGHT
from ..kernels.time_stepping.solid_constraints import DEEPEST_RIGID
from ..model import Model, SolidContact
from ..model.colliding_pairs import (
    NO_LAW,
    colliding_pairs,
    names_in_use,
    pair_contact,
    pair_name,
)
from ..model.parameters import GROUND
from ..model.surfaces import Indices
from ..spatial import Array, Mask, Transform
from .drawn_overlaps import DrawnOverlaps
from .flush_faces import lifts_over_seams
from .rim_points import with_rim_points
from .solid_queries import ContactPoints, SolidQueries
from .stepping_arrays import contact_tolerance

MOST_POINTS = 64  # of one contact; a round rim with so many tips 0.1 % early
TOLERANCE = 1e-6  # of a run, whose contact tolerance is used
USUAL_DEPTH = 1e-3  # as a share of the smaller solid's size: the overlap in which points are always found
USUAL_PLAY = 0.5  # for each wall of a fit, in contact tolerances, as in a run


class Points(NamedTuple):
    """A row for each point, in the model's coordinates."""

    key: Indices
    position: Array  # on the surface of the contact's `body`
    normal: Array  # towards that body
    gap: Array
    found: ContactPoints

    def chosen(self, rows: Indices) -> Points:
        """`rows` ascend."""
        return Points(*(each[rows] for each in self[:4]), self.found.chosen(rows))  # type: ignore[call-arg,arg-type]


class SolidPoints:
    """Gaps are measured from the overlaps that are drawn; see `DrawnOverlaps`."""

    def __init__(self, model: Model, announce: Callable[[], None] = lambda: None) -> None:
        self.model, self._pairs = model, colliding_pairs(model)
        self.tolerance, laws = contact_tolerance(model, TOLERANCE), self._pairs.law_index
        self._announce, self._lifts = announce, np.zeros((len(model.solids), 3))
        self._contacts = dict(enumerate(law for law in self._pairs.laws if isinstance(law, SolidContact)))
        self.named, self._taken = list(self._contacts), names_in_use(model)
        own = len(self.named) + np.arange(laws.size).reshape(laws.shape)
        self._keys = (
            np.triu(np.where(laws < len(self.named), laws, own) + 1, 1) - 1
        )  # NO_LAW below the diagonal
        self.sizes = np.array([np.linalg.norm(np.ptp(solid.shape.bounds, axis=0)) for solid in model.solids])
        self._least_size = np.minimum.outer(self.sizes, self.sizes)
        self._depths = np.zeros(laws.shape)
        self._keep_drawn_overlaps()

    @property
    def keys(self) -> list[int]:
        """Of all contacts that can close."""
        return np.unique(self._keys[self._keys != NO_LAW]).tolist()

    def contact(self, key: int) -> SolidContact:
        if key not in self._contacts:
            places = divmod(key - len(self.named), len(self.model.solids))
            one, other = sorted((self.model.solids[p] for p in places), key=lambda s: s.body == GROUND)
            law = self._pairs.laws[self._pairs.law_index[places]]
            self._contacts[key] = pair_contact(pair_name(one, other, self._taken), one, other, law)
        return self._contacts[key]

    def place_as_drawn(self) -> None:
        self.place(np.tile(np.eye(4), (len(self.model.solids), 1, 1)))

    def place(self, moves: Transform) -> None:
        """Give each solid its displacement from as drawn."""
        lifted = np.array(moves)
        lifted[:, :3, 3] += np.einsum("sij,sj->si", lifted[:, :3, :3], self._lifts)
        self._queries.place(lifted)

    def search(self, reach: float) -> Points:
        """Those with a gap below `reach`, m."""
        found = self._queries.points(reach)
        finer = with_rim_points(found, self.model.solids, MOST_POINTS)
        return self._described(self._queries.follow(finer) if len(finer.gap) > len(found.gap) else found)

    def follow(self, points: Points) -> Points:
        return self._described(self._queries.follow(points.found))

    def _described(self, found: ContactPoints) -> Points:
        first, second = found.solids.T
        signs = np.ones(len(first))
        for one, other in set(zip(first.tolist(), second.tolist(), strict=True)):
            if self.model.solids[one].body != self.contact(int(self._keys[one, other])).body:
                signs[(first == one) & (second == other)] = -1.0
        normal = signs[:, None] * found.normal
        position = found.position + 0.5 * found.gap[:, None] * normal
        return Points(
            self._keys[first, second], position, normal, found.gap + self._play[first, second], found
        )

    def nearest(self, key: int) -> tuple[Array, Array, float]:
        """The position, normal and gap at which the solids of a contact that is open are nearest."""
        pairs = np.argwhere(self._keys == key).tolist()
        (gap, one, other), first = min(
            ((self._queries.distance(*p), p[0]) for p in pairs), key=lambda d: d[0][0]
        )
        one, other = (one, other) if self.model.solids[first].body == self.contact(key).body else (other, one)
        across = np.subtract(one, other)
        return np.array(one), across / np.linalg.norm(across) if across.any() else np.eye(3)[2], gap

    def clearance(self, moving: Mask, enough: float) -> float:
        """The least distance from the `moving` solids to any that they can touch, up to `enough`, m."""
        for first, second in self._queries.pairs_within(enough):
            if enough > 0 and (moving[first] or moving[second]):
                enough = self._queries.distance(first, second, enough, 0.1 * enough)[0]
        return enough

    def have_crossed(self) -> bool:
        """Whether any two solids lie so deep in each other that their points could be missed."""
        pairs = self._queries.pairs_within(0.0)
        return any(self._queries.crosses(*pair, 0.5 * self._depths[pair]) for pair in pairs)

    def _allow(self, first: int, second: int, depth: float) -> None:
        self._depths[first, second] = min(depth, self._deepest[first, second])
        self._queries.allow_depth(first, second, self._depths[first, second])

    def allow_depths_of(self, points: Points) -> None:
        """Let the next search find these points again, however deep a compliant contact has let them sink."""
        for (first, second), gap in zip(points.found.solids.tolist(), points.found.gap.tolist(), strict=True):
            if -4 * gap > self._depths[first, second]:
                self._allow(first, second, -4 * gap)

    def _measure_as_drawn(self) -> DrawnOverlaps:
        model, laws = self.model, self._pairs.law_index
        self._queries = SolidQueries(model.solids, laws, self.tolerance, announce=self._announce)
        self.place_as_drawn()
        return DrawnOverlaps(model, self._pairs, self._queries)

    def _keep_drawn_overlaps(self) -> None:
        drawn = self._measure_as_drawn()
        self.warnings, self._lifts = drawn.notices(), lifts_over_seams(self.model, self._queries, drawn.play)
        if self._lifts.any():
            drawn = self._measure_as_drawn()
        self._play = drawn.play
        self._deepest = DEEPEST_RIGID * 0.5 * self._least_size + 2 * drawn.depth
        for pair in drawn.passing:
            self._keys[pair] = NO_LAW
        depths = USUAL_DEPTH * self._least_size + 2 * drawn.depth
        for first, second in np.argwhere(self._keys != NO_LAW).tolist():
            self._allow(first, second, depths[first, second])

    def loosen_fits(self, play: float = USUAL_PLAY) -> bool:
        """As drawn: give play to what has none between two walls of one body, so that it is not clamped.

        `play` is for each wall, in contact tolerances. Returns whether there is any such fit.
        """
        points = self.search(TIGHT * self.tolerance)
        points = points.chosen(np.flatnonzero(points.gap < TIGHT * self.tolerance))
        keys = [key for key in np.unique(points.key).tolist() if not self.contact(key).compliance]
        tight = set()
        for one, other in product(keys, keys):
            ends = [(self.contact(key).body, self.contact(key).other) for key in (one, other)]
            sign = (ends[0] == ends[1]) - (ends[0] == ends[1][::-1])
            if (
                sign
                and (sign * points.normal[points.key == one] @ points.normal[points.key == other].T).min()
                < OPPOSED
            ):
                tight.add(one)
        for first, second in np.argwhere(np.isin(self._keys, list(tight))).tolist():
            self._play[first, second] += play * self.tolerance
            self._allow(first, second, self._depths[first, second] + 2 * play * self.tolerance)
        return bool(tight)


def spread_out(points: Points, rows: Indices, count: int) -> Indices:
    """At most `count` of these rows, beginning with the deepest, that differ most in place and normal."""
    if len(rows) <= count or not count:
        return rows[:count]
    places = points.position[rows]
    features = np.hstack(
        [places / (np.linalg.norm(np.ptp(places, axis=0)) or 1.0), 0.5 * points.normal[rows]]
    )
    chosen, distances = [int(points.gap[rows].argmin())], np.full(len(rows), np.inf)
    while len(chosen) < count:
        distances = np.minimum(distances, np.linalg.norm(features - features[chosen[-1]], axis=1))
        chosen.append(int(distances.argmax()))
    return np.unique(rows[chosen])
