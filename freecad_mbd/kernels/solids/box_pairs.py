"""What a descent asks of two boxes, for each kind of tree. X takes the first one's frame to the other's.

A *gap* here is a travel that the solids need before anything in the boxes can touch.
"""

import math

from ..spatial_algebra import Rotation, Six, dot, dot6, norm, rotate, six_at, vec_at
from ..workspace import Workspace
from .broad_phase import box_at, gap_in_frames
from .cores import core_box, meet_core_triangles
from .edge_on_edge import seek_edge_on_edge
from .edge_on_face import arc_clearance, seek_edge_on_face
from .face_on_face import OPPOSED, seek_face_on_face
from .point_list import SWERVE, travel_at
from .solid_poses import Pose, carried

EDGES_ON_FACES, EDGES_ON_EDGES, FACES_ON_FACES, CORES = range(4)


def turn_to_face(w: Workspace, box: int, other: int, R: Rotation) -> float:
    """No more than the angle by which two boxes' cones miss holding opposite normals."""
    cosine, sine = w.box_cone[2 * box], w.box_cone[2 * box + 1]
    other_cosine, other_sine = w.box_cone[2 * other], w.box_cone[2 * other + 1]
    if cosine + other_cosine <= 0.0:  # their half angles add up to half a turn
        return 0.0
    limit = cosine * other_cosine - sine * other_sine - OPPOSED * (sine + other_sine + OPPOSED)
    return limit + dot(rotate(R, vec_at(w.box_axis, box)), vec_at(w.box_axis, other))


def gap_of_kind(w: Workspace, kind: int, box: int, other: int, X: Pose) -> tuple[float, bool]:
    """Also whether they are within reach. The frames must be set."""
    if kind == CORES:
        gap = gap_in_frames(w, core_box(w, box, w.search_shrink), core_box(w, other, w.search_other_shrink))
        return gap, gap <= 0.0
    if kind == FACES_ON_FACES and w.box_bulging[box] + w.box_bulging[other] < 0.0:
        return math.inf, False
    gap = gap_in_frames(w, box_at(w, box), box_at(w, other))
    if gap > w.search_reach:
        return gap, False
    turn = turn_to_face(w, box, other, X[0])
    if turn > 0.0:
        return max(gap, w.search_radius * turn), False
    return gap, gap <= max(w.search_margin, w.search_depth) or may_close(w, kind, box, other, X, gap)


def closing_travel(w: Workspace, box: int, motion: Six) -> float:
    """The most that a motion about the shape's centre moves along the normals of a box's triangles."""
    a, b, c, d, e, f = motion
    return abs(dot6(six_at(w.box_lines, 2 * box), motion)) + dot6(
        six_at(w.box_lines, 2 * box + 1), (abs(a), abs(b), abs(c), abs(d), abs(e), abs(f))
    )


def may_close(w: Workspace, kind: int, box: int, other: int, X: Pose, gap: float) -> bool:
    """By the travel of the smaller box. What only slides along a face, as in a bearing, reaches less."""
    radius, other_radius = w.box_radius[box], w.box_radius[other]
    centre = carried(X, vec_at(w.box_centre, box)) if radius < other_radius else vec_at(w.box_centre, other)
    travel = norm(travel_at(w, centre)) + w.search_turn * min(radius, other_radius)
    along = travel if kind == EDGES_ON_EDGES else closing_travel(w, other, six_at(w.search_motion, 1))
    return gap <= w.search_margin + min(along, travel) + SWERVE * travel


def meet_leaves(w: Workspace, kind: int, box: int, other: int, X: Pose, gap: float) -> tuple[float, bool]:
    """Seek their points, or their crossing. Returns a closer bound on their gap, and whether they cross."""
    item, other_item = -1 - w.box_child[box], -1 - w.box_child[other]
    if kind == CORES:
        return meet_core_triangles(w, item, other_item, X)
    if kind == EDGES_ON_FACES:
        start = carried(X, vec_at(w.vertex_position, w.arc_vertices[2 * item]))
        end = carried(X, vec_at(w.vertex_position, w.arc_vertices[2 * item + 1]))
        clearance = arc_clearance(w, item, other_item, start, end)
        if clearance <= max(gap, w.search_margin, w.search_depth) or (
            clearance <= w.search_reach and may_close(w, kind, box, other, X, clearance)
        ):
            seek_edge_on_face(w, item, other_item, X, start, end)
        return max(gap, clearance), False
    if kind == EDGES_ON_EDGES:
        seek_edge_on_edge(w, item, other_item, X)
    else:
        seek_face_on_face(w, item, other_item, X)
    return gap, False
