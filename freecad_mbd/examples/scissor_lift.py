"""One stage of a scissor lift, worked by a level ram at its base."""

from __future__ import annotations

import math

from ..document.session import App, Part
from ..document.study import add, create_study, set_body, set_joint
from ..model import Drive, Force
from ..model.laws import Moves, Segment
from .building import (
    BLUE,
    FRONT,
    GREEN,
    ORANGE,
    ORIGIN,
    YELLOW,
    Builder,
    X,
    box,
    cylinder,
    fused,
    link,
    pin,
    turned,
)

ARM = 600.0  # mm
HIGH, LOW = 45.0, 10.0  # the arms' slope in degrees
HALF_WIDTH = 130.0

DESCRIPTION = """\
A scissor stage with arms of 600 mm carries 1000 N. The ram lets it down from 45 to 10 degrees, \
waits, and lifts it again. The study makes every moving part massless, so only the load counts.

Look at Ram.effort against BasePivot.position. By virtual work the ram pushes with the load divided \
by the tangent of that angle: 1000 N at 45 degrees, and 5671.3 N at 10 degrees."""


def build() -> App.Document:
    builder = Builder("ScissorLift")
    span, height = ARM * math.cos(math.radians(HIGH)), ARM * math.sin(math.radians(HIGH))
    foot, top, head, centre = (span, 0, 0), (0, 0, height), (span, 0, height), (span / 2, 0, height / 2)
    barrel = cylinder(24, (660, 0, 0), (880, 0, 0)).fuse(box((160, 40, 30), (770, 0, -25)))

    base = builder.part(
        "Base",
        fused(_deck(-1, 960), barrel, holes=[cylinder(10, (660, 0, 0), (870, 0, 0))]),
        grounded=True,
    )
    outer = builder.part("OuterArms", _arms(HALF_WIDTH), turned(ORIGIN, FRONT, HIGH), ORANGE)
    inner = builder.part("InnerArms", _arms(HALF_WIDTH - 14), turned(foot, FRONT, 180 - HIGH), BLUE)
    platform = builder.part("Platform", _deck(1, 720), turned(top, FRONT, 0), YELLOW)
    carriage = builder.part(
        "Carriage", fused(_shoe(-1), cylinder(10, ORIGIN, (270, 0, 0))), turned(foot, FRONT, 0), GREEN
    )
    shoe = builder.part("Shoe", _shoe(1), turned(head, FRONT, 0), GREEN)
    builder.joint("Revolute", "BasePivot", base, outer, ORIGIN, FRONT, angle=HIGH)
    builder.joint("Revolute", "CentrePin", outer, inner, centre, FRONT)
    builder.joint("Revolute", "CarriagePin", carriage, inner, foot, FRONT)
    builder.joint("Revolute", "PlatformPivot", inner, platform, top, FRONT)
    builder.joint("Revolute", "ShoePin", outer, shoe, head, FRONT)
    builder.joint("Slider", "ShoeGuide", platform, shoe, head, X)
    ram = builder.joint("Slider", "Ram", base, carriage, foot, (-1, 0, 0))
    document = builder.finish()

    study = create_study(document, description=DESCRIPTION, analysis="kinematic", end_time=5, step=0.01)
    set_body(study, [outer, inner, platform, carriage, shoe], massless=True)
    set_body(study, base, density=7850)
    stroke = ARM * math.cos(math.radians(LOW)) - span
    down, up = (Segment("cycloidal", travel=sign * stroke, duration=2) for sign in (-1, 1))
    set_joint(study, ram, drive=Drive(position=Moves((down, Segment("dwell", duration=1), up), unit="mm")))
    add(study, Force("Load", body="Platform", point=(0.3, 0, (height + 56) / 1000), vector=(0, 0, -1000)))
    return builder.finish()


def _deck(side: int, length: float) -> Part.Shape:
    """A plate below (-1) or above (1) the pins, with the bearings and the axle of a pivot at x = 0."""
    lugs = [
        shape
        for y in (-HALF_WIDTH - 10, HALF_WIDTH + 10)
        for shape in (box((44, 16, 40), (0, y, side * 20)), pin(22, 0, 0, (y - 8, y + 8)))
    ]
    plate = box((length, 2 * HALF_WIDTH + 70, 16), (length / 2 - 60, 0, side * 48))
    return fused(plate, *lugs, pin(9, 0, 0, (-HALF_WIDTH - 22, HALF_WIDTH + 22)))


def _arms(outside: float) -> Part.Shape:
    """Two bars, tied by a tube at their middle."""
    bars = [link(ARM, 40, y, (0, ARM), 9) for y in ((-outside, 12 - outside), (outside - 12, outside))]
    is_outer = outside == HALF_WIDTH
    reach = outside + 4 if is_outer else outside
    tie = pin(9 if is_outer else 14, ARM / 2, 0, (-reach, reach))
    return fused(*bars, tie, holes=[] if is_outer else [pin(9, ARM / 2, 0, (-reach, reach))])


def _shoe(side: int) -> Part.Shape:
    """An axle on a block that slides on the plate below (-1) or above (1)."""
    block = box((70, 120, 58), (0, 0, side * 11))
    return fused(block, pin(9, 0, 0, (-HALF_WIDTH - 4, HALF_WIDTH + 4)))
