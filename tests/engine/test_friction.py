"""Sticking and slipping in pins and sliders."""

import math

import numpy as np
import pytest
from mechanisms import (
    DOWN,
    ORIGIN,
    G,
    bar,
    block,
    falling_rod,
    four_bar,
    happenings,
    moved,
    parallelogram,
    pin,
    random_placement,
    slider,
    slider_crank,
    with_friction,
)
from scipy.integrate import solve_ivp
from scipy.optimize import brentq

import freecad_mbd as mbd

# From event-driven integration of the rod's own equations: time, what happens, and x.
FALLING_ROD = [
    (2.05737678, "breaks away", 0),
    (2.57656342, "reverses", 0.19248261),
    (3.02685297, "reverses", -0.84533213),
    (3.89060461, "reverses", 0.11873624),
    (4.63559143, "reverses", -0.86616027),
    (5.16027157, "reverses", -0.26446039),
    (5.66671416, "reverses", -0.75406469),
    (6.07064335, "sticks", -0.56233271),
    (6.11471073, "breaks away", -0.56233271),
    (6.55514800, "sticks", -0.60833927),
]


@pytest.mark.parametrize("seed", [None, pytest.param(1, marks=pytest.mark.slow)])
def test_falling_rod(seed):
    model = falling_rod() if seed is None else moved(falling_rod(), *random_placement(seed))
    result = mbd.simulate(model, tolerance=1e-10, step=0.05)
    assert happenings(result) == [what for _, what, _ in FALLING_ROD]
    assert [event.time for event in result.events] == pytest.approx([t for t, _, _ in FALLING_ROD], abs=1e-6)
    x = result["guide.position"]
    assert x[-1] == pytest.approx(-0.60833927, abs=1e-6)
    assert result["pin.position"][-1] == pytest.approx(3.15908672, abs=1e-6)
    assert not x[result.time < 2.05].any() and np.ptp(x[result.time > 6.56]) == 0
    assert result.energy_error < 1e-8
    load = result.summary.of("guide.force.radial")
    assert (load.min, load.max) == pytest.approx((3.57, 200.6), rel=1.5e-3)


def incline(degrees, static=0.5, kinetic=0.4, **more):
    axis = math.cos(math.radians(degrees)), -math.sin(math.radians(degrees)), 0
    guide = slider(
        "guide", "ground", "block", axis=axis, friction=mbd.Friction(static=static, kinetic=kinetic)
    )
    return mbd.Model(bodies=[block("block", 1, **more)], joints=[guide], gravity=DOWN)


@pytest.mark.parametrize("excess", [-1e-2, -1e-7, 1e-7, 1e-2])
def test_incline_either_side_of_the_friction_angle(excess):
    slope = math.atan(0.5) + excess
    result = mbd.simulate(incline(math.degrees(slope)), step=0.5)
    expected = G * (math.sin(slope) - 0.4 * math.cos(slope)) if excess > 0 else 0
    assert result["guide.position"][-1] == pytest.approx(expected / 2, rel=1e-9, abs=0)
    assert result["guide.friction_needed"] == pytest.approx(0.4 if excess > 0 else math.tan(slope))


def test_friction_at_rest_is_what_holding_takes():
    push = mbd.Force(body="block", point=ORIGIN, vector=(20, 0, 0))
    model = incline(0, 0.3, 0.3).replace(bodies=[block("block", 10)], forces=[push])
    result = mbd.simulate(model, step=0.5)
    assert result["guide.friction"] == pytest.approx(-20)
    assert result["guide.friction_limit"] == pytest.approx(0.3 * 10 * G)


@pytest.mark.parametrize("load", [1000, 2000])
def test_pin_friction_grows_with_its_load(load):
    bearing = pin(
        "pin", "ground", "shaft", friction=mbd.Friction(static=0.1, radius=0.01), drive=mbd.Drive(velocity=3)
    )
    push = mbd.Force(body="shaft", point=ORIGIN, vector=(0.6 * load, 0.8 * load, 500))
    result = mbd.simulate(mbd.Model(bodies=[block("shaft", 1)], joints=[bearing], forces=[push]), step=0.25)
    assert result["pin.friction"] == pytest.approx(-load / 1000)
    assert result["pin.effort"] == pytest.approx(load / 1000)
    assert result["energy.dissipated"][-1] == pytest.approx(3 * load / 1000)


def test_block_thrown_uphill_stops_and_stays():
    slope = math.radians(20)
    result = mbd.simulate(incline(20, velocity=(-2 * math.cos(slope), 2 * math.sin(slope), 0)), step=0.1)
    braking = G * (math.sin(slope) + 0.4 * math.cos(slope))
    assert [(e.time, e.what) for e in result.events] == [(pytest.approx(2 / braking, abs=1e-10), "sticks")]
    assert result["guide.position"][-1] == pytest.approx(-2 / braking)


def test_spring_oscillator_loses_the_same_amplitude_each_swing():
    spring = mbd.SpringDamper(
        bodies=("ground", "block"), points=((-5, 0, 0), ORIGIN), stiffness=100, rest_length=4.5
    )
    result = mbd.simulate(incline(0, 0.5, 0.4).replace(forces=[spring]), end=3, step=1, tolerance=1e-9)
    stretch, swings = 0.5, 0
    while abs(stretch) > 0.5 * G / 100:
        stretch, swings = -stretch + math.copysign(2 * 0.4 * G / 100, stretch), swings + 1
    assert happenings(result) == ["reverses"] * (swings - 1) + ["sticks"]
    assert [e.time for e in result.events] == pytest.approx(np.arange(1, swings + 1) * math.pi / 10, abs=1e-7)
    assert result["guide.position"][-1] == pytest.approx(stretch - 0.5, abs=1e-7)


@pytest.mark.parametrize("peak", [1.2, 1.0005, 0.9995])
def test_every_brief_break_away_under_a_sine_load_is_found(peak):
    push = mbd.Force(body="block", point=ORIGIN, vector=(1, 0, 0), magnitude=f"{peak * 0.5 * G} * sin(7 * t)")
    result = mbd.simulate(incline(0, 0.5, 0.5).replace(forces=[push]), end=2 * math.pi * 3 / 7, step=1)
    times = [event.time for event in result.events if event.what == "breaks away"]
    expected = [(math.asin(1 / peak) + math.pi * i) / 7 for i in range(6)] if peak > 1 else []
    assert times == pytest.approx(expected, abs=1e-6)


def test_slip_is_found_when_the_load_passes_through_zero():
    """A weak push wins only for the moment in which the slider is unloaded."""
    forces = [
        mbd.Force(body="block", point=ORIGIN, vector=(0.01, 0, 0)),
        mbd.Force(body="block", point=ORIGIN, vector=(0, 1, 0), magnitude="10 * t"),
    ]
    result = mbd.simulate(incline(0, 0.5, 0.5).replace(forces=forces), end=3, step=1)
    assert happenings(result) == ["breaks away", "sticks"]
    assert result.events[0].time == pytest.approx((G - 0.02) / 10, abs=1e-8)


def test_pendulum_with_a_rough_pin_follows_its_own_equation():
    mu_r, arm, moment = 0.3 * 0.05, 0.5, 1 / 3
    model = mbd.Model(
        bodies=[bar("bar", ORIGIN, (1, 0), 1)], joints=[pin("pin", "ground", "bar")], gravity=DOWN
    )
    result = mbd.simulate(with_friction(model, 0.3, radius=0.05), end=0.9, step=0.3, tolerance=1e-10)

    def rates(_, state):
        angle, speed = state

        def balance(alpha):
            load = math.hypot(G * math.sin(angle) - arm * speed**2, G * math.cos(angle) + arm * alpha)
            return moment * alpha + G * arm * math.cos(angle) - mu_r * load

        return speed, brentq(balance, -100, 100, xtol=1e-14)

    reference = solve_ivp(
        rates, (0, 0.9), (0, 0), t_eval=result.time, method="DOP853", rtol=1e-12, atol=1e-12
    )
    assert result["pin.position"] == pytest.approx(reference.y[0], abs=1e-8)


@pytest.mark.parametrize("share", [0.999, 1.001])
def test_redundant_pins_hold_together_what_none_holds_alone(share):
    """Two bearings of one shaft, of different radii: the torque that they hold is the sum."""
    joints = [
        pin(name, "ground", "shaft", (0, 0, z), friction=mbd.Friction(static=0.2, radius=radius))
        for name, z, radius in (("small", -0.5, 0.01), ("large", 0.5, 0.03))
    ]
    limit = 0.2 * (0.01 + 0.03) * G * 5
    torque = mbd.Torque(body="shaft", vector=(0, 0, share * limit))
    result = mbd.simulate(
        mbd.Model(bodies=[block("shaft", 10)], joints=joints, forces=[torque], gravity=DOWN), step=0.5
    )
    assert result["small.position"][-1] == pytest.approx(
        max(share - 1, 0) * limit / 0.01 / 2, rel=1e-8, abs=0
    )
    for name in ("small", "large"):
        assert (abs(result[f"{name}.friction"]) <= result[f"{name}.friction_limit"] * (1 + 1e-7)).all()


@pytest.mark.parametrize("share", [0.99, 1.01])
def test_parallelogram_holds_by_the_friction_circles_of_all_four_pins(share):
    """Massless upright cranks under a weight: each leans its force by up to asin(2 mu r / length)."""
    model = with_friction(parallelogram(gravity=DOWN), 0.3, radius=0.05)
    bodies = [body if body.name == "coupler1" else mbd.Body(body.name, mass=0) for body in model.bodies]
    push = mbd.Force(body="coupler1", point=(0.5, 1, 0), vector=(share * G * math.tan(math.asin(0.03)), 0, 0))
    result = mbd.simulate(model.replace(bodies=bodies, forces=[push]), end=0.2, step=0.1)
    assert result["foot0.stuck"].all() == (share < 1)
    assert (np.ptp(result["coupler1.x"]) == 0) == (share < 1)


def assert_obeys_coulomb(model, result):
    for joint in model.joints:
        friction, velocity = result[f"{joint.name}.friction"], result[f"{joint.name}.velocity"]
        limit, stuck = result[f"{joint.name}.friction_limit"], result[f"{joint.name}.stuck"] == 1
        assert (abs(friction) <= limit * (1 + 1e-6) + 1e-9).all()
        assert (friction * velocity <= 1e-10).all()
        assert abs(velocity[stuck]).max(initial=0) < 1e-12
        assert abs(friction[~stuck]) == pytest.approx(limit[~stuck], rel=1e-8, abs=1e-10)
    assert np.diff(result["energy.dissipated"]).min() > -1e-7


@pytest.mark.slow
@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 12))])
def test_linkages_come_to_rest_within_coulombs_law(seed):
    generator = np.random.default_rng(seed)
    angle, masses = generator.uniform(0.3, 1.2), generator.uniform(0.2, 2, 3)
    model = (slider_crank if seed % 2 else four_bar)(angle=angle, masses=masses, gravity=DOWN)
    model = moved(with_friction(model, 0.25, 0.2, radius=0.008), *random_placement(seed))
    result = mbd.simulate(model, end=3, step=0.02, tolerance=1e-7)
    assert_obeys_coulomb(model, result)
    assert result["energy.kinetic"][-1] == 0 and result.energy_error < 1e-4


@pytest.mark.slow
@pytest.mark.parametrize("speed", [5, 5e-4])
def test_a_pin_that_reverses_in_a_moving_loop_does_not_stick(speed):
    model = with_friction(four_bar(gravity=DOWN), 0.2, 0.1, radius=0.004).with_joint(
        "a", drive=mbd.Drive(velocity=speed)
    )
    result = mbd.simulate(model, end=2 * math.pi / speed, step=0.1 / speed)
    assert happenings(result, "d") == ["reverses"] * 2 and set(happenings(result)) == {"reverses"}
    assert_obeys_coulomb(model, result)


def test_a_massless_pin_turns_in_the_smoother_of_its_two_bearings():
    model = mbd.Model(
        bodies=[mbd.Body("pin", mass=0), block("wheel", 2, moment=0.1)],
        joints=[
            pin("rough", "ground", "pin", friction=mbd.Friction(static=0.3, radius=0.01)),
            pin("smooth", "pin", "wheel", friction=mbd.Friction(static=0.1, radius=0.01)),
        ],
        forces=[mbd.Torque(body="wheel", vector=(0, 0, 0.1))],
        gravity=DOWN,
    )
    result = mbd.simulate(model, step=0.5)
    assert not result["rough.position"].any()
    assert result["smooth.velocity"][-1] == pytest.approx((0.1 - 0.1 * 0.01 * 2 * G) / 0.1)


def test_friction_in_a_pin_needs_a_radius():
    model = falling_rod().with_joint("pin", friction=mbd.Friction(static=0.1))
    with pytest.raises(mbd.InputError, match=r"Joint 'pin'.*radius"):
        mbd.simulate(model)
