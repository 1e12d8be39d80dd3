"""Stiff models, which the explicit method alone would take millions of steps to follow."""

import math

import numpy as np
import pytest
from mechanisms import DOWN, ORIGIN, G, X, Z, bar, block, four_bar, happenings, slider, vectors
from scipy.linalg import eigh, expm
from stiff_models import cantilever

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


@pytest.mark.slow
@pytest.mark.parametrize("is_shuffled", [False, True])
def test_three_hundred_stiff_freedoms_settle_to_their_static_sag(is_shuffled):
    order = np.random.default_rng(1).permutation(50).tolist() if is_shuffled else None
    result = mbd.simulate(cantilever(50, 0.03, order), end=0.6, step=0.1)
    beyond, weight = np.arange(50, 0, -1), 0.5 * G
    sag = (weight * beyond / 1e8 + weight * 0.04**2 * beyond**2 / 2 / 1e6 * (beyond - 0.5)).sum()
    assert np.linalg.norm(vectors(result, "b49.")[-1] - (0.04 * 49.5, 0, 0)) == pytest.approx(sag, rel=1e-3)
    assert result["k0.force"][-1] == pytest.approx(50 * weight, rel=1e-4)


def bending_modes(count):
    """Omega squared, the shapes by the sag and the slope of each piece, and the static share of each."""
    stretch = np.zeros((2 * count, 2 * count + 2))
    for i in range(count):
        stretch[2 * i, 2 * i : 2 * i + 4] = -1, -0.02, 1, -0.02
        stretch[2 * i + 1, 2 * i : 2 * i + 4] = 0, -1, 0, 1
    stretch = stretch[:, 2:] * np.sqrt(np.tile([1e8, 1e6], count))[:, None]
    squares, shapes = eigh(stretch.T @ stretch, np.diag(np.tile([0.5, 2e-4], count)))
    return squares, shapes, shapes.T @ np.tile([-0.5 * G, 0], count) / squares


@pytest.mark.slow
@pytest.mark.parametrize("tolerance", [1e-3, 1e-6])
def test_a_ringing_cantilever_follows_its_modes_with_its_loads_and_their_peak(tolerance):
    squares, shapes, sags = bending_modes(20)
    fast = -(1e-4 * squares / 2 + np.sqrt((1e-4 * squares / 2) ** 2 - squares + 0j))
    slow = squares / fast

    def tip_and_root_force(time):
        early, late = np.exp(np.outer(time, fast)), np.exp(np.outer(time, slow))
        sag = (sags * (1 + (slow * early - fast * late) / (fast - slow)).real) @ shapes.T
        rate = (sags * (squares * (early - late) / (fast - slow)).real) @ shapes.T
        return sag[:, -2], abs((1e8 * sag + 1e4 * rate)[:, :2] @ (1, -0.02))

    result = mbd.simulate(cantilever(20), end=0.3, tolerance=tolerance)
    tip, force = tip_and_root_force(result.time)
    assert result["b19.z"] == pytest.approx(tip, abs=3 * tolerance * abs(tip).max())
    assert result["k0.force"] == pytest.approx(force, abs=3 * tolerance * force.max())
    peak = tip_and_root_force(np.linspace(0, 0.06, 60_001))[1].max()
    assert result.summary.statistics["k0.force"].max == pytest.approx(peak, rel=3 * tolerance + 2e-5)


@pytest.mark.slow
def test_the_peak_load_on_a_stiff_mount_that_turns_is_that_of_a_pendulum():
    """Released level, a rod pulls with m g (1 + 2 m r^2 / I) at the bottom."""
    rod = mbd.Body("rod", mass=1, com=(0.5, 0, 0), inertia=0.05 * np.eye(3))
    rates = {"radial_stiffness": 1e9, "axial_stiffness": 1e9, "radial_damping": 1e5, "axial_damping": 1e5}
    mount = mbd.Bushing("mount", bodies=("ground", "rod"), point=ORIGIN, axis=Z, **rates)
    result = mbd.simulate(mbd.Model(bodies=[rod], forces=[mount], gravity=DOWN), step=0.5, tolerance=1e-8)
    assert result.summary.statistics["mount.force"].max == pytest.approx(G * (1 + 0.5 / 0.3), rel=1e-4)


def tip_cable(**rates):
    route = [mbd.Waypoint("ground", (1.2, 0, 1)), mbd.Waypoint("b29", (1.2, 0, 0))]
    return mbd.Cable("prop", route=route, **rates)


def tip_ball(name="prop", y=0, **friction):
    floor = {"plane_point": (0, 0, -0.01), "plane_normal": Z}
    return mbd.SpherePlane(name, body="b29", point=(1.2, y, 0), radius=0.01, **floor, **friction)


PROPS = {
    "a floor": ([], [tip_ball()], 0),
    "a floor, by three redundant feet": ([], [tip_ball(f"foot{i}", 0.1 * i) for i in (-1, 0, 1)], 0),
    "a cable": ([tip_cable()], [], 0),
    "a cable that stretches": ([tip_cable(stiffness=1e5, damping=3e3)], [], 1e-5),
}


@pytest.mark.slow
@pytest.mark.parametrize("prop", PROPS)
def test_many_stiff_freedoms_settle_as_a_propped_cantilever_on(prop):
    cables, contacts, compliance = PROPS[prop]
    model = cantilever(30, 0.03)
    result = mbd.simulate(
        model.replace(forces=[*model.forces, *cables], contacts=contacts), end=0.6, step=0.1
    )
    beyond, weight = np.arange(30, 0, -1), 0.5 * G
    sag = (weight * beyond / 1e8 + weight * 0.04**2 * beyond**3 / 2 / 1e6).sum()
    compliance += (1 / 1e8 + (0.04 * beyond) ** 2 / 1e6).sum()
    assert result["k0.force"][-1] == pytest.approx(30 * weight - sag / compliance, rel=1e-5)


@pytest.mark.slow
def test_the_foot_of_a_stiff_cantilever_slides_sideways_under_coulombs_friction():
    model = cantilever(30, 0.03).replace(contacts=[tip_ball(friction=mbd.Friction(static=0.2))])
    result = mbd.simulate(model.replace(gravity=(0, 5, -G)), end=0.1, step=0.02)
    assert result["prop.friction"][1:] == pytest.approx(0.2 * result["prop.normal"][1:], rel=1e-6)
    assert (np.diff(result["b29.y"]) > 0).all()
    assert abs(result["energy.error"]).max() < 1e-4 * result["energy.dissipated"][-1]
