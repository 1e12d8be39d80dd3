"""When a step's inner stages may leave the loops open, which halves their cost.

With the rates on J u = 0, the equations of motion hold for any q, and keep closed loops closed. So a step
has its full order if Newton's method closes them only at its end (Hairer and Wanner, Solving ODEs II, VII.2).
All its stages must be taken the same way.

Near a singular position, a pose whose loops are open may belong to another branch. There every stage closes
them, well enough that the accelerations are far within the tolerance. Open stages that come near after all
are given up, and taken again.
"""

import math

from ..codes import STUCK
from ..workspace import Workspace
from .singular_positions import NEAR_CROSSING, any_regularised

# The largest residual over its pivot squared. Below 1/2, one branch is near (Kantorovich's theorem).
MOST_OPENING = 0.1
LEAST_PIVOT = 0.15  # as a fraction of the typical one
CLOSURE = 1e-3  # as a fraction of the tolerance: the `closure_tolerance` of closed stages


def is_clear(w: Workspace, pivot_ratio: float, opening: float) -> bool:
    """Whether stages with this least pivot ratio and this opening are far from any singular position."""
    return (
        pivot_ratio > NEAR_CROSSING and pivot_ratio * w.start_pivot > LEAST_PIVOT and opening < MOST_OPENING
    )


def needs_exact_closure(w: Workspace) -> bool:
    """What is idle, stuck or on a track is exactly so only where the loops are closed."""
    count = w.follower_count
    for cluster in range(w.cluster_count):
        count += w.idle_count[cluster]
    for k in range(w.freedom_count if w.site_count > 0 else 0):
        count += 1 if w.status[k] == STUCK else 0
    return count > 0 or any_regularised(w)


def choose_closure(w: Workspace, step: float) -> float:
    """The next step's `stage_closure`. It is infinite if its stages are likely to be clear, like the last."""
    if w.cluster_loops[w.cluster_count] == 0 or needs_exact_closure(w):
        return 0.0
    is_safe = is_clear(w, 1.0 - w.pivot_fall * step / w.start_pivot, 2.0 * w.stage_opening)
    return math.inf if is_safe else CLOSURE * w.tolerance


def are_closed(w: Workspace) -> bool:
    """Whether the open stages so far have happened to be closed, as those of a parallelogram are."""
    return w.opening < CLOSURE * w.tolerance * LEAST_PIVOT


def note_stages(w: Workspace, step: float) -> None:
    """Keep what `choose_closure` needs of those just taken."""
    w.stage_opening, w.pivot_fall = w.opening, (1.0 - w.min_pivot_ratio) * w.start_pivot / step
