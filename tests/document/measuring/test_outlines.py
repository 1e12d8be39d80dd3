"""Outlines traced from real solids are exact, are those that can touch, and follow the design."""

import copy
import math
from contextlib import nullcontext
from itertools import pairwise

import numpy as np
import pytest
from document.documents import App, assert_same, close, mentions
from document.measuring.outlines import (
    BAR,
    EXACT,
    V,
    design,
    extruded,
    kinds,
    lobed,
    points,
    post,
    radii,
    strays,
    traced,
)

import freecad_mbd as mbd
from freecad_mbd.document.study import (
    add,
    cam_between,
    change,
    create_study,
    profiles_between,
    set_body,
)
from freecad_mbd.document.study.study_reader import load_document
from freecad_mbd.errors import InputError
from freecad_mbd.examples.building import (
    Builder,
    X,
    Y,
    Z,
    box,
    cone,
    cylinder,
    fused,
    pick,
    sphere,
    turned,
)

import Part  # isort: skip  (only once FreeCAD is loaded)


def closed_off(curve, first, last):
    edge = curve.toShape(first, last)
    return extruded(edge, Part.makeLine(curve.value(last), curve.value(first)))


def bezier():
    curve = Part.BezierCurve()
    curve.setPoles([V(0, -20), V(40, -30), V(30, 25), V(0, 20)])
    curve.setWeight(2, 1.7)
    return curve


@pytest.mark.parametrize(
    ("curve", "ends", "kind", "tolerance"),
    [
        (lambda: Part.Circle(V(3, 4), V(0, 0, -1), 20), (4, 8), "arc", EXACT),
        (lambda: Part.Ellipse(V(20, 20), V(-10, 10), V()), (-1, 2.5), "ellipse", EXACT),
        (lobed, (30, 150), "spline", EXACT),
        (bezier, (0.1, 0.9), "spline", EXACT),
        (lambda: Part.Parabola(V(5, 0), V(), V(0, 0, 1)), (-10, 15), "spline", EXACT),
        (lambda: Part.Hyperbola(V(), 12, 8), (-1, 0.7), "spline", EXACT),
        (lambda: Part.OffsetCurve(lobed(), 3, V(0, 0, 1)), (30, 150), "spline", 2e-10),
    ],
)
def test_every_kind_of_curve_is_traced_exactly(curve, ends, kind, tolerance):
    original = curve()
    (outline,) = traced(closed_off(original, *ends), BAR).profile
    assert outline.is_closed and kinds([outline]) == sorted([kind, "line"])
    (bent,) = (mbd.Curve([edge]) for edge in outline.edges if edge.type != "line")
    assert strays([bent], original) < tolerance
    corners = sorted(tuple(original.value(end))[:2] for end in ends)
    close(sorted(points([bent])[[0, -1], :2].tolist()), corners, 1e-9)


@pytest.mark.slow
def test_chamfers_hubs_and_bores_leave_the_cams_own_spline():
    plate = extruded(lobed().toShape())
    plate = plate.makeChamfer(1, [edge for edge in plate.Edges if edge.Length > 100])
    screw = cylinder(2, (0, 0, 14), (20, 0, 14))
    cam = fused(plate, post(12, 9, 20), holes=[post(6, -1, 21), box((4, 4, 30), (6, 0, 10)), screw])
    study, part, bar = design(Cam=cam, Bar=box((10, 80, 30), (60, 0, 10)))
    top, rim, corner = (pick(part, kind, (33, 0, 10)) for kind in ("Face", "Edge", "Vertex"))
    for picked in (part, top, rim, corner, pick(part, "Face", (0, -25, 5))):
        contact = profiles_between(study, "Touch", picked, bar)
        assert kinds(contact.profile) == ["spline"] and kinds(contact.profile2) == ["line"] * 4
        assert len(contact.profile[0].edges[0].poles) <= 13
        assert strays(contact.profile, lobed()) < EXACT
        close(points(contact.profile)[:, 2], 5, 1e-4)
    add(study, profiles_between(study, "Touch", part, bar))
    assert not mentions(load_document(study).warnings, "Touch")
    close(radii(profiles_between(study, "Hub", pick(part, "Face", (-9, 0, 20)), bar).profile), 12, 1e-9)


def test_parts_that_touch_at_two_levels_have_an_outline_at_each():
    first = fused(post(30, 0, 10), post(10, 10, 20), holes=[post(4, 0, 20)])
    contact = traced(first, fused(post(15, 2, 11, 46), post(35, 11, 25, 46)))
    assert [round(1000 * level.height, 9) for level in contact.levels] == [6, 15.5]
    for level, (radius, radius2) in zip(contact.levels, [(30, 15), (10, 35)], strict=True):
        close(radii(level.sides[0]), radius, 1e-9)
        close(radii(level.sides[1], 46), radius2, 1e-9)


@pytest.mark.slow
def test_a_hole_counts_only_if_the_other_part_has_play_in_it():
    ring = fused(post(40, 0, 10), holes=[post(30, 0, 10)])
    inside = traced(ring, post(5, 0, 10, 25))
    assert inside.hollow and not inside.hollow2
    close(radii(inside.profile), 30, 1e-9)
    grooved = traced(fused(ring, post(20, 0, 10), post(40, -5, 0)), post(5, 1, 15, 25))
    assert grooved.hollow and set(radii(grooved.profile).round(9)) == {20, 30}
    # In a hole at one level and outside at another, so the hole needs its rim.
    stepped = traced(fused(ring, post(40, -5, 0), post(8, 0, 12), post(19, 12, 20)), post(5, 1, 18, 25))
    assert not stepped.hollow and set(radii(stepped.profile).round(9)) == {8, 19, 30, 40}
    pivoted = traced(ring, fused(post(30, -5, 10), post(3, -5, 10, 45), box((50, 5, 3), (25, 0, -3))))
    close(radii(pivoted.profile), 40, 1e-9)
    close(radii(pivoted.profile2, 45), 3, 1e-9)
    with pytest.raises(InputError, match=r"'First' and 'Second' cannot meet.*without play.*joint"):
        traced(ring, post(30, 0, 10))


def test_a_pin_that_is_drawn_in_the_other_part_is_reported():
    crank = fused(post(3, -5, 10, 20), post(3, -5, 10, 45), box((30, 5, 3), (33, 0, -3)))
    study, *parts = design(Wheel=post(30, 0, 10), Crank=crank)
    add(study, profiles_between(study, "Touch", *parts))
    assert mentions(load_document(study).warnings, "'Touch'", "drawn deep inside each other")


def test_a_pin_pressed_into_its_plate_is_no_hole():
    lever = Part.makeCompound([fused(post(30, 0, 10), holes=[post(5, 0, 10, 10)]), post(5, 0, 30, 10)])
    close(radii(traced(lever, BAR).profile), 30, 1e-9)


@pytest.mark.parametrize("scale", [(1, 1, 1), (-1, 1, 1), (1, 1, -1), (2, 2, 2), (1.5, 1, 1)])
def test_links_may_be_placed_scaled_and_mirrored(scale):
    builder, pose = Builder(), turned((40, -10, 70), (1, 2, 3), 50)
    source = builder.document.addObject("Part::Feature", "Source")
    source.Shape = fused(post(20, -5, 5, 6), holes=[post(3, -5, 5)])
    source.Placement = turned((500, 0, 0), X, 30)
    link = builder.assembly.newObject("App::Link", "Cam")
    link.LinkedObject, link.Placement, link.ScaleVector = source, pose, V(*scale)
    bar = builder.part("Bar", box((10, 80, 6), (70, 0, 1)), pose)
    study = create_study(builder.finish())
    face = pick(source, "Face", (-14, 0, 0))[1]
    for picked in (link, (builder.assembly, f"Cam.{face}")):
        contact = profiles_between(study, "Touch", picked, bar)
        local = np.array([tuple(pose.inverse().multVec(V(*p))) for p in points(contact.profile)]) / scale
        close(np.hypot(local[:, 0] - 6, local[:, 1]), 20, 1e-8)
        close(np.cross(contact.axis, tuple(pose.Rotation.multVec(V(*Z)))), 0)
        assert not contact.hollow
    set_body(study, bar, support="free")
    add(study, contact)
    assert load_document(study).contacts[0].profile == contact.profile


def test_a_sketch_that_does_not_move_with_its_part_is_refused():
    builder = Builder()
    sketch = builder.assembly.newObject("Sketcher::SketchObject", "Sketch")
    sketch.addGeometry(Part.Circle(V(4, 0), V(*Z), 30))
    cam = builder.assembly.newObject("Part::Extrusion", "Cam")
    cam.Base, cam.Dir, cam.Solid = sketch, V(0, 0, 10), True
    builder.part("Bar", BAR)
    builder.finish()
    with pytest.raises(InputError, match="'Sketch' is a step in making 'Cam'"):
        profiles_between(create_study(builder.document), "Touch", sketch, "Bar")


def test_round_followers_are_cut_where_they_stand_upright():
    tappet = fused(cylinder(12, (30, 0, 4), (34, 0, 4)), cylinder(4, (34, 0, 4), (90, 0, 4)))
    contact = traced(post(30, 0, 10), tappet)
    close(np.abs(contact.axis), Z)
    close(np.ptp(points(contact.profile2), axis=0), (60, 24, 0), 1e-6)
    close(radii(traced(post(30, 0, 10), sphere(8, (38, 0, 3))).profile2, 38), 8, 1e-6)


def prism(side, width=10):
    """Of a polygon in x and z."""
    corners = [V(x, -width / 2, z) for x, z in (*side, side[0])]
    return Part.Face(Part.makePolygon(corners)).extrude(V(0, width, 0))


RIDGED = [(-10, 0), (70, 0), (73, 4), (70, 8), (-10, 8)]


@pytest.mark.slow
def test_a_lever_with_a_ridged_nose_stops_on_its_block():
    lever = fused(prism(RIDGED), post(4, -10, 0))
    study, block, lever = design(Block=box((20, 20, 30), (50, 18, 0)), Lever=lever)
    add(study, mbd.Revolute("Pin", bodies=("Block", "Lever"), point=(0, 0, 0), axis=Z))
    add(study, mbd.Effort("Servo", joint="Pin", effort=1.0))
    add(study, profiles_between(study, "Grip", lever, block))
    result = mbd.simulate(load_document(study), end=0.02)
    close(result["Grip.gap"][0], 0.003)
    # On the block's far corner, which lies 5 mm beside the lever's middle line.
    close(result["Grip.normal"][-1], 1 / math.sqrt(0.06**2 + 0.008**2 - 0.005**2), 1e-5)


@pytest.mark.parametrize(
    ("side", "reach", "is_exact"),
    [
        (RIDGED, 73, True),
        ([(-10, 0), (73, 0), (70, 8), (-10, 8)], 73, False),
        ([(-10, 0), (70, 0), (73, 4), (73, 8), (-7, 8), (-10, 4)], 73, True),
    ],
)
def test_a_sloping_jaw_is_kept_where_a_hub_is_nearer(side, reach, is_exact):
    lever = fused(prism(side), post(30, -10, 0))
    wall = fused(box((10, 80, 10), (36, 0, -6)), box((10, 80, 30), (85, 0, 0)))
    study, *parts = design(Lever=lever, Wall=wall)
    add(study, contact := profiles_between(study, "Touch", *parts, axis=Z))
    close(points(contact.profile)[:, 0].max(), reach, 1e-4 if is_exact else 0.04)
    assert is_exact or mentions(load_document(study).warnings, "'Touch'", "slope")


def test_a_v_roller_touches_with_its_rim():
    roller = fused(cone((6, 9), (40, 0, 1), (40, 0, 4)), cone((9, 6), (40, 0, 4), (40, 0, 7)))
    close(radii(traced(post(30, 0, 10), roller).profile2, 40), 9, 1e-4)


def test_a_fork_and_the_tongue_between_its_prongs_stay_two_levels():
    fork = fused(post(30, 0, 5), post(10, 5, 15), post(30, 15, 20))
    contact = traced(fork, fused(post(15, 0, 20, 46), post(35, 5, 15, 46)))
    sizes = [(radii(level.sides[0]).mean(), radii(level.sides[1], 46).mean()) for level in contact.levels]
    close(sorted(sizes), [(10, 35), (30, 15)], 1e-9)


def test_a_closed_shell_is_part_of_the_outline_and_a_mesh_is_named():
    import Mesh

    lever = Part.makeCompound([post(30, 0, 10), box((9, 9, 10), (-50, 0, 5)).Shells[0]])
    close(points(traced(lever, BAR).profile)[:, 0].min(), -54.5)
    document = App.newDocument()
    holder, bar = document.addObject("App::Part", "Holder"), document.addObject("Part::Feature", "Bar")
    holder.newObject("Part::Feature", "Hub").Shape, bar.Shape = post(30, 0, 10), BAR
    holder.newObject("Mesh::Feature", "Jaw").Mesh = Mesh.createBox(5, 5, 5)
    with pytest.raises(InputError, match="mesh 'Jaw' in 'Holder'"):
        profiles_between(create_study(document), "Touch", holder, bar)


BOW_TIE = [(0, 0, 0), (20, 20, 0), (20, 0, 0), (0, 20, 0)]


@pytest.mark.parametrize("between", [profiles_between, cam_between])
@pytest.mark.parametrize("is_solid", [False, True])
def test_an_outline_that_crosses_itself_is_named(between, is_solid):
    wire = Part.makePolygon([V(*corner) for corner in (*BOW_TIE, BOW_TIE[0])])
    study, *parts = design(Bow=Part.Face(wire).extrude(V(0, 0, 9)) if is_solid else wire, Bar=BAR)
    with pytest.raises(InputError, match=r"'Bow' crosses itself near \(10, 10, .*\) mm"):
        between(study, "Touch", *parts)


@pytest.mark.parametrize(
    ("corners", "crosses"),
    [
        (BOW_TIE, True),
        ([(0, 0, 0), (10, 10, 0), (30, 20, 0), (30, 0, 0), (10, 10, 0), (0, 20, 0)], True),
        ([(0, 0, 0), (10, 10, 0), (30, 0, 0), (30, 20, 0), (10, 10, 0), (0, 20, 0)], False),
    ],
)
def test_a_given_curve_may_touch_itself_but_not_cross(corners, crosses):
    ends = np.array([*corners, corners[0]]) / 1000
    curve = mbd.Curve([mbd.Line(start, end) for start, end in pairwise(ends)])
    ring = mbd.Curve([mbd.Arc(centre=(1, 0, 0), axis=Z, start=(1.1, 0, 0))])
    with pytest.raises(InputError, match="curve 1 of profile crosses itself") if crosses else nullcontext():
        mbd.ProfileContact("Touch", body="bow", profile=[curve], profile2=[ring])


def test_a_seam_at_the_height_of_the_cut_and_a_solid_that_is_inside_out():
    for turn in (0, 90, 180):
        rod = cylinder(4, (30, 0, 4), (90, 0, 4)).rotate(V(0, 0, 4), V(*X), turn)
        contact = traced(post(30, 0, 10).reversed(), rod, axis=Z)
        close(np.ptp(points(contact.profile2), axis=0), (60, 8, 0), 1e-6)
        assert not contact.hollow


def test_what_is_not_planar_is_refused_with_a_remedy():
    tilted = post(8, 0, 10, 45)
    tilted.rotate(V(45, 0, 5), V(*Y), 5)
    for second, text in (
        (
            cone((10, 6), (45, 0, 0), (45, 0, 10)),
            r"'Second' is not prismatic along \(0, 0, 1\).*simple shapes",
        ),
        (tilted, "do not lie in parallel planes: they are 5 deg apart.*simple shapes"),
        (post(8, 12, 20, 38), r"do not overlap along \(0, 0, 1\)"),
    ):
        with pytest.raises(InputError, match=f"Contact 'Touch': .*{text}"):
            traced(post(30, 0, 10), second)
    study, first, second = design(First=post(30, 0, 10), Second=BAR)
    for picks, text in (
        ((first, (first, "Face1")), "Both picks"),
        ((first, 3), "A pick is"),
        (((first, "Face9"), second), "no longer there"),
    ):
        with pytest.raises(InputError, match=text):
            profiles_between(study, "Touch", *picks)


def test_hinges_tell_the_plane_of_two_boxes():
    for axis in (Y, Z):
        study, first, second = design(First=box((20, 20, 20)), Second=box((10, 10, 10), (15, 0, 0)))
        add(study, mbd.Revolute("Hinge", bodies=("ground", "Second"), point=(0.1, 0, 0), axis=axis))
        close(profiles_between(study, "Touch", first, second).axis, axis)
        close(profiles_between(study, "Touch", first, second, axis=Y).axis, Y)


def padded(builder):
    """A body of a sketched circle of 30 mm, padded by 10 mm, and the sketch."""
    body = builder.assembly.newObject("PartDesign::Body", "Cam")
    sketch = body.newObject("Sketcher::SketchObject", "Sketch")
    sketch.addGeometry(Part.Circle(V(), V(*Z), 30))
    pad = body.newObject("PartDesign::Pad", "Pad")
    pad.Profile, pad.Length = sketch, 10
    return body, sketch


@pytest.mark.parametrize("picked", ["", "Pad.Face1", "Sketch.", "Sketch.Edge1"])
def test_a_saved_contact_follows_its_parts(picked, reopen):
    builder = Builder()
    body, _ = padded(builder)
    builder.part("Bar", BAR)
    study = create_study(builder.finish())
    set_body(study, "Bar", support="free")
    record = profiles_between(study, "Touch", (body, picked), "Bar", friction=mbd.Friction(static=0.2))
    assert copy.deepcopy(record) == record
    assert not add(study, record.replace(restitution=0.5)).Profile
    document = reopen(builder.document)
    assert_same(
        load_document(document).contacts[0], copy.deepcopy(record).replace(restitution=0.5, body="ground")
    )
    document.Sketch.delGeometry(0)
    document.Sketch.addGeometry(Part.Circle(V(2, 0), V(*Z), 33))
    document.Cam.Placement = turned((0, 5, 0), Z, 90)
    document.recompute()
    model = load_document(document)
    if "1" in picked and model.faults:  # FreeCAD may not know the new edge for the old one
        assert mentions(model.faults, "'Touch'", "Pick it again")
    else:
        close(radii(model.contacts[0].profile, 0, 7), 33, 1e-9)


def test_given_curves_are_kept_in_their_parts_axes():
    study, cam, bar = design(turned((5, 6, 7), X, 90), Cam=post(30, 0, 10), Bar=BAR)
    found = profiles_between(study, "Touch", cam, bar)
    obj = add(study, found)
    change(study, obj, mbd.ProfileContact.from_json(found.to_json()))
    assert obj.Outline1 is None
    cam.Shape = post(20, 0, 10)
    cam.Placement = bar.Placement = turned((1, 2, 0), Z, 0)
    (contact,) = load_document(study).contacts
    close(radii(contact.profile, 1, 2), 30, 1e-9)
    close(np.abs(contact.axis), Z)
    obj.Profile = "[{"
    with pytest.raises(InputError, match=r"'Touch'.*Profile is wrong"):
        load_document(study)


def test_a_contact_stays_in_its_plane():
    study, cam, bar = design(Cam=box((20, 20, 10), (0, 0, 5)), Bar=BAR)
    add(study, profiles_between(study, "Touch", cam, bar, axis=Z))
    bar.Placement = turned((0, 0, 20), Z, 0)
    with pytest.raises(InputError, match=r"'Touch' of the study: .* do not overlap along \(0, 0, 1\)"):
        load_document(study)


def test_lost_geometry_is_a_fault():
    study, cam, bar = design(Cam=box((20, 20, 10), (0, 0, 5)), Bar=BAR)
    add(study, profiles_between(study, "Touch", (cam, "Face4"), bar, axis=Z))
    cam.Shape = sphere(10)
    assert mentions(load_document(study).faults, "'Touch'", "Face4", "Pick it again")
    study.Document.removeObject(cam.Name)
    assert mentions(load_document(study).faults, "'Touch'", "'Cam', which was deleted")
