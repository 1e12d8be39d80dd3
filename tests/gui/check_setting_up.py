"""Whole jobs done with the commands, the selection and the panels' widgets."""

import math
import shutil
from pathlib import Path

import FreeCAD as App
import FreeCADGui as Gui
import numpy as np
import Part
import pytest
from gui_driver import (
    click,
    close_panel,
    command,
    is_modified,
    screenshot,
    shown_centre,
    spin,
    verdict,
    wait_until,
    widget,
)
from gui_editing import (
    assert_fits,
    cells,
    choose,
    click_row,
    console_lines,
    double_click,
    face,
    markers,
    message,
    ok,
    pick,
    plain_document,
    select,
    tick,
    type_in,
)
from gui_scenes import door_with_a_bent_hinge

import freecad_mbd as mbd
from freecad_mbd.document.study import stored_result, studies

V = App.Vector
G = 9.81


def is_round(each):
    return isinstance(each.Surface, Part.Cylinder)


def solids_of_the_falling_rod():
    tilt = App.Placement(V(), App.Rotation(V(0, -1, 0), math.degrees(1e-4)))
    return plain_document(
        "Rod",
        Rail=Part.makeCylinder(12, 1400, V(-1000, 60, 0), V(1, 0, 0)),
        Slider=Part.makeBox(100, 60, 60, V(-50, 30, -30)).fuse(
            Part.makeCylinder(8, 50, V(0, -20, 0), V(0, 1, 0))
        ),
        Rod=(Part.makeBox(20, 20, 1000, V(-10, -10, 0)), tilt),
    )


def test_the_falling_rod_from_plain_solids_and_its_replay():
    document = solids_of_the_falling_rod()
    start = len(console_lines())
    select(document.Rail)
    command("Multibody_Ground")
    (study,) = studies(document)

    select(face(document.Rail, is_round), document.Slider)
    command("Multibody_Joint")
    choose("Type", "Prismatic")
    type_in("Name", "Guide")
    ok()

    select()
    command("Multibody_Joint")
    assert message().startswith("First part")
    pick(face(document.Slider, is_round))
    assert message().startswith("Second part")
    pick(document.Rod)
    type_in("Name", "Pin")
    screenshot("joint")
    ok()

    select(document.getObjectsByLabel("Guide")[0])
    command("Multibody_Friction")
    type_in("FrictionStatic", "0.1")
    tick("More")
    tick("MeasureLength")  # off: the published guide is ideal
    ok()

    select(document.Slider)
    command("Multibody_Body")
    tick("Massless")
    ok()

    select(document.Rod)
    command("Multibody_Body")
    tick("UseMass")
    type_in("Mass", "2 kg")
    tick("More")
    tick("UseInertia")
    for axes, moment in (("XX", 1 / 6), ("YY", 1 / 6), ("ZZ", 0)):
        type_in(f"Inertia{axes}", f"{moment!r} kg*m^2")
    screenshot("body")
    ok()

    command("Multibody_Overview")
    assert widget("headline").text() == "2 degrees of freedom, 0 redundant constraints"
    assert cells("bodies") == [["Slider", "massless"], ["Rod", "2 kg"], ["Rail", "stands still"]]
    type_in("EndTime", "7 s")
    tick("More")
    type_in("Tolerance", "1e-10")
    click("run")
    assert verdict() == "Solved to 7 s"

    result = stored_result(study)
    published = [2.05737678, 2.57656342, 3.02685297, 3.89060461, 4.63559143, 5.16027157, 5.66671416]
    published += [6.07064335, 6.11471073, 6.55514800]
    assert [event.time for event in result.events] == pytest.approx(published, abs=1e-5)
    assert result["Guide.position"][-1] == pytest.approx(-0.60833927, abs=1e-5)
    grounding = [] if int(App.Version()[0]) == 1 else ["Ground parts"]  # FreeCAD 1 merges a command's steps
    steps = ["New study", *grounding, "Add joint", "Add joint", "Set friction"]
    assert document.UndoNames[:0:-1] == [*steps, "Set body settings", "Set body settings", "Edit study"]

    model, macro = mbd.load(study), [line for line in console_lines()[start:] if "freecad_mbd" in line]
    App.closeDocument(document.Name)
    document = solids_of_the_falling_rod()
    for line in macro:
        if "store_result" not in line:
            Gui.doCommand(line)
    assert mbd.load(document) == model


def test_sizing_the_excavators_cylinders(tmp_path):
    shipped = Path(App.getResourceDir(), "examples", "AssemblyExample.FCStd")
    document = App.openDocument(str(shutil.copy(shipped, tmp_path)))
    document.getObjectsByLabel("CAD")[0].Visibility = False  # the loose parts that the assembly links to
    Gui.ActiveDocument.ActiveView.setAnimationEnabled(False)
    Gui.ActiveDocument.ActiveView.fitAll(0.8)
    command("Multibody_NewStudy")
    (study,) = studies(document)
    assert widget("headline").text() == "4 degrees of freedom, 8 redundant constraints"
    assert_fits()

    drawn, placement = shown_centre(document.Bucket), document.Bucket.Placement
    for row in range(4):
        click_row("freedoms", row)
        wait_until(lambda: math.dist(shown_centre(document.Bucket), drawn) > 5)
    screenshot("overview-wiggle")
    assert document.Bucket.Placement == placement
    click_row("bodies", [row[0] for row in cells("bodies")].index(document.Bucket.Label))
    assert shown_centre(document.Bucket) == pytest.approx(drawn, abs=1e-3)
    assert Gui.Selection.getSelection() == [document.Bucket]
    screenshot("overview-bodies")
    click_row("warnings", 0)
    screenshot("overview-warnings")
    choose("Analysis", "Kinematic")

    joints = mbd.load(study).joints
    rams = [joint for joint in joints if joint.type == "prismatic"]
    slew = next(joint for joint in joints if "ground" in joint.bodies)
    select(document.getObject(slew.alias))
    command("Multibody_Drive")  # which closes the overview as OK does
    type_in("DriveVelocity", "0 deg/s")
    ok()
    for ram, form in zip(rams, ("Formula", "Moves", "Table"), strict=True):
        select(document.getObject(ram.alias))
        command("Multibody_Drive")
        choose("DrivePositionForm", form)
        if form == "Formula":
            type_in("DrivePosition", "3 deg * sin(t)")
            assert widget("DrivePositionProblem").isVisible()
            screenshot("drive-bad-formula")
            type_in("DrivePosition", "3 mm * (1 - cos(pi * t))")
        elif form == "Moves":
            widget("DrivePositionMoves").item(0, 1).setText("4")
        else:
            widget("DrivePositionTable").item(1, 1).setText("-2")
        screenshot(f"drive-{form.lower()}")
        ok()
    assert [figure.icon for figure in markers()] == ["Multibody_Drive"] * 4
    command("Multibody_Run")
    assert verdict() == "Solved to 1 s"

    model, result = mbd.load(study), stored_result(study)
    assert model.analysis == "kinematic"
    strokes = [np.diff(result[f"{ram.name}.position"][[0, -1]])[0] for ram in rams]
    assert strokes == pytest.approx([0.006, 0.004, -0.002], abs=1e-9)
    # The cylinders' work is the gain in energy, which is found from the parts' poses alone.
    step, energy = result.time[1], 0
    for body in model.bodies:
        poses = result.displacements(body.name)
        turns = poses[:, :3, :3]
        centres = turns @ body.com + poses[:, :3, 3]
        rate = (np.swapaxes(turns, 1, 2) @ np.gradient(turns, step, axis=0))[:, [2, 0, 1], [1, 2, 0]]
        energy += body.mass * (G * centres[:, 2] + (np.gradient(centres, step, axis=0) ** 2).sum(1) / 2)
        energy += ((rate @ body.inertia) * rate).sum(1) / 2
    power = sum(result[f"{ram.name}.effort"] * result[f"{ram.name}.velocity"] for ram in rams)
    assert power[2:-2] == pytest.approx(np.gradient(energy, step)[2:-2], abs=1e-3 * abs(power).max())

    select(document.findObjects("Assembly::JointGroup")[0])
    command("Multibody_Friction")
    screenshot("friction-many")
    ok()
    assert all(joint.friction.static == 0.2 for joint in mbd.load(study).joints if joint.rubs)
    select()
    screenshot("markers-excavator")


def test_a_repair_is_one_click_and_can_be_taken_back():
    study = door_with_a_bent_hinge()
    double_click(study)
    assert "4 mm" in widget("fault").text()
    assert not is_modified(study.Document)
    screenshot("overview-repair")
    tick("repair")
    spin()
    assert not mbd.load(study).faults
    assert study.Document.UndoNames == ["Apply repairs"]
    assert widget("headline").text().startswith("1 degree of freedom")
    tick("removeRepairs")
    spin()
    assert mbd.load(study).faults
    close_panel("Cancel")
