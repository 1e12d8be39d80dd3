"""The generic panel: every type, laws, expressions, undo, Cancel, broken references, and what is kept."""

import math
import subprocess
import sys
import zipfile
from pathlib import Path

import FreeCAD as App
import FreeCADGui as Gui
import Part
import pytest
from gui_driver import close_panel, command, is_modified, screenshot, spin, widget
from gui_editing import (
    assert_fits,
    bind,
    choose,
    double_click,
    face,
    markers,
    message,
    ok,
    pick,
    plain_document,
    refused,
    select,
    tick,
    type_in,
)
from gui_scenes import falling_block
from PySide import QtCore, QtWidgets

import freecad_mbd as mbd
from freecad_mbd.document.objects.catalogue import children, records
from freecad_mbd.document.study import add, create_study, set_body, set_joint, studies
from freecad_mbd.gui.services import preferences
from freecad_mbd.gui.services.appearance import command_name

V = App.Vector


def bench():
    """An arm on a hinge along y at (0, 0, 100) mm, and a loose ball above a floor."""
    document = plain_document(
        "Bench",
        Floor=Part.makeBox(400, 200, 10, V(-100, -100, -10)),
        Arm=(Part.makeBox(200, 20, 10), App.Placement(V(0, -10, 100), App.Rotation())),
        Ball=Part.makeSphere(20, V(250, 50, 60)),
    )
    study = create_study(document)
    set_body(study, "Floor", support="grounded")
    hinge = add(study, mbd.Revolute("Hinge", bodies=("Floor", "Arm"), point=(0, 0, 0.1), axis=(0, 1, 0)))
    document.clearUndos()
    Gui.getDocument(document.Name).Modified = False
    return document, study, hinge


def top(obj):
    return face(obj, lambda each: each.normalAt(0, 0).z > 0.9)


def newest(study):
    return list(children(study))[-1]


def test_every_force_is_made_from_the_selection_and_reopens_unchanged():
    document, study, hinge = bench()
    for marker in [*(m for m in records() if m.startswith("Force.")), "PathDrive", "Probe"]:
        declared = records()[marker].__dataclass_fields__
        picks = [hinge] if "joint" in declared else [top(document.Arm)]
        select(*([top(document.Floor)] if {"bodies", "route"} & set(declared) else []), *picks)
        command(command_name(marker))
        screenshot(marker.rpartition(".")[2].lower())
        ok()
        steps, obj = document.UndoCount, newest(study)
        assert obj.MultibodyType == marker
        double_click(obj)
        ok()
        assert document.UndoCount == steps
    model = mbd.load(study)
    forces = {force.type: force for force in model.forces}
    assert len(forces) + 2 == document.UndoCount
    assert len({figure.icon for figure in markers()}) == len(list(children(study)))
    assert forces["force"].point == pytest.approx((0.1, 0, 0.11))
    assert forces["force"].vector == pytest.approx((0, 0, -10))  # into the face
    assert forces["spring_damper"].length == pytest.approx(0.11)
    assert forces["motor"].joint == "Hinge"
    while document.UndoCount:
        document.undo()
    assert not mbd.load(study).forces
    assert len(markers()) == 2
    while document.RedoCount:
        document.redo()
    assert mbd.load(study) == model


def test_every_type_of_joint_has_a_panel_that_fits():
    document, _, _ = bench()
    select(top(document.Floor), (document.Ball, "Face1"))
    command("Multibody_Joint")
    tick("More")
    for title in [widget("Type").itemText(index) for index in range(widget("Type").count())]:
        choose("Type", title)
        assert_fits()
    choose("Type", "Cylindrical")
    tick("UseDrive")
    choose("DriveFreedom", "Turn")
    type_in("DriveVelocity", "90 deg/s")
    tick("UseDrive2")
    type_in("Drive2Velocity", "5 mm/s")
    screenshot("joint-advanced")
    ok()
    joint = mbd.load(document).joint("Cylindrical")
    assert {key: drive.velocity for key, drive in joint.drives.items()} == pytest.approx(
        {"turn": math.pi / 2, "slide": 0.005}
    )
    assert (*joint.point, *joint.axis) == pytest.approx((0.25, 0.05, 0.06, 0, 0, 1))


def test_a_contact_is_measured_and_frees_its_part():
    document, study, _ = bench()
    select(top(document.Floor))
    command("Multibody_Contact")
    assert message().startswith("Against")
    pick((document.Ball, "Face1"))
    tick("Simple")
    tick("UseFriction")
    type_in("Restitution", "0.125")
    screenshot("contact")
    ok()
    (contact,) = mbd.load(study).contacts
    assert (contact.type, contact.body, contact.other) == ("sphere_plane", "Ball", "ground")
    assert (contact.radius, contact.restitution, contact.friction.static) == pytest.approx((0.02, 0.125, 0.2))
    assert document.UndoNames == ["Add contact"]


def test_stops_velocities_switches_and_exact_values():
    document, study, hinge = bench()
    select(top(document.Arm))  # a face stands for the nearest joint
    command("Multibody_Stop")
    type_in("LimitsMax", "-60 deg")
    assert "Swap" in refused()
    type_in("LimitsMax", "270.123456 deg")
    screenshot("stop")
    ok()
    select(hinge)
    command("Multibody_InitialVelocity")
    type_in("InitialVelocity", "2 rad/s")
    ok()
    double_click(document.getObjectsByLabel("End stops: Hinge")[0])
    widget("LimitsMax").setFocus()  # it shows two places, and must keep the rest
    type_in("LimitsRestitution", "0.5")
    ok()
    select(hinge)
    command("Multibody_SwitchJoint")
    type_in("SwitchOff", "Hinge.position >")
    assert message()
    type_in("SwitchOff", "250 ms")
    screenshot("joint-settings")
    ok()
    joint = mbd.load(study).joint("Hinge")
    assert (joint.limits.max, joint.initial_velocity) == pytest.approx(
        (math.radians(270.123456), 2), rel=1e-12
    )
    assert joint.switch.off == 0.25
    select(document.Arm)
    command("Multibody_InitialVelocity")
    type_in("VelocityZ", "1.5 m/s")
    screenshot("initial-velocity")
    ok()
    assert mbd.load(study).body("Arm").velocity == (0, 0, 1.5)


def test_what_is_typed_is_never_taken_for_something_else():
    document, study, hinge = bench()
    select(hinge)
    command("Multibody_Motor")
    for wrong in ("3 kg", "60 furlongs", ""):
        type_in("NoLoadSpeed", wrong or "\b")
        assert "No load speed" in refused()
    type_in("NoLoadSpeed", "60 rpm")
    type_in("StallTorque", "2 N*m")
    assert widget("NoLoadSpeed").text() == "60"
    ok()
    select((document.Arm, "Vertex1"))
    command("Multibody_Force")
    type_in("VectorX", "5")  # over a zero
    type_in("VectorY", "0.001234 N")
    widget("VectorZ").setFocus()
    widget("VectorZ").stepUp()
    ok()
    motor, force = mbd.load(study).forces
    assert (motor.no_load_speed, motor.stall_torque) == pytest.approx((math.tau, 2))
    assert force.vector == pytest.approx((5, 0.001234, -9))


def test_expressions_follow_a_spreadsheet_and_cancel_leaves_nothing(tmp_path):
    document, study, hinge = bench()
    sheet = document.addObject("Spreadsheet::Sheet", "Sheet")
    for cell, text in {"A1": "=3 kg", "A2": "=30 deg/s"}.items():
        sheet.set(cell, text)
    document.recompute()
    Gui.getDocument(document.Name).Modified = False
    objects = document.Objects
    for button in ("Cancel", "Ok"):
        assert (document.Objects, document.UndoCount, is_modified(document)) == (objects, 0, False)
        select(document.Arm)
        command("Multibody_Body")
        tick("UseMass")
        bind("Mass", "Sheet.A1 * 2")
        close_panel(button)
    select(hinge)
    command("Multibody_Drive")
    bind("DriveVelocity", "Sheet.A2")
    document.saveAs(str(tmp_path / "during.FCStd"))
    assert b"MultibodyEdit" not in zipfile.ZipFile(tmp_path / "during.FCStd").read("Document.xml")
    spin()
    screenshot("drive-expression")
    ok()
    assert document.UndoNames == ["Set drive", "Set body settings"]
    assert len(document.Objects) == len(objects) + 2
    sheet.set("A1", "=4 kg")
    sheet.set("A2", "=90 deg/s")
    document.recompute()
    model = mbd.load(study)
    assert (model.body("Arm").mass, model.joint("Hinge").drive.velocity) == pytest.approx((8, math.pi / 2))

    select(document.Arm)
    command("Multibody_Body")
    tick("UseDensity")  # which takes the mass back, and its expression with it
    ok()
    sheet.set("A1", "=5 kg")
    document.recompute()
    assert mbd.load(study).body("Arm").mass == pytest.approx(7850 * 0.2 * 0.02 * 0.01)


def test_tables_come_from_a_file_or_follow_a_spreadsheet(tmp_path, monkeypatch):
    document, study, hinge = bench()
    (tmp_path / "push.csv").write_text("sample,time (s),torque (N m)\n7,0,0\n8,0.5,4\n9,1,2\n")
    monkeypatch.setattr(QtWidgets.QInputDialog, "getItem", lambda *asked: (asked[3][-1], True))
    monkeypatch.setattr(QtWidgets.QFileDialog, "getOpenFileName", lambda *_: (str(tmp_path / "push.csv"), ""))
    select(hinge)
    command("Multibody_Effort")
    choose("EffortForm", "Table")
    tick("EffortTableImport")
    assert widget("EffortPreview").y_values[[0, 300, -1]] == pytest.approx([0, 4, 2])
    widget("EffortTable").item(1, 1).setText("four")
    assert "'four'" in refused()
    widget("EffortTable").item(1, 1).setText("5")
    ok()
    assert mbd.load(study).forces[0].effort.y == (0, 5, 2)

    sheet = document.addObject("Spreadsheet::Sheet", "Sheet")
    for cell, text in {"A1": "0", "B1": "1", "A2": "1", "B2": "7"}.items():
        sheet.set(cell, text)
    document.recompute()
    double_click(newest(study))
    choose("EffortForm", "Spreadsheet")
    screenshot("law-spreadsheet")
    ok()
    sheet.set("B2", "9")
    document.recompute()
    assert mbd.load(study).forces[0].effort.y == (1, 9)


def test_a_force_follows_a_channel_by_a_formula_or_a_table_of_pressure():
    _, study, hinge = bench()
    channel = f"{hinge.Label}.position"
    select(hinge)
    command("Multibody_Effort")
    choose("EffortForm", "Formula")
    type_in("Effort", f"2 * {hinge.Label}.effort")
    assert "follows from the loads" in refused()
    type_in("Effort", f"2 N m * sin({channel})")
    assert widget("EffortPreview").y_values.max() == pytest.approx(2)
    ok()
    assert channel in mbd.load(study).forces[0].effort

    table = mbd.Table([0, 720], [0, 3], x_unit="", y_unit="bar", area=1e-4)
    double_click(add(study, mbd.Force("Gas", body="Arm", point=(0, 0, 0), vector=(0, 0, 1), magnitude=table)))
    widget("MagnitudeTableOf").setEditText(channel)
    assert widget("MagnitudePreview").y_values[-1] == pytest.approx(30)
    screenshot("law-channel")
    ok()
    assert mbd.load(study).forces[1].magnitude == table.replace(of=channel)


def test_cancel_takes_back_a_study_that_the_command_made():
    document = plain_document("Bare", Block=Part.makeBox(10, 10, 10))
    select(top(document.Block))
    command("Multibody_Force")
    assert len(markers()) == 1
    close_panel("Cancel")
    assert (document.Objects, document.UndoCount, markers()) == ([document.Block], 0, [])


def test_a_deleted_part_is_reported_and_picked_again():
    document, study, _ = bench()
    set_body(study, "Ball", support="free")
    spring = mbd.SpringDamper("Tie", bodies=("Arm", "Ball"), points=((0.2, 0, 0.1), (0.25, 0.05, 0.06)))
    tie = add(study, spring.replace(stiffness=123.456789))
    double_click(tie)
    document.removeObject("Ball")
    spin()
    assert not Gui.Control.activeDialog()
    double_click(study)
    assert "deleted" in widget("fault").text()
    double_click(tie)
    assert "Second part" in refused()
    tick("Body2Pick")
    pick(study)
    assert "not a part" in message()
    pick(top(document.Floor))
    ok()
    (force,) = mbd.load(study).forces
    assert (force.bodies, force.stiffness) == (("Arm", "ground"), 123.456789)
    assert (*force.points[0], *force.points[1]) == pytest.approx((0.2, 0, 0.1, 0.1, 0, 0))


def test_picks_and_markers_in_an_assembly_that_is_turned_and_shifted():
    study, block = falling_block()
    corner = study.Assembly.Placement.multVec(block.Shape.Vertexes[2].Point)
    select((block, "Vertex3"))
    command("Multibody_Probe")
    ok()
    select(block)
    command("Multibody_Friction")  # a part stands for its joints
    ok()
    select(block)
    command("Multibody_Torque")
    ok()
    model, (probe, friction, torque) = mbd.load(study), markers()
    assert model.probes[0].point == pytest.approx(tuple(corner / 1000))
    assert probe.anchor == pytest.approx(tuple(corner / 1000))
    assert friction.anchor == pytest.approx((0.1, 0.2, 0.3))
    assert torque.anchor == pytest.approx(model.bodies[0].com, abs=1e-6)
    study.Assembly.Placement.Base += V(50, 0, 0)
    assert markers()[1].anchor == pytest.approx((0.15, 0.2, 0.3))
    double_click(newest(study))
    study.Document.undo()
    spin()
    assert not Gui.Control.activeDialog()


class Brackets(QtCore.QTranslator):
    def translate(self, context, text, *_):
        return f"[{text}]" if context in ("Multibody", "App::Property") else None

    def isEmpty(self):
        return False


def test_the_words_of_a_panel_are_translated_and_its_values_are_not():
    _, study, hinge = bench()
    select(hinge)
    command("Multibody_TorsionSpring")
    translator = Brackets()
    QtCore.QCoreApplication.installTranslator(translator)
    try:
        tick("UseRestAngle")
        form = widget("message").parentWidget()
        kinds = QtWidgets.QLabel, QtWidgets.QAbstractButton
        texts = {each.text() for kind in kinds for each in form.findChildren(kind) if each.isVisible()}
        assert {text for text in texts if text[0] != "["} == {"N m/rad", "N m s/rad"}
        tick("More")
        choose("Acts", "[Above]")
        ok()
    finally:
        QtCore.QCoreApplication.removeTranslator(translator)
    assert mbd.load(study).forces[0].acts == "above"


def test_closing_the_document_under_a_panel():
    document, study, _ = bench()
    double_click(study)
    widget("freedoms").selectRow(0)
    type_in("EndTime", "3 s")
    App.closeDocument(document.Name)
    spin(0.1)
    assert not Gui.Control.activeDialog()


def test_commands_and_markers_keep_to_the_study_last_chosen():
    document, first, hinge = bench()
    set_joint(first, hinge, friction=mbd.Friction(static=0.1))
    second = create_study(document, label="Other")
    select(second)
    assert markers() == []
    select((document.Arm, "Vertex1"))
    command("Multibody_Probe")
    ok()
    assert [obj.Label for obj in children(second)] == ["Probe"]
    select(hinge)
    assert [figure.label for figure in markers()] == ["", "Hinge", ""]
    Gui.runCommand("Std_ToggleVisibility")
    assert len(markers()) == 2
    Gui.activateWorkbench("PartWorkbench")
    assert markers() == []


def test_preferences_only_start_new_studies():
    document, old, _ = bench()
    page = preferences.PreferencesPage()
    page.loadSettings()
    page.form.findChild(QtWidgets.QWidget, "EndTime").setValue(4)
    page.form.findChild(QtWidgets.QWidget, "GravityDirection").setCurrentText("-Y")
    page.saveSettings()
    try:
        command("Multibody_NewStudy")
    finally:
        App.ParamGet("User parameter:BaseApp/Preferences/Mod").RemGroup("Multibody")
    models = [mbd.load(study) for study in studies(document)]
    assert [(m.end_time, m.gravity) for m in models] == [(1, (0, 0, -9.81)), (4, (0, -9.81, 0))]
    assert studies(document)[0] == old


HEADLESS = """
import sys, FreeCAD
if sys.argv[2] == "make":
    from freecad_mbd.examples import create
    create("falling-rod").saveAs(sys.argv[1])
else:
    sys.modules["freecad_mbd"] = None  # as if it were not installed
    FreeCAD.openDocument(sys.argv[1]).save()
"""


def test_a_study_made_headless_and_saved_without_the_addon(tmp_path):
    from freecad.utils import get_python_exe

    path = str(tmp_path / "rod.FCStd")
    folders = [str(Path(mbd.__file__).parents[1]), str(Path(App.getHomePath(), "lib"))]
    for job in ("make", "resave"):
        script = f"import sys; sys.path += {folders!r}{HEADLESS}"
        subprocess.run(
            [get_python_exe() or sys.executable, "-c", script, path, job], check=True, capture_output=True
        )
    assert b"freecad_mbd" not in zipfile.ZipFile(path).read("Document.xml")
    document = App.openDocument(path)
    spin(0.1)
    (study,) = studies(document)
    screenshot("headless")
    assert all(
        document.getObjectsByLabel(name)[0].ViewObject.isVisible() for name in ("Rod", "Slider", "Assembly")
    )
    assert {figure.icon for figure in markers()} == {
        "Multibody_Body",
        "Multibody_Friction",
        "Multibody_Probe",
    }
    assert not is_modified(document)
    double_click(document.getObjectsByLabel("Friction: Guide")[0])
    assert widget("FrictionStatic").value() == 0.1
    type_in("FrictionStatic", "0.3")
    ok()
    assert mbd.load(study).joint("Guide").friction.static == 0.3
