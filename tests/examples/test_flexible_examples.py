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
    # The rigid linkage's accelerations across the rod load it as a simply supported beam.
    angles = np.linspace(0, math.pi, 721)
    pin = crank * np.exp(1j * angles)
    wrist = pin.real + np.sqrt(length**2 - pin.imag**2)
    ends = -pin, np.gradient(np.gradient(wrist, angles), angles)
    at_pin, at_wrist = (line_mass * speed**2 * (end * length / (wrist - pin)).imag[:, None] for end in ends)
    s = np.linspace(0, 1, 101)  # from the wrist
    moments = length**2 / 6 * s * (1 - s) * (at_pin * (1 + s) + at_wrist * (2 - s))
    gain = 1 / (1 - speed**2 * line_mass * length**4 / (math.pi**4 * MODULUS * second_moment))
    sag = gain * 5 * abs(at_pin + at_wrist).max() / 2 * length**4 / (384 * MODULUS * second_moment)
    bending = gain * abs(moments).max() * depth / 2 / second_moment
    peaks = result.flexible["Rod"].peaks
    assert peaks["deflection"].value == pytest.approx(sag, rel=0.02)
    assert peaks["stress"].value == pytest.approx(bending + 2e6, rel=0.02)  # the pull is 400 N there
    place = math.dist(peaks["stress"].point, result.model.joint("WristPin").point) / length
    assert place == pytest.approx(s[abs(moments).max(axis=0).argmax()], abs=0.05)
    assert result.point_stress().range == pytest.approx(2 * bending, rel=0.02)
    assert not result.surprises and not result.warnings


def test_three_bearings_share_the_load_by_the_three_moment_equation():
    result = mbd.simulate(mbd.load(examples.path("three-bearings")))
    span, radius, overhang, wheel = 0.4, 0.01, 0.005, 10 * GRAVITY
    line_weight = DENSITY * GRAVITY * math.pi * radius**2
    shares = wheel * np.array([13, 22, -3]) / 32 + line_weight * span * np.array([3, 10, 3]) / 8
    loads = shares + line_weight * overhang * np.array([1, 0, 1])
    for name, load in zip(("Left", "Middle", "Right"), loads, strict=True):
        assert result[f"{name}.force.z"].mean() == pytest.approx(load, abs=0.002 * wheel)
        assert np.ptp(result[f"{name}.force.z"]) < 0.001 * wheel  # it starts still
    # The flywheel sinks by 23/1536 P L^3 / (E I), and by 1/192 w L^4 / (E I) of the shaft's weight.
    sag = (23 / 1536 * wheel + line_weight * span / 192) * span**3 / (MODULUS * math.pi * radius**4 / 4)
    assert result["Flywheel.z"].mean() == pytest.approx(-sag, rel=0.02)
    assert result["Shaft.deflection"].mean() == pytest.approx(sag, rel=0.05)
    moment = shares[0] * span / 4 - line_weight * (span / 4) ** 2 / 2
    found = result.point_stress("Shaft", (span / 4, 0, radius))
    assert found.range == pytest.approx(2 * moment / (math.pi * radius**3 / 4), rel=0.02)
    assert not result.undetermined and not result.surprises and not result.warnings


def test_the_shaft_in_tilting_rings_starts_still_at_half_its_critical_speed():
    model = mbd.load(examples.path("three-bearings")).with_joint("Left", drive=mbd.Drive(velocity=150))
    assert np.ptp(mbd.simulate(model, end=0.04)["Left.force.z"]) < 0.001 * 10 * GRAVITY
