"""The woodpecker toy, with the parameters of Glocker (1995) and without his small angles."""

from __future__ import annotations

import math

import numpy as np

from ..document.session import App
from ..document.study import add, create_study, set_body
from ..model import Friction, PinSlot, PointPlane, Probe, TorsionSpring
from .building import (
    FRONT,
    GREEN,
    ORIGIN,
    RED,
    WOOD,
    YELLOW,
    Builder,
    X,
    Z,
    cone,
    cylinder,
    fused,
    paint,
    pin,
    sphere,
    turned,
    vector,
)
from .ideal import in_metres

POLE, BORE, HALF_HEIGHT = 2.5, 3.1, 5.8  # mm: two radii, and the sleeve's height
HINGE = (10.0, 0.0, 0.0)  # in the sleeve's axes
CENTRE, BEAK = (15.0, 0.0, 0.0), (-5.1, 0.0, 20.0)  # in the bird's axes, from the hinge
# At the start the sleeve's lower edge is on the pole, and the bird leans back. Angles are in rad.
SLEEVE_ANGLE = math.asin(POLE / math.hypot(BORE, HALF_HEIGHT)) - math.atan2(BORE, HALF_HEIGHT)
BIRD_ANGLE, BIRD_RATE, SPEED = -0.2788, -7.4583, -0.3411
_DARK = (0.16, 0.20, 0.28)

DESCRIPTION = """\
A loose sleeve on a pole carries a bird on a torsion spring. The sleeve tilts and jams, the bird swings \
back and frees it, the beak strikes the pole, and the sleeve falls until it jams again. The friction \
coefficient is 0.3, and the beak rebounds by Newton's law with a restitution of 0.5. The study replaces \
the masses of the solids with Glocker's: 0.3 g for the sleeve and 4.5 g for the bird.

Play it slowly, and look at Sleeve.z, LowerEdge.stuck and Beak.impulse. The sleeve first jams at 0.026657 s, \
and the beak first strikes at 0.082694 s. A cycle takes about 0.131 s and 14.5 mm, and after 0.5 s the \
sleeve is 52.432 mm down."""


def build() -> App.Document:
    builder = Builder("Woodpecker")
    on_sleeve = turned(ORIGIN, FRONT, math.degrees(SLEEVE_ANGLE))
    hinge = on_sleeve.multVec(vector(HINGE))
    on_bird = turned(hinge, FRONT, math.degrees(BIRD_ANGLE))
    stand = fused(cylinder(POLE, (0, 0, -90), (0, 0, 35)), cone((30, 26), (0, 0, -96), (0, 0, -90)))
    pole = builder.part("Pole", stand, colour=WOOD, grounded=True)
    ends = (0, 0, -HALF_HEIGHT), (0, 0, HALF_HEIGHT)
    collar = fused(
        cylinder(5, *ends),
        cylinder(0.8, ORIGIN, HINGE),
        pin(1.4, HINGE[0], 0, (-1, 1)),
        holes=[cylinder(BORE, *ends)],
    )
    sleeve = builder.part("Sleeve", collar, on_sleeve, GREEN)
    bird = _bird(builder, on_bird)
    bend = math.degrees(BIRD_ANGLE - SLEEVE_ANGLE)
    builder.joint("Revolute", "Hinge", sleeve, bird, hinge, FRONT, angle=bend)
    document = builder.finish()

    study = create_study(
        document, description=DESCRIPTION, impact_law="newton", end_time=0.5, step=0.001, tolerance=1e-10
    )
    centre, beak = (in_metres(on_bird.multVec(vector(point))) for point in (CENTRE, BEAK))
    spin, fall = np.multiply(FRONT, BIRD_RATE), np.multiply(Z, SPEED)
    swing = np.cross(spin, np.subtract(centre, in_metres(hinge)))
    set_body(study, sleeve, mass=3e-4, com=ORIGIN, inertia=5e-9 * np.eye(3), velocity=fall)
    set_body(study, bird, mass=4.5e-3, com=centre, inertia=7e-7 * np.eye(3))
    set_body(study, bird, velocity=fall + swing, angular_velocity=spin)
    set_body(study, pole, density=700)
    add(
        study,
        PinSlot(
            "Guide", bodies=("Pole", "Sleeve"), point=ORIGIN, axis=Z, axis2=FRONT, initial=(0, SLEEVE_ANGLE)
        ),
    )
    add(study, TorsionSpring("Spring", joint="Hinge", stiffness=0.0056, rest_angle=0))
    lower, upper = (in_metres(on_sleeve.multVec(vector((BORE, 0, z)))) for z in (-HALF_HEIGHT, HALF_HEIGHT))
    for name, body, point in (
        ("Beak", "Bird", beak),
        ("LowerEdge", "Sleeve", lower),
        ("UpperEdge", "Sleeve", upper),
    ):
        contact = PointPlane(
            name,
            body=body,
            other="Pole",
            point=point,
            plane_point=in_metres((POLE, 0, 0)),
            plane_normal=X,
            friction=Friction(static=0.3),
            restitution=0.5 if body == "Bird" else 0.0,
        )
        add(study, contact)
    add(study, Probe("BeakTip", body="Bird", point=beak))
    return builder.finish()


def _bird(builder: Builder, placement: App.Placement) -> App.DocumentObject:
    neck = (10, 0, 19)
    head, beak = sphere(5.5, neck), cone((2.4, 0), (7, 0, 19.2), BEAK)
    crest = cone((3.5, 0), (11, 0, 21), (19, 0, 26))
    eyes = [sphere(1.1, (7.8, y, 20.5)) for y in (-4.2, 4.2)]
    trunk = (
        sphere(8, CENTRE),
        cone((7.6, 3.6), (14.6, 0, 1.5), (10.6, 0, 16.7)),
        cone((7.4, 1), (15.6, 0, -2.4), (21, 0, -24)),
    )
    shape = fused(*trunk, head, beak, crest, *eyes, cylinder(0.8, (1.4, 0, 0), CENTRE))
    bird = builder.part("Bird", shape, placement, _DARK)
    paint(bird, *((eye, _DARK) for eye in eyes), (beak, YELLOW), (head, RED), (crest, RED))
    return bird
