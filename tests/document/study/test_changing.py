"""Changing objects in place, as the task panels do."""

import pytest
from document.documents import assert_same, rig

import freecad_mbd as mbd
from freecad_mbd.document.study import add, change, create_study, set_body, set_joint

PUSH = mbd.Force("Push", body="Arm", point=(0.2, 0, 0), vector=(0, 0, -5), magnitude="3 N * t")


def test_an_object_takes_all_of_another_record():
    study = rig().study
    obj = add(study, PUSH)
    other = mbd.Force("Shove", body="Block", point=(0.05, 0.1, 0), vector=(1, 0, 0), follows=True)
    change(study, obj, other)
    assert study.Group == [obj]
    assert_same(mbd.load(study).forces[0], other)


def test_a_bad_change_changes_nothing():
    scene = rig()
    obj = add(scene.study, PUSH)
    with pytest.raises(mbd.InputError, match="no part 'Nothing'"):
        change(scene.study, obj, PUSH.replace(name="Other", body="Nothing", follows=True))
    with pytest.raises(mbd.InputError, match="'Push' is not a Probe"):
        change(scene.study, obj, mbd.Probe("Tip", body="Arm", point=(0, 0, 0)))
    with pytest.raises(mbd.InputError, match="'Push' is not a"):
        change(create_study(scene.document), obj, PUSH)
    assert_same(mbd.load(scene.study).forces[0], PUSH)


def test_settings_move_to_other_parts_and_joints():
    study = rig().study
    weight, rubbing = set_body(study, "Arm", mass=3), set_joint(study, "Hinge", friction={"static": 0.3})
    assert set_body(study, "Block", into=weight) == weight
    assert set_joint(study, "Guide", into=rubbing) == rubbing
    model = mbd.load(study)
    assert [body.name for body in model.bodies if body.mass == 3] == ["Block"]
    assert [joint.name for joint in model.joints if joint.friction] == ["Guide"]
    with pytest.raises(mbd.InputError, match="is not a BodySettings"):
        set_body(study, "Arm", into=rubbing)
