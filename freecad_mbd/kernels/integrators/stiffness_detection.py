"""Choosing between the explicit and the implicit method, by what each costs.

After a stretch of explicit steps with many still to go, the implicit method gets a trial. It stays for as
long as it covers time at less than half the work, and each trial that fails makes the next one wait longer.
Work is counted in evaluations of stages, so the choice does not depend on the machine or on the samples.
"""

from ..float_limits import TINY
from ..workspace import Workspace
from .implicit_setup import set_up_implicit, tangent_work
from .order_control import choose_stages, start_afresh
from .radau_coefficients import FEWEST_STAGES

FIRST_WAIT = 40  # explicit steps
WARM_UP = 8  # implicit steps, in which the step grows to its size
WINDOW = 16  # implicit steps between comparisons
LEAST_WORK_LEFT = 6000  # evaluations; with fewer to go, a trial cannot pay
# With so many evaluations to go, a run is long, and trials cost little beside it. Its first comes after
# EARLY_WAIT steps, and each lasts while the cost falls by this factor, as it does when a vibration dies down.
LONG_WORK, EARLY_WAIT, FALLING = 1e5, 8, 0.9
LARGEST_TRIAL = 0.1  # as a fraction of the work that is left


def start_window(w: Workspace, steps: int) -> None:
    """Begin to count the work of so many steps."""
    w.window_steps, w.window_start, w.work = steps, w.time, 0.0


def can_take_implicit_steps(w: Workspace) -> bool:
    """False if they wait for their matrices. Where they cannot pay, it goes back to the explicit method."""
    is_ready = set_up_implicit(w)
    trial = (WARM_UP + WINDOW) * tangent_work(w) if w.window_steps > WINDOW else 0.0
    is_dear = not w.takes_differences and trial > LARGEST_TRIAL * w.explicit_cost * (w.end_time - w.time)
    if w.core_count == 0 or is_dear:
        w.implicit = 0
        start_window(w, w.trial_interval)
    return is_ready or not w.implicit


def is_long(w: Workspace, cost: float) -> bool:
    return cost * (w.end_time - w.time) > LONG_WORK


def judge_implicit_steps(w: Workspace, cost: float) -> None:
    """At the end of their window."""
    if cost < 0.5 * w.explicit_cost:
        w.trial_interval = FIRST_WAIT
    elif not is_long(w, w.explicit_cost):
        w.implicit, w.trial_interval = 0, 4 * w.trial_interval
    elif cost > FALLING * w.implicit_cost:
        w.implicit, w.trial_interval = 0, 2 * w.trial_interval
    w.implicit_cost = cost
    start_window(w, WINDOW if w.implicit else w.trial_interval)


def choose_method(w: Workspace) -> None:
    """Switch between the methods, after a step and with the pivots of the next one chosen."""
    w.window_steps -= 1
    cost = w.work / max(w.time - w.window_start, TINY)
    if w.implicit:
        choose_stages(w)
        if w.window_steps == WINDOW:
            w.implicit_cost = cost
            start_window(w, WINDOW)
    elif w.explicit_cost == 0.0 and w.window_steps == FIRST_WAIT - EARLY_WAIT and is_long(w, cost):
        w.window_steps = 0
    if w.window_steps > 0:
        return
    w.trial_interval = max(w.trial_interval, FIRST_WAIT)
    if w.implicit:
        judge_implicit_steps(w, cost)
    elif w.window_steps == 0 and cost * (w.end_time - w.time) > LEAST_WORK_LEFT:
        w.implicit, w.explicit_cost = FEWEST_STAGES, cost
        start_afresh(w)
        start_window(w, WARM_UP + WINDOW)
    else:
        start_window(w, w.trial_interval)
