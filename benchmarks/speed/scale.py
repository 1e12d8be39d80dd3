"""How time and memory grow with the number of bodies."""

import math
import time
import tracemalloc
from functools import partial
from itertools import pairwise

import numpy as np
from mechanisms import DOWN, bar, parallelogram, parallelogram_angle, pin

import freecad_mbd as mbd
from freecad_mbd.engine.event_stepper import EventDrivenStepper
from freecad_mbd.engine.state import State
from freecad_mbd.engine.stepper import StepperOptions
from freecad_mbd.engine.system import System

from .rows import Row, Unmeasured, cpu_time, duration, figure, in_new_process, least, peak_bytes

SIZES = 10, 100, 1000
MOST_GROWTH = 13


def chain(count):
    """Rods of 1 m that hang from each other in a zigzag, on pins whose axes are not parallel."""
    points = [(0.6 * (i % 2), -0.8 * i) for i in range(count + 1)]
    bodies = [bar(f"link{i}", *ends, 1) for i, ends in enumerate(pairwise(points))]
    joints = [
        pin(f"pin{i}", f"link{i - 1}" if i else "ground", f"link{i}", points[i], (0.2 * (i % 3), 0, 1))
        for i in range(count)
    ]
    return mbd.Model(bodies=bodies, joints=joints, gravity=DOWN)


def ladder(count):
    """A row of parallelograms, which has one freedom."""
    return parallelogram(count // 2, 1 - math.pi / 2, gravity=DOWN)


def rope_ladder(count):
    """Each rung hangs from the one above by two rods, so every loop adds a freedom."""
    bodies, joints = [], []
    for i in range(count // 3):
        top, end = (np.array([0.6 * (k % 2), -0.8 * k]) for k in (i, i + 1))
        for side in (0, 1):
            rail, across = f"rail{i}.{side}", (side, 0)
            bodies.append(bar(rail, top + across, end + across, 1))
            joints.append(pin(f"top{i}.{side}", f"rung{i - 1}" if i else "ground", rail, top + across))
            joints.append(pin(f"end{i}.{side}", rail, f"rung{i}", end + across))
        bodies.append(bar(f"rung{i}", end, (end[0] + 1, end[1]), 1))
    return mbd.Model(bodies=bodies, joints=joints, gravity=DOWN)


def seconds_per_evaluation(model):
    """The whole time of the stepping, over the number of evaluations of the equations of motion."""
    end, system = 20 / len(model.bodies), System(model)
    run = EventDrivenStepper(
        State(system), StepperOptions(end, 1e-8, np.array([0, end]), defers_statistics=True)
    )
    run.advance(1e-3 * end)  # the first step sets up the statistics
    before, start = system.w.evaluations, time.process_time()
    run.advance(end)
    return (time.process_time() - start) / (system.w.evaluations - before)


def set_up(model):
    """All that a run costs however short it is."""
    mbd.simulate(model, end=1e-6, step=1e-6)


def set_up_bytes(model):
    tracemalloc.start()
    try:
        set_up(model)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def growth_row(work, counts, values, unit):
    growth = max(10 * (b / a) / (m / n) for (n, a), (m, b) in pairwise(zip(counts, values, strict=True)))
    measured = f"{figure(growth)}x: {'; '.join(map(figure, values))} {unit}"
    return Row(work, f"at most {MOST_GROWTH}x for 10x the bodies", measured, growth <= MOST_GROWTH)


def growth_of(title, build):
    models = [build(size) for size in SIZES]
    counts = [len(model.bodies) for model in models]
    micros = [1e6 * least(partial(seconds_per_evaluation, model)) for model in models]
    sizes = f"{counts[0]}, {counts[1]} and {counts[2]:,} bodies"
    yield growth_row(f"{title} of {sizes}: an evaluation", counts, micros, "µs")
    each = [value / count for value, count in zip(micros, counts, strict=True)]
    measured = f"{'; '.join(map(figure, each))} µs"
    yield Row(f"{title}: an evaluation, per body", "at most 1 µs", measured, max(each) <= 1)
    millis = [1e3 * cpu_time(partial(set_up, model)) for model in models]
    yield growth_row(f"{title}: set-up", counts, millis, "ms")
    yield growth_row(f"{title}: memory", counts, [set_up_bytes(model) / 1e6 for model in models], "MB")


def chains():
    return growth_of("Chains", chain)


def ladders():
    return growth_of("Ladders", ladder)


def rope_ladders():
    return growth_of("Rope ladders", rope_ladder)


def hundred_loops():
    """The double four-bar's motion, with its passes through the flat position."""
    model = parallelogram(100, math.pi / 2, -1, gravity=DOWN, end_time=10, step=1)
    expected = parallelogram_angle(100, math.pi / 2, -1, np.arange(11.0))

    def meets_target(tolerance):
        result = mbd.simulate(model, tolerance=tolerance)
        return max(abs(result[f"foot{i}.position"] - expected).max() for i in range(101)) <= 1e-6

    # Runs are long, so the search goes by half decades, and asks only the next two to meet the target too.
    passed = []
    for tolerance in 10 ** -np.arange(6, 12.1, 0.5):
        passed = [*passed, tolerance] if meets_target(tolerance) else []
        if len(passed) == 3:
            seconds = cpu_time(partial(mbd.simulate, model, tolerance=passed[0]))
            yield Row("Ladder of 100 loops, 10 s, to 1e-6 m", "at most 1 s", duration(seconds), seconds <= 1)
            return
    raise Unmeasured("No tolerance brings the ladder of 100 loops within 1e-6 m.")


def peak_bytes_of_many_frames():
    mbd.simulate(chain(1000), end=0.1, step=1e-4)
    return peak_bytes()


def many_frames():
    peak = in_new_process(peak_bytes_of_many_frames)
    work = "1,000 frames of 1,000 bodies: the process's peak memory"
    yield Row(work, "under 1 GB", f"{figure(peak / 1e6)} MB", peak < 1e9)


MEASUREMENTS = chains, ladders, rope_ladders, hundred_loops, many_frames
