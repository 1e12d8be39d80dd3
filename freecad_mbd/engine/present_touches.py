"""The channels of pairs of solids in a state that is being stepped, which its row of outputs lacks."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from itertools import product
from typing import cast

import numpy as np

from ..kernels import codes
from ..kernels.output.columns import CONTACT_POINT
from ..kernels.time_stepping.runs.run_codes import RECORD_TOUCHES
from ..model import SolidContact
from ..model.colliding_pairs import contact_solids, with_named_pairs
from ..spatial import Array
from .layout.channel_columns import CONTACT
from .solid_gaps import solid_displacements
from .solid_queries import SolidQueries
from .system import System
from .touches import Touches

PARTS = {quantity: part for part, (quantity, _) in enumerate(CONTACT)}
POINT = range(CONTACT_POINT, CONTACT_POINT + 3)


class PresentTouches:
    """Each method needs the system as the command RECORD leaves it."""

    def __init__(self, system: System, touches: Touches) -> None:
        self._system, self._touches = system, touches
        self._unmet: dict[str, SolidContact] = {}  # pairs of a Collision that were asked for, by name

    @contextmanager
    def as_last_sample(self) -> Iterator[None]:
        """Meanwhile, the touches' records end with those of the present."""
        self._system.run(RECORD_TOUCHES)
        try:
            yield
        finally:
            self._touches.forget_sample(int(self._system.w.next_sample))

    def reader_of(self, channel: str) -> Callable[[], float] | None:
        """None unless the channel is of a pair of solids. They need not have met yet."""
        channels = self._system.channels
        name, _, quantity = (channels.resolve(channel) if channel in channels else channel).partition(".")
        if quantity not in PARTS:
            return None
        if name not in self._touches.names:
            model = self._system.model
            if (named := with_named_pairs(model, [name])) is model:
                return None
            self._unmet[name] = cast(SolidContact, named.contacts[-1])
        return partial(self._value, name, PARTS[quantity])

    def _value(self, name: str, part: int) -> float:
        system, touches = self._system, self._touches
        if name in (names := touches.names):
            system.run(RECORD_TOUCHES)
            touch = names.index(name)
            contact, columns = touches.contacts[touch], touches.take_columns(touch)
        else:
            contact, columns = self._unmet[name], None
        is_open = columns is None or columns[codes.CONTACT_GAP] == system.length
        is_loaded = columns is not None and columns[0] != 0
        if is_open and (part == codes.CONTACT_GAP or (part in POINT and not is_loaded)):
            gap, point = self._nearest(contact)
            return gap if part == codes.CONTACT_GAP else float(point[part - CONTACT_POINT])
        return 0.0 if columns is None else float(columns[part])

    @cached_property
    def _queries(self) -> SolidQueries:
        return SolidQueries(self._system.model.solids)

    def _nearest(self, contact: SolidContact) -> tuple[float, Array]:
        """The gap of solids that are apart, and the point in its middle."""
        system, model = self._system, self._system.model
        row = np.array(system.w.output_row)[None]
        self._queries.place(solid_displacements(model, row, system.columns.body_columns())[0])
        places = {solid.name: place for place, solid in enumerate(model.solids)}
        pairs = product(*([places[solid.name] for solid in side] for side in contact_solids(model, contact)))
        gap, one, other = min((self._queries.distance(*pair) for pair in pairs), key=lambda found: found[0])
        return float(gap), 0.5 * (one + other)
