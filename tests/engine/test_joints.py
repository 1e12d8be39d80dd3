"""Every type of joint, by laws that hold whatever its type."""

from dataclasses import MISSING

import numpy as np
import pytest
from mechanisms import DOWN, G, X, Y, Z, bar, block, pin, slider, vectors
from scipy.spatial.transform import Rotation

import freecad_mbd as mbd
from freecad_mbd.model.joints import Joint
from freecad_mbd.model.parameters import parameters

TYPES = sorted(Joint.types.keys() - {"mimic"})  # which joins up to four bodies; see test_mimics.py


def random_body(generator, name):
    points = generator.normal(size=(5, 3)) * 0.2
    inertia = (points**2).sum() * np.eye(3) - points.T @ points
    com, velocity, spin = generator.normal(size=(3, 3)) * [[0.3], [0.5], [1.0]]
    return mbd.Body(
        name, mass=generator.uniform(1, 3), com=com, inertia=inertia, velocity=velocity, angular_velocity=spin
    )


def random_joint(generator, kind, bodies, name="joint"):
    axes = Rotation.from_quat(generator.normal(size=4)).as_matrix()
    values = {"bodies": bodies, "axis": axes[0], "axis2": axes[1], "lead": 0.3, "radius": 0.2, "radius2": 0.5}
    values["point"], values["point2"] = generator.normal(size=(2, 3)) * 0.5
    if kind == "worm":
        values |= {"reduction": 3, "radius": 0.4 * abs((values["point2"] - values["point"]) @ axes[2])}
    centre = values["point"] + 0.4 * axes[1]
    values["curve"] = mbd.Curve(
        [mbd.Ellipse(centre=centre, major=values["point"], minor=centre + 0.3 * axes[2])]
    )
    required = [
        key for key, parameter in parameters(Joint.types[kind]).items() if parameter.default is MISSING
    ]
    return Joint.types[kind](name, **{key: values[key] for key in required if key != "name"})


def carried(result, body, point=None, direction=None):
    if body == "ground":
        return np.tile(direction if point is None else point, (len(result.time), 1))
    return (result.displacements(body) @ ([*direction, 0] if point is None else [*point, 1]))[:, :3]


def invariants(joint, result):
    """What each type promises to keep, written from its definition alone."""
    first, second = joint.bodies
    r = carried(result, second, joint.centre) - carried(result, first, joint.point)
    axis = getattr(joint, "axis", None) or Z
    z1, z2 = carried(result, first, direction=axis), carried(result, second, direction=axis)
    other = carried(result, second, direction=getattr(joint, "axis2", X))
    aligned = np.hstack(
        [carried(result, first, direction=e) - carried(result, second, direction=e) for e in (X, Y)]
    )
    along, square = (r * z1).sum(axis=1), (z1 * other).sum(axis=1)
    off_axis = np.cross(r, z1)
    distance = np.linalg.norm(off_axis, axis=1)
    if joint.type == "pin_slot":
        return [off_axis, carried(result, first, direction=joint.axis2) - other]
    if joint.type in ("cam", "point_on_curve"):
        (oval,) = joint.curve.edges
        halves = [
            carried(result, first, direction=np.subtract(end, oval.centre))
            for end in (oval.major, oval.minor)
        ]
        arm = carried(result, second, joint.point) - carried(result, first, oval.centre)
        x, y, z = (
            (arm * half).sum(axis=1) / (half * half).sum(axis=1) for half in (*halves, np.cross(*halves))
        )
        return [x * x + y * y, z]
    if joint.type == "screw":
        return [off_axis, z1 - z2, along - joint.lead * result["joint.position"] / (2 * np.pi)]
    return {
        "fixed": [r, aligned],
        "revolute": [r, z1 - z2],
        "prismatic": [off_axis, aligned],
        "cylindrical": [off_axis, z1 - z2],
        "spherical": [r],
        "universal": [r, square],
        "planar": [along, z1 - z2],
        "point_on_line": [off_axis],
        "point_on_plane": [along],
        "line_on_plane": [along, square],
        "parallel": [z1 - z2],
        "translational": [aligned],
        "angle": [square],
        "distance": [np.linalg.norm(r, axis=1)],
        "point_line_distance": [distance],
        "axis_distance": [distance, z1 - z2],
    }.get(joint.type, [])  # couplings have tests of their own


def assert_newton_and_euler_hold(model, result):
    """Each body's joint loads and weight equal the rates of its momenta."""
    for body in model.bodies:
        com = vectors(result, f"{body.name}.")
        force, moment = np.zeros_like(com) + body.mass * np.array(model.gravity), np.zeros_like(com)
        for joint in model.joints:
            sign = (joint.bodies[1] == body.name) - (joint.bodies[0] == body.name)
            load, centre = (
                vectors(result, f"{joint.name}.force."),
                carried(result, joint.bodies[1], joint.centre),
            )
            force += sign * load
            moment += sign * (vectors(result, f"{joint.name}.moment.") + np.cross(centre - com, load))
        R = result.displacements(body.name)[:, :3, :3]
        inertia = R @ body.inertia @ R.transpose(0, 2, 1)
        spin, alpha = (vectors(result, f"{body.name}.{name}") for name in ("w", "alpha"))
        euler = (inertia @ alpha[..., None])[..., 0] + np.cross(spin, (inertia @ spin[..., None])[..., 0])
        assert force == pytest.approx(body.mass * vectors(result, f"{body.name}.a"), abs=1e-7)
        assert moment == pytest.approx(euler, abs=1e-7)


@pytest.mark.parametrize("place", ["tree", "reversed", "loop"])
@pytest.mark.parametrize("kind", TYPES)
def test_joint_keeps_its_geometry_does_no_work_and_balances(kind, place):
    generator = np.random.default_rng(TYPES.index(kind))
    bodies = [random_body(generator, name) for name in ("a", "b")]
    joint = random_joint(generator, kind, ("b", "a") if place == "reversed" else ("a", "b"))
    joints = [random_joint(generator, "spherical", ("ground", "a"), "mount"), joint]
    if kind == "cam":  # it leaves that to the bearings
        joints.append(mbd.Planar("plane", bodies=joint.bodies, point=joint.point, axis=joint.axis))
    if place == "loop":
        bodies.append(random_body(generator, "c"))
        joints.append(random_joint(generator, "planar", ("ground", "c"), "table"))
        joints.insert(0, random_joint(generator, "spherical", ("c", "b"), "ball"))
    model = mbd.Model(bodies=bodies, joints=joints, gravity=DOWN)
    result = mbd.simulate(model, end=0.2, step=0.05, tolerance=1e-9)
    for invariant in invariants(joint, result):
        assert abs(invariant - invariant[0]).max() < 1e-10
    assert result.energy_error < 1e-6
    assert_newton_and_euler_hold(model, result)


def test_rates_are_the_derivatives_of_the_positions():
    generator = np.random.default_rng(5)
    model = mbd.Model(
        bodies=[random_body(generator, name) for name in "ab"],
        joints=[random_joint(generator, "universal", ("a", "b"))],
        probes=[mbd.Probe("tip", body="b", point=(1, 2, 3))],
    )
    result = mbd.simulate(model, end=0.002, step=0.001, tolerance=1e-12)
    for value, rate in (("tip.", "tip.v"), ("tip.v", "tip.a"), ("b.w", "b.alpha")):
        slope = (vectors(result, value)[2] - vectors(result, value)[0]) / 0.002
        assert slope == pytest.approx(vectors(result, rate)[1], abs=1e-4)


def test_bar_released_level():
    model = mbd.Model(
        bodies=[bar("bar", (3, 2), (4, 2), 1.5)], joints=[pin("pin", "ground", "bar", (3, 2))], gravity=DOWN
    )
    result = mbd.simulate(model, end=1.5, step=1.5, tolerance=1e-9)
    assert result.peak("pin.force").value == pytest.approx(2.5 * 1.5 * G)
    assert 4 * result.peak("pin.force").time == pytest.approx(1.9333, abs=1e-4)
    assert 2 * result.peak("pin.position").time == pytest.approx(1.9333, abs=1e-4)


def test_door_on_two_balls_has_determined_radial_loads_only():
    hinges = [
        mbd.Spherical(name, bodies=("ground", "door"), point=(0, 0, z))
        for name, z in (("low", 0), ("top", 1.6))
    ]
    result = mbd.simulate(
        mbd.Model(bodies=[block("door", 20, (0.4, 0, 0.8))], joints=hinges, gravity=(0, 0, -G)), step=1
    )
    assert (result["low.force.x"][0], result["top.force.x"][0]) == pytest.approx((49.05, -49.05))
    assert result["low.force.z"] + result["top.force.z"] == pytest.approx(196.2)
    assert {"low.force.z", "top.force.axial"} <= set(result.undetermined)
    assert not {"low.force.x", "top.force.radial"} & set(result.undetermined)


def test_reactions_do_not_depend_on_the_order_or_direction_of_joints():
    generator = np.random.default_rng(1)
    bodies = [random_body(generator, name) for name in "abc"]
    pairs = [("ground", "a"), ("a", "b"), ("b", "c"), ("c", "ground"), ("a", "c"), ("b", "ground")]
    joints = [random_joint(generator, "revolute", pair, f"j{i}") for i, pair in enumerate(pairs)]
    others = [joint.replace(bodies=joint.bodies[::-1]) for joint in reversed(joints)]
    first, second = (
        mbd.simulate(mbd.Model(bodies=bodies, joints=j, gravity=DOWN), step=1) for j in (joints, others)
    )
    for joint in joints:
        for load in ("force", "moment"):
            prefix = f"{joint.name}.{load}."
            assert vectors(first, prefix) == pytest.approx(-vectors(second, prefix), abs=1e-8)
    assert_newton_and_euler_hold(mbd.Model(bodies=bodies, joints=joints, gravity=DOWN), first)


@pytest.mark.parametrize(("kind", "ratio"), [(mbd.Gear, -0.5), (mbd.Belt, 0.5)])
@pytest.mark.parametrize("efficiency", [1, 0.8])
@pytest.mark.parametrize("load", [-10, 10])
def test_wheel_pair_passes_speed_and_power(kind, ratio, efficiency, load):
    mesh = kind(
        "mesh", bodies=("a", "b"), point=(0, 0, 0), point2=(0.3, 0, 0), axis=Z, axis2=Z, radius=1, radius2=2,
        efficiency=efficiency,
    )  # fmt: skip
    model = mbd.Model(
        bodies=[block("a", 1), block("b", 1, (0.3, 0))],
        joints=[
            pin("in", "ground", "a", drive=mbd.Drive(velocity=9)),
            pin("out", "ground", "b", (0.3, 0)),
            mesh,
        ],
        forces=[mbd.Torque(body="b", vector=(0, 0, load))],
    )
    result = mbd.simulate(model, step=0.5)
    assert result["out.position"][-1] == pytest.approx(9 * ratio)
    ideal = -load * ratio
    assert result["in.effort"] == pytest.approx(ideal / efficiency if ideal > 0 else ideal * efficiency)
    if kind is mbd.Gear and efficiency == 1:
        assert result["out.force"] == pytest.approx(10 / 0.2 / np.cos(np.radians(20)))


def test_compiled_and_interpreted_kernels_agree(monkeypatch):
    pytest.importorskip("numba")
    generator = np.random.default_rng(2)
    friction = mbd.Friction(static=0.3, kinetic=0.2, radius=0.1)
    joints = [
        random_joint(generator, "revolute", ("ground", "a"), "pin").replace(friction=friction),
        random_joint(generator, "spherical", ("a", "b"), "ball"),
        random_joint(generator, "distance", ("b", "ground"), "rod"),
    ]
    model = mbd.Model(bodies=[random_body(generator, name) for name in "ab"], joints=joints, gravity=DOWN)
    results = []
    for interpret in "01":
        monkeypatch.setenv("FREECAD_MBD_INTERPRET", interpret)
        results.append(mbd.simulate(model, end=0.5, step=0.1))
    assert not any("numba" in warning for warning in results[0].warnings)
    for channel in results[0]:
        assert results[0][channel] == pytest.approx(results[1][channel], abs=1e-8)


@pytest.mark.parametrize("moment", [0.001, 0.01, 0.33])
def test_a_cart_that_carries_a_pendulum_starts_at_just_its_given_speed(moment):
    model = mbd.Model(
        bodies=[block("cart", 3, velocity=(2, 0, 0)), block("bob", 1, (0, -1, 0), moment)],
        joints=[slider("rail", "ground", "cart"), pin("pin", "cart", "bob")],
    )
    assert mbd.simulate(model, end=0.01, step=0.01)["rail.velocity"][0] == pytest.approx(2, rel=1e-9)
