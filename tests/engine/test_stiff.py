"""Stiff models, which the explicit method alone would take millions of steps to follow."""

import math

import numpy as np
import pytest
from mechanisms import DOWN, ORIGIN, G, X, Z, bar, block, four_bar, happenings, slider, vectors
from scipy.linalg import expm

import freecad_mbd as mbd


def test_stiff_damper_creeps_as_the_exact_solution_does():
    spring = mbd.SpringDamper(
        bodies=("ground", "cart"), points=((-9, 0, 0), ORIGIN), stiffness=1e9, damping=1e9, rest_length=9.1
    )
    model = mbd.Model(bodies=[block("cart", 1)], joints=[slider("rail", "ground", "cart")], forces=[spring])
    result = mbd.simulate(model, end=2, step=0.25, tolerance=1e-8)
    assert result["rail.position"] == pytest.approx(0.1 * (1 - np.exp(-result.time)), abs=1e-7)


def test_two_masses_on_a_stiff_coupling_swing_together():
    soft = mbd.SpringDamper(bodies=("ground", "a"), points=((-9, 0, 0), ORIGIN), stiffness=30)
    stiff = mbd.SpringDamper(bodies=("a", "b"), points=(ORIGIN, X), stiffness=1e8, damping=1e6)
    model = mbd.Model(
        bodies=[block("a", 1, velocity=X), block("b", 2, X)],
        joints=[slider("ra", "ground", "a"), slider("rb", "ground", "b")],
        forces=[soft, stiff],
    )
    result = mbd.simulate(model, end=2, step=0.25, tolerance=1e-8)
    rates = np.array([[0, 0, 1, 0], [0, 0, 0, 1], [-30 - 1e8, 1e8, -1e6, 1e6], [5e7, -5e7, 5e5, -5e5]])
    assert result["rb.position"] == pytest.approx([expm(rates * t)[1, 2] for t in result.time], abs=1e-7)


@pytest.mark.slow
def test_stick_and_slip_events_under_a_stiff_damper():
    """The damper's force c v balances the push less the friction, so the speed follows the push at once."""
    forces = [
        mbd.Drag(body="cart", point=ORIGIN, damping=1e7),
        mbd.Effort(joint="rail", effort="20 * sin(t)"),
    ]
    rail = slider("rail", "ground", "cart", friction=mbd.Friction(static=10 / G))
    result = mbd.simulate(
        mbd.Model(bodies=[block("cart", 1)], joints=[rail], forces=forces, gravity=DOWN),
        end=6,
        step=3,
        tolerance=1e-10,
    )
    assert happenings(result) == ["breaks away", "sticks"] * 2
    assert [event.time for event in result.events] == pytest.approx(
        np.array([1, 5, 7, 11]) * math.pi / 6, abs=1e-4
    )
    assert result["rail.position"][1] == pytest.approx((20 * math.sqrt(3) - 20 * math.pi / 3) / 1e7, rel=1e-4)


@pytest.mark.slow
def test_a_stiff_bushing_in_a_loop_acts_as_the_pin_that_it_replaces():
    model = four_bar(gravity=DOWN)
    rates = {"radial_stiffness": 1e10, "radial_damping": 1e6}
    bushing = mbd.Bushing("mount", bodies=("ground", "rocker"), point=model.joint("d").point, axis=Z, **rates)
    mounted = model.replace(joints=model.joints[:3], forces=[bushing])
    rigid, soft = mbd.simulate(model, tolerance=1e-9), mbd.simulate(mounted)
    assert soft["a.position"] == pytest.approx(rigid["a.position"], abs=1e-4)
    # An error in position that the tolerance allows would be a force of 1000 N here.
    assert soft["mount.force"][5:] == pytest.approx(rigid["d.force"][5:], abs=0.1)


@pytest.mark.slow
def test_a_free_body_on_a_stiff_mount_swings_as_on_a_ball_joint():
    rod = bar("rod", ORIGIN, (0.5, -0.2, 0.1), 1, angular_velocity=(0, 0, 0)).replace(
        inertia=0.02 * np.eye(3)
    )
    rates = {
        f"{way}_{kind}": size
        for way in ("radial", "axial")
        for kind, size in (("stiffness", 1e10), ("damping", 1e6))
    }
    mount = mbd.Bushing(bodies=("ground", "rod"), point=ORIGIN, axis=Z, **rates)
    ball = mbd.Spherical("ball", bodies=("ground", "rod"), point=ORIGIN)
    models = (
        mbd.Model(bodies=[rod], gravity=DOWN, **held) for held in ({"joints": [ball]}, {"forces": [mount]})
    )
    rigid, soft = (mbd.simulate(model, step=0.25, tolerance=1e-8) for model in models)
    assert vectors(soft, "rod.") == pytest.approx(vectors(rigid, "rod."), abs=1e-6)


def cantilever_of_bushings(count, order=None):
    rates = {"radial": 1e8, "axial": 1e8, "tilt": 1e6, "twist": 1e6}
    hard = {f"{way}_stiffness": k for way, k in rates.items()}
    hard |= {f"{way}_damping": 0.03 * k for way, k in rates.items()}
    names = ["ground", *(f"b{i}" for i in range(count))]
    bodies = [
        mbd.Body(names[i + 1], mass=0.5, com=(0.04 * (i + 0.5), 0, 0), inertia=2e-4 * np.eye(3))
        for i in order or range(count)
    ]
    forces = [
        mbd.Bushing(f"k{i}", bodies=names[i : i + 2], point=(0.04 * i, 0, 0), axis=X, **hard)
        for i in range(count)
    ]
    return mbd.Model(bodies=bodies, forces=forces, gravity=DOWN, end_time=0.6)


@pytest.mark.slow
@pytest.mark.parametrize("is_shuffled", [False, True])
def test_three_hundred_stiff_freedoms_settle_to_their_static_sag(is_shuffled):
    order = np.random.default_rng(1).permutation(50).tolist() if is_shuffled else None
    result = mbd.simulate(cantilever_of_bushings(50, order), step=0.1)
    beyond, weight = np.arange(50, 0, -1), 0.5 * G
    sag = (weight * beyond / 1e8 + weight * 0.04**2 * beyond**2 / 2 / 1e6 * (beyond - 0.5)).sum()
    assert np.linalg.norm(vectors(result, "b49.")[-1] - (0.04 * 49.5, 0, 0)) == pytest.approx(sag, rel=1e-3)
    assert result["k0.force"][-1] == pytest.approx(50 * weight, rel=1e-4)
