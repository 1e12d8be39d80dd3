"""The lines of which markers are made. Each is an array of points."""

from __future__ import annotations

from itertools import product

import numpy as np

from ...spatial import Array
from ...spatial.vec3 import normals
from ...spatial.vectors import as_vec, unit

_COILS = 7
_COINCIDENT = 1e-9  # m; points that are closer give no direction
_SLIDES = ("prismatic", "Slider", "point_on_line")


def as_array(value: object) -> Array | None:
    """None for a point or a direction that is not set yet."""
    is_vector = isinstance(value, list | tuple) and all(isinstance(entry, int | float) for entry in value)
    return np.array(value, dtype=float) if is_vector else None


def axes_across(axis: Array) -> tuple[Array, Array]:
    first, second = normals(as_vec(unit(axis)))
    return np.array(first), np.array(second)


def arc(centre: Array, axis: Array, radius: float, sweep: float = 2 * np.pi) -> Array:
    x, y = axes_across(axis)
    angles = np.linspace(0, sweep, 33)[:, None]
    return centre + radius * (np.cos(angles) * x + np.sin(angles) * y)


def cross(point: Array, size: float) -> list[Array]:
    return [np.array([point - arm, point + arm]) for arm in 0.5 * size * np.eye(3)]


def _head(tip: Array, along: Array, size: float) -> list[Array]:
    back = tip - 0.7 * size * unit(along)
    return [
        np.array([back + 0.25 * size * side, tip, back - 0.25 * size * side]) for side in axes_across(along)
    ]


def arrow(start: Array, tip: Array, size: float) -> list[Array]:
    return [np.array([start, tip]), *_head(tip, tip - start, size)]


def turning_arrow(centre: Array, axis: Array, radius: float) -> list[Array]:
    curve = arc(centre, axis, radius, 1.6 * np.pi)
    return [
        curve,
        *_head(curve[-1], curve[-1] - curve[-4], 0.7 * radius),
        np.array([centre, centre + 1.5 * radius * axis]),
    ]


def joint_lines(point: Array, axis: Array | None, kind: str, size: float) -> list[Array]:
    """The arrow shows which way counts as positive."""
    if axis is None or not axis.any():
        return cross(point, size)
    axis = unit(axis)
    if kind in _SLIDES:
        return arrow(point - 1.5 * size * axis, point + 2 * size * axis, 0.8 * size)
    curve = arc(point, axis, 0.7 * size, 1.8 * np.pi)
    return [
        curve,
        *_head(curve[-1], curve[-1] - curve[-4], 0.5 * size),
        np.array([point - size * axis, point + size * axis]),
    ]


def coil(start: Array, end: Array, size: float) -> Array:
    length = float(np.linalg.norm(end - start))
    if length < _COINCIDENT:
        return np.array([start, end])
    x, y = axes_across(end - start)
    shares = np.linspace(0, 1, 16 * _COILS + 1)[:, None]
    angles, radius = 2 * np.pi * _COILS * shares, min(0.45 * size, length / 6)
    turns = (
        start + (0.12 + 0.76 * shares) * (end - start) + radius * (np.cos(angles) * x + np.sin(angles) * y)
    )
    return np.vstack([start, start + 0.1 * (end - start), turns, start + 0.9 * (end - start), end])


def double_arrow(start: Array, end: Array, size: float) -> list[Array]:
    if np.linalg.norm(end - start) < _COINCIDENT:
        return []
    return [*arrow(start, end, size), *_head(start, start - end, size)]


def box_edges(centre: Array, sides: Array) -> list[Array]:
    """`sides` are its three edges, as rows."""
    return [
        centre + np.array([(-0.5, *corner), (0.5, *corner)]) @ np.roll(sides, shift, axis=0)
        for shift in range(3)
        for corner in product((-0.5, 0.5), repeat=2)
    ]


def tube(centre: Array, axis: Array, radius: float, length: float) -> list[Array]:
    first, second = (arc(centre + side * length * unit(axis), axis, radius) for side in (-0.5, 0.5))
    return [first, second, *(np.array([first[i], second[i]]) for i in range(0, 32, 8))]
