"""Modes and linear models with flexible bodies, against beam theory."""

import math

import numpy as np
import pytest
from flexible_cases import BEAM_RATE, LENGTH, ORIGIN, RIGIDITY, TIP, Y, Z, bar, cantilever, pinned_bar

import freecad_mbd as mbd

pytestmark = pytest.mark.slow


def test_a_cantilever_rings_and_bends():
    model = cantilever([mbd.Force("push", body="bar", point=TIP, vector=Y, magnitude=0)])
    first = mbd.modes(model)[0]
    assert first.frequency == pytest.approx(1.8751**2 * BEAM_RATE / math.tau, rel=5e-3)
    assert first.damping_ratio == pytest.approx(0.01, rel=1e-6)
    linear = mbd.linearise(model, "push", ["tip.y", "clamp.moment.z"])
    assert linear.is_stable and abs(linear.poles[0]) == pytest.approx(math.tau * first.frequency)
    assert linear.response(0)[0, :, 0] == pytest.approx([LENGTH**3 / (3 * RIGIDITY), -LENGTH], rel=5e-3)
    later = mbd.linearise(model, "push", "tip.y", at=mbd.simulate(model, 1e-3))
    assert later.poles[0] == pytest.approx(first.eigenvalue)


@pytest.mark.parametrize("share", [0, 0.5])
def test_a_thrust_softens_a_pinned_bar(share):
    thrust = share * math.pi**2 * RIGIDITY / LENGTH**2
    found = mbd.modes(pinned_bar([mbd.Force(body="bar", point=TIP, vector=(-thrust, 0, 0))]))
    assert found[0].frequency == pytest.approx(math.pi / 2 * BEAM_RATE * math.sqrt(1 - share), rel=5e-3)


def hinged(forces=(), axis=Z, **joint):
    hub = mbd.Revolute("hub", bodies=("ground", "bar"), point=ORIGIN, axis=axis, **joint)
    return cantilever().replace(joints=[hub], forces=forces)


def test_spin_stiffens_a_blade():
    """Wright et al., 1982: at 6 times the unit, it flaps at 7.3604 and 26.809 times."""
    linear = mbd.linearise(hinged(axis=Y, drive=mbd.Drive(velocity=6 * BEAM_RATE)))
    rates = abs(linear.poles[linear.poles.imag > 0]) / BEAM_RATE
    assert linear.is_equilibrium
    for flapping in (7.3604, 26.809):
        assert abs(rates / flapping - 1).min() < 5e-3


def test_a_stiff_arm_still_swings_and_a_motor_holds_it():
    model = hinged([mbd.Effort("motor", joint="hub", effort=0)]).replace(gravity=(0, -9.81, 0))
    moment, inertia = bar().mass * 9.81 * LENGTH / 2, bar().inertia[2][2] + bar().mass * LENGTH**2 / 4
    assert math.tau * mbd.modes(model)[0].frequency == pytest.approx(math.sqrt(moment / inertia), rel=1e-4)
    for angle in (0, -0.5):
        linear = mbd.linearise(model, "motor", "tip.y", at={"hub": angle} if angle else None)
        assert linear.is_equilibrium and linear.input_values == pytest.approx(
            [moment * math.cos(angle)], rel=1e-3
        )
    assert linear.poles[0] == pytest.approx(1j * math.sqrt(moment * math.sin(0.5) / inertia), rel=1e-3)
    assert np.isfinite(linear.bode().gains).all()
