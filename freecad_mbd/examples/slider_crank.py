"""An in-line slider-crank, driven at a steady speed."""

from __future__ import annotations

import math

from ..document.session import App
from ..document.study import create_study, set_body, set_joint
from ..model import Drive
from .building import BLUE, FRONT, GREEN, ORANGE, ORIGIN, Builder, X, box, fused, link, pin, turned

CRANK, ROD = 50.0, 200.0  # mm
START = 60.0  # degrees from the outer dead centre

DESCRIPTION = """\
A crank of 50 mm at 600 rpm moves a slider of 2 kg through a rod of 200 mm. The study makes the \
crank and the rod massless, sets the slider's mass, and has no gravity. The run is one turn.

Look at Motor.effort and Motor.power, and at the table of drives. The motor needs a peak torque of \
12.453 N m, which comes 36.66 degrees from the outer dead centre, an RMS torque of 7.533 N m and a \
peak power of 782.5 W."""


def build() -> App.Document:
    builder = Builder("SliderCrank")
    x, z = CRANK * math.cos(math.radians(START)), CRANK * math.sin(math.radians(START))
    lean = -math.degrees(math.asin(z / ROD))
    wrist = (x + math.sqrt(ROD**2 - z**2), 0, 0)

    frame = builder.part(
        "Frame",
        fused(
            box((400, 100, 12), (110, 20, -81)),
            box((48, 20, 75), (0, 32, -37.5)),
            pin(24, 0, 0, (22, 42)),
            box((180, 28, 55), (200, 20, -47.5)),
            box((180, 8, 26), (200, 30, -7)),
            holes=[pin(8, 0, 0, (22, 42))],
        ),
        grounded=True,
    )
    crank = builder.part(
        "Crank",
        fused(
            pin(64, 0, 0, (7, 20)),
            pin(8, 0, 0, (20, 56)),
            pin(6, CRANK, 0, (-8, 7)),
            holes=[pin(12, -18, side * 32, (7, 20)) for side in (-1, 1)],
        ),
        turned(ORIGIN, FRONT, START),
        BLUE,
    )
    rod = builder.part("Rod", link(ROD, 22, (-5, 5), (0, ROD), 6), turned((x, 0, z), FRONT, lean), ORANGE)
    slider = builder.part(
        "Slider", fused(box((60, 20, 40), (0, 16, 0)), pin(6, 0, 0, (-8, 6))), turned(wrist, FRONT, 0), GREEN
    )
    motor = builder.joint("Revolute", "Motor", frame, crank, ORIGIN, FRONT, angle=START)
    builder.joint("Revolute", "CrankPin", crank, rod, (x, 0, z), FRONT)
    builder.joint("Revolute", "WristPin", rod, slider, wrist, FRONT)
    builder.joint("Slider", "Guide", frame, slider, ORIGIN, X, at2=wrist)
    document = builder.finish()

    study = create_study(
        document, description=DESCRIPTION, analysis="kinematic", end_time=0.1, step=0.1 / 360, gravity=ORIGIN
    )
    set_body(study, [crank, rod], massless=True)
    set_body(study, slider, mass=2, com=(wrist[0] / 1000, 0, 0))
    set_body(study, frame, density=7850)
    set_joint(study, motor, drive=Drive(position="600 rpm * t"))
    return builder.finish()
