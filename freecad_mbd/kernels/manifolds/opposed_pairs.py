"""Closing the pairs of profile contacts, of which some may oppose each other.

Walls that fit with no play are never drawn exactly, and rigid ones would jam on the least error. So of two
pairs that allow only opposite motions, one bears and the other is *relaxed*: it stays open, and may overlap
by up to `level_penetration`.
"""

import math

from ..codes import BLOCKED
from ..collision.outline_contacts import is_assigned, level_of
from ..contact.site_islands import enter_island
from ..contact.unilateral import is_active, is_compliant, site_velocity
from ..faults import fail
from ..float_limits import TINY_PIVOT
from ..spatial_algebra import fill
from ..workspace import Workspace

# The cosine of the angle between opposite pairs, with the inertia as the measure.
OPPOSITE = -1.0 + 5e-5
# A pair that can hardly move anything is relaxed too. So is one that has lost all but a fraction of its
# leverage, like the lock of a Geneva drive as it lets go: its force would be mostly round-off.
LEAST_LEVERAGE = 3e-4
MIN_LEVERAGE_RATIO = 0.02
# In `pair_opponent`, besides the pair that bears in its place.
BEARS, CANNOT_MOVE = -1, -2
EXACTLY_OPPOSITE = -1.0 + 1e-11  # the same cosine where no impulse can part them
CRUSHING_SPEED = 1e-8  # as a fraction of the peak speed: slower closing in on such pairs is round-off
# As fractions of the allowed penetration: where it is used up, and how much more is granted between reviews.
USED_UP, REVIEW_DEPTH = 0.999, 0.01
PROGRESS_DEPTH = 1e-10  # as a fraction of the mechanism's size
PRIORITY_STEP = 4.0  # more than the range of an arctangent


def allowed_penetration(w: Workspace, pair: int) -> float:
    """How deep a relaxed pair may overlap, m."""
    level = level_of(w, pair)
    return w.level_penetration[level] + 2.0 * w.level_overlap[level]


def is_rigid_pair(w: Workspace, pair: int) -> bool:
    return is_assigned(w, pair) and not is_compliant(w, w.pair_site[pair])


def can_penetrate(w: Workspace, pair: int) -> bool:
    """Whether a pair has some of that depth left."""
    return w.pair_gap[pair] > -USED_UP * allowed_penetration(w, pair)


def leverage_of(w: Workspace, pair: int) -> float:
    """How easily a force at a pair moves the mechanism: 1 if as easily as its whole mass."""
    return math.sqrt(w.mobility[w.pair_site[pair]] * w.total_mass)


def needed_leverage(w: Workspace, pair: int) -> float:
    return max(LEAST_LEVERAGE, MIN_LEVERAGE_RATIO * w.pair_best_leverage[pair])


def touching_gap_of(w: Workspace, pair: int, touching: float) -> float:
    """Set a pair's priority and the gap at which it is held. Returns the widest at which it touches."""
    site, gap = w.pair_site[pair], w.pair_gap[pair]
    level, was_closed = level_of(w, pair), is_active(w, site)
    fit = w.level_fit_tolerance[level] if w.site_slack[site] > 0.0 else 0.0
    min_gap = w.site_min_gap[site] if was_closed else w.level_min_gap[level]
    if w.time == 0.0:  # all that is drawn touching or deeper touches
        min_gap = 0.0
    w.site_min_gap[site] = min_gap if gap >= min_gap - fit else gap
    w.site_restitution[site], w.pair_opponent[pair] = w.level_restitution[level], BEARS
    # First to bear is one that does so now, then the one that approaches fastest, and last one that let go.
    approach = math.atan(-site_velocity(w, site)[0])
    w.pair_priority[pair] = PRIORITY_STEP if was_closed else approach - PRIORITY_STEP * w.pair_has_tried[pair]
    return w.site_min_gap[site] + touching + fit


def cosine_between(w: Workspace, site: int, other: int) -> float:
    """The cosine between two sites' directions in the kinetic metric: W_ij / sqrt(W_ii W_jj)."""
    if w.site_island[site] != w.site_island[other]:
        return 0.0
    enter_island(w, w.site_island[site])
    coupling = w.delassus[w.block + w.site_row[site] * w.row_count + w.site_row[other]]
    return coupling / max(math.sqrt(w.mobility[site] * w.mobility[other]), TINY_PIVOT)


def is_crushed(w: Workspace, site: int, other: int) -> bool:
    """Whether drives close in on two opposite sites, in a way that no impulse can stop."""
    speed = site_velocity(w, site)[0]
    opposed = site_velocity(w, other)[0] * math.sqrt(w.mobility[site] / w.mobility[other])
    return (
        cosine_between(w, site, other) < EXACTLY_OPPOSITE
        and speed + opposed < -CRUSHING_SPEED * w.peak_rate * w.length
    )


def highest_priority(w: Workspace) -> int:
    """The first of the closed pairs that have not been judged, or -1."""
    best = -1
    for pair in range(w.pair_count):
        is_left = (
            is_rigid_pair(w, pair) and is_active(w, w.pair_site[pair]) and w.pair_priority[pair] > -math.inf
        )
        if is_left and (best < 0 or w.pair_priority[pair] > w.pair_priority[best]):
            best = pair
    return best


def relax_opposed_pairs(w: Workspace) -> bool:
    """Open each pair that opposes one of higher priority. What has no play does not rebound.

    The Delassus matrix must be up to date. False if the drives crush two pairs.
    """
    for _ in range(w.pair_count):
        pair = highest_priority(w)
        if pair < 0:
            break
        site = w.pair_site[pair]
        w.pair_best_leverage[pair] = max(w.pair_best_leverage[pair], leverage_of(w, pair))
        opponent = CANNOT_MOVE if leverage_of(w, pair) < needed_leverage(w, pair) else BEARS
        for other in range(w.pair_count if opponent == BEARS else 0):
            rival = w.pair_site[other]
            bears = is_rigid_pair(w, other) and is_active(w, rival) and w.pair_priority[other] == -math.inf
            if bears and cosine_between(w, site, rival) < OPPOSITE:
                opponent, w.site_restitution[rival], w.site_restitution[site] = other, 0.0, 0.0
        w.pair_priority[pair] = -math.inf
        if opponent != BEARS and can_penetrate(w, pair):
            w.pair_opponent[pair], w.site_mode[site] = opponent, 1.0
        elif opponent >= 0 and is_crushed(w, site, w.pair_site[opponent]):
            w.fault_index = site
            return fail(w, BLOCKED)
        else:
            w.pair_has_tried[pair] = 1.0
    return True


def is_relieved(w: Workspace, pair: int) -> bool:
    """Whether a pair is relaxed, and what it is relaxed for still holds."""
    opponent = w.pair_opponent[pair]
    return opponent == CANNOT_MOVE or (opponent >= 0 and is_active(w, w.pair_site[opponent]))


def must_take_over(w: Workspace) -> bool:
    """Whether a pair was relaxed for one that has now let go."""
    for pair in range(w.pair_count):
        has_given_way = is_rigid_pair(w, pair) and w.pair_opponent[pair] >= 0
        if has_given_way and not (w.pair_has_tried[pair] or is_relieved(w, pair)):
            return True
    return False


def set_impact_gaps(w: Workspace) -> None:
    """Choose the gap at which each open pair hits.

    One left approaching may go deeper, so that time passes.
    """
    for pair in range(w.pair_count):
        site = w.pair_site[pair]
        if is_rigid_pair(w, pair) and not is_active(w, site):
            level = level_of(w, pair)
            min_gap, allowed = min(w.pair_gap[pair], w.level_min_gap[level]), allowed_penetration(w, pair)
            if w.pair_opponent[pair] >= 0 and is_relieved(w, pair):
                min_gap = min(min_gap, -allowed)
            elif w.pair_opponent[pair] != BEARS:  # it is judged again soon
                min_gap -= REVIEW_DEPTH * allowed
            elif w.pair_has_tried[pair] and site_velocity(w, site)[0] < 0.0:
                min_gap -= PROGRESS_DEPTH * w.length
            w.site_min_gap[site] = min_gap
    fill(w.pair_has_tried, 0, w.pair_count, 0.0)
    fill(w.site_slack, 0, w.site_count, 0.0)
