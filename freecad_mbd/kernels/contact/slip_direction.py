"""The direction of friction at a site that can slide in several directions.

It opposes the velocity v. But as v nears zero, friction turns v at a rate of bound * mobility / speed,
without limit, which no explicit step can follow. So the speed along the site's heading counts as no less than
a floor that caps this rate, and the heading follows from step to step. Straight sliding stays exact, and the
cap rises as the tolerance falls.
"""

import math

from ..float_limits import SMALL
from ..spatial_algebra import Vec, add_scaled, dot, norm, set_vec, unit, vec_at
from ..workspace import Workspace
from .unilateral import is_active, site_velocity

# The creeping speed is this many scales a second at a tolerance of 1e-6, and follows the tolerance by a
# power.
CREEPING_RATE, AT_INVERSE_TOLERANCE, CREEPING_POWER = 1e-5, 1e6, 0.4
# The error of the capped rate is about its inverse square, so this power keeps it near the tolerance.
TURNING_POWER = 0.45


def creeping_speed(w: Workspace, site: int) -> float:
    """Below this speed the direction of the velocity is mostly error."""
    return CREEPING_RATE * math.pow(AT_INVERSE_TOLERANCE * w.tolerance, CREEPING_POWER) * w.site_scale[site]


def slides_in_plane(w: Workspace, site: int) -> bool:
    """Whether it slides and has more than one direction."""
    return w.site_size[site] > 1 and w.site_mode[site] != 0.0 and is_active(w, site)


def start_sliding(w: Workspace, site: int, direction: Vec) -> None:
    w.site_mode[site] = math.copysign(1.0, direction[0]) if w.site_size[site] == 1 else 1.0
    set_vec(w.site_heading, site, unit(direction))


def regularised_direction(w: Workspace, site: int) -> Vec:
    """The direction of slip, with the floor on its speed.

    Past a stop it keeps the heading, so that the stop can be located.
    """
    velocity, heading = site_velocity(w, site), vec_at(w.site_heading, site)
    return unit(add_scaled(velocity, heading, max(w.speed_floor[site] - dot(velocity, heading), 0.0)))


def max_turning_rate(w: Workspace) -> float:
    """The cap on the rate at which friction turns a velocity, 1/s."""
    return max(math.sqrt(w.typical_acceleration), 1.0 / w.end_time) / math.pow(w.tolerance, TURNING_POWER)


def floored_speed(w: Workspace, site: int) -> float:
    return max(norm(site_velocity(w, site)), w.speed_floor[site], SMALL)


def plan_speed_floor(w: Workspace, site: int) -> None:
    """Set the floor for the next step, from the force in `force_guess`."""
    acceleration = w.mobility[site] * norm(vec_at(w.force_guess, site))
    w.speed_floor[site] = max(creeping_speed(w, site), acceleration / max_turning_rate(w))


def update_heading(w: Workspace, site: int) -> bool:
    """Turn the heading with the slip. True if it is so slow that this changes the friction."""
    speed, floor = dot(site_velocity(w, site), vec_at(w.site_heading, site)), w.speed_floor[site]
    if speed > creeping_speed(w, site):
        w.site_min_speed[site] = 0.0
    set_vec(w.site_heading, site, regularised_direction(w, site))
    plan_speed_floor(w, site)
    return speed <= max(floor, w.speed_floor[site])
