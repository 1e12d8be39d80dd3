"""One run of the engine under a CPU budget, and what came of it."""

import re
import time
from typing import NamedTuple

from engine.random_mechanisms.checker import violations

import freecad_mbd as mbd

HANG = "It does not finish within its CPU budget."


class Outcome(NamedTuple):
    result: object  # partial after an error, or None
    error: str
    violations: list
    seconds: float

    @property
    def cause(self):
        """The error's first sentence without its names and numbers, so that like errors are equal."""
        text = re.sub(r"'[^']*'((, | and )'[^']*')*", "'...'", self.error.split(". ")[0].rstrip("."))
        return re.sub(r"-?\d[\d.]*(e[-+]?\d+)?", "#", text)


class Budget:
    """A progress callback that cancels a run after some CPU seconds, not counting compilation."""

    def __init__(self, seconds):
        self.seconds, self.start = seconds, time.process_time()
        self.was_compiling = False

    @property
    def spent(self):
        return time.process_time() - self.start

    def __call__(self, share, text):
        if self.was_compiling:
            self.start = time.process_time()
        self.was_compiling = text.startswith("Compiling")
        return self.spent > self.seconds


def attempt(model, seconds, check=violations):
    """Run and check a model. Errors that the package does not raise on purpose are not caught."""
    budget, result, error = Budget(seconds), None, ""
    try:
        result = mbd.simulate(model, progress=budget)
    except mbd.Cancelled as cancelled:
        result, error = cancelled.result, HANG
    except mbd.SolveError as failure:
        result, error = failure.result, str(failure)
    except mbd.InputError as refusal:
        error = str(refusal)
    spent = budget.spent
    return Outcome(result, error, [] if result is None else check(model, result), spent)
