"""A Geneva drive, which turns a wheel of four slots by a quarter for each turn of its driver."""

from __future__ import annotations

import math

from ..document.session import App, Part
from ..document.study import add, create_study, profiles_between, set_body, set_joint
from ..model import Drive
from .building import BLUE, FRONT, ORANGE, ORIGIN, RED, YELLOW, Builder, Y, Z, fused, paint, turned
from .plates import arc, at, disc, line, plate, polar, stand

CENTRES, PIN, LOCK = 100.0, 6.0, 58.0  # mm
CRANK = CENTRES / math.sqrt(2)  # so that the pin enters each slot along it
LOCK_PLAY = 0.02
_WHEEL, _RAISED, _PLATE = (-9.0, -1.0), (-10.0, 0.0), (0.0, 6.0)

DESCRIPTION = """\
The driver turns once at 60 rpm. From 135 to 225 degrees its pin runs in one of the four slots, and for the \
rest of the turn its raised disc locks the wheel. One contact between the two parts' outlines does both. The \
pin fits its slot, and the disc has 0.02 mm of play.

Look at Wheel.position: it advances by 90 degrees. With q the driver's angle from the line of centres, the \
engaged wheel is at 45 degrees + atan(sin q / (sqrt 2 - cos q)). Wheel.velocity peaks at 1 + sqrt 2 = 2.414 \
times the driver's. Driver.effort changes sign there, as the pin goes over to the slot's other wall."""


def build() -> App.Document:
    builder, hub = Builder("Geneva"), complex(CENTRES)
    posts = [disc(8, 0j, (-18, 12)), disc(7, hub, (-19, 12)), disc(13, hub, (-1, 12)), disc(20, 0j, (6, 12))]
    frame = builder.part("Frame", stand(-60 - 95j, 150 + 36j, (12, 22), *posts), grounded=True)

    # The disc is cut away over the quarter of a turn in which the wheel moves.
    relief = abs(polar(LOCK, 45) - CENTRES)
    lock = disc(LOCK, 0j, _RAISED).cut(disc(relief, -hub, _RAISED))
    peg = disc(PIN, complex(-CRANK), (-12, 0))
    whole = fused(
        disc(CRANK + 11, 0j, _PLATE), lock, peg, disc(15, 0j, (-16, 0)), holes=[disc(8, 0j, (-16, 6))]
    )
    crank = builder.part("Crank", whole, colour=ORANGE)
    paint(crank, (peg, RED), (lock, YELLOW))
    cross = fused(plate(_star(), _WHEEL), disc(13, 0j, (-17, -1)), holes=[disc(7, 0j, (-17, -1))])
    star = builder.part("Star", cross, turned(at(hub), Z, 0), BLUE)
    # Each joint counts the way in which it turns.
    driver = builder.joint("Revolute", "Driver", frame, crank, ORIGIN, Y)
    builder.joint("Revolute", "Wheel", frame, star, at(hub), FRONT)
    document = builder.finish()

    study = create_study(document, description=DESCRIPTION, step=1 / 360, tolerance=1e-8)
    set_body(study, [frame, crank, star], density=7850)
    set_joint(study, driver, drive=Drive(position="60 rpm * t"))
    add(study, profiles_between(study, "Drive", star, crank))
    return builder.finish()


def _star() -> list[Part.Edge]:
    """A slot on each diagonal, and a hollow for the locking disc between each two."""
    bottom, hollow = CENTRES - CRANK - 1, LOCK + LOCK_PLAY
    rim = math.hypot(CRANK, PIN)
    # From a slot to its own corners, and to where the hollow meets the rim.
    mouth = math.degrees(math.atan2(PIN, CRANK))
    horn = 45 - math.degrees(math.acos((rim**2 + CENTRES**2 - hollow**2) / (2 * rim * CENTRES)))
    edges = []
    for quarter in range(4):
        slot, centre = polar(1, 45 + 90 * quarter), polar(CENTRES, 90 + 90 * quarter)
        right, left = (slot * complex(CRANK, side * PIN) for side in (-1, 1))
        floor = [slot * (bottom + PIN * way) for way in (-1j, -1, 1j)]
        land = [polar(rim, angle) for angle in (mouth, (mouth + horn) / 2, horn)]
        near, far = [slot * p for p in land], [1j * slot * p.conjugate() for p in land[::-1]]
        edges += [
            line(right, floor[0]),
            arc(*floor),
            line(floor[2], left),
            arc(*near),
            arc(near[2], centre * (1 - hollow / CENTRES), far[0]),
            arc(*far),
        ]
    return edges
