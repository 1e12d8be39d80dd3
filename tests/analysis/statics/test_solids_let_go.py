"""`hold`, mobility and the linkage tools with contact between solids."""

import json
import math

import pytest
from analysis.statics.resting import G, cam_torque
from analysis.statics.resting_solids import (
    ball_in_bowl,
    box_on_table,
    can_on_table,
    leaning_ladder,
    peg_in_bore,
    pushed_block,
    solid_cam,
)

import freecad_mbd as mbd
from freecad_mbd.analysis.locking import with_locks
from freecad_mbd.cli import main


@pytest.mark.parametrize("lift", [0.0, 1e-4, -5e-5])
@pytest.mark.parametrize("slope", [20, 30])
def test_a_block_needs_the_tangent_of_its_slope(slope, lift):
    holding = mbd.hold(box_on_table(slope, lift=lift))
    assert holding.holds == (slope == 20)
    assert holding.least_coefficient == pytest.approx(math.tan(math.radians(slope)), rel=1e-6)
    assert [str(slip) for slip in holding.slips] == ["'block_table' slips along (1, 0, 0)"]


def test_a_block_tips_over_the_edge_of_its_table_or_falls_beside_it():
    assert mbd.hold(box_on_table(x=0.149)).holds
    assert ("block_table", "tips") in [
        (slip.name, slip.what) for slip in mbd.hold(box_on_table(x=0.151)).slips
    ]
    assert [str(slip) for slip in mbd.hold(box_on_table(x=0.2)).slips] == ["'block' moves"]


@pytest.mark.slow
@pytest.mark.parametrize("heading", [0.0, 0.3])
def test_a_can_tips_over_its_true_rim(heading):
    verdicts = [
        mbd.hold(can_on_table(math.degrees(math.atan(lean)), heading)).holds for lean in (0.1995, 0.2005)
    ]
    assert verdicts == [True, False]


def test_a_ladder_has_its_margin():
    assert mbd.hold(leaning_ladder(0.5)).margin == pytest.approx(
        0.5 * (math.sqrt(0.75) + 0.01) / 0.25, rel=1e-6
    )


@pytest.mark.slow
@pytest.mark.parametrize("bore", [0.01005, 0.01])
@pytest.mark.parametrize("offset", [0.015, 0.025, 0.05])
def test_a_peg_takes_up_its_play_and_jams(offset, bore):
    holding = mbd.hold(peg_in_bore(offset, bore))
    assert holding.holds == (offset == 0.05)
    assert holding.least_coefficient == pytest.approx(0.01 / offset, rel=0.01)


@pytest.mark.parametrize(
    ("model", "dof"),
    [(box_on_table(), 3), (box_on_table(lift=0.01), 6), (ball_in_bowl(0.5), 5), (solid_cam(0), 1)],
)
def test_solids_that_touch_take_freedoms_away(model, dof):
    found = mbd.mobility(model)
    assert found.dof_with_contacts == dof and not found.warnings


def test_solids_go_with_their_joints_and_a_cycle_tells_that_it_leaves_them_out():
    model = mbd.set_joints(solid_cam(0.0).with_joint("shaft", drive=mbd.Drive(velocity=0)), {"shaft": 4.0})
    assert mbd.simulate(model, analysis="static")["shaft.effort"] == pytest.approx(
        cam_torque(4.0, 0.0), abs=1e-8
    )
    assert any("may open 'collision'" in warning for warning in mbd.cycle(model, "shaft", 5).warnings)


def test_the_command_line_takes_solids_at_rest(tmp_path, capsys):
    path = str(tmp_path / "block.json")
    mbd.save(box_on_table(20), path)
    assert main(["hold", path, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["margin"] == pytest.approx(0.5 / math.tan(math.radians(20)))
    assert main(["run", path, "--analysis", "static", "--out", str(tmp_path / "rest.csv")]) == 0
    assert "block_table.normal" in (tmp_path / "rest.csv").read_text()
    assert main(["modes", path]) == 0
    assert "'block_table' are taken to stay closed" in capsys.readouterr().out


@pytest.mark.slow
@pytest.mark.parametrize("analysis", ["static", "dynamic"])
def test_a_motor_must_break_a_solid_away(analysis):
    move = [mbd.Segment("dwell", duration=0.05), mbd.Segment("cycloidal", travel=0.001, duration=0.2)]
    motor, screw = mbd.MotorRating(peak=1.0, continuous=1.0, top_speed=300), mbd.Gearbox(ratio=1, lead=0.02)
    model = pushed_block(mbd.Drive(position=mbd.Moves(move), gearbox=screw, motor=motor))
    check = mbd.simulate(model, 0.25, 0.05, analysis=analysis).motors["rail"]
    # A run takes it once the block is seen to slide, with what its 2 kg need within the first 0.1 ms.
    inertia = 2 * math.tau**2 * 0.001 / 0.2**3 * 1e-4 if analysis == "dynamic" else 0.0
    assert -1e-6 < check.peak_torque * math.tau / 0.02 - 0.5 * G < inertia + 1e-6


def test_a_lock_holds_a_cam_and_leaves_its_follower_to_the_contact():
    model = solid_cam(0.0).with_joint("shaft", drive=mbd.Drive(velocity=0))
    assert not with_locks(model, "others").joint("guide").drives
    locked = with_locks(model.with_joint("shaft", drive=None), "shaft")
    assert mbd.hold(locked).drives == ["shaft"]
    assert mbd.simulate(locked, analysis="static")["shaft.effort"] == pytest.approx(cam_torque(0.0, 0.0))


def test_symbols_refuse_solids():
    with pytest.raises(mbd.InputError, match="contact between solids cannot be written in symbols"):
        mbd.equations(box_on_table())


@pytest.mark.slow
def test_a_nut_holds_on_its_thread_by_the_lead_angle():
    pytest.importorskip("FreeCAD")
    from solid_cad_cases import nut_on_bolt

    # It bears near the bolt's crest, on flanks of 30 degrees.
    least = 0.0015 / (math.tau * 0.005) * math.cos(math.radians(30))
    assert mbd.hold(nut_on_bolt(0.1).model).least_coefficient == pytest.approx(least, rel=0.01)
