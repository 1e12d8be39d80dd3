"""Mechanisms that stick and slip, against real time."""

import math

from mechanisms import DOWN, falling_rod, parallelogram, with_friction

import freecad_mbd as mbd

from ..accuracy import loosest_meeting
from . import excavator
from .rows import Row, Unmeasured, cpu_time, duration, figure

# From event-driven integration of the rod's own equations: its slider (m) and its angle (rad) at 10 s.
ROD_END = -0.60833927, 3.15908672
ROD_EVENTS = 10


def rod_error(result):
    """A bound on how far any point of the 1 m rod ends from where it should, m."""
    if len(result.events) != ROD_EVENTS:
        return math.inf
    return float(
        abs(result["guide.position"][-1] - ROD_END[0]) + abs(result["pin.position"][-1] - ROD_END[1])
    )


def against_real_time(work, model, target):
    seconds = cpu_time(lambda: mbd.simulate(model))
    factor = model.end_time / seconds
    return Row(work, f"{target}x real time", f"{figure(factor)}x: {duration(seconds)}", factor >= target)


def rod():
    model = falling_rod()
    tolerance = loosest_meeting(1e-6, lambda tolerance: rod_error(mbd.simulate(model, tolerance=tolerance)))
    if tolerance is None:
        raise Unmeasured("No tolerance brings the falling rod within 1e-6 m.")
    yield against_real_time("Falling rod, 10 s, to 1e-6 m", model.replace(tolerance=tolerance), 500)


def rubbing_excavator():
    yield against_real_time("Driven excavator with friction in all 16 joints, 2 s", excavator.model(0.1), 20)
    yield against_real_time(
        "The same with no drives, falling onto its stops", excavator.falling_model(0.1), 20
    )


def rubbing_ladder():
    """It swings 1 rad either side of hanging, clear of the flat position where friction would jam it."""
    model = with_friction(parallelogram(10, 1 - math.pi / 2, gravity=DOWN, end_time=10), 0.1)
    result = mbd.simulate(model)
    if abs(result["foot0.velocity"][result.time > 9]).max() < 1:
        raise Unmeasured("The ladder does not keep swinging.")
    yield against_real_time("Ladder of 10 loops with friction in all 31 pins, 10 s", model, 5)


MEASUREMENTS = rod, rubbing_excavator, rubbing_ladder
