"""A design follows a trial and is put back after it, or else the trial is an error."""

import FreeCAD as App
import pytest
from document.experiments.linkages import Linkage, four_bar, pendulum, state

import freecad_mbd as mbd
from freecad_mbd.document.experiments import apply_values, trials
from freecad_mbd.document.experiments.designs import Design
from freecad_mbd.document.study import create_study

STEEL_BAR = 7850 * 0.01 * 0.005  # kg/m


def test_a_reopened_file_follows_its_spreadsheet(reopen):
    document = reopen(four_bar().Document)
    design = Design(document)
    for length in (0.03, 0.05):
        assert design.model({"Sizes.crank": length}).body("Crank").mass == pytest.approx(STEEL_BAR * length)
    apply_values(document.Study, {"Sizes.crank": 0.045})
    assert document.Crank.Shape.Volume == pytest.approx(45 * 10 * 5)
    assert "FineGrainedRecompute" not in App.ParamGet("User parameter:BaseApp/Preferences/General").GetBools()


def test_a_linked_file_is_put_back_after_a_failure_and_keeps_what_is_applied(tmp_path):
    parts, rig = pendulum().Document, Linkage()
    parts.saveAs(str(tmp_path / "Parts.FCStd"))
    rig.document.saveAs(str(tmp_path / "Whole.FCStd"))
    link = rig.assembly.newObject("App::Link", "Link")
    link.LinkedObject = parts.Bar
    base = rig.bar("Base", 50, 200, 250)
    rig.ground(base)
    rig.pinned("Revolute", "Hinge", base, 0, link, 200)
    study = create_study(rig.finish())
    parts.UndoMode = rig.document.UndoMode = 1
    before = state(parts)
    with pytest.raises(mbd.InputError, match="cannot be rebuilt at this size"):
        Design(study).model({"Parts#Variables.Arm": 0.0})
    assert state(parts) == before
    apply_values(study, {"Parts#Variables.Arm": 0.3})
    assert (parts.Bar.Length.Value, parts.UndoNames) == (300, ["Apply values"])
    parts.undo()
    assert parts.Bar.Length.Value == 200


@pytest.mark.parametrize("path", ["Sizes.crank", "Crank.Width"])
def test_a_design_that_is_not_recomputed_is_an_error(path):
    document = four_bar().Document
    design = Design(document)
    document.RecomputesFrozen = True
    with pytest.raises(mbd.InputError, match=f"did not rebuild .* after '{path}' changed"):
        design.model({path: 0.05})


def test_a_part_that_misses_its_spreadsheet_is_an_error(reopen, monkeypatch):
    document = reopen(four_bar().Document)
    document.Sizes.set("B2", "=41 mm")
    document.recompute()
    if document.Crank.Length.Value == pytest.approx(41):
        pytest.skip("this FreeCAD follows the spreadsheet of a reopened file by itself")
    monkeypatch.setattr(trials, "whole_recomputes", trials.ExitStack)
    with pytest.raises(mbd.InputError, match="did not rebuild 'Crank'"):
        Design(document).model({"Sizes.crank": 0.05})


def test_a_property_that_rounds_its_expression_has_followed():
    study = pendulum()
    counts = study.Document.addObject("App::VarSet", "Counts")
    counts.addProperty("App::PropertyInteger", "Holes")
    counts.setExpression("Holes", "Variables.Arm / 70 mm")
    study.Document.recompute()
    assert Design(study).model({"Variables.Arm": 0.3}).body("Bar").mass == pytest.approx(STEEL_BAR * 0.3)


def test_a_dimension_that_is_not_put_back_is_an_error_from_then_on():
    class Committer:
        """Another add-on, which ends the undo step."""

        def slotChangedObject(self, obj, name):
            if name == "Arm":
                obj.Document.commitTransaction()

    design, committer = Design(pendulum()), Committer()
    App.addDocumentObserver(committer)
    try:
        with pytest.raises(mbd.InputError, match=r"did not put 'Variables\.Arm' back"):
            design.model({"Variables.Arm": 0.3})
    finally:
        App.removeDocumentObserver(committer)
    with pytest.raises(mbd.InputError, match=r"did not put 'Variables\.Arm' back"):
        design.model({"Variables.Reach": 0.1})
