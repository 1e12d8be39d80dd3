"""Moves and tables as laws, and laws as parameters."""

import json
from math import pi

import numpy as np
import pytest
from scipy.integrate import cumulative_trapezoid
from scipy.interpolate import PchipInterpolator, make_interp_spline

from freecad_mbd.errors import InputError
from freecad_mbd.model.laws import LawKind, Moves, Segment, Table, as_expression
from freecad_mbd.model.laws.discontinuities import find_discontinuities

SLIDER = {"position": "m", "velocity": "m/s"}

# Peak velocity and acceleration of a unit move in unit time, from each profile's definition.
PEAKS = {
    "cycloidal": (2, 2 * pi),
    "trapezoid": (1.5, 4.5),
    "s_curve": (1.5, 6),
    "polynomial": (15 / 8, 10 / 3**0.5),
    "polynomial_4567": (35 / 16, 84 * 5**0.5 / 25),
    "cubic": (1.5, 6),
    "harmonic": (pi / 2, pi**2 / 2),
    "modified_sine": (4 * pi / (pi + 4), 4 * pi**2 / (pi + 4)),
    "modified_trapezoid": (2, 8 * pi / (pi + 2)),
}


@pytest.mark.parametrize("profile", PEAKS)
def test_profile(profile):
    segments = [Segment("dwell", duration=0.3), Segment(profile, travel=-400, duration=2)]
    position = as_expression(Moves(segments, unit="mm"), "m")
    velocity = position.derivative()
    acceleration = velocity.derivative()
    times = np.linspace(0.3, 2.3, 60001)
    assert position(np.array([-1, 0, 0.3, 1.3, 2.3, 99])) == pytest.approx([0, 0, 0, -0.2, -0.4, -0.4])
    assert abs(velocity(times)).max() == pytest.approx(0.2 * PEAKS[profile][0], rel=1e-7)
    assert abs(acceleration(times)).max() == pytest.approx(0.1 * PEAKS[profile][1], rel=1e-7)
    assert abs(cumulative_trapezoid(velocity(times), times, initial=0) - position(times)).max() < 1e-9
    assert find_discontinuities(position, 3).jumps() == find_discontinuities(velocity, 3).jumps() == []
    assert bool(find_discontinuities(acceleration, 3).jumps()) == (
        profile in ("trapezoid", "cubic", "harmonic")
    )


def test_a_cycloidal_lift_is_exact():
    height = as_expression(Moves([Segment("cycloidal", travel=0.5, duration=1)]), "m")
    times = np.linspace(0, 1, 101)
    assert height(times) == pytest.approx(0.5 * (times - np.sin(2 * pi * times) / (2 * pi)), abs=1e-15)
    assert 10 * (9.81 + height.derivative().derivative()(0.25)) == pytest.approx(129.52, abs=0.005)


def test_ramps_set_the_breakpoints():
    for ramp, expected in ((0.1, [0.2, 1.8, 2]), (0.5, [1, 2])):
        law = as_expression(Moves([Segment("trapezoid", travel=1, duration=2, ramp=ramp)]), "m")
        assert find_discontinuities(law, 5).breakpoints() == expected
        assert law.derivative()(1) == pytest.approx(0.5 / (1 - ramp))


def test_repeats_add_up_and_then_hold():
    index = [Segment("cycloidal", travel=60, duration=0.1), Segment("dwell", duration=0.2)]
    law = as_expression(Moves(index, unit="deg", cycles=100), "rad")
    assert np.degrees(law(np.array([0.05, 0.35, 29.75, 30, 1e3]))) == pytest.approx([30, 90, 5970, 6e3, 6e3])
    expected = np.sort([*(0.3 * np.arange(100) + 0.1), *(0.3 * np.arange(1, 101))])
    assert find_discontinuities(law, 40).breakpoints() == pytest.approx(expected, rel=1e-14)
    assert find_discontinuities(law, 40).jumps() == find_discontinuities(law.derivative(), 40).jumps() == []
    assert np.degrees(as_expression(Moves(index, unit="deg", periodic=True), "rad")(300.2)) == pytest.approx(
        60060
    )


def test_rounding_at_a_repeat_leaves_no_gap():
    law = as_expression(Moves([Segment("linear", travel=0.2, duration=0.1)], periodic=True), "m")
    assert law.derivative()(np.arange(1000) / 10) == pytest.approx(2)


X = np.array([0, 0.5, 0.7, 1.5, 2, 3])
Y = np.array([1, 2, 4, 4, -1, 1.0])


@pytest.mark.parametrize(
    ("options", "reference"),
    [
        ({"interpolation": "spline"}, make_interp_spline(X, Y)),
        ({"interpolation": "linear"}, make_interp_spline(X, Y, k=1)),
        ({"interpolation": "monotone"}, PchipInterpolator(X, Y)),
        ({"interpolation": "spline", "outside": "repeat"}, make_interp_spline(X, Y, bc_type="periodic")),
    ],
)
def test_interpolation(options, reference):
    law = as_expression(Table(1000 * X, Y, x_unit="ms", y_unit="kN", **options), "N")
    times = np.linspace(0.001, 2.999, 97)
    for order in range(3):
        assert law(times) == pytest.approx(1000 * reference(times, order), abs=1e-7)
        law = law.derivative()


@pytest.mark.parametrize(
    ("outside", "expected"), [("hold", [1, 1]), ("extend", [-1, 5]), ("zero", [0, 0]), ("repeat", [-1, -1])]
)
def test_outside_the_range(outside, expected):
    table = Table(X, Y, of="position", interpolation="linear", outside=outside)
    assert as_expression(table, "N", SLIDER)(0, np.array([-1, 5])) == pytest.approx(expected)


def test_a_table_keeps_its_slope_at_its_last_point():
    law = as_expression(Table(X, X**3), "m")
    assert law.derivative()(3) == pytest.approx(27)
    assert find_discontinuities(law, 4).breakpoints() == [3]
    assert np.ravel(find_discontinuities(law.derivative(), 4).jumps()) == pytest.approx([3, -27])


def test_a_run_that_ends_with_its_table_has_no_jump():
    assert find_discontinuities(as_expression(Table(X, X**3), "m").derivative(), 3).jumps() == []


def test_only_rough_knots_are_breakpoints():
    table = Table([0, 1, 2, 3], [0, 1, 2, 0], interpolation="linear")
    assert find_discontinuities(as_expression(table, "m"), 5).breakpoints() == [2, 3]


@pytest.mark.parametrize("interpolation", ["smooth", "spline", "monotone"])
def test_a_repeating_table_closes_smoothly(interpolation):
    law = as_expression(Table(X, Y, interpolation=interpolation, outside="repeat"), "m")
    assert law(X + 30) == pytest.approx(Y)
    assert find_discontinuities(law, 10).jumps() == find_discontinuities(law.derivative(), 10).jumps() == []


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Table([0, 1], [1]), "one y for each x"),
        (lambda: Table([0], [1]), "at least two"),
        (lambda: Table([0, 2, 1], [1, 2, 3]), "1 follows 2 at point 3"),
        (lambda: Table([0, 1], [1, np.nan]), "finite"),
        (lambda: Table([0, 1], [1, 2], outside="repeat"), "closes the cycle"),
        (lambda: Table([0, 1], [1, 2], y_unit="mmm"), "Did you mean 'mm'"),
        (lambda: LawKind("rad").clean(Table([0, 1], [1, 2], y_unit="rpm")), "in rpm, but .* an angle"),
        (lambda: LawKind("m").clean(Table([0, 1], [1, 2], x_unit="mm")), "time in mm"),
        (lambda: LawKind("m").clean(Table([0, 1], [1, 2], of="position")), "only depend on time"),
        (lambda: LawKind("m").clean(Moves([Segment("cubic", duration=1)], unit="deg")), "in deg"),
        (lambda: Moves([]), "at least one"),
        (lambda: Moves([Segment("cubic", duration=1)], cycles=1.5), "whole number"),
        (lambda: Segment("dwell", travel=1, duration=1), "no travel"),
        (lambda: Segment("cycloid", travel=1, duration=1), "Did you mean 'cycloidal'"),
        (lambda: Segment("cubic", travel=1, duration=0), "duration must be"),
        (lambda: Segment("cubic", travel=1, duration=1, ramp=0.2), "have a ramp"),
        (lambda: LawKind().clean({"x": [0, 1]}), "'y' is missing"),
        (lambda: LawKind().clean({"moves": []}), "'segments'"),
        (lambda: LawKind().clean([1, 2]), "a number, a formula, a table or moves"),
        (lambda: LawKind().clean(True), "must be a number"),
        (lambda: LawKind().clean(lambda t, x: 0), r"f\(t\) or f\(t, position, velocity\)"),
        (lambda: LawKind().clean(lambda t, x, v: 0), "only depend on time"),
        (lambda: LawKind().to_json(np.sin), "is a Python function, which cannot be saved"),
    ],
)
def test_refusal(make, message):
    with pytest.raises(InputError, match=message):
        make()


@pytest.mark.parametrize(
    "law",
    [
        2.5,
        "2 N/mm * x",
        Table(X, Y, of="velocity", outside="extend", x_unit="mm/s", y_unit="kN"),
        Moves([Segment("s_curve", travel=1, duration=2, ramp=0.2), Segment("dwell", duration=1)], cycles=3),
    ],
)
def test_laws_round_trip(law):
    kind = LawKind("N", ("position", "velocity"))
    assert kind.clean(json.loads(json.dumps(kind.to_json(kind.clean(law))))) == law
