"""The gap of a contact as a whole: that of its nearest point."""

from ..codes import CIRCLE, TANGENTIAL
from ..collision.broad_phase import find_closest_points, sensor_of
from ..collision.collision_detection import pair_applies
from ..collision.outline_contacts import is_assigned, place_edges
from ..contact.unilateral import is_active
from ..workspace import Workspace


def nearest_pair(w: Workspace, contact: int) -> int:
    """A contact's pair with the least gap, or -1.

    Where no pair of an outline touches, its sensor measures.
    """
    nearest, first, end = -1, w.contact_sites[contact], w.contact_sites[contact + 1]
    for site in range(first, end):
        pair = w.site_pair[site]
        is_there = pair_applies(w, pair) and not (is_assigned(w, pair) and w.pair_edge_distance[pair] < 0.0)
        is_there = is_there or (w.pair_kind[pair] == CIRCLE and w.pair_is_compliant[pair] != 0.0)
        if w.site_kind[site] != TANGENTIAL and (is_there or is_active(w, site)):
            nearest = pair if nearest < 0 or w.pair_gap[pair] < w.pair_gap[nearest] else nearest
    for level in range(w.level_count if nearest < 0 or not is_active(w, w.pair_site[nearest]) else 0):
        pair = sensor_of(w, level)
        if first <= w.pair_site[pair] < end and find_closest_points(w, level):
            place_edges(w, pair)
            nearest = pair if nearest < 0 or w.pair_gap[pair] < w.pair_gap[nearest] else nearest
    return nearest


def gap_at(w: Workspace, nearest: int) -> float:
    """The gap of a `nearest_pair`; the mechanism's size if there is none."""
    return w.pair_gap[nearest] if nearest >= 0 else w.length
