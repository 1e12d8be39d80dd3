"""The event functions of each level's two sensors; see collision/broad_phase.py."""

import math

from ..codes import NORMAL
from ..collision.broad_phase import sensor_of, update_sensors
from ..collision.narrow_phase import max_relative_speed
from ..contact.unilateral import IMPACT_DEPTH, is_active
from ..float_limits import SMALL
from ..workspace import Workspace
from .contact_tracking import edge_margin
from .opposed_pairs import can_penetrate, is_rigid_pair, leverage_of, needed_leverage


def leverage_margin(w: Workspace, level: int) -> float:
    """How far the closed pairs are from being relaxed for lack of leverage, as a length."""
    least = math.inf
    for pair in range(w.level_pairs[2 * level], sensor_of(w, level)):
        if is_rigid_pair(w, pair) and is_active(w, w.pair_site[pair]) and can_penetrate(w, pair):
            least = min(least, leverage_of(w, pair) - 0.5 * needed_leverage(w, pair))
    return least * w.length


def update_sensor_margins(w: Workspace, searches: bool) -> bool:
    """Find the sensors' margins; the gaps only if it `searches`. True if one is negative."""
    if searches:
        update_sensors(w)
    happened = False
    for level in range(w.level_count):
        sensor = sensor_of(w, level)
        gap = w.pair_gap[sensor] + IMPACT_DEPTH * w.length if searches else w.length
        distance = min(edge_margin(w, level), leverage_margin(w, level))
        w.margin[w.pair_site[sensor]], w.margin[w.pair_site[sensor + 1]] = gap, distance
        happened = happened or min(gap, distance) < 0.0
    return happened


def is_sensor(w: Workspace, site: int, kind: int) -> bool:
    """Whether a site is that of a sensor of a kind, GAP_SENSOR or END_SENSOR."""
    return w.site_kind[site] == NORMAL and w.pair_kind[w.site_pair[site]] == kind


def time_to_travel(w: Workspace) -> float:
    """The time in which no level moves further than its last search allowed, at the present speeds."""
    time = math.inf
    for level in range(w.level_count):
        time = min(time, w.level_travel[level] / max(max_relative_speed(w, level), SMALL))
    return time


def a_gap_sensor_fires(w: Workspace) -> bool:
    fires = False
    for level in range(w.level_count if w.site_count > 0 else 0):
        fires = fires or w.margin[w.pair_site[sensor_of(w, level)]] < 0.0
    return fires
