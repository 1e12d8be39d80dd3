"""Paths that the joints' motors make."""

import numpy as np
import pytest
from arms import (
    L1,
    L2,
    TIP,
    X,
    Z,
    delta,
    five_bar,
    six_axes,
    three_links,
    track,
    two_link_solution,
    two_links,
    under_efforts,
)
from scipy.integrate import solve_ivp
from scipy.spatial.transform import Rotation

import freecad_mbd as mbd
from freecad_mbd.engine.tool_paths import with_paths_solved

CIRCLE = {"x": "0.15 * (cos(5 * t) - 1)", "y": "0.15 * sin(5 * t)"}


def circle(t, rate=1.0):
    arm = 0.15 * np.array([np.cos(5 * t), np.sin(5 * t)])
    return np.add(arm, [[L1 - 0.15], [L2]]), 5 * rate * np.array([-arm[1], arm[0]]), -25 * rate * arm


def both(result, quantity):
    return np.array([result[f"j1.{quantity}"], result[f"j2.{quantity}"]])


def move(travel, duration=1.0, profile="cycloidal"):
    return mbd.Moves([mbd.Segment(profile, travel=travel, duration=duration)])


@pytest.mark.parametrize("analysis", ["dynamic", "kinematic", "static"])
def test_two_links_in_closed_form(analysis):
    result = mbd.simulate(two_links(**CIRCLE), 1.5, 0.05, analysis=analysis)
    angles, _, torques = two_link_solution(*circle(result.time, analysis != "static"))
    assert both(result, "position") == pytest.approx(angles, abs=1e-9)
    assert both(result, "effort") == pytest.approx(torques, abs=1e-6)
    assert set(result.summary.drives) == {"j1", "j2"}
    assert not result.warnings and not result.surprises


def test_a_payload_is_carried_by_the_joints():
    model = two_links(**CIRCLE).replace(forces=[mbd.Payload("load", body="link2", point=TIP, mass=1.5)])
    result = mbd.simulate(model, 1, 0.05)
    assert both(result, "effort") == pytest.approx(two_link_solution(*circle(result.time), 1.5)[2], abs=1e-6)
    weights = sum(m * (result[f"{n}.ay"] + 9.81) for m, n in ((3, "link1"), (2, "link2"), (1.5, "tool")))
    assert result["j1.force.y"] == pytest.approx(weights, abs=1e-7)


@pytest.mark.parametrize("profile", ["cycloidal", "trapezoid", "polynomial_4567"])
def test_friction_opposes_each_joint_from_the_first_instant_to_the_last(profile):
    model = two_links(waypoints=[(0.3, 0.3, 0)], duration=1, profile=profile)
    model = model.with_joint("j2", friction=mbd.Friction(static=0.2, radius=0.02))
    result = mbd.simulate(model, 1.2, 0.01)
    _, rates, torques = two_link_solution(*(track(result, own)[:2] for own in ("", "v", "a")))
    moving = (result.time > 0) & (result.time < 0.995)
    rubbing = 0.2 * 0.02 * result["j2.force"] * np.sign(rates[1])
    assert (result["j2.effort"] - torques[1])[moving] == pytest.approx(rubbing[moving], abs=1e-6)
    law = with_paths_solved(model, 1.2).joint("j2").drive.travel("rad").derivative()
    assert (law(np.r_[np.geomspace(1e-9, 0.5, 50), 1 - np.geomspace(1e-3, 0.5, 50)]) > 0).all()
    assert not law(1.1)


def test_a_jump_in_acceleration_stays_sharp():
    result = mbd.simulate(two_links(x=move(-0.2, 0.9, "trapezoid"), y=0), 1, 0.001)
    t = result.time
    away = abs(t[:, None] - [0.3, 0.6, 0.9]).min(axis=1) > 1e-6
    wanted = np.select([t < 0.3, t < 0.6, t < 0.9], [-1, 0, 1], 0) * 0.2 / 0.18
    assert result["tool.ax"][away] == pytest.approx(wanted[away], abs=1e-7)


def test_a_table_of_positions():
    times = np.linspace(0, 1, 21)
    law = mbd.Table(times, -0.2 * np.sin(2 * times) ** 2, interpolation="spline")
    result = mbd.simulate(two_links(x=law, y=0), 1, 0.013)
    wanted = law.expression("m", {}).derivative().derivative()(result.time)
    assert result["tool.ax"] == pytest.approx(wanted, abs=1e-6)


def test_spare_freedoms_take_the_least_motion():
    lengths, drawn = np.array([0.5, 0.4, np.hypot(0.3, 0.1)]), np.array([0, np.pi / 2, np.arctan2(0.1, 0.3)])

    def rates(t, q):
        angles = drawn + np.cumsum(q)
        links = lengths * np.array([-np.sin(angles), np.cos(angles)])
        return np.linalg.pinv(np.cumsum(links[:, ::-1], axis=1)[:, ::-1]) @ circle(np.array([t]))[1][:, 0]

    result = mbd.simulate(three_links(**CIRCLE), 2, 0.1)
    wanted = solve_ivp(rates, (0, 2), np.zeros(3), "DOP853", result.time, rtol=1e-12, atol=1e-12).y
    assert np.array([result[f"j{i}.position"] for i in (1, 2, 3)]) == pytest.approx(wanted, abs=1e-8)


def test_another_drive_keeps_its_own_motion():
    model = three_links(**CIRCLE, by=["j1", "j2"]).with_joint("j3", drive=mbd.Drive(position="0.5 * t^2"))
    result = mbd.simulate(model, 1, 0.1)
    assert result["j3.position"] == pytest.approx(0.5 * result.time**2)
    assert result["tool.y"] == pytest.approx(0.5 + 0.15 * np.sin(5 * result.time), abs=1e-9)


def test_orientation():
    turns = {"roll": "0.3 * t^2", "pitch": "0.2 * sin(2 * t)", "yaw": "-0.4 * t"}
    result = mbd.simulate(six_axes(x="-0.1 * t", y="0.2 * t", z=0, **turns), 1, 0.1)
    t = result.time
    wanted = Rotation.from_euler("xyz", np.c_[0.3 * t**2, 0.2 * np.sin(2 * t), -0.4 * t]).as_matrix()
    assert result.motion("link6").rotation == pytest.approx(wanted, abs=1e-9)
    assert track(result, "a") == pytest.approx(0, abs=1e-7)


def test_a_tool_may_spin_about_its_axis():
    axis = np.array([0.1, 0, -0.15]) / np.hypot(0.1, 0.15)
    result = mbd.simulate(six_axes(waypoints=[(0.4, 0.3, 0.5)], duration=1, tool_axis=axis), 1, 0.1)
    assert result.motion("link6").rotation @ axis == pytest.approx(np.tile(axis, (11, 1)), abs=1e-9)
    assert result["j6.position"] == pytest.approx(0, abs=1e-9)


SHORT = {"duration": 0.5, "profile": "polynomial_4567"}


@pytest.mark.slow
@pytest.mark.parametrize(
    "model",
    [
        six_axes(waypoints=[(0.45, 0.2, 0.6)], keeps_orientation=True, yaw=move(0.3, 0.5), **SHORT),
        six_axes(waypoints=[(0.45, 0.2, 0.6)], **SHORT),
        five_bar(waypoints=[(0.1, 0.42, 0)], **SHORT),
        delta(waypoints=[(0.08, 0.03, -0.35)], **SHORT),
    ],
    ids=["six axes", "spare axes", "five-bar", "delta"],
)
def test_the_efforts_make_the_path(model):
    (path,), result = model.paths, mbd.simulate(model, 0.5, 0.0005)
    assert track(result)[:, -1] == pytest.approx(path.waypoints[0], abs=1e-9)
    forward = mbd.simulate(under_efforts(model, result, path.by), 0.5, 0.0005, 1e-10)
    assert track(forward) == pytest.approx(track(result), abs=1e-7)


def test_two_arms_each_with_its_path():
    one, other = two_links(**CIRCLE), five_bar(x="0.05 * t", y=0)
    paths = [*one.paths, other.paths[0].replace(name="pen")]
    model = one.replace(bodies=one.bodies + other.bodies, joints=one.joints + other.joints, paths=paths)
    result = mbd.simulate(model, 0.5, 0.1)
    assert both(result, "effort") == pytest.approx(two_link_solution(*circle(result.time))[2], abs=1e-6)
    assert result["pen.x"] == pytest.approx(0.05 * result.time, abs=1e-9)


@pytest.mark.slow
def test_slides_screws_and_single_freedoms():
    bodies = [mbd.Body(name, mass=2, inertia=0.01 * np.eye(3)) for name in "ab"]
    joints = [
        mbd.Screw("screw", bodies=("ground", "a"), point=(0, 0, 0), axis=Z, lead=0.002),
        mbd.Cylindrical(
            "quill", bodies=("a", "b"), point=(0, 0, 0), axis=Z, drive=mbd.Drive(velocity=0, freedom="slide")
        ),
    ]
    path = mbd.PathDrive("tool", body="b", point=X, z=move(0.2), yaw=0, by=["screw", "quill.turn"])
    result = mbd.simulate(mbd.Model(bodies=bodies, joints=joints, paths=[path]), 1, 0.25)
    assert (result["screw.position"][-1], result["quill.position.turn"][-1]) == pytest.approx(
        (200 * np.pi, -200 * np.pi)
    )


def test_the_joints_go_limp_when_it_is_switched_off():
    result = mbd.simulate(two_links(x="t", y=0, switch=mbd.Switch(off=0.1)), 0.6, 0.05)
    assert result["tool.x"][2] == pytest.approx(L1 + 0.1)
    assert not both(result, "effort")[:, 3:].any()


def failure_of(model, end=1.0, **settings):
    with pytest.raises(mbd.SolveError) as caught:
        mbd.simulate(model, end, **settings)
    message = str(caught.value)
    return message, float(message.split(" s,")[0].split()[-1]), caught.value.result


@pytest.mark.parametrize("analysis", ["dynamic", "static"])
def test_the_edge_of_reach_is_named_with_its_time(analysis):
    message, time, result = failure_of(two_links(x="0.5 * t", y=0), analysis=analysis)
    assert "out of reach" in message and "singular" in message and "'j2'" in message
    assert time == pytest.approx((np.sqrt(0.9**2 - L2**2) - L1) / 0.5, abs=2e-5)
    assert time - 0.01 < result.time[-1] <= time


def test_a_stop_is_named_with_its_time():
    model = two_links(x="0.5 * t", y=0).with_joint("j2", limits=mbd.Limits(min=-np.pi / 6))
    with pytest.raises(mbd.SolveError, match="'j2' reaches its lower limit") as caught:
        mbd.simulate(model)
    time = (np.sqrt(L1**2 + L1 * L2) - L1) / 0.5
    assert f"at {time:.6g} s" in str(caught.value)


@pytest.mark.slow
def test_a_parallel_arm_loses_hold_of_its_tool():
    model = five_bar(x=0, y="-0.4 * t").with_joint("left", point=(-0.35, 0, 0))
    message, time, _ = failure_of(model.with_joint("right", point=(0.35, 0, 0)))
    height = np.sqrt(0.0425 - (np.sqrt(0.18) - 0.35) ** 2)  # of the elbows, when the rods are in line
    assert "no longer hold the tool" in message
    assert time == pytest.approx((0.5 - height) / 0.4, abs=1e-4)


def test_a_wrist_that_passes_exactly_through_its_singular_pose():
    result = mbd.simulate(six_axes(x=0, y=0, z=0, pitch="-1.5 * t"), 1, 0.002)
    crossing = np.interp(np.arctan2(0.15, 0.1), -result["j5.position"], result.time)
    (warning,) = result.warnings
    assert float(warning.split("singular pose at ")[1].split()[0]) == pytest.approx(crossing, abs=2e-3)
    assert not result["j4.position"].any()


def test_a_wrist_that_is_drawn_straight():
    path = {"duration": 1, "keeps_orientation": True}
    result = mbd.simulate(six_axes((0.6, 0, 0.7), waypoints=[(0.5, 0, 0.5)], **path), 1, 0.5)
    assert track(result)[:, -1] == pytest.approx((0.5, 0, 0.5), abs=1e-9)


@pytest.mark.parametrize(
    ("model", "words"),
    [
        (three_links(**CIRCLE, by=["j1", "j2"]), "'j3' can still move the tool"),
        (two_links(x=0, y=0, z="t"), "out of reach at .* cannot move the tool that way"),
        (two_links(x="0.1 * step(t - 0.5)", y=0), "jumps at 0.5 s"),
        (two_links(x="0.1 * sqrt(t)", y=0), "no finite value or rate at 0 s"),
        (two_links(x="0.1 * sqrt(0.5 - t)", y=0), "no finite value or rate at 0.5 s"),
        (two_links(**CIRCLE).with_joint("j1", drive=mbd.Drive(velocity=1)), "'j1' has a motion of its own"),
        (two_links(x="-0.1 * t^2", y=0).with_joint("j2", point=(0.25, 0.2, 0)), "stretched straight"),
    ],
)
def test_refusals(model, words):
    with pytest.raises(mbd.InputError, match=words):
        mbd.simulate(model)


def test_a_corner_at_speed_is_told():
    result = mbd.simulate(two_links(x="-0.1 * t", y="0.1 * abs(t - 0.4) - 0.04"), 1, 0.1)
    assert "changes speed at once" in result.warnings[0]
    assert result["tool.y"] == pytest.approx(L2 + 0.1 * abs(result.time - 0.4) - 0.04, abs=1e-9)


def test_a_servo_on_one_of_its_joints_is_told():
    servo = mbd.Servo("hold", joint="j1", target=0, proportional=10)
    assert (
        "'hold' acts on joint 'j1' too"
        in mbd.simulate(two_links(**CIRCLE).replace(forces=[servo])).warnings[0]
    )


def test_a_solved_model_does_not_run_past_its_laws():
    solved = with_paths_solved(two_links(**CIRCLE), 0.5)
    with pytest.raises(mbd.SolveError, match=r"solved up to 0\.5 s only"):
        mbd.simulate(solved, 0.6)


def test_choice_of_joints():
    def chosen(model):
        return mbd.path_joints(model, model.paths[0])

    assert chosen(six_axes(x="t")) == ("j1", "j2", "j3", "j4", "j5", "j6")
    assert chosen(five_bar(x="t")) == ("left", "right")
    assert chosen(delta(x="t")) == ("motor0", "motor1", "motor2")
    arm, lock = three_links(**CIRCLE), mbd.Drive(velocity=0)
    assert chosen(arm.with_joint("j3", drive=lock)) == ("j1", "j2")
    assert chosen(arm.with_joint("j3", drive=lock.replace(gearbox=mbd.Gearbox(ratio=5)))) == (
        "j1",
        "j2",
        "j3",
    )
    assert chosen(arm.replace(joints=[j.replace(drive=lock) for j in arm.joints])) == ("j1", "j2", "j3")
    assert chosen(five_bar(x="t").replace(forces=[mbd.Effort("m", joint="le", effort=1)])) == ("le", "left")
    hand = arm.paths[0].replace(by=())
    assert chosen(arm.replace(joints=arm.joints[1:], paths=[hand])) == ()


def test_a_scara_at_a_steady_height_is_not_told_to_turn_gravity():
    arm = two_links(**CIRCLE)
    lift = mbd.Prismatic("lift", bodies=("link2", "quill"), point=TIP, axis=Z)
    path = arm.paths[0].replace(body="quill", by=["j1", "j2", "lift"], z=0)
    bodies = [*arm.bodies, mbd.Body("quill", mass=2, com=TIP)]
    result = mbd.simulate(
        arm.replace(bodies=bodies, joints=[*arm.joints, lift], paths=[path], gravity=(0, 0, -9.81)), 0.2, 0.1
    )
    assert result["lift.effort"] == pytest.approx([2 * 9.81] * 3) and not result.surprises
