"""The polynomial through the rates at the nodes of a panel, over shares of the panel from 0 to 1."""

from __future__ import annotations

import math
from functools import cache

import numpy as np
from numpy.polynomial import Chebyshev, Polynomial, chebyshev, polynomial

from ...spatial import Array


def node_shares(count: int) -> Array:
    return (1 - np.cos(np.linspace(0, math.pi, count))) / 2


class Collocation:
    """A panel may start or end at rest, where its rates vanish to some order.

    The polynomial then has that root exactly, so that no joint seems to set off the wrong way, which would
    turn its friction round.
    """

    def __init__(self, count: int, start_order: int, end_order: int) -> None:
        shares = node_shares(count)
        used = slice(int(start_order > 0), count - int(end_order > 0))
        weights = (shares**start_order * (1 - shares) ** end_order)[used]
        self._to_series = np.zeros((len(weights), count))
        self._to_series[:, used] = (
            np.linalg.inv(chebyshev.chebvander(2 * shares[used] - 1, len(weights) - 1)) / weights
        )
        self._largest_weight = weights.max()
        roots = polynomial.polyfromroots([0.0] * start_order + [1.0] * end_order) * (-1) ** end_order
        self._to_powers = np.zeros((len(weights) + len(roots), len(weights)))
        for degree in range(len(weights)):
            basis = Chebyshev.basis(degree, domain=(0, 1)).convert(kind=Polynomial).coef
            self._to_powers[: degree + len(roots) + 1, degree] = (
                (Polynomial(basis) * Polynomial(roots)).integ().coef
            )
        self._to_nodes = polynomial.polyvander(shares, len(self._to_powers) - 1)

    def travel_powers(self, rates: Array) -> Array:
        """The factors of rising powers of the share in the integral of each column."""
        return self._to_powers @ (self._to_series @ rates)

    def travels(self, rates: Array) -> Array:
        """From the start to each node."""
        return self._to_nodes @ self.travel_powers(rates)

    def error(self, rates: Array) -> float:
        """The size of the last terms, which is about that of those left out."""
        return float(self._largest_weight * abs(self._to_series[-2:] @ rates).max())


collocation = cache(Collocation)
