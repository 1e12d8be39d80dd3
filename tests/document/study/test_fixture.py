"""A study that was saved in any released format must open whole for ever. Never save a fixture again."""

import json
import math
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from document.documents import App, assert_same, by_label, close

import freecad_mbd as mbd
from freecad_mbd.document.clashes.stored_clashes import saved_report, saved_settings
from freecad_mbd.document.experiments import outcome_is_current, plan_of, run_experiment, stored_outcome
from freecad_mbd.document.objects import catalogue
from freecad_mbd.document.objects.proxy import Proxy
from freecad_mbd.document.study import result_is_current, store_result, stored_result
from freecad_mbd.document.study.study_reader import load_document
from freecad_mbd.document.working import equation_choices
from freecad_mbd.examples.building import box
from freecad_mbd.model import Limits, Switch
from freecad_mbd.model.parameters import parameters

HERE = Path(__file__).parent
FIXTURES = HERE.parents[1] / "fixtures"
FORMATS = pytest.mark.parametrize("version", range(1, catalogue.FORMAT + 1))


@FORMATS
def test_every_object_is_read_as_it_was_given(version):
    model = load_document(FIXTURES / f"study-v{version}.FCStd", study="Everything")
    given = json.loads((HERE / f"given-v{version}.json").read_text())
    assert not model.faults
    for group in ("joints", "forces", "paths", "contacts", "probes", "collisions"):
        found = tuple(element for element in getattr(model, group) if element.name != "Hinge")
        assert_same(found, parameters(type(model))[group].kind.clean(given.get(group, ())), group)
    assert_same(model, model.replace(**given["settings"]))
    assert_same(model.body("Cube"), model.body("Cube").replace(**given["cube"]))
    masses = {body.name: body.mass for body in model.bodies}
    assert masses == pytest.approx({"Arm": 0, "Block": 0.008, "Cube": 3, "Pair": 4})

    hinge = model.joint("Hinge")
    assert (hinge.friction.static, hinge.friction.kinetic) == (0.3, 0.3)
    assert hinge.friction.radius == pytest.approx(0.004)
    assert (hinge.limits, hinge.switch, hinge.initial_velocity) == (Limits(max=2), Switch(off=2), 0.5)
    assert hinge.drive.travel("rad")(1.0) == pytest.approx(math.pi / 4)
    if version > 1:
        assert hinge.drive.gearbox == mbd.Gearbox(ratio=20, efficiency=0.9, rotor_inertia=2e-5)
        assert hinge.drive.motor == mbd.MotorRating(peak=[(0, 3), (400, 2)], continuous=1, top_speed=300)


def test_points_of_format_1_stay_plain_through_an_edit_and_a_save(reopen):
    document = App.openDocument(str(FIXTURES / "study-v1.FCStd"))
    block = by_label(document, "Block")
    block.Shape, block.Placement = box((40, 20, 20)), block.Placement
    document = reopen(document)
    objects = [obj for obj in document.Objects if catalogue.marker_of(obj)]
    assert {obj.MultibodyVersion for obj in objects} == {catalogue.FORMAT}
    assert all(obj.MeasureLength for obj in objects if hasattr(obj, "MeasureLength"))
    close(load_document(document, study="Pushed").probes[0].point, (0.06, 0.1, 0))


def test_the_picks_of_format_2_follow_an_edit():
    document = App.openDocument(str(FIXTURES / "study-v2.FCStd"))
    by_label(document, "Half1").Shape = box((60, 100, 100), (200, 0, 500))
    by_label(document, "Half2").Shape = box((140, 100, 100), (400, 0, 500))
    model = load_document(document, study="Picked")
    (stop,) = model.contacts
    assert not model.faults
    close([model.probes[0].point[0], stop.plane_point[0], min(stop.size)], (0.24, 0.33, 0.06), 1e-9)
    close([model.joint("Ram").point, model.body("Half2").com], [(0.33, 0, 0.5)] * 2, 1e-9)


@FORMATS
def test_the_stored_result_opens(version):
    study = by_label(App.openDocument(str(FIXTURES / f"study-v{version}.FCStd")), "Pushed")
    assert all(isinstance(obj.Proxy, Proxy) for obj in (study, *study.Group))
    assert result_is_current(study) == (version > 1)
    result = stored_result(study)
    close(result.time, [0, 0.25, 0.5])
    close(result["Guide.position"], 8 / 2 * result.time**2 / 2, 1e-9)
    close(result.displacements("Block")[-1, :3, 3], (0.5, 0, 0), 1e-9)


def test_what_format_1_solved_is_out_of_date_until_it_is_run_again(reopen):
    document = reopen(App.openDocument(str(FIXTURES / "study-v1.FCStd")))
    study, sweep = by_label(document, "Pushed"), by_label(document, "Masses")
    assert not result_is_current(study) and not outcome_is_current(sweep)
    store_result(study, stored_result(study), mbd.load(study))
    assert not result_is_current(study)
    store_result(study, mbd.simulate(mbd.load(study)))
    run_experiment(sweep, workers=1)
    assert result_is_current(study) and outcome_is_current(sweep)


def test_the_saved_questions_and_their_answers_open():
    """A block of mass m is pushed by 8 N for 0.5 s, so it travels 1/m and reaches 4/m."""
    document = App.openDocument(str(FIXTURES / "study-v1.FCStd"))
    study, sweep, best, line = (by_label(document, label) for label in ("Pushed", "Masses", "Best", "Line"))
    assert not outcome_is_current(sweep) and not outcome_is_current(best)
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
