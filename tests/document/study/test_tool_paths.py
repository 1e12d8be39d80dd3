"""Path drives in a study: their joints are links, and a picked curve follows edits."""

import FreeCAD as App
import numpy as np
import Part
import pytest
from arms import Z, track

import freecad_mbd as mbd
from freecad_mbd.document.study import (
    add,
    create_study,
    curve_along,
    result_is_current,
    set_body,
    store_result,
)

V = App.Vector


@pytest.fixture
def study():
    """An arm whose tip is at (300, 200, 0) mm."""
    document = App.newDocument()
    shapes = {
        "Table": Part.makeBox(100, 100, 10, V(150, 50, -30)),
        "Upper": Part.makeBox(300, 20, 10, V(0, -20, 0)),
        "Fore": Part.makeBox(20, 200, 10, V(300, 0, 0)),
    }
    for name, shape in shapes.items():
        document.addObject("Part::Feature", name).Shape = shape
    document.recompute()
    made = create_study(document, step=0.25)
    set_body(made, "Table", support="grounded")
    add(made, mbd.Revolute("Shoulder", bodies=("Table", "Upper"), point=(0, 0, 0), axis=Z))
    add(made, mbd.Revolute("Elbow", bodies=("Upper", "Fore"), point=(0.3, 0, 0), axis=Z))
    return made


def tool(**path):
    given = {"by": ["Shoulder", "Elbow.turn"], "duration": 1} | path
    return mbd.PathDrive("tool", body="Fore", point=(0.3, 0.2, 0), **given)


def line_sketch(document):
    sketch = document.addObject("Sketcher::SketchObject", "Line")
    sketch.addGeometry(Part.LineSegment(V(300, 200, 0), V(200, 200, 0)))
    document.recompute()
    return sketch


def end_of(source):
    return track(mbd.simulate(mbd.load(source)))[:, -1]


def test_joints_and_waypoints_are_kept(study, reopen):
    obj = add(study, tool(waypoints=[(0.2, 0.1, 0)]), at=("Fore", "Vertex4"))
    obj.By[0].Label = "Base joint"
    store_result(study, mbd.simulate(mbd.load(study)))
    document = reopen(study.Document)
    (path,) = mbd.load(document).paths
    assert path.by == ("Base joint", "Elbow.turn") and path.tool_axis is None
    assert path.waypoints == (pytest.approx((0.2, 0.1, 0)),)
    assert result_is_current(document.Study)


def test_a_sketch_is_followed_through_edits(study, reopen):
    sketch = line_sketch(study.Document)
    add(study, tool(curve=curve_along(study, "Line")))
    assert end_of(study) == pytest.approx((0.2, 0.2, 0), abs=1e-9)
    sketch.addGeometry(Part.LineSegment(V(200, 200, 0), V(200, 150, 0)))
    assert end_of(study) == pytest.approx((0.2, 0.15, 0), abs=1e-9)
    document = reopen(study.Document)
    document.Line.Placement.Base.x = -10
    assert end_of(document) == pytest.approx((0.19, 0.15, 0), abs=1e-9)
    document.removeObject("Line")
    assert "'tool' of the study refers to 'Line', which was deleted" in mbd.load(document).faults[0]


def test_an_edge_is_followed_when_its_part_changes(study):
    block = study.Document.addObject("Part::Box", "Block")
    block.Placement.Base, block.Length, block.Width = V(200, 200, -10), 100, 30
    study.Document.recompute()
    middles = [edge.CenterOfMass for edge in block.Shape.Edges]
    names = [
        f"Edge{np.argmin([(m - at).Length for m in middles]) + 1}" for at in (V(250, 200, 0), V(200, 215, 0))
    ]
    add(study, tool(curve=curve_along(study, (block, names))))
    block.Width = 50
    assert end_of(study) == pytest.approx((0.2, 0.25, 0), abs=1e-9)


def test_faults(study):
    with pytest.raises(mbd.InputError, match="no joint 'Wrist'"):
        add(study, tool(waypoints=[(0, 0.3, 0)], by=["Wrist"]))
    with pytest.raises(mbd.InputError, match="'Table' is no curve"):
        curve_along(study, "Table")
    sketch = line_sketch(study.Document)
    obj = add(study, tool(curve=curve_along(study, sketch)))
    sketch.addGeometry(Part.LineSegment(V(0, 0, 0), V(10, 0, 0)))
    assert "is in 2 pieces" in mbd.load(study).faults[0]
    study.Document.removeObject(obj.By[0].Name)
    assert "'Shoulder', which was deleted" in mbd.load(study).faults[0]
