"""The entry to collision detection: from the bodies' poses and twists to contact points.

There are two sources of points, told apart by `pair_kind`:

- Primitives (primitives.py) have closed forms, and a pair for each point that they can have.
- Outlines (outline_contacts.py) have a pool of pairs for each level. The broad phase assigns them to the
  points that exist, and sets `level_overflow` if the pool is too small.

So the number of points changes from step to step, and `pair_applies` tells which pairs hold one. A further
source needs a kind of pair, a branch in each function here, and a call of `set_point` for each point. Nothing
in this package reads the solver's forces or modes; manifolds/ makes the choices that depend on those.
"""

from ..codes import PROFILE, RIM
from ..workspace import Workspace
from .circle_on_plane import bears_on_points, circle_of, is_of_circle, rim_margin
from .narrow_phase import place_level
from .outline_contacts import is_of_outlines, place_edges
from .primitives import place_rim_point, place_shapes


def find_contact_points(w: Workspace) -> None:
    """Update every pair for the present poses and twists."""
    for level in range(w.level_count):
        place_level(w, level)
    for pair in range(w.pair_count):
        place_pair(w, pair)


def place_pair(w: Workspace, pair: int) -> None:
    """Update one pair, if it holds a point. A rim's circle, or an outline's level, must be placed already."""
    if w.pair_kind[pair] == RIM:
        place_rim_point(w, pair)
    elif not is_of_outlines(w, pair):
        place_shapes(w, pair)
    elif pair_applies(w, pair):
        place_edges(w, pair)


def pair_applies(w: Workspace, pair: int) -> bool:
    """Whether a pair holds a point now. A circle and the points of its rim stand in for each other."""
    kind = w.pair_kind[pair]
    if kind >= PROFILE:
        return kind == PROFILE and w.pair_edges[2 * pair] >= 0
    return not is_of_circle(w, pair) or bears_on_points(w, circle_of(w, pair)) == (kind == RIM)


def absence_margin(w: Workspace, pair: int) -> float:
    """For a pair that holds no point: a length that turns negative when it must be given one."""
    return rim_margin(w, pair) if is_of_circle(w, pair) else w.length
