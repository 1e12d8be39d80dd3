"""The kinematic analysis and its check."""

import math

import numpy as np
import pytest
from mechanisms import DOWN, X, Z, bar, four_bar, moved, pin, random_placement, slider, slider_crank

import freecad_mbd as mbd


def turning(model, joint, speed=math.tau, **more):
    return model.with_joint(joint, drive=mbd.Drive(velocity=speed, **more))


def kinematic(model, **settings):
    return mbd.simulate(model, analysis="kinematic", **settings)


def test_a_run_starts_in_the_drawn_pose_and_needs_no_masses():
    model = turning(slider_crank(math.radians(150), masses=(0, 0, 0)), "main")
    result = kinematic(moved(model, *random_placement(1)), step=0.1)
    assert result["bore.position"][0] == pytest.approx(0.155130, abs=5e-7)
    angle = result["main.position"]
    assert result["bore.position"] == pytest.approx(
        0.05 * np.cos(angle) + np.sqrt(0.04 - (0.05 * np.sin(angle)) ** 2)
    )


def test_speed_and_acceleration_of_a_slider_crank():
    result = kinematic(turning(slider_crank(), "main"), step=0.25)
    assert abs(result.peak("bore.velocity").value) == pytest.approx(0.323861, abs=5e-7)
    assert result["bore.acceleration"][0] == pytest.approx(-2.46740, abs=5e-6)


def test_the_output_step_does_not_choose_the_branch():
    model = turning(four_bar(), "a")
    fine, coarse = kinematic(model, step=1 / 36), kinematic(model, step=1 / 3)
    assert coarse["d.position"] == pytest.approx(fine["d.position"][::12], abs=1e-12)


def test_too_few_drives_are_refused_with_the_parts_and_a_joint_to_drive():
    model = four_bar()
    with pytest.raises(mbd.InputError, match=r"too few drives.*'crank', 'coupler' and 'rocker'.*Drive 'a'"):
        kinematic(model)
    flap = model.replace(
        bodies=[*model.bodies, bar("flap", (0, 0), (1, 0), 1)],
        joints=[*model.joints, pin("hinge", "crank", "flap")],
    )
    with pytest.raises(mbd.InputError, match=r"1 freedom.*motion of 'flap' is.*Drive 'hinge'"):
        kinematic(turning(flap, "a"))


def test_a_joint_with_several_freedoms_and_a_loose_part_get_their_own_remedies():
    sleeve = mbd.Cylindrical(
        "sleeve", bodies=("ground", "a"), point=(0, 0, 0), axis=Z, drive={"velocity": 1, "freedom": "turn"}
    )
    model = mbd.Model(bodies=[mbd.Body("a", mass=1), mbd.Body("b", mass=1)], joints=[sleeve])
    with pytest.raises(mbd.InputError, match=r"Drive 'sleeve\.slide' and hold 'b' with"):
        kinematic(model)


def test_an_idle_spin_needs_no_drive():
    model = slider_crank(0.3, gravity=DOWN)
    balls = [mbd.Spherical(j.name, bodies=j.bodies, point=j.point) for j in model.joints[1:3]]
    result = kinematic(
        turning(model.replace(joints=[model.joints[0], *balls, model.joints[3]]), "main"), step=0.1
    )
    assert result["bore.position"][-1] == pytest.approx(result["bore.position"][0])
    assert abs(result["rod.wx"]).max() < 1e-9


@pytest.mark.parametrize("off", [0.35, "main.position > 0.7"])
def test_a_switch_that_leaves_too_few_drives_ends_the_run(off):
    model = turning(slider_crank(), "main", 2.0, switch=mbd.Switch(off=off))
    with pytest.raises(mbd.SolveError, match=r"'main' at 0\.35 s leaves too few drives") as raised:
        kinematic(model, step=0.1)
    result = raised.value.result
    assert not result.success
    assert result["main.position"] == pytest.approx([0, 0.2, 0.4, 0.6])
    assert result.peak("main.position").value == pytest.approx(0.6)


def test_a_drive_that_comes_late_is_refused_but_a_handover_is_not():
    late = mbd.Drive(velocity=-0.01, switch=mbd.Switch(on=0.5))
    model = slider_crank(1.0).with_joint("bore", drive=late)
    with pytest.raises(mbd.InputError, match="too few drives"):
        kinematic(model)
    result = kinematic(turning(model, "main", 1.0, switch=mbd.Switch(off=0.5)), step=0.25)
    assert result["main.position"][2] == pytest.approx(1.5)
    assert result["bore.position"][4] - result["bore.position"][2] == pytest.approx(-0.005)


def test_a_joint_that_lets_go_leaves_its_part_undetermined():
    model = mbd.Model(
        bodies=[mbd.Body("cart", mass=1), mbd.Body("load", mass=1)],
        joints=[
            slider("rail", "ground", "cart", axis=X, drive=mbd.Drive(velocity=1)),
            mbd.Fixed("grip", bodies=("cart", "load"), point=(0, 0, 0), switch=mbd.Switch(off=0.5)),
        ],
    )
    with pytest.raises(mbd.SolveError, match=r"'grip' at 0\.5 s.*motion of 'load'"):
        kinematic(model, step=0.1)
