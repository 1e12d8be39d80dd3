"""The engine's side of the kernels' touches: their arrays, their names, and the records that they fill.

A touch gathers the points of a SolidContact, or of two solids of a Collision that have met.
"""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from ..kernels import codes
from ..kernels.output.columns import CONTACT_IMPULSE
from ..kernels.sampling.running_statistics import ENTRIES
from ..kernels.workspace import array_shapes as shapes
from ..kernels.workspace.solid_run_fields import (
    CHANGE_RECORD,
    FIRST_LEADS,
    LOADED_POINTS,
    POINT_RECORD,
    SECOND_LEADS,
    TOUCH_RECORD,
    TOUCHES,
)
from ..model import SolidContact
from ..model.colliding_pairs import CollidingPairs, names_in_use, pair_contact, pair_name
from ..model.crowds import listed_contacts
from ..spatial import Array, Indices
from .layout.allocation import allocate
from .system import System

FIRST_TOUCHES, FIRST_POINTS = 16, 64  # capacities
NEED_STEPS = codes.CONTACT_GAP, CONTACT_IMPULSE  # which the smooth integrators do not know
NO_STATISTICS = [-np.inf, 0.0, -np.inf, 0.0, 0.0, 0.0]


class Touches:
    def __init__(self, system: System, pairs: CollidingPairs, kept: Iterable[int] = ()) -> None:
        """`kept` are columns that must be right between the samples too."""
        self._system, self._pairs, model = system, pairs, system.model
        self._places = [i for i, contact in enumerate(model.contacts) if isinstance(contact, SolidContact)]
        self.named_columns = [system.columns.contact(place) for place in self._places]
        self._contacts = [law for law in pairs.laws if isinstance(law, SolidContact)]
        self._names = [system.owner_of(column) for column in self.named_columns]
        self._listed = listed_contacts(model)
        self._taken = names_in_use(model) | {*self._names, *self._listed.values()}
        self._columns: list[Array] = [np.empty((0, TOUCH_RECORD))]
        self._points: list[Array] = [np.empty((0, POINT_RECORD))]
        if not system.w.touch_capacity:
            self._lay_out({*system.condition_columns, *kept})

    def _lay_out(self, read_columns: set[int]) -> None:
        system, w, named = self._system, self._system.w, self._contacts
        table = np.where(self._pairs.law_index < len(named), self._pairs.law_index + 1, 0)
        places = {solid.name: place for place, solid in enumerate(system.model.solids)}
        for one, other in self._listed:
            table[places[one], places[other]], table[places[other], places[one]] = FIRST_LEADS, SECOND_LEADS
        registers = {
            reading.owner.name: int(w.reading_register[i])
            for i, reading in enumerate(system.readings.values())
            if isinstance(reading.owner, SolidContact)
        }
        read = [
            int(
                contact.name in registers or not read_columns.isdisjoint(column + part for part in NEED_STEPS)
            )
            for contact, column in zip(named, self.named_columns, strict=True)
        ]
        w.touch_count = w.named_touches = len(named)
        system.install(
            {
                "touch_of_solids": table.ravel(),
                "touch_contact": self._places,
                "touch_gap": len(named),
                "touch_gap_is_read": read,
                "touch_gap_register": [registers.get(contact.name, -1) for contact in named],
            }
        )
        w.touch_capacity = self._resize(TOUCHES, len(named) + FIRST_TOUCHES, is_new=True)
        w.loaded_capacity = self._resize(LOADED_POINTS, FIRST_POINTS, is_new=True)
        for touch, contact in enumerate(named):
            bodies = [system.topology.bodies[name] for name in (contact.body, contact.other)]
            w.touch_bodies[3 * touch : 3 * touch + 2] = bodies

    def _resize(self, size: shapes.Size, capacity: int, is_new: bool = False) -> int:
        system, fields = self._system, allocate({size: capacity}, size)
        for name, length in fields.items():
            old = np.array([] if is_new else getattr(system.w, name))
            padding = NO_STATISTICS if name == "touch_statistics" else [0]
            fields[name] = np.r_[old, np.tile(padding, (length - len(old)) // len(padding))]
        system.install(fields)
        return capacity

    def make_room(self) -> None:
        """After the outcome NEEDS_TABLES."""
        w = self._system.w
        if w.touch_count == w.touch_capacity:
            w.touch_capacity = self._resize(TOUCHES, 2 * w.touch_capacity)
        else:
            w.loaded_capacity = self._resize(LOADED_POINTS, 4 * w.loaded_capacity)

    @property
    def reads_gaps(self) -> bool:
        """Whether a law or a condition does."""
        return any(self._system.w.touch_gap_is_read)

    @property
    def contacts(self) -> list[SolidContact]:
        """One for each touch."""
        w, solids = self._system.w, self._system.model.solids
        for touch in range(len(self._contacts), w.touch_count):
            first, second = (int(place) for place in w.touch_solids[2 * touch : 2 * touch + 2])
            law, one, other = (
                self._pairs.laws[self._pairs.law_index[first, second]],
                solids[first],
                solids[second],
            )
            self._names.append(self._listed.get((one.name, other.name)) or pair_name(one, other, self._taken))
            self._contacts.append(pair_contact(self._names[-1], one, other, law))
        return self._contacts

    @property
    def found(self) -> list[SolidContact]:
        """Those of the pairs of a Collision."""
        return self.contacts[len(self._places) :]

    @property
    def names(self) -> list[str]:
        """What the channels of each touch start with."""
        return self._names[: len(self.contacts)]

    def drain(self) -> Array:
        """Take the records of the samples, and return those of the changes."""
        w = self._system.w
        if w.touch_records:
            self._columns.append(np.array(w.touch_table[: TOUCH_RECORD * w.touch_records]))
            self._points.append(np.array(w.point_table[: POINT_RECORD * w.point_records]))
        changes = np.array(w.change_table[: CHANGE_RECORD * w.change_records]).reshape(-1, CHANGE_RECORD)
        w.touch_records = w.point_records = w.change_records = 0
        return changes

    def take_columns(self, touch: int) -> Array | None:
        """Those of one touch in the records just made, which are dropped. None if it has none."""
        w = self._system.w
        records = np.reshape(w.touch_table[: TOUCH_RECORD * w.touch_records], (-1, TOUCH_RECORD))
        w.touch_records = w.point_records = 0
        return next(iter(records[records[:, 1] == touch, 2:]), None)

    def forget_sample(self, sample: int) -> None:
        """Drop the records from this sample on."""
        self._columns = [_joined(self._columns, TOUCH_RECORD, sample)]
        self._points = [_joined(self._points, POINT_RECORD, sample)]

    def write_columns(self, table: Array, firsts: Indices) -> None:
        """Write each touch's columns from its first on. A gap that is not known is the mechanism's size."""
        parts = np.arange(codes.CONTACT_COLUMNS)
        table[:, firsts[: len(self._places), None] + parts] = 0.0
        table[:, firsts + codes.CONTACT_GAP] = self._system.w.length
        for block in self._columns:
            records = _before(block, TOUCH_RECORD, len(table))
            samples, touches = records[:, :2].astype(int).T
            table[samples[:, None], firsts[touches, None] + parts] = records[:, 2:]

    def sampled_points(self, sample_count: int) -> Array:
        self._points = [np.concatenate([block.ravel() for block in self._points])]
        return _before(self._points[0], POINT_RECORD, sample_count)

    def statistics(self) -> tuple[Array, Array]:
        """Those of the kernels by touch and column, and the time that each touch's cover."""
        w = self._system.w
        entries = np.reshape(w.touch_statistics, (-1, codes.CONTACT_COLUMNS, ENTRIES))
        return entries[: w.touch_count].copy(), np.array(w.touch_duration[: w.touch_count])


def _before(block: Array, width: int, sample_count: int) -> Array:
    records = block.reshape(-1, width)
    return records[: np.searchsorted(records[:, 0], sample_count)]


def _joined(blocks: list[Array], width: int, sample_count: int) -> Array:
    return _before(np.concatenate([block.ravel() for block in blocks]), width, sample_count)
