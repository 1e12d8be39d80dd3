"""Whether two solids have passed into each other, by their cores: meshes that lie wholly within them.

Cores that cross are proof of an overlap. One that is shallower than the error of the facets may go unseen.
"""

from ..spatial_algebra import Vec, add_scaled, dot, norm, subtract
from ..workspace import Workspace
from ..workspace.front_fields import FRONTS_OF_WATCH
from ..workspace.tile_fields import MOST_INWARD
from .balls import ball_first, is_clear_of_ball
from .box_pairs import CORES
from .broad_phase import centre_of, is_ball, next_near_pair, radius_of, sphere_gap, sweep_spheres
from .cores import core_box, core_triangle, core_vertex
from .fronts import descend, is_awake, watch_of
from .solid_poses import carried, carried_back, relative_pose, solids_of, world_pose
from .triangle_pairs import area_vector, shares_of

# Of the depth. If they shrank alike, two of one size and place would neither cross nor hold each other.
FIRST_SHARE = 0.55
RAY = (0.8191725133961645, 0.4710436067037893, 0.3272218361954112)  # along no edge that anyone draws


def _cores_cross(w: Workspace, pair: int, watch: int, depth: float) -> bool:
    first, second = solids_of(w, pair)
    w.search_shrink, w.search_other_shrink, w.search_reach = (
        FIRST_SHARE * depth,
        (1.0 - FIRST_SHARE) * depth,
        0.0,
    )
    w.watch_travel[watch] += MOST_INWARD * abs(depth - w.watch_shrink[watch])
    w.watch_shrink[watch], front = depth, FRONTS_OF_WATCH * (watch + 1) - 1
    root, other_root = w.shape_faces_root[w.solid_shape[first]], w.shape_faces_root[w.solid_shape[second]]
    return is_awake(w, front) and descend(w, front, CORES, root, other_root, relative_pose(w, first, second))


def _ray_meets(point: Vec, centre: Vec, half: Vec) -> bool:
    x, y, z = subtract(centre, point)
    entry = max((x - half[0]) / RAY[0], (y - half[1]) / RAY[1], (z - half[2]) / RAY[2], 0.0)
    return entry <= min((x + half[0]) / RAY[0], (y + half[1]) / RAY[1], (z + half[2]) / RAY[2])


def _core_holds(w: Workspace, shape: int, point: Vec, shrink: float) -> bool:
    """A ray from a point within leaves the core once more than it enters."""
    w.box_stack[0] = w.shape_faces_root[shape]
    centre, half = core_box(w, w.box_stack[0], shrink)
    x, y, z = subtract(point, centre)
    top, exits = 1 if max(abs(x) - half[0], abs(y) - half[1], abs(z) - half[2]) < 0.0 else 0, 0
    while top > 0:
        top -= 1
        child = w.box_child[w.box_stack[top]]
        centre, half = core_box(w, w.box_stack[top], shrink)
        if not _ray_meets(point, centre, (half[0] + 1e-12, half[1] + 1e-12, half[2] + 1e-12)):
            continue
        if child >= 0:
            w.box_stack[top], w.box_stack[top + 1] = child, child + 1
            top += 2
            continue
        triangle = core_triangle(w, -1 - child, shrink)
        normal = area_vector(triangle)
        facing, ahead = dot(normal, RAY), dot(normal, subtract(triangle[0], point))
        if facing * ahead > 0.0 and abs(facing) > 1e-14 * norm(normal):
            first, second, third = shares_of(triangle, normal, add_scaled(point, RAY, ahead / facing))
            if min(first, second, third) >= 0.0:
                exits += 1 if facing > 0.0 else -1
    return exits > 0


def _is_within(w: Workspace, inner: int, outer: int, shrink: float, outer_shrink: float) -> bool:
    X, shape = relative_pose(w, inner, outer), w.solid_shape[inner]
    for shell in range(w.shape_shells[2 * shape], w.shape_shells[2 * shape + 1]):
        point = carried(X, core_vertex(w, w.shell_vertex[shell], shrink))
        if _core_holds(w, w.solid_shape[outer], point, outer_shrink):
            return True
    return False


def one_holds_the_other(w: Workspace, pair: int, depth: float) -> bool:
    """Whether a point of one core is in the other. Where they do not cross, that is so for all or none."""
    first, second = solids_of(w, pair)
    shrink = FIRST_SHARE * depth
    return _is_within(w, first, second, shrink, depth - shrink) or _is_within(
        w, second, first, depth - shrink, shrink
    )


def solids_cross(w: Workspace, pair: int, depth: float) -> bool:
    """Whether the cores overlap, when the two are shrunk by `depth` between them."""
    first, second = solids_of(w, pair)
    if sphere_gap(w, first, second) > 0.0:
        return False
    return _cores_cross(w, pair, watch_of(w, pair), depth) or one_holds_the_other(w, pair, depth)


def _is_clear_ball(w: Workspace, pair: int, depth: float) -> bool:
    """True only if one of a pair is a ball, which is less deep than this in the other."""
    ball, other = ball_first(w, pair)
    if not is_ball(w, ball):
        return False
    if is_ball(w, other):
        return sphere_gap(w, ball, other) > -depth
    centre, shape = carried_back(world_pose(w, other), centre_of(w, ball)), w.solid_shape[other]
    is_clear = is_clear_of_ball(w, shape, centre, radius_of(w, ball) - depth)
    return is_clear and not _core_holds(w, shape, centre, 0.0)


def _has_crossed(w: Workspace, pair: int, depth: float) -> bool:
    watch = watch_of(w, pair)
    travel = w.watch_travel[watch] - w.watch_uncrossed[watch]
    if travel > w.solid_tolerance:
        first, second = solids_of(w, pair)
        thinnest = min(w.shape_thickness[w.solid_shape[first]], w.shape_thickness[w.solid_shape[second]])
        if _cores_cross(w, pair, watch, depth) or (travel > thinnest and one_holds_the_other(w, pair, depth)):
            return True
        w.watch_uncrossed[watch] = w.watch_travel[watch]
    return False


def crossed_pair(w: Workspace, depth: float) -> int:
    """A pair that overlaps by more than `depth` beyond its own allowance, or -1. It is for a run, in which
    the pairs that have hardly moved since the last time need no test."""
    sweep_spheres(w, 0.0, 0.0)
    pair = next_near_pair(w, 0)
    while pair >= 0:
        allowed = depth + w.solid_pair_depth[pair]
        if not _is_clear_ball(w, pair, allowed) and _has_crossed(w, pair, allowed):
            return pair
        pair = next_near_pair(w, pair)
    return -1
