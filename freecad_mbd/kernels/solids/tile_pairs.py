"""The search of one pair of triangles: tiles that provably stay apart are dropped, and the others split."""

from ..spatial_algebra import Vec, norm, scaled, set_vec, subtract
from ..workspace import Workspace
from ..workspace.tile_fields import MOST_INWARD, NEIGHBOURS, TILE_STACK, TILES
from .cores import carried_triangle
from .solid_poses import carried
from .surfaces import PLANE
from .tile_bounds import (
    OWN_SIDE,
    Range,
    Window,
    cache_slot,
    cached_range,
    own_range,
    path_pose,
    plane_range,
    round_radius,
    surface_range,
)
from .tiles import choose_longest_side, make_whole_tile, split_tile, tile_corners, tile_point
from .triangle_pairs import area_vector, nearest_points, shares_of

# The goals: whether the shrunk surfaces come within the margin; which faces do; the least distance.
ANY_MEETING, MEETING_FACES, LEAST_DISTANCE = range(3)
WIDE = 6.0  # a gap of so many errors of the tiles is not narrowed much by splitting them
SHALLOWEST = 0.85  # a shrunk tile lies at least this share of the shrink under its surface


def _clears(w: Workspace, heights: Range) -> bool:
    room = w.meeting_margin + w.meeting_slack
    return (
        heights[0] > room - SHALLOWEST * w.meeting_shrink
        or heights[1] < -room - MOST_INWARD * w.meeting_shrink
    )


def _is_known_clear(w: Workspace, own: int, side: int, other: int) -> bool:
    slot, is_known = cache_slot(w, own, 1, side, (0, w.meeting_stride), w.triangle_surface[other])
    return is_known and _clears(w, cached_range(w, slot, other))


def _surfaces_part(w: Workspace, a: int, b: int, window: Window) -> bool:
    """Whether one tile stays clear of the other's whole surface. The simpler surface is tried first."""
    first, second = w.tile_triangle[a], w.tile_triangle[b]
    if w.surface_kind[w.triangle_surface[first]] < w.surface_kind[w.triangle_surface[second]]:
        return _clears(w, surface_range(w, b, 1, window, first)) or _clears(
            w, surface_range(w, a, 0, window, second)
        )
    return _clears(w, surface_range(w, a, 0, window, second)) or _clears(
        w, surface_range(w, b, 1, window, first)
    )


def _lies_under(w: Workspace, tile: int, side: int, other: int, window: Window) -> bool:
    """Whether a tile stays deeper under the other's surface than that is, as a pin too large for its bore."""
    triangle = w.tile_triangle[other]
    level = surface_range(w, tile, side, window, triangle)[1] + w.meeting_margin + w.meeting_slack
    return level < -w.meeting_shrink and level < surface_range(w, other, OWN_SIDE, (0, 0), triangle)[0]


def _neighbour_parts(w: Workspace, tile: int, side: int, other: int, window: Window) -> bool:
    """Whether a tile stays over the surface of a face beside the other's, under which that lies.

    So it is with the flush ends of a pin and its bore, which have the bore between them.
    """
    first = NEIGHBOURS * w.tile_triangle[other]
    for i in range(first, first + NEIGHBOURS):
        neighbour = w.triangle_neighbours[i]
        if neighbour < 0:
            break
        level = surface_range(w, other, OWN_SIDE, (0, 0), neighbour)[1]
        if level > w.tile_error[other] + w.meeting_precision:
            continue
        if surface_range(w, tile, side, window, neighbour)[0] - level > w.meeting_margin + w.meeting_slack:
            return True
    return False


def _is_too_long(w: Workspace, tile: int, side: int, other: int, window: Window) -> bool:
    """Whether a flat tile turns about a round face, and is too long for a close bound on its distance."""
    triangle = w.tile_triangle[other]
    radius = round_radius(w, w.triangle_surface[triangle])
    if radius <= 0.0 or w.surface_kind[w.triangle_surface[w.tile_triangle[tile]]] != PLANE:
        return False
    moving = surface_range(w, tile, side, window, triangle)
    still = surface_range(w, tile, side, (window[0] + 2 * window[1], 0), triangle)
    if max(abs(moving[0] - still[0]), abs(moving[1] - still[1])) > w.meeting_slack + w.meeting_precision:
        return False
    return choose_longest_side(w, tile, 0.25 * radius)


def _plane_parts(w: Workspace, a: int, b: int, window: Window, normal: Vec) -> bool:
    level = own_range(w, b, normal)[1]
    return plane_range(w, a, 0, window, normal, level)[0] > w.meeting_margin + w.meeting_slack


def _note(w: Workspace, a: int, b: int, shares: Vec, other_shares: Vec) -> None:
    """Keep two points if they are the nearest so far."""
    on_a, on_b = tile_point(w, a, shares), tile_point(w, b, other_shares)
    distance = norm(subtract(carried(path_pose(w, 0, 0), on_a), on_b))
    if distance < w.meeting_distance:
        w.meeting_distance = distance
        w.meeting_triangles[0], w.meeting_triangles[1] = w.tile_triangle[a], w.tile_triangle[b]
        set_vec(w.meeting_points, 0, on_a)
        set_vec(w.meeting_points, 1, on_b)


def _push(w: Workspace, top: int, a: int, b: int, window: Window, free: int) -> int:
    stack, i = w.tile_stack, 5 * top
    stack[i], stack[i + 1], stack[i + 2], stack[i + 3], stack[i + 4] = a, b, window[0], window[1], free
    return top + 1


def _push_halves(
    w: Workspace,
    top: int,
    pair: tuple[int, int],
    side: int,
    window: Window,
    free: int,
    shares: tuple[Vec, Vec],
) -> int:
    """Split one of two tiles. The half with the nearest point is looked at first."""
    a, b = pair
    tile = pair[side]
    k = w.tile_bent_side[tile]
    split_tile(w, tile, free)
    nearer = 0 if shares[side][k] >= shares[side][(k + 1) % 3] else 1
    for half in (free + 1 - nearer, free + nearer):
        top = _push(w, top, a if side else half, half if side else b, window, free + 2)
    return top


def triangles_meet(w: Workspace, first: int, second: int, may_split: bool) -> bool:
    """At an instant, whether they come within the margin; along the path, whether that is not ruled out.

    In seeking the least distance the margin follows that, and they meet only if they touch.
    """
    if _is_known_clear(w, first, 0, second) or _is_known_clear(w, second, 1, first):
        return False
    if w.tile_triangle[0] != first:
        make_whole_tile(w, 0, first)
    if w.tile_triangle[1] != second:
        make_whole_tile(w, 1, second)
    top, stack = _push(w, 0, 0, 1, (0, w.meeting_stride), 2), w.tile_stack
    while top > 0:
        top -= 1
        a, b, start, stride, free = (
            stack[5 * top],
            stack[5 * top + 1],
            stack[5 * top + 2],
            stack[5 * top + 3],
            stack[5 * top + 4],
        )
        window, instant = (start, stride), (start + 2 * stride, 0)
        if _surfaces_part(w, a, b, window) or _lies_under(w, a, 0, b, window):
            continue
        own, other = carried_triangle(path_pose(w, 0, instant[0]), tile_corners(w, a)), tile_corners(w, b)
        gap, on_own, on_other = nearest_points(own, other)
        normal = scaled(subtract(on_own, on_other), 1.0 / gap) if gap > 0.0 else (0.0, 0.0, 0.0)
        if gap > w.meeting_margin and _plane_parts(w, a, b, window, normal):
            continue
        if stride and (_neighbour_parts(w, a, 0, b, window) or _neighbour_parts(w, b, 1, a, window)):
            continue
        w.meeting_budget -= 1
        if w.meeting_budget < 0:
            return stride > 0
        shares = shares_of(own, area_vector(own), on_own), shares_of(other, area_vector(other), on_other)
        has_room = free + 2 <= TILES and top + 2 <= TILE_STACK - 4
        if stride and has_room and gap > w.meeting_margin:
            side = 0 if _is_too_long(w, a, 0, b, window) else 1 if _is_too_long(w, b, 1, a, window) else -1
            if side >= 0:
                top = _push_halves(w, top, (a, b), side, window, free, shares)
                continue
        error = w.tile_error[a] + w.tile_error[b]
        is_wide = gap - w.meeting_margin > WIDE * error
        if stride > 1 and (is_wide or _surfaces_part(w, a, b, instant)):  # the motion is too long
            top = _push(w, top, a, b, (start, stride // 2), free)
            top = _push(w, top, a, b, (instant[0], stride // 2), free)
            continue
        is_last = error <= w.meeting_precision or not has_room
        if w.meeting_goal == LEAST_DISTANCE:
            _note(w, a, b, shares[0], shares[1])
            w.meeting_margin = w.meeting_distance - w.meeting_precision
            if w.meeting_margin <= 0.0:
                return True
        elif stride and (is_last or is_wide):
            return True
        elif gap + (0.0 if is_last else error) <= w.meeting_margin:
            _note(w, a, b, shares[0], shares[1])
            return True
        if may_split and not is_last:
            top = _push_halves(
                w, top, (a, b), 0 if w.tile_error[a] >= w.tile_error[b] else 1, window, free, shares
            )
    return False
