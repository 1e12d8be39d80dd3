"""A study that was saved in format 1 must open whole for ever. Never save the fixture again."""

import json
import math
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from study.documents import App, assert_same, by_label, close

import freecad_mbd as mbd
from freecad_mbd.document.clashes.saved import saved_report, saved_settings
from freecad_mbd.document.experiments import outcome_is_current, plan_of, stored_outcome
from freecad_mbd.document.loading import load_document
from freecad_mbd.document.objects import catalogue
from freecad_mbd.document.objects.proxy import Proxy
from freecad_mbd.document.study import result_is_current, stored_result
from freecad_mbd.document.working import equation_choices
from freecad_mbd.model import Friction, Limits, Switch
from freecad_mbd.model.parameters import parameters

HERE = Path(__file__).parent
FIXTURES = HERE.parent / "fixtures"
GIVEN = json.loads((HERE / "given-v1.json").read_text())


def test_every_object_is_read_as_it_was_given():
    model = load_document(FIXTURES / "study-v1.FCStd", study="Everything")
    assert not model.faults
    for group in ("joints", "forces", "paths", "contacts", "probes"):
        found = tuple(element for element in getattr(model, group) if element.name != "Hinge")
        assert_same(found, parameters(type(model))[group].kind.clean(GIVEN[group]), group)
    assert_same(model, model.replace(**GIVEN["settings"]))
    assert_same(model.body("Cube"), model.body("Cube").replace(**GIVEN["cube"]))
    masses = {body.name: body.mass for body in model.bodies}
    assert masses == pytest.approx({"Arm": 0, "Block": 0.008, "Cube": 3, "Pair": 4})

    hinge = model.joint("Hinge")
    assert_same(hinge.friction, Friction(static=0.3, radius=0.004))
    assert (hinge.limits, hinge.switch, hinge.initial_velocity) == (Limits(max=2), Switch(off=2), 0.5)
    assert hinge.drive.travel("rad")(1.0) == pytest.approx(math.pi / 4)


def test_the_stored_result_opens():
    study = by_label(App.openDocument(str(FIXTURES / "study-v1.FCStd")), "Pushed")
    assert all(isinstance(obj.Proxy, Proxy) for obj in (study, *study.Group))
    assert result_is_current(study)
    result = stored_result(study)
    close(result.time, [0, 0.25, 0.5])
    close(result["Guide.position"], 8 / 2 * result.time**2 / 2, 1e-9)
    close(result.displacements("Block")[-1, :3, 3], (0.5, 0, 0), 1e-9)


def test_the_saved_questions_and_their_answers_open():
    """A block of mass m is pushed by 8 N for 0.5 s, so it travels 1/m and reaches 4/m."""
    document = App.openDocument(str(FIXTURES / "study-v1.FCStd"))
    study, sweep, best, line = (by_label(document, label) for label in ("Pushed", "Masses", "Best", "Line"))
    assert outcome_is_current(sweep) and outcome_is_current(best)
    close(stored_outcome(sweep)["max(Guide.position)"], [1, 0.25], 1e-9)
    close(stored_outcome(sweep).runs[1].curves["Nose.x"], 0.06 + np.array([0, 0.25, 0.5]) ** 2, 1e-9)
    assert stored_outcome(best).values == pytest.approx({"Block.mass": 2.5}, rel=1e-4)
    assert (plan_of(line).probe, plan_of(line).driver, len(plan_of(line).path)) == ("Nose", "Guide", 3)
    assert equation_choices(study) == {
        "coordinates": "relative",
        "rename": {"m_Block": "M"},
        "substitute": {"m_Block": "2 m_0"},
        "release": ["Guide"],
        "time": 0.25,
    }
    (clearance,) = saved_report(study, stored_result(study)).clearances
    assert (set(clearance.parts), clearance.distance) == ({"Block", "Arm"}, pytest.approx(0.08))
    assert [(pair.first, pair.second) for pair in saved_settings(study).ignore] == [("Half1", "Half2")]


@pytest.mark.slow
@pytest.mark.parametrize("study", ["Study", "Permanent pair"])
def test_traced_outlines_open(study):
    model = load_document(FIXTURES / "traced-v1.FCStd", study=study)
    assert mbd.simulate(model, end=0.5, step=0.5)["Lift.position"] @ (-1, 1) == pytest.approx(0.02, abs=1e-6)


def test_the_present_format_has_a_fixture_with_every_type_and_property():
    """If this fails, raise FORMAT and save a new fixture beside the old ones with make_fixture.py."""
    path = FIXTURES / f"study-v{catalogue.FORMAT}.FCStd"
    with zipfile.ZipFile(path) as archive:
        saved = ElementTree.fromstring(archive.read("Document.xml")).find("ObjectData")
    objects = [obj for obj in App.openDocument(str(path)).Objects if catalogue.marker_of(obj)]
    assert {catalogue.marker_of(obj) for obj in objects} == set(catalogue.records())
    for obj in objects:
        names = {entry.get("name") for entry in saved.find(f"Object[@name='{obj.Name}']/Properties")}
        declared = set(catalogue.type_of(obj).fields.properties(obj)) & set(obj.PropertiesList)
        assert declared <= names, obj.Label
