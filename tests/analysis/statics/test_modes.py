"""Natural frequencies, damping ratios and shapes, against closed forms."""

import math

import numpy as np
import pytest
from mechanisms import (
    DOWN,
    ORIGIN,
    G,
    X,
    Z,
    bar,
    block,
    four_bar,
    moved,
    pin,
    random_placement,
    slider,
    slider_crank,
)

import freecad_mbd as mbd

PLACEMENT = random_placement(6)


def modes(model):
    return mbd.modes(moved(model, *PLACEMENT))


def omegas(found):
    return math.tau * found.frequencies


def pendulum(tip, forces=(), **more):
    return mbd.Model(
        bodies=[bar("rod", ORIGIN, tip, 2)],
        joints=[pin("pin", "ground", "rod", **more)],
        forces=forces,
        gravity=DOWN,
    )


def chain(masses, stiffness, dampers=None, anchored=True):
    names = ["ground", *(f"m{i}" for i in range(len(masses)))]
    springs = [
        mbd.SpringDamper(
            bodies=names[i : i + 2],
            points=((i - 1, 0, 0), (i, 0, 0)),
            stiffness=k,
            damping=dampers[i] if dampers else 0,
        )
        for i, k in enumerate(np.broadcast_to(stiffness, len(masses)))
    ]
    return mbd.Model(
        bodies=[block(f"m{i}", mass, (i, 0), moment=0) for i, mass in enumerate(masses)],
        joints=[slider(f"x{i}", "ground", f"m{i}", (i, 0)) for i in range(len(masses))],
        forces=springs if anchored else springs[1:],
    )


@pytest.mark.parametrize("length", [1.0, 0.003, 40.0])
def test_a_pendulum_swings_about_its_hanging_pose(length):
    found = modes(pendulum((length, 0)))
    assert omegas(found) == pytest.approx([math.sqrt(1.5 * G / length)], rel=1e-9)
    assert (found[0].kind, found[0].damping_ratio) == ("oscillating", 0)
    assert found.positions == pytest.approx({"pin": -math.pi / 2})


def test_a_pendulum_that_is_drawn_upright_topples():
    (mode,) = modes(pendulum((0, 1)))
    assert (mode.kind, mode.frequency) == ("unstable", 0)
    assert mode.eigenvalue == pytest.approx(math.sqrt(1.5 * G))


def test_a_double_pendulum():
    model = mbd.Model(
        bodies=[block("upper", 1, (0.7, 0), moment=0), block("lower", 1, (1.4, 0), moment=0)],
        joints=[pin("top", "ground", "upper"), pin("knee", "upper", "lower", (0.7, 0))],
        gravity=DOWN,
    )
    found, root = modes(model), math.sqrt(2)
    assert omegas(found) == pytest.approx(np.sqrt(G / 0.7 * np.array([2 - root, 2 + root])), rel=1e-9)
    assert [m.shape["knee.position"] / m.shape["top.position"] for m in found] == pytest.approx(
        [root - 1, -root - 1]
    )


@pytest.mark.parametrize("stiffness", [0.5, 300.0])
def test_a_four_bar_with_a_torsion_spring(stiffness):
    """With the crank along the ground link, coupler and rocker both turn about the rocker's pivot."""
    model = four_bar(angle=0.0, masses=(1, 2, 3), forces=[mbd.TorsionSpring(joint="a", stiffness=stiffness)])
    ratio = 0.04 / 0.06
    median = (2 * 0.06**2 + 2 * 0.08**2 - 0.12**2) / 4
    inertia = 0.04**2 / 3 + ratio**2 * (2 * (0.12**2 / 12 + median) + 3 * 0.08**2 / 3)
    (mode,) = modes(model)
    assert math.tau * mode.frequency == pytest.approx(math.sqrt(stiffness / inertia), rel=1e-9)
    assert mode.shape["d.position"] / mode.shape["a.position"] == pytest.approx(-ratio)


@pytest.mark.parametrize("count", [1, 5])
def test_a_chain_with_proportional_damping(count):
    found = modes(chain([2.0] * count, 800, [4.0] * count))
    angles = (2 * np.arange(count) + 1) * math.pi / (2 * count + 1)
    expected = 2 * 20 * np.sin(angles / 2)
    assert omegas(found) == pytest.approx(expected, rel=1e-8)
    assert [mode.damping_ratio for mode in found] == pytest.approx(expected * 4 / 800 / 2, rel=1e-7)
    shape = np.sin(angles[0] * np.arange(1, count + 1))
    assert [found[0].shape[f"x{i}.position"] for i in range(count)] == pytest.approx(shape / shape[-1])


@pytest.mark.parametrize("ratio", [0.99, 1.0, 1.01, 30.0])
def test_damping_on_both_sides_of_critical(ratio):
    (mode,) = modes(chain([2.0], 800, [80 * ratio]))
    assert (math.tau * mode.frequency, mode.damping_ratio) == pytest.approx((20, ratio))
    assert ratio == 1 or mode.kind == ("oscillating" if ratio < 1 else "overdamped")


@pytest.mark.parametrize("damper", [0.0, 3.0])
def test_a_free_chain_has_a_neutral_mode(damper):
    found = modes(chain([1.0, 3.0], 75, [damper] * 2, anchored=False))
    assert [mode.kind for mode in found] == ["neutral", "oscillating"]
    assert omegas(found) == pytest.approx([0, 10])
    assert [found[0].shape[f"x{i}.position"] for i in (0, 1)] == pytest.approx([1, 1])


def test_a_massless_part_between_two_springs_has_no_mode():
    (mode,) = modes(chain([0.0, 2.0], [300, 600]))
    assert math.tau * mode.frequency == pytest.approx(10)
    assert mode.shape["x0.position"] == pytest.approx(2 / 3)


def test_a_body_on_a_bushing():
    mount = mbd.Bushing(
        bodies=("ground", "box"), point=ORIGIN, axis=Z,
        radial_stiffness=4e4, axial_stiffness=9e6, tilt_stiffness=50, twist_stiffness=3, axial_damping=600,
    )  # fmt: skip
    box = mbd.Body("box", mass=4, inertia=np.diag([0.02, 0.125, 0.12]))
    found = modes(mbd.Model(bodies=[box], forces=[mount], gravity=DOWN))
    assert omegas(found) == pytest.approx([5, 20, 50, 100, 100, 1500], rel=1e-4)
    assert found[-1].damping_ratio == pytest.approx(0.05)


def test_a_free_body_has_six_neutral_modes_and_a_rod_on_a_ball_swings_two_ways():
    assert [mode.kind for mode in modes(mbd.Model(bodies=[block("stone", 1)]))] == ["neutral"] * 6
    model = pendulum(X).replace(joints=[mbd.Spherical("ball", bodies=("ground", "rod"), point=ORIGIN)])
    assert omegas(modes(model)) == pytest.approx([math.sqrt(1.5 * G)] * 2)
    found = modes(model.replace(bodies=[block("rod", 2, (0.5, 0), moment=0.1)]))
    assert omegas(found) == pytest.approx([0, *[math.sqrt(G / 0.6)] * 2])


@pytest.mark.parametrize(("load", "flutters"), [(2.0, False), (2.2, True)])
def test_zieglers_column_flutters_under_a_following_force(load, flutters):
    """The critical load of this column is 3.5 - sqrt(2) = 2.086."""
    model = mbd.Model(
        bodies=[block("lower", 2, (0, 1), moment=0), block("upper", 1, (0, 2), moment=0)],
        joints=[pin("foot", "ground", "lower"), pin("knee", "lower", "upper", (0, 1))],
        forces=[
            *(mbd.TorsionSpring(joint=joint, stiffness=1) for joint in ("foot", "knee")),
            mbd.Force(body="upper", point=(0, 2, 0), vector=(0, -load, 0), follows=True),
        ],
    )
    found = modes(model)
    assert len(found) == 2
    assert any(mode.kind == "unstable" for mode in found) == flutters
    for mode in found:
        s = mode.eigenvalue
        assert 2 * s**4 + (7 - 2 * load) * s**2 + 1 == pytest.approx(0, abs=1e-7)


def test_drives_are_held_and_dry_friction_is_left_out():
    assert len(modes(slider_crank(1.0).with_joint("main", drive={"velocity": 5}))) == 0
    found = modes(pendulum(X, friction={"static": 5.0, "radius": 0.5}))
    assert omegas(found) == pytest.approx([math.sqrt(1.5 * G)])
    assert "friction in 'pin' is left out" in str(found)
    with pytest.raises(mbd.SolveError, match="no equilibrium"):
        modes(mbd.Model(bodies=[block("stone", 1)], gravity=DOWN))


def test_viscous_friction_damps_and_an_end_stop_holds():
    (mode,) = modes(pendulum(X, friction={"static": 0.1, "radius": 0.01, "viscous": 0.5}))
    assert mode.damping_ratio == pytest.approx(0.5 / (2 * math.sqrt(G * 2 / 3)))
    found = modes(pendulum(X, limits={"min": -0.5}))
    assert len(found) == 0 and "end stop holds joint 'pin'" in str(found)
