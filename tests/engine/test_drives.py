"""Driven motion: efforts, lock-ups, conflicts and switches."""

import math

import numpy as np
import pytest
from mechanisms import (
    DOWN,
    ORIGIN,
    G,
    X,
    Y,
    Z,
    bar,
    block,
    four_bar,
    happenings,
    pin,
    slider,
    slider_crank,
    vectors,
)

import freecad_mbd as mbd
from freecad_mbd.model.overrides import with_drive, with_friction


def driven(model, joint, law, **more):
    return model.with_joint(joint, drive=mbd.Drive(position=law, **more))


@pytest.mark.slow
@pytest.mark.parametrize("analysis", ["dynamic", "kinematic"])
@pytest.mark.parametrize("step", [0.1, 0.001])
def test_motor_sizing_does_not_depend_on_the_output_step(analysis, step):
    result = mbd.simulate(
        driven(slider_crank(), "main", "600 rpm * t"), end=0.1, step=step, analysis=analysis
    )
    peak = result.peak("main.effort")
    assert peak.value == pytest.approx(12.453, abs=1e-3)
    assert 3600 * peak.time == pytest.approx(36.66, abs=0.01)
    assert result.rms("main.effort") == pytest.approx(7.533, abs=1e-3)
    assert result.peak("main.power").value == pytest.approx(782.5, abs=0.1)
    assert result.peak("main.inertia").value == pytest.approx(2 * (0.323861 / (2 * math.pi)) ** 2, rel=1e-5)


def test_lifting_on_a_cycloidal_profile():
    moves = mbd.Moves([mbd.Segment("cycloidal", travel=0.5, duration=1), mbd.Segment("dwell", duration=0.5)])
    model = mbd.Model(
        bodies=[block("load", 10)], joints=[slider("lift", "ground", "load", axis=Y)], gravity=DOWN
    )
    result = mbd.simulate(driven(model, "lift", moves), end=2, step=1)
    assert result.peak("lift.effort") == pytest.approx((129.516, 0.25), abs=1e-3)
    assert result["lift.position"] == pytest.approx([0, 0.5, 0.5])
    assert result["energy.input"][-1] == pytest.approx(10 * G * 0.5)


@pytest.mark.slow
def test_forward_dynamics_under_the_computed_effort_repeats_the_motion():
    model = four_bar(gravity=DOWN)
    inverse = mbd.simulate(driven(model, "a", "2 * (1 - cos(6 * t))"), end=0.4, step=0.001, tolerance=1e-9)
    effort = mbd.Effort(joint="a", effort=mbd.Table(inverse.time, inverse["a.effort"]))
    forward = mbd.simulate(model.replace(forces=[effort]), end=0.4, step=0.001, tolerance=1e-8)
    assert forward["d.position"] == pytest.approx(inverse["d.position"], abs=1e-5)


def test_conflicting_drives_are_refused_by_name():
    model = driven(driven(slider_crank(1.0), "main", "t"), "bore", "10 mm * t")
    with pytest.raises(mbd.InputError, match=r"'main' and 'bore' conflict|'bore' and 'main' conflict"):
        mbd.simulate(model)


def test_drives_that_agree_share_the_effort_and_say_so():
    joints = [
        slider(name, "ground", "beam", (0, y), drive=mbd.Drive(position="t^2"))
        for name, y in (("a", 1), ("b", -1))
    ]
    result = mbd.simulate(mbd.Model(bodies=[block("beam", 3)], joints=joints), step=0.5)
    assert result["a.effort"] == pytest.approx(3) and "b.effort" in result.undetermined


@pytest.mark.slow
@pytest.mark.parametrize("analysis", ["dynamic", "kinematic"])
def test_lock_up_is_reported_with_its_time_and_the_results_before_it(analysis):
    model = driven(slider_crank(math.pi / 2, (1, 1, 1)), "bore", "100 mm * t")
    reach = (0.25 - model.joint("bore").initial) / 0.1
    with pytest.raises(mbd.SolveError, match=f"locks up at {reach:.4f}.*'bore' at 250") as caught:
        mbd.simulate(model, step=0.01, analysis=analysis)
    result = caught.value.result
    assert not result.success and result.time[-1] == pytest.approx(0.56)
    assert "FAILED" in str(result)


def test_a_drive_on_a_structure_is_refused():
    model = driven(four_bar(), "a", "t")
    brace = mbd.Fixed("brace", bodies=("ground", "rocker"), point=ORIGIN)
    with pytest.raises(mbd.InputError, match=r"drive of 'a'.*rigid"):
        mbd.simulate(model.replace(joints=[*model.joints, brace]))


def test_a_drive_is_travel_unless_it_is_absolute():
    relative = mbd.simulate(driven(slider_crank(0.5), "main", "2 + t"), step=1)
    absolute = mbd.simulate(driven(slider_crank(0.5), "main", "2 + t", absolute=True), step=1)
    assert relative["main.position"] == pytest.approx([0.5, 1.5]) and "subtracted" in relative.warnings[0]
    assert absolute["main.position"] == pytest.approx([2, 3])
    assert absolute["piston.x"][0] == pytest.approx(
        0.05 * math.cos(2) + math.sqrt(0.04 - (0.05 * math.sin(2)) ** 2)
    )


@pytest.mark.parametrize(
    ("law", "message"),
    [
        ("step(t - 0.5)", "jumps at 0.5 s"),
        ("1 / (t - 0.5)", "jumps at 0.5 s"),
        ("(0.5 - t)^2.5", "no finite value at 0.5 s"),
    ],
)
def test_a_drive_that_jumps_is_refused(law, message):
    with pytest.raises(mbd.InputError, match=message):
        mbd.simulate(driven(slider_crank(), "main", law))


def test_a_law_that_stops_being_defined_fails_by_name():
    force = mbd.Effort("push", joint="bore", effort="1 + sqrt(x - 0.2)")
    with pytest.raises(mbd.SolveError, match=r"force 'push' has no finite value at 1\.4"):
        mbd.simulate(driven(slider_crank(forces=[force]), "main", "t"), end=2)


def test_a_jump_in_speed_kicks_the_free_parts():
    """A cart that starts suddenly turns a hanging rod at 3 v / 2 l."""
    model = mbd.Model(
        bodies=[block("cart", 1), bar("rod", ORIGIN, (0, -1), 1)],
        joints=[slider("rail", "ground", "cart"), pin("pin", "cart", "rod")],
    )
    result = mbd.simulate(driven(model, "rail", "2 * max(t - 0.5, 0)"), step=0.25)
    assert result["pin.velocity"][:3] == pytest.approx([0, 0, -3])
    assert any("infinite effort" in warning for warning in result.warnings)


def test_each_freedom_of_a_joint_can_be_driven():
    drives = [mbd.Drive(freedom="slide", position="t^2"), mbd.Drive(freedom="turn", position="3 * t^2")]
    sleeve = mbd.Cylindrical("sleeve", bodies=("ground", "shaft"), point=ORIGIN, axis=Z, drive=drives)
    result = mbd.simulate(mbd.Model(bodies=[block("shaft", 2, moment=0.5)], joints=[sleeve]), step=1)
    assert (result["sleeve.effort.slide"][1], result["sleeve.effort.turn"][1]) == pytest.approx((4, 3))


def test_a_point_led_round_a_circle_gives_the_arm_its_inverse_kinematics():
    model = mbd.Model(
        bodies=[bar("upper", ORIGIN, Y, 1), bar("lower", Y, (1, 1), 1)],
        joints=[pin("shoulder", "ground", "upper"), pin("elbow", "upper", "lower", Y)],
        paths=[
            mbd.PathDrive("hand", body="lower", point=(1, 1, 0), x="0.3 * (cos(t) - 1)", y="0.3 * sin(t)")
        ],
        gravity=DOWN,
    )
    result = mbd.simulate(model, end=6, step=0.5, tolerance=1e-8, analysis="kinematic")
    reach = (0.7 + 0.3 * np.cos(result.time)) ** 2 + (1 + 0.3 * np.sin(result.time)) ** 2
    assert result["elbow.position"] == pytest.approx(math.pi / 2 - np.arccos(reach / 2 - 1))
    assert result["hand.effort.y"] == pytest.approx(result["hand.force.y"])


@pytest.mark.parametrize("angle", [0.3, 1.0])
def test_plate_on_massless_bars_when_its_thread_is_cut(angle):
    tip = np.array([math.sin(angle), -math.cos(angle), 0])
    joints = [
        mbd.Distance(
            "thread", bodies=("ground", "plate"), point=(5, 0, 0), point2=tip, switch=mbd.Switch(off=0.5)
        )
    ]
    for i in (0, 1):
        joints += [
            pin(f"top{i}", "ground", f"bar{i}", (i, 0)),
            pin(f"low{i}", f"bar{i}", "plate", np.add(tip, (i, 0, 0))),
        ]
    bodies = [
        mbd.Body("bar0", mass=0),
        mbd.Body("bar1", mass=0),
        block("plate", 4, np.add(tip, (0.5, -0.2, 0))),
    ]
    result = mbd.simulate(mbd.Model(bodies=bodies, joints=joints, gravity=DOWN), step=0.25)
    across = -G * math.sin(angle) * np.array([math.cos(angle), math.sin(angle), 0])
    assert vectors(result, "plate.a")[1:3] == pytest.approx(np.array([ORIGIN, across]), abs=1e-9)
    assert result["thread.force"][1] > 1 and result["thread.force"][2:] == pytest.approx(0, abs=1e-9)
    assert [tuple(event)[:3] for event in result.events] == [(0.5, "thread", "joint switches off")]


def test_a_motor_lets_go_on_a_condition():
    drive = mbd.Drive(position="t^2", switch=mbd.Switch(off="shaft.position >= 90 deg"))
    model = mbd.Model(bodies=[block("wheel", 1)], joints=[pin("shaft", "ground", "wheel", drive=drive)])
    result = mbd.simulate(model, end=3, step=1)
    release = math.sqrt(math.pi / 2)
    assert result.events[0].time == pytest.approx(release, abs=1e-10)
    assert result["shaft.velocity"][-1] == pytest.approx(2 * release) and result["shaft.effort"][-1] == 0


def test_a_joint_breaks_at_a_load():
    hook = mbd.Fixed(
        "hook", bodies=("ground", "box"), point=ORIGIN, switch=mbd.Switch(off="hook.force > 30 N")
    )
    pull = mbd.Force(body="box", point=ORIGIN, vector=X, magnitude="20 N/s * t")
    result = mbd.simulate(mbd.Model(bodies=[block("box", 2)], joints=[hook], forces=[pull]), end=2, step=1)
    assert result.events[0].time == pytest.approx(1.5)
    assert result["box.vx"][-1] == pytest.approx(5 * (2**2 - 1.5**2))


def test_a_clutch_that_closes_keeps_the_momentum_and_loses_the_rest():
    clutch = mbd.Fixed("clutch", bodies=("a", "b"), point=ORIGIN, switch=mbd.Switch(on=0.4, off=0.8))
    model = mbd.Model(
        bodies=[block("a", 1, moment=1, angular_velocity=(0, 0, 8)), block("b", 1, moment=3)],
        joints=[pin("in", "ground", "a"), pin("out", "ground", "b"), clutch],
        forces=[mbd.Torque(body="b", vector=(0, 0, 3), switch=mbd.Switch(on=0.9))],
    )
    result = mbd.simulate(model, step=0.25, tolerance=1e-9)
    assert result["in.velocity"] == pytest.approx([8, 8, 2, 2, 2])
    assert result["out.velocity"] == pytest.approx([0, 0, 2, 2, 2.1])
    assert result["energy.dissipated"][-1] == pytest.approx(32 - 8)
    assert happenings(result) == ["joint switches on", "joint switches off", "force switches on"]


def test_a_condition_on_an_unknown_channel_suggests_the_nearest():
    model = driven(slider_crank(), "main", "t", switch=mbd.Switch(off="bore.positon < 0.2"))
    with pytest.raises(mbd.InputError, match=r"Joint 'main'.*bore\.position"):
        mbd.simulate(model)


@pytest.mark.slow
def test_a_jam_before_a_change_point_is_not_blamed_on_the_lengths():
    """The follower's weight needs a torque, which the coupler cannot give once it points at the pin."""
    model = with_friction(four_bar((2, 1, 2, 1), gravity=(0, 9.81, 0)), 0.1)
    with pytest.raises(mbd.SolveError, match=r"jams at 0\.49\d* s, close to a dead point"):
        mbd.simulate(with_drive(model, "a", "-t"))


def test_a_drive_on_a_joint_with_two_freedoms_is_told_how_to_choose():
    sleeve = mbd.Cylindrical("sleeve", bodies=("ground", "part"), point=(0, 0, 0), axis=(0, 0, 1))
    model = mbd.Model(bodies=[block("part", 1)], joints=[sleeve])
    with pytest.raises(mbd.InputError, match=r"sleeve\.slide or sleeve\.turn"):
        with_drive(model, "sleeve", "t")
