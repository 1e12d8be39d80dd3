"""A nut winds itself down a real thread. There is no screw joint: the flanks alone make it turn."""

from __future__ import annotations

from ..document.session import App
from ..document.study import create_study, set_body, set_collision
from ..model import Friction
from .building import ORANGE, PALE, RED, Builder, box, paint, turned
from .machine_parts import hexagon, threaded_nut, threaded_rod

PITCH = 1.5  # mm

DESCRIPTION = """\
A steel nut, 16 mm across its flats, sits on an M10 x 1.5 bolt with 0.1 mm of radial play. It drops onto \
the flanks, and without friction it then spins down them.

Look at Nut.z and Nut.wz. With p = 1.5 mm / (2 pi), the nut sinks at g / (1 + I / (m p^2)) = 12.03 mm/s^2. \
The study "With friction" has mu = 0.1, and there the nut holds: the thread locks itself above mu = 0.048."""


def build() -> App.Document:
    builder = Builder("NutOnThread")
    bolt = builder.part("Bolt", threaded_rod(10, PITCH, 16, -10 * PITCH), colour=PALE, grounded=True)
    under_bolt = turned((0, 0, -11 * PITCH - 6.4), (0, 0, 1), 0)
    head = builder.part("Head", hexagon(16, 6.4), under_bolt, PALE, grounded=True)
    nut = builder.part("Nut", threaded_nut(10, PITCH, 16, 6, 0.1), colour=ORANGE)
    paint(nut, (box((20, 1, 8), (0, -8, 3)), RED))
    document = builder.finish()

    for label, friction, end_time in (("Study", None, 1.2), ("With friction", Friction(static=0.1), 0.3)):
        study = create_study(document, label=label, description=DESCRIPTION, end_time=end_time, step=0.004)
        set_body(study, [bolt, head], density=7850)
        set_body(study, nut, density=7850, support="free")
        set_collision(study, friction=friction)
    return builder.finish()
