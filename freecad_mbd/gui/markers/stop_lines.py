"""A joint's end stops, as the way that its second body may go, with a bar at each stop."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from ...model import Limits, Model
from ...model.joints import Joint
from ...model.parameters import GROUND
from ...spatial import Array
from ...spatial.vectors import unit
from .glyph_lines import axes_across

_OPEN_TURN = 0.5  # rad that are drawn of a way with no end
_OFF_AXIS = 0.05  # a body whose centre is nearer to the axis, in markers' sizes, points nowhere


def stop_lines(model: Model, joint: Joint, stops: Iterable[Limits], size: float) -> list[Array]:
    """Only freedoms about or along the joint's axis are drawn."""
    lines: list[Array] = []
    names = list(joint.coordinates)
    for limits in stops if hasattr(joint, "axis") else ():
        freedom = limits.freedom or next(iter(names), "")
        if freedom in names and (len(names) == 1 or freedom in ("turn", "slide")):
            start = joint.starts[freedom]
            ends = [None if end is None else end - start for end in (limits.min, limits.max)]
            draw = _turn if joint.coordinates[freedom] == "rad" else _slide
            lines += draw(model, joint, ends, size) if ends != [None, None] else []
    return lines


def _way(ends: list[float | None], open_length: float) -> Array:
    known = [0.0, *(end for end in ends if end is not None)]
    low, high = ends
    return np.linspace(
        min(known) - open_length if low is None else low,
        max(known) + open_length if high is None else high,
        65,
    )


def _turn(model: Model, joint: Joint, ends: list[float | None], size: float) -> list[Array]:
    point, axis = np.array(joint.point), unit(np.array(joint.axis))  # type: ignore[attr-defined]
    first, second = joint.bodies
    sense = 1 if second != GROUND else -1  # the body that is seen to move
    arm = np.subtract(model.body(second if sense > 0 else first).com, point)
    arm -= axis * (arm @ axis)
    x = unit(arm) if np.linalg.norm(arm) > _OFF_AXIS * size else axes_across(axis)[0]

    def ray(angle: Array | float) -> Array:
        return np.outer(np.cos(angle), x) + sense * np.outer(np.sin(angle), np.cross(axis, x))

    bars = [point + size * np.array([[1.6], [3.2]]) * ray(end) for end in ends if end is not None]
    return [point + 2.4 * size * ray(_way(ends, _OPEN_TURN)), *bars, point + size * np.outer([0, 2.4], x)]


def _slide(model: Model, joint: Joint, ends: list[float | None], size: float) -> list[Array]:
    point, axis = np.array(joint.point), unit(np.array(joint.axis))  # type: ignore[attr-defined]
    axis *= 1 if joint.bodies[1] != GROUND else -1
    bars = [
        point + end * axis + np.outer([-0.7, 0.7], size * across)
        for end in ends
        if end is not None
        for across in axes_across(axis)
    ]
    return [point + np.outer(_way(ends, 2 * size)[[0, -1]], axis), *bars]
