"""The examples with flexible parts, against beam theory."""

import math

import numpy as np
import pytest

import freecad_mbd as mbd
from freecad_mbd import examples

pytestmark = pytest.mark.slow
MODULUS, DENSITY, GRAVITY = 210e9, 7850.0, 9.81


def test_the_rod_whips_as_a_beam_under_its_own_inertia():
    result = mbd.simulate(mbd.load(examples.path("whipping-rod")))
    length, depth, width, crank, speed = 0.4, 0.01, 0.02, 0.1, 40 * math.pi
    line_mass, second_moment = DENSITY * depth * width, width * depth**3 / 12
    load = line_mass * crank * speed**2
    gain = 1 / (1 - speed**2 * line_mass * length**4 / (math.pi**4 * MODULUS * second_moment))
    stress = gain * load * length**2 / (9 * math.sqrt(3)) * depth / 2 / second_moment
    peaks = result.flexible["Rod"].peaks
    assert peaks["deflection"].value == pytest.approx(
        gain * 0.00652 * load * length**4 / (MODULUS * second_moment), rel=0.03
    )
    assert peaks["stress"].value == pytest.approx(stress, rel=0.03)
    wrist = (math.hypot(crank, length), 0, 0)
    assert math.dist(peaks["stress"].point, wrist) / length == pytest.approx(0.577, abs=0.05)
    assert result.point_stress().range == pytest.approx(2 * stress, rel=0.03)
    assert not result.surprises and not result.warnings


def test_three_bearings_share_the_load_by_the_three_moment_equation():
    result = mbd.simulate(mbd.load(examples.path("three-bearings")))
    span, radius, overhang, wheel = 0.4, 0.01, 0.005, 10 * GRAVITY
    line_weight = DENSITY * GRAVITY * math.pi * radius**2
    shares = wheel * np.array([13, 22, -3]) / 32 + line_weight * span * np.array([3, 10, 3]) / 8
    loads = shares + line_weight * overhang * np.array([1, 0, 1])
    for name, load in zip(("Left", "Middle", "Right"), loads, strict=True):
        assert result[f"{name}.force.z"] == pytest.approx(load, abs=0.003 * wheel)
    moment = shares[0] * span / 4 - line_weight * (span / 4) ** 2 / 2
    found = result.point_stress("Shaft", (span / 4, 0, radius))
    assert found.range == pytest.approx(2 * moment / (math.pi * radius**3 / 4), rel=0.02)
    assert not result.undetermined and not result.surprises and not result.warnings
