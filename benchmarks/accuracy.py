"""How closely, and how fast, `simulate` solves a benchmark problem."""

import json
import math
import time
from functools import cache
from pathlib import Path

import numpy as np

import freecad_mbd as mbd

PROBLEMS = Path(__file__).parent / "problems"

RUNGS_PER_DECADE = 4
TOLERANCES = [
    10 ** (-rung / RUNGS_PER_DECADE) for rung in range(2 * RUNGS_PER_DECADE, 12 * RUNGS_PER_DECADE + 1)
]


def read_problem(name):
    return json.loads((PROBLEMS / f"{name}.json").read_text(encoding="utf-8"))


def error_of(positions, problem):
    """The largest distance of a probe from its reference, m."""
    reference = problem["reference"]["positions"]
    distances = [np.linalg.norm(positions[name] - np.array(reference[name]), axis=1) for name in reference]
    return float(np.nan_to_num(np.max(distances), nan=math.inf))


def load(problem):
    return mbd.load(PROBLEMS / f"{problem['name']}.json")


def solve(problem, tolerance, model=None):
    """Return each probe's positions at the reference times, and the CPU seconds from Model to positions.

    Unless a model is given, it is a new one, which has yet to be laid out.
    """
    model = model or load(problem)
    start = time.process_time()
    result = mbd.simulate(model, step=problem["reference"]["times"][0], tolerance=tolerance)
    positions = {
        name: np.column_stack([result[f"{name}.{axis}"][1:] for axis in "xyz"])
        for name in problem["reference"]["positions"]
    }
    return positions, time.process_time() - start


def loosest_meeting(target, error_at):
    """The loosest tolerance for which `error_at(tolerance)` is within the target, or None.

    Errors can cancel by luck, so every tolerance down to a hundredth of it must meet the target too.
    """

    @cache
    def meets_target(tolerance):
        try:
            return error_at(tolerance) <= target
        except mbd.SolveError:
            return False

    for rung, tolerance in enumerate(TOLERANCES):
        if all(map(meets_target, TOLERANCES[rung : rung + 2 * RUNGS_PER_DECADE + 1])):
            return tolerance
    return None


def loosest_tolerance(problem, level="fine"):
    return loosest_meeting(
        problem["targets"][level], lambda tolerance: error_of(solve(problem, tolerance)[0], problem)
    )
