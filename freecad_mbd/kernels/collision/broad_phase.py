"""The broad phase: finding where two outlines are near, by descending their trees of bounding circles.

Each level of a profile contact has a pool of pairs, which are assigned to the edges that touch, and then two
sensors, which carry no force: the GAP_SENSOR for points that no pair follows, and the END_SENSOR for pairs
that leave their edges.
"""

import math

from ..codes import FLAT_EDGE, ROUND
from ..float_limits import SMALL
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

# What a search is for: the next impact, assigning pairs, or the least gap.
SENSE, ASSIGN, MEASURE = range(3)
# Two contacts are one if their normals differ by less than this, and their points by this times the margin.
SAME_POINT = 1e-3
SHALLOW = 10.0  # in slops: an overlap that needs no further proof
MIN_DEPTH_FRACTION = 0.02  # of a deeper one: a point this far inside the material proves it
IMPACT_OVERSHOOT = 1e-5  # as a fraction of the margin: an approach is looked at when it is this deep
MAX_SPEED_RATIO = 3.0  # a slow node may speed up within a step
MAX_DOUBLINGS = 16  # of the range in which closest points are sought


def sensor_of(w: Workspace, level: int) -> int:
    """A level's GAP_SENSOR, which is also the end of its pool. The END_SENSOR follows it."""
    return w.level_pairs[2 * level + 1]


def plane_point_and_normal(w: Workspace, incident: int, near: Proximity) -> tuple[complex, complex]:
    """The incident point, and the normal towards the first outline, in the second's plane."""
    side, (_, centre, normal, _, _, _) = w.edge_side[incident], near
    plane_point = centre - w.edge_radius[incident] * normal
    if side % 2 == 0:
        return plane_point, normal
    return to_other_plane(w, side - 1, plane_point), -complex_at(w.side_rotation, side - 1) * normal


def matching_pair(
    w: Workspace, level: int, plane_point: complex, plane_normal: complex, min_distance: float
) -> int:
    """The pair that follows this contact and is at least `min_distance` from its edges' ends, or -1."""
    reach = w.level_margin[level]
    for pair in range(w.level_pairs[2 * level], sensor_of(w, level)):
        if w.pair_edges[2 * pair] >= 0 and w.pair_edge_distance[pair] >= min_distance:
            offset = plane_point - complex_at(w.pair_plane_point, pair)
            if (
                size_of(plane_normal - complex_at(w.pair_plane_normal, pair)) < SAME_POINT
                and abs(outer(plane_normal, offset)) < SAME_POINT * (reach + abs(w.pair_gap[pair]))
                and abs(inner(plane_normal, offset)) < SAME_POINT * reach + 2.0 * abs(w.pair_gap[pair])
            ):
                return pair
    return -1


def overlaps(w: Workspace, incident: int, near: Proximity) -> bool:
    """Whether a negative gap is real: a corner may also be behind an edge by having gone round its end."""
    gap, centre, normal, _, _, _ = near
    side, depth = w.edge_side[incident], -gap
    if depth <= SHALLOW * w.level_slop[side // 2]:
        return True
    point, least = centre - w.edge_radius[incident] * normal, MIN_DEPTH_FRACTION * depth
    if (
        depth_in(w, side ^ 1, point) > least
        or depth_in(w, side, to_other_plane(w, side ^ 1, point + depth * normal)) > least
    ):
        return True
    for offset in (-0.5, 0.5):  # both points are on the other's boundary where two sides are flush
        beside = point + depth * normal * complex(0.5, offset)
        if min(depth_in(w, side ^ 1, beside), depth_in(w, side, to_other_plane(w, side ^ 1, beside))) > least:
            return True
    return False


def assign_pair(w: Workspace, pair: int, incident: int, reference: int, near: Proximity) -> None:
    w.pair_edges[2 * pair], w.pair_edges[2 * pair + 1] = incident, reference
    w.pair_parameters[2 * pair], w.pair_parameters[2 * pair + 1] = near[3]
    store_proximity(w, pair, near)


def store_proximity(w: Workspace, pair: int, near: Proximity) -> None:
    """Keep a pair's gap, and what `matching_pair` recognises it by."""
    plane_point, plane_normal = plane_point_and_normal(w, w.pair_edges[2 * pair], near)
    set_complex(w.pair_plane_point, pair, plane_point)
    set_complex(w.pair_plane_normal, pair, plane_normal)
    w.pair_gap[pair], _, _, _, _, w.pair_edge_distance[pair] = near


def add_contact_point(w: Workspace, level: int, incident: int, reference: int, near: Proximity) -> None:
    """Give a contact the pair that follows it already, or a free one; or report that the pool is full.

    Where edges meet and offer the same contact, the two that will keep it longest win.
    """
    plane_point, plane_normal = plane_point_and_normal(w, incident, near)
    pair = matching_pair(w, level, plane_point, plane_normal, -math.inf)
    lifetime = time_left(w, incident, reference, near)
    if pair < 0:
        if not overlaps(w, incident, near):
            return
        pair = w.level_pairs[2 * level]
        while pair < sensor_of(w, level) and w.pair_edges[2 * pair] >= 0:
            pair += 1
        if pair == sensor_of(w, level):
            w.level_overflow[level] = 1
            return
    if lifetime > w.pair_lifetime[pair]:
        w.pair_lifetime[pair] = lifetime
        assign_pair(w, pair, incident, reference, near)


def sense_gap(w: Workspace, level: int, incident: int, reference: int, near: Proximity) -> None:
    """For a contact that no pair follows: lower the sensor's gap, and `time_of_impact`."""
    plane_point, plane_normal = plane_point_and_normal(w, incident, near)
    distance, centre, direction, _, _, to_end = near
    gap, sensor, slop = distance - w.level_min_gap[level], sensor_of(w, level), w.level_slop[level]
    if (
        to_end < 0.5 * slop
        or matching_pair(w, level, plane_point, plane_normal, -slop) >= 0
        or not overlaps(w, incident, near)
    ):
        return
    if not is_corner(w, reference):
        w.pair_gap[sensor] = min(w.pair_gap[sensor], gap)
    approach = -inner(direction, velocity_at(w, w.edge_side[incident], centre))
    w.time_of_impact = min(
        w.time_of_impact, (abs(gap) + IMPACT_OVERSHOOT * w.level_margin[level]) / max(approach, SMALL)
    )


def can_touch(w: Workspace, incident: int, reference: int) -> bool:
    """An arc that fills a hollow one has no nearest point, and meets support points on that instead."""
    allowed, radius = w.level_penetration[w.edge_side[incident] // 2], w.edge_radius[reference]
    if w.edge_socket[incident] > 0.0 or w.edge_socket[reference] > 0.0:
        return (
            w.edge_kind[reference] == ROUND and radius > 0.0 and radius >= w.edge_socket[incident] - allowed
        )
    if is_convex_round(w, incident):
        return radius >= 0.0 or w.edge_radius[incident] == 0.0 or w.edge_radius[incident] < -radius - allowed
    return w.edge_kind[incident] != FLAT_EDGE and w.edge_kind[incident] != ROUND


def piece_limits(w: Workspace, piece: int) -> Range:
    """A piece's range of its edge's parameter, with the slop."""
    edge, (low, high) = w.piece_edge[piece], range_at(w.piece_range, piece)
    slop, (start, end) = w.level_slop[w.edge_side[edge] // 2], range_at(w.edge_range, edge)
    is_loop = start == -math.inf
    return (
        (start if piece == w.edge_pieces[edge] and not is_loop else low) - slop,
        (end if piece + 1 == w.edge_pieces[edge + 1] and not is_loop else high) + slop,
    )


def examine_pieces(
    w: Workspace, level: int, purpose: int, first: int, second: int, reach: float, depth: float
) -> float:
    """Examine two pieces for a contact with a gap from -depth to reach. Returns the reach that is left."""
    spread = w.piece_spread[first] + w.piece_spread[second]
    plane_normal = complex_at(w.side_rotation, 2 * level) * complex_at(w.piece_normal, first)
    if inner(plane_normal, complex_at(w.piece_normal, second)) > 0.5 * spread * spread - 1.0:
        return reach
    if w.piece_rank[second] > w.piece_rank[first]:
        first, second = second, first
    incident, reference = w.piece_edge[first], w.piece_edge[second]
    if not can_touch(w, incident, reference):
        return reach
    own, limits = piece_limits(w, first), piece_limits(w, second)
    near = find_proximity(
        w, incident, reference, (0.5 * (own[0] + own[1]), 0.5 * (limits[0] + limits[1])), own, limits
    )
    gap, _, _, _, _, to_end = near
    if not (to_end >= 0.0 and -depth <= gap <= reach):
        return reach
    if purpose == SENSE:
        sense_gap(w, level, incident, reference, near)
    elif purpose == ASSIGN:
        if not is_corner(w, reference):
            add_contact_point(w, level, incident, reference, near)
    elif overlaps(w, incident, near):
        assign_pair(w, sensor_of(w, level), incident, reference, near)
        return gap
    return reach


def speed_ratio(w: Workspace, level: int, node: int, centre: complex, fastest: float) -> float:
    """How many times slower than the fastest point a node of the first outline is."""
    speed = size_of(velocity_at(w, 2 * level, centre)) + abs(w.side_spin[2 * level]) * w.node_radius[node]
    return min(max(fastest / max(speed, SMALL), 1.0), MAX_SPEED_RATIO)


def normal_cone_reaches(w: Workspace, piece: int, offset: complex, radii: float, gap: float) -> bool:
    """Whether a normal of a piece can pass through a circle at an offset from its own."""
    return abs(outer(complex_at(w.piece_normal, piece), offset)) <= radii + gap * w.piece_spread[piece]


def traverse(w: Workspace, level: int, purpose: int, reach: float) -> float:
    """Test all pieces that are within `reach` of each other, for a purpose: SENSE, ASSIGN or MEASURE.

    Returns how far the fastest point may move before the next search, m (conservative advancement).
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
        centre = to_other_plane(w, 2 * level, complex_at(w.node_centre, a))
        radii = w.node_radius[a] + w.node_radius[b]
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
                reach = examine_pieces(w, level, purpose, w.node_piece[a], w.node_piece[b], reach, depth)
        elif w.node_piece[b] >= 0 or (w.node_piece[a] < 0 and w.node_radius[a] > w.node_radius[b]):
            stack[count], stack[count + 2], stack[count + 3] = a + 1, w.node_second[a], b
            count += 4
        else:
            stack[count + 1], stack[count + 2], stack[count + 3] = b + 1, a, w.node_second[b]
            count += 4
    return clearance


def update_sensors(w: Workspace) -> float:
    """Find each GAP_SENSOR's gap, and `time_of_impact`. Returns the least gap."""
    w.time_of_impact, least = math.inf, math.inf
    for level in range(w.level_count):
        reach = w.pair_gap[sensor_of(w, level)] = w.level_margin[level]
        w.level_travel[level] = traverse(w, level, SENSE, reach)
        least = min(least, w.pair_gap[sensor_of(w, level)])
    return least


def find_closest_points(w: Workspace, level: int) -> bool:
    """Assign the GAP_SENSOR to where the outlines are nearest. False if there is no such point."""
    sensor, reach = sensor_of(w, level), w.level_margin[level]
    w.pair_edges[2 * sensor] = -1
    for _ in range(MAX_DOUBLINGS):
        reach = 2.0 * max(reach, traverse(w, level, MEASURE, reach))
        if w.pair_edges[2 * sensor] >= 0:
            return True
    return False
