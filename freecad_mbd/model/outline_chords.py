"""Closed outlines of lines and arcs in a plane, cut into chords, and the triangles that fill them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..errors import prefixed
from ..spatial import Array
from .parameters import Number, Several
from .shape_checks import LARGEST_NUMBER, require
from .surfaces import Indices

FACET_ANGLE = math.tau / 16  # rad; the most that a chord spans
MOST_CORNERS = 2000
_ROUND_OFF = 1e-12  # relative


class Chords(NamedTuple):
    """An outline with its inside on the left. Points are complex; each chord ends at the next start."""

    starts: np.ndarray
    middles: np.ndarray  # on the true line or arc
    sides: Indices  # the line or arc that each belongs to
    centres: np.ndarray  # of each side that is an arc
    radii: Array  # of each side: 0 for a line, and negative for a hollow arc

    @property
    def ends(self) -> np.ndarray:
        return np.roll(self.starts, -1)


def chords_of(outline: Sequence[Sequence[float]], is_hole: bool = False) -> Chords:
    with prefixed("Shape: the outline"):
        corners = Several(Several(Number("m", -LARGEST_NUMBER, LARGEST_NUMBER)), most=MOST_CORNERS).clean(
            outline
        )
    require(all(len(corner) in (2, 3) for corner in corners), "each corner needs two numbers, or three.")
    points = np.array([complex(*corner[:2]) for corner in corners])
    angles = np.array([sum(corner[2:]) for corner in corners], float)
    require((abs(angles) < math.tau).all(), "an arc must turn less than once. Give a circle as two halves.")
    has_length = points != np.roll(points, -1)
    points, angles = points[has_length], angles[has_length]
    chords = _cut(points, angles)
    area = _cross(chords.starts, chords.ends).sum()
    require(
        abs(area) > _ROUND_OFF * (abs(chords.ends - chords.starts) ** 2).sum(), "the outline has no area."
    )
    return chords if (area < 0) == is_hole else _cut(np.roll(points, -1)[::-1], -angles[::-1])


def _cut(points: np.ndarray, angles: Array) -> Chords:
    spans, is_arc = np.roll(points, -1) - points, abs(angles) > math.sqrt(_ROUND_OFF)
    halves = np.where(is_arc, angles / 2, 1)
    centres = points + spans / 2 * (1 + 1j / np.tan(halves))
    counts = np.where(is_arc, np.ceil(abs(angles) / FACET_ANGLE - _ROUND_OFF), 1).astype(int)
    sides = np.repeat(np.arange(len(points)), counts)
    steps = np.arange(len(sides)) - (np.cumsum(counts) - counts)[sides]

    def at(shares: Array) -> np.ndarray:
        on_arc = (points - centres)[sides] * (np.exp(1j * angles[sides] * shares) - 1)
        return points[sides] + np.where(is_arc[sides], on_arc, spans[sides] * shares)

    radii = np.where(is_arc, abs(spans) / 2 / np.sin(halves), 0)
    return Chords(at(steps / counts[sides]), at((steps + 0.5) / counts[sides]), sides, centres, radii)


def _cross(a: np.ndarray, b: np.ndarray) -> Array:
    return np.asarray(a.real * b.imag - a.imag * b.real)


def _crosses(start: complex, end: complex, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Which of many segments one crosses. Sharing an end is no crossing."""
    span, spans = np.asarray(end - start), ends - starts
    astride = _cross(span, starts - start) * _cross(span, ends - start) < 0
    return np.asarray(astride & (_cross(spans, start - starts) * _cross(spans, end - starts) < 0))


def check_simple(loops: Sequence[Chords]) -> None:
    starts, ends = np.concatenate([[loop.starts, loop.ends] for loop in loops], axis=1)
    require(len(starts) <= 2 * MOST_CORNERS, "the outline has too many corners and arcs. Use fewer.")
    require(
        len(set(starts.tolist())) == len(starts)
        and not any(_crosses(a, b, starts, ends).any() for a, b in zip(starts, ends, strict=True)),
        "the outline touches or crosses itself. List its corners in order.",
    )


def filling_triangles(loops: Sequence[Chords]) -> Indices:
    """Anticlockwise triangles between the first loop and its holes, by places in the loops' joined starts.

    Each is the one on an open side that sees that side at the widest angle, as in a constrained Delaunay
    triangulation.
    """
    points, ends = np.concatenate([[loop.starts, loop.ends] for loop in loops], axis=1)
    places = {point: place for place, point in enumerate(points.tolist())}
    open_sides = dict.fromkeys((place, places[end]) for place, end in enumerate(ends.tolist()))
    triangles: list[Any] = []
    while open_sides:
        starts, ends = points[np.array(list(open_sides)).T]
        (first, second), _ = open_sides.popitem()
        a, b = points[first], points[second]
        angles = np.angle((b - starts) * np.conj(a - starts))
        is_left = _cross(np.asarray(b - a), starts - a) > _ROUND_OFF * abs(b - a) * abs(starts - a)
        visible = (
            places[c]
            for c in starts[is_left][np.argsort(-angles[is_left], kind="stable")].tolist()
            if not (_crosses(a, c, starts, ends) | _crosses(b, c, starts, ends)).any()
        )
        third = next(visible, -1)
        require(third >= 0 and len(triangles) < 3 * len(points), "each hole must lie inside the outline.")
        triangles.append((first, second, third))
        for side in ((second, third), (third, first)):
            if side in open_sides:
                del open_sides[side]
            else:
                open_sides[side[1], side[0]] = None
    return np.array(triangles)
