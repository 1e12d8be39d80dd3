"""The directions in which a joint holds, and in which it gives."""

from __future__ import annotations

import math

import numpy as np

from ..model import Screw, ScrewCoupling
from ..model.joints import Joint
from .geometry_symbols import Axis, Placement, axes_of
from .mechanism import Mechanism
from .poisson_series import Series
from .symbol_table import Table


def travel_per_radian(table: Table, joint: Screw | ScrewCoupling) -> Series:
    return table.parameter("p", joint.name, f"lead of '{joint.name}' over 2 pi", "m", joint.lead / math.tau)


def upwards(mechanism: Mechanism, axis: Axis) -> Axis:
    return axis._replace(sign=-axis.sign) if axis.start @ mechanism.placer.up < -1e-6 else axis


def open_directions(mechanism: Mechanism, joint: Joint, first: Placement) -> list[Axis]:
    """Those in which its second body can shift on the first, which is placed at `first`."""
    slides = [motion.axes[0] for motion in joint.motions() if motion.kind == "slide"]
    if len(slides) == 2:
        normal = mechanism.placer.axis(first, np.cross(slides[0], slides[1]), joint.name)
        return [axis for axis in axes_of(normal.frame) if axis.place != normal.place]
    if len(slides) == 1:
        return [mechanism.placer.axis(first, slides[0], joint.name)]
    return axes_of(first.frame) if slides else []


def held_directions(mechanism: Mechanism, joint: Joint, first: Placement) -> list[tuple[str, Axis]]:
    """Those in which it cannot, each with a subscript: none for a normal, "b" for a second normal."""
    placer, given = mechanism.placer, open_directions(mechanism, joint, first)
    if given:
        held = [axis for axis in axes_of(given[0].frame) if axis.place not in {a.place for a in given}]
        held.sort(
            key=lambda axis: (placer.is_normal(axis.start), -abs(round(float(axis.start @ placer.up), 6)))
        )
        return [(name, upwards(mechanism, axis)) for name, axis in zip(("", "b"), held, strict=False)]
    frame = mechanism.ground.frame
    turns = [motion.axes[0] for motion in joint.motions() if motion.kind == "turn"]
    if turns and not placer.is_normal(turns[0]):
        frame = placer.axis(first, turns[0], joint.name).frame
    return list(zip("xyz", axes_of(frame), strict=True))
