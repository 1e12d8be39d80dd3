"""The energy of springs with laws along a static analysis."""

from __future__ import annotations

import math

import numpy as np

from ..kernels import codes
from ..model.forces import JointLoad
from ..spatial import Array
from .layout.force_arrays import acted_freedom, element_of
from .state import ENERGY_ERROR, INPUT, POTENTIAL
from .system import System


class StoredWork:
    """The potential energy of springs with laws, which a run in time gets by integration."""

    def __init__(self, system: System) -> None:
        nodes, weights = np.polynomial.legendre.leggauss(4)
        parts = 64
        self._shares = ((np.arange(parts)[:, None] + (nodes + 1) / 2) / parts).ravel()
        self._weights = np.tile(weights, parts) / (2 * parts)
        self._springs, self._last, self._first = [], [], math.nan
        for index, load in enumerate(system.model.forces):
            element = element_of(load, system.model)
            if element.law is not None and element.energy_term == codes.STORED:
                if isinstance(load, JointLoad):
                    drawn = acted_freedom(load, system.model)[2]
                else:
                    drawn = math.dist(*element.points)
                self._springs.append((system.force_column(index), element))
                self._last.append((drawn, 0.0))  # its position, and its work up to there

    def add_to(self, rows: Array) -> None:
        """Complete the energy of rows that follow each other in time."""
        for index, (column, element) in enumerate(self._springs):
            assert element.law is not None
            acts, (rest, side) = rows[:, column : column + 2].any(axis=1), (element.rest, element.side)
            positions = np.append(self._last[index][0], rows[acts, column + 1])
            stretches = np.where(side * (positions - rest) < 0, 0.0, positions - rest)
            spans = np.diff(stretches)
            efforts = element.law(0.0, stretches[:-1, None] + np.outer(spans, self._shares))
            work = np.cumsum(np.append(self._last[index][1], spans * (efforts @ self._weights)))
            rows[acts, POTENTIAL] -= work[1:]
            self._last[index] = positions[-1], work[-1]
        self._first = rows[0, POTENTIAL] if math.isnan(self._first) else self._first
        rows[:, INPUT], rows[:, ENERGY_ERROR] = rows[:, POTENTIAL] - self._first, 0.0
