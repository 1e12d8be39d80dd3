"""A ball against another, or against flat faces. Its centre alone decides, so its mesh is not searched."""

from ..spatial_algebra import Vec, add_scaled, set_vec, vec_at
from ..workspace import Workspace
from ..workspace.solid_fields import BALL_TRIANGLES
from .broad_phase import distance_to_box, is_ball, radius_of
from .face_cells import beyond_cell, lies_on_face
from .point_list import FACE_ON_FACE, add_point, is_wanted
from .solid_poses import Pose, carried, carried_back, relative_pose, solids_of
from .surfaces import PLANE, surface_distance


def ball_first(w: Workspace, pair: int) -> tuple[int, int]:
    """A pair's solids, of which the first is a ball if either is; of two balls, the smaller."""
    first, second = solids_of(w, pair)
    swaps = is_ball(w, second) and (not is_ball(w, first) or radius_of(w, second) < radius_of(w, first))
    return (second, first) if swaps else (first, second)


def list_leaves(w: Workspace, root: int, point: Vec, reach: float, most: int) -> int:
    """Put in `ball_triangles` a tree's items within reach of a point. Their count, or -1 if over `most`."""
    w.box_stack[0], top, count = root, 1 if root >= 0 else 0, 0
    while top > 0:
        top -= 1
        child = w.box_child[w.box_stack[top]]
        if distance_to_box(w, w.box_stack[top], point) > reach:
            continue
        if child >= 0:
            w.box_stack[top], w.box_stack[top + 1] = child, child + 1
            top += 2
        elif count == most:
            return -1
        else:
            w.ball_triangles[count] = -1 - child
            count += 1
    return count


def list_flat_triangles(w: Workspace, shape: int, point: Vec, reach: float) -> int:
    """Those within reach of a point. Their count, or -1 if an edge or a curved face is so near too."""
    if list_leaves(w, w.shape_edges_root[shape], point, reach, 0) < 0:
        return -1
    count = list_leaves(w, w.shape_faces_root[shape], point, reach, BALL_TRIANGLES)
    for i in range(count):
        if w.surface_kind[w.triangle_surface[w.ball_triangles[i]]] != PLANE:
            return -1
    return count


def is_simple_for_ball(w: Workspace, solid: int, face: int) -> bool:
    return w.surface_kind[face] == PLANE or is_ball(w, solid)


def ball_on_face(w: Workspace, shape: int, centre: Vec, face: int) -> tuple[Vec, Vec, float]:
    """A ball's nearest point to a face, the face's normal and the gap, in the frame of the face."""
    distance, normal, _, _ = surface_distance(w, face, centre, 0.0, 0.0)
    return add_scaled(centre, normal, -w.shape_radius[shape]), normal, distance - w.shape_radius[shape]


def seek_ball_points(w: Workspace, X: Pose) -> bool:
    """Add those of the search's solid, which is a ball. False if the other is not simple enough there."""
    shape, other_shape = w.solid_shape[w.search_solid], w.solid_shape[w.search_other]
    centre, face, count = carried(X, vec_at(w.shape_centre, shape)), w.shape_ball_face[other_shape], 1
    is_pair_of_balls = face >= 0
    if not is_pair_of_balls:
        count = list_flat_triangles(w, other_shape, centre, w.shape_radius[shape] + w.search_reach)
    for i in range(count):
        face = face if is_pair_of_balls else w.triangle_surface[w.ball_triangles[i]]
        point, normal, gap = ball_on_face(w, shape, centre, face)
        if is_wanted(w, point, normal, gap) and (
            is_pair_of_balls
            or lies_on_face(w, w.search_other, w.ball_triangles[i], add_scaled(point, normal, -gap))
        ):
            features = FACE_ON_FACE, w.shape_ball_face[shape], face
            add_point(w, features, carried_back(X, point), (0.0, 0.0, 0.0, 0.0), point, normal, gap)
    return count >= 0


def is_clear_of_ball(w: Workspace, other_shape: int, centre: Vec, radius: float) -> bool:
    """True only if no face of a shape cuts a ball, whose centre is given in its frame."""
    count = list_flat_triangles(w, other_shape, centre, radius)
    for i in range(count):
        triangle = w.ball_triangles[i]
        distance, normal, _, _ = surface_distance(w, w.triangle_surface[triangle], centre, 0.0, 0.0)
        if abs(distance) < radius and beyond_cell(w, triangle, add_scaled(centre, normal, -distance)) <= 0.0:
            return False
    return count >= 0


def nearest_simple_face(w: Workspace, other: int, centre: Vec, reach: float) -> int:
    """A solid's nearest face to a point of its frame, if that is surely a ball or flat; or -1."""
    shape, nearest = w.solid_shape[other], -1
    if is_ball(w, other):
        return w.shape_ball_face[shape]
    w.search_overrun = 0.0
    for i in range(list_leaves(w, w.shape_faces_root[shape], centre, reach, BALL_TRIANGLES)):
        triangle = w.ball_triangles[i]
        face = w.triangle_surface[triangle]
        if w.surface_kind[face] == PLANE:
            distance, normal, _, _ = surface_distance(w, face, centre, 0.0, 0.0)
            if abs(distance) < reach and lies_on_face(
                w, other, triangle, add_scaled(centre, normal, -distance)
            ):
                nearest, reach = face, abs(distance)
    return nearest if nearest >= 0 and list_flat_triangles(w, shape, centre, reach) >= 0 else -1


def distance_of_ball(w: Workspace, pair: int, cutoff: float) -> float:
    """That of a pair with a ball that lies outside the other, and sets `meeting_points`; else -1."""
    ball, other = ball_first(w, pair)
    if not is_ball(w, ball):
        return -1.0
    X, shape, radius = relative_pose(w, ball, other), w.solid_shape[ball], radius_of(w, ball)
    centre = carried(X, vec_at(w.shape_centre, shape))
    face = nearest_simple_face(w, other, centre, cutoff + radius)
    if face < 0:
        return -1.0
    point, normal, gap = ball_on_face(w, shape, centre, face)
    set_vec(w.meeting_points, 0 if ball < other else 1, carried_back(X, point))
    set_vec(w.meeting_points, 1 if ball < other else 0, add_scaled(point, normal, -gap))
    return min(max(gap, 0.0), cutoff) if gap > -w.solid_tolerance else -1.0
