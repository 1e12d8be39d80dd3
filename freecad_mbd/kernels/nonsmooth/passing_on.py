"""An impact travels along a row of parts that touch, as in Newton's cradle.

A contact between two movable parts *waits* if it would rebound, bears no load and is not being approached. It
takes no part in the impact, and has its own if that leaves it approaching. Any slight gap would do the same.
"""

from ..codes import NORMAL
from ..collision.outline_contacts import is_of_outlines
from ..contact.unilateral import is_active, is_compliant, site_velocity
from ..workspace import Workspace

UNLOADED = 1e-6  # as a fraction of the typical load


def may_wait(w: Workspace, site: int) -> bool:
    """Outlines do not, since they are often drawn to fit on both sides."""
    if w.site_kind[site] != NORMAL or w.site_restitution[site] == 0.0 or is_compliant(w, site):
        return False
    pair = w.site_pair[site]
    return w.pair_bodies[2 * pair] != 0 and w.pair_bodies[2 * pair + 1] != 0 and not is_of_outlines(w, pair)


def joins_same_bodies(w: Workspace, site: int, other: int) -> bool:
    if w.site_kind[other] != NORMAL:
        return False
    A, B = w.pair_bodies[2 * w.site_pair[site]], w.pair_bodies[2 * w.site_pair[site] + 1]
    C, D = w.pair_bodies[2 * w.site_pair[other]], w.pair_bodies[2 * w.site_pair[other] + 1]
    return min(A, B) == min(C, D) and max(A, B) == max(C, D)


def open_waiting_sites(w: Workspace, rest_speed: float) -> bool:
    """Open the closed sites that wait, by the loads before the event. True if there are any."""
    any_waits = False
    for site in range(w.site_count):
        waits = may_wait(w, site) and is_active(w, site)
        for other in range(w.site_count if waits else 0):
            if joins_same_bodies(w, site, other) and is_active(w, other):
                is_loaded = w.force_guess[3 * other] > UNLOADED * w.start_load
                waits = waits and not is_loaded and site_velocity(w, other)[0] >= -rest_speed
        if waits:
            w.site_mode[site], any_waits = 1.0, True
    return any_waits
