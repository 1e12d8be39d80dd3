"""Roadmaps: the textbook's choice of subsystem and theorem, and equations that give the closed forms."""

import math

import numpy as np
import pytest
from diagrams import problems
from diagrams.problems import check_roadmap
from matplotlib.mathtext import MathTextParser
from mechanisms import (
    DOWN,
    ORIGIN,
    G,
    X,
    bar,
    falling_rod,
    four_bar,
    moved,
    pin,
    random_placement,
    slider_crank,
)
from mechanisms import with_friction as rough

import freecad_mbd as mbd


def route(model, unknown=None, **more):
    return mbd.roadmap(model, unknown, symbolic=False, **more)


def solved(found, friction=None):
    """The unknowns, from the equations' own numbers. `friction` is {name: (factor, unknown)}."""
    values = {}
    for step in found.steps:
        names = [*step.finds, *step.eliminates]
        matrix, right = np.zeros((len(step.equations), len(names))), np.zeros(len(step.equations))
        for row, equation in enumerate(step.equations):
            right[row] = -equation.constant
            for name, factor in equation.terms.items():
                gain, name = (friction or {}).get(name, (1.0, name))
                if name in values:
                    right[row] -= gain * factor * values[name]
                else:
                    matrix[row, names.index(name)] += gain * factor
        values |= zip(step.finds, np.linalg.lstsq(matrix, right, rcond=None)[0], strict=False)
    return values


@pytest.mark.parametrize("q", [0.0, 0.3, -0.8])
def test_the_disc_in_the_drum(q):
    m, R, r, mu = 1.5, 0.2, 0.07, 0.3
    model = problems.disc_in_drum(q, m, R, r, mu)
    rate = mbd.simulate(model, end=1e-6, step=1e-6)["slot.velocity.turn"][0]
    found = route(model, "motor.effort")
    motion, torque = found.steps
    assert motion.bodies == ["disc", "arm"] and motion.finds == ["slot.acceleration.turn", "rim.normal"]
    (equation,) = torque.equations
    assert torque.bodies == ["disc"] and equation.point == pytest.approx(model.body("disc").com)
    N = m * (R * rate**2 + G * math.cos(q))
    alpha = (2 * (R + r) * mu * N / m - 2 * G * R * math.sin(q)) / (r * r + 2 * R * R)
    expected = {
        "slot.acceleration.turn": alpha,
        "rim.normal": N,
        "motor.effort": m * r * r * alpha / 2 - mu * N * r,
    }
    assert solved(found, {"rim.friction": (mu, "rim.normal")}) == pytest.approx(expected)


def test_the_towed_boat_takes_one_equation_for_each_freedom():
    found = route(problems.towed_boat())
    assert [(step.bodies, len(step.equations)) for step in found.steps] == [
        (["boat"], 1),
        (["arm", "boat"], 1),
    ]
    assert solved(found)["yaw.acceleration"] == pytest.approx(
        (4 * 0.1 * 0.3 * math.sin(0.5) - 0.2 * 0.5) / 0.03
    )


def test_the_whirling_bar_takes_moments_about_its_hinge():
    found = route(problems.whirling_bar(1.5, 0.6, 0.7, 3.0), "tip.normal")
    ((equation,),) = (step.equations for step in found.steps)
    assert (found.dimensions, *equation.point, *equation.direction) == pytest.approx((3, *ORIGIN, 0, 1, 0))
    assert solved(found)["tip.normal"] == pytest.approx(1.5 * G / 2 - 1.5 * 0.6 * 9 * math.cos(0.7) / 3)


def test_a_rolling_disc_takes_moments_about_its_contact():
    found = route(problems.disc_on_wall(0.7), "rim.friction")
    assert found.steps[0].equations[0].point == pytest.approx((0, -0.1, 0))
    assert solved(found)["rim.friction.x"] == pytest.approx(-3 * math.cos(0.5) / 3)


def test_the_hanging_plate_takes_forces_across_its_bars_wherever_it_lies():
    found = route(moved(problems.hanging_plate(0.6, 0.4), *random_placement(1)), "a.acceleration")
    ((equation,),) = (step.equations for step in found.steps)
    assert equation.bodies == ["plate"] and equation.point is None
    assert solved(found) == pytest.approx({"a.acceleration": -G * math.sin(0.6) / 0.4})
    assert route(problems.hanging_plate(), "b.force").steps[-1].finds == ["left.tension"]


@pytest.mark.slow
def test_the_falling_rod_stuck_and_sliding():
    p, mu = 0.1, 0.1
    stuck = solved(route(falling_rod(mu, p), "guide.friction"))
    assert stuck["guide.friction"] == pytest.approx(-2 * math.sin(p) * 0.75 * G * math.cos(p))
    p = 0.5
    sliding = solved(route(falling_rod(mu, p), "guide.force.y"), {"guide.friction": (-mu, "guide.force.y")})
    assert sliding["guide.force.y"] == pytest.approx(
        2 * G / (4 - 3 * math.cos(p) ** 2 - 3 * mu * math.sin(p) * math.cos(p))
    )


def test_a_double_pendulum_needs_two_subsystems_at_once():
    bodies = [bar("upper", ORIGIN, X, 1), bar("lower", X, (2, 0), 1)]
    joints = [pin("top", "ground", "upper"), pin("knee", "upper", "lower", X)]
    found = route(mbd.Model(bodies=bodies, joints=joints, gravity=DOWN))
    (step,) = found.steps
    assert [(own.bodies, own.point) for own in step.equations] == [
        (["lower"], X),
        (["upper", "lower"], ORIGIN),
    ]
    assert solved(found) == pytest.approx({"top.acceleration": -9 * G / 7, "knee.acceleration": 12 * G / 7})


@pytest.mark.slow
def test_a_chain_takes_one_equation_for_each_pin():
    ends = [(0.1 * i, 0.03 * (i % 3)) for i in range(7)]
    names = ["ground", *"abcdef"]
    model = mbd.Model(
        bodies=[bar(names[i + 1], ends[i], ends[i + 1], 1) for i in range(6)],
        joints=[pin(f"pin {i}", names[i], names[i + 1], ends[i]) for i in range(6)],
        gravity=DOWN,
    )
    (step,) = route(model).steps
    assert [equation.bodies for equation in step.equations] == [names[-i:] for i in range(1, 7)]


def test_holding_a_slider_crank():
    model = slider_crank(
        math.pi / 2, forces=[mbd.Force(body="piston", point=(0.2, 0, 0), vector=(1000, 0, 0))]
    )
    model = model.with_joint("main", drive=mbd.Drive(velocity=0)).replace(analysis="static")
    assert solved(route(model, "main.effort"))["main.effort"] == pytest.approx(50)


@pytest.mark.slow
def test_a_loop_gives_every_unknown_as_the_solver_has_it():
    model = four_bar(gravity=DOWN, forces=[mbd.Motor(joint="a", curve="0.3", ratio=2, rotor_inertia=1e-3)])
    result = mbd.simulate(model, end=0.05, step=0.05)
    for name in mbd.interactions(model).names:
        for found, value in solved(route(model, name, result=result, time=0.05)).items():
            assert value == pytest.approx(result[found][1])


@pytest.mark.slow
def test_the_friction_of_a_pin_needs_its_whole_load():
    pendulum = mbd.Model(bodies=[bar("rod", ORIGIN, (0.6, -0.8), 1)], joints=[pin("pin", "ground", "rod")])
    model = rough(pendulum.replace(gravity=DOWN), 0.2)
    found = route(model)
    assert found.steps[0].finds == ["pin.acceleration", "pin.force.x", "pin.force.y"]
    check_roadmap(found, mbd.simulate(model, end=1e-6, step=1e-6), 0)


@pytest.mark.slow
def test_what_statics_leaves_open_is_said():
    assert solved(route(problems.door(), "top.force.x"))["top.force.x"] == pytest.approx(-49.05)
    found = route(problems.door(), "top.force.z")
    assert not found.determined and "redundant" in found.verdict
    driven = route(four_bar().with_joint("a", drive=mbd.Drive(velocity=1)), "d.acceleration")
    assert driven.determined and not driven.steps


@pytest.mark.slow
def test_equations_come_in_symbols_and_typeset():
    found = mbd.roadmap(problems.disc_in_drum(), "motor.effort")
    torque = found.steps[1].equations[0]
    assert torque.is_symbolic and torque.text != torque.numbers
    meanings = {name: meaning for name, meaning, _, _ in found.symbols}
    assert any("drive of 'motor'" in meanings.get(word, "") for word in torque.text.split())
    effort = next(name for name, meaning in meanings.items() if "drive of 'motor'" in meaning)
    renamed = mbd.roadmap(problems.disc_in_drum(), "motor.effort", rename={effort: "Gamma"})
    assert "Gamma" in renamed.steps[1].equations[0].text
    plate = problems.hanging_plate()
    odd = plate.replace(joints=[plate.joints[0].replace(name="$a_1 {\\x} %^"), *plate.joints[1:]])
    for step in (*found.steps, *mbd.roadmap(odd).steps):
        for line in (line for equation in step.equations for line in equation.lines):
            assert MathTextParser("path").parse(f"${line}$").width > 0


def test_bad_input_and_cancelling():
    with pytest.raises(mbd.InputError, match=r"Did you mean 'motor\.effort'"):
        route(problems.disc_in_drum(), "motor.efort")
    with pytest.raises(mbd.Cancelled):
        route(four_bar(), progress=lambda share, text: True)
