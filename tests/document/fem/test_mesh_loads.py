"""Tooth forces and belts bear where they really act, and leave the wheel in balance."""

import math

import numpy as np
import pytest
from document.fem.calculix import of_type
from document.fem.test_fem import applied
from document.transmission_scenes import belt_drive, gear_pair, pulley, shafted, worm_drive
from pytest import approx

import freecad_mbd as mbd
from freecad_mbd.document.study import add, create_study, set_joint
from freecad_mbd.examples.building import cylinder
from freecad_mbd.examples.teeth import gear_outline, spur_gear

TAN = math.tan(math.radians(20))


def disc(radius, half_width=5):
    return shafted(cylinder(radius, (0, 0, -half_width), (0, 0, half_width)))


def loaded(document, torque, turn=0.0, **settings):
    """The input turns by `turn` in a second, against a torque on the output."""
    study = create_study(document, gravity=(0, 0, 0), analysis="kinematic", step=1)
    set_joint(study, "Input", drive=mbd.Drive(velocity=turn))
    set_joint(study, "Mesh", **settings)
    add(study, mbd.Effort("Load", joint="Output", effort=torque))
    return study


def patches(found):
    """The faces of each piece of the mesh's load, with its force in N."""
    return [
        (
            [part.Shape.getElement(face) for part, names in obj.References for face in names],
            obj.Force.getValueAs("N").Value * np.array(obj.DirectionVector),
        )
        for obj in of_type(found.analysis, "Fem::ConstraintForce")
        if obj.Label.startswith("Mesh")
    ]


def corners(found):
    return np.array([tuple(v.Point) for faces, _ in patches(found) for face in faces for v in face.Vertexes])


@pytest.mark.parametrize("way", [1, -1])
def test_a_tooth_force_presses_on_the_flank_in_mesh(way):
    """After a quarter turn of the pinion, the pitch point lies on its own -y."""
    pinion = shafted(spur_gear(gear_outline(2, 20), 10).translated((0, 0, -5)))
    found = mbd.fem_analysis(
        loaded(gear_pair(pinion, disc(60), 80, (1, 3)), 6 * way, math.pi / 2), "First", time=1
    )
    assert applied(found.analysis, "Mesh") == approx([-100 * way, 100 * TAN, 0, 0, 0, -2 * way], abs=1e-4)
    x, y, _ = corners(found).T
    assert (way * x > 0).all() and (abs(x) < 2.5).all() and (abs(y + 20) < 2.6).all()
    assert found.imbalance < 1e-6


def test_a_worms_thrust_bears_beside_its_wheel():
    found = mbd.fem_analysis(loaded(worm_drive(disc(10, 20), disc(30), 30), 30), "Worm", time=0)
    (load,) = (load for load in found.loads if load.name == "Mesh")
    assert (abs(load.force[2]), math.hypot(*load.point[:2]), load.point[2]) == approx((1000, 0.01, 0))
    assert np.linalg.norm(corners(found) - 1000 * np.array(load.point), axis=1).max() < 8
    assert found.imbalance < 1e-6


VEE = pulley((4, -40), (4, -6), (21, -6), (21, -4), (17, -2.6), (17, 2.6), (21, 4), (21, 6))


@pytest.mark.parametrize(("wheel", "radii"), [(disc(20), {20}), (VEE, {17, 21})], ids=["flat", "vee"])
def test_a_belt_presses_on_its_arc_of_wrap(wheel, radii):
    study = loaded(belt_drive(wheel, disc(60), (20, 60)), -6, pretension=100)
    found = mbd.fem_analysis(study, "First", time=0)
    # The spans carry 150 N and 50 N, and lean by asin(0.2). The upper one is tight.
    assert applied(found.analysis, "Mesh") == approx([200 * math.sqrt(0.96), 20, 0, 0, 0, -2], abs=1e-4)
    x, y, _ = corners(found).T
    assert x.max() == approx(-4, abs=0.3) and {min(radii), max(radii)} <= set(np.hypot(x, y).round(3))
    pressures = []
    for faces, force in patches(found):
        area = sum(face.Area for face in faces)
        centre = sum(np.array(face.CenterOfMass) * face.Area for face in faces) / area
        pressures.append((centre[1], -force @ centre / np.linalg.norm(centre) / area))
    _, rising = np.array(sorted(pressures)).T
    assert len(rising) >= 6 and (np.diff(rising[1:-1]) > 0).all()
    if len(radii) == 1:  # a belt presses by its tension over its radius and its width
        assert rising.min() > 50 / 200 and rising.max() < 150 / 200
    assert found.imbalance < 1e-6
