"""A boat that is towed from an arm which slides across the stern of a ship."""

from __future__ import annotations

import math

import numpy as np
import Part

from ..document.session import App
from ..document.study import add, create_study, set_body, set_joint
from ..model import Drag, Drive, SpringDamper, TorsionSpring
from .building import (
    GREEN,
    ORANGE,
    ORIGIN,
    PALE,
    RED,
    Builder,
    X,
    Y,
    Z,
    box,
    cylinder,
    fused,
    paint,
    turned,
    vector,
)
from .ideal import in_metres

MASS, INERTIA = 2.0, 0.03  # kg, and kg m^2 about the vertical
SPEED = 0.3  # m/s
AHEAD = 100.0  # mm from the boat's centre to where the drag acts
YAW = 30.0  # degrees at the start
_WATER = (0.55, 0.76, 0.90)

DESCRIPTION = """\
A model ship at v = 0.3 m/s tows a boat, which is pinned at its centre of mass to an arm. The arm slides \
sideways by x between two springs of k = 10 N/m, and a spring of k2 = 0.2 N m/rad resists the boat's yaw \
q, which starts at 30 degrees. A drag of c = 4 N s/m acts e = 100 mm ahead of the pin. The study replaces \
the masses of the solids: the boat has m = 2 kg and I = 0.03 kg m^2, and the arm is massless.

Look at Sway.position and Yaw.position. They obey I q'' + c e^2 q' + k2 q + c e (x' cos q - v sin q) = 0 \
and m x'' + c x' + 2 k x + c e q' cos q = 0. The boat falls into line, since v is below k2 / (c e) = \
0.5 m/s. If Course is driven faster, it settles at an angle, where k2 q = c e v sin q."""


def build() -> App.Document:
    builder = Builder("TowedBoat")
    water = builder.part("Water", box((3100, 800, 20), (1250, 0, -10)), colour=_WATER, grounded=True)
    rail_at = (380, 0, 125)
    rail = cylinder(7, (380, -130, 125), (380, 130, 125))
    posts = [box((30, 16, 60), (380, y, 110)) for y in (-130, 130)]
    cabins = box((220, 170, 70), (620, 0, 125)), box((110, 130, 50), (660, 0, 185))
    funnel = cylinder(24, (555, 0, 150), (555, 0, 250))
    ship = builder.part("Ship", fused(_hull(350, 1100, 150, 90), rail, *posts, *cabins, funnel), colour=RED)
    paint(ship, *((shape, PALE) for shape in (*cabins, rail, *posts)))
    arm = builder.part(
        "Arm",
        fused(
            box((380, 20, 14), (190, 0, 125)),
            cylinder(16, (380, -25, 125), (380, 25, 125)),
            cylinder(18, (0, 0, 110), (0, 0, 140)),
            holes=[rail, cylinder(8, ORIGIN, (0, 0, 150))],
        ),
        colour=GREEN,
    )
    well = _hull(-165, 150, 62, 30).translated(vector((0, 0, 26)))
    boat = builder.part(
        "Boat",
        fused(_hull(-180, 220, 80, 55).cut(well), cylinder(8, (0, 0, 10), (0, 0, 148))),
        turned(ORIGIN, Z, YAW),
        ORANGE,
    )
    course = builder.joint("Slider", "Course", water, ship, (700, 0, 0), X)
    builder.joint("Slider", "Sway", ship, arm, rail_at, Y)
    builder.joint("Revolute", "Yaw", arm, boat, (0, 0, 125), Z, angle=YAW)
    document = builder.finish()

    study = create_study(document, description=DESCRIPTION, end_time=5, step=0.01, tolerance=1e-9)
    under_way = (SPEED, 0, 0)
    inertia = np.diag([INERTIA / 2, INERTIA / 2, INERTIA])
    set_body(study, boat, mass=MASS, com=(0, 0, 0.03), inertia=inertia, velocity=under_way)
    set_body(study, ship, mass=20, velocity=under_way)
    set_body(study, arm, massless=True)
    set_body(study, water, density=1000)
    set_joint(study, course, drive=Drive(velocity=SPEED))
    for name, y in (("PortSpring", 122), ("StarboardSpring", -122)):
        ends = in_metres((380, y, 125)), in_metres((380, math.copysign(25, y), 125))
        add(study, SpringDamper(name, bodies=("Ship", "Arm"), points=ends, stiffness=10))
    add(study, TorsionSpring("YawSpring", joint="Yaw", stiffness=0.2, rest_angle=0))
    bow = AHEAD * math.cos(math.radians(YAW)), AHEAD * math.sin(math.radians(YAW)), 0
    add(study, Drag("Drag", body="Boat", point=in_metres(bow), damping=4))
    return builder.finish()


def _hull(stern: float, bow: float, beam: float, height: float) -> Part.Shape:
    """The part of a hull that is above the water. `beam` is half its width."""
    shoulder = stern + 0.55 * (bow - stern)
    sides = [
        Part.Arc(*map(vector, ((shoulder, y, 0), ((shoulder + bow) / 2, 0.76 * y, 0), (bow, 0, 0)))).toShape()
        for y in (-beam, beam)
    ]
    aft = [(shoulder, -beam, 0), (stern, -beam, 0), (stern, beam, 0), (shoulder, beam, 0)]
    deck = Part.Wire([sides[0], *Part.makePolygon([vector(corner) for corner in aft]).Edges, sides[1]])
    return Part.Face(deck).extrude(vector((0, 0, height)))
