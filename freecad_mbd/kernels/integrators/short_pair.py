"""One step of a pair of orders 3 and 2, for steps that are far shorter than DOP853 could take.

Rates, quaternions and integrals follow Kutta's method. The coordinates follow Nystrom's form of it, in which
the last stage has the pose of the step's end. So the next step need not find that pose and its inertias
again, even if the loads have jumped, and a step costs little more than two evaluations.
"""

from ..codes import CHECK
from ..kinematics.singular_positions import round_off
from ..spatial_algebra import copy, fill
from ..workspace import Workspace
from .dop853 import combine_stages, evaluate_stage, fit_cubic, form_state
from .error_control import find_error_scales, largest_error
from .event_detection import band_of, signal_count, store_signals
from .event_location import a_site_changes
from .law_guards import centre_smooth_bands, is_on_ramp, passes_a_corner
from .tableau import SHORT_ERROR, SHORT_NODES, SHORT_POSITIONS, SHORT_STAGES, SHORT_WEIGHTS, STAGES

# Between the stages and at the true end, a margin differs from the line through them by less than these
# multiples of their second and first differences.
BEND_DOUBT, CHANGE_DOUBT = 2.0, 0.06


def is_quiet_at(w: Workspace, stage: int) -> bool:
    """Whether nothing has happened by the stage just evaluated. Its signals are kept."""
    if signal_count(w) == 0:
        return True
    if stage == 0:
        centre_smooth_bands(w)
    happened = a_site_changes(w) or passes_a_corner(w)
    for guard in range(w.guard_count):
        happened = happened or is_on_ramp(w, guard)
    store_signals(w, stage)
    return not happened


def keeps_clear(w: Workspace, site: int) -> bool:
    """Whether a margin falls or rises so evenly that it cannot reach zero, though it is near."""
    count = signal_count(w)
    start, middle, end = w.signals[site], w.signals[count + site], w.signals[2 * count + site]
    doubt = BEND_DOUBT * abs(start - 2.0 * middle + end) + CHANGE_DOUBT * abs(end - start)
    return min(middle, end) > doubt and (start > doubt or middle - start > doubt)


def is_far_from_events(w: Workspace) -> bool:
    """Whether every signal stays further inside its band than it moves in the step, or `keeps_clear`.

    Then it cannot have left the band between two stages, and the step needs no search.
    """
    count = signal_count(w)
    for signal in range(count):
        least = most = w.signals[signal]
        for stage in range(1, SHORT_STAGES):
            value = w.signals[stage * count + signal]
            least, most = min(least, value), max(most, value)
        change = most - least
        if signal < w.site_count and (least >= change or keeps_clear(w, signal)):  # its band is above zero
            continue
        low, high, noise = band_of(w, signal)
        if change > noise and (least - change < low or most + change > high):
            return False
    return True


def take_short_stages(w: Workspace, step: float, watches: bool) -> bool:
    """Take a step to `next_state`. False if a stage fails, or if it `watches` for events and meets one."""
    n = w.state_count
    w.min_pivot_ratio, w.min_pivot_node = 1.0, 0.0
    for stage in range(1, SHORT_STAGES):
        form_state(w, SHORT_WEIGHTS + stage, stage, step, w.trial)
        weights = (SHORT_POSITIONS + stage) * STAGES
        for k in range(w.freedom_count):
            rate = w.tableau[weights + stage] * w.trial[w.position_count + k]
            for earlier in range(stage):
                rate += w.tableau[weights + earlier] * w.stages[earlier * n + k]
            w.trial[k] = w.state[k] + step * rate
        if not evaluate_stage(w, stage, w.tableau[SHORT_NODES * STAGES + stage], step, CHECK):
            return False
        if watches and not is_quiet_at(w, stage):
            return False
    form_state(w, SHORT_WEIGHTS + SHORT_STAGES, SHORT_STAGES, step, w.next_state)
    copy(w.q, w.next_state, w.freedom_count)
    return True


def short_step_error(w: Workspace, step: float) -> float:
    """That of the step just taken, over the tolerance.

    Errors are allowed as in the step of DOP853 that would resolve a vibration equally well.
    """
    find_error_scales(w, w.short_step_ratio * step, max(w.tolerance, round_off(w)))
    combine_stages(w, SHORT_ERROR, SHORT_STAGES, step, w.interpolant, 0)
    for k in range(w.freedom_count):  # by Simpson's rule, a coordinate has only the error of its rates
        w.interpolant[k] = step * w.interpolant[w.position_count + k]
    return largest_error(w, 0)


def build_short_interpolant(w: Workspace, step: float) -> None:
    fit_cubic(w, step, SHORT_STAGES - 1)
    fill(w.interpolant, 3 * w.state_count, 7 * w.state_count, 0.0)
