"""Our half of the benchmark command. MuJoCo is not in the test environments."""

import numpy as np
import pytest

from benchmarks import accuracy
from benchmarks.speed import scale


def test_the_error_is_the_largest_distance_and_never_hides_a_nan():
    problem = {"reference": {"positions": {"a": [[0, 0, 0], [1, 0, 0]], "b": [[0, 0, 0], [0, 0, 0]]}}}
    positions = {"a": np.array([[0, 0, 1], [1, 3, 4]]), "b": np.zeros((2, 3))}
    assert accuracy.error_of(positions, problem) == 5
    positions["b"][0, 0] = np.nan
    assert accuracy.error_of(positions, problem) == np.inf


@pytest.mark.slow
def test_the_tolerance_that_is_found_meets_the_target_and_a_looser_one_does_not():
    problem = accuracy.read_problem("simple_pendulum")
    rung = accuracy.TOLERANCES.index(accuracy.loosest_tolerance(problem))
    looser, *rest = (
        accuracy.error_of(accuracy.solve(problem, tolerance)[0], problem)
        for tolerance in accuracy.TOLERANCES[rung - 1 : rung + 4]
    )
    assert max(rest) <= problem["targets"]["fine"] < looser


@pytest.mark.slow
def test_the_benchmark_of_scale_counts_evaluations():
    assert scale.seconds_per_evaluation(scale.chain(10)) > 0
