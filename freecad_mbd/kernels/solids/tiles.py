"""Tiles: curved triangles on the true faces, which are split until they are flat enough to decide a question.

Tiles 0 and 1 are whole triangles of the first and second solid. Nodes are shrunk by `meeting_shrink`.
"""

import math

from ..float_limits import TINY
from ..spatial_algebra import (
    ZERO3,
    Vec,
    add,
    add_scaled,
    axis_vector,
    dot,
    norm,
    scaled,
    set_vec,
    subtract,
    vec_at,
)
from ..workspace import Workspace
from ..workspace.tile_fields import NODES
from .edges import edge_point
from .surfaces import PLANE, SPLINE, triangle_distance
from .triangle_pairs import Triangle


def _corner(w: Workspace, triangle: int, corner: int) -> Vec:
    return vec_at(w.vertex_position, w.triangle_vertices[3 * triangle + corner % 3])


def _between(a: Vec, b: Vec) -> Vec:
    return 0.5 * (a[0] + b[0]), 0.5 * (a[1] + b[1]), 0.5 * (a[2] + b[2])


def _blend(a: Vec, b: Vec, c: Vec, shares: Vec) -> Vec:
    return add_scaled(add_scaled(scaled(a, shares[0]), b, shares[1]), c, shares[2])


def _arched(w: Workspace, triangle: int, shares: Vec) -> Vec:
    """A point of the rational quadratic triangle whose sides are the arcs."""
    point, total = ZERO3, 0.0
    for k in range(3):
        start, end = _corner(w, triangle, k), _corner(w, triangle, k + 1)
        bulge, chord = vec_at(w.side_bulge, 3 * triangle + k), subtract(end, start)
        steepness = min(4.0 * dot(bulge, bulge) / (dot(chord, chord) + TINY), 0.5)
        weight = (1.0 - steepness) / (1.0 + steepness)  # the cosine of half of the arc's angle
        own, mixed = shares[k] * shares[k], 2.0 * shares[k] * shares[(k + 1) % 3]
        point = add_scaled(add_scaled(point, start, own), _between(start, end), mixed * weight)
        point = add_scaled(point, bulge, mixed * (1.0 + weight))
        total += own + mixed * weight
    return scaled(point, 1.0 / total)


def _on_side(side: int, t: float) -> Vec:
    return add_scaled(scaled(axis_vector(side), 1.0 - t), axis_vector((side + 1) % 3), t)


def _projected(w: Workspace, triangle: int, shares: Vec) -> Vec:
    """That point, moved so that its sides are the true edges, and onto the true surface."""
    point = _arched(w, triangle, shares)
    for k in range(3):
        along, against = w.side_arcs[6 * triangle + 2 * k], w.side_arcs[6 * triangle + 2 * k + 1]
        if max(along, against) >= 0 and shares[k] * shares[(k + 1) % 3] > 0.0:
            near = shares[k] + shares[(k + 1) % 3]
            t = 1.0 - shares[k] / near
            on_edge = edge_point(w, max(along, against), 2.0 * t - 1.0 if along >= 0 else 1.0 - 2.0 * t)[0]
            point = add_scaled(point, subtract(on_edge, _arched(w, triangle, _on_side(k, t))), near * near)
    if w.surface_kind[w.triangle_surface[triangle]] == PLANE:
        return point
    height, normal, _, _ = triangle_distance(w, triangle, point)
    return add_scaled(point, normal, -height)


def _out_of_lune(w: Workspace, side: int, point: Vec) -> Vec:
    triangle, k = side // 3, side % 3
    start, bulge = _corner(w, triangle, k), vec_at(w.side_bulge, side)
    chord, arm = subtract(_corner(w, triangle, k + 1), start), subtract(point, start)
    t = dot(arm, chord) / dot(chord, chord)
    if not 0.0 < t < 1.0 or norm(add_scaled(arm, chord, -t)) > 1.5 * norm(bulge):
        return point
    on_edge = _projected(w, triangle, _on_side(k, t))
    tangent = add_scaled(chord, bulge, 4.0 - 8.0 * t)
    t += dot(subtract(point, on_edge), tangent) / dot(tangent, tangent)
    on_edge = _projected(w, triangle, _on_side(k, min(max(t, 0.0), 1.0)))
    inward = add_scaled(bulge, tangent, -dot(bulge, tangent) / dot(tangent, tangent))
    return on_edge if dot(subtract(point, on_edge), inward) < 0.0 else point


def face_point(w: Workspace, triangle: int, shares: Vec) -> Vec:
    """The point of the true face, within its true edges, at some barycentric coordinates."""
    point = _projected(w, triangle, shares)
    for lune in range(w.triangle_lunes[2 * triangle], w.triangle_lunes[2 * triangle + 1]):
        point = _out_of_lune(w, w.lune_side[lune], point)
    return point


def _inward(w: Workspace, triangle: int, corner: int) -> Vec:
    return vec_at(w.vertex_inward, w.triangle_vertices[3 * triangle + corner % 3])


def _node(w: Workspace, triangle: int, shares: Vec) -> Vec:
    inward = _blend(_inward(w, triangle, 0), _inward(w, triangle, 1), _inward(w, triangle, 2), shares)
    return add_scaled(face_point(w, triangle, shares), inward, w.meeting_shrink)


def _in_triangle(w: Workspace, tile: int, shares: Vec) -> Vec:
    corners = w.tile_shares
    return _blend(
        vec_at(corners, 3 * tile), vec_at(corners, 3 * tile + 1), vec_at(corners, 3 * tile + 2), shares
    )


def tile_point(w: Workspace, tile: int, shares: Vec) -> Vec:
    """At barycentric coordinates of the tile. Those of a triangle with no area may be anything."""
    inside = max(shares[0], 0.0), max(shares[1], 0.0), max(shares[2], 0.0)
    inside = scaled(inside, 1.0 / (inside[0] + inside[1] + inside[2]))
    return _node(w, w.tile_triangle[tile], _in_triangle(w, tile, inside))


def tile_corners(w: Workspace, tile: int) -> Triangle:
    first = NODES * tile
    return vec_at(w.tile_nodes, first), vec_at(w.tile_nodes, first + 1), vec_at(w.tile_nodes, first + 2)


def node_count(w: Workspace, tile: int) -> int:
    """Only a spline can wave between the other six nodes, so only it has one at the centre."""
    return NODES if w.surface_kind[w.triangle_surface[w.tile_triangle[tile]]] == SPLINE else NODES - 1


def _finish(w: Workspace, tile: int) -> None:
    """Find its centre, its error, and the side to split."""
    triangle, corners, first = w.tile_triangle[tile], tile_corners(w, tile), NODES * tile
    wave = 0.0
    if node_count(w, tile) == NODES:
        centre = tile_point(w, tile, (1.0, 1.0, 1.0))
        set_vec(w.tile_nodes, first + 6, centre)
        for k in range(3):
            centre = add_scaled(
                add_scaled(centre, corners[k], 1.0 / 9.0), vec_at(w.tile_nodes, first + 3 + k), -4.0 / 9.0
            )
        wave = 3.0 * norm(centre)
    sides = (
        subtract(corners[1], corners[0]),
        subtract(corners[2], corners[1]),
        subtract(corners[0], corners[2]),
    )
    longest = max(dot(sides[0], sides[0]), dot(sides[1], sides[1]), dot(sides[2], sides[2]), TINY)
    w.tile_error[tile] = -1.0
    for k in range(3):
        square = dot(sides[k], sides[k])
        error = norm(subtract(vec_at(w.tile_nodes, first + 3 + k), add_scaled(corners[k], sides[k], 0.5)))
        error += wave * square / longest
        for lune in range(w.triangle_lunes[2 * triangle], w.triangle_lunes[2 * triangle + 1]):
            side = w.lune_side[lune]
            chord = subtract(_corner(w, side // 3, side % 3 + 1), _corner(w, side // 3, side % 3))
            ratio = square / dot(chord, chord)  # a lune can hide between the nodes of a long side
            error = max(error, norm(vec_at(w.side_bulge, side)) * min(ratio, 1.0 + 1e-6 * ratio))
        if error > w.tile_error[tile]:
            w.tile_error[tile], w.tile_bent_side[tile] = error, k


def choose_longest_side(w: Workspace, tile: int, least: float) -> bool:
    """Let that be the one to split, if it is longer than `least`."""
    corners, is_long = tile_corners(w, tile), False
    for k in range(3):
        length = norm(subtract(corners[(k + 1) % 3], corners[k]))
        if length > least:
            least, is_long, w.tile_bent_side[tile] = length, True, k
    return is_long


def make_whole_tile(w: Workspace, tile: int, triangle: int) -> None:
    w.tile_triangle[tile], w.tile_lineage[tile] = triangle, 1
    for k in range(3):
        if math.isinf(w.side_middle[9 * triangle + 3 * k]):
            set_vec(w.side_middle, 3 * triangle + k, face_point(w, triangle, _on_side(k, 0.5)))
        inward, middle = _inward(w, triangle, k), vec_at(w.side_middle, 3 * triangle + k)
        set_vec(w.tile_shares, 3 * tile + k, axis_vector(k))
        set_vec(w.tile_nodes, NODES * tile + k, add_scaled(_corner(w, triangle, k), inward, w.meeting_shrink))
        middle = add_scaled(middle, add(inward, _inward(w, triangle, k + 1)), 0.5 * w.meeting_shrink)
        set_vec(w.tile_nodes, NODES * tile + 3 + k, middle)
    _finish(w, tile)


def split_tile(w: Workspace, tile: int, first_half: int) -> None:
    """Make two tiles in a row. The first has the corner that the bent side leaves."""
    triangle, k = w.tile_triangle[tile], w.tile_bent_side[tile]
    apex = vec_at(w.tile_shares, 3 * tile + (k + 2) % 3)
    cut = _between(vec_at(w.tile_shares, 3 * tile + k), vec_at(w.tile_shares, 3 * tile + (k + 1) % 3))
    median, nodes, own = _node(w, triangle, _between(apex, cut)), w.tile_nodes, NODES * tile
    for i in range(2):
        half, kept = first_half + i, (k + i) % 3
        corner = vec_at(w.tile_shares, 3 * tile + kept)
        w.tile_triangle[half], w.tile_lineage[half] = triangle, 2 * w.tile_lineage[tile] + i
        set_vec(w.tile_shares, 3 * half, corner)
        set_vec(w.tile_shares, 3 * half + 1, cut)
        set_vec(w.tile_shares, 3 * half + 2, apex)
        set_vec(nodes, NODES * half, vec_at(nodes, own + kept))
        set_vec(nodes, NODES * half + 1, vec_at(nodes, own + 3 + k))
        set_vec(nodes, NODES * half + 2, vec_at(nodes, own + (k + 2) % 3))
        set_vec(nodes, NODES * half + 3, _node(w, triangle, _between(corner, cut)))
        set_vec(nodes, NODES * half + 4, median)
        set_vec(nodes, NODES * half + 5, vec_at(nodes, own + 3 + (k + 2 - i) % 3))
        _finish(w, half)
