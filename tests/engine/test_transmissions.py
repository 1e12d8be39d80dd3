"""The loads of gears, racks, belts, worms and gearboxes, against the formulas of machine elements."""

import math

import numpy as np
import pytest
from engine.transmissions import PRESSURE, gearbox, pair, run, shafts, spur, worm, wrench
from mechanisms import ORIGIN, X, Y, Z, block, moved, pin, slider
from pytest import approx
from scipy.spatial.transform import Rotation

import freecad_mbd as mbd
from freecad_mbd.engine.system import System

BOTH_WAYS = pytest.mark.parametrize("load", [8.0, -8.0])
TAN = math.tan(PRESSURE)
RUB = mbd.Friction(static=0.1, radius=0.005)


def assert_bearings_carry(result, mesh, force, point):
    """`force` acts on the second wheel at `point`. Each pin bears all of that but the torque."""
    assert wrench(result, "mesh")[0] == approx(force, abs=1e-7)
    for name, centre, axis, sign in (("in", mesh.point, mesh.axis, 1), ("out", mesh.point2, mesh.axis2, -1)):
        held, moment = wrench(result, name)
        assert held == approx(sign * np.array(force), abs=1e-7)
        assert np.cross(moment - np.cross(np.subtract(point, centre), held), axis) == approx(
            [0] * 3, abs=1e-8
        )


@BOTH_WAYS
@pytest.mark.parametrize("helix", [0, 0.3, -0.3])
def test_spur_and_helical_gears(helix, load):
    mesh, tangential = spur(helix_angle=helix), load / 0.04
    result = run(shafts(mesh, load))
    # A right-hand tooth pushes what it drives forwards about its axis backwards along it, as a screw does.
    force = (abs(tangential) * TAN / math.cos(helix), tangential, -tangential * math.tan(helix))
    assert_bearings_carry(result, mesh, force, (0.02, 0, 0))
    assert (result["mesh.tangential"][-1], result["mesh.separating"][-1]) == approx((-tangential, force[0]))
    assert not System(shafts(mesh, load), compiled=False).sites


@BOTH_WAYS
@pytest.mark.parametrize("radii", [(1, -3), (-3, 1)])
def test_a_ring_gear_pushes_its_pinion_inwards(radii, load):
    mesh = pair(mbd.Gear, (0.04, 0, 0), *radii)
    # The wheels touch on the side of the ring's centre on which the pinion lies.
    point, arm = (-0.02, -0.06) if radii[0] == 1 else (0.06, 0.02)
    force = (-abs(load / arm) * TAN, -load / arm, 0)
    assert_bearings_carry(run(shafts(mesh, load)), mesh, force, (point, 0, 0))


@BOTH_WAYS
@pytest.mark.parametrize("spiral", [0, 0.6])
@pytest.mark.parametrize("cones", [(0.4, math.pi / 2 - 0.4), (0.3, 0.7), (0.5, 1.9)])
def test_bevel_gears(cones, spiral, load):
    """The apex is the origin, and each axis points from it to the back of its wheel."""
    (own, other), length = cones, 0.1
    axis2, line = (np.array([math.sin(angle), 0, math.cos(angle)]) for angle in (own + other, own))
    centres = {"point": (0, 0, length * math.cos(own)), "helix_angle": spiral}
    mesh = pair(mbd.Gear, length * math.cos(other) * axis2, math.sin(own), math.sin(other), axis2, **centres)
    tangential = load / (length * math.sin(other))
    apart, along = abs(tangential) * TAN / math.cos(spiral), -tangential * math.tan(spiral)
    radial, axial = (
        apart * math.cos(own) + along * math.sin(own),
        along * math.cos(own) - apart * math.sin(own),
    )
    assert_bearings_carry(run(shafts(mesh, load)), mesh, (radial, tangential, axial), length * line)


@BOTH_WAYS
@pytest.mark.parametrize("helix", [0, 0.3])
def test_a_rack(helix, load):
    geometry = {"point": (0, -0.02, 0), "axis": X, "point2": ORIGIN, "axis2": Z}
    mesh = mbd.RackPinion("mesh", bodies=("a", "b"), radius=0.02, helix_angle=helix, **geometry)
    model = shafts(mesh, load)
    guide = slider("in", "ground", "a", mesh.point, drive=mbd.Drive(position=0))
    result, tangential = run(model.replace(joints=[guide, *model.joints[1:]])), -load / 0.02
    force = (tangential, abs(tangential) * TAN / math.cos(helix), -tangential * math.tan(helix))
    assert_bearings_carry(result, mesh, force, mesh.point)


@BOTH_WAYS
@pytest.mark.parametrize("pretension", [0, 60, 300])
@pytest.mark.parametrize("radius2", [0.04, -0.04])
def test_a_belt_pulls_along_its_spans(radius2, pretension, load):
    mesh = pair(mbd.Belt, (0.1, 0, 0), 0.02, radius2, pretension=pretension)
    result = run(shafts(mesh, load))
    slack, sine = max(pretension - 100, 0), (0.02 - radius2) / 0.1
    assert (result["mesh.tight"][-1], result["mesh.slack"][-1]) == approx((slack + 200, slack), abs=1e-7)
    force = (-(2 * slack + 200) * math.sqrt(1 - sine**2), -load / radius2 * sine, 0)
    assert wrench(result, "in")[0] == approx(force) == -wrench(result, "out")[0]
    spans = {own.label: own for own in mbd.free_body(result.model, result, "b").loads if own.name == "mesh"}
    assert [np.linalg.norm(spans[f"mesh {side} span"].force) for side in ("tight", "slack")] == approx(
        [slack + 200, slack], abs=1e-7
    )
    assert len(spans) == 2 and math.dist(spans["mesh tight span"].point, mesh.point2) == approx(0.04)


def test_pulleys_that_would_overlap_are_shrunk_with_a_warning():
    result = run(shafts(pair(mbd.Belt, (0.06, 0, 0), 1, 2), 8))
    assert result["mesh.tight"][-1] == approx(200) and "20 mm and 40 mm" in result.warnings[0]


@pytest.mark.parametrize(
    ("mesh", "radial"),
    [
        (spur(), lambda force: force / math.cos(PRESSURE)),
        (spur(backlash=1e-6), lambda force: force / math.cos(PRESSURE)),
        (pair(mbd.Belt, (0.3, 0, 0), 0.04, 0.04), lambda force: force),
        (pair(mbd.Belt, (0.3, 0, 0), 0.04, 0.04, pretension=400), lambda force: 800),
    ],
)
@BOTH_WAYS
def test_bearing_friction_follows_the_loads(mesh, radial, load):
    result, turning = run(shafts(mesh, load, friction=RUB)), math.copysign(1, mesh.ratio)
    force = 0.0
    for _ in range(20):
        force = (load - turning * 0.1 * 0.005 * radial(abs(force))) / 0.04
    friction = 0.1 * 0.005 * radial(abs(force))
    assert result["in.effort"][-1] == approx(friction - force * 0.04 * mesh.ratio, rel=1e-9)
    assert result.energy_error < 1e-6


def test_stuck_bearings_feel_the_separating_force():
    """The friction of the first pin alone holds the tooth force on a radius of 20 mm, or does not."""
    model = shafts(spur(), 8, drive=None).with_joint("in", friction=mbd.Friction(static=1.3, radius=0.015))
    assert mbd.hold(model, travel=False).least_coefficient == approx(
        0.02 / 0.015 * math.cos(PRESSURE), rel=1e-6
    )
    assert not run(model)["out.position"].any()
    static = run(model, analysis="static")
    assert static["in.friction_limit"][-1] == approx(1.3 * 0.015 * 200 / math.cos(PRESSURE))


@pytest.mark.parametrize("planets", [1, 3])
def test_the_separating_forces_on_a_planet_cancel(planets):
    bodies = [block("sun", 1), block("arm", 1)]
    joints = [pin("in", "ground", "sun", drive=mbd.Drive(velocity=10)), pin("out", "ground", "arm")]
    for i in range(planets):
        at = 0.04 * np.array([math.cos(math.tau * i / planets), math.sin(math.tau * i / planets), 0])
        bodies.append(block(f"p{i}", 0, at))
        joints.append(pin(f"pin{i}", "arm", f"p{i}", at))
        for name, body, radius in (("sun", "sun", 1), ("ring", "ground", -3)):
            joints.append(pair(mbd.Gear, at, radius, 1).replace(name=f"{name}{i}", bodies=(body, f"p{i}")))
    model = mbd.Model(bodies=bodies, joints=joints, forces=[mbd.Effort(joint="out", effort=-8)])
    result = run(model, 0.3)
    assert result["pin0.force"] == approx(200 / planets)
    assert result["ring0.separating"] == approx(100 / planets * TAN)
    assert result["in.force"] == approx(100 / math.cos(PRESSURE) * (planets == 1), abs=1e-7)
    assert ("sun0.separating" in result.undetermined) == (planets > 1)
    assert mbd.free_body(model, result, "p0", 0.3).balanced


def worm_forces(mu, wheel_force, worm_drives):
    """The worm's tangential force and the separating force; Shigley, equations 13-43."""
    lead, rub = math.atan(0.1), mu if worm_drives else -mu
    normal = wheel_force / (math.cos(PRESSURE) * math.cos(lead) - rub * math.sin(lead))
    return normal * (math.cos(PRESSURE) * math.sin(lead) + rub * math.cos(lead)), normal * math.sin(PRESSURE)


@BOTH_WAYS
@pytest.mark.parametrize("hand", ["right", "left"])
@pytest.mark.parametrize("mu", [0.05, 0.15])
def test_a_worm_drives_and_is_driven(mu, hand, load):
    mesh = worm(hand=hand, friction=mbd.Friction(static=mu))
    result, turning = run(shafts(mesh, load)), -1 if hand == "right" else 1
    assert result["out.velocity"][-1] == approx(turning / 4)
    tangential, apart = worm_forces(mu, 200, load * turning < 0)
    sideways = tangential if load * turning < 0 else -tangential
    assert result["in.effort"][-1] == approx(0.01 * sideways)
    assert (result["mesh.tangential"][-1], result["mesh.separating"][-1]) == approx((-load / 0.04, apart))
    assert_bearings_carry(result, mesh, (-load / 0.04, sideways, -apart), (0, 0, 0.04))
    assert result.energy_error < 1e-6
    ways = (worm_forces(mu, 1, worm_drives)[0] for worm_drives in (True, False))
    assert mesh.efficiencies == approx((0.1 / next(ways), next(ways) / 0.1))


@pytest.mark.parametrize("share", [0.99, 1.01])
def test_a_worm_on_each_side_of_self_locking(share):
    mu = share * 0.1 * math.cos(PRESSURE)
    model = shafts(worm(friction=mbd.Friction(static=mu), backlash=0), 8, drive=None)
    holding = mbd.hold(model, travel=False)
    assert holding.margin == approx(share, rel=1e-6)
    assert ("'mesh' self-locks" in holding.verdict) == holding.holds == (share > 1)
    gain = 0.01 / 0.04 * max(worm_forces(mu, 1, False)[0], 0)  # of the torque, from the wheel to the worm
    assert run(model)["out.acceleration"][-1] == approx(gain * 8 / (40 * 1e-3 + gain * 4e-3), abs=1e-12)


def test_an_efficiency_gives_a_worm_its_friction():
    model = shafts(worm(), 8).with_joint("mesh", efficiency=0.4)
    assert run(model)["in.effort"][-1] == approx(8 / 40 / 0.4)
    assert mbd.hold(model.with_joint("in", drive=None), travel=False).self_locking == ["mesh"]


@pytest.mark.parametrize("helix", [0, 0.4])
@pytest.mark.parametrize("shaft_angle", [math.pi / 2, 1.0])
def test_a_gear_between_skew_axes_is_a_crossed_helical_pair(shaft_angle, helix):
    own = helix or shaft_angle / 2
    radius, radius2 = 0.02 / math.cos(own), 0.04 / math.cos(shaft_angle - own)
    axis2 = (0, math.sin(shaft_angle), math.cos(shaft_angle))
    mesh = pair(mbd.Gear, (radius + radius2, 0, 0), 1, 2, axis2, helix_angle=helix)
    across = 8 / 0.04  # the force across the teeth
    force = (across * TAN, across * math.cos(own), -across * math.sin(own))
    assert_bearings_carry(run(shafts(mesh, 8)), mesh, force, (radius, 0, 0))
    lossy = run(shafts(mesh.replace(efficiency=0.7), 8))
    assert lossy["in.effort"][-1] == approx(4 / 0.7)
    (tooth,) = (own for own in mbd.free_body(lossy.model, lossy, "b").loads if own.name == "mesh")
    assert (*tooth.point, *tooth.moment) == approx((radius, 0, 0, 0, 0, 0), abs=1e-9)


def test_bad_worms_and_gearboxes_are_refused():
    for make, words in (
        (lambda: worm(axis2=X), "parallel"),
        (lambda: worm().replace(radius=0.05), "no room for the wheel"),
        (lambda: pair(mbd.Gear, X, 1, 2, Y, helix_angle=-0.4), "that hand"),
        (lambda: gearbox(housing="a"), "one of its shafts"),
        (lambda: run(shafts(gearbox()).with_joint("out", bodies=("a", "b"))), "as housing"),
    ):
        with pytest.raises(mbd.InputError, match=words):
            make()


def in_turning_housing(mesh, load):
    model = shafts(mesh, load, carrier="ground")
    joints = [joint.replace(bodies=("case", joint.bodies[1])) for joint in model.joints[:2]]
    hub = pin("hub", "ground", "case", drive=mbd.Drive(velocity=3))
    return model.replace(bodies=[*model.bodies, block("case", 1)], joints=[hub, *joints, mesh])


@BOTH_WAYS
@pytest.mark.parametrize("efficiency", [1, 0.8])
@pytest.mark.parametrize("analysis", ["dynamic", "kinematic", "static"])
@pytest.mark.slow
def test_a_gearbox_reacts_on_its_housing(analysis, efficiency, load):
    model = in_turning_housing(gearbox(efficiency=efficiency), 0)
    model = model.replace(forces=[mbd.Torque(body="b", vector=(0, 0, load))])
    result = run(model, 0.2, analysis=analysis)
    effort = -load / 5 * (efficiency if load > 0 else 1 / efficiency)
    assert result["out.position"][-1] == approx(0.4)
    assert result["in.effort_forward" if analysis == "static" and efficiency < 1 else "in.effort"][
        -1
    ] == approx(effort)
    assert result["hub.effort"][-1] == approx(-load) and result["in.force"][-1] == approx(0)
    if analysis != "static":
        torques = [result[f"mesh.{name}"][-1] for name in ("torque", "torque2", "housing_torque")]
        assert torques == approx([-effort, -load, load + effort])
    assert all(mbd.free_body(model, result, body, 0.2).balanced for body in ("a", "b", "case"))


def test_a_gearbox_in_a_free_housing_keeps_the_angular_momentum():
    model = in_turning_housing(gearbox(), 0).with_joint("hub", drive=None).with_joint("in", drive=None)
    result = run(model.replace(forces=[mbd.Effort(joint="in", effort=1)]))
    coupling, own, whole = 1e-3 + 4e-3 / 5, 1e-3 + 4e-3 / 25, 15e-3
    assert result["in.acceleration"][-1] == approx(1 / (own - coupling**2 / whole))
    assert result["hub.acceleration"][-1] == approx(-coupling / whole * result["in.acceleration"][-1])
    found = mbd.mobility(model)
    assert (found.dof, found.redundant, found.kutzbach, found.planar) == (2, 0, 2, 2)


def test_a_gearbox_at_right_angles_can_be_driven_and_switched():
    mesh = pair(mbd.Gear, X, 1, 4, Y, housing="ground")
    driven = shafts(mesh.replace(drive=mbd.Drive(velocity=10, freedom="mesh")), 8, drive=None)
    assert run(driven)["mesh.effort.mesh"][-1] == approx(2)
    result = run(shafts(mesh.replace(switch=mbd.Switch(off=0.004)), 8))
    assert result["out.velocity"][-1] == approx(-2.5 + 8 / 4e-3 * 0.006)
    assert result["in.effort"] == approx([2, 0, 0])


def test_a_belt_that_is_switched_off_pulls_nothing():
    mesh = pair(mbd.Belt, (0.3, 0, 0), 0.04, 0.04, pretension=400, switch=mbd.Switch(off=0.004))
    for friction in (None, RUB):
        result = run(shafts(mesh, friction=friction))
        assert result["in.force"] == approx([800, 0, 0], abs=1e-3) and result["mesh.slack"][-1] == 0


@pytest.mark.parametrize("mesh", [spur(helix_angle=0.3), worm(efficiency=0.6), gearbox(efficiency=0.9)])
def test_loads_do_not_depend_on_the_axes_or_on_the_speed_of_the_kernels(mesh, monkeypatch):
    model = shafts(mesh, -8, friction=RUB.replace(length=0.03, thrust_radius=0.006))
    first = run(model)
    monkeypatch.setenv("FREECAD_MBD_INTERPRET", "1")
    second = run(moved(model, Rotation.from_rotvec((1, 2, 3)).as_matrix(), np.array([1.0, -2, 3])))
    for channel in ("in.effort", "in.force", "out.moment", "out.friction"):
        assert second[channel] == approx(first[channel], rel=1e-8)
    assert not any("numba" in warning for warning in first.warnings if "not installed" not in warning)


def test_planarity_and_the_count_of_unknowns():
    helical, boxed = shafts(spur(helix_angle=0.3), 8), in_turning_housing(gearbox(), 8)
    found = mbd.planarity(helical)
    assert found.kinematics and [reason.name for reason in found.reasons] == ["mesh"]
    missed = {own.name: own.force[2] for own in found.missed}
    assert (missed["in"], missed["out"]) == approx((-200 * math.tan(0.3), 200 * math.tan(0.3)))
    assert mbd.planarity(shafts(spur(), 8)).dynamics and mbd.planarity(boxed).dynamics
    counted = mbd.interactions(boxed)
    assert (counted.equations, counted.unknowns, counted.freedoms) == (9, 9, 0)
    with pytest.raises(mbd.InputError, match="joins three"):
        mbd.roadmap(boxed, "in.effort")


def test_a_ratio_may_be_written_as_on_a_data_sheet():
    assert worm().replace(reduction="30:1").reduction == 30
    assert mbd.Motor(joint="in", stall_torque=1, no_load_speed=1, ratio="50:1").ratio == 50
