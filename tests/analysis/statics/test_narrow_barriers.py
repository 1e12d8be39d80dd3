"""Neither a static descent nor the search for a holding range passes over a narrow feature of a law."""

import math

import numpy as np
import pytest
from mechanisms import DOWN, ORIGIN, G, block, slider

import freecad_mbd as mbd

pytestmark = pytest.mark.slow
CENTRE = 0.6137


def bump(shape, width, height):
    """A law against the motion, and a function for how many widths from its centre it has a share of that."""
    z = f"((position - {CENTRE}) / {width})"
    if shape == "table":
        knots = [0, 0.1, *(CENTRE + side * width for side in (-1, 0, 1)), 1, 2]
        law = mbd.Table(knots, [0, 0, 0, -height, 0, 0, 0], of="position")
        return law, lambda share: 0.5 + math.sin(math.asin(1 - 2 * share) / 3)  # from 3x^2 - 2x^3
    formula, flank = {
        "bell": (f"exp(-{z}^2)", lambda share: math.sqrt(-math.log(share))),
        "tent": (f"max(0, 1 - abs({z}))", lambda share: 1 - share),
        "fraction": (f"1 / (1 + {z}^2)", lambda share: math.sqrt(1 / share - 1)),
        "window": (f"if(abs({z}) < 1, 1, 0)", lambda share: 1),
    }[shape]
    return f"-{height} * {formula}", flank


def pushed(*laws, **joint):
    return mbd.Model(
        bodies=[block("block", 1)],
        joints=[slider("guide", "ground", "block", limits=mbd.Limits(min=0, max=1), **joint)],
        forces=[mbd.Effort(joint="guide", effort=law) for law in laws],
        gravity=DOWN,
    )


def rest(model, joint="guide"):
    return mbd.simulate(model, analysis="static", step=1)[f"{joint}.position"]


SHAPES = ["bell", "tent", "fraction", "table"]


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("width", [1e-2, 1e-5])
@pytest.mark.parametrize("height", [10.1, 1e3])
def test_a_descent_ends_on_the_near_flank_of_a_bump(shape, width, height):
    law, flank = bump(shape, width, height)
    assert rest(pushed(10, law)) == pytest.approx(CENTRE - width * flank(10 / height), abs=1e-4 * width)


@pytest.mark.parametrize("shape", [*SHAPES, "window"])
def test_a_descent_passes_a_bump_that_is_too_low(shape):
    assert rest(pushed(10, bump(shape, 1e-4, 9.9)[0])) == pytest.approx(1)


def test_a_descent_ends_at_a_wall():
    """No pose balances at a jump, so it may be refused, but it is not passed."""
    with pytest.raises(mbd.SolveError, match="jumps"):
        rest(pushed(10, bump("window", 1e-4, 50)[0]))


def test_friction_helps_a_bump_to_stop_a_descent():
    law, flank = bump("tent", 1e-4, 8)
    found = rest(pushed(10, law, friction={"static": 0.5}))
    assert found == pytest.approx(CENTRE - 1e-4 * flank((10 - 0.5 * G) / 8), abs=1e-9)


def test_a_falling_lever_is_caught_by_a_detent():
    law, flank = bump("tent", 1e-4, 20)
    hinge = mbd.Revolute("pin", bodies=("ground", "bar"), point=ORIGIN, axis=(0, 0, -1))
    model = mbd.Model(
        bodies=[block("bar", 1, (1, 0, 0))],
        joints=[hinge],
        forces=[mbd.Effort(joint="pin", effort=law)],
        gravity=DOWN,
    )
    assert rest(model, "pin") == pytest.approx(CENTRE - 1e-4 * flank(G * math.cos(CENTRE) / 20), abs=1e-8)


def test_a_rising_load_waits_at_a_bump_and_then_snaps_over_it():
    """On its spring alone the block is at t / 2. It meets the bump at 1.23 s, and is over at 1.53 s."""
    model = pushed("10 * t - 20 * position", bump("tent", 1e-4, 3)[0]).replace(end_time=1.75)
    found = mbd.simulate(model, analysis="static", step=0.25)["guide.position"]
    waiting = [(10 * time + 3e4 * (CENTRE - 1e-4)) / (20 + 3e4) for time in (1.25, 1.5)]
    assert found[4:] == pytest.approx([0.5, *waiting, 0.875], abs=1e-9)


def test_a_descent_follows_a_long_table():
    travel = np.linspace(0, 1, 400)
    assert rest(pushed(10, mbd.Table(travel, -20 * travel**2, of="position"))) == pytest.approx(0.5**0.5)


@pytest.mark.parametrize("shape", [*SHAPES, "window"])
@pytest.mark.parametrize("width", [1e-3, 1e-5])
def test_a_narrow_bump_holds_what_friction_alone_does_not(shape, width):
    law, flank = bump(shape, width, 8)
    found = mbd.hold(pushed(10, law, friction={"static": 0.5})).range.intervals
    half = width * flank((10 - 0.5 * G) / 8)
    assert found[0] == pytest.approx((CENTRE - half, CENTRE + half), abs=1e-7)


def test_a_narrow_bump_makes_a_gap_in_a_holding_range():
    law, flank = bump("bell", 1e-4, 8)
    found = mbd.hold(pushed(law, friction={"static": 0.5})).range.intervals
    half = 1e-4 * flank(0.5 * G / 8)
    assert np.array(found) == pytest.approx(np.array([(0, CENTRE - half), (CENTRE + half, 1)]), abs=1e-7)


@pytest.mark.parametrize("pull", ["1e-4 / (0.004 - x)^2", "0.02 / abs(0.004 - x)"])
def test_a_magnet_beyond_pull_in_has_no_rest_on_the_far_side_of_its_pole(pull):
    magnet = pushed(pull, "-200 * (x + 0.016)")
    with pytest.raises(mbd.SolveError, match=r"'guide' is drawn to where a load grows without bound"):
        rest(magnet)
    assert rest(magnet.with_joint("guide", limits=mbd.Limits(min=0, max=0.003))) == pytest.approx(0.003)
