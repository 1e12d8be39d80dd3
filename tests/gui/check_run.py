"""Running a study in the Motion dock."""

import csv
import math
import os
import signal
import sys

import FreeCAD as App
import FreeCADGui as Gui
import pytest
from gui_driver import (
    click,
    command,
    dock,
    is_modified,
    jump_to,
    page,
    pause_at,
    run,
    screenshot,
    shown_centre,
    spin,
    tab,
    verdict,
    wait_until,
    widget,
)
from gui_results import block_on_a_spring, choose, choose_file, selected_labels
from gui_scenes import door_with_a_bent_hinge, fallen, falling_block, finished

import freecad_mbd as mbd
from freecad_mbd.document.study import add, set_joint, set_study, stored_result, studies
from freecad_mbd.examples.building import Builder, box
from freecad_mbd.gui.panels.numba_offer import NumbaOffer
from freecad_mbd.gui.services.shared_solver import shared_worker
from freecad_mbd.libraries import is_installed


def endless_run():
    """Start a run that would take hours."""
    study, _ = falling_block(end_time=1e7, step=1e5)
    ends = (0, 0, 2), (0, 0, 0)
    add(study, mbd.SpringDamper(bodies=("ground", "Block"), points=ends, stiffness=1e4, rest_length=2))
    command("Multibody_Run")
    wait_until(lambda: widget("status").text() == "Solving" or widget("cancel").isHidden())
    wait_until(widget("progress").isVisible, widget("details").text())
    return study


def export_to(path):
    tab("results")
    click("export")
    choose_file(path)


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

    assert study.Document.UndoNames == ["Run study"]
    study.Document.undo()
    assert not Gui.Command.get("Multibody_Plot").isActive()
    study.Document.redo()
    assert stored_result(study).time[-1] == 0.5


def swinging(*axes):
    """A chain of level bars of 100 mm, hinged about these axes."""
    builder = Builder("Arm")
    carrier = builder.part("Base", box((20, 20, 20)), grounded=True)
    for number, axis in enumerate(axes):
        bar = builder.part(f"Bar{number}", box((100, 10, 10), (100 * number + 50, 0, 0)))
        builder.joint("Revolute", f"Hinge{number}", carrier, bar, (100 * number, 0, 0), axis=axis)
        carrier = bar
    return finished(builder, end_time=0.2, step=0.02)


def test_the_accuracy_is_shown_or_else_offered():
    study, _ = falling_block()
    run()
    assert ("Accuracy: positions to" in page("summary")) == widget("estimate").isHidden()
    click("estimate") if widget("estimate").isVisible() else None
    assert verdict().startswith("Solved") and widget("estimate").isHidden()
    assert "Accuracy: positions to" in page("summary")
    assert stored_result(study).accuracy("Block.z") < 1e-6


def test_an_edit_marks_the_numbers_in_the_dock():
    study, _ = falling_block()
    run()
    assert widget("staleness").isHidden()
    set_study(study, gravity=(0, 0, -1))
    wait_until(lambda: "Out of date" in widget("staleness").text())
    click("again")
    assert verdict().startswith("Solved") and widget("staleness").isHidden()


def test_gravity_along_the_hinge_is_said_and_turned_in_one_click():
    study = swinging((0, 0, 1))
    assert run() == "Solved to 0.2 s"
    assert "Gravity points along every hinge" in widget("surprise").text()
    screenshot("surprise-gravity")
    click("turn_gravity")
    assert verdict() == "Solved to 0.2 s" and widget("surprises").isHidden()
    assert stored_result(study)["Hinge0.acceleration"][0] == pytest.approx(-9.81 * 0.05 / (0.0401 / 12))
    assert study.Document.UndoNames[:2] == ["Run study", "Turn Gravity to -Y"]


def test_a_collapsing_joint_is_said_and_locked_in_one_click():
    study = swinging((0, 1, 0), (0, 1, 0))
    set_joint(study, "Hinge0", drive=mbd.Drive(velocity=0.1))
    run()
    assert "Nothing drives or holds 'Hinge1'" in widget("surprise").text()
    screenshot("surprise-collapse")
    click("lock_joints")
    assert verdict() == "Solved to 0.2 s" and widget("surprises").isHidden()
    weight = 9.81 * mbd.load(study).body("Bar1").mass
    assert stored_result(study)["Hinge1.effort"][0] == pytest.approx(-0.05 * weight)


def test_a_second_run_reads_the_study_again_in_the_same_process():
    study, _ = falling_block()
    run()
    process = shared_worker().pid
    study.EndTime = "0.25 s"
    click("again")
    assert verdict() == "Solved to 0.25 s"
    assert shared_worker().pid == process
    study.Document.undo()
    assert stored_result(study).time[-1] == 0.5


def test_a_plain_assembly_gets_a_study():
    study, _ = falling_block()
    document = study.Document
    document.removeObject(study.Name)
    assert run() == "Solved to 1 s"
    assert len(studies(document)) == 1


def test_playing_brings_the_3d_view_in_front_of_a_sheet():
    study, _ = falling_block()
    study.Document.addObject("Spreadsheet::Sheet").ViewObject.doubleClicked()
    spin()
    run()
    click("play")
    assert (
        Gui.getMainWindow().getActiveWindow() == Gui.ActiveDocument.mdiViewsOfType("Gui::View3DInventor")[0]
    )


def test_cancel_stores_nothing():
    study = endless_run()
    screenshot("run-progress")
    click("cancel")
    assert verdict() == "Cancelled"
    assert stored_result(study) is None
    assert study.Document.UndoNames == []


@pytest.mark.parametrize("way", ["document", "study"])
def test_a_run_ends_with_its_study(way):
    study = endless_run()
    {
        "document": lambda: App.closeDocument(study.Document.Name),
        "study": lambda: study.Document.removeObject(study.Name),
    }[way]()
    wait_until(lambda: shared_worker().poll().outcome)
    assert shared_worker().job.outcome == "cancelled"
    assert not Gui.Control.activeDialog()


def test_a_crash_is_reported_and_the_next_run_works():
    study = endless_run()
    os.kill(shared_worker().pid, signal.SIGTERM)
    assert verdict() == "The run failed"
    assert "stopped unexpectedly" in widget("details").text()
    set_study(study, end_time=0.001, step=0.001)
    click("again")
    assert verdict() == "Solved to 0.001 s"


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
    assert selected_labels() == {"Gust", "Block"}
    screenshot("run-failed")
    click("play")
    assert "Gust" in widget("details").text()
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
    assert verdict() == "Solved to 0.1 s"
    assert not widget("repair").isVisible()
    assert study.Document.UndoNames == ["Run study", "Apply repairs"]
    assert placements == [obj.Placement for obj in study.Assembly.Group if hasattr(obj, "Shape")]
    study.Document.undo()
    study.Document.undo()
    click("again")
    assert verdict() == "The model must be mended first"


def test_bad_settings_are_explained():
    study, _ = falling_block()
    study.EndTime = 0
    assert run() == "Cannot go on"
    assert study.Label in widget("details").text()
    assert "end" in widget("details").text()
    assert widget("again").isVisible()


def test_saving_during_a_run_keeps_it_going(tmp_path):
    study = endless_run()
    study.Document.saveAs(str(tmp_path / "busy.FCStd"))
    spin(0.1)
    assert widget("cancel").isVisible()
    click("cancel")
    assert verdict() == "Cancelled"


def test_the_analysis_is_changed_in_the_dock():
    study, _ = block_on_a_spring()
    assert run() == "Solved to 0.5 s"
    choose(widget("analysis"), "Static")
    assert verdict() == "Solved"
    assert study.Document.UndoNames == ["Run study", "Change analysis", "Run study"]
    assert stored_result(study)["Spring.tension"][0] == pytest.approx(2 * 9.81)

    set_joint(study, "Guide", drive=mbd.Drive(velocity=0.1))
    click("again")
    verdict()
    click("play")
    jump_to(f"Peak of Guide.effort: {2 * 9.81 + 200 * 0.05:.5g} N")
    assert widget("time").value() == 0.5


def test_modes_are_listed_and_played_about_the_resting_pose():
    study, block = block_on_a_spring()
    drawn, frequency = shown_centre(block), (200 / 2) ** 0.5 / math.tau
    command("Multibody_Modes")
    assert verdict() == f"The lowest frequency is {frequency:.5g} Hz"
    assert f"{frequency:.6g}" in page("summary")
    screenshot("run-modes")
    click("play")
    assert widget("time").maximum() == pytest.approx(1 / frequency, abs=1e-3)
    heights = []
    for share in (0, 0.25, 0.75):
        pause_at(share / frequency)
        heights.append(shown_centre(block)[2] - drawn[2])
    assert heights[0] == pytest.approx(-1000 * 2 * 9.81 / 200, abs=0.01)
    assert abs(heights[1] - heights[0]) > 1
    assert heights[1] + heights[2] == pytest.approx(2 * heights[0], abs=0.01)
    assert not widget("keep").isEnabled()
    assert not is_modified(study.Document)


def test_the_shaking_forces_of_the_engine_are_listed():
    command("Multibody_ExampleEngine")
    screenshot("example-engine")
    command("Multibody_Harmonics")
    assert verdict() == "Orders of 'Main' at 3000 rpm"
    assert "ground.force.z" in page("summary")
    screenshot("run-harmonics")
    choose(widget("joint"), "SmallEnd")
    verdict()
    assert "does not end the run with a whole turn" in widget("details").text()


def test_the_dock_switches_between_modes():
    command("Multibody_ExampleFallingRod")
    command("Multibody_Modes")
    verdict()
    click("play")
    choose(widget("motion"), "Mode 2")
    spin()
    # The rod hangs from a massless slider, so it rocks about its centre: w^2 = 3 g / (0.5 m).
    assert widget("time").maximum() == pytest.approx(math.tau / math.sqrt(6 * 9.81), abs=1e-3)


def test_the_linkage_report_plays_and_plots_a_turn():
    command("Multibody_ExampleSliderCrank")
    slider = App.ActiveDocument.getObjectsByLabel("Slider")[0]
    command("Multibody_Linkage")
    assert verdict() == "Joint 'Motor' turns fully"
    assert f"{math.degrees(math.acos(50 / 200)):.2f}" in page("summary")  # the least transmission angle
    screenshot("run-linkage")
    assert "WristPin.transmission_angle" in tab("plot").channels.checked
    click("play")
    places = []
    for share in (120 / 360, 300 / 360):  # the dead centres, since it is drawn at 60 degrees
        pause_at(share)
        places.append(shown_centre(slider)[0])
    assert places[1] - places[0] == pytest.approx(2 * 50, abs=0.01)


def test_the_clamp_holds_until_its_friction_is_lowered():
    command("Multibody_ExampleToggleClamp")
    document = App.ActiveDocument
    command("Multibody_Hold")
    # The link's line of force, tangent to two friction circles, touches the third.
    a, b, r, q = 40, 60, 5, math.radians(1.5)
    slopes, needed = q + math.asin(a * math.sin(q) / b), 0.1
    for _ in range(50):
        needed += (a * math.sin(slopes - math.asin(2 * needed * r / b)) - 2 * needed * r) / 20
    words, margin = verdict().rsplit(" ", 1)
    assert words == "It holds, with a margin of"
    assert float(margin) == pytest.approx(0.15 / needed, abs=1e-4)
    assert {"Pivot", "Knee", "Wrist", "Handle"} <= selected_labels()
    assert not is_modified(document)
    screenshot("run-hold")

    set_joint(
        studies(document)[0], ["Pivot", "Knee", "Wrist"], friction=mbd.Friction(static=0.1, radius=0.005)
    )
    click("again")
    assert "holds" not in verdict()
    assert "'Knee' slips" in page("summary")


@pytest.mark.skipif(is_installed("numba"), reason="numba is installed")
def test_numba_is_explained_once_and_a_failed_installation_is_reported(monkeypatch):
    falling_block()
    run()
    assert "faster" in widget("numba_text").text()
    screenshot("run-numba")
    App.ParamGet("User parameter:BaseApp/Preferences/Mod/Multibody").RemBool("NumbaExplained")
    offers = [NumbaOffer(dock().runner.job) for _ in range(2)]
    assert [offer.text.isHidden() for offer in offers] == [False, True]
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    click("numba")
    wait_until(widget("numba").isEnabled)
    assert "pip could not install numba" in widget("numba_text").text()
