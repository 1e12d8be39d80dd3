"""Payloads, against closed forms."""

import math

import numpy as np
import pytest

import freecad_mbd as mbd
from freecad_mbd import Drive, Payload, Switch
from freecad_mbd.cli import main

G, LENGTH, MASS, OWN = 9.81, 0.8, 3.0, 0.05
ARM = mbd.Body("arm", mass=2, com=(0.4, 0, 0), inertia=np.eye(3) / 10)
J_ARM, J_LOAD = 0.1 + 2 * 0.4**2, OWN + MASS * LENGTH**2


def close(actual, expected):
    np.testing.assert_allclose(actual, expected, rtol=0, atol=1e-6 * np.abs(expected).max())


def arm(switch=None, body=ARM, gravity=G, **joint):
    return mbd.Model(
        bodies=[body],
        joints=[mbd.Revolute("pin", bodies=("ground", "arm"), point=(0, 0, 0), axis=(0, 0, 1), **joint)],
        forces=[
            Payload(
                "box", body="arm", point=(LENGTH, 0, 0), mass=MASS, inertia=OWN * np.eye(3), switch=switch
            )
        ],
        gravity=(0, -gravity, 0),
        step=0.1,
        tolerance=1e-9,
    )


@pytest.mark.parametrize("analysis", ["dynamic", "kinematic", "static"])
def test_the_torque_of_an_arm_that_picks_up_and_puts_down(analysis):
    result = mbd.simulate(arm(Switch(on=0.25, off=0.75), drive=Drive(position="t^2")), analysis=analysis)
    t = result.time
    carries, acceleration = (t > 0.25) & (t < 0.75), 2 * (analysis != "static")
    weights = G * (2 * 0.4 + MASS * LENGTH * carries) * np.cos(t**2)
    close(result["pin.effort"], (J_ARM + J_LOAD * carries) * acceleration + weights)
    close(result["box.mass"], MASS * carries)
    close(result["arm.x"], 0.4 * np.cos(t**2))
    assert result.energy_error < 1e-7


def test_picking_up_keeps_the_momentum_and_putting_down_the_speed():
    result = mbd.simulate(arm(Switch(on=0.25, off=0.75), gravity=0, initial_velocity=2.0))
    after = 2 * J_ARM / (J_ARM + J_LOAD)
    close(result["pin.velocity"], np.where(result.time < 0.25, 2, after))
    close(result["box.force"][5], MASS * LENGTH * after**2)
    close(result["energy.dissipated"][-1], J_ARM * 2 - (J_ARM + J_LOAD) * after**2 / 2)
    close(result["energy.input"][-1], -J_LOAD * after**2 / 2)
    assert result.energy_error < 1e-9


def test_a_payload_on_a_massless_body_swings_and_is_drawn_in_balance():
    pendulum = arm(body=mbd.Body("arm", mass=0))
    close(math.tau * mbd.modes(pendulum).frequencies, [math.sqrt(MASS * G * LENGTH / J_LOAD)])
    result = mbd.simulate(pendulum)
    close(result["pin.acceleration"], -MASS * G * LENGTH / J_LOAD * np.cos(result["pin.position"]))
    assert mbd.free_body(pendulum, result, "arm", time=0.4).balanced


def test_friction_holds_a_payload_by_its_weight():
    rough = arm(friction=mbd.Friction(static=0.5, radius=0.01))
    close(mbd.hold(rough, travel=False).least_coefficient, (2 * 0.4 + MASS * LENGTH) / (5 * 0.01))


def test_a_payload_is_as_a_body_that_is_fixed_on():
    inertia, point = np.diag([0.02, 0.03, 0.04]), (0.3, 0.2, -0.1)
    top = ARM.replace(angular_velocity=(1, 2, 3), velocity=(0, 1, 0))
    carried = mbd.Model(bodies=[top], forces=[Payload(body="arm", point=point, mass=MASS, inertia=inertia)])
    fixed = mbd.Model(
        bodies=[top, mbd.Body("box", mass=MASS, com=point, inertia=inertia)],
        joints=[mbd.Fixed("weld", bodies=("arm", "box"), point=point)],
    )
    one, other = (mbd.simulate(model, step=0.5, tolerance=1e-10) for model in (carried, fixed))
    for channel in ("arm.x", "arm.vy", "arm.wz", "energy.kinetic"):
        close(one[channel], other[channel])


def test_a_payload_is_part_of_its_body_in_the_equations():
    pytest.importorskip("sympy")
    found = str(mbd.equations(arm(Switch(off=0.5))))
    assert "The mass and inertia of 'arm' include the payload 'box'." in found
    assert "until 'box' switches off" in found


@pytest.mark.parametrize(
    ("given", "option", "lever"),
    [
        ({"arm": 3}, "arm=3", 0.4),
        ({"tip": 3}, "tip=3000 g", 0.9),
        ({"arm": (3, (-0.2, 0, 0))}, "arm=3@-200mm,0,0", -0.2),
    ],
)
def test_a_payload_is_added_in_loading(given, option, lever, tmp_path, capsys):
    held = arm(drive=Drive(velocity=0)).replace(
        forces=[], probes=[mbd.Probe("tip", body="arm", point=(0.9, 0, 0))]
    )
    mbd.save(held, path := tmp_path / "arm.json")
    close(mbd.simulate(mbd.load(path, payload=given))["pin.effort"], G * (0.8 + 3 * lever))
    assert main(["run", str(path), "--payload", option]) == 0
    assert f"effort    {G * (0.8 + 3 * lever):.5g} " in capsys.readouterr().out
    with pytest.raises(mbd.InputError, match="no moving part or probe 'hand'"):
        mbd.load(path, payload={"hand": 1})
