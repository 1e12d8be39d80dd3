"""Whether two solids have passed into each other, by their cores: meshes that lie wholly within them.

Cores that cross are proof of an overlap. One that is shallower than the error of the facets may go unseen.
"""

from ..spatial_algebra import Vec, add_scaled, dot, norm, subtract, vec_at
from ..workspace import Workspace
from .broad_phase import gap_of_boxes, magnitudes, push_children, sphere_gap
from .solid_poses import Pose, carried, relative_pose, solids_of
from .triangle_pairs import Triangle, area_vector, crossing_point, shares_of

# Of the depth. If they shrank alike, two of one size and place would neither cross nor hold each other.
FIRST_SHARE = 0.55
RAY = (0.8191725133961645, 0.4710436067037893, 0.3272218361954112)  # along no edge that anyone draws


def _core_vertex(w: Workspace, vertex: int, shrink: float) -> Vec:
    return add_scaled(vec_at(w.core_vertex, vertex), vec_at(w.vertex_inward, vertex), shrink)


def _core_triangle(w: Workspace, triangle: int, shrink: float) -> Triangle:
    return (
        _core_vertex(w, w.triangle_vertices[3 * triangle], shrink),
        _core_vertex(w, w.triangle_vertices[3 * triangle + 1], shrink),
        _core_vertex(w, w.triangle_vertices[3 * triangle + 2], shrink),
    )


def _core_box(w: Workspace, box: int, shrink: float) -> tuple[Vec, Vec]:
    return (
        add_scaled(vec_at(w.core_box, 2 * box), vec_at(w.box_inward, 2 * box), shrink),
        add_scaled(vec_at(w.core_box, 2 * box + 1), vec_at(w.box_inward, 2 * box + 1), shrink),
    )


def carried_triangle(X: Pose, triangle: Triangle) -> Triangle:
    return carried(X, triangle[0]), carried(X, triangle[1]), carried(X, triangle[2])


def _cores_cross(w: Workspace, first: int, second: int, shrink: float, other_shrink: float) -> bool:
    X = relative_pose(w, first, second)
    spread, top = magnitudes(X[0]), 2
    w.box_stack[0] = w.shape_faces_root[w.solid_shape[first]]
    w.box_stack[1] = w.shape_faces_root[w.solid_shape[second]]
    while top > 0:
        top -= 2
        box, other = w.box_stack[top], w.box_stack[top + 1]
        if gap_of_boxes(_core_box(w, box, shrink), _core_box(w, other, other_shrink), X, spread) > 0.0:
            continue
        if max(w.box_child[box], w.box_child[other]) >= 0:
            top = push_children(w, top, box, other)
            continue
        own = carried_triangle(X, _core_triangle(w, -1 - w.box_child[box], shrink))
        if crossing_point(own, _core_triangle(w, -1 - w.box_child[other], other_shrink))[0]:
            return True
    return False


def _ray_meets(point: Vec, centre: Vec, half: Vec) -> bool:
    x, y, z = subtract(centre, point)
    entry = max((x - half[0]) / RAY[0], (y - half[1]) / RAY[1], (z - half[2]) / RAY[2], 0.0)
    return entry <= min((x + half[0]) / RAY[0], (y + half[1]) / RAY[1], (z + half[2]) / RAY[2])


def _core_holds(w: Workspace, shape: int, point: Vec, shrink: float) -> bool:
    """A ray from a point within leaves the core once more than it enters."""
    w.box_stack[0] = w.shape_faces_root[shape]
    centre, half = _core_box(w, w.box_stack[0], shrink)
    x, y, z = subtract(point, centre)
    top, exits = 1 if max(abs(x) - half[0], abs(y) - half[1], abs(z) - half[2]) < 0.0 else 0, 0
    while top > 0:
        top -= 1
        child = w.box_child[w.box_stack[top]]
        centre, half = _core_box(w, w.box_stack[top], shrink)
        if not _ray_meets(point, centre, (half[0] + 1e-12, half[1] + 1e-12, half[2] + 1e-12)):
            continue
        if child >= 0:
            w.box_stack[top], w.box_stack[top + 1] = child, child + 1
            top += 2
            continue
        triangle = _core_triangle(w, -1 - child, shrink)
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
        point = carried(X, _core_vertex(w, w.shell_vertex[shell], shrink))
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
    shrink = FIRST_SHARE * depth
    return _cores_cross(w, first, second, shrink, depth - shrink) or one_holds_the_other(w, pair, depth)
