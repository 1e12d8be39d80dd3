"""Mechanisms with known answers, from a document to its freedoms and its motion."""

import math

import numpy as np
import Part
import pytest
from document.readers.rigs import ASKEW, ELSEWHERE, Rig, X, Y, along, at, copy_in, set_density
from pytest import approx

import freecad_mbd as mbd

G = 9.81


def counts(source):
    mobility = mbd.mobility(mbd.load(source))
    return mobility.dof, mobility.redundant


def driven(model, joint, rate, **options):
    model = model.with_joint(joint, drive=mbd.Drive(velocity=rate))
    return mbd.simulate(model, analysis="kinematic", **options)


@pytest.mark.parametrize("pose", [at(), ASKEW, ELSEWHERE])
def test_arm_with_ten_parts_fixed_to_it(rig, pose):
    base, arm = rig.part("base", grounded=True), rig.part("arm", placement=pose)
    rig.placed("Revolute", base, arm, pose)
    for n in range(10):
        place = pose * at((10 * n, n, 0), (1, n, 2), 36 * n)
        rig.placed("Fixed", arm, rig.part("fitting", placement=place), place)
    assert counts(rig.document) == (1, 0)


def test_point_on_a_face(rig):
    table, probe = rig.part("table", grounded=True), rig.part("probe", placement=at((3, 3, 14), X, 20))
    rig.picked("Distance", (probe, "Vertex2"), (table, "Face6"), Distance=4)
    assert counts(rig.document) == (5, 0)


def slider_crank(rig):
    """Crank 50 mm at 90 degrees and rod 200 mm, in the plane XZ."""
    names = "frame", "crank", "rod", "piston"
    reach = math.sqrt(200**2 - 50**2)
    places = (0, 0, 0), (0, 0, 20), (100, 0, 20), (reach, 0, 0)
    frame, crank, rod, piston = (rig.part(n, placement=at(p)) for n, p in zip(names, places, strict=True))
    rig.ground(frame)
    rig.placed("Revolute", frame, crank, along((0, 0, 0), Y), name="shaft")
    rig.placed("Revolute", crank, rod, along((0, 0, 50), Y))
    rig.placed("Revolute", rod, piston, along((reach, 0, 0), Y))
    rig.placed("Slider", frame, piston, along((reach, 0, 0), X), name="bore")
    rig.document.recompute()


def test_slider_crank_nested_two_deep_and_moved(rig):
    slider_crank(rig)
    middle, top = Rig(rig.document, "Middle"), Rig(rig.document, "Top")
    middle.sub_assembly(rig, "Inner", ASKEW, rigid=False)
    outer = top.sub_assembly(middle, "Outer", ELSEWHERE, rigid=False)
    (inner,) = (obj for obj in outer.Group if obj.TypeId == "Assembly::AssemblyLink")
    for name in ("frame", "crank", "rod", "piston"):  # FreeCAD heaps nested copies up until it solves
        copy_in(inner, name).Placement = ASKEW * rig.document.getObject(name).Placement
    top.ground(copy_in(inner, "frame"))
    assert counts(top.assembly) == counts(rig.assembly) == (1, 3)

    nested = mbd.load(rig.document)  # the top-level assembly is the default
    shaft, bore = (next(j.name for j in nested.joints if j.name.startswith(n)) for n in ("shaft", "bore"))
    flat = driven(mbd.load(rig.assembly).replace(gravity=(0, 0, 0)), "shaft", math.tau, end=1, step=0.05)
    moved = driven(nested.replace(gravity=(0, 0, 0)), shaft, math.tau, end=1, step=0.05)
    angle = math.tau * moved.time
    stroke = 0.05 * np.sin(angle) + np.sqrt(0.2**2 - (0.05 * np.cos(angle)) ** 2)
    assert moved[f"{bore}.position"] == approx(stroke - stroke[0], abs=1e-6)
    assert moved[f"{shaft}.effort"] == approx(flat["shaft.effort"], abs=1e-8)


@pytest.mark.parametrize("swapped", [False, True])
def test_ten_turns_of_a_screw(rig, swapped):
    """A right-handed screw that cannot advance draws its nut backwards."""
    base, screw, nut = rig.part("base", grounded=True), rig.part("screw"), rig.part("nut")
    rig.placed("Revolute", base, screw, name="bearing")
    rig.placed("Slider", base, nut)
    rig.placed("Screw", *((screw, nut) if swapped else (nut, screw)), Distance=4)
    result = driven(mbd.load(rig.document), "bearing", 10 * math.tau, end=1, step=0.5, tolerance=1e-9)
    assert result.displacements("nut")[-1][:3, 3] == approx([0, 0, -0.04], abs=1e-8)


def test_planetary_gear(rig):
    ring, sun, carrier = rig.part("ring", grounded=True), rig.part("sun"), rig.part("carrier")
    rig.placed("Revolute", ring, sun, name="input")
    rig.placed("Revolute", ring, carrier, name="output")
    for angle in (0, 120, 240):
        centre = at(angle=angle) * at((40, 0, 0))
        planet = rig.part("planet", Part.makeCylinder(20, 5), centre)
        rig.placed("Revolute", carrier, planet, centre)
        rig.placed("Gears", sun, planet, at(), centre, Distance=20, Distance2=20)
        rig.placed("Gears", planet, ring, centre, at(), Distance=20, Distance2=-60)
    model = mbd.load(rig.document)
    assert mbd.mobility(model).dof == 1
    load = mbd.Torque(body="carrier", vector=(0, 0, -8))
    result = driven(model.replace(forces=[load]), "input", 4, end=1, step=0.25)
    assert result["output.velocity"] == approx(1)
    assert result["input.effort"] == approx(2)


# Each joint: its type, its two links (0 is the ground) and where it is in the plane XY.
FOUR_BAR = [(0, 1, 0, 0), (1, 2, 0, 40), (2, 3, 110, 80), (0, 3, 100, 0)]
PARALLEL_CRANKS = [j for n, x in ((1, 0), (2, 50), (3, 100)) for j in ((0, n, x, 0), (n, 4, x + 20, 30))]


@pytest.mark.parametrize(
    ("joints", "kinds", "kutzbach", "dof", "idle", "redundant"),
    [
        (FOUR_BAR[:2], "Revolute " * 2, 2, 2, 0, 0),
        (FOUR_BAR, "Revolute " * 4, -2, 1, 0, 3),
        (FOUR_BAR, "Revolute Ball Cylindrical Revolute", 1, 1, 0, 0),
        ([(0, 1, 0, 0), (1, 2, 50, 40), (0, 2, 100, 0)], "Revolute " * 3, -3, 0, 0, 3),
        ([(0, 1, 0, 0), (0, 1, 100, 0)], "Revolute " * 2, -4, 0, 0, 4),
        (PARALLEL_CRANKS, "Revolute " * 6, -6, 1, 0, 7),
        ([(0, 1, 0, 0), (0, 1, 100, 0)], "Ball " * 2, 0, 1, 1, 1),
    ],
)
def test_structure_of_textbook_linkages(rig, joints, kinds, kutzbach, dof, idle, redundant):
    count = max(max(joint[:2]) for joint in joints) + 1
    rod = Part.makeCompound([Part.makeCylinder(2, 100).transformed(along((0, 0, 0), X).toMatrix())])
    links = [rig.part("link", rod, grounded=n == 0) for n in range(count)]
    for kind, (first, second, x, y) in zip(kinds.split(), joints, strict=True):
        rig.placed(kind, links[first], links[second], at((x, y, 0)))
    rig.assembly.Placement = ASKEW
    found = mbd.mobility(mbd.load(rig.document))
    assert (found.kutzbach, found.dof, found.idle, found.redundant) == (kutzbach, dof, idle, redundant)


def test_door_on_two_ball_joints(rig):
    wall, door = (
        rig.part("wall", grounded=True),
        rig.part("door", Part.makeBox(800, 25, 2000), at((0, -12.5, 0))),
    )
    set_density(door, 500)
    for name, height in (("lower", 200), ("upper", 1800)):
        rig.placed("Ball", wall, door, at((0, 0, height)), name=name)
    result = mbd.simulate(mbd.load(rig.document), end=0.1, step=0.1)
    assert result["lower.force.x"] == approx(20 * G * 0.4 / 1.6)
    assert result["upper.force.x"] == approx(-20 * G * 0.4 / 1.6)
    assert result["lower.force.z"] + result["upper.force.z"] == approx(20 * G)
    assert any("determined" in text and "'lower'" in text for text in result.warnings)
