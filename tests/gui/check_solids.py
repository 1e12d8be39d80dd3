"""The clash check and the loads into FEM, worked as a user does."""

import subprocess
import sys

import FreeCAD as App
import FreeCADGui as Gui
import pytest
from gui_driver import (
    click,
    command,
    dock,
    front_tab,
    outcome,
    pause_at,
    run,
    screenshot,
    shown_centre,
    spin,
    wait_until,
    widget,
)
from gui_launcher import ROOT
from gui_results import scene_text
from PySide import QtCore

import freecad_mbd as mbd
from freecad_mbd import examples
from freecad_mbd.document.clashes.stored_clashes import check_of

sys.path.append(str(ROOT / "tests"))
from document.scenes import grazing_angle, post, whirling_arm

if int(App.Version()[0]) > 1:
    # In conda-forge's 26.3 the FEM workbench cannot start, with or without us, unless VTK is imported first.
    import vtkmodules.vtkCommonCore  # noqa: F401

GLOW = "diffuseColor 0.94999999"


def solved_arm():
    study = whirling_arm(post(0, 150), end_time=0.5, gravity=(0, 0, 0))
    study.Document.UndoMode = 1
    view = Gui.ActiveDocument.ActiveView
    view.setAnimationEnabled(False)
    view.viewIsometric()
    view.fitAll(1.3)
    spin()
    assert not Gui.Command.get("Multibody_ClashCheck").isActive()
    assert run().startswith("Solved")
    return study, {obj.Label: obj for obj in study.Document.Objects}


def select(*objects):
    Gui.Selection.clearSelection()
    for obj in objects:
        Gui.Selection.addSelection(obj)


def rows(name):
    groups = map(widget(name).topLevelItem, range(widget(name).topLevelItemCount()))
    items = [
        item for group in groups for item in list(map(group.child, range(group.childCount()))) or [group]
    ]
    return [[item.text(column) for column in range(item.columnCount())] for item in items]


def test_clashes_are_listed_shown_saved_and_highlighted_in_playback():
    study, parts = solved_arm()
    command("Multibody_ClashCheck")
    assert outcome().startswith("Clashes: 1")
    half = grazing_angle(150) / 6.283185
    assert rows("found") == [["Arm, Post", f"{0.25 - half:.4g} \N{EN DASH} {0.25 + half:.4g}", "503 mm³"]]
    assert shown_centre(parts["Arm"])[:2] == pytest.approx((0, 94), abs=8)
    assert scene_text().count(GLOW) == 2
    select(parts["Base"], parts["Post"])
    click("clearance")
    select()
    click("start")
    outcome()
    assert rows("found")[1][::2] == ["Base, Post", "131 mm"]
    screenshot("clashes")
    pause_at(0.1)
    assert GLOW not in scene_text()
    click("rest")
    assert study.Document.UndoNames[:2] == ["Check clashes"] * 2

    command("Multibody_Play")
    for seconds, clashing in ((0.1, []), (0.24, ["Arm", "Post"])):
        pause_at(seconds)
        assert dock().session.player.playback.marks.clashing == clashing
    assert GLOW in scene_text()
    click("rest")
    assert GLOW not in scene_text()

    check_of(study).ViewObject.doubleClicked()
    spin(0.1)
    assert not front_tab().job.is_running and len(rows("found")) == 2


def test_a_clash_becomes_a_contact_in_one_click():
    study, _ = solved_arm()
    command("Multibody_ClashCheck")
    assert outcome().startswith("Clashes: 1")
    click("to_contact")
    click("to_contact")
    (contact,) = mbd.load(study).contacts
    assert (contact.name, contact.solids, contact.solids2) == ("Arm_Post", ("Arm",), ("Post",))
    assert study.Document.UndoNames[0] == "Add contact"


@pytest.mark.parametrize("how", ["cancel", "close the document"])
def test_a_check_can_be_stopped(how):
    study, _ = solved_arm()
    Gui.runCommand("Multibody_ClashCheck")
    name = study.Document.Name
    QtCore.QTimer.singleShot(
        0, widget("cancel").click if how == "cancel" else lambda: App.closeDocument(name)
    )
    spin(0.1)
    if how == "cancel":
        assert outcome() == "Cancelled" and check_of(study) is None
    else:
        wait_until(dock().isHidden)
        assert "clashes" not in dock().tabs.made


def test_loads_go_to_fem_as_one_undo_step():
    study, parts = solved_arm()
    document, before = study.Document, set(study.Document.Objects)
    select(parts["Arm"])
    command("Multibody_FemAnalysis")
    widget("worst").click()
    pause_at(0.1)
    click("start")
    assert outcome() == "'Arm at 0.1 s' is ready to mesh and solve."
    assert [row[0] for row in rows("loads")] == ["Hinge"]
    screenshot("fem")
    Gui.Selection.addSelection(parts["Arm"], "Face2")
    click("move")
    outcome()
    assert rows("loads")[0][3] == "Face2"
    assert document.UndoNames[:2] == ["FEM analysis", "Run study"]
    document.undo()
    assert set(document.Objects) == before
    click("start")
    outcome()
    click("open")
    import FemGui

    assert FemGui.getActiveAnalysis().Label == "Arm at 0.1 s"
    screenshot("fem-opened")


def is_drawn(obj):
    return obj.ViewObject.isVisible()


def test_either_the_design_or_the_loaded_part_is_in_view_and_its_inertia_does_not_bury_it():
    command("Multibody_ExampleFourBar")
    document = App.ActiveDocument
    run()
    select(*document.getObjectsByLabel("Coupler"))
    command("Multibody_FemAnalysis")
    click("start")
    outcome()
    analysis, assembly, copy = front_tab().made.analysis, document.Assembly, document.LoadedPart
    assert is_drawn(assembly) and not any(obj.Visibility for obj in analysis.Group)

    click("open")
    assert is_drawn(copy) and not is_drawn(assembly)
    forces = [obj for obj in analysis.Group if obj.isDerivedFrom("Fem::ConstraintForce")]
    listed = [obj for obj in forces if obj.ViewObject.ShowInTree]
    assert listed and all(" load" in obj.Label for obj in listed) and len(listed) < len(forces) / 2
    assert listed == list(filter(is_drawn, forces))
    screenshot("fem-alone")
    Gui.activateWorkbench("MultibodyWorkbench")
    spin()
    assert is_drawn(assembly) and not is_drawn(copy)

    analysis.ViewObject.Visibility = True  # as the space bar does
    spin()
    assert is_drawn(copy) and not is_drawn(assembly) and listed == list(filter(is_drawn, forces))
    command("Multibody_Play")
    assert is_drawn(assembly) and not is_drawn(copy) and dock().session.is_current
    click("rest")

    analysis.ViewObject.Visibility = True
    spin()
    document.undo()
    spin()
    assert is_drawn(assembly) and not document.getObject("LoadedPart")


def test_the_copy_that_the_command_line_writes_keeps_its_looks_and_has_fems_panels(tmp_path):
    from freecad.utils import get_python_exe

    design, copy = tmp_path / "design.FCStd", tmp_path / "copy.FCStd"
    examples.write("four-bar", design)
    arguments = ["fem", design, "--part", "Coupler", "--time", "0.02", "--out", copy]
    python = get_python_exe() or sys.executable
    subprocess.run([python, "-m", "freecad_mbd", *arguments], cwd=ROOT, check=True, capture_output=True)
    document = App.openDocument(str(copy))
    (part,) = document.getObjectsByLabel("Coupler")
    assert part.Visibility and part.ViewObject.ShapeColor[:3] == pytest.approx((0.95, 0.55, 0.15), abs=0.01)
    assert document.LoadedPart.Visibility and not document.LoadDirections.Visibility
    assert not is_drawn(document.Assembly)
    patches = [obj for obj in document.Objects if obj.Label.startswith("Angular inertia")]
    assert patches and not any(obj.Visibility or obj.ViewObject.ShowInTree for obj in patches)
    command("Multibody_Play")
    wait_until(lambda: dock().session.player.playback)
    assert is_drawn(document.Assembly) and not is_drawn(document.LoadedPart)
    for label, kind in (("Mesh", "VPMeshGmsh"), ("CalculiX", "VPSolverCcxTools")):
        assert type(document.getObjectsByLabel(label)[0].ViewObject.Proxy).__name__ == kind
