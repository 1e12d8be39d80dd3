"""Cables, against closed forms."""

import math

import numpy as np
import pytest

import freecad_mbd as mbd
from freecad_mbd import Body, Cable, Drive, Prismatic, Revolute, Waypoint

G, R = 9.81, 0.1
Y, Z = (0, 1, 0), (0, 0, 1)


def close(actual, expected, tolerance=1e-6):
    np.testing.assert_allclose(actual, expected, rtol=0, atol=tolerance * np.abs(expected).max())


def model(parts, *forces, **settings):
    bodies, joints = zip(*parts, strict=True)
    settings = {"gravity": (0, -G, 0), "end_time": 0.5, "step": 0.05, "tolerance": 1e-9} | settings
    return mbd.Model(bodies=bodies, joints=[joint for joint in joints if joint], forces=forces, **settings)


def weight(name, mass, x, y, **joint):
    point = (x, y, 0)
    return Body(name, mass=mass, com=point), Prismatic(
        f"{name}_guide", bodies=("ground", name), point=point, axis=Y, **joint
    )


def wheel(name, inertia, x=0, y=0, on="ground", mass=0.0, **joint):
    body = Body(name, mass=mass, com=(x, y, 0), inertia=np.diag([inertia / 2, inertia / 2, inertia]))
    return body, Revolute(f"{name}_pin", bodies=(on, name), point=(x, y, 0), axis=Z, **joint)


def at(body, x, y, radius=0.0, **keys):
    return Waypoint(body, (x, y, 0), radius=radius, axis=Z if radius else None, **keys)


def atwood(sheave=None, left=(), right=(), **cable):
    parts = [weight("a", 3, -R, -2, **dict(left)), weight("b", 2, R, -2, **dict(right))]
    route = [at("a", -R, -2), at("sheave" if sheave else "ground", 0, 0, R), at("b", R, -2)]
    return model(parts + [sheave] * bool(sheave), Cable("rope", route=route, **cable))


def hoist(drive, friction=None, **cable):
    parts = [wheel("drum", 0.02, drive=drive, friction=friction), weight("load", 5, R, -3)]
    return model(parts, Cable("rope", route=[at("drum", 0, 0, R), at("load", R, -3)], **cable))


def winch(friction=None, speed=1.0):
    """A drum hauls a load over a sheave, which the cable wraps by half a turn."""
    parts = [
        wheel("drum", 0.02, -2 * R, -1, drive=Drive(velocity=-speed)),
        wheel("sheave", 0.01, friction=friction),
        weight("load", 5, R, -3),
    ]
    route = [at("drum", -2 * R, -1, R), at("sheave", 0, 0, R), at("load", R, -3)]
    return model(parts, Cable("rope", route=route))


def events(result):
    return [event.what for event in result.events]


def test_a_block_and_tackle_divides_the_load_among_its_falls():
    parts = [weight("block", 40, 0, -2), weight("hand", 15, -R, -3)]
    route = [
        at("hand", -R, -3),
        at("ground", 0, 0, R),
        at("block", 2 * R, -2, R),
        at("ground", 4 * R, 0, R),
        at("block", 5 * R, -2),
    ]
    tackle = model(parts, Cable("rope", route=route))
    result, rise = mbd.simulate(tackle), G * (3 * 15 - 40) / (40 + 9 * 15)
    close(result["block.y"] + 2, rise * result.time**2 / 2)
    close(result["rope.tension"], 40 * (G + rise) / 3)
    close(result["rope.length"], 9 + 3 * math.pi * R)
    close(result["rope.speed"], 3 * rise * result.time)
    found = mbd.mobility(tackle)
    assert (found.dof, found.dof_with_contacts, found.taut_cables) == (2, 1, ["rope"])
    assert "While the cable 'rope' stays taut, it has 1 degree of freedom." in found.verdict


def test_a_pulley_that_is_a_body_turns_with_the_cable():
    result, a = mbd.simulate(atwood(wheel("sheave", 0.02))), G / (5 + 0.02 / R**2)
    close(result["sheave_pin.acceleration"], a / R)
    close(result["rope.tension.1"], 3 * (G - a))
    close(result["rope.tension.2"], 2 * (G + a))
    close(result["sheave_pin.force"], 5 * G - a)


def test_bearing_friction_feels_both_tensions():
    rough = atwood(wheel("sheave", 0.02, friction=mbd.Friction(static=0.3, radius=0.02)))
    k = 0.3 * 0.02 / R
    close(mbd.simulate(rough)["b.ay"], G * (1 - 5 * k) / (7 - k))
    holding = mbd.hold(rough)
    assert not holding.holds
    close(holding.least_coefficient, R / (5 * 0.02), 1e-5)


@pytest.mark.parametrize("restitution", [0.0, 0.5])
def test_an_atwood_machine_goes_slack_and_snaps_taut(restitution):
    # The heavy weight lands on a stop. The light one flies on, falls back, and jerks it off again.
    machine = atwood(left={"limits": mbd.Limits(min=-0.1)}, restitution=restitution)
    a = G / 5
    landing, speed = math.sqrt(0.2 / a), math.sqrt(0.2 * a)
    snap = landing + 2 * speed / G
    result = mbd.simulate(machine, end=snap + 0.01)
    slack, taut = (e for e in result.events if e.name == "rope")
    assert (slack.what, taut.what) == ("goes slack", "snaps taut")
    close([slack.time, taut.time], [landing, snap])
    close(taut.impulse, (1 + restitution) * speed * 3 * 2 / 5)
    close(result["rope.slack"][7], speed * (0.35 - landing) - G * (0.35 - landing) ** 2 / 2)
    close(result["energy.dissipated"][-1], (3 + 6 / 5 * (1 - restitution**2)) * speed**2 / 2)
    assert result["rope.tension"][7] == 0
    assert result.energy_error < 1e-7


@pytest.mark.parametrize("analysis", ["dynamic", "kinematic", "static"])
def test_a_drum_hoist_over_many_turns(analysis):
    result = mbd.simulate(hoist(Drive(position="10 * t + 2 * t^2")), end=1.5, step=0.5, analysis=analysis)
    t, tension = result.time, 5 * (G + 4 * R * (analysis != "static"))
    close(result["load.y"] + 3, R * (10 * t + 2 * t**2))
    close(result["rope.length"], 3 - R * (10 * t + 2 * t**2))
    close(result["rope.tension"], tension)
    close(result["drum_pin.effort"], tension * R + 0.02 * 4 * (analysis != "static"))
    close(result["drum_pin.force"], tension)
    assert not result.events
    assert not result.surprises


def test_a_kinematic_run_ends_where_the_cable_goes_slack():
    with pytest.raises(mbd.SolveError, match=r"Cable 'rope' goes slack at 0\.4905 s"):
        mbd.simulate(hoist(Drive(position="-100 / 3 * t^3")), end=1, analysis="kinematic")


def test_the_snatch_load_of_an_elastic_cable():
    k, drop = 2e4, 0.2
    result = mbd.simulate(hoist(Drive(velocity=0), stiffness=k, length=3 + drop), end=0.3)
    close(result.peak("rope.tension").value, 5 * G * (1 + math.sqrt(1 + 2 * k * drop / (5 * G))))
    assert events(result) == ["comes taut", "goes slack"]
    close(result.events[0].time, math.sqrt(2 * drop / G))
    damped = mbd.simulate(hoist(Drive(velocity=0), stiffness=k, damping=50, length=3 + drop), step=0.002)
    assert damped["rope.tension"].min() == 0
    assert damped.energy_error < 1e-6


@pytest.mark.slow
@pytest.mark.parametrize("speed", [1.0, -1.0])
def test_static_efforts_have_the_friction_of_the_sheave(speed):
    k = 0.3 * 0.02 / R
    rough = winch(mbd.Friction(static=0.3, radius=0.02), speed)
    result, gain = mbd.simulate(rough, analysis="static", step=0.25), (1 + k) / (1 - k)
    close(result["rope.tension.1"][1:], 5 * G * gain**speed)
    close(result["drum_pin.effort_backward"], -5 * G * R * gain)
    close(result["drum_pin.effort_forward"], -5 * G * R / gain)
    close(result["load.y"], R * speed * result.time - 3)
    moving = mbd.simulate(rough)
    close(moving["rope.tension.1"], 5 * G * gain**speed)
    close(moving["drum_pin.inertia"], 0.02 + 0.01 + 5 * R**2)


def test_a_load_finds_its_place_on_a_slack_cable():
    bob = Body("bob", mass=2, com=(0.3, -0.2, 0.1), inertia=np.eye(3) / 100)
    route = [at("ground", -1, 0), Waypoint("bob", bob.com), at("ground", 1, 0)]
    result = mbd.simulate(model([(bob, None)], Cable("rope", route=route, length=2.5)), analysis="static")
    close(result.motion("bob").position[-1], (0, -0.75, 0))
    close(result["rope.tension"], G * 1.25 / 0.75)


@pytest.mark.parametrize("stiffness", [None, 500.0])
def test_the_modes_of_a_hanging_load(stiffness):
    rope = Cable("rope", route=[at("ground", 0, 0), at("bob", 0, -2)], stiffness=stiffness)
    found = mbd.modes(model([(Body("bob", mass=2, com=(0, -2, 0)), None)], rope))
    swing = G / (2 + 2 * G / (stiffness or math.inf))
    close((math.tau * found.frequencies) ** 2, [swing, swing, *([stiffness / 2] if stiffness else [])])


def test_a_yo_yo_counts_its_turns_without_a_joint():
    body = Body("yoyo", mass=1, com=(0, -1, 0), inertia=np.diag([4e-4, 4e-4, 6e-4]))
    toy = model([(body, None)], Cable("string", route=[at("ground", 0.02, 0), at("yoyo", 0, -1, 0.02)]))
    result, a = mbd.simulate(toy), G / (1 + 6e-4 / 0.02**2)
    close(result["yoyo.y"], -1 - a * result.time**2 / 2)
    close(result.peak("string.length").value, 1 + a / 8)


def test_skew_pulleys_on_a_slewing_carrier_keep_the_energy_and_the_length():
    jib = Body("jib", mass=4, com=(0.5, 0, 0), inertia=np.eye(3) / 5)
    slew = Revolute("slew", bodies=("ground", "jib"), point=(0, 0, 0), axis=Y, initial_velocity=1.5)
    hook = Body("hook", mass=2, com=(1.3, -1.6, 0.4), inertia=np.diag([0.02, 0.03, 0.04]))
    route = [
        at("drum", 0.1, -0.3, R, wrap="clockwise"),
        Waypoint("jib", (1, 0.2, 0.15), radius=0.15, axis=(0.2, 0.3, 1)),
        Waypoint("hook", (1.3, -1.5, 0.4), radius=0.08, axis=(0.3, 0, 1)),
        Waypoint("jib", (1.6, 0, 0)),
    ]
    crane = model(
        [(jib, slew), wheel("drum", 0.05, 0.1, -0.3, "jib"), (hook, None)], Cable("rope", route=route)
    )
    result = mbd.simulate(crane, end=0.3)
    assert not result.events
    assert abs(result["energy.error"]).max() < 1e-7
    assert abs(result["energy.dissipated"]).max() < 1e-7
    assert mbd.free_body(crane, result, "hook", time=0.3).balanced


def test_a_sample_far_into_a_run_has_the_loads_of_every_span():
    lift = winch(speed=20)
    diagram = mbd.free_body(lift, mbd.simulate(lift, end=1), "sheave", time=1)
    pulls = [load for load in diagram.loads if load.name == "rope"]
    close([load.point for load in pulls], [(-R, 0, 0), (R, 0, 0)])
    close([load.force for load in pulls], [(0, -5 * G, 0)] * 2)


def test_a_cable_keeps_its_sides_in_another_pose_and_is_in_the_report(tmp_path):
    moved = mbd.set_joints(winch(), {"drum_pin": 2.0, "load_guide": 1.0})
    close(mbd.simulate(moved)["rope.length"][0], 3 + math.pi * R)
    mbd.report(moved, tmp_path / "winch.html")
    assert "Cables have no mass" in (tmp_path / "winch.html").read_text("utf-8")
    with pytest.raises(mbd.InputError, match="a cable cannot be written in symbols"):
        mbd.equations(moved)


def test_a_law_reads_a_cable_and_the_ground_feels_it():
    lift = hoist(Drive(velocity=1))
    pull = mbd.Force(body="load", point=(R, -3, 0), vector=(0, -1, 0), magnitude="10 * rope.length")
    result = mbd.simulate(lift.replace(forces=[*lift.forces, pull]))
    close(result["rope.tension"], 5 * G + 10 * (3 - R * result.time))
    for analysis, load in (("dynamic", 24 * G / 5), ("static", 4 * G)):
        result = mbd.simulate(atwood(left={"limits": mbd.Limits(min=-0.5)}), analysis=analysis)
        close(2 * result["rope.tension"], load)
        close(result["ground.force.y"], -5 * G if analysis == "static" else -load)


def test_a_cable_can_be_cut():
    result = mbd.simulate(atwood(switch=mbd.Switch(off=0.2)))
    close(result["b.vy"][-1], G / 5 * 0.2 - G * 0.3)
    assert result["rope.tension"][-1] == 0


def test_two_cables_that_share_a_load_are_marked():
    ropes = [Cable(name, route=[at("ground", x, 0), at("a", x, -1)]) for name, x in (("one", -R), ("two", R))]
    result = mbd.simulate(model([weight("a", 3, 0, -1)], *ropes))
    close(result["one.tension"], 1.5 * G)
    assert "two.tension" in result.undetermined


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: Cable("rope", route=[at("a", 0, 0)]), "needs two ends"),
        (lambda: Waypoint("a", (0, 0, 0), radius=1), "needs its axis"),
        (lambda: atwood(damping=1), "Give it a stiffness too"),
        (lambda: atwood().replace(joints=[], bodies=[Body("a", mass=1)]), "there is no body 'b'"),
        (lambda: mbd.simulate(atwood(length=1)), "its route as drawn takes 4314.16 mm"),
        (
            lambda: mbd.simulate(
                model([weight("a", 1, 0, -1)], Cable("rope", route=[at("ground", 0, 0, R), at("a", 0, -1)]))
            ),
            r"does not tell on which side it passes waypoint 1 \(the drum on 'ground'\)",
        ),
    ],
)
def test_bad_cables_are_refused(build, message):
    with pytest.raises(mbd.InputError, match=message):
        build()


def test_a_run_ends_where_the_route_is_lost():
    with pytest.raises(mbd.SolveError, match=r"Cable 'rope' runs out at 2\.999\d* s: waypoint 1"):
        mbd.simulate(hoist(Drive(velocity=10)), end=4, tolerance=1e-6)
    parts = [weight("a", 1, 1, -0.5, drive=Drive(velocity=1))]
    rope = Cable(
        "rope", route=[at("ground", -1, R), at("ground", 0, 0, R), at("a", 1, -0.5)], stiffness=9, length=1
    )
    with pytest.raises(mbd.SolveError, match=r"comes off waypoint 2 .* at 0\.6000"):
        mbd.simulate(model(parts, rope), end=1)
    with pytest.raises(mbd.SolveError, match="is inextensible, and the drive of"):
        mbd.simulate(hoist(Drive(position="t^2")).with_joint("load_guide", drive=Drive(velocity=0)))
