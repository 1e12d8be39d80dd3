"""Sliding on the edge of a jam.

Friction adds to the loads that make it. Near a jam it does so without limit, and whether it jams depends on
the direction of slip. The great forces turn that direction away from the jam, and the mechanism may then
slide on at its very edge: by endless small jams, or by forces too stiff for any step. So while that lasts,
friction opposes the velocity that a site will have a short `lead_time` later. Steady or straight sliding
stays exact.
"""

import math

from ..spatial_algebra import (
    Vec,
    across,
    add_scaled,
    norm,
    scaled,
    set_vec,
    subtract,
    unit,
    vec_at,
)
from ..workspace import Workspace
from .complementarity import continue_holding
from .site_islands import copy_island, enter_island
from .slip_direction import floored_speed, max_turning_rate, slides_in_plane

LEAD = 0.2  # as a fraction of 1 / max_turning_rate
LEAST_GAIN = 10.0  # up to which friction is not near a jam
LEAST_STIFFNESS = 0.3  # over the lead time: slower directions need no lead
# In lead times. The interpolant of a longer explicit step wavers, which the loads would magnify.
LONGEST_STEP = 2.0
AFTER_A_JAM = 30.0  # lead times
DIFFERENCE_STEP = 1e-7  # relative, for forward differences
MIN_FRICTION = 1e-6  # as a fraction of the typical load: the gain of a smaller force is round-off


def max_step_with_lead(w: Workspace) -> float:
    return LONGEST_STEP * w.lead_time if w.lead_time > 0.0 and not w.implicit else math.inf


def solve_again(w: Workspace) -> bool:
    """Solve after a small change, keeping the accelerations from before in `accel_change`."""
    copy_island(w, w.site_accel, w.accel_change)
    return continue_holding(w)


def added_turning_rate(w: Workspace, site: int) -> Vec:
    """What the last `solve_again` added to the rate at which a site's velocity turns."""
    change = subtract(vec_at(w.site_accel, site), vec_at(w.accel_change, site))
    return scaled(across(change, vec_at(w.slip_direction, site)), 1.0 / floored_speed(w, site))


def max_added_turning_rate(w: Workspace) -> float:
    largest = 0.0
    for i in range(w.island_size):
        site = w.island_site[i]
        if slides_in_plane(w, site):
            largest = max(largest, norm(added_turning_rate(w, site)))
    return largest


def gain_of_friction(w: Workspace) -> float:
    """The largest d log |f| / d log coefficient among the sites that slide in several directions."""
    for i in range(w.island_size):
        w.coefficient[w.island_site[i]] *= 1.0 + DIFFERENCE_STEP
    if not solve_again(w):
        return math.inf
    gain = 0.0
    for i in range(w.island_size):
        site = w.island_site[i]
        before = norm(vec_at(w.end_force, site))
        if slides_in_plane(w, site) and before > MIN_FRICTION * w.load_scale:
            gain = max(gain, abs(norm(vec_at(w.site_force, site)) / before - 1.0) / DIFFERENCE_STEP)
    return gain


def direction_stiffness(w: Workspace) -> float:
    """The rate, 1/s, at which the slip directions answer to being turned as more friction turns them."""
    largest = max_added_turning_rate(w)
    if largest == 0.0:
        return 0.0
    for i in range(w.island_size):
        site = w.island_site[i]
        if slides_in_plane(w, site):
            set_vec(
                w.slip_direction,
                site,
                unit(
                    add_scaled(
                        vec_at(w.slip_direction, site), added_turning_rate(w, site), DIFFERENCE_STEP / largest
                    )
                ),
            )
    return max_added_turning_rate(w) / DIFFERENCE_STEP if solve_again(w) else math.inf


def expect_more_jams(w: Workspace) -> None:
    """Keep a lead after a jam. The next may come with no warning, where a load changes its sign."""
    w.lead_until = w.time + AFTER_A_JAM * LEAD / max_turning_rate(w)


def island_slides(w: Workspace) -> bool:
    """Whether one of its sites does, in several directions."""
    slides = False
    for i in range(w.island_size):
        slides = slides or slides_in_plane(w, w.island_site[i])
    return slides


def is_near_jam(w: Workspace, lead_time: float) -> bool:
    if w.is_recursive:  # which it is only where friction adds little to its loads
        return False
    for i in range(w.island_size):
        w.lead[w.island_site[i]] = 0.0
    fraction = 0.5 if w.lead_time > 0.0 else 1.0  # so that it does not flicker
    gain = gain_of_friction(w)
    if gain <= fraction * LEAST_GAIN:
        return False
    return gain == math.inf or direction_stiffness(w) * lead_time > fraction * LEAST_STIFFNESS


def needed_lead_time(w: Workspace) -> float:
    """The lead for the step after the one whose end was just evaluated. Spoils the sites' solution."""
    for island in range(w.site_island_count):
        enter_island(w, island)
        if island_slides(w):
            lead_time = w.lead_time if w.lead_time > 0.0 else LEAD / max_turning_rate(w)
            if w.time < w.lead_until or is_near_jam(w, lead_time):
                return lead_time
    return 0.0
