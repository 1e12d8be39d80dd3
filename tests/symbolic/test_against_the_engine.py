"""Every kind of joint, force and contact gives the numeric engine's accelerations and reactions."""

import numpy as np
import pytest
from engine.random_mechanisms.parts import Dice
from mechanisms import DOWN, ORIGIN, X, Y, Z, bar, block, four_bar, parallelogram, pin, slider
from symbolic.agreement import LOOSE, PAIRS, load_script, misses, random_joint, small_mechanism

import freecad_mbd as mbd

pytestmark = pytest.mark.slow
RUB = mbd.Friction(static=0.3, kinetic=0.2, radius=0.02)


def agree(model, folder, **choices):
    found = misses(model, folder, **choices)
    assert max(found.values()) < 1e-9, found


def arm(*forces, **joint):
    """A swinging bar that carries a sliding block."""
    return mbd.Model(
        bodies=[bar("bar", ORIGIN, (0.6, 0.8), 2), block("block", 1, (0.3, 0.4))],
        joints=[
            pin("pin", "ground", "bar", initial=0.3, initial_velocity=2, **joint),
            slider("guide", "bar", "block", (0.3, 0.4), (0.6, 0.8, 0), initial_velocity=-0.5),
        ],
        forces=forces,
        gravity=DOWN,
    )


@pytest.mark.parametrize("seed", [3, 9, 53])
def test_random_mechanisms(seed, tmp_path):
    agree(small_mechanism(seed), tmp_path)


@pytest.mark.parametrize("kind", dict.fromkeys(PAIRS + LOOSE), ids=lambda kind: kind.type)
def test_each_joint_with_its_friction(kind, tmp_path):
    dice = Dice(len(kind.type), plain=True)
    body = mbd.Body("bob", mass=1, inertia=np.eye(3) * dice.size**2, **dice.throw())
    joint = random_joint(dice, kind, "joint", ("ground", "bob"), np.zeros(3), rough=True)
    # With square axes the equations are short; the benchmark has slanted ones.
    square = {"axis": Y, "axis2": (0.6, 0.8, 0) if kind is mbd.Angle else X, "point2": (dice.size, 0, 0)}
    joint = joint.replace(**{name: value for name, value in square.items() if getattr(joint, name, None)})
    agree(mbd.Model(bodies=[body], joints=[joint], gravity=(0, -9.81, 0), end_time=dice.time), tmp_path)


@pytest.mark.parametrize("way", [1, -1])
@pytest.mark.parametrize("bodies", [("ground", "disc"), ("disc", "ground")])
@pytest.mark.parametrize("axis", [Y, (0, -1, 0)])
@pytest.mark.parametrize("forward", [0.05, 0])
def test_a_thrust_radius_for_each_way(way, bodies, axis, forward, tmp_path):
    friction = RUB.replace(thrust_radius=forward, reverse_thrust_radius=0.03)
    joint = mbd.Revolute("pin", bodies=bodies, point=ORIGIN, axis=axis, friction=friction, initial_velocity=2)
    model = mbd.Model(bodies=[block("disc", 1)], joints=[joint], gravity=(0, 9.81 * way, 0))
    agree(model, tmp_path)
    assert "max(" in str(mbd.equations(model))


def test_absolute_coordinates(tmp_path):
    model = four_bar(gravity=DOWN).with_joint("a", drive=mbd.Drive(position="sin(3*t)"), friction=RUB)
    agree(model, tmp_path, coordinates="absolute")
    found = mbd.equations(model, "absolute")
    assert (len(found["Lagrange's equations"].equations), len(found["Constraints"].equations)) == (9, 9)


def test_driven_angles_of_a_joint_that_closes_a_loop_in_space(tmp_path):
    drives = [mbd.Drive(position="t + t^2", freedom="turn"), mbd.Drive(velocity=2, freedom="turn2")]
    cross = mbd.Universal("cross", bodies=("ground", "ball"), point=ORIGIN, axis=Y, axis2=X, drive=drives)
    model = mbd.Model(bodies=[block("ball", 1, (0, 0, 0.1))], joints=[cross], gravity=DOWN)
    agree(model, tmp_path, coordinates="absolute")


def test_friction_that_misses_loads_across_a_loop_is_pointed_out():
    model = four_bar(gravity=DOWN).with_joint("a", friction=RUB.replace(length=0.01))
    assert not mbd.equations(model).warnings
    assert "only the loads in the plane" in mbd.equations(model.replace(gravity=(0, 0, -9.81))).warnings[0]


def test_redundant_loops_are_named(tmp_path):
    model = parallelogram(angle=1.0, speed=2, gravity=DOWN)
    middle = np.array([0.5, 0, 0])
    tip = middle + np.array([np.cos(1.0), np.sin(1.0), 0])
    joints = [*model.joints, pin("foot", "ground", "third", middle), pin("head", "third", "coupler1", tip)]
    model = model.replace(bodies=[*model.bodies, bar("third", middle, tip, 1)], joints=joints)
    agree(model, tmp_path, release=[])
    assert "1 of the constraints follows from the others" in mbd.equations(model).warnings[0]


LINE = {"bodies": ("ground", "block"), "points": ((1, 0, 0), (0.3, 0.5, 0))}
ON_BLOCK = {"body": "block", "point": (0.4, 0.4, 0)}
LOADS = {
    "followers": [
        mbd.Force(**ON_BLOCK, vector=(1, 2, 0), follows=True, magnitude="3 + 2*x - v + cos(t)"),
        mbd.Torque(body="bar", vector=(0, 0, -1), magnitude="2 - 0.5*v"),
        mbd.Drag(**ON_BLOCK, damping=2, flow=(1, 1, 0)),
    ],
    "lines": [
        mbd.SpringDamper(**LINE, stiffness=30, damping=2, rest_length=0.5, tension="100*x^3"),
        mbd.SpringDamper(**LINE, stiffness=30, damping=2, rest_length=0.6, acts="stretched"),
        mbd.SpringDamper(**LINE, stiffness=30, rest_length=0.6, acts="compressed"),
        mbd.SpringDamper(**LINE, stiffness=5, rest_length=0),
        mbd.Actuator(**LINE, force="5 - v + x"),
    ],
    "on joints": [
        mbd.TorsionSpring(joint="pin", stiffness=3, damping=0.1, rest_angle=1, torque="x^3", acts="below"),
        mbd.Effort(joint="guide", effort=mbd.Table(x=(-1, 0.5, 2), y=(1, 3, 2))),
        mbd.Effort(joint="pin", effort="x*v", switch=mbd.Switch(off=0.5)),
        mbd.Motor(joint="pin", stall_torque=-2, no_load_speed=50, ratio=3, rotor_inertia=0.01),
        mbd.Motor(joint="guide", curve="1 - v^2/100", ratio=-4),
        mbd.Servo(joint="pin", target="1 + t", proportional=2, derivative=1, integral=3, limit=9),
    ],
}


@pytest.mark.parametrize("kind", LOADS)
def test_each_force(kind, tmp_path):
    agree(arm(*LOADS[kind]), tmp_path, release=[])


def wheels(coupling, second, **more):
    bodies = [block("one", 1, moment=0.02), block("two", 2, second.point, moment=0.03)]
    joints = [pin("first", "ground", "one", initial_velocity=2), second, coupling]
    forces = [mbd.Torque(body="one", vector=(0, 0, 1))]
    return mbd.Model(bodies=bodies, joints=joints, forces=forces, gravity=DOWN, **more)


MESH = {"bodies": ("one", "two"), "point": ORIGIN, "axis": Z, "radius": 1, "radius2": 2, "efficiency": 0.9}
COUPLED = {
    "spur": (
        mbd.Gear("mesh", **MESH, point2=(0.3, 0.4, 0), axis2=Z),
        pin("second", "ground", "two", (0.3, 0.4)),
    ),
    "belt": (mbd.Belt("mesh", **MESH, point2=(0.5, 0, 0), axis2=Z), pin("second", "ground", "two", (0.5, 0))),
    "bevel": (
        mbd.Gear("mesh", **MESH, point2=(0.1, 0, 0.2), axis2=X),
        pin("second", "ground", "two", (0.1, 0, 0.2), X),
    ),
    "rack": (
        mbd.RackPinion(
            "mesh",
            bodies=("two", "one"),
            point=(0, -0.1, 0),
            axis=X,
            point2=ORIGIN,
            axis2=Z,
            radius=0.1,
            efficiency=0.8,
        ),
        slider("second", "ground", "two", (0, -0.1)),
    ),
    "screw": (
        mbd.ScrewCoupling("mesh", bodies=("one", "two"), point=ORIGIN, axis=Z, lead=0.05, friction=RUB),
        slider("second", "ground", "two", axis=Z),
    ),
    "lossy screw": (
        mbd.ScrewCoupling("mesh", bodies=("one", "two"), point=ORIGIN, axis=Z, lead=0.05, efficiency=0.7),
        slider("second", "ground", "two", axis=Z),
    ),
}


@pytest.mark.parametrize("kind", COUPLED)
def test_each_coupling(kind, tmp_path):
    agree(wheels(*COUPLED[kind]), tmp_path)


ROUND = {"body": "ball", "point": ORIGIN, "radius": 0.1, "friction": RUB}
FLOOR = {"plane_point": (0, -0.1, 0), "plane_normal": Y}
CONTACTS = {
    "sphere on a plane": mbd.SpherePlane(**ROUND, **FLOOR),
    "soft": mbd.SpherePlane(
        **ROUND | {"radius": 0.101},
        **FLOOR,
        compliance=mbd.Compliance(stiffness=1e5, damping=9, exponent=1.5),
    ),
    "in a bowl": mbd.SphereSphere(**ROUND, point2=(0.3, 0.4, 0), radius2=0.6, inside=True),
    "on a cylinder": mbd.SphereCylinder(
        **ROUND, cylinder_point=(0, -0.3, 0), cylinder_axis=X, cylinder_radius=0.2
    ),
}


@pytest.mark.parametrize("kind", CONTACTS)
def test_each_contact(kind, tmp_path):
    ball = block("ball", 2, velocity=(0, 0, 0.3), angular_velocity=(1, 2, 3))
    agree(mbd.Model(bodies=[ball], contacts=[CONTACTS[kind]], gravity=DOWN), tmp_path)


def follows_the_engine(model, folder, channels, **choices):
    found = mbd.equations(model, **choices)
    script, result = load_script(found, folder), mbd.simulate(model, step=model.end_time, tolerance=1e-10)
    run = script["integrate"](script["PROBLEM"]._replace(longest_step=0.05), samples=2, tolerance=1e-9)
    assert not run.message
    assert [event[1:] for event in run.events] == [(e.name, e.what) for e in result.events if e.time]
    for name, channel in channels.items():
        assert run.values[name][-1] == pytest.approx(result[channel][-1], abs=1e-6)


def test_a_script_with_a_servo_a_bushing_and_a_path(tmp_path):
    mount = mbd.Bushing(
        bodies=("block", "bob"),
        point=ORIGIN,
        axis=Z,
        radial_stiffness=90,
        radial_damping=1,
        twist_stiffness=0.2,
    )
    model = mbd.Model(
        bodies=[block("block", 1), block("bob", 1, (0.1, 0))],
        joints=[mbd.Planar("plane", bodies=("ground", "block"), point=ORIGIN, axis=Z)],
        paths=[mbd.PathDrive("path", body="block", point=ORIGIN, y="0.1*t^2", x="0.1*t")],
        forces=[mount, mbd.Servo(joint="plane", freedom="turn", target="t", proportional=1, integral=3)],
        gravity=DOWN,
        end_time=0.3,
    )
    follows_the_engine(model, tmp_path, {"theta_plane": "plane.position.turn", "y_bob": "bob.y"})


def test_a_script_in_which_a_slip_in_a_plane_starts_and_ends(tmp_path):
    floor = mbd.Planar(
        "floor", bodies=("ground", "puck"), point=ORIGIN, axis=Y, friction=RUB.replace(radius=None)
    )
    push = mbd.Force(body="puck", point=ORIGIN, vector=(3, 0, 4), magnitude="if(t < 0.4, 10*t, 0)")
    model = mbd.Model(bodies=[block("puck", 1)], joints=[floor], forces=[push], gravity=DOWN, end_time=0.6)
    follows_the_engine(model, tmp_path, {"x": "puck.x", "z": "puck.z"})


def test_a_script_stops_at_an_impact(tmp_path):
    guide = slider("guide", "ground", "block", axis=Y, limits=mbd.Limits(min=-0.1))
    script = load_script(
        mbd.equations(mbd.Model(bodies=[block("block", 1)], joints=[guide], gravity=DOWN)), tmp_path
    )
    assert script["integrate"](script["PROBLEM"]).message.startswith("Stopped after 0.1427843")
