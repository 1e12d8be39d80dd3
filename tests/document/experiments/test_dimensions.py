"""Varying dimensions: parts are rebuilt and joined on their branch, and the document is restored."""

import cmath
import math

import FreeCAD as App
import numpy as np
import pytest
from document.experiments.linkages import FOUR_BAR, WIDTH, Linkage, elbow, four_bar, pendulum, state

import freecad_mbd as mbd
from freecad_mbd.document.experiments.designs import Design
from freecad_mbd.document.staleness import solver_off
from freecad_mbd.document.study import add, create_study, set_body, set_joint


def place(point):
    return complex(point[0], point[1]) * 1000


def resized(study, **lengths):
    return Design(study).model({f"Sizes.{name}": size / 1000 for name, size in lengths.items()})


@pytest.mark.parametrize("branch", [pytest.param(1, marks=pytest.mark.slow), -1])
@pytest.mark.parametrize(
    "lengths",
    [
        {"crank": 45},
        {"coupler": 28.5},  # nearly stretched out, where the two branches meet
        {"frame": 900, "coupler": 1000, "rocker": 150},
        {"frame": 12, "crank": 3, "coupler": 11, "rocker": 6},
    ],
)
def test_a_four_bar_keeps_its_branch_and_its_crank_angle(branch, lengths):
    model = resized(four_bar(branch), **lengths)
    knee, pin = elbow(**FOUR_BAR | lengths, branch=branch)
    assert place(model.joint("Knee").point) == pytest.approx(knee, abs=1e-7)
    assert place(model.joint("Elbow").point) == pytest.approx(pin, abs=1e-7)
    assert model.joint("Motor").initial == pytest.approx(math.pi / 2)
    assert not any("moved to close" in warning for warning in model.warnings)


def test_a_linkage_without_a_drive_turns_its_crank_only_if_it_must():
    study = four_bar(driven=False)
    assert resized(study, coupler=100).joint("Motor").initial == pytest.approx(math.pi / 2)
    model = resized(study, coupler=20)  # with the crank upright the loop is 7.7 mm short
    assert abs(place(model.joint("Elbow").point) - place(model.joint("Knee").point)) == pytest.approx(20)


@pytest.mark.parametrize(("angle", "driver"), [(0, ""), (150, "Motor"), (180, "Motor")])
def test_a_slider_crank_also_at_its_dead_centres(angle, driver):
    def slider(crank, rod):
        knee = cmath.rect(crank, math.radians(angle))
        return knee, knee.real + math.sqrt(rod**2 - knee.imag**2)

    rig, (knee, end) = Linkage(), slider(50, 200)
    rig.sheet(crank="50", rod="200")
    base, block = rig.bar("Base", 300, 0, 1), rig.bar("Block", 20, end, end + 1)
    arm, rod = rig.bar("Arm", "Sizes.crank", 0, knee), rig.bar("Rod", "Sizes.rod", knee, end)
    rig.ground(base)
    rig.joint("Slider", "Guide", base, block, (end, 0, 0), (1, 0, 0))
    for label, first, x, second in (
        ("Motor", base, 0, arm),
        ("Knee", arm, 50, rod),
        ("Pin", rod, 200, block),
    ):
        rig.pinned("Revolute", label, first, x, second, 0)
    study = create_study(rig.finish())
    if driver:
        set_joint(study, driver, drive=mbd.Drive(velocity=1))
    model = Design(study).model({"Sizes.crank": 400, "Sizes.rod": 420})
    assert place(model.joint("Pin").point) == pytest.approx(slider(400, 420)[1])


def test_a_pendulum_keeps_its_angle_and_is_weighed_again():
    model = Design(pendulum()).model({"Variables.Reach": 0.3, "Variables.Arm": 0.5})
    bar = model.body("Bar")
    assert bar.com == pytest.approx((0.55, WIDTH / 2000, 0.0025))
    assert bar.mass == pytest.approx(7850 * 0.5 * 0.01 * 0.005)


def test_a_named_constraint_of_a_linked_body():
    design = Design(four_bar(sketched=True))
    assert design.find("RockerSketch.Constraints.length") == design.find("RockerSketch.length") == ("m", 0.08)
    assert design.find("RockerSketch.Constraints[9]") == ("m", WIDTH / 1000)
    for rocker in (20, 200):
        model = design.model({"RockerSketch.length": rocker / 1000})
        assert place(model.joint("Elbow").point) == pytest.approx(elbow(100, 40, 120, rocker)[1], abs=1e-6)


@pytest.mark.parametrize("undo", [pytest.param(0, marks=pytest.mark.slow), 1])
@pytest.mark.parametrize(
    ("values", "reason"),
    [
        ({"Sizes.crank": 0.06, "RockerSketch.length": 0.13, "Study.EndTime": 2}, ""),
        ({"Sizes.coupler": 0.02}, "cannot be assembled at this size.*'Motor' in the starting position"),
        ({"Sizes.crank": 0.0}, "'Crank' cannot be rebuilt at this size"),
        ({"RockerPad.Length": 0.0}, "'RockerPad' cannot be rebuilt at this size"),
        ({"RockerSketch.length": -0.01}, "'RockerSketch'"),
        ({"Motor.Offset2.Base.z": 0.002}, "cannot be assembled"),
    ],
)
def test_the_document_is_restored_exactly(values, reason, undo):
    document = four_bar(sketched=True).Document
    document.UndoMode = undo
    document.openTransaction("Rename")
    document.Frame.Label = "Base"
    document.commitTransaction()
    before, design = state(document), Design(document)
    if reason:
        with pytest.raises(mbd.InputError, match=reason):
            design.model(values)
    else:
        assert design.model(values).end_time == 2
    assert state(document) == before
    assert mbd.load(document) == design.drawn
    assert (
        "SolveInJointCreation"
        not in App.ParamGet("User parameter:BaseApp/Preferences/Mod/Assembly").GetBools()
    )


def test_a_size_gives_the_same_model_whatever_came_before():
    design = Design(four_bar(sketched=True))
    first = design.model({"Sizes.crank": 0.05})
    design.model({"RockerSketch.length": 0.15, "Sizes.frame": 0.06})
    assert design.model({"Sizes.crank": 0.05}) == first


def test_points_follow_corners_and_centres_or_are_reported():
    study = pendulum()
    for name, point in {"End": (0.25, 0, 0), "Face": (0.25, 0.005, 0.0025), "Loose": (0.1, 0.003, 0)}.items():
        add(study, mbd.Probe(name, body="Bar", point=point))
    add(study, mbd.Probe("Bound", body="Bar", point=(0.1, 0, 0))).setExpression(
        "Point.x", "Variables.Arm / 4"
    )
    set_body(study, "Bar", mass=2)
    model = Design(study).model({"Variables.Arm": 0.4})
    along = {probe.name: probe.point[0] for probe in model.probes}
    assert along == pytest.approx({"End": 0.45, "Face": 0.45, "Loose": 0.1, "Bound": 0.15})
    told = [warning for warning in model.warnings if "changes shape" in warning]
    assert len(told) == 2 and "Point of 'Loose' stays" in told[0] and "keeps its mass" in told[1]
    assert not any("changes shape" in w for w in Design(study).model({"Variables.Reach": 0.1}).warnings)


def test_detached_frames_are_reported():
    study = four_bar()
    study.Document.Knee.Detach1 = True
    assert any("frames of 'Knee' stay" in warning for warning in resized(study, crank=50).warnings)


def test_frames_that_freecad_would_move_by_itself_stay_as_drawn():
    study = pendulum()
    study.Document.Hinge.Placement1 = App.Placement(App.Vector(20, 0, 0), App.Rotation())
    model = Design(study).model({"Variables.Arm": 0.3})
    assert model.joint("Hinge").point == pytest.approx((0.02, 0, 0))


def test_the_joints_of_a_study_are_closed_again():
    study = four_bar()
    document = study.Document
    for name, bodies in {"Knee": ("Crank", "Coupler"), "Elbow": ("Coupler", "Rocker")}.items():
        point = mbd.load(study).joint(name).point
        add(
            study,
            mbd.Revolute(f"Own{name}", bodies=bodies, point=point, axis=(0, 0, 1)),
            document.getObject(name),
        )
    model = resized(study, crank=55, rocker=100)
    knee, pin = elbow(100, 55, 120, 100)
    assert [place(model.joint(name).point) for name in ("OwnKnee", "OwnElbow")] == pytest.approx([knee, pin])


def test_a_varied_placement_sets_the_pose():
    design = Design(four_bar())
    assert design.find("Crank.Placement.Rotation.Angle") == pytest.approx(("rad", math.pi / 2))
    model = design.model({"Crank.Placement.Rotation.Angle": 3.0})
    assert place(model.joint("Elbow").point) == pytest.approx(elbow(**FOUR_BAR, angle=3.0)[1])


def test_redundant_links_that_follow_an_angle():
    """Three parallel cranks fit each other at every real size, but not on a straight way between two."""
    rig = Linkage()
    rig.sheet(span="=100 mm", arm="=50 mm", middle="=span * span / 250 mm")
    base, top = rig.bar("Base", "Sizes.span", 0, 100), rig.bar("Top", "Sizes.span", 50j, 100 + 50j)
    rig.ground(base)
    for number, x in enumerate((0, 100, 40)):
        crank = rig.bar(f"Crank{number}", "Sizes.arm", x, x + 50j)
        for name, bar, end in (("Foot", base, 0), ("Head", top, 50)):
            with solver_off():
                joint = rig.pinned("Revolute", f"{name}{number}", bar, x if number < 2 else 0, crank, end)
            if number == 2:
                joint.Detach1, joint.Placement1 = True, App.Placement(App.Vector(40, 0, 0), App.Rotation())
                joint.setExpression("Placement1.Base.x", "Sizes.middle")
    model = Design(create_study(rig.finish())).model({"Sizes.span": 0.2, "Sizes.arm": 0.03})
    assert place(model.joint("Head2").point) == pytest.approx(160 + 30j)


@pytest.mark.parametrize("rigid", [True, False])
def test_a_sub_assembly_in_another_file(tmp_path, rigid):
    inner = four_bar().Document
    inner.saveAs(str(tmp_path / "Inner.FCStd"))
    outer = Linkage("Outer")
    outer.document.saveAs(str(tmp_path / "Outer.FCStd"))
    with solver_off():
        link = outer.assembly.newObject("Assembly::AssemblyLink", "Sub")
        link.LinkedObject = inner.Assembly
        link.recompute(True)
        link.Rigid = rigid
        outer.finish()
    study = create_study(outer.document)
    if rigid:
        set_body(study, link, support="free")
    else:
        outer.ground(link)
    outer.finish()
    before = state(inner), state(outer.document)
    model = Design(study).model({"Inner#Sizes.coupler": 0.09})
    assert (state(inner), state(outer.document)) == before
    drawn = four_bar(coupler=90)
    expected = mbd.load(drawn)
    if rigid:  # where its bars overlap, the matter counts once
        first, *others = (bar.Shape for bar in drawn.Document.findObjects("Part::Box"))
        assert model.bodies[0].com == pytest.approx(np.divide(first.fuse(others).CenterOfGravity, 1000))
    else:
        assert sorted(body.com for body in model.bodies) == [
            pytest.approx(com) for com in sorted(body.com for body in expected.bodies)
        ]


def test_a_link_to_another_file_shows_its_own_size_again(tmp_path):
    parts = pendulum().Document
    parts.saveAs(str(tmp_path / "Parts.FCStd"))
    rig = Linkage()
    rig.document.saveAs(str(tmp_path / "Whole.FCStd"))
    link = rig.assembly.newObject("App::Link", "Link")
    link.LinkedObject, link.Label = parts.Bar, "Link"
    base = rig.bar("Base", 50, 200, 250)
    rig.ground(base)
    rig.pinned("Revolute", "Hinge", base, 0, link, 200)
    design = Design(create_study(rig.finish()))
    assert design.model({"Parts#Variables.Arm": 0.3}).body("Link").com[0] == pytest.approx(0.05)
    assert link.Shape.BoundBox.XLength == pytest.approx(200)
    assert design.model({"Base.Length": 0.06}).body("Link").com[0] == pytest.approx(0.1)


def test_paths_and_their_units():
    study = four_bar()
    document = study.Document
    document.Sizes.Label = "My sizes v1.2"
    document.Sizes.set("C1", "12")
    document.Sizes.set("C2", "=2 * crank")
    document.Sizes.set("C3", "=30 deg")
    spring = add(study, mbd.TorsionSpring("Spring", joint="Pivot", stiffness=3))
    set_joint(study, "Knee", friction=mbd.Friction(static=0.2))
    document.Sizes.recompute()
    design = Design(study)
    for path in ('"My sizes v1.2".crank', "<<My sizes v1.2>>.B2", "Sizes.crank", "My sizes v1.2.crank"):
        assert design.find(path) == ("m", 0.04)
    assert design.find("Sizes.C1") == ("1", 12)
    assert design.find("Sizes.C3") == ("rad", pytest.approx(math.pi / 6))
    assert design.find(f"{spring.Label}.Stiffness") == ("N m/rad", pytest.approx(3))
    assert design.model({"Spring.Stiffness": 5}).forces[0].stiffness == pytest.approx(5)
    assert design.find("Crank.mass") is None
    assert design.paths()[:2] == ['"My sizes v1.2".frame', '"My sizes v1.2".crank']
    assert "Crank.Width" in design.paths() and "Crank.Length" not in design.paths()
    for path, message in {
        "Sizes.C2": "follows the expression",
        "Crank.Length": "follows the expression",
        "Sizes.A1": "holds no number",
        "Sizes.Z9": "holds no number",
        "Sizes.crnk": "Did you mean .*crank",
    }.items():
        with pytest.raises(mbd.InputError, match=message):
            design.find(path)
    with pytest.raises(mbd.InputError, match="the same dimension"):
        design.model({"Sizes.crank": 0.05, "Sizes.B2": 0.06})
