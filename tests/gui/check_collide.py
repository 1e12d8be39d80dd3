"""The Collide command, and the natural pick of the Contact command, worked as a user does."""

from importlib import import_module

import FreeCADGui as Gui
import numpy as np
import pytest
from gui_driver import click, close_panel, command, dock, pause_at, run, screenshot, spin, widget
from gui_editing import (
    choose,
    console_lines,
    double_click,
    face,
    message,
    ok,
    plain_document,
    refused,
    select,
    tick,
    type_in,
)
from gui_results import drawn_lines, drawn_marks
from PySide import QtCore

import freecad_mbd as mbd
from freecad_mbd.document.study import create_study, studies
from freecad_mbd.examples.building import box, sphere
from freecad_mbd.gui.playback.overlays import COLOURS, CONTACTS


def room():
    document = plain_document(
        "Room",
        Floor=box((400, 400, 10), (0, 0, -5)),
        Block=box((40, 40, 20), (0, 0, 10)),
        Lid=box((40, 40, 4), (0, 0, 30)),
        Ball=sphere(15, (100, 0, 40)),
    )
    study = create_study(document)
    document.clearUndos()
    return document, study


def ticked(name):
    items = map(widget(name).item, range(widget(name).count()))
    return [item.text() for item in items if item.checkState() == QtCore.Qt.Checked]


def untick(name, text):
    widget(name).findItems(text, QtCore.Qt.MatchExactly)[0].setCheckState(QtCore.Qt.Unchecked)
    spin()


def test_the_selection_collides_with_single_pairs_in_one_step_that_a_macro_replays():
    document, study = room()
    select(document.Floor, face(document.Block, lambda each: each.BoundBox.ZMin > 19), document.Lid)
    start = len(console_lines())
    command("Multibody_Collide")
    assert ticked("Parts") == ["Floor", "Block", "Lid"] and ticked("Free") == ["Block", "Lid"]
    type_in("FrictionStatic", "0.5")
    type_in("Restitution", "0.25")
    click("PairAdd")
    type_in("PairStatic", "0.125")
    click("PairAdd")
    choose("PairPart1", "Lid")
    assert "different" in message()
    choose("PairPart2", "Block")
    tick("PairOff")
    widget("Pairs").setCurrentRow(0)
    spin()
    screenshot("collide")
    ok()
    model = mbd.load(study)
    (collision,), (contact,) = model.collisions, model.contacts
    assert [body.name for body in model.bodies] == ["Block", "Lid"]
    assert (collision.solids, collision.excluded) == (("Floor", "Block", "Lid"), (("Lid", "Block"),))
    assert (collision.friction.kinetic, collision.restitution) == (0.5, 0.25)
    assert (contact.name, contact.friction.kinetic, contact.restitution) == ("Floor_Block", 0.125, 0.25)
    assert document.UndoNames == ["Add collision"]

    lines = [line for line in console_lines()[start:] if "document.study" in line]
    document.undo()
    assert not study.Group
    for line in lines:
        Gui.doCommand(line)
    assert mbd.load(study) == model


def test_a_double_click_edits_it_and_ok_alone_changes_nothing():
    document, study = room()
    select()
    command("Multibody_Collide")
    assert widget("AllParts").isChecked()
    untick("Free", "Ball")
    click("PairAdd")
    ok()
    obj, model = document.Collision, mbd.load(study)
    assert len(model.solids) == 4 and len(model.bodies) == 2 and len(model.contacts) == 1
    double_click(obj)
    assert widget("Pairs").count() == 1 and not ticked("Free")
    ok()
    assert document.UndoNames == ["Add collision"]

    double_click(obj)
    tick("AllParts")
    assert "two parts" in refused()
    click("PartsAll")
    untick("Parts", "Lid")
    click("PairRemove")
    ok()
    model = mbd.load(study)
    assert model.collisions[0].solids == ("Floor", "Block", "Ball") and not model.contacts
    assert document.UndoNames == ["Edit collision", "Add collision"]

    document.removeObject("Ball")
    assert mbd.load(study).faults
    double_click(obj)
    ok()
    assert not mbd.load(study).faults


def test_cancel_takes_back_the_study_that_it_made():
    document = plain_document("Bare", Floor=box((90, 90, 10)), Block=box((9, 9, 9), (0, 0, 20)))
    select()
    command("Multibody_Collide")
    close_panel("Cancel")
    assert len(document.Objects) == 2


@pytest.mark.slow
def test_playback_shows_where_solids_press_and_how_hard():
    document = plain_document(
        "Rest", Floor=box((200, 200, 10), (0, 0, -5)), Block=box((60, 40, 20), (0, 0, 10))
    )
    select(document.Floor, document.Block)
    command("Multibody_Collide")
    type_in("FrictionStatic", "0.5")
    ok()
    studies(document)[0].EndTime = 0.05
    select()
    assert run() == "Solved to 0.05 s"
    pause_at(0.04)
    screenshot("contact-points")
    shapes, places = zip(*drawn_marks(), strict=True)
    assert set(shapes) == {"Cube"} and len(places) >= 3
    assert abs(np.array(places)) == pytest.approx(np.tile((30, 20, 0), (len(places), 1)), abs=0.05)

    overlays = dock().session.player.overlays
    shafts = np.array([end - start for start, end in drawn_lines(COLOURS[CONTACTS])])
    assert len(shafts) == len(places) and abs(shafts[:, :2]).max() < 1e-3 * abs(shafts[:, 2]).max()
    forces = overlays.geometry.solid_contacts(dock().session.player.transport.frame)[1]
    assert abs(forces[:, 2].sum()) == pytest.approx(7850 * 0.06 * 0.04 * 0.02 * 9.81, rel=1e-3)
    assert "longest" in widget(CONTACTS).text()
    click(CONTACTS)
    assert not drawn_marks() and not drawn_lines(COLOURS[CONTACTS])


def test_imported_step_parts_and_a_mesh_land_on_each_other(tmp_path):
    source = plain_document(
        "Source", Floor=box((400, 400, 10), (0, 0, -5)), Block=box((40, 40, 20), (0, 0, 11))
    )
    import_module("Import").export(source.Objects, str(tmp_path / "parts.step"))
    box((30, 30, 4), (0, 0, 25)).exportStl(str(tmp_path / "Lid.stl"))
    document = plain_document("Imported")
    import_module("ImportGui").insert(str(tmp_path / "parts.step"), document.Name)
    import_module("Mesh").insert(str(tmp_path / "Lid.stl"), document.Name)
    document.findObjects("App::Part")[0].addObject(document.Lid)
    study = create_study(document, end_time=0.1)
    select()
    command("Multibody_Collide")
    assert ticked("Free") == ["Block", "Lid"]
    ok()
    result = mbd.simulate(mbd.load(study))
    assert (result["Block.z"][-1], result["Lid.z"][-1]) == pytest.approx((0.010, 0.022), abs=2e-6)
