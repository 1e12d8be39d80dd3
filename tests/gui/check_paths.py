"""The path drive's panel, from the selection to the efforts in the table of joints."""

import FreeCAD as App
import Part
import pytest
from gui_driver import command, screenshot, widget
from gui_editing import assert_fits, choose, double_click, ok, pick, plain_document, select, tick, type_in

import freecad_mbd as mbd
from freecad_mbd.document.objects.catalogue import children
from freecad_mbd.document.study import add, create_study, set_body, store_result
from freecad_mbd.document.study.result_storage import result_belongs_to
from freecad_mbd.gui.joints.joint_rows import Column, Motion, effort_texts, joint_rows
from freecad_mbd.units.formatting import DisplayUnits

V, Z = App.Vector, (0, 0, 1)


def arm():
    document = plain_document(
        "Arm",
        Table=Part.makeBox(100, 100, 10, V(150, 50, -10)),
        Upper=Part.makeBox(300, 20, 10, V(0, -20, 0)),
        Fore=Part.makeBox(20, 200, 10, V(300, 0, 0)),
    )
    study = create_study(document)
    set_body(study, "Table", support="grounded")
    add(study, mbd.Revolute("Shoulder", bodies=("Table", "Upper"), point=(0, 0, 0), axis=Z))
    add(study, mbd.Revolute("Elbow", bodies=("Upper", "Fore"), point=(0.3, 0, 0), axis=Z))
    return document, study


def vertex(obj, *place):
    return obj, next(f"Vertex{i}" for i, v in enumerate(obj.Shape.Vertexes, 1) if v.Point == V(*place))


def test_a_selected_sketch_is_followed_by_the_joints():
    document, study = arm()
    sketch = document.addObject("Sketcher::SketchObject", "Ring")
    sketch.addGeometry(Part.Circle(V(250, 200, 0), V(0, 0, 1), 50))
    document.recompute()
    select(vertex(document.Fore, 300, 200, 0), sketch)
    command("Multibody_PathDrive")
    assert widget("CurveTitle").text() == "follows Ring"
    assert_fits()
    screenshot("path-sketch")
    type_in("Duration", "4 s")
    ok()
    assert study.EndTime.Value == 4
    obj, steps = list(children(study))[-1], document.UndoCount
    assert obj.CurvePick[0] == sketch
    double_click(obj)
    ok()
    assert document.UndoCount == steps
    model = mbd.load(study)
    assert model.paths[0].by == ("Shoulder", "Elbow")
    store_result(study, mbd.simulate(model))
    assert result_belongs_to(study, mbd.load(study))
    rows, units = joint_rows(model, None, []), DisplayUnits()
    assert [(row.motion, row.cells(units)[Column.DRIVE]) for row in rows] == [(Motion.PATH, "Path Drive")] * 2
    assert effort_texts(rows, mbd.simulate(model), None, units).keys() == {"Shoulder", "Elbow"}

    select(obj.By[0])
    command("Multibody_Drive")
    ok()
    assert mbd.load(study).joint("Shoulder").drive.velocity == 0


def test_waypoints_and_the_hand_from_outside():
    document, study = arm()
    select(vertex(document.Fore, 300, 200, 0))
    command("Multibody_PathDrive")
    choose("Form", "Waypoints")
    pick(vertex(document.Table, 250, 150, 0))
    widget("WaypointsAdd").click()
    type_in("Waypoint2X", "180 mm")
    tick("UseSpeed")
    screenshot("path-waypoints")
    ok()
    (path,) = mbd.load(study).paths
    assert path.waypoints == (pytest.approx((0.25, 0.15, 0)), pytest.approx((0.18, 0.15, 0)))
    assert (path.duration, path.speed, path.x) == (None, 0.1, None)
    double_click(list(children(study))[-1])
    widget("ByAll").click()
    assert "hand" in widget("Hand").text()
    ok()
    assert mbd.load(study).paths[0].by == ()
