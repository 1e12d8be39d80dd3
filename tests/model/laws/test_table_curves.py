"""By default a table stays between its rows, and yet a finely sampled motion keeps its accelerations."""

import numpy as np
import pytest

import freecad_mbd as mbd
from freecad_mbd.model.laws import Table, as_expression

TAU = 2 * np.pi


def beyond_rows(x, y, **options):
    """How far the law leaves the range of the two rows beside it, as a share of the table's range."""
    x, y = np.array(x, float), np.array(y, float)
    law = as_expression(Table(x, y, **options), "N")
    assert law(x) == pytest.approx(y, abs=1e-9 * np.ptp(y))
    values = law(np.linspace(x[:-1], x[1:], 41))
    low, high = np.minimum(y[:-1], y[1:]), np.maximum(y[:-1], y[1:])
    return max((values - high).max(), (low - values).max()) / np.ptp(y)


@pytest.mark.parametrize(
    ("x", "y"),
    [
        ([0, 1, 1.01, 2, 2.01, 3], [0, 0, 100, 100, 0, 0]),
        ([0, 8, 10], [0, 1.5, 12]),
        ([0, 1, 2, 3], [0, 100, 100, 0]),
        ([0, 2000, 3000], [2.5, 2.4, 0]),
        (range(40), [0] * 20 + [100] * 20),
        (range(41), np.minimum(range(41), 20)),
        (range(41), np.maximum(0, np.sin(np.arange(41) * TAU / 40))),
    ],
)
def test_steps_and_corners_stay_between_their_rows(x, y):
    assert beyond_rows(x, y) < 1e-9


@pytest.mark.parametrize("outside", ["hold", "repeat"])
def test_random_tables_stay_between_their_rows(outside):
    rng = np.random.default_rng(4)
    for _ in range(100):
        count = rng.integers(3, 25)
        y = rng.integers(0, 4, count) if rng.random() < 0.5 else rng.normal(size=count)
        y[[0, 1, -1]] = 0, 1, 0
        assert beyond_rows(np.cumsum(10 ** rng.uniform(-2, 0, count)), y, outside=outside) < 1e-9


@pytest.mark.parametrize("rows", [24, 37, 100, 1001])
@pytest.mark.parametrize("phase", [0, 0.3, 1.55, TAU / 4])
@pytest.mark.parametrize("outside", ["hold", "repeat"])
def test_a_sampled_wave_keeps_its_acceleration(rows, phase, outside):
    rows = rows if outside == "repeat" else 3 * rows  # a free end is as good with a third of the step
    x, t = np.linspace(0, 1, rows), np.linspace(0, 1, 3001)
    law = as_expression(Table(x, np.sin(TAU * x + phase), outside=outside), "m")
    assert law.derivative().derivative()(t) / TAU**2 == pytest.approx(-np.sin(TAU * t + phase), abs=0.01)


@pytest.mark.parametrize(
    ("formula", "rows"),
    [
        ("clamp(t - 1, 0, 1) - sin(2*pi*clamp(t - 1, 0, 1))/(2*pi)", 301),
        ("clamp(t - 1, 0, 1) - sin(2*pi*clamp(t - 1, 0, 1))/(2*pi)", 800),
        ("t - sin(2*pi*t)/(2*pi)", 200),
        ("10*(t/3)^3 - 15*(t/3)^4 + 6*(t/3)^5", 101),
        ("sin(3*t) + 0.3*sin(11*t)", 300),
        ("exp(-2*t)*cos(9*t)", 300),
        ("exp(-((t - 1.5)/0.2)^2)", 300),
        ("sin(pi*t)^4", 300),
    ],
)
def test_a_sampled_motion_keeps_its_acceleration(formula, rows):
    exact, x, t = as_expression(formula, "m"), np.linspace(0, 3, rows), np.linspace(0, 3, 5001)
    wanted, found = (
        law.derivative().derivative()(t) for law in (exact, Table(x, exact(x)).expression("m", {}))
    )
    assert found == pytest.approx(wanted, abs=0.01 * abs(wanted).max())


def test_a_step_does_not_ring_through_a_ramp():
    law = as_expression(Table(range(12), [0, 1, 2, 3, 4, 5, 50, 51, 52, 53, 54, 55]), "m")
    assert law.derivative()(np.r_[np.linspace(0, 4, 30), np.linspace(7, 11, 30)]) == pytest.approx(1)


def test_a_pulse_of_force_gives_its_impulse():
    pulse = Table([0, 1, 1.01, 2, 2.01, 3], [0, 0, 100, 100, 0, 0])
    guide = mbd.Prismatic("s", bodies=("ground", "b"), point=(0, 0, 0), axis=(1, 0, 0))
    model = mbd.Model(
        bodies=[mbd.Body("b", mass=1)], joints=[guide], forces=[mbd.Effort("f", joint="s", effort=pulse)]
    )
    result = mbd.simulate(model, end=3)
    assert result["s.velocity"][-1] == pytest.approx(100, rel=1e-6)
    assert result["f.effort"].min() > -1e-9
