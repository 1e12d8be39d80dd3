"""Event-driven integration, for exported scripts. This file is copied into them as text."""

import csv
import functools
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from scipy.integrate import DOP853

from .script_events import (
    SAME_TIME,
    Array,
    Feature,
    first_corners,
    first_zero_crossing,
    smooth_spans,
    zero_between,
)
from .script_state import (
    AT_REST,
    REDUNDANT,
    Evaluation,
    IntegrationStopped,
    Mode,
    Problem,
    changes,
    projected,
    singular_values,
)

Rates = Callable[[float, Array], Array]  # the time derivative of the state
SPANS = 50  # the state is projected onto the constraints so many times in a run
NEARLY_SINGULAR = 1e-3  # the least singular value of the constraint Jacobian, over that at the start
SAME_BRANCH = 1e-4  # of the fastest rate: a greater projection after a singular position has left the branch
PROGRESS, DIFFERENCE = 1e-4, 1e-7  # of a span: what counts as moving on, and the step of a finite difference
MOST_IDLE_STEPS = 300  # without progress, for each corner of a law that they pass
STALLED = "The steps have become too short, as they do at a singular position."


@dataclass
class Run:
    """`values` holds the time "t", and each coordinate, rate, acceleration and load, by name."""

    values: dict[str, list[float]] = field(default_factory=dict)
    events: list[tuple[float, str, str]] = field(default_factory=list)  # time, element, what happened
    message: str = ""  # why it ended early


def step_over_singularity(
    problem: Problem, time: float, state: Array, mode: Mode, rates: Rates, step: float
) -> Array | None:
    """The state beyond a singular position, by one trapezoidal step. None if no branch goes straight on."""
    count, before = len(problem.coordinates), rates(time, state)
    guess = state + step * before
    guess[:count] += step**2 / 2 * before[count : 2 * count]
    landed = projected(problem, time + step, guess, mode)
    if np.abs(landed - guess).max() > SAME_BRANCH * np.abs(state[count:]).max():
        return None
    return projected(problem, time + step, state + step / 2 * (before + rates(time + step, landed)), mode)


class Step(NamedTuple):
    end: float
    state_at: Callable[[float], Array]
    spans: list[tuple[float, float]]  # its parts, on either side of a corner
    corners: set[tuple[int, int]]


def steps(
    problem: Problem,
    rates: Rates,
    time: float,
    state: Array,
    stop: float,
    tolerance: float,
) -> Iterator[Step]:
    """A step that passes two corners of the laws may not have seen what lies between, and is taken again."""

    def features_at(path: Callable[[float], Array], t: float) -> list[Feature]:
        return problem.features(t, path(t).tolist())

    first = None
    while time < stop:
        solver = DOP853(
            rates, time, state, stop, problem.longest_step, tolerance, tolerance / 100, first_step=first
        )
        while solver.status == "running":
            solver.step()
            if solver.status == "failed":
                raise IntegrationStopped(STALLED)
            path = solver.dense_output()
            corners = first_corners(functools.partial(features_at, path), time, solver.t)
            if len(corners) > 1:
                first = sum(corners) / 2 - time
                break
            yield Step(solver.t, path, smooth_spans(time, list(corners), solver.t), set(corners.values()))
            time, state = solver.t, solver.y


def first_event(problem: Problem, mode: Mode, step: Step) -> tuple[float, str, str] | None:
    """When the mode ends within a step, with the element and the kind of the margin that ends it."""

    @functools.cache
    def margins(t: float) -> list[tuple[float, str, str]]:
        now = Evaluation(problem, t, step.state_at(t))
        return list(now.margins(mode, now.solve(mode)))

    def margin(index: int, t: float) -> float:
        return margins(t)[index][0]

    falls = [
        (
            first_zero_crossing(
                functools.partial(margin, index), step.spans, AT_REST / 10 * (kind != "load")
            ),
            name,
            kind,
        )
        for index, (_, name, kind) in enumerate(margins(step.end))
    ]
    return min(((time, name, kind) for time, name, kind in falls if time is not None), default=None)


def integrate(
    problem: Problem, end: float | None = None, samples: int = 501, tolerance: float = 1e-11
) -> Run:
    """Follow the motion from event to event."""
    end = problem.end if end is None else end
    run, count, time, stop = Run(), len(problem.coordinates), problem.start_time, min(end, problem.latest)
    names = [*problem.coordinates, *(f"{name}_dot" for name in problem.coordinates), *problem.integral_terms]
    names = ["t", *names, *(f"{name}_ddot" for name in problem.coordinates), *problem.loads]
    times, span = list(np.linspace(time, stop, samples)), (stop - time) / SPANS
    mark, idle_steps, least = time, 0, 0.0
    corners: set[tuple[int, int]] = set()  # those passed since the mark

    def rates(t: float, y: Array) -> Array:
        now = Evaluation(problem, t, y)
        return np.array([*y[count : 2 * count], *now.solve(mode)[:count], *now.terms.integral_rates])

    def mode_lasts(t: float, y: Array) -> bool:
        now = Evaluation(problem, t, y)
        return all(margin >= 0 for margin, _, _ in now.margins(mode, now.solve(mode)))

    def count_step(step: Step) -> None:
        nonlocal mark, idle_steps, corners
        idle_steps, corners = idle_steps + 1, corners | step.corners
        if step.end - mark > PROGRESS * span:
            mark, idle_steps, corners = step.end, 0, set()
        if idle_steps > MOST_IDLE_STEPS * (1 + len(corners)):
            raise IntegrationStopped(STALLED)

    def singular(t: float, y: Array) -> float:
        return float(singular_values(problem, t, y)[rank - 1] - least) if rank else 1.0

    def record(until: float, state_at: Callable[[float], Array]) -> None:
        while times and times[0] <= until:
            row = [(t := times.pop(0)), *state_at(t), *Evaluation(problem, t, state_at(t)).solve(mode)]
            for name, value in zip(names, row, strict=True):
                run.values.setdefault(name, []).append(float(value))

    def pass_singular(t: float, y: Array) -> tuple[float, Array]:
        """Leap to as far beyond it, or else go on and try again when nearer."""
        nonlocal least
        y, moment = projected(problem, t, y, mode), DIFFERENCE * span
        fall = (singular(t, y) - singular(t + moment, y + moment * rates(t, y))) / moment
        step = 2.2 * least / fall if fall > 0 else span
        beyond = step_over_singularity(problem, t, y, mode, rates, step) if step < span else None
        if beyond is None or not mode_lasts(t + step, beyond):
            least /= 10
            return t, y
        record(t + step, lambda when: y + (beyond - y) * (when - t) / step)
        return t + step, beyond

    def singular_in(step: Step, t: float) -> float:
        return singular(t, step.state_at(t))

    def advance(t: float, y: Array) -> tuple[float, Array, str, str]:
        """To the end of a span, an event or a singular position: the time, the state, and what is there."""
        for step in steps(problem, rates, t, y, min(t + span, stop), tolerance):
            count_step(step)
            until, name, kind = first_event(problem, mode, step) or (step.end, "", "")
            if singular_in(step, until) < 0 <= singular(t, y):
                until = zero_between(functools.partial(singular_in, step), t, until)
                name, kind = "", "singular"
            record(until, step.state_at)
            t = until + 10 * SAME_TIME * (1 + until) * bool(
                name
            )  # past the jump, if one in a law was the cause
            y = step.state_at(t)
            if kind:
                return t, y, name, kind
        return t, y, "", ""

    try:
        terms = Evaluation(problem, time, problem.start).terms
        leaving = frozenset(k.load for k in terms.constraints if k.is_unilateral and k.rate > 1000 * AT_REST)
        state = projected(problem, time, problem.start, Mode(leaving, (0,) * len(terms.friction)))
        mode = Evaluation(problem, time, state).select_mode(None)
        usual = singular_values(problem, time, state)
        rank = int(np.sum(usual > REDUNDANT * usual.max(initial=0.0)))
        least = first = NEARLY_SINGULAR * usual[rank - 1] if rank else 0.0
        for _ in range(100_000):
            time, state, name, kind = advance(time, projected(problem, time, state, mode))
            if kind == "singular":
                time, state = pass_singular(time, state)
            elif singular(time, state) > first:
                least = first
            if time >= stop:
                break
            if name:
                if kind == "impact":
                    raise IntegrationStopped(f"'{name}' hits, and these equations have no impacts.")
                now = Evaluation(problem, time, state)
                old, mode = mode, now.select_mode(mode if kind == "load" else None)
                run.events += [(float(time), *change) for change in changes(now.terms, old, mode)]
        else:
            raise IntegrationStopped("The events do not come to an end.")
        if end > stop:
            raise IntegrationStopped(
                "The equations hold no longer, since a joint or drive switches, or a drive's speed jumps."
            )
    except (IntegrationStopped, ArithmeticError, ValueError) as reason:
        run.message = f"Stopped after {time:.9g} s. {reason}"
    return run


def main(problem: Problem) -> int:
    """Print the events and the last values, and write all samples to the CSV file that is named, if any."""
    run = integrate(problem)
    lines = [f"Warning: {warning}" for warning in problem.warnings]
    lines += [f"{time:14.8f} s  {name} {what}" for time, name, what in run.events]
    lines += [f"{name} = {values[-1]:.10g}" for name, values in run.values.items()]
    encoding = sys.stdout.encoding or "utf-8"
    print("\n".join([*lines, run.message]).strip("\n").encode(encoding, "backslashreplace").decode(encoding))
    for path in sys.argv[1:2]:
        with open(path, "w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([list(run.values), *zip(*run.values.values(), strict=True)])
    return 1 if run.message else 0
