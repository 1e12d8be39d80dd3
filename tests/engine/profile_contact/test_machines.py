"""Cams, a Geneva drive, a ratchet and gears, moved by the contact of their outlines alone."""

import math

import numpy as np
import pytest
from engine.profile_contact import rigs
from engine.profile_contact.rigs import box, circle, part, pin, touch
from mechanisms import G, happenings, moved, random_placement

import freecad_mbd as mbd

slow = pytest.mark.slow
ROUGH = mbd.Friction(static=0.2)
STEEL = mbd.Compliance(stiffness=1e7, damping=2e3)
SHAPES = ["arc", pytest.param("spline", marks=slow)]
RPM_60 = math.tau


@pytest.mark.parametrize("shape", SHAPES)
def test_an_eccentric_lifts_its_follower_by_twice_its_offset(shape):
    result = mbd.simulate(rigs.eccentric(RPM_60, shape, friction=ROUGH), step=0.05)
    angle = RPM_60 * result.time
    normal = G + 0.01 * RPM_60**2 * np.cos(angle)
    assert result["lift.position"] == pytest.approx(0.01 * (1 - np.cos(angle)), abs=1e-11)
    assert result["touch.normal"] == pytest.approx(normal, rel=1e-6)
    assert result["touch.force.y"] == pytest.approx(normal, rel=1e-6)
    assert result["touch.force.x"] == pytest.approx(-0.2 * normal, rel=1e-6)
    assert result["touch.x"] == pytest.approx(0.01 * np.sin(angle), abs=1e-9)
    assert result["touch.y"] == pytest.approx(0.03 - 0.01 * np.cos(angle), abs=1e-9)
    assert result["touch.sliding_speed"] == pytest.approx(RPM_60 * result["touch.y"])
    assert result["touch.pressure_angle"] == pytest.approx(0, abs=1e-9)
    assert not result.events and not result.warnings


@pytest.mark.parametrize("shape", SHAPES)
def test_the_follower_leaves_above_the_speed_at_which_the_cam_falls_faster_than_gravity(shape):
    assert not mbd.simulate(rigs.eccentric(31.31, shape), end=0.11, step=0.11).events
    event = mbd.simulate(rigs.eccentric(31.33, shape), end=0.11, step=0.11).events[0]
    assert event.what == "lifts off"
    assert event.time == pytest.approx(math.acos(-G / 0.01 / 31.33**2) / 31.33, abs=1e-5)


@slow
@pytest.mark.parametrize("is_reversed", [False, True])
def test_a_roller_reproduces_the_designed_lift_and_its_pressure_angle(is_reversed):
    model = rigs.roller_cam(RPM_60)
    if is_reversed:
        (old,) = model.contacts
        model = model.replace(contacts=[touch("cam", old.profile2, "follower", old.profile)])
    result = mbd.simulate(model)
    lift, slope = rigs.designed_lift(RPM_60 * result.time)
    assert result["lift.position"] == pytest.approx(lift, abs=1e-8)
    assert result["touch.pressure_angle"] == pytest.approx(np.arctan(abs(slope) / (0.04 + lift)), abs=1e-5)
    weight = G + result["lift.acceleration"]
    assert result["touch.force.y"] == pytest.approx(-weight if is_reversed else weight)


@slow
@pytest.mark.parametrize("laws", [{}, {"friction": ROUGH, "restitution": 1.0}])
def test_a_groove_of_the_rollers_own_width_pulls_as_well_as_pushes(laws):
    result = mbd.simulate(rigs.roller_cam(60, groove=True, **laws), end=0.21)
    assert result["lift.position"] == pytest.approx(rigs.designed_lift(60 * result.time)[0], abs=1e-7)
    peak = math.tau * 0.015 * (60 / (math.tau / 3)) ** 2
    assert result["touch.force.y"].min() == pytest.approx(G - peak, rel=1e-2)


@slow
def test_a_roller_on_a_swinging_arm_rolls_without_slip_from_edge_to_edge():
    """The roller's turn against the cam is the length of its centre's path over its radius."""
    big, small, apart = 0.03, 0.01, 0.04
    side = rigs.turned(math.acos((big - small) / apart))
    cam = mbd.Curve([
        rigs.arc(0, big * side, math.tau - 2 * np.angle(side)),
        rigs.line(big / side, apart + small / side),
        rigs.arc(apart, apart + small / side, 2 * np.angle(side)),
        rigs.line(apart + small * side, big * side),
    ])  # fmt: skip
    model = mbd.Model(
        bodies=[part("cam", 0), part("arm", 0.04j), part("roller", 0.04j, 0.01, 1e-7)],
        joints=[
            pin("shaft", "cam", 0, drive=mbd.Drive(velocity=3)),
            pin("pivot", "arm", 0.1 + 0.05j),
            pin("axle", "roller", 0.04j, "arm"),
        ],
        contacts=[touch("roller", circle(0.04j, 0.01), "cam", cam, friction=ROUGH)],
        gravity=rigs.DOWN,
    )
    result = mbd.simulate(model, end=0.1 + math.tau / 3, step=0.1)
    path = 2 * math.sqrt(apart**2 - 0.02**2) + 0.04 * math.tau - 0.02 * 2 * np.angle(side)
    assert np.diff(result["axle.position"][[1, -1]]) == pytest.approx(math.tau - path / 0.01, rel=1e-6)
    assert happenings(result) == ["sticks"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("laws", "error"),
    [
        ({}, 1e-9),
        pytest.param({"friction": ROUGH, "restitution": 0.5}, 1e-9, marks=slow),
        pytest.param({"play": 1e-6, "friction": ROUGH, "restitution": 0.3}, 1e-4, marks=slow),
        pytest.param({"compliance": STEEL}, 1e-4, marks=slow),
    ],
)
def test_a_geneva_wheel_follows_the_closed_form_and_is_locked_between(laws, error):
    result = mbd.simulate(rigs.geneva(RPM_60, **laws), step=0.02)
    assert result["Wheel.position"] == pytest.approx(rigs.geneva_angle(RPM_60 * result.time), abs=error)


@slow
@pytest.mark.parametrize("seed", range(3))
def test_a_loaded_geneva_wheel_with_no_play_indexes_anywhere_in_space(seed):
    model = rigs.geneva(RPM_60).replace(forces=[mbd.Effort("load", joint="Wheel", effort=0.3 * (seed - 1))])
    result = mbd.simulate(moved(model, *random_placement(seed)), end=4, step=0.5)
    assert result["Wheel.position"] == pytest.approx(-math.pi / 2 * result.time, abs=1e-6)


@slow
def test_outlines_that_run_into_each_other_block_the_drive():
    with pytest.raises(
        mbd.SolveError, match=r"forces contact 'touch' shut at 0.4.* 'wheel' runs into 'driver' at \("
    ):
        mbd.simulate(rigs.geneva(RPM_60, cut=0.03))


def test_a_ratchet_holds_its_load():
    model = rigs.ratchet(-1.0)
    result = mbd.simulate(model, step=0.5)
    assert result["axle.position"] == pytest.approx(0, abs=1e-12)
    # The tip rests in the root, 40 mm from the axle, and the pawl's weight acts 30 mm from its pivot.
    assert result["touch.force.x"] == pytest.approx(1 / 0.04)
    assert 0.06 * result["touch.force.y"] - 0.01 * result["touch.force.x"] == pytest.approx(0.03 * 0.02 * G)
    assert mbd.hold(model).holds
    assert not mbd.hold(rigs.ratchet(1.0)).holds


@slow
def test_a_ratchet_that_is_wound_on_falls_back_to_a_whole_tooth():
    result = mbd.simulate(rigs.ratchet("0.05 * cos(3 * t) - 0.02", restitution=0.2), end=1.6)
    teeth = result["axle.position"] / (math.tau / 12)
    assert teeth.max() > 3
    assert teeth[-1] == pytest.approx(math.floor(teeth.max()), abs=1e-8)


@slow
@pytest.mark.parametrize("backlash", [0, 1e-4])
def test_involute_gears_keep_their_ratio_and_pass_on_the_torque(backlash):
    result = mbd.simulate(rigs.gears(mbd.Drive(velocity=RPM_60), backlash, load=1.0), end=0.3)
    meshed = result.time > 0.01
    lag = 0.1 * (result["output.position"] + result["input.position"] / 5)[meshed]
    assert lag == pytest.approx(backlash / 2, abs=1e-10)
    assert result["input.effort"][meshed] == pytest.approx(0.2, rel=1e-3)
    assert result["touch.normal"][meshed] == pytest.approx(1 / 0.1 / math.cos(math.radians(20)), rel=1e-3)
    assert happenings(result) == ["hits"]


@slow
def test_gears_show_their_backlash_on_reversal():
    result = mbd.simulate(rigs.gears(mbd.Drive(position="0.4 * (1 - cos(2 * pi * t))"), 1e-4, drag=0.5))
    lag = 0.1 * (result["output.position"] + result["input.position"] / 5)
    assert lag[[100, 240, 400]] == pytest.approx([5e-5, 5e-5, -5e-5], abs=1e-10)
    assert happenings(result, "touch")[:3] == ["hits", "lifts off", "hits"]


@slow
def test_roughly_drawn_teeth_with_no_backlash_do_not_jam():
    flanks = {"points": 5, "degree": 3}
    model = rigs.gears(mbd.Drive(velocity=RPM_60), 0, (20, 30), load=1.0, flanks=flanks, friction=ROUGH)
    result = mbd.simulate(model, end=0.3)
    assert 0.03 * result["output.position"] == pytest.approx(-0.02 * result["input.position"], abs=3e-6)


@slow
def test_a_cam_works_on_a_carrier_that_tumbles():
    """The cam's plane turns about Y, along which the follower slides, so the forces are as before."""
    model = rigs.eccentric(RPM_60)
    turret = mbd.Revolute(
        "turret", bodies=("ground", "frame"), point=(0.2, 0, 0.1), axis=(0, 1, 0), drive=mbd.Drive(velocity=9)
    )
    joints = [joint.replace(bodies=("frame", joint.bodies[1])) for joint in model.joints]
    result = mbd.simulate(model.replace(bodies=[*model.bodies, part("frame", 0)], joints=[turret, *joints]))
    assert result["touch.normal"] == pytest.approx(G + 0.01 * RPM_60**2 * np.cos(RPM_60 * result.time))


@slow
def test_a_cam_of_constant_breadth_drives_a_yoke_with_no_play():
    """A Reuleaux triangle turns about a corner, so the yoke dwells for a sixth of a turn at each end."""
    a, b = 0.04j * rigs.turned(-math.pi / 6), 0.04j * rigs.turned(math.pi / 6)
    cam = mbd.Curve([rigs.arc_to(b, 0, a), rigs.arc_to(0, a, b), rigs.arc_to(a, b, 0)])
    yoke = [box(-0.06 + 0j, 0.06 + 0.04j), box(-0.07 - 0.01j, 0.07 + 0.05j)]
    result = mbd.simulate(rigs.cam_rig(cam, yoke, 40), end=0.16)
    sixth = 0.04 * np.exp(1j * np.linspace(0, math.pi / 3, 4000))
    rim = np.concatenate([sixth * a / abs(a), a - sixth, b + sixth * rigs.turned(-math.pi / 3)])
    top = (np.exp(40j * result.time)[:, None] * rim).imag.max(axis=1)
    assert result["lift.position"] == pytest.approx(top - 0.04, abs=1e-8)


@slow
def test_a_follower_that_friction_wedges_says_so():
    model = rigs.cam_rig(box(-0.01 - 0.005j, 0.2 + 0.005j), circle(0.01j, 0.005), 3, friction=ROUGH)
    with pytest.raises(mbd.SolveError, match="jams") as failure:
        mbd.simulate(model)
    assert "'touch'" in str(failure.value)
    assert 3 * failure.value.result.time[-1] == pytest.approx(math.pi / 2 - math.atan(0.2), abs=0.01)
