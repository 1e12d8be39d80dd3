"""The least distance between the true faces of two solids."""

from ..spatial_algebra import Vec, vec_at
from ..workspace import Workspace
from .balls import distance_of_ball
from .solid_poses import carried, solids_of, world_pose
from .tile_pairs import LEAST_DISTANCE, triangles_meet
from .tile_search import hold_still, start_search, surfaces_meet

POLISHED = 1e-11  # m
POLISHING_TILES = 80


def _look_closer(w: Workspace) -> bool:
    """Split the nearest triangles so far. Returns whether they touch."""
    w.meeting_margin = w.meeting_distance - w.meeting_precision
    first, second = w.meeting_triangles[0], w.meeting_triangles[1]
    return first >= 0 and (w.meeting_margin <= 0.0 or triangles_meet(w, first, second, True))


def distance_within(w: Workspace, pair: int, cutoff: float, precision: float) -> float:
    """The distance of `meeting_points`. No other two points are nearer by more than `precision`."""
    distance = distance_of_ball(w, pair, cutoff)
    if distance >= 0.0:
        return distance
    hold_still(w, pair)
    start_search(w, LEAST_DISTANCE)
    w.meeting_shrink, w.meeting_precision, w.meeting_distance, w.meeting_margin = (
        0.0,
        precision,
        cutoff,
        cutoff,
    )
    w.meeting_triangles[0] = -1
    # Whole triangles give a good first bound, which spares the splitting of most.
    if not surfaces_meet(w, pair, False) and not _look_closer(w):
        surfaces_meet(w, pair, True)
    if w.meeting_triangles[0] < 0:
        return cutoff
    w.meeting_precision, w.meeting_budget = POLISHED, POLISHING_TILES
    return 0.0 if _look_closer(w) else w.meeting_distance


def least_distance(w: Workspace, pair: int, cutoff: float) -> tuple[float, Vec, Vec]:
    """The distance of the surfaces, and p_WQ on the first and on the second.

    It is never negative, and below the contact tolerance where they cross. If they are further apart than
    `cutoff`, it is that, and the points mean nothing.
    """
    distance = distance_within(w, pair, cutoff, w.solid_tolerance)
    first, second = solids_of(w, pair)
    return (
        distance,
        carried(world_pose(w, first), vec_at(w.meeting_points, 0)),
        carried(world_pose(w, second), vec_at(w.meeting_points, 1)),
    )
