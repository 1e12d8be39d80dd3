"""The Run panel."""

import csv
import os
import signal
import sys

import FreeCAD as App
import FreeCADGui as Gui
import pytest
from gui_driver import (
    click,
    close_panel,
    command,
    is_modified,
    outcome,
    page,
    pause_at,
    run,
    screenshot,
    shown_centre,
    spin,
    wait_until,
    widget,
)
from gui_scenes import door_with_a_bent_hinge, fallen, falling_block
from PySide import QtWidgets

import freecad_mbd as mbd
from freecad_mbd.document.study import add, set_study, stored_result, studies
from freecad_mbd.gui.running.solver import shared_worker


def endless_run():
    """Start a run that would take hours."""
    study, _ = falling_block(end_time=1e7, step=1e5)
    ends = (0, 0, 2), (0, 0, 0)
    add(study, mbd.SpringDamper(bodies=("ground", "Block"), points=ends, stiffness=1e4, rest_length=2))
    command("Multibody_Run")
    wait_until(lambda: widget("status").text() == "Solving" or widget("cancel").isHidden())
    assert widget("progress").isVisible(), widget("details").text()
    return study


def export_to(path):
    click("export")
    dialog = Gui.getMainWindow().findChild(QtWidgets.QFileDialog)
    dialog.findChild(QtWidgets.QLineEdit, "fileNameEdit").setText(str(path))
    dialog.accept()
    spin()


def test_a_run_reports_is_one_undo_step_and_exports(tmp_path):
    study, _ = falling_block("<b>Bl\N{LATIN SMALL LETTER O WITH DIAERESIS}ck")
    assert run() == "Solved to 0.5 s"
    assert page("mobility").split() == str(mbd.mobility(mbd.load(study))).split()
    assert "'<b>Bl\N{LATIN SMALL LETTER O WITH DIAERESIS}ck'" in page("warnings")  # it has no material
    assert "Energy error" in page("summary")

    assert "numba" not in sys.modules  # it is the worker's

    export_to(tmp_path / "drop")
    with open(tmp_path / "drop.csv", encoding="utf-8-sig") as file:
        last = list(csv.DictReader(file))[-1]
    assert float(last["Guide.position [m]"]) == pytest.approx(-9.81 * 0.5**2 / 2)

    close_panel("Close")
    assert study.Document.UndoNames == ["Run study"]
    study.Document.undo()
    assert not Gui.Command.get("Multibody_Play").isActive()
    study.Document.redo()
    assert stored_result(study).time[-1] == 0.5


def test_a_second_run_reads_the_study_again_in_the_same_process():
    study, _ = falling_block()
    run()
    process = shared_worker().pid
    study.EndTime = "0.25 s"
    click("again")
    assert outcome() == "Solved to 0.25 s"
    assert shared_worker().pid == process
    close_panel("Close")
    study.Document.undo()
    assert stored_result(study).time[-1] == 0.5


def test_a_plain_assembly_gets_a_study():
    study, _ = falling_block()
    document = study.Document
    document.removeObject(study.Name)
    assert run() == "Solved to 1 s"
    assert len(studies(document)) == 1


def test_the_panel_is_seen_even_if_another_tab_was_in_front():
    study, _ = falling_block()
    study.Document.addObject("Spreadsheet::Sheet").ViewObject.doubleClicked()
    spin()
    run()
    assert widget("status").isVisible()
    assert (
        Gui.getMainWindow().getActiveWindow() == Gui.ActiveDocument.mdiViewsOfType("Gui::View3DInventor")[0]
    )


def test_cancel_stores_nothing():
    study = endless_run()
    screenshot("run-progress")
    click("cancel")
    assert outcome() == "Cancelled"
    assert stored_result(study) is None
    assert study.Document.UndoNames == []


@pytest.mark.parametrize("way", ["panel", "macro", "document", "study"])
def test_a_run_ends_with_its_panel(way):
    study = endless_run()
    {
        "panel": lambda: close_panel("Close"),
        "macro": Gui.Control.closeDialog,
        "document": lambda: App.closeDocument(study.Document.Name),
        "study": lambda: study.Document.removeObject(study.Name),
    }[way]()
    wait_until(lambda: shared_worker().poll().outcome)
    assert shared_worker().job.outcome == "cancelled"
    assert not Gui.Control.activeDialog()


def test_a_crash_is_reported_and_the_next_run_works():
    study = endless_run()
    os.kill(shared_worker().pid, signal.SIGTERM)
    assert outcome() == "The run failed"
    assert "stopped unexpectedly" in widget("details").text()
    set_study(study, end_time=0.001, step=0.001)
    click("again")
    assert outcome() == "Solved to 0.001 s"


def test_a_failed_run_says_why_and_plays_as_far_as_it_got():
    study, block = falling_block()
    drawn = shown_centre(block)
    # Level, so that it does not change the fall, and undefined after 0.32 s.
    add(
        study,
        mbd.Force("Gust", body="Block", point=(0.1, 0.2, 0.3), vector=(0, 1, 0), magnitude="sqrt(0.32 - t)"),
    )
    assert run() == "The run failed"
    assert "Gust" in widget("details").text()
    screenshot("run-failed")
    click("play")
    assert "Gust" in widget("note").text()
    pause_at(0.2)
    assert shown_centre(block) == pytest.approx(fallen(drawn, 0.2), abs=0.01)
    assert widget("time").maximum() <= 0.32


def test_repairs_are_offered_stored_and_undone():
    study = door_with_a_bent_hinge()
    placements = [obj.Placement for obj in study.Assembly.Group if hasattr(obj, "Shape")]
    assert run() == "The model must be mended first"
    assert "4 mm" in widget("details").text()
    assert "slide along its axis" in widget("details").text().partition("Apply Repairs will")[2]
    assert not is_modified(study.Document)
    screenshot("run-repairs")
    click("repair")
    assert outcome() == "Solved to 0.1 s"
    assert not widget("repair").isVisible()
    assert study.Document.UndoNames == ["Run study", "Apply repairs"]
    assert placements == [obj.Placement for obj in study.Assembly.Group if hasattr(obj, "Shape")]
    study.Document.undo()
    study.Document.undo()
    click("again")
    assert outcome() == "The model must be mended first"


def test_bad_settings_are_explained_in_the_panel():
    study, _ = falling_block()
    study.EndTime = 0
    assert run() == "Cannot go on"
    assert study.Label in widget("details").text()
    assert "end" in widget("details").text()
    assert widget("again").isVisible()
