"""Stepping a model from a script, against closed forms and against `simulate` with the same loads as laws."""

import math
from copy import deepcopy

import numpy as np
import pytest
from mechanisms import DOWN, G, X, Y, Z, bar, benchmark, block, four_bar, happenings, pin, slider
from scipy.linalg import expm

import freecad_mbd as mbd
from freecad_mbd.engine import short_tape

close = np.testing.assert_allclose
PUSH = mbd.Effort("push", joint="rail", effort=0)


def cart(*forces, **rail):
    """2 kg on a level rail."""
    joints = [slider("rail", "ground", "cart", **rail)]
    return mbd.Model(bodies=[block("cart", 2)], joints=joints, forces=forces or [PUSH], gravity=DOWN)


def stepped(model, dt, count, inputs=lambda step: None, **settings):
    simulation = mbd.Simulation(model, **settings)
    for step in range(count):
        simulation.step(dt, inputs(step))
    return simulation


@pytest.mark.parametrize("dt", [1e-3, 0.02, 0.7])  # one short step, several, and the time loop
def test_held_inputs_give_the_exact_discrete_system(dt):
    spring = mbd.Effort("spring", joint="rail", effort="-50 * position - 3 * velocity")
    simulation, x = mbd.Simulation(cart(PUSH, spring)), np.zeros(3)
    transition, forces = expm(dt * np.array([[0, 1, 0], [-25, -1.5, 0.5], [0, 0, 0]])), np.cos(np.arange(60))
    states = []
    for force in forces:
        simulation.step(dt, {"push": force})
        states.append(x := transition @ [*x[:2], force])
        assert simulation["push.effort"] == force
        close(simulation["rail.acceleration"], (force - 50 * x[0] - 3 * x[1]) / 2, atol=1e-5)
    result, expected = simulation.result(), np.array(states)[:, :2]
    found = np.c_[result["rail.position"], result["rail.velocity"]][1:]
    assert (abs(found - expected).max(axis=0) < 3e-6 * abs(expected).max(axis=0)).all()
    close(result.time, dt * np.arange(61), rtol=3e-16)
    close(result["push.effort"], [*forces, forces[-1]])
    close(result.rms("push.effort"), math.sqrt(np.mean(forces**2)), rtol=1e-9)
    assert result.success
    assert result.energy_error < 1e-4


def test_a_peak_between_two_steps_is_found():
    spring = mbd.Effort("spring", joint="rail", effort="-8 * position")
    result = stepped(cart(PUSH, spring), 0.05, 40, lambda step: {"push": 4}).result()
    peak = result.peak("rail.position")  # of (1 - cos 2t) / 2
    close([peak.value, peak.time], [1, math.pi / 2], atol=1e-5)
    assert result["rail.position"].max() < 1 - 1e-4


def test_inputs_hold_and_may_be_named_at_any_step():
    simulation = mbd.Simulation(cart(PUSH.replace(effort="12 * t"), PUSH.replace(name="other", effort=2)))
    for inputs in (None, {"other": -4}, {}, {"push": np.array([6.0])}, {"push": 0, "other": np.float32(2)}):
        simulation.step(0.1, inputs)
    result = simulation.result()
    close(result["push.effort"], [0, 1.2, 2.4, 6, 0, 0], atol=1e-12)
    close(result["other.effort"], [2, -4, -4, -4, 2, 2])
    close(simulation["rail.velocity"], (6 * 0.3**2 + 0.6 + 0.1 * (2 - 12 + 2)) / 2)


def test_a_servo_takes_its_target_and_a_motor_its_stall_torque():
    servo = mbd.Servo("servo", joint="rail", target="t", proportional=50, integral=40, derivative=6, limit=3)
    motor = mbd.Motor("motor", joint="rail", stall_torque=1, no_load_speed=10, ratio=3)
    result = stepped(cart(servo, motor), 0.01, 100, lambda step: {"servo": 0.2, "motor": -0.5}).result()
    same = cart(servo.replace(target=0.2), motor.replace(stall_torque=-0.5, no_load_speed=5))
    expected = mbd.simulate(same, end=1, step=0.01, tolerance=1e-9)
    assert abs(expected["servo.effort"]).max() == 3 > abs(expected["servo.effort"]).min()
    for channel in ("rail.position", "servo.effort", "motor.effort"):
        close(result[channel], expected[channel], atol=1e-5)


def test_friction_holds_breaks_away_and_stops():
    """It breaks away at G newtons, and slides against half of that."""
    rough = cart(friction=mbd.Friction(static=0.5, kinetic=0.25))
    simulation = stepped(rough, 0.01, 20, lambda step: {"push": 0.99 * G * (-1) ** step})
    assert (simulation["rail.position"], simulation["rail.friction"]) == (0, pytest.approx(0.99 * G))
    for step in range(80):
        simulation.step(0.01, {"push": 1.25 * G if step < 25 else 0})
    result, speed = simulation.result(), 0.25 * 0.75 * G / 2
    close([event.time for event in result.events], [0.2, 0.45 + speed / (G / 4)])
    close(simulation["rail.position"], speed * (0.25 + speed / (G / 4)) / 2)
    close(result["rail.friction"][[5, 30, 60, 90]], [0.99 * G, -G / 2, -G / 2, 0], atol=1e-9)
    close(result["energy.dissipated"][-1], G / 2 * simulation["rail.position"])


def test_a_stop_bears_the_input_until_that_pulls_away():
    model = cart(limits=mbd.Limits(max=0.0441, restitution=0))
    result = stepped(model, 0.02, 30, lambda step: {"push": 4 if step < 20 else -4}).result()
    close([event.time for event in result.events], [0.21, 0.4])
    close(abs(result["rail.stop"][[5, 15, 25]]), [0, 4, 0])
    close(result["rail.position"][-1], 0.0441 - 0.2**2)


def test_the_run_goes_past_the_models_end_through_laws_and_switches():
    late = PUSH.replace(name="late", effort=2, switch=mbd.Switch(on=1.0, off=2.7))
    model = cart(PUSH.replace(effort="if(t > 0.3, 4, 0) + if(t > 4.1, -4, 0)"), late).replace(end_time=0.5)
    simulation = stepped(model, 0.1, 60)
    assert simulation.time == pytest.approx(6, rel=1e-15)
    close(simulation["rail.velocity"], 2 * 3.8 + 1.7)
    close([event.time for event in simulation.result().events], [1, 2.7])


def test_a_law_that_fails_later_is_no_fault_until_then():
    simulation = stepped(cart(drive=mbd.Drive(position="if(t < 1.55, t, 7)")), 0.1, 15)
    close(simulation["rail.position"], 1.5)
    with pytest.raises(mbd.InputError, match=r"its drive jumps at 1\.55 s"):
        simulation.step(0.1)
    close(simulation.result()["rail.position"][-1], 1.4)


def spinning_top():
    body = mbd.Body(
        "top", mass=1, com=(0.02, 0, 0.1), inertia=np.diag([2, 3, 4]), angular_velocity=(0, 0, 30)
    )
    joint = mbd.Spherical("ball", bodies=("ground", "top"), point=(0, 0, 0))
    return mbd.Model(bodies=[body], joints=[joint], gravity=DOWN)


def double_pendulum():
    bodies = [bar("upper", (0, 0, 0), (0.3, 0, 0), 1), bar("lower", (0.3, 0, 0), (0.3, 0.2, 0), 1)]
    joints = [pin("a", "ground", "upper", axis=Y), pin("b", "upper", "lower", (0.3, 0, 0), X)]
    return mbd.Model(bodies=bodies, joints=joints, gravity=DOWN)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("build", "end"),
    [
        (double_pendulum, 1.5),
        (spinning_top, 1.5),
        (lambda: four_bar().replace(gravity=(0, -G, 0)), 1),
        (lambda: benchmark("double_four_bar")[0], 3),  # through singular positions
        (lambda: benchmark("belt_oscillator")[0], 3),
        (lambda: benchmark("woodpecker")[0], 0.3),
    ],
)
def test_it_is_the_run_that_simulate_gives(build, end):
    model = build()
    result = stepped(model, end / 1000, 1000, tolerance=1e-7).result()
    expected = mbd.simulate(model, end=end, step=end / 1000, tolerance=1e-10)
    assert result.success
    assert [event.what for event in result.events] == [event.what for event in expected.events]
    for channel in expected:
        if channel.split(".")[0] in (body.name for body in model.bodies) and ".a" not in channel:
            close(
                result[channel],
                expected[channel],
                atol=1e-4 * np.ptp(expected[channel]) + 1e-8,
                err_msg=channel,
            )
        # In a singular position, the loads have no bound.
        if channel.endswith((".force", ".qw", ".impulse")) and model.name != "double_four_bar":
            found, wanted = result.summary.of(channel), expected.summary.of(channel)
            close([found.max, found.mean], [wanted.max, wanted.mean], 1e-3, 1e-6, err_msg=channel)


@pytest.mark.slow
@pytest.mark.parametrize("period", [0.001, 0.002, 0.0031])
def test_periods_that_end_beside_a_singular_position_keep_the_energy(period):
    result = stepped(benchmark("double_four_bar")[0], period, round(3 / period), tolerance=1e-7).result()
    energy = result["energy.kinetic"] + result["energy.potential"]
    assert energy[-1] == pytest.approx(energy[0], rel=3e-6)


@pytest.mark.slow
def test_loads_beside_a_singular_position_are_called_unbounded():
    result = stepped(benchmark("double_four_bar")[0], 1e-3, 800).result()
    assert "singular position at 0.7" in result.surprises[-1]
    # With the cranks level, an end one lacks a moment of g / 36, which only its coupler's pull can give.
    lever = np.cos(result["j1.position"])
    near = abs(lever) < 0.02
    moment = np.polyfit(lever[near], (result["j1.force.x"] * lever)[near], 1)[1]
    assert abs(moment) == pytest.approx(G / 36, rel=0.02)
    assert not stepped(four_bar().replace(gravity=(0, -G, 0)), 0.01, 50).result().surprises


def test_a_saved_result_is_linearised_with_the_inputs_that_it_had(tmp_path):
    bob = mbd.Body("bob", mass=2, com=(0.5, 0, 0))
    pull = mbd.Force("pull", body="bob", point=(1, 0, 0), vector=X, magnitude=2)
    model = mbd.Model(bodies=[bob], joints=[pin("pin", "ground", "bob", (0, 0, 0))], forces=[pull])
    simulation = stepped(model, 1e-3, 6, lambda step: {"pull": 2.0 * step} if step > 1 else None)
    simulation.step(0.5, {"pull": 18})
    simulation.result().save(tmp_path / "run.npz")
    result = mbd.Result.load(tmp_path / "run.npz")
    close(result.inputs["pull"], [math.nan, math.nan, 4, 6, 8, 10, 18, 18])
    for at, force in ((result, 0.001), 2), ((result, 0.0042), 8), (result, 18):
        assert mbd.linearise(model, at=at).poles[0] == pytest.approx(1j * math.sqrt(force / 0.5))


def test_a_result_is_linearised_with_the_commands_that_it_had():
    servo = mbd.Servo("servo", joint="rail", target="t", proportional=200, integral=400, derivative=30)
    model = cart(servo, mbd.Motor("motor", joint="rail", stall_torque=1, no_load_speed=1))
    result = stepped(model, 0.5, 20, lambda step: {"servo": 1, "motor": 3}).result()
    linear = mbd.linearise(model, ["servo", "motor"], at=result)
    close([*linear.state_values, *linear.input_values], [1, 0, -3, 1, 3], atol=1e-5)


def test_reading_and_results_leave_the_run_as_it_is(monkeypatch):
    model = double_pendulum().replace(forces=[mbd.Effort("motor", joint="a", effort=0)])
    plain = stepped(model, 1e-3, 30, lambda step: {"motor": step / 30}).result()
    simulation, read, earlier = mbd.Simulation(model), [], []
    monkeypatch.setattr(short_tape, "MOST_ENTRIES", 0)
    for step in range(30):
        simulation.step(1e-3, {"motor": step / 30})
        read.append([simulation[channel] for channel in ("b.position", "a.velocity", "lower.vz")])
        earlier += [simulation.result()] if step % 10 == 0 else []
    result = simulation.result()
    close(result.table, plain.table, 1e-12, 1e-14)
    close(read, np.c_[result["b.position"], result["a.velocity"], result["lower.vz"]][1:], 1e-12)
    close(result.peak("a.force"), plain.peak("a.force"), 1e-12)
    assert [own.peak("motor.effort").value for own in earlier] == [0, 10 / 30, 20 / 30]


def test_a_quiet_step_takes_three_evaluations():
    simulation = stepped(double_pendulum(), 1e-3, 100)
    w = simulation._system.w
    before = w.evaluations
    for _ in range(20):
        simulation.step(1e-3)
        simulation["b.position"]
    assert w.evaluations - before == 60


@pytest.mark.slow
def test_more_steps_than_the_kernels_hold_with_fewer_samples():
    result = stepped(cart(), 1e-3, 5000, lambda step: {"push": 9 if step == 2500 else 0}, step=0.2).result()
    close(result.time, 0.2 * np.arange(26))
    close(result.peak("push.effort"), (9, 2.5))
    close(result["rail.velocity"], np.where(result.time > 2.5, 0.0045, 0))


def test_the_result_can_be_saved_and_says_that_it_has_no_accuracy(tmp_path):
    result = stepped(cart(), 0.1, 5, lambda step: {"push": step}).result()
    result.save(tmp_path / "run.npz")
    for copy in (mbd.Result.load(tmp_path / "run.npz"), deepcopy(result)):
        close(copy["push.effort"], [0, 1, 2, 3, 4, 4])
        assert (copy.peak("push.effort").value, copy.model) == (4, cart())
    assert "solved, 6 samples" in str(result)
    with pytest.raises(mbd.InputError, match="came from a script"):
        result.accuracy("rail.position")
    assert len(mbd.Simulation(cart()).result().time) == 1


@pytest.mark.parametrize(
    ("dt", "inputs", "message"),
    [
        *((dt, {"push": 7}, "A step must be a time") for dt in (0, -1, math.nan, math.inf, "1", None, 1e-30)),
        *(
            (0.1, {"push": value}, "'push' must be a finite number")
            for value in (math.nan, "7", [1, 2], 1e200)
        ),
        (0.1, {"push": 7, "posh": 1}, "'posh' cannot be an input.*Did you mean 'push'"),
        (0.1, {"rail": 1}, "'rail' cannot be an input"),
        (0.1, {"Effort001": 1}, "already an input under its other name"),
        (0.1, [7.0], "Give the inputs by name"),
        (0.1, np.ones(1), "Give the inputs by name"),
    ],
)
def test_a_wrong_step_is_refused_and_changes_nothing(dt, inputs, message):
    simulation = stepped(cart(PUSH.replace(alias="Effort001")), 0.5, 1, lambda step: {"push": 2})
    with pytest.raises(mbd.InputError, match=message):
        simulation.step(dt, inputs)
    simulation.step(0.5)
    assert (simulation.time, simulation["rail.velocity"]) == (1, pytest.approx(1))


def test_wrong_models_settings_and_channels():
    with pytest.raises(mbd.InputError, match="A Model is needed"):
        mbd.Simulation("cart.json")
    with pytest.raises(mbd.InputError, match="The run's tolerance"):
        mbd.Simulation(cart(), tolerance=-1)
    with pytest.raises(mbd.InputError, match=r"Did you mean 'rail\.position'"):
        mbd.Simulation(cart())["rail.postion"]
    with pytest.raises(mbd.InputError, match="Name one channel"):
        mbd.Simulation(cart())[["rail.position"]]


def test_a_run_that_fails_keeps_its_samples_and_stays_stopped():
    simulation = stepped(cart(drive=mbd.Drive(position="t"), limits=mbd.Limits(max=0.25)), 0.1, 2)
    with pytest.raises(mbd.SolveError, match=r"reaches its upper limit.* at 0\.25 s") as failure:
        simulation.step(0.1)
    close(failure.value.result["rail.position"], [0, 0.1, 0.2])
    with pytest.raises(mbd.SolveError, match=r"has stopped.*upper limit"):
        simulation.step(0.1, {"push": 1})
    assert not simulation.result().success


def test_an_exception_in_a_python_law_stops_the_run():
    simulation = stepped(cart(PUSH.replace(effort=lambda t: {True: 2.0}[t < 0.25])), 0.1, 2)
    with pytest.raises(KeyError):
        simulation.step(0.1)
    assert "was ended by KeyError" in simulation.result().message
    close(simulation.result()["rail.velocity"][:2], [0, 0.1])


@pytest.mark.slow
def test_solids_are_read_as_the_result_has_them():
    """A block of 2 kg is let down onto a floor, pressed on it and pushed along it."""
    import solid_cases

    floor = solid_cases.FLOOR
    body, solid = solid_cases.block("box", (0.1, 0.1, 0.02), (0, 0, 0.011), density=1e4)
    forces = [
        mbd.Force(n, body="box", point=body.com, vector=v, magnitude=0) for n, v in (("x", X), ("z", Z))
    ]
    model = mbd.Model(
        bodies=[body],
        solids=[solid, floor],
        collisions=[mbd.Collision("all", friction={"static": 0.5})],
        forces=forces,
    )
    simulation, read = mbd.Simulation(model.replace(gravity=solid_cases.DOWN)), []
    channels = [f"box_floor.{quantity}" for quantity in ("gap", "normal", "impulse")]
    for step in range(100):
        read.append([simulation[channel] for channel in channels])
        simulation.step(0.002, {"z": 2 * G - 4, "x": 0} if step < 50 else {"x": 3})
        if step in (5, 60):
            simulation.result()
    result, landing = simulation.result(), math.sqrt(1e-3)
    close(read[10], [1e-3 - 0.02**2, 0, 0], atol=1e-7)
    close(read[40], [0, 4, 4 * landing], 1e-2, 1e-6)
    close(np.c_[tuple(result[channel] for channel in channels)][:50], read[:50], 1e-3, 1e-7)
    close(simulation["box.vx"], 0.1 * (3 - 2) / 2, 1e-3)
    close(sum(point.force[2] for point in result.contact_points(61)), 4, 1e-3)
    assert happenings(result)[0] == "hits"
    assert result.success
    close(result.peak("box_floor.friction").value, 2, 1e-3)


@pytest.mark.slow
def test_a_flexible_part_bends_under_an_input():
    import flexible_cases as beam

    tip = mbd.Force("load", body="bar", point=beam.TIP, vector=Y, magnitude=0)
    simulation = stepped(beam.cantilever([tip], damping=0.7), 0.01, 40, lambda step: {"load": 5})
    close(simulation["bar.deflection"], 5 * beam.LENGTH**3 / (3 * beam.RIGIDITY), 0.02)
    close(simulation.result()["bar.stress"][-1], simulation["bar.stress"], 1e-6)  # single precision


def test_a_tool_path_is_followed_up_to_the_models_end():
    path = mbd.PathDrive("tool", body="cart", point=(0, 0, 0), x="t^2", by=["rail"])
    simulation = stepped(cart().replace(paths=[path]), 0.1, 10, lambda step: {"push": 1})
    close([simulation["tool.x"], simulation["rail.effort"]], [1, 2 * 2 - 1], 1e-6)
    with pytest.raises(mbd.SolveError, match="Give the model a later end time"):
        simulation.step(0.1)
