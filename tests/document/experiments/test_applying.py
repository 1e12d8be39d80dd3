"""Applying values to a design, and writing a changed copy."""

import math
import zipfile

import FreeCAD as App
import pytest
from document.experiments.linkages import elbow, four_bar, laid, pendulum, state

import freecad_mbd as mbd
from freecad_mbd import examples
from freecad_mbd.document.experiments import apply_values
from freecad_mbd.document.experiments.designs import open_design
from freecad_mbd.document.study import add


def test_dimensions_and_settings_are_one_undo_step():
    study = four_bar(branch=-1, sketched=True)
    document = study.Document
    document.Sizes.set("B3", "=12 cm")
    spring = add(study, mbd.TorsionSpring("Spring", joint="Pivot", stiffness=3))
    document.recompute()
    document.UndoMode, before = 1, mbd.load(study)
    values = {"Sizes.coupler": 0.09, "RockerSketch.length": 0.11, "Spring.stiffness": 5, "gravity.z": -1.62}
    apply_values(study, values | {"Crank.mass": 2, "Knee.friction": 0.1, "Motor.drive.velocity": 3})
    assert document.UndoNames == ["Apply values"]
    assert document.Sizes.getContents("B3") == "=9 cm"
    assert not any("Touched" in obj.State or "Invalid" in obj.State for obj in document.Objects)

    knee, pin = elbow(100, 40, 90, 110, branch=-1)
    document.Assembly.solve()  # FreeCAD's own solver finds nothing to do
    assert document.Coupler.Placement.isSame(laid(knee, pin), 1e-6)
    model = mbd.load(study)
    assert (model.forces[0].stiffness, model.gravity[2]) == pytest.approx((5, -1.62))
    assert model.body("Crank").mass == 2
    assert model.body("Crank").inertia[2][2] == pytest.approx(before.body("Crank").inertia[2][2])
    assert model.joint("Knee").friction.kinetic == 0.1
    assert model.joint("Motor").drive == mbd.Drive(velocity=3)
    tip = (pin + (pin - knee) / 9 * 1j) / 1000
    assert model.probes[0].point == pytest.approx((tip.real, tip.imag, 0), abs=1e-9)

    document.undo()
    assert document.Coupler.Placement.isSame(laid(*elbow(100, 40, 120, 80, branch=-1)), 1e-6)
    assert mbd.load(study).forces == before.forces and spring.isValid()
    assert mbd.load(study).joint("Elbow").point == pytest.approx(before.joint("Elbow").point)


def test_a_position_poses_the_parts():
    study = four_bar(driven=False)
    apply_values(study, {"Motor.position": math.pi, "Tip.point.x": 0.2})
    assert study.Document.Coupler.Placement.isSame(laid(*elbow(100, 40, 120, 80, math.pi)), 1e-6)
    assert mbd.load(study).probes[0].point[0] == pytest.approx(0.2)


def test_a_posed_spring_and_strut_keep_their_zero():
    study = pendulum()
    add(study, mbd.TorsionSpring("Coil", joint="Hinge", stiffness=3))
    add(study, mbd.Actuator("Strut", bodies=("ground", "Bar"), points=((0, 0, 0), (0.25, 0, 0)), force="x"))
    apply_values(study, {"Hinge.position": 1.0})
    coil, strut = mbd.load(study).forces
    assert (coil.rest_angle, strut.rest_length) == pytest.approx((0, 0.25))


@pytest.mark.parametrize(
    ("values", "reason"),
    [
        ({"Sizes.crank": 0.05, "Coupler.length": 0.1}, "follows from the shapes of the parts"),
        ({"Knee.point.x": 0.01}, "follows from the shapes of the parts"),
        ({"Sizes.coupler": 0.01}, "cannot be assembled"),
        ({"Sizes.crank": 0.05, "end_time": 2}, "an expression or another setting"),
        ({"Sizes.crank": math.nan}, "finite number"),
        ({"Crank.mas": 1}, "Did you mean 'mass'"),
    ],
)
def test_what_cannot_be_applied_changes_nothing(values, reason):
    study = four_bar()
    study.setExpression("EndTime", "0.5 s")
    study.recompute()
    study.Document.UndoMode = 1
    before = state(study.Document)
    with pytest.raises(mbd.InputError, match=reason):
        apply_values(study, values)
    assert state(study.Document) == before


def test_a_changed_copy(tmp_path):
    document, original, copy = pendulum().Document, tmp_path / "a.FCStd", tmp_path / "b.FCStd"
    document.saveAs(str(original))
    App.closeDocument(document.Name)
    content = original.read_bytes()
    with open_design(original) as design:
        design.save_with({"Variables.Reach": 0.3, "Bar.mass": 4}, copy)
        for target, reason in {
            original: "the design itself",
            tmp_path / "no" / "c.FCStd": "Cannot write",
        }.items():
            with pytest.raises(mbd.InputError, match=reason):
                design.save_with({"Bar.mass": 4}, target)
    assert original.read_bytes() == content
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.FCStd", "b.FCStd"]
    bar = mbd.load(copy).body("Bar")
    assert (bar.mass, bar.com[0], bar.closing_move) == (4, pytest.approx(0.4), None)


@pytest.mark.slow
def test_a_copy_keeps_its_colours(tmp_path):
    original, copy = tmp_path / "a.FCStd", tmp_path / "b.FCStd"
    examples.write("four-bar", original)
    with open_design(original) as design:
        design.save_with({"end_time": 3}, copy)
    assert mbd.load(copy).end_time == 3
    with zipfile.ZipFile(original) as old, zipfile.ZipFile(copy) as new:
        assert new.read("GuiDocument.xml") == old.read("GuiDocument.xml")
