"""A slider-crank whose slender connecting rod bends under its own inertia."""

from __future__ import annotations

import math

from ..document.session import App
from ..document.study import create_study, set_body, set_joint
from ..model import Drive
from .building import BLUE, FRONT, GREEN, ORANGE, ORIGIN, Builder, X, box, fused, pin, turned

CRANK, ROD, DEPTH, WIDTH = 100.0, 400.0, 10.0, 20.0  # mm; the rod's depth lies in the plane of the motion
START = 66.0  # degrees: the bending is at its peak there, so the rod starts without ringing

DESCRIPTION = """\
A crank of r = 100 mm at 1200 rpm moves a slider of 0.5 kg through a flexible steel rod of L = 400 mm, \
whose shank is 10 mm deep and 20 mm wide. The study has no gravity, and the run is two turns.

Play it, and click the rod. Look at Rod.stress and Rod.deflection. The rod's own inertia loads it as a \
beam, most of all 66 degrees from the outer dead centre: by 0.982 w at the crank and 0.055 w at the \
slider, with w = rho A r W^2 = 2479 N/m. By hand that bends it by 1.22 mm, with a stress of 78.9 MPa. \
Its own frequency of 147 Hz adds 2 % to both, and the pull along it adds 2 MPa. The bending reverses in \
each turn."""


def build() -> App.Document:
    builder = Builder("WhippingRod")
    x, z = CRANK * math.cos(math.radians(START)), CRANK * math.sin(math.radians(START))
    wrist, across = (x + math.sqrt(ROD**2 - z**2), 0, 0), (-WIDTH / 2, WIDTH / 2)

    frame = builder.part(
        "Frame",
        fused(
            box((690, 110, 14), (215, 30, -137)),
            box((60, 24, 130), (0, 42, -65)),
            pin(30, 0, 0, (30, 54)),
            box((290, 28, 110), (400, 26, -75)),
            box((290, 8, 26), (400, 36, -7)),
            holes=[pin(10, 0, 0, (30, 54))],
        ),
        grounded=True,
    )
    crank = builder.part(
        "Crank",
        fused(
            pin(116, 0, 0, (12, 28)),
            pin(10, 0, 0, (28, 70)),
            pin(5, CRANK, 0, (-13, 12)),
            holes=[pin(22, -32, side * 58, (12, 28)) for side in (-1, 1)],
        ),
        turned(ORIGIN, FRONT, START),
        BLUE,
    )
    rod = builder.part(
        "Rod",
        fused(
            box((ROD, WIDTH, DEPTH), (ROD / 2, 0, 0)),
            *(pin(10, end, 0, across) for end in (0, ROD)),
            holes=[pin(5, end, 0, across) for end in (0, ROD)],
        ),
        turned((x, 0, z), FRONT, -math.degrees(math.asin(z / ROD))),
        ORANGE,
    )
    slider = builder.part(
        "Slider",
        fused(box((60, 20, 40), (0, 22, 0)), pin(5, 0, 0, (-13, 12))),
        turned(wrist, FRONT, 0),
        GREEN,
    )
    motor = builder.joint("Revolute", "Motor", frame, crank, ORIGIN, FRONT, angle=START)
    builder.joint("Revolute", "CrankPin", crank, rod, (x, 0, z), FRONT)
    builder.joint("Revolute", "WristPin", rod, slider, wrist, FRONT)
    builder.joint("Slider", "Guide", frame, slider, ORIGIN, X, at2=wrist)
    document = builder.finish()

    study = create_study(document, description=DESCRIPTION, end_time=0.1, step=0.00025, gravity=ORIGIN)
    set_body(study, [frame, crank], density=7850)
    set_body(study, slider, mass=0.5, com=(wrist[0] / 1000, 0, 0))
    set_body(study, rod, density=7850, flexible=True, modulus=210e9, element_size=0.012)
    set_joint(study, motor, drive=Drive(position="1200 rpm * t"))
    return builder.finish()
