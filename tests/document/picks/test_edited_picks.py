"""A pick is the same place after a slot, a chamfer or a hole; on an imported shape it is sure, or lost."""

import numpy as np
import Part
import pytest
from document.documents import App, close, mentions
from document.picks.test_picks import V, element, freed, plate

import freecad_mbd as mbd
from freecad_mbd.document.study import add, change, contact_between


def probed(part, kind, *at):
    study = freed(part.Document, part)
    probe = mbd.Probe("Spot", body=part.Label, point=np.divide(at, 1000))
    add(study, probe, at=element(part, kind, *at))
    return study


def assert_at(study, expected):
    model = mbd.load(study)
    if expected is None:
        assert mentions(model.faults, "'Spot'", "no longer there")
    else:
        assert not model.faults
        close(model.probes[0].point, np.divide(expected, 1000), 1e-9)


def drilled(*holes, length=200, height=10):
    """Each hole is its x, or its x, y and radius."""
    shape = Part.makeBox(length, 60, height)
    for x, y, radius in (hole if isinstance(hole, tuple) else (hole, 30, 4) for hole in holes):
        shape = shape.cut(Part.makeCylinder(radius, height, V(x, y, 0)))
    return shape


def imported(shape):
    part = App.newDocument().addObject("Part::Feature", "Plate")
    part.Shape = shape
    return part


@pytest.fixture(params=["Body", "import"])
def part(request):
    """60 x 40 x 10 mm, with a hole of radius 5 at (30, 20)."""
    if request.param == "Body":
        return plate(App.newDocument())
    return imported(Part.makeBox(60, 40, 10).cut(Part.makeCylinder(5, 10, V(30, 20, 0))))


def cut(part, size, corner):
    if part.TypeId == "Part::Feature":
        part.Shape = part.Shape.cut(Part.makeBox(*size, V(*corner)))
    else:
        slot = part.newObject("PartDesign::SubtractiveBox", "Slot")
        (slot.Length, slot.Width, slot.Height), slot.Placement.Base = size, V(*corner)
    part.Document.recompute()


def bevel(part, kind, rim):
    if part.TypeId == "Part::Feature":
        part.Shape = getattr(part.Shape, f"make{kind}")(1, [part.Shape.getElement(rim)])
    else:
        last = part.Tip
        part.newObject(f"PartDesign::{kind}", kind).Base = (last, [rim])
    part.Document.recompute()


@pytest.mark.parametrize(
    ("kind", "at", "size", "corner"),
    [
        ("Face", (30, 20, 5), (45, 40, 3), (0, 0, 2)),
        ("Face", (60, 20, 5), (10, 8, 10), (50, 10, 0)),
        ("Edge", (60, 20, 10), (10, 8, 10), (50, 10, 0)),
        ("Face", (30, 20, 10), (15, 20, 10), (40, 5, 0)),
        ("Face", (30, 20, 10), (15, 20, 10), (45, 0, 0)),
    ],
    ids=["clevis", "fork", "forked edge", "window", "notch"],
)
def test_a_cut_elsewhere_leaves_a_point_in_place(part, kind, at, size, corner):
    study = probed(part, kind, *at)
    cut(part, size, corner)
    assert_at(study, at)
    change(study, study.Group[-1], mbd.load(study).probes[0])
    assert_at(study, at)


def test_the_halves_of_a_bore_follow_their_hole_and_one_half_is_a_pick_of_its_own():
    part = plate(App.newDocument())
    whole = probed(part, "Face", 30, 20, 5)
    cut(part, (45, 40, 3), (0, 0, 2))
    half = probed(part, "Face", 30, 20, 1)
    part.Document.Hole.Placement.Base.x = 20
    assert_at(whole, (20, 20, 5))
    assert_at(half, (20, 20, 1))


@pytest.mark.parametrize("kind", ["Chamfer", "Fillet"])
def test_a_rim_that_is_bevelled_is_the_same_place(part, kind):
    study = probed(part, "Edge", 30, 20, 10)
    bevel(part, kind, element(part, "Edge", 30, 20, 10)[1])
    assert_at(study, (30, 20, 10))
    if part.TypeId == "PartDesign::Body":
        part.Document.Hole.Placement.Base.x = 20
        assert_at(study, (20, 20, 10))


def test_a_contact_does_not_take_the_radius_of_a_chamfer():
    disc = imported(Part.makeCylinder(20, 10, V(0, 0, 5)))
    road = disc.Document.addObject("Part::Box", "Road")
    road.Height = 1
    disc.Document.recompute()
    study, rim = freed(disc.Document, disc), element(disc, "Edge", 0, 0, 5)
    add(study, contact_between(study, "Touch", rim, (road, "Face6"), simple=True))
    bevel(disc, "Chamfer", rim[1])
    assert mentions(mbd.load(study).faults, "'Touch'", "no longer there")


def test_the_centre_of_a_triangle_stays_its_centre():
    def wedge(length):
        corners = [V(0, 0, 0), V(length, 0, 0), V(0, 30, 0), V(0, 0, 0)]
        return Part.Face(Part.makePolygon(corners)).extrude(V(0, 0, 10))

    part = imported(wedge(60))
    study = probed(part, "Face", 20, 10, 10)
    part.Shape = wedge(90)
    assert_at(study, (30, 10, 10))


@pytest.mark.parametrize(("kind", "z"), [("Face", 5), ("Edge", 10)])
@pytest.mark.parametrize(
    ("holes", "expected"),
    [
        ((20, 60, (150, 20, 4)), (150, 20)),
        ((20, 60, (100, 30, 6)), (100, 30)),
        ((20, 60, (112, 35, 5)), (112, 35)),
        ((60, 100, 170), (100, 30)),
        ((130, 90, 50), (130, 30)),
        ((108, (55, 20, 4), 23), (108, 30)),
        ((20, 60, (180, 10, 1.5)), None),
        ((60, 100, 140), None),
        ((20, 110, 170), None),
    ],
    ids=str,
)
def test_an_imported_hole_is_followed_only_beyond_doubt(kind, z, holes, expected):
    part = imported(drilled(20, 60, 100))
    study = probed(part, kind, 100, 30, z)
    part.Shape = drilled(*holes)
    assert_at(study, expected and (*expected, z))


@pytest.mark.parametrize(
    ("kind", "at"),
    [("Vertex", (1, 1, 1)), ("Edge", (1, 0.5, 1)), ("Edge", (0.5, 1, 0)), ("Face", (1, 0.5, 0.5))],
)
@pytest.mark.parametrize(("length", "height"), [(80, 10), (500, 14)])
def test_an_imported_bar_changes_its_sizes(kind, at, length, height):
    part = imported(drilled(20, 180))
    study = probed(part, kind, *np.multiply(at, (200, 60, 10)))
    part.Shape = drilled(length - 20, 20, length=length, height=height)
    assert_at(study, np.multiply(at, (length, 60, height)))


def test_the_bore_of_one_lug_does_not_stand_in_for_the_others():
    lugs = drilled((20, 30, 20)).cut(Part.makeBox(60, 60, 2, V(0, 0, 4)))
    part = imported(lugs)
    study = probed(part, "Face", 20, 30, 8)
    part.Shape = lugs.cut(Part.makeBox(60, 60, 6, V(0, 0, 4)))
    assert_at(study, None)
