"""A2plus and Assembly3 documents, built with the properties that those add-ons save."""

import math

import FreeCAD as App
import numpy as np
import Part
import pytest
from document.readers.rigs import ASKEW, X, at, bodies, gap, grounded, in_metres, link_to, warning
from pytest import approx

from freecad_mbd.document.readers import read_assembly
from freecad_mbd.errors import InputError
from freecad_mbd.model.parameters import GROUND

# Elements of a cylinder: its side, top and bottom; its top and bottom circles and its seam; the seam's ends.
SIDE, TOP, BOTTOM = "Face1", "Face2", "Face3"
TOP_RIM, SEAM, BOTTOM_RIM = "Edge1", "Edge2", "Edge3"
TOP_END, BOTTOM_END = "Vertex1", "Vertex2"
STACKED, RAISED = at((0, 0, 10)), at((0, 0, 13), angle=20)
PROPERTY_TYPES = {
    str: "String",
    bool: "Bool",
    int: "Integer",
    float: "Float",
    list: "LinkList",
    tuple: "XLink",
}


def saved_object(document, kind, name, **properties):
    obj = document.addObject(f"{kind}::FeaturePython", name)
    for key, value in properties.items():
        if not hasattr(obj, key):
            kind = (
                "Placement" if isinstance(value, App.Placement) else PROPERTY_TYPES.get(type(value), "XLink")
            )
            obj.addProperty(f"App::Property{kind}", key)
        setattr(obj, key, value)
    return obj


def peg(document, name, placement, shape=None, **properties):
    obj = saved_object(document, "Part", name, **properties)
    obj.Shape = Part.makeCylinder(4, 10) if shape is None else shape
    obj.Placement = ASKEW * placement
    return obj


def a2plus(kind, first, second, placement=STACKED, shape=None, **properties):
    document = App.newDocument()
    peg(document, "lower", at(), shape, fixedPosition=True)
    peg(document, "upper", placement, shape, fixedPosition=False)
    ends = {"Object1": "lower", "SubElement1": first, "Object2": "upper", "SubElement2": second}
    for name in ("mate", "mate_mirror"):
        saved_object(document, "App", name, Type=kind, **ends | properties)
    return document


@pytest.mark.parametrize(
    ("kind", "first", "second", "placement", "properties", "relation"),
    [
        ("pointIdentity", TOP_END, BOTTOM_END, STACKED, {}, "ball"),
        ("sphereCenterIdent", TOP_RIM, BOTTOM_RIM, at((0, 0, 10), X, 30), {}, "ball"),
        ("pointOnLine", TOP_END, SEAM, at((0, 0, 17)), {}, "point_line"),
        ("pointOnPlane", TOP_END, BOTTOM, RAISED, {"offset": -3.0}, "point_plane"),
        ("circularEdge", TOP_RIM, BOTTOM_RIM, RAISED, {"offset": -3.0}, "revolute"),
        ("circularEdge", TOP_RIM, BOTTOM_RIM, RAISED, {"offset": 3.0, "lockRotation": True}, "fixed"),
        ("CenterOfMass", TOP, BOTTOM, RAISED, {"offset": 3.0}, "revolute"),
        ("axial", SIDE, SIDE, RAISED, {"lockRotation": False}, "cylindrical"),
        ("axial", SIDE, TOP_RIM, RAISED, {"lockRotation": True}, "slider"),
        ("plane", TOP, BOTTOM, at((5, 6, 13)), {"offset": 3.0}, "planar"),
        ("planesParallel", TOP, BOTTOM, at((5, 6, 7)), {}, "parallel"),
        ("axisParallel", SIDE, SEAM, at((5, 6, 7)), {}, "parallel"),
        ("axisPlaneNormal", SIDE, TOP, at((5, 6, 7)), {}, "parallel"),
        ("axisPlaneParallel", SIDE, TOP, at(axis=X, angle=90), {}, "angle"),
        ("axisPlaneAngle", SIDE, TOP, at(axis=X, angle=70), {"angle": 20.0}, "angle"),
        ("angledPlanes", TOP, BOTTOM, at(axis=X, angle=25), {"angle": 25.0}, "angle"),
    ],
)
def test_a2plus_types(kind, first, second, placement, properties, relation):
    description = read_assembly(a2plus(kind, first, second, placement, **properties))
    (constraint,) = description.constraints
    assert (constraint.kind, constraint.relation) == (kind, relation)
    assert gap(constraint) < 1e-9 and constraint.partial
    assert grounded(description) == {"lower"}


def test_a2plus_offset_is_the_saved_one_and_not_the_drawn_one():
    (constraint,) = read_assembly(a2plus("circularEdge", TOP_RIM, BOTTOM_RIM, RAISED, offset=1.0)).constraints
    assert gap(constraint) == approx(0.002) and constraint.pin_radius == approx(0.004)


@pytest.mark.parametrize("element", [SIDE, TOP_RIM, TOP])
def test_a2plus_finds_the_axis_of_splines(element):
    splines = Part.makeCylinder(4, 10).toNurbs()
    (constraint,) = read_assembly(a2plus("axial", element, element, RAISED, splines)).constraints
    frame = constraint.frames[0]
    axis = np.array(ASKEW.Rotation.multVec(App.Vector(0, 0, 1)))
    assert abs(frame[:3, 2] @ axis) == approx(1)
    assert np.cross(frame[:3, 3] - in_metres(ASKEW.Base), axis) == approx([0, 0, 0], abs=1e-9)


def test_a2plus_faults():
    assert "'mate'" in warning(read_assembly(a2plus("axial", SIDE, SIDE, at(axis=X, angle=90))), "renumbered")
    assert "Face9 of 'upper'" in read_assembly(a2plus("axial", SIDE, "Face9")).broken["mate"]
    assert "'gone'" in read_assembly(a2plus("axial", SIDE, SIDE, Object2="gone")).broken["mate"]
    assert "no axis" in read_assembly(a2plus("axial", SIDE, TOP_END)).broken["mate"]
    assert "'mate'" in warning(read_assembly(a2plus("axial", SIDE, SIDE, Suppressed=True)), "Every joint")
    with pytest.raises(InputError, match=r"'mate'.*'helical'"):
        read_assembly(a2plus("helical", SIDE, SIDE))


class Assembly3:
    def __init__(self, *placements):
        document = self.document = App.newDocument()
        self.parts = [peg(document, f"peg{n}", place) for n, place in enumerate((at(), *placements))]
        self.constraints = saved_object(document, "App", "Constraints", Group=[])
        self.group = saved_object(document, "Part", "Parts", Group=self.parts)
        groups = [self.constraints, saved_object(document, "App", "Elements", Group=[]), self.group]
        self.assembly = saved_object(document, "Part", "Assembly", Group=groups, _SolverType=1)

    def constrain(self, number, *elements, **properties):
        """The elements belong to the parts in order."""
        links = []
        for part, name in zip(self.parts, elements, strict=False):
            element = saved_object(self.document, "Part", "_Element", LinkedObject=(part, name), Offset=at())
            links.append(saved_object(self.document, "App", "ElementLink", LinkedObject=element, Offset=at()))
        obj = saved_object(self.document, "App", "Mate", _ConstraintType=number, Group=links, **properties)
        self.constraints.Group += [obj]
        return obj

    def read(self):
        return read_assembly(self.document)


@pytest.mark.parametrize(
    ("number", "first", "second", "placement", "properties", "relations"),
    [
        (1, TOP_END, BOTTOM_END, STACKED, {}, "ball"),
        (2, TOP, TOP, at((5, 6, 7)), {}, "same_orientation"),
        (3, TOP_RIM, BOTTOM, at((5, 6, 10)), {}, "point_plane"),
        (4, TOP_RIM, SIDE, RAISED, {}, "point_line"),
        (7, TOP_END, BOTTOM, RAISED, {"Distance": 3.0}, "point_plane"),
        (8, TOP_END, SIDE, RAISED, {"Distance": 4.0}, "point_line"),
        (26, TOP_END, TOP_RIM, RAISED, {}, "point_line"),
        (27, TOP, TOP, at(axis=X, angle=25), {"Angle": 25.0}, "angle"),
        (28, TOP, TOP, at(axis=X, angle=90), {}, "angle"),
        (28, TOP, SEAM, RAISED, {}, "parallel"),
        (35, TOP, BOTTOM, RAISED, {"Offset": 3.0}, "revolute"),
        (35, TOP, BOTTOM, at((2, 1, 10)), {"OffsetX": -2.0, "OffsetY": -1.0}, "revolute"),
        (35, TOP, BOTTOM, RAISED, {"Offset": 3.0, "LockAngle": True}, "fixed"),
        (36, SIDE, TOP_RIM, RAISED, {}, "cylindrical"),
        (36, SIDE, SIDE, RAISED, {"LockAngle": True}, "slider"),
        (37, TOP, BOTTOM, at((5, 6, 13)), {"Offset": 3.0}, "planar"),
        (37, TOP, BOTTOM, STACKED, {"LockAngle": True}, "same_orientation planar"),
        (44, TOP_RIM, BOTTOM_RIM, RAISED, {"Distance": 3.0}, "point_distance"),
        (45, TOP, BOTTOM, STACKED, {}, "fixed"),
        (46, TOP, BOTTOM, at((5, 6, 13), X, 40), {}, "fixed"),
        (291, TOP, BOTTOM, RAISED, {}, "parallel"),
        (291, TOP, SEAM, at(axis=X, angle=90), {}, "angle"),
        (40, TOP_END, TOP_END, RAISED, {}, ""),  # a measurement
    ],
)
def test_assembly3_types(number, first, second, placement, properties, relations):
    assembly = Assembly3(placement)
    assembly.constrain(0, BOTTOM)
    assembly.constrain(number, first, second, **properties)
    description = assembly.read()
    assert [constraint.relation for constraint in description.constraints] == relations.split()
    assert all(gap(constraint) < 1e-9 for constraint in description.constraints)
    assert grounded(description) == {"peg0"}


@pytest.mark.parametrize(("cascade", "last"), [(False, ("peg0", "peg2")), (True, ("peg1", "peg2"))])
def test_assembly3_constraint_on_three_parts(cascade, last):
    assembly = Assembly3(at((9, 0, 0)), at((18, 0, 0)))
    assembly.constrain(37, TOP, TOP, TOP, Cascade=cascade)
    description = assembly.read()
    assert [constraint.parts for constraint in description.constraints] == [("peg0", "peg1"), last]
    assert grounded(description) == {"peg0"} and "'peg0'" in warning(description, "No part is locked")


@pytest.mark.parametrize(("element", "relation"), [(TOP_END, "ball"), (SEAM, "revolute")])
def test_assembly3_lock_that_lets_the_part_turn(element, relation):
    assembly = Assembly3()
    assembly.constrain(0, element)
    description = assembly.read()
    assert [(c.relation, c.parts) for c in description.constraints] == [(relation, (GROUND, "peg0"))]
    assert not grounded(description)


def test_assembly3_offsets_links_and_a_moved_assembly():
    assembly = Assembly3()
    assembly.parts.append(link_to(assembly.parts[0], "copy", ASKEW * RAISED))
    assembly.group.Group = assembly.parts
    assembly.assembly.Placement = at((100, 0, 0))
    links = assembly.constrain(35, TOP, BOTTOM).Group
    links[0].Offset, links[0].LinkedObject.Offset = at((0, 0, 1)), at((0, 0, 2))
    description = assembly.read()
    (constraint,) = description.constraints
    assert gap(constraint) < 1e-9
    assert constraint.frames[1][:3, 3] == approx(in_metres((ASKEW * RAISED).Base) + np.array([0.1, 0, 0]))
    assert bodies(description)["copy"].mass == approx(7850e-9 * math.pi * 160)


def test_assembly3_element_that_only_its_saved_shape_still_gives():
    assembly = Assembly3(STACKED)
    element = assembly.constrain(35, "Face9", BOTTOM).Group[0].LinkedObject
    assert "is lost" in assembly.read().broken["Mate"]
    element.Shape = Part.makeCompound([assembly.parts[0].Shape.Face2])
    assert gap(assembly.read().constraints[0]) < 1e-9


def test_assembly3_unknown_type_is_an_error_unless_it_is_disabled():
    assembly = Assembly3(STACKED)
    mate = assembly.constrain(48, TOP, TOP, Disabled=False)
    with pytest.raises(InputError, match=r"'Mate'.*48.*Disabled"):
        assembly.read()
    mate.Disabled = True
    assert "'Mate'" in warning(assembly.read(), "switched off")
