"""Instant centres, transmission angles, mechanical advantage and relative motion."""

import math

import numpy as np
import pytest
from mechanisms import (
    ORIGIN,
    Z,
    block,
    four_bar,
    moved,
    parallelogram,
    pin,
    random_placement,
    slider,
    slider_crank,
)

import freecad_mbd as mbd

R, SHIFT = random_placement(11)


def placed(points):
    return np.column_stack([*points, 0 * points[0]]) @ R.T + SHIFT


@pytest.fixture(scope="module")
def engine():
    model = moved(slider_crank(0.1), R, SHIFT)
    return model, mbd.cycle(model, "main", 24)


@pytest.mark.parametrize("lengths", [(0.1, 0.04, 0.12, 0.08), (5, 1, 4, 3)])
def test_the_transmission_angle_of_a_four_bar(lengths):
    ground, crank, coupler, rocker = lengths
    model = moved(four_bar(lengths, angle=0.0), R, SHIFT)
    result = mbd.cycle(mbd.set_joints(model, {"a": math.pi}), "a", 13)
    diagonal = ground**2 + crank**2 - 2 * ground * crank * np.cos(result["a.position"])
    angles = mbd.transmission_angle(model, result, "c")
    assert angles == pytest.approx(np.arccos(abs(coupler**2 + rocker**2 - diagonal) / (2 * coupler * rocker)))
    if ground == 0.1:
        assert np.degrees([angles.min(), angles.max()]) == pytest.approx([26.38, 86.42], abs=0.005)


def test_the_transmission_angle_of_a_slider(engine):
    model, result = engine
    expected = np.arccos(abs(0.25 * np.sin(result["main.position"])))
    for joint in ("wrist", "bore"):
        assert mbd.transmission_angle(model, result, joint) == pytest.approx(expected, abs=1e-9)
    with pytest.raises(mbd.InputError, match="'main' has no transmission angle"):
        mbd.transmission_angle(model, result, "main")


def test_the_mechanical_advantage_of_a_slider_crank(engine):
    angle = engine[1]["main.position"]
    lever = -0.05 * np.sin(angle) * (1 + 0.05 * np.cos(angle) / np.sqrt(0.04 - (0.05 * np.sin(angle)) ** 2))
    assert mbd.mechanical_advantage(engine[1], "main", "bore") == pytest.approx(1 / lever)
    with pytest.raises(mbd.InputError, match="Did you mean 'bore'"):
        mbd.mechanical_advantage(engine[1], "main", "boer")


def test_instant_centres_lie_where_kennedy_puts_them(engine):
    result = engine[1]
    angle, x = result["main.position"], result["bore.position"]
    rod = mbd.instant_centres(result, "rod")
    assert rod.point == pytest.approx(placed([x, x * np.tan(angle)]), rel=1e-8)
    assert abs(rod.direction @ R[:, 2]) == pytest.approx(1)
    assert rod.pitch == pytest.approx(0, abs=1e-9)
    height = 0.05 * np.sin(angle) * x / (x - 0.05 * np.cos(angle))
    for pair in (("crank", "piston"), ("piston", "crank")):
        assert mbd.instant_centres(result, *pair).point == pytest.approx(placed([0 * x, height]), abs=1e-10)
    piston = mbd.instant_centres(result, "piston")
    assert np.isinf(piston.point).all() and np.isinf(piston.pitch).all() and not piston.rate.any()
    assert piston.direction == pytest.approx(np.outer(np.sign(result["bore.velocity"]), R[:, 0]))
    assert np.isnan(mbd.instant_centres(result, "rod", "rod").point).all()


def test_the_coupler_of_a_parallelogram_translates():
    result = mbd.cycle(moved(parallelogram(angle=1.0), R, SHIFT), "foot0", 8)
    assert np.isinf(mbd.instant_centres(result, "coupler1").pitch).all()


@pytest.mark.parametrize("lead", [0.004, -0.5])
def test_the_screw_axis_of_a_nut(lead):
    thread = mbd.Screw(
        "thread", bodies=("ground", "nut"), point=ORIGIN, axis=Z, lead=lead, drive={"velocity": 3}
    )
    model = moved(mbd.Model(bodies=[block("nut", 1, (0.3, 0.1))], joints=[thread]), R, SHIFT)
    result = mbd.simulate(model, step=0.25, analysis="kinematic")
    axes = mbd.instant_centres(result, "nut")
    assert axes.pitch == pytest.approx(lead / math.tau)
    assert axes.rate == pytest.approx(3)
    assert axes.direction == pytest.approx(np.tile(R[:, 2], (5, 1)))
    assert axes.point == pytest.approx(SHIFT + np.outer(3 * result.time * lead / math.tau, R[:, 2]))


def test_a_point_of_a_trammel_draws_an_ellipse():
    """With crank and rod alike, the linkage also passes two change points."""
    model = slider_crank(0.5, crank=0.1, rod=0.1)
    point = 0.25 * np.array(model.joint("elbow").point) + 0.75 * np.array(model.joint("wrist").point)
    model = model.replace(probes=[mbd.Probe("pen", body="rod", point=point)])
    result = mbd.cycle(moved(model, R, SHIFT), "main", 20)
    angle = result["main.position"]
    assert mbd.coupler_curve(result, "pen") == pytest.approx(
        placed([0.175 * np.cos(angle), 0.025 * np.sin(angle)]), abs=1e-8
    )


@pytest.mark.slow
def test_a_cycle_of_a_joint_with_dead_points_covers_its_travel():
    result = mbd.cycle(slider_crank(1.0), "bore", 5)
    assert result["bore.position"] == pytest.approx(np.linspace(0.15, 0.25, 5), abs=2e-8)
    with pytest.raises(mbd.InputError, match="no end to its travel"):
        mbd.cycle(mbd.Model(bodies=[block("cart", 1)], joints=[slider("rail", "ground", "cart")]), "rail")


def test_motion_seen_from_a_turntable():
    model = mbd.Model(
        bodies=[block("table", 1, (0.2, 0.1)), block("bead", 1, (1, 0)), block("top", 1)],
        joints=[
            pin("hub", "ground", "table", drive={"position": "t^2 + t"}),
            slider("groove", "table", "bead", (1, 0), drive={"position": "t^3"}),
            pin("axle", "table", "top", axis=(1, 0, 0), drive={"position": "2 * t^2"}),
        ],
        probes=[mbd.Probe("post", body="ground", point=(2, 0, 0))],
    )
    result = mbd.simulate(moved(model, R, SHIFT), step=0.2, analysis="kinematic")
    t, along = result.time, R[:, 0]
    bead = mbd.relative_motion(result, "bead", "table")
    assert bead.position == pytest.approx(placed([1 + t**3, 0 * t]))
    assert bead.velocity == pytest.approx(np.outer(3 * t**2, along), abs=1e-12)
    assert bead.acceleration == pytest.approx(np.outer(6 * t, along), abs=1e-11)
    top = mbd.relative_motion(result, "top", "table")
    assert top.angular_velocity == pytest.approx(np.outer(4 * t, along), abs=1e-12)
    assert top.angular_acceleration == pytest.approx(np.outer(4 + 0 * t, along), abs=1e-11)
    z = 2 * np.exp(-1j * (t**2 + t))
    acceleration = (-2j - (2 * t + 1) ** 2) * z
    post = mbd.relative_motion(result, "post", "table")
    assert post.position == pytest.approx(placed([z.real, z.imag]))
    assert post.acceleration == pytest.approx(placed([acceleration.real, acceleration.imag]) - SHIFT)
    assert post.angular_velocity is None
    with pytest.raises(mbd.InputError, match="no probe or body 'psot'"):
        mbd.relative_motion(result, "psot")
    with pytest.raises(mbd.InputError, match="no body 'tabel'"):
        mbd.relative_motion(result, "post", "tabel")
