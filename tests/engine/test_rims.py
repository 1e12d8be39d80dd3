"""A flat rim is a circle: a standing cylinder tips, rocks and settles alike in every direction."""

import math

import numpy as np
import pytest
from engine.random_mechanisms.checker import violations
from mechanisms import ORIGIN, G, X, Y, Z, moved, random_placement, vectors
from scipy.integrate import quad, solve_ivp
from scipy.optimize import brentq
from scipy.spatial.transform import Rotation

import freecad_mbd as mbd

pytestmark = pytest.mark.slow

# A solid cylinder of 1 kg, whose centre is HEIGHT above its base.
RADIUS, HEIGHT = 0.05, 0.15
ACROSS, ALONG = RADIUS**2 / 4 + HEIGHT**2 / 3, RADIUS**2 / 2
ABOUT_RIM = ACROSS + RADIUS**2 + HEIGHT**2
TIPPING = G * RADIUS / HEIGHT  # the push at its centre
CENTRE = (0, 0, HEIGHT)
HARD = mbd.Compliance(stiffness=2e7, damping=5e3)
either = pytest.mark.parametrize("compliance", [None, HARD], ids=["rigid", "compliant"])


def way(azimuth):
    return np.array([math.cos(azimuth), math.sin(azimuth), 0])


def cylinder(*forces, compliance=None, mu=1.0, tilt=0.0, azimuth=0.0, lift=0.0, inertia=None, **motion):
    """It leans by `tilt` towards `azimuth`, on the point of its rim there."""
    R, pivot = Rotation.from_rotvec(tilt * np.cross(Z, way(azimuth))).as_matrix(), RADIUS * way(azimuth)
    centre = pivot + R @ (CENTRE - pivot) + (0, 0, lift)
    inertia = R @ np.diag(inertia or (ACROSS, ACROSS, ALONG)) @ R.T
    base = mbd.CylinderPlane(
        "base",
        body="can",
        point=centre,
        axis=R @ Z,
        radius=RADIUS,
        length=2 * HEIGHT,
        plane_point=ORIGIN,
        plane_normal=Z,
        friction=mbd.Friction(static=mu) if mu else None,
        compliance=compliance,
    )
    body = mbd.Body("can", mass=1, com=centre, inertia=inertia, **motion)
    return mbd.Model(bodies=[body], contacts=[base], forces=forces, gravity=(0, 0, -G))


def push(vector, magnitude=None):
    return mbd.Force(body="can", point=CENTRE, vector=vector, magnitude=magnitude)


def turning_push(size, rate):
    """`size` is a formula of t, as a share of the push that tips it."""
    laws = {axis: f"{TIPPING} * ({size}) * {wave}({rate} * t)" for axis, wave in ((X, "cos"), (Y, "sin"))}
    return [push(axis, law) for axis, law in laws.items()]


def axes(model, result):
    return result.displacements("can")[:, :3, :3] @ model.contacts[0].axis


def tilts(model, result):
    return np.linalg.norm(axes(model, result)[:, :2], axis=1)


@pytest.mark.parametrize(("compliance", "degrees"), [(None, 10), (None, 22.5), (None, 200), (HARD, 10)])
def test_it_stands_just_below_the_tipping_load(compliance, degrees):
    gently = f"{0.999 * TIPPING} * (1 - exp(-20 * t))"  # or it would overshoot on the springs
    model = cylinder(push(way(math.radians(degrees)), gently), compliance=compliance)
    result = mbd.simulate(model, end=0.8)
    assert tilts(model, result).max() < (1e-4 if compliance else 1e-12)
    assert result["base.normal"][-1] == pytest.approx(G, rel=1e-4)
    assert vectors(result, "base.")[-1] == pytest.approx(
        0.999 * RADIUS * way(math.radians(degrees)), abs=2e-5
    )


@pytest.mark.parametrize(("compliance", "degrees"), [(None, 10), (None, 22.5), (None, 200), (HARD, 10)])
def test_it_tips_straight_over_its_rim(compliance, degrees):
    azimuth, start = math.radians(degrees), 0.2
    model = cylinder(push(way(azimuth), f"{TIPPING / start} * t"), compliance=compliance, mu=2)
    result = mbd.simulate(model, end=0.4, step=0.03)

    def rates(time, y):
        up = HEIGHT * math.cos(y[0]) + RADIUS * math.sin(y[0])
        behind = RADIUS * math.cos(y[0]) - HEIGHT * math.sin(y[0])
        return y[1], (TIPPING * time / start * up - G * behind) / ABOUT_RIM

    motion = solve_ivp(rates, (start, 0.4), (0, 0), dense_output=True, rtol=1e-11, atol=1e-13).sol
    angle = motion(np.maximum(result.time, start))[0]
    expected = np.outer(np.sin(angle), way(azimuth)[:2])
    give = 0.01 * angle[-1] if compliance else 2e-6  # on springs it has a start of 3e-5 rad
    assert axes(model, result)[:, :2] == pytest.approx(expected, abs=give)
    assert not violations(model, result)


@either
def test_it_stands_under_a_push_that_goes_round(compliance):
    model = cylinder(*turning_push("0.995 * min(4 * t, 1)", 5), compliance=compliance)
    result = mbd.simulate(model, end=0.8 if compliance else 1.6)
    assert tilts(model, result).max() < (1e-4 if compliance else 1e-12)
    late = result.time > 0.5
    expected = 0.995 * RADIUS * np.array([way(5 * time) for time in result.time[late]])
    assert vectors(result, "base.")[late] == pytest.approx(expected, abs=2.5e-4 if compliance else 1e-10)
    assert result["base.normal"][late] == pytest.approx(G, rel=1e-3 if compliance else 1e-10)


def test_a_push_that_grows_as_it_goes_round_tips_it_at_the_right_moment():
    model = cylinder(*turning_push("t", 4))
    result = mbd.simulate(model, end=1.1, step=0.001)
    spin = np.linalg.norm(vectors(result, "can.w"), axis=1)
    assert result.time[np.flatnonzero(spin > 1e-9)[0]] == pytest.approx(1.001)
    assert not violations(model, result)


def rolled_axis(growth, rate, end):
    """By Euler's laws on a true circle, under a push that turns and grows, and that tips it at 1 s."""

    def rates(time, y):
        axis, spin = y[:3] / np.linalg.norm(y[:3]), y[3:]
        axis_rate, slope = np.cross(spin, axis), np.linalg.norm(axis[:2])
        inward = np.append(-axis[2] * axis[:2], slope**2) / slope
        change = -axis_rate[2] * axis - axis[2] * axis_rate
        arm = -HEIGHT * axis - RADIUS * inward
        arm_rate = -HEIGHT * axis_rate - RADIUS * (change - inward * (inward @ change)) / slope
        own = ACROSS * np.eye(3) + (ALONG - ACROSS) * np.outer(axis, axis)
        force = TIPPING * (1 + growth * (time - 1)) * way(rate * time) - (0, 0, G)
        moment = -np.cross(spin, own @ spin) - np.cross(arm, np.cross(spin, arm_rate) + force)
        return *axis_rate, *np.linalg.solve(own + arm @ arm * np.eye(3) - np.outer(arm, arm), moment)

    early, jerk = 2e-3, growth * G * RADIUS / ABOUT_RIM
    azimuth = way(rate * (1 + early))
    axis, spin = Z + jerk * early**3 / 6 * azimuth, jerk * early**2 / 2 * np.cross(Z, azimuth)
    return solve_ivp(rates, (1 + early, end), (*axis, *spin), "DOP853", rtol=1e-7, atol=1e-13).y[:2, -1]


@pytest.mark.parametrize(("growth", "rate", "end"), [(1, 4, 1.1), (1, 20, 1.15), (0.2, 10, 1.15)])
def test_under_a_turning_push_it_leans_as_on_a_true_circle(growth, rate, end):
    model = cylinder(*turning_push(f"1 + {growth} * (t - 1)", rate))
    leaning, expected = axes(model, mbd.simulate(model, end=end))[-1, :2], rolled_axis(growth, rate, end)
    assert leaning == pytest.approx(expected, abs=max(2e-3 * np.linalg.norm(expected), 3e-5))


@pytest.mark.parametrize("share", [0.999, 1.001])
def test_a_body_that_resists_more_one_way_tips_at_the_same_load(share):
    model = cylinder(push(share * TIPPING * way(0.5)), inertia=(0.01, 0.2, 0.2))
    result = mbd.simulate(model, end=0.1)
    assert (tilts(model, result).max() > 1e-7) == (share > 1)
    if share > 1:  # so near the limit, it can only bear where the push points
        leaning = axes(model, result)[-1]
        assert math.atan2(leaning[1], leaning[0]) == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize("share", [0.999, 1.001])
def test_a_joint_that_lets_it_tip_one_way_only(share):
    model = cylinder(push(share * TIPPING * way(0.3) + 5 * way(0.3 + math.pi / 2)))
    plane = mbd.Planar("plane", bodies=("ground", "can"), point=CENTRE, axis=way(0.3 + math.pi / 2))
    result = mbd.simulate(model.replace(joints=[plane]), end=0.1)
    assert (tilts(model, result).max() > 1e-9) == (share > 1)


@pytest.mark.parametrize("share", [0.99, 1.01])
def test_a_sliding_cylinder_tips_when_its_friction_bears_beyond_the_rim(share):
    mu = share * RADIUS / HEIGHT
    model = cylinder(mu=mu, velocity=2 * way(0.4))
    result = mbd.simulate(model, end=0.3)
    assert (tilts(model, result).max() > 1e-9) == (share > 1)
    if share < 1:
        assert vectors(result, "can.v")[-1] == pytest.approx((2 - mu * G * 0.3) * way(0.4), abs=1e-7)
        assert abs(result["can.wz"]).max() < 1e-6


@either
def test_friction_at_the_rim_stops_a_spin(compliance):
    result = mbd.simulate(cylinder(compliance=compliance, mu=0.2, angular_velocity=(0, 0, 20)), end=0.4)
    expected = np.maximum(20 - 0.2 * G * RADIUS / ALONG * result.time, 0)
    assert result["can.wz"] == pytest.approx(expected, abs=1e-2 if compliance else 1e-5)


@pytest.mark.parametrize("seed", [None, 3])
def test_it_rocks_as_housners_block_and_settles(seed):
    """Each landing keeps the angular momentum about the opposite point of the rim."""
    start, kept = 0.1, 1 - 2 * RADIUS**2 / ABOUT_RIM
    model = cylinder(tilt=start, azimuth=0.3, mu=2)
    R, shift = (np.eye(3), np.zeros(3)) if seed is None else random_placement(seed, 0.1)
    result = mbd.simulate(moved(model, R, shift), end=2.5)

    def rise(angle):
        return HEIGHT * (math.cos(angle) - 1) + RADIUS * math.sin(angle)

    def fall_time(top):
        def slowness(s):  # the angle is top (1 - s^2), which takes the singularity out of the integral
            return 2 * top * s / math.sqrt(2 * G * (rise(top) - rise(top * (1 - s * s))) / ABOUT_RIM)

        return quad(slowness, 0, 1)[0]

    landings = [fall_time(start)]
    for count in range(1, 12):
        top = brentq(lambda angle, count=count: rise(angle) - kept ** (2 * count) * rise(start), 0, start)
        landings.append(landings[-1] + 2 * fall_time(top))
    hits = [event.time for event in result.events if event.what == "hits"]
    assert hits[:12] == pytest.approx(landings, abs=2e-5)
    assert result["can.speed"][-1] < 1e-12
    assert (vectors(result, "can.")[-1] - shift) @ R == pytest.approx(CENTRE, abs=1e-6)


def test_a_blow_tips_it_the_way_of_the_blow():
    """Stopped at its base, it keeps its angular momentum about the rim's leading point."""
    result = mbd.simulate(cylinder(mu=5, velocity=0.2 * way(0.3) - (0, 0, 1e-3)), end=0.01)
    rate = (0.2 * HEIGHT - 1e-3 * RADIUS) / ABOUT_RIM
    assert vectors(result, "can.w")[0] == pytest.approx(rate * np.cross(Z, way(0.3)), abs=1e-9)


@either
def test_it_rolls_steadily_round_on_its_rim(compliance):
    """With its centre at rest, its spin lies along the line from there to the point that touches."""
    tilt = 0.1
    sine, cosine = math.sin(tilt), math.cos(tilt)
    overhang = RADIUS * cosine - HEIGHT * sine
    rate = math.sqrt(G * overhang / (sine * (ACROSS * cosine - ALONG * sine * HEIGHT / RADIUS)))
    axis, outward = np.array([sine, 0, cosine]), np.array([cosine, 0, -sine])
    spin = rate * sine * (HEIGHT / RADIUS * axis - outward)
    model = cylinder(tilt=tilt, compliance=compliance, angular_velocity=spin)
    result = mbd.simulate(model, end=0.5)
    expected = sine * np.array([way(rate * time)[:2] for time in result.time])
    assert axes(model, result)[:, :2] == pytest.approx(expected, abs=1e-3 if compliance else 1e-5)


@pytest.mark.parametrize("exponent", [1, 1.5])
def test_a_compliant_disc_falls_flat_and_rests_on_its_whole_rim(exponent):
    soft = mbd.Compliance(stiffness=1e4 / 1e-4 ** (exponent - 1), damping=10, exponent=exponent)
    axis = np.array([0.3, 0.2, 1]) / math.sqrt(1.13)
    inertia = RADIUS**2 / 4 * (np.eye(3) + np.outer(axis, axis))
    shape = {"point": (0, 0, 0.03), "axis": axis, "radius": RADIUS, "friction": mbd.Friction(static=0.3)}
    model = mbd.Model(
        bodies=[mbd.Body("can", mass=1, com=(0, 0, 0.03), inertia=inertia, angular_velocity=(1, 0, 3))],
        contacts=[mbd.CirclePlane(body="can", plane_point=ORIGIN, plane_normal=Z, compliance=soft, **shape)],
        gravity=(0, 0, -G),
    )
    result = mbd.simulate(model, end=1.5)
    assert result["can.z"][-1] == pytest.approx(-((G / 8 / soft.stiffness) ** (1 / exponent)), rel=1e-4)
    assert tilts(model, result)[-1] < 1e-7
    assert not violations(model, result)


def test_an_undamped_compliant_rim_keeps_its_energy_as_it_wobbles():
    soft = mbd.Compliance(stiffness=2e4)
    model = cylinder(compliance=soft, mu=0, tilt=0.02, azimuth=0.3, angular_velocity=(0.05, 0.02, 1))
    result = mbd.simulate(model, end=0.6, tolerance=1e-9)
    assert tilts(model, result).min() < 0.003
    total = result["energy.kinetic"] + result["energy.potential"]
    assert np.ptp(total) < 1e-5 * G * RADIUS * 0.02


def test_a_cylinder_that_slides_and_spins_near_its_tipping_point_comes_to_rest():
    model = cylinder(mu=0.3, velocity=(-0.39, -0.19, 0), angular_velocity=(0, 0, 15.7))
    result = mbd.simulate(model, end=0.4)
    assert result["can.speed"][-1] < 1e-12 and tilts(model, result).max() < 1e-9
    assert not violations(model, result)
