"""The closest points of a curve and a follower as drawn, and the gap between them."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..spatial import Array, Vec
from ..spatial.vectors import across, cross, norms
from .arc_length import Track, TrackPosition
from .curves import Curve

MOST_GUESSES = 6
MOST_ITERATIONS = 60
LONGEST_MOVE = 0.5  # of one iteration, in pieces
# Newton's method stops at a step of so many pieces: round-off for a point, and its square root or so for a
# profile, since convergence is quadratic.
POINT_TOLERANCE, PROFILE_TOLERANCE = 1e-14, 1e-9
EQUAL_GAPS = 1e-5  # of the curves' size; smaller gaps all count as touching


class ClosestPoints(NamedTuple):
    track_positions: tuple[
        TrackPosition, ...
    ]  # on the curve, and on the follower if it is not a point in space
    point: Array  # of the curve
    tangent: Array
    gap: Array  # from there to the follower


def _clamped(step: Array) -> Array:
    return step / max(1.0, abs(step).max() / LONGEST_MOVE)


@lru_cache(maxsize=64)
def closest_to_point(curve: Curve, point: Vec) -> ClosestPoints:
    """The nearest place of a curve with no corners."""
    track = Track.along(curve)
    if track.corners:
        return ClosestPoints(
            (TrackPosition(track, 1.0),), np.array(point), track.pieces[0].tangent, np.zeros(3)
        )
    places, points, _ = track.samples
    place = float(places[norms(points - point).argmin()])
    for _ in range(MOST_ITERATIONS):
        near, tangent, rate, bend = track.at(place)
        slope = max(rate @ tangent - (point - near) @ bend, 0.1 * rate @ tangent)
        step = _clamped(np.array((point - near) @ tangent / slope))
        last, place = place, track.within(place + float(step))
        if abs(place - last) < POINT_TOLERANCE * len(track.pieces):
            break
    near, tangent = track.at(place)[:2]
    return ClosestPoints((TrackPosition(track, place),), near, tangent, point - near)


def _guesses(cam: Track, follower: Track, axis: Array, size: float) -> Iterator[Array]:
    """Pairs of places that are near each other and about parallel, from different stretches of the cam."""
    thinned = [[part[:: 1 + len(part) // 1000] for part in track.samples] for track in (cam, follower)]
    (places, points, tangents), (places2, points2, tangents2) = thinned
    offsets = points[:, None] - points2
    distances = (offsets**2).sum(-1) - (offsets @ axis) ** 2
    scores = distances + (size * cross(axis, tangents) @ tangents2.T) ** 2
    best = scores.min(axis=1)
    minima = np.flatnonzero((best <= np.roll(best, 1)) & (best <= np.roll(best, -1)))
    for i in minima[np.argsort(best[minima])][:MOST_GUESSES]:
        yield np.array([places[i], places2[scores[i].argmin()]])


def _common_normal(cam: Track, follower: Track, axis: Array, places: Array) -> Array | None:
    """Newton's method for two places with a common normal."""
    for _ in range(MOST_ITERATIONS):
        (p, t, dp, dt), (p2, t2, dp2, dt2) = cam.at(places[0]), follower.at(places[1])
        residual = np.array([(p2 - p) @ t, cross(t, t2) @ axis])
        jacobian = [[(p2 - p) @ dt - dp @ t, dp2 @ t], [cross(dt, t2) @ axis, cross(t, dt2) @ axis]]
        if not np.linalg.det(jacobian):
            return None
        step = _clamped(-np.linalg.solve(jacobian, residual))
        places = np.array([cam.within(places[0] + step[0]), follower.within(places[1] + step[1])])
        if abs(step).max() < PROFILE_TOLERANCE:
            return places
    return None


def _closest_places(cam: Track, follower: Track, axis: Array, near: Vec, size: float) -> Array | None:
    """The places with the least gap. Of several that touch, those nearest to a point."""

    def rank(places: Array) -> tuple[float, float]:
        (p, t, *_), p2 = cam.at(places[0]), follower.at(places[1])[0]
        return max(float(abs((p2 - p) @ cross(axis, t))), EQUAL_GAPS * size), math.dist(p, near)

    found = (_common_normal(cam, follower, axis, guess) for guess in _guesses(cam, follower, axis, size))
    return min((places for places in found if places is not None), key=rank, default=None)


@lru_cache(maxsize=64)
def closest_to_follower(curve: Curve, follower: Curve | None, point: Vec, axis: Vec) -> ClosestPoints | None:
    """Both tracks run the same way where they touch, with the follower on the left, seen from +axis.

    With no profile, the follower is the point. None if the two have no common normal.
    """
    normal, cam = np.array(axis), Track.along(curve, axis)
    other = Track.along(follower, axis) if follower else Track.tip(point, axis, cam.pieces[0].tangent)
    places = _closest_places(
        cam, other, normal, point, min(curve.size, follower.size) if follower else curve.size / 10
    )
    if places is None:
        return None
    (_, t, dp, dt), (_, t2, dp2, dt2) = cam.at(places[0]), other.at(places[1])
    is_opposed, left = bool(t @ t2 < 0), cross(normal, t)
    if follower:  # it is the one that curves away to its own side
        is_on_the_right = bool((dp @ t) * (dt2 @ cross(normal, t2)) * (t @ t2) < (dp2 @ t2) * (dt @ left))
    else:
        is_on_the_right = cam.is_closed and cam.turns[-1] > 0
    if is_on_the_right:
        cam, places[0] = Track.along(curve, axis, backwards=True), len(cam.pieces) - places[0]
    if not follower:
        other, places[1] = Track.tip(point, axis, -t if is_on_the_right else t), 0.0
    elif is_opposed != is_on_the_right:
        other, places[1] = Track.along(follower, axis, backwards=True), len(other.pieces) - places[1]
    # A closed track's last piece may be the corner at its start, which is also last when it is reversed.
    for i, (track, is_reversed) in enumerate(
        ((cam, is_on_the_right), (other, is_opposed != is_on_the_right))
    ):
        places[i] = track.within(
            places[i] - (is_reversed and len(track.pieces) > 1 and not track.pieces[-1].span)
        )
    (p, t, *_), p2 = cam.at(places[0]), other.at(places[1])[0]
    gap = across(p2 - p, normal)
    return ClosestPoints((TrackPosition(cam, places[0]), TrackPosition(other, places[1], p - p2)), p, t, gap)
