"""Singular positions, massless parts, extreme masses and sizes."""

import inspect
import math
from collections import Counter

import numpy as np
import pytest
from mechanisms import (
    DOWN,
    ORIGIN,
    G,
    X,
    bar,
    block,
    four_bar,
    moved,
    parallelogram,
    parallelogram_angle,
    pin,
    random_placement,
    slider,
    slider_crank,
    vectors,
)

import freecad_mbd as mbd
from freecad_mbd.kernels.workspace import Workspace

slow = pytest.mark.slow


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=slow) for seed in range(1, 40))])
def test_parallelograms_pass_their_singular_positions(seed):
    generator = np.random.default_rng(seed)
    loops, angle, speed = 1 + seed % 3, generator.uniform(0.05, 1.2), generator.uniform(-6, 1)
    tolerance = 10 ** generator.uniform(-10, -6)
    model = moved(parallelogram(loops, angle, speed, gravity=DOWN), *random_placement(seed))
    result = mbd.simulate(model, end=2, step=0.01, tolerance=tolerance)
    expected = parallelogram_angle(loops, angle, speed, result.time)
    assert result[f"foot{loops}.position"] == pytest.approx(expected, abs=max(1000 * tolerance, 3e-7))


@pytest.mark.parametrize("speed", [0, 3])
@pytest.mark.parametrize("loops", [1, 2])
def test_start_in_a_singular_position(loops, speed):
    result = mbd.simulate(parallelogram(loops, 0.0, speed, gravity=DOWN), end=1, step=0.1, tolerance=1e-9)
    assert result[f"foot{loops}.position"] == pytest.approx(
        parallelogram_angle(loops, 0, speed, result.time), abs=1e-6
    )
    assert any("singular" in warning for warning in result.warnings)


@pytest.mark.slow
@pytest.mark.parametrize("angle", [0, math.pi / 2])
@pytest.mark.parametrize("law", ["360 deg * t", "360 deg * t - sin(2 * pi * t)", "90 deg * min(t, 0.5) * 2"])
def test_samples_and_stops_exactly_at_singular_positions(angle, law):
    model = parallelogram(angle=angle).with_joint("foot0", drive=mbd.Drive(position=law))
    result = mbd.simulate(model, step=0.125, tolerance=1e-8)
    for quantity, accuracy in (("position", 1e-7), ("velocity", 1e-6), ("acceleration", 1e-4)):
        # A start in a singular position has the round-off of its stand-in in the first acceleration.
        checked = slice(int(quantity == "acceleration" and angle == 0), None)
        follower, driver = (result[f"foot{i}.{quantity}"][checked] for i in (1, 0))
        assert follower == pytest.approx(driver, abs=accuracy)


@pytest.mark.slow
@pytest.mark.parametrize("tolerance", [1e-5, 1e-6, 1e-7, 1e-9])
def test_a_swing_that_turns_back_exactly_in_a_singular_position(tolerance):
    result = mbd.simulate(parallelogram(1, 0.0, gravity=DOWN), end=3, tolerance=tolerance)
    assert result["foot1.position"] == pytest.approx(parallelogram_angle(1, 0, 0, result.time), abs=2e-4)


def test_slider_crank_with_equal_links_passes_its_change_point():
    model = slider_crank(0.3, (1, 1, 1), 0.1, 0.1).with_joint("main", drive=mbd.Drive(velocity=4))
    result = mbd.simulate(model, end=2, step=0.01, tolerance=1e-8)
    assert result["bore.position"] == pytest.approx(0.2 * np.cos(0.3 + 4 * result.time), abs=1e-9)


@pytest.mark.parametrize("size", [1e-4, 100.0])
def test_size_and_distance_from_the_origin_do_not_matter(size):
    model = moved(parallelogram(2, 0.4, size=size, gravity=DOWN), *random_placement(1, 1e3 * size))
    result = mbd.simulate(model, end=math.sqrt(size), step=0.2 * math.sqrt(size), tolerance=1e-9)
    assert result["foot2.position"] == pytest.approx(
        parallelogram_angle(2, 0.4, 0, result.time, size), abs=1e-6
    )


def test_a_rocker_a_million_times_heavier_swings_as_if_alone():
    model = four_bar((0.1, 0.12, 0.1, 0.08), angle=1.2, masses=(1e-3, 1e-3, 1e3), gravity=DOWN)
    alone = model.replace(bodies=[model.body("rocker")], joints=[model.joint("d")])
    together, reference = (mbd.simulate(m, end=0.08, step=0.02, tolerance=1e-9) for m in (model, alone))
    assert together["d.position"] == pytest.approx(reference["d.position"], abs=1e-5)


@slow
def test_a_long_chain_with_a_heavy_tip_hangs_still():
    count = 300
    bodies = [bar(f"link{i}", (0, -i), (0, -i - 1), 1e6 if i == count - 1 else 1) for i in range(count)]
    joints = [pin(f"pin{i}", f"link{i - 1}" if i else "ground", f"link{i}", (0, -i)) for i in range(count)]
    result = mbd.simulate(mbd.Model(bodies=bodies, joints=joints, gravity=DOWN), end=0.01, step=0.01)
    assert result["pin0.force.y"] == pytest.approx((1e6 + count - 1) * G)
    assert result[f"link{count - 1}.y"] == pytest.approx(0.5 - count, abs=1e-9)


@slow
def test_a_hundred_loops():
    result = mbd.simulate(parallelogram(100, 1.0, gravity=DOWN), end=2, step=0.5, tolerance=1e-8)
    assert result["foot100.position"] == pytest.approx(
        parallelogram_angle(100, 1.0, 0, result.time), abs=1e-5
    )


@slow
def test_a_hanging_ladder_with_many_freedoms_keeps_its_energy():
    bodies, joints = [], []
    for i in range(20):
        for side in (0, 1):
            bodies.append(bar(f"rail{i}.{side}", (side + 0.3 * i, -i), (side + 0.3 * i + 0.3, -i - 1), 1))
            joints.append(
                pin(
                    f"top{i}.{side}", f"rung{i - 1}" if i else "ground", bodies[-1].name, (side + 0.3 * i, -i)
                )
            )
            joints.append(pin(f"end{i}.{side}", bodies[-1].name, f"rung{i}", (side + 0.3 * i + 0.3, -i - 1)))
        bodies.append(bar(f"rung{i}", (0.3 * i + 0.3, -i - 1), (0.3 * i + 1.3, -i - 1), 1))
    result = mbd.simulate(
        mbd.Model(bodies=bodies, joints=joints, gravity=DOWN), end=0.5, tolerance=1e-8, step=0.1
    )
    assert result.energy_error < 1e-6 and result["energy.kinetic"][-1] > 1


def test_point_mass_on_a_ball_joint_is_a_conical_pendulum():
    tilt, length = 0.6, 0.8
    radius, rate = length * math.sin(tilt), math.sqrt(G / (length * math.cos(tilt)))
    bob = mbd.Body("bob", mass=2, com=(radius, -length * math.cos(tilt), 0), velocity=(0, 0, radius * rate))
    ball = mbd.Spherical("ball", bodies=("ground", "bob"), point=ORIGIN)
    result = mbd.simulate(mbd.Model(bodies=[bob], joints=[ball], gravity=DOWN), step=0.25, tolerance=1e-10)
    assert result["bob.z"] == pytest.approx(radius * np.sin(rate * result.time), abs=1e-8)


def test_massless_rod_between_balls_acts_as_a_distance():
    body = block("body", 1, (0.5, 0.2, 0.1))
    hinge = pin("hinge", "ground", "body", axis=(0.2, 0.1, 1))
    cart = [block("cart", 2, (1.5, 0, 0.3)), slider("rail", "ground", "cart", (1.5, 0, 0.3))]
    ends = (0.3, 0.4, 0.2), (1.5, 0, 0.3)
    balls = [
        mbd.Spherical(f"ball{i}", bodies=(name, "rod"), point=ends[i])
        for i, name in enumerate(("body", "cart"))
    ]
    with_rod = mbd.Model(
        bodies=[body, cart[0], mbd.Body("rod", mass=0)], joints=[hinge, cart[1], *balls], gravity=DOWN
    )
    distance = mbd.Distance("rod", bodies=("body", "cart"), point=ends[0], point2=ends[1])
    without = mbd.Model(bodies=[body, cart[0]], joints=[hinge, cart[1], distance], gravity=DOWN)
    first, second = (mbd.simulate(model, step=0.25, tolerance=1e-9) for model in (with_rod, without))
    assert first["cart.x"] == pytest.approx(second["cart.x"], abs=1e-7)
    assert vectors(first, "ball1.force.") == pytest.approx(-vectors(second, "rod.force."), abs=1e-5)


def test_a_load_on_a_freedom_without_inertia_is_an_error():
    model = mbd.Model(
        bodies=[mbd.Body("lever", mass=0)],
        joints=[pin("pivot", "ground", "lever")],
        forces=[mbd.Force(body="lever", point=X, vector=(0, 1, 0))],
    )
    with pytest.raises(mbd.SolveError, match="'lever' can move in joint 'pivot' with no mass"):
        mbd.simulate(model)
    assert not mbd.simulate(model.replace(forces=[]))["pivot.position"].any()


def test_two_bars_in_line_cannot_carry_a_load_across_them():
    model = mbd.Model(
        bodies=[bar("left", ORIGIN, X, 1), bar("right", X, (2, 0), 1)],
        joints=[
            pin("a", "ground", "left"),
            pin("b", "left", "right", X),
            pin("c", "right", "ground", (2, 0)),
        ],
        gravity=DOWN,
    )
    with pytest.raises(mbd.SolveError, match="singular position"):
        mbd.simulate(model)


def test_free_body_keeps_its_angular_momentum():
    inertia = np.diag([1.0, 2.0, 2.5])
    top = mbd.Body("top", mass=3, inertia=inertia, angular_velocity=(0.1, 5, 0.1), velocity=(1, 2, 3))
    result = mbd.simulate(mbd.Model(bodies=[top], gravity=DOWN), end=5, step=1, tolerance=1e-10)
    R = result.displacements("top")[:, :3, :3]
    momentum = (R @ inertia @ R.transpose(0, 2, 1) @ vectors(result, "top.w")[..., None])[..., 0]
    assert momentum == pytest.approx(np.tile(inertia @ top.angular_velocity, (6, 1)), abs=1e-7)
    assert result["top.y"] == pytest.approx(2 * result.time - G * result.time**2 / 2, abs=1e-8)


def test_starting_velocities_are_projected_by_mass():
    model = mbd.Model(
        bodies=[block("light", 1, velocity=(4, 7, 0)), block("heavy", 3)],
        joints=[
            slider("rail", "ground", "light"),
            mbd.Fixed("glue", bodies=("light", "heavy"), point=ORIGIN),
        ],
    )
    assert vectors(mbd.simulate(model, step=1), "heavy.v")[0] == pytest.approx((1, 0, 0))
    assert mbd.simulate(model.with_joint("rail", initial_velocity=5), step=1)["heavy.x"][-1] == pytest.approx(
        5
    )


def test_no_two_stages_of_the_kernels_declare_one_field():
    names = Counter(name for stage in Workspace.__bases__ for name in inspect.get_annotations(stage))
    assert [name for name, count in names.items() if count > 1] == []
