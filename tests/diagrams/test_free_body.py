"""Free bodies: closed forms, and balance under every kind of joint, load and contact."""

import math

import numpy as np
import pytest
from diagrams import problems
from engine.random_mechanisms.generator import random_mechanism
from engine.test_joints import TYPES, random_body, random_joint
from mechanisms import DOWN, ORIGIN, G, X, Y, Z, bar, block, falling_rod, pin, slider, vectors

import freecad_mbd as mbd


def by_label(found):
    return {action.label: action for action in found.loads}


def check_all(model, result, index):
    time = result.time[index]
    for bodies in (*(body.name for body in model.bodies), [body.name for body in model.bodies]):
        found = mbd.free_body(model, result, bodies, time)
        total = sum(
            (np.append(a.force, np.cross(a.point, a.force) + a.moment) for a in found.loads), np.zeros(6)
        )
        largest = max((np.abs([a.force, a.moment]).max() for a in found.loads), default=0.0)
        assert found.balanced and np.abs(total).max() <= 1e-8 * largest + 1e-10, bodies
    problems.check_roadmap(mbd.roadmap(model, None, result, time, symbolic=False), result, index)


def test_the_falling_rod_as_it_sticks():
    p, m, L = 0.1, 2, 0.5
    F, N = m * math.sin(p) * 0.75 * G * math.cos(p), m * G * (1 - 0.75 * math.sin(p) ** 2)
    loads = by_label(mbd.free_body(falling_rod(tilt=p), None, ["slider", "rod"]))
    assert list(loads) == ["Weight of rod", "guide", "guide friction", "Inertia of rod"]
    assert loads["guide"].force == pytest.approx((0, N, 0)) and loads["guide"].source == "ground"
    assert loads["guide friction"].force == pytest.approx((-F, 0, 0))
    assert loads["Inertia of rod"].moment[2] == pytest.approx(-m * L * L / 3 * 0.75 * G * math.sin(p) / L)


def test_the_table_and_the_drawing_are_in_the_chosen_units():
    pound, inch = 0.45359237, 0.0254
    model = mbd.Model(
        bodies=[mbd.Body("arm", mass=3 * pound, com=(4 * inch, 0, 0))],
        joints=[
            mbd.Revolute("hinge", bodies=("ground", "arm"), point=ORIGIN, axis=Z, drive=mbd.Drive(velocity=0))
        ],
        gravity=(0, -9.80665, 0),
    )
    found = mbd.free_body(model, None, "arm", units={"m": "in", "N": "lbf", "N m": "lbf in"})
    ((title, headings, rows),) = found.tables()
    cells = {row[0]: dict(zip(headings, row, strict=True)) for row in rows}
    assert title.endswith("(4, 0, 0) in") and cells["Weight of arm"]["At, in"] == "(4, 0, 0)"
    assert (cells["hinge"]["Fy, lbf"], cells["hinge"]["Mz, lbf in"]) == ("3", "-12")
    assert "12 lbf in" in found.svg() and by_label(found)["hinge"].force[1] == pytest.approx(
        3 * pound * 9.80665
    )


@pytest.mark.slow
def test_the_disc_in_the_drum_later_on():
    model = problems.disc_in_drum(0.0)
    result = mbd.simulate(model, end=0.1, step=0.05, tolerance=1e-9)
    q, rate = result["slot.position.turn"][1], result["slot.velocity.turn"][1]
    out, N = np.array([math.sin(q), -math.cos(q), 0]), 1.5 * (0.2 * rate**2 + G * math.cos(q))
    found = mbd.free_body(model, result, "disc", 0.06)
    loads = by_label(found)
    assert found.time == 0.05 and "no sample at 0.06 s" in str(found)
    assert loads["rim normal"].point == pytest.approx(0.27 * out)
    assert loads["rim normal"].force == pytest.approx(-N * out)
    assert loads["rim friction"].force == pytest.approx(0.3 * N * np.cross(Z, out))
    assert loads["motor drive"].moment == pytest.approx((0, 0, result["motor.effort"][1]))
    assert by_label(mbd.free_body(model, result, "arm", 0.05))["motor"].force == pytest.approx(
        -vectors(result, "motor.force.")[1]
    )
    assert mbd.free_body(model, None, "disc", 0.06).time == 0.06


def test_undetermined_reactions_are_marked():
    found = mbd.free_body(problems.door(), None, "door")
    top = by_label(found)["top"]
    assert "force.z" in top.undetermined and "force.x" not in top.undetermined
    assert next(row for row in found.tables()[0][2] if row[0] == "top")[3:6] == ["-49.05", "0", "98.1*"]
    assert sum(text.endswith(" N*") for text in problems.texts(found.svg())) == 2


def test_a_pushed_box_is_borne_ahead_of_its_centre():
    floor = {"plane_point": (0, -0.1, 0), "plane_normal": Y, "friction": mbd.Friction(static=0.5)}
    model = mbd.Model(
        bodies=[block("box", 1)],
        contacts=[mbd.BoxPlane("floor", body="box", point=ORIGIN, size=(0.2, 0.2, 0.2), **floor)],
        forces=[mbd.Force(body="box", point=(0, 0.1, 0), vector=(2, 0, 0))],
        gravity=DOWN,
    )
    found = mbd.free_body(model, None, "box")
    assert found.balanced and by_label(found)["floor normal"].point == pytest.approx(
        (0.4 / G, -0.1, 0), abs=1e-9
    )


@pytest.mark.slow
@pytest.mark.parametrize("kind", [kind for kind in TYPES if kind != "cam"])  # a cam has its own test
def test_every_joint_balances_and_counts(kind):
    generator = np.random.default_rng(1)
    friction = mbd.Friction(static=0.1, radius=0.05, length=0.5, thrust_radius=0.03, preload=1, viscous=0.01)
    friction = friction.replace(reverse_thrust_radius=0.07)
    joint = random_joint(generator, kind, ("b", "a")).replace(friction=friction)
    model = mbd.Model(
        bodies=[random_body(generator, name) for name in "ab"],
        joints=[random_joint(generator, "revolute", ("ground", "a"), "base"), joint],
        gravity=(0, -9, 1),
    )
    result = mbd.simulate(model, 0.2, 0.1)
    check_all(model, result, 2)
    found = mbd.interactions(model, result, 0.2, dimensions=3)
    # With no bearing to hold it, a toothed wheel may have left its mesh.
    has_left = "joint.opening" in result and result["joint.force"][-1] < 1e-9
    assert found.determinate and found.edges[1].unknowns >= 6 - joint.dof - has_left
    assert "stuck" in found.edges[1].label or found.edges[1].unknowns == 6 - joint.dof - has_left


@pytest.mark.slow
def test_every_load_balances():
    generator = np.random.default_rng(2)
    ways = ("radial", "axial", "tilt", "twist")
    rates = {f"{way}_{kind}": generator.uniform(1, 9) for way in ways for kind in ("stiffness", "damping")}
    model = mbd.Model(
        bodies=[random_body(generator, name) for name in "abc"],
        joints=[pin("pin", "ground", "a"), slider("rail", "a", "b", X)],
        paths=[mbd.PathDrive("path", body="c", point=Y, x="t^2")],
        forces=[
            mbd.Force(body="a", point=X, vector=Y, magnitude="3 + t", follows=True),
            mbd.Force(body="b", point=X, vector=Z, switch=mbd.Switch(off=0.15)),
            mbd.Torque(body="c", vector=(1, 2, 3)),
            mbd.SpringDamper(bodies=("a", "c"), points=(X, Y), stiffness=30, damping=2),
            mbd.Actuator(bodies=("ground", "b"), points=(Z, Y), force="5"),
            mbd.TorsionSpring(joint="pin", stiffness=4, damping=0.1),
            mbd.Motor(joint="pin", stall_torque=1, no_load_speed=50, ratio=3, rotor_inertia=0.01),
            mbd.Servo(joint="rail", target="t", proportional=20, integral=5),
            mbd.Effort(joint="rail", effort="2"),
            mbd.Drag(body="b", point=Z, damping=2, flow=X),
            mbd.Bushing(bodies=("b", "c"), point=(0.2, 0.1, 0), axis=X, **rates),
            mbd.Payload(body="b", point=Z, mass=2, inertia=np.diag([0.1, 0.2, 0.25])),
            mbd.Cable(route=[mbd.Waypoint("a", (3, 1, 0)), mbd.Waypoint("c", Y)], stiffness=9, length=1),
        ],
        gravity=DOWN,
    )
    assert {type(load) for load in model.forces} == set(type(model.forces[0]).types.values())
    result = mbd.simulate(model, 0.3, 0.1)
    check_all(model, result, 1)
    check_all(model, result, 3)


@pytest.mark.slow
@pytest.mark.parametrize("seed", [0, 1, 2, 3, 5, 6, 7, 8])
def test_random_mechanisms_balance(seed):
    model = random_mechanism(seed)
    check_all(model, mbd.simulate(model, step=model.end_time / 3), 1)


@pytest.mark.slow
@pytest.mark.parametrize("is_permanent", [True, False])
def test_a_cam_pushes_its_follower_under_the_centre_of_its_disc(is_permanent):
    disc = mbd.Curve([mbd.Arc(centre=(0, -0.01, 0), axis=Z, start=(0, 0.03, 0))])
    corners = [(-0.1, 0.03, 0), (0.1, 0.03, 0), (0.1, 0.05, 0), (-0.1, 0.05, 0)]
    face = mbd.Curve(
        [mbd.Line(start=a, end=b) for a, b in zip(corners, corners[1:] + corners[:1], strict=True)]
    )
    joints = [
        pin("shaft", "ground", "cam", drive=mbd.Drive(velocity=6)),
        slider("guide", "ground", "rod", Y, Y),
    ]
    model = mbd.Model(
        bodies=[mbd.Body("cam", mass=0), block("rod", 1, (0, 0.2))], joints=joints, gravity=DOWN
    )
    rough = {"axis": Z, "friction": mbd.Friction(static=0.2)}
    if is_permanent:
        pair = mbd.Cam("pair", bodies=("cam", "rod"), point=(0, 0.03, 0), curve=disc, curve2=face, **rough)
        model = model.replace(joints=[*joints, pair])
    else:
        pair = mbd.ProfileContact("pair", body="rod", other="cam", profile=[face], profile2=[disc], **rough)
        model = model.replace(contacts=[pair])
    result = mbd.simulate(model, 2.2, 1.1, 1e-9)
    angle, N = 6 * 2.2, G + 0.01 * 36 * math.cos(6 * 2.2)
    found = mbd.free_body(model, result, "rod", 2.2)
    normal, friction = (action for action in found.loads if action.name == "pair")
    assert normal.point == pytest.approx((0.01 * math.sin(angle), 0.04 - 0.01 * math.cos(angle), 0), abs=1e-7)
    assert [*normal.force, *friction.force] == pytest.approx([0, N, 0, -0.2 * N, 0, 0], abs=1e-6)
    problems.check_drawing(found.svg())
    problems.check_roadmap(mbd.roadmap(model, "shaft.effort", result, 2.2), result, 2)
    counted = mbd.interactions(model, result, 2.2)
    assert (counted.equations, counted.unknowns, counted.freedoms) == (6, 6, 0)


def test_a_result_of_other_masses_does_not_balance_and_one_of_another_model_is_refused():
    model = mbd.Model(bodies=[bar("rod", ORIGIN, X, 1)], joints=[pin("pin", "ground", "rod")], gravity=DOWN)
    result = mbd.simulate(model, end=0.01, step=0.01)
    found = mbd.free_body(model.replace(bodies=[bar("rod", ORIGIN, X, 1.01)]), result, "rod")
    assert not found.balanced and "do not sum to zero" in found.verdict
    for arguments, message in (
        ((falling_rod(), result, "rod"), "not of this model"),
        ((model, result, "rid"), "Did you mean 'rod'"),
        ((model, result, []), "name of a body"),
        ((model, result, "rod", 1.0), "ends at 0.01 s"),
    ):
        with pytest.raises(mbd.InputError, match=message):
            mbd.free_body(*arguments)
