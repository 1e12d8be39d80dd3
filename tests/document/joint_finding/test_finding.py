"""Find Joints from the API and the command line: files, choices, edits and bad input."""

import json
import math
import zipfile
from importlib import import_module

import numpy as np
import pytest
from document.joint_finding import machines

import freecad_mbd as mbd
from benchmarks.found_joints import EXAMPLES, score
from freecad_mbd import examples
from freecad_mbd.cli import main
from freecad_mbd.document.readers import choose_assembly
from freecad_mbd.document.session import App, Part, opened
from freecad_mbd.document.study import create_study, set_body, studies
from freecad_mbd.examples.building import box, fused, pin


@pytest.fixture
def step_file(tmp_path):
    with opened(examples.path("slider-crank")) as document:
        import_module("Import").export([choose_assembly(document)], str(tmp_path / "machine.step"))
    return tmp_path / "machine.step"


def exported(document, path):
    import_module("Import").export(document.Objects, str(path))
    App.closeDocument(document.Name)
    return path


def kinds(found):
    return sorted(joint.type for joint in found.joints)


def test_a_step_export_of_the_slider_crank_moves_as_its_formula_says(step_file):
    model = mbd.load(step_file, find_joints=True)
    pivot, crank_pin, wrist = (model.joint(n).point for n in ("Frame_Crank", "Crank_Rod", "Slider_Rod"))
    (x, _, z), (dx, _, dz) = np.subtract(crank_pin, pivot), np.subtract(wrist, crank_pin)
    driven = model.with_joint("Frame_Crank", drive=mbd.Drive(velocity=2 * math.pi))
    result = mbd.simulate(driven, analysis="kinematic", end=1, step=0.05)
    angle = math.atan2(z, x) - 2 * math.pi * result.time  # a turn about +Y takes z towards x
    radius, offset = math.hypot(x, z), z + dz
    travel = radius * np.cos(angle) + np.sqrt(dx**2 + dz**2 - (radius * np.sin(angle) - offset) ** 2)
    assert result["Frame_Slider.position"] == pytest.approx(travel - travel[0], abs=1e-8)
    assert not App.listDocuments().keys() & {"Imported"}


def test_the_solids_of_a_step_file_with_one_part_are_its_parts(tmp_path):
    document = machines.document_of({"All": Part.makeCompound(list(machines.four_bar().values()))})
    with pytest.raises(mbd.InputError, match=r"'All' is the only part.*Explode compound"):
        mbd.find_joints(document)
    assert kinds(mbd.find_joints(exported(document, tmp_path / "one.stp"))) == ["revolute"] * 4


def test_assembly4_parts_are_links_in_a_model():
    document = machines.document_of(machines.scotch_yoke())
    model = document.addObject("App::Part", "Model")
    model.Type = "Assembly"
    for part in document.findObjects("Part::Feature"):
        link = model.newObject("App::Link", f"Linked{part.Name}")
        link.LinkedObject, link.Placement = part, App.Placement(App.Vector(5, 6, 7), App.Rotation(10, 20, 30))
    document.recompute()
    found = mbd.find_joints(document)
    assert kinds(found) == ["pin_slot", "prismatic", "revolute"]
    assert found.parts == ("LinkedA", "LinkedB", "LinkedC")
    assert mbd.mobility(mbd.load(document, find_joints=True)).dof == 1


def test_loading_leaves_an_open_document_as_it_was():
    document = machines.document_of(machines.four_bar())
    before = [obj.Name for obj in document.Objects]
    assert len(mbd.load(document, find_joints=True).joints) == 4
    assert [obj.Name for obj in document.Objects] == before


def pendulum():
    """A parametric post with a stud, and a bar on it."""
    document = App.newDocument("Pendulum")
    post, stud = document.addObject("Part::Box", "Post"), document.addObject("Part::Cylinder", "Stud")
    post.Length, post.Width, post.Height = 200, 200, 20
    stud.Radius, stud.Height, stud.Placement.Base = 5, 30, App.Vector(50, 50, 0)
    document.addObject("Part::MultiFuse", "Frame").Shapes = [post, stud]
    bar, bore = document.addObject("Part::Feature", "Bar"), Part.makeCylinder(5, 40, App.Vector(50, 50, 0))
    bar.Shape = Part.makeCompound([box((100, 20, 10), (90, 50, 25)).cut(bore)])
    document.recompute()
    return document


def test_accepted_joints_follow_edits_and_are_saved(reopen):
    document = pendulum()
    mbd.accept_joints(create_study(document), mbd.find_joints(document))
    document = reopen(document)
    document.Stud.Placement.Base = App.Vector(120, 80, 0)
    document.recompute()
    model = mbd.load(document)
    assert model.joint("Frame_Bar").point[:2] == pytest.approx((0.12, 0.08))
    # The bar goes along with its stud. Its centre of mass is that of the box less the bore.
    hole = math.pi * 25
    assert model.body("Bar").com[0] == pytest.approx(0.12 + 0.04 * 2000 / (2000 - hole))


def test_only_what_is_missing_is_proposed():
    document = machines.document_of(machines.four_bar())
    study, found = create_study(document), mbd.find_joints(document)
    last = found.joints[-1]
    mbd.accept_joints(study, found.untick(last.name))
    (again,) = mbd.find_joints(study)
    assert (again.type, again.point) == ("revolute", pytest.approx(last.point))
    mbd.accept_joints(study, [again])
    assert not len(mbd.find_joints(study)) and mbd.mobility(mbd.load(study)).dof == 1


def test_an_assembly_with_all_its_joints_needs_no_more():
    assert not mbd.find_joints(examples.path("scissor-lift")).ticked


@pytest.mark.parametrize(
    ("kind", "freedoms"), [("cylindrical", 2), ("spherical", 3), ("fixed", 0), ("planar", 3)]
)
def test_a_proposal_can_be_given_another_type(kind, freedoms):
    document = pendulum()
    study = create_study(document)
    mbd.accept_joints(study, mbd.find_joints(study).tick("Frame_Bar", kind))
    assert mbd.mobility(mbd.load(study)).dof == freedoms


def test_the_ground_is_chosen_or_named_or_taken_from_the_study():
    def ground(source, **choices):
        return [p.parts[0] for p in mbd.find_joints(source, **choices) if p.type == "ground"]

    document = machines.document_of(machines.four_bar())
    assert ground(document, ground="C") == ground(document, ground=document.C) == ["C"]
    document.D.Label = "Main frame"
    assert ground(document) == ["Main frame"]
    set_body(study := create_study(document), "B", support="grounded")
    assert ground(study) == []
    with pytest.raises(mbd.InputError, match="no part 'Lid'"):
        mbd.find_joints(document, ground="Lid")


def test_a_pin_that_is_the_ground_stays_a_pivot():
    document = machines.document_of(
        {"Bar": machines.bar((0, 0), (90, 0), (0, 8)), "Pin": pin(5, 0, 0, (-4, 12))}
    )
    assert kinds(mbd.find_joints(document)) == []
    assert kinds(mbd.find_joints(document, ground="Pin")) == ["revolute"]


def test_parts_that_do_not_fit_are_loose():
    """The bore is half as wide again as the stud."""
    stud = fused(machines.wall(), pin(5, 0, 0, (0, 20)))
    found = mbd.find_joints(
        machines.document_of({"A": stud, "B": machines.bar((0, 0), (90, 0), (5, 13), (7.5, 0))})
    )
    assert not len(found) and found.loose == ("A", "B") and "Nothing holds" in str(found)


def test_it_can_be_cancelled_and_a_refusal_adds_nothing():
    document = machines.document_of(machines.four_bar())
    with pytest.raises(mbd.Cancelled):
        mbd.find_joints(document, progress=lambda share, activity: True)
    study, found = create_study(document), mbd.find_joints(document)
    document.removeObject("D")
    with pytest.raises(mbd.InputError, match="'D'"):
        mbd.accept_joints(study, found)
    assert not study.Group


@pytest.mark.parametrize("text", ["", "ISO-10303-21;\nHEADER;", "not STEP at all"])
def test_a_damaged_step_file_is_named(text, tmp_path):
    (tmp_path / "bad.step").write_text(text)
    before = set(App.listDocuments())
    with pytest.raises(mbd.InputError, match=r"bad\.step"):
        mbd.load(tmp_path / "bad.step", find_joints=True)
    assert set(App.listDocuments()) == before


def test_the_command_line_lists_ticks_and_saves(step_file, tmp_path, capfd):
    out = tmp_path / "machine.FCStd"
    choices = ["--untick", "Slider_Rod", "--tick", "Crank_Rod=spherical", "--out", out, "--json"]
    assert main(["joints", step_file, *choices]) == 0
    listed = {p["name"]: p["ticked"] for p in json.loads(capfd.readouterr().out)["proposals"]}
    assert listed["Frame_Crank"] and not listed["Slider_Rod"]
    assert mbd.mobility(mbd.load(out)).dof == 1 + 3 + 1
    assert b'value="true"' in zipfile.ZipFile(out).read("GuiDocument.xml")
    assert main(["joints", step_file, "--untick", "Crank"]) == 2
    assert "no proposal 'Crank'" in capfd.readouterr().err


def test_any_command_takes_found_joints_and_leaves_the_file(tmp_path, capfd):
    document, path = machines.document_of(machines.four_bar()), tmp_path / "linkage.FCStd"
    document.saveAs(str(path))
    App.closeDocument(document.Name)
    capfd.readouterr()
    assert main(["dof", path, "--find-joints", "--json"]) == 0
    printed = capfd.readouterr()
    assert json.loads(printed.out)["dof"] == 1 and "A_B (revolute)" in printed.err
    with opened(path) as saved:
        assert not studies(saved)


@pytest.mark.parametrize("name", [name for name in EXAMPLES.split() if name != "planetary-gear"])
def test_the_joints_of_the_examples_are_found_without_their_names(name):
    """The planetary gear's carrier is drawn without a bearing."""
    recovered, drawn, false, is_ground_right = score(name, is_verbose=False, is_nameless=True)
    assert (recovered, false, is_ground_right) == (drawn, 0, 1)
