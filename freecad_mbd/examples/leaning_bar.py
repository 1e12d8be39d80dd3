"""A bar that hangs from a slider on a rough slope, at the one angle at which it does not swing."""

from __future__ import annotations

import math

from ..document.session import App
from ..document.study import create_study, set_body, set_joint
from ..model import Friction
from .building import BLUE, FRONT, ORANGE, ORIGIN, Builder, box, cylinder, fused, pin, turned
from .ideal import IDEAL_BEARING, thin_bar

MASS = 1.0  # kg
LENGTH = 500.0  # mm
SLOPE = 25.0  # degrees, down towards +x
FRICTION = 0.25

DESCRIPTION = """\
A bar of 1 kg and 500 mm hangs from a slider on a guide that slopes at d = 25 degrees and has a friction \
coefficient mu = 0.25. The bar starts at rest, leaning downhill from the guide's normal by b = 14.036 \
degrees, so that tan b = mu. The study replaces the masses of the solids with ideal ones: the slider is \
massless, and the bar has the inertia of a line.

Look at Pin.position and Guide.acceleration. The guide's whole force runs along the bar, which therefore \
keeps its angle while it speeds up at g (sin d - mu cos d) = 1.9232 m/s^2. With another coefficient \
it swings."""


def build() -> App.Document:
    builder = Builder("LeaningBar")
    slope, lean = math.radians(SLOPE), math.degrees(math.atan(FRICTION))
    downhill, rail_y, floor = (math.cos(slope), 0, -math.sin(slope)), 55, -1000
    ends = [(s * downhill[0], rail_y, s * downhill[2]) for s in (-150, 1150)]
    rail = box((1300, 24, 24), (500, rail_y, 0)).rotated(ORIGIN, FRONT, -SLOPE)
    posts = [box((40, 50, z + 40 - floor), (x, y, (z + 40 + floor) / 2)) for x, y, z in ends]
    stand = builder.part(
        "Stand", fused(rail, *posts, box((1340, 260, 30), (450, rail_y, floor - 15))), grounded=True
    )
    slider = builder.part(
        "Slider",
        fused(
            box((110, 56, 56), (0, rail_y, 0)),
            pin(18, 0, 0, (13, 27)),
            pin(8, 0, 0, (-18, 13)),
            holes=[box((110, 24, 24), (0, rail_y, 0))],
        ),
        turned(ORIGIN, FRONT, -SLOPE),
        BLUE,
    )
    bar = builder.part(
        "Bar",
        fused(
            cylinder(10, ORIGIN, (0, 0, -LENGTH)), pin(23, 0, 0, (-12, 12)), holes=[pin(8, 0, 0, (-12, 12))]
        ),
        turned(ORIGIN, FRONT, lean - SLOPE),
        ORANGE,
    )
    guide = builder.joint("Slider", "Guide", stand, slider, (0, rail_y, 0), downhill)
    builder.joint("Revolute", "Pin", slider, bar, ORIGIN, FRONT, angle=lean)
    document = builder.finish()

    study = create_study(document, description=DESCRIPTION, end_time=1, step=0.005, tolerance=1e-9)
    hang = math.radians(lean - SLOPE)
    set_body(study, bar, **thin_bar(MASS, ORIGIN, (LENGTH * math.sin(hang), 0, -LENGTH * math.cos(hang))))
    set_body(study, slider, massless=True)
    set_body(study, stand, density=7850)
    set_joint(study, guide, friction=Friction(static=FRICTION), **IDEAL_BEARING)
    return builder.finish()
