"""Force elements against closed forms."""

import math

import numpy as np
import pytest
from mechanisms import DOWN, ORIGIN, G, X, Y, Z, block, pin, slider
from scipy.integrate import solve_ivp
from scipy.special import ellipj

import freecad_mbd as mbd

ANCHORED = {"bodies": ("ground", "cart"), "points": ((-10, 0, 0), ORIGIN)}


def cart(*forces, speed=0.0, end=1.0, **more):
    """2 kg on a rail along X."""
    model = mbd.Model(
        bodies=[block("cart", 2, velocity=(speed, 0, 0))],
        joints=[slider("rail", "ground", "cart")],
        forces=forces,
        **more,
    )
    result = mbd.simulate(model, end=end, step=end / 10, tolerance=1e-10)
    assert result.energy_error < 1e-6
    return result


def wheel(*forces, end=1.0):
    """0.5 kg m2 on a shaft along Z, whose coordinate starts at 1."""
    joints = [pin("shaft", "ground", "wheel", initial=1)]
    model = mbd.Model(bodies=[block("wheel", 1, moment=0.5)], joints=joints, forces=forces)
    result = mbd.simulate(model, end=end, step=end / 10, tolerance=1e-10)
    assert result.energy_error < 1e-6
    return result


@pytest.mark.parametrize(
    "force",
    [
        mbd.SpringDamper(**ANCHORED, stiffness=50, damping=12),
        mbd.SpringDamper(**ANCHORED, tension="0.05 N/mm * x + 12 * v"),
        mbd.Actuator(**ANCHORED, force="-50 * x - 12 * v"),
        mbd.Force(body="cart", point=ORIGIN, vector=X, magnitude="-50 * x - 12 * v"),
        mbd.Effort(joint="rail", effort=lambda t, x, v: -50 * x - 12 * v),
        mbd.Servo(joint="rail", target=0, proportional=50, derivative=12),
        mbd.Bushing(bodies=("ground", "cart"), point=ORIGIN, axis=X, axial_stiffness=50, axial_damping=12),
        mbd.Bushing(bodies=("cart", "ground"), point=ORIGIN, axis=Y, radial_stiffness=50, radial_damping=12),
    ],
)
def test_damped_oscillator_in_every_guise(force):
    result = cart(force, speed=4)
    assert result["rail.position"] == pytest.approx(
        np.exp(-3 * result.time) * np.sin(4 * result.time), abs=1e-8
    )


@pytest.mark.parametrize(
    "spring",
    [
        mbd.TorsionSpring(joint="shaft", stiffness=8, rest_angle=3),
        mbd.TorsionSpring(joint="shaft", torque="8 * x", rest_angle=3),
        mbd.Effort(joint="shaft", effort="8 * (3 - x)"),
    ],
)
def test_torsion_spring_counts_from_the_joints_own_zero(spring):
    result = wheel(spring)
    assert result["shaft.position"] == pytest.approx(3 - 2 * np.cos(4 * result.time), abs=1e-8)


def test_cubic_spring_stores_its_energy():
    result = cart(mbd.SpringDamper("spring", **ANCHORED, tension="18 * x^3", rest_length=9))
    assert result["spring.length"] - 9 == pytest.approx(ellipj(3 * result.time, 0.5)[1], abs=1e-8)
    assert result["spring.tension"][0] == pytest.approx(18)
    assert not result["energy.input"].any() and not result["energy.dissipated"].any()


@pytest.mark.parametrize(("acts", "rest", "speed"), [("stretched", 10.2, 1), ("compressed", 9.8, -1)])
def test_one_sided_spring_throws_the_cart_back(acts, rest, speed):
    result = cart(mbd.SpringDamper(**ANCHORED, stiffness=200, rest_length=rest, acts=acts), speed=speed)
    assert result["rail.position"][-1] == pytest.approx(speed * (0.2 - (1 - 0.2 - math.pi / 10)), abs=1e-6)


def test_a_follower_force_turns_with_its_body():
    follower, fixed = (
        mbd.Force(body="wheel", point=X, vector=Y, follows=follows) for follows in (True, False)
    )
    assert wheel(follower)["shaft.velocity"][-1] == pytest.approx(2)
    result = wheel(fixed)
    assert result["energy.kinetic"] == pytest.approx(np.sin(result["shaft.position"] - 1), abs=1e-8)


@pytest.mark.parametrize(
    "curve",
    [
        {"stall_torque": 0.4, "no_load_speed": 100},
        {"curve": mbd.Table([0, 100], [0.4, 0], of="velocity", interpolation="linear")},
    ],
)
def test_geared_motor_runs_up_with_its_rotor(curve):
    result = wheel(mbd.Motor("motor", joint="shaft", ratio=20, rotor_inertia=1e-3, **curve))
    rate = 20 * 0.4 / 5 / (0.5 + 400e-3)
    assert result["shaft.velocity"] == pytest.approx(5 * (1 - np.exp(-rate * result.time)), abs=1e-8)
    assert result["shaft.moment.axial"][0] == pytest.approx(0.5 * 5 * rate)


def test_servo_saturates_and_its_integral_removes_the_droop():
    servo = mbd.Servo(
        "servo", joint="rail", target=1, proportional=200, integral=400, derivative=40, limit=30
    )
    result = cart(servo, end=10, gravity=(-G, 0, 0))
    assert result["rail.acceleration"][0] == pytest.approx(15 - G)
    assert abs(result.peak("servo.effort").value) == pytest.approx(30)
    assert result["rail.position"][-1] == pytest.approx(1, abs=1e-6)


def test_drag_gives_the_terminal_velocity():
    drag = mbd.Drag(body="drop", point=ORIGIN, damping=4, flow=(3, 0, 0))
    result = mbd.simulate(
        mbd.Model(bodies=[block("drop", 2)], forces=[drag], gravity=DOWN), step=0.5, tolerance=1e-9
    )
    approach = 1 - np.exp(-2 * result.time)
    assert result["drop.vy"] == pytest.approx(-G / 2 * approach) and result["drop.vx"] == pytest.approx(
        3 * approach
    )


def test_bushing_is_linear_in_twist_and_keeps_energy_in_any_rotation():
    rates = {"radial_stiffness": 90, "axial_stiffness": 20, "tilt_stiffness": 3, "twist_stiffness": 2}
    bushing = mbd.Bushing(bodies=("ground", "body"), point=ORIGIN, axis=Z, **rates)

    def run(spin, com):
        body = block("body", 1, com, moment=0.5, angular_velocity=spin)
        return mbd.simulate(mbd.Model(bodies=[body], forces=[bushing]), step=0.1, tolerance=1e-10)

    result = run((0, 0, 3), ORIGIN)
    assert result["body.wz"] == pytest.approx(3 * np.cos(2 * result.time), abs=1e-8)
    assert run((2, 1, 3), (0.1, 0.2, 0.3)).energy_error < 1e-8


def test_towed_boat_follows_its_equations():
    mass, moment, k, k2, c, e, v0 = 3.0, 0.8, 5.0, 2.0, 1.5, 0.4, 2.0
    ends = [
        mbd.SpringDamper(bodies=("ship", "arm"), points=((x, 0, 0), ORIGIN), stiffness=k) for x in (-9, 9)
    ]
    model = mbd.Model(
        bodies=[
            block("ship", 1),
            mbd.Body("arm", mass=0),
            block("boat", mass, moment=moment, velocity=(1, v0, 0)),
        ],
        joints=[
            slider("course", "ground", "ship", axis=Y, drive=mbd.Drive(velocity=v0)),
            slider("sway", "ship", "arm"),
            pin("yaw", "arm", "boat", axis=(0, 0, -1)),
        ],
        forces=[
            *ends,
            mbd.TorsionSpring(joint="yaw", stiffness=k2),
            mbd.Drag(body="boat", point=(0, e, 0), damping=c),
        ],
    )
    result = mbd.simulate(model, end=3, step=0.5, tolerance=1e-9)

    def rates(_, state):
        x, q, v, w = state
        yaw = -(c * e**2 * w + k2 * q + c * e * (v * math.cos(q) - v0 * math.sin(q))) / moment
        return v, w, -(c * v + 2 * k * x + c * e * w * math.cos(q)) / mass, yaw

    reference = solve_ivp(rates, (0, 3), (0, 0, 1, 0), t_eval=result.time, rtol=1e-11, atol=1e-12)
    assert result["sway.position"] == pytest.approx(reference.y[0], abs=1e-7)
    assert result["yaw.position"] == pytest.approx(reference.y[1], abs=1e-7)


def test_a_law_in_the_wrong_unit_names_its_force():
    with pytest.raises(mbd.InputError, match="Force 'push': effort"):
        cart(mbd.Effort("push", joint="rail", effort="5 N m"))


def test_a_narrow_pulse_is_not_stepped_over():
    result = cart(mbd.Effort(joint="rail", effort="exp(-((t - 7) / 0.001)^2)"), end=10)
    assert result["rail.velocity"][-1] == pytest.approx(0.001 * math.sqrt(math.pi) / 2, rel=1e-5)
