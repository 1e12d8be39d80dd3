"""A single-cylinder four-stroke engine, whose gas force follows the crank angle."""

from __future__ import annotations

import math

from ..document.session import App, Part
from ..document.study import add, create_study, set_body, set_joint
from ..model import Actuator, Drive, Table
from .building import (
    BLUE,
    FRONT,
    ORANGE,
    ORIGIN,
    PALE,
    Builder,
    Z,
    box,
    cylinder,
    fused,
    pin,
    polygon,
    turned,
    vector,
)

CRANK, ROD, BORE = 40.0, 140.0, 80.0  # mm
CROWN = 30.0  # above the wrist pin
COMPRESSION_RATIO = 9.0
HEAD = CRANK + ROD + CROWN + 2 * CRANK / (COMPRESSION_RATIO - 1)
START = 60.0  # degrees after the top dead centre at which it fires

DESCRIPTION = """\
A four-stroke engine of 80 mm bore and stroke is held at 3000 rpm for two cycles. The gas pushes the \
piston from the head, by a table of pressure over Main.position that repeats every 720 degrees.

Main.effort is the torque of the brake that holds the speed. Its mean is -28.9 N m, and it has half \
orders. Choose Shaking Forces for the loads on the ground. Along the cylinder, the primary force is \
1900 N and the secondary 495 N. The gas has no part in those loads, since it pushes the head as hard \
as the piston, and the brake stands on the same frame."""


def gas_pressure(degrees: float) -> float:
    """Above the atmosphere's, in bar: polytropic strokes, with heat released by Wiebe's law."""
    after_firing = (degrees + 360) % 720 - 360
    angle = math.radians(degrees)
    wrist = CRANK * math.cos(angle) + math.sqrt(ROD**2 - (CRANK * math.sin(angle)) ** 2)
    squeeze = (HEAD - CROWN - ROD + CRANK) / (HEAD - CROWN - wrist)
    burnt = 1 - math.exp(-5 * max((after_firing + 20) / 55, 0.0) ** 3)
    blown_down = 0.5 - 0.5 * math.cos(math.pi * min(max((after_firing - 130) / 90, 0.0), 1.0))
    return (squeeze**1.3 * (1 + 2.8 * burnt) - 1) * (1 - blown_down) if after_firing > -180 else 0.0


def build() -> App.Document:
    builder = Builder("Engine")
    x, z = -CRANK * math.sin(math.radians(START)), CRANK * math.cos(math.radians(START))
    wrist = (0, 0, z + math.sqrt(ROD**2 - x**2))
    lean = math.degrees(math.atan2(wrist[2] - z, -x))

    block = builder.part("Block", _block(), grounded=True)
    crank = builder.part("Crankshaft", _crankshaft(), turned(ORIGIN, FRONT, 90 + START), BLUE)
    rod = builder.part("Rod", _rod(), turned((x, 0, z), FRONT, lean), ORANGE)
    piston = builder.part("Piston", _piston(), turned(wrist, FRONT, 0), PALE)
    main = builder.joint("Revolute", "Main", block, crank, ORIGIN, FRONT, angle=START)
    builder.joint("Revolute", "BigEnd", crank, rod, (x, 0, z), FRONT)
    builder.joint("Revolute", "SmallEnd", rod, piston, wrist, FRONT)
    builder.joint("Slider", "Bore", block, piston, ORIGIN, Z, at2=wrist)
    document = builder.finish()

    study = create_study(
        document, description=DESCRIPTION, analysis="kinematic", end_time=0.08, step=0.08 / 720
    )
    set_body(study, [block, crank, rod], density=7850)
    set_body(study, piston, density=2700)
    set_joint(study, main, drive=Drive(position="3000 rpm * t"))
    angles = (*range(0, 60, 5), *range(60, 240, 15), 240, 390, *range(540, 690, 15), *range(690, 721, 5))
    pressure = Table(
        angles,
        tuple(round(gas_pressure(angle), 2) for angle in angles),
        of="Main.position",
        outside="repeat",
        x_unit="deg",
        y_unit="bar",
        area=math.pi * (BORE / 2000) ** 2,
    )
    ends = (0, 0, HEAD / 1000), (0, 0, (wrist[2] + CROWN) / 1000)
    add(study, Actuator("Gas", bodies=("Block", "Piston"), points=ends, force=pressure))
    return builder.finish()


def _block() -> Part.Shape:
    """The front of the cylinder is cut away."""
    fins = [cylinder(62, (0, 0, z), (0, 0, z + 5)) for z in range(140, 221, 16)]
    barrel = fused(
        cylinder(48, (0, 0, 90), (0, 0, HEAD + 14)),
        *fins,
        holes=[cylinder(BORE / 2, (0, 0, 80), (0, 0, HEAD)), box((140, 70, 200), (0, -35, 170))],
    )
    return fused(
        barrel,
        box((240, 190, 14), (0, 15, -112)),
        box((70, 22, 235), (0, 53, 12.5)),
        holes=[pin(16, 0, 0, (40, 66))],
    )


def _crankshaft() -> Part.Shape:
    """Its throw is along x. The webs reach back as counterweights."""
    webs = []
    for y in ((-24, -10), (10, 24)):
        corners = [(CRANK, y[0], 22), (-12, y[0], 38), (-12, y[0], -38), (CRANK, y[0], -22)]
        weight = pin(58, 0, 0, y).common(box((46, 60, 120), (-35, 0, 0)))
        webs += [polygon(corners).extrude(vector((0, y[1] - y[0], 0))), pin(22, CRANK, 0, y), weight]
    shafts = pin(16, 0, 0, (-50, -24)), pin(16, 0, 0, (24, 70)), pin(15, CRANK, 0, (-10, 10))
    return fused(*webs, *shafts, pin(95, 0, 0, (70, 92)))


def _rod() -> Part.Shape:
    y = (-8, 8)
    shank = polygon([(0, -5, 13), (ROD, -5, 8), (ROD, -5, -8), (0, -5, -13)]).extrude(vector((0, 10, 0)))
    return fused(shank, pin(23, 0, 0, y), pin(14, ROD, 0, y), holes=[pin(15, 0, 0, y), pin(9, ROD, 0, y)])


def _piston() -> Part.Shape:
    """About its wrist pin."""
    radius = BORE / 2
    grooves = [
        cylinder(radius + 1, (0, 0, z), (0, 0, z + 2)).cut(cylinder(radius - 2, (0, 0, z), (0, 0, z + 2)))
        for z in (19, 24)
    ]
    shell = fused(
        cylinder(radius, (0, 0, -24), (0, 0, CROWN)),
        holes=[cylinder(radius - 5, (0, 0, -25), (0, 0, CROWN - 8)), *grooves],
    )
    return fused(shell, pin(9, 0, 0, (2 - radius, radius - 2)))
