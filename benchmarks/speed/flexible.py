"""The slider-crank with a flexible rod, against Exudyn and in statics."""

import time
from dataclasses import replace
from functools import partial

import flexible_cases

import freecad_mbd as mbd

from . import exudyn_flexible
from .exudyn_peer import Settings
from .rows import MOST_RUNS, Row, Unmeasured, cpu_time, duration, figure

DAMPING = 2.1715e-5  # s, times the stiffness
SAMPLES, MODES = 100, 8
TARGET = 0.01  # the largest error in the rod's bow, as a share of its peak
LEAST_RATIO = 2
TOLERANCE = 1e-4
# From a search over Exudyn 1.13's integrators, spectral radii, linear solvers, and Newton's tests and limits.
TUNED = Settings(
    "", 500, linear="EigenDense", tolerances=(1e-4, 100), modified_iterations=2, connector_derivative=False
)
CONVERGED = replace(TUNED, steps=6400, spectral_radius=0.95, tolerances=(1e-6, 1e-8), modified_iterations=8)


def ours(model, tolerance):
    """From the reduced Model to the Result, with its stresses."""
    start = time.process_time()
    result = mbd.simulate(model, step=model.end_time / SAMPLES, tolerance=tolerance)
    return flexible_cases.whip(result), time.process_time() - start


def whipping_rod():
    """Each is compared with its own converged answer, since Exudyn's body does not stiffen under load."""
    model = mbd.simulate(flexible_cases.slider_crank(stiffness_damping=DAMPING, starts="undeformed")).model
    theirs = partial(exudyn_flexible.solve, end=model.end_time, samples=SAMPLES, damping=DAMPING, modes=MODES)
    solvers = {"freecad_mbd": (partial(ours, model), TOLERANCE, 1e-8), "Exudyn": (theirs, TUNED, CONVERGED)}
    errors, times = [], {name: [] for name in solvers}
    for name, (solve, coarse, fine) in solvers.items():
        found, converged = solve(coarse)[0], solve(fine)[0]
        errors.append(abs(found - converged).max() / abs(converged).max())
        if errors[-1] > TARGET:
            raise Unmeasured(f"{name} is {100 * errors[-1]:.2g} % off on the whipping rod.")
    for _ in range(MOST_RUNS):  # they take turns, so that a busy spell slows both alike
        for name, (solve, coarse, _) in solvers.items():
            times[name] += [solve(coarse)[1] for _ in range(2)]
    own, peer = map(min, times.values())
    yield Row(
        "Whipping rod, two turns, to 1 %",
        f"{LEAST_RATIO}x Exudyn",
        f"{figure(peer / own)}x: {duration(own)}, {100 * errors[0]:.2f} % off; "
        f"Exudyn {duration(peer)}, {100 * errors[1]:.2f} % off",
        peer / own >= LEAST_RATIO,
    )


def static_sweep():
    model = flexible_cases.slider_crank().replace(gravity=(0, -9.81, 0), analysis="static")
    model = mbd.simulate(model, end=1e-6, step=1e-6).model
    yield Row("The same in statics, 501 poses", "", duration(cpu_time(lambda: mbd.simulate(model))))


MEASUREMENTS = whipping_rod, static_sweep
