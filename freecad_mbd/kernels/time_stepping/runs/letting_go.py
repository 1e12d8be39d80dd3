"""Finding when a contact or a joint breaks away or lifts off, by halving the step in which it does.

The motion is smooth there, so the step's own error does not notice it.
"""

from ...contact.unilateral import is_unilateral
from ...workspace import Workspace
from ...workspace.solid_run_fields import APART, END, START, STUCK, TOUCH_MODE
from .step_rows import SITE_MODE, site_entry
from .touch_loads import entry_of, is_loaded

PRECISION = 30.0  # in tolerances of a second, or of a shorter run
WORTH_HALVING = 10.0  # in precisions: parts that rattle take shorter steps, and would gain nothing
MOST_TOUCHES = 12  # in a pile, something lets go in every step


def time_precision(w: Workspace) -> float:
    return PRECISION * w.tolerance * min(w.end_time, 1.0)


def lets_go(w: Workspace) -> bool:
    for touch in range(w.touch_count):
        before = w.touch_loads[entry_of(touch, START) + TOUCH_MODE]
        after = w.touch_loads[entry_of(touch, END) + TOUCH_MODE]
        if is_loaded(w, touch, START) and after != before and (after == APART or before == STUCK):
            return True
    for site in range(w.site_count):
        holds = site_entry(w, site, SITE_MODE, 0.0) == 0.0 and site_entry(w, site, SITE_MODE, 1.0) != 0.0
        if holds and (not is_unilateral(w, site) or site_entry(w, site, 0, 0.0) > 0.0):
            return True
    return False


def hides_a_change(w: Workspace) -> bool:
    """Whether the step must be taken again in halves. Sets `change_time`."""
    if w.ends_in_jump or w.touch_count > MOST_TOUCHES or not lets_go(w):
        return False
    precision = time_precision(w) * (1.0 if w.change_time > w.step_start else WORTH_HALVING)
    is_long = w.step_end - w.step_start > precision
    w.change_time = w.step_end if is_long else 0.0
    return is_long


def before_change(w: Workspace, limit: float) -> float:
    """The time at which the next step may end."""
    left = w.change_time - w.time
    if left <= 0.0:
        return limit
    return min(limit, w.time + 0.5 * left if left > time_precision(w) else w.change_time)
