"""The engine without numba."""

from .. import accuracy
from . import excavator
from .rows import Row, Unmeasured, duration, least, without_numba


def double_four_bar():
    problem = accuracy.read_problem("double_four_bar")
    tolerance = accuracy.loosest_tolerance(problem)

    def measure():
        positions, seconds = accuracy.solve(problem, tolerance)
        if tolerance is None or accuracy.error_of(positions, problem) > problem["targets"]["fine"]:
            raise Unmeasured("The double four-bar is not within 1e-6 m.")
        return seconds

    with without_numba():
        seconds = least(measure)
    yield Row("Without numba: double four-bar to 1e-6 m", "at most 2 s", duration(seconds), seconds <= 2)


def driven_excavator():
    reference = excavator.built_in_seconds()
    with without_numba():
        row = excavator.against_built_in("Without numba: the driven excavator", 1, reference)
    yield row


MEASUREMENTS = double_four_bar, driven_excavator
