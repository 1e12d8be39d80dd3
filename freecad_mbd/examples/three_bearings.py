"""A flexible shaft with a flywheel, on three bearings that let it tilt."""

from __future__ import annotations

from itertools import pairwise

from ..document.session import App
from ..document.study import create_study, set_body, set_joint
from ..model import Drive
from .building import BLUE, GREEN, ORANGE, Builder, X, Y, box, cylinder, fused, pin, turned

SPAN, RADIUS, SEAT = 400.0, 10.0, 10.0  # mm
BEARINGS = {"Left": 0.0, "Middle": SPAN, "Right": 2 * SPAN}

DESCRIPTION = """\
A flexible steel shaft of 20 mm turns at 300 rpm in three bearings, L = 400 mm apart, whose rings can \
tilt. A flywheel of 10 kg sits in the middle of the first span. The run is one turn. A rigid shaft would \
leave the bearings' shares open.

Look at Left.force, Middle.force and Right.force. By the three-moment equation they carry 13/32, 22/32 \
and -3/32 of the flywheel's 98.1 N, and 3/16, 10/16 and 3/16 of the shaft's own weight. That is 43.6 N, \
79.5 N and -5.5 N: the right bearing holds the shaft down.

Play it, and click the shaft. Halfway from the left bearing to the flywheel the moment is 4.23 N m, so \
each turn takes the surface there through a stress range of 2 M / Z = 10.8 MPa."""


def build() -> App.Document:
    builder = Builder("ThreeBearings")
    posts = [box((24, 12, 200), (x, y, -85)) for x in BEARINGS.values() for y in (-32, 32)]
    frame = builder.part(
        "Frame",
        fused(
            box((2 * SPAN + 80, 110, 14), (SPAN, 0, -192)),
            *posts,
            holes=[pin(4, x, 0, (-38, 38)) for x in BEARINGS.values()],
        ),
        grounded=True,
    )
    # The seams stay, so that each seat is a face of its own.
    ends = sorted(x + side * SEAT / 2 for x in (*BEARINGS.values(), SPAN / 2) for side in (-1, 1))
    first, *others = (cylinder(RADIUS, (start, 0, 0), (end, 0, 0)) for start, end in pairwise(ends))
    shaft = builder.part("Shaft", first.fuse(others), colour=ORANGE)
    seat = (-SEAT / 2, 0, 0), (SEAT / 2, 0, 0)
    bore, middle = cylinder(RADIUS, *seat), (SPAN / 2, 0, 0)
    rim = fused(cylinder(110, (-25, 0, 0), (25, 0, 0)), holes=[cylinder(80, (-25, 0, 0), (25, 0, 0))])
    windows = [cylinder(20, (-5, y, z), (5, y, z)) for y, z in ((50, 0), (-50, 0), (0, 50), (0, -50))]
    wheel = fused(rim, cylinder(90, *seat), holes=[bore, *windows])
    flywheel = builder.part("Flywheel", wheel, turned(middle, X, 0), BLUE)
    builder.joint("Fixed", "Hub", shaft, flywheel, middle, X)
    rings = []
    for name, x in BEARINGS.items():
        shape = fused(cylinder(22, *seat), pin(4, 0, 0, (-40, 40)), holes=[bore])
        rings.append(builder.part(f"{name}Ring", shape, turned((x, 0, 0), X, 0), GREEN))
        builder.joint("Revolute", f"{name}Tilt", frame, rings[-1], (x, 0, 0), Y)
        builder.joint("Cylindrical" if x else "Revolute", name, rings[-1], shaft, (x, 0, 0), X)
    document = builder.finish()

    study = create_study(document, description=DESCRIPTION, end_time=0.2, step=0.002)
    set_body(study, [frame, *rings], density=7850)
    set_body(study, flywheel, mass=10)
    set_body(study, shaft, density=7850, flexible=True, modulus=210e9, element_size=0.015)
    set_joint(study, "Left", drive=Drive(position="300 rpm * t"))
    return builder.finish()
