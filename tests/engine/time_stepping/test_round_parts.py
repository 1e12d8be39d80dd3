"""Standing cylinders and a spinning top, against closed forms and Euler's equations."""

import math

import numpy as np
import pytest
from engine.time_stepping.stepping import with_solids
from mechanisms import vectors
from scipy.integrate import solve_ivp
from scipy.spatial.transform import Rotation
from solid_cases import FLOOR, MM, G, cylinder, scene

import freecad_mbd as mbd

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("always_in_steps")]

RADIUS, HEIGHT = 20 * MM, 60 * MM  # the latter of its centre
CENTRE = 0, 0, HEIGHT
either = pytest.mark.parametrize("is_solid", [True, False], ids=["solid", "simple contact"])


def way(azimuth):
    return np.array([math.cos(azimuth), math.sin(azimuth), 0])


def can(is_solid, pushes, end, friction=1.0, **motion):
    """`pushes` are directions, and laws as shares of the force that tips it."""
    body, solid = cylinder("can", RADIUS, 2 * HEIGHT, CENTRE, **motion)
    tipping = body.mass * G * RADIUS / HEIGHT
    forces = [
        mbd.Force(body="can", point=CENTRE, vector=v, magnitude=f"{tipping} * ({law})") for v, law in pushes
    ]
    model = scene([(body, solid)], [FLOOR], end, friction, forces=forces)
    base = mbd.CirclePlane(
        body="can",
        point=(0, 0, 0),
        axis=(0, 0, 1),
        radius=RADIUS,
        plane_point=(0, 0, 0),
        plane_normal=(0, 0, 1),
    ).replace(friction=mbd.Friction(static=friction))
    return model if is_solid else with_solids(model.replace(contacts=[base]))


def leaning(result):
    return result.displacements("can")[:, :2, 2]


@either
@pytest.mark.parametrize("share", [0.999, 1.001])
@pytest.mark.parametrize("degrees", [0, 7, 13, 22.5, 200])
def test_it_tips_at_the_same_load_every_way(is_solid, degrees, share):
    azimuth = math.radians(degrees)
    lean = leaning(mbd.simulate(can(is_solid, [(way(azimuth), share)], 0.2)))[-1]
    # While it leans little, the push's excess and the weight's shorter arm tip it as a cosh.
    arm, about_rim = HEIGHT + share * RADIUS**2 / HEIGHT, 1.25 * RADIUS**2 + 4 / 3 * HEIGHT**2
    angle = max(share - 1, 0) * RADIUS / arm * (math.cosh(0.2 * math.sqrt(G * arm / about_rim)) - 1)
    assert lean == pytest.approx(angle * way(azimuth)[:2], abs=0.15 * angle + 1e-9)


@either
def test_it_stands_under_a_push_that_goes_round(is_solid):
    pushes = [(way(turn), f"0.998 * min(4 * t, 1) * cos(5 * t - {turn})") for turn in (0, math.pi / 2)]
    assert (
        abs(leaning(mbd.simulate(can(is_solid, pushes, 1.6)))).max() < 1e-6 / RADIUS
    )  # the contact tolerance


def test_a_push_that_grows_as_it_goes_round_tips_both_kinds_alike():
    pushes = [(way(turn), f"t * cos(4 * t - {turn})") for turn in (0, math.pi / 2)]
    solid, simple = (leaning(mbd.simulate(can(is_solid, pushes, 1.1)))[-1] for is_solid in (True, False))
    assert solid == pytest.approx(simple, abs=0.03 * np.linalg.norm(simple))


def test_under_a_turning_push_it_leans_as_on_a_true_circle():
    """The reference is for a small lean, in polar form."""
    inertia = RADIUS**2 / 4 + 4 * HEIGHT**2 / 3

    def rates(time, y):
        lean, azimuth, rate, swing = y
        push, askew = G * RADIUS * time, 4 * time - azimuth
        tipping = push * math.cos(askew) - G * RADIUS + (G * HEIGHT + inertia * swing**2) * lean
        turning = push * math.sin(askew) / inertia - 2 * rate * swing
        return rate, swing, tipping / (inertia + RADIUS**2), turning / lean

    early, jerk = 1e-3, G * RADIUS / (inertia + RADIUS**2)
    start = jerk * early**3 / 6, 4, jerk * early**2 / 2, 0
    expected = solve_ivp(rates, (1 + early, 1.1), start, method="LSODA", rtol=1e-7, atol=1e-14).y[0, -1]
    pushes = [(way(turn), f"t * cos(4 * t - {turn})") for turn in (0, math.pi / 2)]
    assert np.linalg.norm(leaning(mbd.simulate(can(True, pushes, 1.1)))[-1]) == pytest.approx(
        expected, rel=0.01
    )


def test_it_slides_and_spins_near_tipping_alike_on_both_steppers():
    model = can(False, [], 0.4, 0.3, velocity=(-0.39, -0.19, 0), angular_velocity=(0, 0, 39))
    right = mbd.simulate(model.replace(solids=[], collisions=[]), step=0.02)
    assert vectors(mbd.simulate(model, step=0.02), "can.") == pytest.approx(vectors(right, "can."), abs=3e-5)


def test_a_top_keeps_the_phase_of_its_nutation_for_a_hundred_turns():
    """A cone on its tip, which does not slip. Euler's laws give its axis a and momentum L about the tip."""
    size, spin, turn = 20 * MM, 400.0, Rotation.from_rotvec([0, math.radians(10), 0])
    R, height = turn.as_matrix(), 0.75 * size
    along, across = 0.3 * size**2, 0.15 * size**2 + 0.0375 * size**2
    inertia, axis = R @ np.diag([across, across, along]) @ R.T, R[:, 2]
    body = mbd.Body("top", mass=1, com=height * axis, inertia=inertia, angular_velocity=spin * axis)
    cone = mbd.Shape.revolved([(0, 0), (size, size), (0, size)])
    solid = mbd.Solid(
        "top", body="top", shape=cone, placement=mbd.Move(axis=(0, 1, 0), angle=math.radians(10))
    )
    result = mbd.simulate(scene([(body, solid)], [FLOOR], 2, 0.9), step=0.004)

    def rates(_, state):
        a, L = state[:3], state[3:]
        return *np.cross(L, a) / (across + height**2), *np.cross(height * a, (0, 0, -G))

    start = *axis, *(along * spin * axis)
    right = height * solve_ivp(rates, (0, 2), start, "DOP853", result.time, rtol=1e-9, atol=1e-12).y[:3].T
    assert vectors(result, "top.") == pytest.approx(right, abs=2e-3 * height * axis[0])
