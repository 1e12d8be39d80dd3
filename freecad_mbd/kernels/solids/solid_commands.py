"""The entry to the queries about solids. It has a build of its own, which needs no dynamics."""

from ..codes import DONE, SOLID_COMMANDS
from ..spatial_algebra import set_vec
from ..workspace import Workspace
from .point_following import follow_point, point_bias
from .point_search import find_solid_points

FIND_POINTS, FOLLOW_POINTS, FIND_BIASES = range(SOLID_COMMANDS, SOLID_COMMANDS + 3)


def run_solid_command(w: Workspace, command: int) -> int:
    """Do a command at the poses `R_WS` and `p_WS` and the twists `V_WS`, and return its outcome.

    | Command | What it does |
    |---|---|
    | FIND_POINTS | Fills the pool with the points within `query_reach`, or that get there in `query_step` |
    | FOLLOW_POINTS | Gives the pool's points the gaps, positions and normals that they have now |
    | FIND_BIASES | Fills `point_bias` |
    """
    if command == FIND_POINTS:
        w.fault = DONE
        return DONE if find_solid_points(w, w.query_step, w.query_reach) else w.fault
    for near in range(w.near_count):
        for point in range(w.near_points[near], w.near_points[near + 1]):
            if command == FOLLOW_POINTS:
                w.point_gap[point], position, normal = follow_point(w, w.near_pair[near], point)
                set_vec(w.point_position, point, position)
                set_vec(w.point_normal, point, normal)
            elif command == FIND_BIASES:
                set_vec(w.point_bias, point, point_bias(w, w.near_pair[near], point))
    return DONE
