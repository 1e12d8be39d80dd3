"""The loop over time steps, on models without solids, against the event-driven stepper."""

import numpy as np
import pytest
from engine.time_stepping.stepping import with_solids

import freecad_mbd as mbd
from freecad_mbd.engine.event_stepper import EventDrivenStepper, starting_state
from freecad_mbd.engine.stepper import StepperOptions

X, Y, Z, ORIGIN, DOWN = (1, 0, 0), (0, 1, 0), (0, 0, 1), (0, 0, 0), (0, 0, -9.81)


def cart(*forces, end=1.0, **joint):
    rail = mbd.Prismatic("rail", bodies=("ground", "cart"), point=ORIGIN, axis=X, **joint)
    body = mbd.Body("cart", mass=2, inertia=0.01 * np.eye(3))
    return mbd.Model(bodies=[body], joints=[rail], forces=forces, gravity=DOWN, end_time=end, step=end / 23)


def pendulum(**joint):
    bob = mbd.Body("bob", mass=1, com=(0.2, 0, 0), inertia=0.002 * np.eye(3))
    hinge = mbd.Revolute("hinge", bodies=("ground", "bob"), point=ORIGIN, axis=Y, **joint)
    return mbd.Model(bodies=[bob], joints=[hinge], gravity=DOWN, end_time=0.5, step=0.5 / 23)


def ball():
    body = mbd.Body("ball", mass=1, com=(0, 0, 0.06), inertia=4e-5 * np.eye(3), velocity=(0.5, 0, 0))
    floor = mbd.SpherePlane(
        "floor", body="ball", point=body.com, radius=0.01, plane_point=ORIGIN, plane_normal=Z
    ).replace(friction=mbd.Friction(static=0.02), restitution=0.5)
    return mbd.Model(bodies=[body], contacts=[floor], gravity=DOWN, end_time=0.25, step=0.25 / 23)


def push(effort, **more):
    return mbd.Effort("push", joint="rail", effort=effort, **more)


MODELS = {
    "swings": lambda: pendulum(friction=mbd.Friction(static=0.2, radius=0.01)),
    "hits a stop": lambda: pendulum(limits=mbd.Limits(max=0.5, restitution=0.8)),
    "is driven": lambda: pendulum(drive=mbd.Drive(position="0.5 * sin(6 * t)")),
    "bounces": ball,
    "breaks away": lambda: cart(push("10 * sin(3 * t)"), friction=mbd.Friction(static=0.3, kinetic=0.25)),
    "is held": lambda: cart(push("4 * sin(20 * t)"), friction=mbd.Friction(static=0.3)),
    "is switched in time": lambda: cart(push(3, switch=mbd.Switch(on=0.25, off=0.6))),
    "is switched by a channel": lambda: cart(push(3, switch=mbd.Switch(off="rail.position > 0.2"))),
    "is caught by a drive": lambda: cart(push(3), drive=mbd.Drive(velocity=0.1, switch=mbd.Switch(on=0.5))),
}


@pytest.mark.parametrize("name", MODELS)
def test_all_channels_events_and_statistics_agree(name, always_in_steps):
    model = MODELS[name]()
    right, found = mbd.simulate(model, tolerance=1e-9), mbd.simulate(with_solids(model))
    assert found.solids.checks and list(found) == list(right)
    sizes = dict.fromkeys(right.channels.values(), 1e-3)
    for channel, unit in right.channels.items():
        sizes[unit] = max(sizes[unit], abs(right.peak(channel).value))
    for channel, unit in right.channels.items():
        close = pytest.approx
        assert found[channel] == close(right[channel], abs=2e-3 * sizes[unit]), channel
        one, other = found.summary.of(channel), right.summary.of(channel)
        has_corner = channel.endswith(".speed")  # at its least, which neither stepper resolves
        for field in ("min", "max", "mean", "rms")[has_corner:]:
            assert getattr(one, field) == close(getattr(other, field), abs=5e-3 * sizes[unit]), (
                channel,
                field,
            )
    assert [(e.name, e.what) for e in found.events] == [(e.name, e.what) for e in right.events]
    assert [e.time for e in found.events] == pytest.approx([e.time for e in right.events], abs=1e-3)
    assert [e.impulse for e in found.events] == pytest.approx([e.impulse for e in right.events], rel=1e-3)
    assert found.energy_error < 1e-3  # second order: an eighth of the square of the phase of a step


def test_inputs_change_between_steps(always_in_steps):
    state = starting_state(with_solids(cart(push(0))))
    stepper = EventDrivenStepper(state, StepperOptions(end=1, tolerance=1e-6, inputs=["push"]))
    stepper.advance(0.5, [4.0])
    stepper.advance(1, [-4.0])
    assert (state["rail.position"], state["rail.velocity"]) == pytest.approx((0.5, 0), abs=1e-9)


def test_a_cancelled_run_keeps_its_samples(always_in_steps):
    with pytest.raises(mbd.Cancelled) as caught:
        mbd.simulate(with_solids(pendulum()), end=1000, step=1e-2, progress=lambda share, _: share > 1e-4)
    assert 0 < len(caught.value.result.time) < 100_000


def test_the_work_of_a_steady_drive_limits_the_steps(always_in_steps):
    result = mbd.simulate(with_solids(pendulum(drive=mbd.Drive(velocity=3))))
    assert result["energy.input"] == pytest.approx(-9.81 * 0.2 * np.sin(3 * result.time), abs=1e-3)
