"""Finding the first stop, break-away or switch within a step."""

from .closure import move
from .evaluation import STOP_SPEED, evaluate, site_speed
from .outputs import fill_output_row
from .programs import run_program
from .stepping import load_interpolated
from .workspace import Workspace

CHECKS = 8  # per step: its ends alone miss short events
NO_EVENT = 2.0
GOLDEN = 0.3819660112501051


def watches_conditions(w: Workspace) -> bool:
    armed = 0
    for i in range(w.condition_count):
        armed += w.condition_armed[i]
    return armed > 0


def a_condition_holds(w: Workspace) -> bool:
    """Test the armed conditions on `output_row`, and put the first that holds in `fired`."""
    for i in range(w.condition_count):
        if w.condition_armed[i] and run_program(w, w.condition_program[i]) > 0.5:
            w.fired = i
            return True
    return False


def event_has_happened(w: Workspace, step: float, share: float, projected: bool) -> bool:
    """Test a point of the step, and leave each site's distance from its event in `margin`."""
    load_interpolated(w, share)
    time, conditions = w.time + share * step, watches_conditions(w)
    needs_forces = conditions
    for i in range(w.site_count):
        needs_forces = needs_forces or w.site_direction[i] == 0.0
    w.breaks_away, w.fired = 0, -1
    if needs_forces or projected:
        if not (evaluate(w, time) if needs_forces else move(w, time, False)):
            return w.breaks_away != 0
        if abs(w.pivot_ratio) * w.start_pivot < 1e-4 and w.crossing_speed > 0.0:
            return False  # round-off at a singular position
    happened = w.breaks_away != 0
    for i in range(w.site_count):
        if w.site_direction[i] != 0.0:
            least = w.site_least_speed[i] - STOP_SPEED * w.peak_rate
            w.margin[i] = w.site_direction[i] * site_speed(w, i) - least
            happened = happened or w.margin[i] < 0.0
    return (conditions and fill_output_row(w, False) and a_condition_holds(w)) or happened


def confirmed(w: Workspace, step: float, share: float) -> bool:
    return event_has_happened(w, step, share, False) and event_has_happened(w, step, share, True)


def search_dip(w: Workspace, step: float, site: int, low: float, high: float) -> float:
    """Follow a site's margin down to its minimum. Returns a share at which the event has happened."""
    best, least = -1.0, 0.0
    for _ in range(20):
        if best < 0.0:
            share = low + GOLDEN * (high - low)
        else:
            share = (
                best + GOLDEN * (high - best) if high - best > best - low else best - GOLDEN * (best - low)
            )
        if confirmed(w, step, share):
            return share
        if best < 0.0 or w.margin[site] < least:
            if best >= 0.0:
                low, high = (best, high) if share > best else (low, best)
            best, least = share, w.margin[site]
        elif share > best:
            high = share
        else:
            low = share
    return NO_EVENT


def first_check_past_event(w: Workspace, step: float) -> float:
    n, found, checked = w.site_count, NO_EVENT, 0
    while checked <= CHECKS and found == NO_EVENT:
        share = checked / CHECKS
        happened = event_has_happened(w, step, share, checked == CHECKS)
        if happened and checked > 0 and event_has_happened(w, step, share, True):
            found = share
        for i in range(n):
            w.margins[checked * n + i] = w.margin[i]
        checked += 1
    # A margin that dips between the checks by as much as it changes there could have reached zero.
    for check in range(checked):
        before, after = max(check - 1, 0), min(check + 1, checked - 1)
        for i in range(n):
            here, left, right = w.margins[check * n + i], w.margins[before * n + i], w.margins[after * n + i]
            noise = 1e-9 * (w.load_scale if w.site_direction[i] == 0.0 else w.peak_rate)
            if (
                here <= min(left, right)
                and noise < here < max(left, right) - here
                and before / CHECKS < found
            ):
                found = min(found, search_dip(w, step, i, before / CHECKS, after / CHECKS))
    return found


def locate_event(w: Workspace, step: float) -> float:
    """The share of the step just past its first event, or NO_EVENT."""
    low, high = 0.0, first_check_past_event(w, step)
    if high == NO_EVENT:
        return high
    for _ in range(46):
        middle = 0.5 * (low + high)
        if event_has_happened(w, step, middle, True):
            high = middle
        else:
            low = middle
    event_has_happened(w, step, high, True)
    return high
