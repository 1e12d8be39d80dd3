"""Testing a point of a step for a stop, break-away, impact, corner or switch, and locating the first."""

import math

from ..codes import CHECK, EXACT, GAP_SENSOR
from ..collision.broad_phase import update_sensors
from ..collision.outline_contacts import is_assigned
from ..contact.slip_direction import slides_in_plane
from ..contact.unilateral import IMPACT_DEPTH, is_active, is_holding
from ..dynamics.force_elements import apply_forces
from ..float_limits import TINY
from ..kinematics.forward_kinematics import scaled_max_norm
from ..manifolds.sensors import a_gap_sensor_fires, is_sensor, time_to_travel, update_sensor_margins
from ..nonsmooth.equations_of_motion import evaluate, update_geometry
from ..nonsmooth.event_functions import overshoot, update_margin
from ..nonsmooth.law_channels import read_channels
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

NO_EVENT = 2.0  # as a fraction of the step: beyond its end
SINGULAR_PIVOT_RATIO = 1e-4  # at a smaller relative pivot the forces are round-off, and tell of no event
# Conservative advancement goes this fraction of the safe time, and goes back if that turns out to be
# exceeded by the second factor. It advances by no less and no more than the fractions of the step below.
ADVANCE_FRACTION, MAX_OVERRUN = 0.7, 1.3
MIN_ADVANCE, MAX_ADVANCE = 1e-9, 0.34
# The narrowest brackets, as fractions of the step: by round-off, and round the jump of a GAP_SENSOR.
MIN_BRACKET, SENSOR_BRACKET = 2e-15, 1e-7
# Bisection takes over from the secant steps, and then needs 50 more to reach round-off.
SECANT_ITERATIONS, MAX_ITERATIONS = 20, 70


def needs_forces(w: Workspace) -> bool:
    """Whether events can be told only from a whole evaluation."""
    needs = has_armed_conditions(w)
    for site in range(w.site_count):
        needs = needs or is_holding(w, site)
    return needs


def evaluate_for_events(w: Workspace, step: float, fraction: float, projected: bool) -> bool:
    """Work out as much at a point of the step as its events depend on. False if it cannot be judged."""
    load_interpolated(w, fraction)
    clear_signals(w)
    time = w.time + fraction * step
    w.breaks_away, w.fired = 0, -1
    if needs_forces(w):
        solved = evaluate(w, time, EXACT if projected else CHECK)
    elif projected or w.pair_count > 0 or w.segment_count > 0 or w.guard_count > 0:
        solved = update_geometry(w, time, False)
        if solved and w.guard_count > 0:
            read_channels(w)
            solved = apply_forces(w)
    else:
        return True
    is_round_off = abs(w.pivot_ratio) * w.start_pivot < SINGULAR_PIVOT_RATIO and w.crossing_speed > 0.0
    if solved and is_round_off:
        w.breaks_away = 0
    return solved and not is_round_off


def a_site_changes(w: Workspace) -> bool:
    """Judge the last evaluation, and leave each site's distance from its event in `margin`."""
    happened = w.breaks_away != 0
    for site in range(w.site_count):
        happened = update_margin(w, site) or happened
    return happened


def detect_events(w: Workspace, projected: bool) -> bool:
    """Whether an event of any kind has happened by the last evaluation."""
    happened = a_site_changes(w)
    if w.level_count > 0 and w.site_count > 0:
        happened = update_sensor_margins(w, projected and not w.skips_search) or happened
    if not happened:  # a slip may begin and end within one step
        w.peak_rate = max(w.peak_rate, scaled_max_norm(w, 0, w.freedom_count, w.u))
    happened = (has_armed_conditions(w) and fill_output_row(w, False) and a_condition_holds(w)) or happened
    return passes_a_corner(w) or happened


def event_has_happened(w: Workspace, step: float, fraction: float, projected: bool) -> bool:
    """Evaluate a fraction of the step and test it; if `projected`, with the contacts' drift taken out."""
    if evaluate_for_events(w, step, fraction, projected):
        return detect_events(w, projected)
    return w.breaks_away != 0


def an_open_pair_penetrates(w: Workspace) -> bool:
    for pair in range(w.pair_count):
        site = w.pair_site[pair]
        if is_assigned(w, pair) and not is_active(w, site) and update_margin(w, site):
            return True
    return False


def first_overlap(w: Workspace, step: float, found: float) -> float:
    """The first fraction of the step at which outlines that were apart overlap, if that is before `found`.

    By conservative advancement (Mirtich 1996): between searches they move no further than they were seen to
    be apart, or than the level's margin, and each approach within that margin is tested just after it should
    hit.
    """
    last, fraction = 0.0, 0.0
    while last < min(found, 1.0):
        load_interpolated(w, fraction)
        if not update_geometry(w, w.time + fraction * step, False):
            break
        has_sped_up = (fraction - last) * step > MAX_OVERRUN * time_to_travel(w)
        if has_sped_up and fraction - last > MIN_ADVANCE:
            fraction = 0.5 * (last + fraction)
            continue
        if fraction >= min(found, 1.0):
            break
        is_shut = update_sensors(w) < -IMPACT_DEPTH * w.length or an_open_pair_penetrates(w)
        ahead = min(w.time_of_impact, ADVANCE_FRACTION * time_to_travel(w)) / step
        if is_shut and fraction > 0.0 and event_has_happened(w, step, fraction, True):
            w.clear_fraction = last
            return fraction
        last, fraction = fraction, min(fraction + min(max(ahead, MIN_ADVANCE), MAX_ADVANCE), found, 1.0)
    return found


def corner_overshoot(w: Workspace, guard: int) -> float:
    """How far past its corner a guard's signal may be at the located event."""
    most = CORNER_OVERSHOOT * signal_noise(w, guard)
    return min(most, 0.1 * w.guard_ramp[guard]) if w.guard_ramp[guard] > 0.0 else most


def keep_margins(w: Workspace, end: int) -> None:
    """Keep the margins at the low (0) or high (1) end of the bracket, zero at half their overshoot."""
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
    """Where in the bracket the first margin reaches zero, if they change linearly; else the middle."""
    first = 1.0
    for i in range(w.site_count + w.guard_count):
        before, after = w.margins[2 * i], w.margins[2 * i + 1]
        if math.inf > before > 0.0 > after:
            first = min(first, before / (before - after))
    return first if first < 1.0 else 0.5


def narrowest_bracket(w: Workspace, step: float) -> float:
    """Where to stop for the event just seen. A sensor's gap may jump, where tight outlines meet."""
    is_sensed = a_gap_sensor_fires(w) and not w.breaks_away and w.fired < 0
    for site in range(w.site_count if is_sensed else 0):
        is_sensed = is_sensed and (w.margin[site] >= 0.0 or is_sensor(w, site, GAP_SENSOR))
    return (
        max(min(SENSOR_BRACKET * time_to_travel(w) / step, SENSOR_BRACKET), MIN_BRACKET)
        if is_sensed
        else MIN_BRACKET
    )


def refine_bracket(w: Workspace, step: float, low: float, high: float) -> float:
    """The fraction of the step just past an event that has happened by `high`. Its state is left loaded.

    The margins only suggest where to look, by the Illinois method. Whether the event has happened there is
    always decided in full.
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
            w.guard_rate[guard] = (before - after) / max((high - low) * step, TINY)
    w.skips_search, narrowest, kept = 0 if a_gap_sensor_fires(w) else 1, narrowest_bracket(w, step), -1
    for iteration in range(MAX_ITERATIONS):
        if high - low < narrowest:
            break
        middle = low + (high - low) * (secant_fraction(w) if iteration < SECANT_ITERATIONS else 0.5)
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
    """Whether the event is the stop of a site that slides in several directions."""
    stops = False
    for site in range(w.site_count):
        stops = stops or (slides_in_plane(w, site) and w.margin[site] < 0.0)
    return stops
