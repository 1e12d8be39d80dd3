"""When a step's inner stages may leave the loops open, which halves their cost.

With the rates on J u = 0, the equations of motion hold for any q, and keep closed loops closed. So a step
has its full order if Newton's method closes them only at its end (Hairer and Wanner, Solving ODEs II, VII.2).
All its stages must be taken the same way.

Near a singular position, a pose whose loops are open may belong to another branch. There every stage closes
them. Open stages that come near after all are given up, and taken again.
"""

from ..codes import STUCK
from ..workspace import Workspace
from .singular_positions import NEAR_CROSSING, any_regularised

# The largest residual over its pivot squared. Below 1/2, one branch is near (Kantorovich's theorem).
MOST_OPENING = 0.1
LEAST_PIVOT = 0.15  # as a fraction of the typical one


def is_clear(w: Workspace, pivot_ratio: float, opening: float) -> bool:
    """Whether stages with this least pivot ratio and this opening are far from any singular position."""
    return (
        pivot_ratio > NEAR_CROSSING and pivot_ratio * w.start_pivot > LEAST_PIVOT and opening < MOST_OPENING
    )


def may_leave_open(w: Workspace, step: float) -> bool:
    """Whether the next step's stages are likely to be clear, to judge by the last ones.

    What is idle, stuck or on a track is exactly so only where the loops are closed.
    """
    if w.cluster_loops[w.cluster_count] == 0 or w.follower_count > 0 or any_regularised(w):
        return False
    exact = 0
    for cluster in range(w.cluster_count):
        exact += w.idle_count[cluster]
    for k in range(w.freedom_count if w.site_count > 0 else 0):
        exact += 1 if w.status[k] == STUCK else 0
    return exact == 0 and is_clear(w, 1.0 - w.pivot_fall * step / w.start_pivot, 2.0 * w.stage_opening)


def note_stages(w: Workspace, step: float) -> None:
    """Keep what `may_leave_open` needs of those just taken."""
    w.stage_opening, w.pivot_fall = w.opening, (1.0 - w.min_pivot_ratio) * w.start_pivot / step
