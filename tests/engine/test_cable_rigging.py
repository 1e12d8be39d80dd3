"""Slack that slips over idlers, massless parts on cables, and loads that follow to a starting pose."""

import math

import numpy as np
import pytest
from engine.test_cables import G, R, at, atwood, close, events, hoist, model, weight, wheel, winch

import freecad_mbd as mbd
from freecad_mbd import Body, Cable, Drive
from freecad_mbd.engine.state_recovery import sampled_state

DROP = 0.5


def snatch(grips=None, **cable):
    """A load falls on a slack rope that leads over a sheave to an anchor. Both falls are as long."""
    route = [at("ground", -R, -3), at("sheave", 0, 0, R, grips=grips), at("load", R, -3)]
    rope = Cable("rope", route=route, length=6 + math.pi * R + DROP, **cable)
    return model([wheel("sheave", 0.01), weight("load", 100, R, -3)], rope, step=0.01)


def test_slack_runs_over_a_sheave_and_the_rope_snaps_once():
    result = mbd.simulate(snatch())
    assert events(result) == ["snaps taut"]
    close(result.events[0].time, math.sqrt(2 * DROP / G))
    close(result.events[0].impulse, 100 * math.sqrt(2 * G * DROP))
    assert abs(result["sheave_pin.position"]).max() < 1e-9
    chain = mbd.simulate(snatch(grips=True))
    close([event.time for event in chain.events[:1]], [math.sqrt(DROP / G)])


def test_the_snatch_load_over_a_sheave():
    # From the moment at which it comes taut, the load and the sheave's rim are two masses on two springs.
    k, masses, start = 2e5, np.array([100.0, 1.0]), math.sqrt(2 * DROP / G)
    stiffness = k * np.array([[1, -1], [-1, 2]])
    squares, shapes = np.linalg.eig(stiffness / masses[:, None])
    rest, rates = np.linalg.solve(stiffness, [100 * G, 0]), np.sqrt(squares)
    cosines, sines = np.linalg.solve(shapes, -rest), np.linalg.solve(shapes, [G * start, 0]) / rates
    result = mbd.simulate(snatch(stiffness=k / 2), end=0.4)
    phases = np.outer(result.time[32:] - start, rates)
    load, rim = (rest + (cosines * np.cos(phases) + sines * np.sin(phases)) @ shapes.T).T
    close(result["rope.tension.1"][32:], k * rim)
    close(result["rope.tension.2"][32:], k * (load - rim))


@pytest.mark.parametrize("index", [20, 36])
def test_a_sample_knows_what_has_slipped(index):
    result = mbd.simulate(snatch(stiffness=1e5, damping=100), end=0.37)
    gaps = sampled_state(result, index).system.w.segment_gap
    close(sum(gaps), DROP + 3 + result["load.y"][index])
    close(gaps[0], DROP / 2 - G * 0.2**2 / 4 if index == 20 else R * result["sheave_pin.position"][index])


def test_a_massless_drum_passes_its_torque_on():
    lift = hoist(None).replace(bodies=[Body("drum", mass=0), hoist(None).body("load")])
    result = mbd.simulate(lift.replace(forces=[*lift.forces, mbd.Effort(joint="drum_pin", effort=6)]))
    close(result["rope.tension"], 6 / R)
    close(result["load.y"] + 3, (12 - G) * result.time**2 / 2)
    motor = mbd.Motor(joint="drum_pin", stall_torque=10, no_load_speed=10)
    result = mbd.simulate(lift.replace(forces=[*lift.forces, motor]), end=1, tolerance=1e-7)
    close(result["load.vy"], (1 - 5 * G * R / 10) * (1 - np.exp(-20 * result.time)))


@pytest.mark.parametrize("analysis", ["dynamic", "kinematic"])
def test_a_massless_hook_passes_its_load_on(analysis):
    lift = hoist(Drive(position="t^2"))
    pull = mbd.Force(body="load", point=(R, -3, 0), vector=(0, -50, 0))
    bodies = [body.replace(mass=0, inertia=np.zeros((3, 3))) for body in lift.bodies]
    result = mbd.simulate(lift.replace(bodies=bodies, forces=[*lift.forces, pull]), analysis=analysis)
    close(result["load.y"] + 3, R * result.time**2)
    close(result["drum_pin.effort"], 50 * R)
    assert not result.undetermined


@pytest.mark.parametrize("gravity", [G, 0])
def test_a_hoist_with_no_mass_and_no_load_follows_its_drum(gravity):
    lift = hoist(Drive(position="sin(5 * t)" if gravity else "5 * t")).replace(gravity=(0, -gravity, 0))
    bodies = [body.replace(mass=0, inertia=np.zeros((3, 3))) for body in lift.bodies]
    result = mbd.simulate(lift.replace(bodies=bodies), analysis="kinematic")
    close(result["load.y"] + 3, R * result["drum_pin.position"])


def test_the_bearing_of_a_massless_sheave_rubs():
    rough, k = atwood(wheel("sheave", 0, friction=mbd.Friction(static=0.3, radius=0.02))), 0.3 * 0.02 / R
    close(mbd.simulate(rough)["b.ay"], G * (1 - 5 * k) / (5 - k))
    close(mbd.hold(rough).least_coefficient, R / (5 * 0.02), 1e-5)


@pytest.mark.parametrize("count", [3, 4])
def test_a_fourth_sling_is_undetermined_in_statics(count):
    lugs = [(math.cos(a), -2, math.sin(a)) for a in np.arange(count) * math.tau / count]
    slings = [
        Cable(f"sling{i}", route=[at("ground", 0, 0), mbd.Waypoint("load", lug)])
        for i, lug in enumerate(lugs)
    ]
    load = Body("load", mass=30, com=(0, -2.3, 0), inertia=np.eye(3))
    hanging = model([(load, None)], *slings)
    result = mbd.simulate(hanging, analysis="static")
    close(result["sling0.tension"], 30 * G / count * math.sqrt(5) / 2)
    assert ("sling0.tension" in result.undetermined) == (count == 4)
    pulls = [own for own in mbd.free_body(hanging, result, "load", time=0).loads if own.name == "sling0"]
    assert [pull.determined for pull in pulls] == [count == 3]


@pytest.mark.parametrize("analysis", ["dynamic", "kinematic", "static"])
@pytest.mark.parametrize("start", [-8.0, 8.0])
def test_the_load_follows_an_absolute_drive_to_its_start(analysis, start):
    lift = winch().with_joint("drum_pin", drive=Drive(position=f"{start} + t", absolute=True))
    result = mbd.simulate(lift, analysis=analysis, end=0.1)
    close(result["load.y"], -3 - R * (start + result.time))
    close(result["sheave_pin.position"], -start - result.time)
    assert not result.events


def test_the_load_follows_a_joint_that_is_set():
    close(mbd.set_joints(winch(), {"drum_pin": -8.0}).body("load").com, (R, -3 + 8 * R, 0))
    close(mbd.set_joints(winch(), {"load_guide": 1.0}).joint("drum_pin").initial, -1 / R)
    stretched = mbd.set_joints(hoist(Drive(velocity=0), stiffness=1e3, length=2.9), {"drum_pin": 5.0})
    close(mbd.simulate(stretched, end=0.05)["rope.tension"][0], 100)
    assert "fitted to them anew" in mbd.set_joints(winch(), {"drum_pin": 2, "load_guide": 1}).warnings[0]
    with pytest.raises(mbd.InputError, match="No joints lead from 'drum_pin' to 'load_guide'"):
        mbd.travel_range(winch(), "load_guide", "drum_pin")


def test_what_a_cable_cannot_follow_is_refused():
    with pytest.raises(mbd.InputError, match="'rope' would not keep its length"):
        mbd.cycle(winch(), "drum_pin")
    slack = hoist(Drive(velocity=0), length=3.5)
    with pytest.raises(mbd.InputError, match="it is slack, so its drum on 'drum' cannot be set"):
        mbd.set_joints(slack, {"drum_pin": math.tau})
    assert mbd.set_joints(slack, {"load_guide": 0.2}).forces[0].length == 3.5


@pytest.mark.parametrize("angle", [0.5, -1.2])
def test_a_free_hook_stays_plumb_under_a_jib_that_is_set(angle):
    hook = Body("hook", mass=9, com=(4, -1.2, 0), inertia=np.eye(3))
    rope = Cable("rope", route=[at("ground", 0, 0.5), at("jib", 4, 0), at("hook", 4, -1)])
    moved = mbd.set_joints(model([wheel("jib", 1), (hook, None)], rope), {"jib_pin": angle})
    x, y = 4 * math.cos(angle), 4 * math.sin(angle)
    close(moved.body("hook").com, (x, y - 1.2 - math.hypot(4, 0.5) + math.hypot(x, y - 0.5), 0))


def test_the_summary_gives_the_tension():
    title, _, rows = (result := mbd.simulate(winch())).summary.tables()[-1]
    assert (title, rows[0][:3]) == ("Cables", ["rope", "tension", "49.05"])
    assert "rope   tension" in str(result)


def test_a_differential_hoist_needs_no_wraps():
    parts = [
        wheel("drum", 0.1, drive=Drive(velocity=1)),
        weight("load", 200, 0.025, -3),
        wheel("sheave", 0.01, 0.025, -3, "load"),
    ]
    route = [at("drum", 0, 0, 0.2), at("sheave", 0.025, -3, 0.175), at("drum", 0, 0, 0.15)]
    result = mbd.simulate(model(parts, Cable("rope", route=route)))
    close(result["load.vy"], 0.025)
    close(result["drum_pin.effort"], 200 * G * 0.025)
