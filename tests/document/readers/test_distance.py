"""Distance joints in every pairing of geometry. FreeCAD's solver places the parts, and so is the judge."""

from itertools import product

import FreeCAD as App
import Part
import pytest
from document.readers.rigs import ASKEW, X, at, gap, since
from pytest import approx

V = App.Vector
SHAPES = {
    "plane": lambda: (Part.makePlane(20, 20), "Face1"),
    "cylinder": lambda: (Part.makeCylinder(3, 10), "Face1"),
    "cone": lambda: (Part.makeCone(5, 2, 10), "Face1"),
    "torus": lambda: (Part.makeTorus(8, 1.5), "Face1"),
    "sphere": lambda: (Part.makeSphere(4), "Face1"),
    "line": lambda: (Part.makeLine(V(), V(0, 0, 10)), "Edge1"),
    "circle": lambda: (Part.makeCircle(2.5), "Edge1"),
    "curve": lambda: (Part.Ellipse(V(), 6, 3).toShape(), "Edge1"),
    "point": lambda: (Part.Vertex(V(1, 1, 1)), "Vertex1"),
}
FREEDOMS = {
    "point_distance": 5,
    "point_line": 5,
    "point_plane": 5,
    "line_plane": 4,
    "axis_distance": 3,
    "planar": 3,
}
# The freedoms that FreeCAD's solver leaves each pairing, where that is not 3.
LEFT = {
    5: "point-point sphere-point sphere-sphere line-point cylinder-point cylinder-sphere torus-sphere "
    "plane-point plane-sphere circle-point curve-point",
    4: "plane-line plane-cylinder",
}


def picked_pair(rig, first, second):
    (shape1, element1), (shape2, element2) = SHAPES[first](), SHAPES[second]()
    tilt = 75 if f"{first}-{second}" in LEFT[4] else 10
    one = rig.part("one", shape1, ASKEW, grounded=True)
    two = rig.part("two", shape2, ASKEW * at((11, 5, 6), (1, 2, 0), tilt))
    return (one, element1), (two, element2)


@pytest.mark.parametrize(("picked_first", "picked_second"), list(product(SHAPES, repeat=2)))
def test_pairing(rig, picked_first, picked_second):
    first, second = sorted((picked_first, picked_second), key=list(SHAPES).index)
    picks = picked_pair(rig, first, second)
    joint = rig.picked("Distance", *picks, Distance=7)
    frames = joint.Placement1, joint.Placement2
    assert gap(rig.read().constraints[0]) > 1e-5
    rig.assembly.solve()
    rig.document.removeObject(joint.Name)
    if picked_first != first:
        picks, frames = picks[::-1], frames[::-1]
    same_frames = {"Detach1": True, "Detach2": True, "Placement1": frames[0], "Placement2": frames[1]}
    joint = rig.picked("Distance", *picks, Distance=7, **same_frames)
    (constraint,) = rig.read().constraints
    assert gap(constraint) < 1e-7
    assert constraint.kind == f"Distance ({first} to {second})"
    expected = next((count for count, pairs in LEFT.items() if f"{first}-{second}" in pairs.split()), 3)
    assert FREEDOMS[constraint.relation] == expected
    rig.assembly.solve()  # which puts the references into FreeCAD's order
    assert "one" in f"{joint.Reference1[0].Name}.{joint.Reference1[1][0]}".split(".")


@pytest.mark.parametrize(
    ("first", "second", "distance", "relation", "value"),
    [
        ("point", "point", 0, "ball", 0),
        ("sphere", "sphere", -8, "ball", 0),
        ("line", "line", 0, "cylindrical", 0),
        ("cylinder", "cylinder", -6, "cylindrical", 0),
        ("line", "point", 0, "point_line", 0),
        ("cylinder", "sphere", -8, "point_line", 0.001),  # a ball in a tube
        ("plane", "plane", -2, "planar", -0.002),
        ("plane", "sphere", -8, "point_plane", -0.004),
    ],
)
def test_zero_and_negative_totals(rig, first, second, distance, relation, value):
    rig.picked("Distance", *picked_pair(rig, first, second), Distance=distance)
    (constraint,) = rig.read().constraints
    assert (constraint.relation, constraint.value) == (relation, approx(value))


def body_with_datum(rig, name, kind, placement):
    body = rig.add(rig.document.addObject("PartDesign::Body", name))
    body.newObject("PartDesign::AdditiveBox", "Block")
    datum = body.newObject(kind, "Datum")
    datum.Placement = placement
    return body, f"{datum.Name}."


@pytest.mark.parametrize(
    ("plane", "point"),
    [
        ("PartDesign::Plane", "PartDesign::Point"),
        pytest.param("Part::DatumPlane", "Part::DatumPoint", marks=since(1, 1)),
    ],
)
def test_datums_count_as_the_geometry_they_are(rig, plane, point):
    first = body_with_datum(rig, "probe", point, at((3, -4, 1)))
    second = body_with_datum(rig, "table", plane, at(axis=X, angle=90))
    rig.picked("Distance", first, second, Distance=4)
    (constraint,) = rig.read().constraints
    assert (constraint.relation, constraint.parts) == ("point_plane", ("table", "probe"))
    assert gap(constraint) < 1e-12
