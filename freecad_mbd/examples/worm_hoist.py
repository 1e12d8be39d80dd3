"""A worm drive winds a load up on a cable, lets it down again, and holds it by self-locking."""

from __future__ import annotations

import math

import numpy as np
import Part

from ..document.session import App
from ..document.study import add, create_study, set_body, set_joint
from ..model import Cable, Drive, Friction, Switch, Waypoint
from ..model.laws import Moves, Segment
from ..spatial.vec3 import scaled
from .building import (
    BLUE,
    FRONT,
    GREEN,
    ORANGE,
    ORIGIN,
    PALE,
    RED,
    YELLOW,
    Builder,
    X,
    Y,
    Z,
    box,
    cylinder,
    frame,
    fused,
    paint,
    pin,
    revolved,
    turned,
)
from .teeth import gear_outline, spur_gear, worm

MODULE, TEETH = 4.0, 30  # mm; the worm has one start
WORM, DRUM = 20.0, 40.0  # the worm's pitch radius, and the drum's to the middle of the cable
_HEIGHT = WORM + MODULE * TEETH / 2  # of the worm's axis above the wheel's
_HOOK = (DRUM, -70.0, -290.0)
_FLOOR = -450.0

DESCRIPTION = """\
A worm of one start turns a wheel of 30 teeth, whose drum of radius R = 40 mm lifts 10 kg on a cable. The \
motor winds the load up for 2 s and down for 1.5 s, and is then switched off. The flanks have a friction \
coefficient mu = 0.12 and a pressure angle p = 20 deg. The Gears joint holds only 1 and 30: the pitch radii, \
r = 20 mm and 60 mm, and the lead angle, tan a = 0.1, come from the solids.

Look at Motor.effort while Motor.velocity is steady. The wheel's teeth carry F = 98.1 N * 40/60 = 65.4 N, \
which is the worm's thrust, Motor.force.axial. With tan f = mu / cos p, raising takes F r tan(f + a) = \
0.3017 N m, an efficiency of 43 %, and lowering takes F r tan(f - a) = 0.0358 N m the other way. Since f is \
above a, the drive locks itself: after 3.5 s Load.z stays as it is. With mu = 0.08 the load runs down."""


def build() -> App.Document:
    builder = Builder("WormHoist")
    stand = builder.part("Frame", _stand(), grounded=True)

    length = 4 * math.pi * MODULE
    thread = worm(MODULE, WORM, length).translated((0, 0, -length / 2))
    coupling, key = cylinder(17, (0, 0, -68), (0, 0, -48)), box((8, 8, 20), (17, 0, -58))
    shaft = cylinder(10, (0, 0, -100), (0, 0, 100))
    screw = builder.part(
        "Worm", fused(thread, shaft, coupling, key), frame((0, 0, _HEIGHT), X, (0, 0, -1)), ORANGE
    )
    paint(screw, (key, RED), (coupling, PALE))

    # Straight teeth are drawn thin, so that they clear the thread.
    teeth = spur_gear(gear_outline(MODULE, TEETH, half_step=True, thickness=0.4), 20).translated((0, 0, -10))
    rim = [
        (0, -100),
        (48, -100),
        (48, -95),
        (DRUM - 1, -95),
        (DRUM - 1, -45),
        (48, -45),
        (48, -40),
        (14, -40),
    ]
    drum = revolved([(r, 0, z) for r, z in (*rim, (14, 60), (0, 60))], Z)
    windows = [cylinder(9, (x, y, -110), (x, y, 10)) for x, y in ((26, 0), (-26, 0), (0, 26), (0, -26))]
    wheel = builder.part("Wheel", fused(teeth, drum, holes=windows), frame(ORIGIN, Y, Z), YELLOW)
    paint(wheel, (drum, BLUE))

    weight = [(0, 0), (6, 0), (6, -22), (50, -22), (58, -30), (58, -142), (0, -142)]
    load = builder.part("Load", revolved([(r, 0, z) for r, z in weight], Z), turned(_HOOK, Z, 0), GREEN)

    motor = builder.joint("Revolute", "Motor", stand, screw, (-85, 0, _HEIGHT), X)
    builder.joint("Revolute", "Axle", stand, wheel, (0, 45, 0), FRONT)
    mesh = builder.joint(
        "Gears", "Mesh", screw, wheel, (0, 0, _HEIGHT), X, at2=ORIGIN, axis2=Y, Distance=1, Distance2=TEETH
    )
    document = builder.finish()

    study = create_study(document, description=DESCRIPTION, end_time=4.5, step=0.001, tolerance=1e-9)
    set_body(study, [stand, wheel], density=7850)
    # The worm is balanced, and carries the motor's rotor.
    set_body(study, screw, mass=1.2, com=(0, 0, _HEIGHT / 1000), inertia=np.diag([2e-4, 3e-3, 3e-3]))
    set_body(study, load, mass=10, support="free")
    moves = [Segment("trapezoid", travel=360 * turns, duration=time) for turns, time in ((20, 2), (-10, 1.5))]
    set_joint(study, motor, drive=Drive(position=Moves(tuple(moves), unit="deg"), switch=Switch(off=3.5)))
    set_joint(study, mesh, friction=Friction(static=0.12))
    winding = Waypoint("Wheel", (0, _HOOK[1] / 1000, 0), radius=DRUM / 1000, axis=Y)
    add(study, Cable("Rope", route=(winding, Waypoint("Load", scaled(_HOOK, 0.001)))))
    return builder.finish()


def _stand() -> Part.Shape:
    """A column on a foot, with a bearing on each side of the worm and the motor on the left."""
    top = _HEIGHT + 25
    column = box((90, 30, top - _FLOOR), (0, 45, (top + _FLOOR) / 2))
    bearings = [box((20, 85, 50), (x, 17.5, _HEIGHT)) for x in (-85, 85)]
    bores = [cylinder(10, (-101, 0, _HEIGHT), (101, 0, _HEIGHT)), pin(14, 0, 0, (30, 60))]
    return fused(
        column,
        box((190, 30, 50), (0, 45, _HEIGHT)),
        box((260, 240, 14), (0, -30, _FLOOR - 7)),
        cylinder(36, (-185, 0, _HEIGHT), (-95, 0, _HEIGHT)),
        *bearings,
        holes=bores,
    )
