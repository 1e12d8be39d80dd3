"""A disc that a motor on a loose arm spins against the inside of a rough drum."""

from __future__ import annotations

from ..document.session import App
from ..document.study import add, contact_between, create_study, set_body, set_joint
from ..model import Drive, Friction, PinSlot
from .building import (
    BLUE,
    FRONT,
    ORANGE,
    ORIGIN,
    PALE,
    YELLOW,
    Builder,
    Z,
    box,
    fused,
    paint,
    pick,
    pin,
    turned,
)
from .ideal import thin_disc

MASS = 1.5  # kg
ARM, RADIUS = 200.0, 70.0  # mm
RATE = -25.0  # rad/s of the disc against the arm: clockwise from the front

DESCRIPTION = """\
A disc of 1.5 kg and radius r = 70 mm lies in a drum of radius R + r = 270 mm, with a friction coefficient \
mu = 0.3. A motor spins it at 25 rad/s against an arm, whose slot slides and turns on a pin at the drum's \
centre. The study replaces the masses of the solids: the disc is uniform, and the arm and its motor are \
massless.

Look at Slot.position.turn, which is the arm's angle q from straight down, Rim.normal, Motor.effort and \
Slot.force. The disc always slips, so N = m (R q'^2 + g cos q) and (r^2 + 2 R^2) q'' = 2 (R + r) mu N / m \
- 2 g R sin q. The motor gives G = mu N r - m r^2 q'' / 2, and the slot carries G / R. At the start N is \
14.715 N, q'' is 18.719 rad/s^2 and G is 0.24022 N m. The arm swings about \
tan q = mu (R + r) / R, or 22.048 degrees. Motor.effort counts anticlockwise, so it shows -G."""


def build() -> App.Document:
    builder = Builder("DiscInDrum")
    bore, centre = ARM + RADIUS, (0, 0, -ARM)
    cavity = pin(bore, 0, 0, (-25, 25))
    shell = fused(
        pin(bore + 20, 0, 0, (-25, 37)),
        box((240, 62, 80), (0, 6, -bore - 10)),
        box((460, 220, 24), (0, 6, -bore - 62)),
        holes=[cavity],
    )
    drum = builder.part("Drum", fused(shell, pin(20, 0, 0, (-28, 25)), pin(8, 0, 0, (-48, 0))), grounded=True)
    paint(drum, (pin(bore, 0, 0, (24, 25)), PALE))
    stripe = box((44, 4, 12), (40, -18, 0))
    disc = builder.part(
        "Disc",
        fused(pin(RADIUS, 0, 0, (-18, 18)), pin(7, 0, 0, (-42, 0)), stripe),
        turned(centre, Z, 0),
        ORANGE,
    )
    paint(disc, (stripe, YELLOW))
    plate = (-42, -30)
    arm = builder.part(
        "Arm",
        fused(
            box((36, 12, ARM + 30), (0, -36, 15 - ARM / 2)),
            pin(18, 0, 30, plate),
            pin(26, 0, -ARM, (-85, -30)),
            holes=[
                box((16, 12, 60), (0, -36, 0)),
                *(pin(8, 0, z, plate) for z in (-30, 30)),
                pin(7, 0, -ARM, plate),
            ],
        ),
        colour=BLUE,
    )
    motor = builder.joint("Revolute", "Motor", arm, disc, centre, FRONT)
    document = builder.finish()

    study = create_study(document, description=DESCRIPTION, end_time=3, step=0.005, tolerance=1e-9)
    set_body(study, disc, angular_velocity=(0, -RATE, 0), **thin_disc(MASS, RADIUS, centre, FRONT))
    set_body(study, arm, massless=True)
    set_body(study, drum, density=7850)
    set_joint(study, motor, drive=Drive(velocity=RATE))
    # The joint measures the drum's pin against the arm, so its axis is reversed to give the arm's angle.
    add(study, PinSlot("Slot", bodies=("Arm", "Drum"), point=ORIGIN, axis=Z, axis2=(0, 1, 0)))
    picks = pick(disc, "Face", (-RADIUS, 0, 0)), pick(drum, "Face", (-bore, 0, 0))
    add(study, contact_between(study, "Rim", *picks, simple=True, friction=Friction(static=0.3)))
    return builder.finish()
