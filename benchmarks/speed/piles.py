"""Balls that fall into a tray, beside MuJoCo at the same overlap, and ten times as many."""

import time

from solid_cases import MM
from sphere_piles import deepest_overlap, drawn_tray, listed_tray

import freecad_mbd as mbd

from . import mujoco_solids
from .mujoco_solids import Settings
from .rows import Row, Unmeasured, duration, figure

COUNT, MANY = 200, 2000
TOLERANCE = 1e-4  # the coarsest that counts; MuJoCo needs minutes for the overlap of the default
FIRST_STEP, MOST_TRIES = 2e-4, 4
SAME_OVERLAP = 1.1  # MuJoCo may overlap by so many times as much


def timed(model, count):
    """The CPU time, and the deepest overlap at a sample."""
    start = time.process_time()
    result = mbd.simulate(model)
    return time.process_time() - start, deepest_overlap(result, count)


def shown(seconds, overlap):
    return f"{duration(seconds)}, overlap {figure(overlap / MM)} mm"


def in_mujoco(model, allowed):
    """The same, at about the longest step that keeps an overlap. That is in proportion to its step."""
    step = FIRST_STEP
    for _ in range(MOST_TRIES):
        settings = Settings(step, "Euler", impedance=0.9, cone="pyramidal", solver="CG", precision=1e-2)
        run = mujoco_solids.solve(model, settings)
        overlap = deepest_overlap(run, COUNT)
        if 0.85 * allowed <= overlap <= SAME_OVERLAP * allowed:
            return run.seconds, overlap
        step *= allowed / overlap
    raise Unmeasured("No step gives MuJoCo the same overlap.")


def trays():
    mbd.simulate(drawn_tray(4, end=0.01))
    drawn = drawn_tray(COUNT, tolerance=TOLERANCE)
    ours = {"as solids": timed(drawn, COUNT)}
    ours["with simple contacts between all pairs"] = timed(listed_tray(COUNT, tolerance=TOLERANCE), COUNT)
    theirs = in_mujoco(drawn, max(overlap for _, overlap in ours.values()))
    for form, (seconds, overlap) in ours.items():
        measured = f"{figure(theirs[0] / seconds)}x: {shown(seconds, overlap)}; MuJoCo {shown(*theirs)}"
        yield Row(f"{COUNT} balls in a tray, {form}", "2x MuJoCo", measured, theirs[0] >= 2 * seconds)
    yield Row("As solids, on the default tolerance", "", shown(*timed(drawn_tray(COUNT), COUNT)))
    seconds, overlap = timed(drawn_tray(MANY, tolerance=TOLERANCE), MANY)
    growth = seconds / ours["as solids"][0]
    yield Row(
        f"{MANY:,} balls", "13 times the cost", f"{figure(growth)}x: {shown(seconds, overlap)}", growth <= 13
    )


MEASUREMENTS = (trays,)
