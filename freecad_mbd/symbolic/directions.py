"""The translations that a joint constrains, and those that it leaves free."""

from __future__ import annotations

import math

import numpy as np

from ..model import Screw, ScrewCoupling
from ..model.joints import Joint
from ..spatial.subspaces import NOISE
from .geometry_symbols import Axis, Pose, axes_of
from .mechanism import Mechanism
from .poisson_series import Series
from .symbol_table import SymbolTable


def travel_per_radian(table: SymbolTable, joint: Screw | ScrewCoupling) -> Series:
    return table.parameter("p", joint.name, f"lead of '{joint.name}' over 2 pi", "m", joint.lead / math.tau)


def upwards(mechanism: Mechanism, axis: Axis) -> Axis:
    return axis._replace(sign=-axis.sign) if axis.start @ mechanism.geometry.up < -NOISE else axis


def free_directions(mechanism: Mechanism, joint: Joint, first: Pose) -> list[Axis]:
    """The directions in which the second body can translate on the first, whose pose is `first`."""
    slides = [motion.axes[0] for motion in joint.motions() if motion.kind == "slide"]
    if len(slides) == 2:
        normal = mechanism.geometry.axis(first, np.cross(slides[0], slides[1]), joint.name)
        return [axis for axis in axes_of(normal.frame) if axis.number != normal.number]
    if len(slides) == 1:
        return [mechanism.geometry.axis(first, slides[0], joint.name)]
    return axes_of(first.frame) if slides else []


def constrained_directions(mechanism: Mechanism, joint: Joint, first: Pose) -> list[tuple[str, Axis]]:
    """The directions in which it cannot, each with a subscript: none for a normal, "b" for a binormal."""
    geometry, given = mechanism.geometry, free_directions(mechanism, joint, first)
    if given:
        held = [axis for axis in axes_of(given[0].frame) if axis.number not in {a.number for a in given}]
        held.sort(
            key=lambda axis: (geometry.is_normal(axis.start), -abs(round(float(axis.start @ geometry.up), 6)))
        )
        return [(name, upwards(mechanism, axis)) for name, axis in zip(("", "b"), held, strict=False)]
    frame = mechanism.ground.frame
    turns = [motion.axes[0] for motion in joint.motions() if motion.kind == "turn"]
    if turns and not geometry.is_normal(turns[0]):
        frame = geometry.axis(first, turns[0], joint.name).frame
    return list(zip("xyz", axes_of(frame), strict=True))
