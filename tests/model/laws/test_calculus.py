"""Derivatives, breakpoints, jumps and time scales."""

import cmath
import math
import random
import re
from itertools import pairwise
from math import pi

import numpy as np
import pytest
from scipy.integrate import solve_ivp

from freecad_mbd.errors import InputError
from freecad_mbd.model.laws import Moves, Segment, Table, as_expression, clamp, variable
from freecad_mbd.model.laws.discontinuities import find_discontinuities

STATE = {"position": "m", "velocity": "m/s"}


def law(text):
    return as_expression(text, None, STATE)


ANALYTIC = {
    f"{name}(t*t/3)": lambda z, name=name: getattr(cmath, name)(z * z / 3)
    for name in "sin cos tan asin acos atan sinh cosh tanh exp log log10 sqrt".split()  # noqa: SIM905
} | {
    "t^t": lambda z: z**z,
    "2^-t * t^2.5": lambda z: 2**-z * z**2.5,
    "(1 - t)/(2 + t^3)": lambda z: (1 - z) / (2 + z**3),
    "atan2(t^2, 3 - t)": lambda z: cmath.atan(z * z / (3 - z)),
    "t/(2 + exp(3*t)) + 1/cosh(2*t)": lambda z: z / (2 + cmath.exp(3 * z)) + 1 / cmath.cosh(2 * z),
    "abs(-t^3) + max(t, 5) + mod(t^2, 0.5)": lambda z: z**3 + 5 + z * z - 0.5,
}


@pytest.mark.parametrize("text", ANALYTIC)
def test_derivatives_match_cauchys_integral(text):
    time, radius = 0.8, 0.2
    series = np.fft.fft([ANALYTIC[text](time + radius * cmath.exp(2j * pi * k / 64)) for k in range(64)]) / 64
    expression = law(text)
    for order in range(4):
        expected = series[order].real * math.factorial(order) / radius**order
        assert expression(time) == pytest.approx(expected, rel=1e-10, abs=1e-11)
        expression = expression.derivative("t")


def test_partial_derivatives_and_composition():
    error = law("t^2") - variable("position")
    effort = clamp(10 * error - 2 * variable("velocity") + variable("state"), -5, 5)
    assert effort(1, 0.8, 0.25, state=1) == pytest.approx(2.5)
    assert effort.derivative("position")(1, 0.8, 0.25, state=1) == -10
    assert effort.derivative("position")(2, 0.8, 0.25, state=1) == 0
    assert effort.substitute("position", law("t")).variables == {"time", "velocity", "state"}
    assert law("3*t^2 + x").derivative().derivative().value == 6


def test_derivatives_are_defined_where_the_law_is_flat():
    assert law("max(x, 0)^1.5").derivative("position").derivative("position")(0, -1) == 0
    times = np.linspace(0, 2, 4001)
    steep = law("1/(1 + exp(-1000*(t - 1)))").derivative()
    with np.errstate(over="ignore"):
        assert steep(times) == pytest.approx(250 / np.cosh(500 * (times - 1)) ** 2, abs=1e-10)
    assert np.isfinite(steep.derivative()(times)).all()


def test_derivatives_do_not_blow_up():
    text = "t"
    for _ in range(18):
        text = f"smoothstep(tan({text})/t)"
    expression = law(text)
    assert len(list(expression.derivative().derivative().nodes())) < 12 * len(list(expression.nodes()))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("t^3 + sin(t)", []),
        ("if(t > 2 s, 1, 0) + step(t - 0.1) + abs(t - 1/3)", [0.1, 1 / 3, 2]),
        ("abs(sin(pi*t))", [1, 2]),
        ("min(t^2, 2)", [math.sqrt(2)]),
        ("mod(t, 0.7)", [0.7, 1.4, 2.1, 2.8]),
        ("floor(t^2/2)", np.sqrt([2, 4, 6, 8])),
        ("step(1e-12 - (t - 1.2345)^2)", [1.2345 - 1e-6, 1.2345 + 1e-6]),
        ("step(1e-7 - abs(t - 1.2345))", [1.2345 - 1e-7, 1.2345, 1.2345 + 1e-7]),
        ("sign(sin(2000*pi*t))", np.arange(1, 6000) / 2000),
        ("step(sin(t) - 0.999999999)", [math.asin(0.999999999), pi - math.asin(0.999999999)]),
        ("sqrt((t - 1.1)^2)", [1.1]),
        ("abs(x) + step(v - t) + x * step(t - 1)", [1]),
    ],
)
def test_breakpoints(text, expected):
    assert find_discontinuities(law(text), 3).breakpoints() == pytest.approx(expected, rel=2e-12)


def test_round_breakpoints_are_exact():
    assert find_discontinuities(
        law("(t > 0.3) + (t >= 700 ms) + step(3*t - 3.3) + (t > 0) + (t > 2)"), 2
    ).breakpoints() == [
        0.3,
        0.7,
        1.1,
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("abs(t - 1) + smoothstep(t, 0.5, 0.500001) + sqrt(abs(t - 2))", []),
        ("if(t < 1, t^2, 2*t - 1)", []),
        ("floor(t) + mod(t, 1)", []),
        ("1000*t + 1 um * step(t - 1)", [(1, 1e-6)]),
        ("if(t > 0, 2, 0)", [(0, 2)]),
        ("mod(t, 1.25)", [(1.25, -1.25), (2.5, -1.25)]),
        ("atan2(sin(2*t), cos(2*t))", [(pi / 2, -2 * pi)]),
    ],
)
def test_jumps(text, expected):
    assert np.ravel(find_discontinuities(law(text), 3).jumps()) == pytest.approx(np.ravel(expected), rel=1e-3)


@pytest.mark.parametrize(("text", "time"), [("tan(t)", pi / 2), ("1/(t - 1.1)", 1.1), ("(t - 1.1)^-2", 1.1)])
def test_a_pole_is_a_jump(text, time):
    assert [at for at, _ in find_discontinuities(law(text), 3).jumps()] == pytest.approx([time])


def integral(expression, end):
    """As the engine integrates: from breakpoint to breakpoint, with a cap on the step."""
    total, steps = 0.0, 0
    for start, stop in pairwise([0, *find_discontinuities(expression, end).breakpoints(), end]):
        cap = find_discontinuities(expression, end).time_scale
        run = solve_ivp(
            lambda t, _: [expression(t)], (start, stop), [0], "DOP853", max_step=cap, rtol=1e-8, atol=1e-13
        )
        total, steps = total + run.y[0, -1], steps + len(run.t)
    return total, steps


SPIKE = np.concatenate([np.arange(7), 6.3 + 1e-4 * np.arange(-2, 3), [8, 9, 10]])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("pulse", "area"),
    [
        ("exp(-((t - 6.3)/50 ms)^2)", 0.05 * math.sqrt(pi)),
        ("exp(-((t - 6.3)/10 us)^2)", 1e-5 * math.sqrt(pi)),
        ("2^(-((t - 6.3)/1 ms)^2)", 1e-3 * math.sqrt(pi / math.log(2))),
        ("tanh((t - 6.3)/1e-5) - tanh((t - 6.301)/1e-5)", 0.002),
        ("1/cosh(1e4*(t - 6.3))^2", 2e-4),
        ("1/(1 + (1e5*(t - 6.3))^4)", 1e-5 * pi / math.sqrt(2)),
        ("max(0, 1 - (1e3*(t - 6.3))^2)", 4e-3 / 3),
        ("sin(pi*t/10)^20000", 10 * math.comb(20000, 10000) / 2**20000),
        ("step(t - 6.3)*step(6.4 - t)", 0.1),
        (Table(SPIKE, 1.0 * (SPIKE == 6.3), interpolation="monotone"), 1e-4),
    ],
)
def test_no_pulse_is_stepped_over_and_none_slows_the_whole_run(pulse, area):
    total, steps = integral(law(pulse), 10)
    assert total == pytest.approx(area, rel=1e-6)
    assert steps < 2100


def test_time_scale():
    assert find_discontinuities(law("1 + t - t^3 + sin(x)"), 10).time_scale == math.inf
    assert find_discontinuities(law("sin(2*pi*50*t)"), 10).time_scale == pytest.approx(1 / 200)
    assert find_discontinuities(law("sin(t^2)"), 10).time_scale == pytest.approx(pi / 40, rel=0.01)
    quick = Moves([Segment("cycloidal", travel=1, duration=1e-4), Segment("dwell", duration=5)])
    assert find_discontinuities(law(quick), 10).time_scale > 1


def test_too_many_switches_are_refused():
    for text in ("sin(1e12*t)", "floor(1e12*t)"):
        with pytest.raises(InputError, match="too often"):
            find_discontinuities(law(text), 1).breakpoints()


@pytest.mark.slow
def test_random_laws_are_unbroken_between_their_breakpoints():
    rng = random.Random(4)
    forms = ["abs(#)", "min(#, #)", "step(#)", "floor(2*#)", "mod(#, 0.7)", "sin(3*#)", "(# - #)", "(# * #)"]

    def grow(depth):
        if depth == 0:
            return f"({rng.uniform(-1, 1):.2f}*t + {rng.uniform(-1, 1):.2f})"
        return re.sub("#", lambda _: grow(depth - 1), rng.choice(forms))

    times = np.linspace(1e-6, 3 - 1e-6, 30001)
    broken = 0
    for _ in range(60):
        expression = law(grow(3))
        slope = expression.derivative()(times)
        unexplained = np.diff(expression(times)) - np.diff(times) * (slope[1:] + slope[:-1]) / 2
        is_cut = np.diff(np.searchsorted(find_discontinuities(expression, 3).breakpoints(), times)) > 0
        assert abs(unexplained[~is_cut]).max() < 1e-7
        jumps = np.zeros(len(times) + 1)
        for time, size in find_discontinuities(expression, 3).jumps():
            jumps[np.searchsorted(times, time)] += size
        assert unexplained == pytest.approx(jumps[1:-1], abs=5e-3)
        broken += jumps.any()
    assert broken > 10
