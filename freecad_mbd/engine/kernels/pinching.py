"""Closing the pairs of profile contacts, of which some may be pinched.

Walls that fit with no play are never drawn exactly, and rigid ones would jam on the least error. So of
two pairs that allow only opposite motions, one bears and the other gives way, by up to the level's give.
"""

import math

from .algebra import fill
from .seating import is_seated
from .sites import is_active, is_soft, site_velocity
from .workspace import Workspace

# The cosine of the angle between opposite pairs, with the inertia as the measure.
OPPOSITE = -1.0 + 5e-5
# In `pair_keeper`, besides the pair that bears in its place.
BEARS, CANNOT_MOVE = -1, -2


def give_of(w: Workspace, pair: int) -> float:
    level = w.edge_side[w.pair_edges[2 * pair]] // 2
    return w.level_give[level] + 2.0 * w.level_overlap[level]


def is_rigid_pair(w: Workspace, pair: int) -> bool:
    return is_seated(w, pair) and not is_soft(w, w.pair_site[pair])


def limit_of_pair(w: Workspace, pair: int, touching: float) -> float:
    """Set the gap at which a pair is held, and return the widest at which it counts as touching."""
    site, gap = w.pair_site[pair], w.pair_gap[pair]
    level, was_closed = w.edge_side[w.pair_edges[2 * pair]] // 2, is_active(w, site)
    misfit = w.level_misfit[level] if w.site_slack[site] > 0.0 else 0.0
    least = w.site_least_gap[site] if was_closed else 0.0
    w.site_least_gap[site] = least if gap >= least - misfit else gap
    w.site_restitution[site], w.pair_keeper[pair] = w.level_restitution[level], BEARS
    # To bear comes first one that does so now, then the one that approaches fastest, last one that let go.
    approach = math.atan(-site_velocity(w, site)[0])
    w.pair_claim[pair] = 4.0 if was_closed else approach - 4.0 * w.pair_has_tried[pair]
    return w.site_least_gap[site] + touching + misfit


def are_opposite(w: Workspace, site: int, other: int) -> bool:
    coupling = w.slip_response[w.site_row[site] * w.row_count + w.site_row[other]]
    return coupling < OPPOSITE * math.sqrt(w.mobility[site] * w.mobility[other])


def strongest_claim(w: Workspace) -> int:
    """Of the closed pairs that have not been judged, or -1."""
    best = -1
    for pair in range(w.pair_count):
        is_left = (
            is_rigid_pair(w, pair) and is_active(w, w.pair_site[pair]) and w.pair_claim[pair] > -math.inf
        )
        if is_left and (best < 0 or w.pair_claim[pair] > w.pair_claim[best]):
            best = pair
    return best


def give_way(w: Workspace) -> None:
    """Open the pairs that are pinched. The sites must be set up. What has no play does not rebound."""
    for _ in range(w.pair_count):
        pair = strongest_claim(w)
        if pair < 0:
            break
        site, keeper = w.pair_site[pair], CANNOT_MOVE if w.mobility[w.pair_site[pair]] == 0.0 else BEARS
        for other in range(w.pair_count if keeper == BEARS else 0):
            rival = w.pair_site[other]
            bears = is_rigid_pair(w, other) and is_active(w, rival) and w.pair_claim[other] == -math.inf
            if bears and are_opposite(w, site, rival):
                keeper, w.site_restitution[rival], w.site_restitution[site] = other, 0.0, 0.0
        w.pair_claim[pair] = -math.inf
        if keeper != BEARS and w.pair_gap[pair] > -0.999 * give_of(w, pair):
            w.pair_keeper[pair], w.site_direction[site] = keeper, 1.0
        else:
            w.pair_has_tried[pair] = 1.0


def is_relieved(w: Workspace, pair: int) -> bool:
    keeper = w.pair_keeper[pair]
    return keeper == CANNOT_MOVE or (keeper >= 0 and is_active(w, w.pair_site[keeper]))


def must_take_over(w: Workspace) -> bool:
    """Whether a pair gave way to one that has now let go."""
    for pair in range(w.pair_count):
        if is_rigid_pair(w, pair) and not (w.pair_has_tried[pair] or is_relieved(w, pair)):
            if w.pair_keeper[pair] >= 0:
                return True
    return False


def set_next_hits(w: Workspace) -> None:
    """Choose the gap at which each open pair hits. One left approaching gets some way, so that time passes."""
    for pair in range(w.pair_count):
        site = w.pair_site[pair]
        if is_rigid_pair(w, pair) and not is_active(w, site):
            least, give = min(w.pair_gap[pair], 0.0), give_of(w, pair)
            if is_relieved(w, pair):
                least = min(least, -give)
            elif w.pair_keeper[pair] >= 0:
                least -= 0.01 * give
            elif w.pair_has_tried[pair] and site_velocity(w, site)[0] < 0.0:
                least -= 1e-10 * w.length
            w.site_least_gap[site] = least
    fill(w.pair_has_tried, 0, w.pair_count, 0.0)
    fill(w.site_slack, 0, w.site_count, 0.0)
