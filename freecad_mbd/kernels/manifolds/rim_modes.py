"""Choosing, at an event, whether each circle on a plane bears on its lowest point or on its rim's points.

The points stay put between events, so they cannot follow a load that turns as the rim tips. A rim that has
lain flat therefore leaves them almost at once. The tilt that counts as flat then grows with its own, since a
rim that settles on its lowest point would wobble ever faster.
"""

from ..codes import CIRCLE, ON_CIRCLE, ON_POINTS, UNDECIDED
from ..collision.circle_on_plane import (
    CHOSEN_DIP,
    CHOSEN_FACTOR,
    KEPT,
    NO_TILT,
    choose_lead,
    rim_end,
    tilt_margin,
)
from ..contact.unilateral import TOUCHING_GAP
from ..spatial_algebra import scaled, vec_at
from ..workspace import Workspace
from ..workspace.collision_fields import FLAT

LEAST_FLAT = 3e-10  # a sine: `rim_flat` of a rim that lies flat
FLAT_SHARE = 0.1  # and as a fraction of the greatest tilt since


def closed_points(w: Workspace, circle: int) -> int:
    """How many of its rim's points touch."""
    count = 0
    for pair in range(circle + 1, rim_end(w, circle)):
        count += 1 if w.site_mode[w.pair_site[pair]] == 0.0 else 0
    return count


def choose_rim_mode(w: Workspace, circle: int, touching_gap: float) -> None:
    """Choose a circle's mode from its tilt. Its pairs must then be placed again."""
    was_on_points, downhill = w.rim_mode[circle] == ON_POINTS, scaled(vec_at(w.pair_frame, 3 * circle), -1.0)
    if w.pair_is_compliant[circle]:
        w.rim_mode[circle] = ON_POINTS if tilt_margin(w, circle, CHOSEN_DIP) > 0.0 else UNDECIDED
        if was_on_points and w.rim_mode[circle] == UNDECIDED:
            choose_lead(w, circle, downhill)
        return
    w.rim_mode[circle] = ON_POINTS if w.pair_tilt[circle] < CHOSEN_FACTOR * w.rim_flat[circle] else ON_CIRCLE
    # Between its points the circle dips below the plane, and turning them there would let the body sink.
    has_dipped = w.pair_gap[circle] < w.site_min_gap[w.pair_site[circle]] - touching_gap
    if w.pair_tilt[circle] > NO_TILT and not (was_on_points or has_dipped):
        w.rim_search[3 * circle + KEPT] += choose_lead(w, circle, downhill)


def reset_rim_modes(w: Workspace) -> None:
    """After the sites' modes are selected: a rigid circle that does not touch has no mode to keep."""
    for circle in range(w.pair_count):
        is_rigid = w.pair_kind[circle] == CIRCLE and not w.pair_is_compliant[circle]
        if is_rigid and w.site_mode[w.pair_site[circle]] != 0.0 and closed_points(w, circle) == 0:
            w.rim_mode[circle], w.rim_flat[circle] = UNDECIDED, FLAT


def follow_tilts(w: Workspace) -> None:
    """After a step: let what counts as flat grow with each rigid circle's tilt."""
    for circle in range(w.pair_count):
        if w.rim_mode[circle] == ON_CIRCLE:
            w.rim_flat[circle] = min(max(w.rim_flat[circle], FLAT_SHARE * w.pair_tilt[circle]), FLAT)


def choose_rim_modes(w: Workspace) -> bool:
    """Choose for every circle on a plane. False if there is none."""
    found = False
    for pair in range(w.pair_count):
        if w.pair_kind[pair] == CIRCLE:
            if closed_points(w, pair) == rim_end(w, pair) - pair - 1:
                w.rim_flat[pair] = min(max(w.pair_tilt[pair], LEAST_FLAT), w.rim_flat[pair])
            choose_rim_mode(w, pair, TOUCHING_GAP * w.length)
            found = True
    return found
