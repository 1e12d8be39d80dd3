"""What an implicit step works on: the core, and which of the two Jacobians it takes.

The closed form is sparse, so it has no limit of size. Models that are small enough take differences where
it leaves out something that may be stiff.
"""

from ..codes import ENERGY_TERMS
from ..contact.unilateral import is_active
from ..kinematics.forward_kinematics import quaternion_index
from ..workspace import Workspace
from .radau_coefficients import FEWEST_STAGES
from .tangent_matrices import is_independent, number_rows
from .tangent_ties import list_ties

LARGEST_DENSE_CORE = 280  # the positions and rates of 120 freedoms, even if all are those of balls
SMALL_CORE = 56  # up to this, differences cost less than the iterations that friction adds to the closed form
# Evaluations of one body that cost as much as finding and factoring the closed form, for each square of a
# row's width; and evaluations of all that it costs besides.
SKYLINE_WORK, TANGENT_WORK = 2e-3, 3.0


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


def has_idle_motions(w: Workspace) -> bool:
    count = 0
    for cluster in range(w.cluster_count):
        count += w.idle_count[cluster]
    return count > 0


def has_active_sites(w: Workspace) -> bool:
    acts = False
    for site in range(w.site_count):
        acts = acts or is_active(w, site)
    return acts


def needs_differences(w: Workspace) -> bool:
    """Whether the model is small, and the closed form lacks something that may be stiff."""
    if w.core_count > LARGEST_DENSE_CORE:
        return False
    if w.reading_count > 0 or has_idle_motions(w):
        return True
    memories = w.integral_count - w.site_count - ENERGY_TERMS
    has_sites = w.core_count <= SMALL_CORE and has_active_sites(w)
    return w.part_count == 0 and (has_sites or w.guard_count + memories > 0)


def tangent_work(w: Workspace) -> float:
    """In evaluations, to find and factor the closed form."""
    return (
        TANGENT_WORK
        + SKYLINE_WORK * w.skyline_work / (w.body_count + 0.5 * w.force_count) * (w.implicit + 1) / 4
    )


def set_up_implicit(w: Workspace) -> bool:
    """For the present pivots and modes. False if the matrices or the order of their rows are missing."""
    find_core(w)
    differs = 1 if needs_differences(w) else 0
    if differs != w.takes_differences:
        w.takes_differences, w.jacobian_age = differs, -1
    w.takes_inverse = 0 if differs or has_active_sites(w) or has_idle_motions(w) else 1
    if differs:
        w.implicit = FEWEST_STAGES
        return w.core_count <= w.core_capacity
    if not w.has_row_order:
        return False
    number_rows(w)
    list_ties(w)
    return w.row_ends[w.skyline_rows] <= w.skyline_capacity and w.tie_count <= w.tie_capacity
