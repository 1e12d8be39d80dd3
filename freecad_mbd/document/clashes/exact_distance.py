"""Measures on the solids themselves what the search has found among their triangles."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize_scalar

from ...spatial import Array
from ..geometry.brep import shape_errors
from ..internal_units import MM, placement_of, point_of, points_of
from ..session import Part

TOUCHING = 1e-9  # m


class Overlap(NamedTuple):
    volume: float  # m^3
    pieces: int
    point: Array  # in the largest piece, as the second part is drawn


class Gap(NamedTuple):
    distance: float
    points: Array  # (2, 3), as the second part is drawn


def _compound(shapes: list[Part.Shape], move: Array | None = None) -> Part.Shape:
    compound = Part.makeCompound(shapes)
    if move is not None:
        compound.Placement = placement_of(move)
    return compound


def overlap(
    moving: list[Part.Shape], still: list[Part.Shape], move: Array, checkpoint: Callable[[], None]
) -> Overlap:
    """What some solids have in common with others. Its volume is 0 also where FreeCAD cannot tell."""
    pieces = []
    for solid in _compound(moving, move).Solids:
        for other in still:
            if solid.BoundBox.intersect(other.BoundBox):
                checkpoint()
                try:
                    pieces += [(abs(piece.Volume), piece) for piece in solid.common(other).Solids]
                except shape_errors():
                    continue
    pieces = [(volume, piece) for volume, piece in pieces if volume > piece.Area * 10 * TOUCHING / MM]
    if not pieces:
        return Overlap(0.0, 0, np.zeros(3))
    largest = max(pieces, key=lambda entry: entry[0])[1]
    return Overlap(sum(v for v, _ in pieces) * MM**3, len(pieces), np.array(point_of(largest.CenterOfMass)))


def gap(moving: list[Part.Shape], still: list[Part.Shape], move: Array) -> Gap | None:
    """The distance between two sets of faces, or None if FreeCAD cannot tell."""
    try:
        distance, points, _ = _compound(moving, move).distToShape(_compound(still))
        return Gap(distance * MM, points_of(points[0]))
    except shape_errors():
        return None


def first_touch(
    distance: Callable[[float], float], crossed: float, step: float, limit: float
) -> float | None:
    """When faces that cross at one time meet, looking towards `limit` in steps that start as `step`.

    None if they do not part, as faces do that slide on each other.
    """
    way = np.sign(limit - crossed)
    for _ in range(12):
        apart = crossed + way * min(step, abs(limit - crossed))
        if (width := distance(apart)) > TOUCHING:
            break
        if step >= abs(limit - crossed):
            return None
        crossed, step = apart, 2 * step
    else:
        return None
    # The distance is flat where they overlap, so the secant is drawn through times at which they are apart.
    guess = (apart + crossed) / 2
    for _ in range(30):
        if (nearer := distance(guess)) <= TOUCHING:
            crossed, guess = guess, (apart + guess) / 2
        else:
            root = guess + (guess - apart) * nearer / (width - nearer) if nearer < width else crossed
            root = root if (root - guess) * (crossed - root) > 0 else (guess + crossed) / 2
            if nearer < 1e-7:
                return float(root)
            apart, width, guess = guess, nearer, root + (guess - root) / 100
        if abs(apart - crossed) < 1e-5 * step:
            break
    return float(crossed)


def least(distance: Callable[[float], float], time: float, width: float, ends: tuple[float, float]) -> float:
    """The time of the minimum near a time."""
    low, high = max(time - width, ends[0]), min(time + width, ends[1])
    if low >= high:
        return time
    options = {"xatol": 1e-5 * (high - low), "maxiter": 25}
    found = minimize_scalar(distance, bounds=(low, high), method="bounded", options=options).x
    return float(min((time, low, high, found), key=lambda instant: round(distance(instant) / TOUCHING)))
