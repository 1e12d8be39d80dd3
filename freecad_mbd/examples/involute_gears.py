"""Two spur gears that drive each other by their teeth alone, and cross their backlash when they reverse."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from ..document.session import App, Part
from ..document.study import add, create_study, profiles_between, set_body, set_joint
from ..model import Drive, Friction
from ..model.laws import Moves, Segment
from .building import BLUE, FRONT, ORANGE, ORIGIN, Builder, Y, fused, turned
from .ideal import IDEAL_BEARING
from .plates import arc, at, disc, line, plate, polar, spline, stand

MODULE, BACKLASH = 4.0, 0.3  # mm; the backlash is along the pitch circles
PINION, GEAR = 20, 30  # teeth
PRESSURE_ANGLE = math.radians(20)
_FACE = (-7.0, 7.0)
_FIRST_ROLL = 0.06  # rad; the involute starts here, which is below where the other gear's tips reach

DESCRIPTION = """\
A pinion of 20 teeth drives a gear of 30, with a module of 4 mm, a pressure angle of 20 degrees and 0.3 mm \
of backlash. There is no gear joint: only the contact of the involute flanks passes the motion on. A brake \
holds the gear back. The pinion makes one turn, mostly at 60 rpm, and then turns back.

Look at Output.position against Input.position: the ratio is 2/3 while one or two pairs of teeth touch. On \
the way back the gear waits until the pinion has crossed the backlash, so it ends 0.3 mm / 60 mm = 0.005 rad \
from where it began. Mesh.sliding_speed shows how the flanks rub."""


def build() -> App.Document:
    builder, hub = Builder("InvoluteGears"), complex(MODULE * (PINION + GEAR) / 2)
    posts = [disc(radius, centre, y) for centre in (0j, hub) for radius, y in ((8, (-17, 16)), (15, (7, 16)))]
    frame = builder.part("Frame", stand(-35 - 78j, hub + 45 + 30j, (16, 26), *posts), grounded=True)
    pinion = builder.part("Pinion", _wheel(PINION, [disc(4, 25j, _FACE)]), colour=ORANGE)
    windows = [disc(11, polar(35, 60 * sixth), _FACE) for sixth in range(6)]
    # A gap faces the pinion's first tooth, and then the gear is turned back until their flanks touch.
    lag = math.degrees(BACKLASH / (MODULE * GEAR))
    gear = builder.part("Gear", _wheel(GEAR, windows), turned(at(hub), FRONT, 180 / GEAR + lag), BLUE)
    # Each joint counts the way in which it first turns.
    drive = builder.joint("Revolute", "Input", frame, pinion, ORIGIN, FRONT)
    output = builder.joint("Revolute", "Output", frame, gear, at(hub), Y)
    document = builder.finish()

    study = create_study(document, description=DESCRIPTION, end_time=2.5, step=0.002, tolerance=1e-8)
    set_body(study, [frame, pinion, gear], density=7850)
    turns = [Segment("trapezoid", travel=travel, duration=1.25, ramp=0.2) for travel in (360, -360)]
    set_joint(study, drive, drive=Drive(position=Moves(tuple(turns), unit="deg")))
    set_joint(study, output, friction=Friction(static=0.1, radius=0.008, preload=1000), **IDEAL_BEARING)
    add(study, profiles_between(study, "Mesh", gear, pinion))
    return builder.finish()


def _wheel(teeth: int, windows: list[Part.Shape]) -> Part.Shape:
    """A gear with a tooth on its x axis, thinned by half of the backlash."""
    pitch = MODULE * teeth / 2
    base, root = pitch * math.cos(PRESSURE_ANGLE), pitch - 1.25 * MODULE
    last_roll = math.sqrt(((pitch + MODULE) / base) ** 2 - 1)
    half_tooth = (math.pi * MODULE - BACKLASH) / 4 / pitch + math.tan(PRESSURE_ANGLE) - PRESSURE_ANGLE

    def lower(roll: Any) -> Any:
        return base * (1 - 1j * roll) * np.exp(1j * (roll - half_tooth))

    start, tip = complex(lower(_FIRST_ROLL)), complex(lower(last_roll))
    foot, step = start * root / abs(start), polar(1, 360 / teeth)
    tooth = [
        line(foot, start),
        spline(lower, _FIRST_ROLL, last_roll),
        arc(tip, abs(tip), tip.conjugate()),
        spline(lambda roll: lower(roll).conj(), last_roll, _FIRST_ROLL),
        line(start.conjugate(), foot.conjugate()),
        arc(foot.conjugate(), polar(root, 180 / teeth), foot * step),
    ]
    edges = [
        edge.copy().rotate(ORIGIN, FRONT, 360 * index / teeth) for index in range(teeth) for edge in tooth
    ]
    return fused(plate(edges, _FACE), disc(15, 0j, (-15, 0)), holes=[disc(8, 0j, (-15, 7)), *windows])
