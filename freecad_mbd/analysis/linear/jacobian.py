"""The slopes of the values of a HeldState against its variables."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

import numpy as np

from ...engine.held_state import HeldState
from ...engine.site_forces import Role
from ...engine.state import POTENTIAL
from ...spatial import Array, Mask
from .differences import slopes


class Jacobian:
    """`matrix` has a row for each value and a column for each variable. `fill` finds columns as needed."""

    def __init__(self, held: HeldState, outputs: Sequence[int] = ()) -> None:
        """`outputs` are the columns of a result's row that must be accurate."""
        self._held, variables, values, system = held, held.variables, held.values, held.system
        self.matrix = np.zeros((values.wanted_forces.stop, variables.forces.stop))
        self.has_corner = np.zeros(len(self.matrix), dtype=bool)
        self.site_rows = held.site_rows()
        self.matrix[values.efforts, variables.forces] = -self.site_rows.T
        rate = max(held.speed, 1.0)
        self.work = work = held.work or held.inertia * rate**2
        accelerations = float(abs(held.origin[variables.accelerations]).max(initial=0.0))
        acceleration, length = max(work / held.inertia, rate**2, accelerations), system.length
        usual = {"N": work / length, "N m": work, "J": work, "W": work * rate, "1": 1.0}
        for unit, travel in (("m", length), ("rad", 1.0)):
            usual |= {unit: travel, f"{unit}/s": travel * rate, f"{unit}/s^2": travel * acceleration}
        count, servos = held.coordinates.count, held.loads.servos
        self.sizes = np.array([
            *np.repeat([1.0, rate, acceleration], count),
            *(usual[term.unit] for term in servos),
            *(usual[own.unit] for own in held.loads.inputs),
            *np.full(len(self.site_rows), usual["N"]),
        ])  # fmt: skip
        units = [""] * system.columns.count
        for column, unit in system.channels.columns.values():
            units[column] = unit
        units += ["J"] * count + [f"servo {i}" for i in range(len(servos))] + ["W"]
        units += [unit for unit in ("m/s", "m/s^2", "N") for _ in self.site_rows]
        # Forces and moments spoil each other's last digits, so they are compared in one unit.
        self._per = np.array([length if unit == "N" else 1.0 for unit in units])
        self._kinds = np.unique(["J" if u in ("N", "N m") else u for u in units], return_inverse=True)[1]
        self.usual_values = np.array([usual.get(unit, 0.0) for unit in units])
        self.usual_values[values.integral_rates] = [
            term.servo.integral * system.freedom_scales[term.freedom] for term in servos
        ]
        held.evaluate()
        self.is_saturated = held.loads.saturated()
        self.integrates = (
            np.array([term.servo.integral > 0 for term in servos], dtype=bool) & ~self.is_saturated
        )
        self._watched = np.zeros(len(units), dtype=bool)
        self._watched[list(outputs)] = self._watched[values.efforts] = True
        self._watched[values.stored_power] = POTENTIAL in outputs
        self._watched[values.integral_rates] = self.integrates
        self._watched[values.wanted_forces] = held.sites.with_role(Role.SLIDES, Role.SEPARATES)

    def fill(self, kind: slice, chosen: Sequence[int] | None = None, along: Array | None = None) -> None:
        """Find the columns of these variables of one kind.

        With `along`, each stands for a column of that, in which the other variables of the kind move too.
        """
        held, count = self._held, kind.stop - kind.start
        columns = np.arange(count)[slice(None) if chosen is None else list(chosen)]
        if not len(columns):
            return
        directions, sizes = np.zeros((len(columns), len(self.sizes))), self.sizes[kind][columns]
        mixes = np.eye(count)[columns] if along is None else along.T
        sizes = sizes / abs(mixes).max(axis=1)
        directions[:, kind] = sizes[:, None] * mixes
        moves = kind in (held.variables.positions, held.variables.rates) and not held.is_still
        evaluate = partial(held.evaluate, with_sites=moves)
        found = slopes(
            lambda changes: evaluate(changes) * self._per,
            directions,
            self._kinds,
            self.usual_values * self._per,
            self._watched,
        )
        self.matrix[:, kind.start + columns] = found.matrix / self._per[:, None] / sizes
        self.has_corner |= found.is_rough

    @property
    def is_rough(self) -> Mask:
        """The values that count, and have a corner or a jump."""
        return self.has_corner & self._watched
