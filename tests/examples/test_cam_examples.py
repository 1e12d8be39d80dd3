"""Cams, a Geneva drive, a ratchet and gears follow their closed forms, from documents of real solids."""

import math

import numpy as np
import pytest
from document.documents import App, close

import freecad_mbd as mbd
from freecad_mbd import examples
from freecad_mbd.document.study import add, create_study, profiles_between, set_joint
from freecad_mbd.examples.building import FRONT, ORIGIN, Builder, Z
from freecad_mbd.examples.plates import at, block, disc, plate, polar

import Part  # isort: skip  (only once FreeCAD is loaded)

pytestmark = pytest.mark.slow


def run(name, **choice):
    result = mbd.simulate(mbd.load(examples.path(name), **choice))
    assert not result.warnings
    return result


def interpolated(centre):
    curve = Part.BSplineCurve()
    curve.interpolate([App.Vector(at(centre + polar(40, a))) for a in range(0, 360, 3)], PeriodicFlag=True)
    return plate([curve.toShape()], (-5, 5))


@pytest.mark.parametrize(
    ("shape", "kind", "margin"),
    [
        (lambda centre: disc(40, centre, (-5, 5)), "arc", 1e-4),
        (lambda centre: disc(40, centre, (-5, 5)).toNurbs(), "spline", 1e-4),
        (interpolated, "spline", 2e-3),  # a cubic's curvature is off by 2e-4, which counts four times
    ],
)
def test_a_flat_follower_leaves_an_eccentric_disc_above_its_critical_speed(shape, kind, margin):
    builder = Builder()
    frame = builder.part("Frame", disc(5, 0j, (10, 20)), grounded=True)
    cam = builder.part("Cam", shape(-10j))
    follower = builder.part("Follower", block(-30 + 30j, 30 + 36j, (-8, 8)))
    builder.joint("Revolute", "Shaft", frame, cam, ORIGIN, FRONT)
    builder.joint("Slider", "Lift", frame, follower, (0, 0, 60), Z)
    study = create_study(builder.finish(), end_time=0.2, tolerance=1e-9)
    contact = profiles_between(study, "Touch", cam, follower)
    assert {edge.type for edge in contact.profile[0].edges} == {kind}
    add(study, contact)
    out_of_round = np.ptp(np.hypot(*(contact.profile[0].points() - (0, 0, -0.01))[:, ::2].T))
    assert out_of_round < 1e-7

    def turned_at(share):
        set_joint(study, "Shaft", drive=mbd.Drive(velocity=share * math.sqrt(9.81 / 0.01)))
        return mbd.simulate(mbd.load(study))

    below = turned_at(1 - margin)
    close(below["Lift.position"], 0.01 * (1 - np.cos(below["Shaft.position"])), 1e-9 + out_of_round)
    assert not below.events
    assert turned_at(1 + margin).events[0].what == "lifts off"


@pytest.mark.parametrize("study", ["Study", "Permanent pair"])
def test_the_roller_follows_the_designed_lift(study):
    result = run("cam-follower", study=study)
    degrees = np.degrees(result["Shaft.position"])
    rise, fall = (np.clip((degrees - start) / 120, 0, 1) for start in (0, 180))
    lift = 0.02 * (rise - fall - (np.sin(math.tau * rise) - np.sin(math.tau * fall)) / math.tau)
    slope = 0.02 * (np.cos(math.tau * fall) - np.cos(math.tau * rise)) / math.radians(120)
    close(result["Lift.position"], lift, 1e-8)
    close(abs(result["Track.pressure_angle"]), abs(np.arctan(slope / (0.04 + lift))), 1e-6)
    close(math.degrees(abs(result["Track.pressure_angle"]).max()), 21.22, 0.005)
    close(result["Track.sliding_speed"], 0, 1e-7)


def test_the_geneva_wheel_advances_a_quarter_turn():
    result = run("geneva")
    crank = result["Driver.position"] - math.pi
    engaged = np.clip(crank, -math.pi / 4, math.pi / 4)
    close(crank[[0, -1]], [-math.pi, math.pi], 1e-9)
    close(
        result["Wheel.position"], math.pi / 4 + np.arctan(np.sin(engaged) / (2**0.5 - np.cos(engaged))), 1e-6
    )
    close(result["Wheel.velocity"].max(), (1 + 2**0.5) * math.tau, 1e-6)


def test_the_ratchet_clicks_and_then_holds_its_load():
    result = run("ratchet")
    held = result.time > 1.3
    close(math.degrees(result["Axle.position"].max()), 375, 1e-6)
    close(result["Axle.position"][held], math.tau, 1e-8)
    close(result["PawlPin.force.x"][held], -100, 1e-6)
    is_up = result["PawlPin.position"] > 0.12
    assert np.count_nonzero(is_up[1:] & ~is_up[:-1]) == 12


def test_involute_gears_keep_their_ratio_and_show_their_backlash():
    result = run("involute-gears")
    ideal, backlash = result["Input.position"] * 20 / 30, 0.3 / 60
    back = np.minimum(ideal + backlash, ideal.max())
    close(result["Output.position"], np.where(result.time <= 1.25, ideal, back), 1e-8)
    close(result["Output.position"][-1], 0.005, 1e-8)
