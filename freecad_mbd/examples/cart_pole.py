"""A pole on a cart, which falls unless cart_pole_regulator.py balances it."""

from __future__ import annotations

from ..document.session import App
from ..document.study import add, create_study, set_body, set_joint
from ..model import Effort, Limits
from .building import BLUE, FRONT, ORANGE, Builder, X, box, cylinder, fused, pin, turned

LEAN = 12.0  # degrees from upright
LENGTH, HEIGHT, SPAN = 500.0, 600.0, 800.0  # mm: of the pole, of the rail, and of half the rail
ALUMINIUM = 2700.0  # kg/m^3

DESCRIPTION = """\
A pole of 500 mm stands on a cart and leans by 12 degrees. The force Push moves the cart along its rail. \
It is zero in the study, so a plain run shows the pole fall and swing.

A script balances it. It designs a regulator on the linear model of the upright pole, steps the simulation \
at 200 Hz, and stores the result in this study. Enter this in the Python console, and then press Play:

from freecad_mbd.examples import cart_pole_regulator
cart_pole_regulator.balance_study(App.ActiveDocument.Study)

Look at Hinge.position, Rail.position and Push.effort. The cart catches the pole, and then goes to 400 mm \
and to -400 mm. It starts each move the wrong way, so that the pole leans to where it must go."""


def build() -> App.Document:
    builder = Builder("CartPole")
    hinge = (0, 0, HEIGHT)
    stand = builder.part(
        "Stand",
        fused(
            box((2 * SPAN, 20, 30), hinge),
            *(box((40, 40, HEIGHT + 30), (x, 0, (HEIGHT + 30) / 2)) for x in (-SPAN, SPAN)),
            *(box((80, 300, 20), (x, 0, 10)) for x in (-SPAN, SPAN)),
        ),
        grounded=True,
    )
    cart = builder.part(
        "Cart",
        fused(box((140, 60, 80)), pin(8, 0, 0, (-62, -30)), holes=[box((140, 20, 30))]),
        turned(hinge, FRONT, 0),
        BLUE,
    )
    pole = builder.part(
        "Pole",
        fused(
            cylinder(8, (0, -48, 0), (0, -48, LENGTH)),
            pin(20, 0, 0, (-58, -38)),
            pin(30, 0, LENGTH, (-60, -36)),
            holes=[pin(8, 0, 0, (-58, -38))],
        ),
        turned(hinge, FRONT, LEAN),
        ORANGE,
    )
    rail = builder.joint("Slider", "Rail", stand, cart, hinge, X)
    builder.joint("Revolute", "Hinge", cart, pole, (0, -48, HEIGHT), FRONT, angle=LEAN)
    document = builder.finish()

    study = create_study(document, description=DESCRIPTION, end_time=4, step=0.01)
    for part in (stand, cart, pole):
        set_body(study, part, density=ALUMINIUM)
    reach = (SPAN - 90) / 1000  # at which the cart meets a post
    set_joint(study, rail, limits=Limits(min=-reach, max=reach))
    add(study, Effort("Push", joint="Rail", effort=0))
    return builder.finish()
