"""Making sure that nothing happens within a step before the event that ends it.

The sites' margins and the guards' signals are read at the nodes of a panel, at first the whole step. The
polynomials through them show where one may leave its band between the nodes, and the event is tested there.
A panel is halved where a polynomial cannot be believed, or where a curved contact passes too quickly.
"""

import math

from ..codes import STOP
from ..collision.contact_points import pair_normal, relative_at_contact
from ..collision.primitives import has_convex_surface
from ..contact.unilateral import is_active, is_compliant, site_gap
from ..float_limits import SMALL
from ..lobatto import (
    NODES,
    OVERSHOOT,
    find_stationary_points,
    first_exit,
    fit_polynomial,
    node_range,
    polynomial_at,
    tail_of,
)
from ..nonsmooth.event_functions import margin_noise
from ..register_machine import POLE
from ..spatial_algebra import dot, norm, set_vec, vec_at
from ..workspace import Workspace
from .event_location import (
    NO_EVENT,
    detect_events,
    evaluate_for_events,
    event_has_happened,
    first_overlap,
    needs_forces,
    refine_bracket,
)
from .law_guards import (
    centre_smooth_bands,
    corner_margin,
    has_armed_conditions,
    has_corners,
    is_on_ramp,
    signal_noise,
)
from .step_verification import check_defect, keep_node, shares_nodes
from .tableau import END_STAGE

# The true value is taken to lie within this many tails of its polynomial.
DOUBT = 4.0
# The most halvings in one scan, for margins that are noise or jump, and for contacts that pass close by.
MOST_DOUBTS = 12
MOST_HALVINGS = 120
# Between two nodes, the normal of a curved contact turns by less than the angle of this cosine.
LEAST_ALIGNMENT = 0.9
# A scan up to an event ends this fraction short of it, where margins that jump have not yet done so.
INSET = 1e-7
MOST_RESCANS = 8
# The largest tail of a guard's signal, as a fraction of its band. On a ramp, that is also the error of its
# load.
SMOOTH_SIGNAL, RAMP_SIGNAL = 1e-4, 1e-5
CLEAR, DOUBTFUL, UNRESOLVED = range(3)
BAND_ROUND_OFF = 1e-9  # as a fraction of a smooth guard's band
FIT_ROUND_OFF = 1e-13  # of a polynomial's coefficients, as a fraction of its range
MIN_RETRY = 1e-13  # as a fraction of the run: a shorter step would not advance the time
MAX_PENETRATION = 0.25  # in one step, as a fraction of the two radii
RETRY_MARGIN = 0.9  # a retry ends this far towards the exit from a band


def signal_count(w: Workspace) -> int:
    return w.site_count + w.guard_count


def store_signals(w: Workspace, node: int) -> None:
    for site in range(w.site_count):
        w.signals[node * signal_count(w) + site] = w.margin[site]
    for guard in range(w.guard_count):
        w.signals[node * signal_count(w) + w.site_count + guard] = w.guard_signal[guard]


def max_penetrating_step(w: Workspace) -> float:
    """No step takes a shape further into a compliant convex surface than a part of the way through."""
    step = math.inf
    for pair in range(w.pair_count if w.searches_between else 0):
        site = w.pair_site[pair]
        if has_convex_surface(w, pair) and is_compliant(w, site) and is_active(w, site):
            reach = MAX_PENETRATION * (w.pair_radii[2 * pair] + w.pair_radii[2 * pair + 1])
            step = min(step, reach / max(norm(relative_at_contact(w, pair, w.V_WB)), SMALL))
    return step


def a_normal_turns_far(w: Workspace) -> bool:
    """Whether one has since the node before, as when a shape passes through a convex surface."""
    found = False
    for pair in range(w.pair_count):
        if has_convex_surface(w, pair) and not is_active(w, w.pair_site[pair]):
            found = found or dot(pair_normal(w, pair), vec_at(w.last_normal, pair)) < LEAST_ALIGNMENT
            set_vec(w.last_normal, pair, pair_normal(w, pair))
    return found


def read_nodes(w: Workspace, step: float, start: float, end: float, limit: float) -> tuple[float, int]:
    """Fill `signals` for the panel from `start` to `end`, as fractions of the step.

    Returns the first node at which an event has happened, or NO_EVENT, and UNRESOLVED if a normal turns far.
    """
    verdict, is_whole = CLEAR, start == 0.0 and end == limit
    keeps = is_whole and needs_forces(w) and shares_nodes(w)
    for node in range(NODES):
        fraction = start + (end - start) * w.node_fraction[node] if node < NODES - 1 else end
        is_tested = node > 0 and (fraction < limit or limit == 1.0)
        is_known = evaluate_for_events(w, step, fraction, fraction == 1.0)
        keeps = keeps and is_known
        if keeps:
            check_defect(w, step, fraction)
        happened = detect_events(w, fraction == 1.0) if is_known else w.breaks_away != 0
        if keeps:
            keep_node(w)
        store_signals(w, node)
        if fraction == 0.0:
            centre_smooth_bands(w)
        if a_normal_turns_far(w) and node > 0:
            verdict = UNRESOLVED
        if happened and is_tested and (fraction == 1.0 or event_has_happened(w, step, fraction, True)):
            return fraction, verdict
        w.clear_fraction = fraction
    return NO_EVENT, verdict


def band_of(w: Workspace, signal: int) -> tuple[float, float, float]:
    """The least and the greatest value at which nothing happens, and the signal's noise."""
    guard = signal - w.site_count
    if guard < 0:
        return 0.0, math.inf, margin_noise(w, signal)
    low, high = w.guard_low[guard], w.guard_high[guard]
    if not has_corners(w, guard):
        return low, high, BAND_ROUND_OFF * min(abs(low), abs(high))
    if math.isnan(w.guard_branch[guard]):
        return -math.inf, math.inf, math.inf
    return low - signal_noise(w, guard), high + signal_noise(w, guard), signal_noise(w, guard)


def may_leave_band(w: Workspace, signal: int) -> bool:
    """Whether a signal may leave its band between the nodes. If so, its polynomial is fitted."""
    least, most = node_range(w.signals, signal, signal_count(w))
    low, high, noise = band_of(w, signal)
    reach = OVERSHOOT * (most - least)
    if not (noise < most - least < math.inf and (least - reach < low or most + reach > high)):
        return False
    fit_polynomial(w, w.signals, signal, signal_count(w))
    return True


def error_of(w: Workspace, signal: int) -> float:
    """The error of a signal's polynomial: its tail, and the round-off of its coefficients."""
    least, most = node_range(w.signals, signal, signal_count(w))
    return tail_of(w, w.signals, signal, signal_count(w)) + FIT_ROUND_OFF * (most - least)


def is_well_fitted(w: Workspace, signal: int) -> bool:
    """Whether the polynomial's error is small beside the signal's distance from its band's edges."""
    low, high, _ = band_of(w, signal)
    return error_of(w, signal) < min(w.signals[signal] - low, high - w.signals[signal])


def is_doubtful(w: Workspace, signal: int) -> bool:
    """Whether a signal is inside its band at the nodes, but nearer to an edge than its polynomial is sure."""
    low, high, noise = band_of(w, signal)
    tail, depth = error_of(w, signal), math.inf
    for node in range(1, NODES - 1):
        value = w.signals[node * signal_count(w) + signal]
        depth = min(depth, value - low, high - value)
    if depth < 0.0 or tail <= noise:
        return False
    for i in range(find_stationary_points(w)):
        value = polynomial_at(w.powers, w.stationary_points[i])
        depth = min(depth, value - low, high - value)
    return depth < DOUBT * tail


def smooth_exit(w: Workspace, signal: int) -> float:
    """The fraction of the panel after which a smooth guard's signal has left its band; 2 if it does not."""
    low, high, _ = band_of(w, signal)
    if w.guard_kind[signal - w.site_count] == POLE:
        # A divisor that changes its sign makes no pulse: it is a pole, or it cancels.
        least, most = node_range(w.signals, signal, signal_count(w))
        if least <= 0.0 <= most:
            return NO_EVENT
    for node in range(1, 0 if is_well_fitted(w, signal) else NODES):
        if not low <= w.signals[node * signal_count(w) + signal] <= high:
            return w.node_fraction[node - 1] if node > 1 else 0.5 * w.node_fraction[1]
    return first_exit(w, low, high)


def first_dip(w: Workspace, step: float, signal: int, start: float, end: float) -> float:
    """The first crest or trough of a signal's polynomial at which an event has happened."""
    low, high, _ = band_of(w, signal)
    tail = error_of(w, signal)
    for i in range(find_stationary_points(w)):
        x = w.stationary_points[i]
        if not low + tail < polynomial_at(w.powers, x) < high - tail:
            fraction = start + 0.5 * (x + 1.0) * (end - start)
            if event_has_happened(w, step, fraction, False) and event_has_happened(w, step, fraction, True):
                return fraction
    return NO_EVENT


def is_underresolved(w: Workspace, signal: int) -> bool:
    """Whether a guard's polynomial is too coarse for the width of its feature or ramp."""
    guard = signal - w.site_count
    is_plain = has_corners(w, guard) and not is_on_ramp(w, guard)
    width = math.inf if is_plain else w.guard_high[guard] - w.guard_low[guard]
    most = RAMP_SIGNAL if has_corners(w, guard) else SMOOTH_SIGNAL
    return width < math.inf and tail_of(w, w.signals, signal, signal_count(w)) > most * width


def request_retry(w: Workspace, step: float, fraction: float) -> None:
    """Ask for the step to be taken again, up to a fraction of it at most."""
    if fraction * step > MIN_RETRY * w.end_time:
        w.retry_fraction = min(w.retry_fraction, fraction) if w.retry_fraction > 0.0 else fraction


def is_unstable_on_ramp(w: Workspace, fraction: float) -> bool:
    """An unstable explicit step throws a signal off its ramp. A true exit shows, barely, at a step's end."""
    found = False
    for guard in range(0 if w.implicit else w.guard_count):
        if is_on_ramp(w, guard):
            found = found or corner_margin(w, guard) < (0.0 if fraction < 1.0 else -w.guard_ramp[guard])
    return found


def search_between_nodes(w: Workspace, step: float, start: float, end: float) -> tuple[float, int]:
    """Test where the polynomials leave their bands. Returns the first event, and CLEAR or DOUBTFUL."""
    found, verdict = NO_EVENT, CLEAR
    for signal in range(signal_count(w)):
        if signal >= w.site_count and is_underresolved(w, signal):
            request_retry(w, step, 0.5)
        if not may_leave_band(w, signal):
            continue
        if is_doubtful(w, signal):
            verdict = DOUBTFUL
        if signal < w.site_count or has_corners(w, signal - w.site_count):
            found = min(found, first_dip(w, step, signal, start, end))
            continue
        fraction = smooth_exit(w, signal)
        if fraction <= 1.0:
            request_retry(w, step, RETRY_MARGIN * (start + fraction * (end - start)))
    for node in range(NODES if found != NO_EVENT else 0):
        fraction = start + (end - start) * w.node_fraction[node]
        w.clear_fraction = fraction if fraction < found else w.clear_fraction
    return found, verdict


def scan(w: Workspace, step: float, limit: float) -> float:
    """A fraction of the step, up to `limit`, at which an event has happened; or NO_EVENT.

    It leaves `clear_fraction` at a point just before, at which none has.
    """
    start, width, doubts, halvings = 0.0, limit, 0, 0
    w.rows_ready = 0
    while start < limit:
        end = start + width if start + 1.5 * width < limit else limit
        found, verdict = read_nodes(w, step, start, end, limit)
        if found != NO_EVENT and end == 1.0 and is_unstable_on_ramp(w, found):
            request_retry(w, step, found if found < 1.0 else 0.5)
        if found == NO_EVENT and w.searches_between:
            found, doubt = search_between_nodes(w, step, start, end)
            verdict = max(verdict, doubt if doubts < MOST_DOUBTS else CLEAR)
        if found != NO_EVENT or w.retry_fraction > 0.0:
            return found
        if verdict == CLEAR or halvings == MOST_HALVINGS or not w.searches_between:
            start, width = end, 2.0 * (end - start)
        else:
            width, halvings = 0.5 * (end - start), halvings + 1
            doubts += 1 if verdict == DOUBTFUL else 0
    return NO_EVENT


def stops_are_out_of_reach(w: Workspace, step: float) -> bool:
    """Whether all that could happen in an explicit step is to hit a stop, and it is too far from each.

    A freedom is within half the step of one of its ends, and is allowed twice its fastest stage's rate.
    """
    if w.guard_count > 0 or w.active_count > 0 or has_armed_conditions(w):
        return False
    for site in range(w.site_count):
        if w.site_kind[site] != STOP:
            return False
        k, arm, rate = w.site_freedoms[3 * site], w.site_arms[3 * site], 0.0
        for stage in range(END_STAGE + 1):
            rate = max(rate, abs(w.stages[stage * w.state_count + k]))
        gap = min(arm * (w.state[k] - w.site_limit[site]), site_gap(w, site))
        if not gap > abs(arm) * rate * step:
            return False
    return True


def locate_event(w: Workspace, step: float) -> float:
    """The fraction of the step just past its first event, or NO_EVENT. Its state is the one last loaded."""
    w.skips_search = 0
    high = scan(w, step, 1.0)
    if w.level_count > 0 and w.site_count > 0 and w.searches_between:
        high = first_overlap(w, step, high)
    fraction = NO_EVENT
    for _ in range(MOST_RESCANS):
        if high == NO_EVENT or w.retry_fraction > 0.0:
            break
        fraction, w.rows_ready = refine_bracket(w, step, w.clear_fraction, high), 0
        if fraction < INSET:
            return fraction
        high = scan(w, step, (1.0 - INSET) * fraction)
    if fraction != NO_EVENT:
        event_has_happened(w, step, fraction, True)
    return fraction


def find_exit(w: Workspace) -> None:
    """Find where a guard first leaves its band, for `signals` that the engine has read along a path.

    The fraction of the path goes in `retry_fraction`, and the guard in `fault_index`.
    """
    for guard in range(w.guard_count):
        w.guard_signal[guard] = w.signals[w.site_count + guard]
        w.guard_branch[guard] = w.guard_signal[guard]  # only whether there is one matters
    centre_smooth_bands(w)
    w.retry_fraction, w.ends_at_corner = NO_EVENT, 0
    for guard in range(w.guard_count):
        signal = w.site_count + guard
        if may_leave_band(w, signal):
            low, high, noise = band_of(w, signal)
            is_corner = has_corners(w, guard)
            fraction = first_exit(w, low + noise, high - noise) if is_corner else smooth_exit(w, signal)
            if fraction < w.retry_fraction:
                w.retry_fraction, w.ends_at_corner, w.fault_index = fraction, 1 if is_corner else 0, guard
