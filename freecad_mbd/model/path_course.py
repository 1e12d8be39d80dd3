"""Waypoints and curves as laws of time. No motor can take a corner at speed, so a course stops at each."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

import numpy as np
from numpy.polynomial import polynomial

from ..spatial import Array, Vec
from ..spatial.vectors import norms, unit
from .arc_length import Piece, Track
from .curves import MEETING, Curve, Spline
from .laws import Expression, Moves, Segment, variable
from .laws.expression import piecewise
from .laws.piecewise import Pieces

_NODES = (1 - np.cos(np.linspace(0, math.pi, 6))) / 2  # at which a polynomial meets the curve and its tangent
_POWERS = np.arange(2 * len(_NODES))
FIT, MOST_HALVINGS = 1e-10, 6  # the error of such a polynomial as a share of its length
MARGIN = 1e-6  # as a share of the course's length: how far each stretch's polynomials hold beyond its ends
SAME_PLACE = 1e-5  # as a share of a piece of a curve


class Timing(NamedTuple):
    profile: str
    ramp: float | None
    duration: float | None
    speed: float | None
    pause: float


class Course(NamedTuple):
    travels: tuple[Expression, ...]  # along X, Y and Z
    duration: float  # s, with the pauses
    approach: float = 0.0  # m: the straight move that brings the point to its curve
    approach_time: float = 0.0


class _Leg(NamedTuple):
    length: float
    terms: Array  # rows of x, y and z, which multiply rising powers of the distance along it


Stretch = list[_Leg]  # from one corner to the next


def course_through(start: Vec, waypoints: Sequence[Vec], is_smooth: bool, timing: Timing) -> Course:
    near = MEETING * max(math.dist(start, point) for point in waypoints)
    points = [start]
    for point in waypoints:
        points += [point] if math.dist(point, points[-1]) > near else []
    if not is_smooth or len(points) == 2:
        return _timed([[_line(np.subtract(end, begin))] for begin, end in pairwise(points)], timing)
    from scipy.interpolate import make_interp_spline

    # With steps as long as the roots of the chords, uneven waypoints give no loops.
    places = np.r_[0.0, np.cumsum(np.sqrt(norms(np.diff(points, axis=0))))]
    spline = make_interp_spline(places, points, 3, bc_type="natural")
    track = Track.along(Curve((Spline(poles=spline.c, knots=spline.t),)))
    return _timed(_stretches(track, 0.0), timing)


def course_along(start: Vec, curve: Curve, reverse: bool, timing: Timing) -> Course:
    """An open curve is entered at its nearer end, and a closed one at its nearest point."""
    first, last = (math.dist(start, end) for end in curve.points(1)[[0, -1]])
    is_last_nearer = not curve.is_closed and last < first
    track = Track.along(curve, backwards=reverse != is_last_nearer)
    place = _nearest_place(track, np.array(start)) if curve.is_closed else 1.0
    stretches, gap = _stretches(track, place), track.at(place)[0] - start
    if math.hypot(*gap) <= MEETING * curve.size:
        return _timed(stretches, timing)
    return _timed([[_line(gap)], *stretches], timing, has_approach=True)


def _nearest_place(track: Track, point: Array) -> float:
    best = math.inf, 0.0
    for number, piece in enumerate(track.pieces):
        if piece.span is not None:
            shares = np.linspace(0, 1, 9)
            u = shares[norms(piece.span.at(shares)[0] - point).argmin()]
            for _ in range(8):  # Newton's method, where the distance has a minimum
                here, rate, bend = piece.span.at(u)
                slope = max(rate @ rate + (here - point) @ bend, 0.1 * rate @ rate)
                u = min(max(u + (point - here) @ rate / slope, 0.0), 1.0)
            best = min(best, (math.dist(piece.span.at(u)[0], point), number + float(u)))
    place = best[1] if abs(best[1] - round(best[1])) > SAME_PLACE else round(best[1]) % len(track.pieces)
    return float(place if track.pieces[int(place)].span else (place + 1) % len(track.pieces))


def _stretches(track: Track, place: float) -> list[Stretch]:
    parts = [(piece, 0.0, 1.0) for piece in track.pieces]
    if track.is_closed:
        number, u = track.split(place)
        own = track.pieces[number]
        parts = [(own, u, 1.0), *parts[number + 1 :], *parts[:number], *([(own, 0.0, u)] if u else [])]
    return [
        [leg for part in group for leg in _legs(*part)]
        for is_edge, group in groupby(parts, lambda part: part[0].edge >= 0)
        if is_edge
    ]


def _line(travel: Array) -> _Leg:
    terms = np.zeros((len(_POWERS), 3))
    terms[1] = unit(travel)
    return _Leg(math.hypot(*travel), terms)


def _legs(piece: Piece, first: float, last: float, halvings: int = 0) -> list[_Leg]:
    """A part of a piece, as polynomials in the length along it."""
    assert piece.span is not None
    u = first + (last - first) * np.r_[_NODES, 0.5]
    points, rates, _ = piece.span.at(u)
    if piece.span.kind == "line":
        return [_line(points[-2] - points[0])]
    lengths = polynomial.polyval(u - 0.5, piece.lengths)
    length = float(lengths[-2] - lengths[0])
    shares, travels = (lengths - lengths[0])[:, None] / length, (points - points[0]) / length
    matrix = np.vstack([shares[:-1] ** _POWERS, _POWERS * shares[:-1] ** np.maximum(_POWERS - 1, 0)])
    terms = np.linalg.solve(matrix, np.vstack([travels[:-1], unit(rates[:-1])]))
    if abs(shares[-1] ** _POWERS @ terms - travels[-1]).max() > FIT and halvings < MOST_HALVINGS:
        return [*_legs(piece, first, u[-1], halvings + 1), *_legs(piece, u[-1], last, halvings + 1)]
    return [_Leg(length, terms * length ** (1.0 - _POWERS[:, None]))]


def _durations(lengths: Array, timing: Timing) -> Array:
    """In proportion to the roots of the lengths, every move has the same acceleration along its way."""
    shares = np.sqrt(lengths) if timing.profile != "linear" else lengths
    if timing.speed is None:
        return (timing.duration or 0.0) * shares / shares.sum()
    move = Moves((Segment(timing.profile, travel=1.0, duration=1.0, ramp=timing.ramp),))
    peak = move.expression("m").derivative()(0.5)  # every profile is fastest half way
    return peak * lengths.max() / timing.speed * shares / shares.max()


def _timed(stretches: list[Stretch], timing: Timing, has_approach: bool = False) -> Course:
    lengths = np.array([sum(leg.length for leg in stretch) for stretch in stretches])
    durations, segments = _durations(lengths, timing).tolist(), list[Segment]()
    for length, duration in zip(lengths, durations, strict=True):
        segments += [Segment("dwell", duration=timing.pause)] if segments and timing.pause else []
        segments.append(Segment(timing.profile, travel=length, duration=duration, ramp=timing.ramp))
    starts = list(accumulate((segment.duration for segment in segments), initial=0.0))
    move_starts = [start for start, segment in zip(starts, segments, strict=False) if segment.travel]

    # A move creeps into its corner, so that round-off would flit between the stretches on either side. So
    # they lie two margins apart, and the distance skips that gap as each move starts.
    margin = MARGIN * lengths.sum()
    skips = [[2 * margin * max(count - 1, 0)] for count in range(len(stretches) + 1)]
    distance = Moves(tuple(segments)).expression("m") + piecewise(
        Pieces(move_starts, skips), variable("time")
    )
    knots, rows, here, reached = [], [], np.zeros(3), 0.0
    for stretch in stretches:
        for leg in stretch:
            terms, early = np.vstack([here, leg.terms[1:]]), margin * (leg is stretch[0])
            knots.append(reached - early)
            rows.append(_from_earlier(terms, early))
            here, reached = leg.length**_POWERS @ terms, reached + leg.length
        reached += 2 * margin
    table = np.array([rows[0], *rows])
    x, y, z = (piecewise(Pieces(knots, table[:, :, axis]), distance) for axis in range(3))
    return Course((x, y, z), starts[-1], *((float(lengths[0]), durations[0]) if has_approach else ()))


def _from_earlier(terms: Array, distance: float) -> Array:
    """The same polynomials, measured from a little before their start."""
    terms = terms.copy()
    for lowest in range(len(terms) - 1 if distance else 0):
        for power in range(len(terms) - 2, lowest - 1, -1):
            terms[power] -= distance * terms[power + 1]
    return terms
