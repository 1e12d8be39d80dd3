"""The engine against the time-stepper, whose own convergence says how close they must be."""

from typing import NamedTuple

import numpy as np
from engine.random_mechanisms.stepper import step_through
from engine.random_mechanisms.trial import Budget

import freecad_mbd as mbd

SAMPLES = 10
FEWEST_STEPS, MOST_STEPS = 200, 12800
# A time-stepping that still changes by more than this when its step is halved is no reference yet.
WIDEST_SPREAD = 0.01


class Comparison(NamedTuple):
    """Distances are the largest of any body at any sample, in units of the mechanism's size."""

    difference: float  # between the engine and the finest time-stepping
    spread: float  # the larger change that the last two halvings of the step made

    @property
    def has_converged(self):
        return self.spread <= WIDEST_SPREAD

    @property
    def agrees(self):
        # At first order the error left is half of the spread. An impact falls anywhere within its
        # step, which makes that erratic, so up to twice the spread is allowed.
        return self.has_converged and self.difference <= 2 * self.spread + 1e-5


def compare(model, engine_model=None, most_steps=MOST_STEPS, seconds=120):
    """Halve the time-stepper's step until it has converged on the engine's answer, or never will."""
    length = 2 * max(np.sqrt(np.trace(body.inertia) / body.mass) for body in model.bodies if body.mass)

    def distance(first, second):
        shifts = np.linalg.norm(first[0] - second[0], axis=-1) / length
        return float((shifts + np.linalg.norm(first[1] - second[1], axis=(-2, -1)) / np.sqrt(8)).max())

    settings = {"step": model.end_time / SAMPLES, "tolerance": 1e-8, "progress": Budget(seconds)}
    result = mbd.simulate(engine_model or model, **settings)
    moves = np.stack([result.displacements(body.name)[1:] for body in model.bodies], axis=1)
    R = moves[..., :3, :3]
    centres = np.einsum("sbij,bj->sbi", R, [body.com for body in model.bodies]) + moves[..., :3, 3]
    steps, runs = FEWEST_STEPS, []
    while True:
        runs.append(step_through(model, steps, SAMPLES))
        steps *= 2
        if len(runs) >= 3:
            spread = max(distance(runs[-3], runs[-2]), distance(runs[-2], runs[-1]))
            comparison = Comparison(distance((centres, R), runs[-1]), spread)
            if comparison.agrees or steps > most_steps:
                return comparison
