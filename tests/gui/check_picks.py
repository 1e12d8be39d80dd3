"""What is picked in a panel follows the design, and a lost pick is mended with one click."""

import FreeCAD as App
import FreeCADGui as Gui
import pytest
from gui_driver import click, close_panel, command, complaints, run, screenshot, spin, verdict, widget
from gui_editing import console_lines, double_click, face, message, ok, pick, select, type_in

import freecad_mbd as mbd
from freecad_mbd.document.study import studies


def drilled(document, name, at, hole):
    """A plate of 100 x 20 x 10 mm with an upright hole that is `hole` mm along it."""
    body = document.addObject("PartDesign::Body", name)
    block = body.newObject("PartDesign::AdditiveBox", f"{name}Block")
    block.Length, block.Width = 100, 20
    document.recompute()
    drill = body.newObject("PartDesign::SubtractiveCylinder", f"{name}Hole")
    drill.Radius, drill.Placement.Base, body.Placement.Base = 4, App.Vector(hole, 10, 0), App.Vector(*at)
    document.recompute()
    return body


def plates():
    document = App.newDocument("Plates")
    drilled(document, "Base", (0, 0, 0), 80)
    drilled(document, "Arm", (70, 0, 10), 10)
    view = Gui.getDocument(document.Name).ActiveView
    view.setAnimationEnabled(False)
    view.viewIsometric()
    view.fitAll()
    select(document.Base)
    command("Multibody_Ground")
    return document, studies(document)[0]


def clicked(body, wanted):
    """As the mouse gives it: by way of the last feature."""
    return body, f"{body.Tip.Name}.{face(body, wanted)[1]}"


def bore(body):
    return clicked(body, lambda each: hasattr(each.Surface, "Radius"))


def end(body):
    return clicked(body, lambda each: each.BoundBox.XMin > body.Shape.BoundBox.XMax - 1e-6)


def assert_only_freecad_complains():
    assert all("missing element reference" in entry for entry in complaints())


def test_picks_follow_edits_until_they_are_untied():
    document, study = plates()
    select(bore(document.Base), bore(document.Arm))
    command("Multibody_Joint")
    assert widget("PointFollows").text() == "follows Arm (Face7)"
    screenshot("tied-joint")
    ok()
    assert "at={" in console_lines()[-1]
    select(end(document.Arm))
    command("Multibody_Force")
    ok()
    select(end(document.Arm), clicked(document.Base, lambda each: each.BoundBox.XMax < 1e-6))
    command("Multibody_Spring")
    ok()

    document.BaseHole.Placement.Base.x, document.ArmBlock.Length = 60, 50
    document.recompute()
    model = mbd.load(study)
    assert model.joints[0].point == pytest.approx((0.06, 0.01, 0.015))
    assert model.forces[0].point == model.forces[1].points[0] == pytest.approx((0.1, 0.01, 0.015))

    double_click(document.getObject(model.joints[0].alias))
    type_in("Name", "Pin")
    ok()
    double_click(document.getObject(model.forces[0].alias))
    click("PointUntie")
    ok()
    document.ArmBlock.Length = 80
    document.recompute()
    model = mbd.load(study)
    assert model.joint("Pin").point == pytest.approx((0.06, 0.01, 0.015))
    assert (model.forces[0].point[0], model.forces[1].points[0][0]) == pytest.approx((0.1, 0.13))


def test_a_contact_and_a_centre_of_mass_follow_too():
    document, study = plates()
    ball = document.addObject("Part::Sphere", "Ball")
    ball.Placement.Base = App.Vector(20, 10, 40)
    document.recompute()
    select(ball, clicked(document.Base, lambda each: each.BoundBox.ZMin > 9))
    command("Multibody_Contact")
    widget("Simple").click()
    ok()
    select(ball)
    command("Multibody_Body")
    click("More")
    widget("UseCom").click()
    spin()
    click("ComPick")
    pick((ball, "Vertex1"))
    ok()
    ball.Radius, document.BaseBlock.Height = 8, 12
    document.recompute()
    model = mbd.load(study)
    assert (model.contacts[0].radius, model.contacts[0].plane_point[2]) == pytest.approx((0.008, 0.012))
    assert abs(model.body("Ball").com[2] - 0.04) == pytest.approx(0.008)
    assert_only_freecad_complains()


def test_a_lost_pick_is_one_click_to_mend():
    document, study = plates()
    select(bore(document.Arm))
    command("Multibody_Joint")
    ok()
    old = document.ArmHole
    new = document.Arm.newObject("PartDesign::SubtractiveCylinder", "Other")
    new.Radius, new.Placement.Base, old.Placement.Base = 3, App.Vector(60, 10, 0), App.Vector(500, 0, 0)
    document.recompute()
    command("Multibody_Overview")
    assert "Face7 of 'Arm', which is no longer there" in widget("fault").text()
    screenshot("lost-pick")
    click("mend")
    spin()
    screenshot("mending")
    pick(bore(document.Base))
    assert "not on 'Arm'" in message()
    pick(bore(document.Arm))
    spin(0.1)
    assert widget("headline").text().startswith("1 ")
    close_panel("Cancel")
    assert mbd.load(study).joints[0].point == pytest.approx((0.13, 0.01, 0.015))
    assert document.UndoNames[0] == "Pick again"
    document.undo()
    assert mbd.load(study).faults
    assert run() == "The model must be mended first"
    click("mend")
    spin()
    pick(bore(document.Arm))
    spin(0.1)
    assert verdict().startswith("Solved") and widget("mend").isHidden()
    assert_only_freecad_complains()
