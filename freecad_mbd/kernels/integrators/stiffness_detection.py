"""Choosing between the explicit and the implicit method, by what each costs.

After a stretch of explicit steps with many still to go, the implicit method gets a trial. It stays for as
long as it covers time at less than half the work, and each trial that fails makes the next one wait longer.
Work is counted in evaluations of stages, so the choice does not depend on the machine or on the samples.
"""

from ..float_limits import TINY
from ..workspace import Workspace
from .implicit_setup import LARGEST_DENSE_CORE, set_up_implicit, tangent_work

FIRST_WAIT = 40  # explicit steps
WARM_UP = 8  # implicit steps, in which the step grows to its size
WINDOW = 16  # implicit steps between comparisons
LEAST_WORK_LEFT = 6000  # evaluations; with fewer to go, a trial cannot pay
LARGEST_TRIAL = 0.1  # as a fraction of the work that is left


def start_window(w: Workspace, steps: int) -> None:
    """Begin to count the work of so many steps."""
    w.window_steps, w.window_start, w.work = steps, w.time, 0.0


def can_take_implicit_steps(w: Workspace) -> bool:
    """False if they wait for their matrices. Where they cannot pay, it goes back to the explicit method."""
    is_ready = set_up_implicit(w)
    trial = (WARM_UP + WINDOW) * tangent_work(w) if w.window_steps > WINDOW else 0.0
    if w.takes_differences:
        is_dear = w.core_count > LARGEST_DENSE_CORE and w.part_count == 0
    else:
        is_dear = trial > LARGEST_TRIAL * w.explicit_cost * (w.end_time - w.time)
    if w.core_count == 0 or is_dear:
        w.implicit = 0
        start_window(w, w.trial_interval)
    return is_ready or not w.implicit


def choose_method(w: Workspace) -> None:
    """Switch between the methods, after a step and with the pivots of the next one chosen."""
    w.window_steps -= 1
    if w.implicit and w.window_steps == WINDOW:
        start_window(w, WINDOW)
    if w.window_steps > 0:
        return
    w.trial_interval = max(w.trial_interval, FIRST_WAIT)
    cost = w.work / max(w.time - w.window_start, TINY)
    if w.implicit and cost < 0.5 * w.explicit_cost:
        w.trial_interval = FIRST_WAIT
        start_window(w, WINDOW)
    elif w.implicit:
        w.implicit, w.trial_interval = 0, 4 * w.trial_interval
        start_window(w, w.trial_interval)
    elif w.window_steps == 0 and cost * (w.end_time - w.time) > LEAST_WORK_LEFT:
        w.implicit, w.explicit_cost, w.jacobian_age, w.cubic_step = 1, cost, -1, 0.0
        start_window(w, WARM_UP + WINDOW)
    else:
        start_window(w, w.trial_interval)
