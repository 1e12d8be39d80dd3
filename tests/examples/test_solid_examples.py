"""The examples whose parts collide give the answers that their descriptions derive."""

import math

import numpy as np
import pytest
from document.documents import close

import freecad_mbd as mbd
from freecad_mbd import examples

pytestmark = pytest.mark.slow
G = 9.81


def run(name, study="Study"):
    model = mbd.load(examples.path(name), study=study)
    return model, mbd.simulate(model)


def test_the_gripper_drops_its_block_when_the_grip_fades():
    _, result = run("gripper")
    slips_at = 1.5 + 1 - G / (2 * 0.4 * 20)
    height, late = result["Block.z"] - 0.04, np.maximum(result.time - slips_at, 0)
    # Friction fades by 16 N/s, so the block falls by 16 t^3 / 6 until it is back on the table.
    close(
        height, np.maximum(result["Lift.position"] - result["Lift.position"][0] - 16 * late**3 / 6, 0), 2e-5
    )
    close(np.ptp(height[(result.time > 1.2) & (result.time < slips_at - 0.005)]), 0, 1e-9)


def test_a_weak_grip_slides_up_the_block():
    model, result = run("gripper", "Weak grip")
    close(result["Block.z"], 0.04, 1e-6)
    carried = model.body("Hand").mass + model.body("Jaw").mass
    rising = (result.time > 0.45) & (result.time < 1.15)
    open_share = 0.4 * 0.4 * (G - 9.6) / (1 - 0.4**2)  # the table's friction may bear on the fixed finger
    close((result["Lift.effort"] - carried * (G + result["Lift.acceleration"]))[rising], 9.6, open_share)


def test_the_parts_slide_down_the_chute_and_rest_in_the_bin():
    model, result = run("chute")
    slope, sliding = math.radians(25), result.time < 0.1
    for body in model.bodies:
        speed = result[f"{body.name}.speed"]
        close(speed[sliding], G * (math.sin(slope) - 0.3 * math.cos(slope)) * result.time[sliding], 1e-6)
        assert max(abs(result[f"{body.name}.{axis}"][-1]) for axis in "xy") < 0.085
        assert 0 < result[f"{body.name}.z"][-1] < 0.055
        can_roll = body.name.startswith("Cup")  # and nothing resists that on a level floor
        assert abs(result[f"{body.name}.vz"][-1] if can_roll else speed[-1]) < 1e-6
    close(result["ground.force.z"][-1], -G * sum(body.mass for body in model.bodies), 1e-4)


def test_the_nut_spins_down_a_smooth_thread_and_holds_on_a_rough_one():
    model, result = run("nut-on-thread")
    nut, late = model.body("Nut"), result.time > 0.4
    right = G / (1 + nut.inertia[2][2] / (nut.mass * (1.5e-3 / math.tau) ** 2))
    close(right, 12.03e-3, 5e-6)
    close(-2 * np.polyfit(result.time[late], result["Nut.z"][late], 2)[0] / right, 1, 1e-3)
    _, rough = run("nut-on-thread", "With friction")
    close(np.ptp(rough["Nut.z"][rough.time > 0.15]), 0, 1e-9)
