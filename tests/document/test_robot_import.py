"""A URDF file as a document, which must give the model that the file does."""

import math

import FreeCAD as App
import numpy as np
import pytest
from peers import robots_folder
from robots import ARM, MESHES, changed_arm, meshed_arm

import freecad_mbd as mbd
from freecad_mbd.document.robot_import import import_robot
from freecad_mbd.document.study import edit_joint
from freecad_mbd.document.study.study_reader import read_study
from freecad_mbd.document.tessellation import design_meshes
from freecad_mbd.exchange.urdf.robot_solids import robot_meshes
from freecad_mbd.model.parameters import Record, parameters

# What only a document has, and the radius that it finds for a bearing that has nothing but drag.
OF_DOCUMENTS = ("alias", "made_from", "radius")


def assert_same(one, other, place=""):
    if isinstance(one, Record):
        assert type(one) is type(other), place
        for key in parameters(type(one)).keys() - OF_DOCUMENTS:
            assert_same(getattr(one, key), getattr(other, key), f"{getattr(one, 'name', place)} {key}")
    elif isinstance(one, tuple):
        for pair in zip(one, other, strict=True):
            assert_same(*pair, place)
    else:
        assert one == (pytest.approx(other, abs=1e-11) if isinstance(one, float) else other), place


def assert_read_back(path, folder, floating=False):
    document, wanted = import_robot(path, floating=floating).Document, mbd.load(path, floating=floating)
    document.saveAs(str(folder / "robot.FCStd"))
    before = mbd.load(document)
    App.closeDocument(document.Name)
    for model in (before, mbd.load(folder / "robot.FCStd")):
        assert_same(model.replace(name="", warnings=()), wanted.replace(name="", warnings=()))


@pytest.mark.parametrize("floating", [False, True])
@pytest.mark.parametrize(
    "changes",
    [
        (),
        ('"revolute"', '"continuous"'),
        ('"revolute"', '"planar"'),
        ('"revolute"', '"floating"'),
        ('lower="-1" upper="1.2"', 'lower="3" upper="6"'),
        ('lower="-1" upper="1.2"', 'lower="7" upper="9"'),
        ('<mimic joint="grip"', '<mimic joint="flange"'),
        (
            '"shoulder"',
            '"é.1 &lt;a&gt;"',
            '"arm"',
            '"é.1 &lt;a&gt;"',
            '"left"',
            '"ground"',
            '"right"',
            '"Link"',
        ),
    ],
)
def test_the_document_gives_the_model_of_the_file(tmp_path, changes, floating):
    assert_read_back(changed_arm(tmp_path, *changes), tmp_path, floating)


@pytest.mark.parametrize("robot", ["ur_description/urdf/ur5_robot.urdf", "panda_description/urdf/panda.urdf"])
def test_published_robots(tmp_path, robot):
    assert_read_back(robots_folder() / robot, tmp_path)


@pytest.mark.parametrize("name", MESHES)
def test_visual_shapes_are_shown_and_collision_shapes_touch(tmp_path, name):
    path = meshed_arm(tmp_path, f"package://shop/meshes/{name}")
    study = import_robot(path)
    for meshes in (design_meshes(read_study(study)), robot_meshes(path, mbd.load(path))):
        corners = meshes["arm"].reshape(-1, 3)
        assert [*corners.min(0), *corners.max(0)] == pytest.approx([0.25, 0, 0.4, 0.35, 0.2, 0.7], abs=1e-6)
        assert meshes["ground"][..., 2].max() == pytest.approx(0.4)
    solids = mbd.load(study, collide="all").solids
    assert [solid.name for solid in solids] == ["base", "arm"]
    assert solids[1].as_body(1).com == pytest.approx((0.525, 0.05, 0.475), abs=1e-6)


def test_a_mesh_that_is_missing_is_named_and_the_collision_shape_shows(tmp_path):
    path = changed_arm(tmp_path, '<box size="0.5 0.04 0.04"/>', '<mesh filename="lost.stl"/>')
    study = import_robot(path)
    assert "The mesh 'lost.stl' cannot be read" in study.Description
    assert study.Document.getObjectsByLabel("arm collision")[0].Visibility


def test_a_part_that_is_moved_by_hand_moves_its_joint():
    study = import_robot(ARM)
    turn = App.Placement(App.Vector(), App.Rotation(App.Vector(0, 1, 0), 30), App.Vector(0, 0, 400))
    for part in study.Document.findObjects("App::Part"):
        if part.Label in ("arm", "left", "right", "tool0"):
            part.Placement = turn * part.Placement
    model = mbd.load(study)
    assert model.joint("shoulder").initial == pytest.approx(math.radians(30))
    assert_same(model.probes, mbd.set_joints(mbd.load(ARM), {"shoulder": "30 deg"}).probes)


def test_two_robots_in_one_document_have_a_study_each():
    first = import_robot(ARM)
    second = import_robot(ARM, first.Document, floating=True)
    assert [mbd.mobility(mbd.load(study)).dof for study in (first, second)] == [2, 8]


def test_a_bad_file_leaves_no_document(tmp_path):
    before = set(App.listDocuments())
    with pytest.raises(mbd.InputError, match="no link 'x'"):
        import_robot(changed_arm(tmp_path, '<parent link="base"/>', '<parent link="x"/>'))
    assert set(App.listDocuments()) == before


@pytest.mark.slow
def test_clashes_of_a_robots_file():
    driven = mbd.load(ARM, lock=["grip"]).with_joint("shoulder", drive=mbd.Drive(velocity=1))
    times = [
        clash.start for clash in mbd.clashes(ARM, model=driven).clashes if {*clash.parts} == {"arm", "base"}
    ]
    assert times == pytest.approx([np.arcsin(0.3 / 0.5)], abs=2e-3)


def test_a_joint_keeps_its_ratings_when_its_stops_are_cleared():
    study = import_robot(ARM)
    for end in ({"min": None}, {"max": None}, {"max": 0.5}):
        limits = mbd.load(study).joint("shoulder").limits.replace(**end)
        edit_joint(study, "shoulder", limits=limits)
        assert mbd.load(study).joint("shoulder").limits == limits
    assert limits == mbd.Limits(max=0.5, effort=20, velocity=3)
    App.closeDocument(study.Document.Name)


def test_an_export_tells_that_collision_shapes_are_left_out(tmp_path):
    study = import_robot(ARM)
    notes = mbd.export(study, tmp_path / "arm.urdf").notes
    App.closeDocument(study.Document.Name)
    assert "not from <collision>" in notes[-1] and notes == mbd.export(ARM, tmp_path / "file.urdf").notes
