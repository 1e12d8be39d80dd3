"""The Joints tab, worked with the real pointer: the table, dragging, jogging and keys."""

import math
import shutil
from pathlib import Path

import FreeCAD as App
import FreeCADGui as Gui
import numpy as np
import pytest
from gui_driver import (
    click,
    close_panel,
    command,
    dock,
    front_tab,
    shown_centre,
    spin,
    tab,
    verdict,
    wait_until,
    widget,
)
from gui_editing import ok, select
from gui_mouse import click_at, click_menu, click_toolbar, clicks, drag, middle, on_screen, xdotool
from gui_scenes import finished
from PySide import QtCore, QtWidgets

import freecad_mbd as mbd
from freecad_mbd.document.study import set_keys, stored_result, studies
from freecad_mbd.examples.building import Builder, box
from freecad_mbd.gui.joints.joint_rows import Column

FRONT = (0, -1, 0)
TIP = np.array([0.28, -0.005, 0.19])  # on the forearm's front face


def by_label(document, label):
    return document.getObjectsByLabel(label)[0]


def open_tab():
    command("Multibody_JointTable")
    spin(0.3)
    view = Gui.ActiveDocument.ActiveView
    view.setAnimationEnabled(False)
    view.viewFront()
    view.fitAll()
    spin(0.2)
    return front_tab()


def arm():
    """An upper arm of 300 mm along x, and a forearm of 200 mm that stands on its end."""
    builder = Builder("Arm")
    base = builder.part("Base", box((60, 10, 60), (0, 20, 0)), grounded=True)
    upper = builder.part("Upper", box((300, 10, 40), (150, 10, 0)))
    fore = builder.part("Fore", box((60, 10, 200), (300, 0, 100)))
    builder.joint("Revolute", "Shoulder", base, upper, axis=FRONT)
    builder.joint("Revolute", "Elbow", upper, fore, (300, 0, 0), FRONT)
    study = finished(builder)
    open_tab()
    return study


def item(name, column):
    table = front_tab().table
    return table.item([row.name for row in table.rows].index(name), column)


def text(name, column):
    spin(0.15)
    return item(name, column).text().removesuffix(" \N{BLACK DOWN-POINTING SMALL TRIANGLE}")


def click_cell(name, column):
    table = front_tab().table
    wait_until(table.isVisible)  # the dock unfolds a moment after a task panel has closed
    spin(0.1)
    table.scrollToItem(item(name, column))
    click_at(middle(table.viewport(), table.visualItemRect(item(name, column))))


def set_motion(name, motion):
    click_cell(name, Column.MOTION)
    click_menu(motion)


def type_cell(name, column, typed):
    """No text is the Delete key."""
    table = front_tab().table
    xdotool("windowfocus", int(Gui.getMainWindow().winId()))  # there is no window manager to do it
    if table.currentItem() is not item(name, column) or not table.hasFocus():
        click_cell(name, column)
    if typed:
        xdotool("type", "--delay", 1, "--", typed, wait=0.2)
    xdotool("key", "Return" if typed else "Delete", wait=0.2)
    wait_until(lambda: table.state() != table.State.EditingState)


def tip_at(shoulder, elbow):
    """Both turn from x towards z."""
    point = complex(TIP[0] - 0.3, TIP[2]) * np.exp(1j * elbow) + 0.3
    point *= np.exp(1j * shoulder)
    return np.array([point.real, TIP[1], point.imag])


def positions():
    return front_tab().pose.positions()


def key_place(time):
    bar = dock().session.player.transport.slider
    return bar.mapToGlobal(QtCore.QPoint(round(bar.place_of(time)), bar.height() // 2))


def test_a_dragged_part_follows_the_pointer_and_the_design_stays(tmp_path):
    study = arm()
    document, fore = study.Document, by_label(study.Document, "Fore")
    drawn, placement = shown_centre(fore), fore.Placement
    drag(on_screen(TIP), on_screen(tip_at(0.2, 0.5)))
    assert positions() == pytest.approx({"Shoulder": 0.2, "Elbow": 0.5}, abs=0.03)
    assert float(text("Elbow", Column.POSITION).split()[0]) == pytest.approx(math.degrees(0.5), abs=2)
    assert shown_centre(fore)[2] > drawn[2] + 20
    assert fore.Placement == placement and not document.UndoCount
    assert not Gui.getDocument(document.Name).Modified and not Gui.Selection.getSelection()
    document.saveAs(str(tmp_path / "posed.FCStd"))
    click("rest")
    assert shown_centre(fore) == pytest.approx(drawn) and text("Elbow", Column.POSITION) == "0 deg"
    click_at(on_screen(TIP))  # a click still selects
    assert Gui.Selection.getSelection() == [fore]
    drag(on_screen(TIP), on_screen(tip_at(0.2, 0.5)))
    tab("results")
    assert shown_centre(fore) == pytest.approx(drawn)
    App.closeDocument(document.Name)
    assert by_label(App.openDocument(str(tmp_path / "posed.FCStd")), "Fore").Placement.isSame(placement, 1e-9)


def test_locks_and_stops_hold_a_drag_and_the_slider_spans_the_travel():
    study = arm()
    set_motion("Shoulder", "Locked")
    type_cell("Elbow", Column.MAX, "20")
    type_cell("Elbow", Column.MIN, "-0.5 rad")
    assert mbd.load(study).joint("Elbow").limits.max == pytest.approx(math.radians(20))
    drag(on_screen(TIP), on_screen(tip_at(0, 1.0)))
    assert positions() == pytest.approx({"Shoulder": 0, "Elbow": math.radians(20)})
    assert "stop of 'Elbow'" in widget("hint").text()
    jog = widget("jog")
    drag(middle(jog), middle(jog) - QtCore.QPoint(jog.width(), 0))
    assert positions()["Elbow"] == pytest.approx(-0.5)
    type_cell("Elbow", Column.POSITION, "10")
    assert positions()["Elbow"] == pytest.approx(math.radians(10))
    click("hold_them")  # as it is shown
    assert mbd.load(study).joint("Elbow").drive.position == pytest.approx(math.radians(10))
    assert text("Elbow", Column.MOTION) == "Locked" and not widget("hold_them").isVisible()


def test_a_speed_that_is_typed_in_rpm_stays_in_rpm():
    study = arm()
    type_cell("Elbow", Column.DRIVE, "600 rpm")
    assert text("Elbow", Column.DRIVE) == "600 rpm" and study.Document.UndoCount == 1
    type_cell("Elbow", Column.DRIVE, "30")
    assert text("Elbow", Column.DRIVE) == "30 rpm"
    assert mbd.load(study).joint("Elbow").drive.velocity == pytest.approx(math.pi)
    type_cell("Elbow", Column.DRIVE, "90 deg/s")
    assert text("Elbow", Column.DRIVE) == "90 deg/s"
    type_cell("Elbow", Column.POSITION, "20")
    type_cell("Elbow", Column.DRIVE, "5 rpm")
    assert text("Elbow", Column.DRIVE) == "20 deg + 5 rpm * t"


def test_cells_are_edited_in_place_each_as_one_step():
    study = arm()
    document = study.Document
    assert text("Elbow", Column.PARTS) == "Upper \N{EN DASH} Fore"
    for count, (column, typed) in enumerate(
        [(Column.FRICTION, "0.2 / 0.1"), (Column.DRIVE, "30"), (Column.DRIVE, "20 deg * sin(t)")], 1
    ):
        type_cell("Elbow", column, typed)
        assert text("Elbow", column).startswith(typed) and document.UndoCount == count
    document.undo()
    wait_until(lambda: text("Elbow", Column.DRIVE) == "30 deg/s")
    before = mbd.load(study)
    assert before.joint("Elbow").drive.velocity == pytest.approx(math.pi / 6)
    for column, typed, reason in [
        (Column.DRIVE, "3 kg", "position"),
        (Column.FRICTION, "much", "static / kinetic"),
        (Column.FRICTION, "0.1 / 0.2", "above static"),
        (Column.MIN, "10", "outside that stop"),
        (Column.MAX, "5 mm", "5 mm"),
        (Column.POSITION, "t", "constant"),
    ]:
        type_cell("Elbow", column, typed)
        assert reason in widget("problem").text() and mbd.load(study) == before
    type_cell("Elbow", Column.FRICTION, "")
    type_cell("Shoulder", Column.PARTS, "")  # which must not delete the joint
    set_motion("Elbow", "Free")
    assert not study.Group and len(mbd.load(study).joints) == 2


def test_rows_dots_and_the_tree_select_each_other():
    document = arm().Document
    click_at(on_screen((0.3, 0, 0)))
    assert front_tab().table.chosen.name == "Elbow"
    select(by_label(document, "Shoulder"))
    assert front_tab().table.chosen.name == "Shoulder"
    type_cell("Shoulder", Column.POSITION, "30 deg")
    click_at(on_screen((0.3 * math.cos(math.pi / 6), 0, 0.15)))  # the dot has gone with its parts
    assert front_tab().table.chosen.name == "Elbow"


def test_poses_are_keyed_moved_and_run():
    study = arm()
    document, poses, start = study.Document, {}, TIP
    for time, angles in ((1.0, (0.2, 0.5)), (2.0, (-0.2, 0.9))):
        drag(on_screen(start), on_screen(tip_at(*angles)))
        poses[time] = positions()
        start = tip_at(*poses[time].values())
        click_at(middle(widget("key")))
    assert document.UndoCount == 2 and study.EndTime.Value == 2
    assert mbd.keyed_poses(mbd.load(study))[1.0] == pytest.approx(poses[1.0])
    click_at(key_place(0.5))  # before any run
    assert positions()["Elbow"] == pytest.approx(poses[1.0]["Elbow"] / 2, abs=0.02)
    click_at(key_place(2.0))
    assert positions() == pytest.approx(poses[2.0])
    drag(key_place(2.0), key_place(3.0))
    assert list(mbd.keyed_poses(mbd.load(study))) == pytest.approx([0, 1, 3], abs=0.02)
    click("play")
    assert verdict().startswith("Solved")
    click("play")
    assert stored_result(study)["Elbow.position"][-1] == pytest.approx(poses[2.0]["Elbow"])
    click_at(key_place(1.0))
    assert float(text("Elbow", Column.POSITION).split()[0]) == pytest.approx(
        math.degrees(poses[1.0]["Elbow"]), abs=0.01
    )
    type_cell("Shoulder", Column.POSITION, "0")  # from the frame that is played
    assert positions() == pytest.approx(poses[1.0] | {"Shoulder": 0}, abs=1e-4)
    click("key")
    assert mbd.keyed_poses(mbd.load(study))[1.0]["Shoulder"] == pytest.approx(0)
    for _ in range(2):
        click_at(key_place(max(mbd.keyed_poses(mbd.load(study)))))
        click("delete_key")
    assert not mbd.keyed_poses(mbd.load(study))


def test_edits_and_a_closing_document_end_the_pose():
    study = arm()
    document, fore = study.Document, by_label(study.Document, "Fore")
    drawn = shown_centre(fore)
    set_keys(study, {1: {"Elbow": 1.0}})
    wait_until(lambda: text("Elbow", Column.MOTION) == "Keyed")
    type_cell("Shoulder", Column.POSITION, "30")
    set_motion("Elbow", "Drive and Motor…")
    assert shown_centre(fore) == pytest.approx(drawn)
    close_panel("Cancel")
    type_cell("Shoulder", Column.POSITION, "30")
    document.openTransaction("Delete")
    document.removeObject(fore.Name)
    document.commitTransaction()
    spin(0.6)
    document.undo()
    document.recompute()
    wait_until(lambda: front_tab().pose and "Elbow" in positions())
    assert shown_centre(by_label(document, "Fore")) == pytest.approx(drawn)
    xdotool("mousemove", *on_screen(TIP).toTuple(), "mousedown", 1, "mousemove_relative", 20, 20)
    App.closeDocument(document.Name)
    xdotool("mousemove_relative", 20, 20, "mouseup", 1)
    assert QtWidgets.QApplication.overrideCursor() is None


def excavator(folder):
    shipped = Path(App.getResourceDir(), "examples", "AssemblyExample.FCStd")
    document = App.openDocument(str(shutil.copy(shipped, folder)))
    document.getObjectsByLabel("CAD")[0].Visibility = False  # the loose parts that the assembly links to
    spin(0.5)
    return document


def test_the_ram_force_of_the_excavator_in_six_clicks(tmp_path):
    document = excavator(tmp_path)
    clicks.clear()
    click_toolbar("Joints and Poses")
    wait_until(lambda: dock() and dock().tabs.current_name == "joints")
    set_motion("Slider", "Driven")
    assert widget("hold_them").text() == "3 freedoms are undriven: hold them?"
    click_at(middle(widget("hold_them")))
    click_at(middle(widget("play")))
    assert verdict() == "Solved to 1 s"
    wait_until(lambda: text("Slider", Column.EFFORT))
    click_cell("Slider", Column.EFFORT)
    assert len(clicks) == 6 and front_tab().channels.checked == ["Slider.effort"]
    result = stored_result(studies(document)[0])
    assert not np.ptp(result["Slider001.position"]) and not np.ptp(result["Slider002.position"])
    work = result["Slider.effort"].mean() * np.ptp(result["Slider.position"])
    energy = result["energy.potential"] + result["energy.kinetic"]
    assert work == pytest.approx(energy[-1] - energy[0], rel=1e-3)


def test_first_stops_lie_about_the_joint_and_a_ram_takes_over_keys(tmp_path):
    document = excavator(tmp_path)
    open_tab()
    (study,) = studies(document)
    set_motion("Revolute002", "End Stops…")  # it is drawn at 158.47 degrees
    ok()
    limits = mbd.load(study).joint("Revolute002").limits
    assert np.degrees([limits.min, limits.max]) == pytest.approx([158 - 45, 158 + 45])
    set_keys(study, {1: {"Revolute001": "30 deg"}})
    wait_until(lambda: text("Revolute001", Column.MOTION) == "Keyed")
    set_motion("Slider", "Keyed")
    assert text("Revolute001", Column.MOTION) == "Follows"
    poser = mbd.Poser(model := mbd.load(study))
    poser.set(mbd.keyed_poses(model)[1.0])
    assert poser.positions["Revolute001"] == pytest.approx(math.pi / 6)
    set_motion("Revolute001", "Locked")
    assert "set the same freedom" in widget("problem").text()
