"""The direction of friction at a site that can slide in several directions.

It opposes the velocity v. But as v nears zero, the friction swings v round at a rate of (bound *
mobility / speed), without limit, which no explicit step can follow. So below the speed at which that
rate would pass a cap, the friction opposes v as it will be a short lag later, across its heading only.
Straight sliding stays exact, and the cap rises as the tolerance falls.
"""

import math

from .algebra import Vec, add_scaled, dot, norm, set_vec, unit, vec_at
from .sites import is_active, site_velocity
from .workspace import Workspace


def creeping_speed(w: Workspace, site: int) -> float:
    """Below this speed the direction of the velocity is mostly error, and the heading stands in for it."""
    return 1e-5 * math.pow(1e6 * w.tolerance, 0.4) * w.site_scale[site]


def slides_freely(w: Workspace, site: int) -> bool:
    return w.site_size[site] > 1 and w.site_direction[site] != 0.0 and is_active(w, site)


def start_sliding(w: Workspace, site: int, way: Vec) -> None:
    w.site_direction[site] = math.copysign(1.0, way[0]) if w.site_size[site] == 1 else 1.0
    set_vec(w.site_heading, site, unit(way))


def set_course(w: Workspace, site: int) -> None:
    """Past a stop the course stays with the heading, so that the stop can be located."""
    velocity, heading = site_velocity(w, site), vec_at(w.site_heading, site)
    course = add_scaled(velocity, heading, max(creeping_speed(w, site) - dot(velocity, heading), 0.0))
    set_vec(w.course, site, course)
    set_vec(w.aim, site, unit(course))
    shortfall = 1.0 - norm(course) / max(w.lag_speed[site], 1e-100)
    w.lag[site] = w.longest_lag * max(shortfall, 0.0)


def plan_lags(w: Workspace) -> None:
    """Set the lags of the next step from the forces in `friction_guess`."""
    w.longest_lag = math.pow(w.tolerance, 0.45) / max(math.sqrt(w.usual_acceleration), 1.0 / w.end)
    for site in range(w.site_count):
        w.lag_speed[site] = w.longest_lag * w.mobility[site] * norm(vec_at(w.friction_guess, site))


def follow_heading(w: Workspace, site: int) -> bool:
    """Turn the heading with the slip. True if it is so slow that this changes the friction."""
    speed = dot(site_velocity(w, site), vec_at(w.site_heading, site))
    if speed > creeping_speed(w, site):
        w.site_least_speed[site] = 0.0
    set_course(w, site)
    set_vec(w.site_heading, site, vec_at(w.aim, site))
    return speed <= max(creeping_speed(w, site), 2.0 * w.lag_speed[site])
