"""The margins of the two pairs that only watch a level of a profile contact."""

import math

from ..codes import NORMAL
from ..collision.broad_phase import sensor_of, update_sensors
from ..collision.narrow_phase import max_relative_speed
from ..contact.unilateral import is_active
from ..nonsmooth.stick_slip import IMPACT_DEPTH
from ..workspace import Workspace
from .contact_tracking import edge_margin
from .opposed_pairs import can_penetrate, is_rigid_pair, leverage_of, needed_leverage


def leverage_margin(w: Workspace, level: int) -> float:
    """As a length. The sites must be set up if any holds."""
    least = math.inf
    for pair in range(w.level_pairs[2 * level], sensor_of(w, level)):
        if is_rigid_pair(w, pair) and is_active(w, w.pair_site[pair]) and can_penetrate(w, pair):
            least = min(least, leverage_of(w, pair) - 0.5 * needed_leverage(w, pair))
    return least * w.length


def update_sensor_margins(w: Workspace, searches: bool) -> bool:
    """Find the margins of the pairs that only watch. True if the event of one has happened."""
    if searches:
        update_sensors(w)
    happened = False
    for level in range(w.level_count):
        lookout = sensor_of(w, level)
        gap = w.pair_gap[lookout] + IMPACT_DEPTH * w.length if searches else w.length
        room = min(edge_margin(w, level), leverage_margin(w, level))
        w.margin[w.pair_site[lookout]], w.margin[w.pair_site[lookout + 1]] = gap, room
        happened = happened or min(gap, room) < 0.0
    return happened


def is_sensor(w: Workspace, site: int, kind: int) -> bool:
    return w.site_kind[site] == NORMAL and w.pair_kind[w.site_pair[site]] == kind


def time_to_travel(w: Workspace) -> float:
    time = math.inf
    for level in range(w.level_count):
        time = min(time, w.level_travel[level] / max(max_relative_speed(w, level), 1e-100))
    return time


def a_gap_sensor_fires(w: Workspace) -> bool:
    sees = False
    for level in range(w.level_count if w.site_count > 0 else 0):
        sees = sees or w.margin[w.pair_site[sensor_of(w, level)]] < 0.0
    return sees
