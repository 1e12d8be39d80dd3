"""Finding all places where two outlines are near, by descending their trees of bounding circles.

Each level of a profile contact has a fixed number of pairs, which are seated on the edges that touch,
and then two that only watch: the GAP_SENSOR for places that no pair follows, and one for the END_SENSOR.
"""

import math

from ..codes import FLAT_EDGE, ROUND
from ..workspace import Workspace
from .narrow_phase import (
    Proximity,
    find_proximity,
    max_relative_speed,
    time_left,
    to_other_plane,
    velocity_at,
)
from .outline_edges import (
    Range,
    complex_at,
    depth_in,
    inner,
    is_convex_round,
    is_corner,
    outer,
    range_at,
    set_complex,
    size_of,
)

# What a search is for: the next hit, seating pairs, or the least gap.
SENSE, ASSIGN, MEASURE = range(3)
# Two touches are one if their normals differ by less than this, and their points by this share of the reach.
SAME_POINT = 1e-3


def sensor_of(w: Workspace, level: int) -> int:
    return w.level_pairs[2 * level + 1]


def plane_point_and_normal(w: Workspace, guest: int, touch: Proximity) -> tuple[complex, complex]:
    """The point on the guest, and the normal towards the first outline, in the plane of the second."""
    side, normal = w.edge_side[guest], touch[2]
    spot = touch[1] - w.edge_radius[guest] * normal
    if side % 2 == 0:
        return spot, normal
    return to_other_plane(w, side - 1, spot), -complex_at(w.side_rotation, side - 1) * normal


def matching_pair(w: Workspace, level: int, spot: complex, facing: complex, least_room: float) -> int:
    """The pair that follows this touch, or -1."""
    reach = w.level_margin[level]
    for pair in range(w.level_pairs[2 * level], sensor_of(w, level)):
        if w.pair_edges[2 * pair] >= 0 and w.pair_edge_distance[pair] >= least_room:
            offset = spot - complex_at(w.pair_plane_point, pair)
            if (
                size_of(facing - complex_at(w.pair_plane_normal, pair)) < SAME_POINT
                and abs(outer(facing, offset)) < SAME_POINT * (reach + abs(w.pair_gap[pair]))
                and abs(inner(facing, offset)) < SAME_POINT * reach + 2.0 * abs(w.pair_gap[pair])
            ):
                return pair
    return -1


def overlaps(w: Workspace, guest: int, touch: Proximity) -> bool:
    """Whether a negative gap is real: a corner may also be behind an edge by having gone round its end."""
    side, depth, normal = w.edge_side[guest], -touch[0], touch[2]
    if depth <= 10.0 * w.level_slop[side // 2]:
        return True
    point, least = touch[1] - w.edge_radius[guest] * normal, 0.02 * depth
    if (
        depth_in(w, side ^ 1, point) > least
        or depth_in(w, side, to_other_plane(w, side ^ 1, point + depth * normal)) > least
    ):
        return True
    for way in (-0.5, 0.5):  # both points are on the other's boundary where two sides are flush
        beside = point + depth * normal * complex(0.5, way)
        if min(depth_in(w, side ^ 1, beside), depth_in(w, side, to_other_plane(w, side ^ 1, beside))) > least:
            return True
    return False


def assign_pair(w: Workspace, pair: int, guest: int, host: int, touch: Proximity) -> None:
    w.pair_edges[2 * pair], w.pair_edges[2 * pair + 1] = guest, host
    w.pair_parameters[2 * pair], w.pair_parameters[2 * pair + 1] = touch[3]
    store_proximity(w, pair, touch)


def store_proximity(w: Workspace, pair: int, touch: Proximity) -> None:
    spot, facing = plane_point_and_normal(w, w.pair_edges[2 * pair], touch)
    set_complex(w.pair_plane_point, pair, spot)
    set_complex(w.pair_plane_normal, pair, facing)
    w.pair_gap[pair], w.pair_edge_distance[pair] = touch[0], touch[5]


def add_contact_point(w: Workspace, level: int, guest: int, host: int, touch: Proximity) -> None:
    """Seat a pair on a touch. Where edges meet and offer the same one, that which will last longest wins."""
    spot, facing = plane_point_and_normal(w, guest, touch)
    pair, lasts = matching_pair(w, level, spot, facing, -math.inf), time_left(w, guest, host, touch)
    if pair < 0:
        if not overlaps(w, guest, touch):
            return
        pair = w.level_pairs[2 * level]
        while pair < sensor_of(w, level) and w.pair_edges[2 * pair] >= 0:
            pair += 1
        if pair == sensor_of(w, level):
            w.level_overflow[level] = 1
            return
    if lasts > w.pair_lifetime[pair]:
        w.pair_lifetime[pair] = lasts
        assign_pair(w, pair, guest, host, touch)


def sense_gap(w: Workspace, level: int, guest: int, host: int, touch: Proximity) -> None:
    """Note the gap of a touch that no pair follows, and when it would be just shut."""
    spot, facing = plane_point_and_normal(w, guest, touch)
    gap, lookout, slop = touch[0] - w.level_min_gap[level], sensor_of(w, level), w.level_slop[level]
    if (
        touch[5] < 0.5 * slop
        or matching_pair(w, level, spot, facing, -slop) >= 0
        or not overlaps(w, guest, touch)
    ):
        return
    if not is_corner(w, host):
        w.pair_gap[lookout] = min(w.pair_gap[lookout], gap)
    approach = -inner(touch[2], velocity_at(w, w.edge_side[guest], touch[1]))
    w.time_of_impact = min(
        w.time_of_impact, (abs(gap) + 1e-5 * w.level_margin[level]) / max(approach, 1e-100)
    )


def can_touch(w: Workspace, guest: int, host: int) -> bool:
    """An arc that fills a hollow one has no nearest point, and meets studs along that instead."""
    give, radius = w.level_penetration[w.edge_side[guest] // 2], w.edge_radius[host]
    if w.edge_socket[guest] > 0.0 or w.edge_socket[host] > 0.0:
        return w.edge_kind[host] == ROUND and radius > 0.0 and radius >= w.edge_socket[guest] - give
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


def test_pieces(
    w: Workspace, level: int, purpose: int, first: int, second: int, reach: float, depth: float
) -> float:
    """Examine two pieces for a touch with a gap from -depth to reach. Returns the reach that is left."""
    spread = w.piece_spread[first] + w.piece_spread[second]
    facing = complex_at(w.side_rotation, 2 * level) * complex_at(w.piece_normal, first)
    if inner(facing, complex_at(w.piece_normal, second)) > 0.5 * spread * spread - 1.0:
        return reach
    if w.piece_rank[second] > w.piece_rank[first]:
        first, second = second, first
    guest, host = w.piece_edge[first], w.piece_edge[second]
    if not can_touch(w, guest, host):
        return reach
    own, limits = piece_limits(w, first), piece_limits(w, second)
    touch = find_proximity(
        w, guest, host, (0.5 * (own[0] + own[1]), 0.5 * (limits[0] + limits[1])), own, limits
    )
    if not (touch[5] >= 0.0 and -depth <= touch[0] <= reach):
        return reach
    if purpose == SENSE:
        sense_gap(w, level, guest, host, touch)
    elif purpose == ASSIGN:
        if not is_corner(w, host):
            add_contact_point(w, level, guest, host, touch)
    elif overlaps(w, guest, touch):
        assign_pair(w, sensor_of(w, level), guest, host, touch)
        return touch[0]
    return reach


def speed_ratio(w: Workspace, level: int, node: int, centre: complex, fastest: float) -> float:
    """How many times slower than the fastest point a node of the first outline is, up to three."""
    speed = size_of(velocity_at(w, 2 * level, centre)) + abs(w.side_spin[2 * level]) * w.node_radius[node]
    return min(max(fastest / max(speed, 1e-100), 1.0), 3.0)


def normal_cone_reaches(w: Workspace, piece: int, offset: complex, radii: float, gap: float) -> bool:
    """Whether a normal of a piece can pass through a circle at an offset from its own."""
    return abs(outer(complex_at(w.piece_normal, piece), offset)) <= radii + gap * w.piece_spread[piece]


def traverse(w: Workspace, level: int, purpose: int, reach: float) -> float:
    """Meet all pieces that are within reach of each other.

    Returns how far the fastest point may move before the next search, m.
    """
    depth, clearance, stack = 2.0 * w.level_margin[level] + w.level_overlap[level], math.inf, w.node_stack
    for pair in range(w.level_pairs[2 * level], sensor_of(w, level)):
        if w.pair_edges[2 * pair] >= 0:
            depth = max(depth, w.level_margin[level] - w.pair_gap[pair])
    # What overlaps by some depth has its two points that far apart.
    margin = max(w.level_margin[level], depth - w.level_margin[level])
    stack[0], stack[1], count = w.side_root[2 * level], w.side_root[2 * level + 1], 2
    fastest = max_relative_speed(w, level)
    while count > 0:
        count -= 2
        a, b = stack[count], stack[count + 1]
        centre, radii = (
            to_other_plane(w, 2 * level, complex_at(w.node_centre, a)),
            w.node_radius[a] + w.node_radius[b],
        )
        offset = centre - complex_at(w.node_centre, b)
        distance = size_of(offset) - radii
        if distance > max(reach, margin):
            if distance < clearance:
                clearance = min(clearance, distance * speed_ratio(w, level, a, centre, fastest))
        elif w.node_piece[a] >= 0 and w.node_piece[b] >= 0:
            clearance = min(clearance, w.level_margin[level] * speed_ratio(w, level, a, centre, fastest))
            if normal_cone_reaches(
                w, w.node_piece[b], offset, radii + w.level_penetration[level], max(reach, depth)
            ):
                reach = test_pieces(w, level, purpose, w.node_piece[a], w.node_piece[b], reach, depth)
        elif w.node_piece[b] >= 0 or (w.node_piece[a] < 0 and w.node_radius[a] > w.node_radius[b]):
            stack[count], stack[count + 2], stack[count + 3] = a + 1, w.node_second[a], b
            count += 4
        else:
            stack[count + 1], stack[count + 2], stack[count + 3] = b + 1, a, w.node_second[b]
            count += 4
    return clearance


def update_sensors(w: Workspace) -> float:
    """Find each lookout's gap, and in `time_of_impact` how long nothing can be missed.

    Returns the least gap.
    """
    w.time_of_impact, least = math.inf, math.inf
    for level in range(w.level_count):
        reach = w.pair_gap[sensor_of(w, level)] = w.level_margin[level]
        w.level_travel[level] = traverse(w, level, SENSE, reach)
        least = min(least, w.pair_gap[sensor_of(w, level)])
    return least


def find_closest_points(w: Workspace, level: int) -> bool:
    """Seat the lookout where the outlines are nearest. False if there is no such place."""
    lookout, reach = sensor_of(w, level), w.level_margin[level]
    w.pair_edges[2 * lookout] = -1
    for _ in range(16):
        reach = 2.0 * max(reach, traverse(w, level, MEASURE, reach))
        if w.pair_edges[2 * lookout] >= 0:
            return True
    return False
