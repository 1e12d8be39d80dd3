"""Nothing that a study refers to goes missing in silence, and bad calls leave the document as it was."""

import pytest
from document.documents import App, mentions, rig

from freecad_mbd import simulate
from freecad_mbd.document.study import add, create_study, merge_parts, set_body, set_joint, set_study
from freecad_mbd.document.study.study_reader import load_document
from freecad_mbd.errors import InputError
from freecad_mbd.examples.building import Builder, box
from freecad_mbd.model import (
    Body,
    Drive,
    Force,
    Friction,
    PathDrive,
    Probe,
    Revolute,
    SpringDamper,
    TorsionSpring,
)

ORIGIN = (0, 0, 0)


@pytest.mark.parametrize(
    ("make", "victim"),
    [
        (lambda s: add(s, Probe("It", body="Cube", point=ORIGIN)), "cube"),
        (lambda s: add(s, SpringDamper("It", bodies=("Arm", "Cube"), points=(ORIGIN, (1, 0, 0)))), "cube"),
        (lambda s: add(s, Revolute("It", bodies=("Cube", "Arm"), point=ORIGIN, axis=(1, 0, 0))), "cube"),
        (lambda s: add(s, TorsionSpring("It", joint="Hinge")), "hinge"),
        (lambda s: set_body(s, ["Arm", "Cube"], mass=1), "cube"),
        (lambda s: merge_parts(s, "It", ["Arm", "Cube"]), "cube"),
        (lambda s: set_joint(s, ["Hinge", "Guide"], drive=Drive(velocity=1)), "hinge"),
    ],
)
def test_deleting_what_an_object_refers_to_is_a_fault(make, victim, reopen):
    made = rig()
    obj = make(made.study)
    name, label, lost = obj.Name, obj.Label, getattr(made, victim).Label
    assert not load_document(made.study).faults
    made.document.removeObject(getattr(made, victim).Name)
    document = reopen(made.document)
    model = load_document(document)
    assert mentions(model.faults, f"'{label}'", f"'{lost}', which was deleted")
    assert set(model.faults) <= set(model.warnings)
    repaired = load_document(document, repair=True)
    assert not repaired.faults
    assert mentions(repaired.warnings, f"'{lost}', which was deleted")
    document.getObject(name).Suppressed = True
    assert not load_document(document).faults


def test_links_that_the_user_changes_are_no_fault():
    made = rig()
    spring = add(made.study, SpringDamper("Spring", bodies=("Cube", "Arm"), points=(ORIGIN, (1, 0, 0))))
    settings = set_joint(made.study, [made.hinge, made.guide], friction=Friction(static=0.1))
    spring.Body1 = None
    made.document.removeObject(made.cube.Name)
    made.document.removeObject(made.guide.Name)
    settings.Joints = [made.hinge]
    model = load_document(made.study)
    assert not model.faults
    assert model.forces[0].bodies == ("ground", "Arm")


def test_a_suppressed_joint_loses_friction_with_a_warning_and_a_drive_with_a_fault():
    made = rig()
    set_joint(made.study, made.hinge, friction=Friction(static=0.1))
    if hasattr(made.hinge, "Activated"):
        made.hinge.Activated = False
    else:
        made.hinge.Suppressed = True
    model = load_document(made.study)
    assert not model.faults
    assert mentions(model.warnings, "'Friction: Hinge'", "no effect")
    set_joint(made.study, made.hinge, drive=Drive(velocity=1))
    assert mentions(load_document(made.study).faults, "'Drive: Hinge'", "suppressed")


def test_a_force_on_a_part_that_cannot_move_is_reported():
    made = rig()
    add(made.study, Force("Push", body="Cube", point=ORIGIN, vector=(1, 0, 0)))
    model = load_document(made.study)
    assert mentions(model.warnings, "'Push'", "'Cube'", "cannot move")
    assert not model.forces and not model.faults
    assert mentions(simulate(model, end=0.01).surprises, "'Push'", "cannot move")
    add(made.study, PathDrive("Lead", body="Cube", point=ORIGIN, x="t"))
    assert mentions(load_document(made.study).faults, "'Lead'", "'Cube'", "cannot move")


def test_a_part_taken_out_of_the_assembly_is_a_fault():
    made = rig()
    add(made.study, Probe("Corner", body="Cube", point=ORIGIN))
    made.builder.assembly.removeObject(made.cube)
    assert mentions(load_document(made.study).faults, "'Corner'", "'Cube', which is not a part")


def test_a_deleted_assembly_is_an_error():
    made = rig()
    made.document.removeObject(made.builder.assembly.Name)
    with pytest.raises(InputError, match="its assembly 'Assembly' was deleted"):
        load_document(made.document)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda m: create_study(m.document, end_time=-1), "end_time must be positive"),
        (lambda m: create_study(m.document, endtime=1), "Did you mean 'end_time'"),
        (lambda m: create_study(m.document, m.arm), "'Arm' is not an assembly"),
        (lambda m: create_study("file.FCStd"), "in a FreeCAD document"),
        (lambda m: set_study(m.study, end_time=5, tolerance=1), "tolerance must be at most"),
        (lambda m: set_body(m.arm, m.arm), "'Arm' is not a study"),
        (lambda m: set_body(m.study, "Arn", mass=1), "Did you mean 'Arm'"),
        (lambda m: set_body(m.study, "ground", mass=1), "not a part"),
        (lambda m: set_body(m.study, m.hinge, mass=1), "'Hinge' is not a part"),
        (lambda m: set_body(m.study, [], mass=1), "at least one part"),
        (lambda m: set_body(m.study, m.arm, mass=1, density=1), "not both"),
        (lambda m: set_body(m.study, m.arm, inertia=[[-1, 0, 0], [0, 1, 0], [0, 0, 1]]), "negative"),
        (lambda m: set_joint(m.study, m.arm, drive=None), "'Arm' is not a joint"),
        (lambda m: set_joint(m.study, m.hinge, frction=None), "Did you mean 'friction'"),
        (lambda m: set_joint(m.study, m.hinge, friction=0.1), "Joint 'Hinge': friction must"),
        (
            lambda m: add(m.study, Probe("Tip", body="Leg", point=ORIGIN)),
            "Probe 'Tip': There is no part 'Leg'",
        ),
        (lambda m: add(m.study, Body("New", mass=1)), "takes joints, forces"),
        (lambda m: add(m.study, PathDrive("P", body="Arm", point=ORIGIN, x=lambda t: t)), "Python function"),
        (lambda m: add(m.study, Probe("Tip", body="Arm", point=ORIGIN), m.hinge), "only a joint"),
        (lambda m: load_document(m.document, study="Studie"), "Did you mean 'Study'"),
        (lambda m: load_document(m.document, assembly="Nothing"), "no assembly 'Nothing'"),
        (lambda m: load_document(42), "Give the path"),
    ],
)
def test_a_bad_call_says_why_and_changes_nothing(call, message):
    made = rig()
    before = [obj.Content for obj in made.document.Objects]
    with pytest.raises(InputError, match=message):
        call(made)
    assert [obj.Content for obj in made.document.Objects] == before


def test_the_source_chooses_the_study_and_the_assembly(tmp_path):
    made = rig(end_time=4)
    other = Builder(document=made.document)
    other.assembly.Label = "Other"
    other.joint(
        "Ball", "Ball", other.part("A", box((9, 9, 9)), grounded=True), other.part("B", box((9, 9, 9)))
    )
    other.finish()
    path = tmp_path / "two.FCStd"
    made.document.saveCopy(str(path))
    for source in (made.document, made.builder.assembly, made.study, path):
        assert load_document(source).end_time == 4
    for model in (load_document(other.assembly), load_document(path, assembly="Other")):
        assert [joint.name for joint in model.joints] == ["Ball"]
        assert (model.end_time, model.gravity, model.tolerance) == (1, (0, 0, -9.81), 1e-6)
    with pytest.raises(InputError, match="is of 'Assembly', not of 'Other'"):
        load_document(made.study, assembly="Other")
    assert not any(document.FileName == str(path) for document in App.listDocuments().values())
