"""An exported script steps over nothing."""

import math

import pytest
from engine.random_mechanisms.generator import random_mechanism
from mechanisms import DOWN, ORIGIN, G, Y, block, pin, slider
from symbolic.agreement import load_script, misses

import freecad_mbd as mbd

pytestmark = pytest.mark.slow
WIDTH = 1e-4


def run(model, folder):
    script = load_script(mbd.equations(model), folder)
    problem = script["PROBLEM"]
    found = script["integrate"](problem)
    name = problem.coordinates[0]
    return found, found.values[name][-1], found.values[f"{name}_dot"][-1]


def pushed(*laws, speed=None, friction=None):
    """A block of 1 kg on a level guide, for 1 s."""
    return mbd.Model(
        bodies=[block("block", 1)],
        joints=[slider("guide", "ground", "block", initial_velocity=speed, friction=friction)],
        forces=[mbd.Effort(joint="guide", effort=law) for law in laws],
        gravity=DOWN,
        end_time=1,
    )


def pulses(variable, centre):
    """Each with its area in widths. The bell and the tent are 1 high."""
    z = f"(({variable} - {centre}) / {WIDTH})"
    return {
        "bell": (f"exp(-{z}^2)", math.sqrt(math.pi)),
        "window": (f"if(abs({z}) < 1, 1, 0)", 2),
        "tent": (f"max(0, 1 - abs({z}))", 1),
        "arch": (f"max(0, 1 - {z}^2)", 4 / 3),
        "two steps": (f"(tanh({z} + 1) - tanh({z} - 1)) / 2", 2),
        "fraction": (f"1 / (1 + {z}^8)", math.pi / 4 / math.sin(math.pi / 8)),
        "angle": (f"atan2(1, {z}^8)", math.pi / 2 / math.cos(math.pi / 16) * 2),
        "power": (f"2^(-{z}^2)", math.sqrt(math.pi / math.log(2))),
    }


@pytest.mark.parametrize("shape", [*pulses("", 0), "table"])
def test_a_narrow_bump_takes_its_work(shape, tmp_path):
    if shape == "table":
        knots = [1.2345 + side * WIDTH for side in (-1, 0, 1)]
        law, area = mbd.Table(knots, [0, -1 / WIDTH, 0], of="position", interpolation="linear"), 1
    else:
        formula, area = pulses("position", 1.2345)[shape]
        law = f"-{formula} / {WIDTH}"
    found, _, speed = run(pushed(law, speed=3), tmp_path)
    assert (found.message, speed) == ("", pytest.approx(math.sqrt(9 - 2 * area), rel=1e-7))


@pytest.mark.parametrize("interpolation", [None, "monotone"])
def test_a_smooth_table_keeps_within_its_rows(interpolation, tmp_path):
    """Between level rows each flank is 3x^2 - 2x^3, with half the area of its box. A spline would ring."""
    knots = [0, 1, *(1.2345 + side * WIDTH for side in (-1, 0, 1)), 2, 4]
    choice = {"interpolation": interpolation} if interpolation else {}
    law = mbd.Table(knots, [0, 0, 0, -1 / WIDTH, 0, 0, 0], of="position", **choice)
    found, _, speed = run(pushed(law, speed=3), tmp_path)
    assert (found.message, speed) == ("", pytest.approx(math.sqrt(7), rel=1e-7))


def test_a_bump_that_travels_turns_the_block_back(tmp_path):
    """It is met at 2 m/s, and is too high to pass."""
    found, _, speed = run(pushed(f"-1e5 * {pulses('position - t', 0.777)['tent'][0]}", speed=3), tmp_path)
    assert (found.message, speed) == ("", pytest.approx(-1, rel=1e-7))


def test_a_narrow_band_of_speeds_holds_the_block_back(tmp_path):
    model = pushed(f"2 - 5 * {pulses('velocity', 0.777)['tent'][0]}")
    found, _, speed = run(model.replace(end_time=0.391), tmp_path)
    assert (found.message, speed) == ("", pytest.approx(0.777 - 0.6 * WIDTH, rel=1e-7))


def test_a_brief_condition_on_the_crest_of_a_swing(tmp_path):
    """On a spring it swings to 1 m, and a push acts in the last 10 nm. That is felt at the end."""
    angle = math.acos(1 - 1e-8)
    laws = "-4 * position", "if(position > 1 - 1e-8, if(t < 0.7854, -0.04, 0), 0)"
    _, position, _ = run(pushed(*laws, speed=2), tmp_path)
    start = math.pi / 4 - angle / 2
    kick = 0.01 * (math.cos(2 * (1 - start)) - math.cos(2 * (1 - 0.7854)))
    assert position - math.sin(2) == pytest.approx(kick, rel=1e-2)


@pytest.mark.parametrize("crest", ["sin(2.2 * t)", f"{pulses('t', 0.7137)['bell'][0]}"])
def test_a_load_breaks_a_block_away_at_its_very_crest(crest, tmp_path):
    excess = 1 + 1e-6
    found, _, _ = run(pushed(f"{0.5 * G * excess} * {crest}", friction={"static": 0.5}), tmp_path)
    if crest.startswith("sin"):
        time = math.asin(1 / excess) / 2.2
    else:
        time = 0.7137 - WIDTH * math.sqrt(math.log(excess))
    assert found.message == ""
    assert found.events[0] == (pytest.approx(time, abs=1e-6), "guide", "breaks away")
    assert [what for _, _, what in found.events] == ["breaks away", "sticks"]


def test_a_swing_that_grazes_a_floor_is_a_hit(tmp_path):
    tip = (1, 0, 0)
    model = mbd.Model(
        bodies=[block("bob", 1, tip, moment=0)],
        joints=[pin("pin", "ground", "bob", ORIGIN)],
        contacts=[
            mbd.PointPlane("floor", body="bob", point=tip, plane_point=(0, 1e-7 - 1, 0), plane_normal=Y)
        ],
        gravity=DOWN,
        end_time=1,
    )
    assert "'floor' hits" in run(model, tmp_path)[0].message


def test_friction_in_joints_and_in_a_contact_that_parts(tmp_path):
    """The subscripts of the contact's two forces are also the numbers of the joints."""
    model = random_mechanism(51)
    assert max(misses(model, tmp_path, release=[]).values()) < 1e-9
    names = [symbol["name"] for symbol in mbd.equations(model).to_json()["symbols"]]
    assert len(set(names)) == len(names)
