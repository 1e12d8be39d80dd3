"""A lead screw as the Assembly workbench has it drawn: a Revolute, a Slider, and a Screw between the two."""

import math

import Part
import pytest
from document.readers.rigs import set_density

import freecad_mbd as mbd
from freecad_mbd.document.study import create_study, set_joint

RADIUS, MU, WEIGHT = 0.009, 0.15, 9.81


def lead_screw(rig, lead, swapped=False):
    base, nut = rig.part("base", grounded=True), rig.part("nut")
    shaft = rig.part("shaft", Part.makeCylinder(1000 * RADIUS, 100))
    set_density(nut, 1e6)
    rig.placed("Revolute", base, shaft, name="bearing")
    rig.placed("Slider", base, nut, name="guide")
    rig.placed("Screw", *((shaft, nut) if swapped else (nut, shaft)), name="thread", Distance=1000 * lead)
    study = create_study(rig.assembly.Document)  # with ideal bearings, so that the thread alone rubs
    set_joint(study, ["bearing", "guide"], measure_length=False, measure_thrust_radius=False)
    return mbd.load(study, friction=MU)


@pytest.mark.parametrize("swapped", [False, True])
@pytest.mark.parametrize("lead", [0.004, 0.02])
def test_the_thread_rubs_as_an_inclined_plane(rig, lead, swapped):
    model, rise = lead_screw(rig, lead, swapped), math.atan(lead / (math.tau * RADIUS))
    for lifting in (1, -1):  # a right-hand shaft lifts its nut by turning backwards
        result = mbd.simulate(model.with_joint("bearing", drive=mbd.Drive(velocity=-lifting)), step=0.5)
        torque = WEIGHT * RADIUS * math.tan(rise + lifting * math.atan(MU))
        assert result["bearing.effort"] == pytest.approx(-torque)
    assert mbd.hold(model, travel=False).margin == pytest.approx(MU / math.tan(rise))


def test_an_efficiency_takes_the_place_of_the_friction(rig):
    model = lead_screw(rig, 0.004).with_joint("thread", efficiency=0.8)
    result = mbd.simulate(model.with_joint("bearing", drive=mbd.Drive(velocity=-1)), step=0.5)
    assert result["bearing.power"] == pytest.approx(WEIGHT * 0.004 / math.tau / 0.8)
    assert any("ignored in 'thread'" in warning for warning in result.warnings)
