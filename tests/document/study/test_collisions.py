"""Asking for contact between solids: `load(collide=)`, the saved study, and the natural pick."""

import json

import Mesh
import numpy as np
import Part
import pytest
from document.documents import App, by_label, close, mentions

import freecad_mbd as mbd
from freecad_mbd.cli import main
from freecad_mbd.document.experiments.designs import Design
from freecad_mbd.document.study import (
    add,
    change,
    contact_between,
    create_study,
    merge_parts,
    result_is_current,
    set_body,
    set_collision,
    set_joint,
    set_solid_contact,
)
from freecad_mbd.document.study.result_storage import write_result
from freecad_mbd.errors import InputError
from freecad_mbd.examples.building import Builder, Y, box, cylinder, fused, sphere, turned
from freecad_mbd.model.colliding_pairs import NO_LAW, colliding_pairs
from freecad_mbd.model.notices import WarningKind, kind_of
from freecad_mbd.spatial.transforms import transform_points
from freecad_mbd.sweeps.parameter_paths import locate, with_values

RUBBER = mbd.Friction(static=0.9, kinetic=0.8)


def laws(model):
    """The law of each pair of solids that collide, by their names in alphabetical order."""
    found, index = colliding_pairs(model)
    names = [solid.name for solid in model.solids]
    pairs = np.argwhere(np.triu(index != NO_LAW))
    return {" ".join(sorted((names[i], names[j]))): found[index[i, j]] for i, j in pairs}


def box_of(model, name):
    """In mm, at time zero."""
    solid = model.solid(name)
    points = 1000 * transform_points(solid.placement.transform, solid.shape.vertices)
    return [points.min(0), points.max(0)]


def gate(arm_at=(0, 0, 0)):
    """An arm that is hinged to a bracket, over a floor, with a stop that is bolted to the bracket."""
    builder = Builder()
    bracket = builder.part("Bracket", box((20, 10, 20), (0, 10, 0)), grounded=True)
    builder.part("Floor", box((400, 400, 10), (0, 0, -105)))
    stop = builder.part("Stop", box((10, 30, 10), (50, 0, -30)))
    arm = builder.part("Arm", box((100, 10, 10), (45, 0, 0)))
    builder.joint("Revolute", "Hinge", bracket, arm, axis=Y)
    builder.joint("Fixed", "Bolt", bracket, stop)
    document = builder.finish()
    arm.Placement.Base = App.Vector(*arm_at)
    return document


def room():
    document = App.newDocument()
    for name, size, corner in (
        ("Floor", (400, 400, 10), (-200, -200, -10)),
        ("Block", (40, 30, 20), (0, 0, 1)),
        ("Lid", (40, 30, 5), (0, 0, 30)),
    ):
        part = document.addObject("Part::Box", name)
        (part.Length, part.Width, part.Height), part.Placement.Base = size, corner
    document.recompute()
    study = create_study(document, end_time=0.1)
    set_body(study, ["Block", "Lid"], support="free")
    return document, study


def test_a_hinged_arm_hits_all_but_its_bracket():
    document = gate()
    model = mbd.load(document, collide="all", friction=0.25)
    assert laws(model).keys() == {"Arm Floor", "Arm Stop"}
    assert model.collisions[0].friction == mbd.Friction(static=0.25)
    assert model.replace(solids=(), collisions=()) == mbd.load(document, friction=0.25)
    assert model.solid("Floor").body == "ground"
    close(box_of(model, "Floor"), [(-200, -200, -110), (200, 200, -100)], 1e-9)


def test_a_solid_follows_the_move_that_closes_its_joint():
    model = mbd.load(gate(arm_at=(3, 0, 7)), collide=["Arm", "Floor"])
    assert [solid.name for solid in model.solids] == ["Floor", "Arm"]
    hinge, arm = np.array(model.joint("Hinge").point), model.body("Arm")
    close(np.mean(box_of(model, "Arm"), axis=0), 1000 * np.array(arm.com), 1e-6)
    close(np.linalg.norm(arm.com - hinge), 0.045, 1e-9)


def test_of_a_body_in_several_parts_only_the_one_at_the_joint_shares_it():
    document = gate()
    merge_parts(study := create_study(document), "Frame", ["Stop", "Bracket"])
    assert laws(mbd.load(study, collide="all")).keys() == {"Arm Floor", "Arm Stop"}
    own = mbd.Revolute("Own", bodies=("Frame", "Arm"), point=(0, 0.005, 0), axis=(0, 1, 0))
    by_label(document, "Hinge").Document.removeObject(by_label(document, "Hinge").Name)
    add(study, own)
    assert laws(mbd.load(study, collide=["Frame", "Arm"])).keys() == {"Arm Stop"}
    set_collision(study, jointed=True)
    assert "Arm Bracket" in laws(mbd.load(study))


def test_of_a_part_in_several_pieces_too():
    document = gate()
    by_label(document, "Bracket").Shape = Part.makeCompound(
        [box((20, 10, 20), (0, 10, 0)), box((10, 30, 10), (80, 0, -50))]
    )
    assert laws(mbd.load(document, collide=["Bracket", "Arm"])).keys() == {"Arm Bracket 2"}


def test_links_arrays_containers_booleans_and_meshes():
    document, study = room()
    array = document.addObject("App::Link", "Row")
    array.LinkedObject, array.ElementCount = document.Lid, 2
    array.ElementList[1].Placement.Base = (100, 0, 0)
    group = document.addObject("App::Part", "Group")
    group.Placement = turned((0, 100, 0), (0, 0, 1), 90)
    cut = group.newObject("Part::Cut", "Cut")
    cut.Base, cut.Tool = group.newObject("Part::Box", "Stock"), group.newObject("Part::Box", "Tool")
    cut.Tool.Placement.Base, cut.Visibility = (5, 0, 0), False
    mesh = document.addObject("Mesh::Feature", "Scan")
    mesh.Mesh, mesh.Placement.Base = Mesh.createBox(2, 4, 6), (0, 0, 90)
    document.addObject("Sketcher::SketchObject", "Plan")
    document.recompute()
    model = mbd.load(study, collide="all")
    assert len(model.solids) == 7 and not any(map(kind_of, model.warnings))
    close(box_of(model, "Group"), [(-10, 100, 0), (0, 105, 10)], 1e-9)
    close(box_of(model, "Scan"), [(-1, -2, 87), (1, 2, 93)], 1e-5)
    first, second = (model.solid(element.Label) for element in array.ElementList)
    assert first.shape is second.shape is model.solid("Lid").shape
    close(box_of(model, second.name), [(100, 0, 0), (140, 30, 5)], 1e-9)

    set_collision(study, ["Row", document.Block])
    array.ElementCount = 3
    document.recompute()
    assert len(laws(mbd.load(study))) == 3


def test_a_surface_is_refused_by_name_and_reported_among_all():
    document, study = room()
    document.addObject("Part::Plane", "Sheet")
    document.recompute()
    with pytest.raises(InputError, match=r"'Sheet'.*no thickness"):
        mbd.load(study, collide=["Block", "Sheet"])
    assert WarningKind.NO_SOLID in map(kind_of, mbd.load(study, collide="all").warnings)


@pytest.mark.parametrize(
    ("collide", "words"),
    [
        (["Arm", "Flor"], "'Flor'.*'Floor'"),
        ("Arm", "another part"),
        ([], "no part is given"),
        (True, "True"),
        (["Arm", None], "None"),
    ],
)
def test_bad_parts_are_refused_for_documents_and_model_files(collide, words, tmp_path):
    document = gate()
    mbd.save(mbd.load(document, collide="all"), path := tmp_path / "gate.json")
    for source in (document, path):
        with pytest.raises(InputError, match=words):
            mbd.load(source, collide=collide)


def test_a_model_file_with_solids_takes_collide(tmp_path):
    document, path = gate(), tmp_path / "gate.json"
    mbd.save(mbd.load(document, collide="all").replace(collisions=()), path)
    model = mbd.load(path, collide=[by_label(document, "Arm").Name, "Stop"], friction=0.5)
    assert {pair: law.friction.static for pair, law in laws(model).items()} == {"Arm Stop": 0.5}
    mbd.save(mbd.load(document), path)
    with pytest.raises(InputError, match="no solids"):
        mbd.load(path, collide="all")


def test_the_command_line_takes_lists_and_labels_with_commas(tmp_path, capsys):
    document, path = gate(), str(tmp_path / "gate.FCStd")
    by_label(document, "Stop").Label = "Stop, left"
    document.saveAs(path)
    assert main(["dof", path, "--json", "--collide", "Arm,Floor", "--collide", "Stop, left"]) == 0
    assert json.loads(capsys.readouterr().out)["dof"] == 1
    assert main(["dof", path, "--collide", "Arm,Flor"]) != 0
    assert "'Floor'" in capsys.readouterr().err


def test_lock_others_holds_a_driven_arm_s_links_but_not_what_it_pushes():
    builder = Builder()
    base = builder.part("Base", box((300, 10, 20), (0, 20, 0)), grounded=True)
    names = "Upper", "Fore", "Hand", "Latch"
    upper, fore, hand, latch = (builder.part(n, box((40, 8, 8), (50 * i, 0, 0))) for i, n in enumerate(names))
    for index, (first, second) in enumerate(((base, upper), (upper, fore), (fore, hand), (base, latch))):
        builder.joint("Revolute", f"Pin{index}", first, second, (50 * index - 20, 0, 0), Y)
    set_joint(study := create_study(builder.finish()), "Pin0", drive=mbd.Drive(velocity=1))
    model = mbd.load(study, collide="all", lock="others")
    assert [bool(joint.drives) for joint in model.joints] == [True, True, True, False]


def test_parts_that_all_stand_still_are_a_surprise():
    model = mbd.load(gate(), collide=["Floor", "Bracket"])
    assert not model.collisions and WarningKind.ON_STILL_PARTS in map(kind_of, model.warnings)


def test_the_fewer_parts_the_stronger_the_law():
    _, study = room()
    set_collision(study, ["Block", "Lid"], name="Few", restitution=0.5)
    set_collision(study, excluded=[("Floor", "Lid")], friction=RUBBER)
    assert {pair: law.name for pair, law in laws(mbd.load(study, collide="all")).items()} == {
        "Block Lid": "Few",
        "Block Floor": "Collision",
    }
    obj = set_solid_contact(study, "Lid", "Floor", restitution=0.25)
    assert set_solid_contact(study, "Floor", "Lid") == obj
    law = laws(mbd.load(study, friction=0.1))["Floor Lid"]
    assert (law.name, law.friction, law.restitution) == ("Lid_Floor", RUBBER, 0.25)


def test_renames_deletions_and_copies_are_followed(reopen):
    document, study = room()
    obj = add(study, mbd.Collision("Pile", solids=["Floor", "Block", "Lid"], excluded=[("Lid", "Block")]))
    set_solid_contact(study, "Block", "Floor")
    document.Block.Label = "Brick"
    expected = {"Brick Floor", "Floor Lid"}
    assert laws(mbd.load(study)).keys() == expected
    assert laws(mbd.load(document.copyObject([study, *study.Group])[0])).keys() == expected
    with pytest.raises(InputError, match="'Brik'"):
        change(study, obj, mbd.Collision("Other", solids=["Floor", "Brik"], restitution=1))
    assert (obj.Label, obj.Restitution) == ("Pile", 0)

    document = reopen(document)
    study = document.getObject("Study")
    assert laws(mbd.load(study)).keys() == expected
    document.removeObject("Lid")
    assert mentions(mbd.load(study).faults, "Pile", "Lid")
    set_collision(study, into=document.getObject("Collision"))
    assert not mentions(mbd.load(study).faults, "Pile")


def test_a_result_stays_current_until_a_shape_changes(reopen):
    document, study = room()
    odd = document.addObject("Part::Feature", "Odd")
    odd.Shape = fused(cylinder(7 / 3, (0, 0, 0), (1, 2, 30)), sphere(10 / 3), holes=[box((1 / 3, 9, 9))])
    odd.Placement = turned((100 / 3, 90, 50), (1, 2, 3), 100 / 7)
    document.addObject("Part::Feature", "Spline").Shape = cylinder(5 / 3, (90, 0, 0), (91, 0, 9)).toNurbs()
    document.recompute()
    result = mbd.simulate(mbd.load(study))
    set_collision(study)
    write_result(study, result, mbd.load(study))
    document = reopen(document)
    study = document.getObject("Study")
    assert result_is_current(study)
    document.Floor.Length = 400.001
    assert not result_is_current(study)


def test_sweeps_rebuild_the_shapes_and_vary_the_friction():
    _, study = room()
    set_collision(study)
    design = Design(study)
    close(box_of(design.model({"Floor.Length": 0.5}), "Floor")[1], (300, 200, 0), 1e-9)
    varied = with_values(design.drawn, {locate(design.drawn, "Collision.friction"): 0.75})
    assert laws(varied)["Block Floor"].friction == mbd.Friction(static=0.75)
    design.write({"Collision.friction": 0.75})
    assert mbd.load(study).collisions == varied.collisions


@pytest.mark.slow
@pytest.mark.parametrize("face", ["", "Face5", "Face6", "Face1"])
def test_a_block_lands_on_a_table_whichever_face_was_picked_and_falls_off_its_edge(face):
    document = App.newDocument()
    table, block = (document.addObject("Part::Box", name) for name in ("Table", "Block"))
    table.Length = table.Width = 100
    block.Placement.Base = (45, 45, 15)
    document.recompute()
    study = create_study(document, end_time=0.3)
    set_body(study, block, support="free", velocity=(0.4, 0, 0))
    add(study, contact_between(study, "Touch", (block, face), (table, "Face6")))
    result = mbd.simulate(mbd.load(study))
    on_top = (result.time > 0.04) & (result.time < 0.11)
    assert result["Block.z"][on_top] == pytest.approx(0.015, abs=2e-6)
    assert result["Block.z"][-1] < -0.05
