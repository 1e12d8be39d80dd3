"""A push clamp: a slider-crank that works at its dead centre."""

from __future__ import annotations

import math

from ..document.session import App, Part
from ..document.study import add, create_study, set_body, set_joint
from ..model import Drive, Force, Friction, Limits, Switch
from ..model.laws import Moves, Segment
from .building import (
    BLUE,
    FRONT,
    GREEN,
    ORANGE,
    ORIGIN,
    RED,
    WOOD,
    Builder,
    X,
    box,
    cylinder,
    fused,
    link,
    paint,
    pin,
    sphere,
    turned,
)
from .ideal import IDEAL_BEARING, in_metres

CRANK, LINK, PIN = 40.0, 60.0, 5.0  # mm; the last is a radius
DRAWN, STOP, OPEN = 1.5, -6.0, 50.0  # the crank's angle above the line of centres, in degrees
_HALF_WIDTH = 10.0  # of the crank

DESCRIPTION = """\
The work pushes back on the plunger with 1000 N. The crank is a = 40 mm and the link b = 60 mm, and their \
three pins have a radius r = 5 mm and a friction coefficient mu = 0.15. The handle stands 1.5 degrees \
short of centre, where it would spring open without friction. The study leaves out gravity, \
and the tilting and thrust of the pins.

Ask whether it holds: it does, with a margin of 1.4326. It needs the mu at which a sin(q + p - asin(2 mu r \
/ b)) = 2 mu r, where q and p are the slopes of the crank and the link. That is 0.10471, and 0.15 holds \
within 2.15 degrees of centre.

Then run it, and look at Pivot.position, Pivot.effort and Pivot.stop. From 0.2 s to 0.8 s a hand pushes \
the handle to 3 degrees beyond centre and lets go. The load then snaps it onto its stop, at 6 degrees, \
where it stays even without friction."""


def build() -> App.Document:
    builder = Builder("ToggleClamp")
    angle = math.radians(DRAWN)
    knee = (CRANK * math.cos(angle), 0, CRANK * math.sin(angle))
    slope = math.asin(knee[2] / LINK)
    wrist = (knee[0] + LINK * math.cos(slope), 0, 0)

    base = builder.part("Base", _base(), grounded=True)
    work = builder.part("Work", box((30, 60, 56), (215, 0, -2)), colour=WOOD, grounded=True)
    shape, grip = _handle()
    handle = builder.part("Handle", shape, turned(ORIGIN, FRONT, DRAWN), ORANGE)
    paint(handle, (grip, RED))
    coupler = builder.part(
        "Link", link(LINK, 18, (-13, -6), (0, LINK), PIN), turned(knee, FRONT, -math.degrees(slope)), BLUE
    )
    plunger = builder.part(
        "Plunger",
        fused(
            box((24, 10, 20), (2, 0, 0)),
            pin(PIN, 0, 0, (-15, 0)),
            cylinder(7, (14, 0, 0), (90, 0, 0)),
            cylinder(13, (90, 0, 0), (100, 0, 0)),
        ),
        turned(wrist, FRONT, 0),
        GREEN,
    )
    pins = [
        builder.joint("Revolute", "Pivot", base, handle, ORIGIN, FRONT, angle=DRAWN),
        builder.joint("Revolute", "Knee", handle, coupler, knee, FRONT),
        builder.joint("Revolute", "Wrist", coupler, plunger, wrist, FRONT),
    ]
    builder.joint("Slider", "Guide", base, plunger, wrist, X)
    document = builder.finish()

    study = create_study(
        document, description=DESCRIPTION, gravity=ORIGIN, end_time=1.2, step=0.004, tolerance=1e-9
    )
    set_body(study, [base, handle, coupler, plunger], density=7850)
    set_body(study, work, density=700)
    set_joint(study, pins, friction=Friction(static=0.15, radius=PIN / 1000), **IDEAL_BEARING)
    push = Moves(
        (Segment("dwell", duration=0.2), Segment("cycloidal", travel=-4.5, duration=0.6)), unit="deg"
    )
    hand = Drive(position=push, switch=Switch(on=0.2, off=0.8))
    set_joint(study, pins[0], drive=hand, limits=Limits(min=math.radians(STOP), max=math.radians(OPEN)))
    add(
        study,
        Force("Clamping", body="Plunger", point=in_metres((wrist[0] + 100, 0, 0)), vector=(-1000, 0, 0)),
    )
    return builder.finish()


def _base() -> Part.Shape:
    """A plate with the handle's bearing, its stop, the plunger's guide and a fence for the work."""
    cheeks = [
        shape
        for y in ((-13, -5), (5, 13))
        for shape in (pin(14, 0, 0, y), box((28, 8, 30), (0, sum(y) / 2, -15)))
    ]
    stop = CRANK * math.sin(math.radians(STOP)) - _HALF_WIDTH
    return fused(
        box((280, 80, 10), (110, 0, -35)),
        *cheeks,
        pin(PIN, 0, 0, (-15, 15)),
        cylinder(5, (CRANK, 0, -30), (CRANK, 0, stop)),
        box((40, 26, 30), (150, 0, -15)),
        cylinder(13, (130, 0, 0), (170, 0, 0)),
        box((20, 80, 44), (240, 0, -8)),
        holes=[cylinder(7, (130, 0, 0), (170, 0, 0))],
    )


def _handle() -> tuple[Part.Shape, Part.Shape]:
    """The crank with its lever, and the lever's grip."""
    root, neck, end = (20, 0, 0), (55, 0, 42), (130, 0, 72)
    grip = fused(cylinder(9, (80, 0, 52), end), sphere(10, end))
    shape = fused(
        link(CRANK, 2 * _HALF_WIDTH, (-5, 5), [0], PIN),
        pin(PIN, CRANK, 0, (-15, 0)),
        cylinder(4.5, root, neck),
        sphere(4.8, neck),
        cylinder(4.5, neck, end),
        grip,
    )
    return shape, grip
