"""Closing the pairs of profile contacts, of which some may be pinched.

Walls that fit with no play are never drawn exactly, and rigid ones would jam on the least error. So of
two pairs that allow only opposite motions, one bears and the other gives way, by up to the level's give.
"""

import math

from ..codes import BLOCKED
from ..contact.unilateral import is_active, is_compliant, site_velocity
from ..kinematics.loop_closure import fail
from ..spatial_algebra import fill
from ..workspace import Workspace
from .contact_tracking import is_assigned

# The cosine of the angle between opposite pairs, with the inertia as the measure.
OPPOSITE = -1.0 + 5e-5
# A pair that can hardly move anything gives way too. So does one that has lost all but a share of its
# leverage, like the lock of a Geneva drive as it lets go: its force would be mostly round-off.
LEAST_LEVERAGE = 3e-4
MIN_LEVERAGE_RATIO = 0.02
# In `pair_opponent`, besides the pair that bears in its place.
BEARS, CANNOT_MOVE = -1, -2


def allowed_penetration(w: Workspace, pair: int) -> float:
    level = w.edge_side[w.pair_edges[2 * pair]] // 2
    return w.level_penetration[level] + 2.0 * w.level_overlap[level]


def is_rigid_pair(w: Workspace, pair: int) -> bool:
    return is_assigned(w, pair) and not is_compliant(w, w.pair_site[pair])


def can_penetrate(w: Workspace, pair: int) -> bool:
    return w.pair_gap[pair] > -0.999 * allowed_penetration(w, pair)


def leverage_of(w: Workspace, pair: int) -> float:
    return math.sqrt(w.mobility[w.pair_site[pair]] * w.total_mass)


def needed_leverage(w: Workspace, pair: int) -> float:
    return max(LEAST_LEVERAGE, MIN_LEVERAGE_RATIO * w.pair_best_leverage[pair])


def touching_gap_of(w: Workspace, pair: int, touching: float) -> float:
    """Set the gap at which a pair is held, and return the widest at which it counts as touching."""
    site, gap = w.pair_site[pair], w.pair_gap[pair]
    level, was_closed = w.edge_side[w.pair_edges[2 * pair]] // 2, is_active(w, site)
    misfit = w.level_fit_tolerance[level] if w.site_slack[site] > 0.0 else 0.0
    least = w.site_min_gap[site] if was_closed else w.level_min_gap[level]
    if w.time == 0.0:  # all that is drawn touching or deeper touches
        least = 0.0
    w.site_min_gap[site] = least if gap >= least - misfit else gap
    w.site_restitution[site], w.pair_opponent[pair] = w.level_restitution[level], BEARS
    # To bear comes first one that does so now, then the one that approaches fastest, last one that let go.
    approach = math.atan(-site_velocity(w, site)[0])
    w.pair_priority[pair] = 4.0 if was_closed else approach - 4.0 * w.pair_has_tried[pair]
    return w.site_min_gap[site] + touching + misfit


def cosine_between(w: Workspace, site: int, other: int) -> float:
    coupling = w.delassus[w.site_row[site] * w.row_count + w.site_row[other]]
    return coupling / max(math.sqrt(w.mobility[site] * w.mobility[other]), 1e-290)


def is_crushed(w: Workspace, site: int, other: int) -> bool:
    """Whether drives close in on two opposite sites, in a way that no impulse can stop."""
    speed = site_velocity(w, site)[0]
    opposed = site_velocity(w, other)[0] * math.sqrt(w.mobility[site] / w.mobility[other])
    return cosine_between(w, site, other) < -1.0 + 1e-11 and speed + opposed < -1e-8 * w.peak_rate * w.length


def highest_priority(w: Workspace) -> int:
    """Of the closed pairs that have not been judged, or -1."""
    best = -1
    for pair in range(w.pair_count):
        is_left = (
            is_rigid_pair(w, pair) and is_active(w, w.pair_site[pair]) and w.pair_priority[pair] > -math.inf
        )
        if is_left and (best < 0 or w.pair_priority[pair] > w.pair_priority[best]):
            best = pair
    return best


def relax_opposed_pairs(w: Workspace) -> bool:
    """Open the pairs that are pinched. The sites must be set up. What has no play does not rebound."""
    for _ in range(w.pair_count):
        pair = highest_priority(w)
        if pair < 0:
            break
        site = w.pair_site[pair]
        w.pair_best_leverage[pair] = max(w.pair_best_leverage[pair], leverage_of(w, pair))
        keeper = CANNOT_MOVE if leverage_of(w, pair) < needed_leverage(w, pair) else BEARS
        for other in range(w.pair_count if keeper == BEARS else 0):
            rival = w.pair_site[other]
            bears = is_rigid_pair(w, other) and is_active(w, rival) and w.pair_priority[other] == -math.inf
            if bears and cosine_between(w, site, rival) < OPPOSITE:
                keeper, w.site_restitution[rival], w.site_restitution[site] = other, 0.0, 0.0
        w.pair_priority[pair] = -math.inf
        if keeper != BEARS and can_penetrate(w, pair):
            w.pair_opponent[pair], w.site_mode[site] = keeper, 1.0
        elif keeper >= 0 and is_crushed(w, site, w.pair_site[keeper]):
            w.fault_index = site
            return fail(w, BLOCKED)
        else:
            w.pair_has_tried[pair] = 1.0
    return True


def is_relieved(w: Workspace, pair: int) -> bool:
    keeper = w.pair_opponent[pair]
    return keeper == CANNOT_MOVE or (keeper >= 0 and is_active(w, w.pair_site[keeper]))


def must_take_over(w: Workspace) -> bool:
    """Whether a pair gave way to one that has now let go."""
    for pair in range(w.pair_count):
        has_given_way = is_rigid_pair(w, pair) and w.pair_opponent[pair] >= 0
        if has_given_way and not (w.pair_has_tried[pair] or is_relieved(w, pair)):
            return True
    return False


def set_impact_gaps(w: Workspace) -> None:
    """Choose the gap at which each open pair hits. One left approaching gets room, so that time passes."""
    for pair in range(w.pair_count):
        site = w.pair_site[pair]
        if is_rigid_pair(w, pair) and not is_active(w, site):
            level = w.edge_side[w.pair_edges[2 * pair]] // 2
            least, give = min(w.pair_gap[pair], w.level_min_gap[level]), allowed_penetration(w, pair)
            if w.pair_opponent[pair] >= 0 and is_relieved(w, pair):
                least = min(least, -give)
            elif w.pair_opponent[pair] != BEARS:  # it is judged again soon
                least -= 0.01 * give
            elif w.pair_has_tried[pair] and site_velocity(w, site)[0] < 0.0:
                least -= 1e-10 * w.length
            w.site_min_gap[site] = least
    fill(w.pair_has_tried, 0, w.pair_count, 0.0)
    fill(w.site_slack, 0, w.site_count, 0.0)
