"""The time-stepper against closed forms, so that it can judge the engine."""

import math

import numpy as np
import pytest
from engine.random_mechanisms.stepper import step_through
from mechanisms import DOWN, ORIGIN, G, X, Y, Z, bar, block, parallelogram, pin, slider
from scipy.special import ellipk

import freecad_mbd as mbd

FLOOR = {"plane_point": ORIGIN, "plane_normal": Y}
SLOPE = 0.5
DOWNHILL = (G * math.sin(SLOPE), -G * math.cos(SLOPE), 0)


def rough(mu, **more):
    return mbd.Friction(static=mu, **more)


def end_of(steps=100, **model):
    """The first body's position and velocities at the end."""
    motion = step_through(mbd.Model(impact_law="newton", **model), steps)
    return motion.x[-1, 0], motion.u[-1, 0]


def box_on_floor(mu, **more):
    contact = mbd.BoxPlane(body="box", point=(0, 0.05, 0), size=(0.4, 0.1, 0.4), friction=rough(mu), **FLOOR)
    return {"bodies": [block("box", 2, (0, 0.05, 0), **more)], "contacts": [contact]}


@pytest.mark.parametrize("share", [0.99, 1.01])
def test_a_box_on_an_incline_slides_only_below_the_critical_coefficient(share):
    x, _ = end_of(**box_on_floor(share * math.tan(SLOPE)), gravity=DOWNHILL)
    assert x[0] == pytest.approx(max(1 - share, 0) * G * math.sin(SLOPE) / 2, abs=1e-5)


def test_a_box_thrown_along_a_diagonal_stops_where_a_round_cone_says():
    x, _ = end_of(400, **box_on_floor(0.4, velocity=(1.8, 0, 2.4)), gravity=DOWN)
    assert x[[0, 2]] == pytest.approx(np.array([0.6, 0.8]) * 3**2 / (2 * 0.4 * G), rel=1e-4)


def test_a_bouncing_ball_reaches_its_second_top_and_comes_to_rest():
    contact = mbd.SpherePlane(body="ball", point=(0, 1.1, 0), radius=0.1, restitution=0.5, **FLOOR)
    model = {"bodies": [block("ball", 1, (0, 1.1, 0))], "contacts": [contact], "gravity": DOWN}
    fall = math.sqrt(2 / G)
    assert end_of(1000, **model, end_time=2.25 * fall)[0][1] == pytest.approx(0.1 + 0.5**4, abs=4e-3)
    assert end_of(400, **model, end_time=3.2 * fall)[1][1] == pytest.approx(0, abs=1e-4)


def test_a_skidding_sphere_ends_up_rolling_at_five_sevenths_of_its_speed():
    ball = block("ball", 1, (0, 0.1, 0), moment=0.4 * 0.1**2, velocity=(1.4, 0, 0))
    contact = mbd.SpherePlane(body="ball", point=ball.com, radius=0.1, friction=rough(0.2), **FLOOR)
    _, u = end_of(bodies=[ball], contacts=[contact], gravity=DOWN)
    assert u == pytest.approx([1, 0, 0, 0, 0, -10], abs=1e-5)


def test_a_disc_rolls_down_an_incline_at_two_thirds_of_the_free_rate():
    disc = mbd.Body("disc", mass=1, com=(0, 0.1, 0), inertia=np.diag([1, 1, 2]) * 0.1**2 / 4)
    contact = mbd.CirclePlane(body="disc", point=disc.com, axis=Z, radius=0.1, friction=rough(0.5), **FLOOR)
    x, _ = end_of(bodies=[disc], contacts=[contact], gravity=DOWNHILL)
    assert x[0] == pytest.approx(G * math.sin(SLOPE) / 3, rel=1e-5)


def test_two_spheres_share_their_momentum_by_newtons_law():
    bodies = [block("a", 1, velocity=X), block("b", 3, (0.5, 0, 0))]
    sizes = {"radius": 0.1, "radius2": 0.2}
    contact = mbd.SphereSphere(
        body="a", other="b", point=ORIGIN, point2=(0.5, 0, 0), restitution=0.6, **sizes
    )
    assert end_of(bodies=bodies, contacts=[contact])[1][0] == pytest.approx((1 - 0.6 * 3) / 4)


def test_a_slider_rebounds_from_its_stop():
    joint = slider("guide", "ground", "block", initial=2, limits=mbd.Limits(max=2.5, restitution=0.4))
    x, u = end_of(400, bodies=[block("block", 1, velocity=X)], joints=[joint])
    assert (x[0], u[0]) == pytest.approx((0.3, -0.4), abs=1.4 / 400)


def test_an_overhung_guide_rubs_at_both_ends():
    joint = slider("guide", "ground", "block", friction=rough(0.1, length=0.2))
    _, u = end_of(bodies=[block("block", 1, (0.3, 0, 0), velocity=(5, 0, 0))], joints=[joint], gravity=DOWN)
    assert u[0] == pytest.approx(5 - 0.1 * G * (2 + 1), rel=1e-5)


@pytest.mark.parametrize(
    ("kind", "more"), [(mbd.Revolute, {"axis": Z}), (mbd.Cylindrical, {"axis": Z}), (mbd.Spherical, {})]
)
def test_a_wheel_runs_down_under_its_weight(kind, more):
    joint = kind("axle", bodies=("ground", "wheel"), point=ORIGIN, friction=rough(0.2, radius=0.01), **more)
    _, u = end_of(bodies=[block("wheel", 2, angular_velocity=(0, 0, 9))], joints=[joint], gravity=DOWN)
    assert u[5] == pytest.approx(9 - 0.2 * 0.01 * 2 * G / 0.01, rel=1e-5)


def test_a_spinning_sleeve_slides_under_a_force_that_would_not_move_it_at_rest():
    # With a spin far faster than the slide, friction acts on the slide as a damper of mu N / (r w).
    sleeve = block("sleeve", 1, moment=1e6, angular_velocity=(0, 0, 1e4))
    friction = rough(0.5, radius=0.01)
    joint = mbd.Cylindrical("shaft", bodies=("ground", "sleeve"), point=ORIGIN, axis=Z, friction=friction)
    _, u = end_of(400, bodies=[sleeve], joints=[joint], gravity=(0, -G, 0.1))
    rate = 0.5 * G / 100
    assert u[2] == pytest.approx(0.1 / rate * (1 - math.exp(-rate)), rel=1e-4)


def test_a_spring_with_dry_friction_loses_a_fixed_amplitude_each_swing():
    ends = {"bodies": ("ground", "block"), "points": ((-2, 0, 0), ORIGIN)}
    forces = [
        mbd.SpringDamper(stiffness=math.pi**2, rest_length=1.5, **ends),
        mbd.Force(body="block", point=ORIGIN, vector=(0, -3, 0)),
    ]
    joint = slider("guide", "ground", "block", friction=rough(0.2))
    x, _ = end_of(200, bodies=[block("block", 1)], joints=[joint], forces=forces)
    assert x[0] == pytest.approx(-1 + 2 * 0.6 / math.pi**2, abs=1e-4)


def test_a_pendulum_converges_to_its_period_at_first_order():
    quarter = ellipk(0.5) * math.sqrt(2 / (3 * G))
    model = {"bodies": [bar("rod", ORIGIN, X, 1)], "joints": [pin("pin", "ground", "rod")], "gravity": DOWN}
    coarse, fine = (end_of(steps, **model, end_time=quarter)[0][0] for steps in (100, 200))
    assert abs(fine) < 3e-3
    assert abs(2 * fine - coarse) < 5e-5


def test_a_redundant_loop_swings_as_the_pendulum_that_it_is():
    # Inertia 5/3 and a moment of 2 g cos(angle), from 0.5 rad on one side of the bottom to the other.
    half = 2 * ellipk(math.sin(0.25) ** 2) * math.sqrt(5 / (6 * G))
    motion = step_through(parallelogram(angle=0.5 - math.pi / 2, gravity=DOWN, end_time=half), 400)
    assert motion.x[-1, 0] == pytest.approx([-math.sin(0.5) / 2, -math.cos(0.5) / 2, 0], abs=1e-3)


def test_a_free_symmetric_top_precesses_about_its_momentum():
    top = mbd.Body("top", mass=1, inertia=np.diag([1.0, 1, 1.5]), angular_velocity=(3, 0, 8 / 3))
    motion = step_through(mbd.Model(bodies=[top], end_time=math.pi / 5), 400)  # half a turn about (3, 0, 4)
    assert motion.R[-1, 0] @ Z == pytest.approx([0.96, 0, 0.28], abs=3e-3)


def test_it_refuses_what_it_would_get_wrong():
    joint = slider("guide", "ground", "block", friction=mbd.Friction(static=0.3, kinetic=0.2))
    with pytest.raises(NotImplementedError, match="two coefficients"):
        end_of(bodies=[block("block", 1)], joints=[joint])
