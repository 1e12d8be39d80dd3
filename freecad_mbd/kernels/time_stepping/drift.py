"""The move between the two kicks, and the check that it takes each constraint where the kick assumed."""

import math

from ..codes import HELD
from ..float_limits import TINY
from ..integrators.dop853 import load_state
from ..kinematics.forward_kinematics import normalise_ball, quaternion_index, quaternion_rate
from ..solids.broad_phase import pair_speed
from ..solids.point_following import follow_point
from ..solids.solid_poses import place_solids
from ..spatial_algebra import add_scaled6, six_at
from ..workspace import Workspace
from .constraint_laws import HOLDING
from .instants import place, remove_noise
from .islands import COARSE_DEPTH
from .kicks import LARGEST_BEND, allowed_travel
from .manifold_list import RIGID, RUBBING, along_normal, is_contact
from .quasi_velocities import add_quasi_change
from .site_constraints import gap_with_play

# In contact tolerances: by how much a gap may miss the assumed one, what sticks may creep in a step, and
# an awaited impact may be overrun.
GAP_MISS, CREEP, OVERRUN = 0.1, 1e-3, 0.5
CLOSING = 0.3  # a point of two solids is followed if its gap falls to this fraction
SHAKEN_MISS = 1.0  # the first of those, in a shaken crowd
LEAST_CUT = 0.05  # of a step that overran an impact


def turn_ball(w: Workspace, ball: int, step: float) -> None:
    """Turn a ball's quaternion steadily at its `halfway_rates`, by the exponential map."""
    a, b, c, d = quaternion_rate(w, ball, w.halfway_rates)
    rate, i = math.sqrt(a * a + b * b + c * c + d * d), quaternion_index(w, ball)
    cosine, factor = math.cos(step * rate), math.sin(step * rate) / max(rate, TINY)
    w.q[i], w.q[i + 1] = cosine * w.q[i] + factor * a, cosine * w.q[i + 1] + factor * b
    w.q[i + 2], w.q[i + 3] = cosine * w.q[i + 2] + factor * c, cosine * w.q[i + 3] + factor * d
    normalise_ball(w, ball)


def move(w: Workspace, step: float) -> bool:
    """Go to the step's end at the rates after the first kick. The rates there are only predicted."""
    load_state(w, w.state)
    for k in range(w.freedom_count):
        w.halfway_rates[k] = w.u[k] + 0.5 * step * w.start_free_u_dot[k]
    add_quasi_change(w, 1.0, w.halfway_rates, w.A_WB)
    remove_noise(w, w.halfway_rates, 1.0)
    for k in range(w.freedom_count):
        w.q[k] += step * w.halfway_rates[k]
        w.u[k] = w.halfway_rates[k] + 0.5 * step * w.start_u_dot[k]
    for ball in range(w.ball_count):
        turn_ball(w, ball, step)
    for i in range(w.integral_count):
        w.integrals[i] += step * w.start_integral_rates[i]
    return place(w, w.step_start + step, False)


def assumed_gap(w: Workspace, c: int, step: float) -> float:
    allowed = allowed_travel(w, c, step) if w.constraint_kind[c] == RIGID else 0.0
    return w.constraint_gap[c] + step * w.normal_speed[c] - allowed


def correct_gap(w: Workspace, c: int, step: float, gap: float) -> bool:
    """Let the kick assume the true gap at the step's end. True if it must then be solved again."""
    miss = gap - assumed_gap(w, c, step)
    w.base_speed[c] += miss / step
    matters = w.normal_impulse[c] > 0.0 or gap < min(w.constraint_gap[c], 0.0)
    is_coarse = w.is_shaken != 0 and gap > -COARSE_DEPTH * w.contact_tolerance
    return matters and abs(miss) > (SHAKEN_MISS if is_coarse else GAP_MISS) * w.contact_tolerance


def cut_for_overrun(w: Workspace, c: int, gap: float) -> float:
    """The fraction of the step after which an awaited impact came; 1 unless it is well overrun."""
    before = w.constraint_gap[c]
    if gap >= min(before, 0.0) - OVERRUN * w.contact_tolerance:
        return 1.0
    return max(before / (before - gap), LEAST_CUT) if before > w.contact_tolerance else 0.5


def correct_creep(w: Workspace, site: int, c: int, step: float) -> bool:
    """The same for a stuck joint, whose coordinate a loop may decide."""
    k = w.site_freedoms[3 * site]
    if w.site_size[site] > 1 or w.constraint_slides[c] or w.friction_regime[c] != HOLDING:
        return False
    miss = w.site_arms[3 * site] * (w.q[k] - w.state[k]) - step * w.slip[3 * c]
    if w.status[k] == HELD or w.friction_bound[c] == 0.0 or abs(miss) <= CREEP * w.contact_tolerance:
        return False
    w.base_slip[3 * c] += miss / step
    return True


def check_points(w: Workspace, m: int, step: float) -> tuple[bool, float]:
    """As `check_constraints`, for a pair of solids. A point is followed on its two features."""
    missed, cut, pair = False, 1.0, w.manifold_item[m]
    travel = step * pair_speed(w, pair)
    if travel < GAP_MISS * w.contact_tolerance:
        return missed, cut
    kicked = add_scaled6(six_at(w.manifold_twist, m), six_at(w.manifold_change, m), 1.0)
    twist = add_scaled6(kicked, six_at(w.manifold_free, m), 0.5 * step)
    for c in range(w.manifold_constraints[m], w.manifold_constraints[m + 1]):
        before = w.constraint_gap[c]
        straight = before + step * along_normal(w, c, twist)
        if w.normal_impulse[c] == 0.0 and straight > CLOSING * before + w.contact_tolerance:
            continue
        gap = follow_point(w, pair, c)[0] + w.solid_pair_play[pair] + w.constraint_slack[c]
        if not abs(gap - straight) <= LARGEST_BEND * travel:  # it has left its features
            gap = straight
        if w.constraint_is_awaited[c]:
            cut = min(cut, cut_for_overrun(w, c, gap))
        elif w.is_enforced[c]:
            missed = correct_gap(w, c, step, gap) or missed
    return missed, cut


def check_constraints(w: Workspace, step: float) -> tuple[bool, float]:
    """Returns whether the kick must be solved again, and the fraction to which the step must be cut."""
    missed, cut = False, 1.0
    place_solids(w)
    for m in range(w.manifold_count):
        site, c = w.manifold_item[m], w.manifold_constraints[m]
        if m < w.solid_manifolds:
            has_missed, fraction = check_points(w, m, step)
            missed, cut = missed or has_missed, min(cut, fraction)
        elif w.constraint_is_awaited[c]:
            cut = min(cut, cut_for_overrun(w, c, gap_with_play(w, site) + w.constraint_slack[c]))
        elif w.is_enforced[c] and is_contact(w, c):
            missed = correct_gap(w, c, step, gap_with_play(w, site) + w.constraint_slack[c]) or missed
        elif w.constraint_kind[c] == RUBBING:
            missed = correct_creep(w, site, c, step) or missed
    return missed, cut
