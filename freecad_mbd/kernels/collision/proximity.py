"""The margins of the two pairs that only watch a level of a profile contact."""

import math

from ..codes import TOUCH
from ..contact.gap_closure import can_give, is_rigid_pair, leverage_of, needed_leverage
from ..contact.stick_slip import HIT_DEPTH
from ..contact.unilateral import is_active
from ..workspace import Workspace
from .broad_phase import look_out, lookout_of
from .contact_tracking import room_on_edges
from .narrow_phase import fastest_point


def leverage_left(w: Workspace, level: int) -> float:
    """As a length. The sites must be set up if any holds."""
    least = math.inf
    for pair in range(w.level_pairs[2 * level], lookout_of(w, level)):
        if is_rigid_pair(w, pair) and is_active(w, w.pair_site[pair]) and can_give(w, pair):
            least = min(least, leverage_of(w, pair) - 0.5 * needed_leverage(w, pair))
    return least * w.length


def watch_profiles(w: Workspace, searches: bool) -> bool:
    """Find the margins of the pairs that only watch. True if the event of one has happened."""
    if searches:
        look_out(w)
    happened = False
    for level in range(w.level_count):
        lookout = lookout_of(w, level)
        gap = w.pair_gap[lookout] + HIT_DEPTH * w.length if searches else w.length
        room = min(room_on_edges(w, level), leverage_left(w, level))
        w.margin[w.pair_site[lookout]], w.margin[w.pair_site[lookout + 1]] = gap, room
        happened = happened or min(gap, room) < 0.0
    return happened


def watches_for(w: Workspace, site: int, kind: int) -> bool:
    return w.site_kind[site] == TOUCH and w.pair_kind[w.site_pair[site]] == kind


def time_to_travel(w: Workspace) -> float:
    time = math.inf
    for level in range(w.level_count):
        time = min(time, w.level_travel[level] / max(fastest_point(w, level), 1e-100))
    return time


def a_lookout_sees(w: Workspace) -> bool:
    sees = False
    for level in range(w.level_count if w.site_count > 0 else 0):
        sees = sees or w.margin[w.pair_site[lookout_of(w, level)]] < 0.0
    return sees
