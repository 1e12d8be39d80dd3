"""A shaft that is the same all round sags as it does at rest, however fast it spins from the start."""

import numpy as np
import pytest
from flexible_cases import BEAM_RATE, LENGTH, MIDDLE, ORIGIN, THICKNESS, TIP, X, box_mesh

import freecad_mbd as mbd

pytestmark = pytest.mark.slow
MASS, GRAVITY = 0.314, 9.81
CRITICAL = np.pi**2 * BEAM_RATE  # rad/s, between pins


def shaft(speed, is_driven):
    """It is square, and lies in two ball joints."""
    mesh = box_mesh((LENGTH, THICKNESS, THICKNESS))
    inertia = MASS / 12 * np.diag([2 * THICKNESS**2, *2 * [LENGTH**2 + THICKNESS**2]])
    body = mbd.Body("bar", mass=MASS, com=MIDDLE, inertia=inertia, angular_velocity=(speed, 0, 0))
    bodies, joints = [body], [mbd.Spherical("right", bodies=("ground", "bar"), point=TIP)]
    if is_driven:
        bodies.append(mbd.Body("rotor", mass=0))
        joints += [
            mbd.Revolute(
                "motor", bodies=("ground", "rotor"), point=ORIGIN, axis=X, drive=mbd.Drive(velocity=speed)
            ),
            mbd.Universal("left", bodies=("rotor", "bar"), point=ORIGIN, axis=(0, 1, 0), axis2=(0, 0, 1)),
        ]
    else:
        joints.append(mbd.Spherical("left", bodies=("ground", "bar"), point=ORIGIN))
    return mbd.Model(
        bodies=bodies, joints=joints, gravity=(0, 0, -GRAVITY), flexible=[mbd.Flexible("bar", mesh=mesh)]
    )


@pytest.mark.parametrize("is_driven", [False, True])
@pytest.mark.parametrize("share", [0.25, 0.6, 1.6])
def test_the_bearings_carry_half_the_weight_at_any_share_of_the_critical_speed(share, is_driven):
    result = mbd.simulate(shaft(share * CRITICAL, is_driven), end=0.02)
    assert result["right.force.z"] == pytest.approx(MASS * GRAVITY / 2, rel=2e-3)
    sag = 5 / 384 * GRAVITY / BEAM_RATE**2
    assert result["bar.deflection"] == pytest.approx(sag, rel=0.01)


def test_a_shaft_that_is_speeding_up_starts_with_its_sag_too():
    speed = 0.8 * CRITICAL
    model = shaft(speed, is_driven=True).with_joint(
        "motor", drive=mbd.Drive(position=f"{speed} * t + 500 * t^2")
    )
    assert mbd.simulate(model, end=0.01)["right.force.z"] == pytest.approx(MASS * GRAVITY / 2, rel=0.1)
