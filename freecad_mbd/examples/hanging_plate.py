"""A plate on two parallel bars, held aside by a thread that is then cut."""

from __future__ import annotations

import math

from ..document.session import App
from ..document.study import add, create_study, set_body, set_joint
from ..model import Switch, TorsionSpring
from .building import BLUE, FRONT, ORANGE, ORIGIN, RED, Builder, Z, box, cylinder, fused, link, pin, turned
from .ideal import thin_bar

MASS = 4.0  # kg
BAR, SPAN, THREAD = 400.0, 300.0, 180.0  # mm
ANGLE = 35.0  # degrees from the vertical
CUT = 0.5  # s

DESCRIPTION = """\
A plate of 4 kg hangs from two parallel bars of 400 mm. A level thread holds them at a = 35 degrees from \
the vertical, and is cut at 0.5 s. The study replaces the masses of the solids: the bars are massless, \
and the thread weighs 0.1 g.

Look at Knot.force, Plate.ax and Plate.az. The thread pulls with m g tan a = 27.48 N. Just after the cut \
the plate, which never turns, accelerates across the bars at g sin a = 5.6268 m/s^2. It then swings as a \
simple pendulum of the bars' length."""


def build() -> App.Document:
    builder = Builder("HangingPlate")
    x, z = BAR * math.sin(math.radians(ANGLE)), -BAR * math.cos(math.radians(ANGLE))
    knot = (x + SPAN + 30, -14, z - 90)
    hook = (knot[0] + THREAD, -14, knot[2])
    posts = [box((40, 40, 720), (at, 50, -340)) for at in (-360, hook[0])]
    frame = builder.part(
        "Frame",
        fused(
            box((hook[0] + 360, 40, 40), (hook[0] / 2 - 180, 50, 0)),
            *posts,
            box((hook[0] + 480, 260, 24), (hook[0] / 2 - 180, 50, -712)),
            *(pin(7, at, 0, (4, 30)) for at in (0, SPAN)),
            pin(4, hook[0], hook[2], (-20, 30)),
        ),
        grounded=True,
    )
    sheet = box((SPAN + 90, 16, 200), (SPAN / 2, 0, -70))
    plate = builder.part(
        "Plate",
        fused(sheet, *(pin(7, at, 0, (-14, 26)) for at in (0, SPAN)), pin(4, SPAN + 30, -90, (-20, 0))),
        turned((x, 0, z), Z, 0),
        BLUE,
    )
    # It ends at the side of the peg on the plate, from which it drops away.
    thread = builder.part(
        "Thread",
        fused(
            cylinder(1.8, ORIGIN, (4 - THREAD, 0, 0)), pin(7, 0, 0, (-2, 2)), holes=[pin(4, 0, 0, (-2, 2))]
        ),
        turned(hook, Z, 0),
        RED,
    )
    bars = []
    for side, at in (("Left", 0.0), ("Right", SPAN)):
        shape = link(BAR, 28, (10, 22), (0, BAR), 7)
        bars.append(builder.part(f"{side}Bar", shape, turned((at, 0, 0), FRONT, ANGLE - 90), ORANGE))
        builder.joint("Revolute", f"{side}Pivot", frame, bars[-1], (at, 16, 0), FRONT, angle=ANGLE)
        builder.joint("Revolute", f"{side}Pin", bars[-1], plate, (at + x, 16, z), FRONT)
    builder.joint("Revolute", "Hook", frame, thread, hook, FRONT)
    tie = builder.joint("Ball", "Knot", thread, plate, knot, FRONT)
    document = builder.finish()

    study = create_study(document, description=DESCRIPTION, end_time=4, step=0.01, tolerance=1e-9)
    set_body(study, plate, mass=MASS)
    set_body(study, bars, massless=True)
    set_body(study, thread, **thin_bar(1e-4, hook, knot))
    set_body(study, frame, density=7850)
    set_joint(study, tie, switch=Switch(off=CUT))
    add(study, TorsionSpring("AirOnThread", joint="Hook", damping=1.2e-5))
    return builder.finish()
