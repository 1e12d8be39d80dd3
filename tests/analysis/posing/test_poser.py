"""Moving mechanisms by hand, against the closed forms of their poses."""

import itertools
import math

import numpy as np
import pytest
from mechanisms import (
    ORIGIN,
    TIP,
    Z,
    arm,
    bar,
    block,
    changed,
    four_bar,
    parallelogram,
    pin,
    slider,
    slider_crank,
    stroke,
)

import freecad_mbd as mbd
from freecad_mbd.analysis.posing.bounded_step import bounded_step


def polar(radius, angle):
    return radius * math.cos(angle), radius * math.sin(angle), 0.0


def test_a_crank_is_jogged_at_random_and_the_linkage_keeps_its_branch():
    poser = mbd.Poser(four_bar())
    for angle in np.random.default_rng(1).uniform(-9, 9, 12):
        assert poser.set({"a": angle})
        for body, drawn in zip(poser.posed_model().bodies, four_bar(angle=angle).bodies, strict=True):
            assert body.com == pytest.approx(drawn.com, abs=1e-10)
    poser.reset()
    assert poser.positions == {"a": 0.5, "b": 0, "c": 0, "d": 0}


@pytest.mark.parametrize("side", [1, -1])
@pytest.mark.parametrize("beyond, end", [(0.3, 0.25), (0.0, 0.15), (0.25, 0.25)])
def test_a_piston_comes_back_from_its_dead_centre_the_way_it_went(side, beyond, end):
    poser = mbd.Poser(slider_crank(side * 1.0))
    for _ in range(3):
        assert bool(poser.set({"bore": beyond})) == (beyond == end)
        assert poser.positions["bore"] == pytest.approx(end, abs=1e-9)
    assert poser.set({"bore": stroke(2.0)})
    assert poser.positions["main"] == pytest.approx(side * 2.0)


def test_a_piston_that_is_drawn_at_its_dead_centre_can_be_moved():
    poser = mbd.Poser(slider_crank(0.0))
    assert poser.reach("bore")[:2] == pytest.approx((0.15, 0.25), abs=1e-9)
    assert poser.reach("main").full_turn
    assert poser.set({"bore": f"{1000 * stroke(1.0)} mm"})
    assert abs(poser.positions["main"]) == pytest.approx(1.0)


@pytest.mark.parametrize("by_pulling", [False, True])
def test_a_parallelogram_stays_one_through_its_change_points(by_pulling):
    model = parallelogram()
    poser, crank = mbd.Poser(model), model.joints[0]
    for degrees in [*range(90, 400, 15), 360, 345, 360, 375]:
        angle = math.radians(degrees)
        if by_pulling:
            poser.pull("crank0", (0, 1, 0), polar(1, angle))
        else:
            poser.set({crank.name: angle - math.pi / 2 + crank.initial})
        expected = np.add(polar(1, angle), (1, 0, 0))
        assert poser.point("crank1", (1, 1, 0)) == pytest.approx(
            expected, abs=1e-7 if degrees % 180 else 2e-3
        )


@pytest.mark.parametrize("by_pulling", [False, True])
def test_the_stop_of_a_dependent_joint_ends_the_move(by_pulling):
    poser = mbd.Poser(changed(slider_crank(0.5), "bore", limits=mbd.Limits(min=stroke(1.2))))
    reach = poser.pull("crank", polar(0.05, 0.5), polar(0.05, 2.5)) if by_pulling else poser.set({"main": 7})
    assert not reach and reach.stops == ("bore",)
    assert poser.positions["main"] == pytest.approx(1.2, abs=1e-9)
    assert poser.reach("main")[:2] == pytest.approx((-1.2, 1.2))


def test_a_joint_that_is_drawn_beyond_its_stop_can_only_come_back():
    poser = mbd.Poser(changed(arm(), "elbow", initial=2.0, limits=mbd.Limits(min=-1, max=1)))
    assert poser.set({"elbow": 3}).stops == ("elbow",) and poser.positions["elbow"] == 2
    assert poser.set({"elbow": 0}) and not poser.set({"elbow": 3})
    assert poser.positions["elbow"] == pytest.approx(1)


def test_an_arm_reaches_what_it_can_and_points_at_the_rest():
    poser = mbd.Poser(arm())
    assert poser.pull("fore", TIP, (0.4, 0, 0))  # along itself, where no joint helps at first
    assert math.cos(poser.positions["elbow"]) == pytest.approx((0.4**2 - 0.3**2 - 0.2**2) / (2 * 0.3 * 0.2))
    assert not poser.pull("fore", TIP, polar(2.0, 1.0))
    assert poser.point("fore", TIP) == pytest.approx(polar(0.5, 1.0), abs=2e-4)


def test_a_line_of_sight_is_met_where_it_cuts_the_plane_of_motion():
    poser, sight = mbd.Poser(arm()), np.array([1.0, -1.0, 1.0])
    assert poser.pull("fore", TIP, np.add((0.2, 0.3, 0), 0.7 * sight), along=sight)
    assert poser.point("fore", TIP) == pytest.approx((0.2, 0.3, 0), abs=1e-8)


def test_a_pull_slides_along_a_stop():
    poser = mbd.Poser(changed(arm(), "shoulder", limits=mbd.Limits(max=0.3)))
    target = np.array([0.0, 0.4, 0.0])
    assert poser.pull("fore", TIP, target).stops == ("shoulder",)
    way = target - polar(0.3, 0.3)
    assert list(poser.positions.values()) == pytest.approx([0.3, math.atan2(way[1], way[0]) - 0.3], abs=1e-3)


def test_a_locked_joint_is_held_and_a_driven_one_is_not():
    model = changed(
        changed(arm(), "elbow", drive=mbd.Drive(velocity=0)), "shoulder", drive=mbd.Drive(velocity=1)
    )
    poser = mbd.Poser(model)
    poser.pull("fore", TIP, polar(0.3, 0.8))
    assert poser.positions == pytest.approx({"shoulder": 0.8, "elbow": 0}, abs=1e-3)
    with pytest.raises(mbd.InputError, match="'elbow' is locked"):
        poser.set({"elbow": 1})


def test_gears_turn_together_over_many_turns():
    there = (0.03, 0, 0)
    mesh = mbd.Gear(
        "mesh", bodies=("a", "b"), point=ORIGIN, axis=Z, point2=there, axis2=Z, radius=0.01, radius2=0.02
    )
    joints = [pin("first", "ground", "a"), pin("second", "ground", "b", there), mesh]
    poser = mbd.Poser(mbd.Model(bodies=[block("a", 1), block("b", 1, there)], joints=joints))
    assert poser.set({"first": 40.0})
    assert poser.positions["second"] == pytest.approx(-20.0)


def test_a_ball_joint_is_pulled_round():
    ball = mbd.Spherical("ball", bodies=("ground", "rod"), point=ORIGIN)
    poser = mbd.Poser(mbd.Model(bodies=[bar("rod", ORIGIN, TIP, 1)], joints=[ball]))
    assert poser.pull("rod", TIP, (0, 0.3, 0.4))
    assert poser.posed_model().body("rod").com == pytest.approx((0, 0.15, 0.2), abs=1e-8)


def test_a_load_follows_its_cable():
    route = [mbd.Waypoint(body="cart", point=ORIGIN), mbd.Waypoint(body="load", point=(0, -1, 0))]
    model = mbd.Model(
        bodies=[block("cart", 1), block("load", 1, (0, -1, 0))],
        joints=[slider("rail", "ground", "cart"), slider("guide", "ground", "load", (0, -1, 0), (0, 1, 0))],
        forces=[mbd.Cable("rope", route=route)],
    )
    poser = mbd.Poser(model)
    assert poser.set({"rail": 0.6})
    assert poser.positions["guide"] == pytest.approx(0.2)
    assert poser.pull("cart", ORIGIN, (0.8, 0, 0))
    assert poser.positions["guide"] == pytest.approx(0.4)
    assert not poser.set({"rail": 1.5})


def test_posing_goes_on_from_a_sample():
    model = changed(slider_crank(0.5), "main", drive=mbd.Drive(velocity=20.0))
    poser = mbd.Poser.at_sample(model, mbd.simulate(model, 1.0, 0.5), 1)
    assert poser.positions["main"] == pytest.approx(10.5)
    assert poser.set({"main": 11.0}) and poser.positions["bore"] == pytest.approx(stroke(11.0))


@pytest.mark.parametrize(
    "move, text",
    [
        (lambda p: p.set({"knee": 1}), "knee"),
        (lambda p: p.set({"elbow": "5 mm"}), "'elbow'"),
        (lambda p: p.set({"elbow": math.nan}), "'elbow'"),
        (lambda p: p.set({"elbow": 1e300}), "'elbow'"),
        (lambda p: p.set("elbow"), "joint: value"),
        (lambda p: p.pull("hand", TIP, TIP), "hand"),
        (lambda p: p.pull("ground", TIP, TIP), "ground"),
        (lambda p: p.pull("fore", TIP, (0, math.inf, 0)), "'fore'"),
        (lambda p: p.pull("fore", TIP, TIP, along=ORIGIN), "along"),
    ],
)
def test_bad_moves_are_refused_and_move_nothing(move, text):
    poser = mbd.Poser(arm())
    with pytest.raises(mbd.InputError, match=text):
        move(poser)
    assert not any(poser.positions.values())


@pytest.mark.parametrize("seed", range(20))
def test_a_bounded_step_is_the_best_of_all_sets_of_binding_rows(seed):
    random = np.random.default_rng(seed)
    matrix, wanted = random.normal(size=(5, 3)), 3 * random.normal(size=5)
    rows, room = random.normal(size=(5, 3)), random.uniform(-0.2, 1, 5).clip(0)
    best = math.inf
    for own in map(list, itertools.chain(*(itertools.combinations(range(5), n) for n in range(4)))):
        system = np.block([[matrix.T @ matrix, rows[own].T], [rows[own], np.zeros((len(own), len(own)))]])
        z = np.linalg.solve(system, np.append(matrix.T @ wanted, room[own]))[:3]
        if (rows @ z <= room + 1e-9).all():
            best = min(best, np.linalg.norm(matrix @ z - wanted))
    z = bounded_step(matrix, wanted, rows, room)[0]
    assert (rows @ z <= room + 1e-9).all() and np.linalg.norm(matrix @ z - wanted) == pytest.approx(best)


def test_a_freedom_to_spare_does_not_drift_while_a_point_goes_round():
    wrist = mbd.Model(
        bodies=[*arm().bodies, bar("hand", TIP, (0.5, 0.2, 0), 1)],
        joints=[*arm().joints, pin("wrist", "fore", "hand", TIP)],
    )
    poser = mbd.Poser(wrist)
    poser.set({"elbow": 1.0})
    home, start = poser.positions, poser.point("hand", (0.5, 0.2, 0))
    for angle in np.linspace(0, 5 * math.tau, 200):
        target = start + polar(0.1, angle) - (0.1, 0, 0)
        assert poser.pull("hand", (0.5, 0.2, 0), target, home=home)
    assert poser.positions == pytest.approx(home, abs=0.01)
