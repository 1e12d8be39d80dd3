"""A plate cam that lifts a sprung roller follower by a cycloidal law."""

from __future__ import annotations

import math

import numpy as np

from ..document.session import App, Part
from ..document.study import add, cam_between, create_study, profiles_between, set_body, set_joint
from ..model import Drive, Friction, SpringDamper
from ..spatial import Array, ComplexArray
from .building import BLUE, FRONT, GREEN, ORANGE, ORIGIN, YELLOW, Builder, Z, cylinder, fused, paint, turned
from .plates import arc, at, block, disc, plate, polar, spline, stand

BASE, ROLLER, LIFT = 30.0, 10.0, 20.0  # mm
RISE, DWELL = 120.0, 60.0  # deg; the return and the low dwell are as long
_CAM = (-6.0, 6.0)
_COLLAR, _GUIDE = 78.0, 140.0  # the heights between which the spring stands

DESCRIPTION = """\
A cam with a base circle of 30 mm turns at 60 rpm under a roller of 10 mm, which a spring presses down with \
20 N and 1 N/mm. It is designed to lift h = 20 mm in 120 degrees by the cycloidal law \
s = h (u - sin(2 pi u) / (2 pi)), dwell for 60, return in 120 and dwell again. Nothing but the contact of \
the two outlines moves the follower, and friction turns the roller.

Look at Lift.position against Shaft.position: it is the designed lift. Track.pressure_angle follows \
tan a = s' / (40 mm + s), and peaks at 21.22 degrees. The study "Permanent pair" has a cam joint in place \
of the contact, and finds the same motion kinematically."""

PAIR_DESCRIPTION = """\
A cam joint keeps the roller on the cam and has it roll without slip, so the mechanism has one freedom. \
Look at Lift.position, Track.pressure_angle, Track.normal and Shaft.effort."""


def build() -> App.Document:
    builder, centre = Builder("CamFollower"), (BASE + ROLLER) * 1j
    stem = cylinder(5, (0, 0, 60), (0, 0, 185))
    guide = block(-16 + _GUIDE * 1j, 16 + (_GUIDE + 26) * 1j, (-14, 20))
    frame = builder.part(
        "Frame",
        stand(-45 - 65j, 45 + 178j, (20, 30), guide, disc(8, 0j, (-16, 20)), holes=[stem]),
        grounded=True,
    )
    cam = builder.part(
        "Cam",
        fused(plate(_outline(), _CAM), disc(15, 0j, (-14, 20)), holes=[disc(8, 0j, (-14, 20))]),
        colour=ORANGE,
    )
    cheeks = [
        shape
        for y in ((-11, -7), (7, 11))
        for shape in (disc(6, centre, y), block(centre - 6, centre + 6 + 22j, y))
    ]
    yoke = block(centre - 6 + 14j, centre + 6 + 22j, (-11, 11))
    collar = cylinder(11, (0, 0, _COLLAR - 4), (0, 0, _COLLAR))
    follower = builder.part(
        "Follower", fused(stem, collar, yoke, *cheeks, disc(3, centre, (-12, 12))), colour=BLUE
    )
    dimples = [disc(1.2, polar(7.8, angle), (-5, -4)) for angle in (0, 120, 240)]
    wheel = fused(disc(ROLLER, 0j, (-5, 5)), holes=[disc(3, 0j, (-5, 5)), *dimples])
    roller = builder.part("Roller", wheel, turned(at(centre), Z, 0), GREEN)
    paint(roller, *((dimple, YELLOW) for dimple in dimples))
    shaft = builder.joint("Revolute", "Shaft", frame, cam, ORIGIN, FRONT)
    builder.joint("Slider", "Lift", frame, follower, (0, 0, _GUIDE), Z)
    builder.joint("Revolute", "RollerPin", follower, roller, at(centre), FRONT)
    document = builder.finish()

    contact = create_study(document, description=DESCRIPTION, step=1 / 360, tolerance=1e-8)
    pair = create_study(
        document, label="Permanent pair", description=PAIR_DESCRIPTION, analysis="kinematic", step=1 / 360
    )
    ends = (0, 0, _COLLAR / 1000), (0, 0, _GUIDE / 1000)
    free_length = (_GUIDE - _COLLAR + 20) / 1000
    for study in (contact, pair):
        set_body(study, [frame, cam, follower, roller], density=7850)
        set_joint(study, shaft, drive=Drive(position="60 rpm * t"))
        add(
            study,
            SpringDamper(
                "Spring", bodies=("Follower", "Frame"), points=ends, stiffness=1000, rest_length=free_length
            ),
        )
    set_joint(contact, "RollerPin", initial_velocity=-math.tau * BASE / ROLLER)
    add(contact, profiles_between(contact, "Track", roller, cam, friction=Friction(static=0.15)))
    add(pair, cam_between(pair, "Track", cam, roller, slips=False))
    return builder.finish()


def _flank(angle: Array, start: float, sign: int) -> ComplexArray:
    """Where the roller touches once the cam has turned by an angle, on a rise (+1) or a return (-1)."""
    length = math.radians(RISE)
    share = (angle - start) / length
    lift = LIFT * ((1 - sign) / 2 + sign * (share - np.sin(math.tau * share) / math.tau))
    slope = LIFT * sign * (1 - np.cos(math.tau * share)) / length
    pitch = BASE + ROLLER + lift
    normal = 1j * pitch - slope
    return (1j * pitch - ROLLER * normal / abs(normal)) * np.exp(-1j * angle)


def _outline() -> list[Part.Edge]:
    edges = []
    for begin, sign, radius in ((0.0, 1, BASE + LIFT), (RISE + DWELL, -1, BASE)):
        start, end = math.radians(begin), math.radians(begin + RISE)
        edges.append(spline(lambda angle, s=start, way=sign: _flank(angle, s, way), start, end, 32))  # type: ignore[misc]
        edges.append(arc(*(polar(radius, 90 - begin - RISE - DWELL * half / 2) for half in range(3))))
    return edges
