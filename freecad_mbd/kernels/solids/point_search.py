"""Finding the contact points of solids: the local minima of their distance, on the true surfaces.

Trees of boxes tell which features are near each other. Each box reaches as far as it travels in the step, so
a point is known before it closes.
"""

from ..faults import fail
from ..spatial_algebra import angular, norm, rotation_at, scaled6, set_six, twist_at, vec_at
from ..workspace import Workspace
from ..workspace.front_fields import FRONTS_OF_WATCH
from ..workspace.solid_fields import NEEDS_POINTS
from .balls import ball_first, seek_ball_points
from .box_pairs import EDGES_ON_EDGES, EDGES_ON_FACES, FACES_ON_FACES
from .broad_phase import is_ball, next_near_pair, pair_speed, sweep_spheres
from .fronts import descend, is_awake, watch_of
from .point_list import SWERVE
from .solid_poses import Pose, relative_pose, relative_twist, solids_of

# In contact tolerances: the skin, and the depth to which points count in thin and in thick solids.
SKIN, LEAST_DEPTH, USUAL_DEPTH = 2.5, 6.0, 25.0
# Deeper than this share of the two thicknesses, a point might be on the far side of a wall.
THICKNESS_SHARE = 0.5


def aim(w: Workspace, solid: int, other: int, step: float) -> Pose:
    """Start a search of one solid against another. Returns its pose in the other's frame."""
    motion = scaled6(relative_twist(w, solid, other), step)
    w.search_solid, w.search_other, w.search_turn = solid, other, norm(angular(motion))
    set_six(w.search_motion, 0, motion)
    set_six(w.search_motion, 1, twist_at(motion, vec_at(w.shape_centre, w.solid_shape[other])))
    return relative_pose(w, solid, other)


def search_ball(w: Workspace, ball: int, other: int, step: float) -> bool:
    """False if the trees must be searched after all."""
    margin, reach = w.search_margin, w.search_reach
    w.search_margin, w.search_reach = margin + w.ball_margin, reach + w.ball_margin
    is_done = seek_ball_points(w, aim(w, ball, other, step))
    w.search_margin, w.search_reach = margin, reach
    return is_done


def search_one_way(w: Workspace, front: int, solid: int, other: int, step: float) -> None:
    """Descend three pairs of trees. Of the two that are alike both ways, each way takes one."""
    shape, other_shape, is_aimed = w.solid_shape[solid], w.solid_shape[other], False
    X = rotation_at(w.R_WS, solid), vec_at(w.p_WS, solid)
    for i in range(3):
        kind, root, other_root = FACES_ON_FACES, w.shape_rounded_root[shape], w.shape_faces_root[other_shape]
        if i == 1:
            kind, root = EDGES_ON_FACES, w.shape_edges_root[shape]
        elif i == 2 and solid < other:
            root, other_root = w.shape_ruled_root[shape], w.shape_ruled_root[other_shape]
        elif i == 2:
            kind, root, other_root = (
                EDGES_ON_EDGES,
                w.shape_edges_root[shape],
                w.shape_edges_root[other_shape],
            )
        if min(root, other_root) < 0 or not is_awake(w, front + i):
            continue
        if not is_aimed:
            X, is_aimed = aim(w, solid, other, step), True
        w.search_minimum, w.search_count = -1, w.search_count + 1
        descend(w, front + i, kind, root, other_root, X)


def search_pair(w: Workspace, pair: int, step: float, margin: float) -> bool:
    """Add the points of one pair to the pool."""
    first, second = solids_of(w, pair)
    shape, other_shape, tolerance = w.solid_shape[first], w.solid_shape[second], w.solid_tolerance
    thickness = THICKNESS_SHARE * (w.shape_thickness[shape] + w.shape_thickness[other_shape])
    depth = max(LEAST_DEPTH * tolerance, min(USUAL_DEPTH * tolerance, thickness))
    unseen = min(depth + 1.5 * (w.shape_sag[shape] + w.shape_sag[other_shape]), max(thickness, depth))
    w.search_depth, w.search_most_depth = depth + w.solid_pair_depth[pair], unseen + w.solid_pair_depth[pair]
    w.search_margin, w.search_skin = margin, SKIN * tolerance + w.solid_pair_depth[pair]
    thinnest = min(w.shape_thickness[shape], w.shape_thickness[other_shape])
    w.search_overrun = min(w.search_depth, THICKNESS_SHARE * thinnest)
    w.search_reach = max(margin + (1.0 + SWERVE) * step * pair_speed(w, pair), w.search_depth)
    w.search_first_point = w.point_count
    ball, other = ball_first(w, pair)
    if not (is_ball(w, ball) and search_ball(w, ball, other, step)):
        front = FRONTS_OF_WATCH * watch_of(w, pair)
        search_one_way(w, front, first, second, step)
        search_one_way(w, front + 3, second, first, step)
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
    sweep_spheres(w, step, margin)
    pair = next_near_pair(w, 0)
    while pair >= 0:
        if not search_pair(w, pair, step, margin):
            return False
        pair = next_near_pair(w, pair)
    return True
