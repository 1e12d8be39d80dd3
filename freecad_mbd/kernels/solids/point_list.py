"""The pool of contact points, and which of them a search wants.

A point lies between a feature of one solid and one of the *other*, and is worked out in the other's frame.
`point_features` holds its kind, 1 if the other is its pair's first solid, and the two features:

| Kind | Features | `point_place` |
|---|---|---|
| FIXED_ON_FACE | Two faces | A point that is fixed in the one solid, such as a corner |
| EDGE_ON_FACE | An arc and a face | The arc's parameter |
| VALLEY_ON_FACE | Two faces, which touch along a curve | Its point; it slides only across that |
| FACE_ON_FACE | Two faces | The point of the one face |
| EDGE_ON_EDGE | Two arcs | Their parameters, and the sign that turns their cross product into the normal |

`point_uv` holds its parameters on each face that is a spline.
"""

from ..spatial_algebra import (
    Vec,
    add,
    add_scaled,
    cross,
    dot,
    norm,
    rotate,
    scaled,
    set_vec,
    subtract,
    vec_at,
)
from ..workspace import Workspace
from .solid_poses import carried, world_pose

FIXED_ON_FACE, VALLEY_ON_FACE, FACE_ON_FACE, EDGE_ON_FACE, EDGE_ON_EDGE = range(5)
# Two features *hug* each other along a direction in which their curvatures differ by less than this share.
HUGGING = 0.05
SHALLOW = 1e-3  # in contact tolerances: a dip that is no deeper needs no point of its own
SWERVE = 0.05  # of its travel: how far a point is taken to leave its straight path in a step
# Two points are twins within so many tolerances and this cosine of their normals. The last few are tried.
TWIN_DISTANCE, TWIN_COSINE, TWIN_RANGE = 1.0, 0.999, 48

Features = tuple[int, int, int]  # the kind, and the two features
Parameters = tuple[float, float, float, float]


def travel_at(w: Workspace, point: Vec) -> Vec:
    """How far the one solid moves in the step, at a point of the other's frame."""
    return add(vec_at(w.search_motion, 1), cross(vec_at(w.search_motion, 0), point))


def reach_along(w: Workspace, point: Vec, normal: Vec, spread: float) -> float:
    """The greatest gap that may close at a point, along normals within an angle of this one."""
    travel = travel_at(w, point)
    return w.search_margin + abs(dot(travel, normal)) + (SWERVE + spread) * norm(travel)


def depth_at(w: Workspace, point: Vec) -> float:
    """The greatest depth that counts. It is more for what moves, which may overshoot unseen by the meshes."""
    return min(w.search_depth + norm(travel_at(w, point)), w.search_most_depth)


def is_wanted(w: Workspace, point: Vec, normal: Vec, gap: float) -> bool:
    return gap < reach_along(w, point, normal, 0.0) if gap > 0.0 else gap > -depth_at(w, point)


def in_world(
    w: Workspace, other: int, is_reversed: bool, point: Vec, normal: Vec, gap: float
) -> tuple[Vec, Vec]:
    """The pair's contact point and normal, from the one solid's point and the other's normal in its frame."""
    X_WO = world_pose(w, other)
    normal_W = rotate(X_WO[0], normal)
    return add_scaled(carried(X_WO, point), normal_W, -0.5 * gap), scaled(
        normal_W, -1.0 if is_reversed else 1.0
    )


def add_point(
    w: Workspace, features: Features, place: Vec, uv: Parameters, point: Vec, normal: Vec, gap: float
) -> None:
    """Add it unless it has a twin. Beyond the pool's capacity it is only counted."""
    i, is_reversed = w.point_count, w.search_other < w.search_solid
    if i >= w.point_capacity:
        w.point_count += 1
        return
    position, normal_W = in_world(w, w.search_other, is_reversed, point, normal, gap)
    kind, one, other = features
    for twin in range(max(w.search_first_point, i - TWIN_RANGE), i):
        offset = subtract(vec_at(w.point_position, twin), position)
        is_near = dot(offset, offset) < (TWIN_DISTANCE * w.solid_tolerance) ** 2
        if is_near and dot(vec_at(w.point_normal, twin), normal_W) > TWIN_COSINE:
            # A point that slides on its features stays right for longer than one that is fixed.
            if kind <= w.point_features[4 * twin] or kind == EDGE_ON_EDGE:
                return
            i = twin
            break
    w.point_count = max(w.point_count, i + 1)
    set_vec(w.point_position, i, position)
    set_vec(w.point_normal, i, normal_W)
    set_vec(w.point_place, i, place)
    w.point_gap[i], flip = gap, 1 if is_reversed else 0
    w.point_features[4 * i], w.point_features[4 * i + 1] = kind, flip
    w.point_features[4 * i + 2], w.point_features[4 * i + 3] = one, other
    w.point_uv[4 * i], w.point_uv[4 * i + 1], w.point_uv[4 * i + 2], w.point_uv[4 * i + 3] = uv
    w.point_faces[2 * i + flip] = w.arc_faces[2 * one] if kind >= EDGE_ON_FACE else one
    w.point_faces[2 * i + 1 - flip] = w.arc_faces[2 * other] if kind == EDGE_ON_EDGE else other
