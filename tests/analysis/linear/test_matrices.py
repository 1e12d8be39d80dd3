"""A, B, C and D against closed forms."""

import math

import numpy as np
import pytest
from analysis.linear.plants import (
    HERTZ,
    S,
    cart,
    cart_and_pole,
    close,
    has_gains,
    has_poles,
    level_rod,
    pid,
    push,
    spring,
)
from mechanisms import (
    DOWN,
    ORIGIN,
    G,
    X,
    Y,
    Z,
    bar,
    block,
    four_bar,
    moved,
    parallelogram,
    pin,
    random_placement,
    slider,
)
from scipy import signal

import freecad_mbd as mbd


@pytest.mark.parametrize("seed", [None, 3])
def test_a_cart_and_pole(seed):
    model = cart_and_pole() if seed is None else moved(cart_and_pole(), *random_placement(seed))
    linear = mbd.linearise(model, inputs=["push"], outputs=["hinge.position", "rail.acceleration"])
    inverse = np.linalg.inv([[2.5, -0.25], [-0.25, 0.5 / 3]])
    lower = inverse @ np.diag([0, 0.25 * G])
    assert linear.states == ["rail.position", "hinge.position", "rail.velocity", "hinge.velocity"]
    close(linear.A, np.block([[np.zeros((2, 2)), np.eye(2)], [lower, np.zeros((2, 2))]]), 1e-10)
    close(linear.B, np.vstack([np.zeros((2, 1)), inverse[:, :1]]), 1e-10)
    close(linear.C, [[0, 1, 0, 0], [*lower[0], 0, 0]], 1e-10)
    close(linear.D, [[0], [inverse[0, 0]]], 1e-10)
    rate = math.sqrt(lower[1, 1])
    close(np.sort(linear.poles), [-rate, 0, 0, rate])
    assert linear.is_equilibrium and not linear.is_stable and linear.verdict.startswith("Unstable: 1 pole")


def test_reactions_feed_through():
    """The hinge accelerates the pole's centre, and the rail passes nothing along itself but the push."""
    linear = mbd.linearise(
        cart_and_pole(), "push", ["hinge.force.x", "pole.ax", "rail.acceleration", "ground.force.x"]
    )
    rows = np.hstack([linear.C, linear.D])
    close(rows[0], 0.5 * rows[1])
    close(rows[0] + 2 * rows[2], [0, 0, 0, 0, 1])
    close(rows[3], [0, 0, 0, 0, -1])


def test_scipy_takes_it():
    linear = mbd.linearise(cart(push(), spring(50, 4)), "push", "rail.position")
    numerator, denominator = signal.ss2tf(linear.A, linear.B, linear.C, linear.D)
    close(denominator, [1, 2, 25])
    close(numerator, [[0, 0, 0.5]])
    assert signal.step(linear.to_scipy(), T=np.linspace(0, 30, 300))[1][-1] == pytest.approx(1 / 50)
    assert linear.is_stable and linear.verdict == "Stable. It is taken about the drawn pose."


def test_a_four_bar_takes_the_driven_joint_as_its_coordinate():
    ratio, median = 0.04 / 0.06, (2 * 0.06**2 + 2 * 0.08**2 - 0.12**2) / 4
    inertia = 0.04**2 / 3 + ratio**2 * (2 * (0.12**2 / 12 + median) + 3 * 0.08**2 / 3)
    for joint, gearing in (("a", 1), ("d", -ratio)):
        forces = [mbd.TorsionSpring(joint="a", stiffness=3), push(joint)]
        linear = mbd.linearise(four_bar(angle=0.0, masses=(1, 2, 3), forces=forces), "push", "a.position")
        assert linear.states == [f"{joint}.position", f"{joint}.velocity"]
        close(linear.A, [[0, 1], [-3 / inertia, 0]])
        has_gains(linear, gearing / (inertia * S**2 + 3))


def test_redundant_loops_in_motion():
    """The linkage is one pendulum, of inertia 3 kg m^2 and with the moment 3.5 G cos(angle)."""
    model = parallelogram(loops=2, angle=0.7, speed=2.0).replace(gravity=DOWN, forces=[push("foot1")])
    linear = mbd.linearise(model, "push", ["foot0.velocity", "foot0.force.z"])
    close(linear.A, [[0, 1], [3.5 * G * math.sin(0.7) / 3, 0]])
    close(linear.B, [[0], [1 / 3]])
    close(linear.state_values, [0.7, 2])
    assert not linear.is_equilibrium and "no equilibrium" in linear.verdict
    assert "Statics does not determine 'foot0.force.z'" in linear.warnings[-1]


@pytest.mark.parametrize(("integral", "is_stable"), [(40, True), (400, False)])
def test_a_pid_on_a_mass(integral, is_stable):
    model = cart(pid(50, integral, 6), push())
    linear, characteristic = (
        mbd.linearise(model, "push", ["rail.position", "servo.effort"]),
        [2, 6, 50, integral],
    )
    assert linear.states == ["rail.position", "rail.velocity", "servo.integral"]
    close(linear.A, [[0, 1, 0], [-25, -3, 0.5], [-integral, 0, 0]], 1e-10)
    loop = np.polyval(characteristic[1:], S) / np.polyval(characteristic, S)
    has_gains(linear, S / np.polyval(characteristic, S), -loop)
    has_gains(mbd.linearise(model, "servo.trajectory", ["rail.position", "rail.velocity"]), loop, S * loop)
    held = (50 * S + integral) / np.polyval(characteristic, S)
    has_gains(mbd.linearise(model, "servo", ["rail.position", "servo.effort"]), held, 2 * S**2 * held)
    assert linear.is_stable == is_stable
    (mode,) = found = mbd.modes(model)
    assert mode.kind == ("oscillating" if is_stable else "unstable")
    assert mode.eigenvalue == pytest.approx(max(np.roots(characteristic), key=np.imag), rel=1e-9)
    has_poles(found, np.roots(characteristic))


@pytest.mark.parametrize("target", [0, "0.5 * rail.position"])
def test_a_servo_as_an_input_steps_as_in_a_simulation(target):
    from scipy import signal

    model, channels = cart(pid(50, 40, 6, target)), ["rail.position", "rail.velocity", "servo.effort"]
    simulation, found = mbd.Simulation(model, tolerance=1e-9), []
    for _ in range(10):
        simulation.step(0.1, {"servo": 1.0})
        found.append([simulation[name] for name in channels])
    expected = signal.step(mbd.linearise(model, "servo", channels).to_scipy(), T=np.linspace(0, 1, 11))[1]
    assert found == pytest.approx(expected[1:], abs=1e-5)


def test_modes_of_servos_with_real_poles():
    (mode,) = mbd.modes(cart(pid(2 * 131, 2 * 120, 2 * 12 + 0), mass=2))  # s^3 + 12 s^2 + 131 s + 120
    assert mode.eigenvalue == pytest.approx(complex(-5.5, math.sqrt(120 - 5.5**2)))
    (mode,) = mbd.modes(cart(pid(2 * 230, 2 * 200, 2 * 31)))  # (s + 1) (s + 10) (s + 20)
    assert mode.kind == "overdamped" and mode.eigenvalue.real in (pytest.approx(-1), pytest.approx(-10))
    found = mbd.modes(cart(pid(0, 16, 0)))  # s^3 + 8
    assert [(mode.kind, mode.eigenvalue) for mode in found] == [("unstable", pytest.approx(1 + 3**0.5 * 1j))]


def test_a_servo_that_follows_another_joint():
    model = cart_and_pole()
    model = model.replace(forces=[pid(3, 0, 0.5, "-20 * hinge.position * 1 m"), push("hinge")])
    mass = np.array([[2.5, -0.25], [-0.25, 0.5 / 3]])
    gains = [
        np.linalg.solve(mass * s * s + [[3 + 0.5 * s, 20 * (3 + 0.5 * s)], [0, -0.25 * G]], [0, 1]) for s in S
    ]
    has_gains(mbd.linearise(model, "push", ["rail.position", "hinge.position"]), *np.transpose(gains))


def test_a_dc_motor_through_a_gearbox():
    motor = mbd.Motor("motor", joint="pin", stall_torque=0.4, no_load_speed=200, ratio=10, rotor_inertia=1e-3)
    model = level_rod(motor).replace(gravity=ORIGIN)
    droop = 100 * 0.4 / 200
    for at, stall in (({"pin.velocity": 20}, 0.4), ({"pin.velocity": 5}, 0.1), (None, 0)):
        linear = mbd.linearise(model, "motor", ["pin.velocity", "motor.effort"], at)
        speed = 10 / ((2 / 3 + 0.1) * S + droop)
        has_gains(linear, speed, 10 - droop * speed)
        assert linear.is_equilibrium and linear.input_values == pytest.approx([stall])


def test_a_drive_shakes_the_base_of_a_spring():
    model = mbd.Model(
        bodies=[block("base", 5), block("load", 2, (1, 0))],
        joints=[
            slider("shaker", "ground", "base", drive={"velocity": 0}),
            slider("rail", "base", "load", (1, 0)),
        ],
        forces=[spring(800, 4, "load", "base", (0, 1))],
    )
    linear = mbd.linearise(model, "shaker", ["load.ax", "shaker.effort", "shaker.position"])
    passed = (4 * S + 800) / (2 * S**2 + 4 * S + 800)
    has_gains(linear, passed, 5 + 2 * passed, S**-2)
    assert linear.input_units == ["m/s^2"]
    assert mbd.linearise(model).states == ["rail.position", "rail.velocity"]


def top(spin, moments=(0.02, 0.02, 0.03), **more):
    return mbd.Body(
        "top", mass=2, com=(0, 0, 0.1), inertia=np.diag(moments), angular_velocity=(0, 0, spin), **more
    )


@pytest.mark.parametrize("spin", [10.0, 300.0])
@pytest.mark.parametrize("bodies", [("ground", "top"), ("top", "ground")])
def test_a_sleeping_top_nutates_and_precesses(spin, bodies):
    joint, nudge = (
        mbd.Spherical("tip", bodies=bodies, point=ORIGIN),
        mbd.Torque("nudge", body="top", vector=X, magnitude=0),
    )
    model = mbd.Model(bodies=[top(spin)], joints=[joint], forces=[nudge], gravity=(0, 0, -G))
    linear = mbd.linearise(model, "nudge", ["top.y", "top.x"])
    direct, crossed = 0.04 * S**2 - 0.2 * G, 0.03 * spin * S
    has_gains(linear, -0.1 * direct / (direct**2 + crossed**2), 0.1 * crossed / (direct**2 + crossed**2))
    assert linear.is_equilibrium and (linear.poles.real > 0).any() == (spin == 10)
    assert linear.states == [
        f"tip.{kind}{axis}" for kind in "rw" for axis in ("xyz" if bodies[0] == "ground" else "123")
    ]


def test_a_gyroscope_in_gimbals():
    frames = [mbd.Body(name, mass=0) for name in ("outer", "inner")]
    joints = [
        pin("yaw", "ground", "outer", axis=X),
        pin("pitch", "outer", "inner", axis=Y),
        pin("spin", "inner", "top"),
    ]
    model = mbd.Model(bodies=[*frames, top(0).replace(com=ORIGIN)], joints=joints, forces=[push("yaw")])
    linear = mbd.linearise(model, "push", "pitch.velocity", at={"spin.velocity": 500})
    has_gains(linear, 15 / ((0.02 * S) ** 2 + 15**2))
    assert abs(linear.poles).max() == pytest.approx(750, rel=1e-10)


def test_a_free_body_tumbles_about_its_middle_axis():
    linear = mbd.linearise(mbd.Model(bodies=[top(7, (0.02, 0.04, 0.03))]))
    assert linear.poles.real.max() == pytest.approx(7 * math.sqrt(0.01 * 0.01 / (0.02 * 0.04)), rel=1e-9)
    assert linear.states[:4] == ["top.x", "top.y", "top.z", "top.r1"]


@pytest.mark.parametrize("damping", [0.0, 7.0])
@pytest.mark.parametrize("carrier", ["ground", "link"])
def test_a_massless_part_between_springs(damping, carrier):
    model = mbd.Model(
        bodies=[block("link", 0, moment=0), block("cart", 2, (1, 0))],
        joints=[slider("first", "ground", "link"), slider("rail", carrier, "cart", (1, 0))],
        forces=[spring(300, damping, "link"), spring(600, 0, "cart", "link", (0, 1)), push("first")],
    )
    linear = mbd.linearise(model, "push", ["cart.x", "first.position", "cart.ax"])
    link = 1 / (900 + damping * S - 600**2 / (2 * S**2 + 600))
    has_gains(linear, link * 600 / (2 * S**2 + 600), link, S**2 * link * 600 / (2 * S**2 + 600))
    assert len(linear.states) == 2 + bool(damping)
    assert linear.states[0] == ("rail.position" if carrier == "ground" else "first.position + rail.position")


def test_a_rod_between_two_balls_has_no_state_for_its_spin():
    balls = [
        mbd.Spherical("upper", bodies=("ground", "link"), point=ORIGIN),
        mbd.Spherical("lower", bodies=("link", "bob"), point=(0, -2, 0)),
    ]
    bodies = [bar("link", ORIGIN, (0, -2), 0), block("bob", 3, (0, -2), moment=0)]
    nudge = mbd.Force("nudge", body="bob", point=(0, -2, 0), vector=X, magnitude=0)
    linear = mbd.linearise(
        mbd.Model(bodies=bodies, joints=balls, forces=[nudge], gravity=DOWN), "nudge", "bob.x"
    )
    has_gains(linear, 1 / (3 * S**2 + 1.5 * G))
    assert len(linear.states) == 4


def test_stiff_and_soft_together():
    model = mbd.Model(
        bodies=[block("cart", 2), block("tip", 1e-3, (1, 0))],
        joints=[slider("rail", "ground", "cart"), slider("flex", "cart", "tip", (1, 0))],
        forces=[spring(5), spring(1e8, 1, "tip", "cart", (0, 1)), push()],
    )
    joined = 1e-3 * S**2 * (1e8 + S) / (1e-3 * S**2 + S + 1e8)
    linear = mbd.linearise(model, "push", "rail.position")
    has_gains(linear, 1 / (2 * S**2 + 5 + joined), tolerance=1e-4)
    assert abs(linear.poles[0]) == pytest.approx(math.sqrt(5 / 2.001), rel=1e-4)


def test_narrow_laws_and_stored_energy():
    law = spring(0, tension="40 N * tanh((position + 0.1 mm) / 0.2 mm)")
    drag = push(effort="-3 N * tanh(velocity / (0.1 mm/s))", name="drag")
    linear = mbd.linearise(cart(law, drag, push()), "push", "energy.potential")
    close(linear.A[1], [-40 / 2e-4 / math.cosh(0.5) ** 2 / 2, -3e4 / 2])
    close(linear.C, [[40 * math.tanh(0.5), 0]])
    assert linear.response(HERTZ).shape == (4, 1, 1)


@pytest.mark.slow
def test_a_chain_of_thirty_links():
    count = 30
    bodies = [block(f"m{i}", 1, (0, -i - 1), moment=0) for i in range(count)]
    joints = [pin(f"j{i}", f"m{i - 1}" if i else "ground", f"m{i}", (0, -i), Z) for i in range(count)]
    linear = mbd.linearise(mbd.Model(bodies=bodies, joints=joints, gravity=DOWN))
    close(linear.poles.imag[::2] ** 2, G * np.polynomial.laguerre.laggauss(count)[0])
