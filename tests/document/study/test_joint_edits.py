"""Editing single joints, locks and keys in a study, wherever their settings are kept."""

import csv
import math

import pytest
from document.documents import add_simulation, rig

import freecad_mbd as mbd
from freecad_mbd.cli import main
from freecad_mbd.document.objects.catalogue import children
from freecad_mbd.document.study import add, edit_joint, lock_joints, set_joint, set_keys


def labels(study):
    return sorted(obj.Label for obj in children(study))


def test_a_drive_is_given_changed_and_taken_away_in_one_object():
    study = rig().study
    for speed in (1.0, 2.0):
        edit_joint(study, "Hinge", drive=mbd.Drive(velocity=speed))
        assert mbd.load(study).joint("Hinge").drive.velocity == speed and labels(study) == ["Drive: Hinge"]
    edit_joint(study, "Hinge", drive=None)
    assert mbd.load(study).joint("Hinge").drive is None and not labels(study)


def test_joints_that_shared_a_setting_keep_it():
    study = rig().study
    both = set_joint(study, ["Hinge", "Guide"], friction=mbd.Friction(static=0.2), measure_length=False)
    set_joint(study, ["Hinge", "Guide"], into=both, drive=mbd.Drive(velocity=0))
    before = mbd.load(study)
    edit_joint(study, "Hinge", drive=None)
    after = mbd.load(study)
    assert after.joint("Guide") == before.joint("Guide")
    assert after.joint("Hinge") == before.joint("Hinge").replace(drive=None)
    edit_joint(study, "Hinge", friction=None)
    assert mbd.load(study).joint("Hinge").friction is None and len(labels(study)) == 1


def test_the_stops_of_the_assembly_are_changed_and_taken_away_in_the_study_only():
    scene = rig()
    scene.hinge.EnableAngleMax, scene.hinge.AngleMax = True, 30
    scene.document.recompute()
    edit_joint(scene.study, "Hinge", limits=mbd.Limits(min=-1.0))
    assert mbd.load(scene.study).joint("Hinge").limits == mbd.Limits(min=-1.0)
    edit_joint(scene.study, "Hinge", limits=None)
    assert not mbd.load(scene.study).joint("Hinge").stops and scene.hinge.EnableAngleMax


def test_a_joint_of_the_study_keeps_the_settings_of_its_other_freedom():
    scene = rig()
    turning = mbd.Drive(velocity=2.0, freedom="turn")
    shaft = mbd.Cylindrical(
        "Shaft", bodies=("ground", "Cube"), point=(0, 0, 0), axis=(0, 0, 1), drive=turning
    )
    add(scene.study, shaft)
    edit_joint(scene.study, "Shaft.slide", drive=mbd.Drive(velocity=0.1), limits=mbd.Limits(max=1.0))
    edit_joint(scene.study, "Shaft.turn", limits=mbd.Limits(min=-2.0))
    joint = mbd.load(scene.study).joint("Shaft")
    assert {name: drive.velocity for name, drive in joint.drives.items()} == {"turn": 2.0, "slide": 0.1}
    assert (joint.stops["slide"].max, joint.stops["turn"].min) == (1.0, -2.0)


def test_locks_hold_as_drawn_or_in_a_pose():
    study = rig().study
    lock_joints(study)
    moment = 7850 * 0.2 * 0.02 * 0.01 * 9.81 * 0.1
    assert abs(mbd.simulate(mbd.load(study))["Hinge.effort"]) == pytest.approx(moment)
    lock_joints(study, ["Hinge"], at={"Hinge": "60 deg"})
    assert abs(mbd.simulate(mbd.load(study))["Hinge.effort"]) == pytest.approx(moment / 2)


def test_keys_are_saved_and_run_from_the_command_line(tmp_path):
    scene = rig()
    placements = [part.Placement for part in (scene.arm, scene.block)]
    set_keys(scene.study, {1: {"Hinge": "90 deg"}, 2.5: {"Guide": 0.05}})
    assert [part.Placement for part in (scene.arm, scene.block)] == placements
    keys = mbd.keyed_poses(mbd.load(scene.study))
    assert keys[2.5] == pytest.approx({"Hinge": math.pi / 2, "Guide": 0.05})
    laws = [mbd.load(scene.study).joint(name).drive.position for name in ("Hinge", "Guide")]
    assert [(round(law.y[-1], 9), law.y_unit) for law in laws] == [(90, "deg"), (50, "mm")]
    scene.document.saveAs(str(tmp_path / "keyed.FCStd"))
    assert main(["run", str(tmp_path / "keyed.FCStd"), "--out", str(tmp_path / "run.csv")]) == 0
    with open(tmp_path / "run.csv", encoding="utf-8-sig") as file:
        result = {name.split()[0]: values for name, *values in zip(*csv.reader(file), strict=True)}
    assert float(result["Guide.position"][-1]) == pytest.approx(0.05)
    assert float(result["Hinge.position"][100]) == pytest.approx(math.pi / 4)
    set_keys(scene.study, {0: {"Hinge": 1.0}})
    assert list(mbd.keyed_poses(mbd.load(scene.study))) == [0]
    set_keys(scene.study, {})
    assert not labels(scene.study)


def test_what_is_refused_changes_nothing():
    scene = rig()
    add_simulation(scene.builder, [(scene.hinge, "Angular", "time")])
    edit_joint(scene.study, "Guide", limits=mbd.Limits(max=0.01))
    before = mbd.load(scene.study)
    for change, text in [
        (lambda: edit_joint(scene.study, "Hinge", drive=None), "assembly's simulation"),
        (
            lambda: edit_joint(scene.study, "Hinge", friction=mbd.Friction(static=1), drive=3),
            "'Hinge': drive",
        ),
        (lambda: edit_joint(scene.study, "Hinge", stops=None), "no setting 'stops'"),
        (lambda: edit_joint(scene.study, "Hing", drive=None), "Hinge"),
        (lambda: set_keys(scene.study, {5: {"Guide": 0.02}}), "stop of 'Guide'"),
    ]:
        with pytest.raises(mbd.InputError, match=text):
            change()
        assert mbd.load(scene.study) == before
