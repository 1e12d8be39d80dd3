"""Opening a URDF file in the GUI, and posing, running, playing and saving it."""

import math

import FreeCAD as App
import FreeCADGui as Gui
import pytest
from check_joints import open_tab, type_cell
from gui_driver import complaints, pause_at, run, screenshot, shown_centre
from PySide import QtCore, QtWidgets
from robots import ARM, changed_arm, meshed_arm

import freecad_mbd as mbd
from freecad_mbd.document.study import stored_result, studies
from freecad_mbd.gui.joints.joint_rows import Column


def named(label):
    return App.ActiveDocument.getObjectsByLabel(label)[0]


def by_file_dialog(name, path):
    def answer():
        dialog = QtWidgets.QApplication.activeModalWidget()
        dialog.findChild(QtWidgets.QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()

    QtCore.QTimer.singleShot(300, answer)
    Gui.runCommand(name)


def test_a_robot_is_opened_run_played_and_saved(tmp_path):
    by_file_dialog("Std_Open", ARM)
    assert "Zero lies outside the limits of 'grip'" in "".join(complaints())
    document = App.ActiveDocument
    assert named("arm visual").ViewObject.ShapeColor[:3] == pytest.approx((1, 0.5, 0), abs=0.01)
    assert named("arm visual").Visibility and not named("arm collision").Visibility
    document.recompute()  # with the Assembly workbench's solver
    assert mbd.load(document).joint("grip").initial == pytest.approx(0.03)
    names = [row.name for row in open_tab().table.rows]
    assert sorted(names) == ["flange", "grip", "grip2", "grip2_mimic", "shoulder"]
    type_cell("shoulder", Column.FRICTION, "0.2 N m")
    assert mbd.load(document).joint("shoulder").friction == mbd.Friction(effort=0.2, viscous=0.5)
    type_cell("shoulder", Column.POSITION, "-30")
    assert shown_centre(named("left"))[2] == pytest.approx(400 + 250, abs=1)
    run()
    pause_at(1)
    screenshot("robot")
    centre = shown_centre(named("left"))
    assert (centre[0], centre[2]) == pytest.approx((500 * math.cos(1.2), 400 - 500 * math.sin(1.2)), abs=1)
    document.saveAs(str(tmp_path / "arm.FCStd"))
    App.closeDocument(document.Name)
    (study,) = studies(App.openDocument(str(tmp_path / "arm.FCStd")))
    assert stored_result(study)["shoulder.position"][-1] == pytest.approx(1.2)
    assert [probe.name for probe in mbd.load(study).probes][-1] == "tool0"


def test_importing_is_one_undo_step(tmp_path):
    document = App.newDocument()
    by_file_dialog("Std_Import", meshed_arm(tmp_path, "package://shop/meshes/part.dae"))
    assert len(complaints()) == 1
    assert named("arm visual").ViewObject.ShapeColor[:3] == pytest.approx((1, 0, 0))
    document.undo()
    assert not document.Objects
    assert not complaints()
    document.redo()
    assert all("Origin" in entry for entry in complaints())  # FreeCAD 1.0 says so of any part
    assert mbd.mobility(mbd.load(document)).dof == 2


def test_the_workbench_opens_a_floating_robot():
    by_file_dialog("Multibody_OpenFloatingRobot", ARM)
    assert len(complaints()) == 1
    assert mbd.mobility(mbd.load(App.ActiveDocument)).dof == 8


def test_a_bad_file_gets_a_message(tmp_path):
    Gui.loadFile(str(changed_arm(tmp_path, '<link name="tool0"/>', "<xacro:tool/>")))
    (box,) = (box for box in Gui.getMainWindow().findChildren(QtWidgets.QMessageBox) if box.isVisible())
    assert "this is a xacro file" in box.text()
    box.close()
