"""What FreeCAD has not yet recomputed is rebuilt or refused, and never read as it was."""

import math
import re
import zipfile

import pytest
from document.documents import App, close
from document.experiments.linkages import Linkage, pendulum

import freecad_mbd as mbd
from freecad_mbd.document.staleness import is_out_of_date
from freecad_mbd.document.study import add, create_study, result_is_current, set_body, store_result

STEEL = 7850e-9  # kg/mm^3


def notched():
    """A 10 mm cube less a quarter of a cylinder of radius 2."""
    document = App.newDocument()
    block, drill = document.addObject("Part::Box", "Block"), document.addObject("Part::Cylinder", "Drill")
    cut = document.addObject("Part::Cut", "Cut")
    cut.Base, cut.Tool = block, drill
    document.recompute()
    study = create_study(document, end_time=0.01, step=0.01)
    set_body(study, cut, support="free")
    return document


def volume(source):
    return mbd.load(source).bodies[0].mass / STEEL


def test_a_changed_size_and_a_moved_tool_are_rebuilt():
    document = notched()
    store_result(document.Study, mbd.simulate(mbd.load(document)))
    document.Block.Length = 100
    assert not result_is_current(document.Study)
    assert volume(document) == pytest.approx(10000 - 10 * math.pi)
    document.Drill.Placement.Base = (5, 5, 0)
    assert volume(document) == pytest.approx(10000 - 40 * math.pi)


def test_a_file_that_was_saved_before_its_recompute(tmp_path):
    document, path = notched(), tmp_path / "stale.FCStd"
    document.Block.Length = 100
    document.saveAs(str(path))
    App.closeDocument(document.Name)
    content = path.read_bytes()
    assert volume(path) == pytest.approx(10000 - 10 * math.pi)
    assert path.read_bytes() == content


def of_another_version(tmp_path):
    document = notched()
    document.saveAs(str(tmp_path / "new.FCStd"))
    App.closeDocument(document.Name)
    with zipfile.ZipFile(tmp_path / "new.FCStd") as new, zipfile.ZipFile(tmp_path / "old.FCStd", "w") as old:
        for name in new.namelist():
            old.writestr(name, re.sub(rb'ProgramVersion="[^"]*"', b'ProgramVersion="0.21R1"', new.read(name)))
    return App.openDocument(str(tmp_path / "old.FCStd"))


def test_a_file_of_another_version_is_rebuilt_only_where_it_is_edited(tmp_path):
    document = of_another_version(tmp_path)
    document.Block.touch()
    mbd.load(document)
    assert "Touched" in document.Block.State
    document.Block.Length = 100
    assert volume(document) == pytest.approx(10000 - 10 * math.pi)


def test_what_cannot_be_rebuilt_is_refused():
    document = notched()
    document.Block.Length, document.RecomputesFrozen = 100, True
    with pytest.raises(mbd.InputError, match="is out of date"):
        mbd.load(document)
    document.RecomputesFrozen, document.Drill.Radius = False, 0
    document.recompute()
    with pytest.raises(mbd.InputError, match="'Drill' cannot be rebuilt"):
        mbd.load(document)


def test_joints_and_expressions_follow_a_variable():
    study = pendulum()
    spring = add(study, mbd.TorsionSpring("Coil", joint="Hinge"))
    spring.setExpression("RestAngle", "Variables.Reach / 1 mm * 1 deg")
    study.Document.Variables.Reach = 90
    model = mbd.load(study)
    close(model.joint("Hinge").point, (0.09, 0, 0))
    close((model.body("Bar").com[0], model.forces[0].rest_angle), (0.19, math.pi / 2))
    assert study.Document.Bar.Placement.Base.x == 50


def with_a_sheet(document, **cells):
    sheet = document.addObject("Spreadsheet::Sheet", "Sizes")
    for row, (alias, content) in enumerate(cells.items(), start=1):
        sheet.set(f"A{row}", content)
        sheet.setAlias(f"A{row}", alias)
    sheet.recompute()
    return document


@pytest.mark.parametrize("afterwards", ["nothing", "recompute", "save"])
@pytest.mark.parametrize(
    ("name", "path", "expression", "expected"),
    [
        ("Block", "Length", "Sizes.size", 500 - 10 * math.pi),
        ("Block", "Length", "<<Sizes>>.twice", 1000 - 10 * math.pi),
        ("Drill", "Placement.Base.x", "Sizes.size", 1000 - 20 * math.pi),
        ("Drill", "Placement.Base", "vector(Sizes.size; Sizes.size; 0)", 1000 - 40 * math.pi),
        ("Drill", "Placement", "Sizes.place", 1000 - 40 * math.pi),
    ],
)
def test_an_edit_of_a_reopened_spreadsheet_is_read(reopen, afterwards, name, path, expression, expected):
    """The recompute of FreeCAD 26.3 misses it, and leaves nothing touched."""
    place = "=placement(vector(size; size; 0); rotation(0; 0; 0))"
    document = with_a_sheet(notched(), size="30", twice="=2 * size", place=place)
    document.getObject(name).setExpression(path, expression)
    document.recompute()
    source = document = reopen(document)
    assert not is_out_of_date(document)
    document.Sizes.set("A1", "5")
    if afterwards != "nothing":
        document.recompute()
    if afterwards == "save":
        document.save()
        source = document.FileName
        App.closeDocument(document.Name)
    assert volume(source) == pytest.approx(expected)


def test_a_sketch_and_its_joint_follow_a_reopened_spreadsheet(reopen):
    rig = Linkage()
    rig.sheet(reach="=50 mm")
    base = rig.padded("Base", 50, 0, 50)
    rig.document.BaseSketch.setExpression("Constraints.length", "Sizes.reach")
    rig.ground(base)
    rig.pinned("Revolute", "Hinge", base, 50, rig.bar("Bar", 200, 50, 250), 0)
    document = reopen(rig.finish())
    document.Sizes.set("B1", "=60 mm")
    document.recompute()
    close(mbd.load(document).joint("Hinge").point, (0.06, 0, 0))


def test_a_property_that_holds_its_cell_in_another_form_is_not_out_of_date(reopen):
    document = with_a_sheet(notched(), turn="400.4")
    document.Block.addProperty("App::PropertyInteger", "Count").setExpression("Count", "Sizes.turn")
    document.Block.addProperty("App::PropertyPlacement", "Tilt")
    document.Block.setExpression("Tilt.Rotation.Angle", "Sizes.turn")
    document.recompute()
    document = reopen(document)
    assert not is_out_of_date(document)
    document.Block.addProperty("App::PropertyBool", "Turns").setExpression("Turns", "Sizes.turn")
    document.recompute()
    assert volume(document) == pytest.approx(1000 - 10 * math.pi)
    assert not is_out_of_date(document)


def test_a_joint_follows_an_edit_in_another_file(tmp_path):
    parts = App.newDocument()
    beam = parts.addObject("Part::Box", "Beam")
    beam.Length = 50
    parts.recompute()
    parts.saveAs(str(tmp_path / "parts.FCStd"))
    rig = Linkage()
    rig.document.saveAs(str(tmp_path / "whole.FCStd"))
    link = rig.assembly.newObject("App::Link", "Link")
    link.LinkedObject = beam
    rig.ground(link)
    rig.pinned("Revolute", "Hinge", link, 50, rig.bar("Bar", 200, 50, 250), 0)
    rig.finish().save()
    App.closeDocument(rig.document.Name)
    beam.Length = 80
    parts.recompute()
    parts.save()
    App.closeDocument(parts.Name)
    close(mbd.load(tmp_path / "whole.FCStd").joint("Hinge").point, (0.08, 0, 0))


def test_an_edit_after_a_reading_of_another_versions_file_counts(tmp_path):
    document = of_another_version(tmp_path)
    document.Block.touch()
    assert not is_out_of_date(document)
    document.Block.Length = 100
    assert is_out_of_date(document)
    document.Block.Length = 10
    assert not is_out_of_date(document)
