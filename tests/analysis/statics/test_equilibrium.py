"""The pose that a static analysis finds when nothing depends on time."""

import math

import numpy as np
import pytest
from mechanisms import (
    DOWN,
    ORIGIN,
    G,
    X,
    Y,
    Z,
    bar,
    block,
    moved,
    parallelogram,
    pin,
    random_placement,
    slider,
    slider_crank,
    vectors,
)
from scipy.optimize import brentq

import freecad_mbd as mbd

R, SHIFT = random_placement(4)


def settled(model):
    """The last sample of each channel, with the model turned and shifted."""
    result = mbd.simulate(moved(model, R, SHIFT), analysis="static", step=1.0)
    assert result.energy_error < 1e-9 and result.constraint_error < 1e-12
    return {name: result[name][-1] for name in result} | {"warnings": " ".join(result.warnings)}


def place_of(rest, body):
    return R.T @ ([rest[f"{body}.{axis}"] for axis in "xyz"] - SHIFT)


def pendulum(angle, length=1.0, mass=2.0, forces=(), **more):
    """The angle counts from straight down."""
    tip = length * math.sin(angle), -length * math.cos(angle)
    return mbd.Model(
        bodies=[bar("rod", ORIGIN, tip, mass)],
        joints=[pin("pin", "ground", "rod", initial=angle, **more)],
        forces=forces,
        gravity=DOWN,
    )


@pytest.mark.parametrize("angle", [0.0, math.pi / 2, -3.0, math.pi, math.pi + 1e-7])
@pytest.mark.parametrize(("length", "mass"), [(1.0, 2.0), (0.002, 1e-6)])
def test_a_pendulum_hangs_however_it_is_drawn(angle, length, mass):
    rest = settled(pendulum(angle, length, mass))
    nearest = [0, math.tau] if angle == math.pi else [math.tau * round(angle / math.tau)]
    assert min(abs(rest["pin.position"] - value) for value in nearest) < 1e-9
    assert rest["pin.force"] == pytest.approx(mass * G)
    assert rest["pin.velocity"] == rest["pin.acceleration"] == 0


def test_a_chain_that_is_drawn_upright_hangs_straight():
    names = ["ground", *(f"link{i}" for i in range(4))]
    model = mbd.Model(
        bodies=[bar(names[i + 1], (0, i), (0, i + 1), 1) for i in range(4)],
        joints=[pin(f"pin{i}", names[i], names[i + 1], (0, i)) for i in range(4)],
        gravity=DOWN,
    )
    assert place_of(settled(model), "link3") == pytest.approx([0, -3.5, 0], abs=1e-9)


def test_a_body_on_a_ball_hangs_without_spinning():
    model = pendulum(2.0).replace(joints=[mbd.Spherical("ball", bodies=("ground", "rod"), point=ORIGIN)])
    rest = settled(model)
    assert place_of(rest, "rod") == pytest.approx([0, -0.5, 0], abs=1e-9)
    assert R.T @ [rest[f"rod.q{axis}"] for axis in "xyz"] == pytest.approx([0, 0, -math.sin(1)], abs=1e-7)


def test_neutral_freedoms_stay_where_they_are():
    model = pendulum(1.0)
    tip = math.sin(1), -math.cos(1)
    model = model.replace(
        bodies=[*model.bodies, block("wheel", 3, tip), block("cart", 1)],
        joints=[*model.joints, pin("axle", "rod", "wheel", tip), slider("rail", "ground", "cart")],
    )
    rest = settled(model)
    assert [rest[f"{name}.position"] for name in ("pin", "axle", "rail")] == pytest.approx(
        [0, 0, 0], abs=1e-9
    )


@pytest.mark.parametrize("stiffness", [2.0, 9.0, 11.0])
def test_an_inverted_pendulum_buckles_only_if_its_spring_is_weak(stiffness):
    spring = mbd.TorsionSpring(joint="pin", stiffness=stiffness)
    lean = brentq(lambda a: stiffness * a - G * math.sin(a), 0.1, 3) if stiffness < G else 0
    assert abs(settled(pendulum(math.pi, forces=[spring]))["pin.position"] - math.pi) == pytest.approx(
        lean, abs=1e-9
    )


def test_a_torque_lifts_a_pendulum_to_the_near_pose_or_spins_it_for_ever():
    def turned(share):
        return pendulum(0.0, forces=[mbd.Torque(body="rod", vector=(0, 0, share * G))])

    assert settled(turned(0.999))["pin.position"] == pytest.approx(math.asin(0.999), abs=1e-9)
    with pytest.raises(mbd.SolveError, match=r"no equilibrium.*joint 'pin'"):
        settled(turned(1.5))


def test_what_nothing_holds_is_named():
    with pytest.raises(mbd.SolveError, match=r"no equilibrium.*body 'stone'") as raised:
        settled(mbd.Model(bodies=[block("stone", 1)], gravity=DOWN))
    assert not raised.value.result.success
    sleeve = mbd.Cylindrical("post", bodies=("ground", "ring"), point=ORIGIN, axis=Y)
    with pytest.raises(mbd.SolveError, match=r"joint 'post\.slide'"):
        settled(mbd.Model(bodies=[block("ring", 1)], joints=[sleeve], gravity=DOWN))


@pytest.mark.slow
@pytest.mark.parametrize("stiffness", [0.5, 1e3, 1e8])
@pytest.mark.parametrize("acts", ["always", "stretched"])
def test_a_weight_on_a_spring_or_a_rope_swings_down(stiffness, acts):
    rope = mbd.SpringDamper(
        "rope", bodies=("ground", "bob"), points=(ORIGIN, X), stiffness=stiffness, rest_length=1.2, acts=acts
    )
    rest = settled(mbd.Model(bodies=[block("bob", 2, X)], forces=[rope], gravity=DOWN))
    assert place_of(rest, "bob") == pytest.approx([0, -1.2 - 2 * G / stiffness, 0], abs=1e-6)
    assert rest["rope.tension"] == pytest.approx(2 * G, rel=1e-6)


def test_a_massless_slider_crank_is_held_by_a_spring():
    forces = [
        mbd.TorsionSpring(joint="main", stiffness=20),
        mbd.Force(body="piston", point=ORIGIN, vector=(-500, 0, 0)),
    ]

    def torque(a):
        lever = 0.05 * math.sin(a) * (1 + 0.05 * math.cos(a) / math.sqrt(0.04 - (0.05 * math.sin(a)) ** 2))
        return 500 * lever - 20 * (a - 0.5)

    rest = settled(slider_crank(0.5, masses=(0, 0, 0), forces=forces))
    assert rest["main.position"] == pytest.approx(brentq(torque, 0.5, 3), abs=1e-10)


@pytest.mark.parametrize("angle", [1.0, 0.0])
def test_a_parallelogram_falls_through_its_flat_pose(angle):
    rest = settled(parallelogram(2, angle=angle, gravity=DOWN))
    assert [rest[f"foot{i}.position"] for i in range(3)] == pytest.approx([-math.pi / 2] * 3, abs=1e-9)


def test_a_nonlinear_spring_stores_its_energy():
    spring = mbd.SpringDamper(bodies=("ground", "cart"), points=((-1, 0, 0), ORIGIN), tension="1000 * x^3")
    push = mbd.Force(body="cart", point=ORIGIN, vector=(8, 0, 0))
    rest = settled(
        mbd.Model(bodies=[block("cart", 1)], joints=[slider("rail", "ground", "cart")], forces=[spring, push])
    )
    assert rest["rail.position"] == pytest.approx(0.2)
    assert rest["energy.potential"] == pytest.approx(250 * 0.2**4)


def test_a_body_sinks_and_tilts_on_a_bushing():
    mount = mbd.Bushing(
        bodies=("ground", "arm"), point=ORIGIN, axis=Z,
        radial_stiffness=1e4, axial_stiffness=1e4, tilt_stiffness=500, twist_stiffness=30,
    )  # fmt: skip
    rest = settled(mbd.Model(bodies=[block("arm", 2, (0.5, 0))], forces=[mount], gravity=DOWN))
    droop = brentq(lambda a: 30 * a - G * math.cos(a), 0, 1)
    assert place_of(rest, "arm") == pytest.approx(
        [0.5 * math.cos(droop), -0.5 * math.sin(droop) - 2 * G / 1e4, 0], abs=1e-9
    )


@pytest.mark.parametrize(
    ("angle", "holds"), [(0.05, True), (math.pi - 0.05, True), (0.07, False), (2.0, False)]
)
def test_friction_holds_a_pendulum_within_its_band(angle, holds):
    rest = settled(pendulum(angle, friction=mbd.Friction(static=0.3, kinetic=0.1, radius=0.1)))
    expected = angle if holds else math.asin(0.3 * 0.1 / 0.5)
    assert rest["pin.position"] == pytest.approx(expected, abs=1e-13 if holds else 1e-8)
    assert rest["pin.friction"] == pytest.approx(G * math.sin(expected), rel=1e-7)
    assert rest["pin.stuck"] == 1
    assert ("creep" in rest["warnings"]) != holds


@pytest.mark.slow
@pytest.mark.parametrize("slope", [20, 30])
def test_friction_holds_one_joint_while_another_settles(slope):
    model, angle = pendulum(1.5), math.radians(slope)
    ramp = slider(
        "ramp", "ground", "cart", axis=(math.cos(angle), math.sin(angle), 0), friction={"static": 0.5}
    )
    model = model.replace(
        bodies=[*model.bodies, mbd.Body("cart", mass=0)],
        joints=[ramp, pin("pin", "cart", "rod", initial=1.5)],
    )
    if slope == 30:
        with pytest.raises(mbd.SolveError, match="joint 'ramp'"):
            settled(model)
        return
    rest = settled(model)
    assert (rest["ramp.position"], rest["pin.position"]) == pytest.approx((0, 0), abs=1e-9)
    assert rest["ramp.friction"] == pytest.approx(2 * G * math.sin(angle))


def test_a_joint_rests_on_its_end_stop_and_leaves_one_that_would_pull():
    rest = settled(pendulum(2.0, limits=mbd.Limits(min=0.5, max=2.0)))
    assert rest["pin.position"] == pytest.approx(0.5, abs=1e-12)
    assert rest["pin.moment"] == pytest.approx(G * math.sin(0.5))
    drop = mbd.Model(
        bodies=[block("cart", 1)],
        joints=[slider("rail", "ground", "cart", axis=Y, limits={"min": -30})],
        gravity=DOWN,
    )
    assert settled(drop)["rail.position"] == pytest.approx(-30)
    assert settled(pendulum(2.0, limits=mbd.Limits(min=-0.01)))["pin.position"] == pytest.approx(0, abs=1e-9)


def test_of_two_stops_in_a_loop_the_nearer_counts():
    model = slider_crank(0.5, forces=[mbd.Torque(body="crank", vector=Z)])
    model = model.with_joint("main", limits=mbd.Limits(max=1.45)).with_joint(
        "bore", limits=mbd.Limits(min=0.2)
    )
    assert settled(model)["bore.position"] == pytest.approx(0.2)


@pytest.mark.parametrize(
    ("gains", "expected"),
    [
        ({"proportional": 5.0}, brentq(lambda a: 5 * (1 - a) - G * math.sin(a), 0, 1)),
        ({"proportional": 5.0, "integral": 2.0}, 1.0),
        ({"proportional": 5.0, "integral": 2.0, "limit": 4.0}, math.asin(4 / G)),
    ],
)
def test_a_servo_sags_unless_it_integrates(gains, expected):
    rest = settled(
        pendulum(0.0, forces=[mbd.Servo("servo", joint="pin", target=1.0, derivative=3.0, **gains)])
    )
    assert rest["pin.position"] == pytest.approx(expected)
    assert rest["servo.effort"] == pytest.approx(G * math.sin(expected))


def test_every_sample_shows_the_equilibrium_and_the_result_can_be_saved(tmp_path):
    result = mbd.simulate(pendulum(1.0), analysis="static")
    assert len(result.time) == 501
    assert vectors(result, "pin.force.") == pytest.approx(np.tile([0, 2 * G, 0], (501, 1)))
    result.save(tmp_path / "result.npz")
    loaded = mbd.Result.load(tmp_path / "result.npz")
    assert loaded.peak("pin.force").value == pytest.approx(2 * G)
    assert "Static analysis: solved" in str(loaded)


def test_a_wheel_that_is_balanced_but_for_rounding_stays_and_a_tiny_pendulum_beside_it_hangs():
    model = pendulum(1.0, length=0.01, mass=1e-3)
    wheel = block("wheel", 1000, (1 + 1e-8, 0), moment=100)
    model = model.replace(
        bodies=[*model.bodies, wheel], joints=[*model.joints, pin("axle", "ground", "wheel", X)]
    )
    rest = settled(model)
    assert (rest["axle.position"], rest["pin.position"]) == pytest.approx((0, 0), abs=1e-5)
    assert [mode.kind for mode in mbd.modes(model)] == ["neutral", "oscillating"]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_a_random_chain_on_a_stiff_rope_comes_to_balance_lower_down(seed):
    generator = np.random.default_rng(seed)
    points, names = np.cumsum(generator.normal(size=(3, 3)), axis=0), ["ground", "upper", "lower"]
    masses, anchor = generator.uniform(0.1, 10, 2), points[2] + generator.normal(size=3)
    model = mbd.Model(
        bodies=[block(names[i + 1], masses[i], (points[i] + points[i + 1]) / 2) for i in range(2)],
        joints=[
            mbd.Spherical("ball", bodies=names[:2], point=points[0]),
            pin("knee", *names[1:], points[1], generator.normal(size=3)),
        ],
        forces=[
            mbd.SpringDamper(
                "rope",
                bodies=("ground", "lower"),
                points=(anchor, points[2]),
                stiffness=1e6,
                acts="stretched",
            )
        ],
        probes=[mbd.Probe("tip", body="lower", point=points[2])],
        gravity=DOWN,
    )
    result = mbd.simulate(model, analysis="static", step=1)
    centres = [vectors(result, f"{name}.")[0] for name in names[1:]]
    line = anchor - vectors(result, "tip.")[0]
    pull = 1e6 * max(np.linalg.norm(line) - math.dist(anchor, points[2]), 0) * line / np.linalg.norm(line)
    moments = [
        np.cross(centre - points[0], mass * np.array(DOWN))
        for centre, mass in zip(centres, masses, strict=True)
    ]
    assert sum(moments) + np.cross(anchor - points[0], pull) == pytest.approx(np.zeros(3), abs=1e-6)
    assert masses @ [centre[1] for centre in centres] < masses @ [body.com[1] for body in model.bodies]


@pytest.mark.parametrize("angle", [0.05, 1.0])
def test_friction_in_a_ball(angle):
    ball = mbd.Spherical(
        "ball", bodies=("ground", "rod"), point=ORIGIN, friction={"static": 0.3, "radius": 0.1}
    )
    lean = min(math.sin(angle), 0.06)
    assert place_of(settled(pendulum(angle).replace(joints=[ball])), "rod")[::2] == pytest.approx(
        [lean / 2, 0], abs=1e-7
    )


@pytest.mark.parametrize("push", [2.0, 50.0])
def test_friction_on_a_plane(push):
    model = mbd.Model(
        bodies=[block("puck", 1)],
        joints=[
            mbd.Planar("table", bodies=("ground", "puck"), point=ORIGIN, axis=Y, friction={"static": 0.3})
        ],
        forces=[
            mbd.Force(body="puck", point=ORIGIN, vector=(0.6 * push, 0, 0.8 * push)),
            mbd.SpringDamper(bodies=("ground", "puck"), points=(ORIGIN, ORIGIN), stiffness=100),
        ],
        gravity=DOWN,
    )
    travel = max(push - 0.3 * G, 0) / 100
    assert place_of(settled(model), "puck") == pytest.approx([0.6 * travel, 0, 0.8 * travel], abs=1e-8)
