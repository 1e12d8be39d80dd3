"""Loads into FEM: meshed by gmsh and solved by CalculiX, against closed forms."""

import json
import math
import zipfile

import numpy as np
import pytest
from document.fem.calculix import input_file, of_type, section, solved
from document.scenes import App, design_of, hinged_bar, whirling_arm

import freecad_mbd as mbd
from freecad_mbd import examples
from freecad_mbd.cli import main
from freecad_mbd.document.study import add, contact_between, create_study, set_body, set_joint, studies
from freecad_mbd.examples.building import FRONT, ORIGIN, Builder, X, Z, box, link, sphere, turned

STEEL = 7850.0


def bar(length=500):
    return box((length, 10, 10), (length / 2, 0, 0))


def applied(analysis, name=""):
    """The force (N) and the moment about the origin (N m) of the force objects, as FEM reads them."""
    wrench = np.zeros(6)
    for obj in of_type(analysis, "Fem::ConstraintForce"):
        if obj.Label.startswith(name):
            faces = [part.Shape.getElement(face) for part, names in obj.References for face in names]
            centre = np.average([tuple(f.CenterOfMass) for f in faces], 0, [f.Area for f in faces]) / 1000
            force = obj.Force.getValueAs("N").Value * np.array(obj.DirectionVector)
            wrench += np.append(force, np.cross(centre, force))
    return wrench


@pytest.mark.slow
def test_a_spinning_bar(tmp_path):
    found = mbd.fem_analysis(hinged_bar(bar()), "Bar")
    assert found.loads[0].force == pytest.approx((-981.25, 0, 0), abs=1e-4)
    solution = solved(found.analysis, tmp_path)
    assert section(solution, 250)[0] == pytest.approx(7.36, rel=0.005)
    assert solution.reaction < 0.001 * 981.25


@pytest.mark.parametrize("linked", [False, True], ids=["placed", "linked"])
def test_a_reaction_is_given_in_the_parts_axes(linked, tmp_path, reopen):
    study = hinged_bar(bar(100), 90, "0", linked)
    tip = np.add((0, 0.1, 0), (0.03, 0.05, 0.01) if linked else 0)
    add(study, mbd.Force("Pull", body="Bar", point=tip, vector=(-300, -400, 0)))
    found = mbd.fem_analysis(study, "Bar", time=0)
    pin = next(load for load in found.loads if load.name == "Pin")
    assert pin.force == pytest.approx((400, -300, 0), abs=1e-6)
    name = found.analysis.Name
    analysis = reopen(study.Document).getObject(name)
    assert applied(analysis, "Pin") == pytest.approx([400, -300, 0, 0, 0, -30], abs=1e-6)
    if not linked and App.Version()[1] != "0":  # CalculiX is in the newer environment alone
        solution = solved(analysis, tmp_path)
        axial, slope, _ = section(solution, 50)
        assert axial == pytest.approx(-400 / 100, rel=0.01)
        assert slope == pytest.approx(-300 * 50 / (1e4 / 12), rel=0.01)
        assert solution.reaction < 0.001 * 500


@pytest.mark.slow
def test_a_bar_that_is_spun_up_bends_under_its_inertia(tmp_path):
    alpha, length = 2000.0, 0.3
    found = mbd.fem_analysis(hinged_bar(bar(300), drive=f"{alpha / 2} * t^2"), "Bar", time=0)
    solution, line = solved(found.analysis, tmp_path), STEEL * 1e-4 * alpha
    for x in (0.075, 0.15):
        moment = line * (length - x) ** 2 * (2 * length + x) / 6
        assert section(solution, 1000 * x)[1] == pytest.approx(1000 * moment / (1e4 / 12), rel=0.02)
    assert solution.reaction < 0.001 * line * length**2 / 2


@pytest.mark.slow
def test_a_connecting_rod(tmp_path):
    """With the crank square to the stroke the rod does not turn, and has only angular acceleration."""
    crank, length, speed = 0.05, 0.2, 200.0
    lean = math.asin(crank / length)
    wrist = (1000 * length * math.cos(lean), 0, 0)
    builder = Builder()
    frame = builder.part("Frame", box((10, 10, 10), (0, 60, 0)), grounded=True)
    arm = builder.part("Crank", box((10, 10, 50), (0, 30, 25)))
    shape = link(200, 10, (-5, 5), (0, 200), 2)
    rod = builder.part("Rod", shape, turned((0, 0, 50), FRONT, -math.degrees(lean)))
    piston = builder.part("Piston", box((20, 10, 20), (0, 30, 0)), turned(wrist, Z, 0))
    motor = builder.joint("Revolute", "Motor", frame, arm, ORIGIN, FRONT)
    builder.joint("Cylindrical", "BigEnd", arm, rod, (0, 0, 50), FRONT)
    builder.joint("Ball", "SmallEnd", rod, piston, wrist, FRONT)
    builder.joint("Slider", "Guide", frame, piston, ORIGIN, X, at2=wrist)
    study = create_study(builder.finish(), analysis="kinematic", gravity=ORIGIN, end_time=0.001)
    set_joint(study, motor, drive=mbd.Drive(position=f"{speed} * t"))
    found = mbd.fem_analysis(study, rod, time=0)
    assert abs(found.angular_acceleration[1]) == pytest.approx(speed**2 * math.tan(lean), rel=1e-6)
    assert all(load.determined for load in found.loads)
    # A beam on two pins, whose load goes linearly from one end's acceleration to the other's.
    big, small = (speed**2 * crank * share for share in (math.cos(lean), -math.tan(lean) * math.sin(lean)))
    moment = STEEL * 1e-4 * (big + small) * length**2 / 16
    solution = solved(found.analysis, tmp_path)
    assert abs(section(solution, 100)[2]) == pytest.approx(1000 * moment / (1e4 / 12), rel=0.02)
    assert solution.reaction < 0.005 * max(np.linalg.norm(load.force) for load in found.loads)


@pytest.mark.slow
def test_a_bore_carries_a_torque_and_a_tilting_moment(tmp_path):
    study = whirling_arm(None, "0", gravity=ORIGIN, end_time=0.02)
    add(study, mbd.Force("Push", body="Arm", point=(0.2, 0, 0), vector=(0, 50, -80)))
    found = mbd.fem_analysis(study, "Arm")
    (arm,) = study.Document.getObjectsByLabel("Arm")
    (face,) = next(load.faces for load in found.loads if load.name == "Hinge")
    assert arm.Shape.getElement(face).Surface.Radius == pytest.approx(6)
    assert applied(found.analysis, "Hinge") == pytest.approx([0, -50, 80, 0, -16, -10], abs=1e-6)
    solution = solved(found.analysis, tmp_path)
    assert section(solution, 100)[1:] == pytest.approx(np.array([-50, 80]) * 100 / (1e4 / 12), rel=0.01)
    assert solution.reaction < 0.01 * math.hypot(50, 80)


def test_a_pin_presses_on_one_half_of_its_bore_and_fem_can_write_it(tmp_path):
    found = mbd.fem_analysis(whirling_arm(None, "100 * t", gravity=ORIGIN, end_time=0.02), "Arm")
    (force,) = of_type(found.analysis, "Fem::ConstraintForce")
    faces = [part.Shape.getElement(face) for part, names in force.References for face in names]
    assert sum(face.Area for face in faces) == pytest.approx(math.pi * 6 * 10, rel=1e-6)
    assert all(face.CenterOfMass.x < 0 for face in faces)
    deck = input_file(found.analysis, tmp_path).read_text()
    assert all(word in deck for word in ("CENTRIF,10000,", "GRAV", "*CLOAD", "*DENSITY", "*BOUNDARY"))


@pytest.mark.slow
def test_a_contact_bears_where_it_touches_and_the_studys_mass_is_used():
    builder = Builder()
    floor = builder.part("Floor", box((200, 200, 20), (0, 0, -10)), grounded=True)
    ball = builder.part("Ball", sphere(15), turned((0, 0, 15), X, 90))
    study = create_study(builder.finish(), end_time=0.01, step=0.01)
    set_body(study, ball, support="free", mass=2)
    add(study, contact_between(study, "Rest", ball, (floor, "Face6"), simple=True))
    found = mbd.fem_analysis(study, ball)
    assert found.loads[0].point == pytest.approx((0, -0.015, 0), abs=1e-9)
    assert applied(found.analysis) == pytest.approx([0, 2 * 9.81, 0, 0, 0, 0], abs=1e-4)
    (material,) = of_type(found.analysis, "Fem::MaterialCommon")
    density = App.Units.Quantity(material.Material["Density"]).getValueAs("kg/m^3").Value
    assert density == pytest.approx(2 / (4 / 3 * math.pi * 0.015**3))


def test_the_worst_instant_is_found_and_it_is_one_undo_step():
    study = hinged_bar(bar(100), drive="0", end_time=1, step=0.05)
    add(
        study,
        mbd.Force(
            "Pull", body="Bar", point=(0.1, 0, 0), vector=(1, 0, 0), magnitude="50 * sin(pi * t / 0.7)^2"
        ),
    )
    document = study.Document
    document.UndoMode = 1
    before = design_of(document)
    with pytest.raises(mbd.Cancelled):
        mbd.fem_analysis(study, "Bar", progress=lambda share, text: "loads" in text and share > 0.6)
    assert design_of(document) == before
    found = mbd.fem_analysis(study, "Bar", faces={"Pull": "Face6"})
    assert found.time == pytest.approx(0.35)
    assert {load.name: load.faces for load in found.loads} == {"Pin": ("Face1",), "Pull": ("Face6",)}
    assert design_of(document)[: len(before)] == before
    assert document.UndoNames == ["FEM analysis"]
    document.undo()
    assert design_of(document) == before


def struck_bar():
    """A pull of 1000 N for a millisecond or so, between two samples."""
    study = hinged_bar(bar(100), drive="0", end_time=1, step=0.1)
    pulse = "10 + 1000 * exp(-((t - 0.637) / 0.0005)^2)"
    add(study, mbd.Force("Pull", body="Bar", point=(0.1, 0, 0), vector=(1, 0, 0), magnitude=pulse))
    return study


def pull_of(found):
    return next(math.hypot(*load.force) for load in found.loads if load.name == "Pull")


@pytest.mark.parametrize("is_given", [False, True])
def test_the_instant_may_lie_between_samples(is_given):
    study = struck_bar()
    result = mbd.simulate(mbd.load(study)) if is_given else None
    worst = mbd.fem_analysis(study, "Bar", result)
    assert (worst.time, pull_of(worst)) == pytest.approx((0.637, 1010), rel=1e-5)
    chosen = mbd.fem_analysis(study, "Bar", result, time=0.6375)
    assert (chosen.time, pull_of(chosen)) == pytest.approx((0.6375, 10 + 1000 / math.e), rel=1e-5)


def test_the_worst_instant_may_be_just_before_a_jump():
    study = hinged_bar(bar(100), drive="0", end_time=1, step=0.1)
    ramp = "100 * t * (t < 0.77)"
    add(study, mbd.Force("Pull", body="Bar", point=(0.1, 0, 0), vector=(1, 0, 0), magnitude=ramp))
    assert pull_of(mbd.fem_analysis(study, "Bar")) == pytest.approx(77, rel=1e-6)


def test_a_result_of_other_loads_is_not_replaced_by_the_studys_own():
    study = struck_bar()
    model = mbd.load(study)
    result = mbd.simulate(model.replace(forces=[model.forces[0].replace(magnitude="50 * t")]))
    found = mbd.fem_analysis(study, "Bar", result)
    assert found.time == 1 and any("does not give this run again" in text for text in found.warnings)


def test_bad_input_is_named():
    study = hinged_bar(bar(100))
    for part, settings, text in [
        ("Base", {}, "stands still"),
        ("Baar", {}, "Did you mean 'Bar'"),
        ("Bar", {"time": 5}, "ends at 0.01 s"),
        ("Bar", {"time": -1}, "at least 0"),
        ("Bar", {"faces": {"Pin": ["Face9"]}}, "Face1 to Face6"),
        ("Bar", {"faces": {"Pim": ["Face1"]}}, "Did you mean 'Pin'"),
    ]:
        with pytest.raises(mbd.InputError, match=text):
            mbd.fem_analysis(study, part, **settings)
    assert not study.Document.findObjects("Fem::FemAnalysis")


@pytest.mark.slow
def test_the_command_writes_a_copy_and_warns_of_undetermined_reactions(tmp_path, capsys):
    design, copy = tmp_path / "four-bar.FCStd", tmp_path / "loaded.FCStd"
    examples.write("four-bar", design)
    saved = design.read_bytes()
    assert main(["fem", design, "--part", "Coupler", "--out", design]) == 2
    assert "the design itself" in capsys.readouterr().err
    assert main(["fem", design, "--part", "Coupler", "--time", "0.01", "--out", copy, "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert found["time"] == 0.01 and found["imbalance"] < 1e-3
    assert any("does not determine" in warning for warning in found["warnings"])
    assert design.read_bytes() == saved
    assert "GuiDocument.xml" in zipfile.ZipFile(copy).namelist()
    document = App.openDocument(str(copy))
    assert document.findObjects("Fem::FemAnalysis")[0].Label == found["analysis"]
    assert mbd.load(studies(document)[0]).bodies == mbd.load(design).bodies


def test_a_copy_in_another_folder_still_finds_the_linked_files(tmp_path):
    library = App.newDocument()
    source = library.addObject("Part::Feature", "Bar")
    source.Shape = bar(100)
    library.saveAs(str(tmp_path / "library.FCStd"))
    document = hinged_bar(bar(100), linked=True).Document
    document.saveAs(design := str(tmp_path / "design.FCStd"))
    document.Link.LinkedObject = source
    document.save()
    for name in (document.Name, library.Name):
        App.closeDocument(name)
    (tmp_path / "far").mkdir()
    assert main(["fem", design, "--part", "Bar", "--out", tmp_path / "library.FCStd"]) == 2
    assert main(["fem", design, "--part", "Bar", "--out", tmp_path / "far" / "copy.FCStd"]) == 0
    assert mbd.load(tmp_path / "far" / "copy.FCStd").body("Bar").mass == pytest.approx(STEEL * 1e-5)


def test_the_analysis_is_no_part_of_a_design_that_has_no_assembly():
    document = App.newDocument()
    for name, centre in (("Block", ORIGIN), ("Other", (100, 0, 0))):
        document.addObject("Part::Feature", name).Shape = box((20, 20, 20), centre)
    study = create_study(document, end_time=0.01, step=0.01, gravity=ORIGIN)
    set_body(study, "Block", support="free", angular_velocity=(0, 0, 50))
    model = mbd.load(study)
    assert mbd.fem_analysis(study, "Block").imbalance < 1e-9
    assert mbd.load(study) == model
