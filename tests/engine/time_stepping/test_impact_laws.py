"""One law of impact for simple contacts on either stepper and for solids, against closed forms."""

from itertools import pairwise

import numpy as np
import pytest
from engine.time_stepping.stepping import with_solids
from solid_cases import FLOOR, MM, part, scene

import freecad_mbd as mbd

RADIUS, NO_GRAVITY = 10 * MM, (0, 0, 0)
routes = pytest.mark.parametrize(
    "route", ["events", *(pytest.param(route, marks=pytest.mark.slow) for route in ("steps", "solids"))]
)


def ball(name, at, mass=1.0, **motion):
    return part(name, mbd.Shape.sphere(RADIUS), mass, [0.4 * RADIUS**2] * 3, at, **motion)


def run(route, model, contacts, **options):
    """`contacts` are the simple ones that stand for the model's solids."""
    simple = model.replace(solids=[], collisions=[], contacts=contacts)
    return mbd.simulate({"events": simple, "steps": with_solids(simple), "solids": model}[route], **options)


def row_of_balls(route, masses, restitution, moving=1, impact_law="poisson"):
    """The first ones come in at 1 m/s. Returns all the speeds afterwards."""
    balls = [
        ball(
            f"ball{i}",
            (2 * RADIUS * i - 5 * MM * (i < moving), 0, 0),
            mass,
            velocity=(float(i < moving), 0, 0),
        )
        for i, mass in enumerate(masses)
    ]
    contacts = [
        mbd.SphereSphere(
            body=one.name, other=other.name, point=one.com, point2=other.com, radius=RADIUS, radius2=RADIUS
        ).replace(restitution=restitution)
        for (one, _), (other, _) in pairwise(balls)
    ]
    model = scene(balls, [], 0.01, 0, restitution, NO_GRAVITY, impact_law=impact_law)
    result = run(route, model, contacts, step=0.01)
    return [result[f"ball{i}.vx"][-1] for i in range(len(masses))]


@routes
@pytest.mark.parametrize("impact_law", ["poisson", "newton"])
@pytest.mark.parametrize("moving", [1, 2, 3])
def test_as_many_balls_leave_newtons_cradle_as_came_in(route, moving, impact_law, always_in_steps):
    speeds = row_of_balls(route, [1] * 5, 1, moving, impact_law)
    assert speeds == pytest.approx([0] * (5 - moving) + [1] * moving, abs=1e-6)


@routes
@pytest.mark.parametrize(("masses", "restitution"), [([1] * 5, 0.9), ([1, 0.5, 0.2], 1), ([1, 1, 4], 0.95)])
def test_a_row_of_balls_takes_its_impacts_one_after_another(route, masses, restitution, always_in_steps):
    right = np.eye(len(masses))[0]
    while np.diff(right).min() < -1e-9:
        i = int(np.flatnonzero(np.diff(right) < -1e-9)[0])
        impulse = (1 + restitution) * (right[i] - right[i + 1]) / (1 / masses[i] + 1 / masses[i + 1])
        right[i : i + 2] += -impulse / masses[i], impulse / masses[i + 1]
    # The order of the later and far slower impacts is open.
    assert row_of_balls(route, masses, restitution) == pytest.approx(
        right, abs=3e-3 if masses[2] == 1 else 1e-6
    )


@routes
def test_a_row_without_rebound_moves_on_as_one(route, always_in_steps):
    assert row_of_balls(route, [1] * 4, 0) == pytest.approx([0.25] * 4, abs=1e-6)


@routes
@pytest.mark.parametrize("friction", [0.2, 0.6])
def test_friction_acts_in_full_until_a_hinged_arm_has_stopped(route, friction, always_in_steps):
    """It slides one way throughout the compression, and the other way in the expansion."""
    reach, height, restitution = 0.1, 0.06, 0.5
    tip = ball("tip", (reach, 0, RADIUS))
    hinge = mbd.Revolute(
        "hinge", bodies=("ground", "tip"), point=(0, 0, height), axis=(0, 1, 0), initial_velocity=10.0
    )
    model = scene([tip], [FLOOR], 1e-3, friction, restitution, NO_GRAVITY, joints=[hinge])
    floor = mbd.SpherePlane(
        body="tip", point=tip[0].com, radius=RADIUS, plane_point=(0, 0, 0), plane_normal=(0, 0, 1)
    ).replace(friction=mbd.Friction(static=friction), restitution=restitution)
    back = restitution * (reach - friction * height) / (reach + friction * height)
    assert run(route, model, [floor], step=1e-3)["hinge.velocity"][-1] == pytest.approx(-10 * back, rel=1e-3)
