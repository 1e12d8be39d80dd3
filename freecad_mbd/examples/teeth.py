"""Gears and worms with real teeth, about the z axis and from z = 0 up. Lengths are in mm."""

from __future__ import annotations

import cmath
import math

import numpy as np
import Part

from ..document.session import App
from .building import vector

PRESSURE_ANGLE = math.radians(20)


def gear_outline(
    module: float,
    teeth: int,
    half_step: bool = False,
    tip: float = 1.0,
    root: float = 1.25,
    pressure_angle: float = PRESSURE_ANGLE,
    thickness: float = 0.5,
) -> Part.Wire:
    """With a tooth, or else a gap, on its x axis. `tip` and `root` are in modules, `thickness` in pitches.

    Each flank is the arc through three points of its involute, which keeps the document small.
    """
    pitch = module * teeth / 2
    base = pitch * math.cos(pressure_angle)

    def involute(radius: float) -> float:
        angle = math.acos(min(1.0, base / radius))
        return math.tan(angle) - angle

    def flank(tooth: int, side: int) -> list[App.Vector]:
        middle = math.tau * (tooth + half_step / 2) / teeth
        return [
            _polar(radius, middle + side * (math.pi * thickness / teeth + involute(pitch) - involute(radius)))
            for radius in (pitch - root * module, pitch, pitch + tip * module)
        ]

    edges = []
    for tooth in range(teeth):
        rising, falling = flank(tooth, -1), flank(tooth, 1)[::-1]
        edges += [
            Part.Arc(*rising).toShape(),
            Part.makeLine(rising[-1], falling[0]),
            Part.Arc(*falling).toShape(),
            Part.makeLine(falling[-1], flank(tooth + 1, -1)[0]),
        ]
    return Part.Wire(edges)


def spur_gear(outline: Part.Wire, width: float) -> Part.Shape:
    return Part.Face(outline).extrude(vector((0, 0, width)))


def screwed(outline: Part.Wire, length: float, lead: float) -> Part.Shape:
    """The solid that an outline sweeps as it is screwed along the axis. A right hand has a positive lead."""
    helix = Part.makeLongHelix(abs(lead), length, outline.BoundBox.XMax, 0, lead < 0)
    return Part.Wire(helix.Edges).makePipeShell([outline], True, True)


def worm(module: float, radius: float, length: float, left_hand: bool = False) -> Part.Shape:
    """A worm of one start and a pitch radius, with the crest of its thread on the x axis at z = 0."""
    lead, tip, root = math.pi * module, radius + module, radius - 1.25 * module

    def half_angle(at: float) -> float:
        """A straight flank in the axial section is a spiral in the transverse one."""
        return math.pi / 2 - math.tau * (at - radius) * math.tan(PRESSURE_ANGLE) / lead

    def flank(side: int) -> Part.Edge:
        curve = Part.BSplineCurve()
        curve.interpolate([_polar(at, side * half_angle(at)) for at in np.linspace(root, tip, 7)])
        return curve.toShape()

    def land(at: float, middle: float) -> Part.Edge:
        return Part.Arc(*(_polar(at, angle) for angle in (-half_angle(at), middle, half_angle(at)))).toShape()

    outline = Part.Wire([land(tip, 0), flank(1), land(root, math.pi), flank(-1)])
    return screwed(outline, length, -lead if left_hand else lead)


def _polar(radius: float, angle: float) -> App.Vector:
    place = cmath.rect(radius, angle)
    return vector((place.real, place.imag, 0))
