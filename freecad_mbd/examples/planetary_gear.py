"""A planetary gear with a fixed ring, driven at the sun and loaded at the carrier."""

from __future__ import annotations

import math

import Part

from ..document.session import App
from ..document.study import add, create_study, set_body, set_joint
from ..model import Drive, Torque
from .building import BLUE, GREEN, ORANGE, ORIGIN, Builder, Z, box, cylinder, fused, turned
from .teeth import gear_outline, spur_gear

MODULE = 2.0  # mm
SUN, PLANET, RING = 20, 20, 60  # teeth
PLANETS = 4
THICKNESS = 12.0

DESCRIPTION = """\
A sun of 20 teeth drives four planets of 20 teeth inside a fixed ring of 60. The sun turns at \
60 rpm, and a torque of 8 N m holds the carrier back. The run is one turn of the carrier.

Look at Input.effort and Output.velocity. The ratio is 1 + 60/20 = 4: the carrier turns at 15 rpm \
and the sun needs 2 N m. Rigid planets could share the load in any way, so their own loads are \
marked as undetermined."""


def build() -> App.Document:
    builder = Builder("PlanetaryGear")
    sun_radius, planet_radius, ring_radius = (MODULE * teeth / 2 for teeth in (SUN, PLANET, RING))
    orbit = sun_radius + planet_radius
    angles = [math.tau * index / PLANETS for index in range(PLANETS)]
    centres = [(orbit * math.cos(angle), orbit * math.sin(angle), 0.0) for angle in angles]

    cavity = _gear(RING, half_step=True, tip=1.25, root=0.8)
    ring = builder.part(
        "Ring",
        fused(_post(72, ORIGIN, -6, THICKNESS), holes=[cavity, _post(6, ORIGIN, -6, 0)]),
        grounded=True,
    )
    sun = builder.part("Sun", fused(_gear(SUN), _post(6, ORIGIN, -30, 0)), colour=ORANGE)
    arms = [box((2 * orbit, 10, 5), (0, 0, 16.5)), box((10, 2 * orbit, 5), (0, 0, 16.5))]
    pins = [_post(radius, at, low, 19) for at in centres for radius, low in ((5, 0), (8, 14))]
    carrier = builder.part("Carrier", fused(_post(7, ORIGIN, 14, 45), *arms, *pins), colour=GREEN)
    wheel = fused(_gear(PLANET, half_step=True), holes=[_post(5, ORIGIN, 0, THICKNESS)])
    planets = [builder.part(f"Planet{n}", wheel, turned(at, Z, 0), BLUE) for n, at in enumerate(centres, 1)]

    drive = builder.joint("Revolute", "Input", ring, sun)
    builder.joint("Revolute", "Output", ring, carrier)
    for n, (planet, at) in enumerate(zip(planets, centres, strict=True), 1):
        builder.joint("Revolute", f"Bearing{n}", carrier, planet, at)
        builder.joint(
            "Gears", f"SunMesh{n}", sun, planet, at2=at, Distance=sun_radius, Distance2=planet_radius
        )
        # An internal gear turns the same way as its pinion, which one flipped axis expresses.
        builder.joint(
            "Gears",
            f"RingMesh{n}",
            ring,
            planet,
            axis=(0, 0, -1),
            at2=at,
            axis2=Z,
            Distance=ring_radius,
            Distance2=planet_radius,
        )
    document = builder.finish()

    study = create_study(document, description=DESCRIPTION, analysis="kinematic", end_time=4, step=0.01)
    set_body(study, [ring, sun, carrier, *planets], density=7850)
    set_joint(study, drive, drive=Drive(position="60 rpm * t"))
    add(study, Torque("Load", body="Carrier", vector=(0, 0, -8)))
    return builder.finish()


def _post(radius: float, at: tuple[float, float, float], bottom: float, top: float) -> Part.Shape:
    return cylinder(radius, (at[0], at[1], bottom), (at[0], at[1], top))


def _gear(teeth: int, half_step: bool = False, tip: float = 1.0, root: float = 1.25) -> Part.Shape:
    return spur_gear(gear_outline(MODULE, teeth, half_step, tip, root), THICKNESS)
