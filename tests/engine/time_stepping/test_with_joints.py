"""The time stepper on models without solids. The event-driven stepper or a closed form is the reference."""

import math

import numpy as np
import pytest
from engine.random_mechanisms.generator import random_mechanism
from engine.time_stepping.stepping import Fault, by_events, by_time_steps, distance, sample_times
from engine.transmissions import shafts, spur, worm
from mechanisms import (
    DOWN,
    ORIGIN,
    G,
    X,
    Y,
    Z,
    benchmark,
    block,
    falling_rod,
    four_bar,
    parallelogram,
    parallelogram_angle,
    pin,
    slider,
    slider_crank,
    with_friction,
)

import freecad_mbd as mbd
from freecad_mbd.kernels import codes

FLOOR = {"plane_point": ORIGIN, "plane_normal": Y}
ROUGH = mbd.Friction(static=0.4, kinetic=0.3)


def cart(*forces, end=0.5, velocity=ORIGIN, **rail):
    bodies, joints = [block("cart", 2, velocity=velocity)], [slider("rail", "ground", "cart", **rail)]
    return mbd.Model(bodies=bodies, joints=joints, forces=forces, gravity=DOWN, end_time=end)


def driven_slider_crank():
    model = with_friction(slider_crank(0.3, gravity=DOWN, end_time=0.4), 0.2, 0.15)
    main, *others = model.joints
    return model.replace(joints=[main.replace(drive=mbd.Drive(velocity=20)), *others])


def atwood():
    """The heavier weight starts upwards, so the rope goes slack and snaps taut."""
    places = {"a": (-0.1, -1, 0), "b": (0.1, -1, 0)}
    route = [mbd.Waypoint("a", places["a"]), mbd.Waypoint("ground", ORIGIN, radius=0.1, axis=Z)]
    return mbd.Model(
        bodies=[block("a", 3, places["a"], velocity=Y), block("b", 2, places["b"])],
        joints=[slider(f"{name}_guide", "ground", name, point, Y) for name, point in places.items()],
        forces=[mbd.Cable("rope", route=[*route, mbd.Waypoint("b", places["b"])])],
        gravity=DOWN,
        end_time=0.5,
    )


def thrown_ball(**law):
    contact = mbd.SpherePlane(body="ball", point=(0, 0.15, 0), radius=0.1, friction=ROUGH, **FLOOR, **law)
    ball = block("ball", 1, (0, 0.15, 0), 0.004, velocity=(1, 0, 0.3), angular_velocity=(5, 2, 8))
    return mbd.Model(bodies=[ball], contacts=[contact], gravity=DOWN, end_time=0.6)


def bushed_four_bar():
    model = four_bar(gravity=DOWN, end_time=0.3)
    rates = {"radial_stiffness": 1e10, "radial_damping": 1e6}
    mount = mbd.Bushing(bodies=("ground", "rocker"), point=model.joint("d").point, axis=Z, **rates)
    return model.replace(joints=model.joints[:3], forces=[mount])


def geared(mesh):
    model = shafts(mesh, load=-0.2, drive=None, friction=mbd.Friction(static=0.1, kinetic=0.08, radius=0.005))
    return model.replace(
        forces=[*model.forces, mbd.Effort(joint="in", effort="0.3 * cos(8 * t)")], end_time=0.5
    )


SERVO = mbd.Servo(joint="rail", target=1, proportional=200, integral=400, derivative=40, limit=30)
MODELS = {
    "a loop with joint friction": lambda: with_friction(four_bar(gravity=DOWN, end_time=0.5), 0.3, 0.2),
    "a drive, friction and massless links": driven_slider_crank,
    "a massless slider that sticks and slips": lambda: falling_rod(0.3, 0.3).replace(end_time=0.6),
    "Bricard's redundant loop": lambda: benchmark("bricard")[0].replace(end_time=1),
    "the stiff governor": lambda: benchmark("flyball_governor")[0].replace(end_time=1),
    "a belt that sticks and slips": lambda: benchmark("belt_oscillator")[0].replace(end_time=3),
    "a stiff bushing in a loop": bushed_four_bar,
    "stops": lambda: cart(
        velocity=X, friction=mbd.Friction(static=0.05), limits=mbd.Limits(min=-0.1, max=0.1, restitution=0.7)
    ),
    "a saturated servo": lambda: cart(SERVO, end=2),
    "a rope that snaps taut": atwood,
    "a bouncing ball": lambda: thrown_ball(restitution=0.6),
    "a compliant contact": lambda: thrown_ball(compliance=mbd.Compliance(stiffness=1e5, damping=100)),
    "spur gears": lambda: geared(spur()),
    "a worm": lambda: geared(worm(friction=mbd.Friction(static=0.05))),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", MODELS)
def test_both_steppers_agree(name):
    model = MODELS[name]()
    right, stepped = by_events(model), by_time_steps(model, tolerance=1e-8)
    travel = np.linalg.norm(right.points - right.points[0], axis=-1).max()
    assert distance(right, stepped) < 2e-4 * travel
    assert stepped.works == pytest.approx(right.works, abs=1e-3 * max(np.abs(right.works).max(), 0.1))
    assert stepped.system.w.unconverged_kicks == 0 and stepped.steps < 5000


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(54))
def test_both_steppers_agree_on_a_random_mechanism(seed):
    model = random_mechanism(seed, plain=True)
    right = by_events(model, tolerance=1e-9)
    size = right.system.length
    assert distance(right, by_time_steps(model, tolerance=1e-7 * min(size, 1))) < 3e-4 * size


@pytest.mark.slow
@pytest.mark.parametrize("friction", [0, 0.05])
def test_the_error_falls_as_the_square_of_the_step(friction):
    model = parallelogram(1, 1.2, -3, gravity=DOWN, end_time=0.2)
    model = with_friction(model, friction, radius=0.05) if friction else model
    right = by_events(model, 1)
    errors = [distance(right, by_time_steps(model, 1, 1e-6, step)) for step in (4e-3, 2e-3, 1e-3)]
    assert np.log2(errors[:-1]) - np.log2(errors[1:]) == pytest.approx(2, abs=0.1)


@pytest.mark.slow
@pytest.mark.parametrize(("angle", "speed"), [(math.pi / 2, -1), (0, 3)], ids=["passes", "starts in one"])
def test_a_double_parallelogram_keeps_its_branch_at_singular_positions(angle, speed):
    model = parallelogram(2, angle, speed, gravity=DOWN, end_time=3)
    stepped = by_time_steps(model, tolerance=1e-8)
    foot = stepped.system.topology.links[0].freedoms["turn"]
    right = parallelogram_angle(2, angle, speed, sample_times(model, 10))
    assert stepped.positions[:, foot] + angle == pytest.approx(right, abs=2e-4)


@pytest.mark.parametrize("share", [0.999, 1.001])
def test_static_friction_holds_exactly_and_then_drops_to_kinetic(share):
    push = share * 0.4 * 2 * G
    stepped = by_time_steps(cart(mbd.Effort(joint="rail", effort=push), friction=ROUGH), 1)
    acceleration = (push / 2 - 0.3 * G) * (share > 1)
    assert stepped.positions[-1, 0] == pytest.approx(acceleration * 0.5**2 / 2, rel=1e-7, abs=0)
    assert stepped.site_forces[-1, 0] == pytest.approx(-(0.3 * 2 * G if share > 1 else push))


def test_a_slider_stops_where_kinetic_friction_has_used_up_its_energy():
    stepped = by_time_steps(cart(velocity=X, friction=ROUGH), 1)
    assert stepped.positions[-1, 0] == pytest.approx(1 / (2 * 0.3 * G), abs=1e-8)
    assert stepped.works[-1] == pytest.approx([0, 1], abs=1e-6)


@pytest.mark.parametrize("offset", [0.05, 0.099, 0.101, 0.3])
def test_a_sleeve_jams_when_it_is_pushed_too_far_off_its_axis(offset):
    push = mbd.Force(body="cart", point=(0, offset, 0), vector=X)
    model = cart(push, friction=mbd.Friction(static=0.2, length=0.04)).replace(gravity=ORIGIN)
    acceleration = max(1 - offset / 0.1, 0) / 2
    assert by_time_steps(model, 1).positions[-1, 0] == pytest.approx(acceleration / 8, rel=1e-4, abs=0)


def test_a_stiff_damper_creeps_in_few_steps():
    rates = {"stiffness": 1e9, "damping": 1e9, "rest_length": 9.1}
    model = cart(mbd.SpringDamper(bodies=("ground", "cart"), points=((-9, 0, 0), ORIGIN), **rates), end=2)
    stepped = by_time_steps(model, 4)
    assert stepped.positions[:, 0] == pytest.approx(0.1 * (1 - np.exp(-sample_times(model, 4))), abs=2e-5)
    assert stepped.works[-1, 1] == pytest.approx(0.5e9 * 0.1**2 * (1 - math.exp(-4)), rel=1e-3)
    assert stepped.steps < 1000


def test_a_drive_that_runs_into_a_stop_is_blocked():
    joint = pin("pin", "ground", "arm", drive=mbd.Drive(velocity=1), limits=mbd.Limits(max=0.25))
    with pytest.raises(Fault) as fault:
        by_time_steps(mbd.Model(bodies=[block("arm", 1)], joints=[joint]), 1)
    assert fault.value.args == (codes.BLOCKED, pytest.approx(0.25, abs=1e-3))


@pytest.mark.slow
@pytest.mark.parametrize("share", [0.97, 1.03])
def test_a_standing_cylinder_tips_as_a_circle_and_not_as_its_points(share):
    """It is pushed half way between two of those, where their polygon would tip at 0.92."""
    centre, heading = (0, 0.1, 0), math.pi / 8
    push = share * G * 0.05 / 0.1 * np.array([math.cos(heading), 0, math.sin(heading)])
    shape = {"point": centre, "axis": Y, "radius": 0.05, "length": 0.2}
    model = mbd.Model(
        bodies=[block("can", 1, centre, 0.004)],
        contacts=[mbd.CylinderPlane(body="can", friction=mbd.Friction(static=2), **shape, **FLOOR)],
        forces=[mbd.Force(body="can", point=centre, vector=push)],
        gravity=DOWN,
        end_time=0.2,
    )
    assert distance(by_events(model), by_time_steps(model)) < 5e-5
