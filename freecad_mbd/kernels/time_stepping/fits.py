"""Play for the solids and outlines that are drawn overlapping, or that fit without any.

Between opposite walls rigid contacts can hold any self-stress, whose friction would stop a free part.
A pair's play is added to all its gaps.
"""

import math

from ..collision.outline_contacts import level_of
from ..nonsmooth.stick_slip import is_on_profile
from ..solids.broad_phase import pair_speed
from ..spatial_algebra import matrix_times, set_six, six_at
from ..workspace import Workspace
from .kicks import TOUCHING
from .manifold_list import OF_SITE, RIGID, along_normal, twist_from
from .solid_constraints import NET_DEPTH, is_soft_pair, least_gap_of

OPPOSED, EXACTLY_OPPOSED = -0.95, -0.9999  # cosines
# In contact tolerances: less play is none, and the most that is given beyond twice the drawn overlap.
TIGHT, MOST_PLAY = 0.25, 10.0
TIGHT_TOUCHING = 0.005  # in contact tolerances
MOST_WIDENING = 4.0  # of a pair's net, in its usual depths


def widen_net(w: Workspace, pair: int, step: float) -> bool:
    """Where no shorter step would keep two meshes from crossing, seek deeper points. False if not."""
    if is_soft_pair(w, pair):
        return False
    extra, tolerance = w.solid_pair_depth[pair] - w.solid_pair_play[pair], w.contact_tolerance
    if (
        step * pair_speed(w, pair) > NET_DEPTH * tolerance
        or extra > (MOST_WIDENING - 0.5) * NET_DEPTH * tolerance
    ):
        return False
    w.deepest_overlap = max(w.deepest_overlap, extra + NET_DEPTH * tolerance)
    w.solid_pair_depth[pair] += NET_DEPTH * tolerance
    return True


def is_moved_alike(w: Workspace, m: int, other: int) -> bool:
    """Whether the same nodes move two manifolds."""
    first, end = w.manifold_blocks[m], w.manifold_blocks[m + 1]
    if w.manifold_blocks[other + 1] - w.manifold_blocks[other] != end - first:
        return False
    shared = 0
    for one in range(first, end):
        for two in range(w.manifold_blocks[other], w.manifold_blocks[other + 1]):
            shared += 1 if w.block_node[one] == w.block_node[two] else 0
    return shared == end - first


def opposed_gaps(w: Workspace, m: int, other: int, cosine: float) -> float:
    """The least sum of the gaps of two points that push nearly opposite ways, in the kinetic metric."""
    least, near = math.inf, TIGHT * w.contact_tolerance
    for one in range(w.manifold_constraints[m], w.manifold_constraints[m + 1]):
        if w.constraint_gap[one] > 0.5 * near:
            continue
        for block in range(w.manifold_blocks[m], w.manifold_blocks[m + 1]):
            works = matrix_times(w.block_jacobian, block, six_at(w.constraint_direction, one))
            set_six(w.quasi_step, w.block_node[block], works)
        twist = twist_from(w, other, w.quasi_step)
        for two in range(w.manifold_constraints[other], w.manifold_constraints[other + 1]):
            total = w.constraint_gap[one] + w.constraint_gap[two]
            if total < min(least, near):
                size = math.sqrt(w.constraint_mobility[one] * w.constraint_mobility[two])
                least = total if size > 0.0 and along_normal(w, two, twist) < cosine * size else least
    return least


def level_at(w: Workspace, m: int) -> int:
    """The level of outlines that a site's manifold is of, or -1."""
    site = w.manifold_item[m]
    is_outline = w.manifold_kind[m] == OF_SITE and is_on_profile(w, site)
    return level_of(w, w.site_pair[site]) if is_outline else -1


def spare_play(w: Workspace, m: int) -> float:
    """How much more a manifold may be given."""
    most, item = MOST_PLAY * w.contact_tolerance, w.manifold_item[m]
    if w.constraint_kind[w.manifold_constraints[m]] != RIGID:
        return 0.0
    if m < w.solid_manifolds:
        return most + 2.0 * w.solid_pair_overlap[item] - w.solid_pair_play[item]
    level = level_at(w, m)
    if level < 0:
        return 0.0
    return most + w.level_penetration[level] + 2.0 * w.level_overlap[level] - w.level_play[level]


def is_loosened(w: Workspace, m: int) -> bool:
    item = w.manifold_item[m]
    if m < w.solid_manifolds:
        return w.solid_pair_play[item] > w.solid_pair_overlap[item]
    return w.level_play[level_at(w, m)] > w.level_overlap[level_at(w, m)]


def add_play(w: Workspace, m: int, wanted: float) -> None:
    play, item = max(min(wanted, spare_play(w, m)), 0.0), w.manifold_item[m]
    if m < w.solid_manifolds:
        w.solid_pair_play[item] += play
        w.solid_pair_depth[item] += play
        for c in range(w.manifold_constraints[m], w.manifold_constraints[m + 1]):
            w.constraint_gap[c] += play
    elif play > 0.0:
        w.level_play[level_at(w, m)] += play
        for other in range(w.solid_manifolds, w.manifold_count):
            if level_at(w, other) == level_at(w, m):
                w.constraint_gap[w.manifold_constraints[other]] += play


def close_touching(w: Workspace, m: int) -> None:
    """In a tight bore, the usual gap would close the points of a wide arc, which wedges as a groove does."""
    is_tight = m < w.solid_manifolds and is_loosened(w, m)
    touching = (TIGHT_TOUCHING if is_tight else TOUCHING) * w.contact_tolerance
    for c in range(w.manifold_constraints[m], w.manifold_constraints[m + 1]):
        w.constraint_is_closed[c] = 1 if w.constraint_gap[c] <= touching else 0


def is_fitted(w: Workspace, m: int) -> bool:
    return (m < w.solid_manifolds or level_at(w, m) >= 0) and is_loosened(w, m)


def lowest_node(w: Workspace, m: int) -> int:
    node = w.node_count
    for block in range(w.manifold_blocks[m], w.manifold_blocks[m + 1]):
        node = min(node, w.block_node[block])
    return node


def chain_manifolds(w: Workspace) -> None:
    """Link those with the same lowest node, in their order. Only they can be moved alike."""
    for node in range(w.node_count + 1):
        w.node_manifolds[node] = -1
    for m in range(w.manifold_count - 1, -1, -1):
        node = lowest_node(w, m)
        w.next_manifold[m], w.node_manifolds[node] = w.node_manifolds[node], m


def loosen_fits(w: Workspace) -> None:
    """Give a tolerance of play to what has none. A taper gets it once, and walls that close in again."""
    chain_manifolds(w)
    for m in range(w.manifold_count):
        if spare_play(w, m) <= 0.0 or least_gap_of(w, m) > TIGHT * w.contact_tolerance:
            continue
        other = w.node_manifolds[lowest_node(w, m)]
        while other >= 0:
            if w.constraint_kind[w.manifold_constraints[other]] == RIGID and is_moved_alike(w, m, other):
                gaps = opposed_gaps(w, m, other, EXACTLY_OPPOSED if is_loosened(w, m) else OPPOSED)
                if gaps < math.inf:
                    is_shared = other == m or (
                        m >= w.solid_manifolds and level_at(w, m) == level_at(w, other)
                    )
                    add_play(w, m, (0.5 if is_shared else 1.0) * (w.contact_tolerance - gaps))
            other = w.next_manifold[other]
