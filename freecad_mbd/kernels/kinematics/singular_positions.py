"""Getting through singular positions, where branches cross and a pivot passes through zero.

Near one, round-off in the accelerations grows as the inverse cube of the pivot. So a step is
placed with the crossing in the widest gap between its stages. Where the mechanism cannot be kept
away (it starts, stops or creeps there), it is evaluated at a stand-in pose just beside it.
"""

import math

from ..array_types import Floats
from ..spatial_algebra import norm, vec_at
from ..workspace import Workspace
from .forward_kinematics import place_cluster, quaternion_index
from .loop_closure import find_loop_residuals, has_loops
from .loop_solver import SAME_PIVOTS, factor_loops

# The middle of the widest gap between DOP853's stages, as a share of the step.
STAGE_GAP = 0.467
# As a share of its usual value, the pivot below which a stand-in takes over.
REGULARISED_PIVOT = 1e-4
# With a stand-in: the most that a step may move, and the most that all of them may.
REGULARISED_STEP = 2e-4
REGULARISED_RANGE = 1e-2


def crossing_fraction(w: Workspace) -> float:
    """Where in the step just tried a pivot reaches zero; infinite if none comes near."""
    if abs(w.min_pivot_ratio) > 0.35 or w.min_pivot_node == 0.0:
        return math.inf
    return w.min_pivot_node / (1.0 - w.min_pivot_ratio)


def remoteness(w: Workspace) -> float:
    """How many times coarser than at the origin the model's own coordinates are rounded."""
    return max(1.0, norm(vec_at(w.middle, 0)) / w.length)


def regularisation_pivot(w: Workspace) -> float:
    """Round-off falls as the pivot's square, and a stand-in's error grows as it. They balance here."""
    return REGULARISED_PIVOT * math.sqrt(math.sqrt(remoteness(w)))


def round_off(w: Workspace) -> float:
    """The relative error that round-off leaves in the step just tried. A shorter one has no less."""
    loops = max(0.2 * w.cluster_loops[w.cluster_count], 1.0)  # each adds its own
    return (
        3e-14
        * loops
        * remoteness(w)
        / max(abs(w.min_pivot_ratio) * w.start_pivot, regularisation_pivot(w)) ** 2
    )


def is_stage_singular(w: Workspace) -> bool:
    """Whether a stage lay so near a singular position that round-off spoils it."""
    pivot = abs(w.min_pivot_ratio) * w.start_pivot
    if w.min_pivot_node == 1.0:  # the next step would have to be short, and so nearer still
        return abs(w.min_pivot_ratio) < 0.2 and pivot < 0.1
    return abs(w.min_pivot_ratio) < 0.15 and (pivot < 1e-3 or round_off(w) > w.tolerance)


def step_around(w: Workspace, tried: float, longest: float) -> float:
    """A step that straddles the crossing if one of at most `longest` can, or else leads up to it."""
    distance = crossing_fraction(w) * tried
    if distance <= STAGE_GAP * longest and w.time + distance / STAGE_GAP <= w.next_breakpoint:
        return distance / STAGE_GAP
    return min(longest, max(distance - 0.9 * STAGE_GAP * longest, 0.1 * distance), 0.75 * distance)


def distance_between(w: Workspace, cluster: int, other: Floats) -> float:
    """How far a cluster's `q` is from other coordinates, as an angle."""
    largest = 0.0
    for k in range(w.cluster_freedoms[cluster], w.cluster_freedoms[cluster + 1]):
        largest = max(largest, abs(w.q[k] - other[k]) / w.freedom_scale[k])
    return largest


def note_pivot_slopes(w: Workspace) -> None:
    """A pivot that changes fast is usually larger, even if it has been small since the start."""
    for cluster in range(w.cluster_count):
        if has_loops(w, cluster) and not w.is_regularised[cluster]:
            change = abs(w.min_pivot[cluster] - w.start_min_pivot[cluster])
            slope = change / (distance_between(w, cluster, w.state) + 1e-6)
            w.typical_pivot[cluster] = max(w.typical_pivot[cluster], min(slope, 1.0))


def outruns_regularisation(w: Workspace) -> bool:
    for cluster in range(w.cluster_count):
        if w.is_regularised[cluster] and distance_between(w, cluster, w.state) > REGULARISED_STEP:
            return True
    return False


def end_regularisation(w: Workspace) -> bool:
    """Give up each stand-in that is no better conditioned than the true pose. True if any was."""
    left = False
    for cluster in range(w.cluster_count):
        if w.is_regularised[cluster]:
            place_cluster(w, cluster, w.q)
            find_loop_residuals(w, cluster)
            clear = (
                factor_loops(w, cluster, SAME_PIVOTS)
                and w.min_pivot[cluster] > 1.2 * w.start_min_pivot[cluster]
            )
            w.min_pivot[cluster] = w.start_min_pivot[cluster]
            if clear or distance_between(w, cluster, w.regular_q) > REGULARISED_RANGE:
                w.is_regularised[cluster], left = 0, True
    return left


def begin_regularisation(w: Workspace) -> None:
    """Make the present pose the stand-in of each cluster that is too near a singular position."""
    w.start_pivot = 1.0
    for cluster in range(w.cluster_count):
        if not has_loops(w, cluster):
            continue
        w.typical_pivot[cluster] = max(w.typical_pivot[cluster], w.min_pivot[cluster])
        share = w.min_pivot[cluster] / w.typical_pivot[cluster]
        w.start_pivot = min(w.start_pivot, share)
        w.start_min_pivot[cluster] = w.min_pivot[cluster]
        if share < regularisation_pivot(w) and not w.is_regularised[cluster]:
            w.is_regularised[cluster] = 1
            for k in range(w.cluster_freedoms[cluster], w.cluster_freedoms[cluster + 1]):
                w.regular_q[k] = w.q[k]
            for i in range(
                quaternion_index(w, w.cluster_balls[cluster]),
                quaternion_index(w, w.cluster_balls[cluster + 1]),
            ):
                w.regular_q[i] = w.q[i]
