"""Piecewise polynomials, which carry tables and sequences of moves inside an Expression."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ...spatial import Array, Indices, Mask

_JUMP = 1e-9  # of the largest value at a knot; a smaller step is round-off from fitting


class Pieces:
    """n increasing knots and n + 1 polynomials: before the first knot, then from each knot onwards.

    Each row of `coefficients` holds rising powers of the distance from the knot at which its piece
    starts. The first row is measured from the first knot. `separate` pieces are unrelated curves,
    as opposed to the parts of one spline, so a solver should stop at every knot.
    """

    def __init__(
        self, knots: ArrayLike, coefficients: Array | Sequence[ArrayLike], separate: bool = False
    ) -> None:
        self.separate = separate
        self.knots = np.array(knots, dtype=float)
        self.coefficients = np.array(coefficients, dtype=float)

    def index(self, x: Array) -> Indices:
        return np.searchsorted(self.knots, x, side="right")

    def __call__(self, x: Array) -> Array:
        return np.where(np.isfinite(x), self._on_piece(self.index(x), x), np.nan)

    def _on_piece(self, piece: Indices, x: Array) -> Array:
        distance = x - self.knots[np.maximum(piece - 1, 0)]
        value = np.zeros_like(distance)
        for column in self.coefficients.T[::-1]:
            value = value * distance + column[piece]
        return value

    @cached_property
    def slope(self) -> Pieces:
        order = self.coefficients.shape[1]
        if order == 1:
            return Pieces(self.knots, np.zeros_like(self.coefficients))
        return Pieces(self.knots, self.coefficients[:, 1:] * np.arange(1, order), self.separate)

    @cached_property
    def rough(self) -> Mask:
        """For each knot, whether the value or one of its first two derivatives may jump there."""
        before = np.arange(len(self.knots))
        rough = np.full(len(self.knots), self.separate)
        for curve in (self, self.slope, self.slope.slope):
            left, right = curve._on_piece(before, self.knots), curve._on_piece(before + 1, self.knots)
            rough |= abs(right - left) > _JUMP * max(abs(left).max(), abs(right).max())
        return rough
