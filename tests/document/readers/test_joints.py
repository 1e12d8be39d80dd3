"""The Assembly workbench's joints, read from poses that FreeCAD's own solver has found."""

import math

import FreeCAD as App
import JointObject
import numpy as np
import Part
import pytest
from document.readers.rigs import (
    ASKEW,
    ELSEWHERE,
    X,
    Y,
    along,
    at,
    container,
    cube,
    gap,
    grounded,
    in_metres,
    since,
    snapshot,
    switch_off,
    warning,
)
from pytest import approx

from freecad_mbd.errors import InputError
from freecad_mbd.model.parameters import GROUND

NEARBY = at((1, 2, 3), (1, -2, 1), 12)


@pytest.mark.parametrize(
    ("kind", "properties", "relation", "value"),
    [
        ("Fixed", {}, "fixed", 0),
        ("Revolute", {}, "revolute", 0),
        ("Slider", {}, "slider", 0),
        ("Cylindrical", {}, "cylindrical", 0),
        ("Ball", {}, "ball", 0),
        ("Parallel", {}, "parallel", 0),
        ("Perpendicular", {}, "angle", 90),
        ("Angle", {"Angle": 35}, "angle", 35),
        ("Angle", {"Angle": -35}, "angle", 35),
        ("Angle", {"Angle": 200}, "angle", 160),
        ("Angle", {"Angle": 0}, "parallel", 0),
    ],
)
def test_relation_holds_where_freecad_solves_the_joint(rig, kind, properties, relation, value):
    rig.assembly.Placement = ELSEWHERE
    base, arm = rig.part("base", placement=ASKEW, grounded=True), rig.part("arm", placement=ASKEW)
    start = NEARBY * at(axis=X, angle=value)
    rig.placed(kind, base, arm, ASKEW, ASKEW * start, **properties)
    assert gap(rig.read().constraints[0]) > 1e-3
    rig.assembly.solve()
    (constraint,) = rig.read().constraints
    assert (constraint.kind, constraint.relation, constraint.parts) == (kind, relation, ("base", "arm"))
    assert constraint.value == approx(math.radians(value))
    assert gap(constraint) < 1e-7
    assert constraint.frames[0][:3, 3] == approx(in_metres((ELSEWHERE * ASKEW).Base))


def test_half_a_turn_is_parallel(rig):
    rig.placed("Angle", *rig.pair(), at(), at(axis=X, angle=180), Angle=180)
    assert rig.read().constraints[0].relation == "parallel"


def test_offset_counts_once(rig):
    base, arm = rig.pair()
    rig.picked("Revolute", (base, "Face6"), (arm, "Face6"), Offset1=at((1, 2, 3), X, 90))
    first, second = rig.read().constraints[0].frames
    assert first[:3, 3] == approx([0.006, 0.007, 0.013])
    assert first[:3, 2] == approx([0, -1, 0])
    assert second[:3, 3] == approx([0.005, 0.005, 0.010])


def test_detached_frame_stays_where_the_user_put_it(rig):
    base, arm = rig.pair()
    rig.picked("Ball", (base, "Face6"), (arm, "Face6"), Detach1=True, Placement1=at((40, 0, 0)))
    assert rig.read().constraints[0].frames[0][:3, 3] == approx([0.04, 0, 0])


LIMITS = {"LengthMin": -5, "LengthMax": 20, "AngleMin": -30, "AngleMax": 270}
ALL_ON = {f"Enable{name}": True for name in LIMITS}


@pytest.mark.parametrize(
    ("kind", "properties", "lengths", "angles"),
    [
        ("Cylindrical", LIMITS | ALL_ON, (-0.005, 0.02), (-math.pi / 6, 1.5 * math.pi)),
        ("Revolute", LIMITS | ALL_ON, (None, None), (-math.pi / 6, 1.5 * math.pi)),
        ("Slider", LIMITS | {"EnableLengthMax": True}, (None, 0.02), (None, None)),
        ("Slider", ALL_ON | {"LengthMin": 9, "LengthMax": 2}, (0.002, 0.009), (None, None)),
        ("Fixed", LIMITS | ALL_ON, (None, None), (None, None)),
    ],
)
def test_limits(rig, kind, properties, lengths, angles):
    rig.placed(kind, *rig.pair(), **properties)
    (constraint,) = rig.read().constraints
    assert constraint.length_limits == approx(lengths)
    assert constraint.angle_limits == approx(angles)


def test_suppressed_joints_are_named_and_all_off_is_said(rig):
    parts = rig.pair()
    hinge, ball = rig.placed("Revolute", *parts, name="hinge"), rig.placed("Ball", *parts, name="ball")
    switch_off(hinge)
    description = rig.read()
    assert [constraint.name for constraint in description.constraints] == ["ball"]
    assert "'hinge'" in warning(description, "switched off") and "Every" not in warning(
        description, "switched off"
    )
    switch_off(ball)
    assert "Every joint" in warning(rig.read(), "switched off")


def test_unknown_type_is_an_error_that_names_the_joint(rig):
    joint = rig.placed("Fixed", *rig.pair(), name="lifter")
    joint.Proxy = None  # as in a file of a later FreeCAD
    joint.JointType = ["Fixed", "Cam"]
    joint.JointType = "Cam"
    with pytest.raises(InputError, match=r"'lifter'.*'Cam'.*Suppress"):
        rig.read()


@pytest.mark.parametrize(
    ("kind", "size"), [("Screw", "pitch"), ("Gears", "radius"), ("RackPinion", "radius")]
)
def test_coupling_with_no_size_is_named(rig, kind, size):
    rig.placed(kind, *rig.pair(), at(), at((30, 0, 0)), name="mesh", Distance=0)
    assert f"'mesh' has a {size} of 0" in rig.read().broken["mesh"]


@pytest.mark.parametrize("swapped", [False, True])
@pytest.mark.parametrize("through_carriage", [False, True])
def test_rack_comes_first(rig, swapped, through_carriage):
    base, rack, pinion = rig.part("base", grounded=True), rig.part("rack"), rig.part("pinion")
    slide, axle = along((0, 0, 0), X), at((0, 20, 0))
    carriage = rig.part("carriage") if through_carriage else rack
    rig.placed("Slider", base, carriage, slide)
    if through_carriage:
        rig.placed("Fixed", carriage, rack)
    rig.placed("Revolute", base, pinion, axle)
    ends = (pinion, rack, axle, slide) if swapped else (rack, pinion, slide, axle)
    rig.placed("RackPinion", *ends, Distance=20)
    mesh = rig.read().constraints[-1]
    assert mesh.parts == ("rack", "pinion")
    assert mesh.frames[0][:3, 2] == approx(X)


def test_joint_within_one_part_is_named(rig):
    part = rig.add(container(rig.document, "frame", cube(rig.document, "a"), cube(rig.document, "b")))
    rig.picked("Fixed", (part, "a.Face1"), (part, "b.Face1"), name="inner")
    description = rig.read()
    assert not description.constraints
    assert "'inner'" in warning(description, "both ends")


def test_grounding_none_and_several(rig):
    first, second, _ = (rig.part(name) for name in "abc")
    assert grounded(rig.read()) == set()
    rig.ground(first)
    rig.ground(second)
    assert grounded(rig.read()) == {"a", "b"}


def test_origin_of_the_assembly_is_the_ground(rig):
    rig.assembly.Placement = ASKEW
    origin = rig.assembly.Origin
    plane = next(obj for obj in origin.OriginFeatures if obj.Role == "YZ_Plane")
    rig.picked("Revolute", (origin, f"{plane.Name}."), (rig.part("arm"), "Face1"), Detach1=True)
    (constraint,) = rig.read().constraints
    assert constraint.parts == (GROUND, "arm")
    assert constraint.frames[0][:3, 3] == approx(in_metres(ASKEW.Base))
    assert constraint.frames[0][:3, 2] == approx([*ASKEW.Rotation.multVec(App.Vector(*X))])


@since(1, 1)
def test_free_datum_is_the_ground_and_an_attached_one_follows_its_part(rig):
    _, arm = rig.pair()
    free, attached = (rig.add(rig.document.addObject("Part::LocalCoordinateSystem", name)) for name in "fa")
    free.Placement = ASKEW
    attached.AttachmentSupport = [(arm, "Face6")]
    attached.MapMode = "FlatFace"
    rig.picked("Revolute", (free, ""), (attached, ""))
    description = rig.read()
    assert [part.body.name for part in description.parts] == ["base", "arm"]
    (constraint,) = description.constraints
    assert constraint.parts == (GROUND, "arm")
    assert constraint.frames[0][:3, 3] == approx(in_metres(ASKEW.Base))
    assert constraint.frames[1][2, 3] == approx(0.01)


@since(26, 3)
def test_locked_placement_grounds_a_part(rig):
    rig.part("a").setPropertyStatus("Placement", "ReadOnly")
    rig.part("b")
    assert grounded(rig.read()) == {"a"}


def test_rigid_group_is_fixed_as_drawn(rig):
    parts = [
        rig.part(name, placement=place) for name, place in zip("abc", (at(), ASKEW, ELSEWHERE), strict=True)
    ]
    group = rig.joints.newObject("App::FeaturePython", "cluster")
    group.addProperty("App::PropertyLinkList", "ObjectsToRigidGroup")
    group.addProperty("App::PropertyBool", "Suppressed")
    group.ObjectsToRigidGroup = parts
    constraints = rig.read().constraints
    assert [(c.relation, c.parts) for c in constraints] == [("fixed", ("a", "b")), ("fixed", ("a", "c"))]
    assert len({c.alias for c in constraints}) == len({c.name for c in constraints}) == 2
    assert max(map(gap, constraints)) < 1e-12
    group.Suppressed = True
    assert not rig.read().constraints


def test_references_of_before_1_0_are_read_where_freecad_has_not_converted_them(rig):
    inner = cube(rig.document, "inner", placement=ASKEW)
    outer, arm = rig.add(container(rig.document, "outer", inner, placement=ELSEWHERE)), rig.part("arm")
    joint = rig.joints.newObject("App::FeaturePython", "old")
    joint.addProperty("App::PropertyString", "JointType").JointType = "Ball"
    for side, part, obj in (("1", outer, inner), ("2", arm, arm)):
        for name, kind, value in (
            ("Part", "Link", part),
            ("Object", "String", obj.Name),
            ("Element", "String", "Vertex2"),
            ("Placement", "Placement", at()),
        ):
            setattr(joint.addProperty(f"App::Property{kind}", name + side), name + side, value)
    (constraint,) = rig.read().constraints
    assert constraint.parts == ("outer", "arm")
    assert constraint.frames[0][:3, 3] == approx(in_metres((ELSEWHERE * ASKEW).Base))


@since(1, 1)
def test_reference_rooted_at_the_assembly(rig):
    base, arm = rig.part("base", placement=ASKEW), rig.part("arm")
    joint = rig.picked("Ball", (base, "Vertex7"), (arm, "Vertex1"))
    expected = rig.read().constraints[0].frames[0]
    joint.Proxy = None
    joint.Reference1 = (rig.assembly, ["base.Vertex7"] * 2)
    assert rig.read().constraints[0].frames[0] == approx(expected)


def tube(outer, inner):
    return Part.makeCylinder(outer, 10).cut(Part.makeCylinder(inner, 10))


def element(obj, kind, wanted):
    shapes = obj.Shape.Faces if kind == "Face" else obj.Shape.Edges
    geometries = [shape.Surface if kind == "Face" else shape.Curve for shape in shapes]
    return obj, next(
        f"{kind}{n}" for n, g in enumerate(geometries, 1) if getattr(g, "Radius", None) == wanted
    )


def test_pin_radius_is_the_smaller_picked_one(rig):
    eye, pin = rig.part("eye", tube(12, 5)), rig.part("pin", tube(4.5, 1))
    rig.picked("Revolute", element(eye, "Edge", 5), element(pin, "Face", 4.5))
    assert rig.read().constraints[0].pin_radius == approx(0.0045)


def test_pin_radius_is_else_that_of_the_smallest_coaxial_face(rig):
    off_axis = Part.makeCylinder(1, 10, App.Vector(8, 0, 0))
    crosswise = Part.makeCylinder(2, 10, App.Vector(0, 4, 5), App.Vector(*Y))
    eye = rig.part("eye", tube(12, 5).cut([off_axis, crosswise]), ASKEW)
    rig.placed("Revolute", eye, rig.part("block"), ASKEW)
    rig.placed("Revolute", eye, rig.part("other"), ASKEW * at((0, 30, 0)))
    assert [c.pin_radius for c in rig.read().constraints] == [approx(0.005), None]


def test_ball_takes_the_radius_of_its_sphere(rig):
    rig.placed("Ball", rig.part("socket"), rig.part("ball", Part.makeSphere(7), ASKEW), ASKEW)
    assert rig.read().constraints[0].pin_radius == approx(0.007)


def test_reading_changes_nothing(rig):
    base, arm = rig.pair()
    arm.Placement = NEARBY
    rig.picked("Distance", (arm, "Vertex1"), (base, "Face6"), Distance=3)  # a solve would swap and move these
    rig.document.recompute()
    loose = cube(rig.document, "loose")
    rig.add(loose).Length = 20  # a recompute would clear this mark
    rig.document.UndoMode = 1
    before = snapshot()
    description = rig.read()
    assert snapshot() == before
    assert "Touched" in loose.State and rig.document.UndoCount == 0
    assert np.isclose(description.parts[1].body.mass, 7850e-6)


@since(26, 3)
def test_rigid_group_as_freecad_makes_it(rig):
    JointObject.RigidGroupJoint(rig.joints.newObject("App::FeaturePython", "cluster"), list(rig.pair()))
    (constraint,) = rig.read().constraints
    assert (constraint.name, constraint.relation, constraint.parts) == ("cluster", "fixed", ("base", "arm"))
