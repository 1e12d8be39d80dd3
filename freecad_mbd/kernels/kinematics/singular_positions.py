"""Getting through singular positions, where branches cross and a pivot passes through zero.

Near one, round-off in the accelerations grows as the inverse cube of the pivot. So a step is placed with the
crossing in the widest gap between its stages. Where the mechanism cannot be kept away (it starts, stops or
creeps there), the cluster is *regularised*: it is evaluated at a fixed pose `regular_q` just beside it.
"""

import math

from ..array_types import Floats
from ..spatial_algebra import norm, vec_at
from ..workspace import Workspace
from .forward_kinematics import place_cluster, quaternion_index
from .loop_closure import find_loop_residuals, has_loops
from .loop_solver import SAME_PIVOTS, factor_loops

# The middle of the widest gap between DOP853's stages, as a fraction of the step.
STAGE_GAP = 0.467
# As a fraction of its typical value, the pivot below which a cluster is regularised.
REGULARISED_PIVOT = 1e-4
# While it is regularised, rad: the most that a step may move, and the most that all of them may.
REGULARISED_STEP = 2e-4
REGULARISED_RANGE = 1e-2
LOOP_ROUND_OFF = 3e-14  # the relative error of an acceleration where the pivots have their typical size
# As fractions of a pivot at the step's start: a crossing is near, the step ends too near, a stage is too
# near.
NEAR_CROSSING, NEAR_END, NEAR_STAGE = 0.35, 0.2, 0.15
# As fractions of its typical value: the pivots below which the last two matter, whatever the tolerance.
SMALL_END_PIVOT, SMALL_STAGE_PIVOT = 0.1, 1e-3
MIN_SLOPE_TRAVEL = 1e-6  # rad; over less, a pivot's change is round-off
HYSTERESIS = 1.2  # regularisation ends once the true pivot is larger by this factor


def crossing_fraction(w: Workspace) -> float:
    """Where in the step just tried a pivot reaches zero; infinite if none comes near."""
    if abs(w.min_pivot_ratio) > NEAR_CROSSING or w.min_pivot_node == 0.0:
        return math.inf
    return w.min_pivot_node / (1.0 - w.min_pivot_ratio)


def remoteness(w: Workspace) -> float:
    """How many times coarser than at the origin the model's own coordinates are rounded."""
    return max(1.0, norm(vec_at(w.middle, 0)) / w.length)


def regularisation_pivot(w: Workspace) -> float:
    """The pivot that balances round-off, which falls as its square, with the pose's error."""
    return REGULARISED_PIVOT * math.sqrt(math.sqrt(remoteness(w)))


def round_off(w: Workspace) -> float:
    """The relative error that round-off leaves in the step just tried. A shorter one has no less."""
    loops = max(0.2 * w.cluster_loops[w.cluster_count], 1.0)  # each adds its own
    return (
        LOOP_ROUND_OFF
        * loops
        * remoteness(w)
        / max(abs(w.min_pivot_ratio) * w.start_pivot, regularisation_pivot(w)) ** 2
    )


def is_stage_singular(w: Workspace) -> bool:
    """Whether a stage lay so near a singular position that round-off spoils it."""
    pivot = abs(w.min_pivot_ratio) * w.start_pivot
    if w.min_pivot_node == 1.0:  # the next step would have to be short, and so nearer still
        return abs(w.min_pivot_ratio) < NEAR_END and pivot < SMALL_END_PIVOT
    return abs(w.min_pivot_ratio) < NEAR_STAGE and (pivot < SMALL_STAGE_PIVOT or round_off(w) > w.tolerance)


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
            slope = change / (distance_between(w, cluster, w.state) + MIN_SLOPE_TRAVEL)
            w.typical_pivot[cluster] = max(w.typical_pivot[cluster], min(slope, 1.0))


def outruns_regularisation(w: Workspace) -> bool:
    """Whether the step just tried moves a regularised cluster too far."""
    for cluster in range(w.cluster_count):
        if w.is_regularised[cluster] and distance_between(w, cluster, w.state) > REGULARISED_STEP:
            return True
    return False


def end_regularisation(w: Workspace) -> bool:
    """End it wherever the true pose is better conditioned or far away. True if it ended anywhere."""
    left = False
    for cluster in range(w.cluster_count):
        if w.is_regularised[cluster]:
            place_cluster(w, cluster, w.q)
            find_loop_residuals(w, cluster)
            clear = (
                factor_loops(w, cluster, SAME_PIVOTS)
                and w.min_pivot[cluster] > HYSTERESIS * w.start_min_pivot[cluster]
            )
            w.min_pivot[cluster] = w.start_min_pivot[cluster]
            if clear or distance_between(w, cluster, w.regular_q) > REGULARISED_RANGE:
                w.is_regularised[cluster], left = 0, True
    return left


def begin_regularisation(w: Workspace) -> None:
    """At the start of a step: note the pivots, and regularise each cluster whose own is too small."""
    w.start_pivot = 1.0
    for cluster in range(w.cluster_count):
        if not has_loops(w, cluster):
            continue
        w.typical_pivot[cluster] = max(w.typical_pivot[cluster], w.min_pivot[cluster])
        fraction = w.min_pivot[cluster] / w.typical_pivot[cluster]
        w.start_pivot = min(w.start_pivot, fraction)
        w.start_min_pivot[cluster] = w.min_pivot[cluster]
        if fraction < regularisation_pivot(w) and not w.is_regularised[cluster]:
            w.is_regularised[cluster] = 1
            for k in range(w.cluster_freedoms[cluster], w.cluster_freedoms[cluster + 1]):
                w.regular_q[k] = w.q[k]
            for i in range(
                quaternion_index(w, w.cluster_balls[cluster]),
                quaternion_index(w, w.cluster_balls[cluster + 1]),
            ):
                w.regular_q[i] = w.q[i]


def any_regularised(w: Workspace) -> bool:
    count = 0
    for cluster in range(w.cluster_count):
        count += w.is_regularised[cluster]
    return count > 0
