"""A Stepper from any State, and with inputs, against closed forms."""

import math

import numpy as np
import pytest
from mechanisms import DOWN, G, X, Y, benchmark, block, pin, slider

import freecad_mbd as mbd
from freecad_mbd.engine.event_stepper import EventDrivenStepper, starting_state
from freecad_mbd.engine.state_recovery import sampled_state
from freecad_mbd.engine.stepper import StepperOptions


def stepper_from(state, end, **more):
    return EventDrivenStepper(state, StepperOptions(end, 1e-9, **more))


def cart(push="0", static=0.5, kinetic=0.25, **more):
    """2 kg, so that it breaks away at G newtons."""
    friction = mbd.Friction(static=static, kinetic=kinetic)
    return mbd.Model(
        bodies=[block("cart", 2)],
        joints=[slider("rail", "ground", "cart", friction=friction)],
        forces=[mbd.Force("push", body="cart", point=(0, 0, 0), vector=X, magnitude=push, **more)],
        gravity=DOWN,
    )


def restart(model, how, time, end):
    if how == "sample":
        return sampled_state(mbd.simulate(model, end=end, step=time, tolerance=1e-9), 1, compiled=True)
    first = stepper_from(starting_state(model, compiled=True), time if how == "ended" else end)
    first.advance(time)
    if how == "ended":
        return first.state
    saved = first.state.copy()
    first.advance(end)
    if how == "restored":
        first.state.restore(saved)
        return first.state
    return saved


HOWS = ["copied", "restored", "ended", "sample"]


@pytest.mark.parametrize("how", HOWS)
@pytest.mark.parametrize("time", [0.75, 1.5])  # stuck beyond its kinetic friction, and sliding
def test_a_restart_goes_on_sticking_or_sliding(how, time):
    stepper = stepper_from(state := restart(cart(f"{G} * time"), how, time, 2), 2)
    assert state.time == time and state["rail.stuck"] == (time < 1)
    stepper.advance(2)
    assert [(e.what, pytest.approx(e.time)) for e in stepper.log.events] == [("breaks away", 1)] * (time < 1)
    travel = G / 2 * (1 / 6 + 1 / 4)  # under G (s + 1/2) newtons, s seconds after the break-away
    assert state["rail.position"] == pytest.approx(travel, rel=1e-7)
    assert state["energy.dissipated"] == pytest.approx(G / 2 * travel, rel=1e-7)
    assert state["energy.error"] == pytest.approx(0, abs=1e-6)


@pytest.mark.parametrize("how", HOWS)
@pytest.mark.parametrize("time", [0.25, 0.5, 0.75, 1.25])
def test_a_restart_remembers_the_switches(how, time):
    model = cart("4", 0, 0, switch=mbd.Switch(on=0.5, off=1.0))
    stepper = stepper_from(state := restart(model, how, time, 2), 2)
    stepper.advance(2)
    assert state["rail.position"] == pytest.approx(0.25 + 1)
    assert state["energy.error"] == pytest.approx(0, abs=1e-7)


@pytest.mark.parametrize("how", HOWS)
def test_a_restart_carries_on_a_bouncing_ball(how):
    floor = mbd.SpherePlane(
        "floor",
        body="ball",
        point=(0, 1.1, 0),
        radius=0.1,
        plane_point=(0, 0, 0),
        plane_normal=Y,
        restitution=0.5,
    )
    fall = math.sqrt(2 / G)
    model = mbd.Model(bodies=[block("ball", 1, (0, 1.1, 0))], contacts=[floor], gravity=DOWN)
    stepper = stepper_from(state := restart(model, how, 1.2 * fall, 2.25 * fall), 2.25 * fall)
    stepper.advance(2.25 * fall)
    assert [e.time for e in stepper.log.events if e.impulse] == pytest.approx([2 * fall])
    assert state["floor.gap"] == pytest.approx(1 / 16)


@pytest.mark.parametrize("how", HOWS)
def test_a_restart_keeps_the_integral_term_of_a_servo(how):
    """With a triple pole at -1, the error after a unit step is exp(-t) (1 + t - t^2)."""
    servo = mbd.Servo("servo", joint="pin", target=1.0, proportional=3, derivative=3, integral=1)
    model = mbd.Model(
        bodies=[block("disc", 1, moment=1)], joints=[pin("pin", "ground", "disc")], forces=[servo]
    )
    stepper = stepper_from(state := restart(model, how, 1, 3), 3)
    stepper.advance(3)
    assert state["pin.position"] == pytest.approx(1 + 5 * math.exp(-3), rel=1e-6)


def test_inputs_hold_over_a_call_and_count_in_the_statistics():
    state = starting_state(cart("1000"), compiled=True)
    stepper = stepper_from(state, 10, inputs=["push"], times=[0.5, 1.5])
    stepper.advance(1, np.array([0.9 * G]))
    assert state["rail.position"] == 0 and state["rail.friction"] == pytest.approx(-0.9 * G)
    stepper.advance(2, np.array([1.5 * G]))
    assert state["rail.velocity"] == pytest.approx(G / 2)
    stepper.advance(3, np.array([0.0]))
    stepper.advance(5)
    assert state["rail.position"] == pytest.approx(G / 4 + G / 2)
    assert state["energy.input"] == pytest.approx(1.5 * G * G / 4)
    assert [(e.what, pytest.approx(e.time)) for e in stepper.log.events[-2:]] == [
        ("breaks away", 1),
        ("sticks", 4),
    ]
    assert stepper.samples[:, state.system.channels.column("rail.velocity")] == pytest.approx([0, G / 4])
    summary = stepper.summary()
    assert summary.of("rail.velocity").peak == pytest.approx((G / 2, 2))
    assert summary.of("push.force").mean == pytest.approx((0.9 + 1.5) * G / 5)


def test_a_sampled_controller_acts_through_an_input():
    motor = mbd.Effort("motor", joint="pin", effort=0)
    model = mbd.Model(
        bodies=[block("disc", 1, moment=2)], joints=[pin("pin", "ground", "disc")], forces=[motor]
    )
    stepper = stepper_from(state := starting_state(model, compiled=True), 1, inputs=["motor"])
    for step in range(1, 11):
        stepper.advance(step / 10, np.array([4 * (1 - state["pin.velocity"])]))
    assert state["pin.velocity"] == pytest.approx(1 - 0.8**10)


def test_bad_inputs_and_times_are_refused():
    with pytest.raises(mbd.InputError, match="'rail' cannot be an input"):
        stepper_from(starting_state(cart()), 1, inputs=["rail"])
    stepper = stepper_from(starting_state(cart()), 1, inputs=["push"])
    for values in ([], [math.nan], [1, 2]):
        with pytest.raises(mbd.InputError, match="one finite number for each"):
            stepper.advance(0.5, np.array(values))
    with pytest.raises(mbd.InputError, match="cannot end at 2 s"):
        stepper.advance(2)


@pytest.mark.slow
@pytest.mark.parametrize("how", HOWS)
@pytest.mark.parametrize("name", ["woodpecker", "belt_oscillator", "bricard"])
def test_a_restart_equals_the_unbroken_run(name, how):
    model = benchmark(name)[0]
    time, end = 0.1 * model.end_time, 0.25 * model.end_time
    whole = mbd.simulate(model, end=end, tolerance=1e-9)
    stepper = stepper_from(state := restart(model, how, time, end), end)
    stepper.advance(end)
    later = [
        (event.name, event.what, pytest.approx(event.time)) for event in whole.events if event.time > time
    ]
    assert [(event.name, event.what, event.time) for event in stepper.log.events] == later
    for body in whole.bodies:
        assert state.body(body).position == pytest.approx(whole.motion(body).position[-1], abs=1e-7)
