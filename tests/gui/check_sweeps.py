"""Sweeps, optimisations and syntheses, set up and run with the mouse."""

import csv
import math
import sys
from pathlib import Path

import FreeCAD as App
import FreeCADGui as Gui
import gui_driver as gui
import pytest
from gui_results import choose_file, menu_item
from PySide import QtCore, QtWidgets
from PySide6.QtTest import QTest

sys.path.append(str(Path(__file__).parents[1]))
from document.experiments.linkages import FOUR_BAR, WIDTH, four_bar, pendulum, sketch_through, state, tracer

from freecad_mbd.document import experiments as saved
from freecad_mbd.document.experiments.designs import Design
from freecad_mbd.libraries import is_installed

slow = pytest.mark.skipif(not is_installed("numba"), reason="takes too long without numba")


def shown(study):
    document = study.Document
    gui.complaints()  # of building the joints
    Gui.getDocument(document.Name).ActiveView.viewTop()
    Gui.SendMsgToActiveView("ViewFit")
    return document


def dock(name=None):
    found = gui.dock().tabs.made["sweeps"]
    return found.findChild(QtWidgets.QWidget, name) if name else found


def push(name):
    assert dock(name).isVisible() and dock(name).isEnabled(), f"'{name}' cannot be clicked"
    QTest.mouseClick(dock(name), QtCore.Qt.LeftButton)
    gui.spin()


def finished():
    gui.wait_until(lambda: dock("cancel").isHidden())
    return dock("status").text()


def pick(button, *titles):
    """Go through a button's menus."""
    menu = button.menu()
    for title in titles:
        menu.aboutToShow.emit()
        texts = [action.text().partition("\t")[0] for action in menu.actions()]
        assert title in texts, texts
        action = menu.actions()[texts.index(title)]
        menu = next((m for m in menu.findChildren(QtWidgets.QMenu) if m.menuAction() == action), None)
    action.trigger()
    gui.spin(0.2)


def last(group, name):
    return [w for w in gui.widget(group).findChildren(QtWidgets.QWidget, name) if not w.parent().isHidden()][
        -1
    ]


def type_in(line, text):
    line.selectAll()
    QTest.keyClicks(line, text)
    gui.spin(0.2)


def choose(box, text):
    box.setCurrentText(text)
    assert box.currentText() == text
    box.activated.emit(box.currentIndex())
    gui.spin(0.2)


def vary(first, second, count=None):
    type_in(last("parameters", "first"), first)
    type_in(last("parameters", "second"), second)
    if count:
        last("parameters", "count").setValue(count)


def test_a_grid_is_set_up_run_exported_and_applied(tmp_path):
    document = shown(four_bar())
    Gui.Selection.addSelection(document.Coupler)
    gui.command("Multibody_Sweep")
    assert not gui.widget("run").isEnabled()
    pick(gui.widget("addParameter"), "Of the Selection", "Sizes", "Sizes.coupler")
    assert last("parameters", "first").text() == "96 mm"
    vary("3 kg", "13 cm", 3)
    assert "a length" in last("parameters", "problem").text()
    vary("20", "13 cm")
    type_in(gui.widget("typed"), "Sizes.crank")
    QTest.keyClick(gui.widget("typed").completer().popup(), QtCore.Qt.Key_Return)  # it has the keyboard
    gui.wait_until(lambda: last("parameters", "path").text().startswith("Sizes.crank"), "Return did nothing")
    vary("30", "35,5", 2)
    pick(gui.widget("addMeasures"), "Tip", "x", "initial")
    pick(gui.widget("addMeasures"), "Formula")
    type_in(last("measures", "formula"), "max(Motor.efort)")
    assert "Motor.effort" in last("measures", "problem").text() and not gui.widget("run").isEnabled()
    gui.screenshot("sweep-wrong")
    type_in(last("measures", "formula"), "max(abs(Motor.effort))")
    assert gui.widget("status").text() == "A grid of 6 runs."
    gui.assert_not_clipped()
    gui.screenshot("sweep-panel")
    before = state(document)[0]
    gui.click("run")
    assert finished() == "6 runs, of which 2 failed"
    assert document.UndoNames == ["Run Sweep", "Set up Sweep"]
    assert [name for name, old in before.items() if state(document)[0][name] != old] == ["Study"]
    gui.screenshot("sweep-heat-map")
    for kind in ("Measure", "Histogram", "Curves"):
        choose(dock("kind"), kind)
        assert dock("canvas").figure.axes
    gui.screenshot("sweep-curves")

    for suffix in ("csv", "svg"):
        menu_item(dock("export"), suffix)
        choose_file(tmp_path / f"runs.{suffix}")
    assert b"<svg" in (tmp_path / "runs.svg").read_bytes()
    headings, *rows = csv.reader((tmp_path / "runs.csv").read_text("utf-8").splitlines())
    assert headings[:3] == ["Sizes.coupler [mm]", "Sizes.crank [mm]", "initial(Tip.x) [mm]"]
    assert float(rows[5][2]) == pytest.approx(tracer(100, 35.5, 130, 80, math.pi / 2).real)
    pick(dock("export"), "Table to a Spreadsheet")
    assert pytest.approx(float(rows[5][2])) == document.Results.C7

    dock("runs").sortByColumn(2, QtCore.Qt.DescendingOrder)
    dock("runs").selectRow(0)
    best = max(rows[2:], key=lambda row: float(row[2]))
    push("apply")
    assert [document.Coupler.Length.Value, document.Crank.Length.Value] == pytest.approx(
        [*map(float, best[:2])]
    )
    assert document.UndoNames[0] == "Apply Sweep"
    assert (
        dock("details").text() == "Applied Sizes.coupler = 130 mm, Sizes.crank = 35.5 mm. Undo takes it back."
    )
    dock("pages").setCurrentIndex(1)
    gui.screenshot("sweep-applied")
    document.undo()
    assert document.Coupler.Length.Value == 120
    saved.apply_values(document.Study, {"Sizes.rocker": 0.085})
    gui.wait_until(lambda: dock("status").text().startswith("Out of date"))

    steps = document.UndoNames
    push("edit")
    assert last("parameters", "second").text() == "35.5 mm"
    gui.close_panel("Ok")
    assert document.UndoNames == steps


@slow
def test_a_tolerance_study_survives_cancelling_saving_and_closing(tmp_path):
    document, file = shown(pendulum()), str(tmp_path / "pendulum.FCStd")
    gui.command("Multibody_Sweep")
    pick(gui.widget("addParameter"), "Dimensions", "Variables.Arm")
    choose(last("parameters", "how"), "Normal")
    gui.widget("samples").setValue(32)
    pick(gui.widget("addMeasures"), "Hinge", "acceleration", "initial")
    assert gui.widget("status").text() == "A tolerance study of 32 runs."
    gui.screenshot("tolerance-panel")
    gui.widget("run").click()
    document.saveAs(file)
    while not (dock().run.poll(0.02) or dock().run.share):  # drawing the window can take longer than the run
        pass
    dock("cancel").click()
    finished()
    assert dock("resume").isVisible()
    gui.screenshot("tolerance-stopped")
    document.save()
    dock("resume").click()
    App.closeDocument(document.Name)
    assert dock().subject is None and dock().run is None

    document = App.openDocument(file)
    document.Sweep.ViewObject.Proxy.doubleClicked(document.Sweep.ViewObject)
    gui.wait_until(lambda: dock().isVisible() and dock().subject)
    push("resume")
    assert finished() == "32 runs, all solved"
    outcome = saved.stored_outcome(document.Sweep)
    length = outcome["Variables.Arm"]
    expected = -9.81 * 1.5 * length / (length**2 + (WIDTH / 1000) ** 2)
    assert outcome["initial(Hinge.acceleration)"] == pytest.approx(expected)
    gui.screenshot("tolerance")


def test_an_optimum_waits_for_an_edit_and_is_applied():
    document = shown(pendulum())
    gui.command("Multibody_Optimisation")
    pick(gui.widget("addParameter"), "Bodies", "Bar.mass")
    vary("0.01", "1")
    pick(gui.widget("addObjective"), "Formula")
    type_in(last("objective", "formula"), "Bar.mass")
    choose(gui.widget("goal"), "As large as possible")
    pick(gui.widget("addConstraints"), "energy", "kinetic", "max")
    assert not gui.widget("run").isEnabled()
    type_in(last("constraints", "formula"), "Bar.mass * 9.81 m/s^2 <= 2 N")
    gui.assert_not_clipped()
    gui.screenshot("optimise-panel")
    gui.widget("run").click()  # with no turn of the event loop, in which the run could end
    document.openTransaction("Rename")
    document.Beam.Label2 = "Welded"
    gui.wait_until(lambda: "finish your edit" in dock("status").text() or dock("cancel").isHidden())
    assert not saved.stored_outcome(document.Optimisation), dock("details").text()
    document.commitTransaction()
    assert finished().startswith("Optimum after")
    gui.screenshot("optimise")
    push("apply")
    assert Design(document).drawn.body("Bar").mass == pytest.approx(2 / 9.81, rel=1e-4)
    assert document.UndoNames[:3] == ["Apply Optimisation", "Run Optimisation", "Rename"]


@slow
def test_a_linkage_is_fitted_to_the_selected_sketch():
    document = shown(four_bar(crank=33))
    sketch = sketch_through(document, [tracer(**FOUR_BAR, angle=k * math.tau / 72) for k in range(72)])
    Gui.Selection.addSelection(sketch)
    gui.command("Multibody_Synthesis")
    assert gui.widget("sketch").text() == "'Wanted'"
    pick(gui.widget("addParameter"), "Dimensions", "Sizes.crank")
    gui.assert_not_clipped()
    gui.screenshot("synthesis-panel")
    gui.click("run")
    assert finished().startswith("Optimum after")
    push("apply")
    assert document.Crank.Length.Value == pytest.approx(40, abs=0.01)
    gui.screenshot("synthesis")


def test_a_script_leaves_an_open_document_unmodified(tmp_path):
    document = shown(four_bar(sketched=True))
    document.saveAs(str(tmp_path / "linkage.FCStd"))
    Gui.getDocument(document.Name).Modified = False
    before = state(document)
    Design(document).model({"Sizes.crank": 0.05, "RockerSketch.length": 0.09})
    gui.spin(0.2)
    assert state(document) == before and not gui.is_modified(document)
