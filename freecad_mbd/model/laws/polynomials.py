"""The law of a joint that makes a path: a polynomial from each time to the next."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..parameters import Number, Record, Several, Text, declare
from .expression import Expression, piecewise, variable
from .piecewise import Pieces


@dataclass(frozen=True)
class Polynomials(Record):
    """A law of time in SI units, which is known from its first time to its last."""

    noun = "polynomials"
    times: tuple[float, ...] = declare(Several(Number("s")), "Where each starts, and where the last ends.")
    coefficients: tuple[tuple[float, ...], ...] = declare(
        Several(Several(Number())), "For each, the factors of rising powers of the time since its start."
    )
    ending: str = declare(Text(), "Why a run cannot go beyond the last time.")

    def check(self) -> None:
        if len(self.times) != len(self.coefficients) + 1 or (np.diff(self.times) <= 0).any():
            raise self.error("give rising times, and one more of them than rows of coefficients.")
        if len({len(row) for row in self.coefficients}) != 1 or not self.coefficients[0]:
            raise self.error("give each row the same number of coefficients, and at least one.")

    def expression(self, unit: str | None) -> Expression:
        return piecewise(self._pieces, variable("time"))

    @cached_property
    def _pieces(self) -> Pieces:
        return Pieces(self.times[:-1], [self.coefficients[0], *self.coefficients], separate=True)
