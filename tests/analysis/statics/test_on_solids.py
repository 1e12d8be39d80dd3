"""Statics and modes with contact between solids, against closed forms."""

import math

import numpy as np
import pytest
from analysis.statics.resting import ORIGIN, G, X, brick, cam_height, cam_torque, lengths, static
from analysis.statics.resting_solids import (
    LYING,
    ball_in_bowl,
    box_on_table,
    can_on_table,
    leaning_ladder,
    peg_in_bore,
    pushed_block,
    scene,
    solid,
    solid_cam,
    stack,
    table,
)

import freecad_mbd as mbd


def test_a_block_holds_on_a_slope_with_the_channels_and_points_of_a_run(tmp_path):
    result, slope = static(box_on_table(26.5)), math.radians(26.5)
    assert result["block_table.normal"] == pytest.approx(G * math.cos(slope), rel=1e-9)
    assert result["block_table.friction"] == pytest.approx(G * math.sin(slope), rel=1e-9)
    assert result["block_table.x"] == pytest.approx(0.01 * math.tan(slope))
    assert result.summary.of("block_table.normal").max == pytest.approx(G * math.cos(slope))
    result.save(tmp_path / "rest.npz")
    points = mbd.Result.load(tmp_path / "rest.npz").contact_points(-1)
    assert sum(point.force for point in points) == pytest.approx(-np.array(result.model.gravity), abs=1e-8)
    assert abs(np.array([point.position for point in points])) == pytest.approx(
        np.tile([0.02, 0.02, 0], (4, 1)), abs=1e-9
    )
    assert not result.undetermined and not result.warnings


@pytest.mark.slow
@pytest.mark.parametrize(
    ("model", "words"),
    [
        (box_on_table(26.6), "'block' slides off contact 'block_table'"),
        (box_on_table(5.72, size=(0.04, 0.04, 0.4)), "'block' topples on contact 'block_table'"),
        (box_on_table(x=0.151), "'block' (topples on|slides off) contact 'block_table'"),
        (box_on_table(x=0.2), "'block' falls, and nothing stops it"),
    ],
)
def test_what_gives_way_is_named(model, words):
    with pytest.raises(mbd.SolveError, match=words):
        static(model)


def test_a_block_may_overhang_until_its_centre_passes_the_edge():
    assert static(box_on_table(x=0.149))["block_table.x"] == pytest.approx(0.149)


@pytest.mark.parametrize("lift", [0.001, 0.1, -5e-5])
def test_a_part_drawn_above_its_table_lands_and_one_drawn_in_it_stays(lift):
    result = static(box_on_table(lift=lift))
    assert result["block.z"] == pytest.approx(0.01 + min(lift, 0), abs=1e-10)
    assert len(result.warnings) == (lift < 0)


def test_parts_drawn_deep_in_each_other_are_refused():
    with pytest.raises(mbd.InputError, match="'block' is drawn deep in 'table'"):
        static(box_on_table(lift=-0.005))


@pytest.mark.slow
def test_a_stack_has_channels_only_for_the_pairs_that_touch():
    result = static(stack(4, slope=3))
    names = ["cube0_table", "cube0_cube1", "cube1_cube2", "cube2_cube3"]
    assert list(result.solids.names) == names and "cube0_cube2.normal" not in result
    assert [result[f"{name}.normal"][0] for name in names] == pytest.approx(
        G * math.cos(math.radians(3)) * np.array([4, 3, 2, 1])
    )


def test_a_plank_on_three_supports_is_undetermined():
    size = (0.3, 0.04, 0.01)
    posts = [
        solid(f"post{i}", mbd.Shape.box(0.01, 0.06, 0.02), (0.1 * (i - 1), 0, -0.015), "ground")
        for i in range(3)
    ]
    result = static(
        scene([brick("plank", size, ORIGIN)], [solid("plank", mbd.Shape.box(*size)), *posts], 0.0)
    )
    assert sum(result[f"plank_post{i}.normal"] for i in range(3)) == pytest.approx(G)
    assert {f"plank_post{i}.normal" for i in range(3)} <= set(result.undetermined)
    assert "ground.force.z" not in result.undetermined


@pytest.mark.slow
def test_a_ladder_needs_its_friction():
    # The floor's friction acts one radius below the foot's centre.
    least = 0.25 / (math.sqrt(0.75) + 0.01)
    assert static(leaning_ladder(1.001 * least))["lean.normal"] == pytest.approx(least * G)
    assert static(leaning_ladder(0.999 * least))["ladder.z"] == pytest.approx(0.01, abs=1e-9)


@pytest.mark.slow
@pytest.mark.parametrize("heading", [0.0, 0.3])
def test_a_can_tips_over_its_true_rim(heading):
    assert static(can_on_table(math.degrees(math.atan(0.199)), heading))["can.z"] == pytest.approx(
        0.05, abs=1e-7
    )
    with pytest.raises(mbd.SolveError, match="'can' topples"):
        static(can_on_table(math.degrees(math.atan(0.201)), heading))


@pytest.mark.slow
def test_a_ball_rolls_to_the_bottom_of_its_bowl():
    result = static(ball_in_bowl(0.5, degrees=20))
    assert [result["ball.x"][0], result["ball.z"][0]] == pytest.approx([0, -0.09], abs=1e-9)
    assert 2 * math.acos(abs(result["ball.qw"][0])) == pytest.approx(9 * math.radians(20), rel=1e-6)


@pytest.mark.slow
def test_a_cam_lifts_its_follower_within_the_range_that_friction_allows():
    result = static(solid_cam(0.2), 0.5, 0.125)
    assert result["follower.z"] == pytest.approx(cam_height(math.tau * result.time), abs=1e-9)
    for channel, sign in {"effort": 0, "effort_forward": 1, "effort_backward": -1}.items():
        assert result[f"shaft.{channel}"] == pytest.approx(
            cam_torque(math.tau * result.time, 0.2 * sign), abs=1e-7
        )


@pytest.mark.slow
def test_a_pusher_has_its_true_gap_until_it_slides_the_block():
    model, start = box_on_table(friction=0.3), (-0.075, 0, 0.008)
    rail = mbd.Prismatic(
        "rail", bodies=("ground", "pusher"), point=start, axis=X, drive=mbd.Drive(velocity=0.06)
    )
    bodies, solids = (
        [*model.bodies, brick("pusher", (0.01,) * 3, start)],
        [*model.solids, solid("pusher", mbd.Shape.box(0.01, 0.01, 0.01), start)],
    )
    result = static(model.replace(bodies=bodies, solids=solids, joints=[rail]), step=0.1)
    assert result["block_pusher.gap"] == pytest.approx(np.maximum(0.05 - 0.06 * result.time, 0), abs=1e-8)
    assert result["block.x"][-1] == pytest.approx(0.01, abs=1e-8)
    # The pusher's own friction may lift the block or press it down.
    assert 0.3 * G / 1.09 < result["rail.effort_forward"][-1] < 0.3 * G / 0.91
    assert "rail.effort_forward" in result.undetermined


@pytest.mark.slow
@pytest.mark.parametrize("bore", [0.01005, 0.01])
def test_a_peg_jams_if_it_is_pushed_far_enough_off_centre(bore):
    assert abs(static(peg_in_bore(0.035, bore))["peg.z"][0]) < 1e-3
    # This one slides until only 2 * 0.3 * 32 mm of it are left in the bore.
    assert static(peg_in_bore(0.032, bore))["peg.z"][0] == pytest.approx(0.0192 - 0.025, abs=2e-4)


@pytest.mark.parametrize("exponent", [1.0, 1.5])
def test_a_compliant_contact_sinks_and_bounces_by_its_law(exponent):
    soft = mbd.Compliance(stiffness=1e6, exponent=exponent)
    model = box_on_table().replace(
        collisions=[], contacts=[mbd.SolidContact("pad", body="block", compliance=soft)]
    )
    depth = (G / 1e6) ** (1 / exponent)
    assert static(model)["pad.gap"] == pytest.approx(-depth, rel=1e-6)
    bounce = next(mode for mode in mbd.modes(model) if abs(mode.shape.get("block.z", 0)) > 0.5)
    assert bounce.frequency == pytest.approx(math.sqrt(exponent * G / depth) / math.tau, rel=1e-6)


@pytest.mark.parametrize(("friction", "length"), [(0.5, 1.4 * 0.09), (0.0, 0.09)])
def test_a_ball_swings_in_its_bowl(friction, length):
    assert lengths(ball_in_bowl(friction)) == pytest.approx([length] * 2, rel=1e-6)


@pytest.mark.parametrize("friction", [0.5, 0.0])
def test_a_half_cylinder_rocks(friction):
    radius = 0.05
    drop = 4 * radius / (3 * math.pi)
    inertia = radius**2 / 2 - drop**2
    body = mbd.Body("rocker", mass=1, com=(0, 0, radius - drop), inertia=(inertia * np.eye(3)).tolist())
    half = mbd.Shape.extruded([(-radius, 0, math.pi), (radius, 0)], 0.1)
    model = scene([body], [table(), solid("rocker", half, (0, 0, radius), **LYING)], friction)
    assert lengths(model) == pytest.approx(
        [(inertia + bool(friction) * (radius - drop) ** 2) / drop], rel=1e-6
    )


def test_the_free_body_of_a_static_result_balances():
    model = pushed_block(None, limits=mbd.Limits(min=-0.01)).replace(
        forces=[mbd.Effort(joint="rail", effort=2.0)]
    )
    free = mbd.free_body(model, static(model), "block")
    assert free.error < 1e-9
    forces = np.array(
        sorted(tuple(np.round(load.force, 6)) for load in free.loads if np.round(load.force, 6).any())
    )
    assert forces == pytest.approx(np.array([(-2, 0, 0), (0, 0, -G), (0, 0, G), (2, 0, 0)]))


def test_a_servo_pushes_a_block_to_its_target():
    servo = mbd.Servo("servo", joint="rail", target=0.01, proportional=100, integral=10)
    result = static(pushed_block(None, gap=0.004).replace(forces=[servo]))
    assert result["block.x"] == pytest.approx(0.006, abs=1e-9)


def test_a_law_reads_the_gap_between_solids():
    spring = mbd.Effort(joint="rail", effort="1000 * (push.gap - 0.001)")
    result = static(pushed_block(None, gap=0.03).replace(forces=[spring]))
    assert result["rail.position"] == pytest.approx(0.029, abs=1e-9)
