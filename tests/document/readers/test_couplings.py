"""Gears, belts, racks and screws move as they do in FreeCAD's own solver, however they are drawn."""

import math

import pytest
from document.readers.rigs import ASKEW, X, Y, Z, along, at
from pytest import approx

import freecad_mbd as mbd
from freecad_mbd.document.internal_units import frame_of

TURN = 10  # degrees
FLIP = at(axis=X, angle=180)


def flipped(frame, flip):
    return frame * FLIP if flip else frame


def couple(rig, kind, first, second, swapped, **sizes):
    (part1, frame1), (part2, frame2) = (second, first) if swapped else (first, second)
    rig.placed(kind, part1, part2, frame1, frame2, **sizes)


def assert_moves_as_in_freecad(rig, base, driver, axle, *followers):
    """Turn the driver about its axle in our model, then in FreeCAD, and compare all the parts."""
    bearing = rig.placed("Revolute", base, driver, axle, name="axle")
    rig.assembly.Placement = ASKEW
    model = mbd.load(rig.assembly).with_joint("axle", drive=mbd.Drive(velocity=math.radians(TURN)))
    result = mbd.simulate(model, end=1, step=0.5, analysis="kinematic", tolerance=1e-9)
    drawn = {part: frame_of(ASKEW * part.Placement) for part in (driver, *followers)}

    rig.document.removeObject(bearing.Name)
    rig.placed("Fixed", base, driver, axle * at(angle=TURN), axle)
    rig.assembly.solve()
    for part, before in drawn.items():
        solved = frame_of(ASKEW * part.Placement)
        assert abs(solved - before).max() > 1e-4
        assert result.displacements(part.Label)[-1] @ before == approx(solved, abs=1e-7)


@pytest.mark.parametrize("swapped", [False, True])
@pytest.mark.parametrize(("flip1", "flip2"), [(False, False), (False, True), (True, True)])
@pytest.mark.parametrize(("kind", "radius2"), [("Gears", 20), ("Gears", -20), ("Belt", 20)])
def test_wheels(rig, kind, radius2, flip1, flip2, swapped):
    base, first, second = rig.part("base", grounded=True), rig.part("first"), rig.part("second")
    centre = at((30, 0, 0))
    rig.placed("Revolute", base, second, centre)
    ends = (first, flipped(at(), flip1)), (second, flipped(centre, flip2))
    couple(rig, kind, *ends, swapped, Distance=10, Distance2=radius2)
    assert_moves_as_in_freecad(rig, base, first, at(), second)


@pytest.mark.parametrize("swapped", [False, True])
@pytest.mark.parametrize("axis", [X, (-1, 0, 0), (1, 0, 1)])
def test_bevel_gears(rig, axis, swapped):
    base, first, second = rig.part("base", grounded=True), rig.part("first"), rig.part("second")
    centre = along((10, 0, 20), axis)
    rig.placed("Revolute", base, second, centre)
    couple(rig, "Gears", (first, at()), (second, centre), swapped, Distance=10, Distance2=20)
    assert_moves_as_in_freecad(rig, base, first, at(), second)


@pytest.mark.parametrize("swapped", [False, True])
@pytest.mark.parametrize("kind", ["Gears", "Belt"])
def test_planet_on_a_fixed_sun(rig, kind, swapped):
    sun, carrier, planet = rig.part("sun", grounded=True), rig.part("carrier"), rig.part("planet")
    centre = at((30, 0, 0))
    rig.placed("Revolute", carrier, planet, centre)
    couple(rig, kind, (sun, at()), (planet, centre), swapped, Distance=10, Distance2=20)
    assert_moves_as_in_freecad(rig, sun, carrier, at(), planet)


@pytest.mark.parametrize("swapped", [False, True])
@pytest.mark.parametrize(
    ("side", "direction", "flip", "radius"),
    [
        (-20, X, False, 20),
        (20, X, False, 20),
        (-20, (-1, 0, 0), False, 20),
        (-20, X, True, 20),
        (-20, X, False, -20),
    ],
)
def test_rack(rig, side, direction, flip, radius, swapped):
    base, pinion, rack = rig.part("base", grounded=True), rig.part("pinion"), rig.part("rack")
    slide = along((0, side, 0), direction)
    rig.placed("Slider", base, rack, slide)
    couple(rig, "RackPinion", (rack, slide), (pinion, flipped(at(), flip)), swapped, Distance=radius)
    assert_moves_as_in_freecad(rig, base, pinion, at(), rack)


@pytest.mark.parametrize("swapped", [False, True])
@pytest.mark.parametrize(
    ("axis", "flip", "lead"), [(Z, False, 36), (Z, False, -36), (Z, True, 36), (Y, False, 36)]
)
def test_screw(rig, axis, flip, lead, swapped):
    base, screw, nut = rig.part("base", grounded=True), rig.part("screw"), rig.part("nut")
    axle = along((0, 0, 0), axis)
    slide = axle * at((0, 0, 15))
    rig.placed("Slider", base, nut, slide)
    couple(rig, "Screw", (nut, slide), (screw, flipped(axle, flip)), swapped, Distance=lead)
    assert_moves_as_in_freecad(rig, base, screw, axle, nut)
