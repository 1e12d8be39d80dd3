"""The true gaps of a result's pairs of solids, at the samples where they are apart."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from itertools import product

import numpy as np

from ..kernels import codes
from ..kernels.output.columns import CONTACT_POINT
from ..model import Model, SolidContact
from ..model.colliding_pairs import contact_solids
from ..results.trajectory import BodyMotion
from ..spatial import Array
from ..spatial.transforms import identities
from .solid_queries import SolidQueries

AT_REST = 1e-11  # m or rad: poses that differ by less have the same gap


def solid_displacements(model: Model, rows: Array, columns: Mapping[str, int]) -> Array:
    """By row and solid, the transform since time zero. `columns` has the first of each body's."""
    transforms = identities(len(rows) * len(model.solids)).reshape(len(rows), -1, 4, 4)
    for place, solid in enumerate(model.solids):
        if solid.body in columns:
            motion = BodyMotion.in_rows(rows, columns[solid.body])
            rotation = transforms[:, place, :3, :3] = motion.rotation
            transforms[:, place, :3, 3] = motion.position - rotation @ model.body(solid.body).com
    return transforms


class GapMeter:
    """Completes the columns of a gap and its point, which the table has as NaN where they are not known."""

    def __init__(self, model: Model, table: Array, columns: Mapping[str, int]) -> None:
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
        table, gap, point = self._table, first + codes.CONTACT_GAP, first + CONTACT_POINT
        sides = (
            [self._places[solid.name] for solid in side] for side in contact_solids(self._model, contact)
        )
        pairs = list(product(*sides))
        own, last = list({place for pair in pairs for place in pair}), None
        for sample in np.arange(len(table))[samples][np.isnan(table[samples, gap])]:
            poses = self._displacements[sample]
            if last is None or abs(poses[own] - last).max() > AT_REST:
                self._queries.place(poses)
                distance, one, other = min((self._queries.distance(*p) for p in pairs), key=lambda d: d[0])
                last = poses[own]
            table[sample, gap] = distance
            if np.isnan(table[sample, point]):
                table[sample, point : point + 3] = 0.5 * np.add(one, other)
        return table[samples, first + part]
