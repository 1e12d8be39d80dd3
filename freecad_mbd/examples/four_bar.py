"""A crank-rocker four-bar linkage with a point that traces a coupler curve."""

from __future__ import annotations

import cmath
import math

from ..document.session import App, Part
from ..document.study import add, create_study, set_body, set_joint
from ..model import Drive, Probe
from .building import (
    BLUE,
    FRONT,
    GREEN,
    ORANGE,
    ORIGIN,
    Builder,
    box,
    fused,
    link,
    pin,
    polygon,
    turned,
    vector,
)
from .plates import at

FRAME, CRANK, COUPLER, ROCKER = 100.0, 40.0, 120.0, 80.0  # mm
TRACER = 60 + 50j  # along and across the coupler, from the crank pin
START = 90.0  # degrees

DESCRIPTION = """\
A four-bar linkage with a frame of 100 mm, a crank of 40 mm, a coupler of 120 mm and a rocker of \
80 mm, in aluminium. The crank makes one turn at 60 rpm.

Plot Tracer.z against Tracer.x for the coupler curve. RockerPivot.position swings through 73.78 \
degrees. RockerPin.position is the transmission angle, which stays between 26.38 and 86.42 degrees."""


def build() -> App.Document:
    builder = Builder("FourBar")
    # Points of the front view are x + z j.
    knee = cmath.rect(CRANK, math.radians(START))
    diagonal = FRAME - knee
    opening = math.acos((COUPLER**2 + abs(diagonal) ** 2 - ROCKER**2) / (2 * COUPLER * abs(diagonal)))
    along = cmath.rect(1, cmath.phase(diagonal) + opening)
    elbow = knee + COUPLER * along
    coupler_angle, rocker_angle = (math.degrees(cmath.phase(v)) for v in (along, elbow - FRAME))

    stands = [
        shape
        for x in (0, FRAME)
        for shape in (box((22, 10, 55), (x, 18, -27.5)), pin(11, x, 0, (13, 23)), pin(4, x, 0, (4.5, 13)))
    ]
    frame = builder.part("Frame", fused(box((190, 60, 8), (FRAME / 2, 15, -59)), *stands), grounded=True)
    crank = builder.part("Crank", _arm(CRANK), turned(ORIGIN, FRONT, START), BLUE)
    rocker = builder.part("Rocker", _arm(ROCKER), turned((FRAME, 0, 0), FRONT, rocker_angle), GREEN)
    coupler = builder.part("Coupler", _plate(), turned(at(knee), FRONT, coupler_angle), ORANGE)
    motor = builder.joint("Revolute", "Motor", frame, crank, (0, 8, 0), FRONT, angle=START)
    builder.joint("Revolute", "CrankPin", crank, coupler, at(knee), FRONT, angle=coupler_angle - START)
    builder.joint(
        "Revolute", "RockerPin", coupler, rocker, at(elbow), FRONT, angle=rocker_angle - coupler_angle
    )
    builder.joint("Revolute", "RockerPivot", frame, rocker, (FRAME, 8, 0), FRONT, angle=rocker_angle)
    document = builder.finish()

    study = create_study(document, description=DESCRIPTION, analysis="kinematic", end_time=1, step=1 / 360)
    set_body(study, [frame, crank, coupler, rocker], density=2700)
    set_joint(study, motor, drive=Drive(position="60 rpm * t"))
    add(study, Probe("Tracer", body="Coupler", point=at((knee + TRACER * along) / 1000)))
    return builder.finish()


def _arm(length: float) -> Part.Shape:
    return fused(link(length, 18, (5, 11), [0], 4), pin(4, length, 0, (-5, 5)))


def _plate() -> Part.Shape:
    triangle = polygon([at(corner, -3) for corner in (0j, COUPLER + 0j, TRACER)])
    outline = triangle.makeOffset2D(9).cut(triangle.makeOffset2D(-12).makeOffset2D(4))
    holes = [pin(4, 0, 0, (-3, 3)), pin(4, COUPLER, 0, (-3, 3))]
    return fused(
        outline.extrude(vector((0, 6, 0))), pin(2.5, TRACER.real, TRACER.imag, (-12, -3)), holes=holes
    )
