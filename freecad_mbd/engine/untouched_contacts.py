"""The channels of a crowd's contacts that never closed. There are too many to keep in a result's table."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from ..kernels import codes
from ..kernels.output.columns import CONTACT_POINT
from ..model import Model, SolidContact
from ..results.solid_contacts import Untouched
from ..spatial import Array
from .layout.channel_columns import CONTACT
from .solid_gaps import GapMeter

MEASURED = codes.CONTACT_GAP, *range(CONTACT_POINT, CONTACT_POINT + 3)  # all other columns are zero


@dataclass(frozen=True, eq=False)
class UntouchedContacts:
    model: Model
    table: Array
    columns: Mapping[str, int]  # the first of each body's
    solids: Mapping[str, tuple[str, str]]  # by contact: those on its `body` and on its `other`

    def __call__(self, channel: str) -> Untouched | None:
        """None if it is not one of them."""
        for part, (quantity, unit) in enumerate(CONTACT):
            name = str(channel).removesuffix(f".{quantity}")
            if name != channel and name in self.solids:
                return Untouched(unit, partial(self._values, name, part))
        return None

    def _values(self, name: str, part: int) -> Array:
        if part not in MEASURED:
            return np.zeros(len(self.table))
        one, other = solids = [self.model.solid(each) for each in self.solids[name]]
        end = max(self.columns.values()) + codes.BODY_COLUMNS
        table = np.hstack([self.table[:, :end], np.full((len(self.table), codes.CONTACT_COLUMNS), np.nan)])
        meter = GapMeter(
            self.model.replace(solids=solids, contacts=(), collisions=()), table, self.columns, 1
        )
        return meter.measure(SolidContact(body=one.body, other=other.body), end, part, slice(None))
