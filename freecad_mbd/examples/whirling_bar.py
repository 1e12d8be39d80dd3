"""A hinged bar that is swept round a vertical axis, with its tip on a smooth floor."""

from __future__ import annotations

import math

from ..document.session import App
from ..document.study import add, contact_between, create_study, set_body, set_joint
from ..model import Drive
from .building import (
    BLUE,
    FRONT,
    ORANGE,
    ORIGIN,
    PALE,
    Builder,
    Z,
    box,
    cone,
    cylinder,
    fused,
    paint,
    pick,
    pin,
    turned,
)
from .ideal import thin_bar

MASS = 1.5  # kg
LENGTH = 600.0  # mm
ANGLE = 40.0  # degrees from the vertical

DESCRIPTION = """\
A bar of 1.5 kg and 600 mm hangs from a spindle at b = 40 degrees from the vertical, with its tip on a \
smooth floor. The spindle speeds up steadily: W = 2 t rad/s. The study replaces the masses of the solids \
with ideal ones: the bar has the inertia of a line, and the spindle is massless.

Look at Tip.normal against Spin.velocity, and at Tip.gap. The floor carries m g / 2 - m L W^2 cos b / 3, \
which is 7.3575 N at rest. The tip lifts off where W^2 = 3 g / (2 L cos b): at 5.6582 rad/s and 2.8291 s."""


def build() -> App.Document:
    builder = Builder("WhirlingBar")
    height = LENGTH * math.cos(math.radians(ANGLE))
    hinge, tip = (0, 0, height), (LENGTH * math.sin(math.radians(ANGLE)), 0, 0)
    floor = cylinder(680, (0, 0, -30), ORIGIN)
    top = height + 150
    stand = builder.part(
        "Stand",
        fused(
            floor,
            box((50, 50, top + 25), (-630, 0, (top + 25) / 2)),
            box((630, 50, 50), (-315, 0, top)),
            cylinder(42, (0, 0, top - 40), (0, 0, top + 40)),
            holes=[cylinder(15, (0, 0, top - 40), (0, 0, top + 40))],
        ),
        grounded=True,
    )
    paint(stand, (floor, PALE))
    spindle = builder.part(
        "Spindle",
        fused(
            cylinder(15, (0, 0, 50), (0, 0, 190)),
            cylinder(50, (0, 0, 190), (0, 0, 210)),
            box((60, 64, 20), (0, 0, 50)),
            *(box((60, 16, 50), (0, y, 25)) for y in (-24, 24)),
            *(pin(30, 0, 0, y) for y in ((-32, -16), (16, 32))),
            pin(9, 0, 0, (-38, 38)),
        ),
        turned(hinge, Z, 0),
        BLUE,
    )
    neck, point = (0, 0, 50 - LENGTH), (0, 0, -LENGTH)
    bar = builder.part(
        "Bar",
        fused(
            cylinder(12, ORIGIN, neck),
            cone((12, 0), neck, point),
            pin(26, 0, 0, (-15, 15)),
            holes=[pin(9, 0, 0, (-15, 15))],
        ),
        turned(hinge, FRONT, ANGLE),
        ORANGE,
    )
    spin = builder.joint("Revolute", "Spin", stand, spindle, (0, 0, top), Z)
    builder.joint("Revolute", "Hinge", spindle, bar, hinge, FRONT, angle=ANGLE)
    document = builder.finish()

    study = create_study(document, description=DESCRIPTION, end_time=4, step=0.01, tolerance=1e-9)
    set_body(study, bar, **thin_bar(MASS, hinge, tip))
    set_body(study, spindle, massless=True)
    set_body(study, stand, density=7850)
    set_joint(study, spin, drive=Drive(position="t^2"))
    add(study, contact_between(study, "Tip", pick(bar, "Vertex", point), pick(stand, "Face", tip)))
    return builder.finish()
