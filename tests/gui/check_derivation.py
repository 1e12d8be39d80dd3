"""Equations, diagrams, free bodies and the report, as a user works them."""

import ast

import FreeCAD as App
import FreeCADGui as Gui
import numpy as np
import pytest
from gui_driver import (
    click,
    command,
    dock,
    front_tab,
    is_modified,
    outcome,
    pause_at,
    run,
    screenshot,
    shown_centre,
    spin,
    tab,
    wait_until,
    widget,
)
from gui_results import block_on_a_spring, choose, choose_file, drawn_lines, menu_item
from PySide import QtCore, QtGui, QtWidgets
from PySide6.QtTest import QTest

from freecad_mbd.document.study import studies
from freecad_mbd.document.working import equation_choices
from freecad_mbd.gui.derivation.symbol_editor import FORMULA, NAME
from freecad_mbd.render.palette import COLOURS


def sheet():
    return widget("sheet")


def enter(key, column, text):
    table = widget("symbols")
    row = next(row for row in range(table.rowCount()) if table.item(row, 0).data(QtCore.Qt.UserRole) == key)
    table.setCurrentCell(row, column)
    table.editItem(table.item(row, column))
    editor = table.viewport().findChild(QtWidgets.QLineEdit)
    editor.selectAll()
    QTest.keyClicks(editor, text)
    QTest.keyClick(editor, QtCore.Qt.Key_Return)
    spin()


def bodies():
    return widget("bodies")


def check(names, name, state=QtCore.Qt.Checked):
    names.findItems(name, QtCore.Qt.MatchExactly)[0].setCheckState(state)
    spin()


def ink_of_first_formula():
    image = sheet().document().resource(QtGui.QTextDocument.ImageResource, QtCore.QUrl("0"))
    image = image.toImage() if isinstance(image, QtGui.QPixmap) else image
    colours = [image.pixelColor(x, y) for x in range(image.width()) for y in range(image.height())]
    return np.array(max(colours, key=lambda colour: colour.alpha()).getRgb()[:3])


def test_equations_are_edited_exported_saved_and_undone(tmp_path):
    command("Multibody_ExampleFallingRod")
    document, (study,) = App.ActiveDocument, studies(App.ActiveDocument)
    command("Multibody_Equations")
    click("cancel")
    assert outcome() == "Cancelled"
    click("again")
    assert outcome() == "" and "Symbols" in sheet().toPlainText() and "\\" not in sheet().toPlainText()
    sheet().setStyleSheet("color: #fedcba")
    wait_until(lambda: np.allclose(ink_of_first_formula(), (0xFE, 0xDC, 0xBA), atol=3))
    sheet().setStyleSheet("")

    enter("m_Rod", NAME, "M")
    outcome()
    enter("I_Rod", FORMULA, "M L^2/(")
    assert outcome() == "Cannot go on" and not widget("export").isEnabled()
    enter("I_Rod", FORMULA, "M L^2/12")
    assert outcome() == "" and "M L^2/12" in sheet().toPlainText()
    before = len(sheet().sheet["pictures"])
    check(widget("release"), "Pin")
    assert outcome() == "" and len(sheet().sheet["pictures"]) > before
    screenshot("equations")
    for suffix in ("tex", "py"):
        menu_item(widget("export"), suffix)
        choose_file(tmp_path / f"rod.{suffix}")
        outcome()
    assert r"\ddot" in (tmp_path / "rod.tex").read_text("utf-8")
    assert ast.parse((tmp_path / "rod.py").read_text("utf-8")).body
    choose(widget("coordinates"), "Absolute")
    assert outcome() == ""
    assert document.UndoNames == ["Edit equations"] * 4
    saved = equation_choices(study)
    assert saved["coordinates"] == "absolute" and len(saved["release"]) == 1
    assert saved["rename"] == {"m_Rod": "M"} and saved["substitute"] == {"I_Rod": "M L^2/12"}

    tab("plot")
    study.Group[-1].ViewObject.doubleClicked()
    wait_until(lambda: dock().tabs.current_name == "equations")
    click("reset")
    assert outcome() == "" and not equation_choices(study).get("rename")
    document.undo()
    assert equation_choices(study) == saved
    wait_until(lambda: front_tab() and widget("release").checked == ["Pin"])
    assert outcome() == "" and document.RedoCount == 1


def test_the_disc_in_the_drum_is_counted_and_gets_its_roadmap():
    command("Multibody_ExampleDiscInDrum")
    command("Multibody_Interactions")
    assert "6 equations" in outcome() and "6 unknowns" in outcome() and "planar" in widget("details").text()
    assert not widget("time").isEnabled()
    screenshot("interactions")
    choose(widget("dimensions"), "space")
    assert "12 equations" in outcome()
    run()
    command("Multibody_Roadmap")
    outcome()
    pause_at(0.1)
    wait_until(lambda: front_tab().is_up_to_date)
    outcome()
    choose(widget("unknown"), "Motor.effort")
    outcome()
    assert "Motor.effort" in sheet().toPlainText() and widget("unknown").currentText() == "Motor.effort"
    screenshot("roadmap")
    App.closeDocument(App.ActiveDocument.Name)
    spin()
    assert dock().isHidden() and "roadmap" not in dock().tabs.made


def test_a_free_body_shows_its_loads_at_any_instant(tmp_path):
    study, block = block_on_a_spring()
    hook = study.Document.getObjectsByLabel("Hook")[0]
    run()
    Gui.getDocument(study.Document.Name).Modified = False
    Gui.Selection.addSelection(block)
    command("Multibody_FreeBody")
    pause_at(0.3)
    # The spring pulls with m g (1 - cos(10 t)), and the inertia term is m g cos(10 t) upwards.
    wait_until(lambda: "at 0.3 s" in widget("drawing").svg)
    assert "39.04" in sheet().toPlainText()
    assert "19.62" in sheet().toPlainText() and "-19.42" in sheet().toPlainText().replace(
        "\N{MINUS SIGN}", "-"
    )
    height = -98.1 * (1 - np.cos(3))
    assert shown_centre(block) == pytest.approx((0, 0, height), abs=1e-3)
    green = QtGui.QColor(COLOURS[sheet().theme]["weight"]).getRgbF()[:3]
    weight, pull = sorted(drawn_lines(green), key=lambda line: line[0, 2])
    assert weight[0] == pytest.approx((0, 0, height), abs=1e-3) and weight[1, 2] < height
    assert pull[0] == pytest.approx((0, 0, height + 30), abs=1e-3) and pull[1, 2] > height + 30
    assert hook.Visibility and not hook.ViewObject.isVisible()
    click("export")
    choose_file(tmp_path / "block.svg")
    assert "Spring" in (tmp_path / "block.svg").read_text("utf-8")
    check(bodies(), "Block", QtCore.Qt.Unchecked)
    assert "Check the parts" in widget("message").text()
    check(bodies(), "Block")
    tab("plot")
    assert shown_centre(block) == pytest.approx((0, 0, 0), abs=1e-6)
    assert hook.ViewObject.isVisible()
    assert not drawn_lines(green)
    assert not is_modified(study.Document)


def test_the_report_is_written_from_the_stored_run(tmp_path):
    study, _ = block_on_a_spring()
    run()
    command("Multibody_Report")
    choose_file(tmp_path / "bounce.html")
    assert outcome() == "Written" and widget("open").isVisible()
    html = (tmp_path / "bounce.html").read_text("utf-8")
    assert "Solved to 0.5 s" in html and "data:image/png" in html and "Centre of mass, mm" in html
    assert study.Document.UndoNames == ["Run study"]


def test_a_study_is_exported_with_the_colours_of_its_parts(tmp_path):
    command("Multibody_ExampleFourBar")
    crank = App.ActiveDocument.getObjectsByLabel("Crank")[0].getLinkedObject()
    for view in (
        obj.ViewObject for obj in (crank, *crank.OutListRecursive) if hasattr(obj.ViewObject, "ShapeColor")
    ):
        view.ShapeColor = (1.0, 0.0, 1.0)
    command("Multibody_Export")
    click("urdf")
    choose_file(tmp_path / "bars.urdf")
    assert outcome() == "Cannot export" and not list(tmp_path.glob("bars*"))
    widget("drop_joints").setChecked(True)
    click("urdf")
    choose_file(tmp_path / "bars.urdf")
    assert outcome() == "Written" and 'rgba="1 0 1 1"' in (tmp_path / "bars.urdf").read_text("utf-8")
    screenshot("export")
    run()
    command("Multibody_Export")
    click("glb")
    choose_file(tmp_path / "bars.glb")
    assert outcome() == "Written" and (tmp_path / "bars.glb").read_bytes().startswith(b"glTF")


def test_a_group_is_cut_free_at_the_frame_that_was_playing():
    command("Multibody_ExampleSliderCrank")
    run()
    click("play")
    pause_at(0.02)
    frame = widget("frame").value()
    for label in ("Rod", "Slider"):
        Gui.Selection.addSelection(App.ActiveDocument.getObjectsByLabel(label)[0])
    command("Multibody_FreeBody")
    assert widget("frame").value() == frame > 0 and bodies().checked == ["Rod", "Slider"]
    wait_until(lambda: "CrankPin" in sheet().toPlainText())
    assert "WristPin" not in sheet().toPlainText()  # it lies within the group
    screenshot("free-body")
