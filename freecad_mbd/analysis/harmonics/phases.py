"""A solution as a function of a phase: a joint's angle, or the time as an angle.

Channels are the polynomials through the nodes of the run's panels, so the output step plays no part.
"""

from __future__ import annotations

import math

import numpy as np
from numpy.polynomial import legendre

from ...engine.panel_polynomials import NODE_SHARES, NODES, TO_LEGENDRE
from ...engine.statistics import Panels
from ...spatial import Array, ComplexArray, Indices

NEWTON_STEPS = 6  # from a straight line through a panel's phase, each of which squares the error
# A joint counts as turning steadily while its speed stays above this share of its mean.
LEAST_SPEED = 1e-3
NARROWEST = 1e-4  # rad: a shorter panel may lie on either side of a jump, within the error of its event


def _values(series: Array, x: Array) -> Array:
    """By panel, place and column, from Legendre series by panel, term and column. x goes from -1 to 1."""
    return legendre.legvander(x, series.shape[1] - 1) @ series


class PhasedRun:
    """The last stretch of a run in which a phase, given at the panels' nodes, goes one way.

    Places in it are given by `back`: how far the phase is from its last value, rad.
    """

    def __init__(self, panels: Panels, phase: Array, column_count: int) -> None:
        self.way = 1.0 if phase[-1, -1] >= phase[-1, 0] else -1.0
        rising = self.way * phase
        spans = rising[:, -1] - rising[:, 0]
        least = LEAST_SPEED * abs(spans).sum() / panels.widths.sum() * panels.widths
        slopes = np.diff(rising, axis=1) / np.diff(NODE_SHARES)
        # Events leave slivers of panels, in which the phase is round-off.
        noise = 1e3 * np.spacing(abs(phase).max())
        halts = np.flatnonzero(slopes.min(axis=1) < least - noise)
        kept = np.flatnonzero((spans > noise) & (np.arange(len(spans)) > halts.max(initial=-1)))
        self._starts, self._widths = panels.starts[kept], panels.widths[kept]
        self._first, self._last = rising[kept, 0], rising[kept, -1]
        self._phase = TO_LEGENDRE @ rising[kept, :, None]
        self._slope = legendre.legder(self._phase, axis=1)
        self._series = TO_LEGENDRE @ panels.values[kept, :, :column_count]
        self.turns = float(self._last[-1] - self._first[0]) / math.tau if len(kept) else 0.0

    @property
    def panel_places(self) -> Array:
        """One in each panel. A pulse has panels of its own, however narrow it is."""
        return (self._last[-1] - 0.5 * (self._first + self._last))[self._last - self._first > NARROWEST]

    def _locate(self, back: Array) -> tuple[Indices, Array]:
        """The panel of each place, and a column of its x there."""
        wanted = self._last[-1] - back
        panel = (np.searchsorted(self._first, wanted, "right") - 1).clip(0)
        x = (2 * (wanted - self._first[panel]) / (self._last - self._first)[panel] - 1)[:, None]
        for _ in range(NEWTON_STEPS):
            x = (
                x
                - (_values(self._phase[panel], x)[..., 0] - wanted[:, None])
                / _values(self._slope[panel], x)[..., 0]
            )
        return panel, x

    def time_at(self, back: float) -> float:
        (panel,), x = self._locate(np.array([back]))
        return max(float(self._starts[panel] + 0.5 * (x.item() + 1) * self._widths[panel]), 0.0)

    def values_at(self, back: Array) -> Array:
        """A row of the channels for each place."""
        panel, x = self._locate(back)
        return _values(self._series[panel], x)[:, 0]

    def coefficients(self, turns: int, orders: Array) -> tuple[ComplexArray, Array]:
        """By order and channel, the c for which f = sum of Re(c exp(i order angle)) over the last `turns`;
        and by channel, the amplitude of one wave that is as strong as all higher orders together.

        It is a series in time, as the frame feels it: the angle is the phase made to go steadily.
        """
        (first,), start = self._locate(np.array([math.tau * turns]))
        low, widths = np.full((len(self._first) - first, 1), -1.0), self._widths[first:, None]
        low[0] = start.item()
        spans = 0.5 * (1 - low) * widths
        speed = math.tau * turns / spans.sum()
        places, weights = legendre.leggauss(NODES + math.ceil(0.6 * speed * spans.max() * orders.max()))
        x, shares = low + 0.5 * (places + 1) * (1 - low), (0.5 * weights * spans / spans.sum()).ravel()
        angle = speed * (self._starts[first:, None] + 0.5 * (x + 1) * widths).ravel()
        angle = self.way * (angle + shares @ (_values(self._phase[first:], x).ravel() - angle))
        values = _values(self._series[first:], x).reshape(len(angle), -1)
        mean = shares @ values
        weighted = (2 * shares[:, None] * (values - mean)).astype(complex)
        waves = np.array([np.exp(-1j * order * angle) @ weighted for order in orders[1:]])
        rest = 2 * shares @ (values - mean) ** 2 - (abs(waves) ** 2).sum(axis=0)  # by Parseval's theorem
        return np.vstack([mean, waves]), np.sqrt(rest.clip(0))
