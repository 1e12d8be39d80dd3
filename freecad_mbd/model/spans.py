"""Smooth pieces of curves, each over a parameter u from 0 to 1. They are all that the engine knows of one."""

from __future__ import annotations

import math
from typing import Literal, NamedTuple

import numpy as np
from numpy.polynomial import Polynomial, polynomial
from numpy.typing import ArrayLike

from ..spatial import Array, Vec


class Span(NamedTuple):
    """A conic is origin + terms[0] cos(a) + terms[1] sin(a), where a = begin + angle u.

    Any other span is origin + (x, y, z) / weight, where row k of `terms` multiplies (u - 1/2)^k.
    """

    kind: Literal["line", "arc", "ellipse", "spline"]
    origin: Vec
    terms: Array  # rows of x, y, z and weight
    begin: float = 0.0
    angle: float = 0.0

    @property
    def is_conic(self) -> bool:
        return self.kind in ("arc", "ellipse")

    def at(self, u: ArrayLike) -> tuple[Array, Array, Array]:
        """The points, and their first and second derivatives by u. The last axis is x, y, z."""
        u = np.asarray(u, dtype=float)[..., None]
        if self.is_conic:
            cos, sin = np.cos(self.begin + self.angle * u), np.sin(self.begin + self.angle * u)
            first, second = self.terms[:, :3]
            arm = first * cos + second * sin
            return self.origin + arm, self.angle * (second * cos - first * sin), -(self.angle**2) * arm
        value = slope = bend = np.zeros(4)
        for term in self.terms[::-1]:
            bend = bend * (u - 0.5) + 2 * slope
            slope = slope * (u - 0.5) + value
            value = value * (u - 0.5) + term
        arm = value[..., :3] / value[..., 3:]
        rate = (slope[..., :3] - arm * slope[..., 3:]) / value[..., 3:]
        change = (bend[..., :3] - 2 * rate * slope[..., 3:] - arm * bend[..., 3:]) / value[..., 3:]
        return self.origin + arm, rate, change

    def part(self, first: float, last: float) -> Span:
        """The span from u = first to u = last, which may run backwards."""
        if self.is_conic:
            return self._replace(begin=self.begin + self.angle * first, angle=self.angle * (last - first))
        inner, terms = Polynomial([(first + last) / 2 - 0.5, last - first]), np.zeros_like(self.terms)
        for power, term in enumerate(self.terms):
            factors = polynomial.polypow(inner.coef, power, maxpower=None)
            terms[: len(factors)] += np.outer(factors, term).astype(float)
        return self._replace(terms=terms)

    def split(self, count: int) -> list[Span]:
        return [self.part(i / count, (i + 1) / count) for i in range(count)]


def conic_spans(
    kind: Literal["arc", "ellipse"], centre: Vec, arms: ArrayLike, begin: float, angle: float
) -> list[Span]:
    """None is longer than an eighth of a turn."""
    whole = Span(kind, centre, np.c_[np.asarray(arms), np.ones(2)], begin, angle)
    return whole.split(math.ceil(abs(angle) / (math.pi / 4) - 1e-9) or 1)  # a whole eighth is not split
