"""Testing a point of a step for a stop, break-away, hit, corner or switch, and closing in on the first."""

import math

from ..codes import CHECK, EXACT, GAP_SENSOR
from ..collision.broad_phase import update_sensors
from ..contact.slip_direction import slides_in_plane
from ..contact.unilateral import is_active, is_holding
from ..dynamics.force_elements import apply_forces
from ..kinematics.forward_kinematics import scaled_max_norm
from ..manifolds.contact_tracking import is_assigned
from ..manifolds.sensors import a_gap_sensor_fires, is_sensor, time_to_travel, update_sensor_margins
from ..nonsmooth.equations_of_motion import evaluate, update_geometry
from ..nonsmooth.event_functions import overshoot, update_margin
from ..nonsmooth.stick_slip import IMPACT_DEPTH
from ..output.output_row import fill_output_row
from ..workspace import Workspace
from .dop853 import load_interpolated
from .law_guards import (
    CORNER_OVERSHOOT,
    a_condition_holds,
    clear_signals,
    corner_margin,
    has_armed_conditions,
    passes_a_corner,
    signal_noise,
)

NO_EVENT = 2.0


def needs_forces(w: Workspace) -> bool:
    """Whether events can be told only from a whole evaluation."""
    needs = has_armed_conditions(w)
    for site in range(w.site_count):
        needs = needs or is_holding(w, site)
    return needs


def evaluate_for_events(w: Workspace, step: float, share: float, projected: bool) -> bool:
    """Work out as much at a point of the step as its events depend on. False if it cannot be judged."""
    load_interpolated(w, share)
    clear_signals(w)
    time = w.time + share * step
    w.breaks_away, w.fired = 0, -1
    if needs_forces(w):
        solved = evaluate(w, time, EXACT if projected else CHECK)
    elif projected or w.pair_count > 0 or w.guard_count > 0:
        solved = update_geometry(w, time, False) and (w.guard_count == 0 or apply_forces(w))
    else:
        return True
    is_round_off = abs(w.pivot_ratio) * w.start_pivot < 1e-4 and w.crossing_speed > 0.0  # a singular position
    if solved and is_round_off:
        w.breaks_away = 0
    return solved and not is_round_off


def a_site_changes(w: Workspace) -> bool:
    """Judge the last evaluation, and leave each site's distance from its event in `margin`."""
    happened = w.breaks_away != 0
    for site in range(w.site_count):
        happened = update_margin(w, site) or happened
    return happened


def test_events(w: Workspace, projected: bool) -> bool:
    happened = a_site_changes(w)
    if w.level_count > 0 and w.site_count > 0:
        happened = update_sensor_margins(w, projected and not w.skips_search) or happened
    if not happened:  # a slip may begin and end within one step
        w.peak_rate = max(w.peak_rate, scaled_max_norm(w, 0, w.freedom_count, w.u))
    happened = (has_armed_conditions(w) and fill_output_row(w, False) and a_condition_holds(w)) or happened
    return passes_a_corner(w) or happened


def event_has_happened(w: Workspace, step: float, share: float, projected: bool) -> bool:
    if evaluate_for_events(w, step, share, projected):
        return test_events(w, projected)
    return w.breaks_away != 0


def an_open_pair_penetrates(w: Workspace) -> bool:
    for pair in range(w.pair_count):
        site = w.pair_site[pair]
        if is_assigned(w, pair) and not is_active(w, site) and update_margin(w, site):
            return True
    return False


def first_overlap(w: Workspace, step: float, found: float) -> float:
    """The first share of the step at which outlines that were apart overlap, if that is before `found`.

    Between looks they move no further than they were seen to be apart, or than the reach of a search, and
    each approach within that reach is looked at just after it should hit.
    """
    last, share = 0.0, 0.0
    while last < min(found, 1.0):
        load_interpolated(w, share)
        if not update_geometry(w, w.time + share * step, False):
            break
        if (share - last) * step > 1.3 * time_to_travel(w) and share - last > 1e-9:  # it has gathered speed
            share = 0.5 * (last + share)
            continue
        if share >= min(found, 1.0):
            break
        is_shut = update_sensors(w) < -IMPACT_DEPTH * w.length or an_open_pair_penetrates(w)
        ahead = min(w.time_of_impact, 0.7 * time_to_travel(w)) / step
        if is_shut and share > 0.0 and event_has_happened(w, step, share, True):
            w.clear_fraction = last
            return share
        last, share = share, min(share + min(max(ahead, 1e-9), 0.34), found, 1.0)
    return found


def corner_overshoot(w: Workspace, guard: int) -> float:
    most = CORNER_OVERSHOOT * signal_noise(w, guard)
    return min(most, 0.1 * w.guard_ramp[guard]) if w.guard_ramp[guard] > 0.0 else most


def keep_margins(w: Workspace, end: int) -> None:
    """Keep the margins at the low (0) or high (1) end of the bracket, less the aim in their overshoot."""
    for site in range(w.site_count):
        w.margins[2 * site + end] = w.margin[site] + 0.5 * overshoot(w, site)
    for guard in range(w.guard_count):
        margin = corner_margin(w, guard) + 0.5 * corner_overshoot(w, guard)
        w.margins[2 * (w.site_count + guard) + end] = margin


def is_located(w: Workspace) -> bool:
    """Whether the event that was just seen is one of margins that are all barely below zero."""
    barely = False
    for guard in range(w.guard_count):
        if corner_margin(w, guard) < -corner_overshoot(w, guard):
            return False
        barely = barely or (corner_margin(w, guard) < 0.0 and not w.breaks_away)
    if w.fired >= 0 and not barely:
        return False
    for site in range(w.site_count):
        if w.margin[site] < -overshoot(w, site) and (w.breaks_away or not is_holding(w, site)):
            return False
        barely = barely or (w.margin[site] < 0.0 and is_holding(w, site) == (w.breaks_away != 0))
    return barely


def secant_fraction(w: Workspace) -> float:
    """Where in the bracket the first margin reaches its aim, if they change linearly; else the middle."""
    first = 1.0
    for i in range(w.site_count + w.guard_count):
        before, after = w.margins[2 * i], w.margins[2 * i + 1]
        if 1e300 > before > 0.0 > after:
            first = min(first, before / (before - after))
    return first if first < 1.0 else 0.5


def narrowest_bracket(w: Workspace, step: float) -> float:
    """For the event just seen. A lookout's gap may jump, where outlines that are drawn tight meet."""
    is_lookouts = a_gap_sensor_fires(w) and not w.breaks_away and w.fired < 0
    for site in range(w.site_count if is_lookouts else 0):
        is_lookouts = is_lookouts and (w.margin[site] >= 0.0 or is_sensor(w, site, GAP_SENSOR))
    return max(min(1e-7 * time_to_travel(w) / step, 1e-7), 2e-15) if is_lookouts else 2e-15


def refine_bracket(w: Workspace, step: float, low: float, high: float) -> float:
    """The share of the step just past an event that has happened by `high`. Its state is the one last loaded.

    The margins only suggest where to look, by the Illinois method. Whether the event has happened
    there is always decided in full.
    """
    if event_has_happened(w, step, low, True) and low > 0.0:
        low, high = 0.0, low
        event_has_happened(w, step, low, True)
    keep_margins(w, 0)
    event_has_happened(w, step, high, True)
    keep_margins(w, 1)
    for guard in range(w.guard_count):
        before, after = w.margins[2 * (w.site_count + guard)], w.margins[2 * (w.site_count + guard) + 1]
        if math.inf > before > after and after < 0.0:
            w.guard_rate[guard] = (before - after) / max((high - low) * step, 1e-300)
    w.skips_search, narrowest, kept = 0 if a_gap_sensor_fires(w) else 1, narrowest_bracket(w, step), -1
    for iteration in range(70):
        if high - low < narrowest:
            break
        middle = low + (high - low) * (secant_fraction(w) if iteration < 20 else 0.5)
        happened = event_has_happened(w, step, middle, True)
        if happened and is_located(w):
            return middle
        narrowest = narrowest_bracket(w, step) if happened else narrowest
        low, high, moved = (low, middle, 1) if happened else (middle, high, 0)
        keep_margins(w, moved)
        for i in range(w.site_count + w.guard_count if kept == 1 - moved else 0):
            w.margins[2 * i + kept] *= 0.5
        kept = 1 - moved
    event_has_happened(w, step, high, True)
    return high


def a_planar_slip_stops(w: Workspace) -> bool:
    stops = False
    for site in range(w.site_count):
        stops = stops or (slides_in_plane(w, site) and w.margin[site] < 0.0)
    return stops
