"""Problems with known answers, set up as documents and solved."""

import math
from pathlib import Path

import numpy as np
import pytest
from document.documents import App, close, rig
from scipy.special import ellipk

import freecad_mbd as mbd
from freecad_mbd.document.study import add, create_study, set_body, set_joint
from freecad_mbd.examples.building import FRONT, Builder, box, fused, pin, turned
from freecad_mbd.model import Drive, Force, Friction

G = 9.81


def test_a_bar_modelled_off_its_origin_swings_with_the_exact_period():
    builder = Builder()
    base = builder.part("Base", box((10, 10, 10)), grounded=True)
    bar = builder.part("Bar", box((1000, 0.1, 0.1), (1000, 0, 0)), turned((-500, 0, 0), FRONT, 0))
    builder.joint("Revolute", "Hinge", base, bar, axis=FRONT)
    period = 4 * math.sqrt(2 / (3 * G)) * ellipk(0.5)
    study = create_study(builder.finish(), end_time=period, step=period / 4, tolerance=1e-9)
    set_body(study, bar, mass=3)
    result = mbd.simulate(mbd.load(study))
    assert period == pytest.approx(1.9333, abs=1e-4)
    close(result["Hinge.position"], np.array([0, -1, -2, -1, 0]) * math.pi / 2, 1e-6)
    assert result["Hinge.force"][1] == pytest.approx(2.5 * 3 * G)


@pytest.mark.parametrize(("push", "friction"), [(20, 20), (29, 29), (30, 0.3 * 10 * G)])
def test_a_pushed_slider_reads_the_friction_that_holds_it(push, friction):
    made = rig(step=0.5)
    set_body(made.study, made.block, mass=10)
    set_body(made.study, made.arm, support="grounded")
    set_joint(made.study, made.guide, friction=Friction(static=0.3))
    add(made.study, Force("Push", body="Block", point=(0.05, 0.1, 0), vector=(push, 0, 0)))
    result = mbd.simulate(mbd.load(made.study))
    close(result["Guide.friction"], -friction, 1e-6)
    close(result["Guide.position"], (push - friction) / 10 * result.time**2 / 2, 1e-9)


@pytest.mark.parametrize("load", [1000, 2000])
def test_pin_friction_grows_with_the_load_at_the_radius_of_the_geometry(load):
    builder = Builder()
    shaft = builder.part("Shaft", pin(10, 0, 0, (-30, 30)), grounded=True)
    wheel = builder.part("Wheel", fused(pin(50, 0, 0, (-5, 5)), holes=[pin(10.2, 0, 0, (-5, 5))]))
    bearing = builder.joint("Revolute", "Bearing", shaft, wheel, axis=FRONT)
    study = create_study(builder.finish(), gravity=(0, 0, 0), step=0.25)
    set_joint(study, bearing, friction=Friction(static=0.1), drive=Drive(velocity=3))
    add(study, Force("Load", body="Wheel", point=(0, 0, 0), vector=(0, 0, -load)))
    result = mbd.simulate(mbd.load(study))
    close(result["Bearing.effort"], load / 1000, 1e-6)
    close(result["Bearing.friction"], -load / 1000, 1e-6)


@pytest.fixture
def excavator():
    """FreeCAD's own example: its document, its three rams and the joint that slews it."""
    path = Path(App.getResourceDir()) / "examples" / "AssemblyExample.FCStd"
    if not path.exists():
        pytest.skip("this FreeCAD ships without its example assembly")
    document = App.openDocument(str(path))
    joints = mbd.load(document).joints
    rams = [joint for joint in joints if joint.type == "prismatic"]
    return document, rams, next(joint for joint in joints if "ground" in joint.bodies)


@pytest.mark.slow
@pytest.mark.parametrize("analysis", ["kinematic", "dynamic"])
def test_the_excavator_is_back_where_it_was_after_a_hundred_strokes(excavator, analysis):
    document, rams, slew = excavator
    model = mbd.load(document).with_joint(slew.name, drive=Drive(velocity=0))
    for ram in rams:
        model = model.with_joint(ram.name, drive=Drive(position="3 mm * sin(2 * pi * t)"))
    result = mbd.simulate(model, end=100, step=0.25, analysis=analysis)
    for body in model.bodies:
        poses = result.displacements(body.name)
        close(poses[-1], poses[0], 1e-9)
    assert result[f"{rams[0].name}.position"][1] - rams[0].initial == pytest.approx(0.003)


@pytest.mark.slow
def test_the_excavators_cylinder_forces_satisfy_virtual_work(excavator):
    document, rams, slew = excavator
    study = create_study(document, analysis="kinematic", end_time=2, step=0.002)
    for number, ram in enumerate(rams, 1):
        set_joint(study, ram.alias, drive=Drive(position=f"3 mm * sin({number} * pi * t)"))
    set_joint(study, slew.alias, drive=Drive(position="0.5 * t^2"))
    model = mbd.load(study)
    result = mbd.simulate(model)
    assert (len(rams), len(result.time)) == (3, 1001)

    # The energy comes from the bodies' poses alone, by differences.
    step, energy = 0.002, 0
    for body in model.bodies:
        poses = result.displacements(body.name)
        turns = poses[:, :3, :3]
        centres = turns @ body.com + poses[:, :3, 3]
        spin = np.swapaxes(turns[2:-2], 1, 2) @ slope(turns, step)
        rate = spin[:, [2, 0, 1], [1, 2, 0]]
        energy += body.mass * (G * centres[2:-2, 2] + (slope(centres, step) ** 2).sum(1) / 2)
        energy += ((rate @ body.inertia) * rate).sum(1) / 2
    power = sum(result[f"{j.name}.effort"] * result[f"{j.name}.velocity"] for j in (*rams, slew))
    close(power[4:-4], slope(energy, step), 1e-5 * abs(power).max())


def slope(values, step):
    """The five-point derivative, which loses two samples at each end."""
    return (values[:-4] - 8 * values[1:-3] + 8 * values[3:-1] - values[4:]) / (12 * step)
