"""What is picked follows edits of the design, and what is lost is named and can be mended."""

import copy
import math

import numpy as np
import pytest
from document.documents import App, close, mentions

import freecad_mbd as mbd
from freecad_mbd.document.experiments import apply_values
from freecad_mbd.document.experiments.designs import Design
from freecad_mbd.document.study import (
    add,
    change,
    contact_between,
    create_study,
    pick_again,
    point_on_curve_between,
    set_body,
)
from freecad_mbd.examples.building import box, cylinder, fused, turned

V, Z = App.Vector, (0, 0, 1)


def element(part, kind, *at):
    """The vertex, edge or face whose centre is nearest to a place in the world, in mm."""
    import Part

    shape = Part.getShape(part)
    centres = (
        [v.Point for v in shape.Vertexes]
        if kind == "Vertex"
        else [each.CenterOfMass for each in getattr(shape, f"{kind}s")]
    )
    return part, f"{kind}{1 + int(np.argmin([(centre - V(*at)).Length for centre in centres]))}"


def plate(document, name="Plate", holes=((30, 20),), length=60, at=(0, 0, 0)):
    """A Body of 60 x 40 x 10 mm with holes of radius 5, which are the features Hole, Hole001 and so on."""
    body = document.addObject("PartDesign::Body", name)
    block = body.newObject("PartDesign::AdditiveBox", f"{name}Block")
    block.Length, block.Width, block.Height = length, 40, 10
    for x, y in holes:
        document.recompute()
        hole = body.newObject("PartDesign::SubtractiveCylinder", "Hole")
        hole.Radius, hole.Height, hole.Placement.Base = 5, 10, V(x, y, 0)
    body.Placement.Base = V(*at)
    document.recompute()
    return body


def round_corners(body):
    """Which renumbers the faces, and takes the corners away."""
    last = body.Tip
    edges = enumerate(last.Shape.Edges, 1)
    upright = [f"Edge{i}" for i, e in edges if e.BoundBox.ZLength > 9 and e.CenterOfMass.y in (0, 40)]
    fillet = body.newObject("PartDesign::Fillet", "Fillet")
    fillet.Base, fillet.Radius = (last, upright), 2
    body.Document.recompute()
    return fillet


def bar(document, name="Bar", length=100, at=(0, 0, 0)):
    part = document.addObject("Part::Box", name)
    part.Length, part.Placement.Base = length, V(*at)
    document.recompute()
    return part


def freed(document, *parts):
    study = create_study(document)
    set_body(study, list(parts), support="free")
    return study


@pytest.fixture
def document():
    return App.newDocument()


def hinge(point, bodies=("ground", "Plate"), name="Pin", axis=Z):
    return mbd.Revolute(name, bodies=bodies, point=np.divide(point, 1000), axis=axis)


def test_every_kind_of_record_follows_a_shortened_bar(document, reopen):
    part, post = bar(document), bar(document, "Post", 10, (200, 0, 0))
    study, end, tip = freed(document, part), (part, "Face2"), (0.1, 0.005, 0.005)
    add(study, mbd.Probe("Tip", body="Bar", point=tip), at=end)
    add(study, mbd.Force("Weight", body="Bar", point=tip, vector=(0, 0, -5)), at=("Bar", "Face2"))
    add(study, mbd.Drag("Wind", body="Bar", point=tip, damping=1), at=end)
    add(study, mbd.PathDrive("Lead", body="Bar", point=tip, x="t"), at=end)
    add(study, mbd.Bushing("Mount", bodies=("ground", "Bar"), point=tip, axis=Z), at=end)
    spring = mbd.SpringDamper("Spring", bodies=("Bar", "Post"), points=(tip, (0.2, 0.005, 0.005)))
    add(study, spring, at=[(post, "Face1"), end])  # in either order
    add(study, mbd.Spherical("Ball", bodies=("ground", "Bar"), point=tip), at=end)
    add(study, mbd.Probe("Middle", body="Bar", point=(0.05, 0.005, 0.005)), at=part)
    add(study, mbd.Probe("Plain", body="Bar", point=tip))
    set_body(study, part, com=(0.09, 0.005, 0.005), at=end)

    document = reopen(document)
    document.Bar.Length, document.Post.Placement.Base.x = 60, 150
    document.recompute()
    model, tip = mbd.load(document), (0.06, 0.005, 0.005)
    assert not model.faults
    for record in (model.probes[0], *model.forces[:3], *model.paths, *model.joints):
        close(record.point, tip)
    close(model.forces[0].vector, (0, 0, -5))
    close(model.forces[3].points, (tip, (0.15, 0.005, 0.005)))
    close([probe.point[0] for probe in model.probes[1:]], (0.03, 0.1))
    close(model.bodies[0].com, (0.05, 0.005, 0.005))


@pytest.mark.parametrize("feature", ["", "Hole."])
@pytest.mark.parametrize("is_linked", [False, True])
def test_a_joint_follows_its_hole_through_a_move_and_a_fillet(document, feature, is_linked):
    part = body = plate(document)
    assembly = document.addObject("App::Part", "Machine")
    if is_linked:
        part = document.addObject("App::Link", "Link")
        part.LinkedObject = body
    assembly.addObject(part)
    document.recompute()
    study = create_study(document, assembly)
    bore = feature + next(
        f"Face{i}" for i, f in enumerate(body.Shape.Faces, 1) if hasattr(f.Surface, "Radius")
    )
    add(study, hinge((30, 20, 0), ("ground", part.Label), axis=(0, 0, -1)), at=(part, bore))
    round_corners(body)
    document.Hole.Placement.Base = V(45, 12, 0)
    part.Placement = turned((0, 0, 100), (1, 0, 0), 90)
    document.recompute()
    (joint,) = mbd.load(study).joints
    close(joint.point, (0.045, 0, 0.112))
    close(joint.axis, (0, 1, 0))


def test_a_face_is_followed_when_a_hole_no_longer_breaks_through_it(document):
    part = plate(document)
    study, top = freed(document, part), element(part, "Face", 30, 20, 10)
    add(study, mbd.Probe("Top", body="Plate", point=(0.03, 0.02, 0.01)), at=top)
    document.PlateBlock.Height = 12
    close(mbd.load(study).probes[0].point, (0.03, 0.02, 0.012))


def test_an_axis_and_an_offset_turn_with_their_hole(document):
    block, drill = bar(document, length=40), document.addObject("Part::Cylinder", "Drill")
    drill.Height, drill.Placement.Base = 40, V(20, 5, -10)
    cut = document.addObject("Part::Cut", "Cut")
    cut.Base, cut.Tool = block, drill
    document.recompute()
    study = create_study(document)
    add(study, hinge((20, 5, 8), ("ground", "Cut")), at=element(cut, "Face", 20, 5, 5))
    axis = np.array([math.sin(0.3), 0, math.cos(0.3)])
    drill.Placement = turned((20, 5, 5) - 20 * axis, (0, 1, 0), math.degrees(0.3))
    document.recompute()
    (joint,) = mbd.load(study).joints
    close(joint.axis, axis, 1e-9)
    close(joint.point, (0.02, 0.005, 0.005) + 0.003 * axis, 1e-6)


def test_a_point_left_at_the_origin_is_taken_from_its_pick(document):
    part = plate(document)
    study = create_study(document)
    add(study, hinge((0, 0, 0), axis=(1, 0, 0.1)), at=element(part, "Edge", 30, 20, 10))
    (joint,) = mbd.load(study).joints
    close((joint.point, joint.axis), ((0.03, 0.02, 0.01), Z))


def test_a_follower_force_turns_with_its_face_and_a_weight_does_not(document):
    wedge = document.addObject("Part::Wedge", "Wedge")
    wedge.X2min, wedge.X2max, wedge.Z2min, wedge.Z2max = 0, 10, 0, 10
    document.recompute()
    study, side = freed(document, wedge), element(wedge, "Face", 10, 5, 5)
    for follows in (True, False):
        push = mbd.Force(f"{follows}", body="Wedge", point=(0.01, 0.005, 0.005), vector=(-2, 0, 0))
        add(study, push.replace(follows=follows), at=side)
    wedge.X2max = 20
    document.recompute()
    pressure, weight = mbd.load(study).forces
    close((pressure.vector, weight.vector), ((-(2**0.5), 2**0.5, 0), (-2, 0, 0)))
    close(weight.point, (0.015, 0.005, 0.005))


def drilled(*places):
    return fused(box((100, 20, 10), (50, 0, 0)), holes=[cylinder(3, (x, 0, -9), (x, 0, 9)) for x in places])


@pytest.mark.parametrize(
    ("holes", "expected"),
    [((70, 20), 70), ((20, 45, 70), 70), ((20, 80), 80), ((80, 20), 80), ((20,), None), ((20, 45, 80), None)],
)
def test_a_shape_that_is_imported_again_is_not_trusted_by_its_numbers(document, holes, expected):
    part = document.addObject("Part::Feature", "Plate")
    part.Shape = drilled(20, 70)
    study = create_study(document)
    add(study, hinge((70, 0, 0)), at=element(part, "Face", 70, 0, 0))
    part.Shape = drilled(*holes)
    model = mbd.load(study)
    if expected:
        close(model.joints[0].point, (expected / 1000, 0, 0))
    else:
        assert mentions(model.faults, "'Pin'", "Face", "'Plate'", "no longer there")


def test_traced_edges_are_found_again_too(document):
    rail, bead = document.addObject("Part::Feature", "Rail"), bar(document, "Bead", 10, (50, 10, 5))
    rail.Shape = drilled(20)
    study = freed(document, bead)
    curve, point = element(rail, "Edge", 50, 10, 5), element(bead, "Vertex", 50, 10, 5)
    add(study, point_on_curve_between(study, "Slide", curve, point))
    rail.Shape = rail.Shape.makeFillet(2, [rail.getSubObject(element(rail, "Edge", 50, -10, -5)[1])])
    (line,) = mbd.load(study).joints[0].curve.edges
    close(sorted((line.start, line.end)), ((0, 0.01, 0.005), (0.1, 0.01, 0.005)))


def test_a_part_that_becomes_a_step_of_another_keeps_its_points(document):
    part = bar(document, at=(0, 50, 0))
    study = freed(document, part)
    tip = mbd.Probe("Tip", body="Bar", point=(0.1, 0.055, 0.005))
    add(study, tip, at=(part, "Face2"))
    add(study, tip.replace(name="Plain"))
    cut = document.addObject("Part::Cut", "Cut")
    cut.Base, cut.Tool = part, bar(document, "Notch", 10, (40, 55, 0))
    cut.Placement.Base = V(0, 0, 30)
    document.recompute()
    close([probe.point for probe in mbd.load(study).probes], [(0.1, 0.055, 0.035)] * 2)
    cut.Tool.Placement.Base, cut.Tool.Length = V(80, 50, 0), 30  # the end is cut off
    document.recompute()
    assert mentions(mbd.load(study).faults, "'Tip'", "Face2 of 'Bar'")


def test_a_face_of_an_earlier_feature_stays_that_face(document):
    part, ball = plate(document), document.addObject("Part::Sphere", "Ball")
    ball.Placement.Base = V(10, 10, 30)
    document.recompute()
    study, top = freed(document, ball), "Hole." + element(part, "Face", 30, 20, 10)[1]
    add(study, mbd.Probe("Corner", body="Plate", point=(0, 0, 0.01)), at=(part, "Hole.Vertex1"))
    round_corners(part)
    touch = contact_between(study, "Touch", ball, (part, top), simple=True)
    close((touch.plane_point[2], *touch.plane_normal), (0.01, *Z))
    close(mbd.load(study).probes[0].point, (0, 0, 0.01))


def test_a_lost_pick_is_a_fault_until_it_is_picked_again(document):
    part = plate(document, holes=((15, 20), (45, 20)))
    study = create_study(document)
    pin = add(study, hinge((45, 20, 12), axis=(0, 0, -1)), at=(rim := element(part, "Edge", 45, 20, 10)))
    document.Hole001.Placement.Base.x = 200
    other = bar(document, at=(0, 0, 50))
    model = mbd.load(study)
    assert mentions(model.faults, "'Pin'", f"{rim[1]} of 'Plate'", "Pick it again") and not model.joints
    with pytest.raises(mbd.InputError, match="'Pin'"):
        mbd.simulate(model)
    with pytest.raises(mbd.InputError, match="not on 'Plate'"):
        pick_again(study, pin, (other, "Face1"))
    pick_again(study, pin, element(part, "Edge", 15, 20, 10))
    document.Hole.Placement.Base.x = 20
    model = mbd.load(study)
    assert not model.faults
    close((model.joints[0].point, model.joints[0].axis), ((0.02, 0.02, 0.012), (0, 0, -1)))
    with pytest.raises(mbd.InputError, match="lost no pick"):
        pick_again(study, pin, rim)


def test_a_pick_on_a_deleted_part_and_one_that_was_filleted_away(document):
    part, post = plate(document), bar(document, "Post", 10, (200, 0, 0))
    study = freed(document, part)
    spring = mbd.SpringDamper("Spring", bodies=("ground", "Plate"), points=((0.2, 0, 0), (0.06, 0, 0)))
    add(study, spring, at=(element(post, "Vertex", 200, 0, 0), None))
    add(study, mbd.Probe("Corner", body="Plate", point=(0.06, 0, 0)), at=element(part, "Vertex", 60, 0, 0))
    document.UndoMode = 1
    document.openTransaction("Edit")
    document.removeObject("Post")
    round_corners(part)
    document.commitTransaction()
    faults = mbd.load(study).faults
    assert mentions(faults, "'Spring'", "of 'Post'", "deleted") and mentions(faults, "'Corner'", "Vertex")
    document.undo()
    assert not mbd.load(study).faults


def test_a_contact_is_measured_again(document):
    road, ball = bar(document, "Road", 10), document.addObject("Part::Sphere", "Ball")
    ball.Placement.Base = V(5, 5, 30)
    study = freed(document, ball)
    touch = contact_between(study, "Touch", (road, "Face6"), ball, simple=True)
    assert copy.deepcopy(touch) == touch
    add(study, touch.replace(restitution=0.5))
    add(study, contact_between(study, "Given", ball, (road, "Face6"), radius=0.004))
    written = mbd.SpherePlane(
        "Written",
        body="Ball",
        point=(0.005, 0.005, 0.03),
        radius=0.005,
        plane_point=(0, 0, 0.01),
        plane_normal=Z,
    )
    add(study, written, at=(ball, (road, "Face6")))
    ball.Radius, road.Height = 10, 15
    document.recompute()
    contacts = mbd.load(study).contacts
    close([(c.radius, c.plane_point[2]) for c in contacts], [(0.01, 0.015), (0.004, 0.015), (0.01, 0.015)])
    assert contacts[0].restitution == 0.5
    road.Height = 45
    assert mentions(mbd.load(study).faults, "'Touch'", "lies behind")


def linkage(document, picks):
    """Two plates in a chain from a base, on pins at x = 30 and x = 100 mm."""
    base = plate(document, "Base")
    arm = plate(document, "Arm", ((10, 20), (80, 20)), 90, (20, 0, 10))
    hand = plate(document, "Hand", ((10, 20),), 60, (90, 0, 20))
    study = create_study(document)
    set_body(study, base, support="grounded")
    for name, x, z, parts in (("Shoulder", 30, 10, (base, arm)), ("Wrist", 100, 20, (arm, hand))):
        at = [element(part, "Edge", x, 20, z) for part in parts]
        add(study, hinge((x, 20, z), [part.Label for part in parts], name), at=picks(at))
    return study


@pytest.mark.parametrize("picks", [lambda both: both, lambda both: both[1]], ids=["two", "one"])
def test_parts_stay_pinned_together_in_edits_and_in_sweeps(document, picks):
    study = linkage(document, picks)
    hand = mbd.load(study).body("Hand").com
    values = {"Hole.Placement.Base.y": 0.025, "Hole002.Placement.Base.x": 0.06}
    swept = Design(study).model(values)
    document.Hole.Placement.Base.y, document.Hole002.Placement.Base.x = 25, 60
    document.recompute()
    edited = mbd.load(study)
    for model in (swept, edited):
        close([joint.point for joint in model.joints], [(0.03, 0.025, 0.01), (0.08, 0.025, 0.02)], 1e-9)
        close(model.body("Hand").com, np.add(hand, (-0.02, 0.005, 0)), 1e-9)
    assert mentions(edited.warnings, "moved to close", "'Shoulder'") and not edited.faults
    assert document.Hand.Placement.Base == V(90, 0, 20)


def test_a_loop_that_cannot_close_after_an_edit_is_a_fault(document):
    base, arm = plate(document, "Base", ((10, 20), (50, 20))), plate(document, "Arm", ((10, 20), (50, 20)))
    study = create_study(document)
    set_body(study, base, support="grounded")
    for x in (10, 50):
        at = [element(part, "Edge", x, 20, 10) for part in (base, arm)]
        add(study, hinge((x, 20, 10), ("Base", "Arm"), f"Pin{x}"), at=at)
    document.Hole001.Placement.Base.x = 45
    assert mentions(mbd.load(study).faults, "'Pin50'", "moved apart")


def test_what_keeps_a_pick_and_what_frees_it(document):
    part = bar(document)
    study, tip = freed(document, part), mbd.Probe("Tip", body="Bar", point=(0.1, 0.005, 0.005))
    names = ["Renamed", "Moved", "Untied", "Typed", "Bound", "Applied"]
    probes = {name: add(study, tip.replace(name=name), at=(part, "Face2")) for name in names}
    change(study, probes["Renamed"], tip)
    change(study, probes["Moved"], tip.replace(name="Moved", point=(0.09, 0, 0)))
    change(study, probes["Untied"], tip.replace(name="Untied"), at=())
    probes["Typed"].Point = V(80, 0, 0)
    probes["Bound"].setExpression("Point.x", "Bar.Length / 2")
    apply_values(study, {"Applied.point.x": 0.07})
    part.Length = 40
    close([probe.point[0] for probe in mbd.load(study).probes], (0.04, 0.09, 0.1, 0.08, 0.02, 0.07))
    close(Design(study).model({"Tip.Point.y": 0.002}).probes[0].point, (0.04, 0.002, 0.005))


@pytest.mark.parametrize(
    ("at", "message"),
    [
        (("Bar", "Face9"), "Probe 'Tip'.*Face9 of 'Bar'"),
        (("Bat", "Face1"), "no part 'Bat'"),
        ((("Bar", "Face1"), ("Bar", "Face2")), "one pick, not 2"),
        ({"axis": "Bar"}, "no 'axis' to tie"),
        (5, "A pick is an object"),
    ],
)
def test_a_bad_pick_changes_nothing(document, at, message):
    study = freed(document, bar(document))
    before = list(document.Objects)
    with pytest.raises(mbd.InputError, match=message):
        add(study, mbd.Probe("Tip", body="Bar", point=(0, 0, 0)), at=at)
    assert document.Objects == before
