"""Holding efforts across the travel, with and without friction."""

import math

import numpy as np
import pytest
from mechanisms import (
    DOWN,
    ORIGIN,
    G,
    Y,
    bar,
    block,
    four_bar,
    moved,
    parallelogram,
    pin,
    random_placement,
    slider,
    slider_crank,
    with_friction,
)

import freecad_mbd as mbd

PLACEMENT = random_placement(9)
BOTH = pytest.mark.parametrize("analysis", ["static", "kinematic"])


def run(model, analysis="static", **settings):
    return mbd.simulate(moved(model, *PLACEMENT), analysis=analysis, **settings)


def press(angle, speed=0.0):
    model = slider_crank(angle, masses=(0, 0, 0))
    push = mbd.Force(body="piston", point=model.joint("bore").point, vector=(-1000, 0, 0))
    return model.replace(forces=[push]).with_joint("main", drive=mbd.Drive(velocity=speed))


def arm(**more):
    return mbd.Model(
        bodies=[bar("arm", ORIGIN, (1, 0), 2)], joints=[pin("pin", "ground", "arm", **more)], gravity=DOWN
    )


@BOTH
@pytest.mark.parametrize("redundant", [True, False])
def test_the_torque_that_holds_a_slider_crank(analysis, redundant):
    model = press(math.pi / 2)
    if not redundant:
        main, elbow, wrist, bore = model.joints
        ball = mbd.Spherical("elbow", bodies=elbow.bodies, point=elbow.point)
        model = model.replace(
            joints=[main, ball, mbd.Spherical("wrist", bodies=wrist.bodies, point=wrist.point), bore]
        )
    result = run(model, analysis, step=0.5)
    assert result["main.effort"] == pytest.approx(-50, abs=1e-9)
    assert result["wrist.force"] == pytest.approx(1000 * 0.2 / math.sqrt(0.2**2 - 0.05**2))
    assert bool(result.undetermined) == redundant


@pytest.mark.slow
@BOTH
@pytest.mark.parametrize("length", [1.0, 0.35])
def test_the_ram_of_a_scissor_lift(analysis, length):
    low, high = math.radians(10), math.radians(45)
    x, y = length * math.cos(low), length * math.sin(low)
    ram = mbd.Drive(velocity=length * math.cos(high) - x)
    model = mbd.Model(
        bodies=[mbd.Body(name, mass=0) for name in ("rising", "falling", "foot", "deck")],
        joints=[
            pin("base", "ground", "rising", initial=low),
            slider("ram", "ground", "foot", (x, 0), drive=ram),
            pin("heel", "foot", "falling", (x, 0)),
            pin("cross", "rising", "falling", (x / 2, y / 2)),
            pin("top", "falling", "deck", (0, y)),
            mbd.PinSlot("track", bodies=("deck", "rising"), point=(x, y, 0), axis=(1, 0, 0), axis2=(0, 0, 1)),
        ],
        forces=[mbd.Force(body="deck", point=(0.3 * length, y, 0), vector=(0, -1000, 0))],
    )
    result = run(model, analysis, step=0.25)
    assert result["ram.effort"] == pytest.approx(-1000 / np.tan(result["base.position"]))
    assert result["ram.effort"][[0, -1]] == pytest.approx([-5671.3, -1000], abs=0.05)
    assert result.peak("ram.effort") == pytest.approx((-5671.3, 0), abs=0.05)


def test_a_sweep_has_no_inertia_or_damping_and_its_peaks_lie_between_the_samples():
    model = arm(drive=mbd.Drive(position="5 * t^2"), initial=0.0)
    result = run(model.replace(forces=[mbd.TorsionSpring(joint="pin", damping=100)]), step=0.5)
    assert result["pin.effort"] == pytest.approx(G * np.cos(5 * result.time**2))
    assert not result["pin.velocity"].any()
    assert result["energy.input"] == pytest.approx(G * np.sin(5 * result.time**2))
    effort = result.summary.of("pin.effort")
    assert (effort.min, effort.min_time) == pytest.approx((-G, math.sqrt(math.pi / 5)), abs=1e-5)
    assert result.summary.drives == {"pin": {"effort": "pin.effort"}}


@pytest.mark.slow
@pytest.mark.parametrize("mu", [0.1, 0.4])
def test_pin_friction_makes_a_band_from_the_static_coefficient(mu):
    result = run(
        arm(drive={"velocity": -4}, friction={"static": mu, "kinetic": 0.05, "radius": 0.02}), step=0.2
    )
    holding, grip = G * np.cos(4 * result.time), mu * 0.02 * 2 * G
    assert result["pin.effort"] == pytest.approx(holding)
    assert result["pin.effort_forward"] == pytest.approx(holding + grip)
    assert result["pin.effort_backward"] == pytest.approx(holding - grip)
    assert result.summary.of("pin.effort_backward").min == pytest.approx(-G - grip)
    assert "forward" in str(result) and not result.undetermined


@pytest.mark.parametrize("mu", [0.1, 0.8])
def test_friction_that_depends_on_the_effort(mu):
    result = run(press(0.4, 2.0).with_joint("bore", friction=mbd.Friction(static=mu)), step=0.25)
    angle = result["main.position"]
    tilt = np.arcsin(0.25 * np.sin(angle))
    for way, sign in (("forward", 1), ("backward", -1)):
        thrust = 1000 / (np.cos(tilt) + sign * mu * np.sin(tilt))
        assert result[f"main.effort_{way}"] == pytest.approx(-thrust * 0.05 * np.sin(angle + tilt))


@pytest.mark.slow
def test_a_direction_that_jams_takes_an_infinite_effort():
    result = run(press(0.3, 1.2).with_joint("bore", friction=mbd.Friction(static=5.0)), step=0.25)
    jams = 5.0 * np.tan(np.arcsin(0.25 * np.sin(result["main.position"]))) > 1
    assert jams.any() and not jams.all()
    assert (result["main.effort_backward"] == -math.inf).tolist() == jams.tolist()
    assert result.summary.of("main.effort_backward").min == -math.inf
    assert "no effort can move 'main' backward" in str(result)


def test_a_load_that_rises_and_falls_shows_hysteresis():
    model = mbd.Model(
        bodies=[block("cart", 10)],
        joints=[slider("rail", "ground", "cart", friction={"static": 0.3})],
        forces=[
            mbd.SpringDamper(bodies=("ground", "cart"), points=((-1, 0, 0), ORIGIN), stiffness=500),
            mbd.Force(body="cart", point=ORIGIN, vector=(1, 0, 0), magnitude="100 - abs(200 * t - 100)"),
        ],
        gravity=DOWN,
    )
    result = run(model, step=1 / 7)
    t, grip = result.time, 0.3 * 10 * G
    push = 100 - abs(200 * t - 100)
    expected = np.where(t < 0.5, np.maximum(push - grip, 0), np.minimum(100 - grip, push + grip)) / 500
    assert result["rail.position"] == pytest.approx(expected, abs=1e-9)


def test_a_free_part_stays_in_equilibrium_whatever_the_output_step():
    model = arm(drive={"velocity": 3 * math.pi})
    model = model.replace(
        bodies=[*model.bodies, bar("cabin", (1, 0), (1, -0.4), 3)],
        joints=[*model.joints, pin("hook", "arm", "cabin", (1, 0))],
    )
    result = run(model, step=1 / 3)
    assert result["hook.position"] == pytest.approx(-result["pin.position"], abs=1e-9)
    assert result["pin.effort"] == pytest.approx(4 * G * np.cos(result["pin.position"]))


@pytest.mark.slow
@pytest.mark.parametrize("angle", [math.pi / 2, 0.0])
def test_a_sweep_passes_and_lands_on_change_points(angle):
    result = run(
        parallelogram(2, angle=angle, gravity=DOWN).with_joint("foot0", drive={"velocity": math.tau}),
        step=0.125,
    )
    assert result["foot2.position"] == pytest.approx(angle + math.tau * result.time, abs=1e-8)
    assert result["foot0.effort"] == pytest.approx(3.5 * G * np.cos(angle + math.tau * result.time), abs=1e-5)


@pytest.mark.slow
def test_a_lock_up_a_limit_and_a_conflict_are_reported():
    model = slider_crank(math.pi / 2, masses=(1, 1, 1), gravity=DOWN)
    with pytest.raises(mbd.SolveError, match=r"locks up at 0\.5635\d* s, with 'bore' at 250 mm") as raised:
        run(model.with_joint("bore", drive={"velocity": 0.1}), step=0.1)
    assert raised.value.result.time[-1] == pytest.approx(0.5)
    assert "FAILED" in str(raised.value.result)
    with pytest.raises(mbd.SolveError, match=r"At 3 s joint 'pin' is driven past its limit"):
        run(arm(drive={"position": "90 deg/s * t"}, limits={"max": 1.5 * math.pi}), end=4, step=0.7)
    with pytest.raises(mbd.InputError, match=r"'main' and 'bore' conflict"):
        run(model.with_joint("bore", drive={"velocity": 0.01}).with_joint("main", drive={"velocity": 1}))


@pytest.mark.parametrize("off", [0.45, "pin.position > 0.9"])
def test_a_drive_that_lets_go_leaves_the_arm_hanging(off):
    result = run(arm(drive={"velocity": 2, "switch": {"off": off}}), step=0.2)
    assert result["pin.position"] == pytest.approx([0, 0.4, 0.8, *[-math.pi / 2] * 3])
    assert [(event.time, event.what) for event in result.events] == [
        (pytest.approx(0.45), "drive switches off")
    ]


def test_an_absolute_drive_starts_at_its_value_and_a_path_is_held():
    result = run(arm(drive={"position": "1 + t", "absolute": True}), step=0.5)
    assert result["pin.effort"] == pytest.approx(G * np.cos(1 + result.time))
    path = mbd.PathDrive("lift", body="arm", point=(1, 0, 0), y="0.5 * t")
    result = mbd.simulate(arm().replace(paths=[path]), analysis="static", step=0.5)
    assert result["lift.effort.y"] == pytest.approx(G)
    assert result["pin.position"] == pytest.approx(np.arcsin(0.5 * result.time))


def test_a_sweep_can_be_cancelled():
    model = mbd.Model(
        bodies=[block("cart", 1)], joints=[slider("rail", "ground", "cart", axis=Y, drive={"velocity": 1})]
    )
    calls = []
    with pytest.raises(mbd.Cancelled):
        mbd.simulate(
            model, step=1e-5, analysis="static", progress=lambda *a: calls.append(a) or len(calls) > 2
        )


def test_both_efforts_are_those_of_a_slow_run_each_way():
    model = with_friction(four_bar(gravity=DOWN), 0.2)
    static = run(model.with_joint("a", drive={"velocity": 0.5}), step=0.5)
    for way, sign, start in (("forward", 1, 0.5), ("backward", -1, 1.0)):
        slow = mbd.set_joints(model, {"a": start}).with_joint("a", drive={"velocity": sign * 0.005})
        efforts = run(slow, "kinematic", end=100, step=50)["a.effort"]
        assert static[f"a.effort_{way}"] == pytest.approx(efforts[::sign], abs=1e-6)


@pytest.mark.parametrize("efficiency", [0.9, 0.5])
def test_gears_with_losses_take_more_to_lift_than_to_lower(efficiency):
    gear = mbd.Gear(
        "mesh", bodies=("pinion", "wheel"), point=ORIGIN, point2=(0.4, 0, 0), axis=(0, 0, 1), axis2=(0, 0, 1),
        radius=0.1, radius2=0.3, efficiency=efficiency,
    )  # fmt: skip
    model = mbd.Model(
        bodies=[block("pinion", 1), block("wheel", 1, (0.4, 0))],
        joints=[
            pin("motor", "ground", "pinion", drive={"velocity": 0}),
            pin("axle", "ground", "wheel", (0.4, 0)),
            gear,
        ],
        forces=[mbd.Torque(body="wheel", vector=(0, 0, 30))],
    )
    result = run(model, step=1)
    assert result["motor.effort_forward"] == pytest.approx(10 / efficiency)
    assert result["motor.effort_backward"] == pytest.approx(10 * efficiency)


@pytest.mark.slow
@pytest.mark.parametrize("lead", [0.004, 0.02])
def test_a_screw_jack_holds_itself_only_with_a_fine_thread(lead):
    thread = mbd.Screw(
        "thread",
        bodies=("ground", "nut"),
        point=ORIGIN,
        axis=Y,
        lead=lead,
        friction={"static": 0.15, "radius": 0.009},
    )
    model = mbd.Model(
        bodies=[mbd.Body("nut", mass=0)],
        joints=[thread],
        forces=[mbd.Force(body="nut", point=ORIGIN, vector=(0, -1000, 0))],
    )
    result = run(model.with_joint("thread", drive={"velocity": 1}), step=1)
    helix, cone = math.atan(lead / (math.tau * 0.009)), math.atan(0.15)
    assert result["thread.effort_forward"] == pytest.approx(9 * math.tan(helix + cone))
    assert result["thread.effort_backward"] == pytest.approx(9 * math.tan(helix - cone))
    if helix < cone:
        assert not run(model, step=1)["thread.position"].any()
    else:
        with pytest.raises(mbd.SolveError, match="nothing stops joint 'thread'"):
            run(model, step=1)
