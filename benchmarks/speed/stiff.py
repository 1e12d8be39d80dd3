"""Free bodies on hard bushings, against Exudyn."""

import time
from dataclasses import replace
from functools import partial

import numpy as np
from stiff_models import cantilever, compliant_four_bar, tower

import freecad_mbd as mbd

from . import exudyn_bushings
from .exudyn_peer import Settings
from .rows import Row, Unmeasured, cpu_time, duration, figure

SAMPLES = 500  # as on our defaults
TOLERANCES = 1e-2, 1e-3, 1e-4, 1e-5, 1e-6
CONVERGED = 1e-8
LEAST_RATIO = 2
ROUNDS = 3
# From a search over Exudyn 1.13's nodes, integrators, linear solvers and Newton parameters.
SPARSE = Settings("euler", 2000, linear="EigenSparse", tolerances=(0.1, 1), connector_derivative=False)
DENSE = replace(SPARSE, spectral_radius=0.3, linear="EigenDense", tolerances=(1e-6, 1e-5))


def ours(model, tolerance):
    """As exudyn_bushings.solve."""
    start = time.process_time()
    result = mbd.simulate(model, step=model.end_time / SAMPLES, tolerance=tolerance)
    position = np.transpose([result[f"{model.bodies[-1].name}.{axis}"] for axis in "xyz"])
    return (position, result[f"{model.forces[0].name}.force"]), time.process_time() - start


def error_of(answer, converged):
    """The larger of the position's, as a share of its travel, and the force's, as a share of its peak."""
    (position, force), (true_position, true_force) = answer, converged
    if len(force) < len(true_force):
        return np.inf
    travel = abs(true_position - true_position[0]).max()
    return max(abs(position - true_position).max() / travel, abs(force - true_force).max() / true_force.max())


def compare(work, model, peers):
    """`peers` has Exudyn's settings for each limit of the error."""
    converged = ours(model, CONVERGED)[0]
    runs = {tolerance: ours(model, tolerance) for tolerance in TOLERANCES}
    errors = {tolerance: error_of(answer, converged) for tolerance, (answer, _) in runs.items()}
    for limit, settings in peers.items():
        meeting = [own for own in TOLERANCES if all(errors[fine] <= limit for fine in errors if fine <= own)]
        theirs = partial(exudyn_bushings.solve, model, settings, SAMPLES)
        if not meeting or error_of(theirs()[0], converged) > limit:
            raise Unmeasured(f"{'Exudyn' if meeting else 'freecad_mbd'} misses {limit:g} on: {work}.")
        own, peer = np.min([(ours(model, meeting[0])[1], theirs()[1]) for _ in range(ROUNDS)], axis=0)
        measured = f"{figure(peer / own)}x: {duration(own)}; Exudyn {duration(peer)}"
        yield Row(
            f"{work}, to {100 * limit:g} %", f"{LEAST_RATIO}x Exudyn", measured, peer / own >= LEAST_RATIO
        )
    measured = f"{duration(runs[model.tolerance][1])}, {errors[model.tolerance]:.0e} off"
    yield Row("The same on the default tolerance", "", measured)


def ringing_cantilever():
    peers = {1e-2: SPARSE, 1e-3: replace(SPARSE, steps=6000, spectral_radius=0.95)}
    return compare("Cantilever of 300 stiff freedoms", cantilever(50), peers)


def swaying_tower():
    peers = {1e-2: SPARSE, 1e-3: replace(SPARSE, steps=6500)}
    return compare("Tower of 288 stiff freedoms", tower(2, 12), peers)


def four_bar_on_bushings():
    return compare("Four-bar on bushings", compliant_four_bar(), {1e-2: DENSE})


def long_cantilever():
    seconds = cpu_time(partial(mbd.simulate, cantilever(500)))
    yield Row("Cantilever of 3,000 stiff freedoms, on the default tolerance", "", duration(seconds))


MEASUREMENTS = ringing_cantilever, swaying_tower, four_bar_on_bushings, long_cantilever
