"""Bounds on the height of a moving tile over a plane, or over a face's whole surface.

The height is sampled at the tile's nodes and at five poses, and bounded by the control points of parabolas
through those. Between faces that fit, such as a pin and its bore, it is all but constant however they slide.

A window of the path is its first pose and the stride to each of the next four. A stride of 0 is an instant.
"""

import math

from ..spatial_algebra import ZERO3, Vec, dot, rotation_at, vec_at
from ..workspace import Workspace
from ..workspace.tile_fields import CACHED_RANGES, NODES, PATH_STEPS
from .solid_poses import Pose, carried, unrotate
from .surfaces import PLANE, REVOLVED_CIRCLE, REVOLVED_LINE, SPLINE, surface_distance, surface_guess
from .tiles import node_count

Window = tuple[int, int]
Range = tuple[float, float]

OWN_SIDE = 2  # for a tile over a face of its own solid
EXAGGERATION = 1.1  # of a parabola's bend along a side, which covers the next term of an arc
CUBIC_SHARE = 0.15  # of a third difference in time; a cubic leaves its parabola by 0.064 of that
# Samples do not speak for a curved surface if its normal turns between them to a lower cosine,
# nor for a spline if they spread over more than so many of its triangles.
LEAST_COSINE, MOST_TRIANGLES_SPANNED = 0.5, 8.0


def path_pose(w: Workspace, side: int, step: int) -> Pose:
    place = side * (PATH_STEPS + 1) + step
    return rotation_at(w.path_rotation, place), vec_at(w.path_position, place)


def range_in_time(a: float, b: float, c: float, d: float, e: float) -> Range:
    """Of a smooth function with these values at even times."""
    early, late = 2.0 * b - 0.5 * (a + c), 2.0 * d - 0.5 * (c + e)
    error = CUBIC_SHARE * max(abs(d - a + 3.0 * (b - c)), abs(e - b + 3.0 * (c - d)))
    return min(a, early, c, late, e) - error, max(a, early, c, late, e) + error


def _hull(w: Workspace, times: int, nodes: int) -> Range:
    """The range of the function whose samples are in `node_values`."""
    f, wave = w.node_values, 0.0
    for i in range(0, NODES * times, NODES):
        if nodes == NODES:
            parabolic = (4.0 * (f[i + 3] + f[i + 4] + f[i + 5]) - f[i] - f[i + 1] - f[i + 2]) / 9.0
            wave = max(wave, 3.0 * abs(f[i + 6] - parabolic))
        f[i + 3] += EXAGGERATION * (f[i + 3] - 0.5 * (f[i] + f[i + 1]))
        f[i + 4] += EXAGGERATION * (f[i + 4] - 0.5 * (f[i + 1] + f[i + 2]))
        f[i + 5] += EXAGGERATION * (f[i + 5] - 0.5 * (f[i + 2] + f[i]))
    if times == 1:
        return min(f[0], f[1], f[2], f[3], f[4], f[5]) - wave, max(f[0], f[1], f[2], f[3], f[4], f[5]) + wave
    low, high = math.inf, -math.inf
    for i in range(6):
        least, most = range_in_time(f[i], f[i + NODES], f[i + 2 * NODES], f[i + 3 * NODES], f[i + 4 * NODES])
        low, high = min(low, least), max(high, most)
    return low - wave, high + wave


def _sample_plane(w: Workspace, tile: int, time: int, normal: Vec, level: float) -> None:
    x, y, z = normal
    nodes, values = w.tile_nodes, w.node_values
    for node in range(NODES):
        i = 3 * (NODES * tile + node)
        values[NODES * time + node] = x * nodes[i] + y * nodes[i + 1] + z * nodes[i + 2] - level


def own_range(w: Workspace, tile: int, normal: Vec) -> Range:
    """Along a direction in its own frame."""
    _sample_plane(w, tile, 0, normal, 0.0)
    return _hull(w, 1, node_count(w, tile))


def plane_range(w: Workspace, tile: int, side: int, window: Window, normal: Vec, level: float) -> Range:
    """Over a plane that is fixed in the other solid."""
    times = 5 if window[1] else 1
    for time in range(times):
        R, p = path_pose(w, side, window[0] + time * window[1])
        _sample_plane(w, tile, time, unrotate(R, normal), level - dot(normal, p))
    return _hull(w, times, node_count(w, tile))


def round_radius(w: Workspace, face: int) -> float:
    """That of a cylinder or a sphere, and else 0."""
    kind = w.surface_kind[face]
    a, b, c = vec_at(w.surface_geometry, 3 * face + 2)
    if kind == REVOLVED_LINE and abs(b) < 1e-12:
        return c / a
    return b if kind == REVOLVED_CIRCLE and abs(a) < 1e-12 * b else 0.0


def _round_range(w: Workspace, tile: int, side: int, window: Window, face: int, radius: float) -> Range:
    """The squared distance from the axis or the centre is a parabola along any line, however long."""
    origin, axis, sense = vec_at(w.surface_geometry, 3 * face), ZERO3, w.surface_sense[face]
    if w.surface_kind[face] == REVOLVED_LINE:
        axis, sense = vec_at(w.surface_geometry, 3 * face + 1), sense * w.surface_geometry[9 * face + 6]
    times, count, nodes = 5 if window[1] else 1, node_count(w, tile), w.tile_nodes
    for time in range(times):
        R, p = path_pose(w, side, window[0] + time * window[1])
        ox, oy, oz = unrotate(R, (origin[0] - p[0], origin[1] - p[1], origin[2] - p[2]))
        ax, ay, az = unrotate(R, axis)
        for node in range(count):
            i = 3 * (NODES * tile + node)
            x, y, z = nodes[i] - ox, nodes[i + 1] - oy, nodes[i + 2] - oz
            along = x * ax + y * ay + z * az
            w.node_values[NODES * time + node] = x * x + y * y + z * z - along * along
    low, high = _hull(w, times, count)
    low, high = math.sqrt(max(low, 0.0)) - radius, math.sqrt(max(high, 0.0)) - radius
    return (low, high) if sense > 0.0 else (-high, -low)


def _curved_range(w: Workspace, tile: int, side: int, window: Window, triangle: int, slot: int) -> Range:
    """It also leaves the range of the feet's parameters in the cache."""
    face, times, count = w.triangle_surface[triangle], 5 if window[1] else 1, node_count(w, tile)
    middle = carried(path_pose(w, side, window[0] + 2 * window[1]), vec_at(w.tile_nodes, NODES * tile + 3))
    start_u, start_v = surface_guess(w, triangle, middle)
    _, reference, start_u, start_v = surface_distance(w, face, middle, start_u, start_v)
    low_u, high_u, low_v, high_v = start_u, start_u, start_v, start_v
    for time in range(times):
        X = path_pose(w, side, window[0] + time * window[1])
        u, v = start_u, start_v
        for node in range(count):
            point = carried(X, vec_at(w.tile_nodes, NODES * tile + node))
            height, normal, u, v = surface_distance(w, face, point, u, v)
            if not dot(normal, reference) >= LEAST_COSINE:
                return -math.inf, math.inf
            w.node_values[NODES * time + node] = height
            low_u, high_u, low_v, high_v = min(low_u, u), max(high_u, u), min(low_v, v), max(high_v, v)
    bounds, i = w.range_bounds, 6 * slot
    bounds[i + 2], bounds[i + 3], bounds[i + 4], bounds[i + 5] = low_u, high_u, low_v, high_v
    return _hull(w, times, count)


def _speaks_for(w: Workspace, slot: int, triangle: int) -> bool:
    """Whether the cached samples lie closely round a triangle of a spline, and not on another turn of it."""
    for way in range(2):
        uv, i = w.chart_parameters, 6 * w.triangle_chart[triangle] + way
        low, high = min(uv[i], uv[i + 2], uv[i + 4]), max(uv[i], uv[i + 2], uv[i + 4])
        least, most = w.range_bounds[6 * slot + 2 + 2 * way], w.range_bounds[6 * slot + 3 + 2 * way]
        if max(high, most) - min(low, least) > MOST_TRIANGLES_SPANNED * (high - low):
            return False
    return True


def cache_slot(
    w: Workspace, own: int, lineage: int, side: int, window: Window, face: int
) -> tuple[int, bool]:
    """The place for the range of a tile of the triangle `own` over a face, and whether that is known."""
    place = 3 * (window[0] * PATH_STEPS + window[1]) + side
    slot = (own * 131 + face * 7919 + lineage % 1000003 * 613 + place * 4099) & (CACHED_RANGES - 1)
    keys, i, pair = w.range_key, 4 * slot, (face << 32) + own
    return slot, keys[i] == w.meeting_stamp and keys[i + 1] == pair and keys[i + 2] == lineage and keys[
        i + 3
    ] == place


def cached_range(w: Workspace, slot: int, triangle: int) -> Range:
    if w.triangle_chart[triangle] >= 0 and not _speaks_for(w, slot, triangle):
        return -math.inf, math.inf
    return w.range_bounds[6 * slot], w.range_bounds[6 * slot + 1]


def surface_range(w: Workspace, tile: int, side: int, window: Window, triangle: int) -> Range:
    """Over the surface of a triangle of the other solid. It is endless where the samples cannot tell."""
    face, own, lineage = w.triangle_surface[triangle], w.tile_triangle[tile], w.tile_lineage[tile]
    kind = w.surface_kind[face]
    slot, is_known = cache_slot(w, own, lineage, side, window, face)
    if not is_known:
        radius = round_radius(w, face)
        if kind == PLANE:
            height, normal, _, _ = surface_distance(w, face, ZERO3, 0.0, 0.0)
            low, high = plane_range(w, tile, side, window, normal, -height)
        elif kind != SPLINE and radius > 0.0:
            low, high = _round_range(w, tile, side, window, face, radius)
        else:
            low, high = _curved_range(w, tile, side, window, triangle, slot)
        keys, i = w.range_key, 4 * slot
        keys[i], keys[i + 1], keys[i + 2] = w.meeting_stamp, (face << 32) + own, lineage
        keys[i + 3] = 3 * (window[0] * PATH_STEPS + window[1]) + side
        w.range_bounds[6 * slot], w.range_bounds[6 * slot + 1] = low, high
    return cached_range(w, slot, triangle)
