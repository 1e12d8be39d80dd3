"""Finding all places where two outlines are near, by descending their trees of bounding circles.

Each level of a profile contact has a fixed number of pairs, which are seated on the edges that touch,
and then two that only watch: the LOOKOUT for places that no pair follows, and one for the EDGE_ENDS.
"""

import math

from ..codes import FLAT_EDGE, ROUND
from ..workspace import Workspace
from .narrow_phase import Touch, fastest_point, find_touch, moved, time_left, velocity_at
from .outline_edges import (
    Range,
    depth_in,
    flat_at,
    inner,
    is_convex_round,
    is_corner,
    outer,
    range_at,
    set_flat,
    size_of,
)

# What a search is for: the next hit, seating pairs, or the least gap.
LOOK, SEAT, MEASURE = range(3)
# Two touches are one if their normals differ by less than this, and their points by this share of the reach.
SAME = 1e-3


def lookout_of(w: Workspace, level: int) -> int:
    return w.level_pairs[2 * level + 1]


def spot_and_facing(w: Workspace, guest: int, touch: Touch) -> tuple[complex, complex]:
    """The point on the guest, and the normal towards the first outline, in the plane of the second."""
    side, normal = w.edge_side[guest], touch[2]
    spot = touch[1] - w.edge_radius[guest] * normal
    if side % 2 == 0:
        return spot, normal
    return moved(w, side - 1, spot), -flat_at(w.side_turn, side - 1) * normal


def pair_at(w: Workspace, level: int, spot: complex, facing: complex, least_room: float) -> int:
    """The pair that follows this touch, or -1."""
    reach = w.level_reach[level]
    for pair in range(w.level_pairs[2 * level], lookout_of(w, level)):
        if w.pair_edges[2 * pair] >= 0 and w.pair_room[pair] >= least_room:
            offset = spot - flat_at(w.pair_spot, pair)
            if (
                size_of(facing - flat_at(w.pair_facing, pair)) < SAME
                and abs(outer(facing, offset)) < SAME * (reach + abs(w.pair_gap[pair]))
                and abs(inner(facing, offset)) < SAME * reach + 2.0 * abs(w.pair_gap[pair])
            ):
                return pair
    return -1


def overlaps(w: Workspace, guest: int, touch: Touch) -> bool:
    """Whether a negative gap is real: a corner may also be behind an edge by having gone round its end."""
    side, depth, normal = w.edge_side[guest], -touch[0], touch[2]
    if depth <= 10.0 * w.level_slop[side // 2]:
        return True
    point, least = touch[1] - w.edge_radius[guest] * normal, 0.02 * depth
    if (
        depth_in(w, side ^ 1, point) > least
        or depth_in(w, side, moved(w, side ^ 1, point + depth * normal)) > least
    ):
        return True
    for way in (-0.5, 0.5):  # both points are on the other's boundary where two sides are flush
        beside = point + depth * normal * complex(0.5, way)
        if min(depth_in(w, side ^ 1, beside), depth_in(w, side, moved(w, side ^ 1, beside))) > least:
            return True
    return False


def seat(w: Workspace, pair: int, guest: int, host: int, touch: Touch) -> None:
    w.pair_edges[2 * pair], w.pair_edges[2 * pair + 1] = guest, host
    w.pair_places[2 * pair], w.pair_places[2 * pair + 1] = touch[3]
    note_touch(w, pair, touch)


def note_touch(w: Workspace, pair: int, touch: Touch) -> None:
    spot, facing = spot_and_facing(w, w.pair_edges[2 * pair], touch)
    set_flat(w.pair_spot, pair, spot)
    set_flat(w.pair_facing, pair, facing)
    w.pair_gap[pair], w.pair_room[pair] = touch[0], touch[5]


def offer(w: Workspace, level: int, guest: int, host: int, touch: Touch) -> None:
    """Seat a pair on a touch. Where edges meet and offer the same one, that which will last longest wins."""
    spot, facing = spot_and_facing(w, guest, touch)
    pair, lasts = pair_at(w, level, spot, facing, -math.inf), time_left(w, guest, host, touch)
    if pair < 0:
        if not overlaps(w, guest, touch):
            return
        pair = w.level_pairs[2 * level]
        while pair < lookout_of(w, level) and w.pair_edges[2 * pair] >= 0:
            pair += 1
        if pair == lookout_of(w, level):
            w.level_is_crowded[level] = 1
            return
    if lasts > w.pair_lasts[pair]:
        w.pair_lasts[pair] = lasts
        seat(w, pair, guest, host, touch)


def look_at(w: Workspace, level: int, guest: int, host: int, touch: Touch) -> None:
    """Note the gap of a touch that no pair follows, and when it would be just shut."""
    spot, facing = spot_and_facing(w, guest, touch)
    gap, lookout, slop = touch[0] - w.level_least_gap[level], lookout_of(w, level), w.level_slop[level]
    if touch[5] < 0.5 * slop or pair_at(w, level, spot, facing, -slop) >= 0 or not overlaps(w, guest, touch):
        return
    if not is_corner(w, host):
        w.pair_gap[lookout] = min(w.pair_gap[lookout], gap)
    approach = -inner(touch[2], velocity_at(w, w.edge_side[guest], touch[1]))
    w.free_time = min(w.free_time, (abs(gap) + 1e-5 * w.level_reach[level]) / max(approach, 1e-100))


def can_touch(w: Workspace, guest: int, host: int) -> bool:
    """An arc that fills a hollow one has no nearest point, and meets studs along that instead."""
    give, radius = w.level_give[w.edge_side[guest] // 2], w.edge_radius[host]
    if w.edge_stud[guest] > 0.0 or w.edge_stud[host] > 0.0:
        return w.edge_kind[host] == ROUND and radius > 0.0 and radius >= w.edge_stud[guest] - give
    if is_convex_round(w, guest):
        return radius >= 0.0 or w.edge_radius[guest] == 0.0 or w.edge_radius[guest] < -radius - give
    return w.edge_kind[guest] != FLAT_EDGE and w.edge_kind[guest] != ROUND


def piece_limits(w: Workspace, piece: int) -> Range:
    edge, (low, high) = w.piece_edge[piece], range_at(w.piece_range, piece)
    slop, (start, end) = w.level_slop[w.edge_side[edge] // 2], range_at(w.edge_range, edge)
    is_loop = start == -math.inf
    return (
        (start if piece == w.edge_pieces[edge] and not is_loop else low) - slop,
        (end if piece + 1 == w.edge_pieces[edge + 1] and not is_loop else high) + slop,
    )


def meet(
    w: Workspace, level: int, purpose: int, first: int, second: int, reach: float, depth: float
) -> float:
    """Examine two pieces for a touch with a gap from -depth to reach. Returns the reach that is left."""
    spread = w.piece_spread[first] + w.piece_spread[second]
    facing = flat_at(w.side_turn, 2 * level) * flat_at(w.piece_normal, first)
    if inner(facing, flat_at(w.piece_normal, second)) > 0.5 * spread * spread - 1.0:
        return reach
    if w.piece_rank[second] > w.piece_rank[first]:
        first, second = second, first
    guest, host = w.piece_edge[first], w.piece_edge[second]
    if not can_touch(w, guest, host):
        return reach
    own, limits = piece_limits(w, first), piece_limits(w, second)
    touch = find_touch(w, guest, host, (0.5 * (own[0] + own[1]), 0.5 * (limits[0] + limits[1])), own, limits)
    if not (touch[5] >= 0.0 and -depth <= touch[0] <= reach):
        return reach
    if purpose == LOOK:
        look_at(w, level, guest, host, touch)
    elif purpose == SEAT:
        if not is_corner(w, host):
            offer(w, level, guest, host, touch)
    elif overlaps(w, guest, touch):
        seat(w, lookout_of(w, level), guest, host, touch)
        return touch[0]
    return reach


def slowness(w: Workspace, level: int, node: int, centre: complex, fastest: float) -> float:
    """How many times slower than the fastest point a node of the first outline is, up to three."""
    speed = size_of(velocity_at(w, 2 * level, centre)) + abs(w.side_spin[2 * level]) * w.node_radius[node]
    return min(max(fastest / max(speed, 1e-100), 1.0), 3.0)


def are_abreast(w: Workspace, piece: int, offset: complex, radii: float, gap: float) -> bool:
    """Whether a normal of a piece can pass through a circle at an offset from its own."""
    return abs(outer(flat_at(w.piece_normal, piece), offset)) <= radii + gap * w.piece_spread[piece]


def search(w: Workspace, level: int, purpose: int, reach: float) -> float:
    """Meet all pieces that are within reach of each other.

    Returns how far the fastest point may move before the next search, m.
    """
    depth, clearance, stack = 2.0 * w.level_reach[level] + w.level_overlap[level], math.inf, w.node_stack
    for pair in range(w.level_pairs[2 * level], lookout_of(w, level)):
        if w.pair_edges[2 * pair] >= 0:
            depth = max(depth, w.level_reach[level] - w.pair_gap[pair])
    # What overlaps by some depth has its two points that far apart.
    margin = max(w.level_reach[level], depth - w.level_reach[level])
    stack[0], stack[1], count = w.side_root[2 * level], w.side_root[2 * level + 1], 2
    fastest = fastest_point(w, level)
    while count > 0:
        count -= 2
        a, b = stack[count], stack[count + 1]
        centre, radii = moved(w, 2 * level, flat_at(w.node_centre, a)), w.node_radius[a] + w.node_radius[b]
        offset = centre - flat_at(w.node_centre, b)
        distance = size_of(offset) - radii
        if distance > max(reach, margin):
            if distance < clearance:
                clearance = min(clearance, distance * slowness(w, level, a, centre, fastest))
        elif w.node_piece[a] >= 0 and w.node_piece[b] >= 0:
            clearance = min(clearance, w.level_reach[level] * slowness(w, level, a, centre, fastest))
            if are_abreast(w, w.node_piece[b], offset, radii + w.level_give[level], max(reach, depth)):
                reach = meet(w, level, purpose, w.node_piece[a], w.node_piece[b], reach, depth)
        elif w.node_piece[b] >= 0 or (w.node_piece[a] < 0 and w.node_radius[a] > w.node_radius[b]):
            stack[count], stack[count + 2], stack[count + 3] = a + 1, w.node_second[a], b
            count += 4
        else:
            stack[count + 1], stack[count + 2], stack[count + 3] = b + 1, a, w.node_second[b]
            count += 4
    return clearance


def look_out(w: Workspace) -> float:
    """Find each lookout's gap, and in `free_time` how long nothing can be missed. Returns the least gap."""
    w.free_time, least = math.inf, math.inf
    for level in range(w.level_count):
        reach = w.pair_gap[lookout_of(w, level)] = w.level_reach[level]
        w.level_travel[level] = search(w, level, LOOK, reach)
        least = min(least, w.pair_gap[lookout_of(w, level)])
    return least


def measure(w: Workspace, level: int) -> bool:
    """Seat the lookout where the outlines are nearest. False if there is no such place."""
    lookout, reach = lookout_of(w, level), w.level_reach[level]
    w.pair_edges[2 * lookout] = -1
    for _ in range(16):
        reach = 2.0 * max(reach, search(w, level, MEASURE, reach))
        if w.pair_edges[2 * lookout] >= 0:
            return True
    return False
