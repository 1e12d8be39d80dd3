"""The travel over which a mechanism stays put."""

import math

import numpy as np
import pytest
from analysis.holding.rigs import anywhere, crate, incline, jack, lever, pushed_slider, toggle
from mechanisms import DOWN, ORIGIN, G, Y, Z, block, four_bar, parallelogram, pin, slider, with_friction
from scipy.optimize import brentq

import freecad_mbd as mbd
from freecad_mbd.analysis.holding import holding_range


def assert_intervals(found, intervals):
    assert np.array(found.intervals) == pytest.approx(np.array(intervals), abs=1e-7)


@pytest.mark.slow
@pytest.mark.parametrize(("angle", "mu"), [(0.02, 0.3), (-0.02, 0.3), (1.0, 0.3), (1.0, 1e-3), (1.0, 0)])
def test_a_lever_rests_within_its_friction_circle_at_the_bottom_and_the_top(angle, mu):
    found, half = mbd.hold(anywhere(lever(angle, mu))).range, math.asin(mu * 0.01 / 0.05)
    top = math.copysign(math.pi, angle)
    assert_intervals(found, sorted([(-half, half), (top - half, top + half)]))
    assert (found.joint, found.unit, found.drawn, found.repeats) == ("pin", "rad", angle, True)
    assert found.current == (pytest.approx((-half, half)) if abs(angle) < half else None)


def test_a_lever_whose_weight_is_inside_the_friction_circle_rests_anywhere():
    assert mbd.hold(lever(1, arm=0.002)).range.intervals == [(-math.inf, math.inf)]


def test_limits_end_the_range_and_a_stop_is_a_place_of_rest():
    found = mbd.hold(anywhere(lever(1, limits=mbd.Limits(min=0.5, max=3.1)))).range
    assert found.searched == pytest.approx((0.5, 3.1))
    assert_intervals(found, [(0.5, 0.5), (math.pi - math.asin(0.06), 3.1)])


def test_a_slider_on_a_spring_rests_within_its_dead_band():
    spring = mbd.SpringDamper(
        "spring", bodies=("ground", "block"), points=((-9, 0, 0), ORIGIN), stiffness=500, rest_length=9.02
    )
    found = mbd.hold(anywhere(pushed_slider(spring, limits=mbd.Limits(min=-1)))).range
    assert_intervals(found, [(0.02 - 3 * G / 500, 0.02 + 3 * G / 500)])
    assert found.searched == (pytest.approx(-1), math.inf)


@pytest.mark.slow
def test_a_spring_that_winds_up_does_not_repeat():
    spring = mbd.TorsionSpring("spring", joint="pin", stiffness=0.1, rest_angle=4.0)
    found = mbd.hold(lever(0, arm=0).replace(forces=[spring])).range
    assert_intervals(found, [(4 - 0.03 * G, 4 + 0.03 * G)])
    assert (found.repeats, found.searched) == (False, pytest.approx((-math.tau, math.tau)))


def test_an_incline_holds_everywhere_or_nowhere():
    assert mbd.hold(incline(20)).range.current == (-math.inf, math.inf)
    assert mbd.hold(incline(30)).range.intervals == []


@pytest.mark.slow
def test_a_jack_holds_over_all_its_turns():
    model = jack(0.004).with_joint("thread", limits=mbd.Limits(min=-10, max=100))
    assert_intervals(mbd.hold(model).range, [(-10, 100)])


def test_a_toggle_clamp_holds_round_its_centre_and_on_its_stops():
    def lack(angle):
        return 0.04 * math.sin(angle + math.asin(math.sin(angle) / 1.5) - math.asin(0.025)) - 0.0015

    half = brentq(lack, 0, 1)
    model = toggle(-0.1).with_joint("main", limits=mbd.Limits(min=-0.1, max=0.5))
    found = mbd.hold(anywhere(model), "main").range
    assert_intervals(found, [(-0.1, -0.1), (-half, half), (0.5, 0.5)])
    assert found.current == found.intervals[0]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("model", "joint", "count"),
    [
        (four_bar(gravity=DOWN), "a", 2),
        (four_bar(gravity=DOWN), "d", 1),
        (parallelogram(1, 1.0, gravity=DOWN), "foot0", 4),  # it also locks where it lies flat
    ],
)
def test_a_run_moves_just_outside_each_end_and_not_just_inside(model, joint, count):
    model = with_friction(model, 0.3)
    found = mbd.hold(model, joint).range
    assert len(found.intervals) >= count
    for ends in found.intervals:
        for end, outwards in zip(ends, (-1e-6, 1e-6), strict=True):
            if found.searched[0] + 1e-6 < end < found.searched[1] - 1e-6:
                for side in (-1, 1):
                    result = mbd.simulate(mbd.set_joints(model, {joint: end + side * outwards}), end=0.01)
                    assert result[f"{joint}.stuck"][0] == (side < 0)


def test_a_spring_alone_rests_at_one_position():
    spring = mbd.TorsionSpring("spring", joint="pin", stiffness=100, rest_angle=0.7)
    assert_intervals(mbd.hold(lever(0, mu=0).replace(forces=[spring], gravity=ORIGIN)).range, [(0.7, 0.7)])


def test_an_axis_that_is_upright_but_for_rounding_holds_all_round():
    holding = mbd.hold(lever(1).replace(gravity=(0, -3e-7 * G, -G)))
    assert (holding.margin, holding.range.current) == (None, (-math.inf, math.inf))


@pytest.mark.slow
def test_a_change_of_direction_is_no_rest_while_something_else_moves():
    model = lever(1)
    stone = block("stone", 1, (1, 0))
    assert mbd.hold(model.replace(bodies=[*model.bodies, stone]), "pin").range.intervals == []


def arm():
    model = mbd.Model(
        bodies=[block("upper", 0), block("lower", 1, (0, -0.15))],
        joints=[pin("shoulder", "ground", "upper"), pin("elbow", "upper", "lower", (0, -0.1))],
        gravity=DOWN,
    )
    return with_friction(model, 0.3)


@pytest.mark.slow
def test_with_several_freedoms_the_others_stand_still():
    assert "Name a joint" in mbd.hold(arm()).no_range
    assert mbd.hold(arm(), "shoulder").range.current == pytest.approx((-math.asin(0.02), math.asin(0.02)))
    driven = arm().with_joint("shoulder", drive=mbd.Drive(velocity=1))
    for joint in (None, "shoulder"):  # then only the elbow can slip
        assert mbd.hold(driven, joint).range.current == pytest.approx((-math.asin(0.06), math.asin(0.06)))


@pytest.mark.parametrize(
    ("model", "joint", "reason"),
    [
        (crate(1), None, "no joint's position"),
        (lever(1, drive=mbd.Drive(velocity=1)), None, "nothing free"),
        (four_bar().with_joint("a", drive=mbd.Drive(velocity=1)), "d", "cannot move"),
        (lever(1, limits=mbd.Limits(min=1, max=1)), None, "cannot move"),
    ],
)
def test_a_range_that_makes_no_sense_is_left_out_with_a_reason(model, joint, reason):
    holding = mbd.hold(model, joint)
    assert holding.range is None
    assert reason in holding.no_range
    assert holding.no_range in str(holding)


@pytest.mark.slow
def test_a_turn_that_sends_a_slider_off_for_ever_is_searched_to_its_end(monkeypatch):
    """A rod slides in a swivel, and pushes a slider. All the weight is on the level guide."""
    model = mbd.Model(
        bodies=[block("slider", 1), block("rod", 0), block("swivel", 0, (0, 0.1))],
        joints=[
            slider("guide", "ground", "slider"),
            pin("end", "slider", "rod"),
            slider("sleeve", "rod", "swivel", (0, 0.1), Y),
            pin("pivot", "ground", "swivel", (0, 0.1)),
        ],
        gravity=DOWN,
    )
    monkeypatch.setattr(holding_range, "MOST_TRIALS", 1500)
    found = mbd.hold(with_friction(model, 0.2)).range
    assert found.current == found.searched == pytest.approx((-math.pi / 2, math.pi / 2), abs=1e-3)


@pytest.mark.slow
def test_the_slow_shaft_of_a_great_reduction_is_searched_all_round():
    wheels = {"point": ORIGIN, "point2": (1.001, 0, 0), "axis": Z, "axis2": Z, "radius": 1, "radius2": 0.001}
    brake = mbd.Friction(static=0.5, radius=0, thrust_radius=0.01, preload=0.1)
    model = mbd.Model(
        bodies=[block("wheel", 1, (0, -0.2)), block("pinion", 1, (1.001, 0))],
        joints=[
            pin("slow", "ground", "wheel"),
            pin("fast", "ground", "pinion", (1.001, 0), friction=brake),
            mbd.Gear("mesh", bodies=("wheel", "pinion"), **wheels),
        ],
        gravity=DOWN,
    )
    half = math.asin(1000 * 0.5 * 0.01 * 0.1 / (0.2 * G))
    assert_intervals(mbd.hold(model).range, [(-half, half), (math.pi - half, math.pi + half)])
