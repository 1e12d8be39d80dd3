"""Studies survive saving, undo, other versions, and machines without the workbench."""

import re
import zipfile

import pytest
from document.documents import App, assert_same, by_label, rig
from document.study.samples import MOVES, filled

from freecad_mbd.document.objects import catalogue, proxy
from freecad_mbd.document.study import add, create_study, set_body, set_joint, set_study, studies
from freecad_mbd.document.study.study_reader import load_document
from freecad_mbd.errors import InputError
from freecad_mbd.model import Drive, Force, Friction, Limits, PathDrive, Probe, Switch, TorsionSpring
from freecad_mbd.model.contacts import Contact
from freecad_mbd.model.forces import Load
from freecad_mbd.model.joints import Joint
from freecad_mbd.model.laws import Table


def elements(model):
    return {e.name: e for e in (*model.joints, *model.forces, *model.paths, *model.contacts, *model.probes)}


def test_every_kind_of_element_comes_back_as_it_was_given(reopen):
    made = rig()
    set_body(made.study, made.cube, support="free")
    types = [*Joint.types.values(), *Load.types.values(), *Contact.types.values(), PathDrive, Probe]
    given = [filled(kind, f"My {kind.__name__}") for kind in types]
    for record in given:
        add(made.study, record)
    for document in (lambda: made.document, lambda: reopen(made.document)):
        found = elements(load_document(document()))
        for record in given:
            assert_same(found[record.name], record, record.name)


@pytest.mark.parametrize("marker", catalogue.records())
def test_parameters_have_properties_of_their_own(marker):
    document = App.newDocument()
    plain = document.addObject("App::DocumentObjectGroupPython", "Plain")
    obj = proxy.new_object(document, marker, "")
    names = list(catalogue.type_of(obj).fields.properties(obj))
    assert len(names) == len(set(names))
    assert not set(names) & {*plain.PropertiesList, "Suppressed", "Parts", "Joints", "Replaces", "Assembly"}


def test_settings_come_back_as_they_were_given(reopen):
    settings = {
        "analysis": "static",
        "impact_law": "newton",
        "end_time": 2.5,
        "step": 1e-4,
        "tolerance": 1e-13,
        "gravity": (1.0, -2.0, 0.0),
    }
    made = rig(description="Two\nlines, <&> ü", **settings)
    joint = {
        "friction": Friction(static=0.3, kinetic=0.25, radius=0.006, thrust_radius=0.008),
        "drive": Drive(position=MOVES, switch=Switch(off=2.0)),
        "limits": Limits(min=-20.0, max=15.0),
        "switch": Switch(off="Hinge.position > 1 rad"),
        "initial_velocity": -40.0,
    }
    body = {
        "mass": 3.0,
        "com": (0.3, -0.2, 0.15),
        "inertia": ((0.02, 0.001, 0.0), (0.001, 0.03, -0.002), (0.0, -0.002, 0.04)),
        "velocity": (1.0, 0.0, -2.0),
        "angular_velocity": (0.0, 50.0, 1.0),
    }
    set_joint(made.study, made.hinge, **joint)
    set_body(made.study, "Cube", support="free", **body)
    document = reopen(made.document)
    model = load_document(document)
    assert document.Study.Description == "Two\nlines, <&> ü"
    for record, values in ((model, settings), (model.joint("Hinge"), joint), (model.body("Cube"), body)):
        for key, value in values.items():
            assert_same(getattr(record, key), value, key)


def test_properties_show_freecads_units_after_reopening(reopen):
    made = rig()
    add(made.study, TorsionSpring("Spring", joint="Hinge", stiffness=2.0, rest_angle=10.0))
    add(made.study, Force("Push", body="Arm", point=(0.2, 0, 0), vector=(0, 0, -3)))
    document = reopen(made.document)
    spring, push = by_label(document, "Spring"), by_label(document, "Push")
    assert spring.Stiffness.getValueAs("N*m/rad").Value == pytest.approx(2)
    assert spring.RestAngle.getValueAs("rad").Value == pytest.approx(10)
    assert push.VectorZ.getValueAs("N").Value == pytest.approx(-3)
    assert push.Point.x == pytest.approx(200)
    assert document.Study.Density.getValueAs("kg/m^3").Value == pytest.approx(7850)


def test_reading_changes_nothing(reopen):
    made = rig()
    set_joint(made.study, made.hinge, friction=Friction(static=0.1), drive=Drive(position=MOVES))
    set_body(made.study, [made.arm, made.block], density=1000)
    document = reopen(made.builder.finish())
    assert not any("Touched" in obj.State for obj in (document.Study, *document.Study.Group))
    before = [(obj.Content, obj.State) for obj in document.Objects]
    load_document(document, friction=0.2, repair=True)
    assert [(obj.Content, obj.State) for obj in document.Objects] == before


def test_each_edit_can_be_undone_and_redone():
    made = rig()
    document, study = made.document, made.study
    document.UndoMode = 1
    edits = [
        lambda: set_joint(study, made.hinge, drive=Drive(position="2 * t")),
        lambda: set_joint(study, made.hinge, drive=Drive(position=Table((0, 1), (0, 3)))),
        lambda: set_joint(study, made.hinge, drive=None, friction=Friction(static=0.2)),
        lambda: set_body(study, made.arm, mass=4),
        lambda: setattr(study.Group[-1], "Com", (1, 2, 3)),
        lambda: add(study, Probe("Tip", body="Arm", point=(0.2, 0, 0))),
        lambda: set_study(study, step=0.1),
        lambda: set_body(study, made.cube, support="free"),
        lambda: document.removeObject(made.cube.Name),
    ]
    models = [load_document(study)]
    for edit in edits:
        document.openTransaction("Edit")
        edit()
        document.commitTransaction()
        models.append(load_document(study))
        assert models[-1] != models[-2]
    for expected in models[-2::-1]:
        document.undo()
        assert load_document(study) == expected
    for expected in models[1:]:
        document.redo()
        assert load_document(study) == expected


def rewritten(document, folder, change):
    """The path of a copy of the document whose XML has been changed."""
    original, copy = folder / "original.FCStd", folder / "copy.FCStd"
    document.saveAs(str(original))
    with zipfile.ZipFile(original) as source, zipfile.ZipFile(copy, "w") as target:
        for name in source.namelist():
            data = source.read(name)
            target.writestr(name, change(data.decode()) if name == "Document.xml" else data)
    return str(copy)


def test_a_file_saved_without_the_workbench_recovers(tmp_path, reopen):
    made = rig()
    set_joint(made.study, made.hinge, drive=Drive(velocity=2))
    add(made.study, TorsionSpring("Spring", joint="Hinge", stiffness=2.0))
    expected = load_document(made.study)
    path = rewritten(
        made.document, tmp_path, lambda xml: xml.replace('module="freecad_mbd.', 'module="absent.')
    )
    document = reopen(App.openDocument(path))
    assert document.Study.Proxy is None
    assert_same(load_document(document), expected, ignore=["name"])

    proxy.restore(document)
    assert all(isinstance(obj.Proxy, proxy.Proxy) for obj in (document.Study, *document.Study.Group))
    assert by_label(document, "Spring").Stiffness.getValueAs("N*m/rad").Value == pytest.approx(2)


def test_the_proxy_is_saved_under_its_lasting_name_and_holds_nothing(tmp_path):
    with zipfile.ZipFile(rewritten(rig().document, tmp_path, str)) as archive:
        xml = archive.read("Document.xml").decode()
    saved = re.findall(r'<Python value="([^"]*)"[^>]* module="(freecad_mbd[^"]*)" class="([^"]*)"', xml)
    assert saved == [("bnVsbA==", "freecad_mbd.document.objects.proxy", "Proxy")]  # "null" in base 64


def test_a_newer_format_is_refused_and_left_alone(reopen):
    made = rig()
    add(made.study, Probe("Tip", body="Arm", point=(0, 0, 0))).MultibodyVersion = catalogue.FORMAT + 1
    document = reopen(made.document)
    with pytest.raises(InputError, match=r"'Tip' was saved by a newer.*Update"):
        load_document(document)
    assert by_label(document, "Tip").MultibodyVersion == catalogue.FORMAT + 1


def test_an_unknown_type_is_refused():
    made = rig()
    add(made.study, Probe("Tip", body="Arm", point=(0, 0, 0))).MultibodyType = "Force.magnet"
    with pytest.raises(InputError, match=r"'Tip' is a Force\.magnet.*Update"):
        load_document(made.study)


def test_migrations_run_once_and_new_parameters_take_their_defaults(monkeypatch, reopen):
    made = rig(end_time=3)
    made.study.removeProperty("Density")
    now = catalogue.FORMAT
    for module in (catalogue, proxy):
        monkeypatch.setattr(module, "FORMAT", now + 2)
    monkeypatch.setitem(catalogue.MIGRATIONS, now, lambda obj: setattr(obj, "EndTime", obj.EndTime * 2))
    document = reopen(reopen(made.document))
    assert load_document(document).end_time == 6
    assert document.Study.MultibodyVersion == now + 2
    assert document.Study.Density.getValueAs("kg/m^3").Value == pytest.approx(7850)


def test_a_copied_study_reads_the_same():
    made = rig()
    set_joint(
        made.study, [made.hinge, made.guide], friction=Friction(static=0.1), drive=Drive(position=MOVES)
    )
    set_joint(made.study, made.hinge, limits=Limits(max=1)).UseLimits = False
    add(made.study, TorsionSpring("Spring", joint="Hinge", stiffness=2.0))
    copy = made.document.copyObject(made.study, True)
    assert len(copy.Group) == 4 and not set(copy.Group) & set(made.study.Group)
    assert_same(load_document(copy), load_document(made.study))


def test_two_studies_are_independent_and_may_share_labels():
    made = rig()
    add(made.study, Probe("Tip", body="Arm", point=(0.2, 0, 0)))
    second = create_study(made.document, label="Second", end_time=7)
    add(second, Probe("Tip", body="Arm", point=(0.1, 0, 0)))
    assert studies(made.document) == [made.study, second]
    first_model, second_model = load_document(made.document), load_document(made.document, study="Second")
    assert (first_model.end_time, second_model.end_time) == (1, 7)
    assert [(p.name, p.point[0]) for m in (first_model, second_model) for p in m.probes] == [
        ("Tip", 0.2),
        ("Tip", 0.1),
    ]
