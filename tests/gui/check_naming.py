"""Things are named and shown, and a click or a turn of the wheel does what was meant."""

import math

import FreeCAD as App
import FreeCADGui as Gui
import numpy as np
import Part
import pytest
from gui_driver import close_panel, command, screenshot, spin, task_area_of, wait_until, widget
from gui_editing import (
    choose,
    double_click,
    face,
    ok,
    plain_document,
    plain_lines,
    select,
    tick,
    type_in,
    usable,
)
from PySide import QtCore, QtGui, QtWidgets

import freecad_mbd as mbd
from freecad_mbd.document.study import add, create_study, set_body, set_joint
from freecad_mbd.examples.building import FRONT, ORIGIN, Builder, box, link
from freecad_mbd.gui.markers.glyphs import GREY, RED, YELLOW
from freecad_mbd.gui.motion.motion_dock import MotionDock
from freecad_mbd.gui.services.user_units import in_user_units


@pytest.fixture
def arm():
    """Two links of 200 mm along x. The long face of the first has its centre nearer to the elbow."""
    builder = Builder("Arm")
    base = builder.part("Base", box((40, 10, 40), (0, 15, 0)), grounded=True)
    upper = builder.part("Upper", link(260, 30, (0, 10), (0, 200), 5))
    lower = builder.part(
        "Lower", link(200, 30, (-10, 0), (0,), 5), App.Placement(App.Vector(200, 0, 0), App.Rotation())
    )
    builder.joint("Revolute", "Shoulder", base, upper, ORIGIN, FRONT)
    builder.joint("Revolute", "Elbow", upper, lower, (200, 0, 0), FRONT)
    study = create_study(builder.finish(), end_time=0.05)
    Gui.ActiveDocument.ActiveView.setAnimationEnabled(False)
    Gui.ActiveDocument.ActiveView.viewFront()
    Gui.ActiveDocument.ActiveView.fitAll()
    return study


def named(label):
    return App.ActiveDocument.getObjectsByLabel(label)[0]


def menu_of(obj):
    menu = QtWidgets.QMenu(Gui.getMainWindow())
    obj.ViewObject.Proxy.setupContextMenu(obj.ViewObject, menu)
    return {action.text(): action for action in menu.actions()}


def test_a_click_beside_the_shoulder_picks_the_shoulder(arm):
    upper, element = face(named("Upper"), lambda each: abs(each.CenterOfMass.y) < 1e-6)
    for x, joint in ((20, "Shoulder"), (180, "Elbow")):
        Gui.Selection.addSelection(arm.Document.Name, "Assembly", f"{upper.Name}.{element}", x, 0, 8)
        command("Multibody_Drive")
        ok()
        assert arm.Group[-1].Label == f"Drive: {joint}"


@pytest.mark.parametrize("kind", ["Edge", "Vertex"])
def test_a_click_on_a_seam_means_the_bore(kind):
    document = plain_document("Seam", Rod=link(200, 30, (0, 10), (0,), 5))
    shape = document.Rod.Shape
    elements = shape.Edges if kind == "Edge" else shape.Vertexes
    centres = [e.CenterOfMass if kind == "Edge" else e.Point for e in elements]
    number = next(n for n, c in enumerate(centres, 1) if math.hypot(c.x, c.z) == pytest.approx(5))
    select((document.Rod, f"{kind}{number}"))
    command("Multibody_Joint")
    highlighted = np.concatenate(plain_lines(YELLOW))
    assert np.hypot(highlighted[:, 0], highlighted[:, 2]) == pytest.approx(0.005)
    assert np.ptp(highlighted[:, 0]) > 0.004
    ok()
    (joint,) = mbd.load(document).joints
    assert (joint.point[0], joint.point[2], abs(joint.axis[1])) == pytest.approx((0, 0, 1))


def test_3000_rpm_stays_3000_rpm(arm):
    assert in_user_units(math.pi, "rad/s") == "180 deg/s"
    select(named("Shoulder"))
    command("Multibody_Drive")
    type_in("DriveVelocity", "3000 rpm")
    spin()
    assert (widget("DriveVelocity").text(), widget("DriveVelocityUnit").text()) == ("3000", "rpm")
    ok()
    assert in_user_units(100 * math.pi, "rad/s") == "3000 rpm"
    double_click(named("Drive: Shoulder"))
    assert (widget("DriveVelocity").text(), widget("DriveVelocityUnit").text()) == ("3000", "rpm")
    type_in("DriveVelocity", "1500")
    screenshot("rpm")
    ok()
    assert mbd.load(arm).joint("Shoulder").drive.velocity == pytest.approx(50 * math.pi)


def test_body_settings_show_the_mass_and_offer_materials(arm):
    select(named("Base"))
    command("Multibody_Body")
    assert widget("Weighs").text() == "Mass: 0.1256 kg, at 7850 kg/m^3 where no material is assigned"
    choose("Material", "Aluminum-6061-T6")
    assert widget("Weighs").text() == "Mass: 0.0432 kg"
    choose("Support", "Free")
    screenshot("body")
    ok()
    assert sorted(obj.Label for obj in arm.Group) == ["Free: Base", "Mass: Base"]
    assert mbd.load(arm).body("Base").mass == pytest.approx(16e-6 * 2700)
    select(named("Base"))
    command("Multibody_Body")
    assert (widget("Material").currentText(), widget("Support").currentText()) == ("Aluminum-6061-T6", "Free")
    close_panel("Cancel")


def test_unticking_the_drive_removes_its_item_and_leaves_the_stops(arm):
    set_joint(arm, "Elbow", drive=mbd.Drive(velocity=1), limits=mbd.Limits(min=-1, max=1))
    double_click(named("Drive: Elbow"))
    tick("UseDrive")
    ok()
    assert [obj.Label for obj in arm.Group] == ["End stops: Elbow"]
    arm.Document.undo()
    assert mbd.load(arm).joint("Elbow").drive.velocity == 1


def test_stops_and_gravity_are_drawn(arm):
    set_joint(arm, "Elbow", limits=mbd.Limits(min=-math.pi / 6, max=math.pi / 2))
    way = plain_lines(RED)[0] - (0.2, 0, 0)
    assert np.degrees(np.arctan2(way[[0, -1], 2], way[[0, -1], 0])) == pytest.approx([-30, 90])
    (shaft,) = np.diff(plain_lines(GREY)[0], axis=0)
    assert shaft / np.linalg.norm(shaft) == pytest.approx([0, 0, -1])
    screenshot("stops")


def test_the_right_button_suppresses_and_plots(arm):
    drive = set_joint(arm, "Elbow", drive=mbd.Drive(velocity=1))
    probe = add(arm, mbd.Probe("Tip", body="Lower", point=(0.4, 0, 0)))
    menu_of(drive)["Suppress"].trigger()
    assert mbd.load(arm).joint("Elbow").drive is None
    assert not menu_of(drive)["Plot"].isEnabled()
    arm.Document.undo()
    for obj, channels in ((probe, ["Tip.x", "Tip.y", "Tip.z"]), (drive, ["Elbow.effort", "Elbow.position"])):
        menu_of(obj)["Plot"].trigger()
        wait_until(lambda: MotionDock.existing.session.recording is not None)
        spin(0.1)
        assert MotionDock.existing.bring_up("plot").channels.checked == channels


def test_an_orphan_is_marked():
    document = plain_document("Orphans", Block=Part.makeBox(1, 1, 1), Other=Part.makeBox(1, 1, 1))
    weight = set_body(create_study(document), "Block", mass=2)
    assert "Orphan" not in weight.ViewObject.Proxy.getIcon()
    document.removeObject("Block")
    assert "Orphan" in weight.ViewObject.Proxy.getIcon()
    assert "Refers to 'Block', which was deleted" in menu_of(weight)


def test_the_wheel_changes_only_the_field_that_has_the_focus(arm):
    select(named("Elbow"))
    command("Multibody_Friction")
    field = usable("FrictionStatic")
    widget("JointsPick").setFocus()

    def turn_wheel():
        window, at = field.window(), QtCore.QPoint(field.width() - 5, 5)
        for _ in range(100):  # the task area slides in
            task_area_of(field).ensureWidgetVisible(field)
            spin()
            if window.childAt(field.mapTo(window, at)) is field:
                break
        assert window.childAt(field.mapTo(window, at)) is field
        places = QtCore.QPointF(field.mapTo(window, at)), QtCore.QPointF(field.mapToGlobal(at))
        keys = QtCore.Qt.NoButton, QtCore.Qt.NoModifier, QtCore.Qt.NoScrollPhase
        event = QtGui.QWheelEvent(*places, QtCore.QPoint(), QtCore.QPoint(0, 120), *keys, False)
        QtWidgets.QApplication.sendEvent(window.windowHandle(), event)
        return field.property("value")

    assert turn_wheel() == 0.2
    Gui.getMainWindow().activateWindow()
    field.setFocus()
    wait_until(field.hasFocus)
    assert turn_wheel() == pytest.approx(0.25)
    close_panel("Cancel")
