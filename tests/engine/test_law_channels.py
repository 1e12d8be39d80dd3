"""Forces' laws read channels of position and velocity, in every analysis."""

import math

import numpy as np
import pytest
from mechanisms import DOWN, ORIGIN, G, X, Y, bar, block, moved, pin, random_placement, slider, slider_crank
from scipy.linalg import expm

import freecad_mbd as mbd
from freecad_mbd.engine.state_recovery import sampled_state
from freecad_mbd.engine.system import System

SPIN = mbd.Drive(velocity=10.0)


def crank_and_cart(*forces, drive=SPIN, name="crank", **more):
    """A driven wheel, and a cart of 2 kg that only the forces tie to it."""
    return mbd.Model(
        bodies=[block("wheel", 1), block("cart", 2, (0, 1))],
        joints=[pin(name, "ground", "wheel", drive=drive), slider("rail", "ground", "cart", (0, 1), **more)],
        forces=forces,
    )


def two_carts(*forces, **more):
    return mbd.Model(
        bodies=[block("one", 1), block("two", 2, (0, 1))],
        joints=[slider("a", "ground", "one", **more), slider("b", "ground", "two", (0, 1))],
        forces=forces,
    )


def push(law, joint="rail"):
    return mbd.Effort(f"on {joint}", joint=joint, effort=law)


ENDS = {"bodies": ("ground", "cart"), "points": ((-100, 1, 0), (0, 1, 0))}
LAW = "200 * sin(crank.position)"


@pytest.mark.parametrize(
    "force",
    [
        push(LAW),
        mbd.Force(body="cart", point=(0, 1, 0), vector=X, magnitude=LAW),
        mbd.Actuator(**ENDS, force=LAW),
        mbd.SpringDamper(**ENDS, tension=f"-{LAW}"),
        mbd.Motor(joint="rail", curve=f"{LAW} / 4", ratio=4),
    ],
    ids=lambda force: force.type,
)
def test_every_force_follows_the_crank(force):
    result = mbd.simulate(crank_and_cart(force), end=0.5, step=0.05, tolerance=1e-9)
    assert result["rail.position"] == pytest.approx(10 * result.time - np.sin(10 * result.time), abs=1e-7)
    assert result.energy_error < 1e-7


def test_torques_and_torsion_springs_do_too():
    law = "'my rail'.velocity * 1 N s"
    for force in (
        mbd.Torque(body="wheel", vector=(0, 0, -1), magnitude=law),
        mbd.TorsionSpring(joint="crank", torque=law),
    ):
        model = crank_and_cart(force, drive=None, initial_velocity=3.0)
        model = model.replace(joints=[model.joints[0], model.joints[1].replace(name="my rail")])
        assert mbd.simulate(model, end=0.1, step=0.1)["crank.velocity"][-1] == pytest.approx(-30)


def tumbling(*forces):
    """In space, with a path, a probe, and one of each force element."""
    joints = [
        mbd.Cylindrical(
            "sleeve", bodies=("ground", "arm"), point=ORIGIN, axis=Y, drive=SPIN.replace(freedom="turn")
        ),
        pin("hinge", "arm", "tip", (0.5, 0), initial=0.3),
    ]
    own = [
        mbd.SpringDamper("spring", bodies=("ground", "tip"), points=((0, 1, 0), (1, 0, 0)), stiffness=5),
        mbd.Force("thrust", body="tip", point=(1, 0, 0), vector=(0, 1, 1), follows=True),
        mbd.Torque("twist", body="tip", vector=(0.1, 0.1, 0)),
        mbd.Drag("air", body="tip", point=(1, 0, 0), damping=0.1, flow=X),
        mbd.Bushing("mount", bodies=("arm", "tip"), point=(0.7, 0, 0), axis=X, radial_stiffness=3),
        mbd.TorsionSpring("coil", joint="hinge", stiffness=1),
    ]
    bodies = [bar("arm", ORIGIN, (0.5, 0), 1), block("tip", 1, (1, 0)), block("led", 1, (0, 2))]
    return mbd.Model(
        bodies=bodies,
        joints=joints,
        forces=[*forces, *own],
        probes=[mbd.Probe("spot", body="tip", point=(1, 0.1, 0.2))],
        paths=[mbd.PathDrive("lead", body="led", point=(0, 2, 0), x="sin(t)")],
        gravity=DOWN,
    )


def assert_read_as_recorded(model, channels, body):
    """Each is read by a force that is too small to matter."""
    meters = [
        mbd.Torque(f"meter{i}", body=body, vector=X, magnitude=f"1e-12 * {name}")
        for i, name in enumerate(channels)
    ]
    result = mbd.simulate(model.replace(forces=[*meters, *model.forces]), end=0.3, step=0.1)
    for i, name in enumerate(channels):
        assert 1e12 * result[f"meter{i}.torque"] == pytest.approx(result[name], abs=1e-12), name


@pytest.mark.slow
def test_every_channel_of_motion_is_read_as_it_is_recorded_and_no_other():
    model = moved(tumbling(), *random_placement(3))
    readable = []
    for name in System(model, compiled=False).channels.columns:
        try:
            System(model.replace(forces=[*model.forces, push(name, "hinge")]), compiled=False)
            readable.append(name)
        except mbd.InputError as error:
            assert "known only after all forces are" in str(error)
    # Of 3 bodies, the probe, 4 freedoms and the forces.
    assert len(readable) == 3 * 14 + 7 + 4 * 2 + 8
    assert_read_as_recorded(model, readable, "tip")


def test_a_cam_and_a_gap_are_read_too():
    disc = mbd.Curve([mbd.Arc(centre=(0, -0.01, 0), axis=(0, 0, 1), start=(0, 0.03, 0))])
    model = mbd.Model(
        bodies=[block("cam", 1), block("rod", 1, (0, 0.03)), block("ball", 1, (1, 1))],
        joints=[
            pin("shaft", "ground", "cam", drive=SPIN),
            slider("guide", "ground", "rod", (0, 0.03), Y),
            mbd.PointOnCurve("pair", bodies=("cam", "rod"), point=(0, 0.03, 0), curve=disc),
        ],
        contacts=[
            mbd.SpherePlane(
                "floor", body="ball", point=(1, 1, 0), radius=0.1, plane_point=ORIGIN, plane_normal=Y
            )
        ],
        gravity=DOWN,
    )
    names = ["floor.gap", *(f"pair.{name}" for name in ("x", "y", "pressure_angle", "sliding_speed"))]
    assert_read_as_recorded(model, names, "cam")


def test_springs_may_read_each_other_and_themselves():
    first = mbd.SpringDamper("first", **ENDS, tension="8 * (second.length - 100 m)")
    second = mbd.SpringDamper("second", **ENDS, tension="5 * (first.length + second.length - 200 m)")
    result = mbd.simulate(crank_and_cart(first, second, initial_velocity=3.0), step=0.1, tolerance=1e-9)
    assert result["rail.position"] == pytest.approx(np.sin(3 * result.time), abs=1e-7)


def test_a_table_of_pressure_repeats_every_two_turns(tmp_path):
    table = mbd.Table(
        [0, 90, 180, 720], [0, 4, 0, 0], of="'crank 1'.position", interpolation="linear", outside="repeat",
        x_unit="deg", y_unit="bar", area=1e-4,
    )  # fmt: skip
    mbd.save(crank_and_cart(push(table), name="crank 1"), tmp_path / "gas.json")
    result = mbd.simulate(mbd.load(tmp_path / "gas.json"), end=1.2 * math.pi, step=0.4 * math.pi)
    # Each stroke gives half of 40 N for pi / 10 s to 2 kg.
    assert result["rail.velocity"] == pytest.approx(math.pi * np.arange(4), abs=1e-7)


@pytest.mark.parametrize(
    ("law", "impulse"),
    [
        ("if(7 < crank.position < 7.0001, 1e5, 0)", 1.0),
        ("1e5 * exp(-((crank.position - 7) / 1e-4)^2)", math.sqrt(math.pi)),
        ("if(wheel.wz > 5 and rim.y > 1 - 5e-9, 5e4, 0)", 2.0),
        (mbd.Table([7, 7.0001, 7.0002], [0, 1e5, 0], of="crank.position", interpolation="linear"), 1.0),
    ],
)
@pytest.mark.parametrize("is_driven", [True, False])
def test_no_pulse_in_a_channel_is_stepped_over(law, impulse, is_driven):
    model = crank_and_cart(push(law)).replace(probes=[mbd.Probe("rim", body="wheel", point=X)])
    model = model if is_driven else model.with_joint("crank", drive=None, initial_velocity=10.0)
    assert mbd.simulate(model, step=1)["rail.velocity"][-1] == pytest.approx(impulse / 2, rel=1e-4)


def test_statics_sees_a_pulse_too():
    model = crank_and_cart(push("if(7 < crank.position < 7.0001, 50, 0) - 100 * x"))
    assert mbd.simulate(model, step=1, analysis="static").peak("rail.position").value == pytest.approx(0.5)


@pytest.mark.parametrize("coupling", [3, -400])
def test_statics_and_modes_with_matrices_that_are_not_symmetric(coupling):
    model = two_carts(
        push("5 - 20 * x - 0.3 * v + 0.4 * b.velocity", "a"),
        push(f"1 - 90 * x - 0.5 * v + {coupling} * one.x + 0.1 * one.vx", "b"),
    )
    K, C, M = np.array([[20, 0], [-coupling, 90]]), np.array([[0.3, -0.4], [-0.1, 0.5]]), np.diag([1, 2])
    result = mbd.simulate(model, step=1, analysis="static")
    assert [result["a.position"][0], result["b.position"][0]] == pytest.approx(np.linalg.solve(K, [5, 1]))
    roots = np.linalg.eigvals(
        np.block([[0 * M, np.eye(2)], [-np.linalg.solve(M, K), -np.linalg.solve(M, C)]])
    )
    found = [mode.eigenvalue for mode in mbd.modes(model)]
    assert found == pytest.approx(sorted(roots[roots.imag > 0], key=abs), rel=1e-6)


@pytest.mark.parametrize("load", [(5, 1), (1, -3), (-2, 0)])
def test_a_circulatory_force_flutters(load):
    model = two_carts(
        push(f"{load[0]} - 20 * x - 300 * b.position", "a"),
        push(f"{load[1]} - 50 * x + 100 * a.position", "b"),
    )
    found, K = mbd.modes(model), np.array([[20, 300], [-100, 50]])
    assert list(found.positions.values()) == pytest.approx(np.linalg.solve(K, load))
    root = np.sqrt(-np.linalg.eigvals(K / [[1], [2]])[0])
    assert max(mode.eigenvalue.real for mode in found) == pytest.approx(abs(root.real), rel=1e-6)
    assert sorted(mode.kind for mode in found) == ["oscillating", "unstable"]


def test_a_stiff_coupling_takes_few_steps():
    model = two_carts(
        push("-4 * x", "a"),
        push("1e9 * (a.position - x) + 1e7 * (a.velocity - v)", "b"),
        initial_velocity=1.0,
    )
    result = mbd.simulate(model, end=2, step=0.5, tolerance=1e-8)
    A = np.array([[0, 0, 1, 0], [0, 0, 0, 1], [-4, 0, 0, 0], [5e8, -5e8, 5e6, -5e6]])
    assert result["b.position"] == pytest.approx([expm(A * t)[1, 2] for t in result.time], abs=1e-6)


def test_hold_follows_the_force_along_the_travel():
    model = mbd.Model(
        bodies=[block("cart", 2)],
        joints=[slider("rail", "ground", "cart", friction=mbd.Friction(static=0.5), initial=0.01)],
        forces=[push("100 * (cart.x + 10 mm)")],
        gravity=DOWN,
    )
    found = mbd.hold(model)
    assert found.margin == pytest.approx(G)
    assert found.range.current == pytest.approx((-G / 100, G / 100))


@pytest.mark.parametrize(("turns", "repeats"), [(1, True), (2, False)])
def test_a_holding_range_repeats_only_if_the_law_does(turns, repeats):
    torque = mbd.Torque(body="wheel", vector=(0, 0, 1), magnitude=f"-sin(crank.position / {turns})")
    hinge = pin("crank", "ground", "wheel", friction=mbd.Friction(static=0.5, radius=1 / G))
    found = mbd.hold(
        mbd.Model(bodies=[block("wheel", 1)], joints=[hinge], forces=[torque], gravity=DOWN)
    ).range
    assert found.repeats == repeats
    assert found.current == pytest.approx((-turns * math.pi / 6, turns * math.pi / 6))


def test_a_servo_follows_another_joint_without_lag():
    servo = mbd.Servo(
        "servo", joint="rail", target="0.1 * crank.position", proportional=50, derivative=20, integral=5
    )
    result = mbd.simulate(crank_and_cart(servo, initial_velocity=1.0), step=0.25)
    assert result["rail.position"] == pytest.approx(result.time, abs=1e-9)
    assert sampled_state(result, 2).system.w.integrals[3] == pytest.approx(0, abs=1e-7)


def test_a_servo_at_rest_meets_a_target_that_it_moves_itself():
    servo = mbd.Servo("servo", joint="b", target="0.1 m - 3 * a.position", proportional=1, integral=1)
    model = two_carts(push("2 + 10 * (b.position - x)", "a"), servo)
    result = mbd.simulate(model, step=1, analysis="static")
    assert (result["a.position"][0], result["b.position"][0]) == pytest.approx((0.075, -0.125))


def test_a_law_works_with_friction_and_switches():
    force = mbd.Effort(
        joint="rail", effort="crank.position * 1 N/rad", switch=mbd.Switch(off="crank.position > 15")
    )
    model = crank_and_cart(force, friction=mbd.Friction(static=0.5)).replace(gravity=DOWN)
    times = [event.time for event in mbd.simulate(model, end=1.6, step=0.8).events]
    assert times == pytest.approx([G / 10, 1.5])


def test_the_other_analyses_take_such_a_model():
    model = slider_crank(0.5, (1, 1, 2), forces=[push("-200 * sin(main.position) - piston.vx", "bore")])
    model = model.with_joint("main", drive=SPIN)
    assert mbd.mobility(model).dof == 1
    posed = mbd.set_joints(model, {"main": 1.0})
    assert mbd.simulate(posed, analysis="static", end=0.01, step=0.01)["on bore.effort"][0] == pytest.approx(
        -200 * math.sin(1)
    )
    assert "on bore" in str(mbd.free_body(model, None, "piston"))


@pytest.mark.parametrize(
    ("law", "message"),
    [
        ("crank.force.x", "'crank.force.x' follows from the loads, so it is known only after all forces are"),
        ("2 * cart.ax", "'cart.ax' is an acceleration"),
        ("ground.moment", "follows from the loads"),
        ("energy.kinetic", "does not follow from positions and velocities alone"),
        ("crnk.position", "Force 'on rail': effort .* Did you mean 'crank.position'.* After a rename"),
        ("if(crank.position > 5 mm, 1, 0)", "one part is .* and another is"),
        ("2 N/mm * crank.velocity", "must be a force"),
        ("crank", "the name 'crank' is unknown.* A channel is written as in crank.position"),
        (
            {"x": [0, 1], "y": [0, 1], "of": "crank.position", "x_unit": "mm"},
            "in mm, but each must be an angle",
        ),
        ({"x": [0, 1], "y": [0, 1], "of": "crank.effort"}, "follows from the loads"),
        ({"x": [0, 1], "y": [0, 1], "y_unit": "bar"}, "a pressure. Give the table the area"),
    ],
)
def test_what_cannot_be_read_is_refused(law, message):
    with pytest.raises(mbd.InputError, match=message):
        mbd.simulate(crank_and_cart(push(law)))


def test_drives_and_derivative_terms_are_refused_with_the_reason():
    with pytest.raises(mbd.InputError, match="Only the law of a force can read channels"):
        mbd.Drive(position="2 * crank.position")
    servo = mbd.Servo("servo", joint="rail", target="0.1 * crank.velocity", derivative=1)
    with pytest.raises(mbd.InputError, match=r"Force 'servo': its derivative term needs .*crank\.velocity"):
        mbd.simulate(crank_and_cart(servo))
