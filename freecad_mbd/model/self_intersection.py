"""Finds where an outline crosses itself. Points of its plane are complex numbers."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from ..spatial import Array, ComplexArray, Indices, Vec
from ..spatial.vec3 import normals
from ..units.formatting import format_vector
from .curves import Curve

_GRAZING = 1e-3  # rad; lines that meet at less run along each other
_NEAR = 1e-3  # of the outline's size; a smaller loop comes from the gaps between edges
_SCATTER = 1e-9  # of its size


def crosses_itself(place: Iterable[float]) -> str:
    """The end of a message about an outline."""
    where = format_vector(place, "m", decimals=3)
    return f"crosses itself near {where}, so it has no inside and outside. Trim it there."


def curve_crossing(curve: Curve, axis: Vec) -> Array | None:
    """A point in space where it crosses itself as seen along an axis, or None."""
    x, y = map(np.array, normals(axis))
    for per_span in (5, 101):  # chords can cross where curves do not
        points = curve.points(per_span)
        if (place := crossing(points @ (x + 1j * y))) is None:
            return None
    return points[place]


def crossing(points: ComplexArray) -> int | None:
    """The index of the point of a polyline that is nearest to a crossing. To touch is not to cross."""
    size = max(np.ptp(points.real), np.ptp(points.imag))
    # A little scatter leaves no point right on a segment. A touch is then no crossing, or two.
    points = (points - points[0]) / size + _SCATTER * np.exp(1j * np.arange(len(points)) ** 2)
    first, second = _neighbours(points * np.exp(0.3j))
    travels, apart = np.diff(points), points[second] - points[first]
    one, other = travels[first], travels[second]
    turn = (one.conj() * other).imag
    is_steep = abs(turn) > _GRAZING * abs(one * other)
    shares = np.array([(apart.conj() * way).imag for way in (other, one)]) / np.where(is_steep, turn, 1.0)
    hits = np.flatnonzero(is_steep & ((shares > 0) & (shares < 1)).all(0))
    places = (points[first] + shares[0] * one)[hits]
    for place, start, end in zip(places, first[hits] + 1, second[hits] + 1, strict=True):
        loop, rest = points[start:end] - place, np.r_[points[end:], points[:start]] - place
        areas = [abs((part[:-1].conj() * part[1:]).imag.sum()) / 2 for part in (loop, rest)]
        if min(areas) > _NEAR**2 and (abs(places - place) < _NEAR).sum() % 2:
            return int(abs(points - place).argmin())
    return None


def _neighbours(points: ComplexArray) -> tuple[Indices, Indices]:
    """The pairs of segments that overlap along the real axis and do not adjoin, the earlier first."""
    lows, highs = np.sort([points[:-1].real, points[1:].real], axis=0)
    order = np.argsort(lows)
    counts = np.searchsorted(lows[order], highs[order], "right") - np.arange(len(order)) - 1
    ranks = np.repeat(np.arange(len(order)), counts)
    later = ranks + 1 + np.arange(len(ranks)) - (np.cumsum(counts) - counts)[ranks]
    first, second = np.sort([order[ranks], order[later]], axis=0)
    return first[second > first + 1], second[second > first + 1]
