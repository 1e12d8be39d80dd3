"""Finding the contact points of all pairs of solids: the local minima of their distance, on the true surfaces.

Trees of boxes tell which features are near each other. Each box reaches as far as it travels in the step, so
a point is known before it closes.
"""

from ..faults import fail
from ..spatial_algebra import (
    Rotation,
    add,
    angular,
    dot,
    norm,
    rotate,
    scaled6,
    set_six,
    subtract,
    vec_at,
)
from ..workspace import Workspace
from ..workspace.solid_fields import NEEDS_POINTS
from .broad_phase import gap_along_axes, magnitudes, pair_speed, push_children, sphere_gap
from .edge_on_edge import seek_edge_on_edge
from .edge_on_face import seek_edge_on_face
from .face_on_face import OPPOSED, seek_face_on_face
from .point_list import travel_at
from .solid_poses import Pose, carried, relative_pose, relative_twist, solids_of, unrotate

EDGES_ON_FACES, EDGES_ON_EDGES, FACES_ON_FACES = range(3)
# In contact tolerances: the skin, and the depth to which points count in thin and in thick solids.
SKIN, LEAST_DEPTH, USUAL_DEPTH = 2.5, 6.0, 25.0
# Deeper than this share of the two thicknesses, a point might be on the far side of a wall.
THICKNESS_SHARE = 0.5


def face_each_other(w: Workspace, box: int, other: int, R: Rotation) -> bool:
    """Whether two boxes' cones hold normals that are opposed."""
    cosine, sine = w.box_cone[2 * box], w.box_cone[2 * box + 1]
    other_cosine, other_sine = w.box_cone[2 * other], w.box_cone[2 * other + 1]
    if cosine + other_cosine <= 0.0:  # their half angles add up to half a turn
        return True
    opposition = -dot(rotate(R, vec_at(w.box_axis, box)), vec_at(w.box_axis, other))
    return opposition >= cosine * other_cosine - sine * other_sine - OPPOSED * (sine + other_sine + OPPOSED)


def are_within_reach(w: Workspace, box: int, other: int, X: Pose, spread: Rotation) -> bool:
    centre, other_centre = carried(X, vec_at(w.box_centre, box)), vec_at(w.box_centre, other)
    radius, other_radius = w.box_radius[box], w.box_radius[other]
    x, y, z = travel_at(w, centre if radius < other_radius else other_centre)
    turned = w.search_turn * (min(radius, other_radius) + 0.5 * (abs(x) + abs(y) + abs(z)))
    reach = max(w.search_margin + turned, w.search_depth)
    offset, half, other_half = (
        subtract(centre, other_centre),
        vec_at(w.box_half, box),
        vec_at(w.box_half, other),
    )
    if gap_along_axes(offset, add(add(other_half, rotate(spread, half)), (abs(x), abs(y), abs(z)))) > reach:
        return False
    x, y, z = unrotate(X[0], (x, y, z))
    extent = add(add(half, unrotate(spread, other_half)), (abs(x), abs(y), abs(z)))
    return gap_along_axes(unrotate(X[0], offset), extent) <= reach


def descend(w: Workspace, kind: int, root: int, other_root: int, X: Pose) -> None:
    """Seek points between all the leaves of two trees that are within reach."""
    w.box_stack[0], w.box_stack[1] = root, other_root
    spread, top = magnitudes(X[0]), 2 if min(root, other_root) >= 0 else 0
    while top > 0:
        top -= 2
        box, other = w.box_stack[top], w.box_stack[top + 1]
        if not (face_each_other(w, box, other, X[0]) and are_within_reach(w, box, other, X, spread)):
            continue
        item, other_item = -1 - w.box_child[box], -1 - w.box_child[other]
        if min(item, other_item) < 0:
            top = push_children(w, top, box, other)
        elif kind == EDGES_ON_FACES:
            seek_edge_on_face(w, item, other_item, X)
        elif kind == EDGES_ON_EDGES:
            seek_edge_on_edge(w, item, other_item, X)
        else:
            seek_face_on_face(w, item, other_item, X)


def search_one_way(w: Workspace, solid: int, other: int, step: float) -> None:
    shape, other_shape = w.solid_shape[solid], w.solid_shape[other]
    X, motion = relative_pose(w, solid, other), scaled6(relative_twist(w, solid, other), step)
    w.search_solid, w.search_other, w.search_turn = solid, other, norm(angular(motion))
    set_six(w.search_motion, 0, motion)
    descend(w, FACES_ON_FACES, w.shape_rounded_root[shape], w.shape_faces_root[other_shape], X)
    descend(w, EDGES_ON_FACES, w.shape_edges_root[shape], w.shape_faces_root[other_shape], X)
    if other < solid:
        descend(w, FACES_ON_FACES, w.shape_ruled_root[shape], w.shape_ruled_root[other_shape], X)
        descend(w, EDGES_ON_EDGES, w.shape_edges_root[shape], w.shape_edges_root[other_shape], X)


def search_pair(w: Workspace, pair: int, step: float, margin: float) -> bool:
    """Add the points of one pair to the pool."""
    first, second = solids_of(w, pair)
    shape, other_shape, tolerance = w.solid_shape[first], w.solid_shape[second], w.solid_tolerance
    thickness = THICKNESS_SHARE * (w.shape_thickness[shape] + w.shape_thickness[other_shape])
    depth = max(LEAST_DEPTH * tolerance, min(USUAL_DEPTH * tolerance, thickness))
    unseen = min(depth + 1.5 * (w.shape_sag[shape] + w.shape_sag[other_shape]), max(thickness, depth))
    w.search_depth, w.search_most_depth = depth + w.solid_pair_depth[pair], unseen + w.solid_pair_depth[pair]
    w.search_margin, w.search_skin = margin, SKIN * tolerance + w.solid_pair_depth[pair]
    w.search_first_point = w.point_count
    search_one_way(w, first, second, step)
    search_one_way(w, second, first, step)
    if w.point_count > w.point_capacity:
        w.point_count = w.search_first_point
        return fail(w, NEEDS_POINTS)
    if w.point_count > w.search_first_point:
        w.near_pair[w.near_count], w.near_points[w.near_count + 1] = pair, w.point_count
        w.near_count += 1
    return True


def find_solid_points(w: Workspace, step: float, margin: float) -> bool:
    """List the points whose gap is less than a margin, or may be so within a step at the present twists."""
    w.near_count = w.point_count = 0
    for first in range(w.solid_count):
        for second in range(first + 1, w.solid_count):
            pair = first * w.solid_count + second
            if w.solid_pair_law[pair] < 0 or sphere_gap(w, first, second) > margin + step * pair_speed(
                w, pair
            ):
                continue
            if not search_pair(w, pair, step, margin):
                return False
    return True
