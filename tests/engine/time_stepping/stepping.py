"""Runs a model on the time stepper alone, beside the event-driven stepper as the independent route."""

from typing import NamedTuple

import numpy as np

import freecad_mbd as mbd
from freecad_mbd.engine.event_stepper import EventDrivenStepper, starting_state
from freecad_mbd.engine.solid_layout import keep_drawn_overlaps
from freecad_mbd.engine.stepper import StepperOptions
from freecad_mbd.engine.stepping_arrays import FULL, lay_out_stepping, make_room
from freecad_mbd.kernels import codes
from freecad_mbd.kernels.time_stepping.stepping_commands import START_STEPPING, TAKE_TIME_STEP
from freecad_mbd.model.colliding_pairs import colliding_pairs

MOST_STEPS = 200_000


class Fault(Exception):
    """Its arguments are the kernels' code and the time."""


class Run(NamedTuple):
    """Each array has a row for each sample."""

    points: np.ndarray  # three of each body, m
    positions: np.ndarray  # of the freedoms
    site_forces: np.ndarray
    works: np.ndarray  # put in and dissipated, J
    steps: int
    system: object


def with_solids(model):
    """One solid, which has nothing to touch."""
    solid = mbd.Solid("speck", body=model.bodies[0].name, shape=mbd.Shape.box(0.1, 0.1, 0.1))
    return model.replace(solids=[solid], collisions=[mbd.Collision()])


def sample(system):
    w = system.w
    R, p = np.reshape(w.R_WB, (-1, 3, 3))[: w.body_count], np.reshape(w.p_WB, (-1, 3))[: w.body_count]
    marks = np.reshape(w.p_BBcm, (-1, 1, 3)) + 0.1 * system.length * np.eye(3)
    points = np.einsum("bij,bkj->bki", R, marks) + p[:, None]
    return points, np.array(w.q[: w.freedom_count]), np.array(w.site_force), np.array(w.integrals[:2])


def sample_times(model, samples):
    return np.linspace(0, model.end_time, samples + 1)[1:]


def by_events(model, samples=10, tolerance=1e-10):
    state = starting_state(model, compiled=True)
    stepper, rows = EventDrivenStepper(state, StepperOptions(model.end_time, tolerance)), []
    for time in sample_times(model, samples):
        stepper.advance(time)
        state.system.run(codes.RECORD)
        rows.append(sample(state.system))
    return Run(*map(np.array, zip(*rows, strict=True)), 0, state.system)


def run(system, command):
    while (outcome := system.run(command)) in FULL:
        make_room(system)
        run(system, START_STEPPING)
    if outcome != codes.DONE:
        raise Fault(outcome, system.time)


def by_time_steps(model, samples=10, tolerance=1e-6, longest=np.inf):
    """The model must have no switches, and no corners in its laws."""
    system = starting_state(model, compiled=True).system
    w, rows, steps = system.w, [], 0
    lay_out_stepping(system, tolerance, colliding_pairs(model) if model.solids else None)
    if model.solids:
        keep_drawn_overlaps(system, colliding_pairs(model))
    w.max_step = longest
    run(system, START_STEPPING)
    for time in sample_times(model, samples):
        w.next_breakpoint = time
        while system.time < time:
            run(system, TAKE_TIME_STEP)
            steps += 1
            if steps > MOST_STEPS:
                raise Fault(codes.STALLED, system.time)
        rows.append(sample(system))
    return Run(*map(np.array, zip(*rows, strict=True)), steps, system)


def distance(one, other):
    """The largest between the same points of two runs, m."""
    return float(np.linalg.norm(one.points - other.points, axis=-1).max())
