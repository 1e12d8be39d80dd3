"""Contacts from picks, on parts that stand askew, against the sizes that the solids were made with."""

import numpy as np
import pytest
from document.documents import App, assert_same, close, mentions

from freecad_mbd import simulate
from freecad_mbd.document.study import add, contact_between, create_study, merge_parts, set_body, set_study
from freecad_mbd.document.study.study_reader import load_document
from freecad_mbd.errors import InputError
from freecad_mbd.examples.building import ORIGIN, Builder, X, Y, Z, box, cylinder, fused, sphere, turned
from freecad_mbd.model import Friction, Planar

ASKEW = turned((30, -50, 70), (1, 2, 3), 50)
FLOOR = box((400, 400, 10), (0, 0, -5))


def point(*millimetres):
    return np.array(ASKEW.multVec(App.Vector(*millimetres))) / 1000


def direction(*vector):
    return np.array(ASKEW.Rotation.multVec(App.Vector(*vector)))


def along(actual, vector):
    close(abs(np.dot(actual, direction(*vector))), 1)


def element(shape, kind, at):
    """The name of the vertex, edge or face that passes through a point."""
    import Part

    if kind is None:
        return ""
    probe = Part.Vertex(App.Vector(*at))
    items = getattr(shape, "Vertexes" if kind == "Vertex" else f"{kind}s")
    (index,) = (i for i, item in enumerate(items, 1) if item.distToShape(probe)[0] < 1e-6)
    return f"{kind}{index}"


def picked(first, second):
    """The study, and its picks on the parts A and B. Each is given as (shape, kind of element, point)."""
    builder = Builder()
    parts = [builder.part(label, given[0], ASKEW) for label, given in zip("AB", (first, second), strict=True)]
    study = create_study(builder.finish())
    set_body(study, parts[0], support="free")
    return study, *((part, element(*given)) for part, given in zip(parts, (first, second), strict=True))


def contact(first, second):
    """The contact as the model has it, which must be the same for both orders of the picks."""
    study, a, b = picked(first, second)
    made = contact_between(study, "Touch", a, b, simple=True)
    assert contact_between(study, "Touch", b, a, simple=True) == made
    add(study, made)
    (read,) = load_document(study).contacts
    names = {"A": "A", "B": "ground"}
    assert_same(read, made.replace(body=names[made.body], other=names[made.other]), tolerance=1e-10)
    return made


def whole(shape):
    return shape, None, None


def eased(shape, radius=1.0):
    return shape.makeFillet(
        radius, [e for e in shape.Edges if len(shape.ancestorsOfType(e, type(shape.Faces[0]))) > 1]
    )


TOP = FLOOR, "Face", (1, 1, 0)
BLOCK = box((40, 20, 10), (5, 0, 8))
ROLLER = cylinder(6, (10, -15, 6), (10, 25, 6))
BALL = sphere(7, (10, 20, 9))
ON_BALL = BALL, "Face", (10, 27, 9)
RIM = ROLLER, "Edge", (10, 25, 0)
ON_ROLLER = ROLLER, "Face", (10, 0, 12)


@pytest.mark.parametrize(
    ("pick", "kind", "centre", "sizes"),
    [
        ((BLOCK, "Vertex", (25, 10, 3)), "point", (25, 10, 3), {}),
        (ON_BALL, "sphere", (10, 20, 9), {"radius": 0.007}),
        (whole(BALL), "sphere", (10, 20, 9), {"radius": 0.007}),
        (RIM, "circle", (10, 25, 6), {"radius": 0.006}),
        ((ROLLER, "Face", (10, 25, 7)), "circle", (10, 25, 6), {"radius": 0.006}),
        (ON_ROLLER, "cylinder", (10, 5, 6), {"radius": 0.006, "length": 0.04}),
        (whole(eased(ROLLER)), "cylinder", (10, 5, 6), {"radius": 0.006, "length": 0.04}),
    ],
)
def test_shapes_on_a_plane(pick, kind, centre, sizes):
    made = contact(pick, TOP)
    assert (made.type, made.body, made.other) == (f"{kind}_plane", "A", "B")
    close(made.point, point(*centre))
    close(made.plane_normal, direction(*Z))
    close(np.dot(made.plane_point - point(*ORIGIN), made.plane_normal), 0)
    close([getattr(made, key) for key in sizes], list(sizes.values()))
    if hasattr(made, "axis"):
        along(made.axis, Y)


@pytest.mark.parametrize(
    ("pick", "heights"),
    [
        (whole(BLOCK), (3, 13)),
        (whole(eased(BLOCK).cut(cylinder(4, ORIGIN, (0, 0, 20)))), (3, 13)),
        ((BLOCK, "Face", (0, 0, 3)), (3,)),
    ],
)
def test_a_block_rests_on_its_corners(pick, heights):
    corners = np.array([pair.centre for pair in contact(pick, TOP).pairs()])
    expected = [point(x, y, z) for x in (-15, 25) for y in (-10, 10) for z in heights]
    assert len(corners) == len(expected)
    close([np.linalg.norm(corners - corner, axis=1).min() for corner in expected], 0)


TUBE = cylinder(50, (0, 0, 20), (0, 100, 20)).cut(cylinder(40, (0, 0, 20), (0, 100, 20)))
SHAFT = cylinder(30, (0, 0, -40), (0, 100, -40))


@pytest.mark.parametrize("inside", [True, False])
@pytest.mark.parametrize(
    ("pick", "kind", "centre"),
    [
        ((BLOCK, "Vertex", (25, 10, 3)), "point", (25, 10, 3)),
        (ON_BALL, "sphere", (10, 20, 9)),
        (RIM, "circle", (10, 25, 6)),
        (ON_ROLLER, "circle", (10, 12.5, 6)),
    ],
)
def test_shapes_in_and_on_a_cylinder(pick, kind, centre, inside):
    made = contact(pick, (TUBE, "Face", (0, 50, 60)) if inside else (SHAFT, "Face", (0, 50, -10)))
    assert (made.type, made.body, made.inside) == (f"{kind}_cylinder", "A", inside)
    close(made.point, point(*centre))
    close(made.cylinder_point, point(0, 50, 20 if inside else -40))
    close(made.cylinder_radius, 0.04 if inside else 0.03)
    along(made.cylinder_axis, Y)


def test_the_rim_of_a_hole_is_hollow_and_that_of_a_disc_is_not():
    ring = contact((TUBE, "Edge", (0, 0, -20)), ON_ROLLER)
    assert (ring.type, ring.body, ring.inside) == ("circle_cylinder", "B", True)
    close([ring.radius, ring.cylinder_radius, *ring.point], [0.006, 0.04, *point(10, 0, 6)])
    assert not contact(RIM, (SHAFT, "Edge", (0, 0, -70))).inside


def test_spheres():
    bowl = box((100, 100, 40), (0, 0, 0)).cut(sphere(35, (0, 0, 20)))
    for other, inside, radius in (
        ((bowl, "Face", (0, 1, 20 - 1224**0.5)), True, 35),
        (whole(sphere(9, (0, 0, 20))), False, 9),
    ):
        made = contact(ON_BALL, other)
        assert (made.type, made.inside) == ("sphere_sphere", inside)
        close([made.radius, made.radius2, *made.point2], [0.007, radius / 1000, *point(0, 0, 20)])


def slotted(width, ends):
    """A plate with a slot 8 mm deep along x, whose ends are "round", "square" or "open"."""
    low, high = (-100 if ends[0] == "open" else -20), (100 if ends[1] == "open" else 40)
    cutters = [box((high - low, width, 8), ((low + high) / 2, 0, -4))]
    cutters += [
        cylinder(width / 2, (x, 0, -8), (x, 0, 0))
        for x, end in zip((low, high), ends, strict=True)
        if end == "round"
    ]
    return fused(box((160, 60, 12), (0, 0, -6)), holes=cutters)


PIN = cylinder(5, (12, 0, -6), (12, 0, 30)), "Face", (12, 5, 0)


@pytest.mark.parametrize("width", [10, 11])
@pytest.mark.parametrize("where", ["wall", "other wall", "floor", "end"])
def test_a_pin_in_a_slot(width, where):
    at = {"wall": (0, width / 2, -4), "other wall": (0, -width / 2, -4), "floor": (0, 0, -8)}
    made = contact(PIN, (slotted(width, ["round"] * 2), "Face", at.get(where, (-20 - width / 2, 0, -4))))
    assert (made.type, made.body) == ("pin_in_slot", "A")
    close([made.radius, made.slot_width, made.slot_length], np.array([5, width, 60 + width]) / 1000)
    close([made.point, made.slot_point], [point(12, 0, -3), point(10, 0, -3)])
    along(made.slot_direction, X)
    along(made.slot_normal, Y)


def test_a_picked_pin_crosses_the_play_of_its_slot_and_stops_at_the_end():
    study, pin, wall = picked(PIN, (slotted(11, ["round"] * 2), "Face", (0, 5.5, -4)))
    add(study, contact_between(study, "Touch", pin, wall, simple=True))
    add(study, Planar("Plane", bodies=("ground", "A"), point=point(12, 0, 0), axis=direction(*Z)))
    set_study(study, gravity=direction(1, 1, 0), end_time=0.3)
    result = simulate(load_document(study))
    hits = [event.time for event in result.events if event.what == "hits"]
    close(hits, np.sqrt([2 * 0.0005, 2 * 0.0285]), 1e-6)
    close([result[f"A.{axis}"][-1] for axis in "xyz"], point(40.5, 0.5, 12), 1e-9)


def test_slots_with_open_ends_and_walls_that_are_no_slot():
    assert contact(PIN, (slotted(10, ["open"] * 2), "Face", (0, 5, -4))).slot_length is None
    half = contact(PIN, (slotted(10, ["square", "open"]), "Face", (0, 5, -4)))
    ends = [np.dot(pair.surface_point - point(*ORIGIN), direction(*X)) for pair in half.pairs()[2:]]
    assert min(ends) == pytest.approx(-0.02) and max(ends) > 1
    assert contact(PIN, (slotted(40, ["open"] * 2), "Face", (0, 20, -4))).type == "cylinder_plane"
    assert contact(PIN, (slotted(10, ["round"] * 2), "Face", (0, 20, 0))).type == "cylinder_plane"


@pytest.mark.parametrize("scale", [2.0, -1.0])
def test_scaled_and_mirrored_links_keep_their_outside(scale):
    builder = Builder()
    links = []
    for shape in (BALL, FLOOR, TUBE):
        source = builder.document.addObject("Part::Feature", "Source")
        source.Shape = shape
        links.append(builder.assembly.newObject("App::Link", "Link"))
        links[-1].LinkedObject, links[-1].Scale, links[-1].Placement = source, scale, ASKEW
    study = create_study(builder.finish())
    ball = builder.assembly, f"{links[0].Name}.Face1"
    made = contact_between(study, "Touch", ball, (links[1], element(*TOP)), simple=True)
    close([made.radius, *made.point], [0.007 * abs(scale), *point(10 * scale, 20 * scale, 9 * scale)])
    close(made.plane_normal, direction(0, 0, np.sign(scale)))
    assert contact_between(
        study, "Touch", ball, (links[2], element(TUBE, "Face", (0, 50, 60))), simple=True
    ).inside


def test_a_datum_plane_faces_the_shape():
    builder = Builder()
    ball = builder.part("Ball", sphere(5, (0, 0, -20)))
    study = create_study(builder.finish())
    (plane,) = (obj for obj in builder.assembly.Origin.OriginFeatures if obj.Role == "XY_Plane")
    made = contact_between(study, "Roof", plane, "Ball", restitution=0.5, simple=True)
    assert (made.body, made.other, made.restitution) == (ball.Label, "ground", 0.5)
    close(made.plane_normal, (0, 0, -1))


@pytest.mark.parametrize(
    ("first", "second", "message"),
    [
        (whole(BLOCK), ON_BALL, r"no contact between a box \('A'\) and a sphere \(Face1 of 'B'\)"),
        ((BLOCK, "Vertex", (25, 10, 3)), (FLOOR, "Vertex", (200, 200, 0)), "between a point .* and a point"),
        ((TUBE, "Face", (0, 50, 60)), TOP, "hollow cylinder"),
        ((BLOCK, "Edge", (0, 10, 3)), TOP, r"Edge\d+ of 'A' is not a shape .* Pick a vertex"),
        (whole(fused(BLOCK, cylinder(3, (0, 0, 5), (0, 0, 60)))), TOP, "'A' is not a shape"),
        (ON_BALL, (FLOOR, "Face", (1, 1, -10)), "lies behind"),
        (PIN, (SHAFT, "Face", (0, 50, -10)), "not parallel"),
        (whole(cylinder(40, (0, 0, 20), (0, 9, 20))), (TUBE, "Face", (0, 50, 60)), "no play"),
        ((BLOCK.cut(box((40, 20, 20), (25, 10, 8))), "Face", (-9, 0, 3)), TOP, "each of its corners"),
    ],
)
def test_pairs_that_make_no_contact(first, second, message):
    study, a, b = picked(first, second)
    with pytest.raises(InputError, match=f"Contact 'Touch': .*{message}"):
        contact_between(study, "Touch", a, b, simple=True)


def test_bad_picks():
    study, a, b = picked(ON_BALL, TOP)
    for other, message in ((a, "Both picks are on 'A'"), ((b[0], "Face99"), "Face99"), (3, "A pick is")):
        with pytest.raises(InputError, match=message):
            contact_between(study, "Touch", a, other, simple=True)


def test_each_side_follows_its_own_part():
    study, a, b = picked(ON_BALL, TOP)
    obj = add(study, contact_between(study, "Touch", a, b, friction=Friction(static=0.4), simple=True))
    assert not hasattr(obj, "FrictionRadius")
    b[0].Placement = turned((0, 0, -100), X, 90)
    (moved,) = load_document(study).contacts
    close([moved.point, moved.plane_point, moved.plane_normal], [point(10, 20, 9), (0, 0, -0.1), (0, -1, 0)])
    assert moved.friction == Friction(static=0.4)


def test_a_contact_that_cannot_act_is_named():
    study, a, b = picked(ON_BALL, TOP)
    add(study, contact_between(study, "Touch", a, b, simple=True))
    set_body(study, a[0], support="grounded")
    model = load_document(study)
    assert not model.contacts and mentions(model.warnings, "'Touch'", "cannot move")
    merged = merge_parts(study, "Both", [a[0], b[0]], support="free")
    model = load_document(study)
    assert not model.contacts and mentions(model.warnings, "'Touch'", "'Both'")
    merged.Suppressed = True
    study.Document.removeObject(b[0].Name)
    assert mentions(load_document(study).faults, "'Touch'", "'B'", "deleted")
