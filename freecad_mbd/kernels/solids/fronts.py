"""Descents of two trees of boxes, which start from the *front* where the last one stopped.

A pair of solids that are near has a *watch*, which adds up how far they move against each other. Two boxes of
a front that were some way apart sleep until that travel could have used it up. So a pair that moves little
costs little, and the answer is always that of a descent from the roots.
"""

import math

from ..spatial_algebra import Rotation, norm, rotation_at, set_rotation, set_vec, subtract, vec_at
from ..workspace import Workspace
from ..workspace.front_fields import FRONTS_OF_WATCH
from .box_pairs import gap_of_kind, meet_leaves
from .broad_phase import push_children, radius_of, set_frames
from .solid_poses import Pose, carried, relative_pose, solids_of

LIFETIME = 0.3  # in the smaller solid's radii: after so much travel, a front is made afresh
SPARE_ENTRIES = 24  # a front has room for these, and for as many again as it started with
FULL = 0.75  # of the entries


def forget_fronts(w: Workspace) -> None:
    for watch in range(w.watch_count):
        w.solid_pair_watch[w.watch_pair[watch]] = 0
    w.watch_count = w.entry_count = 0


def angle_between(A: Rotation, B: Rotation) -> float:
    """The chord of the angle, which is how far the turn moves a point at unit radius."""
    square = 0.0
    for i in range(9):
        square += (A[i] - B[i]) * (A[i] - B[i])
    return math.sqrt(0.5 * square)


def watch_of(w: Workspace, pair: int) -> int:
    """A pair's watch, brought up to the present poses."""
    if w.entry_count > FULL * w.entry_capacity or (
        w.solid_pair_watch[pair] == 0 and w.watch_count == w.watch_capacity
    ):
        forget_fronts(w)
    first, second = solids_of(w, pair)
    smaller, larger = (first, second) if radius_of(w, first) < radius_of(w, second) else (second, first)
    X, watch = relative_pose(w, smaller, larger), w.solid_pair_watch[pair] - 1
    centre = carried(X, vec_at(w.shape_centre, w.solid_shape[smaller]))
    if watch < 0:
        watch = w.watch_count
        w.watch_count = w.solid_pair_watch[pair] = watch + 1
        w.watch_pair[watch], w.watch_travel[watch], w.watch_uncrossed[watch] = pair, 0.0, -math.inf
        for i in range(3 * FRONTS_OF_WATCH * watch, 3 * FRONTS_OF_WATCH * (watch + 1)):
            w.front_entries[i] = 0
    else:
        turn = angle_between(X[0], rotation_at(w.watch_rotation, watch))
        w.watch_travel[watch] += norm(subtract(centre, vec_at(w.watch_centre, watch))) + turn * radius_of(
            w, smaller
        )
    set_rotation(w.watch_rotation, watch, X[0])
    set_vec(w.watch_centre, watch, centre)
    w.search_radius = radius_of(w, smaller)
    return watch


def is_awake(w: Workspace, front: int) -> bool:
    """Whether anything in a front may be within `search_reach`."""
    if w.front_entries[3 * front + 1] == w.front_entries[3 * front]:
        return True
    return not w.front_wake[front] > w.watch_travel[front // FRONTS_OF_WATCH] + w.search_reach


def descend(w: Workspace, front: int, kind: int, root: int, other_root: int, X: Pose) -> bool:
    """Meet all the leaves of two trees that are within reach. True as soon as two of them cross."""
    travel = w.watch_travel[front // FRONTS_OF_WATCH]
    first, end, room = (
        w.front_entries[3 * front],
        w.front_entries[3 * front + 1],
        w.front_entries[3 * front + 2],
    )
    is_new = first == end or not travel - w.front_birth[front] < LIFETIME * w.search_radius
    if is_new:
        first = min(first if room == w.entry_count else w.entry_count, w.entry_capacity - 1)
        end, room = first + 1, w.entry_capacity
        w.entry_boxes[2 * first], w.entry_boxes[2 * first + 1], w.entry_wake[first] = (
            root,
            other_root,
            -math.inf,
        )
    set_frames(w, X)
    horizon, soonest, new_end = travel + w.search_reach, math.inf, end
    w.front_entries[3 * front + 1] = w.front_entries[3 * front]  # it is lost unless it is finished
    for entry in range(first, end):
        if w.entry_wake[entry] > horizon:
            soonest = min(soonest, w.entry_wake[entry])
            continue
        w.box_stack[0], w.box_stack[1] = w.entry_boxes[2 * entry], w.entry_boxes[2 * entry + 1]
        top, place = 2, entry
        while top > 0:
            top -= 2
            box, other = w.box_stack[top], w.box_stack[top + 1]
            gap, is_within_reach = gap_of_kind(w, kind, box, other, X)
            if is_within_reach:
                if max(w.box_child[box], w.box_child[other]) >= 0:
                    top = push_children(w, top, box, other)
                    continue
                gap, stops = meet_leaves(w, kind, box, other, X, gap)
                if stops:
                    return True
            if place < 0:
                place, new_end = new_end, new_end + 1
            if place < room:
                w.entry_boxes[2 * place], w.entry_boxes[2 * place + 1] = box, other
                w.entry_wake[place] = travel + gap
            soonest, place = min(soonest, travel + gap), -1
    if new_end < room:
        if is_new:
            room = w.entry_count = min(2 * new_end - first + SPARE_ENTRIES, w.entry_capacity - 1)
            w.front_birth[front] = travel
        w.front_entries[3 * front], w.front_entries[3 * front + 1] = first, new_end
        w.front_entries[3 * front + 2], w.front_wake[front] = room, soonest
    return False
