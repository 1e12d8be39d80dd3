"""Searching a smooth step for solids that meet, by conservative advancement (Mirtich 1996).

Each pair has a *room*: a distance that it is known to be apart by. Its travel is taken off that, and it is
measured again once half is used up. In a kinematic analysis solids may touch, and meet only where they cross.
"""

import math

from ...codes import DONE
from ...float_limits import SMALL, TINY
from ...integrators.dop853 import load_interpolated, load_state
from ...kinematics.loop_closure import solve_kinematics
from ...solids.broad_phase import pair_clearance, pair_speed, radius_of
from ...solids.least_distance import least_distance
from ...solids.solid_poses import place_solids, solids_of
from ...time_loop import fastest_turn
from ...workspace import Workspace
from ..solid_constraints import have_crossed
from ..step_control import LARGEST_TURN
from .run_codes import SOLIDS_MEET

# Solids meet within this many contact tolerances, or within this fraction of their travel in a step.
LEAST_REACH, REACH_OF_TRAVEL = 20.0, 0.02
LONGEST_STRIDE = 0.25  # as a fraction of the step
SPEED_MARGIN = 1.25  # between two looks, no pair is taken to be faster than this times at either
WORTH_MEASURING = 0.05  # as a fraction of the travel: where the boxes give less room, the true gap is found
CROSSING_STRIDE = 0.05  # in radii of the smaller solid: the travel between two tests of a pair that touches
BISECTIONS = 30
ROOM, MEASURED, SPEED = range(3)


def place_in_step(w: Workspace, time: float) -> None:
    """Where a loop is too near a singular position to close, the interpolant itself is close enough."""
    load_interpolated(w, (time - w.time) / w.step_taken)
    solve_kinematics(w, time, False)
    w.fault = DONE
    place_solids(w)


def room_of(w: Workspace, pair: int, travel: float) -> float:
    """0 if the pair meets. `travel` is about how far it moves in a step."""
    reach = max(LEAST_REACH * w.contact_tolerance, REACH_OF_TRAVEL * travel)
    first, second = solids_of(w, pair)
    smaller = min(radius_of(w, first), radius_of(w, second))
    room = pair_clearance(w, pair, 2.0 * (travel + reach) + smaller)
    if w.forbids_contact:
        return 0.0 if room == 0.0 and have_crossed(w, pair) else max(room, CROSSING_STRIDE * smaller)
    enough = max(2.0 * reach, WORTH_MEASURING * travel)
    if room < enough:
        room = max(room, min(least_distance(w, pair, 4.0 * enough)[0], 4.0 * enough))
    return room if room > reach else 0.0


def meeting_pair(w: Workspace, step: float) -> int:
    """Measure the pairs that have used up half their room. Returns one that meets, or -1."""
    for i in range(w.watched_count):
        at, pair = 3 * i, w.watched_pair[i]
        w.watched_room[at + SPEED] = pair_speed(w, pair)
        if w.watched_room[at + ROOM] <= 0.5 * w.watched_room[at + MEASURED]:
            room = room_of(w, pair, step * w.watched_room[at + SPEED])
            w.watched_room[at + ROOM] = w.watched_room[at + MEASURED] = room
            if room == 0.0:
                return pair
    return -1


def travel_of(w: Workspace, i: int, stride: float) -> float:
    return SPEED_MARGIN * stride * max(w.watched_room[3 * i + SPEED], pair_speed(w, w.watched_pair[i]))


def take_stride(w: Workspace, time: float) -> float:
    """Place the solids as much later as all have room for. Returns that time."""
    stride = min(LONGEST_STRIDE * w.step_taken, LARGEST_TURN / max(fastest_turn(w), SMALL))
    for i in range(w.watched_count):
        speed = SPEED_MARGIN * SPEED_MARGIN * w.watched_room[3 * i + SPEED]
        stride = min(stride, w.watched_room[3 * i + ROOM] / max(speed, TINY))
    while True:
        later, excess = min(time + stride, w.step_end), 0.0
        place_in_step(w, later)
        for i in range(w.watched_count):
            excess = max(excess, travel_of(w, i, later - time) / w.watched_room[3 * i + ROOM])
        if not 1.0 < excess < math.inf:
            break
        stride = (later - time) * max(0.9 / excess, 0.25)
    for i in range(w.watched_count):
        w.watched_room[3 * i + ROOM] -= travel_of(w, i, later - time)
    return later if later > time else w.step_end


def first_crossing(w: Workspace, pair: int, apart: float, crossed: float) -> float:
    for _ in range(BISECTIONS):
        middle = 0.5 * (apart + crossed)
        place_in_step(w, middle)
        apart, crossed = (apart, middle) if have_crossed(w, pair) else (middle, crossed)
    return apart


def forget_rooms(w: Workspace) -> None:
    for i in range(3 * w.watched_count):
        w.watched_room[i] = 0.0


def search_step(w: Workspace) -> int:
    """Search the step that is pending. If solids meet, it is to be taken again up to `meeting_time`."""
    time = w.time
    forget_rooms(w)
    place_in_step(w, time)
    w.meeting_pair = meeting_pair(w, w.step_taken)
    while w.meeting_pair < 0 and time < w.step_end:
        time = take_stride(w, time)
        w.meeting_pair = meeting_pair(w, w.step_taken)
    if w.meeting_pair < 0:
        return DONE
    w.meeting_time = first_crossing(w, w.meeting_pair, w.time, time) if w.forbids_contact else time
    w.retry_fraction = 1.0
    load_state(w, w.state)
    return SOLIDS_MEET


def search_pose(w: Workspace) -> int:
    """Whether any solids meet as they are now. Their drawn overlaps are measured first."""
    w.fault = DONE
    if not solve_kinematics(w, w.time, True):
        return DONE  # it is for the run itself to tell
    forget_rooms(w)
    place_solids(w)
    w.meeting_pair, w.meeting_time = meeting_pair(w, 0.0), w.time
    return DONE if w.meeting_pair < 0 else SOLIDS_MEET
