"""Loose parts slide down a chute, and come to rest in a bin. There is no joint: the parts only collide."""

from __future__ import annotations

from ..document.session import App
from ..document.study import create_study, set_body, set_collision
from ..model import Friction
from . import machine_parts
from .building import BLUE, GREEN, ORANGE, PALE, RED, YELLOW, Builder, Y, Z, box, fused, turned

_PARTS = (
    ("Bracket", machine_parts.bracket, BLUE),
    ("Nut", machine_parts.plain_nut, ORANGE),
    ("Channel", machine_parts.channel, GREEN),
    ("Screw", machine_parts.plain_screw, RED),
    ("Cup", machine_parts.cup, YELLOW),
)

DESCRIPTION = """\
Ten steel parts start at rest on a chute that slopes by a = 25 deg. They touch it, the bin and each other \
by their own solids, with a friction coefficient mu = 0.3.

Look at Bracket1.speed and ground.force.z. On the chute every part gains speed at g (sin a - mu cos a) = \
1.479 m/s^2. In the end the bin bears the weight of them all. How they lie in it depends on the smallest \
change, as with real parts. With mu above tan a = 0.466 nothing moves."""


def build() -> App.Document:
    builder = Builder("Chute")
    slope = turned((-75, 0, 75), Y, 25)  # its origin is the middle of the chute's lip
    trough = fused(box((250, 84, 16), (-125, 0, 6)), holes=[box((260, 80, 20), (-125, 0, 10))])
    chute = builder.part("Chute", trough, slope, PALE, grounded=True)
    container = builder.part("Bin", machine_parts.open_box(170, 55, 3), grounded=True)
    if container.ViewObject:
        container.ViewObject.Transparency = 70
    parts = []
    for index in range(10):
        name, make, colour = _PARTS[index % len(_PARTS)]
        shape = make()
        at = (-35 - 48 * (index // 2), 38 * (index % 2) - 19, -shape.BoundBox.ZMin)
        label = f"{name}{1 + index // len(_PARTS)}"
        parts.append(builder.part(label, shape, slope * turned(at, Z, 17 * index), colour))
    document = builder.finish()

    study = create_study(document, description=DESCRIPTION, end_time=1.5, step=0.004, tolerance=1e-5)
    set_body(study, [chute, container], density=7850)
    set_body(study, parts, density=7850, support="free")
    set_collision(study, friction=Friction(static=0.3))
    return builder.finish()
