"""A pick on one of several holes of a sketch stays with that hole, or is lost; it never takes another."""

from pathlib import Path

import Part
import pytest
import Sketcher
from document.documents import App, close, mentions
from document.picks.test_picks import V, bar, element, hinge, round_corners

import freecad_mbd as mbd
from freecad_mbd.document.experiments.designs import Design
from freecad_mbd.document.study import add, create_study


@pytest.fixture(params=["Pad", "Pocket", "Hole"])
def body(request):
    return holed(request.param)


def holed(feature):
    """A plate with holes at x = 15, 30 and 45 mm, made by that feature. The last sketch is "Holes"."""
    document = App.newDocument()
    plate = document.addObject("PartDesign::Body", "Plate")
    sketch = plate.newObject("Sketcher::SketchObject", "Holes" if feature == "Pad" else "Outline")
    corners = [V(0, 0, 0), V(60, 0, 0), V(60, 40, 0), V(0, 40, 0)]
    for side in range(4):
        sketch.addGeometry(Part.LineSegment(corners[side - 1], corners[side]))
    pad = plate.newObject("PartDesign::Pad", "Pad")
    pad.Profile, pad.Length = sketch, 10
    if feature != "Pad":
        sketch = plate.newObject("Sketcher::SketchObject", "Holes")
    for name, x in (("left", 15), ("middle", 30), ("right", 45)):
        circle = drill(sketch, x)
        sketch.renameConstraint(sketch.addConstraint(Sketcher.Constraint("DistanceX", circle, 3, x)), name)
    document.recompute()
    if feature != "Pad":
        cut = plate.newObject(f"PartDesign::{feature}", "Cut")
        cut.Profile, cut.Reversed = sketch, True
        setattr(cut, "Depth" if feature == "Hole" else "Length", 50)
        document.recompute()
    return plate


@pytest.fixture(params=[("Face", 5), ("Edge", 10)], ids=["bore", "rim"])
def pinned(request):
    """Makes a study with a hinge in the middle hole of a part."""
    kind, z = request.param

    def make(part):
        study = create_study(part.Document)
        add(study, hinge((30, 20, z)), at=element(part, kind, 30, 20, z))
        return study

    return make


def drill(sketch, x):
    return sketch.addGeometry(Part.Circle(V(x, 20, 0), V(0, 0, 1), 3))


def move(body, **places):
    for name, x in places.items():
        body.Document.Holes.setDatum(name, App.Units.Quantity(f"{x} mm"))
    body.Document.recompute()


def delete(body, hole):
    body.Document.Holes.delGeometry(len(body.Document.Holes.Geometry) - 3 + hole)
    body.Document.recompute()


def assert_at(model, x):
    assert not model.faults
    close(model.joints[0].point[:2], (x / 1000, 0.02))


def test_two_holes_change_places_in_a_sweep_and_in_an_edit(body, pinned):
    study = pinned(body)
    assert_at(Design(study).model({"Holes.Constraints.left": 0.038, "Holes.Constraints.middle": 0.015}), 15)
    move(body, left=30, middle=15)
    assert_at(mbd.load(study), 15)


def test_a_new_hole_takes_the_old_place(body, pinned):
    study = pinned(body)
    drill(body.Document.Holes, 30)
    move(body, middle=37.5)
    round_corners(body)
    assert_at(mbd.load(study), 37.5)


@pytest.mark.parametrize("is_filleted", [False, True])
def test_another_hole_is_deleted_and_then_its_own(body, pinned, is_filleted):
    if is_filleted:
        round_corners(body)
    study = pinned(body)
    delete(body, 0)
    assert_at(mbd.load(study), 30)
    delete(body, 1)
    assert mentions(mbd.load(study).faults, "'Pin'", "no longer there")


@pytest.mark.parametrize("is_filleted", [False, True])
def test_its_own_hole_is_deleted(body, pinned, is_filleted):
    if is_filleted:
        round_corners(body)
    study = pinned(body)
    delete(body, 1)
    assert mentions(mbd.load(study).faults, "'Pin'", "no longer there")


@pytest.mark.parametrize("hole", [1, 2])
@pytest.mark.parametrize("radius", [2, 3])
def test_its_hole_is_deleted_and_another_is_drawn(body, pinned, hole, radius):
    move(body, **({"middle": 45, "right": 30} if hole == 2 else {}))
    study = pinned(body)
    delete(body, hole)
    body.Document.Holes.addGeometry(Part.Circle(V(33, 31, 0), V(0, 0, 1), radius))
    assert mentions(mbd.load(study).faults, "'Pin'", "no longer there")


def test_its_hole_is_drawn_again_in_the_same_place(body, pinned):
    study = pinned(body)
    delete(body, 1)
    drill(body.Document.Holes, 30)
    assert_at(mbd.load(study), 30)


def test_every_hole_moves_to_the_next_ones_place_and_grows(body, pinned):
    study, sketch = pinned(body), body.Document.Holes
    move(body, left=30, middle=45, right=55)
    assert_at(mbd.load(study), 45)
    if body.Tip.TypeId == "PartDesign::Hole":
        body.Tip.Diameter = 8
    else:
        sketch.addConstraint(Sketcher.Constraint("Radius", len(sketch.Geometry) - 2, 4))
    move(body, middle=10)
    assert_at(mbd.load(study), 10)


@pytest.mark.parametrize("body", ["Pocket", "Hole"], indirect=True)
def test_a_pattern_is_stretched_and_loses_its_last_hole(body, pinned):
    for _ in range(2):
        body.Document.Holes.delGeometry(1)
    move(body, left=30)
    first = pinned(body)
    move(body, left=6)
    pattern = body.Document.addObject("PartDesign::LinearPattern", "Pattern")
    pattern.Originals, pattern.Direction = [body.Tip], (body.Document.Outline, ["H_Axis"])
    pattern.Length, pattern.Occurrences = 24, 4
    body.addObject(pattern)
    body.Tip = pattern
    body.Document.recompute()
    assert_at(mbd.load(first), 6)
    study = pinned(body)
    pattern.Length = 30
    assert_at(mbd.load(study), 36)
    pattern.Length = 24
    assert_at(mbd.load(study), 30)
    pattern.Occurrences = 3  # the third hole now lies where the fourth did
    assert mentions(mbd.load(study).faults, "'Pin'", "no longer there")


def test_picks_on_a_hole_that_the_oldest_freecad_saved():
    document = App.openDocument(str(Path(__file__).parents[2] / "fixtures" / "drilled-v2.FCStd"))
    move(document.Plate, middle=45, right=54)
    close([probe.point for probe in mbd.load(document).probes], [(0.045, 0.02, 0.01), (0.054, 0.02, 0.005)])


def test_the_part_is_edited_while_the_studys_file_is_closed(body, pinned, tmp_path):
    parts, whole = body.Document, App.newDocument()
    parts.saveAs(str(tmp_path / "parts.FCStd"))
    whole.saveAs(str(tmp_path / "whole.FCStd"))
    whole.addObject("App::Link", "Plate").LinkedObject = body
    whole.recompute()
    pinned(whole.Plate)
    whole.save()
    App.closeDocument(whole.Name)
    move(body, middle=37.5)
    round_corners(body)
    parts.save()
    App.closeDocument(parts.Name)
    assert_at(mbd.load(tmp_path / "whole.FCStd"), 37.5)


@pytest.mark.parametrize(("holes", "expected"), [((45, 30), 30), ((15, 37.5, 45), 37.5), ((15, 45), None)])
def test_the_tool_of_a_cut_is_imported_again(pinned, holes, expected):
    def drills(places):
        return Part.makeCompound([Part.makeCylinder(3, 20, V(x, 20, -5)) for x in places])

    document = App.newDocument()
    cut = document.addObject("Part::Cut", "Plate")
    cut.Base, cut.Tool = bar(document), document.addObject("Part::Feature", "Drills")
    cut.Base.Width, cut.Tool.Shape = 40, drills((15, 30, 45))
    document.recompute()
    study = pinned(cut)
    cut.Tool.Shape = drills(holes)
    if expected:
        assert_at(mbd.load(study), expected)
    else:
        assert mentions(mbd.load(study).faults, "'Pin'", "no longer there")
