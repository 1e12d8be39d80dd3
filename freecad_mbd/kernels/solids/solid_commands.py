"""The entry to the queries about solids. It has a build of its own, which needs no dynamics."""

import math

from ..codes import DONE, SOLID_COMMANDS
from ..spatial_algebra import one_if, set_vec
from ..workspace import Workspace
from .crossing import one_holds_the_other, solids_cross
from .least_distance import distance_within
from .point_following import follow_point, point_bias
from .point_search import find_solid_points
from .tile_search import hold_still, start_search, surfaces_meet

FIND_POINTS, FOLLOW_POINTS, FIND_BIASES = range(SOLID_COMMANDS, SOLID_COMMANDS + 3)
CROSSES, HOLDS, LEAST_DISTANCE, MEETS, SWEEPS = range(SOLID_COMMANDS + 20, SOLID_COMMANDS + 25)


def _ask_of_pair(w: Workspace, command: int) -> float:
    pair = w.query_pair
    if command == CROSSES:
        return one_if(solids_cross(w, pair, w.query_reach))
    if command == HOLDS:
        return one_if(one_holds_the_other(w, pair, w.query_reach))
    if command == LEAST_DISTANCE:
        return distance_within(w, pair, w.query_reach, w.meeting_precision)
    if command == MEETS:
        hold_still(w, pair)
    start_search(w, w.meeting_goal)
    return one_if(surfaces_meet(w, pair, w.meeting_precision < math.inf))


def run_solid_command(w: Workspace, command: int) -> int:
    """Do a command at the poses `R_WS` and `p_WS` and the twists `V_WS`, and return its outcome.

    | Command | What it does |
    |---|---|
    | FIND_POINTS | Fills the pool with the points within `query_reach`, or that get there in `query_step` |
    | FOLLOW_POINTS | Gives the pool's points the gaps, positions and normals that they have now |
    | FIND_BIASES | Fills `point_bias` |

    These are about `query_pair`, and give `query_answer`:

    | CROSSES, HOLDS | 1 if the cores overlap by `query_reach`; 1 if one holds a point of the other |
    | LEAST_DISTANCE | The distance, up to `query_reach`. It fills `meeting_points` |
    | MEETS, SWEEPS | 1 if the true faces meet; 1 if they may along the path. They fill `face_pairs` |
    """
    if CROSSES <= command <= SWEEPS:
        w.query_answer = _ask_of_pair(w, command)
        return DONE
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
