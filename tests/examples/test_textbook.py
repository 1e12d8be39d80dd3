"""The shipped textbook examples against their formulas, on both sides of each threshold."""

import json
import math
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from document.documents import close
from scipy.integrate import solve_ivp
from scipy.optimize import brentq

import freecad_mbd as mbd
from freecad_mbd import examples

G = 9.81
WOODPECKER = Path(__file__).parents[2] / "benchmarks" / "problems" / "woodpecker.json"


@cache
def shipped(name):
    return mbd.load(examples.path(name))


def solved(model, **options):
    result = mbd.simulate(model, **options)
    assert result.success, result.message
    return result


def agree(actual, expected):
    np.testing.assert_allclose(actual, expected, rtol=0, atol=1e-6)


def with_coefficient(model, mu):
    return model.replace(contacts=[c.replace(friction=mbd.Friction(static=mu)) for c in model.contacts])


def with_body(model, name, **changes):
    return model.replace(bodies=[b.replace(**changes) if b.name == name else b for b in model.bodies])


def times_of(result, name, what):
    return [event.time for event in result.events if (event.name, event.what) == (name, what)]


def integrated(rates, start, times):
    return solve_ivp(rates, (0, times[-1]), start, "DOP853", times, rtol=1e-12, atol=1e-13).y


LEAN = math.radians(40)
LIFT_OFF = math.sqrt(3 * G / (2 * 0.6 * math.cos(LEAN)))


def floor_load(rate):
    return 1.5 * G / 2 - 1.5 * 0.6 * rate**2 * math.cos(LEAN) / 3


def test_the_whirling_bar_lifts_off_as_it_speeds_up():
    result = solved(shipped("whirling-bar"))
    close(times_of(result, "Tip", "lifts off"), [LIFT_OFF / 2], 1e-6)
    agree(result["Tip.normal"], np.maximum(floor_load(2 * result.time), 0))
    assert np.array_equal(result["Tip.gap"] > 1e-12, result.time > LIFT_OFF / 2)


@pytest.mark.parametrize("share", [0.5, 0.9999, 1.0001])
def test_the_whirling_bar_at_a_steady_rate(share):
    rate = share * LIFT_OFF
    model = with_body(shipped("whirling-bar"), "Bar", angular_velocity=(0, 0, rate))
    result = solved(model.with_joint("Spin", drive=mbd.Drive(velocity=rate)), end=0.2)
    agree(result["Tip.normal"], max(floor_load(rate), 0))
    rising = rate**2 * math.sin(LEAN) * math.cos(LEAN) - 3 * G * math.sin(LEAN) / (2 * 0.6)
    agree(result["Hinge.acceleration"][0], max(rising, 0))
    assert (result["Tip.gap"][-1] > 1e-9) == (share > 1)


@pytest.mark.parametrize("mu", [None, 1.0001 / math.sqrt(3), 0.9999 / math.sqrt(3), 0.2])
def test_the_disc_on_the_wall_rolls_or_slips(mu):
    model = shipped("disc-on-wall")
    result = solved(with_coefficient(model, mu) if mu else model, step=0.1)
    along, normal = 3 * math.cos(math.radians(30)), 3 * math.sin(math.radians(30))
    friction = min(along / 3, (mu or 0.7) * normal)
    agree(result["Rim.normal"], normal)
    agree(abs(result["Rim.friction"]), friction)
    agree(result["Disc.alphaz"], 2 * friction / (2 * 0.1))
    agree(result["Disc.x"], (along - friction) / 2 * result.time**2 / 2)
    assert np.all(result["Rim.stuck"][1:] == (friction == along / 3))


def leaning(mu, lean):
    """The leaning bar with another coefficient, and at another angle from the guide's normal."""
    hang = lean - math.radians(25)
    along = np.array([math.sin(hang), 0, -math.cos(hang)])
    inertia = 0.5**2 / 12 * (np.eye(3) - np.outer(along, along))
    model = with_body(shipped("leaning-bar"), "Bar", com=0.25 * along, inertia=inertia)
    return model.with_joint("Guide", friction=mbd.Friction(static=mu))


@pytest.mark.parametrize("share", [None, 0.2, 0.999, 1.001])
def test_the_leaning_bar_slides_without_turning_or_stays(share):
    slope = math.radians(25)
    mu = share * math.tan(slope) if share else 0.25
    result = solved(leaning(mu, min(math.atan(mu), slope)) if share else shipped("leaning-bar"), step=0.1)
    acceleration = max(G * (math.sin(slope) - mu * math.cos(slope)), 0)
    agree(result["Guide.acceleration"], acceleration)
    agree(result["Guide.position"], acceleration * result.time**2 / 2)
    agree(result["Pin.position"], math.atan(0.25))


@pytest.mark.parametrize("offset", [-0.01, 0.01])
def test_the_leaning_bar_swings_back_towards_the_friction_angle(offset):
    result = solved(leaning(0.25, math.atan(0.25) + offset), end=0.1, step=0.05)
    assert result["Pin.acceleration"][0] * np.sign(offset) < -0.1


@pytest.mark.parametrize(("mu", "speed"), [(None, 2), (0.6, 3), (0.1, 2)])
def test_the_ring_skids_and_then_rolls(mu, speed):
    model = shipped("skidding-ring")
    if mu:
        model = with_body(with_coefficient(model, mu), "Ring", velocity=(speed, 0, 0))
    result, braking = solved(model, step=0.02), (mu or 0.25) * G
    rolls = speed / (2 * braking)
    close(times_of(result, "Tread", "sticks"), [rolls] if rolls < 1 else [], 1e-6)
    lost = braking * np.minimum(result.time, rolls)
    agree(result["Ring.vx"], speed - lost)
    agree(result["Ring.wy"], lost / 0.15)
    agree(result["Ring.y"], 0)
    agree(result["Tread.normal"], G)


def test_the_plate_swings_once_its_thread_is_cut():
    result, angle = solved(shipped("hanging-plate"), end=1.5), math.radians(35)
    cut = result.time >= 0.5 - 1e-9
    agree(result["LeftPivot.position"][~cut], angle)
    agree(abs(result["Knot.force.x"][~cut]), (4 + 0.5e-4) * G * math.tan(angle))  # with half the thread
    swing, rate = integrated(
        lambda t, y: (y[1], -G / 0.4 * math.sin(y[0])), (angle, 0), result.time[cut] - 0.5
    )
    assert swing[0] == angle
    across = -G * np.sin(swing) + 0.4j * rate**2
    agree(result["LeftPivot.position"][cut], swing)
    agree((result["Plate.ax"] + 1j * result["Plate.az"])[cut][1:], (across * np.exp(1j * swing))[1:])
    agree(result["Plate.wy"], 0)


def test_the_plate_just_after_the_cut():
    model = shipped("hanging-plate").with_joint("Knot", switch=mbd.Switch(off=0.1 - 1e-6))
    result, angle = solved(model, end=0.1, step=0.1), math.radians(35)
    agree(result["Plate.ax"] + 1j * result["Plate.az"], [0, -G * math.sin(angle) * np.exp(1j * angle)])


@pytest.mark.parametrize(("mu", "way"), [(None, 1), (0.15, 1), (0.3, -1)])
def test_the_disc_climbs_in_the_drum(mu, way):
    model = shipped("disc-in-drum")
    if mu:
        model = with_body(with_coefficient(model, mu), "Disc", angular_velocity=(0, 25 * way, 0))
        model = model.with_joint("Motor", drive=mbd.Drive(velocity=-25 * way))
    result, mass, arm, r, mu = solved(model, end=1.5, step=0.02), 1.5, 0.2, 0.07, way * (mu or 0.3)

    def loads(q, rate):
        normal = mass * (arm * rate**2 + G * np.cos(q))
        return normal, (2 * (arm + r) * mu * normal / mass - 2 * G * arm * np.sin(q)) / (r**2 + 2 * arm**2)

    q, rate = integrated(lambda t, y: (y[1], loads(*y)[1]), (0, 0), result.time)
    normal, acceleration = loads(q, rate)
    torque = mu * normal * r - mass * r**2 * acceleration / 2
    agree(result["Slot.position.turn"], q)
    agree(result["Rim.normal"], normal)
    agree(result["Motor.effort"], -torque)
    agree(result["Slot.force"], abs(torque) / arm)


@pytest.mark.parametrize("speed", [None, 0.45, 0.55])
def test_the_towed_boat_falls_into_line_or_veers(speed):
    model = shipped("towed-boat")
    if speed:
        model = with_body(model, "Boat", velocity=(speed, 0, 0))
        model = with_body(model, "Ship", velocity=(speed, 0, 0))
        model = model.with_joint("Course", drive=mbd.Drive(velocity=speed))
    result = solved(model, end=40 if speed else None, step=0.1)
    mass, inertia, c, e, k, k2, v = 2, 0.03, 4, 0.1, 10, 0.2, speed or 0.3

    def rates(t, state):
        x, q, dx, dq = state
        ddx = -(c * dx + 2 * k * x + c * e * dq * math.cos(q)) / mass
        return dx, dq, ddx, -(c * e**2 * dq + k2 * q + c * e * (dx * math.cos(q) - v * math.sin(q))) / inertia

    x, q, _, _ = integrated(rates, (0, math.radians(30), 0, 0), result.time)
    agree(result["Sway.position"], x)
    agree(result["Yaw.position"], q)
    if speed:
        settled = brentq(lambda q: k2 * q - c * e * v * math.sin(q), 0.1, 2) if v > k2 / (c * e) else 0
        close(abs(result["Yaw.position"][-1]), settled, 1e-3)


def least_clamp_coefficient():
    """The link's force just touches the friction circles of all three pins."""
    crank = math.radians(1.5)
    slopes = crank + math.asin(40 * math.sin(crank) / 60)
    return brentq(lambda mu: 40 * math.sin(slopes - math.asin(10 * mu / 60)) - 10 * mu, 0, 1, xtol=1e-14)


@pytest.mark.parametrize("share", [0.999, 1.001])
def test_the_clamp_holds_short_of_centre_by_enough_friction(share):
    model = shipped("toggle-clamp")
    for name in ("Pivot", "Knee", "Wrist"):
        friction = mbd.Friction(static=share * least_clamp_coefficient(), radius=0.005)
        model = model.with_joint(name, friction=friction, drive=None)
    opened = solved(model, end=0.01, step=0.005)["Pivot.position"][-1] - math.radians(1.5)
    assert abs(opened) < 1e-12 if share > 1 else opened > 1e-6


def test_the_margin_of_the_clamp():
    held = mbd.hold(shipped("toggle-clamp"))
    assert held.holds and held.margin == pytest.approx(0.15 / least_clamp_coefficient(), abs=1e-6)


def test_the_clamp_goes_over_centre_onto_its_stop():
    result = solved(shipped("toggle-clamp"))
    agree(result["Pivot.position"][result.time < 0.2], math.radians(1.5))
    (hit,) = times_of(result, "Pivot", "hits its lower stop")
    assert 0.8 < hit < 0.9
    agree(result["Pivot.position"][result.time > hit], math.radians(-6))


@pytest.mark.parametrize("share", [None, 0.999, 1.001, 20 / (0.15 * math.pi * 18)])
def test_the_jack_raises_lowers_and_locks_or_runs_down(share):
    model, lead = shipped("screw-jack"), share * 0.15 * math.pi * 0.018 if share else 0.004
    result = solved(model.with_joint("Thread", lead=lead) if share else model, end=6.2, step=0.1)
    rise, friction = math.atan(lead / (math.pi * 0.018)), math.atan(0.15)
    agree(result["Thread.effort"][[20, 50]], [9 * math.tan(rise + friction), 9 * math.tan(rise - friction)])
    agree(result["Screw.z"][60] - result["Screw.z"][0], 3 * lead)
    if rise < friction:
        assert result["Thread.stuck"][-1] == 1 and np.ptp(result["Thread.position"][61:]) < 1e-12
    else:
        body, lever = model.body("Screw"), 0.009 * math.tan(rise - friction)
        rate = -1000 * lever / (turning_inertia(body) + body.mass * lever * lead / math.tau)
        np.testing.assert_allclose(result["Thread.acceleration"][61], rate, rtol=1e-6)


def turning_inertia(body):
    return body.inertia[2][2] + body.mass * (body.com[0] ** 2 + body.com[1] ** 2)


@pytest.mark.slow
def test_the_woodpecker_follows_the_benchmark():
    reference = json.loads(WOODPECKER.read_text())["reference"]
    result = solved(shipped("woodpecker"), step=0.05)
    for ours, theirs in (("Sleeve", "sleeve_centre"), ("BeakTip", "beak")):
        path = np.column_stack([result[f"{ours}.{axis}"][1:] for axis in "xzy"])
        agree(path, reference["positions"][theirs])
    for name, what, text in (
        ("Beak", "hits", "beak: impact"),
        ("LowerEdge", "sticks", "lower: slip to stick"),
    ):
        expected = [event["time"] for event in reference["events"] if text in event["what"]]
        close(times_of(result, name, what), expected, 1e-6)
