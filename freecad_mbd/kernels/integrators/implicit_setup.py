"""What an implicit step works on: the core, and which of the two Jacobians it takes.

The closed form is sparse, so it has no limit of size. Differences are kept for what it leaves out.
"""

from ..codes import ENERGY_TERMS
from ..contact.unilateral import holds_contacts
from ..kinematics.forward_kinematics import quaternion_index
from ..workspace import Workspace
from .tangent_matrices import is_independent, number_rows

LARGEST_DENSE_CORE = 280  # the positions and rates of 120 freedoms, even if all are those of balls
# Evaluations of one body that cost as much as finding and factoring the closed form, for each square of a
# row's width; and evaluations of all that it costs besides.
SKYLINE_WORK, TANGENT_WORK = 5e-3, 3.0


def add_to_core(w: Workspace, entry: int) -> None:
    if w.core[w.core_count] != entry:
        w.core[w.core_count], w.jacobian_age = entry, -1
    w.core_count += 1


def find_core(w: Workspace) -> None:
    """List the entries of the state on which its rate depends. Any change outdates the Jacobian."""
    before, w.core_count = w.core_count, 0
    for k in range(w.freedom_count):
        if is_independent(w, k):
            add_to_core(w, k)
            add_to_core(w, w.position_count + k)
    for ball in range(w.ball_count):
        moves = False
        for motion in range(w.ball_motions[2 * ball], w.ball_motions[2 * ball + 1]):
            moves = moves or is_independent(w, w.motion_freedom[motion])
        for i in range(4 if moves else 0):
            add_to_core(w, quaternion_index(w, ball) + i)
    for i in range(w.position_count + w.freedom_count + ENERGY_TERMS, w.state_count - w.site_count):
        add_to_core(w, i)
    if w.core_count != before:
        w.jacobian_age = -1


def needs_differences(w: Workspace) -> bool:
    """Whether the closed form lacks a constraint, or lacks something that may be stiff in a small model."""
    if w.segment_count > 0 or holds_contacts(w):
        return True
    if w.core_count > LARGEST_DENSE_CORE:
        return False
    for cluster in range(w.cluster_count):
        if w.idle_count[cluster] > 0:
            return True
    memories = w.integral_count - w.site_count - ENERGY_TERMS
    return w.reading_count > 0 or (w.part_count == 0 and w.active_count + w.guard_count + memories > 0)


def tangent_work(w: Workspace) -> float:
    """In evaluations, for each step."""
    return TANGENT_WORK + SKYLINE_WORK * w.skyline_work / w.body_count


def set_up_implicit(w: Workspace) -> bool:
    """For the present pivots and modes. False if the matrices or the order of their rows are missing."""
    find_core(w)
    differs = 1 if needs_differences(w) else 0
    if differs != w.takes_differences:
        w.takes_differences, w.jacobian_age = differs, -1
    if differs:
        return w.core_count <= w.core_capacity
    if w.has_row_order:
        number_rows(w)
    return w.has_row_order != 0 and w.row_ends[w.skyline_rows] <= w.skyline_capacity
