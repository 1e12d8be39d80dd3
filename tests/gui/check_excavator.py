"""FreeCAD's own example assembly, falling under gravity with friction in its joints."""

import shutil
from pathlib import Path

import FreeCAD as App
import FreeCADGui as Gui
import pytest
from gui_driver import (
    click,
    command,
    is_modified,
    page,
    pause_at,
    run,
    screenshot,
    shown_box,
    shown_centre,
    spin,
    widget,
)

import freecad_mbd as mbd
from freecad_mbd.document.study import set_joint, stored_result, studies

END = 0.25  # s


def solved_excavator(folder, shows_sources=False):
    shipped = Path(App.getResourceDir(), "examples", "AssemblyExample.FCStd")
    document = App.openDocument(str(shutil.copy(shipped, folder)))
    document.getObjectsByLabel("CAD")[
        0
    ].Visibility = shows_sources  # the loose parts that the assembly links to
    view = Gui.ActiveDocument.ActiveView
    view.setAnimationEnabled(False)
    view.fitAll(0.8)
    command("Multibody_NewStudy")
    (study,) = studies(document)
    study.EndTime, study.Step = END, END / 25
    joints = [obj for obj in document.Objects if getattr(obj, "JointType", "") in ("Revolute", "Slider")]
    set_joint(study, joints, friction=mbd.Friction(static=0.15, kinetic=0.1))
    assert run() == f"Solved to {END} s"
    return study


def test_it_falls_and_the_view_follows(tmp_path):
    study = solved_excavator(tmp_path)
    document, result = study.Document, stored_result(study)
    freedoms = mbd.mobility(mbd.load(study))
    assert (freedoms.dof, freedoms.redundant) == (4, 8)
    assert page("mobility").split() == str(freedoms).split()
    for name in ("mobility", "warnings", "events", "summary"):
        assert page(name)
        screenshot(f"excavator-{name}")
    released = result["energy.potential"][0] - result["energy.potential"][-1]
    assert 0 < result["energy.dissipated"][-1] < released
    assert result["energy.kinetic"][-1] + result["energy.dissipated"][-1] == pytest.approx(released, rel=1e-4)

    parts = [obj for obj in study.Assembly.Group if obj.TypeId == "App::Link"]
    drawn = {part: (part.Placement, shown_centre(part)) for part in parts}
    click("play")
    for seconds in (0.1, END):
        pause_at(seconds)
        screenshot(f"excavator-play-{seconds}s")
    assert shown_centre(document.Bucket)[2] < drawn[document.Bucket][1][2] - 100
    assert shown_centre(document.BasePin) == drawn[document.BasePin][1]
    click("rest")
    spin()
    for part, (placement, centre) in drawn.items():
        assert part.Placement == placement
        assert shown_centre(part) == pytest.approx(centre, abs=0.001)


def test_a_linked_part_stands_alone_as_a_free_body(tmp_path):
    study = solved_excavator(tmp_path, shows_sources=True)
    document = study.Document
    document.save()
    Gui.getDocument(document.Name).Modified = False
    parts = [obj for obj in study.Assembly.Group if obj.TypeId == "App::Link"]
    source, stick = document.Stick.LinkedObject, document.Stick
    drawn = shown_box(study.Assembly, "Stick.")
    shown = [obj for obj in document.Objects if obj.ViewObject.isVisible()]
    Gui.Selection.clearSelection()
    Gui.Selection.addSelection(stick)
    command("Multibody_FreeBody")
    screenshot("excavator-free-body")
    assert [part for part in parts if part.ViewObject.isVisible()] == [stick]
    assert shown_box(study.Assembly).DiagonalLength == pytest.approx(drawn.DiagonalLength, rel=1e-3)
    assert not source.ViewObject.isVisible()
    assert all(part.Visibility for part in parts) and not is_modified(document)
    widget("alone").click()
    assert all(part.ViewObject.isVisible() for part in parts)
    widget("alone").click()
    click("rest")
    assert shown == [obj for obj in document.Objects if obj.ViewObject.isVisible()]
    assert not is_modified(document)
