"""Holding the inputs that `mobility` names holds the mechanism."""

import math

import numpy as np
import pytest
from analysis.mobility import dense
from analysis.mobility import linkages as make
from analysis.mobility.linkages import X, Y, ball, build, pin
from analysis.mobility.test_spins import CASES, SLEEVE

import freecad_mbd as mbd
from freecad_mbd.model.parameters import GROUND


def with_inputs_held(model, found):
    """A ball takes no drive, so it is welded. Floating groups are left free."""
    inputs = [freedom for freedom in found.freedoms if freedom.joint]
    joints = []
    for joint in model.joints:
        named = [freedom.coordinate for freedom in inputs if freedom.joint == joint.name]
        if None in named:
            joints.append(mbd.Fixed(joint.name, bodies=joint.bodies, point=joint.centre))
        else:
            drives = tuple(mbd.Drive(position="0", freedom=name) for name in named)
            joints.append(joint.replace(drive=drives or None, limits=None, friction=None, switch=None))
    return mbd.Model(bodies=model.bodies, joints=joints)


def assert_inputs_hold(model):
    """Under a random force and moment on each part, only the idle ones may start to move."""
    found, random = mbd.mobility(model), np.random.default_rng(1)
    size = np.ptp([joint.centre for joint in model.joints], axis=0).max() or 1.0
    bodies = [mbd.Body(b.name, mass=1, com=b.com, inertia=size**2 * np.eye(3)) for b in model.bodies]
    loads = [mbd.Torque(body=b.name, vector=size**2 * random.normal(size=3)) for b in bodies]
    loads += [mbd.Force(body=b.name, point=b.com, vector=size * random.normal(size=3)) for b in bodies]
    held = with_inputs_held(model, found).replace(bodies=bodies, forces=loads)
    result = mbd.simulate(held, end=1e-3, step=1e-3)
    free = {part for freedom in found.freedoms if not freedom.joint for part in freedom.parts}
    for name in {body.name for body in bodies} - free:
        rates = [result[f"{name}.a{x}"][0] / size for x in "xyz"] + [
            result[f"{name}.alpha{x}"][0] for x in "xyz"
        ]
        assert np.abs(rates).max() < 1e-7, name


def with_loose_pins(model, names):
    joints = []
    for joint in model.joints:
        if joint.name in names:
            first, second = joint.bodies
            joints.append(joint.replace(name=f"{joint.name}'", bodies=(first, f"pin {joint.name}")))
            joint = joint.replace(bodies=(f"pin {joint.name}", second))
        joints.append(joint)
    pins = [
        mbd.Body(f"pin {n}", mass=0.05, com=model.joint(n).point, inertia=1e-5 * np.eye(3)) for n in names
    ]
    return model.replace(bodies=[*model.bodies, *pins], joints=joints)


def lever():
    return with_loose_pins(build(pin("A", GROUND, "lever", (0, 0)), coms={"lever": (0.2, 0, 0)}), "A")


def test_a_lever_on_a_loose_pin_needs_both_joints_held():
    found = mbd.mobility(lever())
    assert [freedom.joint for freedom in found.freedoms] == ["A'", "A"]
    assert "The spin of 'pin A' needs an input" in str(found)
    held = with_inputs_held(lever(), found).replace(gravity=(0, -9.81, 0))
    assert mbd.simulate(held, analysis="kinematic", step=1)["A.effort"] == pytest.approx(9.81 * 0.2)


@pytest.mark.parametrize(("loose", "idle"), [("A", 1), ("ABC", 3), ("ABCD", 3)])
def test_loose_pins_stay_idle_while_another_joint_can_be_the_input(loose, idle):
    model = with_loose_pins(make.four_bar(), loose)
    assert mbd.mobility(model).idle == idle
    assert_inputs_hold(model)


def test_a_joint_at_its_dead_point_is_not_the_input():
    a, b, c, d = make.four_bar_joints(b=(0.3, 0.4), c=(0.9, 1.2))  # the crank is in line with the coupler
    assert mbd.mobility(build(d, c, b, a)).freedoms[0].joint == "A"
    a, b, c, d = make.four_bar_joints(b=(0.4 * math.cos(2), 0.4 * math.sin(2)), c=(0.9, 1.2))
    assert mbd.mobility(build(d, c, b, a)).freedoms[0].joint == "D"


SPINNING = {name: case[0] for name, case in CASES.items()} | {
    "bush on a loose pin": with_loose_pins(lever(), ["A'"]),
    "bob on a piston rod": build(pin("A", GROUND, "rod", (0, 0), X, SLEEVE), ball("B", "rod", "bob", (1, 0))),
    "arm on loose pins": with_loose_pins(make.double_pendulum(), "AB"),
    "two rods": build(
        ball("A", GROUND, "one", (0, 0)), ball("B", "one", "two", (1, 1)), ball("C", "two", GROUND, Y)
    ),
}


@pytest.mark.parametrize("name", SPINNING)
def test_the_inputs_hold_mechanisms_with_spins(name):
    assert_inputs_hold(SPINNING[name])


def random_linkage(seed, family):
    model, random = dense.random_mechanism(seed, family), np.random.default_rng(seed)
    return with_loose_pins(
        model, [j.name for j in model.joints if j.type == "revolute" and random.random() < 0.5]
    )


@pytest.mark.slow
@pytest.mark.parametrize("family", ["spatial", "planar", "spherical"])
@pytest.mark.parametrize("seed", range(12))
def test_the_inputs_hold_random_linkages(family, seed):
    assert_inputs_hold(random_linkage(seed, family))
