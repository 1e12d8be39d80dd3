"""Conical seats, which bear thrust as a wedge does. Lengths are in m."""

from __future__ import annotations

import math
from typing import NamedTuple

from ...spatial import Vec
from ...spatial.vec3 import across, dot, minus, norm
from ..geometry.brep import TOUCH, extent_along, middle_parameters
from ..geometry.shape_recognition import Primitive

_SAME_SLOPE = 1e-3


class ConicalSeat(NamedTuple):
    way: float  # the sign along the axis of the first face's push on the second
    area: float  # as seen along the axis
    radius: float  # that of a flat shoulder with the same friction


def conical_seat(
    cones: tuple[Primitive, Primitive], point: Vec, axis: Vec, play: float
) -> ConicalSeat | None:
    """Where two conical faces about an axis lie in each other. The centre of each is its apex."""
    first, second = cones
    if (
        norm(minus(first.centre, second.centre)) > play
        or norm(across(minus(first.centre, point), axis)) > play
    ):
        return None
    sine, other = (_axial_share(cone, axis) for cone in cones)
    lows, highs = zip(*(extent_along(cone.face, first.centre, axis) for cone in cones), strict=True)
    if abs(sine + other) > _SAME_SLOPE * abs(sine) or min(highs) - max(lows) < TOUCH:
        return None
    inner, outer = sorted(abs(level * math.tan(math.asin(sine))) for level in (max(lows), min(highs)))
    mean = 2 / 3 * (outer**2 + outer * inner + inner**2) / (outer + inner)
    return ConicalSeat(math.copysign(1.0, sine), math.pi * (outer**2 - inner**2), mean / abs(sine))


def _axial_share(cone: Primitive, axis: Vec) -> float:
    """The component along the axis of the cone's outward normal."""
    return dot(tuple(cone.face.normalAt(*middle_parameters(cone.face))), axis)
