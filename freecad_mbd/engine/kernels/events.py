"""Finding the first stop, break-away, hit or switch within a step."""

from .algebra import Vec
from .codes import CHECK, EXACT, LOOKOUT
from .evaluation import evaluate, move_all
from .margins import margin_noise, overshoot, update_margin
from .modes import HIT_DEPTH
from .outputs import fill_output_row
from .poses import largest_scaled
from .programs import run_program
from .searching import look_out
from .sites import is_holding
from .sliding import slides_freely
from .stepping import load_interpolated
from .watching import a_lookout_sees, time_to_travel, watch_profiles, watches_for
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
    for site in range(w.site_count):
        needs_forces = needs_forces or is_holding(w, site)
    w.breaks_away, w.fired = 0, -1
    if needs_forces or projected or w.pair_count > 0:
        if not (
            evaluate(w, time, EXACT if projected else CHECK) if needs_forces else move_all(w, time, False)
        ):
            return w.breaks_away != 0
        if abs(w.pivot_ratio) * w.start_pivot < 1e-4 and w.crossing_speed > 0.0:
            return False  # round-off at a singular position
    happened = w.breaks_away != 0
    for site in range(w.site_count):
        happened = update_margin(w, site) or happened
    if w.level_count > 0 and w.site_count > 0:
        happened = watch_profiles(w, projected and not w.skips_search) or happened
    if not happened:  # a slip may begin and end within one step
        w.peak_rate = max(w.peak_rate, largest_scaled(w, 0, w.freedom_count, w.u))
    return (conditions and fill_output_row(w, False) and a_condition_holds(w)) or happened


def confirmed(w: Workspace, step: float, share: float) -> bool:
    return event_has_happened(w, step, share, False) and event_has_happened(w, step, share, True)


def search_dip(w: Workspace, step: float, site: int, shares: Vec, margins: Vec) -> float:
    """Follow a site's margin down between the outer two of three points, of which the middle is the least.

    Returns a share at which the event has happened. It ends once a convex margin could not reach zero.
    """
    (low, best, high), (at_low, least, at_high) = shares, margins
    for _ in range(40):
        if low < best < high:
            left, right = best - low, high - best
            if least > 2.0 * max((at_low - least) * right / left, (at_high - least) * left / right):
                break
            share = best + GOLDEN * right if right > left else best - GOLDEN * left
        else:  # at an end of the step, see first whether it falls at all
            share = best + 1e-6 * (low + high - 2.0 * best)
        if confirmed(w, step, share):
            return share
        margin = w.margin[site]
        if margin < least:
            share, margin, best, least = best, least, share, margin
        elif not low < best < high:
            break
        if share < best:
            low, at_low = share, margin
        else:
            high, at_high = share, margin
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
            noise = margin_noise(w, i)
            if (
                here <= min(left, right)
                and noise < here < max(left, right) - here
                and before / CHECKS < found
            ):
                shares = before / CHECKS, check / CHECKS, after / CHECKS
                found = min(found, search_dip(w, step, i, shares, (left, here, right)))
    return found


def first_overlap(w: Workspace, step: float, found: float) -> float:
    """The first share of the step at which outlines overlap where no pair follows them, if before `found`.

    Between looks they move no further than they were seen to be apart, or than the reach of a search, and
    each approach within that reach is looked at just after it should hit.
    """
    last, share = 0.0, 0.0
    while last < min(found, 1.0):
        load_interpolated(w, share)
        if not move_all(w, w.time + share * step, False):
            break
        if (share - last) * step > 1.3 * time_to_travel(w) and share - last > 1e-9:  # it has gathered speed
            share = 0.5 * (last + share)
            continue
        if share >= min(found, 1.0):
            break
        is_shut = look_out(w) < -HIT_DEPTH * w.length
        ahead = min(w.free_time, 0.7 * time_to_travel(w)) / step
        if is_shut and share > 0.0 and event_has_happened(w, step, share, True):
            return share
        last, share = share, min(share + min(max(ahead, 1e-9), 0.34), found, 1.0)
    return found


def keep_margins(w: Workspace, end: int) -> None:
    """Keep the margins at the low (0) or high (1) end of the bracket, less the aim in their overshoot."""
    for site in range(w.site_count):
        w.margins[2 * site + end] = w.margin[site] + 0.5 * overshoot(w, site)


def is_located(w: Workspace) -> bool:
    """Whether the event that was just seen is one of margins that are all barely below zero."""
    barely = False
    for site in range(w.site_count):
        if w.margin[site] < -overshoot(w, site) and (w.breaks_away or not is_holding(w, site)):
            return False
        barely = barely or (w.margin[site] < 0.0 and is_holding(w, site) == (w.breaks_away != 0))
    return barely and w.fired < 0


def share_to_try(w: Workspace) -> float:
    """Where in the bracket the first margin reaches its aim, if they change linearly; else the middle."""
    first = 1.0
    for site in range(w.site_count):
        before, after = w.margins[2 * site], w.margins[2 * site + 1]
        if before > 0.0 > after:
            first = min(first, before / (before - after))
    return first if first < 1.0 else 0.5


def narrowest_bracket(w: Workspace, step: float) -> float:
    """For the event just seen. A lookout's gap may jump, where outlines that are drawn tight meet."""
    is_lookouts = a_lookout_sees(w) and not w.breaks_away and w.fired < 0
    for site in range(w.site_count if is_lookouts else 0):
        is_lookouts = is_lookouts and (w.margin[site] >= 0.0 or watches_for(w, site, LOOKOUT))
    return max(min(1e-7 * time_to_travel(w) / step, 1e-7), 2e-15) if is_lookouts else 2e-15


def locate_event(w: Workspace, step: float) -> float:
    """The share of the step just past its first event, or NO_EVENT. Its state is the one last loaded.

    The margins only suggest where to look, by the Illinois method. Whether the event has happened
    there is always decided in full.
    """
    w.skips_search = 0
    high = first_check_past_event(w, step)
    if w.level_count > 0 and w.site_count > 0:
        high = first_overlap(w, step, high)
    if high == NO_EVENT:
        return high
    low, kept = max(high - 1.0 / CHECKS, 0.0), -1
    if low > 0.0 and event_has_happened(w, step, low, True):
        low, high = 0.0, low
    for end in range(2):
        event_has_happened(w, step, high if end else low, True)
        keep_margins(w, end)
    w.skips_search, narrowest = 0 if a_lookout_sees(w) else 1, narrowest_bracket(w, step)
    for iteration in range(70):
        if high - low < narrowest:
            break
        middle = low + (high - low) * (share_to_try(w) if iteration < 20 else 0.5)
        happened = event_has_happened(w, step, middle, True)
        if happened and is_located(w):
            return middle
        narrowest = narrowest_bracket(w, step) if happened else narrowest
        low, high, moved = (low, middle, 1) if happened else (middle, high, 0)
        keep_margins(w, moved)
        for site in range(w.site_count if kept == 1 - moved else 0):
            w.margins[2 * site + kept] *= 0.5
        kept = 1 - moved
    event_has_happened(w, step, high, True)
    return high


def a_free_slide_stops(w: Workspace) -> bool:
    stops = False
    for site in range(w.site_count):
        stops = stops or (slides_freely(w, site) and w.margin[site] < 0.0)
    return stops
