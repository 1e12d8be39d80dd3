"""The search of a pair of solids for where their true faces meet, at an instant or along a path."""

import math

from ..float_limits import TINY
from ..spatial_algebra import Rotation, Vec, add_scaled, rotate, rotation_at, set_rotation, set_vec, vec_at
from ..workspace import Workspace
from ..workspace.tile_fields import MOST_FACE_PAIRS, PATH_POSES, PATH_STEPS
from .broad_phase import magnitudes, push_children
from .solid_poses import carried, relative_pose, solids_of
from .tile_bounds import path_pose, range_in_time
from .tile_pairs import LEAST_DISTANCE, MEETING_FACES, triangles_meet

ALL_FACES, MARKED_FACES, OTHER_FACES = range(3)  # the pairs that count. One is marked if both its faces are
NO_BUDGET = 1 << 60


def hold_still(w: Workspace, pair: int) -> None:
    """Let the path be the solids' present poses alone."""
    first, second = solids_of(w, pair)
    for side in range(2):
        R, p = relative_pose(w, second, first) if side else relative_pose(w, first, second)
        set_rotation(w.path_rotation, side * (PATH_STEPS + 1), R)
        set_vec(w.path_position, side * (PATH_STEPS + 1), p)
        set_rotation(w.path_spread, side, magnitudes(R))
    w.meeting_stride, w.meeting_slack = 0, 0.0


def start_search(w: Workspace, goal: int) -> None:
    """Forget what was found for another path or shrink."""
    w.meeting_stamp += 1
    set_rotation(w.path_rotation, PATH_POSES - 1, (1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0))
    w.meeting_goal, w.meeting_budget, w.meeting_distance, w.face_pair_count = goal, NO_BUDGET, math.inf, 0
    w.tile_triangle[0] = w.tile_triangle[1] = -1


def _swept_centre(w: Workspace, side: int, centre: Vec) -> tuple[Vec, Vec]:
    """The middle and half lengths of a box that a point stays in."""
    stride, a = w.meeting_stride, carried(path_pose(w, side, 0), centre)
    if stride == 0:
        return a, (0.0, 0.0, 0.0)
    b, c = carried(path_pose(w, side, stride), centre), carried(path_pose(w, side, 2 * stride), centre)
    d, e = carried(path_pose(w, side, 3 * stride), centre), carried(path_pose(w, side, 4 * stride), centre)
    x, y = range_in_time(a[0], b[0], c[0], d[0], e[0]), range_in_time(a[1], b[1], c[1], d[1], e[1])
    z = range_in_time(a[2], b[2], c[2], d[2], e[2])
    middle = 0.5 * (x[0] + x[1]), 0.5 * (y[0] + y[1]), 0.5 * (z[0] + z[1])
    return middle, (x[1] - middle[0], y[1] - middle[1], z[1] - middle[2])


def _sweep(w: Workspace, side: int, box: int) -> None:
    centre = add_scaled(vec_at(w.box_centre, box), vec_at(w.box_inward, 2 * box), w.meeting_shrink)
    half = add_scaled(vec_at(w.box_half, box), vec_at(w.box_inward, 2 * box + 1), w.meeting_shrink)
    middle, travel = _swept_centre(w, side, centre)
    spread: Rotation = rotation_at(w.path_spread, side)
    place = 2 * box + side
    set_vec(w.swept_box, 4 * place, centre)
    set_vec(w.swept_box, 4 * place + 1, half)
    set_vec(w.swept_box, 4 * place + 2, middle)
    set_vec(w.swept_box, 4 * place + 3, add_scaled(travel, rotate(spread, half), 1.0))
    w.swept_stamp[place] = w.meeting_stamp


def _box_distance(w: Workspace, i: int, j: int) -> float:
    """Between the boxes that start at two places of `swept_box`; negative if they overlap."""
    boxes = w.swept_box
    x = abs(boxes[i] - boxes[j]) - boxes[i + 3] - boxes[j + 3]
    y = abs(boxes[i + 1] - boxes[j + 1]) - boxes[i + 4] - boxes[j + 4]
    z = abs(boxes[i + 2] - boxes[j + 2]) - boxes[i + 5] - boxes[j + 5]
    if x <= 0.0 and y <= 0.0 and z <= 0.0:
        return max(x, y, z)
    return math.sqrt((x * x if x > 0.0 else 0.0) + (y * y if y > 0.0 else 0.0) + (z * z if z > 0.0 else 0.0))


def _swept_gap(w: Workspace, box: int, other: int) -> float:
    """No more than their distance. Once that is known to exceed the margin, no more is asked."""
    if w.face_filter == MARKED_FACES and min(w.box_mark[2 * box], w.box_mark[2 * other + 1]) != w.face_stamp:
        return math.inf
    if w.swept_stamp[2 * box] != w.meeting_stamp:
        _sweep(w, 0, box)
    if w.swept_stamp[2 * other + 1] != w.meeting_stamp:
        _sweep(w, 1, other)
    gap = _box_distance(w, 24 * box + 6, 24 * other + 12) - w.meeting_slack
    if gap > w.meeting_margin:
        return gap
    return max(gap, _box_distance(w, 24 * box, 24 * other + 18) - w.meeting_slack)


def _counts(w: Workspace, face: int, other: int) -> bool:
    if w.face_filter != ALL_FACES:
        is_marked = w.face_mark[2 * face] == w.face_stamp and w.face_mark[2 * other + 1] == w.face_stamp
        if is_marked != (w.face_filter == MARKED_FACES):
            return False
    for i in range(w.face_pair_count):
        if w.face_pairs[2 * i] == face and w.face_pairs[2 * i + 1] == other:
            return False
    return True


def _put_nearer_last(w: Workspace, top: int) -> None:
    stack = w.box_stack
    box, other, last, last_other = stack[top - 4], stack[top - 3], stack[top - 2], stack[top - 1]
    if _swept_gap(w, box, other) < _swept_gap(w, last, last_other):
        stack[top - 4], stack[top - 3], stack[top - 2], stack[top - 1] = last, last_other, box, other


def surfaces_meet(w: Workspace, pair: int, may_split: bool) -> bool:
    """`triangles_meet` for all those of a pair. Unless `may_split`, a path is judged by boxes alone."""
    first, second = solids_of(w, pair)
    stack, top = w.box_stack, 2
    stack[0], stack[1] = w.shape_faces_root[w.solid_shape[first]], w.shape_faces_root[w.solid_shape[second]]
    while top > 0:
        top -= 2
        box, other = stack[top], stack[top + 1]
        if _swept_gap(w, box, other) >= w.meeting_margin + TINY:
            continue
        if w.box_child[box] >= 0 or w.box_child[other] >= 0:
            top = push_children(w, top, box, other)
            if w.meeting_goal == LEAST_DISTANCE:
                _put_nearer_last(w, top)
            continue
        own, theirs = -1 - w.box_child[box], -1 - w.box_child[other]
        face, other_face = w.triangle_surface[own], w.triangle_surface[theirs]
        if not _counts(w, face, other_face):
            continue
        if w.meeting_stride and not may_split:
            return True
        if triangles_meet(w, own, theirs, may_split):
            w.face_pairs[2 * w.face_pair_count], w.face_pairs[2 * w.face_pair_count + 1] = face, other_face
            w.face_pair_count += 1
            if w.meeting_goal != MEETING_FACES or w.face_pair_count == MOST_FACE_PAIRS:
                break
    return w.face_pair_count > 0
