"""Chooses frames along the bodies' own lines, so that a rod has one length and not three offsets."""

from __future__ import annotations

import math
import warnings
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from ..model import Model
from ..model.body_features import features
from ..model.parameters import Direction, Element, Point
from ..spatial import Array
from ..spatial.vectors import across, norm, unit
from .frames import Frame
from .geometry_symbols import PARALLEL, Axis, is_parallel, nearest_axis
from .symbol_table import NEGLIGIBLE

OFF_AXIS = 1e-4  # the sine below which a direction is too near an axis to define a second one
EQUAL_MOMENTS = 1e-7  # relative: principal moments as close as this define no axis
UPRIGHT = 0.1  # the sine of a tilt below which Euler's angles about the vertical are too near their pole


class PreferredAxis(NamedTuple):
    """A unit direction, in world axes at the start, that should be an axis of a frame, and its priority."""

    direction: Array
    weight: float


def preferred_axes(
    model: Model, name: str, origin: Array, size: float, skipped: Element | None
) -> list[PreferredAxis]:
    """The directions from `origin` to a body's points, and its own axes, by falling priority."""
    body = model.body(name)
    lines = [(np.array(body.com) - origin, 3.0)] if body.mass else []
    for weight, group in ((4.0, model.joints), (2.0, (*model.contacts, *model.forces, *model.paths))):
        for element in group:
            lines += [(point - origin, weight) for point in features(element, name, Point)]
            if element is not skipped:
                lines += [(size * axis, 1.5 * weight) for axis in features(element, name, Direction)]
    moments, axes = np.linalg.eigh(body.inertia)
    for k, moment in enumerate(moments):
        if np.sum(np.abs(moments - moment) <= EQUAL_MOMENTS * moments[-1]) == 1:
            lines.append((size * axes[:, k], 0.5))
    found = [
        PreferredAxis(line / n, w) for line, w in lines if (n := np.linalg.norm(line)) > NEGLIGIBLE * size
    ]
    return sorted(found, key=lambda preferred: -preferred.weight)


def starting_angle(
    axis: Axis, own: float, wanted: Sequence[PreferredAxis], heading: Array
) -> tuple[float, Array]:
    """The starting value of a rotation about an axis, in rad, and the reference direction of the new frame.

    The value is `own`, the joint's position, unless another aligns the frame with more of the preferred axes.
    """
    u, v = (other.start for other in axis.others)

    def bearing(direction: Array) -> float:
        return math.atan2(direction @ v, direction @ u)

    def score(angle: float) -> float:
        return sum(w.weight for w in sideways if abs(math.sin(2 * (bearing(w.direction) - angle))) < PARALLEL)

    sideways = [
        preferred
        for preferred in wanted
        if math.hypot(preferred.direction @ u, preferred.direction @ v) > OFF_AXIS
    ]
    zero = 0.0 if is_parallel(heading, axis.start) else round(bearing(heading) / (math.pi / 2)) * math.pi / 2
    best = max([own, *(math.remainder(bearing(w.direction) - zero, math.tau) for w in sideways)], key=score)
    return best, sideways[0].direction if sideways else heading


def frame_along(directions: Sequence[Array], main: int) -> Array:
    """Right-handed axes: that of index `main` is the first direction, and the next is towards another."""
    lines = [*directions, *np.eye(3)]
    first, others = lines[0], lines[1:]
    second = unit(next(line for other in others if norm(line := across(other, first)) > OFF_AXIS))
    return np.roll(np.column_stack([first, second, np.cross(first, second)]), main, axis=1)


def euler_angles(frame: Frame, wanted: Sequence[PreferredAxis], up: Array) -> list[tuple[int, float]]:
    """The axis and starting value of three turns that lead to a body's frame. The last is its spin."""
    # The direction that most wishes share is the body's own axis.
    directions = sorted(
        (preferred.direction for preferred in wanted),
        key=lambda line: (
            -sum(preferred.weight for preferred in wanted if is_parallel(preferred.direction, line))
        ),
    )
    vertical = nearest_axis(frame, up if up.any() else frame.start[:, 2])
    own = directions[0] if directions else vertical.start
    if up.any() and frame.base is None and np.linalg.norm(np.cross(own, vertical.start)) > UPRIGHT:
        k = vertical.number
        order = [k, (k + 1) % 3, k]
    else:
        k = nearest_axis(frame, own).number
        order = [(k + 1) % 3, (k + 2) % 3, k]
    own = own if own @ frame.start[:, k] >= 0 else -own
    target = frame_along([own, *directions, *np.roll(frame.start, -k - 1, axis=1).T], k)
    with warnings.catch_warnings(action="ignore"):
        angles = Rotation.from_matrix(frame.start.T @ target).as_euler("".join("XYZ"[k] for k in order))
    return list(zip(order, map(float, angles), strict=True))


def ground_axes(normal: Array | None, up: Array, hints: Sequence[Array]) -> Array:
    """The world's axes, unless the plane of motion or gravity lies askew to them."""
    leading = [line for line in (normal, up) if line is not None and line.any()] or list(hints[:1])
    if all(np.abs(line).max() > 1 - PARALLEL**2 for line in leading):
        return np.eye(3)
    axes = frame_along([*leading, *hints], 2)
    return np.column_stack([-axes[:, 1], axes[:, 0], axes[:, 2]])  # y is up in the plane
