"""Flexible parts from real documents, against beam theory, published figures and CalculiX."""

import numpy as np
import pytest
from document.fem.calculix import solved, von_mises
from document.flexible.flexible_scenes import cantilever, clamped, needs_gmsh, shaft, slider_crank

import freecad_mbd as mbd
from freecad_mbd.document.study import add, set_body, set_joint
from freecad_mbd.examples.building import box, cylinder, fused

pytestmark = [needs_gmsh, pytest.mark.slow]


def test_a_cantilever_bends_and_rings_as_beam_theory_says():
    model = mbd.load(cantilever().study, flexible=["Bar"])
    result = mbd.simulate(model)
    assert result["Tip.y"][-1] == pytest.approx(6.095e-3, rel=5e-3)
    assert result.flexible["Bar"].stress_at((0.2, 0.005, 0))[-1] == pytest.approx(60e6, rel=0.01)
    lowest = mbd.modes(model.replace(forces=())).modes[0]
    assert lowest.frequency == pytest.approx(52.22, rel=5e-3)
    assert np.exp(-2 * np.pi * lowest.damping_ratio) == pytest.approx(0.939, abs=0.002)


def test_three_bearings_share_a_shafts_weight_by_the_three_moment_equation():
    model = mbd.load(shaft(), flexible="Shaft")
    result, weight = mbd.simulate(model), model.body("Shaft").mass * 9.81
    shares = [abs(result[f"Bearing{number}.force.z"][-1]) / weight for number in (1, 2, 3)]
    assert shares == pytest.approx([0.1914, 0.6172, 0.1914], abs=0.002)


def test_a_hole_in_a_strip_has_howlands_stress():
    strip = fused(box((200, 40, 2), (100, 0, 0)), holes=[cylinder(10, (100, 0, -5), (100, 0, 5))])
    result = mbd.simulate(mbd.load(clamped(strip, (1000, 0, 0), (0.2, 0, 0)).study, flexible="all"))
    assert result["Bar.stress"][-1] == pytest.approx(54e6, rel=0.03)


def test_a_connecting_rod_whips_as_a_nonlinear_beam_does():
    study = slider_crank(box((400, 10, 20), (200, 0, 0)), step=1e-4)
    set_body(study, "Rod", flexible=True, starts="undeformed")
    add(study, mbd.Probe("Start", body="Crank", point=(0.1, 0, 0)))
    add(study, mbd.Probe("Middle", body="Rod", point=(0.3, 0, 0)))
    model = mbd.load(study)
    result = mbd.simulate(model.replace(flexible=[model.flexible[0].replace(stiffness_damping=2.1715e-5)]))
    start, middle, end = (result[f"{n}.x"] + 1j * result[f"{n}.y"] for n in ("Start", "Middle", "Slider"))
    whip = ((middle - start) * np.conj(end - start)).imag / abs(end - start)
    assert (whip.max(), whip.min()) == pytest.approx((3.917e-3, -3.718e-3), rel=0.01)


def test_a_connecting_rods_stress_is_what_calculix_finds_for_its_fem_export(tmp_path):
    eyes = [cylinder(radius, (x, 0, -8), (x, 0, 8)) for x, radius in ((0, 16), (200, 12))]
    bores = [cylinder(6, (x, 0, -9), (x, 0, 9)) for x in (0, 200)]
    rod = fused(box((200, 14, 8), (100, 0, 0)), *eyes, holes=bores)
    study = slider_crank(rod, 200, pin=6, end_time=0.008, step=0.001)
    set_joint(study, "Main", drive=mbd.Drive(velocity=60))
    set_body(study, "Rod", flexible=True)
    model = mbd.load(study)
    assert [len(seat.faces) for seat in model.flexible[0].seats] == [1, 1]
    result = mbd.simulate(model)
    found = mbd.fem_analysis(study, "Rod", result, time=0.008)
    assert found.imbalance < 0.01
    fem = solved(found.analysis, tmp_path)
    on_sides = (abs(fem.nodes[:, 0] - 100) < 60) & (abs(fem.nodes[:, 1]) > 6.999)
    theirs = von_mises(fem.stresses[on_sides]) * 1e6
    points = fem.nodes[on_sides] / 1000 + (0.1, 0, 0)
    ours = np.array([result.flexible["Rod"].stress_at(point)[-1] for point in points[::3]])
    theirs = theirs[::3]
    is_high = theirs > theirs.max() / 4  # where bending and tension cancel, a share says nothing
    assert is_high.sum() > 20 and abs(ours / theirs - 1)[is_high].max() < 0.05
    assert abs(ours - theirs).max() < 0.05 * theirs.max()


@pytest.mark.parametrize("has_flat", [False, True])
def test_a_loaded_shaft_that_is_free_to_turn_stays_unless_it_has_a_soft_way(has_flat):
    study = shaft("Revolute", (5, 805), (5, 805), gravity=(0, 0, 0))
    if has_flat:
        (part,) = study.Document.getObjectsByLabel("Shaft")
        part.Shape = part.Shape.cut(box((200, 40, 10), (120, 0, 11)).rotated((0, 0, 0), (1, 0, 0), 30))
    set_body(study, "Shaft", flexible=True, element_size=0.02)
    add(study, mbd.Force("Load", body="Shaft", point=(0.405, 0, 0), vector=(0, 0, -500)))
    model = mbd.load(study)
    result = mbd.simulate(model)
    assert np.degrees(result["Bearing1.position"][-1]) == pytest.approx(-30 * has_flat, abs=0.5)
    assert mbd.modes(model)[0].kind == ("oscillating" if has_flat else "neutral")
    if not has_flat:  # clamped at both ends
        assert result["Load.travel"][-1] == pytest.approx(500 * 0.8**3 / (192 * 210e9 * 7.854e-9), rel=0.02)


@pytest.mark.parametrize("through", ["gears", "rod"])
def test_a_shafts_deflection_counts_from_its_bearings_and_not_from_what_loads_it(through):
    study = shaft("Ball", (5, 805), (5, 805), gravity=(0, 0, 0))
    set_body(study, "Shaft", flexible=True, element_size=0.02)
    add(study, mbd.Force("Load", body="Shaft", point=(0.405, 0, 0), vector=(0, 0, -100)))
    model, middle, beside, x = mbd.load(study), (0.405, 0, 0), (0.405, 0.1, 0), (1, 0, 0)
    wheel = mbd.Body("Wheel", mass=1, com=beside, inertia=1e-3 * np.eye(3))
    joints = [mbd.Revolute("Hub", bodies=("ground", "Wheel"), point=beside, axis=x)]
    if through == "gears":
        ends = {"bodies": ("Shaft", "Wheel"), "point": middle, "point2": beside, "axis": x}
        joints.append(mbd.Gear("Mesh", radius=0.05, radius2=0.05, axis2=x, **ends))
    else:
        joints.append(mbd.Distance("Rod", bodies=("Shaft", "Wheel"), point=middle, point2=(0.405, 0.1, 0.05)))
    result = mbd.simulate(model.replace(bodies=[*model.bodies, wheel], joints=[*model.joints, *joints]))
    assert result["Shaft.deflection"][-1] == pytest.approx(100 * 0.8**3 / (48 * 210e9 * 7.854e-9), rel=0.02)
