"""A disc that lies on a smooth floor, and is pushed along a rough wall."""

from __future__ import annotations

import math

from ..document.session import App
from ..document.study import add, contact_between, create_study, set_body
from ..model import Force, Friction, Planar
from .building import ORANGE, ORIGIN, PALE, RED, WOOD, YELLOW, Builder, Z, box, cylinder, fused, paint, pick
from .ideal import in_metres, thin_disc

MASS = 2.0  # kg
RADIUS, THICKNESS = 100.0, 30.0  # mm
FORCE = 3.0  # N
ANGLE = math.radians(30)  # between the force and the wall

DESCRIPTION = """\
A disc of 2 kg and radius R = 100 mm lies on a smooth table and touches a wall whose friction coefficient \
is 0.7. A force F = 3 N at its centre pushes it into the wall, at b = 30 degrees to it. The study replaces \
the mass of the solid with that of a uniform disc.

Look at Rim.stuck, Rim.friction, Rim.normal and Disc.alphaz. It rolls, since the coefficient is above \
1 / (3 tan b) = 0.57735, which Rim.friction_needed shows. The friction is F cos b / 3 = 0.86603 N, the \
normal force F sin b = 1.5 N, and the angular acceleration 2 F cos b / (3 m R) = 8.6603 rad/s^2. With a \
lower coefficient it slips."""


def build() -> App.Document:
    builder = Builder("DiscOnWall")
    centre = (0, 0, THICKNESS / 2)
    table = builder.part("Table", box((960, 360, 20), (320, -40, -10)), colour=PALE, grounded=True)
    wall = builder.part("Wall", box((960, 40, 80), (320, RADIUS + 20, 40)), colour=WOOD, grounded=True)
    stripe, knob = box((70, 16, 4), (55, 0, THICKNESS)), cylinder(10, centre, (0, 0, 60))
    disc = builder.part(
        "Disc", fused(cylinder(RADIUS, ORIGIN, (0, 0, THICKNESS)), knob, stripe), colour=ORANGE
    )
    paint(disc, (stripe, YELLOW), (knob, RED))
    document = builder.finish()

    study = create_study(document, description=DESCRIPTION, end_time=1.2, step=0.005, tolerance=1e-9)
    set_body(study, disc, **thin_disc(MASS, RADIUS, centre, Z))
    set_body(study, [table, wall], density=700)
    add(study, Planar("Floor", bodies=("Table", "Disc"), point=ORIGIN, axis=Z))
    picks = pick(disc, "Edge", (-RADIUS, 0, THICKNESS)), pick(wall, "Face", (0, RADIUS, 40))
    add(study, contact_between(study, "Rim", *picks, simple=True, friction=Friction(static=0.7)))
    push = FORCE * math.cos(ANGLE), FORCE * math.sin(ANGLE), 0
    add(study, Force("Push", body="Disc", point=in_metres(centre), vector=push))
    return builder.finish()
