"""A winch that is wound against its load, let go, and held by its pawl."""

from __future__ import annotations

import math

from ..document.session import App, Part
from ..document.study import add, create_study, profiles_between, set_body, set_joint
from ..model import Drive, Switch, Torque, TorsionSpring
from ..model.laws import Moves, Segment
from .building import BLUE, FRONT, ORANGE, ORIGIN, PALE, RED, Builder, Y, Z, fused, link, paint, turned
from .plates import arc, at, disc, line, plate, polar, stand

TEETH, TIP, NOSE = 12, 46.0, 2.0  # mm
ARM = 40.0  # mm from the axle to the line along which the pawl pushes
_SEAT, _PIVOT = complex(0, ARM), complex(50, ARM)
_LAND = 6.0  # deg from the nose's seat to the next tooth's back

DESCRIPTION = """\
A load of 4 N m tries to unwind a winch, whose ratchet has 12 teeth. The handle is wound through 375 \
degrees, mostly at 60 rpm, while the sprung pawl clicks over the teeth. At 1.25 s it is let go.

Look at Axle.position: the winch runs back 15 degrees, to exactly one turn, and stays there. The pawl then \
pushes along a line 40 mm from the axle, so PawlPin.force.x is -4 N m / 40 mm = -100 N. PawlPin.position \
shows the twelve clicks."""


def build() -> App.Document:
    builder = Builder("Ratchet")
    posts = [disc(7, 0j, (-10, 44)), disc(4, _PIVOT, (-8, 44)), disc(8, _PIVOT, (4, 44))]
    frame = builder.part("Frame", stand(-45 - 85j, 78 + 62j, (44, 54), *posts), grounded=True)
    drum = fused(disc(22, 0j, (5, 44)), disc(34, 0j, (40, 44)))
    knob = disc(7, -65j, (-52, -20))
    handle = link(65, 16, (-20, -14), [], 0)
    handle.rotate(ORIGIN, Y, 90)
    whole = fused(
        plate(_teeth(), (-5, 5)), drum, disc(13, 0j, (-20, 0)), handle, knob, holes=[disc(7, 0j, (-10, 44))]
    )
    winch = builder.part("Winch", whole, colour=BLUE)
    paint(winch, (knob, RED), (drum, PALE))
    hook = fused(plate(_hook(), (-4, 4)), disc(9, 0j, (-4, 4)), holes=[disc(4, 0j, (-4, 4))])
    pawl = builder.part("Pawl", hook, turned(at(_PIVOT), Z, 0), ORANGE)
    axle = builder.joint("Revolute", "Axle", frame, winch, ORIGIN, FRONT)
    builder.joint("Revolute", "PawlPin", frame, pawl, at(_PIVOT), Y)  # positive as it lifts
    document = builder.finish()

    study = create_study(document, description=DESCRIPTION, end_time=1.6, step=0.002, tolerance=1e-8)
    set_body(study, [frame, winch, pawl], density=7850)
    winding = Moves((Segment("trapezoid", travel=375, duration=1.25, ramp=1 / 6),), unit="deg")
    set_joint(study, axle, drive=Drive(position=winding, switch=Switch(off=1.25)))
    add(study, Torque("Load", body="Winch", vector=(0, 4, 0)))
    add(study, TorsionSpring("Spring", joint="PawlPin", stiffness=0.2, rest_angle=-math.radians(30)))
    add(study, profiles_between(study, "Catch", pawl, winch))
    return builder.finish()


def _teeth() -> list[Part.Edge]:
    """The top one has an upright face, on which the nose bears while it rests on the root circle."""
    root, step = ARM - NOSE, polar(1, -360 / TEETH)
    tip, foot = (complex(-NOSE, math.sqrt(radius**2 - NOSE**2)) for radius in (TIP, root))
    edges = []
    for turn in (step**tooth for tooth in range(TEETH)):
        land = [turn * place for place in (foot, root * 1j, polar(root, 90 - _LAND))]
        edges += [line(turn * tip, land[0]), arc(*land), line(land[2], turn * step * tip)]
    return edges


def _hook() -> list[Part.Edge]:
    """From the pawl's pivot: a round nose, and an arch that clears the next tooth."""
    seat = _SEAT - _PIVOT
    nose = [seat + polar(NOSE, angle) for angle in (170, 240, 310)]
    throat, brow = nose[2] + polar(12, 40), nose[0] + polar(10, 80)
    heel, back = polar(8, 200), polar(9, 60)
    return [
        arc(*nose),
        line(nose[2], throat),
        arc(throat, -25 + 7.5j, heel),
        line(heel, back),
        arc(back, -26 + 17j, brow),
        line(brow, nose[0]),
    ]
