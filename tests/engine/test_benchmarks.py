"""The benchmark problems against their reference solutions."""

import numpy as np
import pytest
from mechanisms import benchmark, moved, random_placement, vectors

import freecad_mbd as mbd

slow = pytest.mark.slow
SMOOTH = [
    "simple_pendulum",
    "double_four_bar",
    "bricard",
    pytest.param("andrews_squeezer", marks=slow),
    pytest.param("spatial_slider_crank", marks=slow),
    pytest.param("flyball_governor", marks=slow),
]


def error(name, tolerance, R=None, shift=None):
    model, problem = benchmark(name)
    R, shift = (np.eye(3), np.zeros(3)) if R is None else (R, shift)
    result = mbd.simulate(moved(model, R, shift), step=model.end_time / 10, tolerance=tolerance)
    assert result.constraint_error < 1e-11
    return max(
        np.linalg.norm((vectors(result, f"{probe}.")[1:] - shift) @ R - points, axis=1).max()
        for probe, points in problem["reference"]["positions"].items()
    )


@pytest.mark.parametrize("name", SMOOTH)
def test_fine_target(name):
    assert error(name, 1e-9) < benchmark(name)[1]["targets"]["fine"]


@slow
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", SMOOTH)
def test_fine_target_turned_and_shifted(name, seed):
    assert error(name, 1e-9, *random_placement(seed, 10.0**seed)) < benchmark(name)[1]["targets"]["fine"]


@slow
@pytest.mark.parametrize("tolerance", np.logspace(-4, -12, 17))
def test_double_four_bar_keeps_its_branch_at_any_tolerance(tolerance):
    fine = benchmark("double_four_bar")[1]["targets"]["fine"]
    assert error("double_four_bar", tolerance, *random_placement(7)) < max(2000 * tolerance, fine)


def test_incline_does_not_creep():
    result = mbd.simulate(benchmark("incline_stick")[0], end=100)
    assert not result["j1.position"].any() and not result["j1.velocity"].any()
    assert result["j1.stuck"].all() and not result.events


@pytest.mark.slow
def test_belt_oscillator():
    model, problem = benchmark("belt_oscillator")
    assert error("belt_oscillator", 1e-9) < 1e-7
    times = [event.time for event in mbd.simulate(model, tolerance=1e-9).events]
    assert times == pytest.approx([event["time"] for event in problem["reference"]["events"]], abs=1e-6)


def test_output_step_does_not_change_the_answer():
    model = benchmark("double_four_bar")[0]
    coarse, fine = (mbd.simulate(model, end=2, step=step) for step in (1, 0.0625))
    assert list(coarse["crank0.x"]) == list(fine["crank0.x"][::16])
