"""When many solids touch: whether they are *shaken*, so that their impacts are not located one by one."""

from ..solids.broad_phase import pair_speed
from ..workspace import Workspace
from .islands import PILE

# A crowd of more pairs than this is a *heap*. Once shaken, it *flows* while this share of them travel so many
# contact tolerances in a step.
HEAP, FLOWING_SHARE, FLOWING_TRAVEL = 64, 0.03, 60.0
LULL = 20.0  # in steps: for so long after an impact or a stop, one that flows counts as shaken


def is_crowded(w: Workspace) -> bool:
    return w.solid_manifolds > PILE


def is_flowing(w: Workspace, step: float) -> bool:
    moving = 0
    for m in range(w.solid_manifolds if w.was_shaken and w.is_heap else 0):
        moving += 1 if step * pair_speed(w, w.manifold_item[m]) > FLOWING_TRAVEL * w.contact_tolerance else 0
    return moving > FLOWING_SHARE * w.solid_manifolds


def judge_crowd(w: Workspace, step: float, events: int) -> None:
    """From the number of manifolds at which an impact or a stop is due in a step."""
    w.is_heap = 1 if w.solid_manifolds > HEAP else 0
    w.is_flowing = 1 if is_flowing(w, step) else 0
    w.last_event_time = w.step_start if events > 0 else w.last_event_time
    goes_on = w.is_flowing != 0 and w.step_start - w.last_event_time < LULL * step
    w.is_shaken = 1 if is_crowded(w) and (events + w.is_shaken > 1 or goes_on) else 0
    w.was_shaken = max(w.was_shaken, w.is_shaken)
