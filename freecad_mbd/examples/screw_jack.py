"""A screw jack with a square thread, which raises its load, lowers it, and holds it unaided."""

from __future__ import annotations

from ..document.session import App
from ..document.study import add, create_study, set_body, set_joint
from ..model import Drive, Force, Friction, Switch
from ..model.laws import Moves, Segment
from .building import BLUE, ORANGE, ORIGIN, PALE, RED, Builder, Z, cylinder, fused, paint, revolved, sphere

LEAD, MEAN_RADIUS = 4.0, 9.0  # mm
_TOP = 110.0  # of the nut

DESCRIPTION = """\
A square thread of mean radius r = 9 mm and lead 4 mm, with a friction coefficient mu = 0.15, carries \
W = 1000 N. It is turned up six turns and down three, and let go at 6 s. The study leaves out gravity, so \
that only the load counts. The thread is drawn as rings.

Look at Thread.effort while Thread.velocity is steady. With the lead angle tan a = 4 mm / (2 pi r) and \
tan f = mu, raising takes W r tan(f + a) = 2.008 N m, and lowering W r tan(f - a) = 0.706 N m the other \
way. Since f is above a, the jack locks itself: once it is let go, Thread.stuck is 1. With a lead of 20 mm \
it takes 4.787 N m to raise, and runs down unless 1.741 N m holds it."""


def build() -> App.Document:
    builder = Builder("ScrewJack")
    crest, root = MEAN_RADIUS + LEAD / 4, MEAN_RADIUS - LEAD / 4
    wall = [(crest, _TOP), (22, _TOP), (22, 96), (17, 92), (28, 16), (46, 8), (46, 0), (crest, 0)]
    body = builder.part("Body", revolved([(r, 0, z) for r, z in wall], Z), colour=BLUE, grounded=True)

    rings = [
        (radius, 70 + LEAD * (turn + step))
        for turn in range(16)
        for radius, step in ((crest, 0), (crest, 0.5), (root, 0.5), (root, 1))
    ]
    head = [(15, 134), (15, 158), (9, 160), (9, 163), (22, 170), (22, 175), (0, 175), (0, 70)]
    spindle = revolved([(r, 0, z) for r, z in (*rings, *head)], Z)
    bar = cylinder(4, (-45, 0, 146), (95, 0, 146))
    knobs = [sphere(7, (x, 0, 146)) for x in (-45, 95)]
    screw = builder.part("Screw", fused(spindle, bar, *knobs), colour=ORANGE)
    paint(screw, (bar, PALE), *((knob, RED) for knob in knobs))
    # A cylindrical joint and a screw between the same two parts are read as one joint.
    thread = builder.joint("Cylindrical", "Thread", body, screw, (0, 0, _TOP), Z)
    builder.joint("Screw", "Lead", body, screw, (0, 0, _TOP), Z, Distance=LEAD)
    document = builder.finish()

    study = create_study(
        document, description=DESCRIPTION, gravity=ORIGIN, end_time=7, step=0.01, tolerance=1e-9
    )
    set_body(study, [body, screw], density=7850)
    up, down = (Segment("trapezoid", travel=360 * turns, duration=time) for turns, time in ((6, 4), (-3, 2)))
    hand = Drive(position=Moves((up, down), unit="deg"), switch=Switch(off=6))
    set_joint(study, thread, drive=hand, friction=Friction(static=0.15, radius=MEAN_RADIUS / 1000))
    add(study, Force("Load", body="Screw", point=(0, 0, 0.175), vector=(0, 0, -1000)))
    return builder.finish()
