"""A ring that lands on rough ground without spin. It has no joint: only its contact holds it."""

from __future__ import annotations

from ..document.session import App
from ..document.study import add, contact_between, create_study, set_body
from ..model import Friction
from .building import (
    BLUE,
    ORIGIN,
    PALE,
    YELLOW,
    Builder,
    Y,
    Z,
    box,
    cylinder,
    fused,
    paint,
    pick,
    pin,
    revolved,
    turned,
)
from .ideal import thin_ring

MASS = 1.0  # kg
RADIUS = 150.0  # mm
SPEED = 2.0  # m/s

DESCRIPTION = """\
A ring of 1 kg and radius 150 mm starts along the ground at v = 2 m/s, without spin. The friction \
coefficient is mu = 0.25. The study replaces the mass of the solid with that of a thin ring: the spokes \
only show it turning.

Look at Ring.vx, Ring.wy and Tread.slip. Friction slows the ring and spins it up until it rolls, from \
v / (2 mu g) = 0.40775 s on. It then keeps half its speed, 1 m/s, whatever the coefficient."""


def build() -> App.Document:
    builder = Builder("SkiddingRing")
    centre = (0, 0, RADIUS)
    road = builder.part("Road", box((1650, 300, 20), (600, 0, -10)), colour=PALE, grounded=True)
    # The tread is crowned, so that it touches the road along one circular edge.
    section = [(0, 0), (-5, 14), (-16, 14), (-16, -14), (-5, -14)]
    rim = revolved([(RADIUS + depth, y, 0) for depth, y in section], Y)
    spokes = [cylinder(4, ORIGIN, (0, 0, RADIUS - 10)).rotated(ORIGIN, Y, angle) for angle in (0, 120, 240)]
    ring = builder.part("Ring", fused(rim, *spokes, pin(14, 0, 0, (-9, 9))), turned(centre, Z, 0), BLUE)
    paint(ring, (spokes[0], YELLOW))
    document = builder.finish()

    study = create_study(document, description=DESCRIPTION, end_time=1, step=0.005, tolerance=1e-9)
    set_body(study, ring, support="free", velocity=(SPEED, 0, 0), **thin_ring(MASS, RADIUS, centre, Y))
    set_body(study, road, density=2400)
    picks = pick(ring, "Edge", (0, 0, -RADIUS)), pick(road, "Face", ORIGIN)
    add(study, contact_between(study, "Tread", *picks, simple=True, friction=Friction(static=0.25)))
    return builder.finish()
