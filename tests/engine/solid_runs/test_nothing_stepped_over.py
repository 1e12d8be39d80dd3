"""Pulses, corners, brief conditions and singular positions in time steps, against closed forms."""

import math

import numpy as np
import pytest
from engine.narrow_features.cases import KINDS, blow, buffer, crossed_bump, driven_over_load, narrow_case
from engine.time_stepping.stepping import with_solids
from mechanisms import X, block, parallelogram, pin, slider
from scipy.integrate import solve_ivp

import freecad_mbd as mbd
from freecad_mbd.engine.event_stepper import EventDrivenStepper, starting_state
from freecad_mbd.engine.stepper import StepperOptions

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("always_in_steps")]


def crank_and_cart(*laws, **crank):
    """A wheel that turns at 10 rad/s, and a cart of 2 kg that only the laws tie to it."""
    model = mbd.Model(
        bodies=[block("wheel", 1), block("cart", 2, (0, 1))],
        joints=[
            pin("crank", "ground", "wheel", **crank or {"initial_velocity": 10.0}),
            slider("rail", "ground", "cart", (0, 1)),
        ],
        forces=[mbd.Effort(joint="rail", effort=law) for law in laws],
        probes=[mbd.Probe("rim", body="wheel", point=X)],
    )
    return with_solids(model)


@pytest.mark.parametrize(
    ("law", "impulse"),
    [
        ("if(7 < crank.position < 7.0001, 1e5, 0)", 1.0),
        ("1e5 * exp(-((crank.position - 7) / 1e-4)^2)", math.sqrt(math.pi)),
        ("1e5 * exp(-((t - 0.7) / 1e-5)^2)", math.sqrt(math.pi)),
        ("if(wheel.wz > 5 and rim.y > 1 - 5e-9, 5e4, 0)", 2.0),
        (mbd.Table([7, 7.0001, 7.0002], [0, 1e5, 0], of="crank.position", interpolation="linear"), 1.0),
    ],
)
@pytest.mark.parametrize("crank", [{}, {"drive": mbd.Drive(velocity=10.0)}], ids=["coasts", "driven"])
def test_a_narrow_pulse_gives_its_whole_impulse(law, impulse, crank):
    result = mbd.simulate(crank_and_cart(law, **crank), step=1)
    assert result["rail.velocity"][-1] == pytest.approx(impulse / 2, rel=2e-4)


@pytest.mark.parametrize("kind", [crossed_bump, buffer, blow, driven_over_load])
@pytest.mark.parametrize("case", range(4))
def test_narrow_loads_agree_with_their_closed_forms(kind, case):
    seed = case * len(KINDS) + KINDS.index(kind)
    model, expected = narrow_case(seed)
    result = mbd.simulate(with_solids(model))
    for what, read, value, error in expected:
        assert read(result) == pytest.approx(value, abs=error), what


def test_a_brief_condition_throws_its_switch():
    model = crank_and_cart(2.0)
    push = model.forces[0].replace(switch=mbd.Switch(on="rim.y > 1 - 5e-9"))
    result = mbd.simulate(model.replace(forces=[push]), step=1)
    assert result["rail.velocity"][-1] == pytest.approx(1 - (math.pi / 2 - 1e-4) / 10, abs=1e-7)


SPEEDS = pytest.mark.parametrize("speed", ["v", "rail.velocity", "cart.vx"])


@SPEEDS
def test_a_law_that_flips_holds_and_lets_go_again(speed):
    """It is dry friction of 3 N, which a load of 10 N/s overcomes at 0.3 s."""
    result = mbd.simulate(crank_and_cart(f"-3 * sign({speed})", "10 * t"))
    assert result["rail.velocity"] == pytest.approx(2.5 * np.maximum(result.time - 0.3, 0) ** 2, abs=1e-5)
    assert result["effort1.effort"] == pytest.approx(-np.minimum(10 * result.time, 3), abs=0.02)


@SPEEDS
def test_a_law_that_flips_gives_the_force_that_holds(speed):
    result = mbd.simulate(crank_and_cart(f"-2 * sign({speed})", 0.5))
    assert abs(result["rail.position"]).max() < 2e-6
    assert result["effort1.effort"][1:] == pytest.approx(-0.5, rel=1e-3)


def test_a_force_on_a_body_that_flips_with_a_joint_holds_it():
    model = crank_and_cart(0.5)
    brake = mbd.Force(
        "brake", body="cart", point=(0, 0, 0), vector=(1, 0, 0), magnitude="-2 * sign(rail.velocity)"
    )
    result = mbd.simulate(model.replace(forces=[*model.forces, brake]))
    assert abs(result["rail.position"]).max() < 2e-6


@pytest.mark.parametrize(
    ("law", "drag", "friction"),
    [
        ("-2 * v * abs(v)", lambda v: -2 * v * abs(v), 0),
        ("if(rail.velocity > 0, -1, -3) * v", lambda v: -v if v > 0 else -3 * v, 0),
        ("-2 * sign(v)", lambda v: 0, 2),
    ],
    ids=["square law", "one-way damper", "dry"],
)
def test_a_spring_swings_through_a_corner_at_zero_speed(law, drag, friction):
    def rates(_, y):
        return y[1], (20 - 200 * y[0] + drag(y[1]) - friction * np.sign(y[1])) / 2

    result = mbd.simulate(crank_and_cart(law, "20 - 200 * x"))
    expected = solve_ivp(rates, (0, 1), (0, 0), t_eval=result.time, rtol=1e-10, atol=1e-12).y[0]
    assert result["rail.position"] == pytest.approx(expected, abs=5e-5)


@pytest.mark.parametrize("angle", [0, math.pi / 2])
@pytest.mark.parametrize("law", ["360 deg * t", "360 deg * t - sin(2 * pi * t)", "180 deg * min(t, 0.5)"])
def test_a_linkage_starts_stops_and_ends_in_singular_positions(angle, law):
    model = parallelogram(angle=angle).with_joint("foot0", drive=mbd.Drive(position=law))
    result = mbd.simulate(with_solids(model), step=0.125)
    assert result["foot1.position"] == pytest.approx(result["foot0.position"], abs=1e-5)
    assert result["foot1.velocity"] == pytest.approx(result["foot0.velocity"], abs=1e-5)


@pytest.mark.parametrize("change", [lambda model: model, with_solids], ids=["smoothly", "in time steps"])
def test_a_state_that_is_advanced_to_a_singular_end_stops_there(change):
    model = parallelogram(angle=0).with_joint("foot0", drive=mbd.Drive(position="360 deg * t"))
    state = starting_state(change(model))
    stepper = EventDrivenStepper(state, StepperOptions(end=1, tolerance=1e-8))
    for time in np.linspace(0, 1, 11)[1:]:
        stepper.advance(time)
        assert (state.time, state["foot1.position"]) == pytest.approx((time, 2 * math.pi * time), abs=1e-7)
