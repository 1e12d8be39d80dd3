"""Plates with exact outlines, for mechanisms that are seen from the front. A place is x + z j, in mm."""

from __future__ import annotations

import cmath
import math
from collections.abc import Callable, Sequence

import numpy as np
import Part
from scipy.interpolate import make_interp_spline

from ..spatial import Array, ComplexArray, Vec
from .building import box, fused, pin, vector

Depth = tuple[float, float]  # the near and the far y
_DEGREE = 7


def polar(radius: float, degrees: float) -> complex:
    return cmath.rect(radius, math.radians(degrees))


def at(place: complex, y: float = 0.0) -> Vec:
    return place.real, y, place.imag


def line(start: complex, end: complex) -> Part.Edge:
    return Part.makeLine(at(start), at(end))


def arc(start: complex, between: complex, end: complex) -> Part.Edge:
    return Part.Arc(*(vector(at(place)) for place in (start, between, end))).toShape()


def spline(
    path: Callable[[Array], ComplexArray], first: float, last: float, count: int = _DEGREE + 1
) -> Part.Edge:
    """The edge through `count` places of a smooth path. They crowd at its ends, where a fit is worst."""
    stations = (1 - np.cos(np.linspace(0, np.pi, count))) / 2
    fit = make_interp_spline(stations, path(first + (last - first) * stations), _DEGREE)
    knots, repeats = np.unique(fit.t, return_counts=True)
    curve = Part.BSplineCurve()
    poles = [vector(at(pole)) for pole in fit.c]
    curve.buildFromPolesMultsKnots(poles, repeats.tolist(), knots.tolist(), False, _DEGREE)
    return curve.toShape()


def plate(edges: Sequence[Part.Edge], y: Depth) -> Part.Shape:
    face = Part.Face(Part.Wire(edges))
    face.translate(vector((0, y[0], 0)))
    return face.extrude(vector((0, y[1] - y[0], 0)))


def disc(radius: float, centre: complex, y: Depth) -> Part.Shape:
    return pin(radius, centre.real, centre.imag, y)


def block(low: complex, high: complex, y: Depth) -> Part.Shape:
    """A box between two corners."""
    size = high - low
    return box((size.real, y[1] - y[0], size.imag), at((low + high) / 2, sum(y) / 2))


def stand(
    low: complex, high: complex, y: Depth, *more: Part.Shape, holes: Sequence[Part.Shape] = ()
) -> Part.Shape:
    """An upright plate with round top corners on a foot, and whatever else is fixed to it."""
    radius = 16.0
    corners = [complex(x, high.imag - radius) for x in (low.real + radius, high.real - radius)]
    return fused(
        block(low, high - radius * 1j, y),
        block(corners[0], corners[1] + radius * 1j, y),
        *(disc(radius, corner, y) for corner in corners),
        block(low - 10 - 10j, complex(high.real + 10, low.imag), (y[0] - 50, y[1] + 25)),
        *more,
        holes=holes,
    )
