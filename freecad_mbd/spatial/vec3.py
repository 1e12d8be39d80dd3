"""Vector algebra on 3-tuples, for descriptions that are too small to be worth arrays."""

from __future__ import annotations

import math

from . import Vec

ZERO: Vec = (0.0, 0.0, 0.0)
X: Vec = (1.0, 0.0, 0.0)
Y: Vec = (0.0, 1.0, 0.0)
Z: Vec = (0.0, 0.0, 1.0)


def minus(a: Vec, b: Vec) -> Vec:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


def plus(a: Vec, b: Vec, times: float = 1.0) -> Vec:
    """a + times * b."""
    return a[0] + times * b[0], a[1] + times * b[1], a[2] + times * b[2]


def scaled(a: Vec, factor: float) -> Vec:
    return factor * a[0], factor * a[1], factor * a[2]


def dot(a: Vec, b: Vec) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def cross(a: Vec, b: Vec) -> Vec:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


def norm(a: Vec) -> float:
    return math.hypot(*a)


def unit(a: Vec) -> Vec:
    length = norm(a)
    return a[0] / length, a[1] / length, a[2] / length


def across(a: Vec, axis: Vec) -> Vec:
    """The part of `a` at right angles to a unit axis."""
    return cross(axis, cross(a, axis))


def angle_between(a: Vec, b: Vec) -> float:
    """From 0 to pi, and accurate near both."""
    return math.atan2(norm(cross(a, b)), dot(a, b))


def normals(axis: Vec) -> tuple[Vec, Vec]:
    """Unit vectors x and y that make a right-handed frame with `axis` as z.

    x is the world's X projected onto the plane, or its Y where the axis is near X.
    """
    x = unit(across(X if abs(axis[0]) < 0.9 else Y, axis))
    return x, cross(axis, x)
