"""Models to linearise, and ways to compare them."""

import math

import numpy as np
import pytest
from mechanisms import DOWN, ORIGIN, bar, block, pin, slider

import freecad_mbd as mbd

HERTZ = np.array([0.03, 0.4, 1.7, 23.0])
S = 1j * math.tau * HERTZ


def close(found, expected, tolerance=1e-8):
    """To a share of the greatest entry."""
    expected = np.asarray(expected)
    assert np.shape(found) == expected.shape
    assert found == pytest.approx(expected, abs=tolerance * abs(expected).max(initial=0.0) + 1e-14)


def has_gains(linear, *expected, tolerance=1e-8):
    """From the first input to each output, at each of S."""
    found = linear.response(HERTZ)[:, :, 0].T
    assert found == pytest.approx(np.array([gain + 0 * S for gain in expected]), rel=tolerance)


def has_poles(linear, expected, tolerance=1e-8):
    close(np.poly(linear.poles), np.poly(expected), tolerance)


def push(joint="rail", effort=0, name="push"):
    return mbd.Effort(name, joint=joint, effort=effort)


def cart(*forces, mass=2.0, gravity=ORIGIN, **rail):
    joints = [slider("rail", "ground", "cart", **rail)]
    return mbd.Model(bodies=[block("cart", mass)], joints=joints, forces=forces, gravity=gravity)


def spring(stiffness, damping=0.0, body="cart", other="ground", ends=(-1, 0), **more):
    points = [(end, 0, 0) for end in ends]
    return mbd.SpringDamper(bodies=(other, body), points=points, stiffness=stiffness, damping=damping, **more)


def pid(proportional, integral, derivative, target=0, joint="rail", **more):
    gains = {"proportional": proportional, "integral": integral, "derivative": derivative}
    return mbd.Servo("servo", joint=joint, target=target, **gains, **more)


def cart_and_pole():
    """A cart of 2 kg, and an upright rod of 0.5 kg and 1 m."""
    return mbd.Model(
        bodies=[block("cart", 2), bar("pole", ORIGIN, (0, 1), 0.5)],
        joints=[slider("rail", "ground", "cart"), pin("hinge", "cart", "pole")],
        forces=[push()],
        gravity=DOWN,
    )


def level_rod(*forces, **more):
    """2 kg and 1 m, so its inertia is 2/3 kg m^2 and its weight's moment G."""
    joints = [pin("pin", "ground", "rod", **more)]
    return mbd.Model(bodies=[bar("rod", ORIGIN, (1, 0), 2)], joints=joints, forces=forces, gravity=DOWN)
