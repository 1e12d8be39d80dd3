"""The smooth problems against the faster of MuJoCo and Exudyn, at the same accuracy."""

from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from statistics import geometric_mean

from .. import accuracy
from . import exudyn_peer, mujoco_peer
from .plot import work_precision
from .rows import MOST_RUNS, Row, Unmeasured, duration, figure, first_and_again

OURS, AGAIN = "freecad_mbd", "freecad_mbd, on the same model again"
PEERS = {"MuJoCo": mujoco_peer, "Exudyn": exudyn_peer}
SCORED = "double_four_bar", "andrews_squeezer", "bricard", "spatial_slider_crank", "flyball_governor"
PROBLEMS = {name: accuracy.read_problem(name) for name in (*SCORED, "simple_pendulum")}
TURN = 0.02  # s; a short run is repeated for this long, so that the others have not emptied its caches
PLOT = Path("out", "work-precision.png")


def race(problem, solvers, patience):
    """The error and least time of each. They take turns, so that a busy spell slows all alike."""
    errors, times = {}, {key: [] for key in solvers}
    for _ in range(MOST_RUNS):
        for key, solve in solvers.items():
            turn_ends = min(patience, sum(times[key]) + TURN)
            while sum(times[key]) < turn_ends:
                positions, seconds = solve()
                errors[key] = accuracy.error_of(positions, problem)
                times[key].append(seconds)
    return {key: (errors[key], min(times[key])) for key in solvers}


@cache
def at_level(name, level):
    problem = PROBLEMS[name]
    tolerance = accuracy.loosest_tolerance(problem, level)
    if tolerance is None:
        raise Unmeasured(f"No tolerance meets the {level} target of {name}.")
    solvers = {title: partial(peer.solve, problem, peer.TUNED[name][level]) for title, peer in PEERS.items()}
    ours = partial(accuracy.solve, problem, tolerance)
    results = race(
        problem, {OURS: ours, AGAIN: partial(ours, accuracy.load(problem)), **solvers}, patience=1.0
    )
    for title, (error, _) in results.items():
        if error > problem["targets"][level]:
            raise Unmeasured(f"{title} is {error:.1e} m off on {name}, which misses the {level} target.")
    return results


def compare(level, least_each, least_mean):
    ratios = []
    for name, problem in PROBLEMS.items():
        times = {title: seconds for title, (_, seconds) in at_level(name, level).items()}
        ratio = min(times[title] for title in PEERS) / times[OURS]
        theirs = ", ".join(f"{title} {duration(times[title])}" for title in PEERS)
        limit = f"{problem['targets'][level]:.0e}".replace("e-0", "e-")
        ours = first_and_again(times[OURS], times[AGAIN])
        row = Row(f"`{name}` to {limit} m", "", f"{figure(ratio)}x: {ours}; {theirs}")
        if name in SCORED:
            ratios.append(ratio)
            row = row._replace(target=f"{least_each}x the faster peer", met=ratio >= least_each)
        yield row
    mean = geometric_mean(ratios)
    work = f"Geometric mean at `{level}`, without the pendulum"
    yield Row(work, f"{least_mean}x the faster peer", f"{figure(mean)}x", mean >= least_mean)


def fine():
    return compare("fine", 10, 20)


def coarse():
    return compare("coarse", 1, 3)


def curves_of(name):
    """Ours over its tolerances. A peer's are its two tuned settings, and the coarse one with more steps."""
    problem = PROBLEMS[name]
    solvers = {10.0**-power: partial(accuracy.solve, problem, 10.0**-power) for power in range(4, 12)}
    curves = {OURS: [*race(problem, solvers, patience=0.05).values()]}
    for title, peer in PEERS.items():
        tuned = peer.TUNED[name]["coarse"]
        solvers = {k: partial(peer.solve, problem, replace(tuned, steps=k * tuned.steps)) for k in (2, 4)}
        curves[title] = [*race(problem, solvers, patience=0.05).values()]
    for title, points in curves.items():
        points += [at_level(name, level)[title] for level in ("coarse", "fine")]
    return curves


def plot():
    PLOT.parent.mkdir(exist_ok=True)
    work_precision([(name, problem["targets"], curves_of(name)) for name, problem in PROBLEMS.items()], PLOT)
    yield Row("Work against precision", "", f"`{PLOT}`")


MEASUREMENTS = fine, coarse, plot
