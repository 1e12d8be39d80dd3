"""Each purpose has its own object of settings, which is named by it."""

import pytest
from document.documents import App

import freecad_mbd as mbd
from freecad_mbd import Drive, Friction, Limits, examples
from freecad_mbd.document.objects import links
from freecad_mbd.document.study import create_study, merge_parts, set_body, set_joint


@pytest.fixture
def study():
    return create_study(App.openDocument(str(examples.path("four-bar"))))


def labels(study):
    return [obj.Label for obj in study.Group]


def named(study, label):
    return study.Document.getObjectsByLabel(label)[-1]


def test_deleting_a_drive_leaves_the_stops(study):
    set_joint(study, "Motor", drive=Drive(velocity=1), limits=Limits(max=9), friction=Friction(static=0.1))
    set_joint(study, "Motor", drive=Drive(velocity=2))
    assert labels(study) == ["Drive: Motor", "End stops: Motor", "Friction: Motor"]
    assert mbd.load(study).joint("Motor").drive.velocity == 2
    study.Document.removeObject(study.Group[0].Name)
    joint = mbd.load(study).joint("Motor")
    assert (joint.drive, joint.limits.max, joint.friction.static) == (None, 9, 0.1)


def test_an_object_is_named_although_its_first_label_was_taken(study):
    drive = set_joint(study, "Motor", drive=Drive(velocity=1))
    study.Document.addObject("App::FeaturePython", "Note").Label = f"{drive.Name}001"
    set_joint(study, "Motor", limits=Limits(max=9))
    assert labels(study) == ["Drive: Motor", "End stops: Motor"]


def test_a_setting_that_is_taken_back_leaves_no_object(study):
    set_joint(study, "Motor", drive=Drive(velocity=1), limits=Limits(max=9))
    assert set_joint(study, "Motor", drive=None, switch=None) is None
    assert labels(study) == ["End stops: Motor"]


def test_a_part_has_an_object_for_its_mass_and_one_for_its_support(study):
    set_body(study, "Coupler", mass=2, support="free", velocity=(1, 0, 0))
    set_body(study, "Coupler", mass=3)
    assert labels(study) == ["Mass: Coupler", "Free: Coupler", "Initial velocity: Coupler"]
    assert mbd.load(study).body("Coupler").mass == 3
    with pytest.raises(mbd.InputError, match="not both"):
        set_body(study, "Coupler", support="grounded", density=100)
    assert labels(study)[1] == "Free: Coupler"


def test_a_merged_body_holds_all_its_settings(study):
    merge_parts(study, "Arm", ["Crank", "Coupler"])
    set_body(study, "Arm", mass=2, velocity=(0, 0, 0))
    assert labels(study) == ["Arm"]
    assert mbd.load(study).body("Arm").mass == 2


def test_an_object_with_several_purposes_names_them_and_is_found_for_each(study):
    both = set_joint(study, "Motor", drive=Drive(velocity=1))
    set_joint(study, "Motor", into=both, limits=Limits(max=9))
    assert set_joint(study, "Motor", limits=Limits(max=8)) == both
    assert labels(study) == ["Drive, end stops: Motor"]


def test_the_label_follows_its_joint_until_the_user_gives_one(study):
    drive, joint = set_joint(study, "Motor", drive=Drive(velocity=1)), named(study, "Motor")
    joint.Label = "Elbow"
    assert drive.Label == "Drive: Elbow"
    drive.Label = "Drive: Elbow, fast"
    joint.Label = "Knee"
    set_joint(study, "Knee", drive=Drive(velocity=2))
    assert drive.Label == "Drive: Elbow, fast"


def test_an_orphan_keeps_the_name_of_what_it_has_lost(study):
    drive = set_joint(study, "Motor", drive=Drive(velocity=1))
    assert not links.all_lost_labels(drive)
    study.Document.removeObject(named(study, "Motor").Name)
    assert (drive.Label, links.all_lost_labels(drive)) == ("Drive: Motor", ["Motor"])
