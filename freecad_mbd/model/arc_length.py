"""Curves by arc length, for followers: the length along them, and the turning of their tangent."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.polynomial import legendre

from ..spatial import Array, Vec
from ..spatial.vectors import across, as_vec, cross, norm, norms, unit
from .curves import Curve, Line
from .spans import Span

LENGTH_TERMS = 12  # of the polynomial in u - 1/2 that gives the length along a piece; as in kernels/codes.py
MOST_TURN = 0.8  # rad, within a piece
MOST_HALVINGS = 7
# A smaller change of direction between two edges, in rad, is the drawing's round-off.
SMOOTH = 1e-4
# Where a spline's first poles coincide it has no direction at its very end, so this much is cut off.
END_TRIM = 1e-6
# Shares of a span's greatest speed: one that is zero, and the error allowed in the polynomial for its length.
ZERO_SPEED, SPEED_TOLERANCE = 1e-13, 1e-10
EXACTLY_SMOOTH = 1e-9  # rad; a smaller change of direction is our own round-off

_NODES = legendre.leggauss(LENGTH_TERMS - 1)[0] / 2
_TO_POWERS = np.linalg.inv(np.vander(_NODES, increasing=True))
_SAMPLED = np.r_[_NODES + 0.5, 0.0, 1.0]


class Piece(NamedTuple):
    """A span of a curve, or a corner, along which the direction turns at one point."""

    span: Span | None
    start: Array  # the point
    tangent: Array  # at the start
    lengths: Array  # the polynomial
    turn: float  # of the tangent about the track's axis
    kink: float = 0.0  # the part of `turn` that stands for a join that is all but smooth
    edge: int = -1  # -1 for a corner, and for the extension of an open curve

    def length_to(self, u: float) -> float:
        return float(np.polyval(self.lengths[::-1], u - 0.5))


def _angle(axis: Array | None, before: Array, after: Array) -> float:
    """From one direction to another: signed about `axis`, or unsigned if there is none."""
    normal = cross(before, after)
    return math.atan2(norm(normal) if axis is None else normal @ axis, before @ after)


def _pieces_of(span: Span, axis: Array | None, edge: int, halvings: int = 0) -> list[Piece]:
    """Halve a span until it turns little and a polynomial gives its length."""
    points, rates, _ = span.at(_SAMPLED)
    speeds = norms(rates)
    if (is_stationary := speeds[-2:] < ZERO_SPEED * speeds.max()).any() and not halvings:
        return _pieces_of(
            span.part(END_TRIM * is_stationary[0], 1 - END_TRIM * is_stationary[1]), axis, edge, 1
        )
    tangents = unit(rates)
    powers = _TO_POWERS @ speeds[:-2]
    error = abs(np.polyval(powers[::-1], _SAMPLED[-2:] - 0.5) - speeds[-2:]).max()
    is_rough = error > SPEED_TOLERANCE * speeds.max() or (tangents @ tangents[-2]).min() < math.cos(MOST_TURN)
    if is_rough and halvings < MOST_HALVINGS:
        return [piece for half in span.split(2) for piece in _pieces_of(half, axis, edge, halvings + 1)]
    lengths = np.r_[0.0, powers / np.arange(1, LENGTH_TERMS)]
    lengths[0] = -np.polyval(lengths[::-1], -0.5)
    return [Piece(span, points[-2], tangents[-2], lengths, _angle(axis, *tangents[-2:]), edge=edge)]


def _end_of(piece: Piece) -> tuple[Array, Array]:
    assert piece.span is not None
    point, rate, _ = piece.span.at(1.0)
    return point, unit(rate)


@dataclass(frozen=True, eq=False)
class Track:
    """A curve as pieces. A place on it is a piece's number plus the parameter within that piece.

    An open one goes on straight for a while at each end, so that a solver may overshoot.
    """

    pieces: tuple[Piece, ...]
    axis: Array | None  # the normal of its plane; None for a curve in space
    is_closed: bool

    @classmethod
    def along(cls, curve: Curve, axis: Vec | None = None, backwards: bool = False) -> Track:
        normal = None if axis is None else np.array(axis)
        spans = [(edge, span) for edge, own in enumerate(curve.spans_of_edges) for span in own]
        if backwards:
            spans = [(edge, span.part(1.0, 0.0)) for edge, span in reversed(spans)]
        smooth = [piece for edge, span in spans for piece in _pieces_of(span, normal, edge)]
        if not curve.is_closed:
            (end, end_tangent), first, reach = _end_of(smooth[-1]), smooth[0], 4 * curve.size
            ends = (first.start - reach * first.tangent, first.start), (end, end + reach * end_tangent)
            lines = (Line(as_vec(start), as_vec(stop)) for start, stop in ends)
            (lead_in,), (lead_out,) = (_pieces_of(line.spans()[0], normal, -1) for line in lines)
            smooth = [lead_in, *smooth, lead_out]
        pieces = []
        for piece, following in zip(smooth, smooth[1:] + smooth[: curve.is_closed], strict=False):
            end, end_tangent = _end_of(piece)
            turn = _angle(normal, end_tangent, following.tangent)
            if abs(turn) > SMOOTH:
                pieces += [piece, Piece(None, end, end_tangent, np.zeros(LENGTH_TERMS), turn)]
            else:
                kink = turn if abs(turn) > EXACTLY_SMOOTH else 0.0
                pieces.append(piece._replace(turn=piece.turn + kink, kink=kink))
        return cls((*pieces, *([] if curve.is_closed else smooth[-1:])), normal, curve.is_closed)

    @classmethod
    def tip(cls, point: Vec, axis: Vec, tangent: Array) -> Track:
        """A single point: one corner of a whole turn."""
        corner = Piece(None, np.array(point), tangent, np.zeros(LENGTH_TERMS), math.tau)
        return cls((corner,), np.array(axis), True)

    @cached_property
    def lengths(self) -> list[float]:
        """Up to each piece, and to the end."""
        return list(accumulate((piece.length_to(1.0) for piece in self.pieces), initial=0.0))

    @cached_property
    def turns(self) -> list[float]:
        return list(accumulate((piece.turn for piece in self.pieces), initial=0.0))

    @property
    def corners(self) -> list[Piece]:
        return [piece for piece in self.pieces if piece.span is None]

    def within(self, place: float) -> float:
        """Wrapped round a closed track, or clamped to the curve itself on an open one."""
        count = len(self.pieces)
        return place % count if self.is_closed else min(max(place, 1.0), count - 1 - 1e-15 * count)

    def split(self, place: float) -> tuple[int, float]:
        """The piece's number, and the parameter within it."""
        number = min(int(place), len(self.pieces) - 1)
        return number, place - number

    def at(self, place: float) -> tuple[Array, Array, Array, Array]:
        """The point and the unit tangent, and the derivative of each by the place."""
        number, u = self.split(place)
        return self._at(self.pieces[number], np.array(u))

    def _at(self, piece: Piece, u: Array) -> tuple[Array, Array, Array, Array]:
        if piece.span is None:
            assert self.axis is not None
            angle, left = piece.turn * u[..., None], cross(self.axis, piece.tangent)
            tangent = piece.tangent * np.cos(angle) + left * np.sin(angle)
            return piece.start + 0 * angle, tangent, 0 * tangent, piece.turn * cross(self.axis, tangent)
        point, rate, change = piece.span.at(u)
        tangent = unit(rate)
        return point, tangent, rate, across(change, tangent) / norms(rate)[..., None]

    def measures(self, place: float) -> tuple[float, float]:
        """The length and the turning from the start."""
        number, u = self.split(place)
        piece = self.pieces[number]
        turn = piece.turn * u
        if piece.span is not None:
            turn = _angle(self.axis, piece.tangent, self.at(place)[1]) + piece.kink * u
        return self.lengths[number] + piece.length_to(u), self.turns[number] + turn

    @cached_property
    def samples(self) -> tuple[Array, Array, Array]:
        """Places, points and tangents, at short steps of length and of direction."""
        real = range(len(self.pieces)) if self.is_closed else range(1, len(self.pieces) - 1)
        whole, found = self.lengths[real.stop] - self.lengths[real.start] or 1.0, []
        for number in real:
            piece = self.pieces[number]
            count = 1 + int(200 * piece.length_to(1.0) / whole + 30 * abs(piece.turn))
            u = (np.arange(count) + 0.5) / count
            found.append((number + u, *self._at(piece, u)[:2]))
        places, points, tangents = map(np.concatenate, zip(*found, strict=True))
        return places, points, tangents


class TrackPosition(NamedTuple):
    """The place on a track at time zero."""

    track: Track
    place: float
    shift: Array = np.zeros(3)  # what the whole track is moved by, to close a gap
