"""The peak stress at seats, against CalculiX's contact solution and beam theory."""

import math

import numpy as np
import pytest
from document.fem.calculix import von_mises
from document.flexible.flexible_scenes import clamped, needs_gmsh
from document.flexible.pin_contact import lug_on_pin

import freecad_mbd as mbd
from freecad_mbd.document.study import add, create_study
from freecad_mbd.examples.building import ORIGIN, Builder, X, box, cylinder, fused

pytestmark = [needs_gmsh, pytest.mark.slow]
ROD = math.pi * 0.01**3 / 4  # its section modulus


@pytest.mark.parametrize(("outer", "angles"), [(12.5, (0, 90)), (20, (45, 180))])
def test_an_eye_bears_on_its_pin_as_calculix_finds(outer, angles, tmp_path):
    length = 3 * outer
    eye, bore = (cylinder(radius, (length, 0, -3), (length, 0, 3)) for radius in (outer, 10))
    lug, centre = (
        fused(box((length, 2 * outer, 6), (length / 2, 0, 0)), eye, holes=[bore]),
        (length / 1e3, 0, 0),
    )
    model = mbd.load(clamped(lug, X, centre).study, flexible="all")
    for angle in np.radians(angles):
        force = 1000 * np.array([np.cos(angle), np.sin(angle), 0])
        result = mbd.simulate(model.replace(forces=[model.forces[0].replace(vector=force)]))
        own, theirs = result.flexible["Bar"], lug_on_pin(10, outer, length, 6, force[:2], tmp_path)
        peak = von_mises(theirs.stresses)[theirs.nodes[:, 0] > -1.2 * outer].max()
        in_eye = own.points[:, 0] > 1.8e-3 * outer
        assert own.stresses(-1)[in_eye].max() == pytest.approx(1e6 * peak, rel=0.05)
        furthest = np.linalg.norm(theirs.shifts, axis=1).max()
        assert result["Bar.deflection"][-1] == pytest.approx(furthest / 1e3, rel=0.02)
        assert not own.is_peak_singular

        # The pin only presses, and that with its whole force.
        turns = np.arange(72) * math.tau / 72
        ways = np.column_stack([np.cos(turns), np.sin(turns), 0 * turns])
        tractions = np.array([-own.stress_tensor_at(centre + 0.01 * way)[-1] @ way for way in ways])
        pressures = (tractions * ways).sum(axis=1)
        assert tractions == pytest.approx(pressures.clip(0)[:, None] * ways, abs=0.1 * pressures.max())
        assert tractions.mean(axis=0) * math.tau * 0.01 * 0.006 == pytest.approx(force, abs=50)


def held(shape, wall, point, reach):
    builder = Builder()
    parts = builder.part("Wall", wall, grounded=True), builder.part("Bar", shape)
    builder.joint("Fixed", "Clamp", *parts, point, X)
    study = create_study(builder.finish(), gravity=ORIGIN, analysis="static")
    add(study, mbd.Force("Load", body="Bar", point=(reach, 0, 0), vector=(0, 100, 0)))
    return mbd.simulate(mbd.load(study, flexible="Bar"))


@pytest.mark.parametrize("seat", ["end", "bore", "side"])
def test_a_cantilevers_peak_is_its_root_moment_over_its_section_modulus(seat):
    if seat == "end":
        result = held(box((40, 20, 20), (20, 0, 0)), box((20, 80, 80), (-10, 0, 0)), ORIGIN, 0.04)
        expected = 4 / (0.02**3 / 6)
    elif seat == "bore":
        rod = cylinder(10, (-10, 0, 0), (200, 0, 0))
        result, expected = held(rod, fused(box((10, 60, 60), (-5, 0, 0)), holes=[rod]), ORIGIN, 0.2), 20 / ROD
    else:
        result = held(box((230, 10, 20), (85, 0, 0)), box((30, 20, 20), (-15, -15, 0)), (-15, -5, 0), 0.2)
        expected = 20 / (0.02 * 0.01**2 / 6)
    assert result["Bar.stress"][-1] == pytest.approx(expected, rel=0.025)
    assert not result.flexible["Bar"].is_peak_singular


def test_a_peak_in_a_corner_without_a_fillet_is_called_singular():
    stepped = fused(box((20, 40, 10), (10, 0, 0)), box((100, 10, 10), (50, 0, 0)))
    result = mbd.simulate(mbd.load(clamped(stepped, (0, 100, 0), (0.1, 0, 0)).study, flexible="Bar"))
    assert result.flexible["Bar"].is_peak_singular
    assert any("'Bar' peaks in a sharp inside corner" in text for text in result.warnings)


@pytest.mark.parametrize("bore", [0, 8])
def test_a_bar_or_a_tube_has_its_nominal_stress_up_to_its_end_faces(bore):
    rod, length = cylinder(10, ORIGIN, (50, 0, 0)), 0.05
    shape = fused(rod, holes=[cylinder(bore, ORIGIN, (50, 0, 0))]) if bore else rod
    study = clamped(shape, (0, 1, 0), (length, 0, 0)).study
    add(study, mbd.Torque("Twist", body="Bar", vector=X))
    model, modulus = mbd.load(study, flexible="Bar"), ROD * (1 - (bore / 10) ** 4)
    for moment, torque in ((20, 0), (0, 20), (20, 20)):
        sizes = {"Load": moment / length, "Twist": torque}
        result = mbd.simulate(
            model.replace(forces=[f.replace(magnitude=sizes[f.name]) for f in model.forces])
        )
        expected = math.hypot(moment, 0.75**0.5 * torque) / modulus
        assert result["Bar.stress"][-1] == pytest.approx(expected, rel=0.03)
