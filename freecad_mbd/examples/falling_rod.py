"""A rod that topples on a rough slider. The problem is from habr.com/ru/post/245211."""

from __future__ import annotations

import math

import numpy as np

from ..document.session import App
from ..document.study import add, create_study, set_body, set_joint
from ..model import Friction, Probe
from .building import BLUE, FRONT, GREY, ORANGE, ORIGIN, Builder, X, box, cylinder, fused, pin, turned
from .ideal import IDEAL_BEARING

MASS = 2.0  # kg
LENGTH = 1.0  # m
TILT = 1e-4  # rad from upright, towards -x

DESCRIPTION = """\
A thin rod of 2 kg and 1 m stands 0.0001 rad from upright, pinned to a slider whose guide has a \
friction coefficient of 0.1. The study replaces the masses of the solids with ideal ones: the \
slider is massless, and the rod has the inertia of a line.

Look at Guide.position, Guide.friction and Guide.stuck. The slider holds until 2.0574 s, slides, \
turns back six times, sticks at 6.0706 s, breaks away at 6.1147 s and sticks for good at 6.5551 s, \
at x = -608.34 mm. The rod swings on below it."""


def build() -> App.Document:
    builder = Builder("FallingRod")
    rail_y, ends = 70, (-1050, 400)
    posts = [box((40, 60, 1120), (x, rail_y + 10, -525)) for x in ends]
    feet = [box((120, 400, 30), (x, rail_y, -1100)) for x in ends]
    stand = builder.part(
        "Stand", fused(box((1450, 30, 30), (-325, rail_y, 0)), *posts, *feet), colour=GREY, grounded=True
    )
    slider = builder.part(
        "Slider",
        fused(
            box((140, 70, 70), (0, rail_y, 0)),
            pin(22, 0, 0, (16, 35)),
            pin(10, 0, 0, (-22, 16)),
            holes=[box((140, 30, 30), (0, rail_y, 0))],
        ),
        colour=BLUE,
    )
    rod = builder.part(
        "Rod",
        fused(
            cylinder(11, ORIGIN, (0, 0, 1000 * LENGTH)),
            pin(28, 0, 0, (-15, 15)),
            holes=[pin(10, 0, 0, (-15, 15))],
        ),
        turned(ORIGIN, FRONT, math.degrees(TILT)),
        ORANGE,
    )
    guide = builder.joint("Slider", "Guide", stand, slider, (0, rail_y, 0), X)
    builder.joint("Revolute", "Pin", slider, rod, ORIGIN, FRONT, angle=math.degrees(TILT))
    document = builder.finish()

    study = create_study(document, description=DESCRIPTION, end_time=10, step=0.01, tolerance=1e-10)
    along = np.array([-math.sin(TILT), 0, math.cos(TILT)])
    inertia = MASS * LENGTH**2 / 12 * (np.eye(3) - np.outer(along, along))
    set_body(study, rod, mass=MASS, com=along * LENGTH / 2, inertia=inertia)
    set_body(study, slider, massless=True)
    set_body(study, stand, density=7850)
    set_joint(study, guide, friction=Friction(static=0.1), **IDEAL_BEARING)
    add(study, Probe("Tip", body="Rod", point=tuple(along * LENGTH)))
    return builder.finish()
